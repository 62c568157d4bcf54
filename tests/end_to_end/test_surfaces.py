"""The values on a gas's boundaries: surfaces.xmf2, its files, and the force monitor's table."""

import shutil
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from paraview_reader import read_in_paraview
from small_cases import CHANNEL, FLOOD, TUBE, changed, contents
from test_ranks import ON_CPU, built_with_mpi, on_ranks  # noqa: F401
from test_restart import assert_same_files

from faceflux.files import read_hdf

BACKENDS = ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)]
FIELDS = {"pressure", "friction", "temperature", "heat_flux", "y_plus"}
AWKWARD = 'wing/"tip" & <flap\'s> é翼'

DUCT = changed(
    CHANNEL,
    model={"name": "navier_stokes", "viscosity": 0.01, "gas_constant": 1},
    boundaries={"ymin": {"type": "wall", "temperature": "1 + t"}, "default": "farfield"},
    time={"steps": 4},
    monitors={"floor": {"type": "force", "boundaries": ["ymin"]}},
    output={"every": 2},
)
DUCT_3D = changed(
    DUCT,
    mesh={"box": {"cells": [4, 3, 2], "shape": "tet", "jitter": 0.2}},
    initial={"density": 1, "pressure": 1, "velocity": [0.5, 0.1, 0.2]},
)

# Forward Euler's steps take their values from the middle, and its frames must not.
TABLED_DUCT = changed(
    DUCT,
    boundaries={"ymin": {"type": "wall", "temperature": {"table": [[0, 1], [1, 2]]}}, "default": "farfield"},
    numerics={"integrator": "euler", "order": 1, "low_mach": False},
)


def surfaces_of(run, step=None):
    """Each boundary's geometry and fields, by its name."""
    faces = read_hdf(run.path / "surfaces.h5")
    frame = read_hdf(run.path / "surfaces" / run.frame_path(step).name)
    arrays = {name: faces[f"face_{name}"] for name in ("center", "normal", "area")}
    arrays |= {name: values for name, values in frame.items() if np.ndim(values)}
    first = faces["first_face"]
    return {
        faces[f"name_{n}"].decode(): {
            name: values[first[n] : first[n + 1]] for name, values in arrays.items()
        }
        for n in range(len(first) - 1)
    }


def indexed_steps(run):
    """For each boundary, the steps of the files that its part of the index names."""
    lists = ElementTree.parse(run.path / "surfaces.xmf2").find("Domain/Grid")
    path = "Grid/Attribute[@Name='pressure']/DataItem/DataItem[@Format='HDF']"
    return {grid.get("Name"): [int(item.text[9:17]) for item in grid.findall(path)] for grid in lists}


@pytest.mark.parametrize("backend", BACKENDS)
def test_couette_flow_has_its_exact_friction_heat_flux_and_y_plus(faceflux, backend):
    speed, viscosity, cells, prandtl = 0.2, 0.05, 32, 0.72
    deck = {
        "mesh": {"box": {"cells": [3, cells]}, "periodic": [["xmin", "xmax"]]},
        "model": {"name": "navier_stokes", "viscosity": viscosity, "gas_constant": 1, "prandtl": prandtl},
        "initial": {"temperature": 1, "pressure": 1, "velocity": [speed, 0]},
        "boundaries": {
            "ymin": {"type": "wall", "temperature": 1},
            "ymax": {"type": "wall", "temperature": 1.1, "velocity": [speed, 0]},
        },
        "time": {"steady": {"tolerance": 1e-9}},
    }
    run = faceflux.run(deck, "--backend", backend)
    walls, pressure = surfaces_of(run), run.frame()["pressure"].mean()
    stress, dynamic = viscosity * speed, speed**2 / 2
    conducted, dissipated = viscosity * 3.5 / prandtl * 0.1, viscosity * speed**2
    assert list(walls) == ["ymin", "ymax"]
    for wall, sign, temperature in ((walls["ymin"], 1, 1), (walls["ymax"], -1, 1.1)):
        density = pressure / temperature
        assert wall["normal"] == pytest.approx(np.tile([0, sign, 0], (3, 1)))
        assert wall["friction"] == pytest.approx(np.tile([sign * stress, 0, 0], (3, 1)), abs=1e-3 * stress)
        assert wall["cf"] == pytest.approx(sign * stress / dynamic, rel=1e-3)
        assert wall["cp"] == pytest.approx((pressure - 1) / dynamic, rel=1e-3)
        assert wall["temperature"] == pytest.approx(temperature, rel=1e-12)
        assert wall["heat_flux"] == pytest.approx(-sign * conducted - dissipated / 2, rel=5e-3)
        assert wall["y_plus"] == pytest.approx(0.5 / cells * np.sqrt(density * stress) / viscosity, rel=5e-3)


@pytest.mark.parametrize("deck", [DUCT, DUCT_3D, TABLED_DUCT], ids=["2D", "3D", "table"])
def test_the_table_and_each_frame_are_of_the_state_at_their_time(faceflux, deck):
    run = faceflux.run(deck)
    for step in run.steps:
        assert surfaces_of(run, step)["ymin"]["temperature"] == pytest.approx(
            1 + run.frame(step)["time"], 1e-14
        )
    table, (wall, inlet) = run.table("floor"), (surfaces_of(run)[name] for name in ("ymin", "xmin"))
    assert list(table)[-5:] == ["cp", "cf", "temperature", "heat_flux", "y_plus"]
    rows, faces = np.lexsort([table[axis] for axis in "xyz"]), np.lexsort(wall["center"].T)
    for name in ("area", "pressure", "cp", "cf", "temperature", "heat_flux", "y_plus"):
        assert (table[name][rows] == wall[name][faces]).all() and table[name].all()
    assert (table["friction_x"][rows] == wall["friction"][faces, 0]).all()
    assert not inlet["friction"].any() and not inlet["y_plus"].any()


def test_coefficients_take_a_monitors_reference_then_the_stream_or_are_left_out(faceflux):
    reference = {"density": 2, "pressure": 0.5, "velocity": [3, 0]}
    monitors = {"floor": {"type": "force", "boundaries": ["ymin"], "reference": reference}}
    both = surfaces_of(faceflux.run(changed(DUCT, monitors=monitors)))
    assert both["ymin"]["cp"] == pytest.approx((both["ymin"]["pressure"] - 0.5) / 9)
    assert both["ymax"]["cp"] == pytest.approx((both["ymax"]["pressure"] - 1) / 0.13)
    one = surfaces_of(faceflux.run(changed(TUBE, monitors=monitors)))
    assert np.isfinite(one["ymin"]["cp"]).all() and np.isnan(one["ymax"]["cp"]).all()
    assert set(surfaces_of(faceflux.run(TUBE))["ymin"]) == FIELDS | {"center", "normal", "area"}


def test_paraview_finds_each_boundary_by_its_name_at_every_time(faceflux):
    reference = {"density": 1, "pressure": 1, "velocity": 1}
    decks = [
        changed(DUCT, boundaries={AWKWARD: {"type": "wall", "where": "y == 1"}, **DUCT["boundaries"]}),
        changed(DUCT_3D, output={"every": 2, "precision": "single"}),
        changed(DUCT_3D, mesh={"box": {"cells": [3, 1, 1], "shape": "hex"}}),
        changed(TUBE, monitors={"end": {"type": "force", "boundaries": ["xmax"], "reference": reference}}),
        changed(TUBE, boundaries={"all": {"type": "slip_wall", "where": 1}}, time={"steps": 0}),
    ]
    runs = [faceflux.run(deck) for deck in decks]
    assert AWKWARD in surfaces_of(runs[0]) and surfaces_of(runs[1])["ymin"]["pressure"].dtype == np.float32
    for run, frames in zip(
        runs, read_in_paraview(*(run.path / "surfaces.xmf2" for run in runs)), strict=True
    ):
        for step, frame in zip(run.steps, frames, strict=True):
            written = surfaces_of(run, step)
            assert frame["time"] == run.frame(step)["time"] and list(frame["blocks"]) == list(written)
            for name, block in frame["blocks"].items():
                assert_block_shows(block, written[name], run.mesh["dimension"])


def assert_block_shows(block, written, dimension):
    has_reference = "cp" in written and np.isfinite(written["cp"]).all()
    assert set(block["fields"]) == FIELDS | ({"cp", "cf"} if has_reference else set())
    for field, values in block["fields"].items():
        assert (values == written[field]).all()
    corners = np.array(block["corners"])
    if dimension == 2:
        area_normal = np.cross([0, 0, 1], corners[:, 1] - corners[:, 0])
    else:
        area_normal = np.cross(corners, np.roll(corners, -1, axis=1)).sum(axis=1) / 2
    assert block["dimension"] == dimension - 1
    assert corners.mean(axis=1) == pytest.approx(written["center"], abs=1e-6)
    assert area_normal == pytest.approx(written["area"][:, None] * written["normal"], abs=1e-6)


def test_a_name_that_xml_cannot_hold_leaves_the_index_readable(faceflux):
    run = faceflux.run(changed(TUBE, boundaries={"a\x01b\tc?>": {"type": "slip_wall", "where": 1}}))
    assert list(surfaces_of(run)) == ["a\x01b\tc?>"] and list(indexed_steps(run)) == ["a\ufffdb\tc?>"]


def test_the_index_lists_every_frame_of_a_run_that_outgrows_its_room(faceflux):
    run = faceflux.run(changed(TUBE, time={"steps": 60}))
    assert indexed_steps(run) == {name: list(range(61)) for name in ("xmin", "xmax", "ymin", "ymax")}


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    "deck",
    [
        DUCT,
        DUCT_3D,
        TABLED_DUCT,
        changed(CHANNEL, time={"steady": {"tolerance": 1e-12}, "steps": 3}),
        changed(CHANNEL, time={"steady": {"method": "explicit"}, "steps": 9}),
    ],
    ids=["2D", "3D", "forward_euler", "implicit", "explicit"],
)
def test_surfaces_have_the_references_bits_and_leave_the_steps_alone(faceflux, deck, backend):
    def run(where, **output):
        output["fields"] = ["pressure", "vorticity"]
        return faceflux.run(
            changed(deck, output=output), "--backend", where, status=int("steady" in deck["time"])
        )

    dense, without = run(backend, every=1), run(backend, every=0, surfaces=False)
    assert_same_files(dense, run("reference", every=1), but=["checkpoint.h5"])
    assert not list(without.path.glob("surfaces*"))
    for name in ("history.csv", dense.frame_path().relative_to(dense.path)):
        assert (dense.path / name).read_bytes() == (without.path / name).read_bytes()
    faceflux("verify", faceflux.deck(deck), "--backend", backend)


def test_ranks_write_the_same_surfaces_though_some_have_no_face_of_them(faceflux):
    box = {"box": {"cells": [2, 24], "shuffle": True}, "periodic": [["xmin", "xmax"]]}
    for name, deck in {"strip": changed(DUCT, mesh=box), "duct": DUCT_3D}.items():
        on_ranks(faceflux, 4).run(deck, *ON_CPU, output=name, settings={"time.steps": 3})
        resumed = on_ranks(faceflux, 3).run(deck, "--resume", *ON_CPU, output=name)
        assert_same_files(resumed, faceflux.run(deck))


def test_a_formula_that_goes_bad_as_the_run_ends_costs_only_that_frames_surfaces(faceflux):
    outlet = {"type": "outlet", "pressure": "if(t < 0.01, 1, -1)"}
    deck = changed(TUBE, boundaries={"xmin": outlet, "default": "slip_wall"}, time={"end": 0.01, "dt": 0.005})
    run = faceflux.run(changed(deck, numerics={"integrator": "euler", "order": 1}))
    assert np.isfinite(surfaces_of(run, 1)["xmin"]["pressure"]).all()
    assert np.isnan(surfaces_of(run, 2)["xmin"]["pressure"]).all()


def test_compare_finds_a_change_on_a_surface_and_passes_a_run_without_any(faceflux):
    first, second = faceflux.run(DUCT), faceflux.run(DUCT)
    faceflux("compare", first.path, faceflux.run(DUCT, settings={"output.surfaces": False}).path)
    with h5py.File(second.path / "surfaces" / "00000002.h5", "r+") as frame:
        frame["heat_flux"][5] += 1
    said = faceflux("compare", first.path, second.path, status=1).stdout
    assert "step 2" in said and "field heat_flux, boundary face 5" in said


def test_resuming_restores_lost_files(faceflux):
    whole, run = faceflux.run(DUCT), faceflux.run(DUCT, output="out")
    for name in ("surfaces.h5", "surfaces.xmf2", "frames/00000004.h5"):
        (run.path / name).unlink()
    faceflux.run(DUCT, "--resume", output="out")
    assert_same_files(run, whole, but=["checkpoint.h5"])


def test_surfaces_may_be_turned_off_and_on_when_resuming(faceflux):
    run = faceflux.run(DUCT, output="out")
    faceflux.run(DUCT, "--resume", output="out", settings={"time.steps": 6, "output.surfaces": False})
    assert not (run.path / "surfaces.xmf2").exists()
    faceflux.run(DUCT, "--resume", output="out", settings={"time.steps": 8})
    assert indexed_steps(run)["ymin"] == [0, 2, 4, 8]


def test_resuming_with_other_faces_keeps_the_old_ones_out_of_the_index(faceflux):
    before = (faceflux.run(DUCT, output="out").path / "surfaces.h5").read_bytes()
    patch = {"slot": {"type": "wall", "where": "y == 1 && x < 0.5"}}
    deck = changed(DUCT, boundaries=patch | DUCT["boundaries"], time={"steps": 8})
    run = faceflux.run(deck, "--resume", output="out")
    assert (
        "surfaces.1.old.h5" in run.process.stderr and (run.path / "surfaces.1.old.h5").read_bytes() == before
    )
    assert indexed_steps(run)["slot"] == indexed_steps(run)["ymin"] == [6, 8]


def test_a_damaged_surface_is_refused_before_any_change(faceflux):
    run = faceflux.run(DUCT, output="out")
    (run.path / "surfaces" / "00000002.h5").write_bytes(b"not HDF5")
    before = contents(run.path)
    said = faceflux.run(DUCT, "--resume", output="out", settings={"time.steps": 6}, status=2).process.stderr
    assert "surfaces/00000002.h5 is damaged" in said and contents(run.path) == before


@pytest.mark.parametrize("has_ledger", [True, False])
def test_overwriting_removes_the_surfaces_and_water_has_none(faceflux, has_ledger):
    run = faceflux.run(DUCT, output="out")
    if not has_ledger:
        (run.path / ".faceflux").unlink()
    faceflux.run(FLOOD, "--overwrite", output="out")
    assert not list(run.path.glob("surfaces*"))
    assert "need a gas" in faceflux.run(FLOOD, settings={"output.surfaces": True}, status=2).process.stderr


def test_a_file_of_the_users_in_the_way_is_left_alone(faceflux):
    (faceflux.folder / "out").mkdir()
    shutil.copy(faceflux.deck(DUCT), faceflux.folder / "out" / "surfaces.h5")
    assert "did not write" in faceflux.run(DUCT, "--overwrite", output="out", status=2).process.stderr
