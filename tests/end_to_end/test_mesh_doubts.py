"""What a mesh file leaves in doubt is refused, and each way out that the message names does what it says."""

import h5py
import numpy as np
import pytest


def put_node(parent, name, label, data=None):
    """As the CGNS standard maps a node to HDF5."""
    values = np.frombuffer(data.encode(), "i1") if isinstance(data, str) else np.asarray(data)
    code = {"i1": "C1", "i8": "I8", "f8": "R8"}.get(values.dtype.str[1:], "MT")
    group = parent.create_group(name, track_order=True) if name != "HDF5 MotherNode" else parent
    for key, text, size in (("name", name, 33), ("label", label, 33), ("type", code, 3)):
        group.attrs[key] = np.array(text, f"S{size}")
    if code != "MT":
        group[" data"] = values
    return group


def two_blocks(folder, interface=False, rise=0.0, conditions=()):
    """Of 4 by 2 unit squares each, which touch along x = 4. A condition is (block, name, type, range)."""
    with h5py.File(folder / "m.cgns", "w", track_order=True) as file:
        put_node(file, "HDF5 MotherNode", "Root Node of HDF5 File")
        file[" format"] = np.frombuffer(b"IEEE_LITTLE_32\0", "i1")
        put_node(file, "CGNSLibraryVersion", "CGNSLibraryVersion_t", [3.4])
        base = put_node(file, "Base", "CGNSBase_t", [2, 3])
        for left, block in ((0, "a"), (4, "b")):
            zone = put_node(base, block, "Zone_t", [[5, 3], [4, 2], [0, 0]])
            grid = put_node(zone, "GridCoordinates", "GridCoordinates_t")
            x, y = np.meshgrid(left + np.arange(5.0), np.arange(3.0))
            for axis, values in zip("XYZ", (x, y, rise * x), strict=True):
                put_node(grid, f"Coordinate{axis}", "DataArray_t", values)
            listed = put_node(zone, "ZoneBC", "ZoneBC_t")
            for name, kind, span in (rest for owner, *rest in conditions if owner == block):
                put_node(put_node(listed, name, "BC_t", kind), "PointRange", "IndexRange_t", span)
        if interface:
            joints = put_node(base["a"], "ZoneGridConnectivity", "ZoneGridConnectivity_t")
            joint = put_node(joints, "joint", "GridConnectivity1to1_t", "b")
            put_node(joint, "PointRange", "IndexRange_t", [[5, 1], [5, 3]])
            put_node(joint, "PointRangeDonor", "IndexRange_t", [[1, 1], [1, 3]])
    return "m.cgns"


def tube(file, mesh=None, **boundaries):
    """A shock tube whose membrane is at x = 4."""
    return {
        "mesh": {"file": file, **(mesh or {})},
        "model": {"name": "euler"},
        "initial": {"density": 1, "pressure": "if(x < 4, 2, 1)"},
        "boundaries": {"default": "slip_wall", **boundaries},
        "time": {"steps": 3},
    }


def refusal(faceflux, deck):
    return faceflux.run(deck, status=2).process.stderr


def flows(faceflux, deck):
    return np.abs(faceflux.run(deck).frame()["velocity"]).max() > 1e-10


SEAM = ("a", "plate", "BCWall", [[5, 1], [5, 3]])
INSIDE = {
    "unrecorded_joints": ({}, "where zones touch with no interface or condition"),
    "plate": ({"interface": True, "conditions": [SEAM]}, "the file gives them a boundary's type"),
}


@pytest.mark.parametrize("name", INSIDE)
def test_faces_that_may_be_a_thin_wall_are_open_or_closed_as_the_deck_says(faceflux, name):
    file = two_blocks(faceflux.folder, **INSIDE[name][0])
    told = refusal(faceflux, tube(file))
    assert f"m.cgns: the 2 faces of '{name}'" in told and INSIDE[name][1] in told and "`mesh.open`" in told
    assert "`mesh.open`" in faceflux("check", file).stdout
    assert flows(faceflux, tube(file, {"open": name}))
    assert flows(faceflux, tube(file, {"open": name, "refine": 1}))
    assert not flows(faceflux, tube(file, **{name: "slip_wall"}))
    assert "keep one of the two" in refusal(faceflux, tube(file, {"open": [name]}, **{name: "slip_wall"}))
    assert f"did you mean '{name}'" in refusal(faceflux, tube(file, {"open": [name + "s"]}))


def test_opened_joints_give_the_flow_of_recorded_ones(faceflux):
    opened = faceflux.run(tube(two_blocks(faceflux.folder), {"open": "unrecorded_joints"}))
    assert not any("between two cells" in warning for warning in opened.summary["warnings"])
    file = two_blocks(faceflux.folder, interface=True)
    faceflux.run(tube(file)).assert_same_bits(opened)
    assert "leave `open` out" in refusal(faceflux, tube(file, {"open": "unrecorded_joints"}))


def test_a_tilted_plane_is_taken_in_plan_only_for_a_flood(faceflux):
    deck = tube(two_blocks(faceflux.folder, interface=True, rise=0.5))
    assert "m.cgns: /Base: this 2D mesh is not level" in refusal(faceflux, deck)
    flood = {"model": {"name": "shallow_water"}, "initial": {"level": 9}, "boundaries": {"default": "wall"}}
    assert faceflux.run(deck | flood).frame()["depth"].sum() == pytest.approx(16 * (9 - 2))


def split_name(folder):
    ends = [("a", "end", "BCWall", [[1, 1], [1, 3]]), ("b", "end", "BCOutflow", [[5, 1], [5, 3]])]
    return two_blocks(folder, interface=True, conditions=ends)


# Two squares side by side.
FLUENT = """(2 2)(10 (1 1 6 1 2)(0 0 4 0 8 0 0 1 4 1 8 1))(12 (2 1 1 1 3))(12 (3 2 2 1 3))
(13 (4 1 1 2 2)(2 5 1 2))(13 (5 2 3 3 2)(1 2 1 0 2 3 2 0))(13 (6 4 5 3 2)(6 5 2 0 5 4 1 0))
(13 (7 6 6 3 2)(4 1 1 0))(13 (8 7 7 3 2)(3 6 2 0))(45 (2 fluid air)())(45 (3 fluid block)())
(45 (4 interior seam)())(45 (5 wall floor)())(45 (6 wall top)())(45 (7 wall left)())(45 (8 wall right)())"""


def fluent(old, new):
    def write(folder):
        (folder / "m.msh").write_text(FLUENT.replace(old, new))
        return "m.msh"

    return write


def foam(kinds):
    """One cube, whose sides across x, y and z have these types."""

    def write(folder):
        patches = (f"{'xyz'[i]} {{type {it}; nFaces 2; startFace {2 * i};}}" for i, it in enumerate(kinds))
        files = {
            "points": "8((0 0 0)(1 0 0)(1 1 0)(0 1 0)(0 0 1)(1 0 1)(1 1 1)(0 1 1))",
            "faces": "6(4(0 4 7 3) 4(1 2 6 5) 4(0 1 5 4) 4(3 7 6 2) 4(0 3 2 1) 4(4 5 6 7))",
            "owner": "6(0 0 0 0 0 0)",
            "neighbour": "0()",
            "boundary": f"3({' '.join(patches)})",
        }
        (folder / "polyMesh").mkdir()
        for name, text in files.items():
            (folder / "polyMesh" / name).write_text(text)
        return "polyMesh"

    return write


NO_PLAIN_BOUNDARY = {
    "has another type elsewhere": (split_name, "end_BCOutflow"),
    "where it meets cells that are left out": (fluent("fluid block", "dead block"), "seam"),
    "the file gives it no partner": (fluent("wall left", "periodic left"), "left"),
    "is a mappedWall": (foam(["mappedWall", "wall", "empty"]), "x"),
    "the unknown type novel": (foam(["novel", "wall", "empty"]), "x"),
    "empty along a second direction": (foam(["wall", "empty", "empty"]), "y"),
}


@pytest.mark.parametrize("cause", NO_PLAIN_BOUNDARY)
def test_default_does_not_cover_a_boundary_that_is_no_plain_one(faceflux, cause):
    write, name = NO_PLAIN_BOUNDARY[cause]
    file = write(faceflux.folder)
    told = refusal(faceflux, tube(file))
    assert f"{file}: " in told and cause in told and f"Give '{name}' an entry of its own" in told
    assert cause in faceflux("check", file).stdout
    faceflux.run(tube(file, **{name: "slip_wall"}))


def test_the_deck_may_pair_a_lone_periodic_side(faceflux):
    file = fluent("wall left", "periodic left")(faceflux.folder)
    report = faceflux.report(tube(file, {"periodic": [["left", "right"]]}))
    assert report["boundaries"].keys() == {"floor", "top"}


def test_an_axis_off_y_0_makes_a_plane_flow_only_if_the_deck_says_so(faceflux):
    file = fluent("wall top", "axis top")(faceflux.folder)
    told = refusal(faceflux, tube(file))
    assert "m.msh: the axis 'top' does not lie along y = 0" in told and "`mesh.axisymmetric: false`" in told
    assert flows(faceflux, tube(file, {"axisymmetric": False}))
