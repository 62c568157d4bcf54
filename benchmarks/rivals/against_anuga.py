"""Waves in a wet basin with a rough, uneven bed. ANUGA's scheme DE1 is of second order, with two stages."""

from pathlib import Path

from . import triangles
from .contest import Contest, Entrant

DECK = f"""\
mesh: {triangles.FILE}
model: {{name: shallow_water, bed: 0.01 * sin(9 * x + 7 * y), manning: 0.02}}
initial: {{level: 0.1 + 0.01 * cos(5 * x - 8 * y)}}
boundaries: {{default: wall}}
numerics: {{order: 2}}
"""


def command(folder: Path, steps: int) -> list[str]:
    return ["python", str(Path(__file__).with_name("anuga_case.py")), triangles.FILE, str(steps)]


def steps_done(folder: Path, printed: str) -> int:
    return int(printed.rpartition("steps made:")[2].split()[0])


CONTEST = Contest(
    name="ANUGA",
    package="anuga",
    mesh="triangles",
    cells=triangles.CELLS,
    write_case=triangles.write_mesh,
    set_up=[],
    rival=Entrant(stages=2, steps=(2, 52), command=command, steps_done=steps_done),
    deck=DECK,
    faceflux_steps=(2, 302),
)
