"""A whole run, as by `faceflux run`."""

import ctypes
import os
from collections.abc import Mapping
from typing import Any

from faceflux.caller import Caller
from faceflux.decks import Deck
from faceflux.errors import Error, InputError
from faceflux.library import PATH_BYTES
from faceflux.results import Results, holds_results


def run(
    deck: Deck,
    output: str | os.PathLike[str] | None = None,
    *,
    set: Mapping[str, Any] | None = None,
    backend: str = "auto",
    threads: int | None = None,
    resume: bool = False,
    overwrite: bool = False,
    quiet: bool = False,
    comm: Any = None,
) -> Results:
    """Runs a deck to its end, and gives its results.

    deck       the path of a YAML file, or a dict, whose own paths start at the working folder
    output     the folder for the results; by default the deck's `output.directory`
    set        dotted keys and their new values, as {"initial.mach": 0.7}; None removes a key
    backend    "auto", "cuda", "cpu" or "reference"
    threads    of the cpu back end; by default as many as help
    resume     goes on from the folder's checkpoint
    overwrite  replaces the results that are there
    quiet      shows no progress, however long it takes
    comm       an mpi4py communicator, all of whose ranks make this call

    A steady run that does not converge raises NotConvergedError, which has the `results`.
    """
    caller = Caller(deck, output, set, backend, threads, resume, overwrite, quiet, comm)
    folder = ctypes.create_string_buffer(PATH_BYTES)
    try:
        caller.call("run", caller.deck, caller.options, folder)
    except Error as error:
        # After bad input, what is in the folder may be an earlier run's.
        results = Results(os.fsdecode(folder.value))
        if folder.value and not isinstance(error, InputError) and holds_results(results.path):
            error.results = results
        raise
    caller.ranks.wait()  # for the first, which writes
    return Results(os.fsdecode(folder.value))
