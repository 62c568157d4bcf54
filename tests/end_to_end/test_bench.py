"""What `faceflux bench` measures. Its figures are not judged."""

import json
import os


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
