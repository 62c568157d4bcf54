"""Ditches and levees one cell wide, whose squares touch only at their corners."""

import json

import numpy as np
import pytest
from water_cases import noise, water


def oblique(degrees, height, slope, start, ends, end=1500):
    """A line of squares of 5 m, that much over the land."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    bed = f"-{slope} * ({cosine} * x + {sine} * y) + {height} * (abs(y - {sine / cosine} * x - 25.05) < 2.5)"
    rows = int(40 * sine / cosine) + 10
    mesh = {"box": {"cells": [40, rows], "to": [200, 5 * rows]}}
    return water(mesh, start, {"end": end}, ends, bed=bed, manning=0.03)


def stream(degrees):
    ends = {"xmin": {"type": "discharge", "discharge": 2}, "xmax": {"type": "outflow", "slope": 0.005}}
    return oblique(degrees, -2, 0.005, {"depth": 0}, ends)


@pytest.mark.parametrize("degrees", [10, 27, 38, 45])
def test_a_ditch_flows_at_about_mannings_depth_between_dry_banks(faceflux, degrees):
    lines = {str(x): {"type": "flux", "line": [[x, -1], [x, 400]]} for x in range(100, 130, 5)}
    results = faceflux.run(stream(degrees) | {"monitors": {f"x{x}": it for x, it in lines.items()}})
    depth = results.frame()["depth"].reshape(-1, 40)[:, 5:30]
    normal = (0.03 * 2 / (5 * np.cos(np.radians(degrees))) / 0.005**0.5) ** 0.6
    assert depth.max(axis=0).mean() == pytest.approx(normal, rel=0.2)
    assert ((depth > 0).sum(axis=0) == 1).all()
    assert [results.history[f"x{x}.discharge"][-1] for x in lines] == pytest.approx([2] * 6, rel=0.01)


def test_a_weir_stands_across_a_diagonal_ditch(faceflux):
    floor = -2 - 0.005 * 225 / 2**0.5
    weir = {"type": "weir", "line": [[80, 145], [120, 105]], "crest": floor + 1, "coefficient": 1.7}
    pool = {"pool": {"type": "probe", "at": [97, 122]}}
    history = faceflux.run(stream(45) | {"structures": {"sill": weir}, "monitors": pool}).history
    assert abs(history["sill.discharge"][-1]) == pytest.approx(2, rel=0.01)
    assert history["pool.level"][-1] - floor - 1 == pytest.approx((2 / 1.7 / 3.536) ** (2 / 3), rel=0.1)


@pytest.mark.parametrize("degrees", [10, 27, 38, 45])
@pytest.mark.parametrize("slope", [0, 0.005])
def test_a_levee_holds(faceflux, degrees, slope):
    below = f"y - {np.tan(np.radians(degrees))} * x < 22.55"
    deck = oblique(degrees, 2, slope, {"level": f"if({below}, 0.3, -9)"}, {}, 300)
    deck["model"]["bed"] += f" + {noise(0.1)}"
    results = faceflux.run(deck)
    x, y = results.mesh["cell_center"][:, :2].T
    behind, peak = y - np.tan(np.radians(degrees)) * x > 27.55, results.frame()["max_depth"]
    assert peak[behind].max() == 0 and peak[~behind].max() > 0.3


def test_a_lake_rests_in_ditches(faceflux):
    mesh = {"box": {"cells": [30, 30], "to": [150, 150]}}
    results = faceflux.run(water(mesh, {"level": 0.1}, {"steps": 2000}, bed=noise(1), manning=0))
    assert np.abs(results.frame()["velocity"]).max() < 1e-11


def test_a_diagonal_ditch_is_no_chain_of_pits(faceflux):
    report = json.loads(faceflux("check", faceflux.deck(stream(45)), "--json").stdout)
    assert report["pit_volume"] == 0
