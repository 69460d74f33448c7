"""The cases that a claim ranges over, for each size n."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import product
from math import comb
from operator import index
from typing import Any, TypeAlias, TypeVar

from more_itertools import distinct_permutations

from exact import Partition, Table
from exact.expression.nodes import COLUMNS, ROWS, branch, const
from exact.table.enumeration import Shape, partitions, shapes, tables_with_margins
from exact.terms import FALSE, TRUE, Term
from lattice.orbits.representatives import MAX_ORBIT_N, partners
from lattice.order.hasse import MAX_HASSE_N

__all__ = ["Domain", "Shape", "tables_of"]

T = TypeVar("T")

Case: TypeAlias = tuple[Any, ...]
Task: TypeAlias = Shape | None
"""A share of the cases of one size: those whose first partition has this shape, or all."""

_MOST_BY_DEFAULT, _TABLES_BY_DEFAULT = 12, 25_000


@dataclass(frozen=True)
class Domain:
    """The arguments of a predicate. This one has none: it is a fixed example or an identity.

    Args:
        symmetric: Whether one case of each orbit stands for all its relabellings.
    """

    symmetric: bool = False

    def taking(self, arity: int) -> "Domain":
        """This domain for a predicate that takes `arity` arguments from it."""
        return self

    @property
    def is_fixed(self) -> bool:
        """Whether there is one case, whatever n."""
        return type(self) is Domain

    @property
    def default_n(self) -> int:
        """How far a check goes unless it is told."""
        return 7

    @property
    def limit(self) -> int:
        """The largest n whose cases can be enumerated."""
        return MAX_HASSE_N

    @property
    def symmetry_trial_n(self) -> int:
        """Up to this n, a declared symmetry is tried on every labelled case."""
        return 0

    def tasks(self, n: int) -> list[Task]:
        """The cases of size `n` in shares that can run apart, in the order of the search."""
        return [None]

    def cases(self, n: int, task: Task) -> Iterable[Case]:
        """The cases of one `task` of size `n`."""
        return [()]

    def relabellings(self, case: Case) -> Iterable[Case]:
        """The images of a `case` under relabellings that generate all the others."""
        return []

    def hypothesis(self, names: Sequence[str]) -> Term:
        """A condition that every case meets, where `names` are the predicate's parameters.

        >>> from proofs_checks import comparable
        >>> comparable.hypothesis(["p", "q"])
        refines(p, q)
        """
        # A subclass that lists its own cases cannot rest on what its base says of the base's.
        lister = next(kind for kind in type(self).__mro__ if "cases" in vars(kind))
        conditions = self.conditions(names) if "conditions" in vars(lister) else []
        return reduce(lambda rest, first: branch(first, rest, FALSE), reversed(conditions), TRUE)

    def conditions(self, names: Sequence[str]) -> list[Term]:
        """The parts of the `hypothesis`, on arguments with these `names`."""
        return []


@dataclass(frozen=True)
class Unsized(Domain):
    """The one case of a claim that has parameters alone. Unlike a fixed example, it proves none."""

    @property
    def default_n(self) -> int:
        return 1


@dataclass(frozen=True)
class ItemCount(Domain):
    """n itself."""

    @property
    def limit(self) -> int:
        return 10**6

    def cases(self, n: int, task: Task) -> Iterable[Case]:
        return [(n,)]


@dataclass(frozen=True)
class WholeNumbers(Domain):
    """Tuples of whole numbers from 1 on. The size n of a case is the largest of them."""

    arity: int = 2

    @property
    def default_n(self) -> int:
        return 7 if self.arity <= 4 else 4

    @property
    def limit(self) -> int:
        return 10**4

    def cases(self, n: int, task: Task) -> Iterable[Case]:
        for first in reversed(range(self.arity)):  # The first place that holds n.
            before, after = [range(1, n)] * first, [range(1, n + 1)] * (self.arity - first - 1)
            yield from product(*before, [n], *after)

    def conditions(self, names: Sequence[str]) -> list[Term]:
        return [Term("lt", const(0), Term("count", name)) for name in names]


@dataclass(frozen=True)
class Partitions(Domain):
    """Tuples of partitions of the same n items."""

    arity: int = 1

    def taking(self, arity: int) -> Domain:
        return replace(self, arity=arity)

    @property
    def default_n(self) -> int:
        free = self.arity - 1 if self.symmetric else self.arity
        return {0: 7, 1: 7, 2: 6, 3: 4}.get(free, 3)

    @property
    def limit(self) -> int:
        return MAX_ORBIT_N if self.symmetric and self.arity <= 2 else MAX_HASSE_N

    @property
    def symmetry_trial_n(self) -> int:
        return {1: 5, 2: 5, 3: 4}.get(self.arity, 3) if self.symmetric else 0

    def tasks(self, n: int) -> list[Task]:
        return list(shapes(n))

    def cases(self, n: int, task: Task) -> Iterable[Case]:
        assert task is not None
        places: list[Iterable[Partition]] = [self.first_partitions(task)]
        if self.symmetric and self.arity > 1:
            places.append(partners(task))
        return product(*places, *(_all_partitions(n) for _ in range(self.arity - len(places))))

    def first_partitions(self, shape: Shape) -> list[Partition]:
        """The partitions of this shape, or one of them if relabelling changes nothing."""
        if self.symmetric:
            return [Partition.from_shape(shape)]
        return [p for p in _all_partitions(sum(shape)) if p.shape == shape]

    def relabellings(self, case: Case) -> Iterable[Case]:
        for order in _generators(range(1, case[0].n + 1)):
            yield tuple(partition.relabel(order) for partition in case)


@dataclass(frozen=True)
class Shapes(Domain):
    """Tuples of shapes of n items. A shape is the block sizes, largest first."""

    arity: int = 1

    @property
    def default_n(self) -> int:
        return {1: 12, 2: 10}.get(self.arity, 7)

    @property
    def limit(self) -> int:
        return 60

    def tasks(self, n: int) -> list[Task]:
        return [None] if self.arity == 1 else list(shapes(n))

    def cases(self, n: int, task: Task) -> Iterable[Case]:
        first = shapes(n) if task is None else [task]
        return product(first, *(shapes(n) for _ in range(self.arity - 1)))


@dataclass(frozen=True)
class Tables(Domain):
    """Tables of n items that have no empty row or column."""

    @property
    def default_n(self) -> int:
        return 7 if self.symmetric else 6

    @property
    def limit(self) -> int:
        return MAX_ORBIT_N if self.symmetric else MAX_HASSE_N

    @property
    def symmetry_trial_n(self) -> int:
        return 4 if self.symmetric else 0

    def tasks(self, n: int) -> list[Task]:
        return list(shapes(n))

    def cases(self, n: int, task: Task) -> Iterable[Case]:
        assert task is not None
        if self.symmetric:
            source = Partition.from_shape(task)
            return ((Table.from_labels(source, q),) for q in partners(task))
        return _tables(task, list(shapes(n)))

    def relabellings(self, case: Case) -> Iterable[Case]:
        rows = case[0].counts
        for reordered in _generators(rows):
            yield (Table(reordered),)
        for reordered in _generators(zip(*rows, strict=True)):
            yield (Table(zip(*reordered, strict=True)),)


@dataclass(frozen=True)
class TablesOf(Tables):
    """Tables with so many rows and columns, none of them empty."""

    rows: int = 2
    columns: int = 2

    def taking(self, arity: int) -> Domain:
        if arity != 1:
            raise TypeError("a claim on tables_of(rows, columns) takes one Table")
        return self

    @property
    def default_n(self) -> int:
        cells = self.rows * self.columns
        fewest = max(self.rows, self.columns)
        if min(self.rows, self.columns) ** fewest > 40 * _TABLES_BY_DEFAULT:
            return fewest - 1  # Even the smallest tables may be too many, so none is listed.
        # There are at most C(n + cells, cells) tables to n.
        sizes = range(fewest + 1, _MOST_BY_DEFAULT + 1)
        return max((n for n in sizes if comb(n + cells, n) <= _TABLES_BY_DEFAULT), default=fewest)

    @property
    def limit(self) -> int:
        return 1000

    @property
    def symmetry_trial_n(self) -> int:
        return 0

    def tasks(self, n: int) -> list[Task]:
        return list(shapes(n, self.rows))

    def cases(self, n: int, task: Task) -> Iterable[Case]:
        assert task is not None
        return _tables(task, list(shapes(n, self.columns)))

    def conditions(self, names: Sequence[str]) -> list[Term]:
        sides = (ROWS, self.rows), (COLUMNS, self.columns)
        return [Term("eq", Term("blocks", side), const(count)) for side, count in sides]


def tables_of(rows: int, columns: int) -> Domain:
    """The domain of the tables with this many `rows` and `columns`, none of them empty.

    >>> from proofs_checks import check, claim
    >>> @claim(domain=tables_of(2, 2))
    ... def small_determinant(table: Table) -> bool:
    ...     (a, b), (c, d) = table.counts
    ...     return a * d - b * c < 6
    >>> check(small_determinant).witness.table
    Table([[2, 0], [0, 3]])
    """
    if min(index(rows), index(columns)) < 1:
        raise ValueError(f"a table has at least one row and one column, not {rows} × {columns}")
    return TablesOf(rows=index(rows), columns=index(columns))


@lru_cache(maxsize=8)
def _all_partitions(n: int) -> tuple[Partition, ...]:
    return tuple(partitions(n))


def _tables(row_shape: Shape, column_shapes: Sequence[Shape]) -> Iterator[Case]:
    """The tables whose margins have these sizes, in any order."""
    return (
        (Table(rows),)
        for row_sums in distinct_permutations(row_shape)
        for shape in column_shapes
        for column_sums in distinct_permutations(shape)
        for rows in tables_with_margins(row_sums, column_sums)
    )


def _generators(things: Iterable[T]) -> Iterator[list[T]]:
    """A swap and a rotation of the things, which generate every order, and their reversal."""
    first, *rest = things
    yield [*rest[:1], first, *rest[1:]]
    yield [*rest, first]
    yield [*reversed(rest), first]
