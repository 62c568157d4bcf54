"""The monitors against NumPy on the frames, and the flux monitor against the change of the totals."""

import numpy as np
import pytest
from case_matrix import CASES, SHAPES
from small_cases import TUBE, changed

from faceflux.files import read_csv

on_each_shape = pytest.mark.parametrize("shape", SHAPES)


def watch(faceflux, shape, monitor):
    deck = changed(CASES[f"euler-{shape}-jittered"], monitors={"m": monitor}, time={"steps": 4})
    deck["mesh"]["box"]["shuffle"] = True
    deck["output"] = {"fields": ["density", "velocity", "pressure", "mach"]}
    return faceflux.run(deck)


def components(shape, name, vectors):
    return {f"{name}_{axis}": vectors[:, a] for a, axis in enumerate("xyz"[: len(SHAPES[shape])])}


def scalars(shape, frame):
    fields = {name: frame[name] for name in ("density", "pressure", "mach")}
    return fields | components(shape, "velocity", frame["velocity"])


def row_of(results, step):
    return {name[2:]: column[step] for name, column in results.history.items() if name.startswith("m.")}


def to_round_off(expected):
    return pytest.approx(expected, rel=1e-13, abs=1e-15)


@on_each_shape
def test_a_probe_gives_the_fields_of_the_cell_that_holds_it(faceflux, shape):
    centers = watch(faceflux, shape, {"type": "flux"}).mesh["cell_center"]
    for cell in (0, 41, len(centers) - 1):
        at = (centers[cell, : len(SHAPES[shape])] + 0.003).tolist()
        results = watch(faceflux, shape, {"type": "probe", "at": at})
        for step in range(5):
            expected = {name: values[cell] for name, values in scalars(shape, results.frame(step)).items()}
            assert row_of(results, step) == expected


@on_each_shape
@pytest.mark.parametrize("region", [{}, {"where": "x + y < 0.9"}], ids=["everywhere", "region"])
def test_an_integral_sums_over_the_cells_of_its_region(faceflux, shape, region):
    results = watch(faceflux, shape, {"type": "integral", **region})
    x, y, _ = results.mesh["cell_center"].T
    volume = results.mesh["cell_volume"] * (x + y < 0.9 if region else 1)
    for step in range(5):
        frame = results.frame(step)
        kinetic = frame["density"] * (frame["velocity"] ** 2).sum(axis=1) / 2
        fields = {
            "volume": np.ones_like(volume),
            "density": frame["density"],
            "pressure": frame["pressure"],
            "kinetic_energy": kinetic,
            "energy": kinetic + frame["pressure"] / 0.4,
            **components(shape, "velocity", frame["velocity"]),
            **components(shape, "momentum", frame["density"][:, None] * frame["velocity"]),
        }
        assert row_of(results, step) == to_round_off({name: field @ volume for name, field in fields.items()})


@pytest.mark.parametrize(
    "shape, along",
    [
        ("quad", "x"),
        ("quad", "xy"),
        ("triangle", "y"),
        ("hex", "y"),
        ("hex", "zx"),
        ("tet", "z"),
        ("tet", "xy"),
    ],
)
def test_an_average_weights_the_cells_of_each_row_by_volume(faceflux, shape, along):
    results = watch(faceflux, shape, {"type": "average", "along": list(along)})
    mesh = results.mesh
    kept = [(a, axis) for a, axis in enumerate("xyz"[: len(SHAPES[shape])]) if axis not in along]
    for step in range(5):
        table = read_csv(results.path / "m" / f"{step:08d}.csv")
        fields = scalars(shape, results.frame(step))
        assert table.keys() == fields.keys() | {axis for _, axis in kept}
        counted = np.zeros_like(mesh["cell_volume"])
        for row in range(len(table["density"])):
            weights = mesh["cell_volume"].copy()
            for a, axis in kept:
                weights *= np.abs(mesh["cell_center"][:, a] - table[axis][row]) < 0.5 / SHAPES[shape][a]
            counted += weights > 0
            for name, values in fields.items():
                assert table[name][row] == to_round_off(np.average(values, weights=weights))
        assert (counted == 1).all()


@pytest.mark.parametrize("refine", [0, 1])
def test_an_average_on_a_raster_with_a_margin_of_nodata_lies_at_its_pixels(faceflux, refine):
    header = "ncols 6\nnrows 4\nxllcorner 1000\nyllcorner 2000\ncellsize 10\nNODATA_value -9\n"
    pixels = "-9 -9 -9 -9 -9 -9\n-9 1 -9 2 3 -9\n-9 3 -9 4 -9 -9\n-9 -9 -9 -9 -9 -9\n"
    (faceflux.folder / "ground.asc").write_text(header + pixels)
    deck = {
        "mesh": {"raster": "ground.asc", "refine": refine},
        "model": {"name": "shallow_water"},
        "initial": {"depth": "x + y"},
        "boundaries": {"default": "wall"},
        "time": {"steps": 0},
        "monitors": {axis: {"type": "average", "along": [axis]} for axis in "xy"},
    }
    results = faceflux.run(deck)
    center = results.mesh["cell_center"]
    for a, (kept, along) in enumerate(["xy", "yx"]):
        table, places = read_csv(results.path / along / "00000000.csv"), np.unique(center[:, a])
        assert table[kept] == to_round_off(places)
        assert table["depth"] == to_round_off(
            [center[center[:, a] == at].sum(axis=1).mean() for at in places]
        )


@on_each_shape
@pytest.mark.parametrize("field", ["density", "velocity_y", "mach"])
def test_an_error_gives_norms_at_the_time_of_each_row(faceflux, shape, field):
    monitor = {"type": "error", "field": field, "exact": "x * y - z + 20 * t"}
    results = watch(faceflux, shape, monitor)
    x, y, z = results.mesh["cell_center"].T
    for step in range(5):
        frame = results.frame(step)
        miss = np.abs(scalars(shape, frame)[field] - (x * y - z + 20 * frame["time"]))
        l1, squared = np.average([miss, miss**2], weights=results.mesh["cell_volume"], axis=1)
        assert row_of(results, step) == to_round_off({"l1": l1, "l2": np.sqrt(squared), "max": miss.max()})


def test_a_flux_gives_what_a_uniform_stream_carries_through_each_side(faceflux):
    deck = changed(
        TUBE,
        mesh={"box": {"cells": [5, 4], "to": [3, 2], "shape": "triangle", "jitter": 0.2}},
        initial={"density": 2, "pressure": 4, "velocity": [3, 1]},
        boundaries={"default": "farfield"},
        monitors={"m": {"type": "flux", "boundaries": ["xmax", "ymin"]}},
    )
    enthalpy = 3.5 * 4 + 2 * (3**2 + 1**2) / 2
    right = {"mass": 2 * 3, "momentum_x": 2 * 3 * 3 + 4, "momentum_y": 2 * 3 * 1, "energy": 3 * enthalpy}
    up = {"mass": 2 * 1, "momentum_x": 2 * 1 * 3, "momentum_y": 2 * 1 * 1 + 4, "energy": 1 * enthalpy}
    expected = {f"xmax.{name}": 2 * value for name, value in right.items()}
    expected |= {f"ymin.{name}": -3 * value for name, value in up.items()}
    results = faceflux.run(deck)
    for step in (0, 1, 6):
        assert row_of(results, step) == to_round_off(expected)


@on_each_shape
def test_a_forces_surface_adds_up_to_its_columns_and_to_the_momentum_that_leaves(faceflux, shape):
    axes = "xyz"[: len(SHAPES[shape])]
    origin = np.array([0.3, -0.2, 0.7 if "z" in axes else 0])
    reference = {"density": 2, "velocity": 3, "pressure": 0, "origin": origin[: len(axes)].tolist()}
    deck = {
        "mesh": {"box": {"cells": list(SHAPES[shape]), "shape": shape, "jitter": 0.2}},
        "model": {"name": "navier_stokes", "viscosity": 0.1},
        "initial": {
            "density": 1,
            "pressure": "2 + x * y + z",
            "velocity": ["y + z", "x^2", "-y"][: len(axes)],
        },
        "boundaries": {"default": "wall"},
        "time": {"steps": 0},
        "monitors": {
            "m": {"type": "force", "boundaries": ["ymin", "xmax"], "reference": reference},
            "out": {"type": "flux"},
        },
    }
    results = faceflux.run(deck)
    row, faces = row_of(results, 0), read_csv(results.path / "m.csv")
    center, normal, stress = (
        np.array([faces[name + a] for a in "xyz"]) for name in ("", "normal_", "friction_")
    )
    pushed, rubbed = -faces["pressure"] * normal * faces["area"], stress * faces["area"]
    moment = np.cross(center.T - origin, (pushed + rubbed).T).sum(axis=0)
    assert np.abs(rubbed).sum() > 0.1
    for a, axis in enumerate(axes):
        leaving = sum(results.history[f"out.{side}.momentum_{axis}"][0] for side in ("ymin", "xmax"))
        found = [row[f"f{axis}{part}"] for part in ("_pressure", "_friction", "")]
        assert found == pytest.approx([pushed[a].sum(), rubbed[a].sum(), leaving], abs=1e-13)
    for axis in "xyz" if "z" in axes else "z":
        assert row[f"m{axis}"] == pytest.approx(moment["xyz".index(axis)], abs=1e-13)
    assert faces["cp"] == to_round_off(faces["pressure"] / (0.5 * 2 * 3**2))


def assert_balanced(history, total, quantity):
    leaving = sum(column for name, column in history.items() if name[:2] == "m." and name.endswith(quantity))
    assert np.abs(leaving).max() > 1e-3
    assert np.abs(np.diff(history[total]) + (leaving * history["dt"])[1:]).max() < 2e-15


@on_each_shape
@pytest.mark.parametrize("integrator", ["euler", "hancock", "rk2", "rk3"])
def test_a_gas_loses_what_the_flux_monitor_sees_leave(faceflux, shape, integrator):
    monitors = {"m": {"type": "flux"}, "all": {"type": "integral"}}
    numerics = {"integrator": integrator, "cfl": 0.5}
    deck = changed(CASES[f"euler-{shape}-shuffled"], monitors=monitors, numerics=numerics, time={"steps": 40})
    history = faceflux.run(deck).history
    assert_balanced(history, "mass", "mass")
    for quantity in ("momentum_x", "momentum_y", "energy"):
        assert_balanced(history, f"all.{quantity}", quantity)


@pytest.mark.parametrize(
    "name, total",
    [
        ("navier_stokes-tet-jittered", "mass"),
        ("shallow_water-triangle-shuffled", "volume"),
        ("transport-hex-jittered", "mass"),
    ],
)
def test_every_model_loses_what_the_flux_monitor_sees_leave(faceflux, name, total):
    deck = changed(CASES[name], monitors={"m": {"type": "flux"}}, time={"steps": 40})
    deck.pop("sources", None)
    assert_balanced(faceflux.run(deck).history, total, total)


def test_monitors_do_not_change_the_flow(faceflux):
    watched = CASES["euler-quad-jittered"]
    plain = {section: value for section, value in watched.items() if section != "monitors"}
    assert watched != plain
    assert faceflux.run(watched).frame_path().read_bytes() == faceflux.run(plain).frame_path().read_bytes()


@pytest.mark.parametrize(
    "monitor, words",
    [
        ({"type": "flux", "boundaries": ["xmim"]}, ["xmim", "xmin"]),
        ({"type": "probe", "at": [1.01, 0.5]}, ["1.01", "outside"]),
        ({"type": "integral", "where": "x > 2"}, ["no cell"]),
        ({"type": "average", "along": ["z"]}, ["along"]),
        ({"type": "error", "field": "densty", "exact": 1}, ["densty", "density"]),
        ({"type": "error", "field": "vorticity_z", "exact": 1}, ["vorticity"]),
        ({"type": "error", "field": "density", "exact": "sqrt(x - 0.5)"}, ["exact"]),
    ],
    ids=str,
)
def test_a_monitor_of_what_is_not_there_is_refused_before_anything_is_written(faceflux, monitor, words):
    results = faceflux.run(changed(TUBE, monitors={"m": monitor}), status=2)
    for word in ["deck.yaml:", *words]:
        assert word in results.process.stderr
    assert not results.path.exists()


def test_names_with_dots_cannot_give_one_column_twice(faceflux):
    sides = {
        "a.b": {"type": "slip_wall", "where": "x < 1e-9"},
        "b": {"type": "slip_wall", "where": "y < 1e-9"},
    }
    deck = changed(TUBE, monitors={"q": {"type": "flux"}, "q.a": {"type": "flux"}})
    results = faceflux.run(deck | {"boundaries": {**sides, "default": "slip_wall"}}, status=2)
    assert "monitors.q.a: another monitor also has a column 'q.a.b." in results.process.stderr
