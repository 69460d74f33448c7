"""How much of a table an enumeration keeps. The less it keeps, the more partial tables merge.

While a table is filled in row by row, its state is its columns and a tally of its cells.
"""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable
from operator import add
from typing import Any, NamedTuple, TypeAlias

from exact.null.distributions.shares import Share
from exact.table.contingency import Table
from exact.table.histogram import Histogram

# The items that a column has left, and (row, count) for its cells so far if those are kept.
Column: TypeAlias = tuple[int, tuple[tuple[int, int], ...]]
Columns: TypeAlias = tuple[tuple[Column, int], ...]


class View(ABC):
    """What is kept of each table."""

    empty: Any = ()
    """The tally of no cells."""
    combine: Callable[[Any, Any], Any] = add
    """The tally of the cells of two tallies."""
    steps_per_kind = 1
    """The cost of `after`, for each kind of column."""

    @abstractmethod
    def tally(self, share: Share) -> Any:
        """The tally of one row's cells."""

    def after(self, columns: Columns, share: Share, row: int) -> Columns:
        """The columns once a row has taken its share."""
        copies = {left: count for (left, _), count in columns}
        for kind, taken, times in share:
            left = columns[kind][0][0]
            copies[left] -= times
            copies[left - taken] = copies.get(left - taken, 0) + times
        return tuple(
            [((left, ()), count) for left, count in sorted(copies.items()) if left and count]
        )

    @abstractmethod
    def kept(self, n: int, state: Any, transposed: bool) -> Any:
        """What is kept of a final state, in which any items left over are rows of their own."""


class PairCount(NamedTuple):
    """As much of a histogram as `SharedPairs` keeps."""

    pairs: int


class SharedPairs(View):
    """Only T, the number of pairs that share a cell."""

    empty = 0

    def tally(self, share: Share) -> int:
        return sum([times * taken * (taken - 1) for _, taken, times in share]) // 2

    def kept(self, n: int, state: Any, transposed: bool) -> PairCount:
        return PairCount(state[1])


class CellSizes(View):
    """The counts above 1, in ascending order."""

    def tally(self, share: Share) -> tuple[int, ...]:
        return tuple(sorted(taken for _, taken, times in share if taken > 1 for _ in range(times)))

    @staticmethod
    def combine(left: tuple[int, ...], right: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(left + right))

    def kept(self, n: int, state: Any, transposed: bool) -> Histogram:
        return Histogram.merge([*Counter(state[1]).items(), (1, n - sum(state[1]))])


class WholeTable(View):
    """Every cell in its place, up to the order of the rows and of the columns."""

    steps_per_kind = 10

    def tally(self, share: Share) -> tuple[()]:
        return ()

    def after(self, columns: Columns, share: Share, row: int) -> Columns:
        copies = dict(columns)
        for kind, taken, times in share:
            left, cells = column = columns[kind][0]
            copies[column] -= times
            copies[left - taken, (*cells, (row, taken))] = times
        return _with_rows_in_order({column: count for column, count in copies.items() if count})

    def kept(self, n: int, state: Any, transposed: bool) -> Table:
        listed = [column for column, copies in state[0] for _ in range(copies)]
        cells = {(i, j): count for j, (_, filled) in enumerate(listed) for i, count in filled}
        loose = (j for j, (left, _) in enumerate(listed) for _ in range(left))
        cells |= dict.fromkeys(enumerate(loose, len({i for i, _ in cells})), 1)
        return Table.from_cells({(j, i): c for (i, j), c in cells.items()} if transposed else cells)


def _with_rows_in_order(columns: dict[Column, int]) -> Columns:
    """Number the rows by their signatures, so that most tables that are alike become equal.

    Any numbering is sound; where two rows look the same and are not, a merger is merely missed.
    """
    signatures = defaultdict(list)
    for (left, cells), copies in columns.items():
        counts = sorted([count for _, count in cells])
        for row, count in cells:
            signatures[row].append((count, left, counts, copies))
    order = sorted(signatures, key=lambda row: (sorted(signatures[row]), row))
    place = {row: position for position, row in enumerate(order)}
    renumbered = [
        ((left, tuple(sorted([(place[row], count) for row, count in cells]))), copies)
        for (left, cells), copies in columns.items()
    ]
    return tuple(sorted(renumbered))
