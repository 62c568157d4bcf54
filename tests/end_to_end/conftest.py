"""Fixtures for tests of the real program. Needs only pytest, NumPy, PyYAML and h5py."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import yaml

from faceflux.files import list_steps, read_csv, read_hdf

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("FACEFLUX_PROGRAM", ROOT / "build" / "faceflux")).resolve()


class Results:
    """An output folder's files, whole and as they are, even where a test has removed or damaged the others.

    `process` is the finished command that wrote it, if known."""

    def __init__(self, path, process=None):
        self.path, self.process = Path(path), process

    @property
    def steps(self):
        return list_steps(self.path / "frames", ".h5")

    def frame_path(self, step=None):
        return self.path / "frames" / f"{self.steps[-1] if step is None else step:08d}.h5"

    def frame(self, step=None):
        """The fields, `step` and `time` of a frame; by default the last."""
        return read_hdf(self.frame_path(step))

    def table(self, name):
        return read_csv(self.path / f"{name}.csv")

    @property
    def mesh(self):
        return read_hdf(self.path / "mesh.h5")

    @property
    def history(self):
        """Of a run that has ended, so with no row cut short."""
        assert (self.path / "history.csv").read_bytes().endswith(b"\n")
        return self.table("history")

    @property
    def summary(self):
        return json.loads((self.path / "summary.json").read_bytes())

    def assert_same_bits(self, other):
        """Checks frames and history without the program's own `compare`."""
        assert self.steps and self.steps == other.steps
        for step in self.steps:
            ours, theirs = self.frame(step), other.frame(step)
            assert ours.keys() == theirs.keys()
            for name in ours:
                same = np.asarray(ours[name]).tobytes() == np.asarray(theirs[name]).tobytes()
                assert same, f"{name} differs at step {step}"
        assert (self.path / "history.csv").read_bytes() == (other.path / "history.csv").read_bytes()


class Faceflux:
    """The program, working in `folder`. `launcher` is the words before it on a command line."""

    def __init__(self, folder, launcher=()):
        self.launcher = launcher
        self.folder = Path(folder)
        self.runs = 0

    def __call__(self, *arguments, status=0, timeout=600, **options):
        """Runs a command and checks its exit status, unless that is None. Options go to subprocess.run."""
        process = subprocess.run(
            [*self.launcher, PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
            **options,
        )
        assert status is None or process.returncode == status, process.stdout + process.stderr
        return process

    def start(self, *arguments):
        """Starts a command without waiting for it."""
        command = [*self.launcher, PROGRAM, *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, encoding="utf-8")

    def deck(self, deck, name="deck.yaml"):
        """The path of a deck given as a Path, as YAML text or as a dictionary."""
        if isinstance(deck, Path):
            return deck
        text = deck if isinstance(deck, str) else yaml.safe_dump(deck, sort_keys=False, allow_unicode=True)
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def report(self, deck):
        """What `check --json` says of a deck."""
        return json.loads(self("check", self.deck(deck), "--json").stdout)

    def run(self, deck, *arguments, output=None, settings=None, **options):
        """Runs a deck, by default into a new folder. `settings` maps dotted keys to values for --set."""
        self.runs += 1
        output = self.folder / (output or f"run{self.runs}")
        for key, value in (settings or {}).items():
            text = yaml.safe_dump([value], default_flow_style=True, width=10**6).strip()[1:-1]
            arguments += ("--set", f"{key}={text}")
        return Results(output, self("run", self.deck(deck), "--output", output, *arguments, **options))


@pytest.fixture
def faceflux(tmp_path):
    return Faceflux(tmp_path)


@pytest.fixture(scope="session")
def data():
    """The folder of real meshes and measurements."""
    folder = os.environ.get("FACEFLUX_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("FACEFLUX_DATA does not name a folder of validation data")
    return Path(folder).resolve()


@functools.cache
def why_no_gpu():
    if "cuda" not in subprocess.run([PROGRAM, "--version"], capture_output=True, text=True).stdout:
        return "built without CUDA"
    listing = shutil.which("nvidia-smi") and subprocess.run(["nvidia-smi", "-L"], capture_output=True).stdout
    return None if listing and b"GPU 0" in listing else "no GPU"


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and why_no_gpu():
        pytest.skip(why_no_gpu())
