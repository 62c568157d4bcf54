"""Installs each rival from conda-forge, into an environment of its own in the user's cache."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from .contest import Failure

MANAGERS = ("micromamba", "mamba", "conda")


def environment_of(package: str) -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "faceflux" / "rivals" / package


def installed_version(package: str) -> str | None:
    for path in (environment_of(package) / "conda-meta").glob(f"{package}-*.json"):
        record = json.loads(path.read_text())
        if record["name"] == package:
            return str(record["version"])
    return None


def install(package: str) -> list[str]:
    """Returns the words that start a command inside the package's environment."""
    manager = next(filter(None, map(shutil.which, MANAGERS)), None)
    if manager is None:
        raise Failure(f"the rivals come from conda-forge; please install one of {', '.join(MANAGERS)}")
    prefix = ["--prefix", str(environment_of(package))]
    if installed_version(package) is None:
        print(f"Installing {package} into {prefix[1]}", file=sys.stderr)
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        if subprocess.run([manager, "create", *prefix, *options, package], stdout=sys.stderr).returncode:
            raise Failure(f"{manager} could not install {package}")
    return [manager, "run", *prefix]
