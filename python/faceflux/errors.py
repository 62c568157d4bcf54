"""What faceflux raises. The first four stand for the program's exit statuses 1 to 4."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from faceflux.results import Results


class Error(Exception):
    """Any failure of faceflux. `results` is what the run had written by then, if anything."""

    results: "Results | None" = None


class NotConvergedError(Error):
    """A steady run stalled, or reached its step limit."""


class InputError(Error, ValueError):
    """The deck, a file that it names, or an argument is wrong."""


class BreakdownError(Error):
    """The solution stopped being physical, or its steps proved unstable."""


class MachineError(Error):
    """The disk, the memory or the GPU failed, or a library is missing."""


class ResultsError(Error):
    """A folder holds no results, or a file of them is missing, damaged or too new."""


class UsageError(Error, RuntimeError):
    """A simulation is closed, or is busy in another thread."""


class RunWarning(UserWarning):
    """What the program prints as a warning."""


def unknown_name(noun: str, name: object, names: Iterable[str], advice: str = "") -> KeyError:
    import difflib

    known = list(names)
    nearest = difflib.get_close_matches(str(name), known, 1)
    guess = f"; did you mean '{nearest[0]}'?" if nearest else ""
    return KeyError(f"no {noun} named '{name}'{guess} (there are: {', '.join(known) or 'none'}){advice}")
