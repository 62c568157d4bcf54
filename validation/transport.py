"""A scalar in a given flow: the order on a smooth shape, and the bounds of a sharp one."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from validation.case import Bench, Case, Check, Measured, observed_order

# Cells along each axis of the coarsest mesh.
SHAPES = {"quad": 32, "triangle": 32, "hex": 12, "tet": 8}


def box(shape: str, cells: int, **more: Any) -> dict[str, Any]:
    return {"cells": [cells] * (2 if shape in ("quad", "triangle") else 3), "shape": shape, **more}


def wave_deck(shape: str, cells: int) -> dict[str, Any]:
    """A wave crosses a periodic box askew."""
    mesh = box(shape, cells)
    speeds = dict(zip("xyz", (1, 0.5, 0.25)[: len(mesh["cells"])], strict=False))
    wave = " + ".join(f"sin(2 * pi * ({axis} - {speed} * TIME))" for axis, speed in speeds.items())
    return {
        "mesh": {"box": mesh, "periodic": [[f"{axis}min", f"{axis}max"] for axis in speeds]},
        "model": {"name": "transport", "velocity": list(speeds.values())},
        "initial": {"concentration": wave.replace("TIME", "0")},
        "time": {"end": 0.25},
        "output": {"every": 0},
        "monitors": {
            "miss": {"type": "error", "field": "concentration", "exact": wave.replace("TIME", "0.25")}
        },
    }


def measure_order(bench: Bench) -> Measured:
    measured: Measured = {}
    for shape in ["quad", "triangle"] if bench.quick else SHAPES:
        cells = [SHAPES[shape] * 2**k for k in range(2 if bench.quick else 3)]
        errors = [bench.run(f"{shape}{n}", wave_deck(shape, n)).history["miss.l1"][-1] for n in cells]
        measured[shape] = {"cells": cells, "errors": errors}
    return measured


def judge_order(_: Bench, measured: Measured) -> list[Check]:
    return [Check(f"order on {shape}", observed_order(**row), least=1.8) for shape, row in measured.items()]


def draw_order(_: Bench, measured: Measured, figure: Figure) -> None:
    axes = figure.subplots()
    for shape, row in measured.items():
        axes.loglog(row["cells"], row["errors"], "o-", label=shape)
    axes.loglog([8, 128], [0.03, 0.03 / 256], "k--", label="order 2")
    axes.set_xticks([8, 16, 32, 64, 128], ["8", "16", "32", "64", "128"])
    axes.minorticks_off()
    axes.set(xlabel="cells along each axis", ylabel="mean error")
    axes.legend()


def disc_deck(shape: str, cells: int) -> dict[str, Any]:
    """Zalesak's slotted disc (1979, J. Comput. Phys. 31), or in 3D a ball, turns once."""
    mesh = box(shape, cells, jitter=0.25)
    solid = len(mesh["cells"]) == 3
    disc = f"(x - 0.5)^2 + (y - 0.72)^2 + {int(solid)} * (z - 0.5)^2 < 0.18^2"
    return {
        "mesh": {"box": mesh},
        "model": {"name": "transport", "velocity": ["2 * pi * (0.5 - y)", "2 * pi * (x - 0.5)", 0]},
        "initial": {"concentration": f"if({disc} && (abs(x - 0.5) > 0.04 || y > 0.8), 1, 0)"},
        "boundaries": {"default": {"type": "value", "concentration": 0}},
        "time": {"end": 1},
        "output": {"every": 20},
    }


def measure_bounds(bench: Bench) -> Measured:
    measured: Measured = {"beyond": {}}
    for shape, cells in SHAPES.items():
        results = bench.run(shape, disc_deck(shape, cells if bench.quick else 2 * cells))
        values = np.array([frame["concentration"] for frame in results.frames])
        measured["beyond"][shape] = max(values.max() - 1, -values.min())
        if shape == "triangle":
            measured |= {"at": results.mesh.cell_center[:, :2], "first": values[0], "last": values[-1]}
    return measured


def judge_bounds(_: Bench, measured: Measured) -> list[Check]:
    return [
        Check(f"farthest outside 0 to 1 on {shape}", by, most=1e-12)
        for shape, by in measured["beyond"].items()
    ]


def draw_bounds(_: Bench, measured: Measured, figure: Figure) -> None:
    for axes, frame in zip(figure.subplots(1, 2), ("first", "last"), strict=True):
        picture = axes.tripcolor(*np.transpose(measured["at"]), measured[frame], vmin=0, vmax=1)
        axes.set(aspect="equal", title=f"{frame} frame")
    figure.colorbar(picture, label="concentration")


CASES = [
    Case("transport_order", "Transport of a smooth wave", measure_order, judge_order, draw_order),
    Case("transport_bounds", "One turn of a slotted disc", measure_bounds, judge_bounds, draw_bounds),
]
