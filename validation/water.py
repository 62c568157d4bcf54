"""What the shallow-water cases share."""

from collections.abc import Sequence

import numpy as np

from faceflux import Results
from faceflux.files import Array
from validation.case import Check

GRAVITY = 9.81


def budget_error(results: Results) -> float:
    """The worst of the run, over the first volume plus all inflow."""
    history = results.history
    missing = history["volume"] - history["volume"][0] - history["volume_in"] + history["volume_out"]
    return float(np.abs(missing).max() / (history["volume"][0] + history["volume_in"][-1]))


def budget_check(errors: Sequence[float]) -> Check:
    return Check("water budget, relative error", max(errors), most=1e-12)


def mean_error(results: Results, values: Array, exact: Array | float) -> float:
    return float(np.average(np.abs(values - exact), weights=results.mesh.cell_volume))
