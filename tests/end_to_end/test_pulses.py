"""A source or a boundary that is a formula in t delivers its integral, however long the steps would be."""

import math

import pytest
from water_cases import rain, strip, water

MESH = {"box": {"cells": [10, 10], "to": [1000, 1000]}}
RUN = 36000

# A formula, and its integral. Down to a thousandth of the run samples meet them; briefer ones are sought.
PULSES = [
    ("if(t > 60 && t < 360, 1, 0)", 300),
    ("if(t >= 20011.3 && t < 20047.3, 1, 0)", 36),
    ("exp(-((t - 900) / 120)^2)", 120 * math.pi**0.5),
    ("exp(-((t - 31415) / 9)^2)", 9 * math.pi**0.5),
    ("max(0, 1 - abs(t - 7777) / 18)", 18),
    ("sin(pi * min(max(t - 12345, 0), 36) / 36)^2", 18),
    ("mod(t, 7200) > 7164", 5 * 36),
    ("if(t > 5010.2 && t < 5010.3, 100, 0)", 10),
    ("100 * exp(-((t - 27182) / 0.05)^2)", 5 * math.pi**0.5),
    ("10 * (abs(t - 801) < 0.25) + 10 * (abs(t - 811) < 0.25)", 10),
    ("10 * (mod(t - 100, 7000) < 0.3)", 6 * 3),
    ("100 * (t < 0.1) + 100 * (t > 35999.9)", 20),
    ("0.001 * (t > 0) + (t >= 36000) + (abs(t - 18000) < 1e-11)", 36),
    ("sin(2 * pi * t / 36000) > cos(pi * 5 / 36000)", 5),
    ("cos(2 * pi * (t - 700) / 3600) < -cos(pi * 5 / 3600)", 10 * 5),
    ("sin(2 * pi * t / 7200) + cos(2 * pi * t / 7200) > sqrt(2) * cos(pi * 4 / 7200)", 5 * 4),
    ("t * (20000 - t) > 10000^2 - 2^2", 4),
    ("100 * (t < 0.1) + 2 * (abs(mod(t, 3600) - 777) < 1)", 10 + 10 * 4),
    ("0.001 + 10 * (abs(t - 4444) < 1)", 36 + 20),
]


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize(("pulse", "integral"), PULSES)
def test_rain_and_a_river_deliver_a_pulse(faceflux, pulse, integral, order):
    river = {"xmin": {"type": "discharge", "discharge": f"0.1 * ({pulse})"}}
    for ends, sources in ({}, rain(f"0.36 * ({pulse})")), (river, {}):
        deck = water(MESH, {"depth": 0}, {"end": RUN}, ends, sources, manning=0.03)
        history = faceflux.run(deck, settings={"numerics.order": order}).history
        assert history["volume_in"][-1] == pytest.approx(0.1 * integral, rel=0.01)


def test_a_pulse_on_one_cell_is_delivered(faceflux):
    storm = rain("36 * (abs(t - 5000) < 18 && abs(x - 350) < 50 && abs(y - 750) < 50)")
    history = faceflux.run(water(MESH, {"depth": 0}, {"end": RUN}, sources=storm)).history
    assert history["volume_in"][-1] == pytest.approx(3.6, rel=0.01)


@pytest.mark.parametrize(
    "rate",
    [
        "3600 * (abs(t - 5000) < 0.18 && x < 100 && y < 100)",
        {"value": 0, "patches": [{"where": "x < 100 && y < 100", "set": "3600 * (abs(t - 5000) < 0.18)"}]},
        {"value": 0, "patches": [{"where": "abs(t - 5000) < 0.18 && x < 100 && y < 100", "set": 3600}]},
    ],
    ids=["formula", "amount", "region"],
)
def test_so_is_a_far_briefer_one(faceflux, rate):
    history = faceflux.run(water(MESH, {"depth": 0}, {"end": RUN}, sources=rain(rate))).history
    assert history["volume_in"][-1] == pytest.approx(3.6, rel=0.01)


def test_a_moving_storm_wets_each_cell_alike(faceflux):
    storm = rain("3.6 * (abs(t - 1000 - x) < 50)")
    depth = faceflux.run(water(MESH, {"depth": 0}, {"end": RUN}, sources=storm, manning=0.1)).frame()["depth"]
    assert depth == pytest.approx(1e-4, rel=0.01)


@pytest.mark.parametrize("arrival", ["1000 + x / 3", "if(x < 500, 9000, 20000)"])
def test_so_does_a_brief_one(faceflux, arrival):
    storm = rain(f"360 * (abs(t - ({arrival})) < 0.5)")
    depth = faceflux.run(water(MESH, {"depth": 0}, {"end": RUN}, sources=storm, manning=0.1)).frame()["depth"]
    assert depth == pytest.approx(1e-4, rel=0.01)


def test_one_that_is_too_brief_to_follow_is_refused(faceflux):
    storm = rain("1e9 * (abs(t - 30 * x) < 1e-4)")
    said = faceflux.run(water(MESH, {"depth": 0}, {"end": RUN}, sources=storm), status=2).process.stderr
    assert "deck.yaml:" in said and "too brief to follow" in said


def test_a_run_that_goes_by_steps_delivers_a_pulse(faceflux):
    storm = rain("0.36 * (abs(t - 1234.5) < 0.5)")
    history = faceflux.run(water(MESH, {"depth": 0}, {"steps": 80}, sources=storm)).history
    assert history["volume_in"][-1] == pytest.approx(0.1, rel=0.01)


def test_a_brief_surge_of_a_level_floods_dry_land(faceflux):
    """It enters at critical depth."""
    sea = {"xmin": {"type": "level", "level": "if(abs(t - 300) < 2, 1, -1)"}}
    history = faceflux.run(water(MESH, {"depth": 0}, {"end": 3600}, sea, manning=0.03)).history
    assert history["volume_in"][-1] == pytest.approx(4000 * 9.81**0.5 * (2 / 3) ** 1.5, rel=0.02)


def test_a_smooth_formula_that_touches_zero_does_not_shorten_the_step(faceflux):
    def steps(rate):
        deck = water(strip(50, 50), {"depth": 1}, {"end": 20}, None, rain(rate))
        return faceflux.run(deck).steps[-1]

    assert steps("20 * (1 - cos((t - 3) / 50))") == steps("20 + t")
