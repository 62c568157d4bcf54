"""The circular cylinder: its steady wake at Re 40, and its vortex street at Re 100."""

import functools

import numpy as np
from matplotlib.figure import Figure

from validation.case import ROOT, Bench, Case, Check, Measured
from validation.steady import draw_convergence, force_monitor, forces_of, steady, steps_taken

# Within 3% of both Dennis and Chang's 1.522 (1970) and Fornberg's 1.498 (1980).
UNBOUNDED_DRAG = 0.97 * 1.522, 1.03 * 1.498


def measure_wake(bench: Bench) -> Measured:
    mesh = ROOT / "inputs" / "cylinder.msh" if bench.quick else bench.data("su2/cylinder_lam.su2")
    deck = {
        "mesh": {"file": mesh},
        "model": {"name": "navier_stokes", "viscosity": {"reynolds": 40, "length": 1}},
        "initial": {"mach": 0.1, "pressure": 101325, "temperature": 288.15},
        "boundaries": {"cylinder": "wall", "farfield": "farfield"},
        "time": steady(),
        "monitors": force_monitor("cylinder"),
    }
    measured = forces_of(bench.run("cylinder", deck))
    angle = np.degrees(np.arctan2(measured["y"], measured["x"].mean() - measured["x"]))
    upper = np.argsort(angle)[np.sort(angle) > 0]
    return {**measured, "angle": angle[upper], "cp": measured["cp"][upper], "cf": measured["cf"][upper]}


def judge_wake(bench: Bench, measured: Measured) -> list[Check]:
    turn = np.flatnonzero(np.array(measured["cf"]) > 0)[-1]
    separation = np.interp(0, -np.array(measured["cf"][turn : turn + 2]), measured["angle"][turn : turn + 2])
    return [
        Check("CD", measured["cd"], *UNBOUNDED_DRAG),
        Check("separation, degrees from the front", float(separation)),
        steps_taken(measured),
    ]


def draw_wake(bench: Bench, measured: Measured, figure: Figure) -> None:
    surface, residual = figure.subplots(1, 2)
    published = np.loadtxt(bench.data("reference/li_2016_cylinder_re40_cp.csv"), delimiter=",")
    surface.plot(*published[published[:, 0] <= 180][::2].T, "k.", markersize=4, label="Cp, Li et al. 2016")
    surface.plot(measured["angle"], measured["cp"], label="Cp")
    surface.plot(measured["angle"], measured["cf"], label="Cf")
    surface.set(xlabel="degrees from the front")
    surface.legend()
    draw_convergence(residual, measured)


# Park, Kwon and Choi (1998), for an unbounded, incompressible stream.
STROUHAL, MEAN_DRAG, LIFT_AMPLITUDE = 0.165, 1.33, 0.332


def measure_street(bench: Bench, implicit: bool = False) -> Measured:
    end = 30 if bench.quick else 120
    settings: dict[str, object] = {"time.end": end, "output.interval": end}
    if implicit:
        settings |= {"numerics.integrator": "bdf2", "time.dt": 1 / STROUHAL / 50}
    results = bench.run("street", ROOT / "inputs" / "vortex_street.yaml", settings)
    history, center = results.history, results.mesh.cell_center
    times = np.linspace(1, end, 1500)
    near = (np.abs(center[:, 0] - 8) < 13) & (np.abs(center[:, 1]) < 8)
    return {
        "time": times,
        **{name: np.interp(times, history["time"], history[f"cylinder.{name}"]) for name in ("cl", "cd")},
        "center": center[near, :2].round(4),
        "vorticity": results.frames[-1]["vorticity"][near, 2].round(4),
    }


def judge_street(bench: Bench, measured: Measured) -> list[Check]:
    """From the last full periods of the lift."""
    times, lift, drag = (np.array(measured[name]) for name in ("time", "cl", "cd"))
    rises = np.flatnonzero((lift[:-1] < 0) & (lift[1:] >= 0))[-2 if bench.quick else -6 :]
    if len(rises) < 2:
        return [Check("periods of the lift", 0, least=1)]
    crossings = [np.interp(0, lift[i : i + 2], times[i : i + 2]) for i in rises]
    periods = slice(rises[0], rises[-1])
    return [
        Check("Strouhal number", float(1 / np.diff(crossings).mean()), 0.96 * STROUHAL, 1.04 * STROUHAL),
        Check("mean CD", drag[periods].mean(), 0.95 * MEAN_DRAG, 1.05 * MEAN_DRAG),
        Check("amplitude of CL", np.ptp(lift[periods]) / 2, 0.9 * LIFT_AMPLITUDE, 1.1 * LIFT_AMPLITUDE),
    ]


def draw_street(bench: Bench, measured: Measured, figure: Figure) -> None:
    forces, wake = figure.subplots(1, 2)
    forces.plot(measured["time"], measured["cd"], label="CD")
    forces.plot(measured["time"], measured["cl"], label="CL")
    forces.set(xlabel="time", ylim=(-0.6, 1.8))
    forces.legend(loc="center right")
    x, y = np.array(measured["center"]).T
    wake.tricontourf(x, y, measured["vorticity"], np.linspace(-1.5, 1.5, 16), cmap="RdBu_r", extend="both")
    turn = np.linspace(0, 2 * np.pi)
    wake.fill(0.5 * np.cos(turn), 0.5 * np.sin(turn), "0.3")
    wake.set(xlim=(-2, 17), ylim=(-5, 5), aspect="equal", title="vorticity")


CASES = [
    Case("cylinder", "Cylinder, Mach 0.1, Re 40", measure_wake, judge_wake, draw_wake),
    Case("vortex_street", "Vortex street, Mach 0.2, Re 100", measure_street, judge_street, draw_street),
    Case(
        "vortex_street_bdf2",
        "The same street in 50 implicit steps a period",
        functools.partial(measure_street, implicit=True),
        judge_street,
        draw_street,
    ),
]
