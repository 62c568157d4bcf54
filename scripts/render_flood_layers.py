"""The ground and the water of a shallow-water result, on its maps' pixels or on its cells."""

import argparse
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import yaml
from numpy.typing import NDArray

Reals = NDArray[np.float64]
POLYGON, CORNERS_OF_CODE = 3, {4: 3, 5: 4}  # XDMF's codes
OF_ALL_STEPS = ("max_", "arrival_time", "time_of_peak", "wet_duration")
OF_DRY_GROUND_TOO = ("bed", "infiltrated", "stable_step")


class Refusal(Exception):
    """The options ask for what this result cannot show."""


@dataclass(frozen=True)
class Layer:
    values: Reals  # [cell], or [row from the top, column]; NaN where there is nothing to draw
    extent: tuple[float, float, float, float] | None = None  # of pixels: left, right, bottom, top

    def slopes(self, results: "Results") -> tuple[Reals, Reals]:
        """Along x and y."""
        if self.extent is None:
            return results.slopes(self.values)
        left, right, bottom, top = self.extent
        (rows, columns), padded = self.values.shape, np.pad(self.values, 1, constant_values=np.nan)
        along_x = difference(padded[1:-1, :-2], self.values, padded[1:-1, 2:]) * columns / (right - left)
        return along_x, difference(padded[2:, 1:-1], self.values, padded[:-2, 1:-1]) * rows / (top - bottom)


def difference(behind: Reals, here: Reals, ahead: Reals) -> Reals:
    """Central, or one-sided beside a gap."""
    sides = np.array([here - behind, ahead - here])
    return np.asarray(np.nansum(sides, axis=0) / np.maximum(np.isfinite(sides).sum(axis=0), 1))


def layer_of(dataset: Any) -> Layer:
    band = dataset.GetRasterBand(1)
    values = band.ReadAsArray().astype(np.float64)
    values[band.GetMaskBand().ReadAsArray() == 0] = np.nan
    left, wide, _, top, _, high = dataset.GetGeoTransform()
    return Layer(values, (left, left + wide * dataset.RasterXSize, top + high * dataset.RasterYSize, top))


def load_gdal() -> Any:
    from osgeo import gdal

    gdal.UseExceptions()
    return gdal


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.deck = yaml.safe_load((folder / "deck.yaml").read_text(encoding="utf-8"))
        self.steps = sorted(int(path.stem) for path in (folder / "frames").glob("[0-9]*.h5"))

    def frame(self, step: int) -> Any:
        return h5py.File(self.folder / "frames" / f"{step:08d}.h5", "r")

    def time(self, step: int) -> float:
        with self.frame(step) as frame:
            return float(frame.attrs["time"])

    @cached_property
    def fields(self) -> list[str]:
        with self.frame(self.steps[-1]) as frame:
            vectors = [name for name in frame if frame[name].ndim == 2]
            return [*frame, *(f"{name}_{axis}" for name in vectors for axis in "xy")]

    def cells(self, field: str, step: int) -> Reals:
        with self.frame(step) as frame:
            if field not in frame:
                return np.asarray(frame[field[:-2]][:, "xy".index(field[-1])], np.float64)
            values = np.asarray(frame[field], np.float64)
        return np.asarray(np.linalg.norm(values, axis=1)) if values.ndim == 2 else values

    @cached_property
    def maps(self) -> dict[str, Path]:
        """Those of the last frame: a run that has gone on has left older ones."""
        asked, summary = self.deck.get("output", {}).get("maps") or {}, self.folder / "summary.json"
        if not summary.is_file() or json.loads(summary.read_bytes())["steps"] != self.steps[-1]:
            return {}
        suffix, fields = "asc" if asked.get("format") == "asc" else "tif", asked.get("fields", [])
        paths = {name: self.folder / f"{name}.{suffix}" for name in np.atleast_1d(fields).tolist()}
        return {name: path for name, path in paths.items() if path.is_file()}

    def map(self, field: str) -> Layer:
        return layer_of(load_gdal().Open(str(self.maps[field])))

    @cached_property
    def mesh(self) -> tuple[Reals, NDArray[np.int64]]:
        """The points, and each cell's corners, the last of which repeats to fill its row."""
        with h5py.File(self.folder / "mesh.h5", "r") as mesh:
            points, cells = mesh["points"][:, :2], mesh["cells"][()]
        if cells.ndim == 2:
            return points, cells
        words, rows, at = cells.tolist(), [], 0
        while at < len(words):
            first = at + 1 + (words[at] == POLYGON)
            at = first + CORNERS_OF_CODE.get(words[at], words[at + 1])
            rows.append(words[first:at])
        most = max(map(len, rows))
        return points, np.array([row + row[-1:] * (most - len(row)) for row in rows])

    def slopes(self, heights: Reals) -> tuple[Reals, Reals]:
        """By Green and Gauss, from the mean height of the cells around each node."""
        points, cells = self.mesh
        is_own = cells != np.roll(cells, 1, axis=1)
        sums = np.bincount(cells[is_own], np.broadcast_to(heights[:, None], cells.shape)[is_own])
        z = (sums / np.maximum(np.bincount(cells[is_own]), 1))[cells]
        x, y = (points[cells] - points[cells[:, :1]]).transpose(2, 0, 1)
        dx, dy = (np.roll(one, -1, axis=1) - np.roll(one, 1, axis=1) for one in (x, y))
        areas = (x * dy).sum(axis=1)
        return (z * dy).sum(axis=1) / areas, -(z * dx).sum(axis=1) / areas

    def terrain(self, like: Layer | None) -> Layer | None:
        """The deck's raster under the mesh, or on a map's pixels. None if it has none, or that is gone."""
        mesh, bed = self.deck["mesh"], self.deck["model"].get("bed")
        source = mesh.get("raster") if bed is None else bed if isinstance(bed, dict) else None
        source = {"file": source} if isinstance(source, str | list) else source or {}
        names = np.atleast_1d(source.get("file", source.get("raster", []))).tolist()
        paths = [self.folder / name for name in names]
        if not paths or not all(path.is_file() for path in paths) or {"band", "layer"} & source.keys():
            return None
        (left, bottom), (right, top) = self.mesh[0].min(axis=0), self.mesh[0].max(axis=0)
        left, right, bottom, top = extent = (
            like.extent if like and like.extent else (left, right, bottom, top)
        )
        rows, columns = like.values.shape if like and like.extent else (0, 0)
        (dx, dy), crs = map(float, source.get("offset", (0, 0))), str(mesh.get("crs", "local"))
        try:
            warped = load_gdal().Warp(
                "",
                list(map(str, paths)),
                format="MEM",
                outputBounds=(left - dx, bottom - dy, right - dx, top - dy),
                width=columns,
                height=rows,
                dstSRS=None if crs == "local" else f"EPSG:{crs}" if crs.isdigit() else crs,
                resampleAlg="bilinear",
                outputType=load_gdal().GDT_Float64,
                srcNodata=source.get("nodata"),
                dstNodata=np.nan,
            )
        except RuntimeError:  # such as an archive, which the cells' own bed stands in for
            return None
        return Layer(layer_of(warped).values, extent)

    def bed_of_cells(self) -> Layer | None:
        last = self.steps[-1]
        if "bed" in self.fields:
            return Layer(self.cells("bed", last))
        for level, depth in (("level", "depth"), ("max_level", "max_depth")):
            if level in self.fields and depth in self.fields:
                return Layer(self.cells(level, last) - self.cells(depth, last))
        return None


@dataclass(frozen=True)
class Flood:
    results: Results
    field: str
    takes_maps: bool

    def has_map(self, field: str) -> bool:
        return self.takes_maps and field in self.results.maps

    def ground(self) -> Layer | None:
        results = self.results
        if "bed" in results.maps:
            return results.map("bed")
        if self.has_map(self.field):
            return results.terrain(results.map(self.field)) or results.bed_of_cells()
        return results.bed_of_cells() or results.terrain(None)

    def water(self, step: int, dry: float | None) -> Layer:
        """NaN where the depth, or for a record of all steps the greatest depth, is not above `dry`."""
        results, field = self.results, self.field
        is_map = self.has_map(field)
        layer = results.map(field) if is_map else Layer(results.cells(field, step))
        if field in OF_DRY_GROUND_TOO:
            return layer
        wet_by = "max_depth" if field.startswith(OF_ALL_STEPS) else "depth"
        if wet_by in (results.maps if is_map else results.fields):
            depth = results.map(wet_by).values if is_map else results.cells(wet_by, step)
            is_wet = depth > (min(0.01, float(np.nanmax(depth)) / 100) if dry is None else dry)
        elif dry is not None:
            raise Refusal(f"--dry needs {wet_by} beside {field}, in output.{'maps.' * is_map}fields")
        else:  # the field's own mark of dry ground
            is_wet = layer.values != (-1 if field in ("arrival_time", "time_of_peak") else 0)
        return Layer(np.where(is_wet, layer.values, np.nan), layer.extent)


def choose_flood(options: argparse.Namespace) -> Flood | None:
    """None unless the folder holds shallow water."""
    folder = Path(options.folder)
    if not (folder / "deck.yaml").is_file():
        return None
    results = Results(folder)
    if results.deck["model"]["name"] != "shallow_water" or not results.steps:
        return None
    is_last = not options.animate and options.frame in (None, results.steps[-1])
    usual = ("max_depth", "depth") if is_last and options.frame is None else ("depth", "max_depth")
    field = options.field or next(name for name in (*usual, *results.fields) if name in results.fields)
    if field not in results.fields:
        raise Refusal(f"there is no field '{field}' (there are: {', '.join(results.fields)})")
    return Flood(results, field, takes_maps=is_last and not options.edges)
