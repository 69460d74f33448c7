"""The tail of a convex score on a 2 × 2 table, where one cell's count settles the others."""

from collections.abc import Callable
from fractions import Fraction
from math import isqrt, log, sqrt

from flint import arb, ctx, fmpz

from exact.errors import TooLargeError
from exact.null.hypergeometric import CellLaw, quotient
from exact.null.limits import foresee_digits, steps_of_balls, table_budget
from exact.null.tails.scores import PlacedCount, Score
from exact.numbers import working_precision
from exact.numbers.fraction import Ratio
from exact.table.contingency import Table

MAX_EXPONENT = 10**7
"""The digits of a chance are given down to 10 to the minus this."""

_STEPS_PER_DEVIATION = 40
# More than the arithmetic, since every term is held in memory.
_PRODUCTS_PER_TERM = 20


class TwoByTwoTail:
    """P(score ≥ observed), or P(score ≤ observed) if not `is_upper`."""

    def __init__(self, table: Table, score: Score, is_upper: bool) -> None:
        (own, a, b), n = next(iter(table.cell_kinds)), table.n
        self._law = law = CellLaw(a, b, n)
        table_budget().spend(_STEPS_PER_DEVIATION * isqrt(int(law.variance)))

        def cells(x: int) -> list[PlacedCount]:
            return [(x, a, b), (a - x, a, n - b), (b - x, n - a, b), (n - a - b + x, n - a, n - b)]

        def order(x: int) -> int:
            return score.compare(cells(x), cells(own))

        # The counts that score no more than the observed one are a range, and by strict convexity
        # only its ends can tie.
        first, last = (
            _last(lambda x: order(x) <= 0, own, end) for end in (law.support[0], law.support[-1])
        )
        if is_upper:
            first, last = first + (not order(first)), last - (not order(last))
        self._middle, self._is_upper = range(first, max(last + 1, first)), is_upper
        self._is_certain = not self._middle if is_upper else self._middle == law.support
        with working_precision(32 + n.bit_length()):
            log_ways = 0.0 if self._is_certain else float(_log_binomial(n, law.width))
        self.bits = log_ways / log(2)
        """About the length of the fraction's denominator."""
        self.steps = (self._middle.stop - first) * (1 + self.bits / 5000)
        """About what `fraction` costs."""
        if self.bits > 3 * MAX_EXPONENT:
            with working_precision(32):
                if self.ball() < arb(10) ** -MAX_EXPONENT:
                    raise TooLargeError(
                        f"the p-value is below 10^-{MAX_EXPONENT:,}, too small to give its digits"
                    )

    def fraction(self) -> Fraction:
        """The chance, exactly."""
        if self._is_certain:
            return Ratio(1)
        total = self._law.total_ways()
        middle = sum((ways for _, ways in self._law.ways(self._middle)), fmpz(0))
        return quotient(total - middle if self._is_upper else middle, total)

    def ball(self) -> arb:
        """The chance, at the working precision."""
        support, middle, bits = self._law.support, self._middle, ctx.prec
        sides = [range(support.start, middle.start), range(middle.stop, support.stop)]
        with working_precision(bits + 32 + self._law.n.bit_length()):
            ranges = sides if self._is_upper else [middle]
            return sum((self._chance(counts, bits) for counts in ranges if counts), arb(0))

    def _chance(self, counts: range, bits: int) -> arb:
        law = self._law
        peak = min(max(law.mode, counts[0]), counts[-1])
        # The terms fall off about as a normal density does, from so many deviations out.
        deviation = isqrt(int(law.variance)) + 1
        out = min(abs(peak - law.mode) // deviation, bits)
        terms = min(counts.stop - counts.start, deviation * (sqrt(out**2 + 1.4 * bits) - out))
        foresee_digits(steps_of_balls(_PRODUCTS_PER_TERM * terms))
        relative, tail = law.relative_chances(peak, counts, arb(2) ** -(bits + 24))
        ways = _log_binomial(law.a, peak) + _log_binomial(law.n - law.a, law.b - peak)
        at_peak: arb = (ways - _log_binomial(law.n, law.b)).exp()
        return at_peak * sum(relative.values(), arb(0, tail))


def _log_binomial(n: int, k: int) -> arb:
    return arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()


def _last(holds: Callable[[int], bool], start: int, end: int) -> int:
    """The furthest number from `start` toward `end` up to which a condition goes on holding."""
    step = 1 if end > start else -1
    if start == end or not holds(start + step):
        return start
    good, bad = start + step, end + step
    while abs(bad - good) > 1:
        middle = (good + bad) // 2
        good, bad = (middle, bad) if holds(middle) else (good, middle)
    return good
