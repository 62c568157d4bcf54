"""The polygons that faceflux-render draws: a mesh's outside, its sections, and their parts within a box.

ParaView's own Clip would cut cells into triangles, whose edges are none of the mesh's.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPlane, vtkPolyData, vtkUnstructuredGrid
from vtkmodules.vtkFiltersCore import vtkCutter
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter

Reals = NDArray[np.float64]
Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Polygons:
    points: Reals  # [point, axis]
    starts: Indices  # [polygon + 1] into corners
    corners: Indices  # points
    cells: Indices  # [polygon] whose value it shows

    def to_vtk(self) -> Any:
        points, polygons, data = vtkPoints(), vtkCellArray(), vtkPolyData()
        points.SetData(numpy_to_vtk(self.points, deep=True))
        polygons.SetData(
            *(numpy_to_vtkIdTypeArray(array, deep=True) for array in (self.starts, self.corners))
        )
        data.SetPoints(points)
        data.SetPolys(polygons)
        return data

    def outline(self, polygon: int) -> Reals:
        return self.points.take(self.corners[self.starts[polygon] : self.starts[polygon + 1]], axis=0)

    def extents(self) -> tuple[Reals, Reals]:
        """Each polygon's least and greatest coordinates."""
        corners = self.points[self.corners]
        return np.minimum.reduceat(corners, self.starts[:-1]), np.maximum.reduceat(corners, self.starts[:-1])

    def chosen(self, mask: NDArray[np.bool_]) -> "Polygons":
        sizes = np.diff(self.starts)
        used, corners = np.unique(self.corners[np.repeat(mask, sizes)], return_inverse=True)
        return Polygons(self.points[used], starts_of(sizes[mask]), corners, self.cells[mask])


def starts_of(sizes: Indices) -> Indices:
    return np.cumsum(np.concatenate([[0], sizes]), dtype=np.int64)


NONE = Polygons(np.zeros((0, 3)), np.zeros(1, np.int64), np.zeros(0, np.int64), np.zeros(0, np.int64))


def joined(parts: list[Polygons]) -> Polygons:
    parts = [NONE, *parts]
    firsts = starts_of(np.array([len(part.points) for part in parts]))[:-1]
    return Polygons(
        np.concatenate([part.points for part in parts]),
        starts_of(np.concatenate([np.diff(part.starts) for part in parts])),
        np.concatenate([part.corners + first for part, first in zip(parts, firsts, strict=True)]),
        np.concatenate([part.cells for part in parts]),
    )


def filtered(algorithm: Any, grid: Any, first_cell: int = 0) -> Polygons:
    """What a VTK filter makes of the grid's cells."""
    numbered = vtkUnstructuredGrid()
    numbered.CopyStructure(grid)
    numbers = numpy_to_vtk(first_cell + np.arange(grid.GetNumberOfCells()), deep=True)
    numbers.SetName("cell")
    numbered.GetCellData().AddArray(numbers)
    algorithm.SetInputData(numbered)
    algorithm.Update()
    made = algorithm.GetOutput()
    if made.GetNumberOfPolys() == 0:
        return NONE
    polygons = made.GetPolys()
    return Polygons(
        np.array(vtk_to_numpy(made.GetPoints().GetData()), np.float64),
        np.array(vtk_to_numpy(polygons.GetOffsetsArray()), np.int64),
        np.array(vtk_to_numpy(polygons.GetConnectivityArray()), np.int64),
        np.array(vtk_to_numpy(made.GetCellData().GetArray("cell")), np.int64),
    )


def outside(grid: Any, first_cell: int = 0) -> Polygons:
    """The boundary faces of solid cells, or flat cells themselves."""
    return filtered(vtkDataSetSurfaceFilter(), grid, first_cell)


def section(grid: Any, axis: int, position: float, side: int) -> Polygons:
    """One polygon for each cell that the plane cuts. Where it runs along faces, or along a side of the mesh
    that round-off has made rough, it takes the cells above if `side` is 1, and those below if it is -1."""
    nudge = 1e-12 * np.abs(grid.GetBounds()[2 * axis : 2 * axis + 2]).max()
    plane, cutter = vtkPlane(), vtkCutter()
    plane.SetNormal(np.eye(3)[axis])
    plane.SetOrigin(np.eye(3)[axis] * (position + side * nudge))
    cutter.SetCutFunction(plane)
    cutter.GenerateTrianglesOff()
    polygons = filtered(cutter, grid)
    polygons.points[:, axis] = position
    return polygons


def clip_outline(outline: Reals, axis: int, bound: float, side: int) -> Reals:
    """The part on that side of the bound (Sutherland and Hodgman 1974)."""
    heights, kept = side * (outline[:, axis] - bound), []
    for i in range(len(outline)):
        if heights[i - 1] * heights[i] < 0:
            kept.append(
                outline[i] + (outline[i - 1] - outline[i]) * heights[i] / (heights[i] - heights[i - 1])
            )
        if heights[i] >= 0:
            kept.append(outline[i])
    return np.reshape(kept, (-1, 3))


def within(polygons: Polygons, box: Reals) -> Polygons:
    """`box` is [axis, low or high]."""
    if len(polygons.cells) == 0 or np.isinf(box).all():
        return polygons
    low, high = polygons.extents()
    inside = np.all((low >= box[:, 0]) & (high <= box[:, 1]), axis=1)
    apart = np.any((low < high) & ((high <= box[:, 0]) | (low >= box[:, 1])), axis=1)
    parts = [polygons.chosen(inside)]
    for polygon in np.flatnonzero(
        ~inside & ~apart & np.all((high >= box[:, 0]) & (low <= box[:, 1]), axis=1)
    ):
        outline = polygons.outline(polygon)
        for axis, (least, greatest) in enumerate(box):
            if low[polygon, axis] < least:
                outline = clip_outline(outline, axis, least, 1)
            if high[polygon, axis] > greatest:
                outline = clip_outline(outline, axis, greatest, -1)
        if (size := len(outline)) >= 3:
            parts.append(Polygons(outline, np.array([0, size]), np.arange(size), polygons.cells[[polygon]]))
    return joined(parts)


def solid_within(grid: Any, box: Reals) -> Polygons:
    """The outside of what a box holds of solid cells."""
    parts = [outside(grid)]
    for axis, (low, high) in enumerate(np.reshape(grid.GetBounds(), (3, 2))):
        for position, side in zip(box[axis], (1, -1), strict=True):
            if low < position < high:
                parts.append(section(grid, axis, position, side))
    return within(joined(parts), box)


def has_twins(polygons: Polygons) -> bool:
    """Whether two polygons lie in one place, as the sides of a baffle do."""
    low, high = polygons.extents()
    sums = np.add.reduceat(polygons.points[polygons.corners], polygons.starts[:-1])
    places = np.hstack([low, high, sums.astype(np.float32)])  # twins add their corners in opposite orders
    return len(np.unique(places, axis=0)) < len(places)
