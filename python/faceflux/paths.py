"""Where the program, the library, its header and the example decks are.

An installed package has them in its `layout.json`, relative to itself. One in a checkout takes the build that
FACEFLUX_PROGRAM names, or else that in FACEFLUX_BUILD or `build`.
"""

import json
import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
CHECKOUT = PACKAGE.parents[1]
_BUILD = CHECKOUT / os.environ.get("FACEFLUX_BUILD", "build")
BUILT = Path(os.environ.get("FACEFLUX_PROGRAM", _BUILD / "faceflux")).resolve()  # before any change of folder


def _installed(name: str) -> Path | None:
    layout = PACKAGE / "layout.json"
    return (PACKAGE / json.loads(layout.read_bytes())[name]).resolve() if layout.is_file() else None


def program() -> Path:
    return _installed("program") or BUILT


def library() -> Path:
    return _installed("library") or program().with_name("libfaceflux.so")


def include() -> Path:
    """The folder of faceflux.h."""
    return _installed("include") or CHECKOUT / "app" / "include"


def inputs() -> Path:
    """The folder of the example decks."""
    return _installed("inputs") or CHECKOUT / "inputs"
