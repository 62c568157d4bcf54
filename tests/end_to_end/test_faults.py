"""Runs that are killed, starved or in each other's way."""

import contextlib
import ctypes
import os
import random
import re
import resource
import shutil
import signal
import time
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import Results
from paraview_reader import read_in_paraview
from small_cases import TUBE, changed
from test_restart import PATIENCE, assert_same_files, wait_for

from faceflux.files import read_hdf

ENDLESS = changed(TUBE, time={"end": 1e9}, output={"every": 200})


def listed_frames(folder):
    """Opens every frame in the index, and checks its time."""
    frames = []
    for grid in ElementTree.parse(folder / "results.xmf2").iterfind("Domain/Grid/Grid"):
        frames.append(read_hdf(folder / grid.findtext("Attribute/DataItem").split(":")[0]))
        assert frames[-1]["time"] == float(grid.find("Time").get("Value")) and frames[-1]["density"].min() > 0
    assert frames
    return frames


def test_200_kills_at_random_moments_lose_nothing(faceflux):
    deck = changed(TUBE, time={"steps": 24}, output={"checkpoint_seconds": 0.002})
    options = ("--resume", "--backend", "cpu", "--threads", 1, "--quiet")
    whole = faceflux.run(deck, *options)
    span = whole.summary["seconds"]
    chance = random.Random(7)
    kills, copies = 0, []
    while kills < 200:
        # Resumed runs are killed too, so that some kills land in the cutting back to a checkpoint.
        broken = Results(faceflux.folder / f"broken{kills}")
        shutil.rmtree(broken.path, ignore_errors=True)
        for _ in range(3):
            with faceflux.start("run", "deck.yaml", "--output", broken.path, *options) as process:
                while process.poll() is None and not has_open(process, ".faceflux"):
                    time.sleep(0.0005)
                time.sleep(chance.uniform(0, span / 2))
                process.kill()
                assert process.wait() in (0, -9), process.stderr.read()
            if process.returncode == 0:
                span *= 0.95
                break
            kills += 1
            span *= 1.005  # in case the machine has become busier
            if (broken.path / "results.xmf2").exists():
                copy = shutil.copytree(broken.path, faceflux.folder / f"copy{kills}")
                copies.append((copy, listed_frames(copy)))
        assert_same_files(faceflux.run(deck, *options, output=broken.path), whole)
    assert len({len(frames) for _, frames in copies}) > 5
    for (_, frames), seen in zip(copies, read_in_paraview(*(copy for copy, _ in copies)), strict=True):
        assert seen["times"] == [frame["time"] for frame in frames]
        np.testing.assert_array_equal(seen["fields"]["density"], frames[-1]["density"])


def has_open(process, name):
    """Whether the run has its folder: before that, a kill proves nothing."""
    try:
        return any(link.endswith(name) for link in map(os.readlink, os.scandir(f"/proc/{process.pid}/fd")))
    except OSError:
        return False


@pytest.fixture
def running(faceflux):
    """The folder of a run that goes on throughout the test."""
    deck = faceflux.deck(changed(ENDLESS, mesh={"box": {"cells": [40, 40]}}))
    with faceflux.start("run", deck, "--output", "live", "--threads", 1, "--quiet") as process:
        try:
            wait_for((faceflux.folder / "live" / "results.xmf2").exists)
            yield faceflux.folder / "live"
            assert process.poll() is None
        finally:
            process.kill()


def test_h5py_and_paraview_read_a_run_in_progress(running):
    wait_for(lambda: len(listed_frames(running)) > 3)
    (seen,) = read_in_paraview(running)
    frame = listed_frames(running)[len(seen["times"]) - 1]
    assert seen["times"][-1] == frame["time"]
    np.testing.assert_array_equal(seen["fields"]["density"], frame["density"])


@pytest.mark.parametrize("options", [(), ("--resume",), ("--overwrite",)])
def test_a_second_run_into_a_folder_in_use_is_refused(faceflux, running, options):
    assert "in use" in faceflux.run(TUBE, *options, output=running, status=2).process.stderr
    assert len(listed_frames(running)[0]["density"]) == 1600


def limit(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


@pytest.mark.parametrize(
    ("cells", "every", "victim"),
    [(3, 1, "results.xmf2"), (3, 1, "surfaces.xmf2"), (3, 100, "history.csv"), (40, 1, "mesh.h5")],
)
def test_a_file_that_cannot_grow_gives_status_4_and_a_run_that_resumes(faceflux, cells, every, victim):
    deck = changed(TUBE, mesh={"box": {"cells": [cells, cells]}}, time={"steps": 600 if every > 1 else 40})
    deck["output"] = {"every": every, "surfaces": victim == "surfaces.xmf2"}
    full = faceflux.run(deck, status=4, preexec_fn=limit(resource.RLIMIT_FSIZE, 30000))
    assert f"{victim}: File too large" in full.process.stderr
    assert not list(full.path.rglob("*.part"))
    if victim in ("results.xmf2", "history.csv"):
        assert len(listed_frames(full.path)) > 1 and len(full.history["step"]) > 1
        assert full.summary["status"] == "failed"
    assert_same_files(faceflux.run(deck, "--resume", output=full.path), faceflux.run(deck))


@pytest.mark.parametrize("draft", ["frames/00000009.h5.part", "checkpoint.h5.part"])
def test_a_full_disk_keeps_earlier_frames_and_the_last_checkpoint(faceflux, draft):
    # The draft becomes a link to the device that is always full, once the run is past clearing drafts.
    deck = changed(ENDLESS, mesh={"box": {"cells": [40, 40]}})
    results = faceflux.run(deck, output="out", settings={"time.steps": 200})
    checkpoint = (results.path / "checkpoint.h5").read_bytes()
    with faceflux.start("run", "deck.yaml", "--output", "out", "--resume") as process:
        try:
            wait_for(lambda: len(results.steps) > 2)
            process.send_signal(signal.SIGSTOP)
            ahead = range(results.steps[-1] + 400, results.steps[-1] + 40000, 200)
            for name in {draft.replace("00000009", f"{step:08d}") for step in ahead}:
                with contextlib.suppress(FileExistsError):  # a draft that is being written
                    (results.path / name).symlink_to("/dev/full")
            process.send_signal(signal.SIGCONT)
            if draft.startswith("checkpoint"):
                process.terminate()
            told = process.communicate(timeout=PATIENCE)[1]
        finally:
            process.kill()
    assert process.returncode == 4 and ".h5: No space left on device" in told
    assert [frame["step"] for frame in listed_frames(results.path)] == results.steps
    assert (results.path / "checkpoint.h5").read_bytes() == checkpoint


def test_maps_that_find_no_room_cost_no_step(faceflux):
    deck = changed(TUBE, output={"maps": {"fields": ["density"], "cell_size": 0.01, "format": "asc"}})
    deck["output"]["surfaces"] = False
    full = faceflux.run(deck, status=4, preexec_fn=limit(resource.RLIMIT_FSIZE, 30000))
    assert "density.asc" in full.process.stderr
    resumed = faceflux.run(deck, "--resume", output=full.path)
    assert "resuming from step 6" in resumed.process.stderr
    assert_same_files(resumed, faceflux.run(deck))


@pytest.mark.parametrize("first_closed", [0, 1, 2])
def test_no_message_lands_in_a_result_when_the_standard_streams_are_closed(faceflux, first_closed):
    closed = faceflux.run(TUBE, preexec_fn=lambda: os.closerange(first_closed, 3))
    assert_same_files(closed, faceflux.run(TUBE))


def without_roots_privilege():
    drop_from_bounding_set, override_permissions = 24, 1
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(drop_from_bounding_set, override_permissions, 0, 0, 0)


def test_an_unwritable_folder_gives_status_4(faceflux):
    (faceflux.folder / "locked").mkdir(mode=0o555)
    for output in ("locked", "locked/below"):
        results = faceflux.run(TUBE, output=output, status=4, preexec_fn=without_roots_privilege)
        assert f"{output}: Permission denied" in results.process.stderr
    assert "Not a directory" in faceflux.run(TUBE, output="deck.yaml/below", status=4).process.stderr


def test_running_out_of_memory_at_any_point_gives_status_4(faceflux):
    deck = changed(TUBE, mesh={"box": {"cells": [300, 300]}}, time={"steps": 1})

    def cramped(megabytes, *words):
        return faceflux(*words, status=None, preexec_fn=limit(resource.RLIMIT_AS, megabytes << 20))

    least = next(size for size in range(16, 4096, 8) if cramped(size, "--version").returncode == 0)
    failures = 0
    for megabytes in range(least + 8, least + 1000, 6):
        words = ("run", faceflux.deck(deck), "--overwrite", "--backend", "cpu", "--threads", 1)
        process = cramped(megabytes, *words)
        if process.returncode == 0:
            break
        assert process.returncode == 4 and "memory" in process.stderr, process.stderr
        failures += 1
    assert failures > 2 and process.returncode == 0


@pytest.mark.gpu
def test_a_case_too_large_for_the_gpu_gives_status_4_before_anything_is_written(faceflux):
    deck = changed(TUBE, mesh={"box": {"cells": [345, 345, 345], "shape": "tet"}})
    results = faceflux.run(deck, "--backend", "cuda", status=4)
    assert "memory" in results.process.stderr and not results.path.exists()


def test_cuda_without_a_gpu_is_an_error_and_auto_takes_the_cpu(faceflux):
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    results = faceflux.run(TUBE, "--backend", "cuda", env=hidden, status=None)
    assert results.process.returncode in (2, 4) and "cuda" in results.process.stderr.lower()
    assert not results.path.exists()
    assert faceflux.run(TUBE, env=hidden).summary["backend"] == "cpu"


def inflow(density):
    return {"type": "inflow", "density": density, "pressure": 1, "velocity": [3, 0]}


@pytest.mark.parametrize(
    ("key", "value", "place"),
    [
        ("initial.density", "0.9 - x", r"initial\.density.*\(0\.9"),
        ("initial.pressure", "sqrt(0.9 - x)", r"initial\.pressure.*\(0\.9"),
        ("boundaries.xmin", inflow("0.8 - y"), r"xmin\.density.*\(0, 0\.9"),
        ("boundaries.xmin", inflow("log(y - 2)"), r"xmin\.density.*\(0, "),
        ("boundaries.xmin", inflow({"table": [[0, 1], [77, -1]]}), r"xmin\.density.*77"),
        ("boundaries.xmin", inflow({"table": "nan.csv"}), r"nan\.csv:3"),
    ],
)
def test_a_nan_or_a_negative_density_is_refused_with_its_place(faceflux, key, value, place):
    (faceflux.folder / "nan.csv").write_text("t,density\n0,1\n1,nan\n2,1\n")
    results = faceflux.run(TUBE, settings={key: value}, status=2)
    assert re.search(place, results.process.stderr), results.process.stderr
    assert not results.path.exists()
