"""Scalar transport from decks. Its order and bounds are cases in validation/."""

import numpy as np
import pytest

from validation.transport import disc_deck, wave_deck


def transport(box, initial, time, boundaries, **model):
    return {
        "mesh": {"box": box},
        "model": {"name": "transport", **model},
        "initial": {"concentration": initial},
        "boundaries": boundaries,
        "time": time,
        "output": {"every": 0},
    }


def fixed(concentration):
    return {"type": "value", "concentration": concentration}


@pytest.mark.parametrize(("shape", "cells"), [("triangle", [12, 12]), ("quad", [12, 12]), ("tet", [5, 5, 5])])
def test_diffusion_between_walls_is_of_second_order_and_keeps_its_mass(faceflux, shape, cells):
    errors = []
    for factor in 1, 2:
        box = {"cells": [factor * count for count in cells], "shape": shape, "jitter": 0.25}
        deck = transport(box, "1 + cos(pi * x)", {"end": 1}, {"default": "wall"}, diffusivity=0.05)
        results = faceflux.run(deck)
        exact = 1 + np.exp(-0.05 * np.pi**2) * np.cos(np.pi * results.mesh["cell_center"][:, 0])
        errors.append(np.abs(results.frame()["concentration"] - exact).mean())
        assert np.ptp(results.history["mass"]) < 1e-14
    assert np.log2(errors[0] / errors[1]) > 1.7


def test_steady_flow_against_diffusion_makes_an_exponential_layer(faceflux):
    ends = {"xmin": fixed(0), "xmax": fixed(1), "default": "wall"}
    box = {"cells": [50, 1], "to": [1, 0.02]}
    results = faceflux.run(transport(box, 0, {"steady": True}, ends, velocity=[1, 0], diffusivity=0.2))
    exact = np.expm1(5 * results.mesh["cell_center"][:, 0]) / np.expm1(5)
    assert results.frame()["concentration"] == pytest.approx(exact, abs=0.005)


def test_pulse_from_a_table_passes_through_and_leaves(faceflux):
    ends = {"xmin": fixed({"table": [[0, 0], [0.1, 1], [0.2, 0]]}), "xmax": "outflow", "default": "wall"}
    deck = transport({"cells": [50, 2], "shape": "triangle"}, 0, {"end": 1.5}, ends, velocity=[2, 0])
    mass = faceflux.run(deck).history["mass"]
    assert mass.max() == pytest.approx(0.2, rel=1e-6) and abs(mass[-1]) < 1e-9


@pytest.mark.parametrize(("limiter", "bound"), [("barth_jespersen", 1), ("none", 1.1)])
def test_flow_that_enters_through_an_outflow_does_not_grow(faceflux, limiter, bound):
    box = {"cells": [5, 5, 5], "shape": "tet", "jitter": 0.25}
    deck = transport(
        box, "sin(9 * x + 7 * y * z)", {"end": 10}, {"default": "outflow"}, velocity=[1, 0.5, 0.2]
    )
    results = faceflux.run(deck, settings={"numerics.limiter": limiter})
    assert np.abs(results.frame()["concentration"]).max() <= bound


def test_every_flux_name_means_upwind(faceflux):
    first = faceflux.run(wave_deck("quad", 8))
    for flux in "hll", "hllc", "roe":
        first.assert_same_bits(faceflux.run(wave_deck("quad", 8), settings={"numerics.flux": flux}))


@pytest.mark.parametrize("shape", ["triangle", "tet"])
def test_turning_and_diffusing_has_the_references_bits(faceflux, shape):
    faceflux(
        "verify", faceflux.deck(disc_deck(shape, 8)), "--steps", 30, "--set", "model.diffusivity=0.01 * x"
    )
