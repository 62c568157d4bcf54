"""A flood with every part gives the same bits on every back end, on any ranks, and when resumed."""

import numpy as np
import pytest
from test_ranks import assert_as_one_process, built_with_mpi  # noqa: F401
from test_restart import assert_same_files
from test_same_bits import assert_matches_reference, on_each_backend
from water_cases import noise, rain, water

FIELDS = ["depth", "level", "velocity", "max_level", "max_hazard", "time_of_peak", "wet_duration"]
FIELDS += ["infiltrated", "froude", "stable_step"]
on_each_mesh = pytest.mark.parametrize(
    ("shape", "resolution"), [("quad", None), ("triangle", None), ("quad", 1.3), ("triangle", 1)]
)


def study(shape, resolution):
    """The culvert's ends lie in opposite corners, and so on two ranks."""
    ground = f"0.0001 * (y - 90)^2 - 0.002 * x + 2 * (abs(x - 0.3 * y - 60) < 1.5) + {noise(0.05)}"
    deck = water(
        {"box": {"cells": [45, 36], "to": [220, 180], "shape": shape, "jitter": 0.2, "shuffle": True}},
        {"level": "if(x < 50, 1.2, 0.1)"},
        {"steps": 60},
        {"xmin": {"type": "discharge", "discharge": "30 + t"}, "xmax": "outflow", "ymax": "overfall"},
        rain(200),
        bed={"value": ground, "resolution": resolution} if resolution else ground,
        manning="0.03 + 0.0001 * y",
        infiltration={"type": "green_ampt", "conductivity": "0.1 * x", "suction": 0.1, "deficit": 0.3},
        wind=["10 + t", "0.1 * x"],
        coriolis={"latitude": 50},
        eddy_viscosity={"smagorinsky": 0.2},
    )
    breach = {"at": [46, 90], "start": 1, "duration": 5, "width": 12, "floor": 0.2}
    deck["structures"] = {
        "levee": {"type": "weir", "line": [[40, 0], [52, 180]], "crest": 1, "breach": breach},
        "pipe": {"type": "culvert", "from": [12, 30], "to": [200, 150], "width": 4, "height": 2},
        "lift": {"type": "pump", "from": [14, 31], "to": [150, 20], "discharge": 2, "start_level": 1.1},
        "tap": {"type": "pump", "from": [190, 90], "discharge": "0.1 * t"},
    }
    deck["monitors"] = {
        "gauge": {"type": "probe", "at": [87.2, 91.3]},
        "section": {"type": "flux", "line": [[120, 0], [150, 100], [110, 180]]},
    }
    return {**deck, "output": {"every": 20, "fields": FIELDS}}


@on_each_backend
@on_each_mesh
def test_on_each_back_end(faceflux, shape, resolution, backend):
    assert_matches_reference(faceflux, study(shape, resolution), backend)


def test_a_record_of_zero_has_the_sign_that_the_reference_gives_it(faceflux):
    deck = study("quad", 1.3)
    assert_same_files(*(faceflux.run(deck, "--backend", backend) for backend in ("cpu", "reference")))


@on_each_mesh
@pytest.mark.parametrize("count", [2, 3])
def test_on_ranks(faceflux, shape, resolution, count):
    assert_as_one_process(faceflux, study(shape, resolution), count)


@on_each_backend
@on_each_mesh
def test_resumed(faceflux, shape, resolution, backend):
    deck = study(shape, resolution)
    faceflux.run(deck, "--backend", backend, settings={"time.steps": 20}, output="broken")
    faceflux.run(deck, "--resume", "--backend", "reference", settings={"time.steps": 40}, output="broken")
    broken = faceflux.run(deck, "--resume", "--backend", backend, output="broken")
    assert "resuming from step 40" in broken.process.stderr
    assert_same_files(broken, faceflux.run(deck))


def hills(shape, resolution):
    """Pixels of 5 m, so rough that ditches, ridges and throats lie along every border between ranks."""
    ground = noise(1).replace("* x", "* floor(x / 5)").replace("* y", "* floor(y / 5)") + " - 0.01 * x"
    mesh = {"box": {"cells": [24, 20] if resolution else [96, 80], "to": [480, 400], "shape": shape}}
    spring = {"spring": {"type": "inflow", "discharge": 9, "where": "abs(x - 240) < 90 && abs(y - x) < 70"}}
    bed = {"value": ground, "resolution": resolution} if resolution else ground
    deck = water(mesh, {"level": "-0.01 * x"}, {"steps": 40}, {"xmax": "outflow"}, rain(90) | spring, bed=bed)
    deck["structures"] = {"sill": {"type": "weir", "line": [[100, 0], [180, 400]], "crest": -1.6}}
    deck["monitors"] = {"section": {"type": "flux", "line": [[300, 0], [210, 400]]}}
    return deck


on_each_terrain = pytest.mark.parametrize(
    ("shape", "resolution"), [("quad", None), ("quad", 5), ("triangle", 5)]
)


@on_each_backend
@on_each_terrain
def test_rough_land_on_each_back_end(faceflux, shape, resolution, backend):
    assert_matches_reference(faceflux, hills(shape, resolution), backend)


@on_each_backend
@pytest.mark.parametrize("odd_one", ["bed", "manning"])
def test_one_cell_of_a_plain_differs_from_all_others(faceflux, odd_one, backend):
    """Like tiles share their faces' data, and a GPU reads one value of a row that is even."""
    ground = {"bed": 0.25, "manning": 0.03}
    ground[odd_one] = f"{ground[odd_one]} * if(abs(x - 100.5) < 0.4 && abs(y - 70.5) < 0.4, 2, 1)"
    mesh = {"box": {"cells": [192, 160], "to": [192, 160]}}
    deck = water(mesh, {"level": "1 + 0.002 * x", "velocity": [1, 0.5]}, {"steps": 10}, **ground)
    assert_matches_reference(faceflux, deck, backend)


@on_each_terrain
@pytest.mark.parametrize(("count", "order"), [(2, 1), (3, 2), (5, 2)])
def test_rough_land_on_ranks(faceflux, shape, resolution, count, order):
    deck = hills(shape, resolution) | {"numerics": {"order": order}}
    deck["output"] = deck["output"] | {"maps": {"fields": ["max_depth", "arrival_time", "wet_duration"]}}
    assert_as_one_process(faceflux, deck, count)


@pytest.mark.parametrize("count", [2, 5])
def test_a_clipped_map_on_ranks(faceflux, count):
    x, y = np.meshgrid(np.arange(100) - 49.5, np.arange(100) - 49.5)
    ground = np.random.default_rng(3).uniform(0, 1, x.shape) - 0.1 * np.hypot(x, y)
    ground[np.hypot(x, y) > 44 + 4 * np.sin(0.3 * x)] = -9999
    heading = "ncols 100\nnrows 100\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9999"
    np.savetxt(faceflux.folder / "ground.asc", ground, "%.4f", header=heading, comments="")
    mesh = {"raster": {"file": "ground.asc", "cell_size": 5}}
    deck = water(mesh, {"depth": 0.3}, {"steps": 40}, {"nodata": "outflow"}, rain(90), manning=0.03)
    assert_as_one_process(faceflux, deck, count)
