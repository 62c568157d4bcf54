"""Steady laminar flow beside walls: a flat plate, a cavity and Couette flow."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.tri import LinearTriInterpolator, Triangulation

from faceflux.files import Array
from validation.case import ROOT, Bench, Case, Check, Measured
from validation.steady import convergence_of, draw_convergence, force_monitor, forces_of, steady, steps_taken

PLATE_LENGTH, PLATE_REYNOLDS = 0.3048, 1301233.166


def measure_plate(bench: Bench) -> Measured:
    outlet = {"type": "outlet", "pressure": 97250}
    deck = {
        "mesh": {"file": bench.data("su2/flatplate_lam.su2")},
        "model": {"name": "navier_stokes", "viscosity": {"reynolds": PLATE_REYNOLDS, "length": PLATE_LENGTH}},
        "initial": {"mach": 0.2, "pressure": 97250, "temperature": 297.62},
        "boundaries": {
            "inlet": {"type": "inlet", "total_pressure": 100000, "total_temperature": 300},
            "outlet": outlet,
            "farfield": outlet,
            "symmetry": "symmetry",
            "wall": "wall",
        },
        "time": steady(),
        "monitors": force_monitor("wall"),
    }
    return forces_of(bench.run("plate", deck))


def blasius(x: Array) -> Array:
    return np.asarray(0.664 / np.sqrt(PLATE_REYNOLDS * x / PLATE_LENGTH))


def judge_plate(bench: Bench, measured: Measured) -> list[Check]:
    x = np.array(measured["x"])
    error = np.abs(measured["cf"] / blasius(x) - 1)[(x >= 0.2 * PLATE_LENGTH) & (x <= 0.9 * PLATE_LENGTH)]
    return [
        Check("Cf off Blasius from 20 to 90% of the plate, %", 100 * error.max(), most=5),
        steps_taken(measured),
    ]


def draw_plate(bench: Bench, measured: Measured, figure: Figure) -> None:
    surface, residual = figure.subplots(1, 2)
    x = np.sort(measured["x"])
    surface.plot(x / PLATE_LENGTH, blasius(x), "k", linewidth=1, label="Blasius")
    surface.plot(np.array(measured["x"]) / PLATE_LENGTH, measured["cf"], ".", label="faceflux")
    surface.set(xlabel="x / length", ylabel="Cf", ylim=(0, 0.004))
    surface.legend()
    draw_convergence(residual, measured)


LID_SPEED = 33.179


def measure_cavity(bench: Bench) -> Measured:
    wall = {"type": "wall", "temperature": "wall_temperature"}
    settings = {
        "mesh": {"file": bench.data("su2/cavity.su2")},
        "constants.lid_speed": LID_SPEED,
        "boundaries": {"upper": {**wall, "velocity": [LID_SPEED, 0]}, "default": wall},
        "time": steady(),
    }
    results = bench.run("cavity", ROOT / "inputs" / "cavity.yaml", settings)
    cells = Triangulation(*results.mesh.cell_center[:, :2].T)
    u, v = (
        LinearTriInterpolator(cells, part / LID_SPEED) for part in results.frames[-1]["velocity"][:, :2].T
    )
    along = np.linspace(0, 1, 257)
    inside, middle = along[1:-1], np.full(len(along) - 2, 0.5)
    mass = results.history["mass"]
    return {
        "along": along,
        "u": [0, *u(middle, inside), 1],
        "v": [0, *v(inside, middle), 0],
        "mass_change": abs(mass[-1] / mass[0] - 1),
        "convergence": convergence_of(results),
    }


def ghia(bench: Bench) -> dict[str, Array]:
    table = np.loadtxt(bench.data("reference/ghia_1982_cavity.dat"))
    return {"u": table[:, [0, 2]].T, "v": table[:, [6, 8]].T}


def judge_cavity(bench: Bench, measured: Measured) -> list[Check]:
    checks = []
    for name, (places, values) in ghia(bench).items():
        error = np.abs(np.interp(places, measured["along"], measured[name]) - values).max()
        checks.append(Check(f"{name} off Ghia's table, in lid speeds", error, most=0.03))
    kept = Check("change of mass", measured["mass_change"], most=1e-9)
    return [*checks, kept, steps_taken(measured)]


def draw_cavity(bench: Bench, measured: Measured, figure: Figure) -> None:
    lines, residual = figure.subplots(1, 2)
    lines.plot(measured["along"], measured["u"], label="u along x = 0.5")
    lines.plot(measured["along"], measured["v"], label="v along y = 0.5")
    lines.plot(*np.hstack(list(ghia(bench).values())), "k.", label="Ghia, Ghia and Shin 1982")
    lines.set(xlabel="y or x", ylabel="velocity / lid speed")
    lines.legend()
    draw_convergence(residual, measured)


WALL_SPEED, WALL_TEMPERATURE, PRANDTL, HEAT_CAPACITY = 70, 300, 0.72, 1005
WALL_FACE = 0.25  # of the published mesh, in gaps


def measure_couette_level(bench: Bench, refine: int, numerics: dict[str, str]) -> Measured:
    wall = {"type": "wall", "temperature": WALL_TEMPERATURE}
    heating = PRANDTL * WALL_SPEED**2 / (2 * HEAT_CAPACITY)
    deck = {
        "mesh": {
            "file": bench.data("gmsh/pyfr_couette.msh"),
            "refine": refine,
            "periodic": [["periodic_0_l", "periodic_0_r"]],
        },
        "model": {
            "name": "navier_stokes",
            "viscosity": 0.417,
            "prandtl": PRANDTL,
            "gas_constant": HEAT_CAPACITY / 3.5,
        },
        "initial": {"pressure": 100000, "temperature": WALL_TEMPERATURE},
        "boundaries": {"bcwalllower": wall, "bcwallupper": {**wall, "velocity": [WALL_SPEED, 0]}},
        "numerics": numerics,
        "time": steady(1e-8),
        "output": {"fields": ["velocity", "temperature"]},
    }
    results = bench.run("_".join([f"refine{refine}", *numerics.values()]), deck)
    frame, mesh = results.frames[-1], results.mesh
    y = mesh.cell_center[:, 1]
    errors = {
        "velocity": np.linalg.norm(frame["velocity"] - np.outer(y, [WALL_SPEED, 0, 0]), axis=1) / WALL_SPEED,
        "temperature": (frame["temperature"] - WALL_TEMPERATURE) / (heating / 4) - 4 * y * (1 - y),
    }
    norms = {name: np.sqrt(np.average(error**2, weights=mesh.cell_volume)) for name, error in errors.items()}
    return {"cells": len(y), **norms, "convergence": convergence_of(results)}


def measure_couette(bench: Bench) -> Measured:
    refinements = range(3 if bench.quick else 4)
    return {
        "levels": [measure_couette_level(bench, refine, {}) for refine in refinements],
        "unlimited": [measure_couette_level(bench, refine, {"limiter": "none"}) for refine in refinements],
    }


def judge_couette(bench: Bench, measured: Measured) -> list[Check]:
    """On squares of side h, the wall's one-sided heat flux lifts the parabola by h^2 of its height."""
    checks, levels, unlimited = [], measured["levels"], measured["unlimited"]
    bound = (WALL_FACE / 2 ** (len(levels) - 1)) ** 2
    for name in ("velocity", "temperature"):
        label = f"{name}: relative L2 error on {levels[-1]['cells']} cells"
        checks += [
            Check(label, levels[-1][name], most=bound),
            Check(f"{label}, no limiter", unlimited[-1][name], most=bound),
            Check(
                f"{name}: last order, no limiter",
                np.log2(unlimited[-2][name] / unlimited[-1][name]),
                least=1.8,
            ),
        ]
        for n in range(1, len(levels)):
            order = np.log2(levels[n - 1][name] / levels[n][name])
            checks.append(Check(f"{name}: order from refine {n - 1} to {n}", order, least=1.8))
    return checks + [steps_taken(level, f"refine {n}: ") for n, level in enumerate(levels)]


def draw_couette(bench: Bench, measured: Measured, figure: Figure) -> None:
    errors, residual = figure.subplots(1, 2)
    levels = measured["levels"]
    cells = np.array([level["cells"] for level in levels])
    for name in ("velocity", "temperature"):
        errors.loglog(cells, [level[name] for level in levels], "o-", label=name)
    errors.loglog(cells, 0.1 * levels[0]["temperature"] * cells[0] / cells, "k:", label="second order")
    errors.set(xlabel="cells", ylabel="relative L2 error")
    errors.legend()
    for level in levels:
        draw_convergence(residual, level, f"{level['cells']} cells")
    residual.legend()


CASES = [
    Case(
        "flat_plate", "Laminar flat plate, Mach 0.2, Re 1.3 million", measure_plate, judge_plate, draw_plate
    ),
    Case("cavity", "Lid-driven cavity, Mach 0.1, Re 1000", measure_cavity, judge_cavity, draw_cavity),
    Case("couette", "Compressible Couette flow, Mach 0.2", measure_couette, judge_couette, draw_couette),
]
