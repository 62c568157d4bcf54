"""The open boundaries of shallow water, against Manning's law, the weir's, and their own tables."""

import numpy as np
import pytest
from water_cases import along_x, noise, rain, strip, water

from validation.water import GRAVITY, budget_error
from validation.water_convergence import manning_depth
from validation.weirs import weir_discharge

STORM = rain({"table": [[1800, 100], [1801, 0]]})
FLUXES = {"monitors": {"through": {"type": "flux"}}}


def river(exit_type, slope=0.0005, bump="0", start=None, end=6000):
    """2 m2/s on 10 m cells."""
    ends = {"xmin": {"type": "discharge", "discharge": 80}, "xmax": exit_type}
    mesh = {"box": {"cells": [100, 4], "to": [1000, 40]}}
    return water(mesh, start or {"depth": 0}, {"end": end}, ends, bed=f"-{slope} * x + {bump}", manning=0.03)


@pytest.mark.parametrize("bump", ["0.01 * (x > 990)", "-0.02 * (x > 990)", noise(0.02)])
@pytest.mark.parametrize(
    "start", [{"depth": 0}, {"depth": 1}, {"level": "0.5 - 0.0005 * x"}, {"level": -0.4}], ids=str
)
def test_outflow_gives_normal_depth_whatever_the_last_cells_are(faceflux, bump, start):
    depth = faceflux.run(river("outflow", bump=bump, start=start)).frame()["depth"]
    assert depth == pytest.approx(manning_depth(2, 0.03, 0.0005), rel=0.04)


def test_outflow_takes_the_slope_of_the_last_reach(faceflux):
    results = faceflux.run(river("outflow", bump="0.01 * max(850 - x, 0)"))
    last = results.frame()["depth"][along_x(results) > 900]
    assert last == pytest.approx(manning_depth(2, 0.03, 0.0005), rel=0.02)


@pytest.mark.parametrize("rows", [3, 5])
@pytest.mark.parametrize(
    "exit_type", ["outflow", {"type": "outflow", "slope": 0.02}], ids=["found", "stated"]
)
def test_a_sheet_leaves_steadily(faceflux, rows, exit_type):
    """It is thinner than its fall across a cell, so it cannot do without the last cell's slope."""
    ends = {"xmin": {"type": "discharge", "discharge": 0.7}, "xmax": exit_type}
    mesh = {"box": {"cells": [40, rows], "to": [200, 25]}}
    results = faceflux.run(
        water(mesh, {"depth": 0}, {"end": 1500}, ends, bed="-0.02 * x", manning=0.03) | FLUXES
    )
    assert results.history["through.xmax.volume"][-200:] == pytest.approx(0.7, rel=1e-4)
    assert results.frame()["depth"] == pytest.approx(manning_depth(0.7 / 25, 0.03, 0.02), rel=0.01)


def test_two_valleys_at_one_outflow_have_their_own_slopes(faceflux):
    bed = "if(y < 20, -0.001 * x, if(y < 40, 5, -0.004 * x))"
    ends = {"xmin": {"type": "discharge", "discharge": "60 * (abs(y - 30) > 10)"}, "xmax": "outflow"}
    mesh = {"box": {"cells": [50, 6], "to": [500, 60]}}
    results = faceflux.run(water(mesh, {"depth": 0}, {"end": 4000}, ends, bed=bed, manning=0.03))
    rows = results.frame()["depth"].reshape(6, 50)
    assert rows[[0, 5], -1] == pytest.approx(manning_depth(1, 0.03, np.array([0.001, 0.004])), rel=0.01)


@pytest.mark.parametrize("floor", ["0", "-1e-5 * x", "0.002 * x", "-0.01 * min(x, 190)", noise(0.02)])
def test_any_valley_drains(faceflux, floor):
    mesh = {"box": {"cells": [40, 20], "from": [0, -50], "to": [200, 50]}}
    deck = water(
        mesh, {"depth": 0}, {"end": 7200}, {"xmax": "outflow"}, STORM, bed=f"0.05 * abs(y) + {floor}"
    )
    deck["model"]["manning"] = 0.03
    pits = faceflux.report(deck)["pit_volume"]
    assert faceflux.run(deck).history["volume_out"][-1] > 0.9 * (1000 - pits)


@pytest.mark.parametrize("rows", [2, 8])
def test_a_sheet_along_an_outflow_stays_on_the_map(faceflux, rows):
    mesh = {"box": {"cells": [40, rows], "to": [200, 5 * rows]}}
    deck = water(
        mesh, {"depth": 0}, {"end": 2000}, {"default": "outflow"}, rain(50), bed="-0.01 * x", manning=0.03
    )
    history = faceflux.run(deck | FLUXES).history
    assert history["through.xmax.volume"][-1] == pytest.approx(50 / 3.6e6 * 1000 * rows, rel=0.02)


def test_no_water_leaves_up_the_valley(faceflux):
    spring = {"spring": {"type": "inflow", "discharge": 30, "where": "abs(x - 100) < 15 && abs(y - 55) < 15"}}
    mesh, model = {"box": {"cells": [50, 11], "to": [500, 110]}}, {"bed": "0.05 * abs(y - 55) - 0.002 * x"}
    deck = water(mesh, {"depth": 0}, {"end": 4000}, {"default": "outflow"}, spring, manning=0.03, **model)
    assert faceflux.run(deck | FLUXES).history["through.xmax.volume"][-1] == pytest.approx(30, rel=0.01)


def test_a_textbook_dam_break_needs_no_side_walls(faceflux):
    deck = water(strip(40, 10), {"depth": "if(x < 5, 1, 0)"}, {"end": 0.5}, {"default": "outflow"})
    assert faceflux.run(deck).history["volume_out"][-1] < 1e-12


def test_a_stated_slope_sets_the_depth_at_the_edge(faceflux):
    depth = faceflux.run(river({"type": "outflow", "slope": 0.002})).frame()["depth"]
    assert depth[-1] == pytest.approx(manning_depth(2, 0.03, 0.002), rel=0.03)


def test_a_stated_slope_needs_friction(faceflux):
    deck = faceflux.deck(river({"type": "outflow", "slope": 0.002}))
    assert "needs friction" in faceflux("check", deck, "--set", "model.manning=0", status=2).stderr


def test_check_says_what_lies_beyond_an_outflow(faceflux):
    deck = faceflux.deck(river("outflow"))
    assert "4 at normal depth, for a slope of 0.0005\n" in faceflux("check", deck).stdout
    assert "4 over a brink" in faceflux("check", deck, "--set", "model.bed=0").stdout
    assert "4 into the still water" in faceflux("check", deck, "--set", "initial.level=1").stdout


def test_an_overfall_drains_a_lake_at_a_weirs_discharge(faceflux):
    ends = {"xmin": {"type": "level", "level": 0.5}, "xmax": "overfall"}
    results = faceflux.run(water(strip(40, 40), {"level": 0.5}, {"end": 400}, ends, manning=0.03) | FLUXES)
    assert results.history["through.xmax.volume"][-1] == pytest.approx(
        weir_discharge(0.5, 40, 0.03), rel=0.02
    )


@pytest.mark.parametrize(
    ("table", "level"),
    [
        ([[0, 0], [1, 40], [3, 120]], 2),
        ([[2.5, 0], [2.51, 100], [4, 5000]], 2.508),  # so flat that an explicit rule would ring
        ([[1.5, 160], [0, 10], [-0.5, 0]][::-1], 0.7),
        ([[-0.5, 0], [0.5, 20]], -0.5 + 4**0.6),  # past its end, the conveyance grows as depth^(5/3)
    ],
)
def test_a_rating_holds_the_level_of_its_table(faceflux, table, level):
    results = faceflux.run(river({"type": "rating", "table": table}, end=20000) | FLUXES)
    rows = results.frame()["level"].reshape(4, 100)
    assert 1.5 * rows[:, -1] - 0.5 * rows[:, -2] == pytest.approx(level, abs=0.02)
    assert results.history["through.xmax.volume"][-50:] == pytest.approx(80, rel=0.01)


def test_a_rating_spans_a_channel_and_its_plain(faceflux):
    deck = river(
        {"type": "rating", "table": [[-0.5, 0], [1, 30], [3, 130]]}, bump="1.5 * (y > 20)", end=12000
    )
    assert faceflux.run(deck).frame()["level"].reshape(4, 100)[:, -1].mean() == pytest.approx(2, abs=0.01)


@pytest.mark.parametrize(
    "text",
    [
        "0,0\n1,40\n3.5,140\n",
        "Rating of the weir, 2024\n\nStage (m);Q (m3/s)\n0;0\n1;40\n\n3,5;140\n",
        "Flow\tWS Elev\nm3/s\tm\n140\t3.5\n40\t1\n0\t0\nsurveyed in May\n",
        "row,level,area,discharge\n1,0,5,0\n2,1,6,40\n3,3.5,7,140\n",
    ],
)
def test_a_rating_file_as_people_save_it_gives_the_typed_tables_result(faceflux, text):
    (faceflux.folder / "rating.csv").write_text(text, encoding="utf-8")
    typed, saved = (
        faceflux.run(river({"type": "rating", "table": table}, start={"level": 2}, end=30))
        for table in ([[0, 0], [1, 40], [3.5, 140]], "rating.csv")
    )
    saved.assert_same_bits(typed)


def test_a_rating_in_other_units_is_converted(faceflux):
    (faceflux.folder / "rating.csv").write_text("h,Q\nft,l/s\n0,0\n10,140000\n")
    typed, saved = (
        faceflux.run(river({"type": "rating", "table": table}, start={"level": 2}, end=30)).frame()["level"]
        for table in ([[0, 0], [3.048, 140]], "rating.csv")
    )
    assert saved == pytest.approx(typed, rel=1e-9)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("stage (cfs),flow (cfs)\n0,0\n1,40\n", "rating.csv:1: 'stage (cfs)' has no unit that converts to m"),
        ("0,0\n2,40\n1,50\n3,60\n", "rating.csv:3: at level 1"),
        ("0,0\n1,40\n2,30\n", "must not fall"),
        ("0,0,0\n1,40,2\n", "head just one 'level' and one 'discharge'"),
        ("0,0\n1,x\n2,5\n", "rating.csv:2:"),
        ("1,40\n", "two rows"),
        ("-9,0\n-8,40\n", "terrain's datum"),
    ],
)
def test_a_bad_rating_is_refused_with_its_cause(faceflux, text, words):
    (faceflux.folder / "rating.csv").write_text(text, encoding="utf-8")
    deck = faceflux.deck(river({"type": "rating", "table": "rating.csv"}))
    assert words in faceflux("check", deck, status=2).stderr


def test_a_sea_does_not_climb_a_dike_above_its_level(faceflux):
    sea = {"xmin": {"type": "level", "level": 1}}
    deck = water(
        strip(100, 100), {"depth": 0}, {"end": 200}, sea, bed="1.2 * exp(-((x - 30) / 8)^2)", manning=0.02
    )
    results = faceflux.run(deck)
    assert results.frame()["depth"][along_x(results) > 32].sum() < 0.1


@pytest.mark.parametrize(("static", "discharge"), [(False, (2 / 3) ** 1.5), (True, 1)])
def test_a_level_feeds_a_steep_channel_from_rest_unless_it_is_static(faceflux, static, discharge):
    ends = {"xmin": {"type": "level", "level": 1, "static": static}, "xmax": "outflow"}
    results = faceflux.run(
        water(strip(50, 50), {"depth": 0}, {"end": 200}, ends, bed="-0.02 * floor(x)") | FLUXES
    )
    assert results.history["through.xmax.volume"][-1] == pytest.approx(discharge * GRAVITY**0.5, rel=0.02)


def test_a_level_lets_a_small_wave_in_whole(faceflux):
    sea = {"xmin": {"type": "level", "level": "0.01 * sin(min(t, 2 * pi) / 2)^2"}}
    level = faceflux.run(water(strip(400, 100), {"level": 0}, {"end": 15}, sea, bed=-1)).frame()["level"]
    assert level.max() == pytest.approx(0.01, rel=0.03)


@pytest.mark.parametrize("depth", [1, 3])
def test_discharge_is_shared_by_conveyance_at_the_rivers_level(faceflux, depth):
    """A channel 20 m wide, beside a rougher plain that is 2 m higher."""
    depths, manning = np.repeat([depth, max(depth - 2, 0)], [2, 8]), np.repeat([0.03, 0.06], [2, 8])
    shares = depths ** (5 / 3) * 0.001**0.5 / manning
    ends = {"xmin": {"type": "discharge", "discharge": float(10 * shares.sum())}, "xmax": "outflow"}
    mesh = {"box": {"cells": [30, 10], "to": [300, 100]}}
    model = {"bed": "-0.001 * x + 2 * (y > 20)", "manning": "if(y > 20, 0.06, 0.03)"}
    results = faceflux.run(
        water(mesh, {"depth": 0}, {"end": 4000}, ends, **model), settings={"numerics.flux": "hllc"}
    )
    frame = results.frame()
    entering = (frame["depth"] * frame["velocity"][:, 0])[::30]
    assert entering[:2].sum() / entering.sum() == pytest.approx(shares[:2].sum() / shares.sum(), abs=0.05)
    assert entering[4:] == pytest.approx(shares[4:], rel=0.1)
    assert depth > 2 or frame["max_depth"][60:].max() == 0
    assert results.history["volume_in"][-1] == pytest.approx(4e4 * shares.sum(), rel=1e-12)
    assert budget_error(results) < 1e-12


@pytest.mark.parametrize("then", ["wall", "outflow"])
def test_a_condition_that_never_comes_changes_nothing_at_a_level(faceflux, then):
    mesh = {"box": {"cells": [60, 6], "to": [2000, 200], "shape": "triangle"}}
    sea = {"type": "level", "level": 5}
    alone, followed = (
        faceflux.run(water(mesh, {"depth": 0}, {"end": 100}, {"xmin": end}, bed="0.002 * x", manning=0.02))
        for end in (sea, sea | {"until": 1e5, "then": then})
    )
    assert followed.history["volume_in"][-1] == pytest.approx(alone.history["volume_in"][-1], rel=1e-3)
