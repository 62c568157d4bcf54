"""Weirs, breaches, culverts and pumps against their formulas."""

import json

import numpy as np
import pytest
from water_cases import water

GRAVITY = 9.80665
FOOT = 0.3048
BELOW_THE_CELL = [pytest.param(None, id="cells"), pytest.param(1, id="pixels")]


def bed(formula, resolution):
    return {"value": formula, "resolution": resolution} if resolution else formula


def basin(cells=(24, 8), shape="quad"):
    return {"box": {"cells": list(cells), "to": [120, 40], "shape": shape}}


def held(level):
    return {"type": "level", "level": level, "static": True}


def last_tenth(results, column):
    history = results.history
    return history[column][history["time"] > 0.9 * history["time"][-1]]


def assert_budget_closes(results):
    history = results.history
    assert np.abs(history["volume_error"]).max() < 1e-12 * (history["volume"] + history["volume_in"]).max()


def two_ponds(structure, head, tail, resolution=None, ends=True, end=900):
    """A road from x = 50 to 70 parts them."""
    deck = water(
        basin(),
        {"level": f"if(x < 60, {head}, {tail})"},
        {"end": end},
        {"xmin": held(head), "xmax": held(tail)} if ends else {},
        bed=bed("if(abs(x - 60) < 10, 9, if(x < 60, 0, -1))", resolution),
        manning=0.03,
    )
    return {**deck, "structures": {"it": structure}}


def culvert(**keys):
    return {"type": "culvert", "from": [47, 18], "to": [73, 18], **keys}


def submerged_inlet(head, area, height, slope, c, y):
    """HDS-5's equation A.3, whose constants are for feet."""
    return area * np.sqrt(height * (head / height - y + 0.5 * slope) / c * FOOT)


def full_barrel(drop, area, radius, length=26, manning=0.013):
    """HDS-5's equation 3.5."""
    return area * np.sqrt(2 * GRAVITY * drop / (1.5 + 2 * GRAVITY * manning**2 * length / radius ** (4 / 3)))


PIPE = np.pi * 1.2**2 / 4
CULVERTS = {
    "pipe, inlet": ({"diameter": 1.2}, 2.5, -0.7, submerged_inlet(2.5, PIPE, 1.2, 1 / 26, 0.0398, 0.67)),
    "pipe, outlet": ({"diameter": 1.2}, 2.5, 2, full_barrel(0.5, PIPE, 0.3)),
    "pipe, backwards": ({"diameter": 1.2}, 2, 2.5, -full_barrel(0.5, PIPE, 0.3)),
    "boxes, outlet": ({"width": 2, "height": 1, "barrels": 3}, 2.2, 2, 3 * full_barrel(0.2, 2, 1 / 3)),
    "rough": ({"diameter": 1.2, "manning": 0.024}, 3, 1.5, full_barrel(1.5, PIPE, 0.3, manning=0.024)),
}


@pytest.mark.parametrize("resolution", BELOW_THE_CELL)
@pytest.mark.parametrize("name", CULVERTS)
def test_a_culvert_passes_what_hds_5_gives(faceflux, name, resolution):
    keys, head, tail, exact = CULVERTS[name]
    results = faceflux.run(two_ponds(culvert(**keys), head, tail, resolution))
    discharge = last_tenth(results, "it.discharge")
    assert discharge.mean() == pytest.approx(exact, rel=0.05)
    assert np.ptp(discharge) < 0.02 * abs(exact)
    assert_budget_closes(results)


def test_a_flap_lets_nothing_back(faceflux):
    results = faceflux.run(two_ponds(culvert(diameter=1.2, flap=True), 2, 2.5, end=60))
    assert not results.history["it.discharge"].any()


@pytest.mark.parametrize("resolution", BELOW_THE_CELL)
@pytest.mark.parametrize("inverts", [[0, -1], [0, 0]])
def test_a_huge_culvert_levels_two_ponds_and_comes_to_rest(faceflux, resolution, inverts):
    box = culvert(width=8, height=3, inverts=inverts)
    results = faceflux.run(two_ponds(box, 2, 1, resolution, ends=False, end=1500))
    frame = results.frame()
    assert frame["level"][frame["depth"] > 0] == pytest.approx(1.5, abs=0.02)
    assert np.abs(last_tenth(results, "it.discharge")).max() < 0.02 * results.history["it.discharge"].max()
    assert_budget_closes(results)


@pytest.mark.parametrize("resolution", BELOW_THE_CELL)
def test_a_pump_stops_at_its_level(faceflux, resolution):
    pump = {**culvert(), "type": "pump", "discharge": 2, "start_level": 1.5, "stop_level": 1}
    results = faceflux.run(two_ponds(pump, 1.6, 3, resolution, ends=False))
    history, frame = results.history, results.frame()
    assert set(history["it.discharge"][(history["time"] > 0) & (history["time"] < 500)]) == {2}
    assert not last_tenth(results, "it.discharge").any()
    assert frame["level"][results.mesh["cell_center"][:, 0] < 50].mean() == pytest.approx(1, abs=0.02)
    assert_budget_closes(results)


@pytest.mark.parametrize("resolution", BELOW_THE_CELL)
def test_a_withdrawal_takes_no_more_than_there_is(faceflux, resolution):
    pump = {"type": "pump", "from": [27, 18], "discharge": 50}
    results = faceflux.run(two_ponds(pump, 0.1, -1, resolution, ends=False, end=3000))
    assert 170 < results.history["volume_out"][-1] <= 200 and results.frame()["depth"].min() >= 0
    assert_budget_closes(results)


def weir_deck(line, head, tail, resolution, shape="quad", end=600, **keys):
    deck = water(
        basin(shape=shape),
        {"level": f"if(x < 40, {head}, {tail})"},
        {"end": end},
        {"xmin": held(head), "xmax": held(tail)},
        bed=bed("0.001 * y", resolution),
        manning=0.03,
    )
    deck["monitors"] = {"below": {"type": "flux", "line": [[101, -1], [99, 41]]}}
    return {**deck, "structures": {"it": {"type": "weir", "line": line, "crest": 3, **keys}}}


@pytest.mark.parametrize("resolution", BELOW_THE_CELL)
@pytest.mark.parametrize("shape", ["quad", "triangle"])
@pytest.mark.parametrize("lean", [0, 25])
def test_a_free_weir_follows_its_law_at_any_angle(faceflux, lean, shape, resolution):
    results = faceflux.run(weir_deck([[50, 0], [50 + lean, 40]], 3.4, 1, resolution, shape))
    discharge = last_tenth(results, "it.discharge")
    assert discharge.mean() == pytest.approx(1.7 * np.hypot(40, lean) * 0.4**1.5, rel=0.03)
    assert np.ptp(discharge) < 0.03 * discharge.mean()
    assert last_tenth(results, "below.discharge").mean() == pytest.approx(discharge.mean(), rel=0.05)
    assert_budget_closes(results)


@pytest.mark.parametrize("resolution", BELOW_THE_CELL)
def test_a_drowned_weir_passes_less(faceflux, resolution):
    results = faceflux.run(weir_deck([[52, 0], [52, 40]], 3.5, 3.47, resolution, end=1500))
    discharge = last_tenth(results, "it.discharge")
    assert 0.4 < discharge.mean() / (1.7 * 40 * 0.5**1.5) < 0.85
    assert np.ptp(discharge) < 0.03 * discharge.mean()


@pytest.mark.parametrize("resolution", BELOW_THE_CELL)
def test_a_levee_holds_until_its_breach_opens(faceflux, resolution):
    breach = {"at": [60, 17], "start": 200, "duration": 100, "width": 7, "floor": 2}
    deck = weir_deck([[52, 0], [71, 40]], 2.9, 0.5, resolution, end=900, breach=breach)
    results = faceflux.run(deck, settings={"initial.level": "if(x < 52 + 19 * y / 40, 2.9, 0.5)"})
    history = results.history
    assert last_tenth(results, "it.discharge").mean() == pytest.approx(1.7 * 7 * 0.9**1.5, rel=0.05)
    assert not history["it.discharge"][history["time"] < 200].any()


def test_a_crest_may_come_from_a_layers_heights(faceflux):
    line = {"type": "LineString", "coordinates": [[52, 0, 3], [52, 40, 3]]}
    layer = {"type": "FeatureCollection", "features": [{"type": "Feature", "geometry": line}]}
    (faceflux.folder / "levee.geojson").write_text(json.dumps(layer), encoding="ascii")
    typed = weir_deck([[52, 0], [52, 40]], 3.4, 1, None, end=50)
    drawn = {**typed, "structures": {"it": {"type": "weir", "line": "levee.geojson"}}}
    faceflux.run(drawn).assert_same_bits(faceflux.run(typed))


def test_a_pump_rests_between_its_levels(faceflux):
    """500 m3 go in 500 s, and come back in 1,000."""
    spring = {"spring": {"type": "inflow", "discharge": 0.5, "where": "x < 10"}}
    deck = water({"box": {"cells": [10, 4], "to": [50, 20]}}, {"level": 1.2}, {"end": 4500}, None, spring)
    pump = {"type": "pump", "from": [27, 12], "discharge": 1.5, "start_level": 1.2, "stop_level": 0.7}
    history = faceflux.run({**deck, "structures": {"it": pump}}, settings={"model.manning": 0.03}).history
    assert set(history["it.discharge"]) == {0, 1.5}
    assert np.count_nonzero(np.diff(history["it.discharge"]) < 0) == 3


@pytest.mark.parametrize("resolution", BELOW_THE_CELL)
def test_a_breach_to_come_leaves_the_levee_as_high_as_the_ground(faceflux, resolution):
    breach = {"at": [57, 20], "start": 9999, "duration": 10, "width": 10, "floor": 0.5}
    weir = {"type": "weir", "line": [[57, 0], [57, 40]], "crest": 1.5, "breach": breach}
    levee = bed("2 * (abs(x - 57.5) < 2)", resolution)
    deck = water(basin(), {"level": "if(x < 57, 1.9, 0)"}, {"end": 100}, bed=levee, manning=0.03)
    assert not faceflux.run({**deck, "structures": {"it": weir}}).history["it.discharge"].any()


@pytest.mark.parametrize(
    "structure",
    [
        culvert(diameter=1, inverts=[100, 99]),
        {**culvert(), "type": "pump", "discharge": 1, "start_level": 99},
    ],
)
def test_heights_in_another_datum_are_refused(faceflux, structure):
    assert "datum" in faceflux("check", faceflux.deck(two_ponds(structure, 2, 1)), status=2).stderr


@pytest.mark.parametrize("resolution", BELOW_THE_CELL)
@pytest.mark.parametrize("inverts", [{}, {"inverts": [0, -1]}])
def test_a_culvert_whose_ends_lie_on_the_embankment_is_taken_at_its_foot(faceflux, resolution, inverts):
    def passed(start, end):
        pipe = {"type": "culvert", "from": [start, 18], "to": [end, 18], "diameter": 1.2, "length": 26}
        return last_tenth(faceflux.run(two_ponds(pipe | inverts, 2, -0.8, resolution)), "it.discharge").mean()

    assert passed(51, 69) == pytest.approx(passed(47, 73), rel=0.03)


def test_a_culvert_that_runs_uphill_passes_more_as_the_water_rises(faceflux):
    """Its outlet is free, 0.5 m over its inlet. Critical flow there needs 0.5 m of head for 0.38 m3/s."""
    pipe = culvert(diameter=1, inverts=[0, 0.5])
    heads = [0.8, 0.9, 1, 1.1, 1.3, 1.5]
    passed = [last_tenth(faceflux.run(two_ponds(pipe, it, -0.8)), "it.discharge").mean() for it in heads]
    assert (np.diff(passed) > 0).all() and 0.25 < passed[2] < 0.4


@pytest.mark.parametrize("resolution", BELOW_THE_CELL)
def test_a_short_step_before_a_frame_leaves_a_culverts_flow_as_it_is(faceflux, resolution):
    deck = two_ponds(culvert(diameter=1.2), 2, -0.8, resolution)
    passed = last_tenth(faceflux.run(deck, settings={"output": {"interval": 15}}), "it.discharge")
    assert np.ptp(passed) < 0.02 * passed.mean()


@pytest.mark.parametrize("resolution", BELOW_THE_CELL)
def test_a_breach_opens_an_embankment_that_lies_beside_its_line(faceflux, resolution):
    breach = {"at": [56, 20], "start": 0, "duration": 10, "width": 10, "floor": 0}
    deck = water(
        basin(),
        {"level": "1.4 * (x < 56)"},
        {"end": 600},
        bed=bed("2 * (abs(x - 62.5) < 2)", resolution),
        manning=0.03,
    )
    deck["structures"] = {"it": {"type": "weir", "line": [[56, -1], [56, 41]], "crest": 2, "breach": breach}}
    results = faceflux.run(deck | {"monitors": {"pond": {"type": "probe", "at": [20, 20]}}})
    assert last_tenth(results, "pond.level").mean() == pytest.approx(1.4 * 55 / 118, rel=0.05)


@pytest.mark.parametrize(
    ("heading", "crest"), [("z", {}), ("top (ft)", {"crest": {"attribute": "top (ft)"}})]
)
def test_each_point_of_a_line_in_a_table_has_its_own_crest(faceflux, heading, crest):
    def passed(weir):
        ends = {"xmin": held(2), "xmax": "overfall"}
        deck = water(basin(), {"level": "2 * (x < 60)"}, {"end": 200}, ends, manning=0.03)
        return faceflux.run(deck | {"structures": {"it": {"type": "weir", **weir}}}).history["it.discharge"][
            -1
        ]

    unit = FOOT if crest else 1
    (faceflux.folder / "line.csv").write_text(f"x,y,{heading}\n60,-1,{1 / unit}\n60,41,{3 / unit}\n")
    assert passed({"line": "line.csv", **crest}) == pytest.approx(
        passed({"line": [[60, -1, 1], [60, 41, 3]]})
    )
