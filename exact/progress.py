"""Showing on standard error how far long work has come."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from shutil import get_terminal_size
from time import monotonic
from typing import Protocol

from exact.markup import short_label

_SECONDS_UNTIL_ESTIMATED, _SECONDS_LONG = 3, 60
"""Work is shown early if, after the first, it seems to need the second."""
_SECONDS_BETWEEN_UPDATES, _SECONDS_BETWEEN_LINES = 0.2, 15
_WIDTH_OF_A_NOTEBOOK = 200


class Show(Protocol):
    """Takes what is being done, how many of its steps are done, and any estimate of the rest."""

    def __call__(
        self, what: object, done: float, total: float, seconds_left: float | None = None, /
    ) -> None: ...


@contextmanager
def progress_display(quiet_seconds: float = 0.5) -> Iterator[Show]:
    """A function that shows progress, once the work has lasted so long or promises to be long.

    A terminal or a notebook gets one line, which is erased at the end. A file gets a few.
    """
    start, stream = monotonic(), sys.stderr
    is_terminal = stream is not None and stream.isatty()
    is_live = is_terminal or "ipykernel" in type(stream).__module__
    if not is_live:
        quiet_seconds = max(quiet_seconds, _SECONDS_BETWEEN_LINES)
    due, width = start, 0

    def show(what: object, done: float, total: float, seconds_left: float | None = None) -> None:
        nonlocal due, width
        now = monotonic()
        seems_long = now - start > _SECONDS_UNTIL_ESTIMATED and (seconds_left or 0) > _SECONDS_LONG
        if stream is None or now < due or not (seems_long or now - start >= quiet_seconds):
            return
        room = get_terminal_size().columns - 1 if is_terminal else _WIDTH_OF_A_NOTEBOOK
        text = short_label(f"{what} ({done:,.0f} of {total:,.0f} done)", room)
        if is_live:
            print(f"\r{text:{width}}", end="", file=stream, flush=True)
            due, width = now + _SECONDS_BETWEEN_UPDATES, len(text)
        else:
            print(text, file=stream, flush=True)
            due = now + _SECONDS_BETWEEN_LINES

    try:
        yield show
    finally:
        if width:
            print(f"\r{'':{width}}\r", end="", file=stream, flush=True)
