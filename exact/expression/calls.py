"""Which parts of a reading are the values of measures, so that a statement can name them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from exact.expression.nodes import Algorithm
from exact.expression.quantities import Number
from exact.expression.sandbox import PLAIN
from exact.terms import Term


class Call(NamedTuple):
    """A measure with its options, on one partition or on two."""

    measure: Algorithm
    partitions: tuple[Term, ...]


_calls: ContextVar[dict[Term, Call] | None] = ContextVar("calls", default=None)


@contextmanager
def recording_calls() -> Iterator[dict[Term, Call]]:
    """The calls that the readings within make, each under the term that stands for its value."""
    calls: dict[Term, Call] = {}
    token = _calls.set(calls)
    try:
        yield calls
    finally:
        _calls.reset(token)


def recorded(
    value: Any,
    function: Callable[..., Any],
    partitions: tuple[Term, ...],
    /,
    *arguments: Any,
    **options: Any,
) -> Any:
    """The value of a call, as a term that no other call has, if calls are being recorded.

    The mark is a sum of one term, which every pass reads as that term.
    """
    is_fixed = all(type(setting) in PLAIN for setting in (*arguments, *options.values()))
    if (calls := _calls.get()) is None or not is_fixed or type(value) is not Number:
        return value
    if value.node.op == "const":  # An exponent must be seen to be constant.
        return value
    call = Call(Algorithm(function, arguments, tuple(sorted(options.items()))), partitions)
    mark = Term("add", value.node)
    while calls.setdefault(mark, call) != call:
        mark = Term("add", mark)
    return Number(mark, value.types)
