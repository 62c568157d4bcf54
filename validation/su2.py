"""Writes the small 2D meshes that cases make for themselves."""

from collections.abc import Mapping, Sequence
from pathlib import Path

ELEMENT_OF_CORNERS = {2: 3, 3: 5, 4: 9}


def element(nodes: Sequence[int]) -> str:
    return " ".join(map(str, [ELEMENT_OF_CORNERS[len(nodes)], *nodes]))


def write_su2(
    path: Path,
    points: Sequence[tuple[float, float]],
    cells: Sequence[Sequence[int]],
    sides: Mapping[str, Sequence[int]],
) -> Path:
    """`sides` gives each boundary's nodes in order along it. Returns the absolute path."""
    lines = ["NDIME= 2", f"NELEM= {len(cells)}", *map(element, cells)]
    lines += [f"NPOIN= {len(points)}", *(f"{x} {y}" for x, y in points), f"NMARK= {len(sides)}"]
    for name, side in sides.items():
        lines += [f"MARKER_TAG= {name}", f"MARKER_ELEMS= {len(side) - 1}"]
        lines += [element(side[i : i + 2]) for i in range(len(side) - 1)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path.resolve()
