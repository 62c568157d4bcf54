"""faceflux.open: every kind of results folder, against its files as h5py and theory give them."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import time

import h5py
import numpy as np
import pytest
from conftest import ROOT
from made_meshes import SHAPES, axes_of, write_mesh
from mesh_cases import swirl
from small_cases import CHANNEL, FLOOD, TUBE, changed
from test_viewers import MESHES

import faceflux as ff

FIXTURES = ROOT / "tests" / "end_to_end"
ODD_NAME = '=wall, "é"'
MONITORS = {
    ODD_NAME: {"type": "force", "boundaries": ["ymin"]},
    "profile": {"type": "average", "along": ["y"]},
}


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(FIXTURES / "format_2", tmp_path / "copy")


@pytest.mark.parametrize("name", ["format_1", "format_1_steady", "format_1_water", "format_2"])
def test_every_format_reads_as_its_files_are(name):
    results = ff.open(FIXTURES / name)
    frame, history = results.frames[-1], results.history
    with h5py.File(max((FIXTURES / name).glob("frames/*.h5"))) as file:  # which must not get in the way
        assert set(frame) == set(file) and (frame.step, frame.time) == (
            file.attrs["step"],
            file.attrs["time"],
        )
        assert all(frame[field].tobytes() == file[field][()].tobytes() for field in file)
    total, field = ("volume", "depth") if "depth" in frame else ("mass", "density")
    assert frame[field] @ results.mesh.cell_volume == pytest.approx(history[total][-1], rel=1e-13)
    assert {column: history[column][-1] for column in history} == results.summary["last_row"]
    assert results.mesh.cell_center.shape == (results.summary["cells"], 3) and results.mesh.dimension == 2
    assert results.deck["model"]["name"] == results.summary["model"]
    assert results.status in repr(results) and not results.surfaces and not results.maps


def test_a_shock_tube_starts_as_its_deck_says():
    results = ff.open(FIXTURES / "format_1")
    assert results.mesh.cell_center[:, 0].tolist() == [0.125, 0.375, 0.625, 0.875]
    assert results.frames[0]["density"].tolist() == [1, 1, 0.125, 0.125]
    assert results.history["step"].dtype == np.int64
    assert results.history["mass"].tolist() == [0.5625] * 3


def test_reading_needs_no_library_and_importing_no_numpy(tmp_path):
    script = f"""
import sys, faceflux
assert "numpy" not in sys.modules
print(len(faceflux.open({str(FIXTURES / "format_1")!r}).frames[-1]["density"]))
faceflux.run("deck.yaml")"""
    environment = os.environ | {"FACEFLUX_PROGRAM": str(tmp_path / "no"), "PYTHONPATH": str(ROOT / "python")}
    process = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert process.stdout == "4\n" and "run scripts/build" in process.stderr


def test_frames_are_found_by_number_slice_step_and_time(faceflux):
    deck = changed(TUBE, time={"steps": 7, "dt": 0.01}, output={"every": 2, "precision": "single"})
    frames = ff.open(faceflux.run(deck).path).frames
    assert frames.steps == [0, 2, 4, 6, 7] and frames[1::2].steps == [2, 6]
    assert frames.times == pytest.approx([0, 0.02, 0.04, 0.06, 0.07])
    assert [frames.at_time(t).step for t in (-1, 0.029, 0.031, 9)] == [0, 2, 4, 7]
    assert frames.at_step(4).time == frames[2].time and frames[0]["density"].dtype == np.float32
    with pytest.raises(KeyError, match="nearest is 7"):
        frames.at_step(9)
    with pytest.raises(IndexError, match="5 frames"):
        frames[6]
    with pytest.raises(KeyError, match="did you mean 'pressure'.*output.fields"):
        frames[0]["presure"]


def test_surfaces_and_monitors_tables_go_by_their_names(faceflux):
    stream = {"density": 1, "pressure": 2, "velocity": [0.5, 0]}
    deck = changed(CHANNEL, mesh={"box": {"cells": [8, 6]}}, initial=stream, monitors=MONITORS)
    results = ff.open(faceflux.run(deck, settings={"time": {"steps": 2}}).path)
    floor = results.surfaces["ymin"]
    assert sorted(results.surfaces) == ["xmax", "xmin", "ymax", "ymin"]
    assert floor.face_center[:, 0] == pytest.approx((np.arange(8) + 0.5) / 8)
    assert floor.face_normal.tolist() == [[0, 1, 0]] * 8 and results.surfaces["xmax"].face_area.shape == (6,)
    assert floor.frames[-1]["pressure"] == pytest.approx([2] * 8)
    assert results.table(ODD_NAME)["pressure"] == pytest.approx([2] * 8)
    assert results.table("profile", step=0)["velocity_x"] == pytest.approx([0.5] * 8)
    assert results.history[f"{ODD_NAME}.cl"][-1] == pytest.approx(0, abs=1e-12)
    for find in (results.surfaces.__getitem__, results.history.__getitem__, results.table):
        with pytest.raises(KeyError, match="there are: "):
            find("../nothing")
    pytest.importorskip("pandas")
    assert floor.frames[0].to_pandas()[["y", "normal_y", "area"]].values.tolist() == [[0, 1, 0.125]] * 8
    assert results.frames[0].to_pandas().eval("velocity_x * cell_volume").sum() == pytest.approx(0.5)
    assert results.history.to_pandas().set_index("step").loc[2, "mass"] == pytest.approx(1)


def test_maps_are_found_by_their_fields(faceflux):
    deck = changed(FLOOD, output={"maps": {"fields": ["max_depth"], "format": "asc", "cell_size": 0.25}})
    if (run := faceflux.run(deck, status=None)).process.returncode and "GDAL" in run.process.stderr:
        pytest.skip("built without GDAL")
    assert ff.open(run.path).maps == {"max_depth": run.path / "max_depth.asc"}


def test_the_deck_keeps_its_numbers_and_names(faceflux):
    deck = changed(CHANNEL, title="no", time={"steady": {"tolerance": "1e-4"}})
    deck = ff.open(faceflux.run(deck).path).deck
    assert deck["title"] == "no" and deck["time"]["steady"]["tolerance"] == 1e-4
    assert deck["mesh"]["box"]["shuffle"] is False


def test_a_run_that_goes_on_shows_its_newest_frames_and_rows(faceflux):
    process = faceflux.start(
        "run", faceflux.deck(changed(TUBE, time={"end": 1e9})), "--set", "output.every=500"
    )
    try:
        folder, seen, deadline = faceflux.folder / "out" / "deck", set(), time.monotonic() + 60
        while not any(folder.glob("frames/*.h5")) and time.monotonic() < deadline:
            time.sleep(0.01)
        results = ff.open(folder)
        while len(seen) < 3 and time.monotonic() < deadline:
            frame, steps = results.frames[-1], results.history["step"]
            assert frame["density"] @ results.mesh.cell_volume == pytest.approx(0.5625, rel=0.05)
            assert steps.tolist() == list(range(len(steps)))
            seen.add(frame.step)
        assert len(seen) == 3 and results.status == "unfinished"
        with pytest.raises(ff.ResultsError, match="still going"):
            results.summary  # noqa: B018
    finally:
        process.terminate()
        process.communicate()
    assert results.status == "interrupted" and results.history["step"][-1] == results.summary["steps"]


def test_half_a_row_and_half_a_frame_are_left_out(copy):
    with (copy / "history.csv").open("a") as stream:
        stream.write("5,11.2")
    (copy / "frames" / "00000005.h5.part").write_bytes(b"\x89HDF")
    results = ff.open(copy)
    assert results.history["step"].tolist() == [0, 1, 2, 3, 4] and results.frames.steps == [0, 4]


def test_changing_an_array_or_the_working_folder_changes_no_result(copy, monkeypatch):
    monkeypatch.chdir(copy.parent)
    results = ff.open("copy")
    monkeypatch.chdir(copy)
    results.history["time"][:] = -1
    assert results.history["time"][0] == 0
    assert pickle.loads(pickle.dumps(results)).frames.steps == [0, 4]


@pytest.mark.parametrize(
    "name, read",
    [
        ("frames/00000004.h5", lambda results: results.frames[-1]["depth"]),
        ("history.csv", lambda results: results.history),
        ("summary.json", lambda results: results.summary),
        ("deck.yaml", lambda results: results.deck),
    ],
)
def test_a_damaged_file_is_named_only_when_it_is_read(copy, name, read):
    path = copy / name
    path.write_bytes(path.read_bytes()[:300] + b"[x\n")
    results = ff.open(copy)
    assert len(results.frames[0]["depth"]) == 12
    with pytest.raises(ff.ResultsError, match=f"{name} is damaged"):
        read(results)


def test_cells_that_would_crash_a_viewer_are_refused(copy):
    with h5py.File(copy / "mesh.h5", "r+") as file:
        file["cells"][3, 1] = 21
    with pytest.raises(ff.ResultsError, match="node that is not there"):
        ff.open(copy).mesh.cell_list  # noqa: B018


def test_a_newer_format_and_a_folder_without_results_are_refused(copy):
    with h5py.File(copy / "mesh.h5", "r+") as file:
        file.attrs["format_version"] = 3
    causes = {
        copy: "format version 3.*later release",
        copy.parent: "holds no results.*in it do: copy",
        copy / "mesh.h5": "is a file",
        copy / "none": "does not exist",
    }
    for folder, cause in causes.items():
        with pytest.raises(ff.ResultsError, match=cause):
            ff.open(folder)


# A cube with a prism beside it, a pyramid on top, and a tetrahedron on that.
CELLS = ["12 0 1 2 3 4 5 6 7", "13 1 9 5 2 10 6", "14 4 5 6 7 8", "10 4 5 8 11"]
POINTS = "0 0 0,1 0 0,1 1 0,0 1 0,0 0 1,1 0 1,1 1 1,0 1 1,.5 .5 2,2 0 0,2 1 0,.5 -1 2".split(",")
MIXED = "\n".join(["NDIME= 3", "NELEM= 4", *CELLS, "NPOIN= 12", *POINTS, "NMARK= 0", ""])

IN_PYVISTA = """
import json, sys, faceflux
def seen(frame):
    shape = frame.to_pyvista().compute_cell_sizes()
    return {"sizes": (shape["Length"] + shape["Area"] + shape["Volume"]).tolist(),
            "pressure": shape["pressure"].tolist()}
print(json.dumps([[seen(it.frames[-1]), seen(next(iter(it.surfaces.values())).frames[-1])]
                  for it in map(faceflux.open, sys.argv[1:])]))
"""


def test_pyvista_sees_each_cell_and_face_with_its_size_and_value(faceflux):
    if not os.environ.get("FACEFLUX_VTK_PYTHON"):
        pytest.skip("FACEFLUX_VTK_PYTHON does not name a Python with PyVista")
    meshes = dict(MESHES)
    for shape in SHAPES:
        path, axes = faceflux.folder / f"{shape}.su2", axes_of(shape)
        write_mesh(path, shape, (3,) * axes, lambda at: at, np.random.default_rng(0))
        meshes[shape] = axes, lambda _, path=path: {"file": str(path)}
    (faceflux.folder / "mixed.su2").write_text(MIXED)
    meshes["mixed"] = 3, lambda _: {"file": "mixed.su2"}
    folders = {}
    for name, (axes, make) in meshes.items():
        (faceflux.folder / name).mkdir()
        deck = swirl("euler", axes, 3) | {"mesh": make(faceflux.folder / name), "time": {"steps": 1}}
        folders[name] = faceflux.run(deck).path
    command = [os.environ["FACEFLUX_VTK_PYTHON"], "-B", "-c", IN_PYVISTA, *folders.values()]
    process = subprocess.run(command, cwd=ROOT / "python", capture_output=True, text=True)
    assert process.returncode == 0 and not process.stderr, process.stderr
    for (name, folder), (cells, faces) in zip(folders.items(), json.loads(process.stdout), strict=True):
        results = ff.open(folder)
        surface = next(iter(results.surfaces.values()))
        near = 0.1 if name == "polyhedra" else 1e-9  # VTK splits their warped faces another way
        assert cells["sizes"] == pytest.approx(results.mesh.cell_volume, rel=near), name
        assert faces["sizes"] == pytest.approx(surface.face_area, rel=near), name
        assert cells["pressure"] == results.frames[-1]["pressure"].tolist()
        assert faces["pressure"] == surface.frames[-1]["pressure"].tolist()
