"""A stream at Mach 0.5 enters a channel at an angle: Roe's flux, second order, two explicit stages.

SU2 keeps its unknowns at the nodes, which are half as many as the triangles. Its work is counted per triangle
all the same, which doubles its rate.
"""

from pathlib import Path

from . import triangles
from .contest import Contest, Entrant

CONFIGURATION = f"""\
SOLVER= EULER
MESH_FILENAME= {triangles.FILE}
MACH_NUMBER= 0.5
AOA= 30
FREESTREAM_PRESSURE= 101325
FREESTREAM_TEMPERATURE= 288.15
MARKER_FAR= (xmin, xmax)
MARKER_EULER= (ymin, ymax)
CONV_NUM_METHOD_FLOW= ROE
MUSCL_FLOW= YES
NUM_METHOD_GRAD= GREEN_GAUSS
SLOPE_LIMITER_FLOW= VENKATAKRISHNAN
TIME_DISCRE_FLOW= RUNGE-KUTTA_EXPLICIT
RK_ALPHA_COEFF= (0.5, 1.0)
CFL_NUMBER= 0.8
MGLEVEL= 0
CONV_RESIDUAL_MINVAL= -99
OUTPUT_FILES= (NONE)
CONV_FILENAME= history
"""

DECK = f"""\
mesh: {triangles.FILE}
model: euler
initial: {{mach: 0.5, angle_of_attack: 30, pressure: 101325, temperature: 288.15}}
boundaries: {{xmin: farfield, xmax: farfield, default: slip_wall}}
numerics: {{order: 2, flux: roe, limiter: venkatakrishnan}}
"""


def command(folder: Path, steps: int) -> list[str]:
    (folder / "case.cfg").write_text(f"{CONFIGURATION}ITER= {steps}\n")
    return ["SU2_CFD", "case.cfg"]


def steps_done(folder: Path, printed: str) -> int:
    return len((folder / "history.csv").read_text().splitlines()) - 1


CONTEST = Contest(
    name="SU2",
    package="su2",
    mesh="triangles",
    cells=triangles.CELLS,
    write_case=triangles.write_mesh,
    set_up=[],
    rival=Entrant(stages=2, steps=(2, 42), command=command, steps_done=steps_done),
    deck=DECK,
    faceflux_steps=(2, 202),
)
