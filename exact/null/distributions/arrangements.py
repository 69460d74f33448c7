"""The tables that differ from one only in the order of rows and columns.

An enumeration merges them, which is right only for a formula that is known to ignore that order.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

from exact.budget import Budget
from exact.table.contingency import Table

Matrix: TypeAlias = tuple[tuple[int, ...], ...]
Margin: TypeAlias = Sequence[int] | None

_STEPS_PER_TABLE = 60


def arrangements(table: Table, rows: Margin, columns: Margin, budget: Budget) -> set[Matrix]:
    """Each one that has these row sums and column sums in order. None allows every order.

    >>> sorted(arrangements(Table([[1, 0], [1, 2]]), (3, 1), (2, 2), Budget(10**6)))
    [((1, 2), (1, 0)), ((2, 1), (0, 1))]
    """
    height, width = len(table.row_sums), len(table.column_sums)
    steps = _STEPS_PER_TABLE + height * width * (1 + (height + width) // 16)
    budget.foresee(steps)
    first = _transposed(_in_order(_transposed(_in_order(table.counts, rows)), columns))
    down, across = _swaps(rows or [0] * height), _swaps(columns or [0] * width)
    found, waiting = {first}, [first]
    while waiting:
        budget.spend(steps)
        matrix = waiting.pop()
        flipped = _transposed(matrix)
        near = {_swapped(matrix, *swap) for swap in down}
        near |= {_transposed(_swapped(flipped, *swap)) for swap in across}
        waiting += near - found
        found |= near
    return found


def _transposed(matrix: Matrix) -> Matrix:
    return tuple(zip(*matrix, strict=True))


def _in_order(matrix: Matrix, sums: Margin) -> Matrix:
    if sums is None:
        return matrix
    placed = zip(_ascending(sums), sorted(matrix, key=sum), strict=True)
    return tuple(row for _, row in sorted(placed))


def _ascending(sums: Sequence[int]) -> list[int]:
    return sorted(range(len(sums)), key=sums.__getitem__)


def _swaps(sums: Sequence[int]) -> list[tuple[int, int]]:
    """Exchanges that together give every order of the rows with equal sums."""
    return [(i, j) for i, j in pairwise(_ascending(sums)) if sums[i] == sums[j]]


def _swapped(matrix: Matrix, i: int, j: int) -> Matrix:
    rows = list(matrix)
    rows[i], rows[j] = rows[j], rows[i]
    return tuple(rows)
