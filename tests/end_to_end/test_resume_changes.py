"""Resuming never passes off one case as another, and nothing is destroyed unasked."""

import shutil
from pathlib import Path

import pytest
import yaml
from conftest import Results
from small_cases import CHANNEL, FLOOD, TUBE, changed, contents

from faceflux.files import read_hdf

HERE = Path(__file__).parent
STORM = changed(
    FLOOD,
    constants={"front": 0.3, "rain": 50},
    initial={"depth": "if(x < front, 0.3, 0)"},
    sources={
        "storm": {"type": "rain", "rate": "rain"},
        "river": {"type": "inflow", "discharge": {"table": "q.csv"}},
    },
    monitors={"gauge": {"type": "probe", "at": [0.2, 0.2]}},
)
MAPS = {"output.maps": {"fields": ["depth"], "cell_size": 0.1}}
FURTHER = {"time.steps": 9}


@pytest.fixture
def finished(faceflux):
    (faceflux.folder / "q.csv").write_text("t,Q\n0,0.01\n100,0.02\n")
    return faceflux.run(STORM, output="out").path


def resume(faceflux, settings=None, deck=STORM, **options):
    return faceflux.run(deck, "--resume", output="out", settings=settings, **options)


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        (FURTHER | {"initial.velocity": [0.1, 0]}, "another initial.velocity"),
        (FURTHER | {"constants.front": 0.4}, "another initial.depth"),
        (FURTHER | {"model.bed": "0.3 * x"}, "another bed"),
        (FURTHER | {"monitors.gauge.at": [0.9, 0.2]}, "another monitors.gauge.at"),
        (FURTHER | {"output.fields": ["depth"]}, "other columns"),
        ({"constants.rain": 200}, "another sources.storm.rate"),
        ({"model.manning": 0.05}, "No step is left"),
        ({"numerics.order": 1}, "No step is left"),
        ({"boundaries.xmax": "wall"}, "No step is left"),
    ],
)
def test_another_case_is_refused_and_the_folder_left_alone(faceflux, finished, settings, told):
    before = contents(finished)
    assert told in resume(faceflux, settings, status=2).process.stderr
    assert contents(finished) == before


def test_a_file_counts_by_its_contents_and_a_number_by_its_value(faceflux, finished):
    (faceflux.folder / "moved.csv").write_text("time;Q (l/s)\r\n0;10\r\n100;20\r\n")
    same = {"sources.river.discharge.table": "moved.csv", "sources.storm.rate": "5e1", "title": "renamed"}
    assert resume(faceflux, same).summary["changes"] == []
    (faceflux.folder / "q.csv").write_text("t,Q\n0,0.01\n100,0.03\n")
    assert "another sources.river.discharge.table" in resume(faceflux, status=2).process.stderr


def test_allowed_changes_are_printed_and_recorded_with_their_step(faceflux, finished):
    first = FURTHER | {"sources.storm.rate": 200}
    assert "sources.storm.rate was rain, and from step 6 on is 200" in resume(faceflux, first).process.stderr
    results = resume(faceflux, first | {"time.steps": 12, "numerics.cfl": 0.4})
    assert [(it["step"], it["key"]) for it in results.summary["changes"]] == [
        (6, "sources.storm.rate"),
        (9, "numerics.cfl"),
    ]
    assert any("numerics.cfl" in warning for warning in results.summary["warnings"])
    assert (finished / "deck.yaml").read_text().count("# changed on resuming") == 2


def test_a_start_from_another_run_is_held_to_that_run(faceflux):
    faceflux.run(TUBE, output="a")
    faceflux.run(TUBE, output="b", settings=FURTHER)
    deck = changed(TUBE, initial={"from": "a"})
    faceflux.run(deck, output="out")
    assert (
        "another initial.from"
        in resume(faceflux, FURTHER | {"initial.from": "b"}, deck, status=2).process.stderr
    )
    shutil.move(faceflux.folder / "a", faceflux.folder / "moved")
    assert resume(faceflux, FURTHER | {"initial.from": "moved"}, deck).steps[-1] == 9


def test_a_checkpoint_names_its_arrays_and_holds_its_deck(finished):
    stored = read_hdf(finished / "checkpoint.h5")
    assert stored["format_version"] == 2 and {"depth", "momentum_x", "bed", "volume_in"} <= stored.keys()
    assert (stored["depth"] == Results(finished).frame()["depth"]).all()
    assert yaml.safe_load(stored["deck"]) == yaml.safe_load((finished / "deck.yaml").read_text())


@pytest.mark.parametrize(
    "resave",
    [None, lambda text: text.replace(",", ";").replace(".", ","), lambda text: text[: len(text) // 2]],
    ids=["lost", "semicolons", "cut"],
)
def test_a_history_that_is_lost_or_saved_anew_blocks_nothing(faceflux, finished, resave):
    history = finished / "history.csv"
    kept = resave and resave(history.read_text())
    history.write_text(kept) if resave else history.unlink()
    resume(faceflux, {"time.steps": 8})
    results, whole = resume(faceflux, FURTHER), faceflux.run(STORM, settings=FURTHER)
    assert history.read_text().splitlines()[1:] == (whole.path / "history.csv").read_text().splitlines()[7:]
    assert results.frame_path().read_bytes() == whole.frame_path().read_bytes()
    assert not resave or (finished / "history.1.old.csv").read_text() == kept


def test_a_converged_run_stays_so_without_its_history(faceflux):
    first = faceflux.run(CHANNEL, output="out").summary
    (faceflux.folder / "out" / "history.csv").unlink()
    again = resume(faceflux, deck=CHANNEL).summary
    assert (again["status"], again["last_row"]) == ("converged", first["last_row"])


@pytest.mark.parametrize("fixture", ["format_1", "format_1_water", "format_2"])
def test_stored_results_keep_their_case_and_go_on(faceflux, fixture):
    folder = shutil.copytree(HERE / fixture, faceflux.folder / "out")
    deck, steps = HERE / fixture / "deck.yaml", Results(folder).summary["steps"]
    assert "No step is left" in resume(faceflux, {"numerics.cfl": 0.3}, deck, status=2).process.stderr
    resume(faceflux, deck=deck)
    (folder / "history.csv").unlink()
    results = resume(faceflux, {"time": {"steps": steps + 2}}, deck)
    assert list(results.history["step"]) == [steps, steps + 1, steps + 2]
    assert read_hdf(folder / "checkpoint.h5")["format_version"] == 2


def test_resuming_without_a_checkpoint_deletes_no_finished_run(faceflux, finished):
    (finished / "checkpoint.h5").unlink()
    for lost in "summary.json", ".faceflux":
        (finished / lost).unlink()
        before = contents(finished)
        assert "has lost the checkpoint.h5" in resume(faceflux, status=2).process.stderr
        assert contents(finished) == before


@pytest.mark.parametrize("name", ["depth.tif", "through.vrt"])
def test_overwriting_deletes_no_input(faceflux, name):
    gdal = pytest.importorskip("osgeo.gdal")
    before = contents(faceflux.run(FLOOD, output="out", settings=MAPS).path)
    path = faceflux.folder / "out" / "depth.tif"
    gdal.BuildVRT(str(faceflux.folder / "through.vrt"), [str(path)])
    deck = changed(FLOOD, initial={"depth": {"raster": str(path) if name == path.name else name}})
    assert "among the results" in faceflux.run(deck, "--overwrite", output="out", status=2).process.stderr
    assert contents(path.parent) == before


def test_in_a_copied_folder_only_what_its_deck_wrote_is_ours(faceflux):
    folder = faceflux.run(TUBE, output="out", settings={"output.maps": {"fields": ["mach"]}}).path
    (folder / ".faceflux").unlink()
    (folder / "density.tif").write_text("mine")
    wanted = {"output.maps": {"fields": ["density"]}}
    assert (
        "did not write"
        in faceflux.run(TUBE, "--overwrite", output="out", settings=wanted, status=2).process.stderr
    )
    faceflux.run(TUBE, "--overwrite", output="out")
    assert [path.name for path in folder.glob("*.tif")] == ["density.tif"]


@pytest.mark.parametrize(
    ("how", "settings"), [("--overwrite", MAPS), ("--overwrite", {}), ("--resume", FURTHER)]
)
def test_no_map_or_overview_outlives_its_run(faceflux, how, settings):
    folder = faceflux.run(FLOOD, output="out", settings=MAPS).path
    for suffix in ".ovr", ".aux.xml":
        (folder / f"depth.tif{suffix}").write_text("old")
    faceflux.run(FLOOD, how, output="out", settings=settings)
    assert [path.name for path in folder.glob("depth*")] == ["depth.tif"] * (settings == MAPS)


def test_a_deck_edited_in_its_results_folder_is_kept(faceflux):
    path = faceflux.run(TUBE, output="out").path / "deck.yaml"
    edited = "# why I ran this\n" + path.read_text()
    path.write_text(edited)
    faceflux.run(path, "--resume", output="out")
    assert path.with_name("deck.1.old.yaml").read_text() == edited
