"""Reads the files of a results folder, and says what is wrong with one that does not read."""

import csv
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from faceflux.errors import ResultsError

Array = NDArray[Any]
Columns = dict[str, Array]

FORMAT_VERSION = 2
ALL_ROWS = slice(None)
SPREADSHEET_GUARD = re.compile(r"^'(?=[' ]*[=+@-])")  # keeps a spreadsheet from computing a name


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """HDF5 reports damage by any of these exceptions, depending on where it lies."""
    try:
        yield
    except (OSError, ValueError, KeyError, RuntimeError, csv.Error) as reason:
        if isinstance(reason, OSError) and reason.errno:
            raise ResultsError(f"cannot read {path}: {os.strerror(reason.errno)}") from None
        raise ResultsError(f"{path} is damaged, or is not faceflux's: {reason}") from None


def hdf_file(path: Path) -> Any:
    """Files never change once they have their names, so they need no locks, which some file systems lack. But
    HDF5 refuses to open a file both with and without, and the caller may have it open the usual way."""
    try:
        return h5py.File(path, "r")
    except OSError:
        return h5py.File(path, "r", locking=False)


@contextmanager
def open_hdf(path: Path) -> Iterator[Any]:
    with reading(path), hdf_file(path) as file:
        if (version := file.attrs["format_version"]) > FORMAT_VERSION:
            raise ResultsError(
                f"{path} has format version {version}, and this faceflux reads up to {FORMAT_VERSION}; "
                "install a later release"
            )
        yield file


def read_hdf(path: Path) -> Columns:
    """A whole file's datasets and attributes, by name."""
    with open_hdf(path) as file:
        return {**file.attrs, **{name: dataset[()] for name, dataset in file.items()}}


def read_dataset(path: Path, name: str, rows: slice = ALL_ROWS) -> Array:
    with open_hdf(path) as file:
        return np.asarray(file[name][rows])


def read_csv(path: Path) -> Columns:
    """A table's columns, by name. A last line that is still being written is left out."""
    with reading(path):
        content = path.read_bytes()
        stream = io.StringIO(content[: content.rfind(b"\n") + 1].decode("utf-8-sig", "replace"), newline="")
        names = [SPREADSHEET_GUARD.sub("", name) for name in next(csv.reader(stream), [])]
        rows = stream.read().splitlines()
        values = np.loadtxt(rows, delimiter=",", ndmin=2) if rows else np.zeros((0, len(names)))
        if values.shape[1] != len(names):
            raise ValueError(f"it has {len(names)} names over {values.shape[1]} columns")
        return dict(zip(names, values.T, strict=True))


def list_steps(folder: Path, suffix: str) -> list[int]:
    """Of the files such as 00000120.h5. One that is being written has another ending."""
    pattern = re.compile(r"([0-9]{8,})" + re.escape(suffix))
    with reading(folder):
        names = os.listdir(folder) if folder.is_dir() else []
    return sorted(int(match[1]) for match in map(pattern.fullmatch, names) if match)


def path_of_step(folder: Path, step: int, suffix: str) -> Path:
    return folder / f"{step:08d}{suffix}"
