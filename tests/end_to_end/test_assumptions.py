"""What shells, launchers, spreadsheets and other solvers mean by what they hand over."""

import pytest
from small_cases import EXPLICIT_CHANNEL, FLOOD, TUBE, changed

SU2 = "NDIME= 2\nAOA_OFFSET= {}\nNELEM= 1\n9 0 1 2 3\nNPOIN= 4\n0 0\n1 0\n1 1\n0 1\nNMARK= 0\n"


def test_an_su2_files_angle_offset_is_not_passed_over(faceflux):
    deck = changed(TUBE, mesh={"file": "a.su2"})
    (faceflux.folder / "a.su2").write_text(SU2.format(0))
    faceflux.run(deck)
    (faceflux.folder / "a.su2").write_text(SU2.format(1.5))
    assert "AOA_OFFSET= 1.5" in faceflux.run(deck, status=2).process.stderr
    faceflux.run(deck, settings={"mesh.discard_offsets": True})
    drafted = faceflux("init", "a.su2").stdout
    assert "angle_of_attack: 1.5" in drafted and faceflux.report(drafted)["cells"] == 1


@pytest.mark.parametrize(
    ("setting", "told"),
    [
        ("model.manning=", "has no value"),
        ("model.manning= ", "has no value"),
        ("initial.velocity=[1,5, 0]", "'1,5'"),
    ],
)
def test_a_setting_that_would_be_misread_is_refused(faceflux, setting, told):
    assert told in faceflux.run(FLOOD, "--set", setting, status=2).process.stderr


@pytest.mark.parametrize("name", ["=1+1", "+a", "-2+3", "@SUM(1)", "'=a", "a;=1"])
def test_a_monitors_name_stays_text_in_a_spreadsheet(faceflux, name):
    deck = changed(TUBE, monitors={name: {"type": "probe", "at": [0.1, 0.5]}})
    faceflux.run(deck, output="out")
    results = faceflux.run(deck, "--resume", output="out", settings={"time.steps": 8})
    heading = (results.path / "history.csv").read_text().splitlines()[0]
    assert (f'"{name}.density"' if ";" in name else f",'{name}.density") in heading
    assert len(results.history[f"{name}.density"]) == 9 and f"{name}.density" in results.summary["last_row"]


def test_tasks_of_one_srun_are_separate_programs(faceflux, monkeypatch):
    monkeypatch.setenv("SLURM_STEP_NUM_TASKS", "4")
    assert faceflux.run(TUBE).summary["ranks"] == 1
    monkeypatch.setenv("PMI_SIZE", "4")
    assert "faceflux" in faceflux("--version").stdout


def test_auto_says_why_it_took_no_gpu(faceflux, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "`auto` took no GPU: th" in faceflux.run(TUBE).process.stderr
    assert "GPU" not in faceflux.run(TUBE, "--backend", "cpu").process.stderr


def test_warnings_are_kept_in_the_summary_even_when_quiet(faceflux):
    results = faceflux.run(
        EXPLICIT_CHANNEL, "--quiet", "--backend", "cpu", settings={"time.steps": 3}, status=1
    )
    (warning,) = results.summary["warnings"]
    assert warning.startswith("not converged") and warning in results.process.stderr


def test_a_title_that_is_not_utf8_or_looks_like_yaml_reads_back(faceflux):
    deck = faceflux.deck(TUBE, name="Z\udcfcrich: #1 (a.yaml")
    results = faceflux.run(deck)
    assert (
        results.summary["title"]
        == "Zürich: #1 (a"
        == faceflux.run(results.path / "deck.yaml").summary["title"]
    )
