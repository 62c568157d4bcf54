"""NASA's turbulent flat plate at Mach 0.2 and Re 5e6: on its grids, on triangles, and at any y+."""

import math
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from faceflux import Results
from faceflux.files import Array
from validation.case import Bench, Case, Check, Measured, percent_off
from validation.steady import forces_of, steps_taken
from validation.su2 import write_su2
from validation.turbulent import MODELS, tecplot_zones, turbulent_deck, unpacked

GRIDS = ("plate_035x025.su2", "plate_069x049.su2", "plate_137x097.su2.xz")
STATION, REYNOLDS, LENGTH = 0.97008, 5e6, 2
SPEED, DENSITY = 0.2 * math.sqrt(1.4 * 287.058 * 300), 101325 / (287.058 * 300)
VISCOSITY = DENSITY * SPEED / REYNOLDS

# CFL3D's Cf at the station and CD on 137 x 97, and its Cf on 545 x 385. Its SST is the model of 1994.
CFL3D = {
    "spalart_allmaras": (0.00271115, 0.00286621, 0.00270562),
    "sst": (0.00266477, 0.00282597, 0.00269085),
}
TOLERANCE = {"spalart_allmaras": 1, "sst": 2}
PROFILES = {
    "spalart_allmaras": ("sa_flatplate_u+y+.dat", "sa_mut_0.97.dat"),
    "sst": ("flatplate_u+y+_sstv.dat", "mut_0.97_sstv.dat"),
}


def run_plate(bench: Bench, name: str, mesh: Path, model: str) -> Results:
    boundaries = {
        "inlet": {"type": "inlet", "total_pressure": 1.02828 * 101325, "total_temperature": 1.008 * 300},
        "outlet": {"type": "outlet", "pressure": 101325},
        "farfield": "farfield",
        "symmetry": "symmetry",
        "wall": "wall",
    }
    return bench.run(f"{name}_{model}", turbulent_deck(mesh, model, REYNOLDS, {"mach": 0.2}, boundaries))


def friction_of(results: Results) -> Measured:
    forces, surface = forces_of(results), np.sort(results.table("body")["x"])
    order = np.argsort(forces["x"])
    at_station = {
        name: np.interp(STATION, surface, results.table("body")[name][order]) for name in ("cf", "y_plus")
    }
    return {**at_station, "cd": forces["cd"] / LENGTH, "convergence": forces["convergence"]}


def grid_lines(path: Path) -> tuple[Array, Array]:
    """Of one of NASA's grids, whose name tells their number."""
    columns, rows = (int(count) for count in path.stem.split("_")[1].split("x"))
    lines = path.read_text(encoding="utf-8").split("NPOIN")[1].splitlines()[1 : 1 + columns * rows]
    x, y = np.sort(np.array([line.split()[:2] for line in lines], dtype=float), axis=0).T
    return x[::rows].round(12), y[::columns]


def write_plate(path: Path, x: Array, y: Array, triangles: bool = False) -> Path:
    node = np.arange(len(x) * len(y)).reshape(len(y), len(x))
    corners = np.stack([node[:-1, :-1], node[:-1, 1:], node[1:, 1:], node[1:, :-1]], axis=-1).reshape(-1, 4)
    cells = corners[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3) if triangles else corners
    edge = int(np.sum(x < 0))
    sides = {"inlet": node[:, 0], "outlet": node[:, -1], "farfield": node[-1]}
    sides |= {"symmetry": node[0, : edge + 1], "wall": node[0, edge:]}
    points = [(float(across), float(up)) for up in y for across in x]
    return write_su2(path, points, cells.tolist(), {name: side.tolist() for name, side in sides.items()})


def profile_of(results: Results, cf: float) -> Measured:
    """Between the two columns of cells beside the station, in the wall's own units."""
    center, frame = results.mesh.cell_center, results.frames[-1]
    columns = np.unique(center[:, 0].round(6))
    pair = columns[np.searchsorted(columns, STATION) + np.array([-1, 0])]
    cells = [np.flatnonzero(np.abs(center[:, 0] - x) < 1e-5) for x in pair]
    left, right = (column[np.argsort(center[column, 1])] for column in cells)
    share = (STATION - pair[0]) / (pair[1] - pair[0])
    y, u, density, eddy = (
        (1 - share) * values[left] + share * values[right]
        for values in (center[:, 1], frame["velocity"][:, 0], frame["density"], frame["eddy_viscosity"])
    )
    friction_velocity = SPEED * math.sqrt(cf / 2 * DENSITY / density[0])
    wall_viscosity = 0.5 * DENSITY * SPEED**2 * cf * y[0] / u[0]
    y_plus = y * friction_velocity * density[0] / wall_viscosity
    return {
        "y": y,
        "log_y_plus": np.log10(y_plus),
        "u_plus": u / friction_velocity,
        "ratio": eddy / VISCOSITY,
    }


def measure_grids(bench: Bench) -> Measured:
    measured: Measured = {}
    for model in MODELS:
        runs: Measured = {"quadrilaterals": [], "triangles": []}
        for level, name in enumerate(GRIDS[:2] if bench.quick else GRIDS):
            mesh = unpacked(bench, f"flatplate/{name}")
            results = run_plate(bench, f"quadrilaterals{level}", mesh, model)
            runs["quadrilaterals"].append(friction_of(results))
            runs["profile"] = profile_of(results, runs["quadrilaterals"][-1]["cf"])
            cut = write_plate(bench.folder / f"triangles{level}.su2", *grid_lines(mesh), triangles=True)
            runs["triangles"].append(friction_of(run_plate(bench, f"triangles{level}", cut, model)))
        measured[model] = runs
    return measured


def judge_model(bench: Bench, model: str, runs: Measured) -> list[Check]:
    (cf, cd, limit), most, label = CFL3D[model], TOLERANCE[model], MODELS[model]
    finest, profile = runs["quadrilaterals"][-1], runs["profile"]
    velocity, eddy = (tecplot_zones(bench, f"flatplate/{name}")[0] for name in PROFILES[model])
    u_off = np.array(profile["u_plus"]) - np.interp(profile["log_y_plus"], *velocity.T)
    eddy_off = np.array(profile["ratio"]) - np.interp(profile["y"], *eddy[:, 1:].T)
    area_off = np.abs(eddy_off) @ np.gradient(profile["y"]) / (eddy[:, 2] @ np.gradient(eddy[:, 1]))
    checks = [
        Check(
            f"{label}: Cf at x = 0.97 off CFL3D's on 137 x 97, %", percent_off(finest["cf"], cf), -most, most
        ),
        Check(f"{label}: CD off CFL3D's on 137 x 97, %", percent_off(finest["cd"], cd), -most, most),
        Check(
            f"{label}: u+ off CFL3D's profile",
            np.abs(u_off[np.array(profile["log_y_plus"]) > -1]).max(),
            most=0.5,
        ),
        Check(
            f"{label}: eddy viscosity off it, % of its area", 100 * area_off, most=20 if bench.quick else 10
        ),
        Check(f"{label}: the same at worst, % of its peak", 100 * np.abs(eddy_off).max() / eddy[:, 2].max()),
        steps_taken(finest, f"{label}: "),
    ]
    for shape in ("quadrilaterals", "triangles"):
        errors = [percent_off(run["cf"], limit) for run in runs[shape]]
        checks += [
            Check(f"{label}, {shape}, grid {i + 1}: Cf off the limit, %", error)
            for i, error in enumerate(errors)
        ]
        checks.append(
            Check(
                f"{label}, {shape}: finest grid's error over the coarsest's",
                abs(errors[-1] / errors[0]),
                most=0.6 if bench.quick else 0.35,
            )
        )
    return checks


def judge_grids(bench: Bench, measured: Measured) -> list[Check]:
    return [check for model in MODELS for check in judge_model(bench, model, measured[model])]


def draw_grids(bench: Bench, measured: Measured, figure: Figure) -> None:
    grids, law, eddies = figure.subplots(1, 3)
    for colour, (model, label) in zip(("C0", "C1"), MODELS.items(), strict=True):
        runs, profile = measured[model], measured[model]["profile"]
        for shape, mark in ("quadrilaterals", "s-"), ("triangles", "^--"):
            friction = [1e3 * run["cf"] for run in runs[shape]]
            grids.plot([4, 2, 1][: len(friction)], friction, mark, color=colour, label=f"{label}, {shape}")
        grids.plot(0, 1e3 * CFL3D[model][2], "*", color=colour)
        velocity, eddy = (tecplot_zones(bench, f"flatplate/{name}")[0] for name in PROFILES[model])
        law.plot(*velocity.T, color=colour, linewidth=0.8, label=f"{label}, CFL3D")
        law.plot(
            profile["log_y_plus"][::2], profile["u_plus"][::2], ".", color=colour, label=f"{label}, faceflux"
        )
        eddies.plot(eddy[:, 2], eddy[:, 1], color=colour, linewidth=0.8)
        eddies.plot(profile["ratio"], profile["y"], ".", color=colour)
    grids.set(xlabel="cell size; * CFL3D's limit", ylabel="1000 Cf at x = 0.97")
    law.set(xlabel="log10 y+", ylabel="u+", xlim=(-1, 4.5))
    eddies.set(xlabel="eddy over free-stream viscosity", ylabel="y", ylim=(0, 0.025))
    for axes in (grids, law):
        axes.legend(fontsize="small")


def measure_spacings(bench: Bench) -> Measured:
    """The stations of 69 x 49, with cells that grow by a fifth from a first centre at each y+."""
    x, _ = grid_lines(unpacked(bench, f"flatplate/{GRIDS[1]}"))
    measured: Measured = {model: [] for model in MODELS}
    for y_plus in (5, 30, 100) if bench.quick else (0.1, 0.5, 1, 2, 3, 5, 8, 11, 20, 30, 100, 300):
        first = 2 * y_plus / (REYNOLDS * math.sqrt(0.0027 / 2))
        y = 5 * first * (1.2 ** np.arange(math.log(1 + 0.2 / first, 1.2) + 1) - 1)
        mesh = write_plate(bench.folder / f"spacing{y_plus}.su2", x, y)
        for model in MODELS:
            measured[model].append(
                {"aim": y_plus, **friction_of(run_plate(bench, f"spacing{y_plus}", mesh, model))}
            )
    return measured


def judge_spacings(bench: Bench, measured: Measured) -> list[Check]:
    return [
        Check(
            f"{label}, y+ {run['aim']}: Cf off the limit, %", percent_off(run["cf"], CFL3D[model][2]), -8, 8
        )
        for model, label in MODELS.items()
        for run in measured[model]
    ]


def draw_spacings(bench: Bench, measured: Measured, figure: Figure) -> None:
    axes = figure.subplots()
    axes.axhspan(-8, 8, color="0.92")
    for model, label in MODELS.items():
        errors = [percent_off(run["cf"], CFL3D[model][2]) for run in measured[model]]
        axes.semilogx([run["y_plus"] for run in measured[model]], errors, "o-", label=label)
    axes.set(xlabel="y+ of the first centre", ylabel="Cf at x = 0.97 off the limit, %", ylim=(-12, 12))
    axes.legend()


CASES = [
    Case("turbulent_plate", "Turbulent plate, Mach 0.2, Re 5e6", measure_grids, judge_grids, draw_grids),
    Case(
        "wall_spacing", "Turbulent plate at any wall spacing", measure_spacings, judge_spacings, draw_spacings
    ),
]
