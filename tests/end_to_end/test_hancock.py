"""The MUSCL-Hancock scheme: its order, where it is the default, and what one stage must not get wrong."""

import numpy as np
import pytest
import yaml
from made_meshes import write_mesh
from small_cases import CHANNEL, FLOOD, PLUME, TUBE, changed
from test_ranks import assert_as_one_process, built_with_mpi  # noqa: F401
from test_restart import assert_same_files
from water_cases import along_x, rain, water

PERIODIC = [["xmin", "xmax"], ["ymin", "ymax"]]
SQUARES = {"box": {"cells": [12, 12]}}
WAVES = {
    "euler": (
        {"name": "euler"},
        {"density": "1 + 0.2 * sin(2 * pi * (x + y))", "pressure": "1 + 0.1 * cos(2 * pi * x)"},
        "density",
    ),
    "water": (
        {"name": "shallow_water", "gravity": 1},
        {"depth": "1 + 0.1 * sin(2 * pi * (x + y))"},
        "depth",
    ),
}


@pytest.mark.parametrize("name", WAVES)
def test_it_is_of_second_order_in_time(faceflux, name):
    """Its predictor takes the slopes for the derivatives, so the cells shrink with the step. On each mesh
    rk3 tells what the error in space alone comes to."""
    model, start, field = WAVES[name]
    errors = []
    for cells in (32, 64):
        deck = {
            "mesh": {"box": {"cells": [cells, cells]}, "periodic": PERIODIC},
            "model": model,
            "initial": start | {"velocity": [0.7, "0.3 + 0.1 * sin(2 * pi * x)"]},
            "time": {"end": 0.25, "dt": 0.2 / cells},
            "output": {"every": 0},
        }
        ours, exact = (
            faceflux.run(deck | {"numerics": {"integrator": integrator, "limiter": "none"}}).frame()[field]
            for integrator in ("hancock", "rk3")
        )
        errors.append(np.abs(ours - exact).mean())
    assert np.log2(errors[0] / errors[1]) > 1.85


def with_rain(columns, **numerics):
    storm = {"type": "rain", "rate": 10, "where": f"x < {columns} / 12"}
    return changed(FLOOD, mesh=SQUARES, sources={"storm": storm}, numerics=numerics)


def with_inflow(discharge):
    spring = {"type": "inflow", "discharge": discharge, "where": "x < 1 / 12 && y < 1 / 12"}
    return changed(FLOOD, mesh=SQUARES, sources={"spring": spring})


SLOW = {"density": 1.4, "pressure": 1, "velocity": [0.05, 0]}


@pytest.mark.parametrize(
    ("deck", "integrator"),
    [
        (changed(TUBE, mesh=SQUARES), "hancock"),
        (changed(TUBE, mesh=SQUARES, initial=SLOW | {"velocity": [0.2, 0]}), "hancock"),
        (changed(TUBE, mesh=SQUARES, initial=SLOW), "rk2"),
        (changed(TUBE, initial=SLOW), "hancock"),
        (changed(TUBE, mesh={"box": {"cells": [4, 16], "shape": "triangle"}}), "hancock"),
        (changed(TUBE, mesh={"box": {"cells": [4, 20], "shape": "triangle"}}), "rk2"),
        (changed(TUBE, mesh={"box": {"cells": [2, 20, 2], "shape": "tet"}}), "hancock"),
        (changed(TUBE, mesh={"box": {"cells": [2, 100, 2], "shape": "tet"}}), "rk2"),
        (changed(TUBE, mesh={"box": {"cells": [2, 100]}}), "hancock"),
        (FLOOD, "rk2"),
        (with_rain(4), "rk2"),
        (with_inflow(0.02), "hancock"),
        (with_inflow(0.03), "rk2"),
        (with_inflow("0.03 * t"), "rk2"),
        (with_inflow({"table": [[0, 0], [9, 0.03], [10, 0]]}), "rk2"),
        (with_rain(3), "hancock"),
        (with_rain(4, local_steps=True), "hancock"),
        (changed(FLOOD, model=FLOOD["model"] | {"bed": {"value": "0.2 * x", "resolution": 0.02}}), "euler"),
    ],
)
def test_it_is_the_default_where_it_is_as_good_as_rk2(faceflux, deck, integrator):
    results = faceflux.run(changed(deck, time={"steps": 1}))
    as_run = yaml.safe_load((results.path / "deck.yaml").read_text(encoding="utf-8"))
    assert as_run["numerics"]["integrator"] == integrator


@pytest.mark.parametrize(("deck", "words"), [(PLUME, "write rk2"), (CHANNEL, "this run is steady")])
def test_it_is_refused_where_it_does_not_apply(faceflux, deck, words):
    assert words in faceflux.run(changed(deck, numerics={"integrator": "hancock"}), status=2).process.stderr


@pytest.mark.parametrize("deck", [TUBE, FLOOD], ids=["gas", "water"])
def test_resuming_gives_the_files_of_an_unbroken_run(faceflux, deck):
    deck = changed(deck, numerics={"integrator": "hancock"})
    faceflux.run(deck, settings={"time.steps": 3}, output="broken")
    assert_same_files(faceflux.run(deck, "--resume", output="broken"), faceflux.run(deck))


def test_a_river_that_is_held_back_by_a_lake_comes_to_rest(faceflux):
    """Friction takes a thousandth of its speed in a step, and damps every seiche by e^-15 in this time."""
    ends = {"xmin": {"type": "discharge", "discharge": 80}, "xmax": {"type": "level", "level": 2.5}}
    mesh = {"box": {"cells": [100, 4], "to": [1000, 40]}}
    deck = water(mesh, {"level": 2.5}, {"end": 15000}, ends, bed="-0.0005 * x", manning=0.03)
    results = faceflux.run(deck | {"monitors": {"through": "flux"}, "numerics": {"integrator": "hancock"}})
    assert results.history["through.xmax.volume"][-200:] == pytest.approx(80, rel=1e-3)


@pytest.mark.parametrize("integrator", ["hancock", "rk2"])
def test_a_pond_does_not_pour_up_into_a_film(faceflux, integrator):
    """The film lies on a ledge between the pond and a high bank, and beside a deep, empty hole."""
    bed = "if(x < 1, 2, if(x < 2, 0.5, 0)) - 3 * (x > 1 && x < 2 && y > 2)"
    start = {"depth": "if(x > 2 && y < 2, 0.3, 1e-4)"}
    walled = f"if(x > 2 && y > 2, 2, {bed})"
    deck = water({"box": {"cells": [4, 3], "to": [4, 3]}}, start, {"steps": 1}, bed=walled)
    results = faceflux.run(deck | {"numerics": {"integrator": integrator}})
    pond = (along_x(results) > 2) & (results.mesh["cell_center"][:, 1] < 2)
    assert results.frame()["depth"][pond].min() >= 0.3 - 1e-9


def test_a_ripple_between_thin_triangles_dies_or_is_told_of(faceflux):
    random, thin = np.random.default_rng(1), np.array([1, 0.01])
    mesh = write_mesh(
        faceflux.folder / "thin.su2", "triangle", [24, 24], lambda at: at * thin, random, 0, True
    )
    ripple = "1 + 1e-9 * sin(1e4 * sin(9173 * x + 7919 * y))"
    gas = changed(TUBE, mesh=mesh, initial={"density": 1, "pressure": ripple}, time={"steps": 1000})
    gas["output"] = {"every": 0}
    for numerics in {}, {"integrator": "hancock", "cfl": 0.5}:
        assert np.ptp(faceflux.run(gas | {"numerics": numerics}).frame()["pressure"]) < 2e-9
    assert np.ptp(faceflux.run(water(mesh, {"depth": ripple}, {"steps": 1000})).frame()["depth"]) < 2e-9
    message = faceflux.run(gas | {"numerics": {"integrator": "hancock", "cfl": 0.9}}, status=3).process.stderr
    assert "thin cells" in message and "oscillations grow" in message


def test_a_steady_stream_does_not_jump_in_the_step_before_a_frame(faceflux):
    mesh = {"box": {"cells": [50, 10], "to": [1000, 200], "shape": "triangle", "jitter": 0.2}}
    ends = {"xmin": {"type": "discharge", "discharge": 5}, "xmax": "outflow"}
    bed = "0.05 * abs(y - 100) - 0.01 * x"
    deck = water(mesh, {"depth": 0}, {"end": 8000}, ends, bed=bed, manning=0.04)
    deck["monitors"] = {"line": {"type": "flux", "line": [[300, 0], [300, 200]]}}
    history = faceflux.run(deck, settings={"output": {"interval": 100}}).history
    assert np.abs(history["line.discharge"][-200:]) == pytest.approx(5, rel=1e-3)


def test_rain_on_a_coarse_slope_does_not_overshoot_its_steady_runoff(faceflux):
    mesh = {"box": {"cells": [20, 2], "to": [1000, 100]}}
    deck = water(
        mesh, {"depth": 0}, {"end": 4000}, {"xmax": "outflow"}, rain(50), bed="-0.05 * x", manning=0.03
    )
    history = faceflux.run(deck | {"monitors": {"out": {"type": "flux"}}}).history
    assert history["out.xmax.volume"].max() == pytest.approx(50 / 3.6e6 * 1e5, rel=1e-3)


def test_the_sources_of_other_ranks_cells_are_predicted_too(faceflux):
    spring = {"spring": {"type": "inflow", "discharge": "1 + t", "where": "abs(x - y) < 0.3"}}
    deck = water(
        {"box": {"cells": [24, 24]}}, {"depth": 0.1}, {"steps": 30}, None, spring | rain("9000 * x * t")
    )
    assert_as_one_process(faceflux, deck | {"numerics": {"integrator": "hancock"}}, 3)
