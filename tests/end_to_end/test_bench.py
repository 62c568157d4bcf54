"""What `faceflux bench` measures. Its figures are not judged."""

import json
import os

import pytest


def test_the_reductions_are_timed_on_the_back_end_and_threads_asked_for(faceflux):
    many_threads = os.environ | {"OMP_NUM_THREADS": "3"}
    process = faceflux("bench", "reduce", "--backend", "cpu", "--threads", 1, "--json", env=many_threads)
    assert json.loads(process.stdout)["device"] == "CPU, threads: 1"


def test_the_reductions_are_not_timed_on_the_cpu_in_place_of_a_missing_gpu(faceflux):
    no_gpu = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    process = faceflux("bench", "reduce", "--backend", "cuda", status=2, env=no_gpu)
    assert "--backend cpu" in process.stderr and not process.stdout


def test_steady_cases_converge_and_those_without_data_are_named(faceflux):
    no_data = {name: value for name, value in os.environ.items() if name != "FACEFLUX_DATA"}
    process = faceflux("bench", "steady", "--backend", "cpu", "--json", env=no_data)
    cases = json.loads(process.stdout)["cases"]
    assert [(case["name"], case["cells"], case["converged"]) for case in cases] == [
        ("cavity", 4096, True),
        ("cavity", 16384, True),
    ]
    assert "airfoil is left out" in process.stderr and "FACEFLUX_DATA" in process.stderr


SMALL_FLOOD = ("--backend", "cpu", "--threads", 1, "--set", "mesh.box.cells=[64, 32]")


def test_floods_run_to_their_ends_and_leave_no_files(faceflux, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    process = faceflux("bench", "floods", *SMALL_FLOOD, "--json", env=os.environ | {"TMPDIR": str(scratch)})
    cases = json.loads(process.stdout)["cases"]
    assert {case["name"]: case["time"] for case in cases} == {
        "dry-first-order": 60,
        "dry": 60,
        "wet-first-order-single": 30,
        "wet-first-order": 30,
        "wet-single": 30,
        "wet": 30,
    }
    for case in cases:
        assert list(case["seconds"]) == ["loop", "set_up", "checkpoint", "whole"]
        scaled = {part: seconds * 1e6 / (64 * 32) for part, seconds in case["seconds"].items()}
        assert case["seconds_per_million_cells"] == pytest.approx(scaled)
    assert not list(scratch.iterdir())


def test_one_flood_runs_alone_by_its_name(faceflux):
    lines = faceflux("bench", "wet-single", *SMALL_FLOOD).stdout.splitlines()
    assert [line.split()[0] for line in lines[2:]] == ["case", "wet-single"]


def test_a_flood_that_fails_says_why_and_leaves_no_files(faceflux, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    there = os.environ | {"TMPDIR": str(scratch)}
    process = faceflux("bench", "dry", *SMALL_FLOOD, "--set", "model.manning=-1", status=2, env=there)
    assert "manning" in process.stderr and not list(scratch.iterdir())
