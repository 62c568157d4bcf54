"""What faceflux-render's options ask to see: which field, on which polygons, from where."""

import argparse
import itertools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from paraview import simple as paraview
from vtkmodules.util.numpy_support import vtk_to_numpy

from faceflux.tools import Refusal
from faceflux.tools.render_polygons import (
    Polygons,
    Reals,
    has_twins,
    joined,
    outside,
    section,
    solid_within,
    within,
)

USUAL_FIELDS = ("density", "depth", "concentration", "cp", "pressure")
SURFACE_FIELDS = ("cp", "cf", "friction", "heat_flux", "y_plus")
MAGNITUDE = -1
# From there, the first of a section's other two axes points right and the second up.
FACING_SECTION = {"x": [1, 0, 0], "y": [0, -1, 0], "z": [0, 0, 1]}
FACING_CUT = {"x": [-1, -0.5, 0.4], "y": [0.5, -1, 0.4], "z": [0.4, -0.7, 1], "none": [0.5, -1, 0.4]}


class Series:
    """The frames of an index of cells or of surfaces."""

    def __init__(self, index: Path) -> None:
        texts = " ".join(ElementTree.parse(index).getroot().itertext())
        self.steps = sorted({int(step) for step in re.findall(r"/(\d+)\.h5:", texts)})
        if not self.steps:
            raise Refusal(f"{index} has no frame")
        self.reader = paraview.OpenDataFile(str(index.resolve()))
        known = self.reader.TimestepValues
        self.times = list(known) if hasattr(known, "__len__") else [known]
        self.is_steady = self.steps[-1] > 0 and self.steps[: len(self.times)] == self.times

    def grids(self, time: float, boundaries: list[str] | None) -> list[Any]:
        self.reader.UpdatePipeline(time)
        whole = self.reader.GetClientSideObject().GetOutputDataObject(0)
        if not boundaries:
            return [whole]
        count = whole.GetNumberOfBlocks()
        blocks = {whole.GetMetaData(i).Get(whole.NAME()): whole.GetBlock(i) for i in range(count)}
        for name in boundaries:
            if name not in blocks:
                raise Refusal(f"there is no boundary '{name}' (there are: {', '.join(blocks)})")
        return [blocks[name] for name in dict.fromkeys(boundaries)]


@dataclass(frozen=True)
class Part:
    polygons: Polygons
    frame: Reals  # the points that the picture must hold
    towards_eye: Reals
    is_flat: bool = False
    is_two_sided: bool = False
    place: str = ""


@dataclass(frozen=True)
class Subject:
    """A field on a part of the mesh."""

    part: Part
    field: str
    array: str
    component: int
    series: Series
    boundaries: list[str] | None

    def values(self, time: float) -> Reals:
        grids = self.series.grids(time, self.boundaries)
        arrays = [vtk_to_numpy(grid.GetCellData().GetArray(self.array)) for grid in grids]
        values = np.concatenate(arrays)[self.part.polygons.cells].astype(np.float64)
        if values.ndim == 2:
            values = (
                np.linalg.norm(values, axis=1) if self.component == MAGNITUDE else values[:, self.component]
            )
        return np.ascontiguousarray(values)


def fields_of(grid: Any) -> dict[str, tuple[str, int]]:
    """Each one's array and component."""
    fields, data = {}, grid.GetCellData()
    for array in map(data.GetArray, range(data.GetNumberOfArrays())):
        name = array.GetName()
        fields[name] = (name, MAGNITUDE)
        if array.GetNumberOfComponents() == 3:
            fields |= {f"{name}_{axis}": (name, i) for i, axis in enumerate("xyz")}
    return fields


def choose_field(options: argparse.Namespace, grids: list[Any]) -> tuple[str, str, int]:
    first, *others = map(fields_of, grids)
    choices = {name: first[name] for name in first if all(name in other for other in others)}
    field = options.field or next(name for name in (*USUAL_FIELDS, *choices) if name in choices)
    if field in choices:
        return (field, *choices[field])
    advice = "" if options.surface else "; a run writes the fields that its deck's output.fields names"
    if field in SURFACE_FIELDS and not options.surface:
        advice = "; a gas's boundaries have it, which --surface NAME draws in 3D"
    elif field in ("cp", "cf"):
        advice = "; it needs a reference, from a force monitor on each boundary or a uniform initial stream"
    raise Refusal(f"there is no field '{field}' (there are: {', '.join(choices)}){advice}")


def box_of(window: list[float] | None, axes: list[int]) -> Reals:
    """[axis, low or high], with no bound along the other axes."""
    box = np.tile([-np.inf, np.inf], (3, 1))
    if window:
        box[axes] = np.reshape(window, (-1, 2))
    return box


def check_window(polygons: Polygons, bounds: Reals, what: str) -> Polygons:
    if len(polygons.cells) == 0:
        spans = " ".join(f"{bound:.9g}" for bound in bounds.flat)
        raise Refusal(f"--window holds no cell; the whole {what} is --window {spans}")
    return polygons


def bounds_of(polygons: Polygons) -> Reals:
    return np.stack([polygons.points.min(axis=0), polygons.points.max(axis=0)], axis=1)


def flat_part(whole: Polygons, window: list[float] | None, normal: str, place: str = "") -> Part:
    """A 2D mesh or a section, seen square on. The picture holds the whole window, also where it is empty."""
    axes, bounds = [i for i in range(3) if "xyz"[i] != normal], bounds_of(whole)
    if window and len(window) == 6:
        window = np.reshape(window, (3, 2))[axes].ravel().tolist()
    polygons = check_window(within(whole, box_of(window, axes)), bounds[axes], "section" if place else "mesh")
    if window:
        bounds[axes] = np.reshape(window, (2, 2))
    frame = np.array(list(itertools.product(*bounds)))
    return Part(polygons, frame, np.array(FACING_SECTION[normal], float), is_flat=True, place=place)


def plan(options: argparse.Namespace, grid: Any) -> Part:
    if options.view or (options.cut and options.cut[1] is not None) or len(options.window or ()) == 6:
        raise Refusal("this mesh is 2D; --view, a section and a --window of six numbers are for 3D")
    return flat_part(outside(grid), options.window, "z")


def cross_section(options: argparse.Namespace, grid: Any, normal: str, position: float | None) -> Part:
    if options.view:
        raise Refusal(
            "a section is seen square on; for a --view, give a --window of six numbers that ends there"
        )
    axis = "xyz".index(normal)
    low, high = grid.GetBounds()[2 * axis : 2 * axis + 2]
    position = (low + high) / 2 if position is None else position
    polygons = section(grid, axis, position, 1 if position <= (low + high) / 2 else -1)
    place = f"{normal} = {position:.9g}"
    if len(polygons.cells) == 0:
        raise Refusal(f"there is no cell at {place}; the mesh spans {normal} = {low:.9g} to {high:.9g}")
    return flat_part(polygons, options.window, normal, place)


def solid(options: argparse.Namespace, grid: Any) -> Part:
    """A window is a cut already, so it is cut open further only on request."""
    box, bounds = box_of(options.window, [0, 1, 2]), np.reshape(grid.GetBounds(), (3, 2))
    normal = options.cut[0] if options.cut else "none" if options.window else "y"
    if normal != "none":
        axis = "xyz".index(normal)
        box[axis, int(normal == "z")] = np.clip(box[axis], *bounds[axis]).mean()
    polygons = check_window(solid_within(grid, box), bounds, "mesh")
    return Part(polygons, polygons.points, np.array(options.view or FACING_CUT[normal], float))


def volume(options: argparse.Namespace, grid: Any) -> Part:
    normal, position = options.cut or ("none", None)
    if position is None and len(options.window or ()) != 4:
        return solid(options, grid)
    if normal == "none":
        raise Refusal("in 3D, --window takes six numbers, or four with a section such as --cut y=0.65")
    return cross_section(options, grid, normal, position)


def body(options: argparse.Namespace, grids: list[Any]) -> Part:
    if len(options.window or ()) == 4:
        raise Refusal("with --surface, --window takes six numbers")
    firsts = np.cumsum([0, *(grid.GetNumberOfCells() for grid in grids[:-1])])
    whole = joined([outside(grid, first) for grid, first in zip(grids, firsts, strict=True)])
    bounds = bounds_of(whole)
    polygons = check_window(within(whole, box_of(options.window, [0, 1, 2])), bounds, "surface")
    # From ahead and above, and from the side on which half a body is closed.
    usual = [-0.55, 0.4 if bounds[1].sum() > 0.1 * np.ptp(bounds[1]) else -0.4, 0.9]
    return Part(polygons, polygons.points, np.array(options.view or usual, float), False, has_twins(polygons))


def choose_subject(options: argparse.Namespace, series: Series, time: float) -> Subject:
    grids = series.grids(time, options.surface)
    dimension = grids[0].GetCell(0).GetCellDimension()
    if dimension == 1:
        raise Refusal("this mesh is 2D, so its boundaries are lines; the plot tool draws a force monitor's")
    field = choose_field(options, grids)
    part = (
        body(options, grids) if options.surface else (plan if dimension == 2 else volume)(options, grids[0])
    )
    return Subject(part, *field, series, options.surface)
