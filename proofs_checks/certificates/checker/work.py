"""The count of the checker's work. A short text can ask for any amount of it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_MOST_REMEMBERED = 1 << 13
_meter: ContextVar[Callable[[int], None]] = ContextVar("meter", default=lambda steps: None)
_memory: ContextVar[dict[Any, Any] | None] = ContextVar("memory", default=None)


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


@contextmanager
def remembering() -> Iterator[None]:
    """Do no `remembered` work twice in this block. Cases repeat much, and a check its search."""
    token = _memory.set({})
    try:
        yield
    finally:
        _memory.reset(token)


def remembered(function: Function) -> Function:
    """Mark a function that depends only on its arguments, none of which ever changes."""

    @wraps(function)
    def recalled(*arguments: Any) -> Any:
        if (memory := _memory.get()) is None:
            return function(*arguments)
        if (result := memory.get(key := (function, arguments))) is None:
            if len(memory) > _MOST_REMEMBERED:
                memory.clear()
            result = memory[key] = function(*arguments)
        return result

    return cast(Function, recalled)
