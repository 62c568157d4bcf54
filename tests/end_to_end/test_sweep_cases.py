"""`faceflux sweep`: lists, ranges and tables of cases, what is refused, the table and the plot."""

import pytest
from conftest import Results
from small_cases import TUBE, changed
from sweep_cases import POND, SVG, Sweep

RATE = "constants.rate"


@pytest.mark.parametrize(
    "written, values",
    [
        ("3, 1,2e1", "3 1 20"),
        ("0:0.3:0.1", "0 0.1 0.2 0.3"),
        ("0.7:1:0.11", "0.7 0.81 0.92"),
        ("6:2:2,7:8", "6 4 2 7 8"),
        ("3e-7:1e-7:-1e-7", "3e-07 2e-07 1e-07"),
    ],
)
def test_lists_and_ranges_give_the_values_as_they_would_be_typed(faceflux, written, values):
    sweep = Sweep(faceflux, POND, "--vary", f"{RATE}={written}")
    assert sweep.texts(RATE) == values.split()
    assert sweep.numbers("volume") == pytest.approx(1000 * sweep.numbers(RATE))
    assert all((folder / "summary.json").exists() for folder in sweep.folders)


def test_runs_in_time_have_the_bits_of_separate_runs_in_all_combinations(faceflux):
    lists = ("mesh.box.cells=[4, 3],[5, 2]", "numerics.flux=hllc,rusanov", "model.gamma=1.2,1.3,1.4")
    sweep = Sweep(
        faceflux, TUBE, *(word for one in lists for word in ("--vary", one)), "--set", "time.steps=3"
    )
    assert sweep.texts("numerics.flux") == (["hllc"] * 3 + ["rusanov"] * 3) * 2
    assert (
        sweep.texts("status") == ["finished"] * 12
        and sweep.folders[1].name == "cells=4_3_flux=hllc_gamma=1.3"
    )
    for row, cells, flux in (1, [4, 3], "hllc"), (10, [5, 2], "rusanov"):
        settings = {"mesh.box.cells": cells, "numerics.flux": flux, "model.gamma": 1.3, "time.steps": 3}
        alone = faceflux.run(TUBE, settings=settings)
        Results(sweep.folders[row]).assert_same_bits(alone)
        assert all(sweep.numbers(name)[row] == alone.history[name][-1] for name in ("time", "dt", "mass"))


@pytest.mark.parametrize(
    "text",
    [
        "name,constants.rate,time.end\nlight,2.5,3600\nheavy,40,1800\n",
        "\ufeffStorms, 2024\r\n\r\nCase;constants.rate;time.end;Notes\r\n"
        "light;2,5;3600;a, b\r\n;;;\r\nheavy;40;1800\r\n",
        "# varies constants.rate\nconstants.rate\tname\ttime.end\n"
        "2.5\tlight\t3600\n# 9\tno\t1\n40\theavy\t1800",
        ',name,constants.rate,time.end\n0,light,"2,5",3600\n1,heavy,40,1.8E+03\n',
        "name   constants.rate  time.end\nlight  2.5  3600\nheavy  40  1800\n",
    ],
)
def test_a_table_is_read_as_it_was_saved(faceflux, text):
    (faceflux.folder / "cases.csv").write_text(text, encoding="utf-8", newline="")
    sweep = Sweep(faceflux, POND, "--table", "cases.csv")
    assert sweep.texts("name") == sweep.texts("folder") == ["light", "heavy"]
    assert sweep.numbers("volume") == pytest.approx([2500, 20000])


def test_one_column_with_decimal_commas_is_one_column(faceflux):
    (faceflux.folder / "cases.csv").write_text("constants.rate\n0,5\n1,5\n")
    assert Sweep(faceflux, POND, "--table", "cases.csv").numbers("volume") == pytest.approx([500, 1500])


@pytest.mark.parametrize(
    "words, message",
    [
        ("", "needs its cases"),
        ("--vary model.maning=0.01,0.02", "did you mean 'manning'"),
        ("--vary constants.rat=1,2", "constants.rat"),
        ("--vary constants.rate=1,,2", "value 2 is empty"),
        ("--vary constants.rate=1,2,x3", "x3"),
        ("--vary constants.rate=1 2", "no spaces"),
        ("--vary constants.rate=0,5,1,5", "twice"),
        ("--vary constants.rate=0:2:10", "FIRST:LAST:STEP"),
        ("--vary constants.rate=-10:1:10", "FIRST:LAST:STEP"),
        ("--vary constants.rate=0:1:0", "not 0"),
        ("--vary constants.rate=0:1e300:1e-300", "at most 10000"),
        ("--vary constants.rate=1:200 --vary time.end=1:200", "40000 cases"),
        ("--vary mesh.box.cells=[2,2],[3,3", "do not pair"),
        ("--vary time.end=1,2 --vary time.end=3", "varied twice"),
        ("--vary title=a,b", "changes nothing"),
        ("--vary constants.rate=1,2 --set sources.storm.rate=3", "changes nothing"),
        ("--vary constants.rate=1,2 --set constants.rate=3", "would change nothing"),
        ("--target volum=3 --adjust constants.rate", "did you mean 'volume'"),
        ("--target volume=3", "--adjust names another"),
        ("--target volume=much", "not a number"),
    ],
)
def test_a_slip_is_refused_before_anything_is_written(faceflux, words, message):
    sweep = Sweep(faceflux, POND, *words.split(), status=2)
    assert message in sweep.said and not sweep.path.exists()


@pytest.mark.parametrize(
    "text, message",
    [
        ("rate\n1\n", "no row names a key"),
        ("constants.rate,tme.end\n1,2\n", "cases.csv:1: 'tme.end'"),
        ("constants.rate,time.end\n1,2\n1,5,2\n", "cases.csv:3: this row has 3 columns"),
        ("constants.rate,time.end\n1,2\n,3\n", "cases.csv:3: constants.rate has no value"),
        ("time.end,model.gravity\n1,#DIV/0!\n", "cases.csv:2: model.gravity has no value"),
        ("constants.rate,time.end\n1,2\n\n2,-3\n", "cases.csv:4: time.end=-3"),
    ],
)
def test_a_slip_in_a_table_is_refused_with_its_line(faceflux, text, message):
    (faceflux.folder / "cases.csv").write_text(text)
    sweep = Sweep(faceflux, POND, "--table", "cases.csv", status=2)
    assert message in sweep.said and not sweep.path.exists()


def test_a_key_that_changes_no_result_is_told_of(faceflux):
    assert (
        "varying time.steps changed nothing"
        in Sweep(faceflux, POND, "--vary", "time.steps=1e5,2e5", "--quiet").said
    )


def test_any_name_is_a_folder_of_its_own_and_stays_text(faceflux):
    names = ["../up", "=1+1", "<b>&", "sweep.csv", "Über", "A", "a", "é" * 300]
    rows = "".join(f"{name},{n},{n}\n" for n, name in enumerate(names, 1))
    (faceflux.folder / "cases.csv").write_text(f"name,constants.rate,time.end\n{rows}", encoding="utf-8")
    sweep = Sweep(faceflux, changed(POND, title="a <title> & more"), "--table", "cases.csv")
    assert sweep.texts("name") == [name.replace("=", "'=") for name in names]
    assert sweep.texts("folder") == ["up", "1+1", "b", "case_sweep.csv", "Über", "A", "a_2", "é" * 20]
    assert all((folder / "history.csv").exists() for folder in sweep.folders)
    assert "a <title> & more" in [text.text for text in sweep.plot.iter(f"{SVG}text")]


def test_it_goes_on_past_a_failed_case_and_marks_it(faceflux):
    deck = changed(TUBE, time={"steps": 40})
    sweep = Sweep(faceflux, deck, "--vary", "time.dt=0.001,5,0.002", "--quiet", status=3)
    assert sweep.texts("status") == ["finished", "failed", "finished"]
    assert sweep.texts("time")[1] == "" and sweep.numbers("time")[[0, 2]] == pytest.approx([0.04, 0.08])
    assert "warning: dt=5: " in sweep.said and "2 finished, 1 failed" in sweep.said.splitlines()[-1]
    assert [bool(text) for text in sweep.texts("message")] == [False, True, False]
    assert [mark[0].text for mark in sweep.plot.iterfind(f"{SVG}g/*[@class='failed']")] == ["dt=5"]


def test_the_plot_has_a_curve_for_each_value_of_a_second_key(faceflux):
    sweep = Sweep(faceflux, POND, "--vary", "time.end=1800,3600", "--vary", f"{RATE}=0,30,10")
    panel = next(g for g in sweep.plot.iter(f"{SVG}g") if "volume" in [text.text for text in g])
    marks = {mark[0].text: mark.attrib for mark in panel.iter(f"{SVG}circle")}
    origin, top = marks["end=1800_rate=0"], marks["end=3600_rate=30"]

    def share(name, axis):
        return (float(marks[name][axis]) - float(origin[axis])) / (float(top[axis]) - float(origin[axis]))

    assert [share("end=1800_rate=10", axis) for axis in ("cx", "cy")] == pytest.approx(
        [1 / 3, 1 / 6], abs=1e-3
    )
    assert origin["fill"] == marks["end=1800_rate=30"]["fill"] != top["fill"]
    assert "time.end = 3600" in [text.text for text in sweep.plot]
