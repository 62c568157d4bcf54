"""Steady channels with friction, whose bed is made to fit a chosen depth (MacDonald and others
1997, J. Hydraul. Eng. 123). The depths are those of the 1 km channels in Delestre et al. 2013."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from faceflux.files import Array
from validation.case import Bench, Case, Check, Measured, observed_order
from validation.water import GRAVITY, budget_check, budget_error

CRITICAL = (4 / GRAVITY) ** (1 / 3)  # for 2 m2/s


def swelling(x: Array) -> Array:
    depth: Array = CRITICAL * (1 + np.exp(-16 * (x / 1000 - 0.5) ** 2) / 2)
    return depth


def quickening(x: Array) -> Array:
    steepness = np.where(x < 500, 3, 6)
    depth: Array = CRITICAL * (1 - np.tanh(steepness * (x / 1000 - 0.5)) / steepness)
    return depth


@dataclass(frozen=True)
class Channel:
    depth: Callable[[Array], Array]
    manning: float
    inflow: float  # m2/s
    rain: float = 0  # m/s

    def bed(self, at: Array) -> Array:
        """The specific energy, plus what friction and the rain take on the way to the end."""
        x = np.linspace(0, 1000, 20001)
        depth, discharge = self.depth(x), self.inflow + self.rain * x
        loss = (self.manning * discharge) ** 2 / depth ** (10 / 3) + discharge * self.rain / (
            GRAVITY * depth**2
        )
        lost = np.concatenate([[0], np.cumsum((loss[1:] + loss[:-1]) / 2 * np.diff(x))])
        bed: Array = np.interp(at, x, lost[-1] - lost - depth - discharge**2 / (2 * GRAVITY * depth**2))
        return bed

    def deck(self, bench: Bench, cells: int) -> dict[str, Any]:
        size, end = 1000 / cells, np.array(1000.0)
        path = bench.folder / "bed.asc"
        bench.folder.mkdir(parents=True, exist_ok=True)
        header = f"ncols {cells}\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize {size}"
        np.savetxt(path, [self.bed((np.arange(cells) + 0.5) * size)], header=header, comments="")
        return {
            "mesh": {"raster": path.resolve()},
            "model": {"name": "shallow_water", "manning": self.manning},
            "initial": {"depth": 0},
            "sources": {"rain": {"type": "rain", "rate": 3.6e6 * self.rain}},
            "boundaries": {
                "xmin": {"type": "discharge", "discharge": self.inflow * size},
                "xmax": {"type": "level", "level": self.bed(end) + self.depth(end)},
                "default": "wall",
            },
            "time": {"end": 3000},
            "output": {"every": 0},
        }


CHANNELS = {
    "subcritical": Channel(swelling, 0.033, 2),
    "with rain": Channel(swelling, 0.033, 1, 0.001),
    "turning supercritical": Channel(quickening, 0.0218, 2),
}


def measure(bench: Bench) -> Measured:
    cells = [50, 100] if bench.quick else [50, 100, 200, 400]
    measured: Measured = {"cells": cells, "channels": {}, "budget": []}
    for name, channel in CHANNELS.items():
        errors = []
        for count in cells:
            results = bench.run("channel", channel.deck(bench, count))
            x, depth = results.mesh.cell_center[:, 0], results.frames[-1]["depth"]
            errors.append(np.abs(depth - channel.depth(x)).mean() / depth.mean())
            measured["budget"].append(budget_error(results))
        measured["channels"][name] = {"errors": errors, "x": x, "depth": depth}
    return measured


def judge(_: Bench, measured: Measured) -> list[Check]:
    checks = []
    for name, found in measured["channels"].items():
        checks.append(Check(f"{name}: mean error over mean depth", found["errors"][-1], most=0.005))
        checks.append(Check(f"{name}: order", observed_order(measured["cells"], found["errors"]), least=1))
    return [*checks, budget_check(measured["budget"])]


def draw(_: Bench, measured: Measured, figure: Figure) -> None:
    profile, convergence = figure.subplots(1, 2)
    for name, found in measured["channels"].items():
        profile.plot(found["x"][::8], found["depth"][::8], ".", label=name)
        profile.plot(found["x"], CHANNELS[name].depth(np.array(found["x"])), "k", linewidth=0.8)
        convergence.loglog(measured["cells"], found["errors"], "o-")
    profile.set(xlabel="x, m", ylabel="depth, m; lines are exact")
    profile.legend()
    convergence.set_xticks(measured["cells"], [str(count) for count in measured["cells"]])
    convergence.minorticks_off()
    convergence.set(xlabel="cells", ylabel="mean error over mean depth")


CASES = [Case("macdonald", "MacDonald's channels", measure, judge, draw)]
