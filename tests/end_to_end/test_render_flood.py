"""The picture of a flood over its terrain: a lake in a V-shaped valley that runs north, 80 m square."""

from typing import Any

import numpy as np
import pytest
from conftest import Faceflux, Results
from numpy.typing import NDArray
from PIL import Image
from test_render import render

pytest.importorskip("osgeo.gdal")
LAKE = 26 / 80  # of the width: the level is 1.3, and the sides rise by 0.1


def flood(faceflux: Faceflux, maps: list[str], cell_size: int = 10, **sections: Any) -> Results:
    row = " ".join(f"{abs(x + 0.5 - 40) / 10:g}" for x in range(80))
    head = "ncols 80\nnrows 80\nxllcorner 382000\nyllcorner 6354000\ncellsize 1\n"
    (faceflux.folder / "valley.asc").write_text(head + f"{row}\n" * 80)
    deck = {
        "mesh": {"raster": {"file": "valley.asc", "cell_size": cell_size}},
        "model": {"name": "shallow_water"},
        "initial": {"level": 1.3},
        "boundaries": {"default": "wall"},
        "time": {"steps": 2},
        "output": {"every": 1} | ({"maps": {"fields": maps}} if maps else {}),
    }
    results: Results = faceflux.run(deck | sections)
    return results


def plan_of(results: Results, *options: Any) -> NDArray[Any]:
    """What lies inside the axes' black frame."""
    process = render(results, "--size", "900x700", *options)
    assert process.returncode == 0, process.stderr
    picture = np.asarray(Image.open(process.stdout.strip()).convert("RGB"), int)
    assert picture.shape == (700, 900, 3)
    is_black = picture.max(axis=2) < 90
    rows = np.flatnonzero(is_black.sum(axis=1) > 450)
    columns = np.flatnonzero(is_black[rows[0]] & is_black[rows[-1]])
    right = np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1)
    frame = max(right, key=len)
    inside = [column for column in frame if is_black[rows[0] : rows[-1], column].mean() > 0.95]
    return picture[rows[0] + 2 : rows[-1] - 1, inside[0] + 2 : inside[-1] - 1]


def wet_share(plan: NDArray[Any]) -> float:
    return float(np.mean(np.ptp(plan[len(plan) // 3], axis=1) > 20))


@pytest.mark.parametrize("maps", [["max_depth", "bed"], ["max_depth"]])
def test_maps_show_the_shore_inside_the_cells_over_lit_and_shaded_slopes(
    faceflux: Faceflux, maps: list[str]
) -> None:
    results = flood(faceflux, maps)
    plan = plan_of(results)
    assert (results.path / "max_depth.png").is_file()
    assert plan.shape[0] == pytest.approx(plan.shape[1], abs=2)
    assert wet_share(plan) == pytest.approx(LAKE, abs=0.01)
    west, shallow, deep, east = (plan[100, int(share * plan.shape[1])] for share in (0.1, 0.36, 0.5, 0.9))
    assert np.ptp(west) == np.ptp(east) == 0 and east[0] > west[0] + 50  # the sun is in the north-west
    assert deep.sum() < shallow.sum() - 200 and deep[2] > deep[0]


def test_without_maps_whole_cells_are_wet(faceflux: Faceflux) -> None:
    plan = plan_of(flood(faceflux, []))
    assert wet_share(plan) == pytest.approx(40 / 80, abs=0.01)
    assert plan[100, -100, 0] > plan[100, 100, 0] + 50


def test_dry_and_window_choose_what_is_seen(faceflux: Faceflux) -> None:
    results = flood(faceflux, ["max_depth", "max_level"])
    assert wet_share(plan_of(results, "--field", "max_level", "--dry", 0.5)) == pytest.approx(0.2, abs=0.01)
    assert wet_share(plan_of(results, "--window", 382040, 382080, 6354000, 6354040)) == pytest.approx(
        LAKE, abs=0.01
    )


def test_maps_are_not_taken_for_another_frame(faceflux: Faceflux) -> None:
    results = flood(faceflux, ["depth"])
    assert wet_share(plan_of(results, "--frame", 1)) == pytest.approx(40 / 80, abs=0.01)
    assert render(results, "--animate").returncode == 0
    assert getattr(Image.open(results.path / "depth.gif"), "n_frames", 1) == 3


def test_a_folder_is_drawn_when_its_terrain_is_gone(faceflux: Faceflux) -> None:
    results = flood(faceflux, ["max_depth"])
    (faceflux.folder / "valley.asc").unlink()
    assert wet_share(plan_of(results)) == pytest.approx(LAKE, abs=0.01)


def test_wrong_options_are_refused(faceflux: Faceflux) -> None:
    results = flood(faceflux, [])
    for options, words in (
        (["--field", "dpeth"], "there are: "),
        (["--colours", "Cool to Warm"], "--plain"),
        (["--window", 0, 1, 0, 1], "382000"),
        (["--frame", 9], "the nearest is 2"),
    ):
        process = render(results, *options)
        assert process.returncode == 2 and words in process.stderr
