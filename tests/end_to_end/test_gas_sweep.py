"""A seeded sweep over cell shape, aspect, skew, orientation, Mach number and boundaries, on default numerics.

Nothing here needs a reference run. FACEFLUX_SWEEP=20 takes twenty times as many seeds."""

import os

import numpy as np
import pytest
from gas_theory import pitot_pressure, total_state
from made_meshes import SHAPES, any_orientation, axes_of, write_mesh

BREADTH = int(os.environ.get("FACEFLUX_SWEEP", "1"))
RIPPLE = "1e-9 * sin(1e4 * sin(9173 * x + 7919 * y + 6101 * z + {}))"
MACH_NUMBERS = (0.01, 0.05, 0.2, 0.5, 0.85, 1.3, 3, 8, 20)
STILL = {"density": 1.4, "pressure": 1}  # the speed of sound is 1, and so is the temperature
OUTLET = {"type": "outlet", "pressure": 1}
GAS = {"gas_constant": 1 / 1.4}


def pick(random, options):
    return options[random.integers(len(options))]


def stream_of(mach, direction):
    return {**STILL, "velocity": (mach * direction).tolist()}


def ends(random, mach, direction):
    """Boundaries for the upstream and the downstream end of a stream, which agree with it."""
    farfield, inflow = ({"type": kind, **stream_of(mach, direction)} for kind in ("farfield", "inflow"))
    inlet = {"type": "inlet", **total_state(mach), "direction": direction.tolist()}
    if mach > 1:
        return {"xmin": pick(random, [inflow, farfield]), "xmax": pick(random, ["outflow", farfield, OUTLET])}
    return {"xmin": pick(random, [farfield, inlet]), "xmax": pick(random, [farfield, OUTLET])}


def thin_block(folder, random, shape):
    """Cells that are thin along y: straight or bent, even or jittered, at any angle. Gives the mesh, the
    direction along its walls, if it has straight ones, and its thickness."""
    axes = axes_of(shape)
    cells = [10, 10] if axes == 2 else [4, 5, 4]
    kind = pick(random, ["even", "jittered", "jittered", "bent", "graded"])
    aspect = pick(random, [1, 3, 20, 100] if kind == "jittered" else [1, 20, 100, 1000])
    height, shear = cells[1] / cells[0] / aspect, pick(random, [0, 0, 1, 3])
    turn = any_orientation(axes, random)
    radius, spread = pick(random, [1, -3, 10]), pick(random, [0, 1])

    def place(points):
        x, y = points[:, 0], height * points[:, 1]
        if kind in ("bent", "graded"):
            x, y = x * (1 + spread * x) / (1 + spread), height * np.expm1(3 * points[:, 1]) / 3
        if kind == "bent" and aspect > 1:
            x, y = (radius + y) * np.sin(x / radius), (radius + y) * np.cos(x / radius) - radius
        else:
            x = x + shear * y
        return np.column_stack([x, y, points[:, 2:]]) @ turn.T

    jitter, any_diagonal = 0.3 * (kind == "jittered"), random.random() < 0.5
    mesh = write_mesh(folder / "block.su2", shape, cells, place, random, jitter, any_diagonal)
    print(shape, kind, f"{aspect=} {shear=} {radius=} {spread=} {any_diagonal=} {turn=}")
    return mesh, turn[:, 0], kind != "bent" or aspect == 1, height


def rippled_gas(random, viscous, direction, straight, height):
    mach = pick(random, (0, 0, *MACH_NUMBERS))
    velocity = (mach * direction).tolist()
    farfield = {"type": "farfield", **stream_of(mach, direction)}
    boundaries = {"default": farfield}
    if mach == 0:
        opening = pick(random, [OUTLET, {"type": "inlet", **total_state(0)}, farfield, "symmetry"])
        boundaries = {
            "xmin": opening,
            "default": pick(random, [farfield, "wall" if viscous else "slip_wall"]),
        }
    elif straight and random.random() < 0.75:
        boundaries = {
            **ends(random, mach, direction),
            "default": pick(random, ["slip_wall", "symmetry", farfield]),
        }
    model = {"name": "navier_stokes" if viscous else "euler", **GAS}
    if viscous:
        model["viscosity"] = max(mach, 0.01) * height * pick(random, [1e-6, 1e-3, 0.1])
    initial = {
        "density": f"1.4 + {RIPPLE.format(0)}",
        "pressure": f"1 + {RIPPLE.format(1)}",
        "velocity": [f"{u!r} + {RIPPLE.format(2 + axis)}" for axis, u in enumerate(velocity)],
    }
    exact = {**STILL, "velocity": [*velocity, 0][:3]}
    return {"model": model, "initial": initial, "boundaries": boundaries}, exact, max(mach, 1) ** 2


def rippled_scalar(random, direction, straight, height):
    if random.random() < 0.3:
        direction, straight = any_orientation(len(direction), random)[0], False
    fixed = {"type": "value", "concentration": 1}
    boundaries = {"default": fixed}
    if straight:
        boundaries = {"xmin": fixed, "xmax": "outflow", "default": pick(random, ["wall", fixed])}
    diffusivity = height**2 * pick(random, [0, 0, 1e-3, 1])
    model = {"name": "transport", "velocity": direction.tolist(), "diffusivity": diffusivity}
    initial = {"concentration": f"1 + {RIPPLE.format(0)}"}
    return {"model": model, "initial": initial, "boundaries": boundaries}, {"concentration": 1}, 1


@pytest.mark.parametrize("seed", range(90 * BREADTH))
def test_a_ripple_on_a_uniform_flow_does_not_grow(faceflux, seed):
    random = np.random.default_rng([1, seed])
    shape, model, steady = SHAPES[seed % 5], ("euler", "viscous", "scalar")[seed % 3], seed % 2
    mesh, *block = thin_block(faceflux.folder, random, shape)
    deck, exact, scale = (
        rippled_scalar(random, *block)
        if model == "scalar"
        else rippled_gas(random, model == "viscous", *block)
    )
    steps = 1000 if steady else 3000
    deck |= {"mesh": mesh, "time": {"steps": steps}, "output": {"every": steps // 10}}
    if steady:  # implicit steps would find an unstable state too
        deck["time"]["steady"] = {"tolerance": 1e-30} | ({} if model == "scalar" else {"method": "explicit"})
    print(deck["model"], deck["boundaries"], deck["time"])
    results = faceflux.run(deck, "--threads", 1, status=None)
    assert results.process.returncode in (0, steady), results.process.stderr
    frames = map(results.frame, results.steps)
    sizes = [max(np.abs(frame[name] - value).max() for name, value in exact.items()) for frame in frames]
    print(*(f"{size:.0e}" for size in sizes))
    assert sizes[-1] < 3 * max(sizes[:6]) and max(sizes) < 1e-6 * scale


def pinched_duct(folder, random, shape):
    """A duct that narrows by a tenth and widens again, and but for tetrahedra is its own mirror image."""
    axes = axes_of(shape)
    cells = [30, 8] if axes == 2 else [18, 4, 2]
    aspect, jitter = pick(random, [1, 3, 10]), pick(random, [0, 0.3])
    height, turn = cells[1] / cells[0] / aspect, any_orientation(axes, random)

    def place(points):
        x, y = points[:, 0], points[:, 1] - 0.5
        width = 1 - 0.1 * np.cos(np.pi * np.clip(1.5 * (x - 0.5), -0.5, 0.5)) ** 2
        return np.column_stack([x, height * width * y, points[:, 2:] / 9]) @ turn.T

    print(shape, f"{aspect=} {jitter=} {turn=}")
    return write_mesh(folder / "duct.su2", shape, cells, place, random, jitter, True, shape != "tet"), turn


def assert_symmetric(results, shape, turn, scale):
    """The limiter acts on the velocity's components along the axes, so only a mirror along them is exact."""
    if shape == "tet" or np.count_nonzero(turn) > len(turn):
        return
    center = results.mesh["cell_center"][:, : len(turn)] @ turn
    image = np.linalg.norm(center[:, None] - center * [1, -1, 1][: len(turn)], axis=2).argmin(axis=1)
    pressure = results.frame()["pressure"]
    assert np.abs(pressure - pressure[image]).max() < 1e-4 * scale


@pytest.mark.parametrize("seed", range(15 * BREADTH))
def test_a_duct_keeps_its_symmetry_and_its_totals_from_any_start(faceflux, seed):
    random = np.random.default_rng([2, seed])
    shape, mach = SHAPES[seed % 5], pick(random, [0.01, 0.05, 0.2, 0.5, 3, 8, 20])
    mesh, turn = pinched_duct(faceflux.folder, random, shape)
    deck = {
        "mesh": mesh,
        "model": {"name": "euler", **GAS},
        "boundaries": {**ends(random, mach, turn[:, 0]), "default": "slip_wall"},
        "time": {"steady": True, "steps": 20000},
        "output": {"fields": ["pressure", "temperature", "mach", "total_pressure"]},
    }
    print(deck["boundaries"])
    other = stream_of(0.7 * mach * (mach > 1), turn[:, 0]) | {
        "density": 1,
        "pressure": 1 - 0.1 * min(mach, 1) ** 2,
    }
    results, second = (
        faceflux.run(deck | {"initial": start}, "--threads", 1)
        for start in (stream_of(mach, turn[:, 0]), other)
    )
    frame, dynamic = results.frame(), 0.7 * mach**2
    pressure, temperature = total_state(mach).values()
    assert np.abs(frame["pressure"] - second.frame()["pressure"]).max() < 1e-3 * dynamic
    assert_symmetric(results, shape, turn, dynamic)
    total_temperature = frame["temperature"] * total_state(frame["mach"])["total_temperature"]
    assert np.abs(total_temperature - temperature).max() < 0.03 * (temperature - 1)
    assert frame["total_pressure"].max() - pressure < 0.05 * (pressure - 1)


def blunt_nose(folder, random, shape):
    """The front of a cylinder of radius 1, with some eight cells between it and its bow shock."""
    axes = axes_of(shape)
    cells = [20, 36] if axes == 2 else [16, 24, 1 + (shape != "hex")]
    jitter, turn = pick(random, [0, 0.3]), any_orientation(axes, random)

    def place(points):
        angle = (points[:, 1] - 0.5) * 2.4
        radius = 1 + (1 - points[:, 0]) * (0.9 + 1.1 * angle**2)
        return np.column_stack([-radius * np.cos(angle), radius * np.sin(angle), points[:, 2:] / 9]) @ turn.T

    print(shape, f"{jitter=} {turn=}")
    return write_mesh(folder / "nose.su2", shape, cells, place, random, jitter, True, shape != "tet"), turn


@pytest.mark.parametrize("seed", range(5 * BREADTH))
def test_a_bow_shock_has_no_carbuncle(faceflux, seed):
    """Cutting the grid at random leaves streaks behind the shock. test_shocks.py has Gmsh's own triangles."""
    random = np.random.default_rng([3, seed])
    shape, mach = SHAPES[seed % 5], pick(random, [3, 5, 8, 13, 20])
    mesh, turn = blunt_nose(faceflux.folder, random, shape)
    sides = dict.fromkeys(["ymin", "ymax"], pick(random, ["outflow", "farfield", OUTLET]))
    deck = {
        "mesh": mesh,
        "model": {"name": "euler", **GAS},
        "initial": stream_of(mach, turn[:, 0]),
        "boundaries": {"xmin": "inflow", **sides, "default": "slip_wall"},
        "time": {"steady": True, "steps": 10000},
        "output": {"fields": ["pressure", "temperature"]},
        "monitors": {"nose": {"type": "force", "boundaries": ["xmax"]}},
    }
    print(mach, sides)
    results, pitot = faceflux.run(deck, "--threads", 1), pitot_pressure(mach)
    stagnation = results.table("nose")["pressure"].max()
    assert stagnation == pytest.approx(pitot, rel=0.02 if shape in ("quad", "hex") else 0.06)
    assert results.frame()["temperature"].max() < 1.03 * total_state(mach)["total_temperature"]
    assert_symmetric(results, shape, turn, pitot)
