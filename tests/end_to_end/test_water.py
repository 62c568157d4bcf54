"""Shallow water from decks: rest, films, sources, boundaries and maps. Benchmarks are in validation/."""

import json
import subprocess

import numpy as np
import pytest
from water_cases import LAST_FRAME, along_x, rain, strip, water

from validation.water import GRAVITY, budget_error
from validation.water_convergence import bump_deck, bump_depth, manning_depth, slope_deck
from validation.water_exact import lake_deck

UTM = (382250.1, 6354265.3, 0)


@pytest.mark.parametrize("shape", ["triangle", "quad"])
@pytest.mark.parametrize(
    "settings",
    [
        {"numerics.flux": "rusanov"},
        {"numerics.flux": "hllc"},
        {"numerics.flux": "roe"},
        {"numerics.limiter": "venkatakrishnan"},
        {"numerics.limiter": "none"},
        {"numerics.order": 1},
        {"numerics.integrator": "rk2"},
        {"numerics.integrator": "rk3"},
        {"boundaries.default": "outflow"},
        {"boundaries.default": "outflow", "model.manning": 0.03},
        {"boundaries.default": {"type": "level", "level": 0.137}},
        {"boundaries.default": {"type": "discharge", "discharge": 0}},
    ],
    ids=str,
)
def test_lake_stays_at_rest(faceflux, shape, settings):
    results = faceflux.run(lake_deck(UTM, 14, shape), settings=settings)
    assert results.frame()["max_speed"].max() < 1e-12


@pytest.mark.parametrize("shape", ["triangle", "quad"])
@pytest.mark.parametrize("manning", [0, 0.03])
@pytest.mark.parametrize("side", ["wall", "outflow", {"type": "level", "level": 0.137}], ids=str)
def test_a_ripple_on_the_lake_does_not_grow(faceflux, shape, manning, side):
    """A wave of height a moves water of depth h at a sqrt(g / h): here under 1e-6 m/s, even in a film."""
    ripple = "0.137 + 1e-9 * exp(-((x - 25)^2 + (y - 25)^2) / 50)"
    settings = {
        "initial.level": ripple,
        "model.manning": manning,
        "boundaries.default": side,
        "time.steps": 3000,
    }
    assert faceflux.run(lake_deck((0, 0, 0), 14, shape), settings=settings).frame()["max_speed"].max() < 1e-6


@pytest.mark.parametrize(
    "numerics",
    [{}, {"limiter": "venkatakrishnan"}, {"limiter": "none"}, {"flux": "hllc"}, {"flux": "roe"}],
    ids=str,
)
@pytest.mark.parametrize(("shape", "cells"), [("triangle", 37), ("quad", 50)])
def test_ripples_lose_energy_in_pockets_of_a_rough_shore(faceflux, shape, cells, numerics):
    """These meshes have deep cells that open only over a shallow sill."""
    settings = {
        "initial.level": "0.137 + 1e-9 * sin(13 * x + 17 * x * y)",
        "numerics": numerics,
        "time.steps": 6000,
        "output": {"every": 1000, "fields": ["depth", "velocity"]},
    }
    results = faceflux.run(lake_deck((0, 0, 0), cells, shape), settings=settings)
    early, late = (
        np.sum(results.mesh["cell_volume"] * frame["depth"] * np.sum(frame["velocity"] ** 2, axis=1))
        for frame in (results.frame(1000), results.frame())
    )
    assert 0 < late < early


@pytest.mark.parametrize("flux", ["rusanov", "hll", "hllc", "roe"])
def test_bore_has_stokers_height_and_speed(faceflux, flux):
    """For depths of 1 and 0.1 m the jump conditions give 0.39617 m behind a bore at 3.1051 m/s."""
    deck = water(strip(200, 10), {"depth": "if(x < 5, 1, 0.1)"}, {"end": 1})
    results = faceflux.run(deck, settings={"numerics.flux": flux})
    x, depth = along_x(results), results.frame()["depth"]
    assert depth[(x > 6) & (x < 7.8)] == pytest.approx(0.39617, rel=0.01)
    assert x[depth > 0.25].max() == pytest.approx(8.1051, abs=0.06)


def test_records_hold_what_happened_between_frames(faceflux):
    deck = water(strip(40, 10), {"depth": "if(x < 3, 1, 0)"}, {"end": 2})
    dense = faceflux.run(deck, settings={"output.every": 1})
    frames = [dense.frame(step) for step in dense.steps]
    depths = np.array([frame["depth"] for frame in frames])
    speeds = np.array([np.abs(frame["velocity"][:, 0]) for frame in frames])
    last = faceflux.run(deck).frame()
    assert np.array_equal(last["max_depth"], depths.max(axis=0))
    assert last["max_speed"] == pytest.approx(speeds.max(axis=0), rel=1e-14)
    assert np.array_equal(last["arrival_time"], dense.history["time"][(depths > 0.01).argmax(axis=0)])


@pytest.mark.parametrize("shape", ["triangle", "quad"])
def test_film_on_smooth_steep_ground_is_no_faster_than_free_fall(faceflux, shape):
    mesh = {"box": {"cells": [24, 12], "to": [100, 50], "shape": shape, "jitter": 0.3}}
    deck = water(mesh, {"depth": "if(x < 20, 0.01, 0)"}, {"end": 60}, bed="-0.3 * x + sin(x) * sin(1.3 * y)")
    results = faceflux.run(deck)
    frame = results.frame()
    assert frame["max_speed"].max() < np.sqrt(2 * GRAVITY * np.ptp(frame["bed"]))
    assert frame["depth"].min() >= 0 and budget_error(results) < 1e-12


def test_storm_drains_off_rough_ground_that_has_no_pits(faceflux):
    """The ground falls along x everywhere, but unevenly, and by far more than the depth in each cell."""
    mesh = {"box": {"cells": [30, 20], "to": [300, 200]}}
    bed = "-0.3 * x + 1.2 * sin(0.21 * x + 3 * sin(0.17 * y)) + 2 * sin(0.23 * y)"
    storm = rain({"table": [[0, 60], [600, 60], [601, 0]]})
    deck = water(mesh, {"depth": 0}, {"end": 3600}, {"xmax": "outflow"}, storm, bed=bed, manning=0.03)
    history = faceflux.run(deck).history
    # A kinematic wave on the least slope, 0.048, would leave this mean depth 3,000 s after the rain.
    slowest = 0.4 * (300 / (5 / 3 * np.sqrt(0.048) / 0.03 * 3000)) ** 1.5
    assert history["volume"][-1] / (300 * 200) < slowest


@pytest.mark.parametrize(
    "numerics",
    [
        {"integrator": "hancock"},
        {"integrator": "rk2"},
        {"integrator": "rk3"},
        {"order": 1},
        {"limiter": "none"},
    ],
)
@pytest.mark.parametrize(("depth", "rate"), [(1.3, 0.01), (1, 1e-9)])
def test_a_long_drizzle_on_still_water_is_all_stored(faceflux, numerics, depth, rate):
    deck = water(strip(4, 400), {"depth": depth}, {"dt": 0.1, "steps": 100_000}, sources=rain(rate))
    assert budget_error(faceflux.run({**deck, "numerics": numerics})) < 1e-13


@pytest.mark.parametrize("order", [1, 2])
def test_late_storm_is_not_stepped_over(faceflux, order):
    storm = rain({"table": [[0, 0], [7000, 0], [7010, 360], [7020, 0]]})
    deck = water(strip(4, 4000), {"depth": 0}, {"end": 20000}, sources=storm)
    depth = faceflux.run(deck, settings={"numerics.order": order}).frame()["depth"]
    assert depth == pytest.approx(0.001, rel=1e-12)


@pytest.mark.parametrize("step", [{}, {"dt": 5}], ids=["default", "short"])
def test_a_film_of_drizzle_has_the_kinematic_depth_at_any_step(faceflux, step):
    """It is under half a millimetre deep, so the viscous drag acts beside Manning's."""
    rate, length, manning, slope = 0.2, 200, 0.03, 0.01
    model = {"bed": f"-{slope} * x", "manning": manning}
    time = {"end": 40000, **step}
    deck = water(strip(20, length), {"depth": 0}, time, {"xmax": "outflow"}, rain(rate), **model)
    deepest = (rate / 3.6e6 * length * manning / slope**0.5) ** 0.6
    assert faceflux.run(deck).frame()["depth"].mean() == pytest.approx(deepest / 1.6, rel=0.02)


def test_rain_on_dry_slope_follows_the_kinematic_hydrograph(faceflux):
    deck = water(
        strip(50, 200),
        {"depth": 0},
        {"end": 1200},
        {"xmax": "outflow"},
        rain(50),
        bed="-0.05 * x",
        manning=0.03,
    )
    history = faceflux.run(deck | {"monitors": {"out": {"type": "flux"}}}).history
    rate, time = 50 / 3.6e6, history["time"] - history["dt"] / 2
    exact = np.minimum(np.sqrt(0.05) / 0.03 * (rate * time) ** (5 / 3), rate * 200)
    assert history["out.xmax.volume"] / 4 == pytest.approx(exact, abs=0.06 * rate * 200)
    assert history["out.xmax.volume"][-1] / 4 == pytest.approx(rate * 200, rel=1e-3)


def test_inflow_that_starts_from_nothing_does_not_pile_up(faceflux):
    """Short fixed steps tell what the depth at the source should be."""
    spring = {
        "type": "inflow",
        "discharge": {"table": [[0, 0], [60, 100]]},
        "where": "abs(x - 105) < 5 && abs(y - 105) < 5",
    }
    deck = water(
        {"box": {"cells": [21, 21], "to": [210, 210]}},
        {"depth": 0},
        {"end": 60},
        sources={"spring": spring},
        manning=0.03,
    )
    free, fine = faceflux.run(deck), faceflux.run(deck, settings={"time.dt": 0.1})
    assert free.frame()["max_depth"].max() == pytest.approx(fine.frame()["max_depth"].max(), rel=0.03)
    assert free.history["volume"][-1] == pytest.approx(3000, rel=1e-12)


def test_discharge_onto_dry_ground_delivers_its_hydrograph(faceflux):
    river = {"xmin": {"type": "discharge", "discharge": {"table": [[0, 0], [50, 0], [80, 10], [200, 0]]}}}
    results = faceflux.run(water(strip(50, 250), {"depth": 0}, {"end": 300}, river, manning=0.03))
    assert results.history["volume"][-1] == pytest.approx(750, rel=1e-12)
    assert results.frame()["max_speed"][0] == pytest.approx((GRAVITY * 2) ** (1 / 3), rel=0.02)  # critical


def test_a_ramp_that_rounds_below_zero_at_its_end_delivers_its_area(faceflux):
    assert 0.3 - 0.1 * 3 < 0
    ramp = {"xmin": {"type": "discharge", "discharge": "0.3 - 0.1 * t", "until": 3, "then": "wall"}}
    history = faceflux.run(water(strip(10, 10), {"depth": 1}, {"end": 4}, ramp)).history
    assert history["volume_in"][-1] == pytest.approx(0.45, rel=1e-12)


def test_discharge_across_a_valley_gathers_in_its_stream_and_leaves(faceflux):
    """The boundary spans banks that are 10 m above the stream, which is under 1 m deep."""
    mesh = {"box": {"cells": [20, 21], "to": [200, 105]}}
    ends = {"xmin": {"type": "discharge", "discharge": 5}, "xmax": "outflow"}
    deck = water(mesh, {"depth": 0}, {"end": 900}, ends, bed="0.2 * abs(y - 52.5) - 0.002 * x", manning=0.03)
    results = faceflux.run(deck | {"monitors": {"through": {"type": "flux"}}})
    assert results.history["through.xmin.volume"][-1] == pytest.approx(-5, rel=1e-12)
    assert results.frame()["max_depth"][np.abs(results.mesh["cell_center"][:, 1] - 52.5) > 12].max() == 0
    assert results.history["through.xmax.volume"][-1] == pytest.approx(5, rel=0.02)


def test_tide_floods_and_drains_a_dry_beach(faceflux):
    sea = {"xmin": {"type": "level", "level": {"table": [[0, -1], [1000, 0.5], [2000, 0.5], [3000, -1]]}}}
    deck = water(strip(25, 50), {"depth": 0}, {"end": 4000}, sea, bed="0.02 * x", manning=0.03)
    results = faceflux.run(deck, settings={"output.interval": 2000})
    high = results.frame(results.steps[1])
    assert high["depth"] == pytest.approx(np.maximum(0.5 - high["bed"], 0), abs=0.005)
    assert results.frame()["depth"].max() < 0.001 and budget_error(results) < 1e-12


@pytest.mark.parametrize("manning", [0, 0.01])
def test_outflow_lets_a_wave_leave_the_sea(faceflux, manning):
    deck = water(
        strip(100, 100),
        {"level": "0.01 * exp(-(x - 50)^2 / 25)"},
        {"end": 30},
        {"xmin": "outflow", "xmax": "outflow"},
        bed=-1,
        manning=manning,
    )
    assert np.abs(faceflux.run(deck).frame()["level"]).max() < 1e-4


def test_outflow_from_level_rough_ground_does_not_pond(faceflux):
    """From critical depth at the brink, the backwater curve on a level bed has a closed form."""
    ends = {"xmin": {"type": "discharge", "discharge": 1}, "xmax": "outflow"}
    deck = water(strip(100, 100), {"depth": 0}, {"end": 600}, ends, manning=0.03)
    depth = faceflux.run(deck).frame()["depth"]

    def distance(h):
        return (3 / 13 * h ** (13 / 3) - 3 / 4 * h ** (4 / 3) / GRAVITY) / 0.03**2

    assert distance(depth[20]) - distance(GRAVITY ** (-1 / 3)) == pytest.approx(79.5, rel=0.03)


def test_steady_runs_converge_to_the_exact_depths(faceflux):
    steady = {"time": {"steady": True}, "output": LAST_FRAME}
    bump, slope = faceflux.run(bump_deck(50) | steady), faceflux.run(slope_deck(20) | steady)
    assert bump.frame()["depth"] == pytest.approx(bump_depth(along_x(bump), None), rel=0.01)
    assert slope.frame()["depth"] == pytest.approx(manning_depth(1, 0.035, 0.002), rel=0.03)


@pytest.mark.parametrize("flux", ["hll", "roe"])
def test_flood_with_every_boundary_has_the_references_bits(faceflux, flux):
    mesh = {"box": {"cells": [30, 20], "to": [90, 60], "shape": "triangle", "jitter": 0.3, "shuffle": True}}
    sides = {
        "xmin": {"type": "discharge", "discharge": {"table": [[0, 0], [20, 9]]}},
        "ymin": {"type": "level", "level": "-3 + 0.02 * t", "until": 30, "then": "outflow"},
        "xmax": "outflow",
        "ymax": {"type": "rating", "table": [[-5, 0], [0, 30]], "until": 40, "then": "overfall"},
    }
    bed = "-0.05 * x + 0.5 * sin(0.4 * x) * sin(0.5 * y)"
    deck = water(mesh, {"level": -3.5}, {"end": 60}, sides, rain(200), bed=bed, manning="if(y < 10, 0, 0.03)")
    faceflux("verify", faceflux.deck(deck | {"numerics": {"flux": flux}}))


@pytest.mark.parametrize(("terrain", "height"), [("vinschgau.tif", 388), ("west_bijou_gully.asc", 1680)])
def test_rain_on_real_terrain_gives_a_map_that_gdal_lays_over_it(faceflux, data, terrain, height):
    path = str(data / "water" / "terrain" / terrain)
    deck = water({"raster": path}, {"depth": 0}, {"end": 900}, {"default": "outflow"}, rain(50), manning=0.05)
    results = faceflux.run(deck, settings={"output.maps.fields": "max_depth"})
    frame, history = results.frame(), results.history
    assert frame["bed"].min() >= height and frame["depth"].min() >= 0 and frame["max_speed"].max() < 5
    assert history["volume_in"][-1] == pytest.approx(0.0125 * results.mesh["cell_volume"].sum(), rel=1e-12)
    assert history["volume_out"][-1] > 0 and budget_error(results) < 1e-12

    def gdal(*command):
        return subprocess.run([*map(str, command)], capture_output=True, text=True, check=True).stdout

    picture = results.path / "max_depth.tif"
    ours, theirs = (json.loads(gdal("gdalinfo", "-json", file)) for file in (picture, path))
    assert ours["size"] == theirs["size"]
    assert ours["geoTransform"] == pytest.approx(theirs["geoTransform"], abs=1e-6)
    assert ours.get("coordinateSystem") == theirs.get("coordinateSystem")
    x, y, _ = results.mesh["cell_center"][frame["max_depth"].argmax()]
    deepest = float(gdal("gdallocationinfo", "-valonly", "-geoloc", picture, x, y))
    assert deepest == pytest.approx(frame["max_depth"].max(), rel=1e-12)


PULSE = {"table": [[1000, 0], [1001, 3600], [1010, 3600], [1011, 0]]}


@pytest.mark.parametrize(
    "rate",
    [
        {"value": PULSE, "patches": [{"where": "x > 50", "set": 0}]},
        {"value": 0, "patches": [{"where": "x < 50", "add": PULSE}]},
    ],
    ids=["under_a_patch", "in_a_patch"],
)
def test_a_pulse_shorter_than_a_step_falls_also_from_a_table_with_patches(faceflux, rate):
    """1 mm/s for 10 s on 500 m2."""
    results = faceflux.run(water(strip(10, 100), {"depth": 0}, {"end": 1100}, sources=rain(rate)))
    assert results.history["volume"][-1] == pytest.approx(5, rel=1e-12)


def test_a_formula_need_be_valid_only_while_its_condition_holds(faceflux):
    """Two triangles of 5 m3 and 2 m3. The first formula is negative after its span, the second before."""
    rising = {"type": "discharge", "discharge": "(t - 16) / 4"}
    pause = {"type": "wall", "until": 16, "then": rising}
    falling = {"type": "discharge", "discharge": "1 - t / 10", "until": 10, "then": pause}
    results = faceflux.run(water(strip(10, 100), {"depth": 0}, {"end": 20}, {"xmin": falling}))
    assert results.history["volume"][-1] == pytest.approx(7, rel=1e-12)


def test_a_source_need_be_valid_only_inside_its_region(faceflux):
    """One short step on flat ground: each cell keeps what fell on it, which is 0.5 t^2 (x - 50) mm."""
    storm = {"storm": {"type": "rain", "rate": "3600 * t * (x - 50)", "where": "x > 50 && x < 90"}}
    mesh = {"box": {"cells": [10, 3], "to": [100, 30], "shuffle": True}}
    results = faceflux.run(water(mesh, {"depth": 0}, {"end": 0.01}, sources=storm))
    x = along_x(results)
    fallen = np.where((x > 50) & (x < 90), 0.5e-7 * (x - 50), 0)
    assert results.frame()["depth"] == pytest.approx(fallen, rel=1e-6, abs=1e-15)


def test_river_takes_its_discharge_from_a_dated_table(faceflux, data):
    """The record begins with 143, 110 and 62.6 m3/s on three days."""
    record = {"table": str(data / "water" / "hydrograph" / "fulda_daily.csv"), "column": "Q"}
    ends = {"xmin": {"type": "discharge", "discharge": record}, "xmax": "outflow"}
    deck = water(strip(20, 4000), {"depth": 0}, {"end": 2 * 86400}, ends, bed="-0.001 * x", manning=0.03)
    results = faceflux.run(deck)
    assert results.history["volume_in"][-1] == pytest.approx(86400 * (143 / 2 + 110 + 62.6 / 2), rel=1e-12)
    assert results.frame()["depth"][10] == pytest.approx(manning_depth(62.6 / 200, 0.03, 0.001), rel=0.02)
    assert budget_error(results) < 1e-12
