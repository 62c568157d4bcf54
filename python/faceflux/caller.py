"""Calls the library, and carries its messages, failures and Python's signals across.

Python runs a signal's handler only between its own instructions, which during a call means inside one of the
callbacks, and ctypes swallows what a callback raises. So each handler is wrapped for the length of a call:
what it raises is kept, the library is told to stop, and the exception is raised once it has returned.
"""

import ctypes
import operator
import os
import re
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from types import FrameType
from typing import Any

from faceflux import decks, errors, library, loader
from faceflux.library import c_text, c_texts, text_from
from faceflux.progress import Progress
from faceflux.ranks import Ranks

SIGNALS = sorted(signal.valid_signals())
FAILURES: dict[int, type[errors.Error]] = {
    library.NOT_MET: errors.NotConvergedError,
    library.BAD_INPUT: errors.InputError,
    library.BROKE_DOWN: errors.BreakdownError,
    library.SYSTEM_FAILED: errors.MachineError,
}


def level_of_user() -> int:
    """The `stacklevel`, for its caller, of the first frame outside this package."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == "faceflux":
        level, frame = level + 1, frame.f_back
    return level


def whole_number(value: int, name: str, most: int) -> int:
    """ctypes would wrap one that is too large."""
    if not 0 <= operator.index(value) <= most:
        raise errors.InputError(f"{name} must be from 0 to {most}, not {value}")
    return operator.index(value)


class Audience:
    """What the library's callbacks reach. It does not refer to them, so it is freed without the collector."""

    def __init__(self, deck_text: str | None, quiet: bool) -> None:
        self.deck_text, self.quiet = deck_text, quiet
        self.begin()

    def begin(self) -> None:
        self.progress = Progress()
        self.raised: BaseException | None = None
        self.stop = 0
        self.warnings: list[str] = []

    def readable(self, message: bytes) -> str:
        text = text_from(message)
        return decks.with_keys_for_places(text, self.deck_text) if self.deck_text else text

    def guarded(self, number: int, action: Callable[..., object], *arguments: object) -> None:
        try:
            action(*arguments)
        except BaseException as raised:
            if self.raised is None:
                self.raised, self.stop = raised, number

    def handle(self, handler: Callable[..., object], number: int, frame: FrameType | None) -> None:
        self.guarded(number, handler, number, frame)

    def warn(self) -> None:
        while self.warnings:
            self.progress.clear()
            warnings.warn(self.warnings.pop(0), errors.RunWarning, stacklevel=level_of_user())

    def listen(self, _context: object, kind: int, line: bytes) -> None:
        """A warning waits for the next batch of steps, since the last one may be the call's failure too."""
        if kind == library.WARNING:
            self.warnings.append(self.readable(line))
        elif not self.quiet:
            show = self.progress.show if kind == library.PROGRESS else self.progress.note
            self.guarded(signal.SIGINT, show, self.readable(line))

    def ask(self, _context: object) -> int:
        """A warning that is made an error stops the run too."""
        self.guarded(signal.SIGINT, self.warn)
        return int(self.stop)

    @contextmanager
    def handlers_wrapped(self) -> Iterator[None]:
        """Only the main thread has handlers."""
        numbers = SIGNALS if threading.current_thread() is threading.main_thread() else []
        wrappers = {}
        try:
            for number in numbers:
                if callable(handler := signal.getsignal(number)):
                    wrappers[number] = partial(self.handle, handler)
                    signal.signal(number, wrappers[number])
            yield
        finally:
            for number, wrapper in reversed(wrappers.items()):
                if signal.getsignal(number) is wrapper:  # a handler may have put another in its place
                    signal.signal(number, wrapper.args[0])


class Caller:
    """A deck and its options, as the library takes them. It must outlive a simulation made from them."""

    def __init__(
        self,
        deck: decks.Deck,
        output: str | os.PathLike[str] | None,
        settings: Mapping[str, Any] | None,
        backend: str,
        threads: int | None,
        resume: bool,
        overwrite: bool,
        quiet: bool,
        comm: Any,
    ) -> None:
        if resume and overwrite:
            raise errors.InputError("give resume or overwrite, not both")
        if not isinstance(deck, str | os.PathLike | Mapping) or (isinstance(deck, str) and "\n" in deck):
            raise errors.InputError("a deck is the path of a YAML file, or a dict")
        text = decks.text_of(deck) if isinstance(deck, Mapping) else None
        self.deck = c_text(decks.NAME_OF_DICT if isinstance(deck, Mapping) else os.path.expanduser(deck))
        self.ranks = Ranks(comm)
        self._audience = Audience(text, quiet)
        lines = decks.settings_of({} if settings is None else settings)
        self.options = library.Options(
            text=None if text is None else c_text(text),
            settings=c_texts(lines),
            setting_count=len(lines),
            backend=c_text(backend),
            threads=whole_number(threads or 0, "threads", 2**31 - 1),
            output=None if output is None else c_text(os.path.expanduser(output)),
            old_results=library.RESUME if resume else library.OVERWRITE if overwrite else library.KEEP,
            communicator=self.ranks.address,
            listener=library.Listener(self._audience.listen),
            signal=library.Signal(self._audience.ask),
        )

    def call(self, name: str, *arguments: object) -> None:
        """faceflux_NAME, whose last argument is the error."""
        function = getattr(library.library(), f"faceflux_{name}")
        error, audience = library.Message(), self._audience
        audience.begin()
        with audience.handlers_wrapped():
            status = function(*arguments, ctypes.byref(error))
            audience.progress.clear()
        message = audience.readable(error.message)
        audience.warnings = [text for text in audience.warnings if text != message]
        audience.guarded(signal.SIGINT, audience.warn)
        if status != library.OK or audience.raised:
            raise self._failure(status, message)

    def _failure(self, status: int, message: str) -> BaseException:
        raised, self._audience.raised = self._audience.raised, None
        if raised and message and sys.version_info >= (3, 11):
            raised.add_note(message)
        if raised:
            return raised
        if status >= library.STOPPED:  # by a signal that another rank got
            return KeyboardInterrupt(message)
        advice = loader.advice_on_libraries(message) if status == library.SYSTEM_FAILED else ""
        failure = FAILURES[status](message + advice)
        if re.search("--(resume|overwrite)", message) and sys.version_info >= (3, 11):
            failure.add_note(
                "In Python these options are the arguments resume=True, overwrite=True and output=."
            )
        return failure
