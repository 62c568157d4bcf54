"""Terrain below the cell: what lies behind a levee, openings, piers, and the times of pixels."""

import numpy as np
import pytest
from test_subgrid import on_each_shape, pixels
from water_cases import rain, water


def between_levees(degrees, floor, size, shape):
    """A closed reach 28 m wide, whose floor is that far over the land, takes in 14,007 m3."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    across = f"abs({cosine} * (y - 37) - {sine} * x)"
    place = f"(x - 60)^2 + (y - 37 - {60 * sine / cosine})^2 < 4^2"
    spring = {"type": "inflow", "discharge": {"table": [[0, 14], [1000, 14], [1001, 0]]}, "where": place}
    mesh = {"box": {"cells": [400 // size, 480 // size], "to": [400, 480], "shape": shape}}
    bed = pixels(f"if({across} < 14, {floor}, 4 * ({across} < 18))")
    deck = water(mesh, {"depth": 0}, {"end": 1500}, None, {"spring": spring}, bed=bed, manning=0.03)
    gauges = {"river": 37, "left": 77, "right": 3}
    return deck | {
        "monitors": {
            name: {"type": "probe", "at": [200, float(y + 200 * sine / cosine)]} for name, y in gauges.items()
        }
    }


@on_each_shape
@pytest.mark.parametrize("degrees", [0, 20, 33, 45])
@pytest.mark.parametrize("floor", [-1, 0.5])
def test_a_river_between_levees_keeps_its_water_and_its_own_room(faceflux, degrees, floor, shape):
    history = faceflux.run(between_levees(degrees, floor, 20 if shape == "quad" else 10, shape)).history
    area = 28 * 400 / np.cos(np.radians(degrees))
    assert history["river.depth"][-100:].mean() == pytest.approx(14007 / area, rel=0.05)
    assert history["left.depth"][-1] == history["right.depth"][-1] == 0


def test_rain_stays_on_its_side_of_a_levee(faceflux):
    mesh = {"box": {"cells": [4, 2], "to": [80, 40]}}
    deck = water(mesh, {"depth": 0}, {"end": 3600}, None, rain(100), bed=pixels("2 * (abs(x - 26.5) < 0.5)"))
    gauges = {side: {"type": "probe", "at": [x, 9]} for side, x in (("west", 24), ("east", 29))}
    history = faceflux.run(deck | {"monitors": gauges}).history
    assert history["volume"][-1] == pytest.approx(320, rel=1e-9)
    assert [history["west.depth"][-1], history["east.depth"][-1]] == pytest.approx([0.1, 0.1], rel=0.05)


@pytest.mark.parametrize(
    ("size", "degrees", "x", "y"),
    [
        (10, 0, 105, 32),
        (10, 0, 112, 40),
        (20, 0, 105, 32),
        (20, 0, 112, 40),
        (20, 20, 107, 33),
        (20, 45, 105, 35),
    ],
)
def test_an_opening_at_ground_level_passes_critical_flow(faceflux, size, degrees, x, y):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    across, along = (
        f"({cosine} * (x - {x}) + {sine} * (y - {y}))",
        f"({cosine} * (y - {y}) - {sine} * (x - {x}))",
    )
    wall = pixels(f"4 * (abs({across}) < 2 && abs({along}) > 2)")
    mesh = {"box": {"cells": [200 // size, 80 // size], "to": [200, 80]}}
    ends = {"xmin": {"type": "discharge", "discharge": 8}, "xmax": "overfall"}
    deck = water(mesh, {"level": f"{across} < 0"}, {"end": 1500}, ends, bed=wall, manning=0.015)
    history = faceflux.run(deck | {"monitors": {"pool": {"type": "probe", "at": [30, 40]}}}).history
    assert history["pool.level"][-100:].mean() == pytest.approx((8 / 4 / 1.705) ** (2 / 3), rel=0.1)


@on_each_shape
@pytest.mark.parametrize("place", [100, 104])
def test_a_drowned_levee_passes_what_bernoulli_says(faceflux, shape, place):
    mesh = {"box": {"cells": [24, 4], "to": [240, 40], "shape": shape}}
    ends = {"xmin": {"type": "level", "level": 2.5}, "xmax": {"type": "level", "level": 2.4}}
    levee = pixels(f"2 * (abs(x - {place}) < 2)")
    deck = water(mesh, {"level": f"if(x < {place}, 2.5, 2.4)"}, {"end": 1200}, ends, bed=levee, manning=0.02)
    passed = faceflux.run(deck | {"monitors": {"out": "flux"}}).history["out.xmax.volume"][-300:].mean()
    assert passed / 40 == pytest.approx(0.4 * (2 * 9.81 * 0.1) ** 0.5, rel=0.1)


def test_piers_within_cells_drag_on_a_river(faceflux):
    """One of 2 m by 2 stands in each 100 m2. With a drag coefficient of 2, the slope drives 0.7 m/s."""
    mesh = {"box": {"cells": [60, 2], "to": [600, 20]}}
    piers = pixels("-0.001 * x + 5 * (abs(mod(x, 10) - 5) < 1 && abs(mod(y, 10) - 5) < 1)")
    ends = {side: {"type": "level", "level": "2 - 0.001 * x", "static": True} for side in ("xmin", "xmax")}
    deck = water(mesh, {"level": "2 - 0.001 * x"}, {"end": 2000}, ends, bed=piers, manning=0.005)
    passed = faceflux.run(deck | {"monitors": {"out": "flux"}}).history["out.xmax.volume"][-1]
    assert passed / 40 == pytest.approx((9.81 * 0.001 * 96 / 2) ** 0.5, rel=0.3)


def test_each_pixel_of_a_beach_has_its_own_times(faceflux):
    """The tide rises by 2 m in 20,000 s, and falls as fast."""
    tide = {"xmin": {"type": "level", "level": {"table": [[0, 0], [20000, 2], [40000, 0]]}}}
    mesh = {"box": {"cells": [2, 1], "to": [40, 20]}}
    deck = water(mesh, {"level": 0}, {"end": 40000}, tide, bed=pixels("0.06 * x - 0.3"), manning=0.03)
    maps = {"fields": ["arrival_time", "wet_duration", "time_of_peak"], "format": "asc"}
    folder = faceflux.run(deck, settings={"output.maps": maps}).path
    arrival, duration, peak = (np.loadtxt(folder / f"{it}.asc", skiprows=6)[9] for it in maps["fields"])
    exact = 1e4 * (0.06 * (np.arange(40) + 0.5) - 0.29)
    flooded = (exact > 1000) & (exact < 19500)
    assert arrival[flooded] == pytest.approx(exact[flooded], abs=200)
    assert duration[flooded] == pytest.approx(40000 - 2 * exact[flooded], abs=400)
    assert peak[flooded] == pytest.approx(20000, abs=200)
    assert (
        (arrival[:3] == 0).all()
        and (arrival[exact > 20100] < -1).all()
        and (duration[exact > 20100] == 0).all()
    )


def test_a_rising_pool_runs_up_a_rainy_slope(faceflux):
    tide = {"xmin": {"type": "level", "level": {"table": [[0, 0], [12000, 1.2]]}}}
    mesh = {"box": {"cells": [4, 1], "to": [80, 20]}}
    deck = water(
        mesh, {"level": 0}, {"end": 12000}, tide, rain(20), bed=pixels("0.06 * x - 0.3"), manning=0.03
    )
    history = faceflux.run(deck | {"monitors": {"foot": {"type": "probe", "at": [20.5, 9]}}}).history
    late = history["time"] > 10000
    assert history["foot.level"][late] == pytest.approx(1e-4 * history["time"][late], abs=0.02)
