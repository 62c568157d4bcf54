"""Polygons and polyhedra in the unit square or cube: the duals of simplices, as mesh generators make them."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faceflux.files import Array

SIDES = ["xmin", "xmax", "ymin", "ymax", "zmin", "zmax"]


@dataclass
class FaceMesh:
    """Faces are wound out of their owners. One on side n has the neighbour -1 - n, and those come last."""

    points: Array
    starts: Array
    nodes: Array
    owners: Array
    neighbours: Array

    def moved(self, place: Callable[[Array], Array]) -> "FaceMesh":
        return FaceMesh(place(self.points), self.starts, self.nodes, self.owners, self.neighbours)


def grid_simplices(axes: int, cells: int, jitter: float = 0.0) -> tuple[Array, Array]:
    """Each square or cube, cut around its main diagonal. Opposite sides are jittered alike."""
    index = np.stack(np.meshgrid(*[np.arange(cells + 1)] * axes, indexing="ij"), axis=-1)
    shift = np.random.default_rng(cells).random((cells,) * axes + (axes,)) - 0.5
    shift = np.pad(shift, [(0, 1)] * axes + [(0, 0)], mode="wrap") * (index % cells > 0)
    number = np.arange((cells + 1) ** axes).reshape(index.shape[:-1])
    first, strides = number[(slice(cells),) * axes].ravel(), (cells + 1) ** np.arange(axes)
    ways = np.array([np.cumsum([0, *order]) for order in itertools.permutations(strides)])
    simplices = (first[:, None, None] + ways).reshape(-1, axes + 1)
    return ((index + jitter * shift) / cells).reshape(-1, axes), simplices


def parts_of(simplices: Array, size: int) -> Array:
    """Each simplex's edges or facets, as [simplex, part, node] with the nodes ascending."""
    return np.sort(simplices, axis=1)[:, list(itertools.combinations(range(simplices.shape[1]), size))]


def turn_order(faces: Array, arms: Array, normals: Array) -> Array:
    """Sorts corners by face, then about its normal. One with no arm goes opposite the others."""
    sums = np.stack([np.bincount(faces, arms[:, axis]) for axis in range(arms.shape[1])], axis=1)
    arms = np.where(np.abs(arms).sum(axis=1, keepdims=True) > 1e-14, arms, -sums[faces])
    if arms.shape[1] == 2:
        return np.asarray(np.lexsort((normals[:, 0] * arms[:, 1] - normals[:, 1] * arms[:, 0], faces)))
    across = np.cross(normals, [0.31, 0.57, 0.76])
    angles = np.arctan2((arms * np.cross(normals, across)).sum(1), (arms * across).sum(1))
    return np.asarray(np.lexsort((angles, faces)))


def dual_of(points: Array, simplices: Array) -> FaceMesh:
    """A cell for each node, and a face for each edge. Corners are the centres of the simplices, of the facets
    on the sides, of the edges along the cube's own, and the cube's corners."""
    axes, count = points.shape[1], len(points)
    on_side = np.stack([np.abs(points[:, side // 2] - side % 2) < 1e-9 for side in range(2 * axes)], axis=1)
    corners, rows = np.empty((0, axes)), []
    for size in range(axes + 1, 0, -1):
        parts = parts_of(simplices, size).reshape(-1, size)
        parts = parts[on_side[parts].all(axis=1).sum(axis=1) == axes + 1 - size]
        parts = parts if size > axes else np.unique(parts, axis=0)
        numbers = len(corners) + np.arange(len(parts))
        corners = np.concatenate([corners, points[parts].mean(axis=1)])
        for first, second in itertools.combinations(parts.T, 2):
            rows.append(np.stack([first, second, numbers]))
        part, side = np.nonzero(on_side[parts].all(axis=1))
        rows += [np.stack([node[part], -1 - side, numbers[part]]) for node in parts.T]
    owner, neighbour, corner = np.concatenate(rows, axis=1)
    is_inner = neighbour >= 0
    key = np.where(is_inner, owner * count + neighbour, (count - neighbour) * count + owner)
    _, firsts, face = np.unique(key, return_index=True, return_inverse=True)
    outwards = np.kron(np.eye(axes), [[-1], [1]])[np.where(is_inner, 0, -1 - neighbour)]
    way = np.where(is_inner[:, None], points[np.maximum(neighbour, 0)] - points[owner], 0)
    normal = np.where(is_inner[:, None], way, outwards)
    normal /= np.linalg.norm(normal, axis=1, keepdims=True)
    order = turn_order(face, corners[corner] - points[owner] - way / 2, normal)
    starts = np.concatenate([[0], np.cumsum(np.bincount(face))])
    return FaceMesh(corners, starts, corner[order], owner[firsts], neighbour[firsts])


def write_fluent(path: Path, mesh: FaceMesh) -> Path:
    """In 2D, as text."""
    lines = ["(2 2)", f"(10 (1 1 {len(mesh.points):x} 1 2)(", *(f"{x} {y}" for x, y in mesh.points.tolist())]
    lines += ["))", f"(12 (2 1 {mesh.owners.max() + 1:x} 1 7))", "(45 (2 fluid gas)())"]
    for zone, name in enumerate(["interior", *SIDES[:4]]):
        faces = np.nonzero(np.minimum(mesh.neighbours, 0) == -zone)[0]
        lines.append(f"(13 ({3 + zone:x} {faces[0] + 1:x} {faces[-1] + 1:x} {3 if zone else 2} 2)(")
        numbers = [*mesh.nodes.reshape(-1, 2)[faces].T, mesh.owners[faces], mesh.neighbours[faces].clip(-1)]
        lines += [" ".join(f"{number + 1:x}" for number in row) for row in np.transpose(numbers)]
        lines += ["))", f"(45 ({3 + zone} {'wall' if zone else 'interior'} {name})())"]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n", encoding="ascii")
    return path.resolve()


def write_openfoam(folder: Path, mesh: FaceMesh) -> Path:
    """In 3D, as a binary polyMesh."""

    def write(name: str, kind: str, content: bytes) -> None:
        header = f"FoamFile {{version 2.0; format binary; class {kind}; object {name};}}\n"
        (folder / name).write_bytes(header.encode() + content)

    def listed(values: Array) -> bytes:
        raw = values.astype("<f8" if values.ndim == 2 else "<i4").tobytes()
        return b"%d\n(%b)\n" % (len(values), raw)

    folder.mkdir(parents=True, exist_ok=True)
    write("points", "vectorField", listed(mesh.points))
    write("faces", "faceCompactList", listed(mesh.starts) + listed(mesh.nodes))
    write("owner", "labelList", listed(mesh.owners))
    write("neighbour", "labelList", listed(mesh.neighbours[mesh.neighbours >= 0]))
    on_sides = [np.nonzero(mesh.neighbours == -1 - side)[0] for side in range(len(SIDES))]
    patches = [
        f"{name} {{type patch; nFaces {len(faces)}; startFace {faces[0]};}}\n"
        for name, faces in zip(SIDES, on_sides, strict=True)
    ]
    write("boundary", "polyBoundaryMesh", f"6\n(\n{''.join(patches)})\n".encode())
    return folder.resolve()


def write_faces(stem: Path, mesh: FaceMesh) -> Path:
    if mesh.points.shape[1] == 2:
        return write_fluent(stem.with_suffix(".msh"), mesh)
    return write_openfoam(stem / "polyMesh", mesh)
