"""Draws what `faceflux bench NAME --json` printed: python3 benchmarks/chart.py PICTURE.png FILE.json..."""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.patches import Patch

COLOURS = {"ordered": "#1f5fa8", "atomic": "#e08a2b", "thrust": "#8a8a8a"}


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    runs = [json.loads(Path(name).read_text()) for name in sys.argv[2:]]
    cases = [case for run in runs for case in run["cases"]]
    figure = Figure(figsize=(8, 0.9 + 0.3 * len(cases)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(
        range(len(cases)),
        [case["evaluations_per_second"] / 1e9 for case in cases],
        color=[COLOURS[case["reduce"]] for case in cases],
        tick_label=[f"{case['name']}, {case['cells']:,} cells" for case in cases],
    )
    axes.bar_label(bars, fmt="%.3g", padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.08, y=0.02)
    axes.set_xlabel(f"10⁹ evaluations per second, {runs[0]['device']}")
    axes.legend(handles=[Patch(color=colour, label=name) for name, colour in COLOURS.items()], title="reduce")
    figure.savefig(sys.argv[1], dpi=90)


if __name__ == "__main__":
    main()
