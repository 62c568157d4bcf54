"""Terrain below the cell: an oblique river against Manning's depth, and a suburb against its fine run."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from validation.case import Bench, Case, Check, Measured, percent_off
from validation.floods import merewether_deck
from validation.water import budget_check, budget_error

NORMAL_DEPTH = 1.742  # of 60 m3/s in a bed 20 m wide with banks of 1:2, a slope of 0.001 and n = 0.03


def river_deck(degrees: float, shape: str) -> dict[str, Any]:
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    columns = round(70 * cosine)
    rows = round(columns * sine / cosine) + 10
    surface = f"{NORMAL_DEPTH} - 0.001 * along"
    bed = {"value": "-0.001 * along + min(6, max(0, (abs(across) - 10) / 2))", "resolution": 1}
    box = {"cells": [columns, rows], "from": [0, -43], "to": [10 * columns, 10 * rows - 43], "shape": shape}
    return {
        "mesh": {"box": box},
        "constants": {"along": f"{cosine} * x + {sine} * y", "across": f"{cosine} * y - {sine} * x"},
        "model": {"name": "shallow_water", "bed": bed, "manning": 0.03},
        "initial": {"level": surface},
        "boundaries": {
            "xmin": {"type": "discharge", "discharge": 60},
            "xmax": {"type": "level", "level": surface},
            "default": "wall",
        },
        "time": {"end": 2500},
        "output": {"every": 0},
        "monitors": {"gauge": {"type": "probe", "at": [140 * cosine, 140 * sine]}},
    }


def measure_river(bench: Bench) -> Measured:
    angles = [27] if bench.quick else [0, 7, 13, 18, 27, 36, 45]
    measured: Measured = {"angles": angles, "excess": {}, "budget": []}
    for shape in "quad", "triangle":
        runs = [bench.run(f"{shape}{degrees}", river_deck(degrees, shape)) for degrees in angles]
        measured["excess"][shape] = [percent_off(it.history["gauge.depth"][-1], NORMAL_DEPTH) for it in runs]
        measured["budget"] += map(budget_error, runs)
    return measured


def judge_river(_: Bench, measured: Measured) -> list[Check]:
    checks = [
        Check(f"{shape}: {name} depth over normal, %", pick(excess), -7, 7)
        for shape, excess in measured["excess"].items()
        for name, pick in (("least", np.min), ("greatest", np.max))
    ]
    return [*checks, budget_check(measured["budget"])]


def draw_river(_: Bench, measured: Measured, figure: Figure) -> None:
    axes = figure.subplots()
    for shape, excess in measured["excess"].items():
        axes.plot(measured["angles"], excess, "o-", label=shape)
    axes.axhspan(-7, 7, color="0.93", zorder=0)
    axes.set(xlabel="angle to the cells, degrees", ylabel="depth over normal, %", ylim=(-10, 10))
    axes.legend()


def measure_suburb(bench: Bench) -> Measured:
    """The quick version compares cells of 10 m with those of 5."""
    measured: Measured = {"runs": [], "budget": []}
    for size in (5, 10) if bench.quick else (1, 5):
        deck = merewether_deck(bench, {"table": [[0, 0], [200, 25], [400, 0], [600, 0]]}, 600)
        deck["mesh"] = {"raster": {"file": deck["mesh"]["raster"], "cell_size": size}}
        deck["output"] = {"every": 0, "maps": {"fields": ["max_depth", "max_level"], "format": "asc"}}
        results = bench.run(f"cells{size}", {**deck, "monitors": {"out": "flux"}})
        history = results.history
        run: Measured = {
            name: np.loadtxt(results.path / f"{name}.asc", skiprows=6) for name in ("max_depth", "max_level")
        }
        run["outflow"] = history["out.xmax.volume"] + history["out.ymax.volume"]
        measured["runs"].append({**run, "time": history["time"], "seconds": results.summary["seconds"]})
        measured["budget"].append(budget_error(results))
    return measured


def judge_suburb(bench: Bench, measured: Measured) -> list[Check]:
    fine, coarse = ({name: np.array(it) for name, it in run.items()} for run in measured["runs"])
    wet = [run["max_depth"] > 0.05 for run in (fine, coarse)]
    both = wet[0] & wet[1]
    misses = (coarse["max_level"] - fine["max_level"])[both]
    peak = percent_off(coarse["outflow"].max(), fine["outflow"].max())
    checks = [
        Check("peak levels, root mean square, m", np.sqrt(np.mean(misses**2)), most=0.1),
        Check("overlap of the land under 5 cm or more, %", 100 * both.sum() / (wet[0] | wet[1]).sum(), 90),
        Check("peak outflow over the fine run's, %", peak, -10, 10),
        Check("times as fast", fine["seconds"] / coarse["seconds"], 25),
    ]
    return [
        *(Check(it.name, it.value) if bench.quick else it for it in checks),
        budget_check(measured["budget"]),
    ]


def draw_suburb(_: Bench, measured: Measured, figure: Figure) -> None:
    *plans, outflow = figure.subplots(1, 3)
    for axes, run, name in zip(plans, measured["runs"], ("fine", "coarse"), strict=True):
        depth = np.array(run["max_depth"])
        shown = axes.imshow(np.where(depth < 0.05, np.nan, depth), cmap="Blues", vmin=-0.2, vmax=1.2)
        axes.set(title=name, xticks=[], yticks=[])
        outflow.plot(run["time"], run["outflow"], label=name)
    figure.colorbar(shown, ax=plans, label="greatest depth, m")
    outflow.set(xlabel="time, s", ylabel="outflow, m3/s")
    outflow.legend()


CASES = [
    Case("oblique_river", "A river 27 m wide on cells of 10 m", measure_river, judge_river, draw_river),
    Case("coarse_suburb", "Merewether on cells of five pixels", measure_suburb, judge_suburb, draw_suburb),
]
