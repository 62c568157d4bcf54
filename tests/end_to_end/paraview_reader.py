"""Asks the real ParaView what it sees in output folders. As a script, this is the half inside pvpython."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def read_in_paraview(*folders):
    """For each folder its `times`, and the last frame's `fields` and cell `sizes`."""
    import pytest

    if not shutil.which("pvpython"):
        pytest.skip("ParaView is not installed")
    # Debian's ParaView finds its Python library through the first python3 on the PATH.
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    with tempfile.NamedTemporaryFile("r") as answer:
        command = ["pvpython", __file__, answer.name, *folders]
        process = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=900)
        said = process.stdout + process.stderr
        assert process.returncode == 0 and "err" not in said.lower(), said
        return json.load(answer)


def describe(folder):
    from paraview import servermanager, simple
    from vtkmodules.util.numpy_support import vtk_to_numpy

    reader = simple.OpenDataFile(str(Path(folder) / "results.xmf2"))
    known = reader.TimestepValues
    times = list(known) if hasattr(known, "__len__") else [known]
    measured = simple.CellSize(Input=reader)
    measured.UpdatePipeline(times[-1])
    grid = servermanager.Fetch(measured)
    data = grid.GetCellData()
    fields = {
        data.GetArrayName(i): vtk_to_numpy(data.GetArray(i)).tolist() for i in range(data.GetNumberOfArrays())
    }
    sizes = fields["Volume" if grid.GetCell(0).GetCellDimension() == 3 else "Area"]
    simple.Delete(measured)
    simple.Delete(reader)
    return {"times": times, "fields": fields, "sizes": sizes}


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps([describe(folder) for folder in sys.argv[2:]]))
