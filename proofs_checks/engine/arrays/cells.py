"""Sums and maxima over the cells of many tables at once.

A partition of up to 16 items is here a column with a row for each item: its block, as bits.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import TypeAlias

import numpy as np

import exact
from exact.expression import Values
from exact.terms import COLUMN, ROW, SIZE, Term
from lattice.orbits.columns import Integers
from proofs_checks.engine.arrays.leaves import Vectors, attempt

Statistic: TypeAlias = Callable[[Integers, Integers], Integers]


def blocks_of(labels: Integers) -> Integers:
    """The blocks of each column of labels.

    >>> blocks_of(np.array([[0], [1], [0]])).ravel().tolist()
    [5, 2, 5]
    """
    blocks = np.zeros(labels.shape, dtype=np.uint16)
    for item, row in enumerate(labels):
        blocks += (labels == row) * np.uint16(1 << item)
    return blocks


def joined(s: Integers, t: Integers) -> Integers:
    """The join, by Warshall's algorithm."""
    blocks = s | t
    for item in range(len(blocks)):
        blocks |= (blocks >> item & 1) * blocks[item]
    return blocks


@lru_cache(maxsize=64)
def shares(body: Term, n: int) -> Vectors | None:
    """Each item's share of its cell's term, for each size, row sum and column sum."""
    values, places = [], []
    for size, row, column in product(range(1, n + 1), repeat=3):
        if size <= min(row, column) and row + column - size <= n:
            term = attempt(Values({}, [n]).at, body, {SIZE: size, ROW: row, COLUMN: column})
            values.append(term if isinstance(term, Exception) else term * Fraction(1, size))
            places.append((size * (n + 1) + row) * (n + 1) + column)
    if (vectors := Vectors.of(values)) is None:
        return None
    columns = np.zeros((len(vectors.basis), (n + 1) ** 3), dtype=np.int64)
    columns[:, places] = vectors.columns
    return Vectors(vectors.basis, columns)


def summed(by_kind: Vectors, s: Integers, t: Integers) -> Vectors:
    """The sum of the items' `shares` in each table."""
    size, row, column = (np.bitwise_count(blocks).astype(np.int16) for blocks in (s & t, s, t))
    base = len(s) + 1
    kinds = (size * base + row) * base + column
    totals = np.zeros((len(by_kind.basis), kinds.shape[1]), dtype=np.int64)
    for of_item in kinds:
        totals += by_kind.columns.take(of_item, axis=1)
    return Vectors(by_kind.basis, totals)


def _is_first(blocks: Integers) -> Integers:
    earlier = (1 << np.arange(len(blocks), dtype=np.uint16)[:, None]) - 1
    is_first: Integers = (blocks & earlier) == 0
    return is_first


def nesting(fine: Integers, coarse: Integers) -> Integers:
    """Rows that tell the table of two comparable partitions, whatever the order of the items.

    An item's number counts the fine blocks of each size in its coarse block, a digit for a size.
    """
    n = len(fine)
    units = np.cumprod([1, 1, *(n // size + 1 for size in range(1, n))])
    digits = units.take(np.bitwise_count(fine)) * _is_first(fine)
    numbers = sum((coarse >> item & 1) * digit for item, digit in enumerate(digits))
    return np.sort(numbers, axis=0)


def _row_maxima(s: Integers, t: Integers) -> Integers:
    largest = np.zeros(np.broadcast_shapes(s.shape, t.shape), dtype=np.uint8)
    for item, size in enumerate(np.bitwise_count(s & t)):
        np.maximum(largest, (s >> item & 1).astype(np.uint8) * size, out=largest)
    total: Integers = (largest * _is_first(s)).sum(axis=0, dtype=np.int8)
    return total


def _column_maxima(s: Integers, t: Integers) -> Integers:
    return _row_maxima(t, s)


def _most_blocks(s: Integers, t: Integers) -> Integers:
    most: Integers = np.maximum(*(_is_first(side).sum(axis=0) for side in (s, t)))
    return most


def _unshared_blocks(s: Integers, t: Integers) -> Integers:
    unshared: Integers = np.add(*((_is_first(side) & (s != t)).sum(axis=0) for side in (s, t)))
    return unshared


def _matched(s: Integers, t: Integers) -> Integers:
    """The most items that a matching of blocks keeps together."""
    for fine, coarse in (s, t), (t, s):
        if not (fine & ~coarse).any():
            return _row_maxima(coarse, fine)
    # Otherwise the two are the pair itself, of which one is the same in all cases.
    rows, columns = (s, t) if s.shape[1] == 1 else (t, s)
    blocks = np.unique(rows)
    large, lone = blocks[np.bitwise_count(blocks) > 1], blocks[np.bitwise_count(blocks) == 1]
    # For each set of large rows, the best so far. No two columns compete for a lone item.
    best = np.zeros((2,) * len(large) + columns.shape[1:], dtype=np.uint8)
    for column in columns * _is_first(columns):
        after = best + ((column & lone.sum(dtype=np.uint16)) > 0)
        for axis, row in enumerate(large):
            without, taken = best.swapaxes(0, axis)[0], after.swapaxes(0, axis)[1]
            np.maximum(taken, without + np.bitwise_count(column & row), out=taken)
        best = after
    matched: Integers = best[(1,) * len(large)]
    return matched


_STATISTICS: dict[object, list[Statistic]] = {
    exact.purity: [_column_maxima],
    exact.inverse_purity: [_row_maxima],
    exact.split_join: [_row_maxima, _column_maxima],
    exact.matching_distance: [_matched],
    exact.matching_accuracy: [_matched],
    exact.normalized_pivoted_accuracy: [_matched, _most_blocks],
    exact.block_difference: [_unshared_blocks],
}


def statistics_for(node: Term) -> list[Statistic]:
    """Counts that determine a measure, if any are known. It is called once for each of theirs."""
    return _STATISTICS.get(getattr(node.args[0], "function", None), [])
