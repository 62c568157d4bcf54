"""Runs other solvers beside faceflux, on one core and the same mesh, and compares their speeds."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from . import against_anuga, against_openfoam, against_su2, packages, steady
from .contest import Contest, Failure, execute, faceflux_entrant, measure

CONTESTS = {each.CONTEST.package: each.CONTEST for each in (against_su2, against_openfoam, against_anuga)}
NAMES = [*CONTESTS, "steady"]  # which is SU2's implicit solver
TARGET = 5
HEADER = f"""\
{"":42}{"million evaluations/s":>22}{"":8}{"peak bytes a cell":>20}
{"rival":22}{"mesh":20}{"rival":>11}{"faceflux":>11}{"ratio":>8}{"rival":>10}{"faceflux":>10}"""


def parse_options() -> argparse.Namespace:
    epilog = (
        f"The exit status is 1 if a ratio misses its target, which for rates is {TARGET}, "
        "and 4 if a solver could not be run."
    )
    parser = argparse.ArgumentParser(prog="rivals", description=__doc__, epilog=epilog)
    parser.add_argument(
        "rivals",
        nargs="*",
        metavar="RIVAL",
        help=f"{', '.join(NAMES)}; by default all, but `steady` only with FACEFLUX_DATA",
    )
    parser.add_argument("--repeats", type=int, default=3, metavar="N", help="the fastest counts (default 3)")
    options = parser.parse_args()
    for name in options.rivals:
        if name not in NAMES:
            parser.error(f"there is no rival '{name}' (there are: {', '.join(NAMES)})")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    return options


def hold(contest: Contest, program: Path, repeats: int) -> float:
    """Prints the contest's row, and returns how many times as fast faceflux is."""
    launcher = packages.install(contest.package)
    with tempfile.TemporaryDirectory(prefix="faceflux-rivals-") as name:
        folder = Path(name)
        contest.write_case(folder)
        if contest.set_up:
            execute(launcher + contest.set_up, folder)
        theirs = measure(contest.rival, launcher, folder, contest.cells, repeats)
        ours = measure(faceflux_entrant(program, contest), [], folder, contest.cells, repeats)
    ratio = ours.evaluations_per_second / theirs.evaluations_per_second
    title = f"{contest.name} {packages.installed_version(contest.package)}"
    print(
        f"{title:22}{f'{contest.cells:,} {contest.mesh}':20}"
        f"{theirs.evaluations_per_second / 1e6:11.2f}{ours.evaluations_per_second / 1e6:11.2f}{ratio:8.1f}"
        f"{theirs.bytes_per_cell:10.0f}{ours.bytes_per_cell:10.0f}",
        flush=True,
    )
    return ratio


def main() -> int:
    options = parse_options()
    program = Path(os.environ.get("FACEFLUX_PROGRAM", Path(__file__).parents[2] / "build/faceflux")).resolve()
    if not program.is_file():
        raise Failure(f"there is no program {program}; run scripts/build")
    names = options.rivals or (NAMES if os.environ.get("FACEFLUX_DATA") else list(CONTESTS))
    met = []
    if contests := [CONTESTS[name] for name in names if name in CONTESTS]:
        print(HEADER, flush=True)
        met += [hold(contest, program, options.repeats) >= TARGET for contest in contests]
    if "steady" in names:
        print(steady.HEADER, flush=True)
        met += [steady.hold(race, program, options.repeats) for race in steady.RACES]
    return int(not all(met))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        print(failure, file=sys.stderr)
        sys.exit(4)
