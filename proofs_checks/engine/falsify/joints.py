"""The joint table of several partitions: a case whose cost does not grow with its items."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import Any, NamedTuple, TypeAlias

from exact import Partition, Table, TooLargeError
from exact.expression import Values
from exact.table.components import row_components
from exact.table.enumeration import Shape
from exact.table.grids import Grids
from exact.table.histogram import Histogram
from exact.terms import BOTTOM, TOP, Fold, Term, rule

Labels: TypeAlias = tuple[int, ...]
JointCell: TypeAlias = tuple[Labels, int]
"""A block of each partition, and how many items lie in all of them."""

MAX_CELLS_OF_A_CALL = 1000
"""A larger table would be slow to lay out for an algorithm."""
_LARGEST_EXPONENT = 10**4


class Joint(NamedTuple):
    """Cells of items. One with a negative label stands for `copies` cells.

    A negative label names another block in each copy, and any other label one block in all. So a
    few cells can describe a direct sum of many equal tables, or one block against its singletons.

    >>> joint = Joint.of([((0, 0), 2), ((1, -1), 1)], copies=3)
    >>> print(joint.n, *joint.partitions())
    5 12|345 12|3|4|5
    """

    cells: tuple[JointCell, ...]
    copies: int
    order: int
    """The seed by which the items are shuffled, or 0 if they go cell by cell."""
    n: int

    @staticmethod
    def of(cells: Iterable[JointCell], copies: int = 1, order: int = 0) -> "Joint":
        """The table of these cells, which may recur or be empty."""
        merged: dict[Labels, int] = {}
        n = 0
        for labels, count in cells:
            if count > 0:
                merged[labels] = merged.get(labels, 0) + count
                n += count * copies if copies > 1 and min(labels) < 0 else count
        return Joint(tuple(merged.items()), copies, order, n)

    def having(self, cells: Iterable[JointCell]) -> "Joint":
        """The same copies and order, of other cells."""
        return Joint.of(cells, self.copies, self.order)

    @property
    def extent(self) -> int:
        """The number of cells, with every copy laid out."""
        if self.copies == 1:
            return len(self.cells)
        return sum(self.copies if min(labels) < 0 else 1 for labels, _ in self.cells)

    def column(self, place: int) -> list[int]:
        """Each cell's label in one of the partitions."""
        return [labels[place] for labels, _ in self.cells]

    def partitions(self) -> list[Partition]:
        """The partitions, item by item."""
        found = []
        for place in range(len(self.cells[0][0])):
            keys: list[int] = []
            for labels, count in self.cells:
                keys += self._copied(labels[place], min(labels) < 0) * count
            if self.order:
                Random(self.order).shuffle(keys)
            found.append(Partition.from_keys(keys))
        return found

    def table(self, rows: list[int], columns: list[int]) -> Table:
        """The table of two partitions, each given by its label for every cell."""
        counts: Counter[tuple[int, int]] = Counter()
        for (labels, count), row, column in zip(self.cells, rows, columns, strict=True):
            if min(row, column) < 0:
                for cell in zip(self._copied(row, True), self._copied(column, True), strict=True):
                    counts[cell] += count
            else:
                counts[row, column] += count * self.copies if min(labels) < 0 else count
        down, across = ({x: i for i, x in enumerate(sorted({*s}))} for s in zip(*counts))  # noqa: B905
        return Table.from_cells({(down[i], across[j]): count for (i, j), count in counts.items()})

    def block_sizes(self, labels: list[int]) -> dict[int, int]:
        """The size of the block that each label names."""
        sizes: dict[int, int] = {}
        copies = self.copies
        for label, (own, count) in zip(labels, self.cells, strict=True):
            if copies > 1 and label >= 0 and min(own) < 0:  # All the copies lie in this block.
                count *= copies
            sizes[label] = sizes[label] + count if label in sizes else count
        return sizes

    def bins(self, labels: list[int]) -> list[tuple[int, int]]:
        """(size, how many blocks have it), where a size may recur."""
        sizes, copies = self.block_sizes(labels).items(), self.copies
        return [(size, copies if label < 0 else 1) for label, size in sizes]

    def kinds(self, rows: list[int], columns: list[int]) -> list[tuple[tuple[int, int, int], int]]:
        """((count, row sum, column sum), how many cells have them) in the table of two."""
        sides = met(rows, columns), rows, columns
        cells, down, across = map(self.block_sizes, sides)
        return [
            ((cells[cell], down[row], across[column]), self.copies if cell < 0 else 1)
            for cell, row, column in dict.fromkeys(zip(*sides, strict=True))
        ]

    def shape(self, place: int) -> Shape:
        """The block sizes of one of the partitions."""
        bins = sorted(self.bins(self.column(place)), reverse=True)
        return tuple(size for size, blocks in bins for _ in range(blocks))

    def _copied(self, label: int, is_copied: bool) -> list[int]:
        if label >= 0:
            return [label] * (self.copies if is_copied else 1)
        return list(range(label * self.copies, (label + 1) * self.copies))


def met(*columns: list[int]) -> list[int]:
    """The labels of a meet, whose blocks are copied if those of any one part are."""
    numbers: dict[Labels, int] = {}
    return [
        numbers.setdefault(key, ~len(numbers) if min(key) < 0 else len(numbers))
        for key in zip(*columns, strict=True)
    ]


def joined(first: list[int], *others: list[int]) -> list[int]:
    """The labels of a join. One block that is not copied links all the copies of its component."""
    columns = first, *others
    links = (
        (cell, label * len(columns) + place)
        for place, column in enumerate(columns)
        for cell, label in enumerate(column)
    )
    roots = row_components(links, len(first))
    single = {root for root, *labels in zip(roots, *columns, strict=True) if max(labels) >= 0}
    return [root if root in single else ~root for root in roots]


class JointLabels(Fold[list[int]]):
    """Each cell's block in a lattice term other than the bottom. `places` numbers the leaves."""

    def __init__(self, joint: Joint | Grids, places: Mapping[Term, int]) -> None:
        super().__init__({term: joint.column(place) for term, place in places.items()})
        self.results[TOP] = [0] * len(joint.cells)
        self._met: Callable[..., list[int]] = met if type(joint) is Joint else Grids.met
        self._joined: Callable[..., list[int]] = joined if type(joint) is Joint else Grids.joined

    @rule("meet", "join")
    def _combined(self, term: Term) -> list[int]:
        return (self._met if term.op == "meet" else self._joined)(*map(self, term.args))


class JointValues(Values):
    """The exact values of expressions on a joint table, or on grids."""

    def __init__(self, joint: Joint | Grids, labels: JointLabels) -> None:
        self.joint, self.labels = joint, labels
        self._n, self.results, self._sizes = joint.n, {}, {}
        self._bins = {BOTTOM: [(1, self._n)]}

    def bins(self, term: Term) -> list[tuple[int, int]]:
        """(size, how many blocks have it) for a lattice term."""
        if term not in self._bins:
            self._bins[term] = self.joint.bins(self.labels(term))
        return self._bins[term]

    def kinds(self, s: Term, t: Term) -> list[tuple[tuple[int, int, int], int]]:
        """((count, row sum, column sum), how many cells have them) for two lattice terms."""
        if BOTTOM in (s, t):
            sides = self.bins(t if s == BOTTOM else s)
            return [((1, 1, k) if s == BOTTOM else (1, k, 1), k * many) for k, many in sides]
        return self.joint.kinds(self.labels(s), self.labels(t))

    @rule("pow")
    def _power(self, term: Term) -> Any:
        """A vast power is one call of compiled code, which nothing could interrupt."""
        if abs(self(term.args[1])) > _LARGEST_EXPONENT:
            raise TooLargeError
        return self._arithmetic(term)

    def sizes(self, term: Term) -> Histogram:
        if term not in self._sizes:
            self._sizes[term] = Histogram.merge(self.bins(term))
        return self._sizes[term]

    def table(self, s: Term, t: Term) -> Table:
        has_bottom = BOTTOM in (s, t)
        if (self._n if has_bottom else self.joint.extent) > MAX_CELLS_OF_A_CALL:
            raise TooLargeError  # With no text, since the limit is not the claim's.
        return super().table(s, t) if has_bottom else self.joint.table(*map(self.labels, (s, t)))
