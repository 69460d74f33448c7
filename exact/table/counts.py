"""The few operations that differ between integer counts and sympy counts.

Everything else in a measure's formula is ordinary arithmetic, so one formula serves both.
"""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import comb, factorial, prod
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq

from exact.numbers import Real, sum_of_logs
from exact.numbers import is_symbolic as is_symbolic
from exact.numbers.fraction import Ratio, from_flint

# An int, or a sympy expression that stands for one.
Count: TypeAlias = Any


def ratio(numerator: Count, denominator: Count = 1) -> Fraction:
    """The exact quotient, where `/` on two ints would give a float."""
    if type(numerator) is int and type(denominator) is int:
        return Ratio(numerator, denominator)
    quotient: Fraction = numerator / denominator
    return quotient


def choose(count: Count, k: int) -> Count:
    """The binomial coefficient, as a polynomial in `count` when that is a symbol."""
    if type(count) is int:
        return comb(count, k)
    return prod(count - i for i in range(k)) / factorial(k)


def weighted_logs(terms: Iterable[tuple[Count, Count]], denominator: Count) -> Real:
    """Σ weight·log(count) / denominator, where a count of 0 has weight 0 and adds nothing."""
    terms = list(terms)
    if type(denominator) is int and all(type(w) is type(c) is int for w, c in terms):
        return sum_of_logs(terms, denominator)

    import sympy

    # Collecting like terms lets sympy see that the entropy of one block is 0.
    weights: Counter[Count] = Counter()
    for weight, count in terms:
        weights[count] += weight
    logs = (unless_zero(c, w * sympy.log(c)) for c, w in weights.items() if sympy.expand(w) != 0)
    total: Real = sympy.Add(*logs) / denominator
    return total


def unless_zero(count: Count, term: Any) -> Any:
    """A sympy term that becomes 0, and not nan, when 0 is substituted for the count."""
    import sympy

    if sympy.S(count).is_positive:
        return term
    return sympy.Piecewise((0, sympy.Eq(count, 0)), (term, True))


def sum_of_ratios(ratios: Iterable[tuple[Count, Count]]) -> Fraction:
    """Σ numerator/denominator, to which a symbolic denominator that becomes 0 adds nothing.

    >>> sum_of_ratios([(1, 2), (1, 3), (1, 2)])
    Fraction(4, 3)
    """
    numerators: dict[Count, Count] = {}
    for numerator, denominator in ratios:
        numerators[denominator] = numerators.get(denominator, 0) + numerator
    if all(type(top) is type(bottom) is int for bottom, top in numerators.items()):
        return from_flint(balanced_sum([fmpq(top, bottom) for bottom, top in numerators.items()]))

    import sympy

    terms = (unless_zero(bottom, sympy.S(top) / bottom) for bottom, top in numerators.items())
    expression: Fraction = sympy.Add(*terms)
    return expression


def balanced_sum(terms: list[Any]) -> Any:
    """Add one or more terms in pairs, since a running total would be long at every step."""
    while len(terms) > 1:
        paired = [left + right for left, right in zip(terms[::2], terms[1::2], strict=False)]
        terms = paired + terms[2 * len(paired) :]
    return terms[0]


def smaller(left: Any, right: Any) -> Any:
    """The minimum of two exact numbers or sympy expressions."""
    return _by_order(left, right, left, right)


def larger(left: Any, right: Any) -> Any:
    """The maximum of two exact numbers or sympy expressions, or of two arrays place by place."""
    if isinstance(left, np.ndarray):
        return np.maximum(left, right)
    return _by_order(left, right, right, left)


def _by_order(left: Any, right: Any, if_ascending: Any, otherwise: Any) -> Any:
    if type(left) is type(right) is int or not (is_symbolic(left) or is_symbolic(right)):
        return if_ascending if left <= right else otherwise

    import sympy

    # sympy's own Min and Max would spend seconds in trying to order two entropies.
    extreme = sympy.Min if if_ascending is left else sympy.Max
    left, right = sympy.S(left), sympy.S(right)
    if left == right:
        return left
    return extreme(left, right, evaluate=not (left.has(sympy.log) or right.has(sympy.log)))
