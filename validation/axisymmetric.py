"""Axisymmetric flow: a cone in a supersonic stream, a laminar pipe and a turbulent jet."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from faceflux.files import Array
from validation.case import Bench, Case, Check, Measured, observed_order, percent_off
from validation.steady import convergence_of, draw_convergence, steady, steps_taken
from validation.su2 import write_su2
from validation.turbulent import MODELS, tecplot_zones, unpacked

GAMMA = 1.4
CONES = [(2.0, 15.0), (5.0, 10.0), (1.5, 20.0)]  # Mach number, half angle


def behind_conical_shock(mach: float, shock: Array) -> tuple[Array, Array]:
    """The half angle of the cone that has each shock angle, and the pressure on it over the stream's (Taylor
    and Maccoll 1933). Speeds are shares of the greatest, and the one across the rays is integrated to 0."""
    normal = (mach * np.sin(shock)) ** 2
    speed = (1 + 2 / ((GAMMA - 1) * mach**2)) ** -0.5
    across = -speed * np.sin(shock) * (2 + (GAMMA - 1) * normal) / ((GAMMA + 1) * normal)
    state, steps = np.array([shock, speed * np.cos(shock), across]), 400
    heat, step = 1 - state[1] ** 2 - across**2, -across / steps

    def slope(at: Array) -> Array:
        angle, u, v = at
        sound = (GAMMA - 1) / 2 * (1 - u * u - v * v)
        bending = (v * v * u - sound * (2 * u + v / np.tan(angle))) / (sound - v * v)
        return np.array([1 / bending, v / bending, np.ones_like(v)])

    for _ in range(steps):
        state = state + step * slope(state + step / 2 * slope(state))
    jump = 1 + 2 * GAMMA / (GAMMA + 1) * (normal - 1)
    return np.degrees(state[0]), jump * ((1 - state[1] ** 2) / heat) ** (GAMMA / (GAMMA - 1))


def cone_pressure(mach: float, angle: float) -> float:
    angles, pressures = behind_conical_shock(mach, np.linspace(np.arcsin(1 / mach) + 0.01, np.pi / 3, 2000))
    return float(np.interp(angle, angles, pressures))


def cone_deck(bench: Bench, mach: float, angle: float, cells: int) -> dict[str, Any]:
    """The tip is at x = 0, and the base at 1."""
    ahead, slope, top = cells // 10, np.tan(np.radians(angle)), 1.6 / mach + 0.3
    number = np.arange((cells + ahead + 1) * (cells + 1)).reshape(-1, cells + 1)
    points = [
        (x, max(x, 0) * slope + top * row / cells)
        for x in np.arange(-ahead, cells + 1) / cells
        for row in range(cells + 1)
    ]
    quads = np.stack([number[:-1, :-1], number[1:, :-1], number[1:, 1:], number[:-1, 1:]], axis=-1)
    outer = [*number[0], *number[1:, -1], *number[-1, -2::-1]]
    sides = {"axis": [*number[: ahead + 1, 0]], "cone": [*number[ahead:, 0]], "outer": outer}
    mesh = write_su2(bench.folder / f"cone{mach}.su2", points, quads.reshape(-1, 4).tolist(), sides)
    return {
        "mesh": {"file": mesh, "axisymmetric": True},
        "model": "euler",
        "initial": {"mach": mach, "pressure": 101325, "temperature": 288.15},
        "boundaries": {"axis": "symmetry", "cone": "slip_wall", "outer": "farfield"},
        "time": steady(),
        "monitors": {
            "body": {"type": "force", "boundaries": ["cone"], "reference": {"area": np.pi * slope**2}}
        },
    }


def measure_cones(bench: Bench) -> Measured:
    cones = []
    for mach, angle in CONES[: 1 if bench.quick else None]:
        results = bench.run(f"cone{mach}", cone_deck(bench, mach, angle, 60 if bench.quick else 120))
        surface = results.table("body")
        cones.append(
            {
                "name": f"Mach {mach:g}, {angle:g} degrees",
                "x": surface["x"],
                "pressure": surface["pressure"] / 101325 / cone_pressure(mach, angle),
                "from_drag": (1 + GAMMA / 2 * mach**2 * results.history["body.cd"][-1])
                / cone_pressure(mach, angle),
            }
        )
    return {"cones": cones}


def judge_cones(bench: Bench, measured: Measured) -> list[Check]:
    checks = []
    for cone in measured["cones"]:
        worst = 100 * np.abs(np.array(cone["pressure"])[np.array(cone["x"]) > 0.5] - 1).max()
        checks += [
            Check(f"{cone['name']}: pressure on the rear half, % off", worst, most=0.5),
            Check(
                f"{cone['name']}: mean pressure from CD, % off", percent_off(cone["from_drag"], 1), -0.5, 0.5
            ),
        ]
    return checks


def draw_cones(bench: Bench, measured: Measured, figure: Figure) -> None:
    axes = figure.subplots()
    for cone in measured["cones"]:
        axes.plot(cone["x"], cone["pressure"], label=cone["name"])
    axes.set(xlabel="x", ylabel="pressure over Taylor and Maccoll's", ylim=(0.97, 1.03))
    axes.legend()


def pipe_deck(shape: str, cells: int) -> dict[str, Any]:
    """Of radius 1. A body force drives the gas to a speed of 1 on the axis."""
    box = {"cells": [4, cells], "to": [4 / cells, 1], "shape": shape}
    return {
        "mesh": {"box": box, "axisymmetric": True, "periodic": [["xmin", "xmax"]]},
        "model": {"name": "navier_stokes", "viscosity": 0.05, "body_force": [0.2, 0]},
        "initial": {"density": 1, "temperature": 300},
        "boundaries": {"ymin": "symmetry", "ymax": {"type": "wall", "temperature": 300}},
        "time": steady(1e-8),
        "monitors": {"u": {"type": "error", "field": "velocity_x", "exact": "1 - y^2"}},
    }


def measure_pipe(bench: Bench) -> Measured:
    cells = [8, 16] if bench.quick else [8, 16, 32, 64]
    errors = {
        shape: [bench.run(f"{shape}{count}", pipe_deck(shape, count)).history["u.l2"][-1] for count in cells]
        for shape in ("quad", "triangle")
    }
    return {"cells": cells, "errors": errors}


def judge_pipe(bench: Bench, measured: Measured) -> list[Check]:
    return [
        Check(f"{shape}: order of the velocity", observed_order(measured["cells"], errors), least=1.9)
        for shape, errors in measured["errors"].items()
    ]


def draw_pipe(bench: Bench, measured: Measured, figure: Figure) -> None:
    axes = figure.subplots()
    for shape, errors in measured["errors"].items():
        axes.loglog(measured["cells"], errors, "o-", label=shape)
    axes.set(xlabel="cells along the radius", ylabel="RMS error over the speed on the axis")
    axes.legend()


AMBIENT, TEMPERATURE, PRESSURE_RATIO, RADIUS = 98595, 294.4, 1.861, 0.0254
WIND_FILES = {"spalart_allmaras": "jet/jetnearsonic_wind_sa.dat", "sst": "jet/jetnearsonic_wind_sstv.dat"}
STATIONS = [5, 10, 15, 20]


def jet_deck(bench: Bench, model: str) -> dict[str, Any]:
    inlet = {"type": "inlet", "total_pressure": PRESSURE_RATIO * AMBIENT, "total_temperature": TEMPERATURE}
    outlet = {"type": "outlet", "pressure": AMBIENT}
    return {
        "mesh": {"file": unpacked(bench, "jet/arn2.su2.xz"), "scale": RADIUS, "axisymmetric": True},
        "model": {"name": "navier_stokes", "viscosity": "sutherland", "turbulence": model},
        "initial": {"mach": 0.01, "pressure": AMBIENT, "temperature": TEMPERATURE},
        "boundaries": {"inlet": inlet, "outlet": outlet, "wall": "wall", "farfield": "farfield"},
        "time": {"steady": True},
    }


def measure_jet(bench: Bench) -> Measured:
    cooled = 1 - PRESSURE_RATIO ** (1 / GAMMA - 1)
    ideal = np.sqrt(2 * GAMMA / (GAMMA - 1) * 287.058 * TEMPERATURE * cooled)
    measured = {}
    for model in list(MODELS)[: 1 if bench.quick else None]:
        results = bench.run(model, jet_deck(bench, model))
        mesh = results.mesh
        on_axis = np.nonzero((mesh.points[mesh.cells, 1] == 0).sum(axis=1) == 2)[0]
        on_axis = on_axis[np.argsort(mesh.cell_center[on_axis, 0])]
        measured[model] = {
            "x": mesh.cell_center[on_axis, 0] / (2 * RADIUS),
            "u": results.frames[-1]["velocity"][on_axis, 0] / ideal,
            "convergence": convergence_of(results),
        }
    return measured


def judge_jet(bench: Bench, measured: Measured) -> list[Check]:
    checks = []
    for model, run in measured.items():
        wind = tecplot_zones(bench, WIND_FILES[model])[-1]
        for x in STATIONS:
            off = percent_off(
                float(np.interp(x, run["x"], run["u"])), float(np.interp(x, wind[:, 0], wind[:, 2]))
            )
            checks.append(Check(f"{MODELS[model]}: speed on the axis at x/D = {x}, % off WIND", off, -5, 5))
        checks.append(steps_taken(run, f"{MODELS[model]}: "))
    return checks


def draw_jet(bench: Bench, measured: Measured, figure: Figure) -> None:
    speed, residual = figure.subplots(1, 2)
    for model, run in measured.items():
        wind = tecplot_zones(bench, WIND_FILES[model])[-1]
        (line,) = speed.plot(run["x"], run["u"], label=MODELS[model])
        speed.plot(wind[:, 0], wind[:, 2], ":", color=line.get_color(), label=f"WIND, {MODELS[model]}")
        draw_convergence(residual, run)
    speed.set(xlabel="x / diameter", ylabel="speed on the axis / the jet's", xlim=(0, 25))
    speed.legend()


CASES = [
    Case("cone", "Cones in a supersonic stream", measure_cones, judge_cones, draw_cones),
    Case("pipe", "Laminar flow in a pipe", measure_pipe, judge_pipe, draw_pipe),
    Case("jet", "A turbulent round jet near Mach 1", measure_jet, judge_jet, draw_jet),
]
