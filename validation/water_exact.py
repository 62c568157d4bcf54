"""Shallow water against exact solutions: a lake at rest, and a dam break."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from faceflux.files import Array
from validation.case import Bench, Case, Check, Measured
from validation.su2 import write_su2
from validation.water import budget_check, budget_error, mean_error

ORIGINS = {"at the origin": (0, 0, 0), "at UTM offsets, 1,700 m up": (382250.1, 6354265.3, 1700)}


def lake_deck(origin: tuple[float, float, float], cells: int, shape: str = "triangle") -> dict[str, Any]:
    """Islands, and roughness on the scale of a cell."""
    east, north, up = origin
    islands = "0.6 * sin(0.21 * (x - east)) * cos(0.17 * (y - north))"
    box = {"cells": [cells, cells], "from": [east, north], "to": [east + 50, north + 50]}
    return {
        "mesh": {"box": {**box, "shape": shape, "jitter": 0.3}},
        "constants": {"east": east, "north": north, "up": up},
        "model": {"name": "shallow_water", "bed": f"up + {islands} + 0.3 * sin(37 * x) * sin(41 * y)"},
        "initial": {"level": "up + 0.137"},
        "boundaries": {"default": "wall"},
        "time": {"steps": 1000},
        "output": {"every": 100, "fields": ["depth", "bed", "max_speed"]},
    }


def measure_lake(bench: Bench) -> Measured:
    measured: Measured = {"speeds": {}, "budget": []}
    for index, (name, origin) in enumerate(ORIGINS.items()):
        results = bench.run(f"lake{index}", lake_deck(origin, 20 if bench.quick else 50))
        measured["speeds"][name] = [frame["max_speed"].max() for frame in results.frames]
        measured["budget"].append(budget_error(results))
    x, y, _ = (results.mesh.cell_center - origin).T
    return measured | {"x": x, "y": y, "depth": results.frames[-1]["depth"], "steps": results.frames.steps}


def judge_lake(_: Bench, measured: Measured) -> list[Check]:
    return [
        *(Check(f"greatest speed {name}, m/s", v[-1], most=1e-12) for name, v in measured["speeds"].items()),
        Check("share of dry cells", float(np.mean(np.equal(measured["depth"], 0))), 0.2, 0.8),
        budget_check(measured["budget"]),
    ]


def draw_lake(_: Bench, measured: Measured, figure: Figure) -> None:
    plan, growth = figure.subplots(1, 2)
    depth = np.where(np.equal(measured["depth"], 0), np.nan, measured["depth"])
    plan.set(aspect="equal", facecolor="tan", xlabel="x, m", ylabel="y, m")
    dots = plan.scatter(measured["x"], measured["y"], 10, depth, marker="s", cmap="Blues", linewidths=0)
    figure.colorbar(dots, label="depth, m")
    for name, speeds in measured["speeds"].items():
        growth.plot(measured["steps"], speeds, "o-", label=name)
    growth.set(xlabel="step", ylabel="greatest speed so far, m/s")
    growth.legend()


def write_crossed_squares(path: Path, columns: int, rows: int, side: float) -> Path:
    """An SU2 mesh of squares, each cut into four triangles that meet at its centre."""
    corners = [(i * side, j * side) for j in range(rows + 1) for i in range(columns + 1)]
    centres = [((i + 0.5) * side, (j + 0.5) * side) for j in range(rows) for i in range(columns)]
    cells = []
    for square in range(len(centres)):
        first = square + square // columns
        ring = [first, first + 1, first + columns + 2, first + columns + 1]
        cells += [(ring[k - 1], ring[k], len(corners) + square) for k in range(4)]
    return write_su2(path, corners + centres, cells, {})


def ritter_depth(x: Array) -> Array:
    """At 0.5 s, with g = 9.8."""
    celerity = np.sqrt(9.8)
    depth: Array = np.clip((2 * celerity - (x - 5) / 0.5) / (3 * celerity), 0, 1) ** 2
    return depth


def measure_ritter(bench: Bench) -> Measured:
    deck = {
        "mesh": {"file": write_crossed_squares(bench.folder / "crossed.su2", 400, 4, 0.025)},
        "model": {"name": "shallow_water", "gravity": 9.8},
        "initial": {"depth": "if(x < 5, 1, 0)"},
        "boundaries": {"default": "wall"},
        "time": {"end": 0.5},
        "output": {"every": 0, "fields": ["depth", "max_speed"]},
    }
    results = bench.run("ritter", deck)
    x, frame = results.mesh.cell_center[:, 0], results.frames[-1]
    return {
        "x": x,
        "depth": frame["depth"],
        "error": mean_error(results, frame["depth"], ritter_depth(x)),
        "speed": frame["max_speed"].max(),
        "budget": [budget_error(results)],
    }


def judge_ritter(_: Bench, measured: Measured) -> list[Check]:
    return [
        Check("mean depth error, m", measured["error"], most=3.7e-4),
        Check("greatest speed over the exact front's", measured["speed"] / (2 * np.sqrt(9.8)), most=1),
        budget_check(measured["budget"]),
    ]


def draw_ritter(_: Bench, measured: Measured, figure: Figure) -> None:
    profile, error = figure.subplots(1, 2)
    x = np.array(measured["x"])
    profile.plot(x, measured["depth"], ".", markersize=3, label="faceflux")
    profile.plot(np.sort(x), ritter_depth(np.sort(x)), "k", linewidth=0.8, label="exact")
    profile.set(xlabel="x, m", ylabel="depth, m")
    profile.legend()
    error.plot(x, 1000 * (measured["depth"] - ritter_depth(x)), ".", markersize=2)
    error.set(xlabel="x, m", ylabel="error, mm")


CASES = [
    Case("lake_at_rest", "A lake at rest over a rough, partly dry bed", measure_lake, judge_lake, draw_lake),
    Case("ritter", "Ritter's dam break onto a dry bed", measure_ritter, judge_ritter, draw_ritter),
]
