"""A results folder, of any format so far, finished or not. Nothing here needs the C library."""

import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from faceflux import decks
from faceflux.errors import ResultsError, unknown_name
from faceflux.files import list_steps, open_hdf, path_of_step, read_csv, reading
from faceflux.frames import Frames
from faceflux.geometry import Mesh, Surfaces
from faceflux.tables import Table

Made = TypeVar("Made")

MARKS = (".faceflux", "mesh.h5", "checkpoint.h5", "history.csv")
SETTLING_SECONDS = 0.05  # two changes within a tick of the file system's clock leave one time stamp


class Results:
    """Each part is read when it is asked for, as it is then: a run that goes on shows its newest frames."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.path = Path(os.path.abspath(os.path.expanduser(folder)))
        self._remembered: dict[str, tuple[object, object]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path,)

    def _current(self, name: str, make: Callable[[Path], Made]) -> Made:
        """What `make` makes of a file or folder, made again only if that has changed."""
        path = self.path / name
        try:
            facts = path.stat()
        except OSError:
            return make(path)
        stamp = (facts.st_ino, facts.st_size, facts.st_mtime_ns)
        if name not in self._remembered or self._remembered[name][0] != stamp:
            has_settled = abs(time.time() - facts.st_mtime) > SETTLING_SECONDS
            self._remembered[name] = (stamp if has_settled else None, make(path))
        return cast(Made, self._remembered[name][1])

    @property
    def mesh(self) -> Mesh:
        return self._current("mesh.h5", Mesh)

    @property
    def frames(self) -> Frames:
        steps = self._current("frames", lambda folder: list_steps(folder, ".h5"))
        return Frames(self.path / "frames", steps, self.mesh)

    @property
    def surfaces(self) -> Surfaces:
        """A gas's boundaries by name, each with its own frames."""
        return self._current("surfaces.h5", Surfaces)

    @property
    def history(self) -> Table:
        """A row for each step."""
        return self._current("history.csv", lambda path: Table(read_csv(path)))

    def table(self, monitor: str, step: int | None = None) -> Table:
        """A `force` monitor's surface values, or an `average` monitor's at a frame, by default the last."""
        series = {path.name: list_steps(path, ".csv") for path in self.path.iterdir() if path.is_dir()}
        singles = [path.stem for path in self.path.glob("*.csv") if not path.stem.startswith("history.")]
        if steps := series.get(monitor):
            if step is not None and step not in steps:
                nearest = min(steps, key=lambda it: abs(it - step))
                raise KeyError(f"'{monitor}' has no table of step {step}; the nearest is {nearest}")
            return Table(
                read_csv(path_of_step(self.path / monitor, steps[-1] if step is None else step, ".csv"))
            )
        if monitor not in singles:
            raise unknown_name("table", monitor, sorted([*singles, *filter(series.get, series)]))
        if step is not None:
            raise KeyError(f"'{monitor}' has one table, of the last checkpoint; `surfaces` has every frame")
        return Table(read_csv(self.path / f"{monitor}.csv"))

    @property
    def summary(self) -> dict[str, Any]:
        """How the run ended, and what it cost."""
        path = self.path / "summary.json"
        if not path.exists():
            raise ResultsError(f"{self.path} has no summary.json: its run is still going, or was killed")
        with reading(path):
            summary = json.loads(path.read_bytes())
            if not isinstance(summary, dict) or "status" not in summary:
                raise ValueError("it has no status")
            return summary

    @property
    def status(self) -> str:
        """The summary's, or `unfinished` if there is none."""
        return str(self.summary["status"]) if (self.path / "summary.json").exists() else "unfinished"

    @property
    def deck(self) -> dict[str, Any]:
        """As it was run, with its defaults."""
        path = self.path / "deck.yaml"
        with reading(path):
            deck = decks.parse(path.read_text(encoding="utf-8"))
            if not isinstance(deck, dict):
                raise ValueError("it is no deck")
            return deck

    @property
    def maps(self) -> dict[str, Path]:
        """The file of each field that has a map."""
        asked = self.deck.get("output", {}).get("maps") or {}
        suffix, fields = "asc" if asked.get("format") == "asc" else "tif", asked.get("fields", [])
        paths = {name: self.path / f"{name}.{suffix}" for name in np.atleast_1d(fields).tolist()}
        return {name: path for name, path in paths.items() if path.is_file()}

    def __repr__(self) -> str:
        try:
            return f"<faceflux.Results in {self.path}: {self.status}, {len(self.frames)} frames>"
        except ResultsError as reason:
            return f"<faceflux.Results: {reason}>"


def holds_results(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in MARKS)


def why_no_results(folder: Path) -> str:
    if not folder.is_dir():
        return "is a file; give the folder of a run" if folder.exists() else "does not exist"
    inner = sorted(path.name for path in folder.iterdir() if holds_results(path))
    advice = f"; these folders in it do: {', '.join(inner[:8])}{', ...' * (len(inner) > 8)}" if inner else ""
    return f"holds no results: it has neither mesh.h5 nor history.csv{advice}"


def open(folder: str | os.PathLike[str]) -> Results:
    """The results in a folder. This reads only their format's version."""
    results = Results(folder)
    if not holds_results(results.path):
        with reading(results.path):
            raise ResultsError(f"{os.fspath(folder)} {why_no_results(results.path)}")
    if results.mesh.path.exists():
        with open_hdf(results.mesh.path):
            pass
    return results
