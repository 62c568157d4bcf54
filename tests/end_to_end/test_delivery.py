"""A subsonic boundary cannot hold its velocity against a duct's friction, and must not seem to."""

import re

import pytest
from small_cases import changed

GAP, LENGTH, VISCOSITY = 0.002, 0.2, 1.8e-5
DUCT = {
    "mesh": {"box": {"cells": [40, 12], "to": [LENGTH, GAP]}},
    "model": {"name": "navier_stokes", "viscosity": VISCOSITY},
    "initial": {"pressure": 101325, "density": 1.2, "velocity": [1, 0]},
    "boundaries": {"xmin": "inflow", "xmax": {"type": "outlet", "pressure": 101325}, "default": "wall"},
    "time": {"steady": True, "steps": 200},
    "monitors": {"b": {"type": "flux"}},
}


def test_a_run_whose_inflow_is_held_back_fails(faceflux):
    results = faceflux.run(DUCT, status=3)
    assert results.summary["status"] == "failed" and "'xmin' lets in 0." in results.summary["message"]


@pytest.mark.parametrize("far_end", [DUCT["boundaries"]["xmax"], "farfield"], ids=["outlet", "farfield"])
def test_so_does_one_whose_far_field_is_the_entrance_of_a_duct(faceflux, far_end):
    deck = changed(DUCT, boundaries={"xmin": "farfield", "xmax": far_end, "default": "wall"})
    results = faceflux.run(deck, status=3)
    assert "'xmin' lets in 0." in results.summary["message"]
    told = float(re.search(r"lets in (\S+) times", results.summary["message"])[1])
    # The message goes by the cells beside the boundary, the monitor by its faces.
    assert told == pytest.approx(results.history["b.xmin.mass"][-1] / (-1.2 * GAP), abs=0.03)


@pytest.mark.parametrize("entrance", ["inflow", "farfield"])
def test_one_that_delivers_converges(faceflux, entrance):
    boundaries = DUCT["boundaries"] | {"xmin": entrance, "default": "slip_wall"}
    results = faceflux.run(changed(DUCT, boundaries=boundaries))
    assert results.history["b.xmin.mass"][-1] == pytest.approx(-1.2 * GAP)


def test_the_way_out_finds_poiseuilles_pressure(faceflux):
    inlet = {"type": "inlet", "total_pressure": 101330, "total_temperature": 294.2}
    deck = faceflux.deck(changed(DUCT, boundaries=DUCT["boundaries"] | {"xmin": inlet}))
    key = "boundaries.xmin.total_pressure"
    faceflux("sweep", deck, "--target", f"b.xmin.mass={-1.2 * GAP}", "--adjust", key, "--output", "found")
    names, row = (line.split(",") for line in (faceflux.folder / "found/sweep.csv").read_text().splitlines())
    entrance = (1 + 0.67) * 1.2 / 2  # the velocity head, and the loss while the profile develops
    assert float(row[names.index(key)]) - 101325 == pytest.approx(
        12 * VISCOSITY * LENGTH / GAP**2 + entrance, rel=0.04
    )
