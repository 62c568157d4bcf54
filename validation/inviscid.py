"""Steady flow without viscosity: an airfoil, and a channel with a bump."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from validation.case import Bench, Case, Check, Measured, plain
from validation.steady import convergence_of, draw_convergence, force_monitor, forces_of, steady, steps_taken
from validation.su2 import write_su2


def airfoil_deck(bench: Bench, mach: float, angle: float) -> dict[str, Any]:
    return {
        "mesh": {"file": bench.data("su2/naca0012_inv.su2")},
        "model": {"name": "euler"},
        "initial": {"mach": mach, "angle_of_attack": angle, "pressure": 101325, "temperature": 273.15},
        "boundaries": {"airfoil": "slip_wall", "farfield": "farfield"},
        "time": steady(),
        "monitors": force_monitor("airfoil"),
    }


def measure_transonic(bench: Bench) -> Measured:
    return forces_of(bench.run("airfoil", airfoil_deck(bench, 0.8, 1.25)))


def judge_transonic(bench: Bench, measured: Measured) -> list[Check]:
    """The moment is within 5% of the range that SU2's two schemes give on this mesh."""
    return [
        Check("CL", measured["cl"], 0.325, 0.350),
        Check("CD", measured["cd"], 0.0210, 0.0240),
        Check("CM about the quarter chord", measured["cm"], -1.05 * 0.03675, -0.95 * 0.03412),
        steps_taken(measured),
    ]


def draw_transonic(bench: Bench, measured: Measured, figure: Figure) -> None:
    surface, residual = figure.subplots(1, 2)
    surface.plot(measured["x"], measured["cp"], ".-", markersize=3)
    surface.set(xlabel="x / chord", ylabel="Cp", ylim=(1.3, -1.3))
    draw_convergence(residual, measured)


def measure_subsonic(bench: Bench) -> Measured:
    deck = airfoil_deck(bench, 0.5, 0)
    levels = range(1 if bench.quick else 2)
    return {"levels": [forces_of(bench.run(f"refine{n}", deck, {"mesh.refine": n})) for n in levels]}


def judge_subsonic(bench: Bench, measured: Measured) -> list[Check]:
    checks, most = [], 0.001
    for n, level in enumerate(measured["levels"]):
        checks += [
            Check(f"refine {n}: CD", level["cd"], -most, most),
            steps_taken(level, f"refine {n}: "),
        ]
        most = abs(level["cd"])
    return checks


def draw_subsonic(bench: Bench, measured: Measured, figure: Figure) -> None:
    surface, residual = figure.subplots(1, 2)
    for n, level in enumerate(measured["levels"]):
        surface.plot(level["x"], level["cp"], linewidth=1, zorder=9 - n)
        draw_convergence(residual, level, f"refine {n}: CD = {level['cd']:.1e}")
    surface.set(xlabel="x / chord", ylabel="Cp", ylim=(1.2, -0.7))
    residual.legend()


TOTAL_PRESSURE, BACK_PRESSURE = 102010, 101300


def coarse_channel(bench: Bench) -> dict[str, Any]:
    """A small mesh of the published channel's shape, whose bump is a circular arc 0.1 high."""
    columns, rows = 48, 16
    x = np.linspace(0, 3, columns + 1)
    floor = np.maximum(np.sqrt(np.maximum(1.3**2 - (x - 1.5) ** 2, 0)) - 1.2, 0)
    nodes = np.arange((rows + 1) * (columns + 1)).reshape(rows + 1, columns + 1)
    quads = np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=-1).reshape(-1, 4)
    shares = np.linspace(0, 1, rows + 1)
    points = [point for share in shares for point in zip(x, floor + share * (1 - floor), strict=True)]
    sides = {"inlet": nodes[:, 0], "outlet": nodes[:, -1], "lower_wall": nodes[0], "upper_wall": nodes[-1]}
    return {"file": write_su2(bench.folder / "channel.su2", points, quads.tolist(), plain(sides))}


def measure_bump(bench: Bench) -> Measured:
    deck = {
        "mesh": coarse_channel(bench) if bench.quick else {"file": bench.data("su2/bump_channel.su2")},
        "model": {"name": "euler"},
        "initial": {"mach": 0.1, "pressure": BACK_PRESSURE, "temperature": 288},
        "boundaries": {
            "inlet": {"type": "inlet", "total_pressure": TOTAL_PRESSURE, "total_temperature": 288.6},
            "outlet": {"type": "outlet", "pressure": BACK_PRESSURE},
            "default": "slip_wall",
        },
        "time": steady(1e-8),
        "output": {"fields": ["total_pressure"]},
        "monitors": {**force_monitor("lower_wall"), "through": {"type": "flux"}},
    }
    results = bench.run("channel", deck)
    history, surface = results.history, results.table("body")
    return {
        "inflow": -history["through.inlet.mass"][-1],
        "outflow": history["through.outlet.mass"][-1],
        "total_pressure_error": np.abs(results.frames[-1]["total_pressure"] / TOTAL_PRESSURE - 1).max(),
        "x": surface["x"],
        "cp": surface["cp"],
        "convergence": convergence_of(results),
    }


def judge_bump(bench: Bench, measured: Measured) -> list[Check]:
    cooling = (BACK_PRESSURE / TOTAL_PRESSURE) ** (0.4 / 1.4)
    isentropic = BACK_PRESSURE * np.sqrt(7 * (1 - cooling) / (287.05 * 288.6)) / cooling
    return [
        Check("mismatch of inflow and outflow", abs(measured["outflow"] / measured["inflow"] - 1), most=1e-6),
        Check("greatest change of total pressure, %", 100 * measured["total_pressure_error"], most=0.1),
        Check("mass flow over that without loss", measured["inflow"] / isentropic, 0.99, 1.001),
        steps_taken(measured),
    ]


def draw_bump(bench: Bench, measured: Measured, figure: Figure) -> None:
    surface, residual = figure.subplots(1, 2)
    surface.plot(measured["x"], measured["cp"], label="lower wall")
    surface.plot(3 - np.array(measured["x"]), measured["cp"], "k:", label="its mirror image")
    surface.set(xlabel="x", ylabel="Cp")
    surface.invert_yaxis()
    surface.legend(loc="upper left")
    draw_convergence(residual, measured)


CASES = [
    Case(
        "airfoil_transonic", "NACA 0012, Mach 0.8, 1.25°", measure_transonic, judge_transonic, draw_transonic
    ),
    Case(
        "airfoil_subsonic",
        "NACA 0012, Mach 0.5, no incidence",
        measure_subsonic,
        judge_subsonic,
        draw_subsonic,
    ),
    Case("bump_channel", "Channel with a bump, Mach 0.1", measure_bump, judge_bump, draw_bump),
]
