"""Floods that were measured. The files are under FACEFLUX_DATA; docs/validation.md credits them."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from faceflux import Results
from faceflux.files import Array, Columns
from validation.case import Bench, Case, Check, Measured
from validation.water import budget_check, budget_error

MONAI_GAUGES = {"5": 1.196, "7": 1.696, "9": 2.196}
FLOOD_OUTPUT = {"every": 0, "fields": ["max_depth", "max_level", "max_speed", "arrival_time"]}


def measure_monai(bench: Bench) -> Measured:
    """The grid's header calls its first sample a corner, hence the offset."""
    bed = {"raster": bench.data("water/monai/bathymetry.asc"), "offset": [-0.007, -0.007]}
    wave = {"table": bench.data("water/monai/incident_wave.txt")}
    deck = {
        "mesh": {"box": {"cells": [98, 61] if bench.quick else [392, 243], "to": [5.488, 3.402]}},
        "model": {"name": "shallow_water", "bed": bed, "manning": 0.0025},
        "initial": {"level": 0},
        "boundaries": {
            "xmin": {"type": "level", "level": wave, "until": 22.5, "then": "outflow"},
            "default": "wall",
        },
        "time": {"end": 25},
        "output": FLOOD_OUTPUT,
        "monitors": {f"g{name}": {"type": "probe", "at": [4.521, y]} for name, y in MONAI_GAUGES.items()},
    }
    results = bench.run("monai", deck)
    history = results.history
    levels = {name: history[f"g{name}.level"] for name in MONAI_GAUGES}
    return {"time": history["time"], "levels": levels, "budget": [budget_error(results)]}


def monai_records(bench: Bench) -> tuple[Array, Columns]:
    """Times, and levels in metres."""
    rows = np.loadtxt(bench.data("water/monai/gauges_5_7_9.txt"), skiprows=1)
    time, *levels = rows[rows[:, 0] <= 25].T
    return time, {name: level / 100 for name, level in zip(MONAI_GAUGES, levels, strict=True)}


def judge_monai(bench: Bench, measured: Measured) -> list[Check]:
    time, records = monai_records(bench)
    checks = []
    for name, record in records.items():
        level = np.array(measured["levels"][name])
        excess = 100 * (level.max() / record.max() - 1)
        delay = measured["time"][level.argmax()] - time[record.argmax()]
        checks.append(Check(f"gauge {name}: peak above the measured, %", excess, -15, 15))
        checks.append(Check(f"gauge {name}: peak after the measured, s", delay, -0.5, 0.5))
    return [*checks, budget_check(measured["budget"])]


def draw_monai(bench: Bench, measured: Measured, figure: Figure) -> None:
    time, records = monai_records(bench)
    for axes, (name, record) in zip(figure.subplots(1, 3, sharey=True), records.items(), strict=True):
        axes.plot(time, 100 * record, "k", linewidth=0.8, label="measured (CRIEPI)")
        axes.plot(measured["time"], 100 * np.array(measured["levels"][name]), label="faceflux")
        axes.set(title=f"gauge {name}", xlabel="time, s", xlim=(10, 25))
    figure.axes[0].set(ylabel="level, cm")
    figure.axes[0].legend()


def flooded_cells(results: Results) -> Measured:
    """The cells that the water reached."""
    frame, centres = results.frames[-1], results.mesh.cell_center
    wet = frame["arrival_time"] >= 0
    fields = {name: frame[name][wet].round(3) for name in ("max_depth", "max_level", "arrival_time")}
    return fields | {"at": centres[wet, :2].round(2), "budget": [budget_error(results)]}


def at_nearest(measured: Measured, field: str, places: Array) -> Array:
    """A mark lies at the flood's edge, where the mesh's ground may be above it: take the nearest wet cell."""
    at = np.array(measured["at"])
    return np.array([measured[field][np.hypot(*(at - place).T).argmin()] for place in places])


def draw_flood(axes: Axes, measured: Measured, places: Array, dot: float) -> None:
    origin = np.min(measured["at"], axis=0)
    x, y = (measured["at"] - origin).T
    dots = axes.scatter(x, y, dot, measured["max_depth"], marker="s", linewidths=0)
    axes.plot(*(places - origin).T, "r+")
    axes.set(aspect="equal", xlabel="east, m", ylabel="north, m")
    axes.figure.colorbar(dots, label="greatest depth, m", shrink=0.8)


def measure_malpasset(bench: Bench) -> Measured:
    behind_dam = "(x - 4701.183) * (4392.104 - 4143.407) < (y - 4143.407) * (4655.553 - 4701.183)"
    deck = {
        "mesh": {"file": bench.data("water/malpasset/malpasset.msh")},
        "model": {"name": "shallow_water", "bed": "mesh", "manning": 0.033},
        "initial": {"level": f"if({behind_dam} && (x - 4500)^2 + (y - 5350)^2 > 200^2, 100, 0)"},
        "boundaries": {"wall": "wall"},
        "time": {"end": 220 if bench.quick else 4000},
        "output": FLOOD_OUTPUT,
    }
    return flooded_cells(bench.run("malpasset", deck))


def malpasset_points(bench: Bench, name: str) -> Array:
    """x, y and the first measurement."""
    return np.loadtxt(bench.data(f"water/malpasset/{name}.csv"), delimiter=",", skiprows=1, usecols=(1, 2, 3))


def judge_malpasset_front(bench: Bench, measured: Measured) -> list[Check]:
    """A short run reaches only the first gauges of EDF's scale model."""
    gauges = malpasset_points(bench, "model_gauges")[1:3]
    late = 100 * (at_nearest(measured, "arrival_time", gauges[:, :2]) / gauges[:, 2] - 1)
    checks = [
        Check(f"arrival at gauge {7 + i} after the model's, %", by, -15, 15) for i, by in enumerate(late)
    ]
    return [*checks, budget_check(measured["budget"])]


def judge_malpasset(bench: Bench, measured: Measured) -> list[Check]:
    if bench.quick:
        return judge_malpasset_front(bench, measured)
    marks, transformers = malpasset_points(bench, "police_survey"), malpasset_points(bench, "transformers")
    misses = at_nearest(measured, "max_level", marks[:, :2]) - marks[:, 2]
    arrivals = at_nearest(measured, "arrival_time", transformers[:, :2])
    late = 100 * ((arrivals[1:] - arrivals[0]) / (transformers[1:, 2] - transformers[0, 2]) - 1)
    return [
        Check("police marks, root mean square error, m", np.sqrt(np.mean(misses**2)), most=3.5),
        Check("delay from A to B above the recorded, %", late[0], -15, 15),
        Check("delay from A to C above the recorded, %", late[1], -15, 15),
        budget_check(measured["budget"]),
    ]


def draw_malpasset(bench: Bench, measured: Measured, figure: Figure) -> None:
    plan, levels = figure.subplots(1, 2, width_ratios=[3, 2])
    marks = malpasset_points(bench, "police_survey")
    draw_flood(plan, measured, marks[:, :2], 2)
    numbers = np.arange(len(marks)) + 1
    levels.plot(numbers, marks[:, 2], "r+", label="police survey")
    levels.plot(numbers, at_nearest(measured, "max_level", marks[:, :2]), ".", label="faceflux")
    levels.set(xlabel="mark", ylabel="highest level, m", xticks=numbers[::2])
    levels.legend()


def merewether_deck(bench: Bench, discharge: float | Measured, end: float) -> Measured:
    def outlines(name: str) -> Measured:
        return {"polygons": bench.data(f"water/merewether/{name}.csv")}

    ground = bench.data("water/merewether/topography.asc")
    spring = "(x - 382265)^2 + (y - 6354280)^2 < 10^2"
    return {
        "mesh": {"raster": ground},
        "model": {
            "name": "shallow_water",
            "bed": {"raster": ground, "patches": [{"where": outlines("houses"), "add": 3}]},
            "manning": {"value": 0.04, "patches": [{"where": outlines("road"), "set": 0.02}]},
        },
        "initial": {"depth": 0},
        "sources": {"creek": {"type": "inflow", "discharge": discharge, "where": spring}},
        "boundaries": {"xmax": "outflow", "ymax": "outflow", "default": "wall"},
        "time": {"end": end},
        "output": FLOOD_OUTPUT,
    }


def measure_merewether(bench: Bench) -> Measured:
    deck = merewether_deck(bench, 19.7, 500 if bench.quick else 1000)
    if bench.quick:
        deck["mesh"] = {"box": {"cells": [106, 138], "from": [382251, 6354266], "to": [382569, 6354680]}}
    return flooded_cells(bench.run("merewether", deck))


def merewether_points(bench: Bench) -> Array:
    """x, y, the point's number and its peak level in the final report."""
    path = bench.data("water/merewether/observations.csv")
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=(0, 1, 2, 4))


def judge_merewether(bench: Bench, measured: Measured) -> list[Check]:
    points = merewether_points(bench)
    misses = at_nearest(measured, "max_level", points[:, :2]) - points[:, 3]
    return [
        *(
            Check(f"point {number:.0f}: peak level above the observed, m", miss, -0.3, 0.3)
            for number, miss in sorted(zip(points[:, 2], misses, strict=True))
        ),
        budget_check(measured["budget"]),
    ]


def draw_merewether(bench: Bench, measured: Measured, figure: Figure) -> None:
    plan, levels = figure.subplots(1, 2)
    points = merewether_points(bench)
    draw_flood(plan, measured, points[:, :2], 6 if bench.quick else 1)
    levels.errorbar(points[:, 2], points[:, 3], 0.3, fmt="r+", label="observed, with 0.3 m either way")
    levels.plot(points[:, 2], at_nearest(measured, "max_level", points[:, :2]), ".", label="faceflux")
    levels.set(xlabel="point", ylabel="peak level, m", xticks=points[:, 2])
    levels.legend()


CASES = [
    Case("monai", "Monai valley: a tsunami in the laboratory", measure_monai, judge_monai, draw_monai),
    Case("malpasset", "The Malpasset dam break, 1959", measure_malpasset, judge_malpasset, draw_malpasset),
    Case("merewether", "The Merewether flood, 2007", measure_merewether, judge_merewether, draw_merewether),
]
