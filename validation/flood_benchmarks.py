"""Cea's rain experiment, and tests 3 and 4 of the Environment Agency. docs/validation.md credits the data."""

import numpy as np
from matplotlib.figure import Figure

from faceflux.files import Array
from validation.case import Bench, Case, Check, Measured
from validation.water import budget_check, budget_error

# The places of test 4, and the peak depths of LISFLOOD-FP's second-order solver (Shaw et al. 2021).
PLAIN_POINTS = np.array([[50, 1000], [100, 1000], [200, 1000], [300, 1000], [400, 1000], [300, 1300]])
PLAIN_PEAKS = np.array([0.3251, 0.2745, 0.2275, 0.2002, 0.1800, 0.1755])


def measure_cea(bench: Bench) -> Measured:
    """The basin is 2 m by 2.5 m. Its file also has walls around it, and a trench for the outflow."""
    box = {"cells": [40, 50] if bench.quick else [200, 250], "from": [0.015, 0.025], "to": [2.015, 2.525]}
    deck = {
        "mesh": {"box": box},
        "model": {
            "name": "shallow_water",
            "bed": {"raster": bench.data("floods/cea2008/topo.asc")},
            "manning": 0.009,
        },
        "initial": {"depth": 0},
        "sources": {"rain": {"type": "rain", "rate": {"table": [[45, 317], [45.001, 0]]}}},
        "boundaries": {"ymin": "outflow", "default": "wall"},
        "time": {"end": 120},
        "output": {"every": 0, "fields": ["max_depth"]},
    }
    results = bench.run("cea", deck)
    time = np.arange(0, 120.1, 0.5)
    left = np.interp(time, results.history["time"], results.history["volume_out"])
    return {"time": time, "discharge": np.gradient(left, time), "budget": [budget_error(results)]}


def cea_record(bench: Bench) -> Array:
    """Times and discharges."""
    path = bench.data("floods/cea2008/CEA_C1-C3_datasets.csv")
    rows = np.genfromtxt(path, delimiter=",", skip_header=2, usecols=(0, 1))
    record: Array = rows[rows[:, 0] <= 120].T
    return record


def judge_cea(bench: Bench, measured: Measured) -> list[Check]:
    time, record = cea_record(bench)
    discharge = np.interp(time, measured["time"], measured["discharge"])
    efficiency = 1 - np.mean((discharge - record) ** 2) / np.var(record)
    return [
        Check("Nash-Sutcliffe efficiency", efficiency, least=0.9),
        Check("peak above the measured, %", 100 * (discharge.max() / record.max() - 1)),
        budget_check(measured["budget"]),
    ]


def draw_cea(bench: Bench, measured: Measured, figure: Figure) -> None:
    axes, (time, record) = figure.subplots(), cea_record(bench)
    axes.plot(time, 1000 * record, "k.", label="measured (Cea et al.)")
    axes.plot(measured["time"], 1000 * np.array(measured["discharge"]), label="faceflux")
    axes.set(xlabel="time, s", ylabel="outflow, l/s")
    axes.legend()


def measure_hollows(bench: Bench) -> Measured:
    """The flood just fills the first hollow, so only its momentum carries any to the second."""
    bed = {"raster": bench.data("floods/ea1to4/test3_terrain.asc")}
    inflow = {"table": bench.data("floods/ea1to4/Test3BC.csv")}
    deck = {
        "mesh": {"box": {"cells": [60, 20], "to": [300, 100]}},
        "model": {"name": "shallow_water", "bed": bed, "manning": 0.01},
        "initial": {"depth": 0},
        "boundaries": {"xmin": {"type": "discharge", "discharge": inflow}, "default": "wall"},
        "time": {"end": 900},
        "output": {"every": 0},
        "monitors": {name: {"type": "probe", "at": [x, 50]} for name, x in (("first", 150), ("second", 250))},
    }
    results = bench.run("hollows", deck)
    columns = {
        name: results.history[name] for name in ("time", "first.level", "second.level", "second.depth")
    }
    return columns | {"budget": [budget_error(results)]}


def judge_hollows(_: Bench, measured: Measured) -> list[Check]:
    return [
        Check("level in the first hollow at the end, m", measured["first.level"][-1], 9.97, 10),
        Check("depth in the second, m", measured["second.depth"][-1], 0.03, 0.09),
        budget_check(measured["budget"]),
    ]


def draw_hollows(_: Bench, measured: Measured, figure: Figure) -> None:
    for axes, name in zip(figure.subplots(1, 2), ("first", "second"), strict=True):
        axes.plot(measured["time"], measured[f"{name}.level"])
        axes.set(title=f"{name} hollow", xlabel="time, s", ylabel="level, m")


def measure_plain(bench: Bench) -> Measured:
    """20 m3/s spread from a breach 20 m wide. The quick mesh is shifted, to have a face there."""
    size, shift = (20, 10) if bench.quick else (5, 0)
    cells = [1000 // size, 2000 // size]
    inflow = {"table": [[300, 0], [3600, 20], [14400, 20], [18000, 0]]}
    deck = {
        "mesh": {"box": {"cells": cells, "from": [0, shift], "to": [1000, 2000 + shift]}},
        "model": {"name": "shallow_water", "manning": 0.05},
        "initial": {"depth": 0},
        "boundaries": {
            "breach": {"where": "x == 0 && abs(y - 1000) < 10", "type": "discharge", "discharge": inflow},
            "default": "wall",
        },
        "time": {"end": 18000},
        "output": {"every": 0, "fields": ["max_depth", "arrival_time"]},
    }
    results = bench.run("plain", deck)
    centres, frame = results.mesh.cell_center[:, :2], results.frames[-1]
    weights = [np.maximum(1 - np.abs(centres - point) / size, 0).prod(axis=1) for point in PLAIN_POINTS]
    arrival = frame["arrival_time"].reshape(cells[::-1]).round()
    return {
        "peaks": np.dot(weights, frame["max_depth"]),
        "arrival": arrival,
        "budget": [budget_error(results)],
    }


def judge_plain(bench: Bench, measured: Measured) -> list[Check]:
    """The first point is too near the breach for the quick mesh, at two and a half cells."""
    excess = 100 * (measured["peaks"] / PLAIN_PEAKS - 1)
    checks = [
        Check(f"point {i + 1}: peak depth above LISFLOOD-FP's, %", by, -5, 5) for i, by in enumerate(excess)
    ]
    return [*checks[bench.quick :], budget_check(measured["budget"])]


def draw_plain(_: Bench, measured: Measured, figure: Figure) -> None:
    plan, peaks = figure.subplots(1, 2, width_ratios=[2, 3])
    hours = np.where(np.less(measured["arrival"], 0), np.nan, measured["arrival"]) / 3600
    figure.colorbar(plan.contourf(hours, extent=(0, 1000, 0, 2000), origin="lower"), label="arrival, h")
    plan.plot(*PLAIN_POINTS.T, "r+")
    plan.set(aspect="equal", xlabel="x, m", ylabel="y, m")
    peaks.plot(np.arange(6) + 1, PLAIN_PEAKS, "r+", label="LISFLOOD-FP")
    peaks.plot(np.arange(6) + 1, measured["peaks"], ".", label="faceflux")
    peaks.set(xlabel="point", ylabel="peak depth, m")
    peaks.legend()


CASES = [
    Case("cea", "Rain on a basin with buildings, in the laboratory", measure_cea, judge_cea, draw_cea),
    Case(
        "ea_hollows", "Environment Agency test 3: over a hump", measure_hollows, judge_hollows, draw_hollows
    ),
    Case("ea_plain", "Environment Agency test 4: across a plain", measure_plain, judge_plain, draw_plain),
]
