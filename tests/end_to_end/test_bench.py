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
