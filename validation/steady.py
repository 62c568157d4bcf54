"""What the steady cases share."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from faceflux import Results
from validation.case import Check, Measured


def steady(tolerance: float = 1e-6) -> dict[str, Any]:
    """The `time` section. A run that has not converged within its steps fails the case."""
    return {"steady": {"tolerance": tolerance}, "steps": 60000}


def convergence_of(results: Results) -> Measured:
    history = results.history
    steps = history["step"]
    residual = np.max([rows for name, rows in history.items() if name.startswith("residual_")], axis=0)
    kept = np.unique(np.linspace(0, len(steps) - 1, 400).astype(int))
    return {"step": steps[kept], "residual": residual[kept], "summary": results.summary}


def steps_taken(measured: Measured, prefix: str = "") -> Check:
    return Check(f"{prefix}steps to converge", measured["convergence"]["summary"]["steps"])


def draw_convergence(axes: Axes, measured: Measured, label: str | None = None) -> None:
    axes.semilogy(measured["convergence"]["step"], measured["convergence"]["residual"], label=label)
    axes.set(xlabel="step", ylabel="greatest residual")
    axes.locator_params(axis="x", integer=True)


def forces_of(results: Results) -> Measured:
    """The last coefficients and the surface curves of a force monitor named `body`."""
    history, surface = results.history, results.table("body")
    return {
        **{name: history[f"body.{name}"][-1] for name in ("cl", "cd", "cm")},
        **{name: surface[name] for name in ("x", "y", "cp", "cf")},
        "convergence": convergence_of(results),
    }


def force_monitor(boundary: str) -> dict[str, Any]:
    reference = {"area": 1, "length": 1, "origin": [0.25, 0]}
    return {"body": {"type": "force", "boundaries": [boundary], "reference": reference}}
