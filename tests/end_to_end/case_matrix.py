"""Small decks that between them use every model, shape, scheme, boundary type and monitor."""

import itertools

SHAPES = {"quad": [13, 9], "triangle": [11, 7], "hex": [6, 5, 4], "tet": [4, 3, 3]}
LAYOUTS = ("jittered", "shuffled", "periodic", "thin", "large")
RAMP = {"table": [[0, 1], [0.004, 1.1], [0.05, 0.95], [8, 1.05]]}
FIELDS = {
    "euler": ["density", "velocity", "pressure", "mach", "vorticity", "total_pressure"],
    "navier_stokes": ["density", "velocity", "pressure", "temperature", "vorticity", "energy"],
    "shallow_water": ["depth", "level", "velocity", "max_depth", "max_speed", "arrival_time"],
    "transport": ["concentration"],
}
GAS_FLUXES = ("hllc", "roe", "hll", "rusanov")
FLUXES = {
    "euler": GAS_FLUXES,
    "navier_stokes": GAS_FLUXES,
    "shallow_water": ("hllc", "hll", "rusanov", "roe"),
    "transport": ("rusanov",),
}
SCHEMES = (
    {"order": 2, "limiter": "venkatakrishnan", "integrator": "rk2"},
    {"order": 2, "limiter": "barth_jespersen", "integrator": "rk3"},
    {"order": 1, "integrator": "euler"},
    {"order": 2, "limiter": "none", "integrator": "rk2", "cfl": 0.3},
    {"order": 1, "integrator": "rk3"},
    {"order": 2, "limiter": "venkatakrishnan", "integrator": "euler", "cfl": 0.3},
    {"order": 2, "limiter": "venkatakrishnan", "integrator": "rk3"},
)


def box(shape, layout):
    cells = SHAPES[shape]
    if layout == "thin":
        cells = [*cells[:-1], 1]
    if layout == "large":  # many tiles
        cells = [count * (5 if len(cells) == 2 else 3) for count in cells]
    mesh = {
        "box": {"cells": cells, "shape": shape, "jitter": 0.2, "shuffle": layout in ("shuffled", "large")}
    }
    if layout == "periodic":
        mesh["periodic"] = [["ymin", "ymax"]]
    return mesh


def gas(name, dimension):
    model = {"name": name, "gas_constant": 1}
    boundaries = [
        {"type": "inlet", "total_pressure": RAMP, "total_temperature": 1.1},
        {"type": "outlet", "pressure": "0.9 + 0.1 * sin(30 * t + y)"},
        {"type": "slip_wall"},
        {"type": "farfield", "density": RAMP, "pressure": 1, "mach": 0.4, "angle_of_attack": 20},
        {"type": "outflow"},
        {"type": "inflow", "density": 1, "pressure": 1, "mach": 1.3, "until": 0.01, "then": "symmetry"},
        {"type": "symmetry"},
    ]
    if name == "navier_stokes":
        model |= {"viscosity": 0.004, "body_force": [0.1, "-0.2 * x", 0][:dimension]}
        boundaries[2] = {"type": "wall"}
        boundaries[6] = {"type": "wall", "velocity": [0.2, 0.1, 0][:dimension], "temperature": RAMP}
    initial = {
        "density": "if(x + 0.3 * y < 0.6, 1, 0.6) + 0.1 * z",
        "pressure": "if(x - 0.2 * z < 0.4, 1.2, 0.8)",
        "velocity": ["0.3 + 0.2 * y", "0.2 * sin(5 * x)", "0.1 * x"][:dimension],
    }
    return {"model": model, "initial": initial}, boundaries


def water(name, dimension):
    sections = {
        "model": {"name": name, "bed": "0.9 * x * x + 0.1 * sin(7 * y)", "manning": "0.02 + 0.02 * x"},
        "initial": {"level": "if(x < 0.3, 0.8, 0.5)", "velocity": [0.1, "0.2 * x"]},
        "sources": {
            "storm": {"type": "rain", "rate": {**RAMP, "scale": 500}, "where": "x + 0.2 * y > 0.4"},
            "spring": {"type": "inflow", "discharge": "0.01 * (1 + t)", "where": "x > 0.6"},
        },
    }
    boundaries = [
        {"type": "level", "level": {**RAMP, "scale": 0.7}, "until": 0.02, "then": "outflow"},
        {"type": "wall"},
        {"type": "discharge", "discharge": {**RAMP, "scale": 0.1}},
        {"type": "outflow"},
        {"type": "level", "level": "0.7 + 0.05 * sin(20 * t)"},
    ]
    return sections, boundaries


def transport(name, dimension):
    velocity = ["1 - y", "x - 0.3", 0.2][:dimension]
    sections = {
        "model": {"name": name, "velocity": velocity, "diffusivity": "0.003 * (1 + x)"},
        "initial": {"concentration": "if(x + z < 0.6, 1, y)"},
    }
    boundaries = [
        {"type": "value", "concentration": RAMP},
        {"type": "outflow"},
        {"type": "wall"},
        {"type": "value", "concentration": "y + sin(9 * t)", "until": 0.02, "then": "outflow"},
    ]
    return sections, boundaries


PHYSICS = {"euler": gas, "navier_stokes": gas, "shallow_water": water, "transport": transport}


def monitors(model, dimension, turn):
    chosen = {
        "point": {"type": "probe", "at": [0.41, 0.52, 0.33][:dimension]},
        "out": {"type": "flux"},
        "part": {"type": "integral", "where": "x + y < 1.1"},
        "mean": {"type": "average", "along": ["xyz"[turn % dimension]]},
        "off": {"type": "error", "field": FIELDS[model][0], "exact": "x * y" + " + t" * (turn % 2)},
    }
    if PHYSICS[model] is gas:
        reference = {"density": 1, "pressure": 1, "velocity": [0.3, 0.1, 0][:dimension]}
        chosen["push"] = {"type": "force", "boundaries": ["xmin", "xmax"], "reference": reference}
    return chosen


def case(model, shape, layout, turn):
    """Lists whose lengths have no common factor are stepped through together, which mixes their items."""
    dimension = len(SHAPES[shape])
    sections, conditions = PHYSICS[model](model, dimension)
    sides = [axis + end for axis in "xyz"[:dimension] for end in ("min", "max")]
    sides = [side for side in sides if layout != "periodic" or side[0] != "y"]
    numerics = {**SCHEMES[turn % len(SCHEMES)], "flux": FLUXES[model][turn % len(FLUXES[model])]}
    if PHYSICS[model] is gas:
        numerics["low_mach"] = turn % 3 == 0
    deck = {
        "mesh": box(shape, layout),
        **sections,
        "boundaries": {side: conditions[(turn // 2 + i) % len(conditions)] for i, side in enumerate(sides)},
        "numerics": numerics,
        "time": {"steps": 12},
        "output": {"every": 5, "fields": FIELDS[model]},
    }
    if turn in (5, 8, 12, 17, 18):
        deck["time"]["steady"] = {"tolerance": 1e-12} | (
            {"method": "explicit"} if PHYSICS[model] is gas else {}
        )
        if turn % 2 == 0:
            deck["numerics"] = {"flux": numerics["flux"]}  # the defaults of a steady run
    if turn % 3 != 1:
        deck["monitors"] = monitors(model, dimension, turn)
    return deck


def default_gas(model, shape, turn):
    """The default flux through strong shocks, with backflow and a wake."""
    dimension = len(SHAPES[shape])
    deck = case(model, shape, "large" if turn < 2 else "jittered", 0)
    fast = {"density": 1, "pressure": 1, "velocity": [4, 0.1, 0][:dimension]}
    deck["initial"]["velocity"][0] = "if(y < 0.7, 4, 0.2)"
    deck["initial"]["pressure"] = "if(x + 0.2 * y < 0.6, 1, 8)"
    deck["boundaries"] = {
        "xmin": {"type": "inflow", **fast},
        "xmax": {"type": "outlet", "pressure": "2 + 30 * y"},
        "ymax": {"type": "farfield", "density": 1, "pressure": 1, "mach": 0.5, "angle_of_attack": 60},
        "default": "slip_wall",
    }
    deck["numerics"] = {"order": 1} if turn == 2 else {}
    if turn == 1:
        deck["time"]["steady"] = {"tolerance": 1e-12, "method": "explicit"}
    return deck


def implicit(deck):
    return deck | {
        "time": {"steady": {"tolerance": 1e-30}, "steps": 2},
        "output": deck["output"] | {"every": 1},
    }


def turbulent(model, shape, turn):
    """Wall cells from below to far above the sublayer, by an implicit, an explicit and a bdf2 run."""
    deck = case("navier_stokes", shape, ("large", "periodic", "jittered")[turn], 0)
    deck["mesh"]["box"]["to"] = [1, 0.05 if turn == 0 else 1, 1][: len(SHAPES[shape])]
    deck["model"] |= {"turbulence": model, "viscosity": (1e-5, 4e-4, 1e-4)[turn]}
    deck["initial"] |= {"density": "1 + 0.1 * x", "pressure": 1, "viscosity_ratio": "5 + 9 * x"}
    deck["boundaries"] = {
        "xmin": {"type": "inlet", "total_pressure": 1.1, "total_temperature": 1.1, "viscosity_ratio": RAMP},
        "xmax": {"type": "outlet", "pressure": 1, "viscosity_ratio": 2},
        "cold": {"type": "wall", "temperature": 0.8, "where": "x > 0.6 && x < 0.99"},
        "default": {"type": "wall", "heat_flux": "1e-4 * x"},
    }
    if (len(SHAPES[shape]), turn) == (2, 1):
        del deck["mesh"]["periodic"]
    if (len(SHAPES[shape]), turn) == (3, 0):
        deck["mesh"]["box"]["cells"] = [2 * count for count in SHAPES[shape]]
    deck["monitors"] = {name: deck["monitors"][name] for name in ("out", "part")}
    deck["output"] = {"every": 1, "fields": ["velocity", "eddy_viscosity", "wall_distance", "q_criterion"]}
    deck["numerics"] = {}
    deck["time"] = ({"steady": {"tolerance": 1e-30}, "steps": 2}, {"steps": 6}, {"steps": 3, "dt": 0.1})[turn]
    return deck


def flood(shape, flux):
    """Shores, steps and sheets, with every open boundary. Ranks share the river, and the valleys' survey."""
    ends = {
        "xmin": {"type": "discharge", "discharge": {"table": [[0, 0], [10, 40]]}},
        "xmax": {"type": "outflow", "until": 25, "then": {"type": "outflow", "slope": 0.01}},
        "ymin": {"type": "rating", "table": [[-3, 0], [0, 20]], "until": 20, "then": "overfall"},
        "ymax": {"type": "level", "level": "-1 + 0.02 * t", "until": 15, "then": "outflow"},
    }
    bed = "-0.03 * x + 0.02 * abs(y - 33) + 0.3 * sin(0.4 * x) * sin(0.5 * y) + (abs(x + y - 70) < 4)"
    return {
        "mesh": {"box": {"cells": [36, 24], "to": [90, 60], "shape": shape, "jitter": 0.3, "shuffle": True}},
        "model": {"name": "shallow_water", "bed": bed, "manning": "0.02 + 0.0003 * y"},
        "initial": {"level": "if(x < 30, 0.2, -2)"},
        "sources": {"storm": {"type": "rain", "rate": "if(abs(t - 3 - x / 30) < 0.5, 900, 0)"}},
        "boundaries": ends,
        "numerics": {"flux": flux},
        "time": {"end": 30},
        "output": {"every": 100, "fields": FIELDS["shallow_water"]},
    }


def hancock(model, shape, turn):
    """With each flux and limiter. The default numerics take it elsewhere."""
    deck = case(model, shape, LAYOUTS[(turn + 2) % len(LAYOUTS)], turn)
    limiter = ("barth_jespersen", "venkatakrishnan", "none")[turn % 3]
    deck["numerics"] |= {"order": 2, "limiter": limiter, "integrator": "hancock", "cfl": 0.5}
    return deck


def single(deck):
    return deck | {"numerics": deck.get("numerics", {}) | {"precision": "single"}}


def in_single_precision(cases):
    names = ["euler-quad-hybrid0", "euler-triangle-hybrid1", "euler-hex-hancock", "euler-tet-hybrid2"]
    names += ["navier_stokes-quad-shuffled", "navier_stokes-triangle-hancock", "navier_stokes-hex-hybrid1"]
    names += ["navier_stokes-tet-jittered", "transport-quad-large", "transport-hex-periodic"]
    names += ["shallow_water-triangle-jittered", "shallow_water-quad-flood", "shallow_water-triangle-flood"]
    names += [
        f"{model}-{shape}-explicit" for model in ("spalart_allmaras", "sst") for shape in ("quad", "tet")
    ]
    for name in names:
        deck = single(cases[name])
        if "steady" in deck["time"]:
            deck["time"] = deck["time"] | {"steady": deck["time"]["steady"] | {"tolerance": 1e-4}}
        yield f"{name}-single", deck


def build():
    cases = {}
    for model in PHYSICS:
        shapes = [shape for shape in SHAPES if model != "shallow_water" or len(SHAPES[shape]) == 2]
        for turn, (shape, layout) in enumerate(itertools.product(shapes, LAYOUTS)):
            cases[f"{model}-{shape}-{layout}"] = case(model, shape, layout, turn)
        for turn, shape in enumerate(shapes if model != "transport" else []):
            cases[f"{model}-{shape}-hancock"] = hancock(model, shape, turn)
        for shape, turn in itertools.product(shapes if PHYSICS[model] is gas else [], range(3)):
            cases[f"{model}-{shape}-hybrid{turn}"] = default_gas(model, shape, turn)
        for shape in shapes if PHYSICS[model] is gas else []:
            cases[f"{model}-{shape}-implicit-shocks"] = implicit(
                default_gas(model, shape, 3 if shape == "tet" else 0)
            )
            for layout in ("periodic", "thin"):
                cases[f"{model}-{shape}-implicit-{layout}"] = implicit(cases[f"{model}-{shape}-{layout}"])
    for model, shape, turn in itertools.product(("spalart_allmaras", "sst"), SHAPES, range(3)):
        if turn == 0 or (turn == 1) == (shape in ("quad", "tet")):
            cases[f"{model}-{shape}-{('implicit', 'explicit', 'bdf2')[turn]}"] = turbulent(model, shape, turn)
    cases["euler-hex-bdf2"] = default_gas("euler", "hex", 3) | {
        "numerics": {"integrator": "bdf2"},
        "time": {"steps": 3, "dt": 0.02},
    }
    for shape, flux in ("quad", "hll"), ("triangle", "hllc"):
        cases[f"shallow_water-{shape}-flood"] = flood(shape, flux)
    return cases | dict(in_single_precision(cases))


CASES = build()
