"""The ground and the water of a shallow-water result, on its maps' pixels or on its cells."""

import argparse
import importlib.util
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import faceflux
from faceflux.tools import Refusal
from faceflux.topology import padded_corners

Reals = NDArray[np.float64]
GET_GDAL = "GDAL's Python module: apt-get's python3-gdal, or pip install gdal==$(gdal-config --version)"
OF_ALL_STEPS = ("max_", "arrival_time", "time_of_peak", "wet_duration")
OF_DRY_GROUND_TOO = ("bed", "infiltrated", "stable_step")


@dataclass(frozen=True)
class Layer:
    values: Reals  # [cell], or [row from the top, column]; NaN where there is nothing to draw
    extent: tuple[float, float, float, float] | None = None  # of pixels: left, right, bottom, top

    def slopes(self, survey: "Survey") -> tuple[Reals, Reals]:
        """Along x and y."""
        if self.extent is None:
            return survey.slopes(self.values)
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


def has_gdal() -> bool:
    return importlib.util.find_spec("osgeo") is not None


class Survey:
    """A result as it is drawn: with the frames that it had at the start, and fields as scalars."""

    def __init__(self, results: faceflux.Results) -> None:
        self.results, self.deck, self.frames = results, results.deck, results.frames
        self.steps = self.frames.steps

    @cached_property
    def fields(self) -> list[str]:
        frame = self.frames[-1]
        return [*frame, *(f"{name}_{axis}" for name in frame.vectors for axis in "xy")]

    def cells(self, field: str, step: int) -> Reals:
        frame = self.frames.at_step(step)
        if field not in frame and field[:-2] not in frame.vectors:
            raise Refusal(f"the frame of step {step} has no {field}")
        if field not in frame:
            return np.asarray(frame[field[:-2]][:, "xy".index(field[-1])], np.float64)
        values = np.asarray(frame[field], np.float64)
        return np.asarray(np.linalg.norm(values, axis=1)) if values.ndim == 2 else values

    @cached_property
    def maps(self) -> dict[str, Path]:
        """Those of the last frame: a run that has gone on has left older ones."""
        if self.results.status == "unfinished" or self.results.summary["steps"] != self.steps[-1]:
            return {}
        if self.results.maps and not has_gdal():
            print(f"drawing the cells, since the maps need {GET_GDAL}", file=sys.stderr)
            return {}
        return self.results.maps

    def map(self, field: str) -> Layer:
        return layer_of(load_gdal().Open(str(self.maps[field])))

    @cached_property
    def mesh(self) -> tuple[Reals, NDArray[np.int64]]:
        """The points, and each cell's corners, the last of which repeats to fill its row."""
        return self.results.mesh.points[:, :2], padded_corners(self.results.mesh.cell_list)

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
        paths = [self.results.path / name for name in names]
        if not paths or not all(path.is_file() for path in paths) or {"band", "layer"} & source.keys():
            return None
        if not has_gdal():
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
    survey: Survey
    field: str
    takes_maps: bool

    def has_map(self, field: str) -> bool:
        return self.takes_maps and field in self.survey.maps

    def ground(self) -> Layer | None:
        survey = self.survey
        if "bed" in survey.maps:
            return survey.map("bed")
        if self.has_map(self.field):
            return survey.terrain(survey.map(self.field)) or survey.bed_of_cells()
        return survey.bed_of_cells() or survey.terrain(None)

    def water(self, step: int, dry: float | None) -> Layer:
        """NaN where the depth, or for a record of all steps the greatest depth, is not above `dry`."""
        survey, field = self.survey, self.field
        is_map = self.has_map(field)
        layer = survey.map(field) if is_map else Layer(survey.cells(field, step))
        if field in OF_DRY_GROUND_TOO:
            return layer
        wet_by = "max_depth" if field.startswith(OF_ALL_STEPS) else "depth"
        if wet_by in (survey.maps if is_map else survey.fields):
            depth = survey.map(wet_by).values if is_map else survey.cells(wet_by, step)
            is_wet = depth > (min(0.01, float(np.nanmax(depth)) / 100) if dry is None else dry)
        elif dry is not None:
            raise Refusal(f"--dry needs {wet_by} beside {field}, in output.{'maps.' * is_map}fields")
        else:  # the field's own mark of dry ground
            is_wet = layer.values != (-1 if field in ("arrival_time", "time_of_peak") else 0)
        return Layer(np.where(is_wet, layer.values, np.nan), layer.extent)


def choose_flood(options: argparse.Namespace, results: faceflux.Results) -> Flood | None:
    """None unless the folder holds shallow water."""
    if not (results.path / "deck.yaml").is_file():
        return None
    survey = Survey(results)
    if survey.deck["model"]["name"] != "shallow_water" or not survey.steps:
        return None
    is_last = not options.animate and options.frame in (None, survey.steps[-1])
    usual = ("max_depth", "depth") if is_last and options.frame is None else ("depth", "max_depth")
    field = options.field or next(name for name in (*usual, *survey.fields) if name in survey.fields)
    if field not in survey.fields:
        raise Refusal(f"there is no field '{field}' (there are: {', '.join(survey.fields)})")
    return Flood(survey, field, takes_maps=is_last and not options.edges)
