"""Draws a faceflux result as a PNG picture or a GIF animation.

This half reads the options, and starts render_picture.py inside ParaView's pvbatch, on a virtual display.
A flood over terrain goes to render_flood.py instead.
"""

import argparse
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import faceflux
from faceflux import paths
from faceflux.tools import Refusal
from faceflux.tools.render_flood_layers import choose_flood

GET_PARAVIEW = "sudo apt-get install paraview python3-paraview python3-pil xvfb xauth libgl1-mesa-dri"
NUMBER = re.compile(r" ?[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def picture_size(text: str) -> list[int]:
    size = [int(part) for part in text.lower().split("x")]
    if len(size) > 2 or not all(200 <= side <= 8000 for side in size):
        raise argparse.ArgumentTypeError("give WIDTH or WIDTHxHEIGHT, each from 200 to 8000 pixels")
    return size


def number(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def cut_plane(text: str) -> tuple[str, float | None]:
    axis, equals, position = text.partition("=")
    try:
        if axis in ("x", "y", "z") or text == "none":
            return axis, number(position) if equals else None
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("give x, y, z or none, or an axis and a position, as y=0.65")


def count_bounds(arguments: list[str]) -> int:
    """Of --window. If argparse took any count, it would take a DIR that follows them too."""
    for i, word in enumerate(arguments):
        following = list(filter(NUMBER.fullmatch, arguments[i + 1 : i + 7]))
        if word.startswith("--w") and len(following) == 6:
            return 6
    return 4


def parse_options() -> argparse.Namespace:
    # Without the space, argparse would take -2e-5 for an option.
    arguments = [f" {word}" if word[:1] == "-" and NUMBER.fullmatch(word) else word for word in sys.argv[1:]]
    parser = argparse.ArgumentParser(
        prog=os.environ.get("FACEFLUX_TOOL"), description=__doc__.splitlines()[0]
    )
    add = parser.add_argument
    add("folder", metavar="DIR", help="the output folder of a run")
    add("-o", "--output", help="a .png, or a .gif for an animation; by default DIR/FIELD.png")
    add("--animate", action="store_true", help="make DIR/FIELD.gif from the frames")
    add(
        "--field",
        help="such as pressure, velocity or velocity_x; by default the model's first, max_depth or cp",
    )
    add("--frame", type=int, metavar="STEP", help="the frame of this step; by default the last")
    add("--most-frames", type=int, default=60, metavar="N", help="in an animation (default 60)")
    add("--size", type=picture_size, default=[1280], metavar="W[xH]", help="in pixels; H fits the mesh")
    add("--range", type=number, nargs=2, metavar=("LOW", "HIGH"), help="of the colours")
    add("--colours", help="a ParaView preset, or for a flood a Matplotlib colour map, such as Turbo")
    bounds = ("X0", "X1", "Y0", "Y1", "Z0", "Z1")[: count_bounds(arguments)]
    add(
        "--window",
        type=number,
        nargs=len(bounds),
        metavar=bounds,
        help="the part of a 2D mesh, or of a section along its two axes; or, with Z0 Z1 too, a box in 3D",
    )
    add(
        "--cut",
        type=cut_plane,
        metavar="AXIS[=AT]",
        help="in 3D, y=0.65 draws that section; x, y (the default) or z cuts the mesh open; none does not",
    )
    add("--surface", nargs="+", metavar="NAME", help="draw these boundaries of a 3D mesh, with their fields")
    add("--view", type=number, nargs=3, metavar=("X", "Y", "Z"), help="in 3D, the direction to look from")
    add("--edges", action="store_true", help="draw the cells' edges")
    add("--dry", type=number, metavar="M", help="of a flood: hide water up to this deep (default 0.01)")
    add("--plain", action="store_true", help="draw a flood as any other result, without its terrain")
    options = parser.parse_args(arguments)
    options.animate = options.animate or (options.output or "").endswith(".gif")
    check_options(parser, options)
    check_part(parser, options)
    return options


def check_options(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    if not any(Path(options.folder).glob("results.xmf[23]")):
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
    if options.range and not options.range[0] < options.range[1]:
        parser.error("--range needs LOW < HIGH")


def check_part(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    if window := options.window:
        if not all(low < high for low, high in zip(window[::2], window[1::2], strict=True)):
            parser.error("--window needs X0 < X1 and Y0 < Y1" + " and Z0 < Z1" * (len(window) == 6))
    if options.view and not any(options.view):
        parser.error("--view needs a direction, such as 0 0 1 from above")
    if options.surface and options.cut:
        parser.error("--cut is for the cells; a --window of six numbers takes part of a --surface")
    if options.surface and not (Path(options.folder) / "surfaces.xmf2").is_file():
        parser.error(f"{options.folder} has no surfaces.xmf2, which only a gas with output.surfaces writes")


def start_paraview(options: argparse.Namespace) -> int:
    if not (pvbatch := shutil.which("pvbatch")):
        raise Refusal(f"this picture needs ParaView's pvbatch on the PATH: {GET_PARAVIEW}")
    command = [pvbatch, str(paths.PACKAGE / "tools" / "render_picture.py")]
    if shutil.which("xvfb-run"):
        command = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -noreset", *command]
    # ParaView has a Python of its own, which must see this package and none of those beside it.
    with tempfile.TemporaryDirectory() as alone:
        Path(alone, "faceflux").symlink_to(paths.PACKAGE)
        environment = os.environ | {
            "PYTHONPATH": before(alone, "PYTHONPATH"),
            "PATH": before(os.path.dirname(pvbatch), "PATH"),  # Debian's goes by the first python3 there
            "PYTHONDONTWRITEBYTECODE": "1",  # nothing is to be left among installed files
            "FACEFLUX_RENDER_OPTIONS": json.dumps(vars(options)),
        }
        return subprocess.run(command, env=environment).returncode


def before(folder: str, variable: str) -> str:
    return os.pathsep.join(filter(None, (folder, os.environ.get(variable))))


def render(options: argparse.Namespace) -> int:
    results = faceflux.open(options.folder)
    has_section = options.cut and options.cut[1] is not None
    is_for_3d = options.surface or options.view or has_section or len(options.window or ()) == 6
    if not options.plain and not is_for_3d and (flood := choose_flood(options, results)):
        from faceflux.tools.render_flood import draw_flood  # Matplotlib is slow to load

        if draw_flood(options, flood):
            return 0
    if options.dry is not None:
        raise Refusal("--dry is for a flood over terrain; this is drawn plain")
    options.colours = options.colours or "Viridis (matplotlib)"
    return start_paraview(options)


def main() -> None:
    try:
        sys.exit(render(parse_options()))
    except faceflux.Error as refusal:
        print(refusal, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
