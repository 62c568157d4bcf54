"""Periodic sides that match by rotation: a sector against the whole annulus."""

import numpy as np
import pytest
from made_meshes import any_orientation, axes_of
from mesh_cases import annulus, swirl


def assert_equals_annulus(faceflux, shape, sectors, deck, tolerance, **options):
    runs = [
        faceflux.run(deck | {"mesh": annulus(faceflux.folder, shape, sectors, whole, **options)})
        for whole in (0, 1)
    ]
    ours, theirs = (run.mesh["cell_center"] for run in runs)
    same = np.linalg.norm(ours[:, None] - theirs[None], axis=2).argmin(axis=1)
    start, sector, whole = runs[0].frame(0), runs[0].frame(), runs[1].frame()
    for name in sector.keys() & {
        "density",
        "velocity",
        "pressure",
        "eddy_viscosity",
        "depth",
        "concentration",
    }:
        size = np.abs(sector[name]).max()
        assert np.abs(sector[name] - start[name]).max() > 1e-4 * size
        assert np.abs(sector[name] - whole[name][same]).max() < tolerance * size, name


MODELS = ["euler", "navier_stokes", "spalart_allmaras", "sst", "transport"]
CASES = [(model, shape) for model in MODELS for shape in ("quad", "triangle", "hex", "tet")]


@pytest.mark.parametrize(
    ("model", "shape"), [*CASES, ("shallow_water", "quad"), ("shallow_water", "triangle")]
)
def test_a_quarter_equals_the_annulus_on_default_settings(faceflux, model, shape):
    assert_equals_annulus(faceflux, shape, 4, swirl(model, axes_of(shape), 4), 1e-11)


@pytest.mark.parametrize(("sectors", "around"), [(2, 8), (3, 5), (7, 3), (24, 1)])
@pytest.mark.parametrize(
    ("model", "shape"),
    [("navier_stokes", "hex"), ("sst", "triangle"), ("euler", "tet"), ("shallow_water", "quad")],
)
def test_any_sector_equals_the_annulus_on_default_settings(faceflux, model, shape, sectors, around):
    """The offsets and weights of slopes are floats, which each sector of the annulus rounds its own way."""
    deck = swirl(model, axes_of(shape), sectors)
    assert_equals_annulus(faceflux, shape, sectors, deck, 1e-6, around=around)


@pytest.mark.parametrize("shape", ["quad", "triangle", "hex"])
def test_a_swirling_blast_in_a_sector_equals_that_in_the_annulus(faceflux, shape):
    deck = swirl("euler", axes_of(shape), 7)
    deck["initial"] = {
        "density": 1,
        "pressure": "if(x^2 + y^2 < 0.7, 10, 1)",
        "velocity": ["-0.3 * y", "0.3 * x", 0][: axes_of(shape)],
    }
    assert_equals_annulus(faceflux, shape, 7, deck, 1e-6, radial=12)


@pytest.mark.parametrize("shape", ["quad", "hex"])
def test_a_sector_may_reach_the_axis(faceflux, shape):
    assert_equals_annulus(faceflux, shape, 4, swirl("navier_stokes", axes_of(shape), 4), 1e-11, hub=0)


def test_a_sector_keeps_its_mass(faceflux):
    mass = faceflux.run(swirl("euler", 3, 5) | {"mesh": annulus(faceflux.folder, "tet", 5)}).history["mass"]
    assert np.ptp(mass) < 1e-14 * mass[0]


def couette(faceflux, shape, around, sectors):
    """The inner cylinder turns, at a speed of 1."""
    return {
        "mesh": annulus(faceflux.folder, shape, sectors, False, around, 24),
        "model": {"name": "navier_stokes", "viscosity": 0.1},
        "initial": {"density": 1, "temperature": 300},
        "boundaries": {
            "xmin": {
                "type": "wall",
                "temperature": 300,
                "velocity": ["-2 * y", "2 * x", 0][: axes_of(shape)],
            },
            "xmax": {"type": "wall", "temperature": 300},
            "default": "symmetry",
        },
        "time": {"steady": True, "steps": 60},
    }


@pytest.mark.parametrize(("shape", "around", "sectors"), [("quad", 12, 8), ("quad", 1, 60), ("hex", 2, 30)])
def test_the_implicit_method_finds_circular_couette_flow(faceflux, shape, around, sectors):
    results = faceflux.run(couette(faceflux, shape, around, sectors))
    x, y, _ = results.mesh["cell_center"].T
    u, v, _ = results.frame()["velocity"].T
    radius = np.hypot(x, y)
    assert np.abs((x * v - y * u) / radius - (2.25 / radius - radius) / 4).max() < 0.004


@pytest.mark.parametrize("seed", range(6))
def test_the_rotation_is_found_about_any_line_in_a_file_of_seven_digits(faceflux, seed):
    random = np.random.default_rng(seed)
    turn, sectors = any_orientation(3, random), int(random.integers(2, 40))
    mesh = annulus(faceflux.folder, "hex", sectors, move=lambda at: np.round(at @ turn.T + [1, 2, 3], 6))
    deck = {
        "mesh": mesh,
        "model": "euler",
        "initial": {"density": 1, "pressure": 1, "velocity": (0.5 * turn[:, 2]).tolist()},
        "boundaries": {"default": "farfield"},
        "time": {"steps": 20},
    }
    assert f"a sector of {360 / sectors:.9g} degrees" in faceflux("check", faceflux.deck(deck)).stdout
    assert np.abs(faceflux.run(deck).frame()["pressure"] - 1).max() < 1e-5


def test_a_sector_takes_no_angle_of_attack(faceflux):
    start = {"density": 1, "pressure": 1, "mach": 0.5, "angle_of_attack": 2}
    deck = swirl("euler", 3, 6) | {"mesh": annulus(faceflux.folder, "hex", 6), "initial": start}
    assert "all round it" in faceflux("check", faceflux.deck(deck), status=2).stderr


def test_sides_that_are_no_copies_are_refused(faceflux):
    mesh = annulus(faceflux.folder, "quad", 6, move=lambda at: at * [1, 1.2])
    message = faceflux("check", faceflux.deck(swirl("euler", 2, 6) | {"mesh": mesh}), status=2).stderr
    assert "'ymin' and 'ymax' do not match" in message and "no rotation fits" in message
