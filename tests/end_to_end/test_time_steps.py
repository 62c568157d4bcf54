"""The length of a step, the order of each integrator, and what a breakdown leaves."""

import re

import numpy as np
import pytest
from gas_theory import GAMMA
from small_cases import TUBE, changed


@pytest.mark.parametrize("cfl", [0.8, 0.3])
@pytest.mark.parametrize("velocity", [[0.7, -0.2], [0.7, -0.2, 3]], ids=["2D", "3D"])
def test_a_uniform_flow_has_the_documented_step(faceflux, velocity, cfl):
    axes = len(velocity)
    cells = np.array([10, 7, 4][:axes])
    deck = changed(
        TUBE,
        mesh={"box": {"cells": cells.tolist()}},
        initial={"density": 2, "pressure": 3, "velocity": velocity},
        boundaries={"default": "farfield"},
        numerics={"cfl": cfl},
    )
    expected = cfl / ((np.abs(velocity) + np.sqrt(GAMMA * 3 / 2)) * cells).sum()
    assert faceflux.run(deck).history["dt"][1:] == pytest.approx([expected] * 6, rel=1e-13)


def test_the_first_step_is_set_by_the_cell_with_the_fastest_waves(faceflux):
    hot = "if(abs(x - 0.35) < 0.05 && abs(y - 0.65) < 0.05, 1.5, 1)"
    deck = changed(TUBE, mesh={"box": {"cells": [10, 10]}}, initial={"density": 1, "pressure": hot})
    history = faceflux.run(deck, settings={"numerics.order": 1}).history
    assert history["limiting_cell"][1] == 63
    assert history["dt"][1] == pytest.approx(0.8 * 2 * 0.01 / (4 * 0.1 * np.sqrt(GAMMA * 1.5)), rel=1e-13)


def test_later_steps_follow_the_formula_closely(faceflux):
    deck = changed(TUBE, mesh={"box": {"cells": [100, 1], "to": [1, 0.01]}}, time={"end": 0.2})
    results = faceflux.run(deck)
    for step, dt in list(enumerate(results.history["dt"][1:-1]))[10:]:
        frame = results.frame(step)
        sound = np.sqrt(GAMMA * frame["pressure"] / frame["density"])
        assert dt == pytest.approx(0.8 * 0.01 / (np.abs(frame["velocity"][:, 0]) + 2 * sound).max(), rel=0.03)
    assert results.history["time"][-1] == 0.2


def test_a_step_that_a_sudden_change_makes_too_long_is_taken_again(faceflux):
    jet = {"type": "inflow", "density": 1, "pressure": 1, "mach": 40}
    deck = changed(
        TUBE,
        mesh={"box": {"cells": [50, 1], "to": [1, 0.02]}},
        initial={"density": 1, "pressure": 1},
        boundaries={"xmin": {"type": "slip_wall", "until": 0.02, "then": jet}, "default": "slip_wall"},
        time={"end": 0.03},
    )
    results = faceflux.run(deck)
    history = results.history
    assert history["dt"][history["time"] > 0.02].max() < 2 * 0.02 / (40 * np.sqrt(GAMMA))
    gained = history["mass"][-1] - history["mass"][0]
    assert gained == pytest.approx(40 * np.sqrt(GAMMA) * 0.02 * 0.01, rel=1e-3)


@pytest.mark.parametrize("integrator, order", [("euler", 1), ("rk2", 2), ("rk3", 3)])
@pytest.mark.parametrize(
    "forcing", ["1 + 0.2 * sin(9 * t)", {"table": [[0, 1], [1, 2]]}], ids=["formula", "table"]
)
def test_each_integrator_has_its_order_in_time(faceflux, integrator, order, forcing):
    """On one mesh, so that the error in space cancels. The flow is supersonic, so that the flux is smooth."""
    deck = changed(
        TUBE,
        mesh={"box": {"cells": [16, 1]}},
        initial={"density": "1 + 0.2 * sin(pi * x)^2", "pressure": "1 + 0.3 * x^2", "velocity": [3, 0]},
        boundaries={"xmin": {"type": "inflow", "density": forcing}, "xmax": "outflow", "default": "symmetry"},
        numerics={"limiter": "none", "integrator": integrator},
        output={"every": 0},
    )
    deck["boundaries"]["xmin"]["pressure"] = 1
    densities = [
        faceflux.run(changed(deck, time={"end": 0.125, "dt": 0.125 / steps})).frame()["density"]
        for steps in (64, 128, 256)
    ]
    coarse, fine = np.linalg.norm(np.diff(densities, axis=0), axis=1)
    assert np.log2(coarse / fine) == pytest.approx(order, abs=0.1)


@pytest.mark.parametrize("backend", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_a_breakdown_names_its_place_and_keeps_the_last_good_state(faceflux, backend):
    box = {"cells": [60, 40], "shape": "triangle", "jitter": 0.2, "shuffle": True}
    deck = changed(TUBE, mesh={"box": box}, time={"dt": 0.0036, "steps": 200}, output={"every": 0})
    reference, ours = (faceflux.run(deck, "--backend", name, status=3) for name in ("reference", backend))
    pattern = r"step (\d+), t = (\S+): negative (?:pressure|density) in cell (\d+) at \((\S+), (\S+)\)"
    message = re.search(pattern, ours.process.stderr)
    assert message and message[0] in reference.process.stderr
    step, time, cell, x, y = map(float, message.groups())
    assert step > 1 and ours.steps == [0, step - 1] and ours.summary["status"] == "failed"
    assert time == pytest.approx(ours.frame()["time"], rel=1e-5)
    assert ours.mesh["cell_center"][int(cell), :2] == pytest.approx([x, y], rel=1e-3)
    assert ours.frame()["density"].min() > 0 and ours.frame()["pressure"].min() > 0
    ours.assert_same_bits(reference)
    ours.assert_same_bits(
        faceflux.run(deck, "--backend", "reference", settings={"time.steps": int(step) - 1})
    )
