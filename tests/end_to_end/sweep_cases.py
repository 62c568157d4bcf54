"""Small decks for `faceflux sweep`, and a way to run one and read its table."""

import csv
from xml.etree import ElementTree

import numpy as np
from made_meshes import write_mesh
from steady_cases import AIR, karman_trefftz

ANGLE = "initial.angle_of_attack"
SVG = "{http://www.w3.org/2000/svg}"

# An hour of rain on a closed square kilometre, which then holds 1000 m3 for each mm per hour.
POND = {
    "mesh": {"box": {"cells": [2, 2], "to": [1000, 1000]}},
    "model": {"name": "shallow_water"},
    "constants": {"rate": 10},
    "initial": {"depth": 0},
    "boundaries": {"default": "wall"},
    "sources": {"storm": {"type": "rain", "rate": "rate"}},
    "time": {"end": 3600},
    "output": {"every": 0},
}


def wing(folder):
    """A cambered section in slow flow, whose coarse mesh stalls it."""
    mesh, _, _ = karman_trefftz(folder / "wing.su2", 0.08, 0.03, "quad", around=32)
    return {
        "mesh": mesh,
        "model": "euler",
        "initial": {"mach": 0.3, "angle_of_attack": 1, **AIR},
        "boundaries": {"airfoil": "slip_wall", "farfield": "farfield"},
        "time": {"steady": {"tolerance": 1e-7}},
        "monitors": {"wing": {"type": "force", "boundaries": ["airfoil"]}},
    }


def intake(folder):
    """A duct whose mouth is 1.5 times its throat."""

    def place(points):
        x = 4 * points[:, 0] - 2
        height = 1 + 0.5 * np.sin(np.pi / 2 * np.clip(x / 1.5, -1, 1)) ** 2
        return np.column_stack([x, 0.1 * height * points[:, 1]])

    outlet = {"type": "outlet", "pressure": 1e3}
    return {
        "mesh": write_mesh(folder / "intake.su2", "quad", [60, 2], place, np.random.default_rng(1)),
        "model": "euler",
        "initial": {"mach": 2, "pressure": 1e4, "temperature": 250},
        "boundaries": {"xmin": "farfield", "xmax": outlet, "ymin": "symmetry", "ymax": "slip_wall"},
        "time": {"steady": True},
        "monitors": {"mouth": {"type": "probe", "at": [-1.8, 0.05]}},
        "output": {"fields": ["mach"]},
    }


class Sweep:
    """A finished `faceflux sweep`."""

    def __init__(self, faceflux, deck, *arguments, output="study", **options):
        self.path = faceflux.folder / output
        words = ("--output", output, "--threads", 1, "--backend", "cpu", *arguments)
        self.said = faceflux("sweep", faceflux.deck(deck), *words, **options).stderr

    @property
    def table(self):
        return (self.path / "sweep.csv").read_text(encoding="utf-8")

    def texts(self, column):
        return [row[column] for row in csv.DictReader(self.table.splitlines())]

    def numbers(self, column):
        return np.array([float(text or "nan") for text in self.texts(column)])

    @property
    def folders(self):
        return [self.path / name for name in self.texts("folder")]

    @property
    def warm(self):
        return ["\n  from: " in (folder / "deck.yaml").read_text() for folder in self.folders]

    @property
    def plot(self):
        return ElementTree.parse(self.path / "sweep.svg").getroot()
