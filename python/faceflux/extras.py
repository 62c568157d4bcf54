"""The packages that only some calls need."""

import importlib
from typing import Any


def load(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as reason:
        if reason.name != name:
            raise
        raise ModuleNotFoundError(f"this needs {name}: pip install {name}", name=name) from None
