"""The part of faceflux-render that draws a flood over its terrain in grey relief, with Matplotlib."""

import argparse
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import MaxNLocator
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar
from PIL import Image

from faceflux.tools import Refusal
from faceflux.tools.render_flood_layers import Flood, Layer, Reals, Survey

INCHES = 10  # of the longer side, so that text keeps its share of any size
MARGINS = np.array([[1.0, 1.15], [0.6, 0.45]])  # inches: left and right, bottom and top
TOWARDS_SUN = np.array([-0.5, 0.5, np.sqrt(0.5)])  # in the north-west, 45 degrees up
WATER = ListedColormap(matplotlib.colormaps["Blues"](np.linspace(0.3, 1, 256)))  # white would look dry
UNITS = {
    "m": ("depth", "max_depth", "level", "max_level", "bed", "infiltrated"),
    "m/s": ("velocity", "velocity_x", "velocity_y", "speed", "max_speed"),
    "s": ("arrival_time", "time_of_peak", "wet_duration", "stable_step"),
}


def hillshade(ground: Layer, survey: Survey) -> Layer:
    """From 0 in shadow to 1. Heights are stretched until a tenth of the sloping ground is as steep as 1 in 2,
    or a flood plain would be blank."""
    along_x, along_y = ground.slopes(survey)
    steepness = np.hypot(along_x, along_y)
    sloping = steepness[steepness > 1e-9]
    stretch = 0.5 / np.percentile(sloping, 90) if sloping.size else 0
    lit = TOWARDS_SUN[2] - stretch * (along_x * TOWARDS_SUN[0] + along_y * TOWARDS_SUN[1])
    shade = np.clip(lit / np.hypot(1, stretch * steepness), 0, 1)
    return Layer(np.where(np.isnan(ground.values), np.nan, shade), ground.extent)


def add_layer(axes: Any, layer: Layer, survey: Survey, order: int, **colours: Any) -> Any:
    if layer.extent:
        return axes.imshow(layer.values, extent=layer.extent, zorder=order, **colours)
    points, cells = survey.mesh
    polygons = PolyCollection(points[cells], linewidths=0, antialiaseds=False, zorder=order, **colours)
    polygons.set_array(layer.values)
    return axes.add_collection(polygons)


def choose_steps(options: argparse.Namespace, steps: list[int]) -> list[int]:
    if options.animate:
        count = min(options.most_frames, len(steps))
        return [steps[round(i * (len(steps) - 1) / max(count - 1, 1))] for i in range(count)]
    if options.frame is not None and options.frame not in steps:
        nearest = min(steps, key=lambda step: abs(step - options.frame))
        raise Refusal(f"there is no frame of step {options.frame}; the nearest is {nearest}")
    return steps[-1:] if options.frame is None else [options.frame]


def choose_window(options: argparse.Namespace, points: Reals) -> Reals:
    """[axis, low or high]."""
    whole = np.stack([points.min(axis=0), points.max(axis=0)], axis=1)
    window = np.reshape(options.window or whole, (2, 2))
    if np.any((window[:, 0] >= whole[:, 1]) | (window[:, 1] <= whole[:, 0])):
        spans = " ".join(f"{bound:.9g}" for bound in whole.flat)
        raise Refusal(f"--window holds no cell; the whole mesh is --window {spans}")
    return window


def seen(layer: Layer, survey: Survey, window: Reals) -> Reals:
    """The values that are drawn in the window."""
    if layer.extent:
        (left, right, bottom, top), (rows, columns) = layer.extent, layer.values.shape
        x, y = np.linspace(left, right, columns + 1), np.linspace(top, bottom, rows + 1)
        inside = np.outer(
            (y[:-1] > window[1, 0]) & (y[1:] < window[1, 1]), (x[1:] > window[0, 0]) & (x[:-1] < window[0, 1])
        )
    else:
        corners = survey.mesh[0][survey.mesh[1]]
        inside = np.all((corners.max(axis=1) > window[:, 0]) & (corners.min(axis=1) < window[:, 1]), axis=1)
    return np.asarray(layer.values[inside & np.isfinite(layer.values)])


def colour_scale(options: argparse.Namespace, flood: Flood, steps: list[int], window: Reals) -> Any:
    """Returns the keywords that colour a layer, and the ends of the bar that values pass."""
    is_depth = flood.field in ("depth", "max_depth")
    names = {name.lower(): name for name in matplotlib.colormaps}
    if options.colours and options.colours.lower() not in names:
        raise Refusal(
            f"Matplotlib has no colour map '{options.colours}'; try turbo, or --plain for ParaView's"
        )
    name = names[(options.colours or "viridis").lower()]
    ends = []
    for step in steps:
        if (values := seen(flood.water(step, options.dry), flood.survey, window)).size:
            # One deep pit would leave the rest of a flood in one colour.
            ends.append([values.min(), np.percentile(values, 99.5), values.max()])
    least, usual, most = (min(ends)[0], *np.max(ends, axis=0)[1:]) if ends else (0, 1, 1)
    low, high = options.range or ((0, usual) if is_depth else (least, most))
    colours = WATER if is_depth and not options.colours else matplotlib.colormaps[name]
    passed = ("neither", "min", "max", "both")[int(least < low) + 2 * int(most > high)]
    return {"cmap": colours, "norm": Normalize(low, high if high > low else low + 1)}, passed


def lay_out(size: list[int], window: Reals) -> tuple[Figure, Any, Any]:
    """Returns the figure, the map's axes, on which x and y have one scale, and those of the colour bar."""
    dpi, spans, around = max(size) / INCHES, np.ptp(window, axis=1), MARGINS.sum(axis=1)
    dpi = min(dpi, min(size) / 3.5)
    width = size[0] / dpi
    fitting = np.clip((width - around[0]) * spans[1] / spans[0], 2, width) + around[1]
    inches = np.array([width, (size[1] if len(size) > 1 else round(fitting * dpi)) / dpi])
    room = inches - around
    plan = spans * min(room / spans)
    corner = MARGINS[:, 0] + (room - plan) / 2
    figure = Figure(tuple(inches + 1e-9), dpi)
    axes = figure.add_axes((*(corner / inches), *(plan / inches)))
    bar = np.array([[corner[0] + plan[0] + 0.15, MARGINS[1, 0]], [0.18, room[1]]]) / inches
    return figure, axes, figure.add_axes(tuple(bar.flat))


def add_scales(axes: Any, window: Reals) -> None:
    axes.set(xlim=window[0], ylim=window[1], xlabel="x (m)", ylabel="y (m)", aspect="equal")
    axes.ticklabel_format(style="plain", useOffset=False)
    for axis, inches in zip((axes.xaxis, axes.yaxis), axes.bbox.size / axes.figure.dpi, strict=True):
        axis.set_major_locator(MaxNLocator(max(int(inches / 1.1), 1), steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.tick_params(labelsize=9)
    quarter = np.ptp(window[0]) / 4
    power = 10 ** np.floor(np.log10(quarter))
    length = max(step * power for step in (1, 2, 5) if step * power <= quarter * (1 + 1e-9))
    label = f"{length / 1000:g} km" if length >= 1000 else f"{length:g} m"
    look = {"pad": 0.4, "sep": 3, "size_vertical": quarter / 50, "fontproperties": FontProperties(size=9)}
    axes.add_artist(AnchoredSizeBar(axes.transData, length, label, "lower right", borderpad=0.6, **look))


def draw_frames(options: argparse.Namespace, flood: Flood, ground: Layer) -> list[Image.Image]:
    survey = flood.survey
    steps, window = choose_steps(options, survey.steps), choose_window(options, survey.mesh[0])
    colours, passed = colour_scale(options, flood, steps, window)
    figure, axes, bar = lay_out(options.size, window)
    add_layer(axes, hillshade(ground, survey), survey, 0, cmap="gray", norm=Normalize(-0.35, 1.1))
    if options.edges:
        outlines = survey.mesh[0][survey.mesh[1]]
        axes.add_collection(
            PolyCollection(outlines, facecolors="none", edgecolors="0.1", linewidths=0.3, zorder=2)
        )
    unit = next((f" ({unit})" for unit, fields in UNITS.items() if flood.field in fields), "")
    figure.colorbar(matplotlib.cm.ScalarMappable(**colours), bar, label=flood.field + unit, extend=passed)
    canvas: Any = FigureCanvasAgg(figure)
    pictures: list[Any] = []
    for step in steps:
        water = add_layer(axes, flood.water(step, options.dry), survey, 1, **colours)
        if not pictures:
            add_scales(axes, window)
        axes.set(xlim=window[0], ylim=window[1])
        time = survey.frames.at_step(step).time
        when = f"step {step}" if survey.deck["time"].get("steady") else f"t = {time:.6g} s"
        axes.set_title(when, loc="right", fontsize=11)
        canvas.draw()
        pictures.append(Image.fromarray(np.array(canvas.buffer_rgba())).convert("RGB"))
        water.remove()
    return pictures


def draw_flood(options: argparse.Namespace, flood: Flood) -> bool:
    """False if its bed is flat or unknown."""
    ground = flood.ground()
    if not ground or not np.nanmax(ground.values) - np.nanmin(ground.values) > 1e-6:
        return False
    first, *rest = draw_frames(options, flood, ground)
    suffix = "gif" if options.animate else "png"
    output = options.output or str(Path(options.folder) / f"{flood.field}.{suffix}")
    timing = {"save_all": True, "append_images": rest, "duration": [80] * len(rest) + [1500], "loop": 0}
    try:
        first.save(output, **(timing if rest else {}))
    except OSError as reason:
        raise Refusal(f"cannot write {output}: {reason.strerror}; name another file with --output") from None
    print(output)
    return True
