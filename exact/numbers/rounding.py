"""Correct rounding: of rationals directly, and of other values through their enclosures."""

from collections.abc import Callable, Iterable
from math import inf
from typing import TypeVar

from flint import fmpq

from exact.errors import UndecidedError
from exact.numbers.decisions import intervals, rational_value
from exact.numbers.fraction import to_flint
from exact.numbers.precision import FIRST_PRECISION, doubling
from exact.numbers.terms import Terms, precision_cap

Rounded = TypeVar("Rounded")


def round_terms(terms: Terms, rounder: Callable[[fmpq], Rounded], bits: int = 0) -> Rounded:
    """Apply a monotone step function, whose steps are at rationals, to the value of the terms.

    It takes flint's rationals, which divide in nearly linear time.
    `bits` is about how many significant bits the result has, beyond those of a double.
    """
    first = FIRST_PRECISION + bits
    if (rounded := _settle(terms, rounder, [first, 2 * first])) is not None:
        return rounded
    if (value := rational_value(terms)) is not None:
        return rounder(to_flint(value))
    precisions = doubling(4 * first, 4 * first + precision_cap(terms))
    if (rounded := _settle(terms, rounder, precisions)) is not None:
        return rounded
    raise UndecidedError("cannot tell on which side of a rounding boundary a value lies")


def round_irrational(terms: Terms, rounder: Callable[[fmpq], Rounded], bits: int) -> Rounded:
    """`round_terms` for a value proved irrational, which no step can tie with."""
    rounded = _settle(terms, rounder, doubling(FIRST_PRECISION + bits))
    assert rounded is not None
    return rounded


def _settle(
    terms: Terms, rounder: Callable[[fmpq], Rounded], precisions: Iterable[int]
) -> Rounded | None:
    for low, high in intervals(terms, precisions):
        # Either end of an interval around 0 may round to 0, but its sign would be a guess.
        if (low > 0 or high < 0) and (rounded := rounder(low)) == rounder(high):
            return rounded
    return None


def to_double(value: fmpq) -> float:
    """The nearest double, ties to even, or an infinity past the range."""
    try:
        return int(value.p) / int(value.q)
    except OverflowError:
        return inf if value > 0 else -inf
