"""Draws the residual, the monitors and the surface curves of a run, finished or not."""

import argparse
import math
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import faceflux
from faceflux.files import Array, Columns

CLOCK_COLUMNS = ("step", "time", "dt", "residual", "limiting_cell")
JUDGED = "residual_"  # starts the columns on which a steady run stops
COMPONENT = re.compile(r"(_[xyz])$")
FORCE_PART = re.compile(r"_(pressure|friction)$")
SURFACE_COLUMNS = {"x", "y", "z", "normal_z", "area", "cp", "cf"}


def literal(name: str) -> str:
    """Matplotlib reads what stands between dollar signs as a formula."""
    return name.replace("$", r"\$")


def panels(title: str, count: int) -> tuple[Figure, list[Axes]]:
    across = 2 if count == 4 else min(count, 3)
    down = math.ceil(count / across)
    figure = Figure(figsize=(1 + 4.2 * across, 0.6 + 3.1 * down), layout="constrained")
    figure.suptitle(literal(title))
    return figure, [figure.add_subplot(down, across, 1 + i) for i in range(count)]


def is_steady(history: Columns) -> bool:
    return bool(np.array_equal(history["step"], history["time"]))


def draw_curves(axes: Axes, history: Columns, label: str, curves: Columns) -> None:
    clock = "step" if is_steady(history) else "time"
    for name, values in curves.items():
        axes.plot(history[clock], values, linewidth=1.2, label=literal(name))
    axes.set(xlabel=clock, ylabel=literal(label))
    if len(curves) > 1:
        axes.legend(fontsize="small")


def leave_out_the_start(axes: Axes, curves: Columns) -> None:
    """The forces of an impulsive start would flatten the rest of the curve."""
    later = np.concatenate([values[len(values) // 10 :] for values in curves.values()])
    later = later[np.isfinite(later)]
    if later.size and np.ptp(later) > 1e-9 * np.abs(later).max():
        margin = 0.3 * np.ptp(later)
        axes.set_ylim(later.min() - margin, later.max() + margin)


def history_figure(history: Columns, totals: list[str]) -> Figure:
    stepped = {name: values[1:] for name, values in history.items()}
    judged = {name.removeprefix(JUDGED): stepped[name] for name in totals if name.startswith(JUDGED)}
    totals = [name for name in totals if not name.startswith(JUDGED)]
    residuals = judged or {"residual": stepped["residual"]}
    names = [*([] if is_steady(history) else ["dt"]), *totals]
    figure, all_axes = panels("History", 1 + len(names))
    draw_curves(all_axes[0], stepped, "residual", residuals)
    for axes, name in zip(all_axes[1:], names, strict=True):
        rows = stepped if name in CLOCK_COLUMNS else history
        draw_curves(axes, rows, name, {name: rows[name]})
    if any((values > 0).any() for values in residuals.values()):
        all_axes[0].set_yscale("log", nonpositive="mask")
    return figure


def monitor_figure(history: Columns, monitor: str, columns: Columns) -> Figure:
    """One panel for each quantity, which its components, parts or boundaries share."""
    is_force = "fx" in columns
    quantities: dict[str, Columns] = defaultdict(dict)
    for name, values in columns.items():
        quantity = (FORCE_PART if is_force else COMPONENT).sub("", name.rpartition(".")[2])
        if not is_force or quantity in ("cl", "cd", "cm"):
            quantities[quantity][name] = values
    figure, all_axes = panels(monitor, len(quantities))
    for axes, (quantity, curves) in zip(all_axes, quantities.items(), strict=True):
        if is_force and not any(values.any() for name, values in curves.items() if "friction" in name):
            curves = {quantity: curves[quantity]}
        draw_curves(axes, history, quantity, curves)
        if is_force:
            leave_out_the_start(axes, curves)
    return figure


def broken_at_gaps(surface: Columns, values: Array) -> Array:
    """The values, with a NaN wherever one curve of a 2D surface ends and another begins."""
    apart = np.hypot(np.diff(surface["x"]), np.diff(surface["y"]))
    gaps = np.flatnonzero(apart > surface["area"][1:] + surface["area"][:-1])
    return np.insert(values, gaps + 1, np.nan)


def surface_figure(monitor: str, surface: Columns) -> Figure:
    names = ["cp", "cf"] if surface["cf"].any() else ["cp"]
    along = "y" if np.ptp(surface["x"]) < 0.2 * np.ptp(surface["y"]) else "x"
    figure, all_axes = panels(f"{monitor}: along the surface", len(names))
    for axes, name in zip(all_axes, names, strict=True):
        if surface["z"].any() or surface["normal_z"].any():
            axes.plot(surface[along], surface[name], ".", markersize=2)
        else:
            axes.plot(broken_at_gaps(surface, surface[along]), broken_at_gaps(surface, surface[name]))
        axes.set(xlabel=along, ylabel=name)
        if name == "cp":
            axes.invert_yaxis()
    return figure


def figures_of(results: faceflux.Results, history: Columns) -> Iterator[tuple[str, Figure]]:
    monitors: dict[str, Columns] = defaultdict(dict)
    for name, values in history.items():
        monitor, dot, quantity = name.partition(".")
        if dot:
            monitors[monitor][quantity] = values
    yield "history", history_figure(history, [n for n in history if "." not in n and n not in CLOCK_COLUMNS])
    for monitor, columns in monitors.items():
        yield f"monitor_{monitor}", monitor_figure(history, monitor, columns)
    for monitor in sorted(name.removesuffix(".fx") for name in history if name.endswith(".fx")):
        has_table = (results.path / f"{monitor}.csv").is_file()  # from the first checkpoint on
        if has_table and SURFACE_COLUMNS <= (surface := dict(results.table(monitor))).keys():
            yield f"surface_{monitor}", surface_figure(monitor, surface)


def main() -> None:
    parser = argparse.ArgumentParser(prog=os.environ.get("FACEFLUX_TOOL"), description=__doc__)
    parser.add_argument("folder", metavar="DIR", type=Path, help="the output folder of a run")
    parser.add_argument("-o", "--output", type=Path, help="the folder for the plots; by default DIR")
    parser.add_argument("--format", choices=("png", "svg", "pdf"), default="png")
    options = parser.parse_args()
    matplotlib.rcParams.update({"axes.grid": True, "grid.alpha": 0.3})
    output = options.output or options.folder
    try:
        results = faceflux.open(options.folder)
        history = dict(results.history)
        if not set(CLOCK_COLUMNS) <= history.keys():
            raise ValueError("history.csv lacks the columns that faceflux writes")
        output.mkdir(parents=True, exist_ok=True)
        for name, figure in figures_of(results, history):
            path = output / f"{name.replace('/', '_')}.{options.format}"
            figure.savefig(path, dpi=110)
            print(path)
    except (OSError, ValueError, faceflux.Error) as reason:
        print(f"cannot plot {options.folder}: {reason}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
