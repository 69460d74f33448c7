"""The count of the checker's work. A short text can ask for any amount of it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_meter: ContextVar[Callable[[int], None]] = ContextVar("meter", default=lambda steps: None)


def spend(steps: int) -> None:
    """Count work that is about to be done. A step is about a microsecond."""
    _meter.get()(steps)


@contextmanager
def metered(meter: Callable[[int], None]) -> Iterator[None]:
    """Tell the meter of all work in this block. It stops the work by raising."""
    token = _meter.set(meter)
    try:
        yield
    finally:
        _meter.reset(token)
