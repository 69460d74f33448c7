"""Each cell's residual, and its share of mutual information and of the adjusted Rand index.

A cell holds the share p of the items, and would hold q = p_i·p_j under independence.
"""

from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush, nlargest
from itertools import filterfalse, islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from exact.errors import TooLargeError, UndefinedError
from exact.measures.confusion import pair_totals
from exact.measures.options import whole
from exact.measures.registry import Measure, degeneracy, table_of
from exact.measures.units import in_base
from exact.names import look_up
from exact.numbers.fraction import Ratio
from exact.table.contingency import Table
from exact.table.counts import Count, choose, ratio, weighted_logs

__all__ = ["Cell", "cell_contributions", "relative_residuals", "residual_matrix", "top_cells"]

MAX_TOP_CELLS = 10**6

Matrix: TypeAlias = tuple[tuple[Any, ...], ...]
# A cell's value, from its count, its row sum and its column sum.
CellValue: TypeAlias = Callable[[Count, Count, Count], Any]


class Cell(NamedTuple):
    """A cell of a table, by its labels, with its share of a measure.

    Attributes:
        row, column: Its labels in the first clustering and in the second.
        items: Its count.
        expected: The number of items that it would hold under independence.
        contribution: Its share of the measure.

    >>> top_cells(["x", "x", "y"], [5, 5, 7], measure="adjusted_rand", limit=1)
    [Cell(row='x', column=5, items=2, expected=Fraction(4, 3), contribution=Fraction(1, 1))]
    """

    row: Hashable
    column: Hashable
    items: int
    expected: Fraction
    contribution: Any


def _information_share(table: Table, base: int | Fraction | None) -> CellValue:
    n = table.n

    def share(count: Count, a: Count, b: Count) -> Any:
        logs = weighted_logs([(count, count), (count, n), (-count, a), (-count, b)], n)
        return in_base(logs + ratio(a * b - count * n, n**2), base)

    return share


def _rand_share(table: Table, base: int | Fraction | None) -> CellValue:
    in_a, in_b, _, total = pair_totals(table)
    room = (in_a + in_b) * total - 2 * in_a * in_b
    if in_base(room, base, scales=False) == 0:
        raise UndefinedError(f"the cells' shares of adjusted_rand are 0/0{degeneracy(table)}")
    return lambda count, a, b: ratio(
        2 * (choose(count, 2) * total - choose(a, 2) * choose(b, 2)), room
    )


_SHARES = {"mutual_information": _information_share, "adjusted_rand": _rand_share}


def _share_of(measure: Measure[Any] | str, table: Table, base: int | Fraction | None) -> CellValue:
    name = measure.name if isinstance(measure, Measure) else measure
    return look_up("measure with shares by cell", name, _SHARES)(table, base)


def _matrix(table: Table, value: CellValue) -> Matrix:
    value = cache(value)
    return tuple(
        tuple(value(count, a, b) for count, b in zip(row, table.column_sums, strict=True))
        for row, a in zip(table.counts, table.row_sums, strict=True)
    )


def residual_matrix(a: Any, b: Any = None, *, noise: Hashable = None) -> Matrix:
    """δ = p − q for every cell.

    Args:
        a, b: Two clusterings of the same items, or one `Table` for both.
        noise: A label, or several, whose items are each a block of their own.

    >>> residual_matrix([0, 0, 1, 1], [0, 0, 1, 1])[0]
    (Fraction(1, 4), Fraction(-1, 4))
    """
    table = table_of(a, b, noise)
    n = table.n
    return _matrix(table, lambda count, row, column: ratio(count * n - row * column, n**2))


def relative_residuals(a: Any, b: Any = None, *, noise: Hashable = None) -> Matrix:
    """ε = p/q − 1 for every cell.

    Args:
        a, b: Two clusterings of the same items, or one `Table` for both.
        noise: A label, or several, whose items are each a block of their own.

    >>> relative_residuals([0, 0, 1], [0, 0, 1])[1]
    (Fraction(-1, 1), Fraction(2, 1))
    """
    table = table_of(a, b, noise)
    if 0 in table.row_sums or 0 in table.column_sums:
        raise UndefinedError("relative residuals are 0/0 in an empty row or column")
    return _matrix(table, lambda count, row, column: ratio(count * table.n, row * column) - 1)


def cell_contributions(
    a: Any,
    b: Any = None,
    *,
    measure: Measure[Any] | str = "mutual_information",
    base: int | Fraction | None = None,
    noise: Hashable = None,
) -> Matrix:
    """Every cell's share of `mutual_information` or of `adjusted_rand`. They add up to the measure.

    For MI it is p·log(p/q) − p + q, which is never negative. For ARI it is the cell's pairs less
    their mean under permutation, over the index's denominator.

    Args:
        a, b: Two clusterings of the same items, or one `Table` for both.
        measure: "mutual_information" or "adjusted_rand".
        base: The base of the logarithms, if not e: 2 gives bits.
        noise: A label, or several, whose items are each a block of their own.

    >>> print(*cell_contributions([0, 0, 1, 1], [0, 0, 1, 1], measure="adjusted_rand")[0])
    5/8 -1/8
    """
    table = table_of(a, b, noise)
    return _matrix(table, _share_of(measure, table, base))


def top_cells(
    a: Any,
    b: Any = None,
    *,
    measure: Measure[Any] | str = "mutual_information",
    limit: int = 10,
    base: int | Fraction | None = None,
    noise: Hashable = None,
) -> list[Cell]:
    """The cells whose `cell_contributions` are largest in absolute value, empty cells included.

    The work grows with the non-zero cells and `limit`, never with rows × columns.

    Args:
        a, b: Two clusterings of the same items, or one `Table` for both.
        measure: "mutual_information" or "adjusted_rand".
        limit: How many cells to return.
        base: The base of the logarithms, if not e: 2 gives bits.
        noise: A label, or several, whose items are each a block of their own.

    >>> for cell in top_cells([0, 0, 1, 1], [0, 0, 1, 1], limit=3):
    ...     print(cell.row, cell.column, cell.items, cell.contribution)
    0 1 0 1/4
    1 0 0 1/4
    0 0 2 1/2*log(2) - 1/4
    """
    limit = whole("limit", limit, least=0)
    table = table_of(a, b, noise)._require_counts("top_cells")
    if min(limit, table.rows.blocks * table.columns.blocks) > MAX_TOP_CELLS:
        raise TooLargeError(f"limit goes to {MAX_TOP_CELLS:,} at most")
    share = cache(_share_of(measure, table, base))
    magnitude = cache(lambda *kind: abs(share(*kind)))
    rows, columns = table.row_sums, table.column_sums
    name = measure.name if isinstance(measure, Measure) else measure
    # An empty cell's share is proportional to a product of one factor from each margin.
    factor = (lambda size: choose(size, 2)) if name == "adjusted_rand" else int
    leading = set(nlargest(limit, table.cell_kinds, key=lambda kind: magnitude(*kind)))
    candidates = [
        (i, j, count) for i, j, count in table.entries() if (count, rows[i], columns[j]) in leading
    ]
    candidates += islice(_empty_cells(table, factor), limit)
    chosen = nlargest(
        limit, candidates, key=lambda cell: magnitude(cell[2], rows[cell[0]], columns[cell[1]])
    )
    return [
        Cell(
            table.row_labels[i],
            table.column_labels[j],
            count,
            Ratio(rows[i] * columns[j], table.n),
            share(count, rows[i], columns[j]),
        )
        for i, j, count in chosen
    ]


def _empty_cells(table: Table, factor: Callable[[int], int]) -> Iterator[tuple[int, int, int]]:
    """The empty cells, by falling product of an increasing function of their two margins."""
    a, b = table.row_sums, table.column_sums
    cell_rows, cell_columns, _ = table.arrays
    starts = np.searchsorted(cell_rows, np.arange(len(a) + 1))
    rows, columns = (
        sorted(filter(sums.__getitem__, range(len(sums))), key=sums.__getitem__, reverse=True)
        for sums in (a, b)
    )
    queue: list[tuple[int, int, int, Iterator[int]]] = []

    def offer_next(row: int, empty: Iterator[int]) -> None:
        if (column := next(empty, None)) is not None:
            heappush(queue, (-factor(a[row]) * factor(b[column]), row, column, empty))

    def drain(above: int) -> Iterator[tuple[int, int, int]]:
        while queue and -queue[0][0] >= above:
            _, row, column, empty = heappop(queue)
            yield row, column, 0
            offer_next(row, empty)

    for row in rows:
        # Nothing in this row or a later one exceeds its product with the largest column.
        yield from drain(factor(a[row]) * factor(b[columns[0]]))
        occupied = set(cell_columns[starts[row] : starts[row + 1]].tolist())
        offer_next(row, filterfalse(occupied.__contains__, columns))
    yield from drain(0)
