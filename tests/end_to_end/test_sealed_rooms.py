"""A steady run keeps what a room holds if nothing can enter or leave it."""

import itertools
import subprocess

import numpy as np
import pytest
from conftest import PROGRAM
from gas_theory import GAMMA
from test_baffles import grid
from test_ranks import assert_as_one_process

STEADY = {
    "time": {"steady": True, "steps": 30000},
    "monitors": {
        "left": {"type": "integral", "where": "x < 1"},
        "right": {"type": "integral", "where": "x > 1"},
        "all": {"type": "integral"},
    },
}
BOX = {"box": {"cells": [6, 4], "to": [2, 1], "shape": "triangle", "jitter": 0.4}}
EULER = {"name": "euler", "gas_constant": 1}
VISCOUS = {"name": "navier_stokes", "viscosity": 0.05, "gas_constant": 1}
SCALAR = {"name": "transport", "velocity": [0, 0], "diffusivity": 0.1}
UNEVEN = {"density": "1 + y", "pressure": "if(x < 0.5, 3, 1)"}
ISOTHERMAL = {"type": "wall", "temperature": 1}
OUTLET = {"right": {"type": "outlet", "pressure": 1.1}}


def run(faceflux, **deck):
    return faceflux.run(STEADY | deck, "--threads", 1)


def two_rooms(faceflux, model, wall, initial=UNEVEN, **boundaries):
    return {
        "mesh": grid(faceflux, {"screen": [((4, 0), (4, 4))]}, triangles=True),
        "model": model,
        "initial": initial,
        "boundaries": {"screen": wall, "default": wall, **boundaries},
    }


def assert_kept(results, *columns):
    for column in columns:
        assert results.history[column][-1] == pytest.approx(results.history[column][0], rel=1e-10), column


@pytest.mark.parametrize("model", [EULER, VISCOUS], ids=["euler", "navier_stokes"])
def test_a_closed_gas_ends_at_the_pressure_of_its_energy(faceflux, model):
    results = run(faceflux, mesh=BOX, model=model, initial=UNEVEN, boundaries={"default": "slip_wall"})
    mass, energy = results.history["all.density"][0], results.history["all.energy"][0]
    assert results.frame()["pressure"] == pytest.approx((GAMMA - 1) * energy / 2, rel=1e-4)
    assert results.frame()["density"] == pytest.approx(mass / 2, rel=1e-3)


def test_a_periodic_gas_keeps_its_momentum(faceflux):
    mesh = BOX | {"periodic": [["xmin", "xmax"], ["ymin", "ymax"]]}
    results = run(faceflux, mesh=mesh, model=VISCOUS, initial=UNEVEN | {"velocity": ["y", 0]})
    assert_kept(results, "all.density", "all.momentum_x", "all.energy")


def test_layers_of_inviscid_gas_at_rest_are_steady(faceflux):
    initial = {"density": "1 + y", "pressure": 1}
    results = run(faceflux, mesh=BOX, model=EULER, initial=initial, boundaries={"default": "slip_wall"})
    assert results.frame()["density"] == pytest.approx(results.frame(0)["density"], rel=1e-12)


def test_each_room_keeps_its_mass_and_energy(faceflux):
    results = run(faceflux, **two_rooms(faceflux, EULER, "slip_wall"))
    assert_kept(results, "left.density", "left.energy", "right.density", "right.energy")


@pytest.mark.parametrize("numerics", [{}, {"integrator": "multistage"}, {"order": 1}])
def test_two_stirred_rooms_keep_their_masses(faceflux, numerics):
    deck = two_rooms(faceflux, VISCOUS, ISOTHERMAL, roof=ISOTHERMAL | {"velocity": [0.1, 0]})
    assert_kept(run(faceflux, **deck, numerics=numerics), "left.density", "right.density")


def test_a_room_beside_an_open_one_ends_with_its_motion_as_heat(faceflux):
    initial = UNEVEN | {"velocity": ["if(x < 1, 0.5, 0)", 0]}
    history = run(faceflux, **two_rooms(faceflux, VISCOUS, "wall", initial, **OUTLET)).history
    assert history["left.density"][-1] == pytest.approx(1.5, rel=1e-10)
    assert history["left.pressure"][-1] == pytest.approx(2 + (GAMMA - 1) * 1.5 * 0.5**2 / 2, rel=1e-10)
    assert history["right.pressure"][-1] == pytest.approx(1.1, rel=1e-4)


def test_a_cooled_room_beside_an_open_one_keeps_its_mass(faceflux):
    assert_kept(run(faceflux, **two_rooms(faceflux, VISCOUS, ISOTHERMAL, **OUTLET)), "left.density")


def test_the_inside_of_a_hollow_body_does_not_slow_the_flow_around_it(faceflux):
    corners = [(4, 3), (7, 3), (7, 5), (4, 5), (4, 3)]
    mesh = grid(faceflux, {"shell": list(itertools.pairwise(corners))}, (12, 8), (3, 2))

    def steps(mach):
        model, initial = VISCOUS | {"viscosity": 0.1 * mach}, {"mach": mach, "density": 1, "pressure": 1}
        boundaries = {"shell": "wall", "default": "farfield"}
        return run(faceflux, mesh=mesh, model=model, initial=initial, boundaries=boundaries).steps[-1]

    assert steps(0.001) < 2 * steps(0.1)  # with one step for all, sound would make it a hundred times


@pytest.mark.parametrize("side", ["wall", "outflow"])
@pytest.mark.parametrize("start", ["if(x < 0.5, 1, 0)", "if(x < 0.5, -1, 0)", "if(x < 0.5, 1, -2)", "x - 1"])
def test_a_scalar_diffuses_to_its_mean(faceflux, start, side):
    initial = {"concentration": start}
    results = run(faceflux, mesh=BOX, model=SCALAR, initial=initial, boundaries={"default": side})
    mean = results.history["all.concentration"][0] / 2
    assert results.frame()["concentration"] == pytest.approx(mean, abs=1e-7)


def test_a_scalar_is_kept_beside_a_room_that_fills(faceflux):
    source = {"type": "value", "concentration": 5}
    results = run(faceflux, **two_rooms(faceflux, SCALAR, "wall", {"concentration": "x"}, right=source))
    assert np.unique(results.frame()["concentration"].round(3)).tolist() == [0.5, 5]


@pytest.mark.parametrize("case", ["one room", "two rooms", "one open", "joined by a periodic pair"])
@pytest.mark.parametrize(
    "time",
    [{"steady": {"method": "explicit"}, "steps": 10}, {"steady": {"tolerance": 1e-30}, "steps": 2}],
    ids=["explicit", "default"],
)
def test_ranks_find_the_same_rooms(faceflux, case, time):
    if "MPI: yes" not in subprocess.run([PROGRAM, "--version"], capture_output=True, text=True).stdout:
        pytest.skip("built without MPI")
    wall = "wall" if case == "one open" else ISOTHERMAL
    deck = two_rooms(faceflux, VISCOUS, wall, **(OUTLET if case == "one open" else {}))
    if case == "one room":
        del deck["boundaries"]["screen"]
    if case == "joined by a periodic pair":
        deck["mesh"]["periodic"] = [["left", "right"]]
    assert_as_one_process(faceflux, STEADY | deck | {"time": time}, 5, statuses=(1,))
