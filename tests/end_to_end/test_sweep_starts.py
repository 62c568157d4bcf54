"""`faceflux sweep`: warm starts give the answers of separate runs, and targets are met."""

import json

import numpy as np
import pytest
from conftest import Results
from small_cases import BOX, CHANNEL, changed
from sweep_cases import ANGLE, POND, Sweep, intake, wing
from test_ranks import on_ranks


def test_a_polar_starts_warm_and_gives_the_forces_of_separate_runs(faceflux):
    deck = wing(faceflux.folder)
    faceflux("sweep", faceflux.deck(deck, "wing.yaml"), "--vary", f"{ANGLE}=0,2,4,6")
    assert (faceflux.folder / "out/wing/sweep.csv").exists()
    sweep = Sweep(faceflux, deck, "--vary", f"{ANGLE}=0:2.5:0.5")
    assert sweep.warm == [False, True, True, True, True, False]
    for row in (1, 4):
        alone = faceflux.run(deck, settings={ANGLE: row / 2}).history
        for name in ("wing.cl", "wing.cd", "wing.cm"):
            assert sweep.numbers(name)[row] == pytest.approx(alone[name][-1], abs=2e-6)
    # From one neighbour the first lift would be off by a whole step.
    lift = sweep.numbers("wing.cl")
    ideal = faceflux.run(deck, settings={ANGLE: 2, "initial.from": str(sweep.folders[4])}).history["wing.cl"][
        0
    ]
    assert abs(Results(sweep.folders[4]).history["wing.cl"][0] - ideal) < 0.01 * (lift[4] - lift[3])
    assert sweep.axes == [[ANGLE, "wing.cl"], [ANGLE, "wing.cd"], [ANGLE, "wing.cm"], ["wing.cd", "wing.cl"]]
    assert not any(Sweep(faceflux, deck, "--vary", f"{ANGLE}=0:2", "--cold", output="cold").warm)


def test_a_case_tells_how_it_started_and_goes_on_alone(faceflux):
    folder = Sweep(faceflux, wing(faceflux.folder), "--vary", f"{ANGLE}=0:3").folders[2]
    steps = Results(folder).history["step"][-1]
    faceflux(
        "run", folder / "deck.yaml", "--output", folder, "--resume", "--set", "time.steady.tolerance=1e-11"
    )
    note, *rest = (folder / "deck.yaml").read_text().splitlines()
    # The parabola through 0, 1 and 3 has the weights -1/3, 1 and 1/3 at 2.
    shares = {term["folder"]: term["share"] for term in json.loads(note.partition(": ")[2])}
    assert shares == pytest.approx(
        {f"{folder.parent}/angle_of_attack=0": 1 / 3, f"{folder.parent}/angle_of_attack=3": -1 / 3}
    )
    assert f"  from: {folder.parent}/angle_of_attack=1" in rest
    assert Results(folder).history["step"][-1] > steps and not list(folder.glob("*.old.*"))


def test_an_intake_with_two_steady_states_takes_that_of_a_separate_run(faceflux):
    """Supersonic flow passes this throat from Mach 1.85 on. But up to Mach 4 it cannot swallow a shock
    (Kantrowitz and Donaldson 1945), so each warm start from below stays choked, at Mach 0.43 in the mouth."""
    sweep = Sweep(faceflux, intake(faceflux.folder), "--vary", "initial.mach=1.2:2.8:0.2")
    stream = sweep.numbers("initial.mach")
    assert sweep.numbers("mouth.mach") == pytest.approx(np.where(stream > 1.85, stream, 0.43), abs=0.01)
    assert sweep.warm == [False, True] + [False] * 7 and "mach=2 is run again" in sweep.said


def test_where_neighbours_are_unlike_cases_start_cold_at_once(faceflux):
    """A shock that crosses the mesh changes other cells at every step."""
    words = ("--vary", "boundaries.xmax.pressure=7e4:1e5:0.5e4", "--set", "initial.mach=2.4")
    sweep = Sweep(faceflux, intake(faceflux.folder), *words)
    assert sweep.said.count("is run again") <= 1 and not any(sweep.warm)


def test_equal_cases_of_two_names_leave_the_line_whole(faceflux):
    (faceflux.folder / "cases.csv").write_text(f"name,{ANGLE}\na,0\nb,1\nc,1\nd,2\n")
    sweep = Sweep(faceflux, wing(faceflux.folder), "--table", "cases.csv")
    assert sum(sweep.warm) == 1 and "again" not in sweep.said


CAVITY = {
    "mesh": BOX,
    "model": {"name": "navier_stokes", "viscosity": 1},
    "initial": {"density": 1, "temperature": 300},
    "boundaries": {
        "default": {"type": "wall", "temperature": 300},
        "ymax": {"type": "wall", "velocity": [30, 0]},
    },
    "time": {"steady": True},
}
LAKE = changed(POND, sources={}, time={"steady": True}, initial={"depth": 1})


@pytest.mark.parametrize(
    "deck, key, total, area", [(CAVITY, "density", "mass", 1), (LAKE, "depth", "volume", 1e6)]
)
def test_a_closed_domain_keeps_its_own_contents(faceflux, deck, key, total, area):
    sweep = Sweep(faceflux, deck, "--vary", f"initial.{key}=1,2,3")
    assert sweep.numbers(total) / area == pytest.approx([1, 2, 3]) and not any(sweep.warm)


@pytest.mark.parametrize(
    "values, settings",
    [
        ("mesh.box.jitter=0.1,0.15,0.2", []),
        ("numerics.smoothing=0.1,0.2,0.3", []),
        ("initial.pressure=1,1.1,1.2", ["--set", "boundaries.xmax=outflow"]),
        ("initial.pressure=1,1.1,1.2", ["--set", "initial.density=1 + y"]),
    ],
)
def test_where_the_start_may_matter_it_is_the_deck_s(faceflux, values, settings):
    assert not any(Sweep(faceflux, CHANNEL, "--vary", values, *settings).warm)


def test_a_varied_pressure_level_scales_the_forces(faceflux):
    sweep = Sweep(faceflux, wing(faceflux.folder), "--vary", "initial.pressure=1e3,1e4,1e5,1e6")
    assert sweep.numbers("wing.fy") / sweep.numbers("wing.fy")[0] == pytest.approx(
        [1, 10, 100, 1000], rel=1e-5
    )


def test_a_warm_start_that_fails_is_tried_cold(faceflux):
    deck = wing(faceflux.folder)
    (Sweep(faceflux, deck, "--vary", f"{ANGLE}=0,3").folders[0] / "checkpoint.h5").write_text("lost")
    sweep = Sweep(faceflux, deck, "--vary", f"{ANGLE}=0,1,3", "--resume")
    assert sweep.texts("status") == ["converged"] * 3 and not any(sweep.warm)


def test_target_lifts_are_those_of_separate_runs_at_their_angles(faceflux):
    deck = wing(faceflux.folder)
    sweep = Sweep(faceflux, deck, "--vary", "initial.mach=0.2,0.4", "--target", "wing.cl=0,0.5")
    assert sweep.numbers("target").tolist() == [0, 0.5] * 2
    assert sweep.numbers("wing.cl") == pytest.approx([0, 0.5] * 2, abs=1e-4)
    alone = faceflux.run(deck, settings={"initial.mach": 0.4, ANGLE: float(sweep.numbers(ANGLE)[3])})
    Results(sweep.folders[3]).assert_same_bits(alone)
    assert len(list(sweep.path.glob("mach=*"))) <= 20


def test_a_target_past_stall_is_missed_and_a_stalled_deck_finds_the_angle_below_stall(faceflux):
    deck = wing(faceflux.folder)
    sweep = Sweep(faceflux, deck, "--target", "wing.cl=3,0.6", "--set", f"{ANGLE}=16", status=1)
    assert sweep.texts("status") == ["missed", "converged"] and "past stall" in sweep.texts("message")[0]
    assert sweep.texts("wing.cl")[0] == "" and 0 < sweep.numbers(ANGLE)[1] < 6


def test_any_key_can_meet_any_column(faceflux):
    words = ("--target", "volume=62500,-1", "--adjust", "constants.rate", "--within", 1e-3)
    sweep = Sweep(faceflux, POND, *words, "--set", "sources.storm.rate=rate * abs(rate) / 10", status=1)
    assert sweep.numbers("constants.rate")[0] == pytest.approx(25, abs=1e-6)
    assert sweep.texts("status") == ["finished", "missed"] and "out of reach" in sweep.said


@pytest.mark.parametrize("datum", [0, 4120])
def test_a_target_is_met_as_closely_on_any_datum(faceflux, datum):
    model = {"name": "shallow_water", "bed": datum}
    deck = changed(POND, model=model, monitors={"gauge": {"type": "probe", "at": [100, 100]}})
    words = ("--target", f"gauge.level={datum + 0.0144}", "--adjust", "constants.rate")
    words += ("--set", "sources.storm.rate=rate^2 / 10")
    assert Sweep(faceflux, deck, *words, "--within", 0.01).numbers("constants.rate") == [10]
    assert Sweep(faceflux, deck, *words, "--resume").numbers("constants.rate") == pytest.approx(
        [12], abs=2e-3
    )


@pytest.mark.parametrize(
    "rain, answer", [("max(rate - 70, 0)", 75), ("max(-30 - rate, 0)", -35), ("1 + 0 * rate", None)]
)
def test_a_search_looks_farther_both_ways_while_the_column_is_flat(faceflux, rain, answer):
    words = ("--target", "volume=5000", "--adjust", "constants.rate", "--set", f"sources.storm.rate={rain}")
    sweep = Sweep(faceflux, POND, *words, status=0 if answer else 1)
    if answer:
        assert sweep.numbers("constants.rate") == pytest.approx([answer], abs=1e-3)
    else:
        assert "for constants.rate from -233 to 253" in sweep.texts("message")[0]


def test_an_arrival_time_is_met_from_a_gauge_that_stays_dry(faceflux):
    """The rain of 10 mm/h takes an hour to reach the centimetre that counts as arrival."""
    deck = changed(POND, constants={"rate": 2}, time={"end": 4000})
    deck["monitors"] = {"gauge": {"type": "probe", "at": [100, 100]}}
    deck["output"] = {"every": 0, "fields": ["depth", "arrival_time"]}
    sweep = Sweep(faceflux, deck, "--target", "gauge.arrival_time=3600", "--adjust", "constants.rate")
    step = 4000 / sweep.numbers("step")[0]
    assert sweep.numbers("gauge.arrival_time")[0] == pytest.approx(3600, abs=step)
    assert sweep.numbers("constants.rate")[0] == pytest.approx(10, rel=3 * step / 3600)


def test_a_target_may_start_from_a_constant_of_the_command_line(faceflux):
    words = ("--set", "constants={alpha: 2}", "--set", f"{ANGLE}=alpha", "--target", "wing.cl=0.5")
    sweep = Sweep(faceflux, wing(faceflux.folder), *words, "--vary", "initial.mach=0.2,0.3")
    assert sweep.numbers("wing.cl") == pytest.approx([0.5, 0.5], abs=1e-4)
    assert sweep.axes == [["initial.mach", name] for name in (ANGLE, "wing.cd", "wing.cm")]


@pytest.mark.parametrize(
    "words",
    [("--vary", "initial.mach=1.4:2.2:0.2"), ("--target", "mouth.mach=2.5", "--adjust", "initial.mach")],
)
def test_ranks_give_the_table_of_one_process(faceflux, words):
    if "MPI: yes" not in faceflux("--version").stdout:
        pytest.skip("built without MPI")
    deck = intake(faceflux.folder)
    alone = Sweep(faceflux, deck, *words, output="alone")
    Sweep(on_ranks(faceflux, 2), deck, *words)
    assert Sweep(on_ranks(faceflux, 2), deck, *words, "--resume").table == alone.table
    assert (alone.path / "sweep.jsonl").read_text() == (faceflux.folder / "study/sweep.jsonl").read_text()
