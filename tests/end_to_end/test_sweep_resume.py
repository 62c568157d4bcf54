"""`faceflux sweep`: going on after a stop, with more cases or another deck; and what it leaves alone."""

import shutil
import signal

import pytest
from small_cases import EXPLICIT_CHANNEL, TUBE, changed, contents
from sweep_cases import ANGLE, POND, Sweep, intake, wing

RATES = ("--vary", "constants.rate=1,2")


def stamps(folders):
    return [(folder / "summary.json").stat().st_mtime_ns for folder in folders]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("words", [("--vary", f"{ANGLE}=0:5"), ("--target", "wing.cl=0.4,0.6")])
def test_a_stopped_sweep_ends_with_the_table_of_an_unbroken_one(faceflux, words, number):
    deck = wing(faceflux.folder)
    unbroken = Sweep(faceflux, deck, *words, output="unbroken")
    with faceflux.start("sweep", "deck.yaml", *words, "--output", "study", "--threads", 1) as process:
        next(line for line in process.stderr if ", from " in line)
        process.send_signal(number)
        process.stderr.read()
    assert process.returncode == (-number if number == signal.SIGKILL else 128 + number)
    first = [next((faceflux.folder / "study").glob("*=1" if "--target" in words else "*=0"))]
    before = stamps(first)
    assert Sweep(faceflux, deck, *words, "--resume").table == unbroken.table
    assert stamps(first) == before


def test_a_crash_as_a_case_is_run_again_beside_a_jump_loses_nothing(faceflux):
    deck, words = intake(faceflux.folder), ("--vary", "initial.mach=1.6:2.2:0.2")
    sweep = Sweep(faceflux, deck, *words)
    table, journal = sweep.table, sweep.path / "sweep.jsonl"
    lines = journal.read_text().splitlines(keepends=True)
    assert '"status":"starting"' in lines[-3] and "is run again" in sweep.said
    journal.write_text("".join(lines[:-2]) + lines[-2][:30])
    resumed = Sweep(faceflux, deck, *words, "--resume")
    assert resumed.table == table and resumed.said.count("converged after") == 1


def test_further_cases_are_added_and_a_removed_one_is_run_anew(faceflux):
    first = Sweep(faceflux, POND, "--vary", "constants.rate=1,2,3").folders
    before = stamps(first[:2])
    shutil.rmtree(first[2])
    sweep = Sweep(faceflux, POND, "--vary", "constants.rate=2.0,2.5,3", "--resume")
    assert sweep.numbers("volume") == pytest.approx([1000, 2000, 2500, 3000])
    assert stamps(first[:2]) == before and first[2].exists()


def test_a_later_end_goes_on_from_the_checkpoints(faceflux):
    Sweep(faceflux, POND, *RATES)
    sweep = Sweep(faceflux, POND, *RATES, "--resume", "--set", "time.end=7200")
    assert sweep.numbers("volume") == pytest.approx([2000, 4000])
    assert ",3600," in (sweep.folders[0] / "history.csv").read_text()


def test_unconverged_cases_are_told_of_and_converge_with_more_steps(faceflux):
    words = ("--vary", "initial.pressure=1,1.1,1.2")
    sweep = Sweep(faceflux, EXPLICIT_CHANNEL, *words, "--set", "time.steps=10", "--quiet", status=1)
    assert sweep.texts("status") == ["unconverged"] * 3 and "3 unconverged" in sweep.said.splitlines()[-1]
    assert Sweep(faceflux, EXPLICIT_CHANNEL, *words, "--resume").texts("status") == ["converged"] * 3


@pytest.mark.parametrize(
    "words, message",
    [
        ((*RATES,), "already holds a sweep"),
        ((*RATES, "--resume", "--set", "model.manning=0.1"), "another model.manning"),
        ((*RATES, "--resume", "--set", "mesh.box.cells=[3, 3]"), "another mesh"),
        (("--vary", "constants.rate=5,6", "--resume", "--set", "initial.depth=1"), "another initial.depth"),
        (("--vary", "model.gravity=1,2", "--resume"), "other keys"),
        ((*RATES, "--overwrite", "--set", "initial.from=study/rate=1"), "that it would replace"),
    ],
)
def test_old_results_are_neither_mixed_in_nor_lost(faceflux, words, message):
    before = contents(Sweep(faceflux, POND, *RATES).path)
    sweep = Sweep(faceflux, POND, *words, status=2)
    assert message in sweep.said and contents(sweep.path) == before


def test_a_changed_file_is_a_changed_deck_but_another_spelling_is_not(faceflux):
    (faceflux.folder / "rain.csv").write_text("time,rain\n0,5\n3600,5\n")
    deck = changed(POND, sources={"storm": {"type": "rain", "rate": {"table": "rain.csv", "scale": "rate"}}})
    Sweep(faceflux, deck, *RATES)
    Sweep(faceflux, deck, *RATES, "--resume", "--set", "model.gravity=981 / 100", "--set", "title=new")
    (faceflux.folder / "rain.csv").write_text("time,rain\n0,5\n3600,6\n")
    assert "another sources.storm" in Sweep(faceflux, deck, *RATES, "--resume", status=2).said


def test_failed_cases_run_anew_with_a_mended_deck(faceflux):
    words = ("--vary", "model.gamma=1.3,1.4")
    Sweep(faceflux, TUBE, *words, "--set", "time.dt=5", status=3)
    assert Sweep(faceflux, TUBE, *words, "--resume").texts("status") == ["finished"] * 2


def test_overwriting_removes_the_old_cases_but_no_one_else_s_files(faceflux):
    folders = Sweep(faceflux, POND, *RATES).folders
    (folders[1] / "notes.txt").write_text("mine")
    sweep = Sweep(faceflux, POND, "--vary", "model.gravity=1,2", "--overwrite")
    assert not folders[0].exists() and [path.name for path in folders[1].iterdir()] == ["notes.txt"]
    assert sweep.texts("folder") == ["gravity=1", "gravity=2"]


@pytest.mark.parametrize("name", ["sweep.csv", "sweep.svg", "sweep.jsonl"])
def test_someone_else_s_file_is_not_replaced(faceflux, name):
    (faceflux.folder / "study").mkdir()
    (faceflux.folder / "study" / name).write_text("mine\n")
    sweep = Sweep(faceflux, POND, *RATES, "--overwrite", status=2)
    assert name in sweep.said and list(contents(sweep.path).values()) == [b"mine\n"]


def test_another_run_s_results_in_a_case_s_folder_are_not_replaced(faceflux):
    before = contents(faceflux.run(POND, output="study/rate=2").path)
    sweep = Sweep(faceflux, POND, *RATES, "--resume", status=2)
    assert "not this sweep's" in sweep.said and contents(sweep.path / "rate=2") == before
