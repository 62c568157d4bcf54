"""Follows the tutorials, with the pages' own files and commands."""

import math
import os
import re
import shutil
import subprocess

import pytest
from conftest import PROGRAM, ROOT, Results


def behind_oblique_shock(mach, turn, gamma=1.4):
    """The pressure ratio and the Mach number, for the weak shock."""

    def turn_at(angle):
        rise = 2 * ((mach * math.sin(angle)) ** 2 - 1) / math.tan(angle)
        return math.atan(rise / (mach**2 * (gamma + math.cos(2 * angle)) + 2))

    low, high = math.asin(1 / mach), math.radians(60)
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if turn_at(middle) < turn else (low, middle)
    before = (mach * math.sin(low)) ** 2
    after = (2 + (gamma - 1) * before) / (2 * gamma * before - gamma + 1)
    return 1 + 2 * gamma / (gamma + 1) * (before - 1), math.sqrt(after) / math.sin(low - turn)


def follow(page, folder, name_of):
    """Runs a page's commands, and saves its other blocks as files."""
    environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    for kind, text in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if kind != "sh":
            (folder / f"{name_of(kind, text)}.{kind}").write_text(text)
        else:
            script = re.sub(r"faceflux-(\w+)", r'"$0"/scripts/\1', text)
            subprocess.run(["bash", "-ec", script, ROOT], cwd=folder, env=environment, check=True)


@pytest.mark.skipif(not shutil.which("gmsh"), reason="Gmsh is not installed")
def test_the_tutorial_leads_to_the_figures_that_it_quotes(tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text()
    shutil.copy(ROOT / "inputs/naca0012_layers.msh", tmp_path)
    coarser = page.replace("size = 0.02", "size = 0.04")  # which keeps the test short
    follow(coarser, tmp_path, lambda kind, text: "airfoil" if "airfoil" in text else "wedge")

    results = Results(tmp_path / "out/wedge")
    ratio, mach = behind_oblique_shock(2, math.radians(10))
    assert f"| {101325 * ratio:,.0f} |" in page and f"| {mach:.4f} |" in page
    assert results.summary["last_row"]["behind.pressure"] == pytest.approx(101325 * ratio, rel=0.005)
    assert results.summary["last_row"]["behind.mach"] == pytest.approx(mach, rel=0.005)
    assert (results.path / "mach.png").exists()
    forces = Results(tmp_path / "out/airfoil").summary["last_row"]
    assert f"| {forces['wing.cl']:.2f} |\n" in page and f"| {forces['wing.cd']:.4f} |\n" in page


def test_the_flood_tutorial_leads_to_a_pond_behind_the_road(tmp_path):
    page = (ROOT / "docs/flood-tutorial.md").read_text()
    follow(page, tmp_path, lambda kind, text: {"csv": "storm", "yaml": "valley"}[kind])
    results = Results(tmp_path / "out/valley")
    history = results.history
    assert history["volume_in"][-1] == pytest.approx(0.055 * 800 * 400) and "17,600 m3" in page
    assert 24 < history["pond.level"].max() < 25.7 and history["pipe.discharge"].max() > 1
    assert (results.path / "max_depth.tif").exists() and (results.path / "max_depth.png").exists()
