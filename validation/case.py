"""What a validation case is, and what it works with."""

import json
import math
import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from matplotlib.figure import Figure

from faceflux import Results

ROOT = Path(__file__).resolve().parents[1]

# Numbers, texts and arrays, nested in lists and dictionaries. It goes through JSON, so arrays become lists.
Measured = dict[str, Any]


class MissingData(Exception):
    """The case needs a published file that is not at hand."""


class RunFailed(Exception):
    """The program did not finish a run."""


@dataclass(frozen=True)
class Check:
    """A figure and its target. One without bounds is only reported."""

    name: str
    value: float
    least: float = -math.inf
    most: float = math.inf

    @property
    def holds(self) -> bool:
        return self.least <= self.value <= self.most

    @property
    def target(self) -> str:
        if self.least == -math.inf:
            return "" if self.most == math.inf else f"at most {self.most:g}"
        return f"at least {self.least:g}" if self.most == math.inf else f"{self.least:g} to {self.most:g}"


def percent_off(value: float, reference: float) -> float:
    return 100 * (value / reference - 1)


def observed_order(cells: Sequence[int], errors: Sequence[float]) -> float:
    """From the coarsest and the finest mesh, whose cells along one axis are given."""
    return math.log(errors[0] / errors[-1]) / math.log(cells[-1] / cells[0])


def program_path() -> Path:
    return Path(os.environ.get("FACEFLUX_PROGRAM", ROOT / "build" / "faceflux")).resolve()


@dataclass
class Bench:
    """Runs decks in `folder`. A quick bench asks for versions of the cases that take seconds."""

    folder: Path
    quick: bool = False
    options: list[str] = field(default_factory=list)  # for `faceflux run`

    def data(self, name: str) -> Path:
        """A published file, by its path under FACEFLUX_DATA."""
        folder = os.environ.get("FACEFLUX_DATA")
        if not folder or not (Path(folder) / name).exists():
            raise MissingData(f"FACEFLUX_DATA does not name a folder that holds {name}")
        return (Path(folder) / name).resolve()

    def run(
        self, name: str, deck: Path | Mapping[str, Any], settings: Mapping[str, Any] | None = None
    ) -> Results:
        """Runs a deck into folder/name. `settings` maps dotted keys to values; paths may be Path objects."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if not isinstance(deck, Path):
            path = self.folder / f"{name}.yaml"
            path.write_text(yaml.safe_dump(plain(deck), sort_keys=False), encoding="utf-8")
            deck = path
        output = self.folder / name
        command = [str(program_path()), "run", str(deck), "--output", str(output), "--overwrite", "--quiet"]
        for key, value in (settings or {}).items():
            command += ["--set", f"{key}={json.dumps(plain(value), ensure_ascii=False)}"]
        process = subprocess.run(command + self.options, capture_output=True, encoding="utf-8")
        if process.returncode != 0:
            raise RunFailed(f"{deck} ended with status {process.returncode}: {process.stderr.strip()}")
        return Results(output)


def plain(value: Any) -> Any:
    """The value with NumPy's numbers and arrays, and paths, as Python's own numbers, lists and texts."""
    return json.loads(json.dumps(value, default=lambda it: it.tolist() if hasattr(it, "tolist") else str(it)))


@dataclass(frozen=True)
class Case:
    """Only `measure` runs the program, so the others can work from measurements made on another machine."""

    name: str
    title: str
    measure: Callable[[Bench], Measured]
    judge: Callable[[Bench, Measured], list[Check]]
    draw: Callable[[Bench, Measured, Figure], None]

    def misses(self, bench: Bench) -> list[Check]:
        return [check for check in self.judge(bench, plain(self.measure(bench))) if not check.holds]
