"""Loads the C library, or says what it lacks. The command starts through this, so it imports little."""

import ctypes
import json
import os
import re

from faceflux import paths
from faceflux.errors import MachineError

NOT_THERE = re.compile(r"([^\s:]+): cannot open shared object file")


def missing_libraries(reason: str) -> list[str]:
    """The loader stops at the first, and ldd knows the rest."""
    import shutil
    import subprocess

    names = NOT_THERE.findall(reason)
    if names and shutil.which("ldd"):
        listing = subprocess.run(
            ["ldd", paths.library()], capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"}
        )
        names += re.findall(r"(\S+) => not found", listing.stdout)
    return list(dict.fromkeys(names))


def advice_on_libraries(reason: str) -> str:
    """How to get what the loader's message misses, or nothing. A wheel knows its libraries' packages."""
    names = missing_libraries(reason)
    if not names:
        return ""
    record = paths.PACKAGE / "libraries.json"
    owners = json.loads(record.read_bytes()) if record.is_file() else {}
    packages = " ".join(dict.fromkeys(owners[name] for name in names if name in owners))
    again = "build faceflux on this system, which lists what it needs"
    if not packages:
        return f"\nInstall {', '.join(names)}, or {again}."
    return (
        f"\nfaceflux needs {', '.join(names)}. On the release of Debian or Ubuntu that built it:"
        f"\n  sudo apt-get install {packages}\nOn any other, {again}."
    )


def load() -> ctypes.CDLL:
    path = paths.library()
    if not path.is_file():
        is_checkout = (paths.CHECKOUT / "scripts" / "build").is_file()
        cure = "run scripts/build, or let FACEFLUX_PROGRAM name a built program" if is_checkout else None
        raise MachineError(f"there is no {path}; {cure or 'install faceflux again'}")
    try:
        return ctypes.CDLL(str(path))
    except OSError as reason:
        raise MachineError(f"cannot load {path}: {reason}{advice_on_libraries(str(reason))}") from None
