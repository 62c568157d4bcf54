"""The Euler solver against exact solutions: accuracy, conservation and robustness."""

import json

import numpy as np
import pytest
import yaml
from conftest import ROOT
from gas_theory import GAMMA, riemann_density, star_region

FLUXES = ("rusanov", "hll", "hllc", "roe", "hybrid")
SOD = ((1, 0, 1), (0.125, 0, 0.1))

# Toro 2009, table 10.1: the two states, the diaphragm's place and the end time.
TORO = {
    "sonic_expansion": ((1, 0.75, 1), (0.125, 0, 0.1), 0.3, 0.2),
    "near_vacuum": ((1, -2, 0.4), (1, 2, 0.4), 0.5, 0.15),
    "strong_shock": ((1, 0, 1000), (1, 0, 0.01), 0.5, 0.012),
    "colliding_shocks": ((5.99924, 19.5975, 460.894), (5.99242, -6.19633, 46.095), 0.4, 0.035),
    "standing_contact": ((1, -19.59745, 1000), (1, -19.59745, 0.01), 0.8, 0.012),
}


def run(faceflux, deck, **settings):
    """One thread is the fastest on such small meshes when tests run side by side."""
    return faceflux.run(deck, "--threads", 1, settings={"output.every": 0, **settings})


def axes_of(shape):
    return 2 if shape in ("quad", "triangle") else 3


def mean_error(results, exact):
    mesh = results.mesh
    difference = results.frame()["density"] - exact(*mesh["cell_center"].T)
    return np.average(np.abs(difference), weights=mesh["cell_volume"])


def tube(left, right, diaphragm, end, shape, cells):
    across = axes_of(shape) - 1
    density, speed, pressure = (f"if(x < {diaphragm}, {a}, {b})" for a, b in zip(left, right, strict=True))
    box = {"cells": [cells] + [2] * across, "to": [1] + [2 / cells] * across, "shape": shape}
    return {
        "mesh": {"box": box | {"jitter": 0 if shape == "quad" else 0.15}},
        "model": {"name": "euler"},
        "initial": {"density": density, "pressure": pressure, "velocity": [speed] + [0] * across},
        "boundaries": {"xmin": "outflow", "xmax": "outflow", "default": "slip_wall"},
        "time": {"end": end},
    }


def test_the_exact_solver_gives_toros_table():
    assert star_region(*SOD) == pytest.approx((0.30313, 0.92745), abs=1e-5)
    assert star_region(*TORO["strong_shock"][:2]) == pytest.approx((460.894, 19.5975), abs=1e-3)
    assert riemann_density(*SOD, np.array([-2, 0.5, 1.5, 2])) == pytest.approx(
        [1, 0.42632, 0.26557, 0.125], abs=1e-5
    )


def test_sods_tube_is_sharp_and_does_not_ring(faceflux, record_property):
    results = run(faceflux, ROOT / "inputs/shock_tube.yaml")
    error = mean_error(results, lambda x, y, z: riemann_density(*SOD, (x - 0.5) / 0.2))
    record_property("figure", error)
    assert error <= 1.8e-3
    density = results.frame()["density"].reshape(4, 400)
    assert np.ptp(density, axis=0).max() < 1e-10
    assert np.abs(np.diff(density[0])).sum() < 1.05 * (1 - 0.125)  # the exact profile only falls


@pytest.mark.parametrize("flux", FLUXES)
@pytest.mark.parametrize("shape", ["quad", "triangle", "tet"])
@pytest.mark.parametrize("name", TORO)
def test_toros_tubes_stay_positive_and_right(faceflux, name, shape, flux, record_property):
    left, right, diaphragm, end = TORO[name]
    results = run(
        faceflux, tube(*TORO[name], shape, 50 if shape == "tet" else 100), **{"numerics.flux": flux}
    )
    frame = results.frame()
    assert frame["time"] == end and frame["density"].min() > 0 and frame["pressure"].min() > 0

    def exact(x, y, z):
        return riemann_density(left, right, (x - diaphragm) / end)

    # No worse than if every change of density were two cells out of place.
    variation = np.abs(np.diff(exact(np.linspace(0, 1, 2000), 0, 0))).sum()
    error = mean_error(results, exact) / variation * (50 if shape == "tet" else 100)
    record_property("figure", error)
    assert error < 2


@pytest.mark.parametrize("flux", FLUXES)
@pytest.mark.parametrize("shape", ["quad", "triangle", "hex", "tet"])
def test_a_blast_into_a_near_vacuum_stays_positive(faceflux, shape, flux):
    cells = {"quad": [40, 40], "triangle": [30, 30], "hex": [14] * 3, "tet": [8] * 3}[shape]
    deck = {
        "mesh": {"box": {"cells": cells, "shape": shape, "jitter": 0 if shape in ("quad", "hex") else 0.2}},
        "model": {"name": "euler"},
        "initial": {"density": 1, "pressure": "if(x^2 + y^2 + z^2 < 0.2^2, 100, 1e-5)"},
        "boundaries": {"default": "slip_wall"},
        "numerics": {"flux": flux},
        "time": {"end": 0.5},
    }
    results = run(faceflux, deck, **{"output.every": 20})
    for frame in map(results.frame, results.steps):
        assert frame["density"].min() > 0 and frame["pressure"].min() > 0
    assert results.frame()["pressure"].max() > 0.1


def vortex_error(faceflux, cells, periods):
    deck = yaml.safe_load((ROOT / "inputs/vortex.yaml").read_text(encoding="utf-8"))
    deck["mesh"]["box"]["cells"] = [cells, cells]
    deck["time"]["end"] = 10 * periods
    results = faceflux.run(deck, "--threads", 1, settings={"output.interval": 10})
    return results, results.history["change.l2"][results.steps]


def test_the_vortex_converges_at_second_order_on_jittered_triangles(faceflux, record_property):
    coarse, fine = (vortex_error(faceflux, cells, 1)[1][-1] for cells in (32, 64))
    record_property("figure", (coarse, fine, np.log2(coarse / fine)))
    assert np.log2(coarse / fine) >= 1.8


def test_the_vortex_does_not_grow_over_five_periods(faceflux):
    results, _ = vortex_error(faceflux, 32, 5)
    strengths = [np.std(results.frame(step)["density"]) for step in results.steps]
    assert len(strengths) == 6 and (np.diff(strengths) < 0).all()


def periodic_tetrahedra(path, size):
    gmsh = pytest.importorskip("gmsh")
    gmsh.initialize(readConfigFiles=False)
    try:
        gmsh.option.setNumber("General.Terminal", 0)
        gmsh.model.occ.addBox(0, 0, 0, 1, 1, 1)
        gmsh.model.occ.synchronize()
        for axis, letter in enumerate("xyz"):
            shift = np.eye(4)
            shift[axis, 3] = 1
            gmsh.model.mesh.setPeriodic(2, [2 * axis + 2], [2 * axis + 1], shift.ravel())
            for side, end in enumerate(("min", "max"), 2 * axis + 1):
                gmsh.model.setPhysicalName(2, gmsh.model.addPhysicalGroup(2, [side]), letter + end)
        gmsh.model.addPhysicalGroup(3, [1])
        gmsh.option.setNumber("Mesh.MeshSizeMin", size)
        gmsh.option.setNumber("Mesh.MeshSizeMax", size)
        gmsh.model.mesh.generate(3)
        gmsh.write(str(path))
    finally:
        gmsh.finalize()
    return {"file": str(path), "periodic": [[f"{letter}min", f"{letter}max"] for letter in "xyz"]}


def wave_on_tetrahedra(faceflux, size, end):
    """The wave passes three times in a unit of time."""
    deck = {
        "mesh": periodic_tetrahedra(faceflux.folder / "cube.msh", size),
        "model": {"name": "euler"},
        "initial": {"density": "1 + 0.2 * sin(2 * pi * (x + y + z))", "pressure": 0.5, "velocity": [1, 1, 1]},
        "numerics": {"limiter": "none"},
        "time": {"end": end},
    }
    return faceflux.run(deck, "--threads", 1, settings={"output.interval": 1 / 3})


def test_a_wave_converges_at_second_order_on_gmsh_tetrahedra(faceflux, record_property):
    coarse, fine = runs = [wave_on_tetrahedra(faceflux, size, 1 / 3) for size in (1 / 8, 1 / 14)]
    errors = [mean_error(one, lambda x, y, z: 1 + 0.2 * np.sin(2 * np.pi * (x + y + z))) for one in runs]
    order = 3 * np.log(errors[0] / errors[1]) / np.log(fine.summary["cells"] / coarse.summary["cells"])
    record_property("figure", (errors, coarse.summary["cells"], fine.summary["cells"], order))
    assert order >= 1.8


def test_a_wave_does_not_grow_on_gmsh_tetrahedra_over_nine_periods(faceflux):
    results = wave_on_tetrahedra(faceflux, 1 / 8, 3)
    frames = [results.frame(step) for step in results.steps]
    assert len(frames) == 10 and (np.diff([np.std(frame["density"]) for frame in frames]) < 0).all()
    assert np.abs(frames[-1]["pressure"] - 0.5).max() < 1e-11  # round-off would show an unstable sound wave


@pytest.mark.parametrize("periodic", [False, True], ids=["closed", "periodic"])
@pytest.mark.parametrize(
    "shape, flux, integrator",
    [("quad", "roe", "rk3"), ("triangle", "hllc", "rk2"), ("hex", "hll", "rk2"), ("tet", "rusanov", "rk3")],
)
def test_mass_and_energy_are_kept_for_1000_steps(
    faceflux, shape, flux, integrator, periodic, record_property
):
    axes = axes_of(shape)
    deck = {
        "mesh": {"box": {"cells": [12, 10] if axes == 2 else [4, 4, 3], "shape": shape, "jitter": 0.2}},
        "model": {"name": "euler"},
        "initial": {
            "density": "if(x + y < 0.8, 1, 0.2)",
            "pressure": "if(x - z < 0.4, 3, 0.5)",
            "velocity": [0.4, "0.3 * x + 0.2", -0.1][:axes],
        },
        "numerics": {"flux": flux, "integrator": integrator},
        "time": {"steps": 1000},
    }
    if periodic:
        deck["mesh"]["periodic"] = [[f"{letter}min", f"{letter}max"] for letter in "xyz"[:axes]]
    else:
        deck["boundaries"] = {"xmin": "symmetry", "default": "slip_wall"}
    results = run(faceflux, deck)

    def totals(frame):
        momentum = frame["density"] * frame["velocity"].T[:axes]
        energy = frame["pressure"] / (GAMMA - 1) + (momentum**2).sum(axis=0) / (2 * frame["density"])
        return np.array([frame["density"], energy, *momentum][: None if periodic else 2]) @ volume

    volume = results.mesh["cell_volume"]
    change = np.abs(totals(results.frame(1000)) / totals(results.frame(0)) - 1).max()
    record_property("figure", change)
    assert change < 1e-13
    assert np.ptp(results.history["mass"]) < 1e-13 * results.history["mass"][0]


@pytest.mark.parametrize("folder", ["su2", "gmsh"])
def test_real_meshes_keep_a_uniform_flow_uniform(faceflux, data, folder, record_property):
    meshes = sorted((data / folder).iterdir())
    assert meshes
    for mesh in meshes:
        axes = json.loads(faceflux("check", mesh, "--json").stdout)["dimension"]
        velocity = [0.5, 0.3, -0.2 * (axes - 2)]
        deck = {
            "mesh": {"file": str(mesh)},
            "model": {"name": "euler"},
            "initial": {"density": 1, "pressure": 1, "velocity": velocity},
            "boundaries": {"default": "farfield"},
            "time": {"steps": 100},
        }
        frame = run(faceflux, deck).frame(100)
        change = max(np.abs(frame[name] - value).max() for name, value in deck["initial"].items())
        record_property(mesh.name, change)
        assert change < 1e-11, mesh.name


def test_a_ripple_leaves_a_mesh_whose_corner_cells_are_skewed(faceflux, data):
    deck = {
        "mesh": {"file": str(data / "gmsh" / "mfem_compass.msh")},
        "model": {"name": "euler"},
        "initial": {"density": 1, "pressure": "1 + 1e-6 * sin(3 * x + 5 * y)", "velocity": [0.5, 0.3]},
        "boundaries": {"default": "farfield"},
        "time": {"steps": 500},
    }
    assert np.abs(run(faceflux, deck).frame(500)["pressure"] - 1).max() < 1e-6


def pressure_between(results, low, high):
    """Of the cells in a box in x and y, or in 3D x and z."""
    center = results.mesh["cell_center"]
    place = center[:, [0, 2 if center[:, 2].any() else 1]]
    inside = ((place > low) & (place < high)).all(axis=1)
    assert inside.sum() > 20
    return results.frame()["pressure"][inside]


@pytest.mark.parametrize("flux", FLUXES)
def test_the_wedge_has_the_pressure_of_an_oblique_shock(faceflux, data, flux, record_property):
    deck = {
        "mesh": {"file": str(data / "su2/wedge_inv.su2")},
        "model": {"name": "euler"},
        "initial": {"mach": 2, "pressure": 1e5, "temperature": 300},
        "boundaries": {"inlet": "inflow", "outlet": "outflow", "default": "slip_wall"},
        "numerics": {"flux": flux},
        "time": {"end": 0.005},
    }
    results = run(faceflux, deck)
    behind = pressure_between(results, (1, 0), (1.5, 0.3)) / 1.70658e5
    record_property("figure", (behind.mean(), np.abs(behind - 1).max()))
    assert np.abs(behind - 1).max() < 0.01
    assert np.abs(pressure_between(results, (0, 0.5), (0.9, 1)) / 1e5 - 1).max() < 1e-3


def test_the_ramp_of_tetrahedra_has_the_pressure_of_an_oblique_shock(faceflux, data, record_property):
    deck = {
        "mesh": {"file": str(data / "su2/ramp3d_tet.su2")},
        "model": {"name": "euler"},
        "initial": {"velocity": [1000, 0, 0], "pressure": 95840, "temperature": 1103},
        "boundaries": {"INTERIOR": "inflow", "OUTFLOW": "outflow", "default": "slip_wall"},
        "time": {"end": 0.005},
    }
    behind = pressure_between(run(faceflux, deck), (0.45, 0), (0.6, 0.15)) / (1.66619 * 95840)
    record_property("figure", (behind.mean(), np.abs(behind - 1).max()))
    assert behind.mean() == pytest.approx(1, abs=0.01)
