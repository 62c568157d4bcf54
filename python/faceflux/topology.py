"""The XDMF topologies of mesh.h5 and surfaces.h5, as VTK's lists of cells."""

from typing import NamedTuple

import numpy as np

from faceflux.files import Array

# XDMF's codes.
LINE, POLYGON, TRIANGLE, QUAD, TET, PYRAMID, PRISM, HEX, POLYHEDRON = 2, 3, 4, 5, 6, 7, 8, 9, 16
CORNERS = {TRIANGLE: 3, QUAD: 4, TET: 4, PYRAMID: 5, PRISM: 6, HEX: 8}
VTK_TYPES = {
    LINE: 3,
    POLYGON: 7,
    TRIANGLE: 5,
    QUAD: 9,
    TET: 10,
    PYRAMID: 14,
    PRISM: 13,
    HEX: 12,
    POLYHEDRON: 42,
}


class CellList(NamedTuple):
    """For each cell a count, and that many words: its nodes, or a polyhedron's count of faces and faces."""

    words: Array
    starts: Array  # [cell] where its count is
    types: Array  # [cell] VTK's


def of_one_shape(cells: Array, dimension: int) -> CellList:
    count, corners = cells.shape
    codes = (TRIANGLE, QUAD) if dimension == 2 else (TET, PYRAMID, PRISM, HEX)
    code = {CORNERS[code]: code for code in codes}[corners]
    words = np.insert(cells.astype(np.int64), 0, corners, axis=1).ravel()
    return CellList(words, np.arange(count) * (corners + 1), np.full(count, VTK_TYPES[code], np.uint8))


def find_cells(words: list[int]) -> list[int]:
    """Where each cell of a mixed topology starts, and where the last one ends."""
    starts, at = [0], 0
    while at < len(words):
        code = words[at]
        if code in CORNERS:
            at += 1 + CORNERS[code]
        elif code in (LINE, POLYGON):
            at += 2 + words[at + 1]
        elif code == POLYHEDRON:
            faces, at = words[at + 1], at + 2
            for _ in range(faces):
                at += 1 + words[at]
        else:
            raise ValueError(f"{code} is no shape of cell")
        starts.append(at)
    return starts


def of_mixed_shapes(cells: Array) -> CellList:
    words = cells.astype(np.int64)
    bounds = np.array(find_cells(words.tolist()))
    if bounds[-1] != len(words):
        raise ValueError("its last cell is cut short")
    starts, codes = bounds[:-1], words[bounds[:-1]]
    words[starts] = np.diff(bounds) - 1
    has_count = np.isin(codes, (LINE, POLYGON))  # of its own, after its code
    types = np.zeros(POLYHEDRON + 1, np.uint8)
    types[list(VTK_TYPES)] = list(VTK_TYPES.values())
    return CellList(
        np.delete(words, starts[has_count]), starts - np.cumsum(has_count) + has_count, types[codes]
    )


def cell_list(cells: Array, dimension: int, point_count: int) -> CellList:
    """Checked, since VTK would crash on a node that is not there."""
    if cells.min(initial=0) < 0:
        raise ValueError("a cell has a negative node")
    try:
        found = of_one_shape(cells, dimension) if cells.ndim == 2 else of_mixed_shapes(cells)
    except (IndexError, KeyError):
        raise ValueError("its cells make no mesh") from None
    beyond = found.words >= point_count
    beyond[found.starts] = False
    beyond[found.starts[found.types == VTK_TYPES[POLYHEDRON]] + 1] = False  # counts too, of faces
    if beyond.any():
        raise ValueError("a cell has a node that is not there")
    return found


def with_prisms_turned(cells: CellList) -> CellList:
    """Each prism's triangles wound the other way."""
    words, firsts = cells.words.copy(), cells.starts[cells.types == VTK_TYPES[PRISM], None] + 1
    words[firsts + np.arange(6)] = cells.words[firsts + [0, 2, 1, 3, 5, 4]]
    return cells._replace(words=words)


def padded_corners(cells: CellList) -> Array:
    """[cell, corner] of a 2D mesh. The last corner repeats to fill its row."""
    counts = cells.words[cells.starts][:, None]
    return np.asarray(
        cells.words[cells.starts[:, None] + 1 + np.minimum(np.arange(counts.max()), counts - 1)]
    )
