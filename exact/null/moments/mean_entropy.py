"""The mean entropy of the meet of two random partitions, under any null model.

Given their sizes, two blocks are independent uniform sets under every model. So the sum over
cells is that of the permutation model, with the mean number of blocks of each size for a margin.
"""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import TypeAlias

from flint import arb, ctx

from exact.errors import TooLargeError
from exact.null.limits import foresee_digits, steps_of_balls
from exact.null.models import FixedSizes, Law, Uniform
from exact.null.moments.cell_sums import Bins, cell_sum, likely_counts
from exact.null.moments.expected_mi import exact_cell_sum, expected_mi
from exact.null.moments.stirling import check_countable, count_ball, steps_to_count
from exact.null.moments.symbols import NullSymbol, bins_source
from exact.numbers import Real, log, working_precision
from exact.table.histogram import Histogram

# Block sizes with their copies, or a number of blocks, or None for all partitions.
Side: TypeAlias = Mapping[int, int] | int | None

MAX_MEAN_BLOCK_SIZE = 10**6

_WRITTEN_OUT_ITEMS = 16
_MAX_EXPANDED_ITEMS = 40


def mean_entropy(a: Law, b: Law | None = None) -> Real:
    """E[H(a ∧ b)], or E[H(a)].

    >>> print(mean_entropy(Uniform(2, None)))
    1/2*log(2)
    """
    n = a.n
    b = b or FixedSizes(Histogram.of([n]))
    if isinstance(a, FixedSizes) and isinstance(b, FixedSizes):
        return a.sizes.entropy + b.sizes.entropy - expected_mi(a.sizes, b.sizes)
    if any(isinstance(law, FixedSizes) and law.sizes.blocks == n for law in (a, b)):
        return log(n)
    symbol = MeanEntropy(n, _side(a), _side(b))
    return symbol.written_out() if n <= _WRITTEN_OUT_ITEMS else Real.deferred(symbol)


def _side(law: Law) -> Side:
    return dict(law.sizes.bins) if isinstance(law, FixedSizes) else law.blocks


def _source(side: Side) -> str:
    return bins_source(Histogram.merge(side.items())) if isinstance(side, Mapping) else str(side)


class MeanEntropy(NullSymbol):
    """E[H(a ∧ b)] for two independent random partitions, held unevaluated.

    Args:
        n: The number of items.
        a, b: Each a mapping from block size to copies, a number of blocks, or None for all
            partitions.

    >>> print(f"{Real.deferred(MeanEntropy(1000, 2, {500: 2})):.4f}")
    1.3853
    """

    def __init__(self, n: int, a: Side, b: Side) -> None:
        sides = sorted((a, b), key=_source)
        self.n = n
        self._text = f"MeanEntropy({n}, {', '.join(map(_source, sides))})"
        self._laws: list[Law] = []
        for side in sides:
            if isinstance(side, Mapping):
                self._laws.append(FixedSizes(Histogram.merge(side.items())))
                continue
            check_countable(n, side)
            if side and n > side * MAX_MEAN_BLOCK_SIZE:
                raise TooLargeError(
                    f"mean entropies under this model take blocks of {MAX_MEAN_BLOCK_SIZE:,} items "
                    "on average at most; exact.estimate_null gives a Monte Carlo estimate"
                )
            self._laws.append(Uniform(n, side))

    @property
    def key(self) -> Hashable:
        return self._text

    def ball(self) -> arb:
        (rows, lost_rows), (columns, lost_columns) = (_blocks(law, ctx.prec) for law in self._laws)
        log_n = arb(self.n).log()
        # Σ X·log X adds up, over the items, the logarithm of the size of the item's cell. For an
        # item in a block that was left out, this lies between 0 and log N.
        left_out = arb(0, (abs(lost_rows) + abs(lost_columns)) * log_n)
        return log_n - cell_sum(rows, columns, self.n) / self.n + left_out

    def expand(self) -> Real | None:
        return self.written_out() if self.n <= _MAX_EXPANDED_ITEMS else None

    def written_out(self) -> Real:
        """The full sum, as a combination of logarithms."""
        rows, columns = (law.mean_blocks() for law in self._laws)
        return log(self.n) - exact_cell_sum(rows, columns, self.n) / self.n

    def __str__(self) -> str:
        return self._text

    __repr__ = __str__


@lru_cache(maxsize=16)
def _blocks(law: Law, bits: int) -> tuple[Bins, arb]:
    """The mean number of blocks of each likely size, and the share of the items in all others."""
    if isinstance(law, FixedSizes):
        return law.sizes.bins, arb(0)
    n, others = law.n, None if law.blocks is None else law.blocks - 1
    largest = n - (others or 0)
    with working_precision(bits + 2 * n.bit_length() + 16):
        start = min(n // law.blocks if law.blocks else n.bit_length() // 2 + 1, largest)
        steps_per_size = steps_to_count(n, law.blocks) + steps_of_balls(0, factorials=3)
        foresee_digits(min(likely_counts(start, bits), largest) * steps_per_size)
        total, negligible = count_ball(n, law.blocks), arb(2) ** -bits / n
        bins, lost = [], arb(1)
        for sizes in range(start, largest + 1), range(start - 1, 0, -1):
            for size in sizes:
                copies = arb.bin_uiui(n, size) * count_ball(n - size, others) / total
                bins.append((size, copies))
                lost -= copies * size / n
                if copies * size / n < negligible:
                    break
    return bins, lost
