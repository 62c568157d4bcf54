"""Which way lift and the angle of attack point, above all on a 3D mesh that stands for a 2D one."""

import shutil
import subprocess

import numpy as np
import pytest
from gas_theory import GAMMA

ANGLE = np.radians(-5)
STREAM = [2 * float(np.cos(ANGLE)), 2 * float(np.sin(ANGLE))]
TILTED = np.array([[1, 0, 0], [0, 0.8, 0.6], [0, -0.6, 0.8]])  # rows: where x, y and z go


def shock_cp(mach=2):
    """Behind the weak oblique shock that turns the stream by the angle, from the theta-beta-M relation."""
    wave = np.linspace(np.arcsin(1 / mach), 1, 10001)
    excess = (mach * np.sin(wave)) ** 2 - 1
    turn = np.arctan(2 / np.tan(wave) * excess / (mach**2 * (GAMMA + np.cos(2 * wave)) + 2))
    return 4 * np.interp(-ANGLE, turn, excess) / ((GAMMA + 1) * mach**2)


def box(cells, **more):
    return {"box": {"cells": cells, **more}}


def plate(mesh, up="y", span="z", sides="symmetry"):
    """A unit plate on the mesh's floor, from the origin, which a stream at Mach 2 meets from above."""
    deck = {
        "mesh": mesh,
        "model": "euler",
        "initial": {"mach": 2, "angle_of_attack": -5, "pressure": 1, "density": GAMMA},
        "boundaries": {f"{up}min": "slip_wall", "default": "farfield"},
        "time": {"end": 1.5},
        "output": {"every": 0},
        "monitors": {"plate": {"type": "force", "boundaries": [f"{up}min"]}},
    }
    if sides == "periodic":
        mesh["periodic"] = [[f"{span}min", f"{span}max"]]
    else:
        deck["boundaries"] |= {f"{span}min": sides, f"{span}max": sides}
    return deck


def extruded(faceflux, axes, n=16):
    """The unit cube as one layer of prisms along z, then turned so that its axes are the rows of `axes`."""

    def at(i, j, k):
        return (k * (n + 1) + j) * (n + 1) + i

    def element(kind, corners):
        return " ".join(map(str, [kind, *(at(*corner) for corner in corners)]))

    def wall(a, b):
        return element(9, [(*a, 0), (*b, 0), (*b, 1), (*a, 1)])

    triangles = [[(i, j), (i + di, j + 1 - di), (i + 1, j + 1)] for i, j, di in np.ndindex(n, n, 2)]
    prisms = [element(13, [(*corner, k) for k in (0, 1) for corner in corners]) for corners in triangles]
    points = [" ".join(map(str, [i / n, j / n, k] @ axes)) for k, j, i in np.ndindex(2, n + 1, n + 1)]
    markers = {"ymin": [wall((i, 0), (i + 1, 0)) for i in range(n)]}
    for k, name in enumerate(["zmin", "zmax"]):
        markers[name] = [element(5, [(*corner, k) for corner in corners]) for corners in triangles]
    text = ["NDIME= 3", f"NELEM= {len(prisms)}", *prisms, f"NPOIN= {len(points)}", *points, "NMARK= 3"]
    for name, faces in markers.items():
        text += [f"MARKER_TAG= {name}", f"MARKER_ELEMS= {len(faces)}", *faces]
    (faceflux.folder / "prisms.su2").write_text("\n".join(text) + "\n")
    return {"file": "prisms.su2"}


def assert_coefficients_of_the_2d_plate(results):
    """The pressure pushes the plate down at its middle, which raises its nose."""
    cl, cd, cm = (results.history[f"plate.{name}"][-1] for name in ("cl", "cd", "cm"))
    exact = shock_cp() * np.array([-np.cos(ANGLE), -np.sin(ANGLE), 0.5])
    assert [cl, cd, cm] == pytest.approx(exact, rel=0.03)


def start(faceflux, deck):
    """The direction of the initial stream."""
    velocity = faceflux.run(deck | {"time": {"steps": 0}}).frame()["velocity"][0]
    return velocity / np.linalg.norm(velocity)


@pytest.mark.parametrize(
    ("mesh", "up", "span", "sides"),
    [
        (box([16, 16, 1]), "y", "z", "symmetry"),
        (box([16, 16, 1]), "y", "z", "slip_wall"),
        (box([16, 16, 1], jitter=0.2), "y", "z", "periodic"),
        (box([16, 16, 1], shape="tet"), "y", "z", "symmetry"),
        (box([2, 2, 1]) | {"refine": 3}, "y", "z", "slip_wall"),
        (box([16, 16, 5]), "y", "z", "symmetry"),
        (box([16, 1, 16]), "z", "y", "symmetry"),
        (box([12, 6, 12]), "z", "y", "slip_wall"),
    ],
    ids=str,
)
def test_a_plate_has_its_2d_coefficients_on_a_3d_mesh(faceflux, mesh, up, span, sides):
    assert_coefficients_of_the_2d_plate(faceflux.run(plate(mesh, up, span, sides)))


@pytest.mark.parametrize("sides", ["symmetry", "periodic"])
def test_the_plane_may_be_tilted(faceflux, sides):
    assert_coefficients_of_the_2d_plate(faceflux.run(plate(extruded(faceflux, TILTED), sides=sides)))


def test_a_boundarys_own_angle_lies_in_the_plane_too(faceflux):
    deck = plate(box([16, 16, 1]))
    del deck["initial"]["angle_of_attack"]
    deck["boundaries"]["default"] = {"type": "farfield", "angle_of_attack": -5}
    deck["monitors"]["plate"]["reference"] = {"velocity": [*STREAM, 0]}
    assert_coefficients_of_the_2d_plate(faceflux.run(deck))


def test_lift_lies_in_a_plane_across_x(faceflux):
    deck = plate(box([1, 16, 16]), "z", "x")
    deck["initial"] = {"velocity": [0, *STREAM], "pressure": 1, "density": GAMMA}
    assert_coefficients_of_the_2d_plate(faceflux.run(deck))


@pytest.mark.parametrize(
    ("cells", "boundaries", "up"),
    [
        ([4, 3, 2], {"default": "farfield"}, 2),
        ([8, 8, 8], {"zmin": "slip_wall", "zmax": "slip_wall", "default": "farfield"}, 2),
        ([6, 6, 20], {"zmin": "symmetry", "zmax": "symmetry", "default": "slip_wall"}, 2),
        ([8, 1, 1], {"default": "slip_wall"}, 2),
        ([8, 1, 1], {"zmin": "symmetry", "zmax": "symmetry", "default": "farfield"}, 1),
        ([1, 8, 1], {"default": "symmetry"}, 1),
        ([8, 8, 1], {"default": "farfield"}, 1),
    ],
    ids=str,
)
def test_the_angle_turns_towards_z_unless_the_mesh_has_another_plane(faceflux, cells, boundaries, up):
    deck = plate(box(cells)) | {"boundaries": boundaries}
    assert start(faceflux, deck) == pytest.approx(STREAM @ np.eye(3)[[0, up]] / 2)


TUNNEL = """
SetFactory("OpenCASCADE");
Box(1) = {-2, -2, 0, 4, 4, 4};
BooleanDifference(3) = {Volume{1}; Delete;}{Volume{2}; Delete;};
Mesh.MeshSizeMax = 0.5;
Physical Surface("sides") = Surface In BoundingBox{-3, -3, -0.1, 3, 3, 0.1};
Physical Surface("sides") += Surface In BoundingBox{-3, -3, 3.9, 3, 3, 4.1};
Physical Surface("body") = Surface In BoundingBox{-1, -1, -1, 1, 1, 5};
Physical Volume("gas") = {3};
"""


@pytest.mark.skipif(not shutil.which("gmsh"), reason="Gmsh is not installed")
@pytest.mark.parametrize(
    ("body", "up"), [("Cylinder(2) = {0, 0, 0, 0, 0, 4, 0.7};", 1), ("Sphere(2) = {0, 0, 2, 0.7};", 2)]
)
def test_a_body_that_spans_a_tunnel_gives_it_a_plane(faceflux, body, up):
    (faceflux.folder / "tunnel.geo").write_text(TUNNEL.replace("Boolean", f"{body}\nBoolean"))
    subprocess.run(["gmsh", "-3", "tunnel.geo"], cwd=faceflux.folder, check=True, capture_output=True)
    boundaries = {"sides": "slip_wall", "body": "slip_wall", "default": "farfield"}
    deck = plate({"file": "tunnel.msh"}) | {"boundaries": boundaries, "monitors": {}}
    assert start(faceflux, deck) == pytest.approx(STREAM @ np.eye(3)[[0, up]] / 2)


def test_reference_lift_gives_the_side_of_cl_and_cm(faceflux):
    deck = plate(box([8, 8, 1])) | {"time": {"steps": 5}}
    for name, lift in {"down": [0, -1e-200, 0], "side": [0, 0, 3]}.items():
        deck["monitors"][name] = deck["monitors"]["plate"] | {"reference": {"lift": lift}}
    history = faceflux.run(deck).history
    assert history["plate.cl"][-1] < -0.05
    for column in ("cl", "cm"):
        assert history[f"down.{column}"] == pytest.approx(-history[f"plate.{column}"])
    assert not history["side.cl"].any() and np.array_equal(history["side.cd"], history["plate.cd"])


@pytest.mark.parametrize(("lift", "words"), [([0, 0, 0], "must not be 0"), ([-0.9962, 0.0872, 0], "drag")])
def test_a_lift_that_gives_no_direction_is_refused(faceflux, lift, words):
    deck = plate(box([4, 4, 1]))
    deck["monitors"]["plate"]["reference"] = {"lift": lift}
    message = faceflux.run(deck, status=2).process.stderr
    assert "deck.yaml:" in message and "reference.lift" in message and words in message


@pytest.mark.parametrize(
    ("cells", "span", "motion", "rest", "blamed"),
    [
        ([4, 4, 1], "z", {"velocity": [2, 0, 0.1]}, "farfield", "initial.velocity[2]"),
        ([4, 4, 9], "z", {"velocity": [2, 0, -0.1]}, "inflow", "initial.velocity[2]"),
        ([4, 4, 1], "z", {"velocity": [2, 0, 0.1]}, "outflow", "initial.velocity[2]"),
        ([1, 4, 4], "x", {"mach": 2}, "farfield", "initial.mach"),
        ([4, 4], "y", {"mach": 2, "angle_of_attack": 3}, "farfield", "initial.angle_of_attack"),
    ],
    ids=str,
)
def test_a_free_stream_through_two_symmetry_planes_is_refused(faceflux, cells, span, motion, rest, blamed):
    deck = plate(box(cells), span=span) | {"initial": motion | {"pressure": 1, "density": GAMMA}}
    deck["boundaries"]["default"] = rest
    message = faceflux.run(deck, status=2).process.stderr
    assert "deck.yaml:" in message and blamed in message and f"planes, '{span}min' and '{span}max'" in message


UPWARDS = {"type": "inflow", "velocity": [0.2, 2]}


@pytest.mark.parametrize(
    "boundaries",
    [
        {"default": "symmetry"},
        {"ymin": "symmetry", "default": "farfield"},
        {"xmin": "farfield", "xmax": "farfield", "default": "slip_wall"},
        {"jet": {"where": "y == 0 && x < 0.5", **UPWARDS}, "xmax": "outflow", "default": "symmetry"},
    ],
    ids=["closed box", "one plane", "walls", "jet from a plane"],
)
def test_a_stream_may_meet_a_symmetry_plane(faceflux, boundaries):
    deck = plate(box([4, 4])) | {"boundaries": boundaries}
    assert start(faceflux, deck) == pytest.approx([np.cos(ANGLE), np.sin(ANGLE), 0])


def test_a_steady_runs_coefficients_are_of_its_far_field_whatever_its_first_guess(faceflux):
    deck = plate(box([24, 24]))
    stream, deck["initial"] = deck["initial"], {"mach": 1.5, "pressure": 2, "density": 2}
    deck["boundaries"] = {"ymin": "slip_wall", "default": {"type": "farfield", **stream}}
    deck["time"] = {"steady": {"tolerance": 1e-5}}
    row = faceflux.run(deck).summary["last_row"]
    assert row["plate.cl"] == pytest.approx(-shock_cp() * np.cos(ANGLE), rel=0.02)
    assert row["plate.cd"] == pytest.approx(-shock_cp() * np.sin(ANGLE), rel=0.02)
