"""GeoSWE's side of race_geoswe.py: geoswe_flood.py FOLDER SIZE MANNING END.

Reads bed.npy and initial.npy in the folder, indexed [x, y], and writes depth.npy and geoswe.json.
"""

import json
import sys
import time
from pathlib import Path

import geoswe
import numpy as np


def main() -> None:
    folder = Path(sys.argv[1])
    size, manning, end = map(float, sys.argv[2:])
    bed = np.load(folder / "bed.npy")
    state = np.zeros((3, *bed.shape), bed.dtype)
    state[0] = np.load(folder / "initial.npy")
    mesh = geoswe.Mesh2D(nx=bed.shape[0], ny=bed.shape[1], dx=size, dy=size)
    config = geoswe.Config(friction="manning", bc_x="wall", bc_y="wall")
    solver = geoswe.Solver2D(mesh, config, state, bed)
    solver.set_manning(manning)  # even 0, since only a run with friction gets its fastest kernel
    geoswe.sync()
    start = time.perf_counter()
    steps = solver.run(t_end=end)
    geoswe.sync()
    loop = time.perf_counter() - start
    np.save(folder / "depth.npy", solver.depth())
    facts = {"version": geoswe.__version__, "on_gpu": geoswe.USING_CUPY, "dtype": config.dtype}
    (folder / "geoswe.json").write_text(json.dumps(facts | {"steps": steps, "loop": loop}))


if __name__ == "__main__":
    main()
