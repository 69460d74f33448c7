"""From two vectors of integers to the non-zero cells of their table: the one step on all N items.

Each item's cell is one integer, its key. Few possible keys are counted in place, a cache-sized
chunk of items at a time. Many are sorted.
"""

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.labels.numbering import bounds, offsets, places_in, wrapped
from exact.table.sparse import Sparse, plain, totals

Integers: TypeAlias = NDArray[Any]
Counted: TypeAlias = tuple[Sparse, tuple[Integers, Integers]]
"""The cells, and the integer behind each row and each column."""

_SHORT = 1 << 12
_CHUNK = 1 << 17
_LONG = 2 * _CHUNK
_NEVER_DENSE = 1 << 22
_ITEMS_PER_THREAD = 1 << 21
_MOST_THREADS = 4
_ONES = np.ones(2048, np.int64)


@dataclass(slots=True)
class Span:
    """A vector of integers, and where they lie: among the `length` that begin with `low`."""

    values: Integers
    low: int
    length: int
    is_guess: bool = False


class Dense:
    """The count of every cell of two spans, empty ones too, row by row. It keeps no item."""

    __slots__ = ("counts", "dtypes", "height", "lows", "width")

    def __init__(self, counts: Integers, rows: Span, columns: Span) -> None:
        self.counts, self.height, self.width = counts, rows.length, columns.length
        self.lows, self.dtypes = (rows.low, columns.low), (rows.values.dtype, columns.values.dtype)

    def margins(self) -> tuple[Integers, Integers]:
        """The sums of the rows, and of the columns."""
        height, width = self.height, self.width
        matrix = self.counts.reshape(height, width)
        if len(self.counts) <= len(_ONES):  # There, a product is quicker than a sum.
            return matrix.dot(_ONES[:width]), _ONES[:height].dot(matrix)
        return np.add.reduce(matrix, 1), np.add.reduce(matrix, 0)

    def cells(self) -> Counted:
        """The cells that are not empty."""
        keys = self.counts.nonzero()[0]
        empty = (np.empty(0, dtype) for dtype in self.dtypes)
        rows, columns = map(Span, empty, self.lows, (self.height, self.width))
        return _cells(keys, self.counts[keys], rows, columns)


def count_integers(a: Integers, b: Integers) -> Counted | Dense | None:
    """The cells of two vectors of any integers, or None if they are too scattered to index by.

    >>> count_integers(np.array([-1, -1, 5]), np.array([2, 2, 3])).cells()[0].counts.tolist()
    [2, 1]
    """
    if len(a) > _LONG:
        # Checking a guess chunk by chunk spares the passes through memory that find the bounds.
        rows, columns = _guessed_span(a), _guessed_span(b)
        if _is_dense(rows, columns):
            with suppress(IndexError):
                return _counted_in_place(rows, columns)
    rows, columns = _span(a), _span(b)
    if rows.length * columns.length <= _SHORT:
        return _counted_in_place(rows, columns)
    if max(rows.length, columns.length) > 4 * len(a) + _SHORT:
        return None
    return count_cells(rows, columns)


def count_cells(rows: Span, columns: Span, weights: Integers | None = None) -> Counted | Dense:
    """The cells of two vectors, whose items count once each or by their positive weights."""
    if weights is not None:
        keys, possible = _keys(rows, columns), rows.length * columns.length
        if possible <= 8 * len(keys) + _SHORT:
            sums = totals(keys, weights, possible)
            cells = (sums != 0).nonzero()[0]
            return _cells(cells, sums[cells], rows, columns)
        cells, cell_of_item = np.unique(keys, return_inverse=True)
        return _cells(cells, totals(cell_of_item, weights), rows, columns)
    if _is_dense(rows, columns):
        return _counted_in_place(rows, columns)
    # Spans are at most about 4N, so a key fits in 64 bits for any N that fits in memory.
    n, possible = len(rows.values), rows.length * columns.length
    keys = np.empty(n, np.uint32 if possible < 2**32 else np.uint64)
    for chunk in (slice(start, start + _CHUNK) for start in range(0, n, _CHUNK)):
        keys[chunk] = _keys(rows, columns, chunk)
    keys, counts = _runs(keys)
    return _cells(keys, counts, rows, columns)


def kinds_of_cells(sparse: Sparse) -> Counter[tuple[int, int, int]]:
    """How many cells there are of each (count, row sum, column sum).

    Each of the three takes at most √(2N) values, so their ranks pack into one integer.
    """
    rows, columns, counts, row_sums, column_sums = map(np.asarray, sparse)
    row_sizes, row_ranks = np.unique(row_sums, return_inverse=True)
    column_sizes, column_ranks = np.unique(column_sums, return_inverse=True)
    sizes = np.unique(counts)
    shape = len(sizes), len(row_sizes), len(column_sizes)
    ranks = sizes.searchsorted(counts), row_ranks[rows], column_ranks[columns]
    keys, copies = _runs(np.ravel_multi_index(ranks, shape))
    k, i, j = np.unravel_index(keys, shape)
    kinds = zip(sizes[k].tolist(), row_sizes[i].tolist(), column_sizes[j].tolist(), strict=True)
    return Counter(dict(zip(kinds, copies.tolist(), strict=True)))


def _runs(keys: Integers) -> tuple[Integers, Integers]:
    """`np.unique` with its counts, but quicker, and sorting the keys in place."""
    keys.sort()
    changes = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=changes[1:-1])
    edges = changes.nonzero()[0]
    return keys.take(edges[:-1]).astype(np.int64, copy=False), edges[1:] - edges[:-1]


def _span(values: Integers) -> Span:
    low, high = bounds(values)
    return Span(values, low, high - low + 1)


def _guessed_span(values: Integers) -> Span:
    low, high = bounds(np.concatenate([values[:: len(values) // 4000 | 1], values[-1:]]))
    low = 0 if low == 1 else low  # A span from 0 is quicker to check and to count.
    return Span(values, low, high - low + 1, is_guess=True)


def _check_guess(values: Integers, span: Span) -> None:
    if not span.is_guess:
        return
    if span.low == 0:
        # Read as unsigned, a negative number is above every positive one of its type.
        values = values.view(f"u{values.itemsize}")
    if int(values.max()) >= span.low + span.length or (span.low and int(values.min()) < span.low):
        raise IndexError("an integer lies outside the span that a sample gave")


def _is_dense(rows: Span, columns: Span) -> bool:
    return rows.length * columns.length <= min(max(len(rows.values) // 2, _SHORT), _NEVER_DENSE)


def _keys(rows: Span, columns: Span, chunk: slice = slice(None)) -> Integers:
    i, j = offsets(rows.values[chunk], rows.low), offsets(columns.values[chunk], columns.low)
    return i * columns.length + j


def _counted_in_place(rows: Span, columns: Span) -> Dense:
    n = len(rows.values)
    if n < _SHORT:
        keys = offsets(rows.values, rows.low) * columns.length
        keys += offsets(columns.values, columns.low)
        return Dense(np.bincount(keys, None, rows.length * columns.length), rows, columns)
    # Each thread takes the next chunk when it is free, so none waits for a core that is busy.
    job = rows, columns, iter(range(0, n, _CHUNK))
    if n < 2 * _ITEMS_PER_THREAD or _cores() == 1:
        dense = _count_chunks(*job)
    else:
        from concurrent.futures import ThreadPoolExecutor

        helpers = min(n // _ITEMS_PER_THREAD, _MOST_THREADS, _cores()) - 1
        with ThreadPoolExecutor(helpers) as pool:
            others = [pool.submit(_count_chunks, *job) for _ in range(helpers)]
            dense = _count_chunks(*job) + sum(other.result() for other in others)
    return Dense(dense, rows, columns)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _count_chunks(rows: Span, columns: Span, starts: Iterable[int]) -> Integers:
    """The count of every possible key, in the chunks that start at these items."""
    a, b, cells = rows.values, columns.values, rows.length * columns.length
    # Where a key fits in a byte, two items make one 16-bit key and cost one increment.
    in_pairs = cells < 256 and len(a) > _LONG
    dtype = np.uint8 if in_pairs else np.int32 if max(a.itemsize, b.itemsize) <= 4 else np.int64
    origin = np.array(wrapped(rows.low * columns.length + columns.low)).astype(dtype)
    dense = np.zeros(cells, np.int64)
    of_pairs = np.zeros(256 * cells if in_pairs else 0, np.int64)
    buffer = np.empty(min(len(a), _CHUNK), dtype)
    for start in starts:
        x, y = a[start : start + _CHUNK], b[start : start + _CHUNK]
        # The arithmetic wraps around, and is exact because the true result fits in the type.
        # Each check follows the step that has brought its labels into the cache.
        keys = np.multiply(x.astype(dtype, copy=False), columns.length, out=buffer[: len(x)])
        _check_guess(x, rows)
        keys += y.astype(dtype, copy=False)
        _check_guess(y, columns)
        if origin:
            keys -= origin
        if in_pairs and len(keys) == _CHUNK:
            np.add.at(of_pairs, keys.view(np.uint16).astype(np.intp), 1)
        else:
            np.add.at(dense, keys.astype(np.intp, copy=False), 1)
    if in_pairs:
        square = of_pairs.reshape(cells, 256)[:, :cells]
        dense += square.sum(0) + square.sum(1)
    return dense


def _cells(keys: Integers, counts: Integers, rows: Span, columns: Span) -> Counted:
    """The cells of these ascending keys, without the rows and columns that are empty."""
    lines = keys // columns.length
    keys -= lines * columns.length
    i, row_sums, row_values = _margin(lines, counts, rows)
    j, column_sums, column_values = _margin(keys, counts, columns)
    sparse = Sparse(i, j, counts, row_sums, column_sums)
    if counts.dtype.kind == "O":
        sparse = Sparse(*(tuple(plain(part)) for part in sparse))
    return sparse, (row_values, column_values)


def _margin(lines: Integers, counts: Integers, span: Span) -> tuple[Integers, Integers, Integers]:
    """Each cell's line among those in use, the sums of these lines, and the integer of each."""
    sums = totals(lines, counts, span.length)
    used = (sums if span.length < _SHORT else sums != 0).nonzero()[0]  # Each is the quicker there.
    if len(used) < span.length:
        lines, sums = places_in(used, lines, span.length), sums.take(used)
    return lines, sums, (used + wrapped(span.low)).astype(span.values.dtype) if span.low else used
