"""Pressure waves in a closed cube of inviscid gas.

rhoCentralFoam takes Kurganov's flux, van Leer's limiter and one stage a step; faceflux takes its defaults.
"""

import math
import re
from pathlib import Path

from .contest import Contest, Entrant

SIDE = 64
TIME_STEP = 2.0**-18

DECK = f"""\
mesh: {{box: {{cells: [{SIDE}, {SIDE}, {SIDE}]}}}}
model: euler
initial: {{pressure: 1e5 + 2e4 * cos(5 * x - 8 * y + 6 * z), temperature: 300, velocity: [0, 0, 0]}}
boundaries: {{default: slip_wall}}
numerics: {{order: 2, flux: hllc}}
"""

DICTIONARIES = {
    "system/blockMeshDict": f"""
        vertices ((0 0 0) (1 0 0) (1 1 0) (0 1 0) (0 0 1) (1 0 1) (1 1 1) (0 1 1));
        blocks (hex (0 1 2 3 4 5 6 7) ({SIDE} {SIDE} {SIDE}) simpleGrading (1 1 1));
        defaultPatch {{ name walls; type wall; }}
        boundary ();""",
    # The mesh is orthogonal, so the rival is spared the corrections for one that is not.
    "system/fvSchemes": """
        fluxScheme Kurganov;
        ddtSchemes { default Euler; }
        gradSchemes { default Gauss linear; }
        divSchemes { default none; div(tauMC) Gauss linear; }
        laplacianSchemes { default Gauss linear orthogonal; }
        snGradSchemes { default orthogonal; }
        interpolationSchemes {
            default linear; reconstruct(rho) vanLeer; reconstruct(U) vanLeerV; reconstruct(T) vanLeer;
        }""",
    "system/fvSolution": 'solvers { "(rho|rhoU|rhoE)" { solver diagonal; } }',
    "constant/turbulenceProperties": "simulationType laminar;",
    "constant/thermophysicalProperties": """
        thermoType {
            type hePsiThermo; mixture pureMixture; transport const; thermo eConst;
            equationOfState perfectGas; specie specie; energy sensibleInternalEnergy;
        }
        mixture {
            specie { molWeight 28.9644; } thermodynamics { Cv 717.645; Hf 0; } transport { mu 0; Pr 1; }
        }""",
}


def write_file(path: Path, body: str, kind: str = "dictionary") -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"FoamFile {{ version 2.0; format ascii; class {kind}; object {path.name}; }}\n{body}\n")


def write_field(path: Path, kind: str, dimensions: str, values: str, wall: str) -> None:
    boundary = f"boundaryField {{ walls {{ type {wall}; }} }}"
    write_file(path, f"dimensions [{dimensions} 0 0 0];\ninternalField {values};\n{boundary}", kind)


def write_case(folder: Path) -> None:
    for name, body in DICTIONARIES.items():
        write_file(folder / name, body)
    write_control(folder, 0)
    axis = [(i + 0.5) / SIDE for i in range(SIDE)]
    pressures = (1e5 + 2e4 * math.cos(5 * x - 8 * y + 6 * z) for z in axis for y in axis for x in axis)
    listed = f"nonuniform List<scalar> {SIDE**3} ({' '.join(map(str, pressures))})"
    write_field(folder / "0/p", "volScalarField", "1 -1 -2 0", listed, "zeroGradient")
    write_field(folder / "0/T", "volScalarField", "0 0 0 1", "uniform 300", "zeroGradient")
    write_field(folder / "0/U", "volVectorField", "0 1 -1 0", "uniform (0 0 0)", "slip")


def write_control(folder: Path, steps: int) -> None:
    write_file(
        folder / "system/controlDict",
        f"""startFrom startTime; startTime 0; stopAt endTime; endTime {steps * TIME_STEP}; deltaT {TIME_STEP};
        writeControl timeStep; writeInterval 1000000; runTimeModifiable false;""",
    )


def command(folder: Path, steps: int) -> list[str]:
    write_control(folder, steps)
    return ["rhoCentralFoam"]


def steps_done(folder: Path, printed: str) -> int:
    return len(re.findall("^Time = ", printed, re.MULTILINE))


CONTEST = Contest(
    name="rhoCentralFoam",
    package="openfoam",
    mesh="hexahedra",
    cells=SIDE**3,
    write_case=write_case,
    set_up=["blockMesh"],
    rival=Entrant(stages=1, steps=(2, 18), command=command, steps_done=steps_done),
    deck=DECK,
    faceflux_steps=(2, 52),
)
