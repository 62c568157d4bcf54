"""faceflux.run and faceflux.Simulation: the command's bits, theory's numbers, and clean failures."""

import datetime
import math
import pickle
import re
import runpy
import warnings
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, Results
from small_cases import CHANNEL, FLOOD, PLUME, TUBE, changed

import faceflux as ff
from faceflux import decks

STREAM = changed(CHANNEL, initial={"density": 1, "pressure": 1, "velocity": [0.5, 0]}, time={"steps": 5})
UNSTABLE = changed(TUBE, time={"steps": 50, "dt": 1})


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("deck", [TUBE, CHANNEL, FLOOD, PLUME], ids=["gas", "steady", "water", "scalar"])
def test_a_run_and_a_simulation_have_the_bits_of_the_command_and_print_nothing(faceflux, deck, capfd):
    expected = faceflux.run(deck)
    Results(ff.run(deck, output="dict").path).assert_same_bits(expected)
    Results(ff.run("deck.yaml", output=Path("file")).path).assert_same_bits(expected)
    with ff.Simulation(deck, output="stepped") as simulation:
        simulation.step(2)
        simulation.run()
        for name, values in simulation.results.frames[-1].items():
            assert simulation.field(name).tobytes() == values.tobytes()
        for name, values in expected.history.items():
            assert np.array_equal(simulation.history[name], values)
        assert simulation.is_over and simulation.steps == expected.steps[-1]
        assert simulation.last_row == expected.summary["last_row"]
    Results(simulation.results.path).assert_same_bits(expected)
    assert capfd.readouterr() == ("", "")


def test_a_run_goes_to_its_deck_s_folder_and_replaces_or_resumes_only_if_asked(tmp_path):
    deck = changed(TUBE, output={"directory": "here"})
    assert ff.run(deck).path == tmp_path / "here"
    with pytest.raises(ff.InputError, match="overwrite") as refusal:
        ff.run(deck)
    assert refusal.value.results is None
    assert ff.run(deck, overwrite=True, set={"time.steps": 2}).summary["steps"] == 2
    Results(ff.run(deck, resume=True).path).assert_same_bits(Results(ff.run(deck, "whole").path))


def test_a_dict_may_hold_numpy_s_values_paths_and_tuples_and_keeps_every_bit(tmp_path):
    for density in (0.1 + 0.2, np.float32(0.1), 1 / 3 * 1e-5, *np.random.default_rng(0).random(10)):
        deck = {
            "title": datetime.date(2024, 2, 13),
            "mesh": {"box": {"cells": np.array([3, 2]), "to": (np.int8(3), 2.5), "shuffle": np.False_}},
            "model": {"name": np.str_("transport"), "velocity": np.zeros(2)},
            "initial": {"concentration": density},
            "boundaries": {"default": "wall"},
            "time": {"steps": np.array(1), "dt": 1},
            "output": {"directory": tmp_path / "a: b"},
        }
        with ff.Simulation(deck) as simulation:
            assert simulation.field("concentration").tolist() == [float(density)] * 6
    assert list(tmp_path.iterdir()) == []
    assert ff.run(deck).path == tmp_path / "a: b"


@pytest.mark.parametrize(
    "text", ["a: b, [c] #d", "null", "*x", 'it\'s "so"\\', "two\nlines", "f(", "é😀\x85\u2028", "x " * 200]
)
def test_a_text_stays_that_text(text):
    with ff.Simulation(changed(TUBE, title=text)) as given, ff.Simulation(TUBE, set={"title": text}) as set:
        assert given.get("title") == set.get("title") == text


def test_settings_replace_lists_and_maps_and_none_removes():
    deck = changed(TUBE, monitors={"gauge": {"type": "probe", "at": [0.5, 0.5]}})
    settings = {"mesh.box": {"cells": (4, 2)}, "mesh.box.cells.0": 5, "monitors.gauge": None}
    with ff.Simulation(deck, set=settings) as simulation:
        assert simulation.cell_count == 10 and "gauge.density" not in simulation.history
        assert simulation.get()["mesh"]["box"]["cells"] == [5, 2] and simulation.get("model.gamma") == 1.4


def test_a_bad_deck_raises_the_message_of_the_program(faceflux):
    deck = changed(TUBE, boundaries={"default": "slip_wall", "xmim": "outflow"})
    printed = faceflux("run", faceflux.deck(deck).name, status=2).stderr.strip()
    with pytest.raises(ff.InputError) as refusal:
        ff.run("deck.yaml")
    assert str(refusal.value) == printed
    with pytest.raises(ff.InputError) as refusal:
        ff.Simulation(deck)
    assert str(refusal.value) == re.sub(r"^deck.yaml:\d+:\d+", "boundaries.xmim", printed)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ({"deck": "mesh: a\nmodel: b"}, "path of a YAML file, or a dict"),
        ({"deck": changed(TUBE, initial={"density": math.sin})}, "deck.initial.density is a builtin"),
        ({"set": {"time.steps=3": 4}}, "no key"),
        ({"set": ["time.steps=3"]}, "dict of dotted keys"),
        ({"set": {"time.end": math.nan}}, "time.end"),
        ({"output": "a\0b"}, "holds the character"),
        ({"backend": "gpu"}, "did you mean 'cuda'"),
        ({"threads": 2**32 + 1}, "threads"),
        ({"resume": True, "overwrite": True}, "not both"),
    ],
)
def test_a_bad_argument_is_refused(arguments, cause):
    with pytest.raises(ff.InputError, match=cause):
        ff.run(**{"deck": TUBE, **arguments})


def test_a_deck_that_holds_itself_is_refused():
    deck = {}
    deck["mesh"] = deck
    with pytest.raises(ff.InputError, match="without end"):
        decks.text_of(deck)


@pytest.mark.parametrize(
    "deck, failure, cause, status",
    [
        (
            changed(CHANNEL, time={"steady": {"tolerance": 1e-12}, "steps": 1}),
            ff.NotConvergedError,
            "not converged",
            "unconverged",
        ),
        (UNSTABLE, ff.BreakdownError, "step", "failed"),
    ],
)
@pytest.mark.filterwarnings("error::faceflux.RunWarning")
def test_a_run_that_fails_raises_with_its_results_also_across_processes(deck, failure, cause, status):
    with pytest.raises(failure, match=cause) as raised:
        ff.run(deck)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), str(copy), copy.results.status) == (failure, str(raised.value), status)
    with ff.Simulation(deck) as simulation:
        with pytest.raises(failure, match=cause):
            simulation.run()
        assert simulation.field("pressure").min() > 0


def test_a_warning_is_python_s_and_points_at_the_caller():
    ff.run(TUBE, "out")
    again = {"output": "out", "resume": True, "set": {"time.steps": 9, "numerics.cfl": 0.5}, "quiet": True}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(ff.RunWarning, match="numerics.cfl"):
            ff.run(TUBE, **again)
    again["set"] = {"time.steps": 12, "numerics.cfl": 0.4}
    with pytest.warns(ff.RunWarning, match="numerics.cfl") as caught:
        ff.run(TUBE, **again)
    assert caught[0].filename == __file__


def test_a_wave_that_python_sets_is_carried_at_the_speed_of_the_flow():
    mesh = {"box": {"cells": [200, 1], "shuffle": True}, "periodic": [["xmin", "xmax"]]}
    with ff.Simulation(changed(TUBE, mesh=mesh, time={"end": 0.1})) as simulation:
        x = simulation.field("cell_center")[:, 0]
        simulation.set_fields(density=1 + 0.1 * np.sin(2 * np.pi * x), pressure=1, velocity=[2, 0])
        simulation.advance_to(0.125)
        assert simulation.time == 0.125
        assert simulation.field("density") == pytest.approx(
            1 + 0.1 * np.sin(2 * np.pi * (x - 0.25)), abs=2e-3
        )
        simulation.set_field("velocity", np.asfortranarray(np.stack([x, 0 * x], axis=1), np.float32))
        assert simulation.field("velocity")[:, 0] == pytest.approx(x, rel=1e-6)


def test_a_boundary_value_holds_from_the_step_at_which_it_is_set():
    inflow = {"xmin": {"type": "discharge", "discharge": 0.01}, "default": "wall"}
    pond = {"mesh": {"box": {"cells": [8, 2]}}, "model": "shallow_water", "initial": {"depth": 1}}
    with ff.Simulation(pond | {"boundaries": inflow, "time": {"end": 9}}) as simulation:
        simulation.advance_to(1)
        simulation.set("boundaries.xmin.discharge", 0.03)
        simulation.advance_to(2)
        simulation.set({"boundaries.xmin": {"type": "wall"}, "time.end": 3})
        simulation.run()
        assert simulation.time == 3
        assert simulation.field("depth") @ simulation.field("cell_volume") == pytest.approx(1.04, rel=1e-12)


def test_a_surface_has_the_pressure_of_a_uniform_stream():
    with ff.Simulation(STREAM) as simulation:
        assert "ymin" in simulation.boundaries and "mach" in simulation.fields
        force = simulation.surface("ymin", "pressure") * simulation.surface("ymin", "face_area")
        assert force @ simulation.surface("ymin", "face_normal") == pytest.approx([0, 1, 0])


def test_a_refusal_changes_nothing():
    with ff.Simulation(TUBE) as simulation:
        before = simulation.field("density")
        for refused in (
            lambda: simulation.field("densty"),
            lambda: simulation.set_field("density", before[:-1]),
            lambda: simulation.set_field("density", np.ones((len(before), 3))),
            lambda: simulation.set_field("density", "1 + x"),
            lambda: simulation.set_field("density", before + 1j),
            lambda: simulation.set_fields(density=2, pressure=-before),
            lambda: simulation.set("numerics.cfl", -1),
            lambda: simulation.set("numerics.cfl"),
            lambda: simulation.step(-1),
            lambda: simulation.advance_to(math.nan),
        ):
            with pytest.raises(ff.InputError):
                refused()
        assert simulation.field("density").tobytes() == before.tobytes() and simulation.steps == 0


def test_a_simulation_that_is_dropped_saves_and_one_that_is_closed_says_so():
    ff.Simulation(TUBE, "dropped").step(2)
    assert ff.open("dropped").summary["steps"] == 2
    with ff.Simulation(TUBE) as simulation:
        density = simulation.field("density")
    simulation.close()
    assert set(density.round(12)) == {1, 0.125} and "closed" in repr(simulation)
    for use in (simulation.step, lambda: simulation.time, lambda: simulation.field("density")):
        with pytest.raises(ff.UsageError, match="closed"):
            use()


def example(name, capsys):
    runpy.run_path(str(ROOT / "examples" / name))
    return capsys.readouterr().out


def test_the_polar_has_the_slope_of_a_thin_airfoil_and_what_its_thickness_adds(capsys):
    slope = float(re.search(r"lift slope: (\S+)", example("polar.py", capsys))[1])
    thin = 2 * math.pi / math.sqrt(1 - 0.3**2)
    assert slope == pytest.approx(thin * (1 + 0.77 * 0.12), rel=0.03)  # Joukowski's airfoil


def test_the_calibration_recovers_the_n_of_manning_s_law(capsys):
    pytest.importorskip("scipy")
    found = runpy.run_path(str(ROOT / "examples" / "calibrate_manning.py"))
    normal = (np.array(found["DISCHARGES"]) / found["WIDTH"] * 0.035 / math.sqrt(found["SLOPE"])) ** 0.6
    assert found["GAUGED_DEPTHS"] == pytest.approx(normal, abs=5e-4)
    assert found["fit"].x[0] == pytest.approx(0.035, rel=0.005)


def test_the_manual_s_examples_run(tmp_path):
    pytest.importorskip("pandas")
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL):
        exec(block, names)
    assert names["results"].status == "converged"
