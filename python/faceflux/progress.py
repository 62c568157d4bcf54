"""Shows on standard error how a long call is getting on."""

import contextlib
import os
import sys
from time import monotonic

SILENT_SECONDS, LOG_SECONDS = 2.0, 10.0


def line_width() -> int | None:
    """That of a terminal or a notebook, where a line can be written over. None for a log."""
    if type(sys.stderr).__module__.startswith("ipykernel"):
        return 160
    with contextlib.suppress(AttributeError, OSError, ValueError):
        if sys.stderr.isatty():
            return (os.get_terminal_size(sys.stderr.fileno()).columns or 120) - 1
    return None


def write(text: str) -> None:
    """A closed log must not end the run."""
    with contextlib.suppress(AttributeError, OSError, ValueError):
        sys.stderr.write(text)
        sys.stderr.flush()


class Progress:
    """Of one call. Notes are held back until it has proved long, so that a short one prints nothing."""

    def __init__(self) -> None:
        self._due = monotonic() + SILENT_SECONDS
        self._held: list[str] | None = []
        self._open_width = 0

    def note(self, line: str) -> None:
        if self._held is None:
            self.clear()
            write(f"{line}\n")
        else:
            self._held.append(line)

    def show(self, line: str) -> None:
        if monotonic() < self._due:
            return
        held, self._held = self._held or [], None
        for note in held:
            self.note(note)
        if width := line_width():
            write("\r" + line.ljust(self._open_width)[:width])
            self._open_width = min(len(line), width)
        else:
            write(f"{line}\n")
            self._due = monotonic() + LOG_SECONDS

    def clear(self) -> None:
        if self._open_width:
            write(f"\r{' ' * self._open_width}\r")
        self._open_width = 0
