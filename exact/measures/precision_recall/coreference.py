"""The scores of coreference resolution, where an item is a mention and a block an entity."""

from fractions import Fraction
from typing import Any

import numpy as np

from exact.measures.confusion import pair_totals
from exact.measures.matching import matched_shares
from exact.measures.precision_recall.score_option import SCORE_VARIANTS, share_found, sides_of
from exact.measures.registry import measure
from exact.measures.sources import COVAL, SCORCH
from exact.table.contingency import Table
from exact.table.counts import ratio

__all__ = ["blanc", "ceaf_entity", "lea", "muc"]


@measure(
    range=(0, 1),
    normalised=True,
    symbolic=False,
    source=SCORCH,
    formula_text="R = (N − cells)/(N − K), P = (N − cells)/(N − L)",
    variants=SCORE_VARIANTS,
    peers={SCORCH: "muc", COVAL: "muc"},
)
def muc(table: Table, score: str = "f1") -> Fraction:
    """The share of links that are right, where a block of s items takes s − 1 links.

    `score` is "f1", "precision" or "recall", with `a` for the reference.

    >>> muc([0, 0, 0, 0], [0, 0, 1, 1]), muc([0, 0, 0, 0], [0, 0, 1, 1], score="recall")
    (Fraction(4, 5), Fraction(2, 3))
    """
    n = table.n
    return share_found(
        score, n - table.cells.blocks, n - table.rows.blocks, n - table.columns.blocks
    )


@measure(
    range=(0, 1),
    normalised=True,
    symbolic=False,
    source=SCORCH,
    formula_text="R = Φ/K, P = Φ/L, where Φ = max Σ 2n/(r + c) over matchings",
    variants=SCORE_VARIANTS,
    peers={SCORCH: "ceaf_e", COVAL: "ceafe"},
    by_shares=True,
)
def ceaf_entity(table: Table, score: str = "f1") -> Fraction:
    """The share of blocks that are found, under the matching with the most Dice overlap.

    `score` is "f1", "precision" or "recall", with `a` for the reference. The CEAF of mentions is
    `matching_accuracy`.

    >>> ceaf_entity([0, 0, 0, 1], [0, 0, 1, 1])
    Fraction(11, 15)
    """
    found = 2 * matched_shares(table, both_margins)
    return share_found(score, found, table.rows.blocks, table.columns.blocks)


def both_margins(row_sum: Any, column_sum: Any) -> Any:
    """The sum, of two numbers or of two arrays."""
    if isinstance(row_sum, np.ndarray) and int(row_sum.max()) + int(column_sum.max()) >= 2**63:
        row_sum = row_sum.astype(object)
    return row_sum + column_sum


@measure(
    range=(0, 1),
    normalised=True,
    symbolic=False,
    source=COVAL,
    formula_text="R = Σ n(n − 1)/(r − 1)/N, to which a singleton of both adds 1/N; P has c for r",
    variants=SCORE_VARIANTS,
    peers={COVAL: "lea"},
)
def lea(table: Table, score: str = "f1") -> Fraction:
    """The share of each block's pairs that the other side joins too, weighted by the block's size.

    A singleton is paired with itself. `score` is "f1", "precision" or "recall", with `a` for the
    reference.

    >>> lea([0, 0, 0, 1], [0, 0, 1, 1]), lea([0, 0, 0, 1], [0, 0, 1, 1], score="precision")
    (Fraction(1, 3), Fraction(1, 2))
    """
    of_a, of_b = sides_of(score)
    recall = table.sum_of_ratios(_resolved) / table.n
    precision = table.sum_of_ratios(lambda count, r, c: _resolved(count, c, r)) / table.n
    # Either is 0 just if the other is, and then so is any mean of them.
    mean: Fraction = recall if recall == 0 else 2 / (of_a / recall + of_b / precision)
    return mean


def _resolved(count: int, block: int, other_block: int) -> tuple[int, int]:
    """A cell's share of the pairs of its block, times the size of that."""
    partners = block - 1
    return (int(other_block == 1), 1) if partners == 0 else (count * (count - 1), partners)


@measure(
    range=(0, 1),
    normalised=True,
    symbolic=False,
    source=SCORCH,
    formula_text="(2T/(A + B) + 2D/(2M − A − B))/2, R = (T/A + D/(M − A))/2; P has B for A",
    variants=SCORE_VARIANTS,
    peers={SCORCH: "blanc"},
)
def blanc(table: Table, score: str = "f1") -> Fraction:
    """The mean of two scores: on the pairs that are joined, and on those that are separated.

    `score` is "f1", "precision" or "recall". If the reference `a` has pairs of one kind only, then
    that kind alone is scored, as by the CoNLL scorer.

    >>> blanc([0, 0, 0, 1], [0, 0, 1, 1])
    Fraction(17, 35)
    """
    sides_of(score)
    in_a, in_b, both, total = pair_totals(table)
    joined = both, in_a, in_b
    separated = total - in_a - in_b + both, total - in_a, total - in_b
    scores = [share_found(score, *kind) for kind in (joined, separated) if kind[1] != 0]
    return ratio(sum(scores), len(scores))
