"""The half of faceflux-render that runs inside pvbatch: colours, camera, legend and files."""

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from paraview import servermanager
from paraview import simple as paraview
from vtkmodules.util.numpy_support import numpy_to_vtk

from faceflux.tools import Refusal
from faceflux.tools.render_polygons import Polygons, Reals
from faceflux.tools.render_subject import Series, Subject, choose_subject

LEGEND_PIXELS = 90
MARGIN_PIXELS = 39
INK = [0.1, 0.1, 0.1]
DRY = [0.85, 0.85, 0.85]


def choose_times(options: argparse.Namespace, series: Series) -> list[float]:
    steps, times = series.steps, series.times
    if options.animate:
        count = min(options.most_frames, len(times))
        return [times[round(i * (len(times) - 1) / max(count - 1, 1))] for i in range(count)]
    if options.frame is None:
        return times[-1:]
    if options.frame not in steps:
        nearest = min(steps, key=lambda step: abs(step - options.frame))
        raise Refusal(f"there is no frame of step {options.frame}; the nearest is {nearest}")
    return [times[steps.index(options.frame)]]


def value_range(subject: Subject, times: list[float]) -> list[float]:
    ends = []
    for time in times:
        values = subject.values(time)
        if (finite := values[np.isfinite(values)]).size:
            # A few cells at walls and corners have a Q so great that they would hide every vortex.
            most = np.percentile(np.abs(finite), 90) if subject.field == "q_criterion" else np.inf
            ends += np.clip([finite.min(), finite.max()], -most, most).tolist()
    if not ends:
        raise Refusal(f"{subject.field} is not a number anywhere in the picture")
    return [min(ends), max(ends)]


def aim_camera(view: Any, size: list[int], points: Reals, towards_eye: Reals) -> None:
    """Fits the points above the legend, without perspective. Up is z, unless that is the line of sight."""
    back = towards_eye / np.abs(towards_eye).max()
    back /= np.linalg.norm(back)
    right = np.cross([0, 0, 1] if abs(back[2]) < 0.9999 else [0, 1, 0], back)
    right /= np.linalg.norm(right)
    axes = np.array([right, np.cross(back, right), back])
    seen = points @ axes.T
    middle, (wide, high, deep) = (seen.min(axis=0) + seen.max(axis=0)) / 2, np.ptp(seen, axis=0)
    width = size[0]
    plan_width, around = 0.94 * width, LEGEND_PIXELS + MARGIN_PIXELS
    pixel = max(wide / plan_width, high / (size[1] - around if len(size) > 1 else 0.8 * width))
    height = size[1] if len(size) > 1 else max(int(high / pixel), 1) + 1 + around
    focus = (middle - [0, pixel * LEGEND_PIXELS / 2, 0]) @ axes
    view.ViewSize = [width, height]
    view.CameraParallelProjection = 1
    view.CameraParallelScale = pixel * height / 2
    view.CameraFocalPoint = focus.tolist()
    view.CameraPosition = (focus + (wide + high + deep) * back).tolist()
    view.CameraViewUp = axes[1].tolist()


def colour_scale(array: str, preset: str, low: float, high: float) -> Any:
    if not servermanager.vtkSMTransferFunctionPresets.GetInstance().HasPreset(preset):
        raise Refusal(f"ParaView has no colour preset '{preset}'; try Turbo or 'Cool to Warm'")
    colours = paraview.GetColorTransferFunction(array)
    colours.ApplyPreset(preset, True)
    colours.AutomaticRescaleRangeMode = "Never"
    # Where no water came must not look like where it came first.
    if array == "arrival_time" and low < 0:
        low, high = 0, high if high > 0 else 1
        colours.UseBelowRangeColor, colours.BelowRangeColor = 1, DRY
    colours.RescaleTransferFunction(low, high)
    return colours


def add_legend(view: Any, colours: Any, title: str) -> Any:
    """Returns the text that tells the time."""
    bar = paraview.GetScalarBar(colours, view)
    bar.Visibility, bar.Title, bar.ComponentTitle = 1, title, ""
    bar.AutoOrient, bar.Orientation, bar.WindowLocation = 0, "Horizontal", "Any Location"
    bar.Position, bar.ScalarBarLength = [0.3, 18 / view.ViewSize[1]], 0.4
    bar.TitleColor = bar.LabelColor = INK
    bar.TitleFontSize, bar.LabelFontSize, bar.RangeLabelFormat = 18, 15, "%.4g"
    clock = paraview.Text(Text="")
    shown = paraview.Show(clock, view)
    shown.Color, shown.FontSize, shown.WindowLocation = INK, 18, "Any Location"
    shown.Position = [0.8, 18 / view.ViewSize[1]]
    return clock


def join_as_gif(pictures: list[Path], output: str) -> None:
    from PIL import Image

    first, *rest = (Image.open(picture).convert("RGB").quantize() for picture in pictures)
    first.save(output, save_all=True, append_images=rest, duration=[80] * len(rest) + [1500], loop=0)


def save_pictures(view: Any, show: Callable[[float], None], times: list[float], output: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        pictures = [Path(folder) / f"{i}.png" for i in range(len(times))]
        for time, picture in zip(times, pictures, strict=True):
            show(time)
            paraview.SaveScreenshot(str(picture), view, ImageResolution=view.ViewSize)
        if output.endswith(".gif"):
            join_as_gif(pictures, output)
        else:
            shutil.copyfile(pictures[0], output)


def paint(source: Any, name: str, values: Reals) -> None:
    array = numpy_to_vtk(values, deep=True)
    array.SetName(name)
    source.GetClientSideObject().GetOutputDataObject(0).GetCellData().AddArray(array)
    source.GetClientSideObject().Modified()
    source.SMProxy.MarkModified(source.SMProxy)


def set_stage(options: argparse.Namespace, subject: Subject, time: float) -> tuple[Any, Any]:
    """Returns the view, and the source of what it shows."""
    part = subject.part
    # The graphics work in single precision, which would lose a wall's layers or a map's metres.
    origin, scale = part.frame.mean(axis=0), np.ptp(part.frame, axis=0).max()
    drawn = part.polygons
    source = paraview.TrivialProducer()
    source.GetClientSideObject().SetOutput(
        Polygons((drawn.points - origin) / scale, drawn.starts, drawn.corners, drawn.cells).to_vtk()
    )
    paint(source, subject.field, subject.values(time))
    view = paraview.CreateRenderView(UseColorPaletteForBackground=0, Background=[1, 1, 1])
    view.OrientationAxesVisibility, view.OrientationAxesLabelColor = not part.is_flat, INK
    shown = paraview.Show(source, view)
    shown.Representation = "Surface With Edges" if options.edges else "Surface"
    shown.EdgeColor = INK
    shown.Ambient, shown.Diffuse = (1, 0) if part.is_flat else (0.6, 0.45)
    if part.is_two_sided:
        shown.BackfaceRepresentation = "Cull Backface"
    paraview.ColorBy(shown, ("CELLS", subject.field))
    aim_camera(view, options.size, (part.frame - origin) / scale, part.towards_eye)
    return view, source


def draw(options: argparse.Namespace) -> None:
    paraview._DisableFirstRenderCameraReset()
    series = Series(
        next(Path(options.folder).glob("surfaces.xmf2" if options.surface else "results.xmf[23]"))
    )
    times = choose_times(options, series)
    subject = choose_subject(options, series, times[-1])
    view, source = set_stage(options, subject, times[-1])
    colours = colour_scale(subject.field, options.colours, *(options.range or value_range(subject, times)))
    clock = add_legend(
        view, colours, f"{subject.field} at {subject.part.place}" if subject.part.place else subject.field
    )

    def show(time: float) -> None:
        paint(source, subject.field, subject.values(time))
        clock.Text = f"step {time:.0f}" if series.is_steady else f"t = {time:.4g}"

    suffix = "gif" if options.animate else "png"
    output = options.output or str(Path(options.folder) / f"{subject.field}.{suffix}")
    try:
        save_pictures(view, show, times, output)
    except OSError as reason:
        raise Refusal(f"cannot write {output}: {reason.strerror}; name another file with --output") from None
    print(output)


if __name__ == "__main__":
    try:
        draw(argparse.Namespace(**json.loads(os.environ["FACEFLUX_RENDER_OPTIONS"])))
    except Refusal as refusal:
        print(refusal, file=sys.stderr, flush=True)
        os._exit(2)  # once pvbatch has drawn, sys.exit ends in an X error and another status
