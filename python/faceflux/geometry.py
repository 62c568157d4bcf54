"""The cells of a result, and the faces of its boundaries. Each array is read when it is first asked for."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from faceflux import extras, topology
from faceflux.errors import unknown_name
from faceflux.files import Array, Columns, list_steps, open_hdf, path_of_step, read_dataset, reading
from faceflux.frames import Frames
from faceflux.tables import data_frame


def turns_prisms(pyvista: Any) -> bool:
    """VTK 9.7 winds a prism the other way than earlier releases and mesh.h5 do."""
    base = np.array([[0, 0, 0], [0, 1, 0], [1, 0, 0]], np.float64)
    kind = np.array([topology.VTK_TYPES[topology.PRISM]], np.uint8)
    prism = pyvista.UnstructuredGrid([6, *range(6)], kind, np.vstack([base, base + [0, 0, 1]]))
    return bool(prism.compute_cell_sizes()["Volume"][0] < 0)


class Mesh:
    """Cells are in the mesh file's order, and points and centres have three coordinates, also in 2D."""

    ADVICE = "; the deck's output.fields chooses them"
    rows = slice(None)

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def _attributes(self) -> dict[str, int]:
        with open_hdf(self.path) as file:
            known = {name: int(file.attrs[name]) for name in ("dimension", "cell_count")}
            return known | {"axisymmetric": file.attrs.get("axisymmetric", 0)}

    @property
    def dimension(self) -> int:
        return self._attributes["dimension"]

    @property
    def cell_count(self) -> int:
        return self._attributes["cell_count"]

    @property
    def is_axisymmetric(self) -> bool:
        return bool(self._attributes["axisymmetric"])

    @cached_property
    def points(self) -> Array:
        return read_dataset(self.path, "points")

    @cached_property
    def cells(self) -> Array:
        """[cell, corner] if all have one shape, and else the flat list that results.md describes."""
        return read_dataset(self.path, "cells")

    @cached_property
    def cell_center(self) -> Array:
        return read_dataset(self.path, "cell_center")

    @cached_property
    def cell_volume(self) -> Array:
        """In 2D the area, or if axisymmetric the ring's volume."""
        return read_dataset(self.path, "cell_volume")

    @cached_property
    def cell_list(self) -> topology.CellList:
        with reading(self.path):
            return topology.cell_list(self.cells, self.dimension, len(self.points))

    def columns(self) -> Columns:
        return {**dict(zip("xyz", self.cell_center.T, strict=True)), "cell_volume": self.cell_volume}

    def to_pandas(self) -> Any:
        """A DataFrame of x, y, z and cell_volume."""
        return data_frame(self.columns())

    def to_pyvista(self) -> Any:
        """An UnstructuredGrid. Its `cell_volume` is exact also where VTK's own measure is not."""
        pyvista = extras.load("pyvista")
        cells = topology.with_prisms_turned(self.cell_list) if turns_prisms(pyvista) else self.cell_list
        grid = pyvista.UnstructuredGrid(cells.words.copy(), cells.types.copy(), self.points.copy())
        grid.cell_data["cell_volume"] = self.cell_volume.copy()
        return grid

    def __repr__(self) -> str:
        return f"<faceflux.Mesh of {self.cell_count} cells in {self.dimension}D>"


class Surface:
    """One boundary of a gas, with its faces in the order of their cells."""

    ADVICE = ""

    def __init__(self, path: Path, name: str, number: int, rows: slice) -> None:
        self.path, self.name, self._number, self.rows = path, name, number, rows

    @cached_property
    def points(self) -> Array:
        return read_dataset(self.path, f"points_{self._number}")

    @cached_property
    def face_center(self) -> Array:
        return read_dataset(self.path, "face_center", self.rows)

    @cached_property
    def face_normal(self) -> Array:
        """Of unit length, into the gas."""
        return read_dataset(self.path, "face_normal", self.rows)

    @cached_property
    def face_area(self) -> Array:
        return read_dataset(self.path, "face_area", self.rows)

    @property
    def frames(self) -> Frames:
        folder = self.path.with_suffix("")
        steps = list_steps(folder, ".h5")
        if any(folder.parent.glob("surfaces.*.old.h5")):  # a resumed run divided its boundaries otherwise
            ours = face_checksum(self.path)
            steps = [step for step in steps if face_checksum(path_of_step(folder, step, ".h5")) == ours]
        return Frames(folder, steps, self)

    def columns(self) -> Columns:
        center = dict(zip("xyz", self.face_center.T, strict=True))
        return {**center, "normal": self.face_normal, "area": self.face_area}

    def to_pandas(self) -> Any:
        """A DataFrame of x, y, z, the normal's components and area."""
        return data_frame(self.columns())

    def to_pyvista(self) -> Any:
        """A PolyData, of lines in 2D and of polygons in 3D."""
        with reading(self.path):
            faces = topology.cell_list(read_dataset(self.path, f"faces_{self._number}"), 3, len(self.points))
        kind = "lines" if topology.VTK_TYPES[topology.LINE] in faces.types else "faces"
        return extras.load("pyvista").PolyData(self.points.copy(), **{kind: faces.words})

    def __repr__(self) -> str:
        return f"<faceflux.Surface '{self.name}' of {self.rows.stop - self.rows.start} faces>"


def face_checksum(path: Path) -> int:
    with open_hdf(path) as file:
        return int(file.attrs["face_checksum"])


class Surfaces(Mapping[str, Surface]):
    """By the boundary's name."""

    def __init__(self, path: Path) -> None:
        self._surfaces: dict[str, Surface] = {}
        if path.exists():
            with open_hdf(path) as file:
                firsts = file["first_face"][:].tolist()
                for number, rows in enumerate(map(slice, firsts, firsts[1:])):
                    name = bytes(file.attrs[f"name_{number}"]).decode("utf-8", "replace")
                    self._surfaces[name] = Surface(path, name, number, rows)

    def __getitem__(self, name: str) -> Surface:
        if name not in self._surfaces:
            advice = "" if self else "; only a gas with output.surfaces writes them"
            raise unknown_name("surface", name, self, advice)
        return self._surfaces[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._surfaces)

    def __len__(self) -> int:
        return len(self._surfaces)

    def __repr__(self) -> str:
        return f"<faceflux.Surfaces: {', '.join(self) or 'none'}>"
