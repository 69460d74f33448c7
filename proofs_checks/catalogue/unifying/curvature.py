"""Whether the second derivative of J_α takes a given value for α in (1, 3), by Arb enclosures.

Write L(α) = log C_α(A,B) − log C_α(A) − log C_α(B), so that J = L/(1 − α) and L(1) = 0.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from flint import arb, arb_series

from exact import Real, UndecidedError
from exact.numbers import ball, working_precision
from exact.numbers.precision import FIRST_PRECISION, ball_sign, endpoints
from exact.table.enumeration import Shape
from proofs_checks.catalogue.unifying.collisions import TableSizes, has_constant_contrast

_PIECES = 256


def attains(sizes: TableSizes, target: Real | Fraction) -> bool:
    """Whether J″(ξ) = target for some ξ in (1, 3). Either answer is certain.

    Yes, if J″ lies above the target at one point and below it at another, for it is continuous.
    No, if the target lies outside bounds that hold on the whole interval.
    """
    if has_constant_contrast(sizes):
        return target == 0
    with working_precision(FIRST_PRECISION):
        level, signs = ball(target), set()
        for alpha in _ever_finer_points():
            signs.add(ball_sign(second_derivative(sizes, alpha) - level))
            if signs >= {-1, 1}:
                return True
    lowest, highest = bounds(sizes)
    if lowest <= target <= highest:
        raise UndecidedError("J″ is neither seen to cross the value nor bounded away from it")
    return False


def second_derivative(sizes: TableSizes, alpha: Fraction) -> arb:
    """J″ at a point other than 1, at the working precision."""
    order = arb_series([ball(alpha), 1], prec=3)
    return 2 * (_log_ratio(sizes, order) / (1 - order))[2]


def bounds(sizes: TableSizes) -> tuple[Fraction, Fraction]:
    """Two numbers between which J″ lies on all of [1, 3].

    J″(α) = −∫ t²·L‴(1 + t(α − 1)) dt over 0 ≤ t ≤ 1, which is a mean of −L‴/3 over [1, α].
    Unlike the quotient, this has no 0/0 at α = 1.
    """
    ends: list[Fraction] = []
    with working_precision(FIRST_PRECISION):
        cuts = [1 + arb(2 * step) / _PIECES for step in range(_PIECES + 1)]
        for left, right in pairwise(cuts):
            order = arb_series([left.union(right), 1], prec=4)
            ends += endpoints(-2 * _log_ratio(sizes, order)[3])
    return min(ends), max(ends)


def _ever_finer_points() -> Iterator[Fraction]:
    for depth in range(6):
        yield from (1 + Fraction(odd, 2**depth) for odd in range(1, 2 ** (depth + 1), 2))


def _log_ratio(sizes: TableSizes, order: arb_series) -> arb_series:
    joint, in_a, in_b = (_log_collision(each, order) for each in sizes)
    return joint - in_a - in_b


def _log_collision(sizes: Shape, order: arb_series) -> arb_series:
    """log C_α. Taking the largest share out of the sum keeps the enclosures narrow."""
    largest, *rest = sizes
    total = arb_series([1], prec=order.prec)
    for size in rest:
        total += (order * (arb(size) / largest).log()).exp()
    return total.log() + order * (arb(largest) / sum(sizes)).log()
