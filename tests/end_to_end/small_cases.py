"""Decks that take a moment to run, for tests of what is done around the physics."""

import copy

BOX = {"box": {"cells": [8, 6], "shape": "triangle", "jitter": 0.2}}

TUBE = {
    "mesh": BOX,
    "model": {"name": "euler"},
    "initial": {"density": "if(x < 0.5, 1, 0.125)", "pressure": "if(x < 0.5, 1, 0.1)"},
    "boundaries": {"default": "slip_wall"},
    "time": {"steps": 6},
}

CHANNEL = {
    "mesh": BOX,
    "model": {"name": "euler"},
    "initial": {"density": 1, "pressure": 1, "velocity": [0.5, 0.1]},
    "boundaries": {"ymin": "slip_wall", "default": "farfield"},
    "time": {"steady": {"tolerance": 1e-4}, "steps": 20000},
}

EXPLICIT_CHANNEL = CHANNEL | {"time": {"steady": {"tolerance": 1e-4, "method": "explicit"}, "steps": 20000}}

FLOOD = {
    "mesh": BOX,
    "model": {"name": "shallow_water", "bed": "0.2 * x", "manning": 0.03},
    "initial": {"depth": "if(x < 0.3, 0.3, 0)"},
    "boundaries": {"xmax": "outflow", "default": "wall"},
    "sources": {"storm": {"type": "rain", "rate": {"table": [[0, 0], [1, 500]]}}},
    "time": {"steps": 6},
    "output": {"fields": ["depth", "velocity", "max_depth", "max_speed", "arrival_time"]},
}

PLUME = {
    "mesh": {"box": {"cells": [4, 3, 3], "shape": "tet"}},
    "model": {"name": "transport", "velocity": [1, 0.2, 0], "diffusivity": 0.01},
    "initial": {"concentration": "x * y"},
    "boundaries": {"xmin": {"type": "value", "concentration": "1 + sin(9 * t)"}, "default": "outflow"},
    "time": {"steps": 6},
}


def changed(deck, **sections):
    """A copy of the deck with these sections in place of its own."""
    return copy.deepcopy({**deck, **sections})


def contents(folder):
    """Every file below a folder, with its bytes."""
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
