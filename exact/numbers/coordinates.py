"""Several exact numbers as integer vectors, so that their sums can be taken in arrays."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple

from exact.numbers.functions import log
from exact.numbers.real import Exact, Real, from_terms
from exact.numbers.terms import UNIT


class Coordinates(NamedTuple):
    """Number i is Σ rows[i][j]·basis[j] / denominator.

    Equal vectors stand for equal numbers. The converse is not promised.
    """

    rows: list[list[int]]
    basis: list[Exact]
    denominator: int


def coordinates(numbers: Sequence[Exact]) -> Coordinates:
    """The numbers over one basis.

    >>> coordinates([log(6), log(2) / 2 + 1])
    Coordinates(rows=[[0, 2, 2], [2, 1, 0]], basis=[1, log(2), log(3)], denominator=2)
    """
    basis: dict[Hashable, Exact] = {UNIT: 1}
    parts = [_over_denominator(number) for number in numbers]
    for part, _ in parts:
        for key in (key for key in part if key not in basis):
            basis[key] = log(key) if isinstance(key, int) else from_terms({key: Fraction(1)})
    denominator = lcm(*(own for _, own in parts))
    rows = [[part.get(key, 0) * (denominator // own) for key in basis] for part, own in parts]
    return Coordinates(rows, list(basis.values()), denominator)


def _over_denominator(number: Exact) -> tuple[dict[Any, int], int]:
    """The whole coefficient of each monomial, or of each int's logarithm, and their divisor."""
    if not isinstance(number, Real):
        return {UNIT: number.numerator}, number.denominator
    if form := number._form:
        return {UNIT: form.constant, **dict(sorted(form.logs.items()))}, form.denominator
    terms = number._as_terms()
    denominator = lcm(*(factor.denominator for factor in terms.values()))
    return {key: int(factor * denominator) for key, factor in terms.items()}, denominator
