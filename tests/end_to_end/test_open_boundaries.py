"""Back pressure, backflow and wakes at the open boundaries of a gas, and boundary layers on thin cells."""

import numpy as np
import pytest
from gas_theory import GAMMA, behind_shock, pitot_pressure, total_state
from made_meshes import write_mesh

GAS = {"gas_constant": 1 / GAMMA}  # at a temperature of 1 the speed of sound is 1


def vessel(slot, shape, initial):
    return {
        "mesh": {"box": {"cells": [20, 20], "shape": shape}},
        "model": {"name": "euler", **GAS},
        "initial": initial,
        "boundaries": {"slot": {"where": "y == 1 && abs(x - 0.5) < 0.1", **slot}, "default": "slip_wall"},
        "time": {"end": 1},
        "output": {"every": 0},
        "monitors": {"all": "integral"},
    }


@pytest.mark.parametrize("shape", ["quad", "triangle"])
@pytest.mark.parametrize(
    ("initial", "stated", "temperature"),
    [
        ({"temperature": 1.2}, {}, 1.2),
        ({"density": 0.07}, {}, 2),
        ({"temperature": 1}, {"temperature": 3}, 3),
    ],
)
def test_gas_drawn_in_through_an_outlet_comes_from_a_reservoir(faceflux, shape, initial, stated, temperature):
    """Into a tenth of its pressure the slot is choked, and the gas brings the reservoir's enthalpy."""
    deck = vessel({"type": "outlet", "pressure": 1, **stated}, shape, {"pressure": 0.1, **initial})
    history = faceflux.run(deck).history
    mass, energy = (history[name][-1] - history[name][0] for name in ("all.density", "all.energy"))
    assert mass == pytest.approx(0.2 * GAMMA / np.sqrt(temperature) / 1.2**3, rel=0.03)
    assert energy / mass == pytest.approx(temperature / (GAMMA - 1), rel=0.01)


def test_a_vessel_fills_to_the_pressure_of_its_outlet_and_no_further(faceflux):
    deck = vessel({"type": "outlet", "pressure": 1}, "triangle", {"pressure": 0.4, "temperature": 1})
    deck["monitors"]["slot"] = {"type": "probe", "at": [0.51, 0.99]}
    history = faceflux.run(deck, settings={"time.end": 30}).history
    assert history["all.pressure"].max() < 1.2  # the swirl that is left keeps the mean below the slot's
    assert history["slot.pressure"][history["time"] > 20].mean() == pytest.approx(1, rel=0.03)


def test_backflow_needs_no_temperature_after_a_start_from_another_run(faceflux):
    first = faceflux.run(vessel({"type": "slip_wall"}, "quad", {"pressure": 0.9, "temperature": 1}))
    deck = vessel({"type": "outlet", "pressure": 1}, "quad", {"from": str(first.path)})
    frame = faceflux.run(
        deck, settings={"time.end": 20, "output.fields": ["pressure", "temperature"]}
    ).frame()
    assert np.abs(frame["pressure"] - 1).max() < 0.1 and np.abs(frame["temperature"] - 1).max() < 0.1


@pytest.mark.parametrize("shock_mach", [1.9, 2.1, 2.6])
def test_a_back_pressure_above_that_of_a_normal_shock_drives_one_up_a_supersonic_duct(faceflux, shock_mach):
    back = float(behind_shock((GAMMA, 0, 1), shock_mach)[2])
    deck = {
        "mesh": {"box": {"cells": [200, 1], "to": [1, 0.05]}},
        "model": {"name": "euler", **GAS},
        "initial": {"mach": 2, "pressure": 1, "temperature": 1},
        "boundaries": {
            "xmin": "inflow",
            "xmax": {"type": "outlet", "pressure": back},
            "default": "slip_wall",
        },
        "time": {"end": 1},
        "output": {"every": 0},
    }
    pressure = faceflux.run(deck).frame()["pressure"]
    assert np.count_nonzero(pressure > (1 + back) / 2) == pytest.approx(200 * max(shock_mach - 2, 0), abs=1.5)
    assert pressure[-10:].mean() == pytest.approx(back if shock_mach > 2 else 1, rel=0.01)


def area_ratio(mach):
    return (total_state(mach)["total_temperature"] / 1.2) ** 3 / mach


@pytest.mark.parametrize("shock_mach", [1.6, None], ids=["shock_inside", "just_swept_out"])
def test_a_nozzle_has_one_answer_from_a_slow_and_from_a_supersonic_start(faceflux, shock_mach):
    """The exit has twice the throat's area, and the throat is at x = 1."""
    supersonic, subsonic = np.linspace(1, 3, 9999), np.linspace(1, 0.01, 9999)
    mach = shock_mach or np.interp(2, area_ratio(supersonic), supersonic)
    recovered = pitot_pressure(mach) / total_state(mach)["total_pressure"]
    leaving = np.interp(2 * recovered, area_ratio(subsonic), subsonic)
    back = float(recovered / total_state(leaving)["total_pressure"]) * (1 if shock_mach else 0.92)

    def place(points):
        x = 2 * points[:, 0]
        return np.column_stack([x, 0.04 * points[:, 1] * (1 + (x - 1) ** 2)])

    deck = {
        "mesh": write_mesh(faceflux.folder / "nozzle.su2", "quad", [80, 3], place, np.random.default_rng(0)),
        "model": {"name": "euler", **GAS},
        "boundaries": {
            "xmin": {"type": "inlet", "total_pressure": 1, "total_temperature": 1},
            "xmax": {"type": "outlet", "pressure": back},
            "default": "slip_wall",
        },
        "time": {"steady": True, "steps": 10000},
        "output": {"fields": ["mach"]},
    }
    starts = {"pressure": back, "temperature": 1}, {"pressure": 0.1, "temperature": 0.5, "mach": 2.2}
    slow, fast = (faceflux.run(deck | {"initial": start}, "--threads", 1) for start in starts)
    assert slow.frame()["mach"] == pytest.approx(fast.frame()["mach"], abs=1e-3)
    last_supersonic = slow.mesh["cell_center"][slow.frame()["mach"] > 1, 0].max()
    assert last_supersonic == pytest.approx(1 + np.sqrt(area_ratio(mach) - 1), abs=0.03)


def plate(faceflux, shape, mach, exit_type, **changes):
    """From x = 0 to 1 at a Reynolds number of 1e4, with cells up to 60 times as long as thick."""

    def place(points):
        s = 1.4 * points[:, 0] - 0.4
        return np.column_stack([s * (0.1 + 0.9 * np.abs(s)), 0.5 * np.expm1(5 * points[:, 1]) / np.expm1(5)])

    deck = {
        "mesh": write_mesh(faceflux.folder / "plate.su2", shape, [28, 24], place, np.random.default_rng(0)),
        "model": {"name": "navier_stokes", "viscosity": {"reynolds": 1e4}, **GAS},
        "initial": {"mach": mach, "pressure": 1, "temperature": 1},
        "boundaries": {
            "ymin": "symmetry",
            "plate": {"where": "y == 0 && x > 0", "type": "wall", **changes.pop("wall", {})},
            "xmax": exit_type,
            "default": "farfield",
        },
        "time": {"steady": True, "steps": 10000},
        "output": {"every": 0},
        "monitors": {"plate": {"type": "force", "boundaries": ["plate"]}},
    }
    return faceflux.run(deck | changes, "--threads", 1).history["plate.cd"][-1]


@pytest.mark.parametrize(
    ("shape", "mach", "changes"),
    [
        ("quad", 0.2, {}),
        ("triangle", 0.2, {}),
        ("quad", 0.02, {"wall": {"temperature": 1}}),
        ("quad", 0.6, {"wall": {"temperature": 0.9}}),
        ("quad", 0.5, {"time": {"end": 8}}),
    ],
    ids=str,
)
def test_a_far_field_across_a_boundary_layer_adds_no_drag(faceflux, shape, mach, changes):
    exits = "farfield", {"type": "outlet", "pressure": 1}
    far, held = (plate(faceflux, shape, mach, exit_type, **changes) for exit_type in exits)
    assert far == pytest.approx(held, rel=0.02)
    assert far == pytest.approx(1.328 / 1e4**0.5 + 2.66 / 1e4**0.875, rel=0.05)  # Blasius, and the edges


@pytest.mark.parametrize(("reynolds", "height"), [(100, 1.5), (100, 0.7), (300, 1)])
def test_a_plate_converges_with_a_far_field_close_beside_it(faceflux, reynolds, height):
    deck = {
        "mesh": {"box": {"cells": [45, 22], "from": [-1, 0], "to": [2, height]}},
        "model": {"name": "navier_stokes", "viscosity": {"reynolds": reynolds}},
        "initial": {"mach": 0.1, "pressure": 1e5, "temperature": 300},
        "boundaries": {
            "plate": {"type": "wall", "where": "y == 0 && x > 0 && x < 1"},
            "ymin": "symmetry",
            "default": "farfield",
        },
        "time": {"steady": True, "steps": 2000},
        "monitors": {"plate": {"type": "force", "boundaries": ["plate"]}},
    }
    drag = faceflux.run(deck, "--threads", 1).history["plate.cd"][-1]
    assert drag == pytest.approx(1.328 / reynolds**0.5 + 2.66 / reynolds**0.875, rel=0.05)


@pytest.mark.parametrize("model", [{"name": "euler"}, {"name": "navier_stokes", "viscosity": 1}], ids=str)
@pytest.mark.parametrize("shape", ["triangle", "tet"])
def test_the_vorticity_beside_an_outflow_is_that_of_the_flow(faceflux, shape, model):
    axes = 2 if shape == "triangle" else 3
    deck = {
        "mesh": {"box": {"cells": [5] * axes, "shape": shape, "jitter": 0.2}},
        "model": model,
        "initial": {"density": 1, "pressure": 100, "velocity": ["1 - 2 * y", "x", 0][:axes]},
        "boundaries": {"default": "outflow"},
        "time": {"steps": 0},
        "output": {"fields": ["vorticity"]},
    }
    assert faceflux.run(deck).frame()["vorticity"][:, 2] == pytest.approx(3, rel=1e-5)


def test_a_far_field_may_cut_a_body_at_any_low_mach_number(faceflux):
    """The flow there is half as fast again as the stream. Its forces scale with the dynamic pressure."""

    def front_of_cylinder(at):
        radius, angle = 0.5 * 8 ** at[:, 0], np.pi / 2 * (1 + at[:, 1])
        return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])

    mesh = write_mesh(
        faceflux.folder / "front.su2", "quad", (20, 16), front_of_cylinder, np.random.default_rng(0)
    )
    drags = [
        faceflux.run(
            {
                "mesh": mesh,
                "model": "euler",
                "initial": {"mach": mach, "pressure": 1e5, "temperature": 300},
                "boundaries": {"xmin": "slip_wall", "ymax": "symmetry", "default": "farfield"},
                "time": {"steady": True, "steps": 12},
                "monitors": {"body": {"type": "force", "boundaries": ["xmin"]}},
            }
        )
        for mach in (0.05, 0.02, 0.005, 0.001)
    ]
    assert [run.summary["status"] for run in drags] == ["converged"] * 4
    assert np.ptp([run.history["body.cd"][-1] for run in drags]) < 0.002
