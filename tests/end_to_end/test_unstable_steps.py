"""Steps that make disturbances grow end a run with the cure, and those that do not are left alone."""

import re

import numpy as np
import pytest
import yaml
from small_cases import TUBE, changed

RING = {"box": {"cells": [64, 1], "to": [1, 10]}, "periodic": [["xmin", "xmax"], ["ymin", "ymax"]]}
LAST_FRAME = {"every": 0}

WAVE = {
    "mesh": RING,
    "model": {"name": "euler"},
    "initial": {"density": "1 + 0.2 * sin(2 * pi * x)", "pressure": 1, "velocity": [1, 0]},
    "time": {"end": 3},
    "output": LAST_FRAME,
}
SOUND = changed(
    WAVE,
    model={"name": "navier_stokes", "viscosity": 1e-5},
    initial={"density": 1, "pressure": "1 + 1e-3 * exp(-200 * (x - 0.5)^2)"},
    time={"end": 10},
)
SEICHE = changed(WAVE, model={"name": "shallow_water"}, initial={"depth": "1 + 0.01 * cos(2 * pi * x)"})
PULSE = changed(
    WAVE,
    model={"name": "transport", "velocity": [1, 0]},
    initial={"concentration": "abs(x - 0.5) < 0.25"},
    time={"end": 1},
)
SOD = changed(TUBE, mesh={"box": {"cells": [100, 1], "to": [1, 0.01]}}, time={"end": 0.2}, output=LAST_FRAME)
MODELS = {"gas": WAVE, "sound": SOUND, "water": SEICHE, "transport": PULSE}


def told(faceflux, deck, **settings):
    return faceflux.run(changed(deck, **settings), status=3).process.stderr


@pytest.mark.parametrize("name", MODELS)
def test_forward_euler_at_second_order_fails_with_its_cure(faceflux, name):
    message = told(faceflux, MODELS[name], numerics={"integrator": "euler", "cfl": 0.8})
    assert "use numerics.integrator: rk2" in message


def test_forward_euler_without_a_limiter_fails_at_a_small_courant_number(faceflux):
    numerics = {"integrator": "euler", "limiter": "none", "cfl": 0.25}
    assert "integrator: rk2" in told(faceflux, PULSE, numerics=numerics, time={"end": 3})


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize(
    "numerics",
    [{"cfl": 1.15, "integrator": "rk2"}, {"cfl": 1.2, "order": 1}, {"cfl": 1.5, "integrator": "rk3"}],
)
def test_a_courant_number_past_the_limit_fails(faceflux, name, numerics):
    assert "numerics.cfl below" in told(faceflux, MODELS[name], numerics=numerics)


@pytest.mark.parametrize("name", ["gas", "sound", "water"])
def test_hancock_is_stable_up_to_a_courant_number_of_one_and_fails_past_it(faceflux, name):
    assert "numerics.cfl below 0.8." in told(
        faceflux, MODELS[name], numerics={"integrator": "hancock", "cfl": 1.15}
    )
    results = faceflux.run(changed(MODELS[name], numerics={"integrator": "hancock", "cfl": 1}))
    field = {"gas": "density", "sound": "pressure", "water": "depth"}[name]
    assert np.ptp(results.frame()[field]) < 1.01 * np.ptp(results.frame(0)[field])


@pytest.mark.parametrize("excess", [1.1, 1.5])
def test_hancock_with_too_long_a_fixed_step_names_four_fifths_of_the_limit(faceflux, excess):
    stable = 1 / 64 / 9.81**0.5
    message = told(
        faceflux, SEICHE, time={"end": 3, "dt": excess * stable}, numerics={"integrator": "hancock"}
    )
    assert float(re.search(r"stable step is (\S+) here", message)[1]) == pytest.approx(0.8 * stable, rel=0.05)


@pytest.mark.parametrize("excess", [1.05, 2.5, 30])
@pytest.mark.parametrize("integrator", ["euler", "rk2"])
def test_a_fixed_step_that_is_too_long_fails_and_names_the_stable_one(faceflux, integrator, excess):
    numerics = {"order": 1, "integrator": integrator}
    message = told(faceflux, PULSE, numerics=numerics, time={"end": 2, "dt": excess / 64})
    assert float(re.search(r"stable step is (\S+) here", message)[1]) == pytest.approx(1 / 64, rel=0.01)


@pytest.mark.parametrize(("deck", "speed"), [(WAVE, 1 + (1.4 / 0.8) ** 0.5), (SEICHE, 9.81**0.5)])
def test_the_stable_step_is_that_of_the_fastest_wave(faceflux, deck, speed):
    message = told(faceflux, deck, time={"end": 3, "dt": 1.3 / (64 * speed)}, numerics={"order": 1})
    assert float(re.search(r"stable step is (\S+) here", message)[1]) == pytest.approx(
        1 / 64 / speed, rel=0.1
    )


def test_low_mach_halves_the_courant_number_of_forward_euler(faceflux):
    """Sound is stable up to (1 + 0.05) / 2, where 0.05 of the velocity's damping is left."""
    numerics = {"order": 1, "integrator": "euler", "low_mach": True}
    assert "low_mach" in told(faceflux, SOUND, numerics={**numerics, "cfl": 0.8})
    for stable in ({**numerics, "cfl": 0.5}, {"order": 1}):
        assert np.ptp(faceflux.run(changed(SOUND, numerics=stable)).frame()["pressure"]) < 1e-3


@pytest.mark.parametrize(
    ("deck", "numerics", "integrator"),
    [
        (WAVE, {}, "euler"),
        (WAVE, {"low_mach": True}, "rk2"),
        (SOUND, {}, "rk2"),
        (SOUND, {"low_mach": False}, "euler"),
    ],
)
def test_first_order_takes_forward_euler_only_with_full_damping(faceflux, deck, numerics, integrator):
    results = faceflux.run(changed(deck, numerics={"order": 1, **numerics}, time={"steps": 1}))
    as_run = yaml.safe_load((results.path / "deck.yaml").read_text(encoding="utf-8"))
    assert as_run["numerics"]["integrator"] == integrator


@pytest.mark.parametrize(
    "sections",
    [
        {"numerics": {"integrator": "euler", "cfl": 0.3}},
        {"numerics": {"integrator": "rk3", "cfl": 1.15}},
        {"numerics": {"integrator": "hancock", "cfl": 1.3}},
        {"time": {"end": 0.2, "dt": 0.0036}},  # the walls along the tube make the estimate 0.0029
        {"time": {"end": 0.2, "dt": 0.0036}, "numerics": {"integrator": "rk2"}},
    ],
)
def test_sods_tube_runs_with_stable_steps_beyond_the_promise(faceflux, sections):
    results = faceflux.run(changed(SOD, **sections))
    behind_the_contact = np.abs(results.mesh["cell_center"][:, 0] - 0.77) < 0.03
    assert results.frame()["density"][behind_the_contact] == pytest.approx(0.26557, rel=0.03)  # Toro's test 1


def test_forward_euler_keeps_a_limited_pulse_within_its_bounds(faceflux):
    concentration = faceflux.run(changed(PULSE, numerics={"integrator": "euler"})).frame()["concentration"]
    assert concentration.min() > -1e-6 and concentration.max() == pytest.approx(1, abs=1e-6)


def test_forward_euler_runs_where_diffusion_damps_it(faceflux):
    deck = changed(
        PULSE,
        model={"name": "transport", "velocity": [1, 0], "diffusivity": 0.05},
        initial={"concentration": "sin(2 * pi * x)"},
        numerics={"integrator": "euler", "limiter": "none", "cfl": 0.9},
    )
    amplitude = faceflux.run(deck).frame()["concentration"].max()
    assert amplitude == pytest.approx(np.exp(-0.05 * 4 * np.pi**2), rel=0.05)


def test_a_fixed_step_runs_until_the_flow_outruns_it(faceflux):
    stream = {"table": [[0, 1], [1, 1], [2, 8]]}
    deck = changed(
        SOD,
        mesh={"box": {"cells": [50, 1], "to": [1, 10]}},
        initial={"density": 1.4, "pressure": 0.1, "velocity": [1, 0]},
        boundaries={
            "xmin": {"type": "inflow", "velocity": [stream, 0]},
            "xmax": "outflow",
            "default": "symmetry",
        },
        time={"end": 2, "dt": 0.005},
    )
    results = faceflux.run(deck, status=3)
    assert "stable step is" in results.process.stderr
    assert 1 + (4 - 1.3) / 7 < results.history["time"][-1] < 1.7  # waves cross a cell in a step at 4


@pytest.mark.parametrize("backend", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.parametrize(
    "sections", [{"numerics": {"integrator": "euler"}}, {"time": {"end": 3, "dt": 0.008}}]
)
def test_every_back_end_fails_at_the_same_step(faceflux, backend, sections):
    runs = [
        faceflux.run(changed(WAVE, **sections), "--backend", name, status=3)
        for name in ("reference", backend)
    ]
    runs[0].assert_same_bits(runs[1])


def test_resuming_with_the_cure_does_not_go_on_from_the_spoilt_state(faceflux):
    faceflux.run(changed(PULSE, numerics={"cfl": 1.2}), output="out", status=3)
    faceflux.run(PULSE, "--resume", output="out").assert_same_bits(faceflux.run(PULSE))


def test_a_steady_run_that_may_be_unstable_says_so_at_its_limit(faceflux):
    deck = changed(PULSE, numerics={"cfl": 1.2}, time={"steady": True, "steps": 50})
    assert "numerics.cfl below 1" in faceflux.run(deck, status=1).process.stderr


@pytest.mark.parametrize(
    ("numerics", "advised"),
    [
        ({"flux": "roe"}, " or numerics.flux: hybrid"),
        ({"flux": "hll"}, " or numerics.order: 1"),
        ({"flux": "hll", "limiter": "none"}, " or a numerics.limiter"),
        ({"flux": "hll", "order": 1}, ""),
    ],
)
def test_advice_names_nothing_that_the_deck_already_uses(faceflux, numerics, advised):
    """The flux of energy overflows, whatever the scheme."""
    deck = changed(SOD, initial={"density": 1, "pressure": "if(x < 0.5, 1e250, 1e249)"})
    assert f"Try a lower numerics.cfl{advised}.\n" in told(faceflux, deck, numerics=numerics)
