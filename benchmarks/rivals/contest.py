"""What a comparison consists of, and how each side is measured."""

import json
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


class Failure(Exception):
    """A solver is missing, failed, or did other work than it was asked for."""


@dataclass(frozen=True)
class Entrant:
    """One solver on one case, in the working folder of its contest."""

    stages: int
    steps: tuple[int, int]  # of the shorter and the longer run
    command: Callable[[Path, int], list[str]]  # given the folder and the steps; may write input files
    steps_done: Callable[[Path, str], int]  # given the folder and what the run printed


@dataclass(frozen=True)
class Contest:
    name: str
    package: str  # on conda-forge
    mesh: str
    cells: int
    write_case: Callable[[Path], None]
    set_up: list[str]  # a command of the package that finishes the case, if one is needed
    rival: Entrant
    deck: str  # faceflux's form of the case, without `time` and `output`
    faceflux_steps: tuple[int, int]


@dataclass(frozen=True)
class Usage:
    seconds: float  # of CPU time, user and system
    peak_bytes: int
    printed: str


@dataclass(frozen=True)
class Score:
    evaluations_per_second: float
    bytes_per_cell: float


def execute(command: list[str], folder: Path, expected_status: int = 0) -> Usage:
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PWD": str(folder)}
    log = folder / "log"
    with log.open("w") as stream:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=stream, stderr=stream)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    printed = log.read_text(errors="replace")
    if process.returncode != expected_status:
        raise Failure(f"{' '.join(command)} ended with status {process.returncode}:\n{printed[-2000:]}")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, printed)


def measure(entrant: Entrant, launcher: list[str], folder: Path, cells: int, repeats: int) -> Score:
    """Set-up and output cost both runs the same, so their difference is the time steps alone."""

    def run(steps: int) -> Usage:
        usage = execute(launcher + entrant.command(folder, steps), folder)
        done = entrant.steps_done(folder, usage.printed)
        if done != steps:
            raise Failure(f"a run made {done} steps in place of {steps}:\n{usage.printed[-2000:]}")
        return usage

    def fastest(steps: int) -> Usage:
        return min((run(steps) for _ in range(repeats)), key=lambda usage: usage.seconds)

    shorter, longer = map(fastest, entrant.steps)
    if longer.seconds <= shorter.seconds:
        raise Failure("the longer run took no longer; the machine is too noisy")
    evaluations = cells * entrant.stages * (entrant.steps[1] - entrant.steps[0])
    return Score(evaluations / (longer.seconds - shorter.seconds), longer.peak_bytes / cells)


def faceflux_entrant(program: Path, contest: Contest) -> Entrant:
    def command(folder: Path, steps: int) -> list[str]:
        ending = f"time: {{steps: {steps}}}\noutput: {{directory: results, every: 0}}\n"
        (folder / "deck.yaml").write_text(contest.deck + ending)
        options = ["--backend", "cpu", "--threads", "1", "--overwrite", "--quiet"]
        return [str(program), "run", "deck.yaml", *options, "--set", "numerics.integrator=rk2"]

    def steps_done(folder: Path, printed: str) -> int:
        return int(json.loads((folder / "results" / "summary.json").read_text())["steps"])

    return Entrant(2, contest.faceflux_steps, command, steps_done)
