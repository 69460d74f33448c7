"""Several exact numbers as integer vectors, so that their sums can be taken in arrays."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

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
    parts: list[dict[Hashable, int | Fraction]] = []
    for number in numbers:
        part: dict[Hashable, int | Fraction] = {}
        if not isinstance(number, Real):
            part[UNIT] = number
        elif form := number._form:
            part[UNIT] = Fraction(form.constant, form.denominator)
            for base, coefficient in sorted(form.logs.items()):
                basis.setdefault(base, log(base))
                part[base] = Fraction(coefficient, form.denominator)
        else:
            for monomial, factor in number._as_terms().items():
                basis.setdefault(monomial, from_terms({monomial: Fraction(1)}))
                part[monomial] = factor
        parts.append(part)
    denominator = lcm(*(value.denominator for part in parts for value in part.values()))
    rows = [[int(part.get(key, 0) * denominator) for key in basis] for part in parts]
    return Coordinates(rows, list(basis.values()), denominator)
