"""What a run leaves in its output folder."""

import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import ROOT, Results
from paraview_reader import read_in_paraview
from small_cases import CHANNEL, EXPLICIT_CHANNEL, FLOOD, TUBE, changed, contents

from faceflux.files import read_csv

# A unit cube, with a prism beside it, a pyramid on top, and a tetrahedron on that.
MIXED_MESH = """NDIME= 3
NELEM= 4
12 0 1 2 3 4 5 6 7
13 1 2 8 5 6 9
14 4 5 6 7 10
10 4 5 10 11
NPOIN= 12
0 0 0
1 0 0
1 1 0
0 1 0
0 0 1
1 0 1
1 1 1
0 1 1
2 0 0
2 0 1
0.5 0.5 2
0.5 -0.5 2
NMARK= 0
"""


def test_the_folder_holds_the_documented_files(faceflux):
    results = faceflux.run(TUBE, "--backend", "cpu")
    names = "checkpoint.h5 deck.yaml frames history.csv mesh.h5 results.xmf2 summary.json"
    names += " surfaces surfaces.h5 surfaces.xmf2"
    assert sorted(path.name for path in results.path.glob("[!.]*")) == names.split()
    mesh, frame, history, summary = results.mesh, results.frame(), results.history, results.summary
    assert mesh["format_version"] == frame["format_version"] == 2
    np.testing.assert_allclose(mesh["points"][mesh["cells"]].mean(axis=1), mesh["cell_center"], atol=1e-15)
    assert frame["velocity"].shape == (96, 3) and frame["density"].shape == (96,)
    assert list(history) == ["step", "time", "dt", "residual", "limiting_cell", "mass"]
    assert list(history["step"]) == results.steps == list(range(7))
    assert list(history["time"]) == [results.frame(step)["time"] for step in results.steps]
    assert history["mass"][-1] == pytest.approx(frame["density"] @ mesh["cell_volume"], rel=1e-14)
    assert [summary[key] for key in ("status", "backend", "cells", "steps")] == ["finished", "cpu", 96, 6]
    assert summary["time"] == frame["time"] and summary["peak_memory"] > 1e6
    stepping_seconds = 96 * summary["stages"] * 6 / summary["evaluations_per_second"]
    assert summary["seconds_spent"]["computing"] <= stepping_seconds < summary["seconds"]


def test_equal_results_are_equal_files_and_the_saved_deck_repeats_them(faceflux):
    first = faceflux.run(TUBE)
    second = faceflux.run(first.path / "deck.yaml", "--backend", "reference")
    ours, theirs = contents(first.path), contents(second.path)
    assert {name.name for name in ours if ours[name] != theirs[name]} <= {"summary.json", "deck.yaml"}


@pytest.mark.parametrize(("every", "steps"), [(0, [0, 10]), (4, [0, 4, 8, 10]), (5, [0, 5, 10])])
def test_frames_come_every_so_many_steps_and_at_the_end(faceflux, every, steps):
    results = faceflux.run(TUBE, settings={"time.steps": 10, "output.every": every})
    assert results.steps == steps and len(results.history["step"]) == 11


@pytest.mark.parametrize(("interval", "end", "count"), [(0.1, 0.3, 3), (0.3, 0.9, 3), (0.07, 0.2, 3)])
@pytest.mark.parametrize("fixed", [{}, {"dt": 0.005}])
def test_intervals_are_hit_exactly_with_no_sliver_before_the_end(faceflux, interval, end, count, fixed):
    results = faceflux.run(changed(TUBE, time={"end": end, **fixed}, output={"interval": interval}))
    times = [results.frame(step)["time"] for step in results.steps]
    assert times == [k * interval for k in range(count)] + [end]
    assert results.history["dt"][1:].min() > 1e-9


def test_single_precision_is_the_rounded_double(faceflux):
    deck = changed(TUBE, mesh={"box": {"cells": [300, 240]}}, time={"steps": 1})  # more than one slab
    double, single = faceflux.run(deck), faceflux.run(deck, settings={"output.precision": "single"})
    for name in ("density", "velocity"):
        assert single.frame()[name].tobytes() == double.frame()[name].astype(np.float32).tobytes()
    x = double.mesh["cell_center"][:, 0]
    np.testing.assert_allclose(x, np.tile((np.arange(300) + 0.5) / 300, 240), atol=1e-14)
    np.testing.assert_array_equal(double.frame(0)["density"], np.where(x < 0.5, 1, 0.125))


def test_the_forecast_is_near_what_is_written(faceflux):
    results = faceflux.run(changed(TUBE, mesh={"box": {"cells": [60, 60]}}, time={"steps": 30}))
    forecast = float(re.search(r"about ([\d.]+) MB", results.process.stderr)[1]) * 1e6
    assert forecast == pytest.approx(sum(map(len, contents(results.path).values())), rel=0.05)
    assert "free space" not in results.process.stderr


def test_a_forecast_beyond_the_free_space_is_a_warning(faceflux):
    with faceflux.start("run", faceflux.deck(changed(TUBE, time={"steps": 10**14})), "--quiet") as process:
        warning = process.stderr.readline()
        process.terminate()
    assert warning.startswith("warning:") and "free space" in warning


def test_old_results_stay_unless_overwritten_and_others_files_stay_always(faceflux):
    results = faceflux.run(TUBE, output="out")
    (results.path / "notes.txt").write_text("mine")
    (results.path / "frames" / "best.h5").write_text("mine")
    before = contents(results.path)
    assert "--overwrite" in faceflux.run(TUBE, output="out", status=2).process.stderr
    faceflux.run(changed(TUBE, initial={"density": -1, "pressure": 1}), "--overwrite", output="out", status=2)
    assert contents(results.path) == before
    faceflux.run(TUBE, "--overwrite", output="out", settings={"time.steps": 2})
    assert results.steps == [0, 1, 2]
    assert (results.path / "notes.txt").exists() and (results.path / "frames" / "best.h5").exists()


def test_a_users_file_with_a_results_name_is_never_replaced(faceflux):
    before = faceflux.deck(TUBE).read_bytes()
    told = faceflux("run", "deck.yaml", "--output", ".", "--overwrite", status=2).stderr
    assert "'deck.yaml' that faceflux did not write" in told
    assert list(contents(faceflux.folder).values()) == [before]


def test_a_breakdown_leaves_and_names_the_last_good_state(faceflux):
    deck = changed(TUBE, time={"steps": 500}, numerics={"cfl": 6}, output={"every": 0})
    results = faceflux.run(deck, status=3)
    frame, told = results.frame(), results.process.stderr
    assert f"step {frame['step'] + 1}" in told and "cell " in told and str(results.frame_path()) in told
    assert frame["density"].min() > 0 and frame["pressure"].min() > 0
    assert results.summary["status"] == "failed" and results.history["step"][-1] == frame["step"]


def test_an_explicit_steady_run_stops_at_the_first_tenth_step_under_its_tolerance(faceflux):
    results = faceflux.run(EXPLICIT_CHANNEL)
    residual = np.max([rows for name, rows in results.history.items() if "residual_" in name], axis=0)[1:]
    met = (residual <= 1e-4)[9::10]
    assert len(residual) % 10 == 0 and met[-1] and not met[:-1].any()
    assert results.summary["status"] == "converged" and results.steps == [0, len(residual)]
    results.assert_same_bits(faceflux.run(EXPLICIT_CHANNEL, "--backend", "reference"))


@pytest.mark.parametrize(("deck", "steps"), [(CHANNEL, 2), (EXPLICIT_CHANNEL, 15)])
def test_a_steady_run_at_its_limit_is_unconverged(faceflux, deck, steps):
    settings = {"time.steps": steps, "time.steady.tolerance": 1e-12}
    results = faceflux.run(deck, "--quiet", settings=settings, status=1)
    assert results.summary["status"] == "unconverged" and results.steps == [0, steps]
    assert f"not converged within {steps} steps" in results.process.stderr


@pytest.mark.parametrize(("method", "window", "longer"), [("implicit", 5, 7), ("explicit", 200, 250)])
def test_a_steady_run_stops_on_settled_forces_and_leaves_their_sheet(faceflux, method, window, longer):
    monitors = {"floor": {"type": "force", "boundaries": ["ymin"]}}
    results = faceflux.run(
        changed(CHANNEL, time={"steady": {"forces": 1e-5, "method": method}}, monitors=monitors)
    )
    lift = results.history["floor.cl"]
    assert results.summary["status"] == "converged"
    assert np.ptp(lift[-window:]) <= 1e-5 < np.ptp(lift[-longer:])
    assert len(read_csv(results.path / "floor.csv")["x"]) == 8


def test_averages_come_with_each_frame_and_go_with_overwrite(faceflux):
    deck = changed(TUBE, mesh={"box": {"cells": [8, 6]}}, output={"every": 3})
    results = faceflux.run(
        changed(deck, monitors={"mean": {"type": "average", "along": ["y"]}}), output="out"
    )
    for step in (0, 3, 6):
        profile = read_csv(results.path / "mean" / f"{step:08d}.csv")["density"]
        np.testing.assert_allclose(profile, results.frame(step)["density"].reshape(6, 8).mean(axis=0))
    faceflux.run(deck, "--overwrite", output="out")
    assert not (results.path / "mean").exists()


def test_names_stay_text(faceflux):
    name, title = 'a,"b" <é>&', 'say "hi"\n\\ </Xdmf>'
    (faceflux.folder / "odd.su2").write_text(
        f"NDIME= 2\nNELEM= 1\n9 0 1 2 3\nNPOIN= 4\n0 0\n1 0\n1 1\n0 1\n"
        f"NMARK= 1\nMARKER_TAG= {name}\nMARKER_ELEMS= 1\n3 0 1\n",
        encoding="utf-8",
    )
    deck = changed(TUBE, title=title, mesh={"file": "odd.su2"}, monitors={"out": {"type": "flux"}})
    results = faceflux.run(deck, output="ré sultats & <co>")
    assert results.summary["title"] == title
    assert f"out.{name}.mass" in results.history and f"out.{name}.mass" in results.summary["last_row"]
    assert len(ElementTree.parse(results.path / "results.xmf2").findall("Domain/Grid/Grid")) == 7
    faceflux.run(deck, "--resume", output=results.path, settings={"time.steps": 8})


@pytest.mark.parametrize("name", ["../outside", "a/b", "..", "history"])
def test_a_monitor_cannot_lead_a_file_astray(faceflux, name):
    faceflux.run(changed(CHANNEL, monitors={name: {"type": "force", "boundaries": ["ymin"]}}), status=2)
    assert [path.name for path in faceflux.folder.iterdir()] == ["deck.yaml"]


def test_paraview_reads_moved_folders_of_every_kind_of_cell(faceflux):
    (faceflux.folder / "mixed.su2").write_text(MIXED_MESH)
    boxes = [([3, 2], "quad"), ([3, 2, 2], "hex"), ([3, 2, 2], "tet")]
    meshes = [{"file": "mixed.su2"}, {"file": "mixed.su2", "refine": 1}, TUBE["mesh"]]
    meshes += [{"box": {"cells": cells, "shape": shape}} for cells, shape in boxes]
    runs = [faceflux.run(changed(TUBE, mesh=mesh)) for mesh in meshes]
    runs.append(faceflux.run(changed(TUBE, time={"steps": 0}, output={"precision": "single"})))
    moved = [Results(run.path.rename(run.path.with_name(f"moved é {run.path.name}"))) for run in runs]
    seen = read_in_paraview(*(run.path for run in moved))
    np.testing.assert_allclose(seen[0]["sizes"], [1, 1 / 2, 1 / 3, 1 / 6])
    for results, view in zip(moved, seen, strict=True):
        assert view["times"] == list(results.history["time"])
        np.testing.assert_allclose(view["sizes"], results.mesh["cell_volume"], rtol=1e-12)
        for name in ("density", "velocity", "pressure"):
            np.testing.assert_array_equal(view["fields"][name], results.frame()[name])


@pytest.mark.skipif(not shutil.which("pvbatch"), reason="ParaView is not installed")
def test_render_draws_the_field_and_animates_a_cut(faceflux):
    from PIL import Image

    def render(results, *options):
        subprocess.run([ROOT / "scripts/render", results.path, *options], check=True)

    flat = faceflux.run(TUBE)
    render(flat, "--frame", "0", "--size", "400x500")
    picture = Image.open(flat.path / "density.png").convert("RGB")
    assert picture.size == (400, 500)
    yellow, violet = (253, 231, 37), (68, 1, 84)  # the ends of viridis
    np.testing.assert_allclose([picture.getpixel((x, 200)) for x in (80, 320)], [yellow, violet], atol=3)
    solid = faceflux.run(changed(TUBE, mesh={"box": {"cells": [4, 4, 4]}}))
    render(solid, "--animate", "--field", "velocity_x", "--most-frames", "3", "--size", "300")
    assert Image.open(solid.path / "velocity_x.gif").n_frames == 3


def gdal(*command):
    if not shutil.which(command[0]):
        pytest.skip("GDAL is not installed")
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize(("kind", "suffix"), [("geotiff", "tif"), ("asc", "asc")])
def test_gdal_finds_a_map_on_the_terrains_own_pixels(faceflux, kind, suffix):
    grid, terrain = faceflux.folder / "terrain.asc", faceflux.folder / "terrain.tif"
    grid.write_text(
        "ncols 3\nnrows 2\nxllcorner 382000.125\nyllcorner 6354000.5\ncellsize 2\nNODATA_value -9999\n"
        "1 2 -9999\n4 5 6\n"
    )
    gdal("gdal_translate", "-a_srs", "EPSG:32756", grid, terrain)
    grid.with_suffix(".prj").write_text(
        gdal("gdalsrsinfo", "--single-line", "-o", "wkt1", "EPSG:32756").strip()
    )
    source = str(terrain.with_suffix(f".{suffix}"))
    deck = {
        "mesh": {"raster": source},
        "model": {"name": "shallow_water", "bed": {"raster": source}},
        "initial": {"level": 10},
        "boundaries": {"default": "wall"},
        "time": {"steps": 2},
        "output": {"maps": {"fields": ["max_depth"], "format": kind}},
    }
    path = faceflux.run(deck).path / f"max_depth.{suffix}"
    facts = json.loads(gdal("gdalinfo", "-json", path))
    assert facts["geoTransform"] == [382000.125, 2, 0, 6354004.5, 0, -2] and facts["size"] == [3, 2]
    assert "56S" in facts["coordinateSystem"]["wkt"]
    values = np.loadtxt(gdal("gdal_translate", "-q", "-of", "XYZ", path, "/vsistdout/").splitlines())[:, 2]
    np.testing.assert_allclose(values, [9, 8, float(facts["bands"][0]["noDataValue"]), 6, 5, 4])


def test_a_map_of_triangles_has_no_holes_and_takes_each_pixel_from_its_cell(faceflux):
    # The pixels' centres lie on the triangles' diagonals.
    deck = changed(FLOOD, mesh={"box": {"cells": [4, 4], "shape": "triangle"}}, time={"steps": 0})
    deck["initial"] = {"depth": "if(x < 0.5, 1, 0) + if(y < 0.25, 2, 0)"}
    deck["output"] = {"maps": {"fields": ["depth", "arrival_time"], "cell_size": 0.125, "format": "asc"}}
    results = faceflux.run(deck, output="out")
    x, y = np.meshgrid(np.arange(8), np.arange(8)[::-1])
    depth = np.loadtxt(results.path / "depth.asc", skiprows=6)
    np.testing.assert_array_equal(depth, (x < 4) + 2 * (y < 2))
    nodata = float((results.path / "arrival_time.asc").read_text().splitlines()[5].split()[1])
    arrival = np.loadtxt(results.path / "arrival_time.asc", skiprows=6)
    np.testing.assert_array_equal(arrival, np.where(depth > 0, 0, nodata))
    faceflux.run(FLOOD, "--overwrite", output="out")
    assert not list(results.path.glob("*.asc"))
