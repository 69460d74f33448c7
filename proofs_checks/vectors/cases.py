"""A case: two clusterings, with a stable id and the faults that it is after."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact import Table
from exact.ranges import end_to_end

Label: TypeAlias = int | float | str

MAX_EXPANDED = 10**6
MAX_LISTED = 50
RULE = (
    "for each [row, column, count, copies] and each k from 0 to copies - 1, "
    "append count items with a = row + k and b = column + k"
)
FLAGS = {
    "exhaustive": "One of all the pairs of its size, up to relabelling.",
    "degenerate": "One item, one block or all singletons, where denominators vanish.",
    "zero_over_zero": "A well-known measure is 0/0 here, and is often answered with a number.",
    "range": "A value lies outside the range that is often assumed.",
    "residue": "The true value is 0, and rounding leaves a residue of either sign.",
    "base": "Equal partitions, where a base that is ignored in one term shows.",
    "asymmetric": "Swapping the arguments changes every asymmetric measure.",
    "matching": "The greedy matching of blocks, or one found in doubles, is not the best.",
    "published": "An example from a paper.",
    "skewed": "Block sizes that follow Zipf's law.",
    "many_blocks": "Thousands of blocks: a dense table, or a loop over all cells, is too slow.",
    "label_gaps": "Integer labels that are not 0, 1, 2, ...",
    "label_merging": "Distinct labels that a cast or a clean-up makes equal.",
    "noise": "The label -1 is an ordinary block unless the option noise says otherwise.",
    "overflow_32": "A count or a product of counts passes 32 bits.",
    "overflow_53": "A count or a product of counts passes the 53 bits of a double.",
    "overflow_64": "A count or a product of counts passes 64 bits.",
    "cancellation": "A small value is the difference of large terms in a common formula.",
    "too_large_to_expand": f"More than {MAX_EXPANDED:,} items: use the table as it stands.",
    "user": "A user's own input.",
}


class Run(NamedTuple):
    """`copies` cells down a diagonal from (row, column), each of `items` items."""

    row: int
    column: int
    items: int
    copies: int = 1


@dataclass(frozen=True, eq=False)
class PairCase:
    """Two lists of labels, or a sparse table in runs.

    >>> case = PairCase("example/x", runs=(Run(0, 0, 2, copies=2), Run(1, 0, 1)))
    >>> case.suite, case.n, case.lists()
    ('example', 5, ([0, 0, 1, 1, 1], [0, 0, 1, 1, 0]))
    """

    id: str
    flags: tuple[str, ...] = ()
    comment: str = ""
    labels: tuple[Sequence[Label], Sequence[Label]] | None = None
    runs: tuple[Run, ...] = ()

    @property
    def suite(self) -> str:
        """The part of the id before the first slash."""
        return self.id.partition("/")[0]

    @cached_property
    def n(self) -> int:
        """The number of items."""
        return len(self.labels[0]) if self.labels else sum(r.items * r.copies for r in self.runs)

    @property
    def is_expandable(self) -> bool:
        """Whether there are few enough items to list their labels."""
        return self.labels is not None or self.n <= MAX_EXPANDED

    @cached_property
    def label_type(self) -> str:
        """The narrowest type that holds all the labels."""
        labels = [label for side in self.labels or () for label in side]
        types = set(map(type, labels))
        if str in types:
            return "text" if len(types) == 1 else "mixed"
        if any(type(label) is int and abs(label) >= 2**31 for label in labels):
            return "big_number"
        return "real" if float in types else "integer"

    @property
    def mixes_types(self) -> bool:
        """Whether one side has labels of several types, which no typed array can hold."""
        return any(len(set(map(type, side))) > 1 for side in self.labels or ())

    @cached_property
    def table(self) -> Table:
        """The contingency table."""
        if self.labels:
            return Table.from_labels(*self.labels)
        if self.is_expandable:
            return Table.from_labels(*self.arrays())
        return Table.from_cells({(row, column): items for row, column, items in self.cells()})

    def cells(self) -> Iterator[tuple[int, int, int]]:
        """(row, column, count) for each non-zero cell."""
        if self.labels:
            return self.table.entries()
        return ((r.row + k, r.column + k, r.items) for r in self.runs for k in range(r.copies))

    def arrays(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The integer labels that RULE makes of the runs."""
        rows, columns, items, copies = np.array(self.runs, np.int64).T
        counts = items.repeat(copies)
        a, b = (end_to_end(start, copies)[1].repeat(counts) for start in (rows, columns))
        return a, b

    def lists(self) -> tuple[list[Label], list[Label]]:
        """The labels of both clusterings."""
        a, b = self.labels or [side.tolist() for side in self.arrays()]
        return list(a), list(b)

    def with_labels(self, a: Sequence[Label], b: Sequence[Label]) -> "PairCase":
        """This case with other labels for its input."""
        return replace(self, labels=(a, b), runs=())

    def with_cells(self, cells: Iterable[tuple[int, int, int]]) -> "PairCase":
        """This case with another table for its input, as labels if it is small."""
        case = replace(self, labels=None, runs=runs_of(cells))
        if case.n > MAX_LISTED:
            return case
        a, b = zip(*sorted(zip(*case.lists(), strict=True)), strict=True)
        return case.with_labels(a, b)


def runs_of(cells: Iterable[tuple[int, int, int]]) -> tuple[Run, ...]:
    """The fewest runs that hold these (row, column, count).

    >>> runs_of([(0, 0, 5), (1, 1, 5), (0, 1, 0)])
    (Run(row=0, column=0, items=5, copies=2),)
    """
    runs: list[list[int]] = []
    for offset, row, items in sorted((j - i, i, count) for i, j, count in cells if count):
        if runs and runs[-1][:3] == [row - runs[-1][3], row + offset - runs[-1][3], items]:
            runs[-1][3] += 1
        else:
            runs.append([row, row + offset, items, 1])
    return tuple(sorted(Run(*run) for run in runs))
