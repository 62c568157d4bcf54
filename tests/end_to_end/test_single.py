"""Single precision keeps what floats alone would lose, and is refused where it cannot.

The case matrix has its bits on each back end and on ranks."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from case_matrix import CASES, single
from conftest import ROOT
from small_cases import CHANNEL, EXPLICIT_CHANNEL, FLOOD, PLUME, TUBE, changed
from test_flood_bits import hills, on_each_mesh, study
from test_ranks import assert_as_one_process, built_with_mpi  # noqa: F401
from test_restart import assert_same_files
from test_same_bits import assert_matches_reference, on_each_backend
from water_cases import noise, rain, strip, water

from validation.water import budget_error
from validation.water_convergence import manning_depth

RING = {"box": {"cells": [64, 1], "to": [1, 10]}, "periodic": [["xmin", "xmax"], ["ymin", "ymax"]]}
AIR = {"pressure": 101325, "temperature": 288.15}
on_each_terrain = pytest.mark.parametrize("resolution", [None, 2], ids=["plain", "below_the_cell"])


def terrain(ground, resolution):
    return {"value": ground, "resolution": resolution} if resolution else ground


@on_each_backend
@on_each_mesh
def test_a_flood_with_every_part_has_the_same_bits(faceflux, shape, resolution, backend):
    assert_matches_reference(faceflux, single(study(shape, resolution)), backend)


@on_each_mesh
def test_that_flood_on_ranks_closes_its_budget(faceflux, shape, resolution):
    ours, _ = assert_as_one_process(faceflux, single(study(shape, resolution)), 3)
    history = ours.history
    lost = history["volume_out"] + history["volume_infiltrated"] - history["volume_in"]
    assert np.ptp(history["volume"] + lost) < 1e-6 * history["volume"][0]


@pytest.mark.parametrize(("shape", "resolution"), [("quad", None), ("triangle", 5)])
def test_rough_land_has_the_same_bits_and_closes_its_budget(faceflux, shape, resolution):
    deck = single(hills(shape, resolution))
    ours = faceflux.run(deck, "--backend", "cpu")
    ours.assert_same_bits(faceflux.run(deck, "--backend", "reference"))
    assert budget_error(ours) < 1e-6


@on_each_backend
@pytest.mark.parametrize(
    "deck",
    [study("quad", None), study("triangle", 1), CASES["sst-tet-explicit"]],
    ids=["plain", "below", "sst"],
)
def test_resuming_gives_the_files_of_an_unbroken_run(faceflux, deck, backend):
    deck = changed(single(deck), time={"steps": 12}, output=deck["output"] | {"every": 4})
    faceflux.run(deck, "--backend", "reference", settings={"time.steps": 4}, output="broken")
    broken = faceflux.run(deck, "--resume", "--backend", backend, output="broken")
    assert "resuming from step 4" in broken.process.stderr
    assert_same_files(broken, faceflux.run(deck))


def test_the_precision_may_change_on_resuming_if_a_step_is_left(faceflux):
    faceflux.run(FLOOD, output="out")
    assert "No step is left" in faceflux.run(single(FLOOD), "--resume", output="out", status=2).process.stderr
    results = faceflux.run(single(FLOOD), "--resume", output="out", settings={"time.steps": 9})
    assert [(change["key"], change["is"]) for change in results.summary["changes"]] == [
        ("numerics.precision", "single")
    ]


@on_each_terrain
@pytest.mark.parametrize("shape", ["quad", "triangle"])
@pytest.mark.parametrize("side", ["wall", "outflow", {"type": "level", "level": 3000.137}], ids=str)
def test_a_mountain_lake_on_a_maps_coordinates_rests(faceflux, shape, resolution, side):
    """A float holds its level to 0.2 mm, and that would drive 0.4 mm/s."""
    corner = np.array([612_345.6, 5_123_456.7])
    box = {"cells": [16, 16], "from": corner.tolist(), "to": (corner + 160).tolist(), "shape": shape}
    bed = terrain(f"2999.5 + sin(0.05 * x) * cos(0.07 * y) + {noise(0.2)}", resolution)
    deck = water(
        {"box": box | {"jitter": 0.3}}, {"level": 3000.137}, {"steps": 1000}, {"default": side}, bed=bed
    )
    frame = faceflux.run(single(deck)).frame()
    assert 0.3 < (frame["depth"] > 0).mean() < 1
    assert frame["max_speed"].max() < 1e-8


@on_each_terrain
@pytest.mark.parametrize("end", ["outflow", "level", "rating"])
def test_a_slow_mountain_river_has_mannings_depth(faceflux, resolution, end):
    """It falls by 0.1 mm from cell to cell."""
    depth = float(manning_depth(0.1, 0.03, 1e-5))
    ends = {
        "outflow": {"type": "outflow", "slope": 1e-5},
        "level": {"type": "level", "level": 3000 + depth},
        "rating": {"type": "rating", "table": [[3000, 0], [3000 + depth, 1], [3002, 3]]},
    }
    bed = "3000 + 1e-5 * (400 - x)"
    deck = water(
        strip(40, 400),
        {"level": f"{bed} + {depth}", "velocity": [0.1 / depth, 0]},
        {"end": 20000},
        {"xmin": {"type": "discharge", "discharge": 1}, "xmax": ends[end]},
        bed=terrain(bed, resolution),
        manning=0.03,
    )
    level = faceflux.run(single(deck)).frame()["level"]
    assert -np.diff(level)[3:-3] == pytest.approx(1e-4, rel=0.03)


@on_each_terrain
def test_a_weir_and_a_culvert_pass_as_much_in_the_mountains_as_at_the_sea(faceflux, resolution):
    passed = []
    for height in (0, 3000):
        start = {"level": f"{height} + if(x < 100, 1.003, 0.5)"}
        deck = water(strip(20, 200), start, {"end": 100}, bed=terrain(f"{height} + 0 * x", resolution))
        deck["structures"] = {
            "sill": {"type": "weir", "line": [[100, -1], [100, 11]], "crest": height + 1.0001},
            "pipe": {"type": "culvert", "from": [55, 5], "to": [145, 5], "width": 0.02, "height": 0.02},
        }
        results = faceflux.run(single(deck))
        passed.append(results.frame()["depth"][10:].mean() - 0.5)
    assert passed[0] > 1e-4 and passed[1] == pytest.approx(passed[0], rel=1e-3)


@on_each_terrain
@pytest.mark.parametrize("sign", [1, -1], ids=["drizzle", "seepage"])
def test_a_deep_pool_feels_what_is_far_below_a_floats_last_place(faceflux, resolution, sign):
    """A step changes 50 m by 3 nm."""
    soil = {"infiltration": {"type": "initial_continuing", "initial": 0, "rate": 0.1}} if sign < 0 else {}
    bed, sources = terrain("0 * x", resolution), rain(0.1) if sign > 0 else {}
    deck = water(strip(4, 40), {"depth": 50}, {"dt": 0.1, "end": 360}, sources=sources, bed=bed, **soil)
    volume = faceflux.run(single(deck)).history["volume"]
    assert (volume[-1] - volume[0]) / 400 == pytest.approx(sign * 1e-5, rel=1e-5)


@pytest.mark.parametrize("name", ["euler-tet-jittered", "navier_stokes-quad-jittered", "sst-quad-explicit"])
def test_a_closed_box_keeps_its_mass(faceflux, name):
    deck = changed(
        CASES[name], boundaries={"default": "slip_wall"}, time={"steps": 1000}, output={"every": 0}
    )
    mass = faceflux.run(single(deck)).history["mass"]
    assert np.ptp(mass) < 1e-6 * mass[0]


def test_a_weak_body_force_speeds_up_a_fast_stream(faceflux):
    """A step adds a fiftieth of a float's last place."""
    model = {"name": "navier_stokes", "viscosity": 1e-5, "body_force": [0.005, 0]}
    deck = {"mesh": RING, "model": model, "initial": AIR | {"velocity": [100, 0]}, "time": {"end": 0.02}}
    results = faceflux.run(single(deck) | {"output": {"every": 0}})
    assert results.frame()["velocity"][:, 0] - 100 == pytest.approx(0.005 * 0.02, rel=1e-3)


def test_the_weakest_sound_that_is_taken_comes_round_within_a_percent(faceflux):
    """A standing wave, after one period."""
    wave = {"pressure": "1 + 2e-5 * cos(2 * pi * x)", "density": 1.4}
    deck = {"mesh": RING, "model": "euler", "initial": wave, "time": {"end": 1}}
    results = faceflux.run(single(deck) | {"output": {"every": 0}})
    assert np.abs(results.frame()["pressure"] - results.frame(0)["pressure"]).mean() < 0.01 * 4e-5


@pytest.mark.parametrize("model", ["euler", "laminar", "spalart_allmaras", "sst"])
@pytest.mark.parametrize(
    ("pressure", "density", "size"), [(1e13, 2e3, 1e-4), (1e-4, 1e-8, 1e4), (1e5, 1, 1e-7)]
)
def test_a_blast_is_that_of_double_precision_in_any_units(faceflux, model, pressure, density, size):
    viscous = {"name": "navier_stokes", "viscosity": 1e-4 * (pressure * density) ** 0.5 * size}
    speed, turns = (pressure / density) ** 0.5, ["x + 2 * y + z", "3 * x - z", "2 * z - y + x"]
    deck = {
        "mesh": {"box": {"cells": [6, 5, 4], "to": [size] * 3, "shape": "hex", "jitter": 0.2}},
        "model": {"euler": "euler", "laminar": viscous}.get(model, viscous | {"turbulence": model}),
        "initial": {
            "pressure": f"{pressure} * if(x + 0.4 * y < {0.6 * size}, 1, 5)",
            "density": f"{density} * (1 + z / {size})",
            "velocity": [
                f"{speed} * (2 * {i == 0:d} + 0.2 * sin(({turn}) / {size}))" for i, turn in enumerate(turns)
            ],
        },
        "boundaries": {"default": "slip_wall" if model == "euler" else "wall"},
        "time": {"steps": 10},
    }
    exact, ours = faceflux.run(deck).frame(), faceflux.run(single(deck)).frame()
    for field, values in exact.items():
        assert np.abs(ours[field] - values).max() < 1e-4 * np.abs(values).max(), field


SWAYING = {"type": "outlet", "pressure": "101325 + 0.5 * sin(2000 * t)"}
STILL_AIR = changed(TUBE, initial=AIR, time={"end": 0.01})
VISCOUS = {"name": "navier_stokes", "viscosity": 1.8e-5}
REFUSALS = {
    "implicit": (CHANNEL, "write time.steady.method: explicit"),
    "bdf2": (changed(TUBE, numerics={"integrator": "bdf2"}, time={"dt": 0.1, "end": 1}), "integrator: rk2"),
    "slow": (changed(STILL_AIR, initial=AIR | {"velocity": [1, 0]}), "moved by only 6e-06 of its pressure"),
    "sound": (changed(STILL_AIR, boundaries={"default": SWAYING}), "moved by only"),
    "sound_in_a_stream": (
        changed(STILL_AIR, initial=AIR | {"mach": 0.5}, boundaries={"default": SWAYING}),
        "the pressure differs by only",
    ),
    "buoyancy": (
        changed(
            STILL_AIR,
            model=VISCOUS | {"body_force": [0, -9.81]},
            boundaries={"xmin": {"type": "wall", "temperature": 300}, "default": "wall"},
        ),
        "moved by only",
    ),
    "cold": (changed(STILL_AIR, initial=AIR | {"mach": 1000}), "lose its heat"),
    "ripple": (water(strip(8, 8e4), {"level": "0.01 * x / 8e4"}, {"end": 1}, bed=-4000), "the depth differs"),
    "trace": (
        changed(PLUME, initial={"concentration": "1e-15 * x"}, boundaries={"default": "wall"}),
        "units",
    ),
    "offset": (
        changed(PLUME, initial={"concentration": "1e6 + x"}, boundaries={"default": "wall"}),
        "differs",
    ),
    "forces": (
        changed(
            CHANNEL,
            time={"steady": {"forces": 1e-8, "method": "explicit"}},
            monitors={"floor": {"type": "force", "boundaries": ["ymin"]}},
        ),
        "never meet `forces: 1e-08`",
    ),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_what_floats_would_spoil_is_refused(faceflux, name):
    deck, words = REFUSALS[name]
    message = faceflux.run(single(deck), status=2).process.stderr
    assert "numerics.precision" in message and words in message


def test_a_blast_between_the_sampled_cells_is_not_taken_for_a_weak_wave(faceflux):
    start = {"density": 1, "pressure": "1 + 1e-7 * x + (abs(x - 1.5) < 0.1 && y < 1)"}
    deck = changed(TUBE, mesh={"box": {"cells": [300, 200], "to": [300, 200]}}, initial=start)
    faceflux("check", faceflux.deck(single(deck)))


@pytest.mark.parametrize(
    "deck",
    [
        EXPLICIT_CHANNEL,
        changed(EXPLICIT_CHANNEL, initial={"density": 1, "pressure": 1, "velocity": [0.1, 0.02]}),
        changed(
            PLUME, boundaries={"xmin": {"type": "value", "concentration": "1 + y"}, "default": "outflow"}
        ),
        water(
            strip(30, 300),
            {"depth": 1},
            {},
            {"xmin": {"type": "discharge", "discharge": 10}, "xmax": "outflow"},
            bed="-0.001 * x",
            manning=0.03,
        ),
    ],
    ids=["gas", "slow_gas", "scalar", "river"],
)
def test_a_tolerance_below_round_off_is_refused_with_one_that_is_met(faceflux, deck):
    steady = {"tolerance": 1e-8} | ({"method": "explicit"} if deck["model"]["name"] == "euler" else {})
    deck = single(changed(deck, time={"steady": steady, "steps": 20000}, output={"every": 0}))
    advised = re.search(r"write `tolerance: (\S+)`", faceflux.run(deck, status=2).process.stderr)[1]
    assert faceflux.run(deck, "--set", f"time.steady.tolerance={advised}").summary["status"] == "converged"


def models():
    listing = re.search(
        r"set\(FF_MODELS (.*?)\)", (ROOT / "solver" / "CMakeLists.txt").read_text(), re.DOTALL
    )
    return [(row.split()[0], row.split()[-1]) for row in re.findall(r'"(.*?)"', listing[1])]


@pytest.mark.skipif(not shutil.which("nvcc"), reason="no nvcc")
@pytest.mark.parametrize(("header", "dimension"), models())
def test_no_flux_computes_in_double_on_a_gpu(tmp_path, header, dimension):
    """On most GPUs one such operation costs as much as 32 or 64 in single precision."""
    command = ["nvcc", "-ptx", "-std=c++17", "-fmad=false", "-arch=compute_80", f"-I{ROOT}"]
    command += [f"-I{ROOT}/reduce/include", "-DFF_SINGLE", f"-DFF_DIMENSION={dimension}"]
    command += [f'-DFF_MODEL_HEADER="solver/models/{header}.h"']
    command += ['-DFF_LANES_HEADER="solver/numeric/lanes_single_scalar.h"']
    subprocess.run([*command, ROOT / "tests/solver/single_flux.cu", "-o", tmp_path / "flux.ptx"], check=True)
    operations = set(
        re.findall(r"^\s*(?:@\S+\s+)?([a-z][\w.]*)", (tmp_path / "flux.ptx").read_text(), re.MULTILINE)
    )
    assert "mul.rn.f32" in operations
    assert {name for name in operations if ".f64" in name and not name.startswith(("ld.", "cvt."))} == set()
