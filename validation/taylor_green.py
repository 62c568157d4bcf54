"""The decay of the Taylor-Green vortex, against a direct simulation."""

import numpy as np
from matplotlib.figure import Figure

from validation.case import ROOT, Bench, Case, Check, Measured
from validation.results import Array

END = 13
SPACING = 0.25  # of the samples of energy; differences over it average out the sound


def measure_grid(bench: Bench, points: int) -> Measured:
    """The flow is its own mirror image in the planes at 0 and pi, so an eighth of the box holds it all."""
    settings = {
        "mesh": {"box": {"cells": [points // 2] * 3, "from": [0] * 3, "to": [np.pi] * 3}},
        "boundaries": {"default": "symmetry"},
        "time.end": END,
        "output": {"every": 0, "fields": ["pressure"], "precision": "single"},
    }
    results = bench.run(str(points), ROOT / "inputs" / "taylor_green.yaml", settings)
    history = results.history
    times = np.arange(0, END + SPACING / 2, SPACING)
    energy = np.interp(times, history["time"], history["box.kinetic_energy"] / history["box.density"])
    return {"points": points, "time": times, "energy": energy, "summary": results.summary}


def measure(bench: Bench) -> Measured:
    return {
        "grids": [measure_grid(bench, points) for points in ((20, 32) if bench.quick else (64, 128, 256))]
    }


def dissipation(grid: Measured) -> tuple[Array, Array]:
    times = np.array(grid["time"])
    return (times[1:] + times[:-1]) / 2, -np.diff(grid["energy"]) / np.diff(times)


def published(bench: Bench) -> Array:
    curve = np.loadtxt(bench.data("reference/taylor_green_re1600_dissipation.dat"))
    return curve[np.argsort(curve[:, 0])].T


def judge(bench: Bench, measured: Measured) -> list[Check]:
    checks, coarser = [], np.inf
    exact_times, exact = published(bench)
    for grid in measured["grids"]:
        times, rate = dissipation(grid)
        distance = np.sqrt(np.mean((rate - np.interp(times, exact_times, exact)) ** 2)) / exact.max()
        checks += [
            Check(
                f"{grid['points']}^3: RMS distance from the DNS, over its peak", distance, most=0.9 * coarser
            ),
            Check(f"{grid['points']}^3: peak dissipation (DNS: {exact.max():.5f})", rate.max()),
            Check(f"{grid['points']}^3: time of the peak", times[rate.argmax()]),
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
