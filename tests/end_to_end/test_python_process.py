"""The Python package within its process: signals, progress, threads, forks, leaks and MPI."""

import io
import os
import signal
import subprocess
import sys
import threading
import time

import pytest
from conftest import PROGRAM, ROOT, Results
from small_cases import CHANNEL, FLOOD, TUBE, changed
from test_ranks import MPIRUN

import faceflux as ff
from faceflux import progress

ENDLESS = changed(TUBE, time={"end": 1e9}, output={"every": 0})
pytestmark = pytest.mark.filterwarnings("ignore:the results may take")


def python(script, folder, launcher=(), **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "python"), "FACEFLUX_PROGRAM": str(PROGRAM)}
    process = subprocess.run(
        [*launcher, sys.executable, "-B", "-W", "error::UserWarning", "-c", script],
        cwd=folder,
        env=environment | variables,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert process.returncode == 0 and not process.stderr, process.stdout + process.stderr
    return process.stdout


def signal_when(is_ready, number=signal.SIGINT):
    def wait_and_send():
        deadline = time.monotonic() + 60
        while not is_ready() and time.monotonic() < deadline:
            time.sleep(0.01)
        os.kill(os.getpid(), number)

    threading.Thread(target=wait_and_send).start()


def has_stepped(folder):
    return lambda: (folder / "history.csv").exists() and ff.open(folder).history.rows > 2


@pytest.fixture(autouse=True)
def with_python_s_own_ctrl_c():
    """A job in the background of a shell starts with it ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


def test_ctrl_c_leaves_a_checkpoint_from_which_a_run_resumes_to_the_same_bits(tmp_path):
    signal_when(has_stepped(tmp_path / "out"))
    with pytest.raises(KeyboardInterrupt):
        ff.run(ENDLESS, tmp_path / "out")
    stopped = ff.open(tmp_path / "out").summary
    assert stopped["status"] == "interrupted"
    further = {"time.steps": stopped["steps"] + 3}
    resumed = ff.run(ENDLESS, tmp_path / "out", set=further, resume=True)
    whole = ff.run(ENDLESS, tmp_path / "whole", set=further)
    assert resumed.frames[-1]["density"].tobytes() == whole.frames[-1]["density"].tobytes()


def test_ctrl_c_leaves_a_simulation_usable(tmp_path):
    with ff.Simulation(ENDLESS, tmp_path) as simulation:
        signal_when(has_stepped(tmp_path))
        with pytest.raises(KeyboardInterrupt):
            simulation.advance_to(1e8)
        assert (tmp_path / "checkpoint.h5").exists()
        steps = simulation.steps
        simulation.step(2)
        assert simulation.steps == steps + 2


def test_a_handler_stops_a_run_only_by_raising(tmp_path):
    heard = []

    def count_then_leave(number, _frame):
        heard.append(number)
        if len(heard) == 2:
            sys.exit("enough")

    before = signal.signal(signal.SIGUSR1, count_then_leave)
    signal_when(has_stepped(tmp_path), signal.SIGUSR1)
    signal_when(lambda: heard, signal.SIGUSR1)
    with pytest.raises(SystemExit, match="enough"):
        ff.run(ENDLESS, tmp_path)
    assert signal.signal(signal.SIGUSR1, before) is count_then_leave
    assert ff.open(tmp_path).status == "interrupted"


def test_a_second_thread_is_refused_while_the_first_steps(tmp_path):
    refusals = []

    def is_refused():
        if has_stepped(tmp_path)():
            for use in (simulation.step, simulation.close):
                refusals.append(pytest.raises(ff.UsageError, use).match("busy"))
        return refusals

    with ff.Simulation(ENDLESS, tmp_path) as simulation:
        signal_when(is_refused)
        with pytest.raises(KeyboardInterrupt):
            simulation.run()
    assert refusals == [True, True]


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.mark.parametrize("stream", [io.StringIO, Notebook])
def test_a_long_run_shows_its_progress(stream, monkeypatch, tmp_path):
    monkeypatch.setattr(progress, "SILENT_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", shown := stream())
    signal_when(lambda: "evaluations/s" in shown.getvalue())
    with pytest.raises(KeyboardInterrupt):
        ff.run(ENDLESS, tmp_path)
    assert "euler on 96 cells" in shown.getvalue().splitlines()[0]
    assert ("\rstep " if stream is Notebook else "\nstep ") in shown.getvalue()


def test_a_quiet_run_shows_none(monkeypatch, tmp_path, capfd):
    monkeypatch.setattr(progress, "SILENT_SECONDS", 0)
    ff.run(TUBE, tmp_path / "quiet", quiet=True)
    assert capfd.readouterr().err == ""
    ff.run(TUBE, tmp_path / "loud")
    assert "step " in capfd.readouterr().err


def test_simulations_in_threads_and_forks_have_the_same_bits(tmp_path):
    deck = changed(TUBE, mesh={"box": {"cells": [200, 200]}}, time={"steps": 2})
    script = f"""
import faceflux, multiprocessing, concurrent.futures as futures
def density(_):
    with faceflux.Simulation({deck}, backend="cpu", threads=2) as simulation:
        simulation.run()
        return simulation.field("density").tobytes()
first = density(0)
with futures.ThreadPoolExecutor(2) as pool:
    assert set(pool.map(density, range(2))) == {{first}}
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.map(density, [0]) == [first]"""
    python(script, tmp_path, OMP_NUM_THREADS="2")


def test_a_thousand_simulations_leak_nothing(tmp_path):
    small = {"mesh": {"box": {"cells": [4, 4]}}}
    script = f"""
import ctypes, gc, os, sys, faceflux
class Heap(ctypes.Structure):
    _fields_ = [("counts", ctypes.c_size_t * 10)]
libc = ctypes.CDLL(None)
libc.mallinfo2.restype = Heap
def held():
    counts = libc.mallinfo2().counts
    mapped, in_use = counts[4], counts[7]
    descriptors, threads = len(os.listdir("/proc/self/fd")), len(os.listdir("/proc/self/task"))
    return mapped + in_use, sys.getallocatedblocks(), descriptors, threads
def simulate(count):
    for i in range(count):
        output = {{"output": "out", "overwrite": True}} if i % 50 < 2 else {{}}
        simulation = faceflux.Simulation([{TUBE | small}, {FLOOD | small}][i % 2], backend="cpu", **output)
        simulation.step(2)
        simulation.set("numerics.cfl", 0.5)
        simulation.set_field("velocity", simulation.field("velocity"))
        if i % 3:
            simulation.close()
        del simulation
        if i % 10 == 0:
            try:
                faceflux.Simulation({TUBE}, set={{"boundaries.nowhere": "wall"}})
            except faceflux.InputError:
                pass
simulate(100)
gc.collect()
before = held()
simulate(1000)
gc.collect()
print(*(now - then for now, then in zip(held(), before)))"""
    printed = python(script, tmp_path, GLIBC_TUNABLES="glibc.malloc.tcache_count=0")  # which counts as in use
    heap, objects, descriptors, threads = map(int, printed.split())
    assert heap < 24 * 1000 and objects < 500  # less than the smallest block for each
    assert descriptors == threads == 0


def test_on_ranks_each_has_whole_fields_in_the_mesh_s_order(faceflux):
    pytest.importorskip("mpi4py")
    if "MPI: yes" not in faceflux("--version").stdout:
        pytest.skip("built without MPI")
    deck = changed(CHANNEL, mesh={"box": {"cells": [8, 6], "shuffle": True}}, time={"steps": 6})
    script = f"""
import faceflux, numpy
from mpi4py import MPI
def simulate(comm):
    with faceflux.Simulation({deck}, backend="cpu", comm=comm) as simulation:
        x = simulation.field("cell_center")[:, 0]
        simulation.set_fields(density=1 + x, velocity=[0.3, 0.1])
        simulation.step(3)
        seen = [x, simulation.field("velocity"), simulation.history["mass"]]
        for side in ("xmin", "ymin"):
            seen += [simulation.surface(side, "pressure"), simulation.surface(side, "face_center")]
        return [(it.shape, it.tobytes()) for it in seen]
assert simulate(MPI.COMM_WORLD) == simulate(None)
results = faceflux.run({deck}, "ranks", backend="cpu", comm=MPI.COMM_WORLD)
assert results.summary["ranks"] == 3
left_open = faceflux.Simulation({deck}, backend="cpu", comm=MPI.COMM_WORLD)"""
    python(script, faceflux.folder, [*MPIRUN, "-n", "3"])
    Results(faceflux.folder / "ranks").assert_same_bits(faceflux.run(deck))
