"""What scripts/render leaves out of a picture. test_results.py has the plain ones."""

import subprocess

import numpy as np
from conftest import ROOT
from PIL import Image

YELLOW, VIOLET = (253, 231, 37), (68, 1, 84)  # the ends of viridis
WHITE, GREY = (255, 255, 255), (217, 217, 217)

STEPS_OF_WATER = {
    "mesh": {"box": {"cells": [4, 4], "from": [382000, 6354000], "to": [382004, 6354004]}},
    "model": {"name": "shallow_water"},
    "initial": {"depth": "max(0, x - 382001)"},
    "boundaries": {"default": "wall"},
    "time": {"steps": 0},
    "output": {"fields": ["depth", "arrival_time"]},
}


def render(results, *options):
    command = [ROOT / "scripts/render", results.path, "--size", "400x500", *options]
    return subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8")


def assert_colours(process, expected):
    assert process.returncode == 0, process.stderr
    picture = Image.open(process.stdout.splitlines()[-1]).convert("RGB")
    np.testing.assert_allclose([picture.getpixel(at) for at in expected], list(expected.values()), atol=3)


def test_a_window_sets_the_colours_and_leaves_the_legend_clear(faceflux):
    process = render(faceflux.run(STEPS_OF_WATER), "--window", 382001.1, 382002.9, 6354001.1, 6354002.9)
    assert_colours(process, {(100, 200): VIOLET, (300, 200): YELLOW, (50, 450): WHITE})


def test_a_window_beside_the_mesh_is_refused(faceflux):
    process = render(faceflux.run(STEPS_OF_WATER), "--window", 0, 1, 0, 1)
    assert process.returncode == 2 and "holds no cell" in process.stderr and "382000" in process.stderr


def test_a_picture_that_cannot_be_written_is_named(faceflux):
    results = faceflux.run(STEPS_OF_WATER)
    (results.path / "depth.png").mkdir()
    process = render(results)
    assert process.returncode == 2 and "depth.png: Is a directory" in process.stderr
    assert "Traceback" not in process.stderr


def test_a_frame_is_refused_for_an_animation(faceflux):
    process = render(faceflux.run(STEPS_OF_WATER), "--frame", "0", "--output", faceflux.folder / "a.gif")
    assert process.returncode == 2 and "--frame is for one picture" in process.stderr


def test_ground_that_stayed_dry_does_not_look_like_the_first_to_flood(faceflux):
    process = render(faceflux.run(STEPS_OF_WATER), "--field", "arrival_time")
    assert_colours(process, {(60, 200): GREY, (300, 200): VIOLET})
