"""Writes the seeds of each fuzz target into FOLDER/TARGET. A target has one function in SEEDS."""

import struct
import sys
from pathlib import Path

import cgns_seeds
import openfoam_seeds
from fluent_seeds import fluent_files

SU2 = """% a square
NDIME= 2
NELEM= 2
5 0 1 2 0
5 0 2 3 1
NPOIN= 4 4
0 0 0
1.0e0 0 1
1 1 2
0 1 3
NMARK= 2
MARKER_TAG= left
MARKER_ELEMS= 1
3 0 3
MARKER_TAG= right
MARKER_ELEMS= 1
3 1 2
"""

POINTS = [(x, y, z) for z in (0, 1) for x, y in [(0, 0), (1, 0), (1, 1), (0, 1)]]
POINTS += [(0.5, 0.5, 2), (2, 0, 0), (2, 0, 1), (2, 0.5, 2)]
# Dimension, Gmsh's type and nodes: two faces of a hexahedron, then one cell of each solid shape.
ELEMENTS = [
    (2, 3, [1, 2, 6, 5]),
    (2, 3, [4, 3, 7, 8]),
    (3, 5, [1, 2, 3, 4, 5, 6, 7, 8]),
    (3, 7, [5, 6, 7, 8, 9]),
    (3, 6, [2, 10, 3, 6, 11, 7]),
    (3, 4, [6, 11, 7, 12]),
]


def gmsh_file(version, order):
    """`order` is struct's mark of byte order, or None for text."""

    def record(layout, *values):
        if order:
            return struct.pack(order + layout, *values)
        return (" ".join(map(str, values)) + "\n").encode()

    def section(name, *records):
        return f"${name}\n".encode() + b"".join(records) + f"\n$End{name}\n".encode()

    tag, is_new = ("Q", True) if version == "4.1" else ("i", False)

    def header(blocks, total):
        return record("4Q", blocks, total, 1, total) if is_new else record("2Q", blocks, total)

    def block(dimension, entity, kind, count):
        return record("3iQ", *((dimension, entity) if is_new else (entity, dimension)), kind, count)

    numbered = list(enumerate(ELEMENTS, 1))
    nodes = [record("i3d", i, *point) for i, point in enumerate(POINTS, 1)]
    file = section(
        "MeshFormat", f"{version} {int(bool(order))} 8\n".encode(), record("i", 1) if order else b""
    )
    file += section("PhysicalNames", b'2\n2 1 "front"\n3 3 "cube"')
    if version == "2.2":
        elements = [
            record(f"{5 + len(corners)}i", *((kind, 1, 1, i) if order else (i, kind, 1)), i, *corners)
            for i, (_, kind, corners) in numbered
        ]
        return file + section("Nodes", b"12\n", *nodes) + section("Elements", b"6\n", *elements)
    entities = [record("i6dQiQ", i, 0, 0, 0, 2, 1, 2, 1, i, 0) for i, _ in numbered]
    if is_new:
        nodes = [record("12Q", *range(1, 13)), *(record("3d", *point) for point in POINTS)]
    elements = [
        block(dimension, i, kind, 1) + record(f"{1 + len(corners)}{tag}", i, *corners)
        for i, (dimension, kind, corners) in numbered
    ]
    file += section("Entities", record("4Q", 0, 0, 2, 4), *entities)
    file += section("PartitionedEntities", record("6Q", 1, 0, 0, 0, 0, 0))
    file += section("Nodes", header(1, 12), block(3, 3, 0, 12), *nodes)
    return file + section("Elements", header(6, 6), *elements)


def encoded(*texts):
    """Each text as it is and as Windows saves it, and the first in UTF-16."""
    windows = [text.replace("\n", "\r\n").encode("utf-8-sig") for text in texts]
    return [*(text.encode() for text in texts), *windows, texts[0].encode("utf-16")]


def meshes():
    zones = f"NZONE= 2\nIZONE= 1\n{SU2}IZONE= 2\n{SU2}FFD_NBOX= 1\n0 0\n"
    files = [gmsh_file(version, order) for version in ("2.2", "4", "4.1") for order in (None, "<", ">")]
    return encoded(SU2, zones) + files


def tables():
    return encoded(
        "A title\ntime (h),Q\n#,m³/s\n0,1.5\n\n1,2e3\nTotal,3\n",
        'Datum;Zeit;"Q"\n31.12.99;23:00;1.234,5\n01.01.00;00:00:30;−2\n',
        "date a Q\n1/2/2024 11:00 PM 1 2\n1/13/2024 1:00 AM 3 4\n",
        "2024-02-29T23:00:00.5+01:00\t1\nMar 1, 2024 12:00\t2\n",
        "Flows in l/s\nYear,Month,Day,Hour,Q (cfs)\n2024,2,2,0,1\n2024,2,1,23,2\n",
        "No  date        rain (mm/5min)\n1  13Feb2024 0100  1\n2  13Feb2024 0200  2\n",
        ",t,Q\n0,20240131,1\n1,20240201,2\n",
    )


def ratings():
    return encoded(
        "A title\nStage (m),Q\nm,m³/s\n0,0\n\n1.5,2e3\nA note\n",
        "row;Flow;Level\n1;1.234,5;3,5\n2;0;−2\n",
        "0 0\n1 40\n",
    )


def polygons():
    return encoded(
        "id,x,y\na,0,0\na,4,0\na,0,4\na,0,0\na,1,1\na,2,1\na,1,2\nb,5,5\nb,6,5.5\nb,5,6\n",
        "0 0\n1,5 0\n0 1\n",
        'WKT,n\n"MULTIPOLYGON (((0 0,4 0,0 4),(1 1,2 1,1 2)),((5 5,6 5,5 6)))",1\n',
        '{"type":"FeatureCollection","features":[{"type":"Feature","geometry":'
        '{"type":"MultiPolygon","coordinates":[[[[0,0],[4,0],[0,4],[0,0]]]]}}]}',
    )


GAS_DECK = """\
title: "Duct"
mesh: {box: {cells: [3, 2], from: [0, 0], to: [3, 2], shape: triangle, jitter: 0.1}, scale: 1, periodic: []}
model: {name: navier_stokes, viscosity: {reynolds: 40}, body_force: [0, -1]}
constants: {a: 1, b: 2 * a}
initial: {pressure: 1, temperature: b, mach: 0.5, angle_of_attack: 2}
boundaries:
  xmin: &in {type: inflow, density: "if(y < a, 1, 2)", until: 1, then: outflow}
  xmax: {<<: *in, velocity: [t, 0, 0]}
  vent: {where: y == 0 && x > 1, type: outlet, pressure: 1}
  default: wall
numerics: {order: 1, flux: roe, low_mach: yes}
time: {steady: {forces: 1e-3}}
monitors:
  f: {type: force, boundaries: [ymax], reference: {velocity: 2}}
  e: {type: error, field: velocity_x, exact: x}
  m: {type: average, along: x}
"""

WATER_DECK = """\
mesh: {box: {cells: [3, 2]}, periodic: [[xmin, xmax]]}
model:
  name: shallow_water
  bed: {value: mesh, patches: [{where: x < 0.5, add: 1}, {where: y > 0.5, set: 2}]}
initial: {level: 1}
boundaries: {default: wall, ymin: {type: level, level: {table: [[0, 1], [1, 2]], scale: 2}}}
sources: {r: {type: rain, rate: t, where: x > 0}}
time: {end: 1, dt: 0.1}
output: {interval: 0.5, fields: depth, maps: {fields: [max_depth], format: asc}}
monitors: {p: {type: probe, at: [0.1, 0.1]}, q: flux, i: {type: integral, where: y < 1}}
"""


def decks():
    with_setting = WATER_DECK + "\finitial.level.patches=[{where: x > 0, set: 1}]"
    return [deck.encode() for deck in (GAS_DECK, WATER_DECK, with_setting)]


def formulas():
    return [
        b"if(0 < x && x <= a, sin(2*pi*t)^2, -1.5e-3) + max(y, z, sine)",
        b"x == 1 || y != 2 ? atan2(y, x) : mod(t, .5) / (a - 1)",
    ]


def histories():
    return [b'step,time,"a,""b"""\n0,0,1e-3\n1,0.5,nan\n2,1']


def cases():
    return encoded(
        "initial.mach=0.1:0.8:0.05,-1e3:1e3:250,3:1",
        "a=[1, 0],{b: 'c,d'},max(1, 2),\"e\"",
        'A title\n\nname;initial.mach;initial.velocity;notes\none;0,5;"[1, 0]";\n# two\nthree;1.234,5;x\n',
        "model.gamma mesh\n1.4 a.msh\n",
    )


SEEDS = {
    "cases": cases,
    "cgns": cgns_seeds.trees,
    "deck": decks,
    "fluent": fluent_files,
    "formula": formulas,
    "history": histories,
    "mesh": meshes,
    "openfoam": openfoam_seeds.cases,
    "polygons": polygons,
    "rating": ratings,
    "table": tables,
}

if __name__ == "__main__":
    for target, make in SEEDS.items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(make()):
            (folder / str(number)).write_bytes(seed)
