"""faceflux.h, for ctypes."""

import ctypes as c
import functools
import os
from collections.abc import Sequence
from typing import Any

from faceflux import loader
from faceflux.errors import InputError

OK, NOT_MET, BAD_INPUT, BROKE_DOWN, SYSTEM_FAILED, STOPPED = 0, 1, 2, 3, 4, 128
NOTE, WARNING, PROGRESS = range(3)
KEEP, OVERWRITE, RESUME = range(3)
PATH_BYTES = 4096

Listener = c.CFUNCTYPE(None, c.c_void_p, c.c_int, c.c_char_p)
Signal = c.CFUNCTYPE(c.c_int, c.c_void_p)
Texts = c.POINTER(c.c_char_p)


class Message(c.Structure):
    """faceflux_error"""

    _fields_ = [("message", c.c_char * 2048)]


class Options(c.Structure):
    _fields_ = [
        ("text", c.c_char_p),
        ("settings", Texts),
        ("setting_count", c.c_int),
        ("backend", c.c_char_p),
        ("threads", c.c_int),
        ("output", c.c_char_p),
        ("old_results", c.c_int),
        ("communicator", c.c_void_p),
        ("listener", Listener),
        ("signal", Signal),
        ("context", c.c_void_p),
    ]


class Build(c.Structure):
    _fields_ = [
        ("version", c.c_char_p),
        ("backends", c.c_char_p),
        ("has_mpi", c.c_bool),
        ("results_format", c.c_int),
    ]


class Info(c.Structure):
    _fields_ = [
        ("model", c.c_char_p),
        ("backend", c.c_char_p),
        ("device", c.c_char_p),
        ("output", c.c_char_p),
        ("dimension", c.c_int),
        ("mesh_cells", c.c_int64),
        ("cells", c.c_int64),
        ("cell_numbers", c.c_void_p),
        ("step", c.c_int64),
        ("time", c.c_double),
        ("is_over", c.c_bool),
        ("is_converged", c.c_bool),
        ("field_count", c.c_int),
        ("field_names", Texts),
        ("boundary_count", c.c_int),
        ("boundary_names", Texts),
        ("column_count", c.c_int),
        ("column_names", Texts),
        ("row_count", c.c_int64),
        ("history", c.c_void_p),
    ]


class Values(c.Structure):
    """faceflux_array"""

    _fields_ = [("values", c.c_void_p), ("rows", c.c_int64), ("width", c.c_int)]


# The arguments before the error, of the calls that give a status.
CALLS: dict[str, list[Any]] = {
    "create": [c.c_char_p, c.POINTER(Options), c.POINTER(c.c_void_p)],
    "close": [c.c_void_p],
    "save": [c.c_void_p],
    "step": [c.c_void_p, c.c_int64],
    "advance_to": [c.c_void_p, c.c_double],
    "advance_to_end": [c.c_void_p],
    "get_field": [c.c_void_p, c.c_char_p, c.POINTER(Values)],
    "get_surface": [c.c_void_p, c.c_char_p, c.c_char_p, c.POINTER(Values)],
    "set_fields": [c.c_void_p, c.c_int, Texts, c.POINTER(Values)],
    "get": [c.c_void_p, c.c_char_p, Texts],
    "set": [c.c_void_p, c.c_int, Texts],
    "run": [c.c_char_p, c.POINTER(Options), c.c_char_p],
}


@functools.cache
def library() -> c.CDLL:
    loaded = loader.load()
    for name, arguments in CALLS.items():
        getattr(loaded, f"faceflux_{name}").argtypes = [*arguments, c.POINTER(Message)]
    loaded.faceflux_this_build.restype = c.POINTER(Build)
    loaded.faceflux_describe.argtypes, loaded.faceflux_describe.restype = [c.c_void_p], c.POINTER(Info)
    return loaded


def c_text(text: str | os.PathLike[str]) -> bytes:
    encoded = text.encode("utf-8", "surrogateescape") if isinstance(text, str) else os.fsencode(text)
    if b"\0" in encoded:
        raise InputError(f"{text!r} holds the character \\0")
    return encoded


def c_texts(texts: Sequence[str]) -> Any:
    return (c.c_char_p * len(texts))(*map(c_text, texts))


def text_from(encoded: bytes) -> str:
    return encoded.decode("utf-8", "replace")
