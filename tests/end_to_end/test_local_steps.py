"""Local time steps of floods on graded meshes: as right as one step for all, and the same everywhere."""

import numpy as np
import pytest
import yaml
from made_meshes import write_mesh
from test_ranks import assert_as_one_process, built_with_mpi  # noqa: F401
from test_restart import assert_same_files
from test_same_bits import assert_matches_reference, on_each_backend
from water_cases import noise, rain, water

GRAVITY = 9.81
LOCAL, EQUAL = {"numerics.local_steps": True}, {"numerics.local_steps": False}
on_each_shape = pytest.mark.parametrize("shape", ["quad", "triangle"])


def graded(faceflux, shape, cells, size, finest=(0.5, 0.5), stretch=5.5):
    """Cells are smallest at the share `finest` of each axis, and by default an eighth of the longest."""

    def place(unit):
        ends = np.arcsinh(np.sinh(stretch / 2) * 2 * (np.array([[0], [1]]) - finest))
        return size * (finest + np.sinh(ends[0] + unit * (ends[1] - ends[0])) / np.sinh(stretch / 2) / 2)

    random = np.random.default_rng(5)
    return {"file": write_mesh(faceflux.folder / "graded.su2", shape, cells, place, random, 0.2, True)}


def both_ways(faceflux, deck):
    local, equal = (faceflux.run(deck, settings=way) for way in (LOCAL, EQUAL))
    assert local.steps[-1] < equal.steps[-1] / 5
    return local, equal


def mean_error(results, exact):
    x, y, _ = results.mesh["cell_center"].T
    return np.average(np.abs(results.frame()["depth"] - exact(x, y)), weights=results.mesh["cell_volume"])


@on_each_shape
@pytest.mark.parametrize("finest", [0.3, 0.6], ids=["into larger cells", "into smaller cells"])
def test_a_dam_break_on_dry_ground_follows_ritter(faceflux, shape, finest):
    mesh = graded(faceflux, shape, (200, 6), np.array([100, 10]), np.array([finest, 0.5]))
    dam, end = 40, 6
    runs = both_ways(faceflux, water(mesh, {"depth": f"if(x < {dam}, 2, 0)"}, {"end": end}))

    def ritter(x, _):
        celerity = np.sqrt(2 * GRAVITY)
        return np.clip(2 * celerity - (x - dam) / end, 0, 3 * celerity) ** 2 / (9 * GRAVITY)

    local, equal = (mean_error(run, ritter) for run in runs)
    assert local < min(1.2 * equal, 0.01)


@on_each_shape
def test_a_seiche_converges_as_with_equal_steps(faceflux, shape):
    """Linear theory: after a period the surface is as it began."""
    errors = []
    for cells in (24, 48):
        mesh = graded(faceflux, shape, (cells, cells), np.array([100, 100]), np.array([0.3, 0.6]))
        start = {"depth": "10 + 1e-4 * cos(pi * x / 100) * cos(pi * y / 100)"}
        deck = water(mesh, start, {"end": 200 / (2 * 10 * GRAVITY) ** 0.5})
        errors.append(
            [
                mean_error(run, lambda x, y: 10 + 1e-4 * np.cos(np.pi * x / 100) * np.cos(np.pi * y / 100))
                for run in both_ways(faceflux, deck)
            ]
        )
    (coarse, _), (fine, equal) = errors
    assert fine < coarse / 3 and fine < 1.5 * equal


@on_each_shape
def test_a_lake_rests_among_islands(faceflux, shape):
    mesh = graded(faceflux, shape, (30, 30), np.array([100, 100]))
    bed = f"3000 + 2 * sin(x / 9) * cos(y / 7) + {noise(0.3)}"
    frame = faceflux.run(water(mesh, {"level": 3001}, {"steps": 100}, bed=bed), settings=LOCAL).frame()
    assert 0.5 < np.mean(frame["depth"] > 0) < 0.9
    assert frame["max_speed"].max() < 1e-9


@on_each_shape
def test_a_river_reaches_normal_depth_and_passes_its_discharge(faceflux, shape):
    mesh = graded(faceflux, shape, (60, 8), np.array([1000, 40]))
    ends = {"xmin": {"type": "discharge", "discharge": 80}, "xmax": "outflow"}
    deck = water(mesh, {"depth": 0}, {"end": 4000}, ends, bed="-0.002 * x", manning=0.03)
    deck["monitors"] = {"middle": {"type": "flux", "line": [[480, -1], [530, 41]]}}
    results = faceflux.run(deck, settings=LOCAL)
    history = results.history
    assert results.frame()["depth"] == pytest.approx((2 * 0.03 / np.sqrt(0.002)) ** 0.6, rel=0.01)
    assert abs(history["middle.discharge"][-1]) == pytest.approx(80, rel=1e-4)
    assert history["volume_in"][-1] == pytest.approx(80 * 4000, rel=1e-12)
    assert np.abs(history["volume_error"]).max() < 1e-12 * history["volume_in"][-1]


def study(faceflux, shape, **numerics):
    """A reservoir and a growing river run over a levee, onto land so large and dry that tiles sleep."""
    mesh = graded(faceflux, shape, (110, 90), np.array([440, 360]), np.array([0.15, 0.2]))
    deck = water(
        mesh,
        {"level": "if(x < 60 && y < 120, 3, -9)"},
        {"steps": 45},
        {"xmin": {"type": "discharge", "discharge": "30 + t"}},
        {"storm": {"type": "rain", "rate": 300, "where": "x < 90 && y < 90"}},
        bed=f"0.0001 * (y - 70)^2 - 0.002 * x + {noise(0.05)}",
        manning=0.03,
        infiltration={"type": "green_ampt", "conductivity": 20, "suction": 0.1, "deficit": 0.3},
        wind=[10, 3],
    )
    deck["structures"] = {"levee": {"type": "weir", "line": [[66, 0], [70, 110]], "crest": 1}}
    deck["monitors"] = {"section": {"type": "flux", "line": [[62, 0], [75, 200]]}}
    deck["numerics"] = {"local_steps": True, **numerics}
    return deck | {"output": {"every": 15, "fields": [*deck["output"]["fields"], "stable_step"]}}


def plain(deck):
    """A GPU has a kernel of its own for a flood with none of those parts."""
    model = {key: value for key, value in deck["model"].items() if key not in ("infiltration", "wind")}
    return {key: value for key, value in deck.items() if key not in ("structures", "monitors")} | {
        "model": model
    }


on_each_scheme = pytest.mark.parametrize(
    ("shape", "numerics"), [("quad", {}), ("triangle", {"order": 1}), ("triangle", {"precision": "single"})]
)


@on_each_backend
@on_each_scheme
def test_on_each_back_end(faceflux, shape, numerics, backend):
    assert_matches_reference(faceflux, study(faceflux, shape, **numerics), backend)


@on_each_backend
def test_a_plain_flood_on_each_back_end(faceflux, backend):
    assert_matches_reference(faceflux, plain(study(faceflux, "triangle")), backend)


@on_each_scheme
def test_on_ranks(faceflux, shape, numerics):
    assert_as_one_process(faceflux, study(faceflux, shape, **numerics), 3)


@on_each_backend
def test_resumed(faceflux, backend):
    deck = study(faceflux, "quad")
    faceflux.run(deck, "--backend", backend, settings={"time.steps": 15}, output="broken")
    broken = faceflux.run(deck, "--resume", "--backend", backend, output="broken")
    assert_same_files(broken, faceflux.run(deck))


def test_the_budget_closes_with_every_part(faceflux):
    history = faceflux.run(study(faceflux, "triangle")).history
    assert history["volume_infiltrated"][-1] > 0 and history["levee.discharge"][-1] != 0
    assert np.abs(history["volume_error"]).max() < 1e-13 * history["volume"][-1]


def test_a_storm_on_dry_hills_runs_off_as_with_equal_steps(faceflux):
    mesh = graded(faceflux, "triangle", (30, 24), np.array([300, 200]), np.array([0.9, 0.5]))
    bed = "0.05 * abs(y - 100) - 0.02 * x"
    deck = water(mesh, {"depth": 0}, {"end": 900}, {"xmax": "outflow"}, rain(100), bed=bed, manning=0.03)
    local, equal = (run.history["volume_out"][-1] for run in both_ways(faceflux, deck))
    assert local == pytest.approx(equal, rel=0.005)


def test_maps_catch_a_flash_flood_that_passes_in_a_few_long_steps(faceflux):
    mesh = graded(faceflux, "quad", (70, 4), np.array([4000, 400]), np.array([0.9, 0.5]), stretch=7)
    flash = {"table": [[0, 0], [300, 0], [400, 2000], [600, 0]]}
    spring = {"spring": {"type": "inflow", "where": "x < 600", "discharge": flash}}
    deck = water(
        mesh, {"depth": 0}, {"end": 1500}, {"xmax": "outflow"}, spring, bed="-0.02 * x", manning=0.03
    )
    deck["numerics"] = {"integrator": "hancock"}
    local, equal = (run.frame()["max_depth"] for run in both_ways(faceflux, deck))
    assert local == pytest.approx(equal, rel=0.05)


def takes_local_steps(faceflux, deck):
    results = faceflux.run(deck)
    return yaml.safe_load((results.path / "deck.yaml").read_text(encoding="utf-8"))["numerics"]["local_steps"]


def test_they_are_the_default_only_where_they_pay_and_can(faceflux):
    mesh = graded(faceflux, "triangle", (60, 60), np.array([100, 100]), stretch=9)
    deck = water(mesh, {"depth": 1}, {"steps": 1})
    assert takes_local_steps(faceflux, deck)
    assert not takes_local_steps(faceflux, deck | {"numerics": {"integrator": "rk2"}})
    assert not takes_local_steps(faceflux, deck | {"mesh": {"box": {"cells": [90, 90], "jitter": 0.2}}})


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"numerics.integrator": "rk2"}, "several stages"),
        ({"time.dt": 0.01}, "time.dt"),
        ({"structures.lift": {"type": "pump", "from": [0.2, 0.2], "discharge": 0.01}}, "culverts or pumps"),
    ],
)
def test_what_they_cannot_go_with_is_named(faceflux, settings, cause):
    deck = water({"box": {"cells": [8, 8]}}, {"depth": 1}, {"steps": 1})
    assert cause in faceflux.run(deck, settings=LOCAL | settings, status=2).process.stderr


@pytest.mark.gpu
def test_on_ranks_that_share_a_gpu(faceflux):
    assert_as_one_process(faceflux, study(faceflux, "triangle"), 3, ("--backend", "cuda"))
