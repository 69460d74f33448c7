"""Each block of the reference against the one block that is most like it."""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.measures.assignment import ARRAYS_FROM_CELLS
from exact.measures.assignment.graph import largest_at
from exact.measures.matching import diagonal_parts
from exact.measures.precision_recall.score_option import SCORE_VARIANTS, share_found, sides_of
from exact.measures.registry import measure, table_of
from exact.measures.sources import STREHL
from exact.numbers.fraction import Ratio
from exact.table.contingency import Table
from exact.table.counts import sum_of_ratios

__all__ = ["ClusterScore", "cluster_scores", "f_measure"]


class ClusterScore(NamedTuple):
    """A block's best match, by label, with the two sizes and the number of items in both.

    Attributes:
        match: The label of the best match.
        size, match_size: The items in the block, and in its match.
        shared: The items in both.

    >>> ClusterScore(match="x", size=4, match_size=2, shared=2).f1
    Fraction(2, 3)
    """

    match: Hashable
    size: int
    match_size: int
    shared: int

    @property
    def precision(self) -> Fraction:
        """The share of the match that lies in the block."""
        return Ratio(self.shared, self.match_size)

    @property
    def recall(self) -> Fraction:
        """The share of the block that lies in the match."""
        return Ratio(self.shared, self.size)

    @property
    def f1(self) -> Fraction:
        """The harmonic mean of precision and recall."""
        return share_found("f1", self.shared, self.size, self.match_size)


def _best_cells(table: Table) -> list[tuple[int, int, int]]:
    """Each row's (row, column, count) of the highest F1, then the largest, then the first."""
    a, b = table.row_sums, table.column_sums
    # Fractions with denominators below 2^(shift/2) keep their order when rounded to 2^-shift.
    shift = 2 * (table.rows.bins[0][0] + table.columns.bins[0][0]).bit_length()
    if table.cells.blocks < ARRAYS_FROM_CELLS:
        ranked = sorted(((n << shift) // (a[i] + b[j]), n, -j, i) for i, j, n in table.entries())
        return sorted({i: (i, -j, n) for _, n, j, i in ranked}.values())
    rows, columns, counts = table.arrays
    dtype = np.int64 if table.cells.bins[0][0] << shift < 2**63 else object
    counts, row_sums, column_sums = (np.asarray(each, dtype) for each in (counts, a, b))
    best: NDArray[Any] = np.arange(len(rows))
    for key in (counts << shift) // (row_sums[rows] + column_sums[columns]), counts:
        best = best[key[best] == largest_at(rows[best], key[best], len(a))[rows[best]]]
    best = best[np.diff(rows[best], prepend=-1) != 0]
    return list(zip(*(array[best].tolist() for array in table.arrays), strict=True))


def cluster_scores(
    a: Any, b: Any = None, *, noise: Any = None, ignore: Any = None, sample_weight: Any = None
) -> dict[Hashable, ClusterScore]:
    """For each block of `a`, by label, the block of `b` with the highest F1, and its scores.

    Two blocks may have the same match; `best_matching` pairs them one to one. A tie goes to the
    block that shares more items, and then to the first.

    Args:
        a, b: Two clusterings of the same items, or one `Table` for both.
        noise: A label, or several, whose items are each a block of their own.
        ignore: A label, or several, of `a` whose items are left out.
        sample_weight: How many times each item counts.

    >>> cat = cluster_scores(["cat", "cat", "cat", "dog"], [7, 7, 5, 5])["cat"]
    >>> print(cat.match, cat.precision, cat.recall, cat.f1)
    7 1 2/3 4/5
    """
    table = table_of(a, b, noise, ignore=ignore, sample_weight=sample_weight)
    table._require_counts("cluster_scores")
    labels, matches = table.row_labels, table.column_labels
    sizes, match_sizes = table.row_sums, table.column_sums
    return {
        labels[i]: ClusterScore(matches[j], sizes[i], match_sizes[j], count)
        for i, j, count in _best_cells(table)
    }


@measure(
    range=(0, 1),
    normalised=True,
    symbolic=False,
    source=STREHL,
    formula_text="Σ_rows r·max 2n/(r + c)/N",
    variants=SCORE_VARIANTS,
    peers={STREHL: "evalf"},
    by_shares=True,
)
def f_measure(table: Table, score: str = "f1") -> Fraction:
    """The F1 of each block of the reference `a` with its best match, weighted by its size.

    `score="precision"` or `"recall"` averages that over the same matches, which `cluster_scores`
    lists. The F-measure on pairs is `dice`.

    >>> f_measure([0, 0, 0, 1], [0, 0, 1, 1])
    Fraction(23, 30)
    """
    mean: Fraction = best_scores(table, *sides_of(score)) / table.n
    return mean


def best_scores(table: Table, of_a: int, of_b: int) -> Fraction:
    """Σ r·2n/(of_a·r + of_b·c) over each row's cell of the highest F1."""
    totals: Counter[int] = Counter()
    for part, copies in diagonal_parts(table):
        a, b = part.row_sums, part.column_sums
        for i, j, count in _best_cells(part):
            totals[of_a * a[i] + of_b * b[j]] += copies * a[i] * 2 * count
    return sum_of_ratios((top, bottom) for bottom, top in totals.items())
