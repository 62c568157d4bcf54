"""What the turbulent cases share. Their data are those of NASA's Turbulence Modeling Resource."""

import lzma
import re
from pathlib import Path
from typing import Any

import numpy as np

from faceflux.files import Array
from validation.case import Bench
from validation.steady import steady

MODELS = {"spalart_allmaras": "SA", "sst": "SST"}


def unpacked(bench: Bench, name: str) -> Path:
    """A published mesh, which may be packed with xz."""
    source = bench.data(f"rans/{name}")
    if source.suffix != ".xz":
        return source
    bench.folder.mkdir(parents=True, exist_ok=True)
    path = bench.folder / source.stem
    path.write_bytes(lzma.decompress(source.read_bytes()))
    return path.resolve()


def tecplot_zones(bench: Bench, name: str) -> list[Array]:
    """The tables of a Tecplot text file."""
    zones: list[list[list[float]]] = [[]]
    for line in bench.data(f"rans/{name}").read_text(encoding="utf-8").splitlines():
        if re.match(r"\s*[-+.\d]", line):
            zones[-1].append([float(word) for word in line.replace(",", " ").split()])
        else:
            zones.append([])
    return [np.array(zone) for zone in zones if zone]


def turbulent_deck(
    mesh: Path, model: str, reynolds: float, stream: dict[str, float], boundaries: dict[str, Any]
) -> dict[str, Any]:
    """On default numerics, with a force monitor `body` on each `wall`."""
    walls = [name for name, condition in boundaries.items() if condition == "wall"]
    viscosity = {"reynolds": reynolds, "length": 1, "law": "sutherland"}
    return {
        "mesh": {"file": mesh},
        "model": {"name": "navier_stokes", "viscosity": viscosity, "turbulence": model},
        "initial": {"pressure": 101325, "temperature": 300, **stream},
        "boundaries": boundaries,
        "time": steady(),
        "monitors": {"body": {"type": "force", "boundaries": walls}},
    }
