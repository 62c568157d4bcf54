"""A hundred seeded airfoils, nozzles and blunt bodies converge on default settings, as gas dynamics says.

FACEFLUX_SWEEP=20 takes twenty times as many seeds."""

import os

import numpy as np
import pytest
from gas_theory import pitot_pressure
from steady_cases import draw

from faceflux.files import read_csv

BREADTH = int(os.environ.get("FACEFLUX_SWEEP", "1"))


def judge_airfoil(results, known):
    cl, cd, mach = results.history["body.cl"][-1], results.history["body.cd"][-1], known["mach"]
    if known["regime"] == "slow":  # Prandtl and Glauert's rule, on a coarse grid
        assert cl == pytest.approx(known["incompressible_lift"] / np.sqrt(1 - mach**2), rel=0.15, abs=0.03)
        assert abs(cd) < 0.015 + 0.005 * cl**2
    else:
        assert cd > -1e-3
    if known["regime"] != "laminar":
        frame = results.frame()  # steady flow without friction has one total enthalpy
        enthalpy = 3.5 * frame["pressure"] / frame["density"] + 0.5 * (frame["velocity"] ** 2).sum(axis=1)
        assert np.quantile(enthalpy, [0.05, 0.95]) == pytest.approx(np.median(enthalpy), rel=0.03)


def judge_nozzle(results, known):
    """It is choked, or else carries what its exit does at the back pressure."""

    def mass_flux(pressure):
        return 1e5 * np.sqrt(7 / (287.058 * 300) * (pressure ** (2 / 1.4) - pressure ** (2.4 / 1.4)))

    sonic = 1.2**-3.5
    exact = 0.1 * min(mass_flux(sonic), known["exit_ratio"] * mass_flux(max(known["back"], sonic)))
    assert results.history["through.xmax.mass"][-1] == pytest.approx(exact, rel=0.03)
    assert -results.history["through.xmin.mass"][-1] == pytest.approx(
        results.history["through.xmax.mass"][-1], rel=1e-5
    )


def judge_blunt_body(results, known):
    pressure = read_csv(results.path / "body.csv")["pressure"]
    assert pressure.max() == pytest.approx(1000 * pitot_pressure(known["mach"]), rel=0.06)


JUDGES = {"airfoil": judge_airfoil, "nozzle": judge_nozzle, "blunt_body": judge_blunt_body}


@pytest.mark.parametrize("seed", range(100 * BREADTH))
def test_a_steady_run_converges_to_the_right_flow(faceflux, seed):
    deck, known = draw(faceflux.folder, seed)
    print(known)
    results = faceflux.run(deck, "--threads", 1)
    assert results.summary["status"] == "converged" and results.summary["steps"] <= 60
    JUDGES[known["family"]](results, known)
