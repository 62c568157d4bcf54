"""Turbulent flow round the NACA 0012, the RAE 2822 and the ONERA M6 wing."""

import numpy as np
from matplotlib.figure import Figure

from faceflux import Table
from faceflux.files import Array
from validation.case import Bench, Case, Check, Measured, percent_off
from validation.m6_mesh import COARSEST, SOLID, write_m6_mesh
from validation.steady import convergence_of, draw_convergence, forces_of, steps_taken
from validation.turbulent import MODELS, tecplot_zones, turbulent_deck, unpacked

# CFL3D on 897 x 257, by angle: CL and CD. Its SST is the model of 1994.
NACA = {
    "spalart_allmaras": {0: (0, 0.00819), 10: (1.0909, 0.01231), 15: (1.5461, 0.02124)},
    "sst": {0: (0, 0.00809), 10: (1.0778, 0.01236), 15: (1.5068, 0.02219)},
}


def measure_naca(bench: Bench) -> Measured:
    mesh, boundaries = (
        unpacked(bench, "naca0012/n0012_225x65.su2.xz"),
        {"airfoil": "wall", "farfield": "farfield"},
    )
    runs = []
    for model in MODELS:
        for angle in (10,) if bench.quick else NACA[model]:
            deck = turbulent_deck(mesh, model, 6e6, {"mach": 0.15, "angle_of_attack": angle}, boundaries)
            runs.append({"model": model, "angle": angle, **forces_of(bench.run(f"{model}{angle}", deck))})
    return {"runs": runs}


def judge_naca(bench: Bench, measured: Measured) -> list[Check]:
    checks = []
    for run in measured["runs"]:
        (lift, drag), label = (
            NACA[run["model"]][run["angle"]],
            f"{MODELS[run['model']]}, {run['angle']} degrees: ",
        )
        bounds = ((-2, 2), (0, 22)) if run["angle"] == 10 else ((), ())
        if lift > 0:
            checks.append(
                Check(f"{label}CL off CFL3D's on 897 x 257, %", percent_off(run["cl"], lift), *bounds[0])
            )
        checks += [
            Check(f"{label}CD off it, %", percent_off(run["cd"], drag), *bounds[1]),
            steps_taken(run, label),
        ]
    return checks


def draw_naca(bench: Bench, measured: Measured, figure: Figure) -> None:
    surface, residual = figure.subplots(1, 2)
    surface.plot(
        *tecplot_zones(bench, "naca0012/n0012cp_cfl3d_sa.dat")[1].T, "k", linewidth=0.8, label="CFL3D, SA"
    )
    for run in measured["runs"]:
        if run["angle"] == 10:
            surface.plot(run["x"], run["cp"], ".", markersize=4, label=MODELS[run["model"]])
        draw_convergence(residual, run, f"{MODELS[run['model']]}, {run['angle']} degrees")
    surface.set(xlabel="x", ylabel="Cp at 10 degrees", ylim=(1.2, -6))
    surface.legend()
    residual.legend(fontsize="small")


# SU2 8.5.0 on the same mesh.
RAE_LIFT = 0.80829


def measure_rae(bench: Bench) -> Measured:
    mesh, boundaries = unpacked(bench, "rae2822/rae2822.su2.xz"), {"AIRFOIL": "wall", "FARFIELD": "farfield"}
    stream = {"mach": 0.73, "angle_of_attack": 2.79, "temperature": 288.15}
    measured = {}
    for model in list(MODELS)[: 1 if bench.quick else None]:
        results = bench.run(model, turbulent_deck(mesh, model, 6.5e6, stream, boundaries))
        measured[model] = {**forces_of(results), "upper": results.table("body")["normal_y"] > 0}
    return measured


def shock_place(x: Array, cp: Array) -> float:
    """Where Cp on the upper side last rises through -1, which is halfway up the shock."""
    x, cp = np.sort(x), cp[np.argsort(x)]
    last = np.flatnonzero(cp < -1)[-1]
    return float(np.interp(-1, cp[last : last + 2], x[last : last + 2]))


def judge_rae(bench: Bench, measured: Measured) -> list[Check]:
    taps = tecplot_zones(bench, "rae2822/case9_cp.plt")[0]
    tunnel, checks = shock_place(*taps[: np.argmin(taps[:, 0])].T), []
    for model, run in measured.items():
        label, upper = f"{MODELS[model]}: ", np.array(run["upper"])
        shock = shock_place(np.array(run["x"])[upper], np.array(run["cp"])[upper])
        checks += [
            Check(f"{label}shock behind the measured one, chords", shock - tunnel, -0.03, 0.03),
            Check(f"{label}CL off SU2's, %", percent_off(run["cl"], RAE_LIFT), -3, 3),
            Check(f"{label}CD", run["cd"]),
            steps_taken(run, label),
        ]
    return checks


def draw_rae(bench: Bench, measured: Measured, figure: Figure) -> None:
    surface, residual = figure.subplots(1, 2)
    taps = tecplot_zones(bench, "rae2822/case9_cp.plt")[0]
    surface.plot(*taps.T, "k.", markersize=4, label="Cook, McDonald and Firmin")
    for model, run in measured.items():
        surface.plot(run["x"], run["cp"], label=MODELS[model])
        draw_convergence(residual, run)
    surface.set(xlabel="x", ylabel="Cp", ylim=(1.2, -1.5))
    surface.legend(fontsize="small")


M6_AREA, M6_SEMISPAN, M6_STATIONS = 1.15315084, 1.47601798, (0.2, 0.44, 0.65, 0.8, 0.9, 0.96)

# USM3D, FUN3D and CFL3D on 61 to 69 million unknowns.
M6_LIFT, M6_DRAG = 0.2694, 0.01697


def section_of(surface: Table, station: float) -> Measured:
    """Cp on both sides, from the faces in a narrow strip, by their place along the local chord."""
    y = surface["y"]
    leading, trailing = y * np.tan(np.radians(30)), 1 + y * np.tan(np.radians(15.69))
    along, away = (surface["x"] - leading) / (trailing - leading), np.abs(y - station * M6_SEMISPAN)
    section, chord = {}, 0.5 - 0.5 * np.cos(np.linspace(0.05, 3, 120))
    for side, on_side in ("upper", surface["z"] > 0), ("lower", surface["z"] < 0):
        faces = np.flatnonzero(on_side & (away < away[on_side].min() + 0.004))
        faces = faces[np.argsort(along[faces])]
        section[side] = np.interp(chord, along[faces], surface["cp"][faces])
    return {"chord": chord, **section}


def measure_m6(bench: Bench) -> Measured:
    solid = bench.data(SOLID)
    bench.folder.mkdir(parents=True, exist_ok=True)
    mesh = write_m6_mesh(solid, (bench.folder / "m6.su2").resolve(), COARSEST if bench.quick else 1)
    boundaries = {"wing": "wall", "symmetry": "symmetry", "farfield": "farfield"}
    deck = turbulent_deck(
        mesh, "spalart_allmaras", 14.6e6, {"mach": 0.84, "angle_of_attack": 3.06}, boundaries
    )
    results = bench.run("m6", deck, {"monitors.body.reference.area": M6_AREA})
    surface = results.table("body")
    return {
        **{name: results.history[f"body.{name}"][-1] for name in ("cl", "cd")},
        "y_plus": np.average(surface["y_plus"], weights=surface["area"]),
        "sections": [section_of(surface, station) for station in M6_STATIONS],
        "convergence": convergence_of(results),
    }


def judge_m6(bench: Bench, measured: Measured) -> list[Check]:
    """The quick mesh is too coarse for its forces to be judged."""
    misses = []
    for section, taps in zip(
        measured["sections"], tecplot_zones(bench, "oneram6/case_2308.dat"), strict=False
    ):
        upper, lower = (np.interp(taps[:, 2], section["chord"], section[side]) for side in ("upper", "lower"))
        misses += list((np.where(taps[:, 3] > 0, upper, lower) - taps[:, 4])[taps[:, 2] > 0.01])
    return [
        Check("mean y+", measured["y_plus"], 0.3, 1.5),
        Check(
            "CL off NASA's finest grids, %",
            percent_off(measured["cl"], M6_LIFT),
            *(() if bench.quick else (-3, 3)),
        ),
        Check("CD off them, %", percent_off(measured["cd"], M6_DRAG), *(() if bench.quick else (-10, 10))),
        Check(
            "mean size of Cp's difference from the taps",
            float(np.abs(misses).mean()),
            most=0.15 if bench.quick else 0.07,
        ),
        steps_taken(measured),
    ]


def draw_m6(bench: Bench, measured: Measured, figure: Figure) -> None:
    panels = figure.subplots(2, 3, sharex=True, sharey=True).flat
    tunnel = tecplot_zones(bench, "oneram6/case_2308.dat")
    for axes, station, section, taps in zip(panels, M6_STATIONS, measured["sections"], tunnel, strict=False):
        axes.plot(taps[:, 2], taps[:, 4], "k.", markersize=3)
        axes.plot(section["chord"], section["upper"], "C0", section["chord"], section["lower"], "C0")
        axes.text(0.97, -1.15, f"y/b = {station}", ha="right")
        axes.set(ylim=(0.7, -1.4))
    figure.supylabel("Cp; dots: Schmitt and Charpin", fontsize="medium")


CASES = [
    Case("turbulent_naca0012", "NACA 0012, Mach 0.15, Re 6e6", measure_naca, judge_naca, draw_naca),
    Case("rae2822", "RAE 2822, case 9", measure_rae, judge_rae, draw_rae),
    Case("onera_m6", "ONERA M6 wing, Mach 0.84, Re 14.6e6, SA", measure_m6, judge_m6, draw_m6),
]
