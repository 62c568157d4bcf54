"""faceflux in a process that uses GDAL itself, whose settings are the whole process's."""

import numpy as np
import pytest
from test_maps import gdal, raster, still, vrt

import faceflux as ff


def drivers():
    return [gdal.GetDriver(i).ShortName for i in range(gdal.GetDriverCount())]


def test_an_ascii_grid_keeps_its_digits_and_the_program_keeps_its_gdal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    heights = [1234.56789012, 1234.56789013]  # one number in single precision
    row = " ".join(map(str, heights))
    (tmp_path / "a.asc").write_text(f"ncols 2\nnrows 1\nxllcorner 9000\nyllcorner 0\ncellsize 2\n{row}\n")
    held, before = gdal.Open(raster(tmp_path / "a.pix", driver="PCIDSK")), drivers()
    with ff.Simulation(still({"raster": "a.asc"})) as simulation:
        assert list(simulation.field("bed")) == heights
    assert drivers() == before and gdal.GetConfigOption("AAIGRID_DATATYPE") is None
    assert np.array_equal(held.ReadAsArray(), gdal.Open("a.pix").ReadAsArray())
    with pytest.raises(RuntimeError, match="No such file"):
        gdal.Open("missing.tif")


def test_maps_are_confined_to_files_there_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = f"vrt://{raster(tmp_path / 'a.pix', driver='PCIDSK')}"
    with pytest.raises(ff.InputError, match="a.vrt"):
        ff.Simulation(still(vrt(tmp_path, source)))
    assert gdal.Open("a.vrt").ReadAsArray().max() > 0
