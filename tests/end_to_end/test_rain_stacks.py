"""Rain from rasters in time. Frames are planes, so their mean is their value at the mesh's centre."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import Faceflux, Results
from test_ranks import ON_CPU, on_ranks

gdal = pytest.importorskip("osgeo.gdal")
osr = pytest.importorskip("osgeo.osr")

WEST, SOUTH, SIDE = 500000, 5000000, 400
MEANS = (12.0, 0.0, 48.0, 6.0)
CENTRES = np.arange(-250, 700, 100)  # of the pixels, from the mesh's corner
PATTERN = 1 + (CENTRES[None, :] - 200) / 2000 + (CENTRES[:, None] - 200) / 4000  # from the south up
FRAMES = np.multiply.outer(MEANS, PATTERN)
FIVE_MINUTES = sum(MEANS) / 12  # mm, if the frames are rates in mm/h that last so long
BOUNDS = [[0, 5], [5, 15], [15, 17], [17, 20]]
DATES = [f"2024-02-13 06:{minute:02}" for minute in (0, 5, 10, 15)]


def system(code: int) -> Any:
    made = osr.SpatialReference()
    made.ImportFromEPSG(code)
    return made


def write_tiff(
    path: Path, frames: Any, unit: str = "", dates: Any = (), north: int = SOUTH, code: int = 32632
) -> str:
    file = gdal.GetDriverByName("GTiff").Create(str(path), 10, 10, len(frames), gdal.GDT_Float64)
    file.SetGeoTransform([WEST - 300, 100, 0, north + 700, 0, -100])
    file.SetSpatialRef(system(code))
    for i, frame in enumerate(frames):
        band = file.GetRasterBand(i + 1)
        band.WriteRaster(0, 0, 10, 10, frame[::-1].tobytes())
        band.SetUnitType(unit)
        band.SetDescription(dates[i] if dates else "")
    return path.name


def write_netcdf(
    path: Path,
    frames: Any,
    unit: str,
    times: Any = (5, 10, 15, 20),
    bounds: Any = None,
    scale: float = 1,
    **axis: str,
) -> str:
    file = gdal.GetDriverByName("netCDF").CreateMultiDimensional(str(path))
    root = file.GetRootGroup()
    sizes = {"time": len(frames), "y": 10, "x": 10, "nv": 2}
    dimensions = {name: root.CreateDimension(name, None, None, size) for name, size in sizes.items()}

    def add(name: str, over: str, values: Any, **attributes: str) -> Any:
        shape = [dimensions[one] for one in over.split()]
        array = root.CreateMDArray(name, shape, gdal.ExtendedDataType.Create(gdal.GDT_Float64))
        for key, text in attributes.items():
            array.CreateAttribute(key, [], gdal.ExtendedDataType.CreateString()).Write(text)
        array.Write(np.asarray(values, float).tobytes())
        return array

    axis = {"units": "minutes since 2024-02-13 06:00:00"} | ({"bounds": "time_bnds"} if bounds else {}) | axis
    add("time", "time", times, **axis)
    add("y", "y", SOUTH + CENTRES, standard_name="projection_y_coordinate", units="m")
    add("x", "x", WEST + CENTRES, standard_name="projection_x_coordinate", units="m")
    if bounds:
        add("time_bnds", "time nv", bounds)
    add("rain", "time y x", frames / scale, units=unit).SetScale(scale)
    return path.name


def write_files(folder: Path, unit: str = "") -> list[str]:
    return [write_tiff(folder / f"{i}.tif", [frame], unit) for i, frame in enumerate(FRAMES)]


def deck(rate: Any, where: str = "1", **time: Any) -> dict[str, Any]:
    box = {"cells": [8, 8], "from": [WEST, SOUTH], "to": [WEST + SIDE, SOUTH + SIDE]}
    return {
        "mesh": {"box": box, "crs": "EPSG:32632"},
        "model": {"name": "shallow_water", "manning": 0.03, "bed": f"0.001 * (x - {WEST})"},
        "initial": {"depth": 0},
        "sources": {"storm": {"type": "rain", "rate": rate, "where": where}},
        "boundaries": {"default": "wall"},
        "time": {"end": 1200} | time,
        "output": {"interval": 450},
    }


def assert_fell(results: Results, millimetres: float) -> None:
    assert results.history["volume"][-1] == pytest.approx(millimetres / 1000 * SIDE**2, rel=1e-12)


def refusal(faceflux: Faceflux, rate: Any, **time: Any) -> str:
    return str(faceflux("check", faceflux.deck(deck(rate, **time)), status=2).stderr)


@pytest.mark.parametrize("time", [{}, {"dt": 7}])
@pytest.mark.parametrize(("unit", "per_hour"), [("mm/h", 1), ("kg m-2 s-1", 3600), ("mm h-1", 1)])
def test_rates_fall_between_their_time_bounds(
    faceflux: Faceflux, unit: str, per_hour: float, time: Any
) -> None:
    file = write_netcdf(faceflux.folder / "r.nc", FRAMES / per_hour, unit, bounds=BOUNDS, scale=0.5)
    results = faceflux.run(deck({"raster": file}, **time))
    assert_fell(results, (12 * 5 + 48 * 2 + 6 * 3) / 60)
    assert {300, 900, 1020} <= set(results.history["time"])


def test_each_cell_gets_the_rain_of_its_own_place(faceflux: Faceflux) -> None:
    file = write_netcdf(faceflux.folder / "r.nc", FRAMES, "mm/h", bounds=BOUNDS)
    results = faceflux.run(deck({"raster": file}, end=0.01))
    x, y = (results.mesh["cell_center"][:, :2] - [WEST + 200, SOUTH + 200]).T
    np.testing.assert_allclose(results.frame()["depth"], 12 / 3.6e8 * (1 + x / 2000 + y / 4000), rtol=1e-6)


@pytest.mark.parametrize(("unit", "size"), [("mm", 1), ("kg m-2", 1), ("m", 1000)])
def test_depths_end_at_their_times_and_none_falls_after(faceflux: Faceflux, unit: str, size: float) -> None:
    file = write_netcdf(faceflux.folder / "r.nc", FRAMES / size, unit)
    assert_fell(faceflux.run(deck({"raster": file}, end=1500)), sum(MEANS))
    assert_fell(faceflux.run(deck({"raster": file}, start="2024-02-13 07:10+01:00", end=150)), 48 / 2)


def test_sums_so_far_are_asked_about_and_then_differenced(faceflux: Faceflux) -> None:
    sums = FRAMES.cumsum(axis=0)
    file = write_netcdf(faceflux.folder / "r.nc", sums, "mm")
    assert "`cumulative: true` or `false`" in refusal(faceflux, {"raster": file})
    assert_fell(faceflux.run(deck({"raster": file, "cumulative": True})), sum(MEANS[1:]))
    twice = write_netcdf(faceflux.folder / "d.nc", np.concatenate([sums, sums]), "mm", range(5, 45, 5))
    assert "seldom fall" in refusal(faceflux, {"raster": twice})
    file = write_netcdf(faceflux.folder / "b.nc", sums, "mm", bounds=[[0, 5], [0, 10], [0, 15], [0, 20]])
    assert "`cumulative: true`" in refusal(faceflux, {"raster": file})
    assert_fell(faceflux.run(deck({"raster": file, "cumulative": True})), sum(MEANS))


@pytest.mark.parametrize(("stamps", "rate"), [("start", 0), ("end", 48)])
def test_rates_without_bounds_need_their_stamps(faceflux: Faceflux, stamps: str, rate: float) -> None:
    file = write_netcdf(faceflux.folder / "r.nc", FRAMES, "mm/h")
    assert "`stamps: start` or `stamps: end`" in refusal(faceflux, {"raster": file})
    results = faceflux.run(deck({"raster": file, "stamps": stamps}, start="2024-02-13 06:10", end=300))
    assert_fell(results, rate / 12)


@pytest.mark.parametrize(("after", "more"), [("zero", 0), ("hold", 6 / 6)])
def test_a_stack_must_last_or_say_what_follows(faceflux: Faceflux, after: str, more: float) -> None:
    rate = {"raster": write_tiff(faceflux.folder / "r.tif", FRAMES), "interval": 300}
    assert "`after: hold` or `after: zero`" in refusal(faceflux, rate, end=1800)
    assert_fell(faceflux.run(deck(rate | {"after": after}, end=1800)), FIVE_MINUTES + more)


def test_bands_may_be_named_by_their_dates_and_lie_in_another_system(faceflux: Faceflux) -> None:
    file = write_tiff(faceflux.folder / "r.tif", FRAMES, dates=DATES, north=SOUTH + 10**7, code=32732)
    results = faceflux.run(deck({"raster": file, "stamps": "start"}))
    assert results.history["volume"][-1] == pytest.approx(FIVE_MINUTES / 1000 * SIDE**2, rel=1e-6)


def test_files_are_listed_in_the_deck_or_in_a_table(faceflux: Faceflux) -> None:
    (faceflux.folder / "radar").mkdir()
    files = write_files(faceflux.folder / "radar")
    paths = [f"radar/{file}" for file in files]
    rows = [f"{date};{file}" for date, file in zip(DATES, files, strict=True)]
    (faceflux.folder / "radar/list.csv").write_text("\n".join(["time;file", *rows[::-1]]))
    for rate in (
        {"raster": [[5 * i, path] for i, path in enumerate(paths)], "time_unit": "min"},
        {"raster": [list(pair) for pair in zip(DATES, paths, strict=True)], "stamps": "start"},
        {"raster": "radar/list.csv", "stamps": "end"},
    ):
        assert_fell(faceflux.run(deck(rate)), FIVE_MINUTES)


def test_a_dated_table_shares_the_calendar(faceflux: Faceflux) -> None:
    file = write_netcdf(faceflux.folder / "r.nc", FRAMES, "mm")
    (faceflux.folder / "q.csv").write_text("time,Q\n2024-02-13T07:10+01:00,0\n2024-02-13T09:00+01:00,0\n")
    both = deck({"raster": file})
    both["sources"]["river"] = {"type": "inflow", "discharge": {"table": "q.csv"}}
    assert_fell(faceflux.run(both), 48 + 6)


def test_a_gap_is_refused_before_the_run_unless_it_does_not_matter(faceflux: Faceflux) -> None:
    frames = FRAMES.copy()
    frames[3, :, 5:] = -9999
    rate = {"raster": write_tiff(faceflux.folder / "r.tif", frames), "interval": 300}
    assert "band 4 of" in (message := refusal(faceflux, rate)) and "only NODATA" in message
    assert_fell(faceflux.run(deck(rate, end=900)), 60 / 12)
    patched = rate | {"patches": [{"where": f"x > {WEST + 100}", "set": 0}]}
    assert_fell(faceflux.run(deck(patched)), FIVE_MINUTES / 4 * (1 - 150 / 2000))


def test_what_cannot_be_read_in_one_way_is_refused_with_its_cure(faceflux: Faceflux) -> None:
    folder = faceflux.folder
    files, bands = write_files(folder), write_tiff(folder / "r.tif", FRAMES)
    speckled = FRAMES.copy()
    speckled[2, 6, 6] = -3  # which its neighbours would outweigh
    gap, varying = [[0, 5], [5, 10], [12, 15], [15, 20]], [{"where": "1", "add": "t"}]
    for rate, words in (
        ({"raster": bands}, "give `interval`"),
        ({"raster": bands, "band": 1, "after": "hold"}, "here is one raster"),
        ({"raster": bands, "interval": 300, "patches": varying}, "a source of its own"),
        ({"raster": write_tiff(folder / "n.tif", speckled), "interval": 300}, "`nodata: -3`"),
        ({"raster": write_tiff(folder / "z.tif", FRAMES, "dBZ"), "interval": 300}, "with `unit`"),
        ({"raster": write_netcdf(folder / "g.nc", FRAMES, "mm", bounds=gap)}, "begin 120 s after"),
        ({"raster": write_netcdf(folder / "c.nc", FRAMES, "mm", calendar="360_day")}, "give `interval`"),
        ({"raster": [[0, files[0]], [0, files[1]]]}, "times must rise"),
        ({"raster": [[0, files[0]]]}, "how long it falls"),
        ({"raster": [["01/02/2024", files[0]], ["02/02/2024", files[1]]]}, "a date like"),
        ({"raster": [[0, files[0]], [900, write_tiff(folder / "d.tif", FRAMES[:1], "mm")]]}, "kinds of unit"),
    ):
        assert words in refusal(faceflux, rate)


@pytest.mark.parametrize("stop", [450, 900])  # within a frame, and where one ends
def test_a_resumed_run_has_the_same_bits(faceflux: Faceflux, stop: int) -> None:
    rate = {"raster": write_netcdf(faceflux.folder / "r.nc", FRAMES.cumsum(axis=0), "mm"), "cumulative": True}
    whole = faceflux.run(deck(rate, start=DATES[0]))
    faceflux.run(deck(rate, start=DATES[0], end=stop), output="parts")
    faceflux.run(deck(rate, start=DATES[0]), "--resume", output="parts").assert_same_bits(whole)


def test_batches_of_one_step_and_the_reference_back_end_give_the_same_history(faceflux: Faceflux) -> None:
    storm = deck({"raster": write_netcdf(faceflux.folder / "r.nc", FRAMES, "mm")}) | {"output": {"every": 0}}
    whole = (faceflux.run(storm).path / "history.csv").read_bytes()
    for other in (
        faceflux.run(storm | {"output": {"every": 1}}),
        faceflux.run(storm, "--backend", "reference"),
    ):
        assert (other.path / "history.csv").read_bytes() == whole


def test_ranks_give_the_same_bits_and_refuse_together(faceflux: Faceflux) -> None:
    if "MPI: yes" not in faceflux("--version").stdout:
        pytest.skip("built without MPI")
    storm = deck({"raster": write_netcdf(faceflux.folder / "r.nc", FRAMES, "mm")}, where=f"y > {SOUTH + 100}")
    ranks = on_ranks(faceflux, 3)
    ranks.run(storm, *ON_CPU, output="three").assert_same_bits(faceflux.run(storm, *ON_CPU))
    frames = FRAMES.copy()
    frames[2, 5:, 5:] = np.nan  # over the cells of only some ranks
    flawed = deck({"raster": write_netcdf(faceflux.folder / "n.nc", frames, "mm")})
    assert "only NODATA" in ranks.run(flawed, *ON_CPU, output="flawed", status=2).process.stderr


def test_memory_does_not_grow_with_the_frames(faceflux: Faceflux) -> None:
    def peak(count: int) -> int:
        path = str(faceflux.folder / f"{count}.tif")
        options = ["INTERLEAVE=BAND", "COMPRESS=DEFLATE"]
        file = gdal.GetDriverByName("GTiff").Create(path, 400, 400, count, gdal.GDT_Float64, options)
        file.SetGeoTransform([WEST, 1, 0, SOUTH + SIDE, 0, -1])
        for i in range(count):
            file.GetRasterBand(i + 1).Fill(i % 3)
        del file
        return int(faceflux.run(deck({"raster": path, "interval": 1200 / count})).summary["peak_memory"])

    assert peak(100) - peak(4) < 10 * 400 * 400 * 8


def test_a_geotiff_made_from_netcdf_keeps_its_times_but_not_its_bounds(faceflux: Faceflux) -> None:
    file = write_netcdf(faceflux.folder / "r.nc", FRAMES, "mm", times=[0, 5, 15, 17], bounds=BOUNDS)
    gdal.Translate(str(faceflux.folder / "r.tif"), str(faceflux.folder / file))
    assert "names time bounds that it does not hold" in refusal(faceflux, {"raster": "r.tif"})
    assert_fell(faceflux.run(deck({"raster": "r.tif", "stamps": "start"}, end=960)), 12 + 48 / 2)


def test_a_run_does_not_resume_under_other_rain(faceflux: Faceflux) -> None:
    rate = {"raster": write_tiff(faceflux.folder / "r.tif", FRAMES), "interval": 300}
    faceflux.run(deck(rate, end=450), output="parts")
    write_tiff(faceflux.folder / "r.tif", FRAMES * np.array([1, 1, 1, 2])[:, None, None])
    process = faceflux.run(deck(rate), "--resume", output="parts", status=None).process
    assert "sources.storm.rate.raster" in process.stderr


def test_a_reanalysis_in_degrees_and_packed_integers_is_read(faceflux: Faceflux) -> None:
    with pytest.importorskip("scipy.io").netcdf_file(faceflux.folder / "era.nc", "w") as file:
        for name, values, units in (
            ("time", 1087998 + np.arange(3), "hours since 1900-01-01 00:00:00.0"),
            ("latitude", 46 - np.arange(9) / 4, "degrees_north"),
            ("longitude", 8 + np.arange(9) / 4, "degrees_east"),
        ):
            file.createDimension(name, len(values))
            axis = file.createVariable(name, "d", [name])
            axis[:], axis.units = values, units
        rain = file.createVariable("tp", "h", ["time", "latitude", "longitude"])
        rain[:], rain.units = np.array([1000, 2000, 0])[:, None, None] - 32766, "m"
        rain.scale_factor, rain.add_offset = np.float64(1e-6), np.float64(0.032766)
    assert_fell(faceflux.run(deck({"raster": "era.nc"}, end=5400)), 1 + 2 / 2)
