"""Units of information. Formulas work in nats, and the base is changed once, at the end."""

from fractions import Fraction
from numbers import Rational
from typing import Any

from exact.numbers import Real, log
from exact.table.counts import is_symbolic

NATS = "nats"


def check_base(base: Any) -> None:
    """Refuse what cannot be the base of an exact logarithm."""
    if not isinstance(base, Rational | Real):
        raise TypeError("base must be exact, such as 2 or 10; leave it out for natural logarithms")
    if base <= 0 or base == 1:
        raise ValueError("base must be positive and not 1")


def in_base(value: Any, base: int | Fraction | None, *, scales: bool = True) -> Any:
    """A value in nats, converted. With `scales=False` the base is checked and changes nothing."""
    if base is None:
        return value
    check_base(base)
    if not scales:
        return value
    return value / (log(base)._sympy_() if is_symbolic(value) else log(base))


def unit_name(unit: str, base: int | Fraction | None) -> str:
    """What to print after a value.

    >>> unit_name("nats", 2), unit_name("pairs", 2)
    ('bits', 'pairs')
    """
    if unit != NATS or base is None:
        return unit
    return "bits" if base == 2 else f"units of log {base}"
