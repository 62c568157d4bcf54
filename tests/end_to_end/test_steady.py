"""Steady runs of a gas: convergence at any Mach number, inlets and outlets, and forces."""

import subprocess

import numpy as np
import pytest
from conftest import ROOT

from faceflux.files import read_csv

AIRFOIL, CYLINDER = ROOT / "inputs" / "airfoil.yaml", ROOT / "inputs" / "cylinder.msh"


def duct(back_pressure, **initial):
    return {
        "mesh": {"box": {"cells": [20, 3], "from": [0, 0], "to": [2, 0.3]}},
        "model": {"name": "euler", "gas_constant": 287},
        "initial": {"pressure": 1e5, "temperature": 300, **initial},
        "boundaries": {
            "xmin": {"type": "inlet", "total_pressure": 1e5, "total_temperature": 300},
            "xmax": {"type": "outlet", "pressure": back_pressure},
            "default": "slip_wall",
        },
        "time": {"steady": {"tolerance": 1e-8}, "steps": 2000},
        "output": {"fields": ["mach", "temperature"]},
    }


@pytest.mark.parametrize("mach", [0.01, 0.1, 0.7])
@pytest.mark.parametrize("initial", [{}, {"mach": 0.5, "temperature": 200}, {"mach": 0.05, "pressure": 5e4}])
def test_a_duct_reaches_isentropic_flow_from_any_start_and_at_any_speed(faceflux, mach, initial):
    cooling = 1 / (1 + 0.2 * mach**2)
    frame = faceflux.run(duct(1e5 * cooling**3.5, **initial)).frame()
    assert frame["mach"] == pytest.approx(mach, rel=1e-3)
    assert frame["temperature"] == pytest.approx(300 * cooling, rel=1e-4)


def test_an_inlet_sends_the_gas_in_its_direction(faceflux):
    deck = duct(99000)
    deck["mesh"]["periodic"] = [["ymin", "ymax"]]
    del deck["boundaries"]["default"]
    deck["boundaries"]["xmin"]["direction"] = [4, 3]
    velocity = faceflux.run(deck, settings={"output.fields": ["velocity"]}).frame()["velocity"]
    assert velocity[:, 1] / velocity[:, 0] == pytest.approx(0.75, rel=1e-5)


def test_a_run_that_starts_from_its_solution_has_converged(faceflux):
    deck = duct(1e5, mach=0.3, angle_of_attack=20)
    deck["mesh"]["box"].update(shape="triangle", jitter=0.3)
    deck["boundaries"] = {"default": "farfield"}
    assert faceflux.run(deck).summary["status"] == "converged"


def test_neither_steps_nor_drag_depend_on_the_mach_number_of_slow_flow(faceflux):
    def run(mach):
        deck = {
            "mesh": {"file": str(CYLINDER)},
            "model": {"name": "navier_stokes", "viscosity": {"reynolds": 20, "length": 1}},
            "initial": {"mach": mach, "pressure": 1e5, "temperature": 300},
            "boundaries": {"cylinder": "wall", "farfield": "farfield"},
            "time": {"steady": {"tolerance": 1e-3}, "steps": 3000},
            "monitors": {"body": {"type": "force", "boundaries": ["cylinder"]}},
        }
        return faceflux.run(deck).history

    slow, slower = run(0.05), run(0.005)
    assert len(slower["step"]) == pytest.approx(len(slow["step"]), rel=0.1)
    assert slower["body.cd"][-1] == pytest.approx(slow["body.cd"][-1], rel=2e-3)
    assert slow["body.cd"][-1] == pytest.approx(2.05, rel=0.04)  # unbounded flow at Re 20


@pytest.mark.parametrize(("mach", "angle"), [(0.02, 10), (1.5, 10), (6, 30)])
def test_an_airfoil_survives_an_impulsive_start_in_explicit_steps(faceflux, mach, angle):
    settings = {"initial.mach": mach, "initial.angle_of_attack": angle, "time.steps": 150}
    settings["time.steady.method"] = "explicit"
    results = faceflux.run(AIRFOIL, settings=settings, status=1)
    assert results.summary["status"] == "unconverged"
    assert results.history["wing.cl"][-1] > 0


def test_the_multistage_integrator_is_refused_where_time_matters(faceflux):
    settings = {"time": {"end": 1}, "numerics.integrator": "multistage"}
    assert "local time steps" in faceflux.run(duct(9e4), settings=settings, status=2).process.stderr


@pytest.mark.parametrize("axes", [2, 3])
def test_a_known_pressure_gives_its_force_moment_and_coefficients(faceflux, axes):
    """Suction that grows along a floor from x = 0 to 2 lifts it, most at the rear, so the nose goes down."""
    floor = "ymin" if axes == 2 else "zmin"
    deck = {
        "mesh": {"box": {"cells": [40, 4, 4][:axes], "from": [0] * axes, "to": [2, 1, 1][:axes]}},
        "model": {"name": "euler"},
        "initial": {"density": 1, "pressure": "1000 - 3 * x"},
        "boundaries": {"default": "slip_wall"},
        "numerics": {"limiter": "none"},
        "time": {"steps": 0},
        "monitors": {
            "floor": {
                "type": "force",
                "boundaries": [floor],
                "reference": {
                    "density": 2,
                    "velocity": [4, 3] if axes == 2 else [4, 0, 3],
                    "pressure": 1000,
                    "area": 2,
                    "length": 4,
                    "origin": [0.5, 0, 0][:axes],
                },
            }
        },
    }
    results = faceflux.run(deck)
    row, surface = results.summary["last_row"], read_csv(results.path / "floor.csv")
    lift, moment, unit = 6, 8 - 0.5 * 6, 0.5 * 2 * 25 * 2
    assert row[f"floor.f{floor[0]}"] == pytest.approx(lift)
    assert (row["floor.cl"], row["floor.cd"]) == pytest.approx((0.8 * lift / unit, 0.6 * lift / unit))
    assert row["floor.cm"] == pytest.approx(-moment / (unit * 4), rel=1e-3)
    assert surface["cp"] == pytest.approx(-3 * surface["x"] / 25)
    assert axes == 3 or np.abs(np.diff(surface["x"])) == pytest.approx(0.05)


def plot(*arguments):
    return subprocess.run([ROOT / "scripts" / "plot", *arguments], capture_output=True, encoding="utf-8")


def test_plot_draws_the_history_each_monitor_and_each_surface(faceflux):
    deck = duct(9e4, mach=0.3)
    deck["monitors"] = {
        "$floor^{$": {"type": "force", "boundaries": ["ymin"]},
        "through": {"type": "flux"},
        "middle": {"type": "probe", "at": [1.01, 0.15]},
    }
    folder = faceflux.run(deck).path
    process = plot(folder, "--format", "svg")
    assert process.returncode == 0, process.stderr
    names = {"history", "monitor_$floor^{$", "surface_$floor^{$", "monitor_through", "monitor_middle"}
    assert {path.stem for path in folder.glob("*.svg")} == names
    assert "momentum_x" in (folder / "history.svg").read_text(encoding="utf-8")
    assert "xmax.mass" in (folder / "monitor_through.svg").read_text(encoding="utf-8")


def test_plot_says_when_a_folder_holds_no_run(tmp_path):
    process = plot(tmp_path)
    assert process.returncode == 2 and "history.csv" in process.stderr and "Traceback" not in process.stderr
