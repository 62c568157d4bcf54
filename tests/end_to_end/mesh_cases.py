"""Meshes of polygons, polyhedra, hanging nodes, rings and sectors, and decks of every model on them."""

import itertools

import numpy as np
from made_meshes import CUTS, FACES, axes_of, write_mesh

from validation.polyhedra import dual_of, grid_simplices, write_faces

VISCOUS = {"name": "navier_stokes", "viscosity": 1e-3, "gas_constant": 1}
GASES = ["euler", "navier_stokes", "spalart_allmaras", "sst"]


def dual(folder, axes, cells, place=lambda at: at):
    """Polygons or polyhedra with the boundaries xmin to zmax."""
    return {
        "file": str(write_faces(folder / "dual", dual_of(*grid_simplices(axes, cells, 0.3)).moved(place)))
    }


def hanging(folder, axes, cells, ratio=2):
    """Squares or cubes in an SU2 file. Those near a ball's surface are split, and no node is doubled."""
    shape, boxes = "quad" if axes == 2 else "hex", []
    for at in np.array(list(itertools.product(range(cells), repeat=axes))):
        if abs(np.linalg.norm(at + 0.5) / cells - 0.6) < 0.8 / cells:
            boxes += [(ratio * at + part, 1) for part in itertools.product(range(ratio), repeat=axes)]
        else:
            boxes.append((ratio * at, ratio))
    code, [[order]] = CUTS[shape]
    corners = np.array([[corner >> axis & 1 for axis in range(axes)] for corner in order])
    points, nodes = np.unique(
        [low + size * c for low, size in boxes for c in corners], axis=0, return_inverse=True
    )
    elements = nodes.reshape(len(boxes), -1)
    lines = [
        f"NDIME= {axes}",
        f"NELEM= {len(boxes)}",
        *(" ".join(map(str, [code, *row])) for row in elements),
    ]
    lines += [
        f"NPOIN= {len(points)}",
        *(" ".join(map(repr, (row / cells / ratio).tolist())) for row in points),
    ]
    lines.append(f"NMARK= {2 * axes}")
    faces = elements[:, FACES[shape]].reshape(-1, 2 * axes - 2)
    for axis, end in itertools.product(range(axes), range(2)):
        on_side = faces[(points[faces, axis] == end * cells * ratio).all(axis=1)]
        lines += [f"MARKER_TAG= {'xyz'[axis]}{['min', 'max'][end]}", f"MARKER_ELEMS= {len(on_side)}"]
        lines += [" ".join(map(str, [3 if axes == 2 else 9, *face])) for face in on_side]
    (folder / "hanging.su2").write_text("\n".join(lines) + "\n", encoding="ascii")
    return {"file": str(folder / "hanging.su2")}


def annulus(folder, shape, sectors, whole=False, around=4, radial=6, hub=0.5, move=lambda points: points):
    """The grid's x is the radius and its y the angle. The whole annulus is joined by a shift of nothing."""
    copies = sectors if whole else 1

    def place(at):
        radius, angle = hub + at[:, 0] ** 1.3, 2 * np.pi * at[:, 1] * copies / sectors + 0.3 * at[:, 0]
        return move(np.column_stack([radius * np.cos(angle), radius * np.sin(angle), 0.5 * at[:, 2:]]))

    cells = (radial, around * copies, 3)[: axes_of(shape)]
    path = write_mesh(folder / f"{copies}.su2", shape, cells, place, np.random.default_rng(0))
    return {"file": path, "periodic": [["ymin", "ymax"]]}


def swirl(model, axes, sectors):
    """A deck without its mesh, whose flow about the z axis has no more symmetry than the sectors."""
    lobes = f"0.1 * sin({sectors} * atan2(y, x))"
    velocity = ["-0.3 * y + 0.05 * x", "0.3 * x + 0.05 * y", f"{lobes} * z * (0.5 - z)"][:axes]
    gas = {
        "density": f"1 + {lobes}",
        "pressure": f"1 + 0.2 * sqrt(x^2 + y^2) - {lobes}",
        "velocity": velocity,
    }
    scalar = {"name": model, "velocity": ["-y", "x", 0][:axes], "diffusivity": 0.01}
    models = {
        "euler": ("euler", gas),
        "navier_stokes": (VISCOUS, gas),
        "spalart_allmaras": (VISCOUS | {"turbulence": model}, gas | {"viscosity_ratio": 20}),
        "sst": (VISCOUS | {"turbulence": model}, gas | {"viscosity_ratio": 20, "turbulence_intensity": 0.1}),
        "shallow_water": ({"name": model, "bed": f"6 * {lobes}"}, {"level": 0.5, "velocity": velocity}),
        "transport": (scalar, {"concentration": lobes}),
    }
    return {
        "model": models[model][0],
        "initial": models[model][1],
        "boundaries": {"default": "slip_wall" if model == "euler" else "wall"},
        "time": {"steps": 30},
    }


# Each has several tiles on any back end.
MESHES = {
    "polygons": (2, lambda folder: dual(folder, 2, 30)),
    "polyhedra": (3, lambda folder: dual(folder, 3, 8)),
    "hanging": (3, lambda folder: hanging(folder, 3, 6)),
    "rings": (2, lambda folder: dual(folder, 2, 30) | {"axisymmetric": True}),
    "flat_sector": (2, lambda folder: annulus(folder, "triangle", 5, around=20, radial=20)),
    "sector": (3, lambda folder: annulus(folder, "hex", 5, around=12, radial=16, hub=0)),
    "thin_sector": (3, lambda folder: annulus(folder, "hex", 40, around=1, radial=100)),
}
WAYS = {
    "explicit": {"time": {"steps": 6}},
    "first_order": {"time": {"steps": 6}, "numerics": {"order": 1}},
    "implicit": {"time": {"steady": True, "steps": 2}},
    "bdf2": {"time": {"steps": 2, "dt": 0.01}, "numerics": {"integrator": "bdf2"}},
}
FURTHER_WAYS = {
    "hancock": {"time": {"steps": 6}, "numerics": {"integrator": "hancock"}},
    "single": {"time": {"steps": 6}, "numerics": {"precision": "single"}},
}


def list_cases():
    """Every mesh meets every model and every way through time."""
    for turn, (mesh, (axes, _)) in enumerate(MESHES.items()):
        yield from (f"{mesh}-{gas}-{way}" for gas, way in zip(GASES, np.roll(list(WAYS), turn), strict=True))
        yield f"{mesh}-transport-explicit"
        if axes == 2 and mesh != "rings":
            yield f"{mesh}-shallow_water-explicit"
            yield f"{mesh}-shallow_water-single"
        yield f"{mesh}-euler-hancock"
        yield f"{mesh}-{GASES[turn % len(GASES)]}-single"


def nozzle(folder, shape):
    """Axisymmetric, with a shock at about Mach 2."""

    def place(at):
        x = 2 * at[:, 0] - 1
        return np.column_stack([x, 0.1 * np.sqrt(1 + 1.5 * x**2) * at[:, 1]])

    path = write_mesh(folder / "nozzle.su2", shape, (80, 16), place, np.random.default_rng(0))
    return {
        "mesh": {"file": path, "axisymmetric": True},
        "model": "euler",
        "initial": {"pressure": 1e5, "temperature": 300},
        "boundaries": {
            "xmin": {"type": "inlet", "total_pressure": 1e6, "total_temperature": 300},
            "xmax": {"type": "outlet", "pressure": 7e5},
            "ymax": "slip_wall",
        },
        "time": {"steady": True, "steps": 40},
    }


MESH_CASES = [*list_cases(), "nozzle"]


def mesh_case(folder, name):
    """Its deck, and the status that it ends with."""
    if name == "nozzle":
        return nozzle(folder, "triangle") | {"time": {"steady": True, "steps": 3}}, 1
    mesh, model, way = name.split("-")
    axes, make = MESHES[mesh]
    return swirl(model, axes, 5) | (WAYS | FURTHER_WAYS)[way] | {"mesh": make(folder)}, int(way == "implicit")
