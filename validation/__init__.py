"""Runs of the real program, held against theory and published data. See scripts/validate."""

import sys
from pathlib import Path

# Results are read by this checkout's package, whatever is installed.
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))
