"""Every case. A module offers its own as CASES."""

from importlib import import_module

from validation.case import Case

MODULES: list[str] = [
    "inviscid",
    "laminar",
    "cylinder",
    "far_field",
    "turbulent_plate",
    "turbulent_wings",
    "axisymmetric",
    "general_cells",
    "taylor_green",
    "water_exact",
    "water_convergence",
    "macdonald",
    "weirs",
    "floods",
    "subgrid",
    "hec_ras",
    "flood_benchmarks",
    "transport",
]

CASES: dict[str, Case] = {
    case.name: case for module in MODULES for case in import_module(f"validation.{module}").CASES
}
