"""Checkpoints, signals and --resume."""

import shutil
import signal
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import Results
from small_cases import CHANNEL, FLOOD, PLUME, TUBE, changed, contents

from faceflux.files import read_hdf

FIXTURE = Path(__file__).parent / "format_1"
PATIENCE = 300  # seconds, after which a run counts as hung
MONITORS = {
    "point": {"type": "probe", "at": [0.4, 0.4]},
    "out": {"type": "flux"},
    "all": {"type": "integral"},
}
WALL = {"floor": {"type": "force", "boundaries": ["ymin"]}}
MODELS = {
    "euler": changed(TUBE, monitors={**MONITORS, "mean": {"type": "average", "along": ["y"]}}),
    "navier_stokes": changed(
        CHANNEL,
        model={"name": "navier_stokes", "viscosity": 0.01},
        boundaries={"ymin": "wall", "default": "farfield"},
        time={"steps": 6},
        monitors=WALL,
    ),
    "shallow_water": changed(FLOOD, monitors=MONITORS),
    "transport": PLUME,
}


def assert_same_files(first, second, but=()):
    """All but those that tell of the run itself, and not of its results."""
    ours, theirs = contents(first.path), contents(second.path)
    assert ours.keys() == theirs.keys()
    assert {name.name for name in ours if ours[name] != theirs[name]} <= {"summary.json", "deck.yaml", *but}


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("backend", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_resumed_twice_on_other_back_ends_gives_the_unbroken_runs_files(faceflux, model, backend):
    def run(steps, *arguments, **options):
        settings = {"time.steps": steps, "output.every": 4}
        return faceflux.run(MODELS[model], *arguments, settings=settings, **options)

    run(7, "--resume", "--backend", backend, "--threads", 2, output="broken")
    run(16, "--resume", "--backend", "reference", output="broken")
    broken = run(30, "--resume", "--backend", backend, "--threads", 1, output="broken")
    assert "resuming from step 16" in broken.process.stderr
    assert_same_files(broken, run(30))


@pytest.mark.parametrize("steady", [{"tolerance": 1e-9}, {"forces": 1e-5}])
@pytest.mark.parametrize(("method", "first", "short"), [("implicit", 1, 1), ("explicit", 33, 15)])
def test_a_resumed_steady_run_stops_where_the_unbroken_one_does(faceflux, steady, method, first, short):
    deck = changed(CHANNEL, time={"steady": steady | {"method": method}}, monitors=WALL)
    whole = faceflux.run(deck)
    for limit in (first, whole.steps[-1] - short):
        faceflux.run(deck, "--resume", output="broken", settings={"time.steps": limit}, status=1)
    for _ in range(2):  # the second finds nothing left to do
        broken = faceflux.run(deck, "--resume", output="broken")
        assert broken.summary["status"] == "converged"
        assert_same_files(broken, whole)


def test_a_later_end_time_continues_the_run(faceflux):
    deck = changed(TUBE, time={"end": 0.3}, output={"interval": 0.1})
    before = faceflux.run(deck, output="out").history["time"]
    results = faceflux.run(deck, "--resume", output="out", settings={"time.end": 0.5})
    assert [results.frame(step)["time"] for step in results.steps] == [0, 0.1, 0.2, 0.3, 0.4, 0.5]
    np.testing.assert_array_equal(results.history["time"][: len(before)], before)
    assert results.history["dt"][1:].min() > 1e-9


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("end", [{"steps": 6}, {"end": 0.05}], ids=["steps", "end"])
def test_resuming_a_finished_run_changes_no_result(faceflux, model, end):
    deck = changed(MODELS[model], time=end)
    again = faceflux.run(deck, "--resume", output=faceflux.run(deck).path)
    assert_same_files(again, faceflux.run(deck))


def test_a_formula_that_goes_bad_in_time_loses_no_step(faceflux):
    inflow = {"type": "inflow", "density": "if(t < 0.1, 1, -1)", "pressure": 1, "velocity": [2, 0]}
    deck = changed(TUBE, boundaries={"xmin": inflow, "default": "outflow"}, time={"steps": 60})
    deck["output"] = {"every": 0}
    stopped = faceflux.run(deck, status=2)
    assert f"last good state is frame {stopped.steps[-1]}" in stopped.process.stderr and stopped.steps[-1] > 0
    mended = {"boundaries.xmin.density": "if(t < 0.1, 1, 1)"}
    faceflux.run(deck, "--resume", output=stopped.path, settings=mended)
    assert_same_files(stopped, faceflux.run(deck, settings=mended), but=["checkpoint.h5"])
    assert [change["key"] for change in stopped.summary["changes"]] == ["boundaries.xmin.density"]


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_leaves_a_checkpoint_from_which_nothing_is_lost(faceflux, number):
    deck = changed(TUBE, time={"end": 1e9}, output={"interval": 2})
    results = Results(faceflux.folder / "out")
    with faceflux.start("run", faceflux.deck(deck), "--output", "out") as process:
        try:
            wait_for(lambda: len(results.steps) > 1)
            process.send_signal(number)
            assert "--resume" in process.communicate(timeout=PATIENCE)[1]
        finally:
            process.kill()
    assert process.returncode == 128 + number and results.summary["status"] == "interrupted"
    step = read_hdf(results.path / "checkpoint.h5")["step"]
    assert step == results.history["step"][-1] > 0
    settings = {"time.steps": int(step) + 400}
    faceflux.run(deck, "--resume", output="out", settings=settings)
    assert_same_files(results, faceflux.run(deck, settings=settings))


def test_checkpoints_come_while_the_run_goes_on(faceflux):
    deck = changed(TUBE, time={"end": 1e9}, output={"every": 100, "checkpoint_seconds": 0.02})
    path = faceflux.folder / "out" / "checkpoint.h5"
    with faceflux.start("run", faceflux.deck(deck), "--output", "out") as process:
        try:
            wait_for(path.exists)
            first = read_hdf(path)["step"]
            wait_for(lambda: read_hdf(path)["step"] > first)
        finally:
            process.kill()


def flip_a_bit_of_the_state(folder):
    with h5py.File(folder / "checkpoint.h5", "r+") as file:
        file["momentum_x"][5] = np.nextafter(file["momentum_x"][5], 1)


def setting(name, attribute, value):
    def change(folder):
        with h5py.File(folder / name, "r+") as file:
            file.attrs.modify(attribute, value)

    return change


def halving(name):
    return lambda folder: (folder / name).write_bytes(
        (data := (folder / name).read_bytes())[: len(data) // 2]
    )


@pytest.mark.parametrize(
    ("damage", "settings", "told"),
    [
        (None, {"mesh.box.cells": [6, 8]}, "checkpoint.h5 belongs to another mesh, with as many cells"),
        (None, {"mesh.box.cells": [6, 6]}, "another mesh, with 96 cells, not 72"),
        (None, {"model": {"name": "navier_stokes", "viscosity": 1}}, "another model, euler"),
        (None, {"model.gamma": 1.3}, "another model.gamma: it was 1.4"),
        (None, {"monitors": {"all": "integral"}}, "another monitors.all"),
        (None, {"time.steps": 3}, "past this deck's end"),
        (flip_a_bit_of_the_state, {}, "checkpoint.h5 is damaged"),
        (setting("checkpoint.h5", "time", 0.5), {}, "checkpoint.h5 is damaged"),
        (halving("checkpoint.h5"), {}, "checkpoint.h5 is damaged"),
        (halving("frames/00000002.h5"), {}, "00000002.h5 is damaged"),
        (halving("mesh.h5"), {}, "mesh.h5 is damaged"),
        (
            None,
            {"time.steps": 6, "output.maps": {"fields": ["mach"], "cell_size": 0.1}},
            "00000006.h5, has no field 'mach'",
        ),
        (setting("checkpoint.h5", "format_version", 3), {}, "use a newer faceflux"),
        (lambda folder: (folder / "checkpoint.h5").unlink(), {}, "has lost the checkpoint.h5"),
    ],
)
def test_what_cannot_be_resumed_is_refused_by_name_and_left_alone(faceflux, damage, settings, told):
    folder = faceflux.run(TUBE, output="out").path
    if damage:
        damage(folder)
    before = contents(folder)
    refused = faceflux.run(TUBE, "--resume", output="out", settings={"time.steps": 9, **settings}, status=2)
    assert told in refused.process.stderr
    assert contents(folder) == before


def test_a_copy_of_only_the_checkpoint_and_the_history_resumes(faceflux):
    first, whole = faceflux.run(TUBE), faceflux.run(TUBE, settings={"time.steps": 9})
    (faceflux.folder / "copy").mkdir()
    for name in ("checkpoint.h5", "history.csv"):
        shutil.copy(first.path / name, faceflux.folder / "copy")
    copy = faceflux.run(TUBE, "--resume", output="copy", settings={"time.steps": 9})
    assert copy.steps == [7, 8, 9]
    for name in ("mesh.h5", "history.csv", "checkpoint.h5", "frames/00000009.h5"):
        assert (copy.path / name).read_bytes() == (whole.path / name).read_bytes()


def test_a_history_that_came_back_with_crlf_is_compared_and_resumed(faceflux):
    first, whole = faceflux.run(TUBE), faceflux.run(TUBE, settings={"time.steps": 9})
    history = first.path / "history.csv"
    history.write_bytes(history.read_bytes().replace(b"\n", b"\r\n"))
    faceflux.run(TUBE, "--resume", output=first.path, settings={"time.steps": 9})
    assert history.read_bytes().replace(b"\r", b"") == (whole.path / "history.csv").read_bytes()
    assert "10 rows" in faceflux("compare", first.path, whole.path).stdout


def test_a_deleted_last_frame_is_written_anew_with_the_fields_of_new_maps(faceflux):
    maps = {"output.maps": {"fields": ["mach"], "cell_size": 0.1}}
    first, whole = faceflux.run(TUBE), faceflux.run(TUBE, settings=maps)
    first.frame_path().unlink()
    faceflux.run(TUBE, "--resume", output=first.path, settings=maps)
    assert (first.path / "mach.tif").read_bytes() == (whole.path / "mach.tif").read_bytes()


def test_no_changed_byte_of_a_checkpoint_is_misread(faceflux):
    first, whole = faceflux.run(TUBE), faceflux.run(TUBE, settings={"time.steps": 7})
    sound = (first.path / "checkpoint.h5").read_bytes()
    refused = 0
    for place in range(0, len(sound), len(sound) // 40):
        copy = shutil.copytree(first.path, faceflux.folder / f"byte{place}")
        (copy / "checkpoint.h5").write_bytes(sound[:place] + bytes([sound[place] ^ 4]) + sound[place + 1 :])
        results = faceflux.run(TUBE, "--resume", output=copy, settings={"time.steps": 7}, status=None)
        if results.process.returncode == 0:  # the byte was padding
            results.assert_same_bits(whole)
        else:
            assert results.process.returncode == 2 and "checkpoint.h5" in results.process.stderr
            refused += 1
    assert refused > 20


@pytest.mark.parametrize("deck", [TUBE, FLOOD], ids=["euler", "shallow_water"])
def test_a_new_run_starts_from_anothers_last_state(faceflux, deck):
    first = faceflux.run(deck, output="first")
    second = faceflux.run(changed(deck, initial={"from": "first"}))
    start, end = second.frame(0), first.frame()
    assert start["time"] == 0
    for name in {"density", "pressure", "depth", "velocity"} & set(start):
        np.testing.assert_array_equal(start[name], end[name])
    if "max_depth" in start:
        np.testing.assert_array_equal(start["max_depth"], start["depth"])


def test_a_start_from_another_model_or_from_itself_is_refused(faceflux):
    before = contents(faceflux.run(TUBE, output="first").path)
    deck = changed(TUBE, initial={"from": "first"})
    assert "model euler" in faceflux.run(changed(FLOOD, initial={"from": "first"}), status=2).process.stderr
    assert "would be lost" in faceflux.run(deck, "--overwrite", output="first", status=2).process.stderr
    assert contents(faceflux.folder / "first") == before


def test_results_of_format_version_1_can_be_compared_and_resumed(faceflux):
    old = Results(shutil.copytree(FIXTURE, faceflux.folder / "old"))
    assert "2 frames" in faceflux("compare", old.path, FIXTURE).stdout
    faceflux.run(old.path / "deck.yaml", "--resume", output="old", settings={"time.steps": 4})
    assert old.steps == [0, 2, 4]
    np.testing.assert_allclose(old.history["mass"], [(1 + 0.125) / 2] * 5, rtol=1e-14)
    new = faceflux.run(FIXTURE / "deck.yaml", settings={"initial": {"from": str(FIXTURE)}})
    np.testing.assert_array_equal(new.frame(0)["density"], old.frame(2)["density"])
    # Not to the bit: a later version may take another first time step than the one in the checkpoint.
    np.testing.assert_allclose(new.frame(2)["density"], old.frame(4)["density"], rtol=0.02)


def test_compare_refuses_frames_of_a_newer_format(faceflux):
    results = faceflux.run(TUBE)
    setting("frames/00000003.h5", "format_version", 3)(results.path)
    assert "format version 3" in faceflux("compare", results.path, results.path, status=2).stderr


def test_ground_too_dry_to_be_written_reads_as_zeros_and_resumes(faceflux):
    """Each third of the mesh is one slab of the files. Water moves a cell a stage at most."""
    deck = {
        "mesh": {"box": {"cells": [256, 768], "to": [256, 768]}},
        "model": {"name": "shallow_water"},
        "initial": {"depth": "if(y > 511 && y < 512 && x > 255, 1, 0)"},
        "boundaries": {"default": "wall"},
        "time": {"steps": 4},
    }
    unbroken = faceflux.run(deck)
    np.testing.assert_array_equal(unbroken.frame(0)["depth"], np.arange(256 * 768) == 256 * 512 - 1)
    assert unbroken.frame(4)["depth"].sum() == pytest.approx(1, rel=1e-12)
    first = faceflux.run(deck, settings={"time.steps": 2})
    assert_same_files(faceflux.run(deck, "--resume", output=first.path), unbroken)
