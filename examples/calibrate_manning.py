"""Finds a channel's Manning's n from a gauge's depths at three discharges, with SciPy. It writes no file."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

import faceflux

WIDTH, SLOPE = 10, 0.002
DISCHARGES = [5, 10, 20]  # m3/s, each for an hour
# Put your own here. These are Manning's law for n = 0.035, to the millimetre.
GAUGED_DEPTHS = [0.570, 0.863, 1.308]

DECK = {
    "mesh": {"box": {"cells": [50, 1], "to": [1000, WIDTH]}},
    "model": {"name": "shallow_water", "bed": f"-{SLOPE} * x"},
    "initial": {"depth": 0.5},
    "boundaries": {
        "xmin": {"type": "discharge", "discharge": DISCHARGES[0]},
        "xmax": {"type": "outflow", "slope": SLOPE},
        "default": "wall",
    },
    "time": {"end": 3600 * len(DISCHARGES)},
    "monitors": {"gauge": {"type": "probe", "at": [510, WIDTH / 2]}},
}


def misfit(n: NDArray[np.float64]) -> NDArray[np.float64]:
    depths = []
    with faceflux.Simulation(DECK, set={"model.manning": n[0]}) as river:
        for discharge in DISCHARGES:
            river.set("boundaries.xmin.discharge", discharge)
            river.advance_to(river.time + 3600)
            depths.append(river.last_row["gauge.depth"])
    return np.array(depths) - GAUGED_DEPTHS


fit = least_squares(misfit, x0=[0.02], bounds=(0.01, 0.1), diff_step=1e-3, xtol=1e-4)
print(f"n = {fit.x[0]:.5f}, with depths within {1000 * np.abs(fit.fun).max():.1f} mm of the gauge's")
