"""The mesh of the 2D contests: a unit square of halved squares, in SU2's format."""

from pathlib import Path

SIDE = 304
CELLS = 2 * SIDE * SIDE
FILE = "square.su2"


def node(column: int, row: int) -> int:
    return row * (SIDE + 1) + column


def write_mesh(folder: Path) -> None:
    edges = {
        "xmin": [(node(0, k + 1), node(0, k)) for k in range(SIDE)],
        "xmax": [(node(SIDE, k), node(SIDE, k + 1)) for k in range(SIDE)],
        "ymin": [(node(k, 0), node(k + 1, 0)) for k in range(SIDE)],
        "ymax": [(node(k + 1, SIDE), node(k, SIDE)) for k in range(SIDE)],
    }
    with (folder / FILE).open("w") as file:
        file.write(f"NDIME= 2\nNELEM= {CELLS}\n")
        for j in range(SIDE):
            for i in range(SIDE):
                file.write(f"5 {node(i, j)} {node(i + 1, j)} {node(i + 1, j + 1)}\n")
                file.write(f"5 {node(i, j)} {node(i + 1, j + 1)} {node(i, j + 1)}\n")
        file.write(f"NPOIN= {(SIDE + 1) ** 2}\n")
        file.writelines(f"{i / SIDE} {j / SIDE}\n" for j in range(SIDE + 1) for i in range(SIDE + 1))
        file.write(f"NMARK= {len(edges)}\n")
        for name, lines in edges.items():
            file.write(f"MARKER_TAG= {name}\nMARKER_ELEMS= {len(lines)}\n")
            file.writelines(f"3 {start} {end}\n" for start, end in lines)
