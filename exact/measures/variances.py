"""How much a measure would vary if the items were drawn afresh from the table's own shares."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from math import isqrt, lcm, sqrt
from statistics import fmean, variance
from typing import Any

import numpy as np

from exact.errors import TooLargeError, UndefinedError
from exact.measures.collisions import Sampling, extrapolation_weights
from exact.measures.options import flag, whole
from exact.measures.registry import Measure, table_of
from exact.measures.units import in_base
from exact.numbers import Real
from exact.numbers.fraction import Ratio
from exact.table.contingency import Table
from exact.table.counts import balanced_sum, choose
from exact.table.histogram import Histogram

__all__ = ["BootstrapEstimate", "bootstrap_variance", "tuple_information_variance"]

MAX_VARIANCE_ORDER = 100
MAX_VARIANCE_WORK = 5 * 10**13
MAX_RESAMPLED_CELLS = 10**8
_DEFAULT_RESAMPLES = 1000
# A resample costs as much as this many cells more than it has.
_OVERHEAD_IN_CELLS = 400
MAX_RESAMPLED_ITEMS = 10**15
# numpy draws without replacement from fewer items. Among more, few of √N draws are repeats.
_MAX_HYPERGEOMETRIC = 10**9


def tuple_information_variance(
    a: Any,
    b: Any = None,
    *,
    order: int = 3,
    replacement: bool = True,
    base: int | Fraction | None = None,
    noise: Hashable = None,
) -> Fraction | Real:
    """The delta-method variance of `tuple_information`: the term in 1/N, evaluated exactly.

    It is the variance over the items of their influence on I⁽ᵏ⁾, divided by N. It is 0 where
    that term vanishes, as on an independent table. The order goes to 100, or less on a large table.

    Args:
        a, b: Two clusterings of the same items, or one `Table` for both.
        order: The k of I⁽ᵏ⁾: the largest number of items in a collision.
        replacement: Whether items are drawn with replacement, or else distinct.
        base: The base of the logarithms, if not e: 2 gives bits.
        noise: A label, or several, whose items are each a block of their own.

    >>> tuple_information_variance(Table([[3, 1], [1, 3]]), order=2)
    Fraction(3, 50)
    """
    table = table_of(a, b, noise)._require_counts("tuple_information_variance")
    order = whole("order", order, least=2, most=MAX_VARIANCE_ORDER)
    # Each kind of cell squares a number of about order²·log N bits.
    if (order**2 * table.n.bit_length()) ** 2 * len(table.cell_kinds) > MAX_VARIANCE_WORK:
        raise TooLargeError(f"order {order} is too high for the variance on this table")
    weights = extrapolation_weights(table, order)
    sampling = Sampling.checked(order, replacement)
    joint, in_a, in_b = (
        _influences(sizes, weights, sampling) for sizes in (table.cells, table.rows, table.columns)
    )
    # One denominator for all influences leaves only whole numbers in the sum over the cells.
    common = lcm(*(value.denominator for side in (joint, in_a, in_b) for value in side.values()))
    cell, row, column = (
        {size: int(value * common) for size, value in side.items()} for side in (joint, in_a, in_b)
    )
    first = second = 0
    for (count, row_sum, column_sum), cells in table.cell_kinds.items():
        influence = cell[count] - row[row_sum] - column[column_sum]
        first += cells * count * influence
        second += cells * count * influence**2
    squared_nats = Ratio(table.n * second - first**2, table.n**3 * common**2)
    value: Fraction | Real = in_base(in_base(squared_nats, base), base)
    return value


def _influences(
    sizes: Histogram, weights: dict[int, int], sampling: Sampling
) -> dict[int, Fraction]:
    """By block size, the derivative of Σ weight·log(C_j)/(1 − j) in the block's share."""
    scales = {
        j: Fraction(weight * j, 1 - j) / sampling.positive_collision(sizes, j)
        for j, weight in weights.items()
    }

    def others_join(size: int, others: int) -> Fraction:
        if sampling.replacement:
            return Fraction(size, sizes.n) ** others
        return Fraction(choose(size - 1, others), choose(sizes.n - 1, others))

    return {
        size: balanced_sum([scale * others_join(size, j - 1) for j, scale in scales.items()])
        for size, _ in sizes.bins
    }


@dataclass(frozen=True)
class BootstrapEstimate:
    """A Monte Carlo estimate in floating point, which is no exact value.

    Attributes:
        mean, variance: The estimates of the measure's mean and variance.
        resamples, seed: How many resamples were drawn, and from what seed.

    >>> print(BootstrapEstimate(mean=0.5, variance=0.04, resamples=100, seed=0))
    variance ≈ 0.04 (bootstrap estimate from 100 resamples, seed 0)
    """

    mean: float
    variance: float
    resamples: int
    seed: int

    @property
    def standard_error(self) -> float:
        """The square root of the variance."""
        return sqrt(self.variance)

    def __str__(self) -> str:
        origin = f"bootstrap estimate from {self.resamples:,} resamples, seed {self.seed}"
        return f"variance ≈ {self.variance:.3g} ({origin})"


def bootstrap_variance(
    measure: Measure[Any],
    a: Any,
    b: Any = None,
    *,
    resamples: int = _DEFAULT_RESAMPLES,
    seed: int = 0,
    redraw: bool = False,
    noise: Hashable = None,
    **options: Any,
) -> BootstrapEstimate:
    """Estimate the variance of a `measure` on `a` and `b` from so many `resamples` of the items.

    Each leaves out d = ⌊√N⌋ items, chosen by the `seed`, and their variance is scaled by (N − d)/d.
    `redraw=True` draws N items with replacement instead. That misleads unless blocks are large,
    since both partitions join an item with its own copy.

    `noise` and other `options` are the measure's. If it is undefined on a resample, so is the
    estimate.

    >>> from exact import tuple_information
    >>> estimate = bootstrap_variance(tuple_information, Table([[300, 100], [100, 300]]), order=2)
    >>> round(estimate.standard_error, 2)
    0.02
    """
    if not isinstance(measure, Measure):
        raise TypeError(f"pass a measure first, such as exact.tuple_information, not {measure!r}")
    seed = whole("seed", seed, least=0)
    table = table_of(a, b, noise)._require_counts("a bootstrap")
    if table.n > MAX_RESAMPLED_ITEMS:
        raise TooLargeError(f"a bootstrap draws at most {MAX_RESAMPLED_ITEMS:,} items at a time")
    affordable = MAX_RESAMPLED_CELLS // (table.cells.blocks + _OVERHEAD_IN_CELLS)
    resamples = whole("resamples", resamples, least=2, most=max(affordable, _DEFAULT_RESAMPLES))
    random = np.random.default_rng(seed)
    left_out = 0 if flag("redraw", redraw) else isqrt(table.n)
    if left_out == table.n:
        raise UndefinedError("one item shows no variance")
    values = []
    for number in range(1, resamples + 1):
        try:
            values.append(float(measure(_resampled(table, left_out, random), **options)))
        except UndefinedError as error:
            raise UndefinedError(f"on resample {number} of {resamples}, {error}") from None
    scale = (table.n - left_out) / left_out if left_out else 1
    return BootstrapEstimate(fmean(values), scale * variance(values), resamples, seed)


def _resampled(table: Table, left_out: int, random: np.random.Generator) -> Table:
    rows, columns, counts = table.arrays
    if not left_out:
        drawn = random.multinomial(table.n, counts / table.n)
    elif table.n < _MAX_HYPERGEOMETRIC:
        drawn = counts - random.multivariate_hypergeometric(counts, left_out)
    else:
        drawn = np.maximum(counts - random.multinomial(left_out, counts / table.n), 0)
    # Counting an item in an array is about a hundred times quicker than listing a cell in Python.
    if table.n < 100 * len(counts):
        return Table.from_labels(np.repeat(rows, drawn), np.repeat(columns, drawn))
    cells = zip(rows.tolist(), columns.tolist(), strict=True)
    return Table.from_cells(dict(zip(cells, drawn.tolist(), strict=True)))
