"""Floods that are large enough to be dealt out in bricks, on land so dry that most tiles sleep."""

import numpy as np
from test_ranks import assert_as_one_process, built_with_mpi, write_mixed_mesh  # noqa: F401
from water_cases import water

# Water runs out of thin rings, which cross the borders between ranks wherever those are.
RING = "if(abs(sqrt((x - 330)^2 + (y - 280)^2) - 150) < 3, 2, 0)"
GROUND = "0.05 * sin(x / 7) * sin(y / 9) - 0.002 * x"
STEPS = {"steps": 100}


def assert_spreads_as_in_one_process(faceflux, deck, count):
    ours, _ = assert_as_one_process(faceflux, deck, count)
    first, last = (np.mean(frame["depth"] > 0) for frame in (ours.frame(0), ours.frame()))
    assert 3 * first < last < 0.3


def test_a_periodic_box(faceflux):
    mesh = {"box": {"cells": [700, 600], "to": [700, 600]}, "periodic": [["xmin", "xmax"]]}
    deck = water(mesh, {"depth": RING.replace("330", "540")}, STEPS, bed=GROUND, manning=0.02)
    assert_spreads_as_in_one_process(faceflux, deck, 3)


def test_terrain_below_the_cells_with_a_weir_and_a_culvert(faceflux):
    mesh = {"box": {"cells": [560, 480], "to": [560, 480]}}
    deck = water(mesh, {"depth": RING}, STEPS, bed={"value": GROUND, "resolution": 0.5}, manning=0.02)
    deck["structures"] = {
        "levee": {"type": "weir", "line": [[170, 0], [174, 480]], "crest": -0.1},
        "pipe": {"type": "culvert", "from": [180, 280], "to": [520, 40], "width": 1, "height": 1},
    }
    assert_spreads_as_in_one_process(faceflux, deck, 2)


def test_a_refined_raster_with_a_hole(faceflux):
    x, y = np.meshgrid(np.arange(80) * 8.0, np.arange(64) * 8.0)
    ground = np.where(np.hypot(x - 256, y - 256) < 60, -9999, -0.002 * x)
    heading = "ncols 80\nnrows 64\nxllcorner 0\nyllcorner 0\ncellsize 8\nNODATA_value -9999"
    np.savetxt(faceflux.folder / "ground.asc", ground, "%.4f", header=heading, comments="")
    deck = water({"raster": "ground.asc", "refine": 3}, {"depth": RING}, STEPS, manning=0.02)
    assert_spreads_as_in_one_process(faceflux, deck, 2)


def test_a_refined_mesh_file(faceflux):
    write_mixed_mesh(faceflux.folder / "mixed.su2", 120, 120)
    mesh = {"file": "mixed.su2", "scale": 600, "refine": 2}
    deck = water(mesh, {"depth": RING}, STEPS, bed=GROUND, manning=0.02)
    assert_spreads_as_in_one_process(faceflux, deck, 2)
