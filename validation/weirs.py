"""Water over levees and roads, against critical flow with friction."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from faceflux import Results
from validation.case import Bench, Case, Check, Measured
from validation.water import GRAVITY, budget_check, budget_error


def subcritical_depth(discharge: float, energy: float) -> float:
    angle = np.arccos(max(1 - 27 * discharge**2 / (4 * GRAVITY * energy**3), -1))
    return float(energy / 3 * (1 + 2 * np.cos(angle / 3)))


def weir_discharge(head: float, crest: float, manning: float, tail: float = 0) -> float:
    """Per metre. The crest ends at critical depth or at the tailwater, and friction uses up the head."""
    low, high = 0.0, GRAVITY**0.5 * (2 * head / 3) ** 1.5
    for _ in range(30):
        discharge = (low + high) / 2
        depth = max((discharge**2 / GRAVITY) ** (1 / 3), tail)
        energy = depth + discharge**2 / (2 * GRAVITY * depth**2)
        for _part in range(100):
            energy += (manning * discharge) ** 2 / depth ** (10 / 3) * crest / 100
            depth = subcritical_depth(discharge, energy)
        low, high = (discharge, high) if energy < head else (low, discharge)
    return float(discharge)


@dataclass(frozen=True)
class Weir:
    """A levee 2 m high between two pools. An oblique one has abutments, 40 cells apart."""

    head: float
    cells: int = 1  # across the crest
    side: float = 0  # m across for each m up
    submergence: float = 0  # the tailwater over the crest, as a share of the head
    degrees: float = 0  # against the grid
    shape: str = "quad"
    size: float = 5  # of a cell
    manning: float = 0.03

    @property
    def length(self) -> float:
        return (40 if self.degrees else 2) * self.size

    def deck(self) -> dict[str, Any]:
        cosine, sine = np.cos(np.radians(self.degrees)), np.sin(np.radians(self.degrees))
        half_crest = self.cells * self.size / 2
        reach = half_crest + 2 * self.side + 3 * self.size
        rows = round((self.length * cosine + 2 * reach * abs(sine)) / self.size)
        columns = 2 * int((reach / self.size + rows / 2 * abs(sine)) / cosine + 1) + self.cells % 2
        corner = np.array([columns, rows]) * self.size / 2
        bed = f"max(0, min(2, 2 - (abs(across) - {half_crest}) / {self.side or 1e-9}))"
        abutments = f"9 * (abs(across) < {max(half_crest, self.size)} && abs(along) > {self.length / 2})"
        tail = 2 + self.submergence * self.head if self.submergence else 0
        crossing = max(
            columns * self.size / (2 * GRAVITY) ** 0.5, 5 * half_crest / (GRAVITY * self.head) ** 0.5
        )
        return {
            "mesh": {"box": {"cells": [columns, rows], "from": -corner, "to": corner, "shape": self.shape}},
            "constants": {
                "across": f"{cosine} * x + {sine} * y + 1e-6",
                "along": f"{cosine} * y - {sine} * x",
            },
            "model": {"name": "shallow_water", "bed": f"{bed} + {abutments}", "manning": self.manning},
            "initial": {"level": f"if(across < 0, {2 + self.head}, {tail})"},
            "boundaries": {
                "xmin": {"type": "level", "level": 2 + self.head},
                "xmax": {"type": "level", "level": tail} if tail else "outflow",
                "default": "wall",
            },
            "time": {"end": 24 * crossing},
            "output": {"every": 0},
            "monitors": {"over": {"type": "flux", "boundaries": ["xmax"]}},
        }

    def excess(self, results: Results) -> float:
        """Of the discharge in the last part of the run, over that of theory."""
        history = results.history
        late = history["time"] > 0.6 * history["time"][-1]
        discharge = np.average(history["over.xmax.volume"][late], weights=history["dt"][late]) / self.length
        tail = self.submergence * self.head
        return float(discharge / weir_discharge(self.head, self.cells * self.size, self.manning, tail) - 1)


MESHES = {
    "squares": ("quad", 0),
    "triangles": ("triangle", 0),
    "squares at 20°": ("quad", 20),
    "squares at 45°": ("quad", 45),
    "triangles at 30°": ("triangle", 30),
}


def measure(bench: Bench) -> Measured:
    sizes = list(itertools.product((0.1, 0.5, 2), (1, 2, 5), (0, 3, 6), (0, 0.8)))
    measured: Measured = {"weirs": {}, "budget": []}
    for index, (name, (shape, degrees)) in enumerate(MESHES.items()):
        measured["weirs"][name] = []
        for size in sizes[index :: 19 if degrees else 5] if bench.quick else sizes:
            weir = Weir(*size, degrees, shape)
            results = bench.run("weir", weir.deck())
            measured["weirs"][name].append([*size, 100 * weir.excess(results)])
            measured["budget"].append(budget_error(results))
    return measured


def judge(_: Bench, measured: Measured) -> list[Check]:
    checks = []
    for name, rows in measured["weirs"].items():
        for kind, drowned in ("free", False), ("drowned", True):
            excess = [row[-1] for row in rows if bool(row[-2]) == drowned]
            if excess:
                checks.append(Check(f"{name}, {kind}: least discharge over theory, %", min(excess), -15, 15))
                checks.append(
                    Check(f"{name}, {kind}: greatest discharge over theory, %", max(excess), -15, 15)
                )
    return [*checks, budget_check(measured["budget"])]


def draw(_: Bench, measured: Measured, figure: Figure) -> None:
    for axes, drowned in zip(figure.subplots(1, 2, sharey=True), (False, True), strict=True):
        for index, (name, rows) in enumerate(measured["weirs"].items()):
            chosen = np.array([row for row in rows if bool(row[-2]) == drowned]).reshape(-1, 5)
            axes.semilogx(chosen[:, 0] * 1.15 ** (index - 2), chosen[:, -1], ".", label=name)
        axes.axhspan(-15, 15, color="0.93", zorder=0)
        axes.set(title="drowned to 80%" if drowned else "free", xlabel="head, m")
        axes.set_xticks([0.1, 0.5, 2], ["0.1", "0.5", "2"])
        axes.minorticks_off()
    figure.axes[0].set(ylabel="discharge over theory, %")
    figure.axes[0].set(ylim=(-30, 20))
    figure.axes[0].legend(ncols=2, loc="lower center", fontsize="small")


CASES = [Case("weirs", "Levees and roads, against critical flow with friction", measure, judge, draw)]
