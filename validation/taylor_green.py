"""The decay of the Taylor-Green vortex, against a direct simulation."""

import numpy as np
from matplotlib.figure import Figure

from faceflux.files import Array
from validation.case import ROOT, Bench, Case, Check, Measured

END = 13
RESOLVED_REYNOLDS = 20
SPACING = 0.25  # of the samples of energy; differences over it average out the sound


def measure_grid(bench: Bench, points: int, reynolds: float = 1600, end: float = END) -> Measured:
    """The flow is its own mirror image in the planes at 0 and pi, so an eighth of the box holds it all."""
    settings = {
        "mesh": {"box": {"cells": [points // 2] * 3, "from": [0] * 3, "to": [np.pi] * 3}},
        "model.viscosity": 1 / reynolds,
        "boundaries": {"default": "symmetry"},
        "time.end": end,
        "output": {"every": 0, "fields": ["pressure"], "precision": "single"},
    }
    results = bench.run(f"{points}_{reynolds}", ROOT / "inputs" / "taylor_green.yaml", settings)
    history = results.history
    times = np.arange(0, end + SPACING / 2, SPACING)
    energy = np.interp(times, history["time"], history["box.kinetic_energy"] / history["box.density"])
    return {"points": points, "time": times, "energy": energy, "summary": results.summary}


def measure(bench: Bench) -> Measured:
    return {
        "grids": [measure_grid(bench, points) for points in ((20, 32) if bench.quick else (64, 128, 256))],
        "resolved": measure_grid(bench, 48, RESOLVED_REYNOLDS, end=0.5),
    }


def lost_by_series(time: float) -> float:
    """The integral of Taylor and Green's (1937) series for the dissipation, to the third power of time."""
    nu = 1 / RESOLVED_REYNOLDS
    series = [1, -6 * nu, 5 / 48 + 18 * nu**2, -(5 / 3 + 36 * nu**2) * nu]
    return 0.75 * nu * sum(term * time ** (k + 1) / (k + 1) for k, term in enumerate(series))


def dissipation(grid: Measured) -> tuple[Array, Array]:
    times = np.array(grid["time"])
    return (times[1:] + times[:-1]) / 2, -np.diff(grid["energy"]) / np.diff(times)


def published(bench: Bench) -> Array:
    curve = np.loadtxt(bench.data("reference/taylor_green_re1600_dissipation.dat"))
    return curve[np.argsort(curve[:, 0])].T


def judge(bench: Bench, measured: Measured) -> list[Check]:
    energy, end = measured["resolved"]["energy"], measured["resolved"]["time"][-1]
    lost = (energy[0] - energy[-1]) / lost_by_series(end)
    checks, coarser = (
        [Check(f"Re {RESOLVED_REYNOLDS}: energy lost, over the series'", lost, 0.98, 1.02)],
        np.inf,
    )
    exact_times, exact = published(bench)
    for grid in measured["grids"]:
        times, rate = dissipation(grid)
        distance = np.sqrt(np.mean((rate - np.interp(times, exact_times, exact)) ** 2)) / exact.max()
        # The large eddies set how much is dissipated, so any grid must come near the peak.
        name, is_fine = f"{grid['points']}^3", grid["points"] >= 256
        off, late = (0.05, 0.05) if is_fine else (0.15, np.inf)
        checks += [
            Check(
                f"{name}: RMS distance from the DNS, over its peak",
                distance,
                most=min(0.9 * coarser, 0.03 if is_fine else np.inf),
            ),
            Check(f"{name}: peak dissipation over the DNS's", rate.max() / exact.max(), 1 - off, 1 + off),
            Check(
                f"{name}: time of the peak over the DNS's",
                times[rate.argmax()] / exact_times[exact.argmax()],
                1 - late,
                1 + late,
            ),
        ]
        coarser = distance
    return checks


def draw(bench: Bench, measured: Measured, figure: Figure) -> None:
    energy, rate = figure.subplots(1, 2)
    for grid in measured["grids"]:
        energy.plot(grid["time"], grid["energy"])
        rate.plot(*dissipation(grid), label=f"{grid['points']}³")
    rate.plot(*published(bench), "k.", markersize=4, label="DNS (Beck)")
    energy.set(xlabel="time", ylabel="kinetic energy", xlim=(0, END))
    rate.set(xlabel="time", ylabel="dissipation", xlim=(0, END))
    rate.legend()


CASES = [Case("taylor_green", "Taylor-Green vortex, Re 1600", measure, judge, draw)]
