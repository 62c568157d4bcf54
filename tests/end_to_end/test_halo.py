"""The solver's work on ranks that small cases do not reach: tiles that overlap the exchange, and the like."""

import os

import numpy as np
import pytest
from case_matrix import CASES
from small_cases import FLOOD, TUBE, changed
from test_ranks import ON_CPU, assert_as_one_process, assert_told_once, built_with_mpi, on_ranks  # noqa: F401

BACKENDS = ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)]
LONG = {
    "euler-triangle-jittered": [400, 12],
    "euler-tet-jittered": [100, 4, 4],
    "navier_stokes-hex-shuffled": [240, 6, 6],
}


def long_case(name):
    """So long that most tiles are far from where the ranks meet."""
    deck = changed(CASES[name], time={"steps": 4})
    cells = LONG[name]
    deck["mesh"]["box"] |= {"cells": cells, "to": [cells[0] / cells[1], 1, 1][: len(cells)]}
    return deck


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("name", LONG)
def test_interior_tiles_run_while_the_halo_travels(faceflux, name, backend):
    assert_as_one_process(faceflux, long_case(name), 2, ("--backend", backend, "--threads", 1))


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("method", ["thrust", "atomic"])
@pytest.mark.parametrize(
    "deck",
    [long_case("euler-tet-jittered"), changed(FLOOD, mesh={"box": {"cells": [2, 1]}})],
    ids=["long", "an-empty-rank"],
)
def test_the_other_sums_agree_to_round_off(faceflux, deck, method, backend):
    if method == "thrust" and "cuda" not in faceflux("--version").stdout:
        pytest.skip("built without the CUDA Toolkit, which holds Thrust")
    arguments = ("--backend", backend, "--threads", 1)
    ours = on_ranks(faceflux, 3).run(deck, *arguments, output="out", settings={"numerics.reduce": method})
    theirs = faceflux.run(deck, *ON_CPU).frame()
    for name, values in ours.frame().items():
        np.testing.assert_allclose(values, theirs[name], rtol=1e-9, atol=1e-10, err_msg=name)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_step_that_is_too_long_on_one_rank_is_taken_again_on_all(faceflux, backend):
    gate = {"type": "wall", "until": 0.01, "then": {"type": "level", "level": 30}}
    deck = changed(FLOOD, boundaries={"xmax": gate, "default": "wall"}, time={"steps": 12})
    ours, _ = assert_as_one_process(faceflux, deck, 3, ("--backend", backend, "--threads", 1))
    assert ours.history["time"][-1] > 0.01


def test_a_region_needs_a_cell_on_one_rank_only(faceflux):
    corner = {"corner": {"type": "integral", "where": "x + y < 0.2"}}
    assert_as_one_process(faceflux, changed(TUBE, monitors=corner), 4)
    nowhere = changed(TUBE, monitors={"corner": {"type": "integral", "where": "x + y < 0"}})
    refused = on_ranks(faceflux, 4).run(nowhere, *ON_CPU, output="out", status=2)
    assert_told_once(refused.process, "no cell's centre")


def test_ranks_share_the_cores_that_they_may_use(faceflux):
    unset = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    count = 2
    ours = on_ranks(faceflux, count).run(long_case("euler-triangle-jittered"), "--backend", "cpu", env=unset)
    assert int(ours.summary["device"].split()[0]) <= max(1, len(os.sched_getaffinity(0)) // count)
