"""What 300 small things cost: each kind's whole run, over that of the same flood with none.

python3 -m benchmarks.small_things [--backend cuda] [--side 1000] [KIND...]
"""

import argparse
import json
import math
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

PROGRAM = Path(os.environ.get("FACEFLUX_PROGRAM", Path(__file__).resolve().parents[1] / "build" / "faceflux"))
TABLE_ROWS = 2000

Deck = dict[str, Any]


class Site(NamedTuple):
    """A point near a cell's centre. Cells are 1 m wide."""

    number: int
    x: float
    y: float

    def disc(self, radius: float) -> str:
        return f"(x - {self.x})^2 + (y - {self.y})^2 < {radius}^2"

    def square(self, half: float) -> str:
        return f"x > {self.x - half} && x < {self.x + half} && abs(y - {self.y}) < {half}"


class Study(NamedTuple):
    folder: Path
    side: int
    sites: list[Site]

    def named(self, make: Callable[[Site], Deck]) -> Deck:
        return {f"n{site.number}": make(site) for site in self.sites}

    def inflows(self, discharge: Callable[[Site], Any]) -> Deck:
        return {
            "sources": self.named(lambda s: {"type": "inflow", "discharge": discharge(s), "where": s.disc(1)})
        }

    def write(self, name: str, rows: Iterable[Iterable[Any]]) -> str:
        (self.folder / name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
        return name


def columns(study: Study) -> Deck:
    heading = ["time (s)", *(f"q{site.number}" for site in study.sites)]
    rows = (
        [10 * row, *(round(0.01 + 0.005 * math.sin(row + site.number), 5) for site in study.sites)]
        for row in range(TABLE_ROWS)
    )
    name = study.write("inflows.csv", [heading, *rows])
    return study.inflows(lambda site: {"table": name, "column": f"q{site.number}"})


def polygons(study: Study) -> Deck:
    corners = [(-3, -3), (3, -2), (2, 3), (-2, 2)]
    rows = ([f"p{site.number}", site.x + x, site.y + y] for site in study.sites for x, y in corners)
    name = study.write("outlines.csv", [["name", "x", "y"], *rows])
    return {
        "monitors": study.named(
            lambda site: {
                "type": "integral",
                "where": {"polygons": name, "filter": f"name = 'p{site.number}'"},
            }
        )
    }


def patches(study: Study) -> Deck:
    changes = [{"where": site.square(3), "set": 0.05} for site in study.sites]
    return {"model": {"name": "shallow_water", "manning": {"value": 0.03, "patches": changes}}}


def boundaries(study: Study) -> Deck:
    """Along one side, each with a discharge and a monitor of its own."""
    width = study.side / len(study.sites)

    def opening(site: Site) -> Deck:
        along = f"x >= {site.number // 2 * 2 * width} && x < {(site.number // 2 + 1) * 2 * width}"
        return {
            "type": "discharge",
            "discharge": 0.01,
            "where": f"y == {site.number % 2 * study.side} && {along}",
        }

    return {
        "boundaries": study.named(opening) | {"default": "wall"},
        "monitors": study.named(lambda site: {"type": "flux", "boundaries": f"n{site.number}"}),
    }


def links(study: Study, keys: Deck) -> Deck:
    return {"structures": study.named(lambda s: keys | {"from": [s.x - 4, s.y], "to": [s.x + 4, s.y]})}


KINDS: dict[str, Callable[[Study], Deck]] = {
    "none": lambda _: {},
    "integrals": lambda study: {"monitors": study.named(lambda s: {"type": "integral", "where": s.disc(3)})},
    "polygons": polygons,
    "probes": lambda study: {"monitors": study.named(lambda s: {"type": "probe", "at": [s.x, s.y]})},
    "lines": lambda study: {
        "monitors": study.named(lambda s: {"type": "flux", "line": [[s.x, s.y - 5], [s.x + 2, s.y + 5]]})
    },
    "sources": lambda study: study.inflows(lambda _: 0.01),
    "formulas": lambda study: study.inflows(lambda site: f"0.01 * (1 + sin(t / 20 + {site.number}) / 2)"),
    "columns": columns,
    "patches": patches,
    "culverts": lambda study: links(study, {"type": "culvert", "diameter": 0.3}),
    "pumps": lambda study: links(study, {"type": "pump", "discharge": 0.01}),
    "boundaries": boundaries,
}


def write_deck(kind: str, study: Study, steps: int) -> Path:
    """Waves on a pond with no dry cell."""
    deck = {
        "mesh": {"box": {"cells": [study.side] * 2, "to": [study.side] * 2}},
        "model": {"name": "shallow_water", "manning": 0.03},
        "initial": {"depth": "1 + 0.1 * sin(x / 20 + y / 30)"},
        "boundaries": {"default": "wall"},
        "time": {"steps": steps},
    }
    path = study.folder / f"{kind}.yaml"
    path.write_text(json.dumps(deck | KINDS[kind](study), indent=1))
    return path


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


def run(deck: Path, backend: str) -> Cost:
    with tempfile.TemporaryDirectory() as output, tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        command = [str(PROGRAM), "run", str(deck), "--backend", backend, "--output", f"{output}/results"]
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            log.seek(0)
            raise SystemExit(log.read())
        return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=f"by default all: {', '.join(KINDS)}")
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--side", type=int, default=500, help="cells along each side of the square")
    parser.add_argument("--count", type=int, default=300, help="of each kind")
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--repeats", type=int, default=3, help="of which the least counts")
    parser.add_argument("--decks", type=Path, help="only write the decks, into this folder")
    options = parser.parse_args()
    if unknown := set(options.kinds) - set(KINDS):
        parser.error(f"no kind {', '.join(unknown)}")
    draw = random.Random(1)
    sites = [
        Site(number, *(draw.randrange(10, options.side - 10) + 0.4 for _ in "xy"))
        for number in range(options.count)
    ]
    kinds = list(dict.fromkeys(["none", *(options.kinds or KINDS)]))
    with tempfile.TemporaryDirectory() as scratch:
        study = Study(options.decks or Path(scratch), options.side, sites)
        study.folder.mkdir(parents=True, exist_ok=True)
        decks = {kind: write_deck(kind, study, options.steps) for kind in kinds}
        if not options.decks:
            compare(decks, options.backend, options.repeats)


def compare(decks: dict[str, Path], backend: str, repeats: int) -> None:
    print(f"{'':12}{'wall time':>18}{'processor time':>18}{'host memory':>18}")
    costs: dict[str, Cost] = {}
    for kind, deck in decks.items():
        costs[kind] = Cost(*map(min, zip(*(run(deck, backend) for _ in range(repeats)), strict=True)))
        figures = zip(costs[kind], costs["none"], (".2f", ".2f", ".0f"), ("s", "s", "MB"), strict=True)
        cells = (f"{cost:{form}} {unit} {cost / plain:5.2f}x" for cost, plain, form, unit in figures)
        print(f"{kind:12}" + "".join(f"{cell:>18}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
