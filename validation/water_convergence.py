"""Shallow water on finer and finer meshes, against exact solutions."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from faceflux.files import Array
from validation.case import Bench, Case, Check, Measured, observed_order
from validation.water import GRAVITY, budget_check, budget_error, mean_error

Deck = dict[str, Any]


@dataclass(frozen=True)
class Study:
    """`deck` takes the number of cells along x, and `depth` is the exact solution at the deck's end."""

    name: str
    title: str
    deck: Callable[[int], Deck]
    depth: Callable[[Array, Array], Array]
    coarsest: int
    least_order: float = -math.inf
    most_error: float = math.inf  # on every mesh, times its cells along x

    def measure(self, bench: Bench) -> Measured:
        cells = [self.coarsest * 2**k for k in range(2 if bench.quick else 4)]
        measured: Measured = {"cells": cells, "errors": [], "budget": []}
        for count in cells:
            results = bench.run(f"cells{count}", self.deck(count) | {"output": {"every": 0}})
            (x, y, _), frame = results.mesh.cell_center.T, results.frames[-1]
            exact = self.depth(x, y)
            measured["errors"].append(mean_error(results, frame["depth"], exact) / exact.mean())
            measured["budget"].append(budget_error(results))
        middle = np.abs(y - y.mean()) < np.ptp(x) / count
        along = np.flatnonzero(middle)[np.argsort(x[middle])]
        return measured | {"x": x[along], "depth": frame["depth"][along], "exact": exact[along]}

    def judge(self, _: Bench, measured: Measured) -> list[Check]:
        cells, errors = measured["cells"], measured["errors"]
        return [
            Check(f"mean depth error over mean depth, {cells[-1]} cells along x", errors[-1], most=0.05),
            Check("order", observed_order(cells, errors), least=self.least_order),
            Check(
                "that error times the cells, on any mesh",
                np.multiply(errors, cells).max(),
                most=self.most_error,
            ),
            budget_check(measured["budget"]),
        ]

    def draw(self, _: Bench, measured: Measured, figure: Figure) -> None:
        profile, convergence = figure.subplots(1, 2)
        cells, errors = np.array(measured["cells"]), measured["errors"]
        profile.plot(measured["x"], measured["depth"], ".", markersize=4, label="faceflux")
        profile.plot(measured["x"], measured["exact"], "k", linewidth=0.8, label="exact")
        profile.set(xlabel="x, m", ylabel="depth, m")
        profile.legend()
        convergence.loglog(cells, errors, "o-", label="faceflux")
        for order, style in (1, "k:"), (2, "k--"):
            convergence.loglog(cells, errors[0] * (cells[0] / cells) ** order, style, label=f"order {order}")
        convergence.set_xticks(cells, [str(count) for count in cells])
        convergence.minorticks_off()
        convergence.set(xlabel="cells along x", ylabel="mean error over mean depth")
        convergence.legend()


def channel(cells: int, length: float) -> Deck:
    """Three rows of squares, each cut into two triangles."""
    return {"box": {"cells": [cells, 3], "to": [length, 3 * length / cells], "shape": "triangle"}}


def inflow(per_metre: float, mesh: Deck) -> Deck:
    return {"type": "discharge", "discharge": per_metre * mesh["box"]["to"][1]}


def thacker_deck(cells: int) -> Deck:
    """A plane surface circles in a paraboloid, and is back after one period."""
    frequency = np.sqrt(0.2 * GRAVITY)
    return {
        "mesh": {"box": {"cells": [cells, cells], "from": [-2, -2], "to": [2, 2], "shape": "triangle"}},
        "model": {"name": "shallow_water", "bed": "0.1 * (x^2 + y^2 - 1)"},
        "initial": {"level": "0.05 * (2 * x - 0.5)", "velocity": [0, 0.5 * frequency]},
        "boundaries": {"default": "wall"},
        "time": {"end": 2 * np.pi / frequency},
    }


def thacker_depth(x: Array, y: Array) -> Array:
    depth: Array = np.maximum(0.1 * (1 - (x - 0.5) ** 2 - y**2), 0)
    return depth


def bump_deck(cells: int) -> Deck:
    mesh = channel(cells, 25)
    return {
        "mesh": mesh,
        "model": {"name": "shallow_water", "bed": "max(0, 0.2 - 0.05 * (x - 10)^2)"},
        "initial": {"level": 2},
        "boundaries": {"xmin": inflow(4.42, mesh), "xmax": {"type": "level", "level": 2}, "default": "wall"},
        "time": {"end": 200},
    }


def bump_depth(x: Array, _: Array) -> Array:
    """The subcritical root of Bernoulli's equation."""
    kinetic = 4.42**2 / (2 * GRAVITY)
    head = 2 + kinetic / 4 - np.maximum(0, 0.2 - 0.05 * (x - 10) ** 2)
    depth: Array = head
    for _round in range(100):
        depth = head - kinetic / depth**2
    return depth


def slope_deck(cells: int) -> Deck:
    """A dry channel fills until friction balances the slope, at a Froude number of 0.4."""
    mesh = channel(cells, 1000)
    return {
        "mesh": mesh,
        "model": {"name": "shallow_water", "bed": "-0.002 * x", "manning": 0.035},
        "initial": {"depth": 0},
        "boundaries": {"xmin": inflow(1, mesh), "xmax": "outflow", "default": "wall"},
        "time": {"end": 5000},
    }


def manning_depth(discharge: Array, manning: float, slope: Array | float) -> Array:
    depth: Array = (discharge * manning / np.sqrt(slope)) ** 0.6
    return depth


def rain_deck(cells: int) -> Deck:
    """The sheet is a few millimetres deep, far less than the bed falls across a cell."""
    return {
        "mesh": channel(cells, 200),
        "model": {"name": "shallow_water", "bed": "-0.05 * x", "manning": 0.03},
        "initial": {"depth": 0},
        "sources": {"storm": {"type": "rain", "rate": 50}},
        "boundaries": {"xmax": "outflow", "default": "wall"},
        "time": {"end": 400},
    }


def rain_depth(x: Array, _: Array) -> Array:
    """The kinematic wave: steady near the top, and still rising evenly below. Pressure and inertia take a few
    thousandths of the slope, which is enough to hide the error of a fine mesh."""
    rain = 50 / 3.6e6
    discharge = rain * x
    sheet = manning_depth(discharge, 0.03, 0.05)
    spent = (1 - discharge**2 / (GRAVITY * sheet**3)) * 0.6 * sheet / x + 2 * discharge * rain / (
        GRAVITY * sheet**2
    )
    depth: Array = np.minimum(manning_depth(discharge, 0.03, 0.05 - spent), rain * 400)
    return depth


STUDIES = [
    Study("thacker", "Thacker's bowl, after one period", thacker_deck, thacker_depth, 25, 1.3),
    Study("water_bump", "Steady subcritical flow over a bump", bump_deck, bump_depth, 25, 1.3),
    Study(
        "rough_slope",
        "Uniform flow down a rough slope",
        slope_deck,
        lambda x, _: manning_depth(np.ones_like(x), 0.035, 0.002),
        20,
        most_error=1e-5,  # the scheme is exact for it
    ),
    # Most of its error is at the corner of the kinematic wave, and falls more slowly than the rest.
    Study("rain_on_plane", "Rain on a plane, after 400 s", rain_deck, rain_depth, 20, most_error=0.2),
]

CASES = [Case(study.name, study.title, study.measure, study.judge, study.draw) for study in STUDIES]
