"""How far one further item could move a score. Leaving items out cannot show an empty cell."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from exact.uncertainty.sample import Floats, Integers, Sample

_RARE = 10


class Places(NamedTuple):
    """Cells of one run's table, with what their rows, their columns and they themselves hold."""

    rows: Integers
    columns: Integers
    sizes: tuple[Floats, Floats, Floats]


def extreme_effects(sample: Sample, effects: Callable[[int, Places], Any]) -> tuple[float, float]:
    """The least and the greatest effect of an item, from the `effects` on each numbered run.

    Of two runs, the item has one row and any column in each, and the second's effect is subtracted.
    """
    row_sizes = _sizes_and_a_new_block(sample.reference, sample.counts)
    rows = _extreme_blocks(row_sizes)
    least, most = np.zeros(len(rows)), np.zeros(len(rows))
    for number, sign in zip(range(len(sample.runs)), (1, -1), strict=False):
        places = _places(sample, sample.runs[number], rows, row_sizes)
        by_row = sign * np.reshape(effects(number, places), (len(rows), -1))
        # A place that leaves the score undefined says nothing.
        least += np.fmin.reduce(by_row, axis=1, initial=0)
        most += np.fmax.reduce(by_row, axis=1, initial=0)
    return float(least.min()), float(most.max())


def _places(sample: Sample, run: Integers, rows: list[int], row_sizes: Floats) -> Places:
    """In each row: the extreme columns, its fullest cell, and its empty cell of largest column."""
    column_sizes = _sizes_and_a_new_block(run, sample.counts)
    extreme, found = _extreme_blocks(column_sizes), []
    for row in rows:
        cells = np.bincount(run, sample.counts * (sample.reference == row), len(column_sizes))
        columns = [*extreme, int(cells.argmax()), int(np.argmax(column_sizes * (cells == 0)))]
        found += [(row, column, cells[column]) for column in columns]
    at_rows, at_columns, counts = map(np.array, zip(*found, strict=True))
    return Places(at_rows, at_columns, (row_sizes[at_rows], column_sizes[at_columns], counts))


def _sizes_and_a_new_block(blocks: Integers, counts: Integers) -> Floats:
    return np.append(np.bincount(blocks, counts), 0.0)


def _extreme_blocks(sizes: Floats) -> list[int]:
    """The largest block and the smallest; and a new one, if those seen are one, or one is rare."""
    largest, smallest = int(sizes.argmax()), int(np.where(sizes, sizes, np.inf).argmin())
    if np.count_nonzero(sizes) == 1 or sizes[smallest] < _RARE:
        return [largest, smallest, len(sizes) - 1]
    return [largest, smallest]
