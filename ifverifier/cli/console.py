"""Results to standard output; progress, warnings and errors to standard error."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from ifverifier.errors import InputError
from ifverifier.text import printable

_BAR_WIDTH = 24
_REDRAW_SECONDS = 0.2


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour() -> bool:
    return is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")


def emit(report: str) -> None:
    """A reader that stops early, as `head` does, changes neither the verdict nor the status."""
    if sys.stdout is None:
        raise InputError("standard output: is closed")
    try:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        sys.stdout.write(report)
        sys.stdout.flush()
    except OSError as error:
        _abandon(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"standard output: {error.strerror}") from error


def tell(message: str) -> None:
    erased = "\r\x1b[K" * is_terminal(sys.stderr)  # A bar may be on the line.
    _aside(f"{erased}ifverifier: {printable(message)}\n")


def warn(message: str) -> None:
    tell(f"warning: {message}")


class _Bar:
    def __init__(self, label: str) -> None:
        self._label, self._drawn = label, time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        if self._is_due():
            bar = "#" * (_BAR_WIDTH * min(done, total) // max(total, 1))
            _aside(f"\r{self._label} [{bar:<{_BAR_WIDTH}}] {done:,}/{total:,}\x1b[K")

    def stage(self, label: str) -> None:
        """A stage may have no steps to count, so its name must show at once."""
        self._label = label
        _aside(f"\r{label}\x1b[K")

    def _is_due(self) -> bool:
        now = time.monotonic()
        if now - self._drawn < _REDRAW_SECONDS:
            return False
        self._drawn = now
        return True


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A bar, on a terminal and for work that takes a while. It is erased at the end."""
    if not is_terminal(sys.stderr):
        yield None
        return
    try:
        yield _Bar(label)
    finally:
        _aside("\r\x1b[K")


def _aside(text: str) -> None:
    if sys.stderr is None:
        return
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except OSError:
        _abandon(sys.stderr)


def _abandon(stream: TextIO) -> None:
    """Drops what is still buffered, or Python would fail on it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
