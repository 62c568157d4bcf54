"""Options, help, and the commands that compare."""

import contextlib
import os
import pty
import subprocess

import h5py
import numpy as np
import pytest
from conftest import PROGRAM
from small_cases import TUBE, changed


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ([], "usage: faceflux COMMAND"),
        (["rnu", "deck.yaml"], "did you mean 'run'?"),
        (["deck.yaml"], "faceflux run deck.yaml"),
        (["run"], "usage: faceflux run DECK"),
        (["run", "deck.yaml", "other.yaml"], "'other.yaml' is one word too many"),
        (["run", "deck.yaml", "--set", "time.end=1", "time.dt=1"], "'time.dt=1' needs a --set of its own"),
        (["run", "deck.yaml", "--overwite"], "did you mean '--overwrite'?"),
        (["run", "deck.yaml", "--backend", "gpu"], "did you mean 'cuda'?"),
        (["run", "deck.yaml", "--threads", "2x"], "--threads needs a whole number"),
        (["run", "deck.yaml", "--threads", "0"], "--threads needs a whole number"),
        (["run", "deck.yaml", "--output", "--quiet"], "--output needs a value"),
        (["run", "deck.yaml", "--quiet=no"], "--quiet takes no value"),
        (["run", "deck.yaml", "--resume", "--overwrite"], "give only one"),
        (["run", "deck.yaml", "--set", "time.ned=1"], "did you mean 'end'?"),
        (["run", "missing.yaml"], "missing.yaml"),
        (["compare", "a", "b", "--tolerance", "-1"], "--tolerance needs a number"),
        (["compare", "a", "b"], "there is no such folder"),
    ],
)
def test_bad_usage_is_explained_and_writes_nothing(faceflux, words, told):
    faceflux.deck(TUBE)
    process = faceflux(*words, status=2)
    assert told in process.stderr and process.stdout == ""
    assert [path.name for path in faceflux.folder.iterdir()] == ["deck.yaml"]


def test_help_lists_commands_and_only_their_own_options(faceflux):
    overview = faceflux("--help").stdout
    assert all(f"\n  {name} " in overview for name in ("run", "check", "verify", "compare", "init"))
    options = faceflux("compare", "--help").stdout
    assert "--tolerance" in options and "--resume" not in options
    assert faceflux("help", "compare").stdout == options
    assert faceflux("--version").stdout.startswith("faceflux ")


def test_a_log_gets_plain_lines_and_quiet_gets_none(faceflux):
    process = faceflux("run", faceflux.deck(TUBE, "tube.yaml"), "--backend=cpu").stderr
    for part in ("back end cpu", "expecting to write about", "step 1, t = ", "left\n", "time went to"):
        assert part in process
    assert "\r" not in process and "\033" not in process
    assert (faceflux.folder / "out" / "tube" / "results.xmf2").exists()
    quiet = faceflux.run(TUBE, "--quiet").process
    assert quiet.stdout + quiet.stderr == ""


def test_a_terminal_gets_one_line_of_progress(faceflux):
    screen, terminal = pty.openpty()
    subprocess.run([PROGRAM, "run", faceflux.deck(TUBE)], cwd=faceflux.folder, stderr=terminal, check=True)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):  # which is how a terminal tells of its end
        while part := os.read(screen, 65536):
            shown += part
    os.close(screen)
    assert b"\rstep 1, t = " in shown and b"left\r\n" not in shown


def test_compare_finds_one_bit_in_one_cell(faceflux):
    first, second = faceflux.run(TUBE), faceflux.run(TUBE, "--backend", "reference")
    assert "7 frames and 7 rows" in faceflux("compare", first.path, second.path).stdout
    with h5py.File(second.frame_path(4), "r+") as frame:
        frame["velocity"][37, 1] = np.nextafter(frame["velocity"][37, 1], 1)
    told = faceflux("compare", first.path, second.path, status=1).stdout
    assert "step 4 " in told and "field velocity (y), cell 37:" in told and "1 of 96" in told
    faceflux("compare", first.path, second.path, "--tolerance", "1e-15")


def test_tolerance_is_a_share_of_the_largest_magnitude(faceflux):
    deck = changed(TUBE, initial={"density": 1, "pressure": "if(x < 0.5, 1000, 1)"})
    first, second = faceflux.run(deck), faceflux.run(deck)
    with h5py.File(second.frame_path(0), "r+") as frame:
        frame["pressure"][95] += 0.5
    faceflux("compare", first.path, second.path, "--tolerance", "6e-4")
    told = faceflux("compare", first.path, second.path, "--tolerance", "4e-4", status=1).stdout
    assert f"{0.5 / 96:.3e}" in told and f"{0.5 / 96**0.5:.3e}" in told and "5.000e-01" in told
    with h5py.File(second.frame_path(0), "r+") as frame:
        frame["pressure"][95] = np.nan
    faceflux("compare", first.path, second.path, "--tolerance", "1e9", status=1)


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"time.steps": 5}, "has a frame of step 6"),
        ({"output.fields": ["density"]}, "has the field pressure"),
        ({"mesh.box.cells": [4, 4]}, "another mesh"),
    ],
)
def test_runs_that_hold_different_things_differ(faceflux, settings, told):
    first, second = faceflux.run(TUBE), faceflux.run(TUBE, settings=settings)
    assert told in faceflux("compare", first.path, second.path, status=1).stdout
    assert told in faceflux("compare", second.path, first.path, status=1).stdout


def test_compare_asks_for_the_folder_when_given_its_index(faceflux):
    folder = faceflux.run(TUBE).path
    assert "it is a file" in faceflux("compare", folder / "results.xmf2", folder, status=2).stderr


def test_compare_reads_the_history(faceflux):
    first, second = faceflux.run(TUBE), faceflux.run(TUBE)
    history = second.path / "history.csv"
    rows = [line.split(",") for line in history.read_text().splitlines()]
    rows[4][3] = "0.5"
    history.write_text("".join(",".join(row) + "\n" for row in rows))
    assert "step 3, column residual" in faceflux("compare", first.path, second.path, status=1).stdout


def test_verify_agrees_with_the_reference_and_writes_only_on_request(faceflux):
    deck = faceflux.deck(changed(TUBE, time={"end": 10}))
    assert "every bit of 21 frames and 21 rows" in faceflux("verify", deck, "--steps", 20).stdout
    assert not (faceflux.folder / "out").exists()
    faceflux("verify", deck, "--steps", 3, "--output", "kept")
    assert len(list((faceflux.folder / "kept" / "frames").iterdir())) == 4
    refused = faceflux("verify", deck, "--steps", 3, "--output", "kept", status=2)
    assert "already holds results" in refused.stderr and refused.stdout == ""
    faceflux("verify", deck, "--steps", 2, "--output", "kept", "--overwrite")
