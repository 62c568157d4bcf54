"""faceflux init prints a deck that runs."""

import re
import subprocess

import pytest
import yaml
from conftest import PROGRAM

MODELS = ["euler", "navier_stokes", "shallow_water", "transport"]


def write_channel(folder, names):
    """Two unit squares; the names are of the west, east, south and north sides."""
    sides = [["0 3"], ["2 5"], ["0 1", "1 2"], ["3 4", "4 5"]]
    lines = ["NDIME= 2", "NELEM= 2", "9 0 1 4 3", "9 1 2 5 4", "NPOIN= 6"]
    lines += [f"{x} {y}" for y in range(2) for x in range(3)] + ["NMARK= 4"]
    for name, edges in zip(names, sides, strict=True):
        lines += [f"MARKER_TAG= {name}", f"MARKER_ELEMS= {len(edges)}", *(f"3 {edge}" for edge in edges)]
    path = folder / "my: mesh #1.su2"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path.name


@pytest.mark.parametrize(
    "model, types",
    [
        ("euler", ["farfield", "farfield", "slip_wall", "symmetry"]),
        ("navier_stokes", ["farfield", "farfield", "wall", "symmetry"]),
        ("shallow_water", [{"type": "discharge", "discharge": 1}, "outflow", "wall", "wall"]),
        ("transport", [{"type": "value", "concentration": 1}, "outflow", "wall", "wall"]),
    ],
)
def test_types_are_guessed_from_names_and_the_deck_runs_from_any_folder(faceflux, model, types):
    names = ["Inlet", "OUTLET_1", "hull", "sym-y"]
    deck = faceflux("init", write_channel(faceflux.folder, names), "--model", model).stdout
    assert yaml.safe_load(deck)["boundaries"] == dict(zip(names, types, strict=True))
    (faceflux.folder / "elsewhere").mkdir()
    assert faceflux.run(faceflux.deck(deck, "elsewhere/deck.yaml")).summary["steps"] == 100


def test_a_word_inside_another_does_not_mislead_the_guess(faceflux):
    names = ["south", "bc_out", "no_slip_wall", "freeSlip"]
    deck = faceflux("init", write_channel(faceflux.folder, names), "--model", "navier_stokes").stdout
    assert list(yaml.safe_load(deck)["boundaries"].values()) == ["wall", "farfield", "wall", "slip_wall"]


@pytest.mark.parametrize(
    "saved_as, start", [("meshes/a.yaml", ""), ("a.yaml", "meshes/"), ("meshes2/b/a.yaml", "../../meshes/")]
)
def test_a_deck_redirected_into_a_file_moves_with_its_mesh(faceflux, saved_as, start):
    study = faceflux.folder / "study"
    (study / "meshes").mkdir(parents=True)
    (study / saved_as).parent.mkdir(parents=True, exist_ok=True)
    mesh = write_channel(study / "meshes", "abcd")
    with open(study / saved_as, "w") as deck:
        subprocess.run([PROGRAM, "init", f"meshes/{mesh}"], cwd=study, stdout=deck, check=True)
    moved = study.rename(faceflux.folder / "moved") / saved_as
    assert yaml.safe_load(moved.read_text())["mesh"]["file"] == start + mesh
    faceflux("check", moved)


def test_the_suggested_monitors_and_fields_run_once_uncommented(faceflux):
    deck = faceflux("init", write_channel(faceflux.folder, ["inlet", "outlet", "hull, aft", "sym"])).stdout
    history = faceflux.run(re.sub(r"# (budget|body|fields):", r"\1:", deck)).history
    assert "body.cd" in history and "budget.inlet.mass" in history


def test_odd_names_stay_names(faceflux):
    deck = faceflux("init", write_channel(faceflux.folder, ["*a:", "null", "<<", '#"é"'])).stdout
    assert set(yaml.safe_load(deck)["boundaries"]) == {"*a:", "null", '#"é"', "default"}
    faceflux.run(deck)


def test_a_raster_gets_a_deck_for_water(faceflux):
    (faceflux.folder / "a.asc").write_text(
        "ncols 4\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 5\n3 2 1 0\n"
    )
    assert faceflux.run(faceflux("init", "a.asc").stdout).history["volume"][-1] == pytest.approx(25)


def test_a_wrong_model_gets_the_nearest(faceflux):
    refused = faceflux("init", write_channel(faceflux.folder, "abcd"), "--model", "navier-stokes", status=2)
    assert "did you mean 'navier_stokes'" in refused.stderr and refused.stdout == ""


@pytest.mark.parametrize("model", MODELS)
def test_every_real_mesh_gets_a_deck_that_runs(faceflux, data, model):
    meshes = [*data.glob("gmsh/*.msh"), *data.glob("su2/*.su2"), *data.glob("water/*/*.msh")]
    assert meshes
    for mesh in meshes:
        printed = faceflux("init", mesh, "--model", model, status=None)
        if model == "shallow_water" and "needs a 2D mesh" in printed.stderr:
            continue
        faceflux.run(printed.stdout, settings={"time.steps": 3})
