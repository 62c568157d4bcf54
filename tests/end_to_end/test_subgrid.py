"""Terrain below the cell: levees, lakes, sheets and maps."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from water_cases import along_x, rain, strip, water

on_each_shape = pytest.mark.parametrize("shape", ["quad", "triangle"])
ROUGH = "sin(x / 7) * cos(y / 5) + 0.5 * sin(1.3 * x + 0.9 * y) + 0.01 * x"


def pixels(formula):
    return {"value": formula, "resolution": 1}


def rough_ground():
    x, y = np.meshgrid(np.arange(100) + 0.5, np.arange(100)[::-1] + 0.5)
    return np.sin(x / 7) * np.cos(y / 5) + 0.5 * np.sin(1.3 * x + 0.9 * y) + 0.01 * x


def over_a_levee(faceflux, shape, degrees, place, head):
    """The discharge for each metre of a levee 4 m wide and 2 m high, on cells of 10 m."""
    angle = np.radians(degrees)
    across = f"((x - {place}) * {np.cos(angle)} + (y - 40) * {np.sin(angle)})"
    deck = water(
        {"box": {"cells": [24, 8], "to": [240, 80], "shape": shape}},
        {"level": f"if({across} < 0, {2 + head}, 0)"},
        {"end": 1200},
        {"xmin": {"type": "level", "level": 2 + head}, "xmax": "overfall"},
        bed=pixels(f"2 * (abs({across}) < 2)"),
        manning=0.02,
    )
    history = faceflux.run({**deck, "monitors": {"out": "flux"}}).history
    return history["out.xmax.volume"][-100:].mean() * np.cos(angle) / 80


@on_each_shape
@pytest.mark.parametrize(("degrees", "place"), [(0, 100), (0, 104), (20, 105), (45, 105)])
def test_a_thin_levee_holds_up_to_its_crest_and_then_is_a_weir(faceflux, shape, degrees, place):
    assert over_a_levee(faceflux, shape, degrees, place, -0.02) == 0
    assert over_a_levee(faceflux, shape, degrees, place, 0.5) == pytest.approx(1.705 * 0.5**1.5, rel=0.2)


@on_each_shape
@pytest.mark.parametrize("level", [-0.5, 0.3, 1.5])
def test_a_lake_rests_and_holds_its_pixels_water_with_a_full_step(faceflux, shape, level):
    mesh = {"box": {"cells": [20, 20], "to": [100, 100], "shape": shape}}
    results = faceflux.run(water(mesh, {"level": level}, {"steps": 500}, bed=pixels(ROUGH), manning=0))
    history, depth = results.history, np.maximum(level - rough_ground(), 0)
    assert np.abs(results.frame()["velocity"]).max() < 1e-12
    assert history["volume"][-1] == pytest.approx(depth.sum(), rel=0.005)
    inradius = 2.5 if shape == "quad" else 1.46
    assert history["dt"][-1] > 0.79 * inradius / np.sqrt(9.81 * depth.max())


def test_no_depth_is_above_the_greatest(faceflux):
    """Water that is poured onto a slope is deepest before it runs, and then tilts."""
    mesh = {"box": {"cells": [20, 5], "to": [200, 50]}}
    pour = {"spring": {"type": "inflow", "discharge": "2 * (t < 100) + 1.5", "where": "abs(x - 25) < 5"}}
    deck = water(
        mesh, {"depth": 0}, {"end": 300}, {"xmax": "outflow"}, pour, bed=pixels("-0.02 * x"), manning=0.05
    )
    deck["output"] = {"every": 0, "fields": ["depth", "max_depth"]}
    deck["monitors"] = {f"at{x}": {"type": "probe", "at": [x + 0.5, 25.5]} for x in range(10, 60)}
    history = faceflux.run(deck).history
    for name in deck["monitors"]:
        assert (history[f"{name}.depth"] <= history[f"{name}.max_depth"]).all()
    assert history["at40.depth"][-1] > 0.02


def test_a_map_of_a_coarse_mesh_is_on_the_terrains_pixels(faceflux):
    ground = rough_ground()
    heading = "ncols 100\nnrows 100\nxllcorner 0\nyllcorner 0\ncellsize 1"
    np.savetxt(faceflux.folder / "ground.asc", ground, "%.6f", header=heading, comments="")
    deck = water({"raster": {"file": "ground.asc", "cell_size": 5}}, {"level": 1.5}, {"steps": 5})
    results = faceflux.run(deck, settings={"output.maps": {"fields": ["max_depth"], "format": "asc"}})
    assert results.summary["cells"] == 400
    depth = np.loadtxt(results.path / "max_depth.asc", skiprows=6)
    wet = depth > 0
    assert depth[wet] == pytest.approx(1.5 - ground[wet], abs=1e-4)
    assert wet.sum() > 0.995 * (ground < 1.5).sum()  # all but pits that no cell's water reaches


@pytest.mark.parametrize(("slope", "discharge"), [(0.003, 0.6), (0.02, 0.3)])
def test_uniform_flow_has_mannings_depth(faceflux, slope, discharge):
    ends = {"xmin": {"type": "discharge", "discharge": 10 * discharge}}
    ends["xmax"] = {"type": "outflow", "slope": slope}
    deck = water(strip(60, 600), {"depth": 0}, {"end": 4000}, ends, bed=pixels(f"-{slope} * x"), manning=0.05)
    results = faceflux.run(deck)
    depth = results.frame()["depth"][np.abs(along_x(results) - 300) < 50]
    assert depth == pytest.approx((0.05 * discharge / slope**0.5) ** 0.6, rel=0.01)


@on_each_shape
def test_rain_runs_off_a_hillside_as_a_sheet(faceflux, shape):
    mesh = {"box": {"cells": [30, 4], "to": [300, 40], "shape": shape}}
    hillside = {"bed": pixels("-0.05 * x"), "manning": 0.03}
    results = faceflux.run(
        water(mesh, {"depth": 0}, {"end": 3000}, {"xmax": "outflow"}, rain(50), **hillside)
    )
    x = along_x(results)
    kinematic = (50 / 3.6e6 * x * 0.03 / 0.05**0.5) ** 0.6
    assert results.frame()["depth"][x < 280].sum() == pytest.approx(kinematic[x < 280].sum(), rel=0.07)


def test_a_diagonal_ditch_flows(faceflux):
    """It is 7 m wide, on cells of 5 m."""
    ditch = pixels("-0.005 * (x + y) / sqrt(2) - 2 * (abs(x - y) < 4.5)")
    stream = {"stream": {"type": "inflow", "discharge": 2, "where": "x < 5 && y < 5"}}
    mesh, ends = {"box": {"cells": [30, 30], "to": [150, 150]}}, {"xmax": "outflow", "ymax": "outflow"}
    deck = water(mesh, {"depth": 0}, {"end": 1800}, ends, stream, bed=ditch, manning=0.03)
    history = faceflux.run({**deck, "monitors": {"middle": {"type": "probe", "at": [77, 77]}}}).history
    assert history["middle.depth"][-1] == pytest.approx((0.03 * 2 / 6.36 / 0.005**0.5) ** 0.6, rel=0.15)


def test_the_records_of_a_rising_and_falling_pond(faceflux):
    """It passes 1 cm at 360 s, peaks at 1,800 s, and is below 1 cm again at 3,240 s."""
    soil = {"type": "initial_continuing", "initial": 0, "rate": 100}
    deck = water(strip(4, 40), {"depth": 0}, {"end": 4000}, None, rain("200 * (t < 1800)"), infiltration=soil)
    fields = ["time_of_peak", "wet_duration", "infiltrated", "max_hazard"]
    frame = faceflux.run(deck, settings={"output.fields": fields}).frame()
    assert frame["time_of_peak"] == pytest.approx(1800, abs=10)
    assert frame["wet_duration"] == pytest.approx(2880, abs=20)
    assert frame["infiltrated"] == pytest.approx(0.1, rel=0.005) and frame["max_hazard"].max() < 1e-9


def test_the_stable_step_hazard_and_froude_number_of_a_stream(faceflux):
    mesh = {**strip(4, 40), "periodic": [["xmin", "xmax"]]}
    deck = water(mesh, {"depth": 2, "velocity": [3, 0]}, {"steps": 3})
    results = faceflux.run(deck, settings={"output.fields": ["stable_step", "max_hazard", "froude"]})
    frame = results.frame()
    assert frame["stable_step"] == pytest.approx(results.history["dt"][-1], rel=1e-6)
    assert frame["max_hazard"] == pytest.approx(6) and frame["froude"] == pytest.approx(3 / 19.62**0.5)


def test_a_run_that_began_with_one_height_a_cell_is_resumed_so(faceflux):
    stored = Path(__file__).parent / "format_2_terrain"
    shutil.copytree(stored / "out", faceflux.folder / "out")
    results = faceflux.run(stored / "pond.yaml", "--resume", output="out", settings={"time.steps": 9})
    assert results.steps == [0, 9] and "resuming from step 3" in results.process.stderr
    assert results.frame()["bed"].tobytes() == results.frame(0)["bed"].tobytes()
    fresh = faceflux.run(stored / "pond.yaml")
    assert np.abs(fresh.frame()["bed"] - results.frame()["bed"]).max() > 0.1


@pytest.mark.parametrize(("size", "place"), [(10, 105), (10, 110), (20, 105), (20, 113)])
def test_a_gap_in_a_wall_is_as_wide_as_it_is(faceflux, size, place):
    wall = pixels(f"(abs(x - {place}) < 2) * if(abs(y - 32) < 2, 2, 6)")
    mesh = {"box": {"cells": [200 // size, 60 // size], "to": [200, 60]}}
    ends = {"xmin": {"type": "discharge", "discharge": 8}, "xmax": "overfall"}
    deck = water(mesh, {"level": "if(x < 100, 3, -9)"}, {"end": 3000}, ends, bed=wall, manning=0.015)
    history = faceflux.run({**deck, "monitors": {"pool": {"type": "probe", "at": [50, 30]}}}).history
    assert history["pool.level"][-1] - 2 == pytest.approx((8 / 4 / 1.705) ** (2 / 3), rel=0.1)


@pytest.mark.parametrize("size", [6, 8, 10, 15])
def test_an_oblique_river_leaves_an_outflow_at_its_slope(faceflux, size):
    channel = pixels("-0.002 * (0.94 * x + 0.342 * y) + min(3, max(0, abs(0.94 * (y - 40) - 0.342 * x) - 4))")
    mesh = {"box": {"cells": [240 // size, 240 // size], "to": [240, 240]}}
    ends = {"xmin": {"type": "discharge", "discharge": 8}}
    probe = {"monitors": {"end": {"type": "probe", "at": [225, 122]}}}
    found, stated = (
        faceflux.run(
            water(mesh, {"depth": 0}, {"end": 1500}, ends | {"xmax": end}, bed=channel, manning=0.03) | probe
        ).history["end.depth"][-1]
        for end in ("outflow", {"type": "outflow", "slope": 0.002})
    )
    assert found == pytest.approx(stated, rel=0.01)


def test_a_cell_loses_what_its_pixels_do(faceflux):
    soil = {"type": "initial_continuing", "initial": 0, "rate": "20 * (mod(x, 10) > 3)"}
    deck = water(strip(4, 40), {"level": 1}, {"end": 360}, bed=pixels("1e-9 * x"), infiltration=soil)
    assert faceflux.run(deck).history["volume_infiltrated"][-1] == pytest.approx(400 * 0.0014)


@pytest.mark.parametrize(("degrees", "radius"), [(10, 62), (25, 64), (25, 66), (45, 66), (45, 68), (120, 68)])
def test_a_stream_leaves_a_clipped_map_without_a_pond(faceflux, degrees, radius):
    """Its normal depth is 0.24 m. The cell where it meets the NODATA has no boundary face, or is a sliver."""
    x, y = np.meshgrid(np.arange(200) - 99.5, np.arange(200)[::-1] - 99.5)
    cosine, sine = float(np.cos(np.radians(degrees))), float(np.sin(np.radians(degrees)))
    ground = 10 - 0.01 * (cosine * x + sine * y) + 0.3 * np.maximum(np.abs(cosine * y - sine * x) - 1.5, 0)
    ground[np.hypot(x, y) > radius] = -9999
    heading = "ncols 200\nnrows 200\nxllcorner -100\nyllcorner -100\ncellsize 1\nNODATA_value -9999"
    np.savetxt(faceflux.folder / "ground.asc", ground, "%.4f", header=heading, comments="")
    spring = {"spring": {"type": "inflow", "discharge": 1, "where": "x^2 + y^2 < 9"}}
    mesh = {"raster": {"file": "ground.asc", "cell_size": 10}}
    deck = water(mesh, {"depth": 0}, {"end": 500}, {"nodata": "outflow"}, spring, manning=0.03)
    outlet = {"type": "probe", "at": [(radius - 3) * cosine, (radius - 3) * sine]}
    assert faceflux.run(deck | {"monitors": {"outlet": outlet}}).history["outlet.depth"][-1] < 0.5


def test_a_trickle_on_a_mountain_is_no_faster_than_friction_lets_it(faceflux):
    """Were all the rain to run in one pixel's width at a slope of 1, it would reach 2.2 m/s."""
    mountain = {"value": "300 * sin(x / 400) * cos(y / 330) + 90 * sin(x / 130 + y / 170)", "resolution": 250}
    mesh = {"box": {"cells": [8, 8], "to": [4000, 4000]}}
    deck = water(
        mesh, {"depth": 0}, {"end": 1800}, {"default": "overfall"}, rain(20), bed=mountain, manning=0.05
    )
    assert faceflux.run(deck).frame()["max_speed"].max() < 5


def test_soil_takes_water_only_on_the_pixels_that_had_some(faceflux):
    soil = {"type": "initial_continuing", "initial": 0, "rate": 100}
    deck = water(strip(1, 10), {"level": 1}, {"end": 360}, bed=pixels("2 * (x > 3)"), infiltration=soil)
    results = faceflux.run(deck, settings={"output.maps": {"fields": ["infiltrated"], "format": "asc"}})
    mapped = np.loadtxt(results.path / "infiltrated.asc", skiprows=6).sum()
    assert mapped == pytest.approx(0.3, rel=0.01) and results.history["volume_infiltrated"][
        -1
    ] == pytest.approx(0.3, rel=0.1)


@pytest.mark.parametrize(
    ("ground", "volume"),
    [("-0.01 * x - (abs(y - 0.3 * x - 20) < 2)", 0), ("2 * (abs(hypot - 20) < 1)", 2268)],
)
def test_check_counts_the_pits_of_the_pixels(faceflux, ground, volume):
    """An oblique ditch has none, and a ring of levees holds what is inside it."""
    bed = pixels(ground.replace("hypot", "sqrt((x - 50)^2 + (y - 40)^2)"))
    deck = water(
        {"box": {"cells": [10, 8], "to": [100, 80]}}, {"depth": 0}, {"end": 1}, {"xmax": "overfall"}, bed=bed
    )
    report = json.loads(faceflux("check", faceflux.deck(deck), "--json").stdout)
    assert report["pit_volume"] == pytest.approx(volume, rel=0.05, abs=1)
