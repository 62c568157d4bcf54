"""Walls and open boundaries of an inviscid gas, against shock and sound waves."""

import numpy as np
import pytest
from gas_theory import GAMMA, behind_shock, star_region

STILL = (1.4, 0, 1)  # the speed of sound is 1


def duct(initial, xmin, xmax, end):
    return {
        "mesh": {"box": {"cells": [200, 1], "to": [1, 0.05]}},
        "model": {"name": "euler"},
        "initial": initial,
        "boundaries": {"xmin": xmin, "xmax": xmax, "default": "slip_wall"},
        "time": {"end": end},
        "output": {"every": 0},
    }


def given(state):
    return {"density": state[0], "velocity": [state[1], 0], "pressure": state[2]}


@pytest.mark.parametrize("wall", ["slip_wall", "symmetry"])
def test_a_stream_that_meets_a_wall_has_the_pressure_of_a_reflected_shock(faceflux, wall):
    stream = (1.4, 2, 1)
    frame = faceflux.run(duct(given(stream), "inflow", wall, 0.5)).frame()
    pressure, _ = star_region(stream, (1.4, -2, 1))
    assert frame["pressure"][-50:] == pytest.approx([pressure] * 50, rel=0.01)
    assert np.abs(frame["velocity"][-50:]).max() < 0.01


def test_a_mirror_stands_for_the_other_half(faceflux):
    """Not exactly: the cells beside a mirror fit their slopes to one side only."""

    def blast(cells, low):
        deck = duct({"density": 1, "pressure": "1 + 2 * exp(-30 * (x^2 + y^2))"}, "symmetry", "symmetry", 0.3)
        deck["mesh"]["box"] = {"cells": [cells * (1 - low), cells], "from": [low, 0], "to": [1, 1]}
        return faceflux.run(deck).frame()["pressure"].reshape(cells, -1)

    gaps = []
    for cells in (30, 60):
        half, whole = blast(cells, 0), blast(cells, -1)
        assert np.abs(whole - whole[:, ::-1]).max() < 1e-6
        gaps.append(np.abs(half - whole[:, cells:]).mean() / np.ptp(whole))
    assert gaps[1] < gaps[0] / 3 and gaps[1] < 1e-3


def test_a_slip_wall_leaves_a_shear_flow_along_it_alone(faceflux):
    deck = duct(
        {"density": "1 + y", "pressure": 1, "velocity": ["0.2 + 4 * y", 0]}, "outflow", "outflow", 0.1
    )
    deck["mesh"]["box"]["cells"] = [8, 8]
    results = faceflux.run(deck)
    assert np.abs(results.frame()["velocity"] - results.frame(0)["velocity"]).max() < 1e-13


@pytest.mark.parametrize("kind", ["inflow", "farfield"])
def test_a_supersonic_stream_drives_a_shock_at_its_exact_speed(faceflux, kind):
    driver = behind_shock(STILL, 3)
    frame = faceflux.run(duct(given(STILL), {"type": kind, **given(driver)}, "outflow", 0.25)).frame()
    assert np.count_nonzero(frame["pressure"] > (driver[2] + 1) / 2) == pytest.approx(0.75 * 200, abs=1)
    assert frame["density"][:20] == pytest.approx([driver[0]] * 20, rel=1e-3)


@pytest.mark.parametrize("kind", ["outflow", "farfield"])
def test_a_shock_leaves_in_a_supersonic_stream_without_a_trace(faceflux, kind):
    driver = behind_shock(STILL, 5)
    frame = faceflux.run(duct(given(STILL), {"type": "inflow", **given(driver)}, kind, 2)).frame()
    assert frame["pressure"] == pytest.approx([driver[2]] * 200, rel=1e-6)


@pytest.mark.parametrize("mach", [0, 0.5])
@pytest.mark.parametrize("kind", ["outflow", "farfield"])
def test_sound_leaves_through_both_ends_without_an_echo(faceflux, kind, mach):
    pulse = "1e-3 * exp(-200 * (x - 0.5)^2)"
    initial = {"density": f"1.4 + {pulse}", "pressure": f"1 + {pulse}", "velocity": [mach, 0]}
    end = {"type": kind, **(given((1.4, mach, 1)) if kind == "farfield" else {})}
    frame = faceflux.run(duct(initial, end, end, 0.8 / (1 - mach))).frame()
    assert np.abs(frame["pressure"] - 1).max() < 0.01 * 1e-3


def test_a_far_field_brings_the_whole_domain_to_its_state(faceflux):
    stream = {"density": 1.4, "pressure": 1, "mach": 0.5, "angle_of_attack": 30}
    deck = duct({"density": 1, "pressure": 1.3}, None, None, 25)
    deck["mesh"]["box"] = {"cells": [8, 8], "shape": "triangle", "jitter": 0.2}
    deck["boundaries"] = {"default": {"type": "farfield", **stream}}
    frame = faceflux.run(deck).frame()
    speed = 0.5 * np.sqrt(GAMMA / 1.4)
    assert np.abs(frame["velocity"] - [speed * np.sqrt(0.75), speed / 2, 0]).max() < 1e-6
    assert np.abs(frame["density"] - 1.4).max() < 1e-6


@pytest.mark.parametrize("shape", ["quad", "triangle", "hex", "tet"])
def test_a_stream_between_outflow_boundaries_does_not_run_away(faceflux, shape):
    """Where gas enters, the boundary offers only the state inside, which must not feed on itself."""
    axes = 2 if shape in ("quad", "triangle") else 3
    bump = "1 + 1e-3 * exp(-50 * ((x - 0.5)^2 + (y - 0.5)^2))"
    deck = duct({"density": 1.4, "pressure": bump, "velocity": [0.5, 0.2, 0.1][:axes]}, None, None, 10)
    deck["mesh"]["box"] = {"cells": [12, 12] if axes == 2 else [4, 4, 4], "shape": shape, "jitter": 0.2}
    deck["boundaries"] = {"default": "outflow"}
    assert np.abs(faceflux.run(deck).frame()["pressure"] - 1).max() < 1e-3
