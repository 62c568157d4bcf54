"""Infiltration, wind, the earth's rotation and eddy viscosity against exact solutions."""

import numpy as np
import pytest
from water_cases import along_x, rain, strip, water

GRAVITY = 9.80665
LOAM = {"type": "green_ampt", "conductivity": 12, "suction": 0.11, "deficit": 0.3}
# A bed that is all but flat, sampled below the cell.
PIXELS = {"value": "1e-9 * x", "resolution": 2}
BEDS = [pytest.param(0, id="cells"), pytest.param(PIXELS, id="pixels")]


def green_ampt(rate, time):
    """The depth that has soaked in under steady rain (Mein and Larson 1973)."""
    conductivity, rate, pull = 12 / 3.6e6, rate / 3.6e6, 0.11 * 0.3
    ponding = pull * conductivity / (rate - conductivity)
    soaked = np.linspace(ponding, 0.3, 10**5)
    delay = (soaked - ponding - pull * np.log((pull + soaked) / (pull + ponding))) / conductivity
    return np.minimum(rate * time, np.interp(time, ponding / rate + delay, soaked))


@pytest.mark.parametrize("bed", BEDS)
def test_rain_soaks_in_as_green_and_ampt_say(faceflux, bed):
    deck = water(strip(4, 40), {"depth": 0}, {"end": 7200}, None, rain(50), bed=bed, infiltration=LOAM)
    history = faceflux.run(deck).history
    assert history["volume_infiltrated"] / 400 == pytest.approx(green_ampt(50, history["time"]), rel=0.01)
    assert np.abs(history["volume_error"]).max() < 1e-12


@pytest.mark.parametrize("bed", BEDS)
def test_an_initial_loss_comes_before_the_continuing_one(faceflux, bed):
    soil = {"type": "initial_continuing", "initial": 15, "rate": 2.5}
    deck = water(strip(4, 40), {"depth": 0}, {"end": 9000}, None, rain(30), bed=bed, infiltration=soil)
    history = faceflux.run(deck).history
    hours = history["time"] / 3600
    exact = np.minimum(30 * hours, 15 + 2.5 * (hours - 0.5))
    assert history["volume_infiltrated"] / 0.4 == pytest.approx(exact, rel=0.005)


@pytest.mark.parametrize("bed", BEDS)
def test_a_pond_soaks_away_and_no_more(faceflux, bed):
    deck = water(strip(4, 40), {"level": 0.02}, {"end": 7200}, bed=bed, infiltration=LOAM)
    history = faceflux.run(deck).history
    assert history["volume_infiltrated"][-1] == pytest.approx(8, rel=1e-4)
    assert 0 <= history["volume"][-1] < 1e-3


@pytest.mark.parametrize("bed", BEDS)
def test_wind_tilts_a_lake(faceflux, bed):
    gale = ["20 * min(t / 3000, 1)", 0]
    deck = water(strip(50, 500), {"level": 2}, {"end": 20000}, bed=bed, manning=0.1, wind=gale)
    deck["monitors"] = {name: {"type": "probe", "at": [x, 5]} for name, x in (("a", 55), ("b", 445))}
    history = faceflux.run(deck).history
    stress = 1.225 * (0.75 + 0.067 * 20) * 1e-3 * 20**2
    setup = (history["b.level"] - history["a.level"])[history["time"] > 10000].mean()
    assert setup == pytest.approx(390 * stress / (1000 * GRAVITY * 2), rel=0.01)


@pytest.mark.parametrize("latitude", [52, -30])
@pytest.mark.parametrize("bed", BEDS)
def test_the_earths_rotation_tilts_a_channel(faceflux, bed, latitude):
    mesh = {"box": {"cells": [40, 10], "to": [800, 200]}}
    ends = {"xmin": {"type": "discharge", "discharge": 400}, "xmax": {"type": "outflow"}}
    start = {"level": 2, "velocity": [1, 0]}
    deck = water(mesh, start, {"end": 3000}, ends, bed=bed, manning=0.01, coriolis={"latitude": latitude})
    results = faceflux.run(deck)
    middle, frame = np.abs(along_x(results) - 400) < 20, results.frame()
    slope = np.polyfit(results.mesh["cell_center"][middle, 1], frame["level"][middle], 1)[0]
    exact = -2 * 7.2921e-5 * np.sin(np.radians(latitude)) * frame["velocity"][middle, 0].mean() / GRAVITY
    assert slope == pytest.approx(exact, rel=0.03)


def shear_wave(bed, shape):
    mesh = {"box": {"cells": [4, 32], "to": [40, 320], "shape": shape}, "periodic": [["xmin", "xmax"]]}
    start = {"level": 2, "velocity": ["0.1 * cos(pi * y / 320)", 0]}
    return water(mesh, start, {"end": 600}, bed=bed, manning=0, eddy_viscosity=10)


@pytest.mark.parametrize(
    ("bed", "shape"), [(0, "quad"), (0, "triangle"), (PIXELS, "quad"), (PIXELS, "triangle")]
)
def test_a_shear_wave_decays_by_the_eddy_viscosity(faceflux, bed, shape):
    results = faceflux.run(shear_wave(bed, shape))
    wave = np.cos(np.pi * results.mesh["cell_center"][:, 1] / 320)
    left = 2 * np.mean(wave * results.frame()["velocity"][:, 0]) / 0.1
    assert -np.log(left) == pytest.approx(10 * (np.pi / 320) ** 2 * 600, rel=0.03)
