"""Rasters and checkpoints that are large enough to take the ways that threads share."""

import os

import h5py
import numpy as np
import pytest
from test_maps import NORTH, WEST, raster
from water_cases import water

THREADS = os.environ | {"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive"}
ROWS, COLUMNS = 760, 900
PLACE = (WEST, 1, 0, NORTH, 0, -1)
HEIGHTS = np.random.default_rng(1).integers(8000, 80000, (ROWS, COLUMNS)) / 8
HEIGHTS[300:310, 200:500] = -5555
WINDOW = {"from": [WEST + 30, NORTH - 700], "to": [WEST + 880, NORTH - 70]}


def ascii_grid(path, words, per_line):
    header = f"ncols {COLUMNS}\nnrows {ROWS}\nxllcorner {WEST}\nyllcorner {NORTH - ROWS}\ncellsize 1\n"
    lines = (" ".join(words[i : i + per_line]) for i in range(0, len(words), per_line))
    path.write_text(header + "NODATA_value -5555\n" + "\n".join(lines), newline="\r\n")
    return path.name


def run_on(faceflux, name, **options):
    deck = water({"raster": {"file": name, **WINDOW}}, {"depth": 0}, {"steps": 0})
    return faceflux.run(deck | {"output": {"fields": ["bed"]}}, env=THREADS, **options)


@pytest.mark.parametrize("saved", ["tiles", "strips", "text"])
def test_every_pixel_of_a_large_raster_is_in_its_place(faceflux, saved):
    if saved == "text":
        name = ascii_grid(faceflux.folder / "a.asc", list(map(str, HEIGHTS.ravel().tolist())), 77)
    else:
        options = ["COMPRESS=DEFLATE", f"TILED={saved == 'tiles'}"]
        name = raster(faceflux.folder / "a.tif", HEIGHTS, place=PLACE, options=options, SetNoDataValue=-5555)
    wanted = HEIGHTS[70:700, 30:880][::-1].ravel()
    assert np.array_equal(run_on(faceflux, name).frame()["bed"], wanted[wanted != -5555])


@pytest.mark.parametrize(
    ("word", "told"),
    [
        ("1O0", "a.asc:507: '1O0' is no number"),
        ("1 2", f"a.asc:507: the header says 900 columns and 760 rows, but there are {HEIGHTS.size + 1}"),
        ("-9999", "has pixels of -9999 too"),
        ("-999", "has pixels of -999, far from all the others"),
    ],
)
def test_a_fault_deep_in_a_large_grid_is_named(faceflux, word, told):
    words = list(map(str, HEIGHTS.ravel().tolist()))
    words[500 * COLUMNS + 400] = word
    name = ascii_grid(faceflux.folder / "a.asc", words, COLUMNS)
    assert told in run_on(faceflux, name, status=2).process.stderr


def test_a_large_tiff_that_is_cut_short_is_refused(faceflux):
    path = faceflux.folder / raster(faceflux.folder / "a.tif", HEIGHTS, place=PLACE, SetNoDataValue=-5555)
    os.truncate(path, path.stat().st_size // 2)
    assert "a.tif: cannot read its pixels" in run_on(faceflux, path.name, status=2).process.stderr


def test_a_checkpoint_of_mostly_dry_ground_is_small_and_resumes(faceflux):
    box = {"box": {"cells": [256, 800], "to": [256, 800]}}
    deck = water(box, {"depth": "if(y > 600 && y < 610, 1, 0)"}, {"steps": 4})
    whole = faceflux.run(deck, env=THREADS)
    with h5py.File(whole.path / "checkpoint.h5") as file:
        arrival = file["arrival_time"][:].reshape(800, 256)
        assert np.all(arrival[:590] == -1) and np.all(arrival[600:610] == 0) and np.all(arrival[620:] == -1)
        assert file["arrival_time"].id.get_storage_size() < arrival.nbytes / 2
    faceflux.run(deck, output="parts", settings={"time.steps": 2}, env=THREADS)
    faceflux.run(deck, "--resume", output="parts", env=THREADS).assert_same_bits(whole)
