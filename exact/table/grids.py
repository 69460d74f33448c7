"""Grids of items side by side: partitions whose cost does not grow with any of their sizes."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from itertools import product
from math import prod
from operator import and_, index, or_
from typing import Any, NamedTuple, TypeAlias

from exact.budget import charge
from exact.errors import TooLargeError
from exact.table.components import row_components
from exact.table.contingency import MAX_ITEMS_TO_LIST, Table
from exact.table.histogram import Histogram
from exact.table.partition import Partition
from exact.table.sparse import Sparse, sparse_of_cells

__all__ = ["GridPartition"]

Label: TypeAlias = int
"""What a partition does with a grid. From 0 on, it is the block that holds the whole grid, and may
hold others. Below 0 it is ~axes, with a bit for each axis whose coordinate tells blocks apart."""
Grid: TypeAlias = tuple[tuple[Label, ...], tuple[Any, ...]]
"""A label in each partition, and the length of each axis."""


def axes_of(label: Label) -> int:
    """The bits of the axes along which a label cuts its grid."""
    return max(~label, 0)


def _split(sides: Sequence[Any], label: Label) -> tuple[Any, Any]:
    """How many of a grid's items lie in one block, and in how many blocks it lies."""
    axes, within, across = axes_of(label), 1, 1
    for axis, side in enumerate(sides):
        if axes >> axis & 1:
            across *= side
        else:
            within *= side
    return within, across


class Blocks(NamedTuple):
    """One block that holds whole grids, or all the blocks into which one grid is cut."""

    name: int
    size: Any
    copies: Any


class Grids(NamedTuple):
    """Several partitions of the same grids. Their meets and joins are again of this kind.

    A block is a grid with one axis, and so are singletons, if the partition cuts along it. The
    lengths of the axes only need to add and multiply, so they may stand for growing numbers.

    >>> grids = Grids((((0, 0), (3,)), ((~1, ~2), (2, 2))))
    >>> print(grids.n, *grids.partitions())
    7 123|45|67 123|46|57
    """

    cells: tuple[Grid, ...]

    @property
    def n(self) -> Any:
        """The number of items."""
        return sum([prod(sides) for _, sides in self.cells])

    @property
    def extent(self) -> int:
        """The number of cells of the joint table, at most."""
        cuts = ((sides, reduce(or_, map(axes_of, labels), 0)) for labels, sides in self.cells)
        return int(sum([_split(sides, ~axes)[1] for sides, axes in cuts]))

    def column(self, place: int) -> list[Label]:
        """Each grid's label in one of the partitions."""
        return [labels[place] for labels, _ in self.cells]

    @staticmethod
    def met(*columns: Sequence[Label]) -> list[Label]:
        """The labels of a meet, which cuts along the axes of all."""
        numbers: dict[tuple[Label, ...], int] = {}
        return [
            ~reduce(or_, map(axes_of, key))
            if min(key) < 0
            else numbers.setdefault(key, len(numbers))
            for key in zip(*columns, strict=True)
        ]

    @staticmethod
    def joined(*columns: Sequence[Label]) -> list[Label]:
        """The labels of a join, which cuts along the axes that all have in common."""
        keys = list(zip(*columns, strict=True))
        links = (
            (grid, label * len(key) + place)
            for grid, key in enumerate(keys)
            for place, label in enumerate(key)
            if label >= 0
        )
        return [
            root if max(key) >= 0 else ~reduce(and_, map(axes_of, key))
            for root, key in zip(row_components(links, len(keys)), keys, strict=True)
        ]

    def _blocks(self, labels: Sequence[Label]) -> dict[int, tuple[Any, Any]]:
        """(size, how many blocks have it), by the block's label or else by ~(the grid's place)."""
        found: dict[int, tuple[Any, Any]] = {}
        for place, (label, (_, sides)) in enumerate(zip(labels, self.cells, strict=True)):
            if label < 0:
                found[~place] = _split(sides, label)
            else:
                found[label] = prod(sides) + found.get(label, (0,))[0], 1
        return found

    def bins(self, labels: Sequence[Label]) -> list[tuple[Any, Any]]:
        """(size, how many blocks have it), where a size may recur."""
        return list(self._blocks(labels).values())

    def kinds(self, rows: list[Label], columns: list[Label]) -> list[tuple[tuple[Any, ...], Any]]:
        """((count, row sum, column sum), how many cells have them) in the table of two."""
        return [
            ((cell.size, row.size, column.size), cell.copies)
            for cell, row, column in self.crossings(rows, columns)
        ]

    def crossings(
        self, rows: list[Label], columns: list[Label]
    ) -> list[tuple[Blocks, Blocks, Blocks]]:
        """Like cells in the table of two, with the rows and the columns in which they lie."""
        sides = self.met(rows, columns), rows, columns
        cells, down, across = map(self._blocks, sides)
        keys = (
            tuple(label if label >= 0 else ~place for label in labels)
            for place, labels in enumerate(zip(*sides, strict=True))
        )
        return [
            (Blocks(i, *cells[i]), Blocks(j, *down[j]), Blocks(k, *across[k]))
            for i, j, k in dict.fromkeys(keys)
        ]

    def shape(self, place: int) -> tuple[int, ...]:
        """The block sizes of one of the partitions."""
        bins = sorted(self.bins(self.column(place)), reverse=True)
        return tuple(size for size, blocks in bins for _ in range(blocks))

    def partition(self, labels: Sequence[Label]) -> "GridPartition":
        """The partition that has these labels."""
        made = object.__new__(GridPartition)
        cells = (((label,), sides) for label, (_, sides) in zip(labels, self.cells, strict=True))
        vars(made)["_grids"] = Grids(tuple(cells))
        return made

    def partitions(self) -> list[Partition]:
        """All the partitions."""
        return [self.partition(self.column(place)) for place in range(len(self.cells[0][0]))]

    def table(self, rows: list[Label], columns: list[Label]) -> Table:
        """The table of two partitions, each given by its labels."""
        sides = (sides for _, sides in self.cells)
        return GridTable._holding(
            _grids=Grids(tuple(zip(zip(rows, columns, strict=True), sides, strict=True)))
        )

    def keys(self, place: int, listed: Sequence[Label]) -> Iterator[Hashable]:
        """A name for the block, in one partition, of each piece into which `listed` cuts a grid."""
        pieces = [_split(sides, x)[1] for x, (_, sides) in zip(listed, self.cells, strict=True)]
        if sum(pieces) > MAX_ITEMS_TO_LIST:
            raise TooLargeError(f"grids list at most {MAX_ITEMS_TO_LIST:,} items or cells")
        charge(sum(pieces))
        for grid, (cut, (labels, sides)) in enumerate(zip(listed, self.cells, strict=True)):
            coordinates = (
                range(side) if axes_of(labels[place]) >> axis & 1 else [0] * side
                for axis, side in enumerate(sides)
                if axes_of(cut) >> axis & 1
            )
            label = labels[place]
            yield from [label] * pieces[grid] if label >= 0 else product([grid], *coordinates)


class GridPartition(Partition):
    """A partition of grids of items, which lists its items only when they are asked for.

    Measures, meets and joins of partitions of the same grids need no list, whatever their size.
    The items are numbered grid by grid, with the last axis running fastest.

    Args:
        grids: For each grid, the length of each axis.
        blocks: For each grid, a tuple of the axes whose coordinates tell its blocks apart; or a
            whole number from 0 on, which names one block for all the grids that have that number.

    >>> rows = GridPartition([(3,), (2, 2)], [0, (0,)])
    >>> columns = GridPartition([(3,), (2, 2)], [0, (1,)])
    >>> print(rows, columns, rows | columns)
    123|45|67 123|46|57 123|4567
    >>> GridPartition([(10**9, 10**9)], [(0,)]).histogram.blocks
    1000000000
    """

    _grids: Grids

    def __new__(
        cls, grids: Iterable[Iterable[int]], blocks: Iterable[int | Iterable[int]]
    ) -> "GridPartition":
        all_sides, given = [tuple(map(index, sides)) for sides in grids], list(blocks)
        if not all_sides or any(min(sides, default=0) < 1 for sides in all_sides):
            raise ValueError("there must be a grid, and each needs axes of length 1 or more")
        if len(given) != len(all_sides):
            raise ValueError(f"there are {len(all_sides)} grids, and blocks for {len(given)}")
        labels = list(map(_label, given, all_sides))
        return Grids(tuple(((), sides) for sides in all_sides)).partition(labels)

    @cached_property
    def n(self) -> int:
        return int(self._grids.n)

    @cached_property
    def labels(self) -> tuple[int, ...]:  # type: ignore[override]
        every_axis = [~((1 << len(sides)) - 1) for _, sides in self._grids.cells]
        return Partition.from_keys(self._grids.keys(0, every_axis)).labels

    @cached_property
    def histogram(self) -> Histogram:
        return Histogram.merge(self._grids.bins(self._grids.column(0)))

    @classmethod
    def from_canonical(cls, labels: tuple[int, ...]) -> Partition:
        return Partition.from_canonical(labels)

    def _beside(self, other: object) -> tuple[list[Label], list[Label]] | None:
        """The labels of both, if the other is a partition of the same grids."""
        if not isinstance(other, GridPartition):
            return None
        mine, its = ([sides for _, sides in x._grids.cells] for x in (self, other))
        return (self._grids.column(0), other._grids.column(0)) if mine == its else None

    def _table_without_items(self, other: Partition) -> Table | None:
        return self._grids.table(*both) if (both := self._beside(other)) else None

    def __and__(self, other: Partition) -> Partition:
        both = self._beside(other)
        return self._grids.partition(Grids.met(*both)) if both else super().__and__(other)

    def __or__(self, other: Partition) -> Partition:
        both = self._beside(other)
        return self._grids.partition(Grids.joined(*both)) if both else super().__or__(other)

    def __le__(self, other: Partition) -> bool:
        if not self._beside(other):
            return super().__le__(other)
        return (self & other).histogram == self.histogram

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Partition):
            return NotImplemented
        if self.histogram != other.histogram:
            return False
        return self <= other

    def __hash__(self) -> int:
        return hash(self.labels if self.n <= MAX_ITEMS_TO_LIST else self.histogram)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._grids.partition, (self._grids.column(0),)

    def __str__(self) -> str:
        return super().__str__() if self.n <= MAX_ITEMS_TO_LIST else repr(self)

    def __repr__(self) -> str:
        blocks = [
            label if label >= 0 else tuple(i for i in range(len(sides)) if ~label >> i & 1)
            for (label,), sides in self._grids.cells
        ]
        return f"GridPartition({[sides for _, sides in self._grids.cells]}, {blocks})"


def _label(blocks: int | Iterable[int], sides: Sequence[int]) -> Label:
    if not isinstance(blocks, Iterable):
        if index(blocks) < 0:
            raise ValueError(f"a block is named by a number from 0 on, not by {blocks}")
        return index(blocks)
    axes = set(map(index, blocks))
    if unknown := axes - {*range(len(sides))}:
        raise ValueError(f"a grid of {' × '.join(map(str, sides))} has no axis {min(unknown)}")
    return ~sum(1 << axis for axis in axes)


class GridTable(Table):
    """The table of two partitions of the same grids. Its histograms never lay the cells out."""

    _grids: Grids

    @property
    def _sides(self) -> tuple[list[Label], list[Label]]:
        return self._grids.column(0), self._grids.column(1)

    @cached_property
    def rows(self) -> Histogram:
        return Histogram.merge(self._grids.bins(self._sides[0]))

    @cached_property
    def columns(self) -> Histogram:
        return Histogram.merge(self._grids.bins(self._sides[1]))

    @cached_property
    def cells(self) -> Histogram:
        return Histogram.merge(self._grids.bins(Grids.met(*self._sides)))

    @cached_property
    def join(self) -> Histogram:
        return Histogram.merge(self._grids.bins(Grids.joined(*self._sides)))

    @cached_property
    def cell_kinds(self) -> Mapping[tuple[Any, Any, Any], Any]:
        kinds: Counter[Any] = Counter()
        for kind, cells in self._grids.kinds(*self._sides):
            kinds[kind] += cells
        return kinds

    @cached_property
    def sparse(self) -> Sparse:  # type: ignore[override]
        cuts = Grids.met(*self._sides)
        rows, columns = (Partition.from_keys(self._grids.keys(side, cuts)) for side in (0, 1))
        pieces = (_split(sides, x) for x, (_, sides) in zip(cuts, self._grids.cells, strict=True))
        counts = (count for count, copies in pieces for _ in range(copies))
        cells: Counter[tuple[int, int]] = Counter()
        for cell, count in zip(rows.label_pairs(columns), counts, strict=True):
            cells[cell] += count
        return sparse_of_cells(cells)

    def transpose(self) -> Table:
        return self._grids.table(*self._sides[::-1])

    def partitions(self) -> tuple[Partition, Partition]:
        a, b = self._grids.partitions()
        return a, b

    def __reduce__(self) -> tuple[Any, ...]:
        return self._grids.table, self._sides

    def __repr__(self) -> str:
        return f"Table.from_labels{self.partitions()}"
