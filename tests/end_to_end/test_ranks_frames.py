"""Ranks compute while their frames are written, or write them in line where MPI allows no threads."""

import contextlib
import os

import h5py
import pytest
from conftest import Results
from small_cases import TUBE, changed
from test_ranks import (  # noqa: F401
    ON_CPU,
    PATIENCE,
    assert_as_one_process,
    assert_told_once,
    built_with_mpi,
    on_ranks,
    wait_for,
)

DECK = changed(TUBE, time={"steps": 60}, output={"every": 2})


def step_of_newest_frame(folder):
    """Whether or not it has been written: the form of all frames has it."""
    with contextlib.suppress(OSError, KeyError), h5py.File(folder / ".frame.part", locking=False) as form:
        return form.attrs["step"]
    return 0


def test_ranks_go_on_while_a_frame_waits_and_no_checkpoint_passes_it(faceflux):
    """Opening a pipe waits for its reader, and then writing at an offset fails."""
    ours = Results(faceflux.folder / "out")
    pipe = ours.path / "frames" / "00000002.h5.part"
    pipe.parent.mkdir(parents=True)
    os.mkfifo(pipe)
    deck = faceflux.deck(changed(DECK, time={"steps": 8}))
    with on_ranks(faceflux, 3).start("run", deck, "--output", ours.path, *ON_CPU) as process:
        try:
            wait_for(lambda: step_of_newest_frame(ours.path) == 8, process)
            with pipe.open("rb"):
                told = process.communicate(timeout=PATIENCE)[1]
        finally:
            process.terminate()
    assert process.returncode == 4 and told.count("00000002.h5") == 1, told
    assert ours.steps == [0] and not (ours.path / "checkpoint.h5").exists()


@pytest.mark.parametrize("threads", ["0", "1"])
def test_more_frames_than_buffers(faceflux, monkeypatch, threads):
    monkeypatch.setenv("FACEFLUX_MPI_THREADS", threads)
    assert_as_one_process(faceflux, DECK, 3)


@pytest.mark.parametrize("threads", ["0", "1"])
def test_no_frame_follows_one_that_found_the_disk_full(faceflux, monkeypatch, threads):
    monkeypatch.setenv("FACEFLUX_MPI_THREADS", threads)
    (faceflux.folder / "out" / "frames").mkdir(parents=True)
    (faceflux.folder / "out" / "frames" / "00000006.h5.part").symlink_to("/dev/full")
    ours = on_ranks(faceflux, 3).run(DECK, *ON_CPU, output="out", status=4)
    assert_told_once(ours.process, "No space left on device")
    assert ours.steps == [0, 2, 4] and not (ours.path / "checkpoint.h5").exists()


def test_checkpoints_that_are_written_beside_frames_spoil_neither(faceflux):
    """Both stream to rank 0 at once, and are large enough to overlap."""
    box = {"box": {"cells": [200, 200], "to": [1, 1]}}
    deck = changed(TUBE, mesh=box, time={"steps": 8}, output={"every": 1, "checkpoint_seconds": 1e-6})
    assert_as_one_process(faceflux, deck, 2)
