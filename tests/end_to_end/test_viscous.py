"""Viscosity, heat conduction, walls and steady runs of a gas, against exact solutions."""

import numpy as np
import pytest

GAS_CONSTANT, GAMMA, PRANDTL = 287.0, 1.4, 0.72
HEAT_CAPACITY = GAS_CONSTANT * GAMMA / (GAMMA - 1)
COLD = {"type": "wall", "temperature": 300}


def channel(cells=(4, 16), width=1.0, viscosity=2.0, **box):
    """Air at rest between two walls 1 apart, periodic along them."""
    sides = [["xmin", "xmax"], ["zmin", "zmax"]][: len(cells) - 1]
    to = [width, 1, width][: len(cells)]
    return {
        "mesh": {"box": {"cells": list(cells), "from": [0] * len(cells), "to": to, **box}, "periodic": sides},
        "model": {
            "name": "navier_stokes",
            "viscosity": viscosity,
            "gas_constant": GAS_CONSTANT,
            "prandtl": PRANDTL,
        },
        "initial": {"density": 1, "temperature": 300},
        "boundaries": {"ymin": COLD, "ymax": COLD},
        "time": {"steady": {"tolerance": 1e-7}, "steps": 20000},
        "output": {"fields": ["velocity", "pressure", "temperature", "vorticity", "mach"]},
    }


def heights(results):
    return results.mesh["cell_center"][:, 1]


@pytest.mark.parametrize(
    "mesh",
    [
        {},
        {"shape": "triangle", "jitter": 0.3},
        {"width": 25, "jitter": 0.3},
        {"width": 250, "shape": "triangle"},
        {"cells": (3, 16, 3), "jitter": 0.2},
        {"cells": (3, 12, 3), "shape": "tet", "width": 0.5},
    ],
    ids=[
        "quads",
        "skewed triangles",
        "thin skewed quads",
        "thin triangles",
        "skewed hexahedra",
        "tetrahedra",
    ],
)
def test_a_body_force_drives_poiseuille_flow_that_the_walls_hold_back(faceflux, mesh):
    deck = channel(**mesh)
    axes = len(deck["mesh"]["box"]["cells"])
    deck["model"]["body_force"] = [400, 0, 0][:axes]
    deck["monitors"] = {
        "walls": {
            "type": "force",
            "boundaries": ["ymin", "ymax"],
            "reference": {"velocity": [25, 0, 0][:axes]},
        }
    }
    results = faceflux.run(deck)
    y, history = heights(results), results.history
    assert results.frame()["velocity"][:, 0] == pytest.approx(400 * y * (1 - y) / (2 * 2.0), abs=0.025 * 25)
    assert results.frame()["velocity"][:, 1] == pytest.approx(0, abs=0.005 * 25)
    assert history["walls.fx_friction"][-1] == pytest.approx(400 * history["mass"][0], rel=1e-4)
    assert history["mass"][-1] == pytest.approx(history["mass"][0], rel=1e-11)


def test_an_adiabatic_wall_takes_the_recovery_temperature_of_couette_flow(faceflux):
    deck = channel()
    deck["boundaries"] = {"ymin": "wall", "ymax": {**COLD, "velocity": [100, 0]}}
    results = faceflux.run(deck)
    y, frame, rise = heights(results), results.frame(), PRANDTL * 100**2 / (2 * HEAT_CAPACITY)
    assert frame["temperature"] == pytest.approx(300 + rise * (1 - y**2), abs=0.005 * rise)
    assert frame["vorticity"][:, 2] == pytest.approx(-100, rel=1e-3)
    assert frame["mach"] == pytest.approx(
        100 * y / np.sqrt(GAMMA * GAS_CONSTANT * frame["temperature"]), abs=1e-4
    )


def test_sutherlands_law_gives_the_friction_of_hot_air(faceflux):
    deck = channel(viscosity="sutherland")
    deck["mesh"]["scale"] = 1e-5
    hot = {"type": "wall", "temperature": 600}
    deck["initial"]["temperature"] = 600
    deck["boundaries"] = {"ymin": hot, "ymax": {**hot, "velocity": [30, 0]}}
    deck["monitors"] = {
        "floor": {"type": "force", "boundaries": ["ymin"], "reference": {"velocity": [30, 0]}}
    }
    viscosity = 1.458e-6 * 600**1.5 / (600 + 110.4)  # the U.S. Standard Atmosphere's form of the law
    assert faceflux.run(deck).history["floor.fx"][-1] == pytest.approx(viscosity * 30, rel=1e-3)


def test_heat_is_conducted_through_gas_at_rest(faceflux):
    deck = channel()
    deck["boundaries"]["ymax"] = {"type": "wall", "temperature": 360}
    deck["monitors"] = {"out": {"type": "flux"}}
    results = faceflux.run(deck)
    assert results.frame()["temperature"] == pytest.approx(300 + 60 * heights(results), abs=0.02)
    assert results.history["out.ymin.energy"][-1] == pytest.approx(
        2.0 * HEAT_CAPACITY / PRANDTL * 60, rel=1e-3
    )


@pytest.mark.parametrize("viscosity", [1, 1000])
def test_a_shear_wave_decays_at_its_exact_rate_even_where_viscosity_sets_the_step(faceflux, viscosity):
    deck = channel(cells=(4, 32), viscosity=viscosity)
    deck["initial"]["velocity"] = ["sin(pi * y)", 0]
    deck["time"] = {"end": 0.5 / (viscosity * np.pi**2)}
    deck["output"]["every"] = 0
    results = faceflux.run(deck)
    exact = np.exp(-0.5) * np.sin(np.pi * heights(results))
    assert results.frame()["velocity"][:, 0] == pytest.approx(exact, abs=5e-4)


def energy_kept(faceflux, mach, low_mach):
    """Of a steady inviscid vortex array, over half a turn."""
    pressure = 1 / (GAMMA * mach**2)
    deck = {
        "mesh": {
            "box": {"cells": [24, 24], "from": [0, 0], "to": ["2 * pi", "2 * pi"]},
            "periodic": [["xmin", "xmax"], ["ymin", "ymax"]],
        },
        "model": {"name": "navier_stokes", "viscosity": 1e-9},
        "initial": {
            "density": 1,
            "velocity": ["sin(x) * cos(y)", "-cos(x) * sin(y)"],
            "pressure": f"{pressure} + (cos(2 * x) + cos(2 * y)) / 4",
        },
        "numerics": {"low_mach": low_mach},
        "time": {"end": 3},
        "output": {"every": 0},
        "monitors": {"all": {"type": "integral"}},
    }
    energy = faceflux.run(deck).history["all.kinetic_energy"]
    return energy[-1] / energy[0]


def test_the_low_mach_correction_keeps_damping_from_growing_as_the_flow_slows(faceflux):
    fast, slow, uncorrected = (
        1 - energy_kept(faceflux, *case) for case in [(0.3, True), (0.05, True), (0.05, False)]
    )
    assert 0 < slow < 1.5 * fast
    assert uncorrected > 5 * slow
