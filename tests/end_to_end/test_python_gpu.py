"""What a program does to a simulation gives the same bits on the GPU as on the CPU."""

import csv

import numpy as np
import pytest
from small_cases import CHANNEL, FLOOD, PLUME, TUBE, changed

import faceflux as ff

pytestmark = pytest.mark.gpu

LONG = {"steps": 100}
GATE = {"xmin": {"type": "level", "level": 0.2}, "default": "wall"}
ROUGH = FLOOD["model"] | {"bed": {"value": "0.2 * x + 0.01 * sin(70 * y)", "resolution": 0.02}}
EXIT = {"xmax": {"type": "outlet", "pressure": 0.1}, "default": "slip_wall"}
TUBE_CHANGES = ("pressure", "boundaries.xmax.pressure", 0.2)
FLOOD_CHANGES = ("depth", "boundaries.xmin.level", 0.4)
CASES = {
    "gas": (changed(TUBE, time=LONG, boundaries=EXIT), *TUBE_CHANGES),
    "single": (changed(TUBE, time=LONG, boundaries=EXIT, numerics={"precision": "single"}), *TUBE_CHANGES),
    "steady": (CHANNEL, "density", "initial.pressure", 1.2),
    "water": (changed(FLOOD, time=LONG, boundaries=GATE), *FLOOD_CHANGES),
    "terrain": (changed(FLOOD, time=LONG, boundaries=GATE, model=ROUGH), *FLOOD_CHANGES),
    "scalar": (changed(PLUME, time=LONG), "concentration", "boundaries.xmin.concentration", 3),
}
RECORDS = {"max_hazard", "time_of_peak", "wet_duration"}


def drive(backend, deck, field, key, value):
    with ff.Simulation(deck, backend=backend) as simulation:
        factor = 1 + 0.1 * simulation.field("cell_center")[:, 1]
        for turn in range(3):
            simulation.set_field(field, factor * simulation.field(field))
            simulation.step(3)
            simulation.set(key, value * (1 + turn / 10))
            simulation.step(2)
            yield from (simulation.field(name) for name in simulation.fields if name not in RECORDS)
        if simulation.model == "euler":
            yield simulation.surface(simulation.boundaries[0], "pressure")
        yield from simulation.history.values()


@pytest.mark.parametrize("name", CASES)
def test_reading_and_setting_give_the_bits_of_the_cpu(name):
    for ours, theirs in zip(drive("cuda", *CASES[name]), drive("cpu", *CASES[name]), strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_a_sweep_gives_the_table_of_the_cpu(faceflux):
    tables = []
    for backend in ("cuda", "cpu"):
        words = ["--vary", "initial.pressure=1:1.4:0.1", "--backend", backend, "--output", backend]
        faceflux("sweep", faceflux.deck(CHANNEL), *words)
        tables.append(list(csv.reader((faceflux.folder / backend / "sweep.csv").read_text().splitlines())))
    assert len(tables[0]) == 6 and tables[0] == tables[1]
