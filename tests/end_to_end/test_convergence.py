"""When a steady run may call itself converged, for every model."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import Results
from small_cases import changed

RELEASED = Path(__file__).parent / "format_1_steady"
STILL_WALL = {"type": "wall", "temperature": 300}
DENSITY = 1e5 / (287 * 300)

COUETTE = {
    "mesh": {"box": {"cells": [3, 16]}, "periodic": [["xmin", "xmax"]]},
    "model": {"name": "navier_stokes", "viscosity": 0.01, "gas_constant": 287},
    "initial": {"temperature": 300, "pressure": 1e5},
    "boundaries": {"ymin": STILL_WALL, "ymax": {**STILL_WALL, "velocity": [1, 0]}},
    "time": {"steady": True, "steps": 10000},
    "output": {"fields": ["velocity", "temperature"]},
}

BOX = {
    "mesh": {"box": {"cells": [6, 6], "shape": "triangle", "jitter": 0.3}},
    "model": {"name": "euler"},
    "initial": {"temperature": 300, "pressure": 1e5},
    "boundaries": {"default": "slip_wall"},
    "time": {"steady": True, "steps": 20000},
}

LAKE = changed(
    BOX,
    model={"name": "shallow_water", "bed": "1000 + 0.3 * sin(9 * x) * cos(7 * y)", "manning": 0.03},
    initial={"level": 1000.1},
    boundaries={"default": "wall"},
)

HILLSIDE = {
    "mesh": {"box": {"cells": [20, 4], "to": [100, 20]}},
    "model": {"name": "shallow_water", "bed": "-0.02 * x", "manning": 0.03},
    "initial": {"depth": 0},
    "boundaries": {"xmax": "outflow", "default": "wall"},
    "time": {"steady": True},
    "monitors": {"through": {"type": "flux"}},
}


def pipe(inflow, start=0, **time):
    """Its steady state is the last concentration that flows in."""
    inflow = inflow if isinstance(inflow, dict) and "type" in inflow else value(inflow)
    return {
        "mesh": {"box": {"cells": [10, 2]}},
        "model": {"name": "transport", "velocity": [1, 0]},
        "initial": {"concentration": start},
        "boundaries": {"xmin": inflow, "xmax": "outflow", "default": "wall"},
        "time": {"steady": True, **time},
    }


def value(concentration, **more):
    return {"type": "value", "concentration": concentration, **more}


def residuals(results):
    return {name: column for name, column in results.history.items() if name.startswith("residual_")}


def heights(results):
    return results.mesh["cell_center"][:, 1]


@pytest.mark.parametrize(
    ("deck", "equations"),
    [
        (COUETTE, ["mass", "momentum_x", "momentum_y", "energy"]),
        (changed(HILLSIDE, initial={"depth": 0.1}), ["volume", "momentum_x", "momentum_y"]),
        (pipe(1), ["concentration"]),
    ],
    ids=["gas", "water", "transport"],
)
def test_a_run_stops_at_the_first_tenth_step_with_every_residual_under_the_tolerance(
    faceflux, deck, equations
):
    if "energy" in equations:
        deck = changed(deck, time={"steady": {"method": "explicit"}, "steps": 10000})
    results = faceflux.run(deck)
    names = [f"residual_{name}" for name in [*equations, "net"]]
    assert list(results.history)[-len(names) :] == names
    met = (np.max(list(residuals(results).values()), axis=0) <= 1e-6)[10::10]
    assert results.steps[-1] % 10 == 0 and met[-1] and not met[:-1].any()
    results.assert_same_bits(faceflux.run(deck, "--backend", "reference"))


def test_a_residual_is_the_imbalance_over_what_flows_through(faceflux):
    """At the start 3 comes in and 2 goes out, and a section carries 2."""
    first = faceflux.run(pipe(3, start=2, steps=0), settings={"mesh.box.cells": [4, 4]}, status=1)
    assert first.history["residual_concentration"] == pytest.approx([1 / min(3 + 2, 2)])


@pytest.mark.parametrize(
    "settings",
    [{}, {"initial.pressure": "if(y < 0.5, 1e6, 1e5)"}, {"mesh.box.to": [1000, 1]}, {"model.viscosity": 100}],
    ids=["from rest", "from a blast", "thin cells", "creeping"],
)
def test_couette_flow_converges_to_its_line(faceflux, settings):
    results = faceflux.run(COUETTE, settings=settings)
    assert results.frame()["velocity"][:, 0] == pytest.approx(heights(results), abs=1e-5)


def test_poiseuille_flow_converges_until_friction_bears_the_body_force(faceflux):
    deck = changed(
        COUETTE,
        boundaries={"default": STILL_WALL},
        monitors={
            "walls": {"type": "force", "boundaries": ["ymin", "ymax"], "reference": {"velocity": [1, 0]}}
        },
    )
    results = faceflux.run(deck, settings={"model.body_force": [0.08, 0]})
    assert results.history["walls.fx"][-1] == pytest.approx(0.08 * DENSITY, rel=3e-6)


def test_heat_is_conducted_to_the_end_in_gas_at_rest(faceflux):
    results = faceflux.run(COUETTE, settings={"boundaries.ymax": {"type": "wall", "temperature": 301}})
    assert results.frame()["temperature"] == pytest.approx(300 + heights(results), abs=1e-3)


def test_gas_that_heats_up_for_ever_does_not_converge(faceflux):
    walls = {"ymin": "wall", "ymax": {"type": "wall", "velocity": [30, 0]}}
    results = faceflux.run(changed(COUETTE, boundaries=walls), settings={"time.steps": 4000}, status=1)
    assert results.history["residual_energy"][-1] > 1e-5
    assert "residual_" in results.process.stderr


def test_the_steps_do_not_depend_on_the_units(faceflux):
    """Lengths in mm and masses in tonnes."""
    scaled = {"mesh.box.to": [1e3, 1e3], "model.viscosity": 1e-8, "model.gas_constant": 287e6}
    scaled |= {"initial.pressure": 0.1, "boundaries.ymax.velocity": [1e3, 0]}
    assert faceflux.run(COUETTE, settings=scaled).steps[-1] == pytest.approx(
        faceflux.run(COUETTE).steps[-1], abs=20
    )


def test_a_start_from_a_converged_run_has_converged(faceflux):
    deck = changed(COUETTE, time={"steady": {"tolerance": 1e-7}})
    assert faceflux.run(changed(COUETTE, initial={"from": str(faceflux.run(deck).path)})).steps[-1] == 1


@pytest.mark.parametrize("deck", [BOX, LAKE, pipe(0), pipe(5, start=5)], ids=["gas", "lake", "zero", "five"])
def test_what_is_still_from_the_start_has_converged(faceflux, deck):
    assert faceflux.run(deck).steps[-1] == 10


def test_flows_that_die_away_converge(faceflux):
    gas = faceflux.run(BOX, settings={"initial.pressure": "if(x < 0.5, 1.2e5, 1e5)"}).frame()
    assert np.abs(gas["velocity"]).mean() < 1e-3 * 347 and np.ptp(gas["pressure"]) < 1
    lake = faceflux.run(LAKE, settings={"initial.level": "1000.1 + 0.1 * x"}).frame()
    assert np.abs(lake["velocity"] * lake["depth"][:, None]).max() < 1e-3
    assert np.abs(faceflux.run(pipe(0, start=1)).frame()["concentration"]).max() < 1e-6


def test_a_violent_start_does_not_make_the_test_easier(faceflux):
    assert faceflux.run(pipe(1, start=1e6)).frame()["concentration"] == pytest.approx(1, rel=1e-5)


def test_a_distant_boundary_does_not_make_the_test_easier(faceflux):
    """Rain on a corner is judged against itself, however much dry land lies around."""
    corner = {"type": "rain", "rate": 36, "where": "x > 90 && y < 5"}
    results = faceflux.run(changed(HILLSIDE, sources={"rain": corner}))
    assert results.history["through.xmax.volume"][-1] == pytest.approx(1e-5 * 50, rel=3e-6)


LATE_TABLE = {"table": [[0, 1], [500, 1], [600, 2], [5000, 2]]}


@pytest.mark.parametrize(
    "inflow",
    [
        value(1, until=600, then=value(2)),
        value(LATE_TABLE),
        value({"value": 0, "patches": [{"where": "y > -1", "set": LATE_TABLE}]}),
        value("if(t < 600, 1, 2)"),
        value("if(t == 599, 1, 2)"),
        value(1, until=50, then=value("min(2, max(1, t / 300))")),
    ],
    ids=["until", "table", "patched table", "formula", "pulse", "formula after until"],
)
def test_a_run_waits_for_the_last_change_of_a_boundary_and_no_longer(faceflux, inflow):
    results = faceflux.run(pipe(inflow))
    assert "still changes at step 600," in results.process.stderr
    assert 600 < results.steps[-1] < 700
    assert results.frame()["concentration"] == pytest.approx(2, rel=1e-5)


def test_a_run_waits_for_rain_that_starts_late_in_one_cell(faceflux):
    rain = {"type": "rain", "rate": "if(t >= 700 && x < 5 && y < 5, 36, 0)"}
    results = faceflux.run(changed(HILLSIDE, sources={"rain": rain}))
    assert "still changes at step 700," in results.process.stderr
    assert results.history["through.xmax.volume"][-1] == pytest.approx(1e-5 * 25, rel=3e-6)


def test_a_formula_that_levels_off_lets_the_run_converge(faceflux):
    results = faceflux.run(pipe("2 - exp(-t / 20)"))
    assert results.steps[-1] < 700 and results.frame()["concentration"] == pytest.approx(2, rel=1e-6)


@pytest.mark.parametrize(("inflow", "step"), [(LATE_TABLE, 600), ("1 + 1e-9 * t", 300)])
def test_a_change_beyond_the_step_limit_is_named(faceflux, inflow, step):
    results = faceflux.run(pipe(inflow, steps=300), "--quiet", status=1)
    assert results.summary["status"] == "unconverged"
    assert f"concentration still changes at step {step}. To go on" in results.process.stderr


@pytest.mark.parametrize("method", ["implicit", "explicit"])
def test_still_forces_do_not_end_a_run_while_a_wave_is_on_its_way(faceflux, method):
    deck = {
        "mesh": {"box": {"cells": [300, 1], "to": [150, 0.5]}},
        "model": {"name": "euler"},
        "initial": {"mach": 0.5, "pressure": 1e5, "temperature": 300},
        "boundaries": {
            "xmin": "farfield",
            "xmax": {"type": "outlet", "pressure": 1.01e5},
            "plate": {"where": "y == 0 && x < 5", "type": "slip_wall"},
            "default": "slip_wall",
        },
        "time": {"steady": {"forces": 1e-3, "method": method}},
        "monitors": {"plate": {"type": "force", "boundaries": ["plate"]}},
    }
    history = faceflux.run(deck).history
    assert method == "implicit" or np.ptp(history["plate.fy"][:200]) < 1
    assert history["plate.fy"][-1] == pytest.approx(-1000 * 5, rel=0.01)


def test_a_resumed_run_remembers_the_peak_of_a_flow_that_dies_away(faceflux):
    deck = pipe(0, start=1)
    faceflux.run(deck, output="broken", settings={"time.steps": 25}, status=1)
    faceflux.run(deck, "--resume", output="broken").assert_same_bits(faceflux.run(deck))


def test_a_steady_folder_without_the_residual_columns_compares_and_resumes(faceflux):
    old = Results(shutil.copytree(RELEASED, faceflux.folder / "old"))
    before = old.history
    assert not residuals(old)
    faceflux.run(old.path / "deck.yaml", "--resume", output="old", status=1)
    assert "13 rows" in faceflux("compare", old.path, RELEASED).stdout
    faceflux.run(old.path / "deck.yaml", "--resume", output="old", settings={"time.steps": 2000})
    for name, column in before.items():
        np.testing.assert_array_equal(old.history[name][:13], column)
    mass = old.history["residual_mass"]
    assert np.isnan(mass[:13]).all() and np.isfinite(mass[13:]).all() and mass[-1] <= 1e-6
    assert old.frame()["velocity"][:, 0] == pytest.approx(0.5, rel=1e-5)
