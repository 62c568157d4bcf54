"""Airfoils, nozzles and blunt bodies in steady flow, drawn from a seed: a deck, and what is known of it."""

from pathlib import Path

import numpy as np
from made_meshes import write_mesh

from validation.su2 import write_su2

AIR = {"pressure": 101325, "temperature": 288.15}
GMSH_AIRFOIL = Path(__file__).resolve().parents[2] / "inputs" / "naca0012.msh"


def pick(random, options):
    return options[random.integers(len(options))]


def between(random, low, high):
    """Evenly in the logarithm."""
    return float(low * (high / low) ** random.random())


def stretched(share, ratio):
    """From 0 to 1, with the last step about `ratio` times the first."""
    return np.expm1(np.log(ratio) * share) / (ratio - 1)


def karman_trefftz(path, thickness, camber, shape, wall_aspect=1, around=96):
    """An O-grid of 30 chords round a section with a trailing edge of 12 degrees. Gives it, and the radius
    of the circle that is mapped to the section, in chords, and the angle of no lift."""
    centre, power = complex(-thickness, camber), 2 - 12 / 180
    radius, no_lift = abs(1 - centre), np.angle(1 - centre)
    step = 2 * np.pi / around
    heights = [0.0]
    while heights[-1] < np.log(110):
        heights.append(
            heights[-1]
            + min(step / wall_aspect + 0.25 * heights[-1] * (wall_aspect > 1), step + 0.08 * heights[-1])
        )
    circle = centre + radius * np.exp(np.array(heights)[:, None] + 1j * (no_lift + step * np.arange(around)))
    ratio = ((circle - 1) / (circle + 1)) ** power
    plane = power * (1 + ratio) / (1 - ratio)
    nose = plane[0].real.min()
    plane = (plane - nose) / (power - nose)
    nodes = np.arange(plane.size).reshape(plane.shape)
    ring = np.column_stack([nodes, nodes[:, 0]])
    cells = np.stack([ring[:-1, :-1], ring[1:, :-1], ring[1:, 1:], ring[:-1, 1:]], axis=-1)
    if shape == "triangle":
        cells[:, around // 2 :] = np.roll(cells[:, around // 2 :], 1, axis=-1)
        cells = cells[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    points = list(zip(plane.real.ravel().tolist(), plane.imag.ravel().tolist(), strict=True))
    sides = {"airfoil": ring[0], "farfield": ring[-1]}
    mesh = write_su2(path, points, cells.reshape(-1, cells.shape[-1]).tolist(), sides)
    return str(mesh), radius / (power - nose), no_lift


def airfoil(folder, random):
    regime = pick(random, ["slow", "transonic", "transonic", "supersonic", "laminar"])
    shape = pick(random, ["quad", "triangle", "gmsh"])
    mach, angle = {
        "slow": (between(random, 0.01, 0.5), random.uniform(-4, 8)),
        "transonic": (random.uniform(0.65, 0.95), random.uniform(-1, 3)),
        "supersonic": (between(random, 1.05, 4), random.uniform(-4, 10)),
        "laminar": (between(random, 0.01, 0.8), random.uniform(-2, 4)),
    }[regime]
    mesh, radius, no_lift = str(GMSH_AIRFOIL), 0.274, 0
    if shape != "gmsh":
        aspect = between(random, 5, 300) if regime == "laminar" else 1
        section = random.uniform(0.03, 0.1), random.uniform(0, 0.06)
        mesh, radius, no_lift = karman_trefftz(folder / "airfoil.su2", *section, shape, aspect)
    viscous = {"name": "navier_stokes", "viscosity": {"reynolds": between(random, 50, 2000), "length": 1}}
    deck = {
        "mesh": mesh,
        "model": viscous if regime == "laminar" else "euler",
        "initial": {"mach": mach, "angle_of_attack": angle, **AIR},
        "boundaries": {"airfoil": "wall" if regime == "laminar" else "slip_wall", "farfield": "farfield"},
        "monitors": {
            "body": {"type": "force", "boundaries": ["airfoil"], "reference": {"area": 1, "length": 1}}
        },
    }
    lift = 8 * np.pi * radius * np.sin(np.radians(angle) - no_lift)
    return deck, {"regime": regime, "shape": shape, "mach": mach, "incompressible_lift": float(lift)}


def nozzle(folder, random):
    """The upper half of a planar one, whose throat is 0.1 high. The gas starts at rest."""
    entry, exit_ratio = random.uniform(1.5, 4), random.uniform(1.1, 3)
    shape = pick(random, ["quad", "triangle"])
    back = pick(
        random, [between(random, 0.02, 0.3), random.uniform(0.3, 0.9), 1 - between(random, 1e-4, 0.1)]
    )

    def place(points):
        x = 3 * points[:, 0] - 1
        height = 1 + np.where(
            x < 0, (entry - 1) * np.sin(np.pi / 2 * x) ** 2, (exit_ratio - 1) * np.sin(np.pi / 4 * x) ** 2
        )
        return np.column_stack([x, 0.1 * height * points[:, 1]])

    mesh = write_mesh(folder / "nozzle.su2", shape, [int(random.integers(60, 150)), 8], place, random)
    deck = {
        "mesh": mesh,
        "model": "euler",
        "initial": {"pressure": 1e5 * pick(random, [back, 1]), "temperature": 300},
        "boundaries": {
            "xmin": {"type": "inlet", "total_pressure": 1e5, "total_temperature": 300},
            "xmax": {"type": "outlet", "pressure": 1e5 * back},
            "ymin": "symmetry",
            "ymax": "slip_wall",
        },
        "monitors": {"through": {"type": "flux", "boundaries": ["xmin", "xmax"]}},
    }
    return deck, {"shape": shape, "back": back, "exit_ratio": exit_ratio}


def blunt_body(folder, random):
    """The front of a cylinder or, in a quarter of the space, of a sphere. Their radius is 1."""
    shape = pick(random, ["quad", "quad", "triangle", "triangle", "hex", "tet"])
    mach, viscous = between(random, 2, 20), shape in ("quad", "triangle") and random.random() < 0.3
    round_body = shape in ("hex", "tet")
    reach = (0.3 + 2 / mach**2) if round_body else (0.6 + 5 / mach**2)

    def place(points):
        if round_body:
            out = np.column_stack(
                [-np.ones(len(points)), np.tan(1.1 * points[:, 1]), np.tan(1.1 * points[:, 2])]
            )
            out /= np.linalg.norm(out, axis=1)[:, None]
        else:
            turn = np.pi * (points[:, 1] - 0.5)
            out = np.column_stack([-np.cos(turn), np.sin(turn)])
        height = stretched(points[:, 0], 100) if viscous else points[:, 0]
        return out * (1 + reach * height * (1 + 2.5 * (1 + out[:, 0]) ** 2))[:, None]

    cells = [20, 9, 9] if round_body else [int(random.integers(30, 50)), 2 * int(random.integers(16, 32))]
    jitter = 0 if viscous else pick(random, [0, 0.2])
    mesh = write_mesh(folder / "body.su2", shape, cells, place, random, jitter, any_diagonal=jitter > 0)
    sides = {"xmin": {"type": "wall", "temperature": 300} if viscous else "slip_wall", "xmax": "inflow"}
    deck = {
        "mesh": mesh,
        "model": {"name": "navier_stokes", "viscosity": {"reynolds": between(random, 1e3, 1e5), "length": 1}}
        if viscous
        else "euler",
        "initial": {"mach": mach, "pressure": 1000, "temperature": 220},
        "boundaries": {
            **sides,
            **({"ymin": "symmetry", "zmin": "symmetry"} if round_body else {}),
            "default": "outflow",
        },
        "monitors": {"body": {"type": "force", "boundaries": ["xmin"]}},
    }
    return deck, {"shape": shape, "mach": mach, "viscous": bool(viscous), "jitter": jitter}


FAMILIES = (airfoil, nozzle, airfoil, blunt_body)


def draw(folder, seed):
    family = FAMILIES[seed % len(FAMILIES)]
    deck, known = family(folder, np.random.default_rng([16, seed]))
    return {**deck, "time": {"steady": True}}, {"family": family.__name__, **known}
