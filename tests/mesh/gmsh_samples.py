"""Has Gmsh save one block of every kind of cell in each of its formats, into the folder given."""

import multiprocessing
import sys
from pathlib import Path

import gmsh

# Two unit squares, of quadrilaterals and of triangles, extruded into hexahedra and prisms. A third cube of
# tetrahedra on top of the hexahedra meets them through pyramids.
SCRIPT = """
Point(1) = {0, 0, 0}; Point(2) = {0, 1, 0}; Line(1) = {1, 2};
Transfinite Curve{1} = 3;
a[] = Extrude {1, 0, 0} { Curve{1}; Layers{2}; Recombine; };
b[] = Extrude {1, 0, 0} { Curve{a[0]}; Layers{2}; };
hexes[] = Extrude {0, 0, 1} { Surface{a[1]}; Layers{2}; Recombine; };
prisms[] = Extrude {0, 0, 1} { Surface{b[1]}; Layers{2}; Recombine; };
tets[] = Extrude {0, 0, 1} { Surface{hexes[0]}; };
Physical Surface("floor", 1) = {a[1], -b[1]};
Physical Volume("all", 1) = {hexes[1], prisms[1], tets[1]};
Physical Volume("prisms", 2) = {prisms[1]};
"""

KINDS = {
    "plain": {},
    "parametric": {"Mesh.SaveParametric": 1},
    "order2": {"Mesh.ElementOrder": 2},
    "order3": {"Mesh.ElementOrder": 3},
    "serendipity2": {"Mesh.ElementOrder": 2, "Mesh.SecondOrderIncomplete": 1},
    "order5": {"Mesh.ElementOrder": 5},
    "partitioned": {"Mesh.NbPartitions": 3, "Mesh.PartitionCreateGhostCells": 1},
}


def save_kind(script, kind):
    gmsh.initialize(readConfigFiles=False)
    for name, value in {"General.Terminal": 0, "Mesh.MeshSizeMin": 1, **KINDS[kind]}.items():
        gmsh.option.setNumber(name, value)
    gmsh.open(str(script))
    gmsh.model.mesh.generate(3)
    if kind == "partitioned":
        gmsh.model.mesh.partition(3)
    for version, binary in [(2.2, 0), (2.2, 1), (4.0, 0), (4.1, 0), (4.1, 1)]:
        gmsh.option.setNumber("Mesh.MshFileVersion", version)
        gmsh.option.setNumber("Mesh.Binary", binary)
        gmsh.write(str(script.with_name(f"{kind}-{version}-{'binary' if binary else 'text'}.msh")))
    gmsh.finalize()


if __name__ == "__main__":
    block = Path(sys.argv[1], "block.geo")
    block.parent.mkdir(parents=True, exist_ok=True)
    block.write_text(SCRIPT)
    # Gmsh aborts on pyramids once it has been finalized, so each kind gets a process of its own.
    for each in KINDS:
        process = multiprocessing.Process(target=save_kind, args=(block, each))
        process.start()
        process.join()
        if process.exitcode != 0:
            sys.exit(f"Gmsh failed on the {each} block")
