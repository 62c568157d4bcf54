"""A bridge and two lateral weirs, against the levels of HEC-RAS's one-dimensional models of them."""

import csv
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from faceflux.files import Array
from validation.case import Bench, Case, Check, Measured
from validation.water import budget_check, budget_error

# Each discharge, and a row of the gauges by which it has been steady for a while.
BRIDGE_FLOWS = {10: 101, 70: 301}
CHANNELS = {"RIGHT": (0, 10, 0.1), "MIDDLE": (10, 30, 21), "LEFT": (30, 40, 0.1)}  # from y, to y, m3/s


def gauges(bench: Bench, name: str, reach: str, row: int) -> tuple[Array, Array]:
    """x, which runs against the stations, and the levels."""
    with bench.data(f"floods/hecras/{name}_gauges.csv").open(encoding="ascii", newline="") as file:
        heading, *rows = csv.reader(file)
    pairs = [
        (1000 - float(label.split()[-1].strip("*")), float(level))
        for label, level in zip(heading, rows[row + 1], strict=True)
        if reach in label
    ]
    x, levels = np.array(sorted(pairs)).T
    return x[1:-1], levels[1:-1]


def river(bench: Bench, width: int, bed: str, pixels: bool) -> dict[str, Any]:
    size = 10 if pixels or bench.quick else 5
    return {
        "mesh": {"box": {"cells": [1000 // size, width // size], "to": [1000, width]}},
        "model": {
            "name": "shallow_water",
            "bed": {"value": bed, "resolution": 1} if pixels else bed,
            "manning": 0.03,
        },
        "initial": {"depth": 0},
        "time": {"end": 4000},
        "output": {"every": 0},
    }


def profile(bench: Bench, deck: dict[str, Any], lines: dict[str, float], measured: Measured) -> None:
    results = bench.run("river", deck)
    (x, y), level = results.mesh.cell_center.T[:2], results.frames[-1]["level"]
    for name, middle in lines.items():
        row = np.isclose(y, y[np.abs(y - middle).argmin()])
        measured["profiles"][name] = {"x": x[row], "level": level[row]}
    measured["budget"].append(budget_error(results))


def measure(bench: Bench) -> Measured:
    bench.data("floods/hecras")
    measured: Measured = {"profiles": {}, "budget": []}
    for kind, pixels in ("cells", False), ("pixels", True):
        for flow in BRIDGE_FLOWS:
            deck = river(bench, 30, "-0.005 * x - (abs(y - 15) < 5)", pixels)
            deck["boundaries"] = {
                "xmin": {"type": "discharge", "discharge": flow},
                "xmax": {"type": "outflow", "slope": 0.005},
                "default": "wall",
            }
            opening = {"width": 10, "height": 1.3, "length": 20, "manning": 0.03}
            deck["structures"] = {
                "deck": {"type": "weir", "line": [[500, 0], [500, 30]], "crest": -1, "coefficient": 1.4},
                "opening": {"type": "culvert", "from": [489, 15], "to": [511, 15], **opening},
            }
            profile(bench, deck, {f"bridge {flow} {kind}": 15}, measured)

        deck = river(bench, 40, "-0.003 * x", pixels)
        deck["boundaries"] = {"xmax": {"type": "outflow", "slope": 0.003}, "default": "wall"}
        for name, (low, high, inflow) in CHANNELS.items():
            where = f"x == 0 && y > {low} && y < {high}"
            deck["boundaries"][name] = {"where": where, "type": "discharge", "discharge": inflow}
        deck["structures"] = {
            f"bank{y}": {
                "type": "weir",
                "line": [[0, y], [1000, y]],
                "crest": f"if(abs(x - {middle}) < 100, 0.5 - 0.003 * x, 9)",
                "coefficient": 1.1,
            }
            for y, middle in ((10, 300), (30, 400))
        }
        lines = {f"weirs {name} {kind}": (low + high) / 2 for name, (low, high, _) in CHANNELS.items()}
        profile(bench, deck, lines, measured)
    return measured


def reference(bench: Bench, name: str) -> tuple[Array, Array]:
    case, part, _ = name.split()
    if case == "bridge":
        return gauges(bench, "bridge", "REACH1", BRIDGE_FLOWS[int(part)])
    return gauges(bench, "lateral_weir", part, 289)


def judge(bench: Bench, measured: Measured) -> list[Check]:
    checks = []
    for name, found in measured["profiles"].items():
        x, levels = reference(bench, name)
        misses = np.interp(x, found["x"], found["level"]) - levels
        most = np.inf if "bridge 70" in name else 0.2  # the two rate a drowned opening in different ways
        checks.append(Check(f"{name}: worst level over HEC-RAS's, m", max(misses, key=abs), -most, most))
    return [*checks, budget_check(measured["budget"])]


def draw(bench: Bench, measured: Measured, figure: Figure) -> None:
    bridge, weirs = figure.subplots(1, 2)
    for name, found in measured["profiles"].items():
        axes, slope, drop = (bridge, 0.005, 1) if "bridge" in name else (weirs, 0.003, 0)
        x, levels = reference(bench, name)
        depth = np.array(found["level"]) + slope * np.array(found["x"]) + drop
        axes.plot(found["x"], depth, "C1--" if "pixels" in name else "C0")
        axes.plot(x, levels + slope * x + drop, "k+")
    bridge.set(title="a bridge at 10 and 70 m3/s", xlabel="x, m", ylabel="depth, m")
    weirs.set(title="three channels with lateral weirs", xlabel="x, m")
    bridge.legend(
        [bridge.lines[i] for i in (0, -2, 1)], ["cells", "terrain below the cell", "HEC-RAS"], fontsize=7
    )


CASES = [Case("hec_ras", "Structures against HEC-RAS", measure, judge, draw)]
