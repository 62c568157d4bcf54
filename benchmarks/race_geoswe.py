"""Races GeoSWE beside faceflux on the two floods of `faceflux bench floods`.

python3 benchmarks/race_geoswe.py build/faceflux 4096

It needs `pip install geoswe h5py`, and CuPy for the GPU. GeoSWE runs its dense tier with its default scheme,
which is of first order. It reads arrays made beforehand and saves the last depths; faceflux evaluates
formulas and writes its mesh, two frames and a checkpoint. Both first run a small case untimed, in which CuPy
compiles its kernels.
"""

import argparse
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

LENGTH = 2048
WARM_UP_SIDE = 64
WET_FROM = 0.01  # m

Field = NDArray[Any]


class Flood(NamedTuple):
    bed: str
    initial: dict[str, str]
    arrays: Callable[[Field, Field], tuple[Field, Field]]  # the same bed and depth, from x and y
    manning: float
    end: float


def valley(x: Field, y: Field) -> tuple[Field, Field]:
    bumps = 0.8 * np.sin(x / 23) * np.cos(y / 31) + 0.25 * np.sin(x / 7 + 1) * np.sin(y / 9)
    bed = 30 - 0.008 * x + 40 * ((y - 1024) / 1024) ** 2 + bumps
    return bed, np.where(x < 250, np.maximum(35 - bed, 0), 0)


def pond(x: Field, y: Field) -> tuple[Field, Field]:
    depth = np.where((x - 1024) ** 2 + (y - 1024) ** 2 < 400**2, 10.0, 2.0)
    return np.zeros_like(depth), depth


VALLEY = "30 - 0.008*x + 40*((y - 1024)/1024)^2 + 0.8*sin(x/23)*cos(y/31) + 0.25*sin(x/7 + 1)*sin(y/9)"
FLOODS = {
    "dry": Flood(VALLEY, {"level": "if(x < 250, 35, -100)"}, valley, 0.035, 60),
    "wet": Flood("0", {"depth": "if((x - 1024)^2 + (y - 1024)^2 < 400^2, 10, 2)"}, pond, 0, 30),
}
NUMERICS: dict[str, dict[str, Any]] = {
    "first order, single": {"order": 1, "precision": "single"},
    "first order, double": {"order": 1},
    "defaults": {},
}


class Result(NamedTuple):
    solver: str
    steps: int
    loop: float
    whole: float
    depth: Field | None  # indexed [x, y]


def timed(command: list[str], environment: dict[str, str]) -> float:
    os.sync()  # so that no run waits for the files of the one before
    start = time.perf_counter()
    process = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    seconds = time.perf_counter() - start
    if process.returncode != 0:
        printed = (process.stdout + process.stderr)[-3000:]
        raise SystemExit(f"{' '.join(command)} ended with status {process.returncode}:\n{printed}")
    return seconds


def run_geoswe(flood: Flood, side: int, options: argparse.Namespace) -> Result:
    on_gpu = options.backend == "cuda"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        centers = (np.arange(side) + 0.5) * LENGTH / side
        for name, array in zip(("bed", "initial"), flood.arrays(centers[:, None], centers), strict=True):
            np.save(folder / name, array.astype(np.float32 if on_gpu else np.float64))
        script = Path(__file__).with_name("geoswe_flood.py")
        command = [sys.executable, script, folder, LENGTH / side, flood.manning, flood.end]
        whole = timed(list(map(str, command)), {"GEOSWE_BACKEND": "cupy" if on_gpu else "numpy"})
        facts = json.loads((folder / "geoswe.json").read_text())
        if facts["on_gpu"] != on_gpu:
            raise SystemExit("GeoSWE ran on the CPU; install CuPy, or race both there with --backend cpu")
        name = f"GeoSWE {facts['version']}, {facts['dtype']}"
        return Result(name, facts["steps"], facts["loop"], whole, np.load(folder / "depth.npy"))


def last_depth(results: Path, side: int) -> Field:
    import h5py

    with h5py.File(max((results / "frames").glob("*.h5"))) as frame:
        return np.asarray(frame["depth"]).reshape(side, side).T


def run_faceflux(flood: Flood, side: int, options: argparse.Namespace, scheme: str) -> Result:
    deck = {
        "mesh": {"box": {"cells": [side, side], "to": [LENGTH, LENGTH]}},
        "model": {"name": "shallow_water", "bed": flood.bed, "manning": flood.manning},
        "initial": flood.initial,
        "boundaries": {"default": "wall"},
        "numerics": NUMERICS[scheme],
        "time": {"end": flood.end},
        "output": {"every": 0},
    }
    with tempfile.TemporaryDirectory() as scratch:
        path, results = Path(scratch) / "flood.yaml", Path(scratch) / "results"
        path.write_text(json.dumps(deck))
        command = [options.program, "run", str(path), "--backend", options.backend, "--output", str(results)]
        whole = timed(command, {})
        summary = json.loads((results / "summary.json").read_text())
        depth = None if options.times_only else last_depth(results, side)
        return Result(
            f"faceflux, {scheme}", summary["steps"], summary["seconds_spent"]["computing"], whole, depth
        )


def print_row(case: str, runs: list[Result], rival: Field | None) -> None:
    first = runs[0]
    loop, whole = min(run.loop for run in runs), min(run.whole for run in runs)
    row = f"{case:6}{first.solver:32}{first.steps:7}{loop:10.2f}{whole:11.2f}"
    if first.depth is not None and rival is not None:
        difference = np.abs(first.depth - rival).sum() / rival.sum(dtype=np.float64)
        ours, theirs = first.depth > WET_FROM, rival > WET_FROM
        row += f"{difference:16.2%}{(ours & theirs).sum() / (ours | theirs).sum():14.2%}"
    print(row, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", help="the path of faceflux")
    parser.add_argument("side", type=int, help="cells along each side of the square")
    parser.add_argument("--backend", choices=["cuda", "cpu"], default="cuda", help="of both solvers")
    parser.add_argument("--repeats", type=int, default=1, help="of which the least times count")
    parser.add_argument("--times-only", action="store_true", help="compare no depths, and so need no h5py")
    options = parser.parse_args()
    if options.side < 1 or options.repeats < 1:
        parser.error("the side and the repeats must be at least 1")
    for module in ["geoswe"] if options.times_only else ["geoswe", "h5py"]:
        if not importlib.util.find_spec(module):
            parser.error(f"{module} is missing: pip install {module}")
    for flood in FLOODS.values():
        run_geoswe(flood, WARM_UP_SIDE, options)
    run_faceflux(FLOODS["dry"], WARM_UP_SIDE, options, "defaults")

    print(f"{options.side} by {options.side} cells, on {options.backend}")
    heading = f"{'case':6}{'solver':32}{'steps':>7}{'loop (s)':>10}{'whole (s)':>11}"
    print(heading + ("" if options.times_only else f"{'depths differ':>16}{'wet overlap':>14}"))
    for case, flood in FLOODS.items():
        rival = [run_geoswe(flood, options.side, options) for _ in range(options.repeats)]
        print_row(case, rival, None)
        for scheme in NUMERICS:
            runs = [run_faceflux(flood, options.side, options, scheme) for _ in range(options.repeats)]
            print_row(case, runs, rival[0].depth)
    if not options.times_only:
        print(
            "depths differ: the sum of the last depths' absolute differences, over the sum of GeoSWE's depths"
        )
        print(f"wet overlap: the cells deeper than {WET_FROM} m in both, over those in either")


if __name__ == "__main__":
    main()
