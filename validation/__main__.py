"""Reruns validation cases, prints their figures against the targets and draws their plots.

FACEFLUX_PROGRAM names the program (default: build/faceflux), and FACEFLUX_DATA the folder of published
meshes and measurements. A case that lacks a file from there is skipped. The status is 1 if a case misses or
fails."""

import argparse
import io
import json
import sys
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

from validation.case import ROOT, Bench, Case, Measured, MissingData, RunFailed, plain, program_path
from validation.table import CASES


def parse_arguments() -> argparse.Namespace:
    listing = "\n".join(f"  {name:22}{case.title}" for name, case in CASES.items())
    parser = argparse.ArgumentParser(
        prog="scripts/validate",
        description=__doc__,
        epilog=f"cases:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("cases", nargs="*", metavar="CASE", help="default: all")
    parser.add_argument("--backend", default="auto", help="as for faceflux run")
    parser.add_argument("--threads", type=int, help="as for faceflux run")
    parser.add_argument("--output", type=Path, default=Path("out/validation"), help="for runs and CASE.json")
    parser.add_argument("--images", type=Path, help="default: docs/images; with --quick, the output folder")
    parser.add_argument("--quick", action="store_true", help="small versions that take seconds")
    parser.add_argument("--measure-only", action="store_true", help="write CASE.json; judge and draw nothing")
    parser.add_argument("--redraw", action="store_true", help="run nothing; judge and draw from CASE.json")
    arguments = parser.parse_args()
    for name in arguments.cases:
        if name not in CASES:
            parser.error(f"no case named '{name}' (there are: {', '.join(CASES)})")
    if not arguments.redraw and not program_path().is_file():
        parser.error(f"there is no program at {program_path()}; run scripts/build, or set FACEFLUX_PROGRAM")
    arguments.images = arguments.images or (arguments.output if arguments.quick else ROOT / "docs" / "images")
    return arguments


def measurements(case: Case, bench: Bench, arguments: argparse.Namespace) -> Measured:
    path = arguments.output / f"{case.name}{'_quick' if bench.quick else ''}.json"
    if not arguments.redraw:
        path.write_text(json.dumps(plain(case.measure(bench))), encoding="utf-8")
    elif not path.is_file():
        raise MissingData(f"there is no {path}")
    measured: Measured = json.loads(path.read_text(encoding="utf-8"))
    return measured


def save_plot(case: Case, bench: Bench, measured: Measured, folder: Path) -> None:
    """A palette makes the file a third of the size."""
    figure = Figure(figsize=(9, 3.6), dpi=100, layout="constrained")
    figure.suptitle(case.title)
    case.draw(bench, measured, figure)
    pixels = io.BytesIO()
    figure.savefig(pixels, format="png")
    folder.mkdir(parents=True, exist_ok=True)
    picture = Image.open(pixels).convert("RGB").quantize(128, method=Image.Quantize.FASTOCTREE)
    picture.save(folder / f"{case.name}.png", optimize=True)


def validate(case: Case, arguments: argparse.Namespace) -> str:
    options = ["--backend", arguments.backend]
    if arguments.threads is not None:
        options += ["--threads", str(arguments.threads)]
    bench = Bench(arguments.output / case.name, arguments.quick, options)
    print(f"{case.name}: {case.title}", flush=True)
    try:
        measured = measurements(case, bench, arguments)
        if arguments.measure_only:
            return "measured"
        checks = case.judge(bench, measured)
        for check in checks:
            verdict = "MISSED" if not check.holds else "ok" if check.target else ""
            print(f"  {check.name:58}{check.value:>12.6g}  {check.target:20} {verdict}".rstrip())
        save_plot(case, bench, measured, arguments.images)
    except MissingData as reason:
        print(f"  skipped: {reason}")
        return "skipped"
    except RunFailed as reason:
        print(f"  FAILED: {reason}")
        return "failed"
    return "held" if all(check.holds for check in checks) else "missed"


def main() -> int:
    arguments = parse_arguments()
    arguments.output.mkdir(parents=True, exist_ok=True)
    outcomes = [validate(CASES[name], arguments) for name in arguments.cases or CASES]
    print(", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in sorted(set(outcomes))))
    return int("missed" in outcomes or "failed" in outcomes)


if __name__ == "__main__":
    sys.exit(main())
