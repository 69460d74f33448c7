"""Measures that pair blocks of one partition with blocks of the other."""

from collections import Counter
from collections.abc import Hashable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from exact.measures.assignment import ARRAYS_FROM_CELLS, Divisor, matched_cells
from exact.measures.assignment.graph import largest_at
from exact.measures.items import items_in_cells
from exact.measures.options import flag
from exact.measures.registry import measure, table_of
from exact.measures.sources import CLUSIM, GENIECLUST, IGRAPH, PARTITION_COMPARISON, PATHS
from exact.table.contingency import DirectSum, Table
from exact.table.counts import larger, sum_of_ratios
from exact.table.histogram import Histogram
from exact.table.partition import Partition

__all__ = [
    "best_matching",
    "block_difference",
    "inverse_purity",
    "matching_accuracy",
    "matching_distance",
    "moved_items",
    "normalized_clustering_accuracy",
    "normalized_pivoted_accuracy",
    "pair_sets_index",
    "purity",
    "split_join",
]


def diagonal_parts(table: Table, copies: int = 1) -> Iterator[tuple[Table, int]]:
    """The tables along the diagonal, with their numbers of copies. No cell links two of them."""
    if isinstance(table, DirectSum):
        for part, repeats in table.parts:
            yield from diagonal_parts(part, copies * repeats)
    else:
        yield table, copies


def matched_items(table: Table) -> int:
    """The most items that a matching keeps together."""
    return sum(
        copies * sum(count for _, _, count in matched_cells(part))
        for part, copies in diagonal_parts(table)
    )


def matched_shares(table: Table, divisor: Divisor) -> Fraction:
    """The largest Σ count/divisor(row sum, column sum) of any matching."""
    totals: Counter[tuple[int, int]] = Counter()
    for part, copies in diagonal_parts(table):
        a, b = part.row_sums, part.column_sums
        for i, j, count in matched_cells(part, divisor):
            totals[a[i], b[j]] += copies * count
    return sum_of_ratios((total, divisor(*margins)) for margins, total in totals.items())


def majorities(table: Table, *, of_rows: bool) -> int:
    """The sum of the largest count of each row, or of each column."""
    total = 0
    side = 0 if of_rows else 1
    for part, copies in diagonal_parts(table):
        if not part._counted and part.cells.blocks < ARRAYS_FROM_CELLS:
            ascending = sorted(part.entries(), key=lambda cell: cell[2])
            total += copies * sum({cell[side]: cell[2] for cell in ascending}.values())
        else:
            lines, counts = part.arrays[side], part.arrays[2]
            total += copies * int(largest_at(lines, counts, lines.max() + 1).sum())
    return total


@measure(
    symmetric=True,
    range=(0, None),
    kind="distance",
    unit="items",
    symbolic=False,
    source=PATHS,
    formula_text="N − W, where W = max Σ n over matchings",
)
def matching_distance(table: Table) -> int:
    """MMD: the fewest items that must move, or be deleted, for the partitions to be equal.

    >>> matching_distance([0, 0, 0, 1], [0, 0, 1, 1])
    1
    """
    moved: int = table.n - matched_items(table)
    return moved


def best_matching(
    a: Any, b: Any = None, *, noise: Hashable = None
) -> list[tuple[Hashable, Hashable]]:
    """Pairs of labels, one from each clustering, that keep as many items together as can be.

    Args:
        a, b: Two clusterings of the same items, or one `Table` for both.
        noise: A label, or several, whose items are each a block of their own.

    >>> best_matching(["x", "x", "x", "y"], [7, 7, 5, 5])
    [('x', 7), ('y', 5)]
    """
    table = table_of(a, b, noise)._require_counts("best_matching")
    rows, columns = table.row_labels, table.column_labels
    return [(rows[i], columns[j]) for i, j, _ in matched_cells(table)]


def moved_items(a: Any, b: Any, *, noise: Hashable = None) -> list[Hashable]:
    """One smallest set of items whose moving turns `a` into `b`.

    Items are named as the input names them: elements from 1 if `a` is a `Partition`, keys or
    members for mappings and lists of sets, and otherwise positions from 0.

    Args:
        a, b: Two clusterings of the same items.
        noise: A label, or several, whose items are each a block of their own.

    >>> moved_items(Partition.parse("123|4"), Partition.parse("12|34"))
    [3]
    """
    table, cell_of_item, names = items_in_cells(a, b, noise)
    rows, columns, _ = table.arrays
    mate = np.full(len(table.row_sums), -1)
    matched_rows, matched_columns, _ = np.transpose(matched_cells(table))
    mate[matched_rows] = matched_columns
    positions = np.flatnonzero((mate[rows] != columns)[cell_of_item]).tolist()
    if names is None:
        names = range(isinstance(a, Partition), table.n + 1)
    return [names[position] for position in positions]


@measure(
    symmetric=True,
    range=(0, 1),
    normalised=True,
    symbolic=False,
    source=GENIECLUST,
    formula_text="W/N",
    by_shares=True,
)
def matching_accuracy(table: Table) -> Fraction:
    """The share of items that are classified correctly under the best matching of labels.

    >>> matching_accuracy([0, 0, 0, 1], [0, 0, 1, 1])
    Fraction(3, 4)
    """
    return Fraction(matched_items(table), table.n)


@measure(
    symmetric=True,
    range=(0, 1),
    normalised=True,
    symbolic=False,
    source=GENIECLUST,
    formula_text="(k·W/N − 1)/(k − 1), where k = max(K, L)",
    peers={GENIECLUST: "normalized_pivoted_accuracy"},
    by_shares=True,
)
def normalized_pivoted_accuracy(table: Table) -> Fraction:
    """The matching accuracy, rescaled so that a uniform table gives 0.

    >>> normalized_pivoted_accuracy([0, 0, 0, 1], [0, 0, 1, 1])
    Fraction(1, 2)
    """
    blocks: int = max(table.rows.blocks, table.columns.blocks)
    return (blocks * matching_accuracy.formula(table) - 1) / (blocks - 1)


@measure(
    range=(-1, 1),
    normalised=True,
    symbolic=False,
    source=GENIECLUST,
    formula_text="(max Σ n/r − 1)/(K − 1)",
    peers={GENIECLUST: "normalized_clustering_accuracy"},
    by_shares=True,
)
def normalized_clustering_accuracy(table: Table) -> Fraction:
    """NCA: the mean recall of the reference's blocks under the best matching, rescaled.

    It is negative only if `b` has more blocks than the reference `a`.

    >>> normalized_clustering_accuracy([0, 0, 0, 1], [0, 0, 1, 1])
    Fraction(2, 3)
    """
    blocks: int = table.rows.blocks
    return (matched_shares(table, lambda row_sum, _: row_sum) - 1) / (blocks - 1)


@measure(
    symmetric=True,
    range=(-1, 1),
    normalised=True,
    symbolic=False,
    source=GENIECLUST,
    formula_text="(max Σ n/max(r, c) − E)/(max(K, L) − E), "
    "where E = Σ min(r, c)/N over the blocks paired by rank of size",
    variants=[{"simplified": True}, {"clipped": False}],
    peers={GENIECLUST: "pair_sets_index"},
    by_shares=True,
)
def pair_sets_index(table: Table, simplified: bool = False, clipped: bool = True) -> Fraction:
    """PSI: the overlap of matched blocks, each with the same weight, corrected for chance.

    `simplified` takes the chance term to be 1, and `clipped` raises a negative value to 0.

    >>> pair_sets_index([0, 0, 0, 1], [0, 0, 1, 1])
    Fraction(1, 3)
    """
    simplified, clipped = flag("simplified", simplified), flag("clipped", clipped)
    chance = 1 if simplified else Fraction(overlap_by_rank(table.rows, table.columns), table.n)
    blocks: int = max(table.rows.blocks, table.columns.blocks)
    index = (matched_shares(table, larger) - chance) / (blocks - chance)
    return max(index, Fraction(0)) if clipped else index


def overlap_by_rank(first: Histogram, second: Histogram) -> int:
    """Σ min(size, size) over the largest blocks, the second largest and so on.

    That is the area that the two Young diagrams share, which is summed here in layers.
    """
    copies = Counter(dict(first.bins)), Counter(dict(second.bins))
    sizes = sorted(copies[0] | copies[1], reverse=True)
    area = in_first = in_second = 0
    for size, next_size in zip(sizes, [*sizes[1:], 0], strict=True):
        in_first += copies[0][size]
        in_second += copies[1][size]
        area += (size - next_size) * min(in_first, in_second)
    return area


@measure(
    range=(0, 1),
    normalised=True,
    symbolic=False,
    source=CLUSIM,
    formula_text="Σ_columns max n/N",
    peers={CLUSIM: "purity_index (if b has fewer blocks than a)"},
    by_shares=True,
)
def purity(table: Table) -> Fraction:
    """The share of items that are in the commonest reference class of their block in `b`.

    >>> purity([0, 0, 1, 1], [0, 0, 1, 2])
    Fraction(1, 1)
    """
    return Fraction(majorities(table, of_rows=False), table.n)


@measure(
    range=(0, 1),
    normalised=True,
    symbolic=False,
    source=CLUSIM,
    formula_text="Σ_rows max n/N",
    peers={CLUSIM: "purity_index (if a has fewer blocks than b)"},
    by_shares=True,
)
def inverse_purity(table: Table) -> Fraction:
    """Purity with the two partitions swapped.

    >>> inverse_purity([0, 0, 1, 1], [0, 0, 1, 2])
    Fraction(3, 4)
    """
    return Fraction(majorities(table, of_rows=True), table.n)


@measure(
    symmetric=True,
    range=(0, None),
    kind="distance",
    unit="items",
    symbolic=False,
    source=PARTITION_COMPARISON,
    formula_text="2N − Σ_rows max n − Σ_columns max n",
    peers={IGRAPH: "split-join", PARTITION_COMPARISON: "dongensMetric"},
)
def split_join(table: Table) -> int:
    """Van Dongen's distance: the items outside their block's largest cell, counted on both sides.

    >>> split_join([0, 0, 0, 1, 1], [0, 0, 1, 1, 1])
    2
    """
    n: int = table.n
    return 2 * n - majorities(table, of_rows=True) - majorities(table, of_rows=False)


@measure(
    symmetric=True,
    range=(0, None),
    kind="distance",
    unit="blocks",
    symbolic=False,
    source=PATHS,
    formula_text="K + L − 2·(blocks in both)",
    by_shares=True,
)
def block_difference(table: Table) -> int:
    """The number of blocks that are in just one of the two partitions.

    >>> block_difference([0, 0, 1, 1], [0, 0, 1, 2])
    3
    """
    unshared: int = table.rows.blocks + table.columns.blocks - 2 * shared_blocks(table)
    return unshared


def shared_blocks(table: Table) -> int:
    """The number of cells that are a whole row and a whole column."""
    return sum(cells for (count, a, b), cells in table.cell_kinds.items() if count == a == b)
