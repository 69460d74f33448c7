"""The variance of mutual information under permutation."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from math import ceil
from operator import mul, truediv

from flint import arb, arb_mat, arb_poly, ctx

from exact.budget import charge
from exact.errors import TooLargeError
from exact.null.distributions.tables import cell_histograms
from exact.null.limits import foresee_digits, steps_of_balls, table_budget
from exact.null.moments.hahn import steps_by_windows, variance_by_windows, variance_nearby
from exact.null.moments.newton import (
    falling_factorials,
    inverse_factorials,
    newton_coefficients,
    newton_order,
    newton_series,
)
from exact.null.moments.symbols import Margin, MarginSymbol
from exact.numbers import Real, working_precision
from exact.numbers.precision import FIRST_PRECISION
from exact.table.histogram import Histogram

# Newton's series costs the same for any number of cells, but serves only if no cell has a mean
# above the first, or none can exceed the second. The windows serve up to a number of steps.
MAX_CELL_MEAN = 100
MAX_CELL_COUNT = 500
MAX_WINDOW_STEPS = 20_000_000

_STEPS_PER_KIND = 300
_STEPS_PER_SQUARE = 500
_EXPANSION_STEPS = 20_000
_MAX_EXPANDED_VALUES = 24


@lru_cache(maxsize=1 << 10)
def mi_variance(rows: Histogram, columns: Histogram) -> Real:
    """Var(MI), in nats squared.

    >>> print(mi_variance(Histogram.of([2, 2]), Histogram.of([2, 2])))
    2/9*log(2)**2
    """
    if any(side.blocks in (1, side.n) for side in (rows, columns)):
        return Real(0)
    symbol = MIVariance(rows, columns)
    expansion = symbol.expand()
    return Real.deferred(symbol) if expansion is None else expansion


class MIVariance(MarginSymbol):
    """Var(MI) held unevaluated. `rows` and `columns` each map block size to copies.

    >>> print(f"{Real.deferred(MIVariance({2: 2, 1: 1}, {3: 1, 2: 1})):.20f}")
    0.04304859004707084765
    """

    name = "VarMI"

    def __init__(self, rows: Margin, columns: Margin) -> None:
        super().__init__(rows, columns)
        a, b = self.rows.bins[0][0], self.columns.bins[0][0]
        self._fullest, self._mean = min(a, b), Fraction(a * b, self.n)
        self._has_series = self._mean <= MAX_CELL_MEAN or self._fullest <= MAX_CELL_COUNT
        if not (self._has_series or self._windows_fit(MAX_WINDOW_STEPS, FIRST_PRECISION)):
            raise TooLargeError(
                f"the variance of MI needs cell means up to {MAX_CELL_MEAN}, or blocks of up to "
                f"{MAX_CELL_COUNT} items on one side, or else fewer items or fewer sizes of block; "
                "exact.estimate_null(measure, a, b, seed=0) gives a Monte Carlo estimate"
            )

    def _windows_fit(self, steps: float, bits: int) -> bool:
        if len(self.rows.bins) * len(self.columns.bins) * _STEPS_PER_KIND > steps:
            return False
        return steps_by_windows(self.rows, self.columns, bits) <= steps

    def expand(self) -> Real | None:
        return self._expansion

    @cached_property
    def _expansion(self) -> Real | None:
        with suppress(TooLargeError):
            meets = cell_histograms(self.rows, self.columns, table_budget(_EXPANSION_STEPS))
            if len(meets) <= _MAX_EXPANDED_VALUES:
                charge(_STEPS_PER_SQUARE * len(meets))
                # Differences from one value keep the coefficients short.
                gaps = [(cells.entropy - meets[0][0].entropy, p) for cells, p in meets]
                mean = sum((p * gap for gap, p in gaps), Real(0))
                return sum((p * gap * gap for gap, p in gaps), Real(0)) - mean * mean
        return None

    def ball(self) -> arb:
        if any(side.blocks in (1, self.n) for side in (self.rows, self.columns)):
            return arb(0)
        if self._has_series:
            order = self._series_order()
            if not self._windows_fit(order**2 * (1 + order / 200), ctx.prec):
                return self.by_series()
        foresee_digits(steps_by_windows(self.rows, self.columns, ctx.prec))
        return variance_by_windows(self.rows, self.columns) / self.n**2

    def _series_order(self) -> int:
        mean = float(self._mean)
        return int(min(newton_order(mean, 2 * ctx.prec) + ceil(mean), self._fullest + 1))

    def by_series(self) -> arb:
        """An enclosure from Newton's series."""
        # MI is a constant plus S/N, for S = Σ X·log X. Cutting Newton's series before R changes
        # S by at most U = |c_R|·Σ (X)_R, and the slack is √E[U²].
        order = self._series_order()
        with working_precision(ctx.prec + 4 * order + 2 * self.n.bit_length()):
            kinds = len(self.rows.bins) + len(self.columns.bins)
            foresee_digits(steps_of_balls(order * (order + 3 * kinds)))
            *kept, cut = newton_coefficients(order)
            moments = _Moments(self.rows, self.columns, order)
            first = sum(map(mul, kept, moments.of_cells), arb(0))
            variance = moments.mean_square(kept) - first * first
            slack = abs(moments.mean_square([arb(0)] * order + [cut])).upper().sqrt()
            return variance_nearby(variance, slack) / self.n**2


class _Margin:
    """Sums of falling factorials over the blocks of one partition."""

    def __init__(self, sizes: Histogram, order: int) -> None:
        lists = [list(falling_factorials(size, 2 * order, arb(1))) for size, _ in sizes.bins]
        falling = [values + [arb(0)] * (2 * order + 1 - len(values)) for values in lists]
        copies = [count for _, count in sizes.bins]
        self.sums: list[arb] = (arb_mat([copies]) * arb_mat(falling)).entries()
        heads = [values[: order + 1] for values in falling]
        weighted = [[count * v for v in head] for count, head in zip(copies, heads, strict=True)]
        self._products = arb_mat(heads).transpose() * arb_mat(weighted)

    def disjoint_tuples(self, r: int, s: int) -> arb:
        """The ways to choose r items in order from a block, and s others from any block."""
        return self.sums[r] * self.sums[s] - self._products[r, s] + self.sums[r + s]


class _Moments:
    """Moments of Σ g(X) over the cells, for a polynomial g = Σ c_r·(X)_r with r from 2 on."""

    def __init__(self, rows: Histogram, columns: Histogram, order: int) -> None:
        self._rows, self._columns = _Margin(rows, order), _Margin(columns, order)
        self._inverses = [1 / value for value in falling_factorials(rows.n, 2 * order, arb(1))]
        self._in_one_cell = list(map(mul, self._rows.sums, self._columns.sums))
        self.of_cells = list(map(mul, self._in_one_cell, self._inverses))
        """Σ E[(X)_r] for each r."""

    def mean_square(self, coefficients: Sequence[arb]) -> arb:
        """E[(Σ g(X))²].

        A product of falling factorials of two different cells counts pairs of disjoint tuples,
        and a random permutation takes r + s items to any given ones with chance 1/(N)_(r+s).
        """
        total = sum(map(mul, _squared(coefficients), self.of_cells), arb(0))
        used = [r for r in range(2, len(coefficients)) if not coefficients[r].is_zero()]
        in_rows, in_columns = self._rows.disjoint_tuples, self._columns.disjoint_tuples
        for position, r in enumerate(used):
            partial = arb(0)
            for s in used[: position + 1]:
                if r + s < len(self._inverses):
                    apart = in_rows(r, s) * in_columns(r, s) - self._in_one_cell[r + s]
                    term = coefficients[s] * apart * self._inverses[r + s]
                    partial += term if s == r else 2 * term
            total += coefficients[r] * partial
        return total


def _squared(coefficients: Sequence[arb]) -> list[arb]:
    """The coefficients of g² in falling factorials, by way of its values at 0, 1, 2 and on."""
    inverses = inverse_factorials(2 * len(coefficients) - 1)
    # Σ g(k)·x^k/k! = e^x·Σ c_r·x^r.
    scaled = (arb_poly(list(coefficients)) * arb_poly(inverses)).coeffs()
    return newton_series([value * value for value in map(truediv, scaled, inverses)])
