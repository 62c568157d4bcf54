"""The implicit method for steady gas flow: its answers, its steps, and what it says when there is none."""

import numpy as np
import pytest
from conftest import ROOT
from made_meshes import write_mesh
from small_cases import CHANNEL, EXPLICIT_CHANNEL, PLUME, changed, contents
from steady_cases import karman_trefftz

from faceflux.files import read_csv

AIRFOIL = ROOT / "inputs" / "airfoil.yaml"
COOL_WALL = {"type": "wall", "temperature": 300}
CAVITY = {
    "mesh": {"box": {"cells": [12, 12]}},
    "model": {"name": "navier_stokes", "viscosity": 0.4},
    "initial": {"density": 1.2, "temperature": 300},
    "boundaries": {"ymax": {**COOL_WALL, "velocity": [34, 0]}, "default": COOL_WALL},
    "time": {"steady": {"tolerance": 1e-9}},
}


def greatest_residual(results):
    return np.max([rows for name, rows in results.history.items() if name.startswith("residual_")], axis=0)


def bump(faceflux, mach):
    def place(points):
        x, y = 3 * points[:, 0], points[:, 1]
        return np.column_stack([x, y + 0.08 * (1 - y) * np.exp(-12 * (x - 1.5) ** 2)])

    return {
        "mesh": write_mesh(faceflux.folder / "bump.su2", "quad", [48, 12], place, np.random.default_rng(0)),
        "model": "euler",
        "initial": {"mach": mach, "pressure": 1e5, "temperature": 300},
        "boundaries": {"xmin": "farfield", "xmax": "farfield", "default": "slip_wall"},
        "time": {"steady": {"tolerance": 1e-9}},
    }


@pytest.mark.parametrize("case", [0.05, 0.75, 1.8, "cavity"])
def test_both_methods_find_one_state_and_the_implicit_one_in_a_small_share_of_the_steps(faceflux, case):
    deck = CAVITY if case == "cavity" else bump(faceflux, case)
    implicit, explicit = faceflux.run(deck), faceflux.run(deck, settings={"time.steady.method": "explicit"})
    for name in ("density", "velocity", "pressure"):
        theirs = explicit.frame()[name]
        assert implicit.frame()[name] == pytest.approx(theirs, abs=1e-4 * np.ptp(theirs))
    assert 40 * implicit.steps[-1] < explicit.steps[-1]


def test_a_run_stops_at_the_first_step_under_its_tolerance(faceflux):
    met = greatest_residual(faceflux.run(CAVITY)) <= 1e-9
    assert met[-1] and not met[:-1].any()


def test_a_transonic_shock_has_no_train_of_wiggles(faceflux):
    """Behind a shock on a curved wall the pressure does fall a little, so it may turn twice."""
    surface = read_csv(faceflux.run(AIRFOIL).path / "wing.csv")
    upper = np.flatnonzero((surface["y"] > 0) & (surface["x"] > 0.3) & (surface["x"] < 0.9))
    cp = surface["cp"][upper[np.argsort(surface["x"][upper])]]
    rises = np.diff(cp)
    shock = rises.argmax()
    jump = rises[shock - 1 : shock + 2].sum()
    assert jump > 1 and -np.minimum(rises[shock:], 0).sum() < 0.04 * jump


@pytest.mark.parametrize(("mach", "angle"), [(0.01, 10), (1, 0), (6, 30), (20, 20)])
def test_an_airfoil_converges_from_an_impulsive_start(faceflux, mach, angle):
    results = faceflux.run(AIRFOIL, settings={"initial.mach": mach, "initial.angle_of_attack": angle})
    assert results.steps[-1] <= 15


def test_gas_that_leaves_a_wall_at_a_corner_still_presses_on_it(faceflux):
    """Prandtl and Meyer's turn of 20 degrees from Mach 5 leaves 4,177 Pa, in a wedge a few cells thick."""

    def place(points):
        x, y = 2 * points[:, 0] - 0.5, points[:, 1]
        return np.column_stack([x, y - np.tan(np.radians(20)) * np.maximum(x, 0)])

    deck = {
        "mesh": write_mesh(faceflux.folder / "corner.su2", "quad", [64, 32], place, np.random.default_rng(0)),
        "model": "euler",
        "initial": {"mach": 5, "pressure": 1e5, "temperature": 300},
        "boundaries": {"ymin": "slip_wall", "default": "farfield"},
        "time": {"steady": True},
        "monitors": {"wall": {"type": "force", "boundaries": ["ymin"]}},
    }
    wall = read_csv(faceflux.run(deck).path / "wall.csv")
    behind = wall["pressure"][wall["x"] > 0]
    assert behind == pytest.approx(4177, rel=0.45) and behind[0] == pytest.approx(4177, rel=0.25)


def test_refining_takes_under_twice_the_steps_and_a_coarse_start_saves_some(faceflux):
    settings = {"time.steady.tolerance": 1e-9}  # three steps are too few to give a ratio
    coarse = faceflux.run(AIRFOIL, settings=settings)
    fine = faceflux.run(AIRFOIL, settings=settings | {"mesh.refine": 1})
    warm = faceflux.run(AIRFOIL, settings=settings | {"mesh.refine": 1, "initial.from": str(coarse.path)})
    assert warm.steps[-1] < fine.steps[-1] < 2 * coarse.steps[-1]
    assert warm.history["wing.cl"][-1] == pytest.approx(fine.history["wing.cl"][-1], rel=1e-4)


def test_a_start_from_a_nearby_angle_saves_steps(faceflux):
    first = faceflux.run(AIRFOIL)
    saved = 0
    for angle in (1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.75, 2):
        settings = {"initial.angle_of_attack": angle}
        cold = faceflux.run(AIRFOIL, settings=settings)
        warm = faceflux.run(AIRFOIL, settings=settings | {"initial.from": str(first.path)})
        saved += cold.steps[-1] - warm.steps[-1]
        assert warm.history["wing.cl"][-1] == pytest.approx(cold.history["wing.cl"][-1], rel=1e-4)
    assert saved > 0


@pytest.mark.parametrize("mach", [0.02, 0.3])
def test_wall_cells_of_aspect_a_million_give_the_forces_of_ordinary_ones(faceflux, mach):
    def forces(aspect):
        deck = {
            "mesh": karman_trefftz(faceflux.folder / "airfoil.su2", 0.08, 0.03, "quad", aspect, around=64)[0],
            "model": {"name": "navier_stokes", "viscosity": {"reynolds": 500, "length": 1}},
            "initial": {"mach": mach, "angle_of_attack": 2, "pressure": 1e5, "temperature": 300},
            "boundaries": {"airfoil": "wall", "farfield": "farfield"},
            "time": {"steady": True, "steps": 60},
            "monitors": {"body": {"type": "force", "boundaries": ["airfoil"]}},
        }
        history = faceflux.run(deck).history
        return history["body.cd"][-1], history["body.cl"][-1]

    assert forces(1e6) == pytest.approx(forces(20), rel=0.01, abs=0.003)


@pytest.mark.parametrize(("length", "density"), [(1e-9, 1e-20), (1e15, 1e10)])
def test_the_floats_of_the_matrix_hold_any_units(faceflux, length, density):
    plain = bump(faceflux, 0.5) | {"output": {"fields": ["mach"]}}
    scaled = changed(plain, mesh={"file": plain["mesh"], "scale": length})
    scaled["initial"] = {"mach": 0.5, "density": density, "pressure": 1e8 * density}
    assert faceflux.run(scaled).frame()["mach"] == pytest.approx(
        faceflux.run(plain).frame()["mach"], rel=1e-6
    )


def test_a_flow_with_no_steady_state_stalls_and_says_so_and_resumes(faceflux):
    """Adiabatic walls keep all the lid's work."""
    deck = changed(CAVITY, boundaries={"ymax": {"type": "wall", "velocity": [34, 0]}, "default": "wall"})
    whole = faceflux.run(deck, output="whole", status=1)
    last, residual = whole.steps[-1], greatest_residual(whole)
    assert whole.summary["status"] == "unconverged" and "have not halved" in whole.process.stderr
    assert residual[-100:].min() >= residual[-101] / 2

    for limit in (17, last - 30, 100000):  # marching and between marches
        broken = faceflux.run(deck, "--resume", output="broken", settings={"time.steps": limit}, status=1)
    broken.assert_same_bits(whole)
    assert faceflux.run(deck, "--resume", output="whole", status=1).steps[-1] >= last + 100


def test_an_insulated_gas_keeps_its_energy(faceflux):
    """Couette flow between adiabatic walls warms by a millionth in the time that it takes to form."""
    deck = {
        "mesh": {"box": {"cells": [4, 16]}, "periodic": [["xmin", "xmax"]]},
        "model": {"name": "navier_stokes", "viscosity": 0.01},
        "initial": {"pressure": 1e5, "temperature": 300},
        "boundaries": {"ymin": "wall", "ymax": {"type": "wall", "velocity": [0.1, 0]}},
        "time": {"steady": True},
        "output": {"fields": ["velocity", "temperature"]},
    }
    frame = faceflux.run(deck).frame()
    assert frame["temperature"] == pytest.approx(300, abs=1e-3)
    assert np.sort(frame["velocity"][:, 0])[::4] == pytest.approx(0.1 * (np.arange(16) + 0.5) / 16, abs=1e-5)


def test_buoyant_flow_in_a_closed_box_carries_the_heat_of_de_vahl_davis(faceflux):
    """At a Rayleigh number of 1e5 the Nusselt number is 4.519 (Int. J. Numer. Meth. Fluids 3, 1983)."""
    viscosity = 1.1766 * (9.81 * 0.01 * 0.71 / 1e5) ** 0.5
    hot, cold = ({"type": "wall", "temperature": 300 + by} for by in (1.5, -1.5))
    deck = {
        "mesh": {"box": {"cells": [48, 48]}},
        "model": {"name": "navier_stokes", "prandtl": 0.71, "viscosity": viscosity, "body_force": [0, -9.81]},
        "initial": {"pressure": 101325, "temperature": 300},
        "boundaries": {"xmin": hot, "xmax": cold, "default": "wall"},
        "time": {"steady": True, "steps": 10},
        "monitors": {"heat": {"type": "flux", "boundaries": ["xmax"]}},
    }
    conducted = 3 * viscosity * 3.5 * 287.058 / 0.71
    assert faceflux.run(deck).history["heat.xmax.energy"][-1] / conducted == pytest.approx(4.519, rel=0.03)


def test_a_long_ramp_is_followed_to_its_end(faceflux):
    ramp = {"type": "farfield", "pressure": {"table": [[0, 1], [2000, 1.1]]}}
    results = faceflux.run(changed(CHANNEL, boundaries={"ymin": "slip_wall", "default": ramp}))
    at_once = faceflux.run(
        changed(CHANNEL, boundaries={"ymin": "slip_wall", "default": ramp | {"pressure": 1.1}})
    )
    assert 2000 < results.steps[-1] < 2010
    assert results.frame()["pressure"] == pytest.approx(at_once.frame()["pressure"], rel=1e-4)


def test_an_explicit_run_goes_on_implicitly(faceflux):
    faceflux.run(EXPLICIT_CHANNEL, output="out", settings={"time.steps": 30}, status=1)
    results = faceflux.run(CHANNEL, "--resume", output="out")
    assert 30 < results.steps[-1] < 35 and results.summary["changes"][0]["key"] == "time.steady.method"


def test_the_keys_of_explicit_steps_change_nothing(faceflux):
    plain, with_keys = (
        faceflux.run(CHANNEL),
        faceflux.run(changed(CHANNEL, numerics={"cfl": 0.1, "integrator": "rk3"})),
    )
    with_keys.assert_same_bits(plain)
    assert contents(plain.path).keys() == contents(with_keys.path).keys()


def test_only_a_gas_has_a_method(faceflux):
    told = faceflux.run(changed(PLUME, time={"steady": {"method": "implicit"}}), status=2).process.stderr
    assert "method" in told and "transport" in told


def test_a_room_that_only_explicit_steps_keep_takes_them_and_says_so(faceflux):
    deck = changed(CAVITY, boundaries={"default": "wall"}, time={"steady": {"method": "implicit"}})
    results = faceflux.run(deck)
    assert "explicit all the same" in results.process.stderr and results.steps[-1] % 10 == 0
