"""A simulation that Python steps, reads and changes."""

import ctypes
import os
import threading
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from faceflux import decks
from faceflux.caller import Caller, whole_number
from faceflux.errors import BreakdownError, InputError, NotConvergedError, UsageError
from faceflux.files import Array
from faceflux.library import Info, Values, c_text, c_texts, library, text_from
from faceflux.results import Results
from faceflux.tables import Table

NO_VALUE: Any = object()


def copied(address: int | None, shape: tuple[int, ...], kind: type = np.float64) -> Array:
    array: Array = np.empty(shape, kind)
    if address:
        ctypes.memmove(array.ctypes.data, address, array.nbytes)
    return array


def array_from(field: Values) -> Array:
    return copied(field.values, (field.rows,) if field.width == 1 else (field.rows, field.width))


def as_rows(name: str, values: ArrayLike, cells: int) -> Array:
    """[cell, component], or one row for all cells."""
    try:
        array = np.asarray(values)
        if (isinstance(values, np.ma.MaskedArray) and values.mask.any()) or array.dtype.kind not in "biuf":
            raise ValueError
    except ValueError:
        raise InputError(f"{name} takes real numbers, with none masked; a formula is for the deck") from None
    is_one_vector = name == "velocity" and array.ndim == 1 and len(array) <= 3
    rows = array[None] if is_one_vector else array.reshape(-1, 1) if array.ndim < 2 else array
    if rows.ndim != 2 or len(rows) not in (1, cells):
        raise InputError(
            f"{name} has the shape {array.shape}; give one value, or one for each of {cells} cells"
        )
    return rows


class Handle:
    """The library's simulation. Its finaliser holds this, and so not the Simulation."""

    def __init__(self, caller: Caller) -> None:
        self.caller, self.pointer = caller, ctypes.c_void_p()
        self._lock, self._process = threading.Lock(), os.getpid()

    @contextmanager
    def held(self, must_be_open: bool = True) -> Iterator[None]:
        if self._process != os.getpid():
            raise UsageError("this simulation belongs to the process that made it; make one in each")
        if not self._lock.acquire(blocking=False):
            raise UsageError("this simulation is busy in another call; one thread may use it at a time")
        try:
            if must_be_open and not self.pointer:
                raise UsageError("this simulation is closed")
            yield
        finally:
            self._lock.release()

    def call(self, name: str, *arguments: object) -> None:
        self.caller.call(name, self.pointer, *arguments)

    def info(self) -> Info:
        described: Info = library().faceflux_describe(self.pointer).contents
        return described

    def close(self) -> None:
        with self.held(must_be_open=False):
            pointer, self.pointer = self.pointer, ctypes.c_void_p()
            if pointer:
                self.caller.call("close", pointer)

    def finalise(self) -> None:
        if self._process == os.getpid() and not self._lock.locked() and not self.caller.ranks.have_ended:
            self.close()


class Simulation:
    """Takes the arguments of `run`, but writes nothing unless it is given an `output`.

    Arrays are copies, whole and in the mesh file's order, also with `comm`. All its ranks then make each call
    together. After a refusal, a breakdown or Ctrl-C the simulation stays usable, at its last good state.
    """

    def __init__(
        self,
        deck: decks.Deck,
        output: str | os.PathLike[str] | None = None,
        *,
        set: Mapping[str, Any] | None = None,
        backend: str = "auto",
        threads: int | None = None,
        resume: bool = False,
        overwrite: bool = False,
        quiet: bool = False,
        comm: Any = None,
    ) -> None:
        caller = Caller(deck, output, set, backend, threads, resume, overwrite, quiet, comm)
        self._handle, self._ranks = Handle(caller), caller.ranks
        self._finaliser = weakref.finalize(self, self._handle.finalise)
        try:
            caller.call("create", caller.deck, caller.options, ctypes.byref(self._handle.pointer))
        except BaseException:  # such as Ctrl-C, after the library has made it
            self.close()
            raise
        info = self._handle.info()
        self._results = Results(os.fsdecode(info.output)) if info.output else None
        self.model, self.backend, self.device = map(text_from, (info.model, info.backend, info.device))
        self.dimension, self.cell_count = int(info.dimension), int(info.mesh_cells)
        if self._ranks.are_several:
            self._own_cells = copied(info.cell_numbers, (info.cells,), np.int32)
            self._order = self._ranks.order_of(self._own_cells)

    def close(self) -> None:
        """Saves, if there is an output, and releases everything. A second call does nothing."""
        self._handle.close()
        self._finaliser.detach()

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        raise UsageError("a simulation cannot be copied or pickled; pass its deck, or its results")

    def _advance(self, name: str, *arguments: object) -> None:
        with self._handle.held():
            try:
                self._handle.call(name, *arguments)
            except (NotConvergedError, BreakdownError) as error:
                error.results = self._results
                raise

    def step(self, count: int = 1) -> None:
        """Takes that many steps, or fewer if the deck's end or convergence comes first."""
        self._advance("step", whole_number(count, "the count of steps", 2**63 - 1))

    def advance_to(self, time: float) -> None:
        """Steps to exactly that time, which becomes `time.end` if it is later."""
        self._advance("advance_to", float(time))

    def run(self) -> None:
        """Steps to the deck's end or to convergence, and saves."""
        self._advance("advance_to_end")

    def save(self) -> None:
        """Completes the output with a frame of the present state, a checkpoint, the maps and the summary."""
        with self._handle.held():
            self._handle.call("save")

    def field(self, name: str) -> Array:
        """Any of `fields`, "cell_center" or "cell_volume": [cell], or for a vector [cell, 3]."""
        with self._handle.held():
            self._handle.call("get_field", c_text(name), field := Values())
            part = array_from(field)
            return self._ranks.joined(part)[self._order] if self._ranks.are_several else part

    def _own_faces(self, boundary: str, name: str) -> Array:
        self._handle.call("get_surface", c_text(boundary), c_text(name), field := Values())
        return array_from(field).astype(np.int64) if name == "face_cell" else array_from(field)

    def surface(self, boundary: str, name: str) -> Array:
        """On a gas's boundary: a field such as "cp", or face_center, face_normal, face_area or face_cell."""
        with self._handle.held():
            part = self._own_faces(boundary, name)
            if not self._ranks.are_several:
                return part
            return self._ranks.joined(part)[self._ranks.order_of(self._own_faces(boundary, "face_cell"))]

    def set_fields(self, fields: Mapping[str, ArrayLike] | None = None, /, **more: ArrayLike) -> None:
        """Replaces these fields of the state at once. Each has one value, or one for each cell.

        A gas takes density, pressure, temperature and velocity; water depth, level and velocity; transport
        concentration.
        """
        with self._handle.held():
            named = {**(fields or {}), **more}
            whole = self._ranks.require_agreement(
                lambda: (as_rows(name, it, self.cell_count) for name, it in named.items())
            )
            parts = list(map(self._own_rows, whole))
            arrays = (Values * len(parts))(*(Values(part.ctypes.data, *part.shape) for part in parts))
            self._handle.call("set_fields", len(parts), c_texts(list(named)), arrays)

    def _own_rows(self, rows: Array) -> Array:
        is_shared_out = self._ranks.are_several and len(rows) > 1
        return np.ascontiguousarray(rows[self._own_cells] if is_shared_out else rows, np.float64)

    def set_field(self, name: str, values: ArrayLike) -> None:
        self.set_fields({name: values})

    def get(self, key: str = "") -> Any:
        """A part of the deck as it runs, with its defaults, by its dotted key; or the whole."""
        with self._handle.held():
            self._handle.call("get", c_text(key), ctypes.byref(text := ctypes.c_char_p()))
            return decks.parse(text_from(text.value or b""))

    @overload
    def set(self, key: str, value: Any, /) -> None: ...

    @overload
    def set(self, settings: Mapping[str, Any], /) -> None: ...

    def set(self, key: str | Mapping[str, Any], value: Any = NO_VALUE, /) -> None:
        """Changes the deck from this step on: one dotted key, or a dict of them at once."""
        if isinstance(key, Mapping) != (value is NO_VALUE):
            raise InputError("give a key and its value, as set('time.end', 0.5), or one dict of them")
        lines = decks.settings_of(key if isinstance(key, Mapping) else {key: value})
        with self._handle.held():
            self._handle.call("set", len(lines), c_texts(lines))

    def _fact(self, name: str) -> Any:
        with self._handle.held():
            return getattr(self._handle.info(), name)

    def _names(self, kind: str) -> list[str]:
        info = self._handle.info()
        return list(map(text_from, getattr(info, f"{kind}_names")[: getattr(info, f"{kind}_count")]))

    @property
    def steps(self) -> int:
        """How many have been taken."""
        return int(self._fact("step"))

    @property
    def time(self) -> float:
        return float(self._fact("time"))

    @property
    def is_over(self) -> bool:
        """At the deck's end, converged or stalled."""
        return bool(self._fact("is_over"))

    @property
    def is_converged(self) -> bool:
        return bool(self._fact("is_converged"))

    @property
    def fields(self) -> list[str]:
        with self._handle.held():
            return self._names("field")

    @property
    def boundaries(self) -> list[str]:
        with self._handle.held():
            return self._names("boundary")

    def _last_rows(self, most: int) -> Table:
        with self._handle.held():
            info = self._handle.info()
            rows, width = min(most, info.row_count), info.column_count
            first = (info.history or 0) + (info.row_count - rows) * width * ctypes.sizeof(ctypes.c_double)
            return Table(dict(zip(self._names("column"), copied(first, (rows, width)).T, strict=True)))

    @property
    def history(self) -> Table:
        """As history.csv, from the first step or from the one that was resumed."""
        return self._last_rows(2**63)

    @property
    def last_row(self) -> dict[str, float]:
        """Of the history. Unlike that, it costs no more as the run goes on."""
        return {name: values.item() for name, values in self._last_rows(1).items()}

    @property
    def results(self) -> Results:
        """What has been written, which after `save` or `close` is everything."""
        if self._results is None:
            raise UsageError("this simulation writes nothing; make it with an `output`")
        return self._results

    def __repr__(self) -> str:
        try:
            state = f"at step {self.steps}, t = {self.time:.9g}"
        except UsageError:
            state = "busy" if self._handle.pointer else "closed"
        return f"<faceflux.Simulation of {self.model} on {self.cell_count} cells, {self.backend}: {state}>"
