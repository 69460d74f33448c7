"""Means over the items of how far an item's two blocks overlap."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any

from exact.measures.items import items_in_cells
from exact.measures.options import rational, whole
from exact.measures.registry import measure
from exact.measures.sources import BCUBED, CLUSIM, UNIFYING
from exact.numbers.fraction import Ratio
from exact.table.contingency import Table, sum_of_squares_over
from exact.table.counts import Count, larger

__all__ = ["bcubed", "bcubed_precision", "bcubed_recall", "element_centric", "element_scores"]

DAMPING = Fraction(9, 10)
MAX_WALK_STEPS = 10**5
MAX_WALK_BITS = 2**23


def _mean_overlap(table: Table, whole_block: Callable[[Count, Count], Count]) -> Fraction:
    """The mean over items of their cell's count over a function of its row and column sums."""
    mean: Fraction = sum_of_squares_over(table, whole_block) / table.n
    return mean


def _walked_share(alpha: int | Fraction, steps: int | None) -> int | Fraction:
    """Of the PageRank mass that leaves an item, the share on paths of at most `steps` steps."""
    alpha = rational("alpha", alpha)
    if alpha >= 1:
        raise ValueError("alpha is the chance that the walk goes on, so below 1")
    most = min(MAX_WALK_STEPS, MAX_WALK_BITS // alpha.denominator.bit_length())
    return 1 if steps is None else 1 - alpha ** whole("steps", steps, least=0, most=most)


@measure(
    symmetric=True,
    range=(0, 1),
    normalised=True,
    source=UNIFYING,
    variants=[{"steps": 2}],
    peers={CLUSIM: "element_sim"},
    formula_text="S = Σ n²/max(r, c)/N; cut at k steps, 1 − (1 − α^k)(1 − S)",
    by_shares=True,
)
def element_centric(table: Table, alpha: Fraction = DAMPING, steps: int | None = None) -> Fraction:
    """The mean of 1 − ‖π_a − π_b‖₁/(2α), where π is an item's personalised PageRank in its block.

    With `steps`, PageRank is cut after paths of that length. Without, `alpha` cancels.

    >>> element_centric([0, 0, 0, 1], [0, 0, 1, 1])
    Fraction(13, 24)
    """
    walked = _walked_share(alpha, steps)
    similarity = _mean_overlap(table, larger)
    return similarity if steps is None else 1 - (1 - similarity) * walked


def element_scores(
    a: Any, b: Any, *, alpha: Fraction = DAMPING, steps: int | None = None, noise: Hashable = None
) -> list[Fraction] | dict[Hashable, Fraction]:
    """Each item's element-centric similarity: a list by position, or a dict if items have names.

    Args:
        a, b: Two clusterings of the same items.
        alpha: The chance that the walk goes on, as a Fraction strictly between 0 and 1.
        steps: The length of path after which the walk is cut, or None for no cut.
        noise: A label, or several, whose items are each a block of their own.

    >>> print(*element_scores([0, 0, 0, 1], [0, 0, 1, 1]))
    2/3 2/3 1/3 1/2
    """
    walked = _walked_share(alpha, steps)
    table, cell_of_item, names = items_in_cells(a, b, noise)
    rows, columns = table.row_sums, table.column_sums
    overlaps = [(count, max(rows[i], columns[j])) for i, j, count in table.entries()]
    score = {overlap: 1 - (1 - Ratio(*overlap)) * walked for overlap in set(overlaps)}
    scores = [score[overlaps[cell]] for cell in cell_of_item.tolist()]
    return scores if names is None else dict(zip(names, scores, strict=True))


@measure(
    range=(0, 1),
    normalised=True,
    source=BCUBED,
    formula_text="P = Σ n²/c/N",
    peers={BCUBED: "precision"},
    by_shares=True,
)
def bcubed_precision(table: Table) -> Fraction:
    """The mean share of an item's block in `b` that is also in its block in the reference `a`.

    >>> bcubed_precision([0, 0, 0, 1], [0, 0, 1, 1])
    Fraction(3, 4)
    """
    return _mean_overlap(table, lambda _, column_sum: column_sum)


@measure(
    range=(0, 1),
    normalised=True,
    source=BCUBED,
    formula_text="R = Σ n²/r/N",
    peers={BCUBED: "recall"},
    by_shares=True,
)
def bcubed_recall(table: Table) -> Fraction:
    """The mean share of an item's block in the reference `a` that is also in its block in `b`.

    >>> bcubed_recall([0, 0, 0, 1], [0, 0, 1, 1])
    Fraction(2, 3)
    """
    return _mean_overlap(table, lambda row_sum, _: row_sum)


@measure(
    range=(0, 1),
    normalised=True,
    source=BCUBED,
    formula_text="(1 + β²)·PR/(β²·P + R)",
    variants=[{"beta": 2}],
    peers={BCUBED: "fscore"},
    by_shares=True,
)
def bcubed(table: Table, beta: int | Fraction = 1) -> Fraction:
    """The F-score of BCubed precision and recall, in which recall counts `beta` times as much.

    >>> bcubed([0, 0, 0, 1], [0, 0, 1, 1])
    Fraction(12, 17)
    """
    weight = rational("beta", beta) ** 2
    precision, recall = bcubed_precision.formula(table), bcubed_recall.formula(table)
    return precision * recall * (1 + weight) / (precision * weight + recall)
