"""Polygons, polyhedra, hanging nodes and collapsed cells. Their order of accuracy is in validation/."""

import numpy as np
import pytest
from made_meshes import write_mesh
from mesh_cases import VISCOUS, dual, hanging, swirl

from validation.polyhedra import FaceMesh, write_fluent

MAKERS = {
    "polygons": (2, lambda folder, **options: dual(folder, 2, 12, **options)),
    "polyhedra": (3, lambda folder, **options: dual(folder, 3, 6, **options)),
    "hanging squares": (2, lambda folder: hanging(folder, 2, 10, 3)),
    "hanging cubes": (3, lambda folder: hanging(folder, 3, 5)),
}


@pytest.fixture(params=MAKERS)
def cube(request, faceflux):
    """The number of axes, and a mesh of the unit square or cube."""
    axes, make = MAKERS[request.param]
    return axes, make(faceflux.folder)


def stream(mesh, axes, **initial):
    return {
        "mesh": mesh,
        "model": "euler",
        "initial": {"density": 1, "pressure": 1, "velocity": [0.5, 0.2, -0.3][:axes]} | initial,
        "boundaries": {"default": "farfield"},
        "time": {"steps": 20},
    }


def test_the_cells_fill_the_cube_and_a_stream_stays_uniform(faceflux, cube):
    axes, mesh = cube
    report = faceflux.report(stream(mesh, axes))
    assert len(report["boundaries"]) == 2 * axes and not report["warnings"]
    results = faceflux.run(stream(mesh, axes))
    volume, center = results.mesh["cell_volume"], results.mesh["cell_center"]
    assert volume.sum() == pytest.approx(1, rel=1e-14) and volume @ center[:, :axes] == pytest.approx(0.5)
    assert np.abs(results.frame()["pressure"] - 1).max() < 1e-14


def test_the_gradient_of_a_linear_field_is_exact(faceflux, cube):
    axes, mesh = cube
    deck = stream(mesh, axes, velocity=["0.1 * y", "0.3 * x", "0.2 * x"][:axes]) | {
        "output": {"fields": ["vorticity"]}
    }
    assert np.abs(faceflux.run(deck).frame(0)["vorticity"] - [0, -0.2 * (axes == 3), 0.2]).max() < 1e-6


@pytest.mark.parametrize("mach", [0.02, 0.5])
def test_a_ripple_does_not_grow(faceflux, cube, mach):
    axes, mesh = cube
    ripple = "1 + 1e-8 * sin(977 * x + 613 * y + 811 * z)"
    deck = stream(mesh, axes, pressure=ripple, velocity=[mach, 0, 0][:axes]) | {"time": {"steps": 3000}}
    deck["boundaries"] = {
        "xmin": {"type": "farfield", "pressure": 1},
        "xmax": {"type": "farfield", "pressure": 1},
        "default": "slip_wall",
    }
    frame = faceflux.run(deck).frame()
    assert (
        np.abs(frame["pressure"] - 1).max() < 1e-8 and np.abs(frame["velocity"] - [mach, 0, 0]).max() < 1e-8
    )


def test_the_implicit_method_finds_couette_flow(faceflux, cube):
    axes, mesh = cube
    walls = {"type": "wall", "temperature": 1e4, "velocity": ["y", 0, 0][:axes]}
    deck = {
        "mesh": mesh,
        "model": VISCOUS | {"viscosity": 0.05},
        "initial": {"density": 1, "temperature": 1e4},
        "boundaries": {
            "xmin": {"type": "inflow", "velocity": walls["velocity"]},
            "xmax": {"type": "outlet", "pressure": 1e4},
            "default": walls,
        },
        "time": {"steady": True, "steps": 40},
    }
    results = faceflux.run(deck)
    assert np.abs(results.frame()["velocity"][:, 0] - results.mesh["cell_center"][:, 1]).max() < 0.01


def test_a_probe_finds_its_cell_and_a_run_starts_from_another_mesh(faceflux, cube):
    axes, mesh = cube
    deck = stream(mesh, axes, density="1 + x + 2 * y") | {"time": {"steps": 1, "dt": 1e-9}}
    first = faceflux.run(deck)
    cells = np.arange(0, len(first.mesh["cell_volume"]), 37)
    probes = {
        f"p{cell}": {"type": "probe", "at": first.mesh["cell_center"][cell, :axes].tolist()} for cell in cells
    }
    history = faceflux.run(deck | {"monitors": probes}).history
    assert [history[f"p{cell}.density"][0] for cell in cells] == first.frame(0)["density"][cells].tolist()
    box = {"box": {"cells": [4] * axes, "from": [0.2] * axes, "to": [0.8] * axes}}
    second = faceflux.run(stream(box, axes, **{"from": str(first.path)}))
    assert second.frame(0)["density"] == pytest.approx(1 + second.mesh["cell_center"] @ [1, 2, 0], abs=1e-6)


@pytest.mark.parametrize("method", ["atomic", "thrust"])
def test_other_ways_to_sum_agree(faceflux, cube, method):
    if method == "thrust" and "cuda" not in faceflux("--version").stdout:
        pytest.skip("built without the CUDA Toolkit, which holds Thrust")
    axes, mesh = cube
    deck = swirl("navier_stokes", axes, 3) | {"mesh": mesh | {"axisymmetric": axes == 2}}
    ours, theirs = faceflux.run(deck), faceflux.run(deck, settings={"numerics.reduce": method})
    assert ours.frame()["velocity"] == pytest.approx(theirs.frame()["velocity"], abs=1e-12)


def test_a_lake_rests_on_polygons_and_has_a_map(faceflux):
    deck = {
        "mesh": dual(faceflux.folder, 2, 16, place=lambda at: 20 * at),
        "model": {"name": "shallow_water", "bed": "sin(x) * cos(y / 2) + 0.05 * x"},
        "initial": {"level": 1},
        "boundaries": {"default": "wall"},
        "time": {"steps": 200},
        "output": {"maps": {"fields": ["depth"], "cell_size": 0.05, "format": "asc"}},
    }
    results = faceflux.run(deck)
    assert np.abs(results.frame()["velocity"]).max() < 1e-12
    depths = np.loadtxt(results.path / "depth.asc", skiprows=6)
    assert depths.min() == 0 and depths.sum() * 0.05**2 == pytest.approx(
        results.history["volume"][-1], rel=2e-3
    )


def wheel(folder, spokes):
    """One polygon within a ring of quadrilaterals."""
    at, after = np.arange(spokes), (np.arange(spokes) + 1) % spokes
    rim = np.column_stack([np.cos(2 * np.pi * at / spokes), np.sin(2 * np.pi * at / spokes)])
    edges = np.concatenate([[at, after], [after + spokes, after], [at + spokes, after + spokes]], axis=1).T
    owners, neighbours = (
        np.concatenate([0 * at, at + 1, at + 1]),
        np.concatenate([at + 1, after + 1, -1 - 4 * at // spokes]),
    )
    mesh = FaceMesh(
        np.concatenate([rim, 2 * rim]), 2 * np.arange(len(edges) + 1), edges.ravel(), owners, neighbours
    )
    return {"file": str(write_fluent(folder / "wheel.msh", mesh))}


@pytest.mark.parametrize("backend", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_a_cell_may_have_a_thousand_faces(faceflux, backend):
    deck = stream(wheel(faceflux.folder, 1000), 2, density="1 + 0.1 * x")
    faceflux.run(deck, "--backend", backend).assert_same_bits(faceflux.run(deck, "--backend", "reference"))
    message = faceflux("check", wheel(faceflux.folder, 1001)["file"], status=2).stderr
    assert "cell 0 at" in message and "1001 faces, over the limit of 1000" in message


def test_a_grid_that_collapses_to_poles_and_a_centre_is_a_ball_s_sector(faceflux):
    def place(at):
        radius, polar, around = at[:, 0], np.pi * at[:, 1], np.pi / 2 * at[:, 2]
        return radius[:, None] * np.column_stack(
            [np.cos(polar), np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around)]
        )

    path = write_mesh(faceflux.folder / "ball.su2", "hex", (3, 16, 8), place, np.random.default_rng(0))
    described = faceflux("check", path).stdout
    assert (
        "tetrahedron: 16, hexahedron: 224, prism: 32, pyramid: 112" in described
        and "unnamed" not in described
    )
    results = faceflux.run(stream({"file": path, "refine": 1}, 3))
    assert results.mesh["cell_volume"].sum() == pytest.approx(np.pi / 3, rel=0.02)
    assert np.abs(results.frame()["pressure"] - 1).max() < 1e-13


def test_refining_is_refused(faceflux, cube):
    axes, mesh = cube
    assert (
        "cannot be refined"
        in faceflux("check", faceflux.deck(stream(mesh | {"refine": 1}, axes)), status=2).stderr
    )


def test_pits_are_found_among_polygons_of_many_sides(faceflux):
    deck = {
        "mesh": hanging(faceflux.folder, 2, 10, 12),
        "model": {"name": "shallow_water", "bed": "-(abs(x - 0.5) < 0.3 && abs(y - 0.5) < 0.3)"},
        "initial": {"depth": 0},
        "boundaries": {"default": "wall"},
        "time": {"steps": 1},
    }
    assert "pits hold 0.36 m3" in faceflux("check", faceflux.deck(deck)).stdout
