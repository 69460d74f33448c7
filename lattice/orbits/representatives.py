"""Pairs of partitions up to relabelling, which are tables up to the order of rows and columns."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache, wraps
from itertools import accumulate
from operator import mul
from typing import Any, TypeVar, cast

import numpy as np

from exact import Partition, TooLargeError
from exact.table.enumeration import Shape, shapes
from lattice.orbits.burnside import count_partners
from lattice.orbits.columns import ColumnCodes, Integers

F = TypeVar("F", bound=Callable[..., Any])

MAX_ORBIT_N = 16
"""Each further item multiplies the time and the memory by four or five."""
_MAX_SMALL_N = 10


def check_orbits_fit(n: int) -> None:
    """Refuse an n whose orbits would not fit in memory."""
    if n > MAX_ORBIT_N:
        raise TooLargeError(
            f"n = {n} is too large for memory: lightest paths and pairs up to relabelling "
            f"go to n = {MAX_ORBIT_N}"
        )


def cached_by_shape(*, small: int, large: int) -> Callable[[F], F]:
    """Keep so many results of a function whose first argument is a small or a large shape."""

    def decorate(function: F) -> F:
        for_small, for_large = lru_cache(small)(function), lru_cache(large)(function)

        @wraps(function)
        def cached(shape: Shape, *others: Any) -> Any:
            return (for_small if sum(shape) <= _MAX_SMALL_N else for_large)(shape, *others)

        return cast(F, cached)

    return decorate


class Orbits:
    """The orbits of all q under the relabellings that fix p = `Partition.from_shape(shape)`.

    They are numbered from the bottom up, and found level by level, by merging two blocks in
    every way. The merges are the edges of the quotient of the Hasse diagram.

    >>> orbits = Orbits((2, 1))
    >>> print(*orbits.partitions(), orbits.sizes)
    1|2|3 ... 123 [1 ... 1]
    """

    def __init__(self, shape: Shape) -> None:
        check_orbits_fit(sum(shape))
        self.shape, self.n = shape, sum(shape)
        self.codes = ColumnCodes(shape)
        self._tables: list[Integers] = [np.array([self.codes.of_items], dtype=np.int32)]
        self._keys = [self.codes.keys(self._tables[0])]
        self._starts = [0, 1]
        edges = [self._add_level() for _ in range(self.n - 1)]
        # Tables with different keys lie in different orbits, so a full count proves the converse.
        if len(self) != count_partners(shape):
            raise RuntimeError(f"the orbits for the shape {shape} do not match Burnside's count")
        edges.append((np.zeros(1, np.int32), np.zeros(0, np.int32), np.zeros(0, np.int8)))
        degrees, coarse, merges = map(np.concatenate, zip(*edges, strict=True))
        self.degrees: Integers = degrees
        """For each orbit, how many edges lead up from it. Edges are in the order of the orbits."""
        self.coarse: Integers = coarse
        """For each edge, the orbit at its upper end."""
        self.merges: Integers = merges
        """For each edge, how many merges take a partition at its lower end to the upper orbit."""

    def __len__(self) -> int:
        return self._starts[-1]

    @cached_property
    def fine(self) -> Integers:
        """For each edge, the orbit at its lower end."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.degrees)

    @cached_property
    def source(self) -> int:
        """The orbit of p, which holds p alone."""
        return self.locate(Partition.from_shape(self.shape).labels, self.codes.of_items)

    def matrix(self, values: Any) -> Any:
        """A sparse matrix with a value for each edge, in the row of its lower end."""
        from scipy.sparse import csr_array

        starts = np.concatenate([[0], self.degrees.cumsum()]).astype(np.int32)
        return csr_array((values, self.coarse, starts), shape=(len(self),) * 2)

    def locate(self, labels: Sequence[int], item_codes: Sequence[int]) -> int:
        """The orbit of the partition with these labels, whose items have these codes."""
        columns = [0] * (max(labels) + 1)
        for label, code in zip(labels, item_codes, strict=True):
            columns[label] += code
        level = self.n - len(columns)
        place = self._keys[level].searchsorted(self.codes.keys(np.array(columns)))
        return self._starts[level] + int(place)

    def locate_all(self, labels: Integers) -> Integers:
        """The orbit of each column of canonical labels, which has a row for each item of p."""
        each = np.arange(labels.shape[1])
        columns = np.zeros((len(each), self.n), dtype=np.int32)
        for row, code in zip(labels, self.codes.of_items, strict=True):
            columns[each, row] += code
        levels, found = self.n - 1 - labels.max(axis=0), np.empty_like(each)
        for level, keys in enumerate(self._keys):
            tables = columns[levels == level, : self.n - level]
            places = [
                keys.searchsorted(self.codes.keys(some)) for some in np.array_split(tables, 8)
            ]
            found[levels == level] = self._starts[level] + np.concatenate(places)
        return found

    @cached_property
    def labels(self) -> Integers:
        """For each orbit, the labels of one partition in it."""
        return np.concatenate([self.codes.labels(tables) for tables in self._tables])

    @cached_property
    def by_labels(self) -> Integers:
        """The orbits in the order of their `labels`."""
        keys = np.zeros(len(self), dtype=np.uint64)
        for column in self.labels.T:
            keys <<= 4  # Sixteen labels below 16 just fit.
            keys |= column.view(np.uint8)
        return keys.argsort()

    def partitions(self, numbers: Any = slice(None)) -> Iterator[Partition]:
        """One partition from each orbit, or from each of those with these numbers."""
        return (Partition.from_canonical(tuple(row.tolist())) for row in self.labels[numbers])

    @cached_property
    def sizes(self) -> Integers:
        """How many partitions each orbit has, from counting its edges downward in two ways."""
        splits = 2 ** (self._column_sizes - 1).clip(0) - 1
        sizes = np.zeros(len(self), dtype=np.int64)
        sizes[0] = 1
        for level, tables in enumerate(self._tables[1:], start=1):
            below, start, end = self._starts[level - 1 : level + 2]
            edges = slice(*self.fine.searchsorted([below, start]))
            np.add.at(sizes, self.coarse[edges], sizes[self.fine[edges]] * self.merges[edges])
            sizes[start:end] //= splits[tables].sum(axis=1)
        return sizes

    @cached_property
    def shapes(self) -> Integers:
        """For each orbit, the place of q's shape among `shapes(n)`."""
        worth = _worth_of_sizes(self.n)[self._column_sizes]
        return self._shape_numbers(lambda tables: worth[tables])

    @cached_property
    def meet_shapes(self) -> Integers:
        """For each orbit, the place of the shape of p ∧ q among `shapes(n)`."""
        entries, of_sizes = self.codes.digits, _worth_of_sizes(self.n)
        worth = of_sizes[entries[:, :-1]].sum(axis=1) + of_sizes[1] * entries[:, -1]
        return self._shape_numbers(lambda tables: worth[tables])

    @cached_property
    def join_shapes(self) -> Integers:
        """For each orbit, the place of the shape of p ∨ q among `shapes(n)`."""
        bits = 1 << np.arange(self.codes.large_rows)
        rows_met = ((self.codes.digits[:, :-1] > 0) @ bits).astype(np.uint8)
        column_sizes = self._column_sizes.astype(np.uint8)

        def joined(tables: Integers) -> Integers:
            # Each row of p gathers the blocks that meet it into a new one, and leaves them empty.
            empty = np.zeros((len(bits), len(tables)), dtype=np.uint8)
            rows, sizes = (np.vstack([empty, of[tables.T]]) for of in (rows_met, column_sizes))
            for row in range(len(bits)):
                meets = rows >> row & 1
                new = np.bitwise_or.reduce(rows * meets), (sizes * meets).sum(0, dtype=np.uint8)
                rows *= 1 - meets
                sizes *= 1 - meets
                rows[row], sizes[row] = new
            return _worth_of_sizes(self.n).take(sizes.T)

        return self._shape_numbers(joined)

    @cached_property
    def _column_sizes(self) -> Integers:
        sizes: Integers = self.codes.digits.sum(axis=1, dtype=np.int64)
        return sizes

    def _shape_numbers(self, worth_of_blocks: Callable[[Integers], Integers]) -> Integers:
        worth = np.concatenate([worth_of_blocks(tables).sum(axis=1) for tables in self._tables])
        return np.searchsorted(_worth_of_shapes(self.n), worth).astype(np.int16)

    def _add_level(self) -> tuple[Integers, Integers, Integers]:
        tables = self._tables[-1]
        first, second = _pairs(tables.shape[1])
        merged = self.codes.keys_after_merging(tables, first, second)
        keys, earliest, reached = _unique(merged.ravel())

        parents, pairs = np.divmod(earliest, len(first))
        children, each = tables[parents], np.arange(len(keys))
        children[each, first[pairs]] += children[each, second[pairs]]
        children[each, second[pairs]] = 0
        children.sort(axis=1)

        above = np.sort(reached.reshape(merged.shape), axis=1) + len(self)
        is_new = np.ones(above.shape, dtype=bool)
        is_new[:, 1:] = above[:, 1:] != above[:, :-1]
        places = np.flatnonzero(is_new)
        merges = np.diff(places, append=above.size).astype(np.int8)

        self._tables.append(np.ascontiguousarray(children[:, :0:-1]))
        self._keys.append(keys)
        self._starts.append(len(self) + len(keys))
        return is_new.sum(axis=1, dtype=np.int32), above.ravel()[places], merges


@cached_by_shape(small=256, large=1)
def orbits_of(shape: Shape) -> Orbits:
    """The orbits for a shape, shared by all claims and all weights."""
    return Orbits(shape)


@cached_by_shape(small=256, large=0)
def partners(shape: Shape) -> tuple[Partition, ...]:
    """One q for each orbit of pairs (p, q), where p is `Partition.from_shape(shape)`.

    They come in the order of their labels.

    >>> print(*partners((2, 1)))
    123 12|3 13|2 1|2|3
    """
    orbits = orbits_of(shape)
    return tuple(orbits.partitions(orbits.by_labels))


def one_of_each_shape(n: int) -> Iterator[Partition]:
    """Every partition of 1..n, up to relabelling.

    >>> print(*one_of_each_shape(3))
    123 12|3 1|2|3
    """
    return map(Partition.from_shape, shapes(n))


def pair_orbits(n: int) -> Iterator[tuple[Partition, Partition]]:
    """Every pair of partitions of 1..n, up to relabelling.

    >>> len(list(pair_orbits(3)))
    10
    """
    return ((p, q) for p in one_of_each_shape(n) for q in partners(p.shape))


def shape_numbers(n: int, sizes: Integers) -> Integers:
    """The place among `shapes(n)` of each column of block sizes, in which zeros are no blocks."""
    worth: Integers = _worth_of_sizes(n).take(sizes).sum(axis=0)
    return np.searchsorted(_worth_of_shapes(n), worth)


def _unique(keys: Integers) -> tuple[Integers, Integers, Integers]:
    """`np.unique` with the index and the inverse, for 64 bits that are spread about evenly.

    Sorting is much quicker than finding an order, so each key carries its place in its last bits.
    """
    last_bits = np.uint64((1 << len(keys).bit_length()) - 1)
    tagged = keys & ~last_bits | np.arange(len(keys), dtype=np.uint64)
    tagged.sort()
    tagged &= last_bits
    ordered = keys.take(order := tagged.view(np.int64))
    if (ordered[1:] < ordered[:-1]).any():  # Two keys differ only in those bits.
        order = order.take(ordered.argsort(kind="stable"))
        ordered = keys.take(order)
    firsts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
    inverse = np.empty(len(keys), dtype=np.int32)
    inverse[order] = np.arange(len(firsts), dtype=np.int32).repeat(
        np.diff(firsts, append=len(keys))
    )
    return ordered[firsts], order[firsts], inverse


@lru_cache(maxsize=MAX_ORBIT_N)
def _pairs(count: int) -> tuple[Integers, ...]:
    return np.triu_indices(count, 1)


@lru_cache(maxsize=MAX_ORBIT_N)
def _worth_of_sizes(n: int) -> Integers:
    """A number for each block size, such that the sums over `shapes(n)` strictly ascend."""
    return -np.array([0, *accumulate((n // size + 1 for size in range(1, n)), mul, initial=1)])


@lru_cache(maxsize=MAX_ORBIT_N)
def _worth_of_shapes(n: int) -> Integers:
    return np.array([_worth_of_sizes(n)[list(shape)].sum() for shape in shapes(n)])
