"""Draws a faceflux result as a PNG picture or a GIF animation, with ParaView.

The script reads its options, then starts itself again inside ParaView's pvbatch, on a virtual display.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NoReturn
from xml.etree import ElementTree

OPTIONS_VARIABLE = "FACEFLUX_RENDER_OPTIONS"
USUAL_FIELDS = ("density", "depth", "concentration")
LEGEND_PIXELS = 90
MARGIN_PIXELS = 39
INK = [0.1, 0.1, 0.1]
DRY = [0.85, 0.85, 0.85]


def fail(message: str) -> NoReturn:
    print(message, file=sys.stderr, flush=True)
    os._exit(2)  # once pvbatch has drawn, sys.exit ends in an X error and another status


def picture_size(text: str) -> list[int]:
    size = [int(part) for part in text.lower().split("x")]
    if len(size) > 2 or not all(200 <= side <= 8000 for side in size):
        raise argparse.ArgumentTypeError("give WIDTH or WIDTHxHEIGHT, each from 200 to 8000 pixels")
    return size


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog=os.environ.get("FACEFLUX_TOOL"), description=__doc__.splitlines()[0]
    )
    add = parser.add_argument
    add("folder", metavar="DIR", help="the output folder of a run")
    add("-o", "--output", help="a .png, or a .gif for an animation; by default DIR/FIELD.png")
    add("--animate", action="store_true", help="make DIR/FIELD.gif from the frames")
    add("--field", help="such as pressure, velocity or velocity_x; by default the model's first")
    add("--frame", type=int, metavar="STEP", help="the frame of this step; by default the last")
    add("--most-frames", type=int, default=60, metavar="N", help="in an animation (default 60)")
    add("--size", type=picture_size, default=[1280], metavar="W[xH]", help="in pixels; H fits the mesh")
    add("--range", type=float, nargs=2, metavar=("LOW", "HIGH"), help="of the colours")
    add("--colours", default="Viridis (matplotlib)", help="a ParaView preset, such as Turbo")
    add("--window", type=float, nargs=4, metavar=("X0", "X1", "Y0", "Y1"), help="the part of a 2D mesh")
    add("--cut", choices=("x", "y", "z", "none"), default="y", help="the axis across which 3D is cut open")
    add("--edges", action="store_true", help="draw the cells' edges")
    options = parser.parse_args()
    options.animate = options.animate or (options.output or "").endswith(".gif")
    check_options(parser, options)
    return options


def check_options(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    if not (Path(options.folder) / "results.xmf2").is_file():
        parser.error(f"{options.folder} holds no results: it has no results.xmf2")
    if options.output and Path(options.output).suffix not in (".png", ".gif"):
        parser.error("--output must end in .png or .gif")
    if options.output and options.animate and not options.output.endswith(".gif"):
        parser.error("--animate makes a .gif")
    if options.output and not Path(options.output).parent.is_dir():
        parser.error(f"there is no folder {Path(options.output).parent}")
    if options.animate and options.frame is not None:
        parser.error("--frame is for one picture, not an animation")
    if options.most_frames < 2:
        parser.error("--most-frames must be at least 2")
    if (window := options.window) and not (window[0] < window[1] and window[2] < window[3]):
        parser.error("--window needs X0 < X1 and Y0 < Y1")
    if options.range and not options.range[0] < options.range[1]:
        parser.error("--range needs LOW < HIGH")


def start_paraview(options: argparse.Namespace) -> int:
    if not shutil.which("pvbatch"):
        fail("ParaView's pvbatch is not on the PATH")
    command = ["pvbatch", __file__]
    if shutil.which("xvfb-run"):
        command = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -noreset", *command]
    # Debian's ParaView finds its Python library through the first python3 on the PATH.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, OPTIONS_VARIABLE: json.dumps(vars(options))}
    return subprocess.run(command, env=environment).returncode


def frame_steps(folder: str) -> list[int]:
    grids = ElementTree.parse(Path(folder) / "results.xmf2").iterfind("Domain/Grid/Grid")
    return [int(Path(grid.findtext("Attribute/DataItem", "").split(":")[0]).stem) for grid in grids]


def choose_times(options: argparse.Namespace, steps: list[int], times: list[float]) -> list[float]:
    if options.animate:
        count = min(options.most_frames, len(times))
        return [times[round(i * (len(times) - 1) / max(count - 1, 1))] for i in range(count)]
    if options.frame is None:
        return times[-1:]
    if options.frame not in steps:
        nearest = min(steps, key=lambda step: abs(step - options.frame))
        fail(f"there is no frame of step {options.frame}; the nearest is {nearest}")
    return [times[steps.index(options.frame)]]


def choose_field(wanted: str | None, reader: Any) -> tuple[str, str, int]:
    """The title, the array, and its component or -1 for the magnitude."""
    choices = {}
    for array in reader.CellData:
        vector = array.GetNumberOfComponents() == 3
        choices[array.Name] = (array.Name, -1 if vector else 0)
        choices.update({f"{array.Name}_{axis}": (array.Name, i) for i, axis in enumerate("xyz") if vector})
    title = wanted or next(name for name in (*USUAL_FIELDS, *choices) if name in choices)
    if title not in choices:
        fail(f"there is no field '{title}' (there are: {', '.join(choices)})")
    return (title, *choices[title])


def value_range(source: Any, array: str, component: int, times: list[float]) -> list[float]:
    ranges = []
    for time in times:
        source.UpdatePipeline(time)
        ranges.append(source.CellData[array].GetRange(component))
    return [min(low for low, _ in ranges), max(high for _, high in ranges)]


def look_down(view: Any, size: list[int], bounds: list[float]) -> None:
    """Fits the plan of a 2D mesh above the legend."""
    wide, high = bounds[1] - bounds[0], bounds[3] - bounds[2]
    width = size[0]
    plan_width, around = 0.94 * width, LEGEND_PIXELS + MARGIN_PIXELS
    height = size[1] if len(size) > 1 else int(min(plan_width * high / wide, 0.8 * width)) + 1 + around
    pixel = max(wide / plan_width, high / (height - around))
    x, y = (bounds[0] + bounds[1]) / 2, (bounds[2] + bounds[3]) / 2 - pixel * LEGEND_PIXELS / 2
    view.ViewSize = [width, height]
    view.OrientationAxesVisibility = 0
    view.CameraParallelProjection = 1
    view.CameraParallelScale = pixel * height / 2
    view.CameraFocalPoint = [x, y, bounds[5]]
    view.CameraPosition = [x, y, bounds[5] + wide + high]
    view.CameraViewUp = [0, 1, 0]


def look_across(view: Any, size: list[int], cut: str) -> None:
    """Faces the cut of a 3D mesh, from a little aside."""
    view.ViewSize = [size[0], size[1] if len(size) > 1 else size[0] * 3 // 4]
    view.OrientationAxesLabelColor = INK
    view.CameraFocalPoint = [0, 0, 0]
    view.CameraPosition = {"x": [-1, -0.5, 0.4], "z": [0.4, -0.7, 1]}.get(cut, [0.5, -1, 0.4])
    view.CameraViewUp = [0, 0, 1]
    view.ResetCamera()
    view.GetActiveCamera().SetWindowCenter(0, -LEGEND_PIXELS / view.ViewSize[1])


def cut_open(paraview: Any, reader: Any, axis: str, bounds: list[float]) -> Any:
    if axis == "none":
        return reader
    half = paraview.Clip(Input=reader, ClipType="Plane", Invert=0)
    # A little off the middle, where a box has a layer of faces.
    half.ClipType.Origin = [0.4999 * bounds[2 * i] + 0.5001 * bounds[2 * i + 1] for i in range(3)]
    half.ClipType.Normal = {"x": [1, 0, 0], "y": [0, 1, 0], "z": [0, 0, -1]}[axis]
    return half


def crop(paraview: Any, source: Any, window: list[float]) -> Any:
    """What lies outside the window would run behind the legend, and set the range of the colours."""
    x0, x1, y0, y1 = window
    for origin, normal in (
        ([x0, y0, 0], [1, 0, 0]),
        ([x0, y0, 0], [0, 1, 0]),
        ([x1, y1, 0], [-1, 0, 0]),
        ([x1, y1, 0], [0, -1, 0]),
    ):
        source = paraview.Clip(Input=source, ClipType="Plane", Invert=0)
        source.ClipType.Origin, source.ClipType.Normal = origin, normal
    return source


def part_to_draw(
    paraview: Any, reader: Any, options: argparse.Namespace, flat: bool, bounds: list[float]
) -> Any:
    if flat:
        return crop(paraview, reader, options.window) if options.window else reader
    if options.window:
        fail("--window is for a 2D mesh; a 3D one takes --cut")
    return cut_open(paraview, reader, options.cut, bounds)


def colour_scale(paraview: Any, array: str, preset: str, low: float, high: float) -> Any:
    from paraview import servermanager

    if not servermanager.vtkSMTransferFunctionPresets.GetInstance().HasPreset(preset):
        fail(f"ParaView has no colour preset '{preset}'; try Turbo or 'Cool to Warm'")
    colours = paraview.GetColorTransferFunction(array)
    colours.ApplyPreset(preset, True)
    colours.AutomaticRescaleRangeMode = "Never"
    # Where no water came must not look like where it came first.
    if array == "arrival_time" and low < 0:
        low, high = 0, high if high > 0 else 1
        colours.UseBelowRangeColor, colours.BelowRangeColor = 1, DRY
    colours.RescaleTransferFunction(low, high)
    return colours


def add_legend(paraview: Any, view: Any, colours: Any, title: str) -> Any:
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


def save_pictures(
    paraview: Any, view: Any, clock: Any, captions: list[tuple[float, str]], output: str
) -> None:
    """`captions` has each picture's time, and what the clock then says."""
    with tempfile.TemporaryDirectory() as folder:
        pictures = [Path(folder) / f"{i}.png" for i in range(len(captions))]
        for (time, caption), picture in zip(captions, pictures, strict=True):
            paraview.GetAnimationScene().AnimationTime = view.ViewTime = time
            clock.Text = caption
            paraview.SaveScreenshot(str(picture), view, ImageResolution=view.ViewSize)
        if output.endswith(".gif"):
            join_as_gif(pictures, output)
        else:
            shutil.copyfile(pictures[0], output)


def draw(options: argparse.Namespace) -> None:
    from paraview import simple as paraview

    paraview._DisableFirstRenderCameraReset()
    reader = paraview.OpenDataFile(str(Path(options.folder).resolve() / "results.xmf2"))
    known = reader.TimestepValues
    steps, all_times = frame_steps(options.folder), list(known) if hasattr(known, "__len__") else [known]
    steady = steps[-1] > 0 and steps[: len(all_times)] == all_times  # its time is its step
    times = choose_times(options, steps, all_times)
    reader.UpdatePipeline(times[-1])
    title, array, component = choose_field(options.field, reader)
    bounds = list(reader.GetDataInformation().GetBounds())
    flat = reader.GetClientSideObject().GetOutputDataObject(0).GetCell(0).GetCellDimension() == 2
    source = part_to_draw(paraview, reader, options, flat, bounds)
    source.UpdatePipeline(times[-1])
    if source.GetDataInformation().GetNumberOfCells() == 0:
        spans = " ".join(f"{bound:.9g}" for bound in bounds[:4])
        fail(f"--window holds no cell; the whole mesh is --window {spans}")

    view = paraview.CreateRenderView(UseColorPaletteForBackground=0, Background=[1, 1, 1], ViewTime=times[-1])
    shown = paraview.Show(source, view)
    shown.Representation = "Surface With Edges" if options.edges else "Surface"
    shown.EdgeColor = INK
    shown.Ambient, shown.Diffuse = (1, 0) if flat else (0.5, 0.55)
    paraview.ColorBy(shown, ("CELLS", array, component if component >= 0 else "Magnitude"))
    low, high = options.range or value_range(source, array, component, times)
    colours = colour_scale(paraview, array, options.colours, low, high)
    if flat:
        look_down(view, options.size, (options.window or bounds[:4]) + bounds[4:])
    else:
        look_across(view, options.size, options.cut)
    clock = add_legend(paraview, view, colours, title)

    output = options.output or str(Path(options.folder) / f"{title}.{'gif' if options.animate else 'png'}")
    captions = [(time, f"step {time:.0f}" if steady else f"t = {time:.4g}") for time in times]
    try:
        save_pictures(paraview, view, clock, captions, output)
    except OSError as reason:
        fail(f"cannot write {output}: {reason.strerror}; name another file with --output")
    print(output)


if __name__ == "__main__":
    if OPTIONS_VARIABLE in os.environ:
        draw(argparse.Namespace(**json.loads(os.environ[OPTIONS_VARIABLE])))
    else:
        sys.exit(start_paraview(parse_options()))
