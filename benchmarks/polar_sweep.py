"""A turbulent polar of the RAE 2822 in 20 points: one sweep, against a run for each angle.

python3 -m benchmarks.polar_sweep [--backend cuda] [--threads N]
"""

import argparse
import csv
import json
import lzma
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

PROGRAM = Path(os.environ.get("FACEFLUX_PROGRAM", Path(__file__).resolve().parents[1] / "build" / "faceflux"))
MESH = "rans/rae2822/rae2822.su2.xz"
KEY = "initial.angle_of_attack"
ANGLES = [-1.5 + 0.25 * number for number in range(20)]
DECK = """\
mesh: {file: rae2822.su2}
model: {name: navier_stokes, viscosity: {reynolds: 6.5e6, law: sutherland}, turbulence: spalart_allmaras}
initial: {mach: 0.73, angle_of_attack: 2.79, pressure: 101325, temperature: 288.15}
boundaries: {AIRFOIL: wall, FARFIELD: farfield}
time: {steady: {tolerance: 1e-6}}
monitors: {wing: {type: force, boundaries: [AIRFOIL]}}
"""


def clocks() -> tuple[float, float]:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.monotonic(), usage.ru_utime + usage.ru_stime


def timed(folder: Path, commands: list[list[str]]) -> tuple[float, float]:
    """Seconds on the wall and of the processor."""
    start = clocks()
    for words in commands:
        subprocess.run([PROGRAM.resolve(), *words, "--quiet"], cwd=folder, check=True)
    end = clocks()
    return end[0] - start[0], end[1] - start[1]


def compare(folder: Path, options: list[str]) -> None:
    angles = ",".join(map(str, ANGLES))
    sweep = timed(folder, [["sweep", "rae.yaml", "--vary", f"{KEY}={angles}", *options]])
    runs = timed(
        folder, [["run", "rae.yaml", "--set", f"{KEY}={a}", "--output", f"at{a}", *options] for a in ANGLES]
    )
    print(f"{'':16}{'wall time':>12}{'processor time':>18}")
    print(f"{'sweep':16}{sweep[0]:10.1f} s{sweep[1]:16.1f} s")
    print(f"{'separate runs':16}{runs[0]:10.1f} s{runs[1]:16.1f} s")
    print(f"{'ratio':16}{sweep[0] / runs[0]:10.2f}{sweep[1] / runs[1]:18.2f}")
    rows = list(csv.DictReader((folder / "out/rae/sweep.csv").read_text().splitlines()))
    alone = [json.loads((folder / f"at{a}/summary.json").read_text())["last_row"] for a in ANGLES]
    for column in ("wing.cl", "wing.cd"):
        most = max(abs(float(row[column]) - other[column]) for row, other in zip(rows, alone, strict=True))
        print(f"{column} differs by at most {most:.1e}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--threads", default="1", help="by default 1")
    options = parser.parse_args()
    mesh = Path(os.environ.get("FACEFLUX_DATA", "")) / MESH
    if not mesh.exists():
        parser.error(f"this needs {MESH} in the folder that FACEFLUX_DATA names")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "rae2822.su2").write_bytes(lzma.decompress(mesh.read_bytes()))
        (folder / "rae.yaml").write_text(DECK)
        compare(folder, ["--backend", options.backend, "--threads", options.threads])


if __name__ == "__main__":
    main()
