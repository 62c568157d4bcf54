"""CGNS trees in the stream of mesh/readers/cgns/tree.h. A node is (name, label, data, *children)."""

import struct

EMPTY, TEXT, INTEGERS, FLOATS, END = 0, 1, 2, 3, 6


def packed(node, depth=1):
    name, label, data, *children = node
    if isinstance(data, str):
        kind, body = TEXT if data else EMPTY, data.encode()
    else:
        kind, code = (FLOATS, "f") if isinstance(data[0], float) else (INTEGERS, "i")
        body = struct.pack(f"={len(data)}{code}", *data)
    head = struct.pack("=HHi", depth, kind, len(data)) + f"{name}\0{label}\0".encode()
    return head + body + b"".join(packed(child, depth + 1) for child in children)


def stream(dimension, *children):
    return packed(("B", "CGNSBase_t", [dimension, 3], *children)) + struct.pack("=HHi", 1, END, 0)


def zone(name, sizes, *children, left=0.0, layers=2):
    points = [(left + x, float(y), float(z)) for z in range(layers) for y in (0, 1) for x in (0, 1, 2)]
    arrays = [
        (f"Coordinate{axis}", "", values)
        for axis, values in zip("XYZ", zip(*points, strict=True), strict=True)
    ]
    kind = ("", "ZoneType_t", "Unstructured" if len(sizes) == 3 else "Structured")
    return (name, "Zone_t", sizes, kind, ("GridCoordinates", "", "", *arrays), *children)


def section(kind, first, last, values, *children):
    arrays = ("ElementRange", "", [first, last]), ("ElementConnectivity", "", values)
    return (f"s{first}", "Elements_t", [kind, 0], *arrays, *children)


def conditions(*patches):
    nodes = [
        (f"c{i}", "BC_t", kind, ("", "GridLocation_t", location), (form, "", values))
        for i, (kind, location, form, values) in enumerate(patches)
    ]
    return ("", "ZoneBC_t", "", *nodes)


def interface(donor, form, ours, theirs, *children):
    sides = (form, "", ours), (form + "Donor", "", theirs)
    return ("", "ZoneGridConnectivity_t", "", ("i", "GridConnectivity1to1_t", donor, *sides, *children))


def trees():
    block, cells = [3, 2, 2, 2, 1, 1, 0, 0, 0], [12, 2, 0]
    low, high = [1, 1, 1, 1, 2, 2], [3, 1, 1, 3, 2, 2]
    shift = ("", "GridConnectivityProperty_t", "", ("", "Periodic_t", "", ("Translation", "", [2.0, 0, 0])))
    sides = conditions(
        ("BCDegenerateLine", "Vertex", "PointRange", [1, 1, 1, 3, 1, 2]),
        ("BCWall", "FaceCenter", "PointList", [1, 2, 1, 2, 2, 1]),
    )
    mixed = section(20, 1, 3, [17, 1, 2, 5, 4, 7, 8, 11, 10, 14, 2, 3, 6, 8, 9, 12, 7, 1, 4, 10, 7])
    lists = conditions(
        ("BCWall", "Vertex", "PointRange", [1, 12]),
        ("BCInflow", "Vertex", "PointList", [1, 2, 4, 5]),
        ("BCOutflow", "CellCenter", "ElementRange", [2, 3]),
    )
    corners = [1, 2, 5, 4, 7, 8, 11, 10, 1, 2, 8, 7, 4, 5, 11, 10, 1, 4, 10, 7, 2, 3, 6, 5]
    corners += [8, 9, 12, 11, 2, 3, 9, 8, 5, 6, 12, 11, 3, 6, 12, 9, 2, 5, 11, 8]
    offsets = ("ElementStartOffset", "", list(range(0, 45, 4)))
    parents = ("ParentElements", "", [1] * 5 + [2] * 5 + [1] + [0] * 10 + [2])
    axis = ("", "Axisymmetry_t", "", ("AxisymmetryAxisVector", "", [0.0, 1]))
    joint = interface("b", "PointRange", high, low, ("Transform", "", [1, 2, 3]))
    return [
        stream(3, zone("a", block, joint, sides), zone("b", block, left=2.0)),
        stream(3, zone("a", block, interface("a", "PointRange", low, high, shift))),
        stream(3, zone("a", [12, 2, 0], mixed, lists)),
        stream(
            3,
            zone(
                "a",
                cells,
                section(22, 1, 11, corners, offsets),
                section(23, 12, 13, [5, 1, 2, 3, 4, 5, 5, 6, 7, 8, 9, -10]),
            ),
        ),
        stream(
            3,
            zone(
                "a",
                cells,
                section(7, 1, 11, corners, parents),
                interface("b", "PointList", [3, 6, 9, 12], [1, 4, 7, 10]),
            ),
            zone("b", cells, mixed, left=2.0),
        ),
        stream(2, axis, zone("a", [6, 2, 0], section(22, 1, 2, [5, 1, 2, 6, 5, 4, 3, 2, 3, 6]), layers=1)),
        stream(2, zone("a", [3, 2, 2, 1, 0, 0], layers=1), zone("b", [3, 2, 2, 1, 0, 0], left=2.0, layers=1)),
    ]
