"""Runs faceflux, steps it, and reads its results.

results = faceflux.run("wing.yaml", output="out/wing", set={"initial.mach": 0.7})
results = faceflux.open("out/wing")
results.history["wing.cl"], results.frames[-1]["pressure"], results.mesh.cell_center, results.summary

with faceflux.Simulation("wing.yaml") as simulation:
    simulation.step(10)
    pressure = simulation.field("pressure")
"""

import importlib
from typing import TYPE_CHECKING

from faceflux import paths
from faceflux.errors import (
    BreakdownError,
    Error,
    InputError,
    MachineError,
    NotConvergedError,
    ResultsError,
    RunWarning,
    UsageError,
)

__version__ = "0.1.0"

# The commands start through this package, and NumPy and h5py would add a fifth of a second to each.
_HOMES = {
    "Frame": "frames",
    "Frames": "frames",
    "Mesh": "geometry",
    "Results": "results",
    "Simulation": "simulation",
    "Surface": "geometry",
    "Table": "tables",
    "open": "results",
    "run": "running",
}

if TYPE_CHECKING:
    from faceflux.frames import Frame, Frames
    from faceflux.geometry import Mesh, Surface
    from faceflux.results import Results
    from faceflux.results import open as open  # not in __all__, where it would hide Python's own
    from faceflux.running import run
    from faceflux.simulation import Simulation
    from faceflux.tables import Table
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'faceflux' has no attribute '{name}'")
        return getattr(importlib.import_module(f"faceflux.{_HOMES[name]}"), name)

    def __dir__():
        return [*__all__, "open"]


__all__ = [
    "BreakdownError",
    "Error",
    "Frame",
    "Frames",
    "InputError",
    "MachineError",
    "Mesh",
    "NotConvergedError",
    "Results",
    "ResultsError",
    "RunWarning",
    "Simulation",
    "Surface",
    "Table",
    "UsageError",
    "paths",
    "run",
]
