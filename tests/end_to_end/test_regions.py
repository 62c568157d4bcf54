"""Regions: all their parts get water, they hold just their cells, and many of them keep the bits."""

import math
import re
from itertools import pairwise

import numpy as np
import pytest
from test_ranks import assert_as_one_process, assert_told_once, built_with_mpi, on_ranks  # noqa: F401
from test_same_bits import assert_matches_reference, on_each_backend
from water_cases import water

BASINS = "5 * (abs(x - 100) < 10)"  # a ridge between two


def disc(x, y, radius):
    return f"(x - {x})^2 + (y - {y})^2 < {radius}^2"


def two_basins(source, resolution=None):
    """Cells of 10 m, with centres at 5, 15 and so on."""
    bed = {"value": BASINS, "resolution": resolution} if resolution else BASINS
    mesh = {"box": {"cells": [20, 10], "to": [200, 100]}}
    deck = water(mesh, {"depth": 0}, {"end": 10}, None, {"spring": source}, bed=bed)
    return deck | {"monitors": {"east": {"type": "integral", "where": "x > 100"}}}


def squares(faceflux, *places):
    """Each place is the middle and half the side."""
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    rings = (", ".join(f"{x + a * half} {y + b * half}" for a, b in corners) for x, y, half in places)
    parts = ", ".join(f"(({ring}))" for ring in rings)
    (faceflux.folder / "parts.csv").write_text(f'WKT,name\n"MULTIPOLYGON ({parts})",springs\n')
    return {"polygons": "parts.csv"}


def formula(_, *places):
    return " || ".join(f"abs(x - {x}) < {half} && abs(y - {y}) < {half}" for x, y, half in places)


in_each_form = pytest.mark.parametrize("form", [formula, squares])


@in_each_form
def test_an_inflow_on_pixels_reaches_a_part_that_holds_no_cells_centre(faceflux, form):
    where = form(faceflux, (45, 45, 1), (160, 50, 2))
    history = faceflux.run(two_basins({"type": "inflow", "discharge": 2, "where": where}, 1)).history
    assert history["volume"][-1] == pytest.approx(20)
    assert history["east.depth"][-1] == pytest.approx(20 * 16 / (16 + 4))


@in_each_form
@pytest.mark.parametrize(
    ("source", "resolution", "half", "words"),
    [
        ({"type": "inflow", "discharge": 2}, None, 2, "no cell's centre"),
        ({"type": "inflow", "discharge": 2}, None, 0.001, "no cell's centre"),
        ({"type": "rain", "rate": 2}, None, 2, "no cell's centre"),
        ({"type": "rain", "rate": 2}, 1, 2, "no cell's centre"),
        ({"type": "inflow", "discharge": 2}, 2, 0.25, "no pixel's centre"),
    ],
)
def test_a_part_that_would_get_no_water_is_refused(faceflux, form, source, resolution, half, words):
    where = form(faceflux, (45, 45, half), (162, 52, half))
    said = faceflux.run(two_basins(source | {"where": where}, resolution), status=2).process.stderr
    assert f"holds {words}" in said and "at (16" in said
    assert int(re.search(r"about (\d+)% of its area", said)[1]) == pytest.approx(50, abs=5)


@in_each_form
def test_a_sliver_that_gets_no_water_is_warned_of(faceflux, form):
    where = form(faceflux, (40, 50, 30), (162, 52, 1))
    said = faceflux.run(two_basins({"type": "rain", "rate": 2, "where": where})).process.stderr
    assert "would get no water" in said


@in_each_form
def test_the_rim_of_a_region_is_no_lost_part(faceflux, form):
    where = form(faceflux, (45, 45, 9), (165, 55, 0.1))
    assert (
        "no water" not in faceflux.run(two_basins({"type": "rain", "rate": 2, "where": where})).process.stderr
    )


def test_nor_are_the_corners_of_squares_on_triangles(faceflux):
    box = {"box": {"cells": [100, 100], "to": [500, 500], "shape": "triangle", "jitter": 0.2}}
    sources = {
        f"s{i}": {"type": "inflow", "discharge": 1, "where": f"abs(x - {x}) < 9 && abs(y - {y}) < 9"}
        for i, (x, y) in enumerate(np.random.default_rng(1).uniform(20, 480, (60, 2)).tolist())
    }
    deck = water(box, {"depth": 0}, {"steps": 1}, None, sources)
    assert "no water" not in faceflux.run(deck).process.stderr
    assert "no water" not in on_ranks(faceflux, 3).run(deck, output="ranks").process.stderr


def test_ranks_refuse_a_lost_part_as_one_process_does(faceflux):
    deck = two_basins({"type": "rain", "rate": 2, "where": formula(None, (45, 45, 2), (162, 52, 2))})
    alone = faceflux.run(deck, status=2).process.stderr
    assert_told_once(
        on_ranks(faceflux, 3).run(deck, status=2).process, alone[alone.index("the part") :].strip()
    )


def scattered(count, seed):
    """Formulas of each shape with what they are in NumPy, from one cell to most of the mesh."""
    draw = np.random.default_rng(seed)
    for index in range(count):
        a, b = (draw.integers(5, 55, 2) + 0.47).tolist()
        r = round(float(draw.choice([0.6, 2, 5, 11, 25]) * draw.uniform(1, 1.2)), 3)
        yield [
            (disc(a, b, r), lambda x, y, a=a, b=b, r=r: np.hypot(x - a, y - b) < r),
            (
                f"max(abs(x - {a}), 2 * abs(y - {b})) <= {r}",
                lambda x, y, a=a, b=b, r=r: np.maximum(abs(x - a), 2 * abs(y - b)) <= r,
            ),
            (
                f"exp(-((x - {a})^2 + (y - {b})^2) / {r}^2) > 0.5 + 0.1 * sin(x)",
                lambda x, y, a=a, b=b, r=r: np.exp(-((x - a) ** 2 + (y - b) ** 2) / r**2)
                > 0.5 + 0.1 * np.sin(x),
            ),
        ][index % 3]


def pond(**box):
    mesh = {"box": {"cells": [60, 60], "to": [60, 60], **box}}
    return water(mesh, {"level": "1 + 0.001 * x * y"}, {"steps": 12})


X, Y = (axis.ravel() for axis in np.meshgrid(np.arange(60) + 0.5, np.arange(60) + 0.5))


def test_each_integral_is_the_exact_sum_over_its_cells(faceflux):
    regions = list(scattered(60, 1))
    monitors = {f"r{i}": {"type": "integral", "where": where} for i, (where, _) in enumerate(regions)}
    results = faceflux.run(pond() | {"monitors": monitors})
    history, depth = results.history, results.frame()["depth"]
    for i, (_, holds) in enumerate(regions):
        assert history[f"r{i}.volume"][-1] == holds(X, Y).sum()
        assert history[f"r{i}.depth"][-1] == math.fsum(depth[holds(X, Y)])


def test_many_patches_apply_in_their_order(faceflux):
    patches, expected = [], np.ones_like(X)
    for i, (where, holds) in enumerate(scattered(60, 2)):
        patches.append({"where": where, "add" if i % 4 else "set": 1 + i / 64})
        expected = np.where(holds(X, Y), (expected if i % 4 else 0) + 1 + i / 64, expected)
    deck = pond() | {"initial": {"depth": {"value": 1, "patches": patches}}, "time": {"steps": 1}}
    assert np.array_equal(faceflux.run(deck).frame(0)["depth"], expected)


def test_many_sources_each_fill_their_cells(faceflux):
    """One step, too short for any water to move."""
    sources, expected = {"storm": {"type": "rain", "rate": 3600}}, np.full_like(X, 1e-3)
    for i, (where, holds) in enumerate(scattered(45, 3)):
        amount = [1 + i, {"table": [[0, 1 + i], [9, 1 + i]]}, f"{1 + i} + 0 * t", f"{1 + i} + 0 * t * x"][
            i % 4
        ]
        sources[f"s{i}"] = {"type": "inflow", "discharge": amount, "where": where}
        expected += holds(X, Y) * (1 + i) / holds(X, Y).sum()
    deck = pond() | {"initial": {"depth": 0}, "sources": sources, "time": {"steps": 1, "dt": 1e-6}}
    assert faceflux.run(deck).frame()["depth"] == pytest.approx(1e-6 * expected, rel=1e-4)


def crowd(resolution):
    """Some of everything. With ranks, some regions and lines lie on one and others on several."""
    deck = pond(shuffle=True) | {"time": {"steps": 25}, "sources": {}, "monitors": {"sides": "flux"}}
    deck["boundaries"] = {"default": "wall", "xmax": "outflow"}
    bed = {"value": "0.002 * x", "patches": [{"where": where, "add": 0.01} for where, _ in scattered(9, 4)]}
    deck["model"] = deck["model"] | {"bed": bed | ({"resolution": resolution} if resolution else {})}
    for i, (where, _) in enumerate(scattered(24, 5)):
        amount = [0.1, {"table": [[0, 0], [0.3 + 0.1 * i, 0.2]]}, "0.1 + 0.1 * sin(t)", "0.001 * x * t"][
            i % 4
        ]
        inflow, rain = {"type": "inflow", "discharge": amount}, {"type": "rain", "rate": amount}
        deck["sources"][f"s{i}"] = (inflow if i % 5 else rain) | ({"where": where} if i != 10 else {})
        deck["monitors"][f"r{i}"] = {"type": "integral", "where": where}
        deck["monitors"][f"p{i}"] = {"type": "probe", "at": [2.4 * i + 1, 59 - 2.3 * i]}
        deck["monitors"][f"l{i}"] = {"type": "flux", "line": [[2 * i + 3.2, 2 * i], [2 * i + 5, 2.4 * i + 4]]}
        gap = {"type": "discharge", "discharge": amount, "where": f"y == 0 && abs(x - {2 * i + 3}) < 1"}
        deck["boundaries"][f"b{i}"] = gap
    return deck


on_each_terrain = pytest.mark.parametrize("resolution", [None, 0.25])


@on_each_backend
@on_each_terrain
def test_a_crowd_on_each_back_end(faceflux, resolution, backend):
    assert_matches_reference(faceflux, crowd(resolution), backend)


@on_each_terrain
@pytest.mark.parametrize("count", [2, 3])
def test_a_crowd_on_ranks(faceflux, resolution, count):
    assert_as_one_process(faceflux, crowd(resolution), count)


def test_sources_take_their_own_columns_and_times_from_one_file(faceflux):
    """The last reads the same rows as minutes."""
    (faceflux.folder / "flows.csv").write_text("t,a,b\n4,3,9\n2,2,5\n0,1,1\n")
    amounts = [{"column": "a"}, {"column": "b"}, {"column": "b", "time_unit": "min"}]
    sources = {
        f"s{i}": {"type": "inflow", "discharge": {"table": "flows.csv", "time_unit": "s", **amount}}
        for i, amount in enumerate(amounts)
    }
    history = faceflux.run(pond() | {"sources": sources, "time": {"end": 4}}).history
    assert history["volume_in"][-1] == pytest.approx(4 * 2 + 4 * 5 + 4 * (1 + 4 / 60))


def test_polygons_and_lines_hold_just_their_cells(faceflux):
    """Each region takes one ring of the file: as a polygon, and as a line too thin for the centres."""
    draw, rows, monitors, expected = np.random.default_rng(6), ["name,x,y"], {}, {}
    for i in range(20):
        middle, size = draw.uniform(15, 45, 2), draw.uniform(2, 14)
        angles = draw.uniform(0, 6) + np.array([0, 2, 4, 0]) + draw.uniform(-0.3, 0.3)
        corners = np.round(middle + size * np.column_stack([np.cos(angles), np.sin(angles)]), 6)
        rows += [f"p{i},{x},{y}" for x, y in corners]
        chosen = {"filter": f"name = 'p{i}'"}
        monitors[f"in{i}"] = {"type": "integral", "where": {"polygons": "rings.csv", **chosen}}
        monitors[f"on{i}"] = {"type": "integral", "where": {"lines": "rings.csv", "width": 0.05, **chosen}}

        def holds(x, y, corners=corners):
            sides = [(b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0]) for a, b in pairwise(corners)]
            return np.all(sides, axis=0)

        ends = [holds(X + x, Y + y) for x, y in ((0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5))]
        expected[i] = holds(X, Y).sum(), np.any(np.array(ends) != holds(X, Y), axis=0).sum()
    (faceflux.folder / "rings.csv").write_text("\n".join(rows))
    history = faceflux.run(pond() | {"monitors": monitors}).history
    for i, (inside, crossed) in expected.items():
        assert history[f"in{i}.volume"][0] == inside
        assert crossed <= history[f"on{i}.volume"][0] <= 1.1 * crossed + 5
