"""usage: anuga_case.py MESH STEPS. The case of against_anuga.py, for the Python that has ANUGA."""

import sys
from typing import Any

import anuga
import numpy as np

# Under the stable step, and a power of two, so that the steps add up to the end time exactly.
TIME_STEP = 2.0**-12


def read_domain(path: str) -> Any:
    with open(path) as file:
        file.readline()
        cells = np.loadtxt(file, dtype=int, max_rows=int(file.readline().split()[1]))[:, 1:]
        nodes = np.loadtxt(file, max_rows=int(file.readline().split()[1]))
    return anuga.Domain(nodes, np.ascontiguousarray(cells))


def main(mesh: str, steps: int) -> None:
    domain = read_domain(mesh)
    domain.set_flow_algorithm("DE1")
    domain.set_store(False)
    domain.set_quantity("elevation", lambda x, y: 0.01 * np.sin(9 * x + 7 * y))
    domain.set_quantity("stage", lambda x, y: 0.1 + 0.01 * np.cos(5 * x - 8 * y))
    domain.set_quantity("friction", 0.02)
    domain.set_boundary({"exterior": anuga.Reflective_boundary(domain)})
    domain.set_evolve_max_timestep(TIME_STEP)
    end = steps * TIME_STEP
    print("steps made:", sum(domain.number_of_steps for _ in domain.evolve(yieldstep=end, finaltime=end)))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
