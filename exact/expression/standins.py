"""The stand-ins for partitions, block sizes and tables.

Each offers only what no relabelling of the items can change. That is why a readable formula is
symmetric by construction.
"""

from collections.abc import Callable, Iterable
from typing import Any

from exact.expression.forks import decide, refuse
from exact.expression.nodes import join, meet
from exact.expression.quantities import FRACTION, INT, REAL, Number, number, quotient
from exact.expression.restrictions import is_restricted
from exact.expression.sandbox import Guarded, described, reader
from exact.expression.sums import Along, AnyPlace, Head, Sweep, margin_at, total
from exact.table.contingency import Pairs
from exact.table.histogram import Histogram
from exact.terms import COLUMN, ROW, SIZE, TRUE, N, Term

ITEMS = Number(N, INT)
_SIZE = Number(SIZE, INT)


class StandIn(Guarded):
    """A lattice term, or one view of it."""

    __slots__ = ("node",)

    def __init__(self, node: Term) -> None:
        self.node = node


def items_of(term: Term) -> Number:
    """The number of items of a partition, which for a restriction is the size of the block."""
    return _SIZE if is_restricted(term) else ITEMS


def _of_same_items(s: Term, t: Term) -> tuple[Term, Term]:
    if is_restricted(s) != is_restricted(t):
        refuse("it sets a restriction beside a partition of all the items")
    return s, t


def count_of(quantity: str, term: Term) -> Number:
    """The "pairs", "blocks", "largest" or "smallest" of a term."""
    return Number(Term(quantity, term), INT)


def binomial(count: Any, k: Any) -> Number:
    """C(count, k) as a polynomial."""
    if type(k) is not int or not 0 <= k <= 64 or number(count).types != INT:
        refuse("a binomial coefficient is not of a whole number and a small constant")
    product = number(1)
    for i in range(k):
        product = quotient(product * (count - i), i + 1)
    return Number(product.node, INT)


def _relation(op: str, left: Term, right: Term) -> bool:
    return decide(TRUE if left == right else Term(op, *_of_same_items(left, right)))


class AnyPartition(StandIn):
    """A partition."""

    n = property(lambda self: items_of(self.node))
    blocks = property(lambda self: AnyBlocks(self.node, type(self) is AnyPartition))
    sizes = property(lambda self: AnySizes(self.node))
    shape = property(lambda self: AnyShape(self.node))
    histogram = property(lambda self: AnyHistogram(self.node))

    def restrict(self, items: Any) -> "AnyPartition":
        """The partition of the block at hand."""
        if type(items) is not AnyBlock or not items.__is_of_the_case__ or is_restricted(self.node):
            refuse(f"it restricts a partition to {described(items)}")
        return AnyPartition(Term("within", term_of(self)))

    def __set_of__(self, members: Iterable[Any]) -> "AnySet":
        return AnySet(members)

    def __and__(self, other: Any) -> "AnyPartition":
        return AnyPartition(meet(*_of_same_items(term_of(self), term_of(other))))

    def __or__(self, other: Any) -> "AnyPartition":
        return AnyPartition(join(*_of_same_items(term_of(self), term_of(other))))

    def __le__(self, other: Any) -> bool:
        return _relation("refines", term_of(self), term_of(other))

    def __lt__(self, other: Any) -> bool:
        return bool(self <= other and self != other)

    def __eq__(self, other: Any) -> bool:  # type: ignore[override]
        return _relation("same", *sorted((term_of(self), term_of(other)), key=repr))

    __hash__ = Guarded.__refuse__


class OfShape(AnyPartition):
    """A partition that was made from a shape. Its items mean nothing beside another's."""


def term_of(value: Any) -> Term:
    """The lattice term of a partition."""
    if type(value) is not AnyPartition:
        refuse(f"it needs one of the claim's partitions, and has {described(value)}")
    return value.node


class AnyBlock(Guarded):
    """A block's items."""

    def __init__(self, is_of_the_case: bool) -> None:
        self.__is_of_the_case__ = is_of_the_case


class AnyBlocks(StandIn):
    """A partition's blocks."""

    def __init__(self, node: Term, is_of_the_case: bool) -> None:
        self.node, self.__block__ = node, AnyBlock(is_of_the_case)

    def __iter__(self) -> Sweep:  # type: ignore[override]
        return Sweep(Head("over_blocks", (self.node,)), lambda: self.__block__)


class AnySet(Guarded):
    """A set of partitions. Their order in it is not known."""

    def __init__(self, members: Iterable[Any]) -> None:
        self.node: list[AnyPartition] = []
        for member in members:
            if member not in self:
                self.node.append(member)

    def __contains__(self, member: Any) -> bool:
        partition = AnyPartition(term_of(member))
        return any(partition == other for other in self.node)

    def __len__(self) -> int:
        return len(self.node)

    def __eq__(self, other: Any) -> bool:  # type: ignore[override]
        if type(other) is not AnySet:
            self.__refuse__()
        return len(self) == len(other) and all(member in other for member in self.node)

    __hash__ = Guarded.__refuse__


class AnySizes(StandIn):
    """A list of block sizes."""

    def __iter__(self) -> Sweep:  # type: ignore[override]
        return Sweep(Head("over_blocks", (self.node,)), lambda: _SIZE)

    def __contains__(self, size: Any) -> bool:
        return self.count(size) > 0

    def count(self, size: Any, /) -> Number:
        """How many blocks have this size."""
        count: Number = total(iter(self), lambda each: int(each == size))
        return count


class AnyShape(AnySizes):
    """A shape."""

    def __getitem__(self, place: Any) -> Number:
        if type(place) is not int or place not in (0, -1):
            self.__refuse__()
        return count_of("smallest" if place else "largest", self.node)

    def __eq__(self, other: Any) -> bool:  # type: ignore[override]
        if type(other) is not AnyShape:
            self.__refuse__()
        return _relation("same_shape", self.node, other.node)

    __hash__ = Guarded.__refuse__


class AnySorted(AnyShape):
    """A sorted list of block sizes. No list equals a shape, which is a tuple."""

    __slots__ = ("is_descending",)
    __is_list__ = True

    def __init__(self, node: Term, is_descending: bool) -> None:
        self.node, self.is_descending = node, is_descending

    def __getitem__(self, place: Any) -> Number:
        return super().__getitem__(place if self.is_descending else -1 - place)

    def __eq__(self, other: Any) -> bool:  # type: ignore[override]
        if type(other) is not AnySorted or other.is_descending != self.is_descending:
            self.__refuse__()
        return AnyShape(self.node) == AnyShape(other.node)

    __hash__ = Guarded.__refuse__


class AnyHistogram(StandIn):
    """A histogram of block sizes."""

    n = property(lambda self: items_of(self.node))
    blocks = property(lambda self: count_of("blocks", self.node))
    pairs = property(lambda self: count_of("pairs", self.node))
    entropy = property(lambda self: Number(Term("entropy", self.node), REAL))

    def sum(self, term: Callable[[Any], Any]) -> Number:
        """Σ term(size) over the blocks."""
        summed: Number = total(iter(AnySizes(self.node)), term)
        return summed

    def tuples(self, k: int) -> Number:
        """The number of sets of k items that lie within one block."""
        return self.pairs if type(k) is int and k == 2 else self.sum(lambda size: binomial(size, k))


class KnownSizes(AnyHistogram):
    """A histogram of block sizes. They are known, so it gives plain numbers."""

    __slots__ = ("__histogram__",)

    n: Any = property(lambda self: self.__histogram__.n)
    bins = property(lambda self: self.__histogram__.bins)
    blocks = property(lambda self: self.__histogram__.blocks)
    pairs = property(lambda self: self.__histogram__.pairs)
    entropy = property(lambda self: self.__histogram__.entropy)

    def __init__(self, node: Term, histogram: Histogram) -> None:
        self.node, self.__histogram__ = node, histogram

    def sum(self, term: Callable[[Any], Any]) -> Any:
        return self.__histogram__.sum(term)

    def tuples(self, k: int) -> Any:
        return self.__histogram__.tuples(k)


class AnyMargin(Along, AnySizes):
    """A table's row sums or column sums."""

    def __init__(self, place: AnyPlace) -> None:
        super().__init__(place, lambda: margin_at(place))
        self.node = place.node

    def __getitem__(self, place: Any) -> Number:
        return margin_at(place) if place is self.__along__ else self.__refuse__()


class AnyLine(Along):
    """A row of a table, with its empty cells."""

    def __init__(self, row: AnyPlace) -> None:
        super().__init__(row.__across__, lambda: reader.get().loop.cell)

    def __getitem__(self, place: Any) -> Any:
        return self.__member__() if place is self.__along__ else self.__refuse__()


class AnyCounts(Along):
    """A table's counts."""

    def __init__(self, row: AnyPlace) -> None:
        super().__init__(row, lambda: AnyLine(row))

    def __unzipped__(self) -> Along:
        """The columns, as `zip` gives them."""
        column = self.__along__.__across__
        return Along(column, lambda: AnyLine(column), is_once=True)

    def __getitem__(self, place: Any) -> Any:
        if type(place) is int and place == 0:  # Of a particular row only the length is known.
            return Along(self.__along__.__across__, self.__refuse__)
        return self.__member__() if place is self.__along__ else self.__refuse__()


class Length(Number):
    """A number of rows or of columns."""

    __slots__ = ("__along__",)

    def __init__(self, place: AnyPlace) -> None:
        super().__init__(Term("blocks", place.node), INT)
        self.__along__ = place


class AnyTable(Guarded):
    """A table. Its node is the loop over its cells."""

    __slots__ = ("column_sums", "node", "row_sums")

    n = property(lambda self: items_of(self.node.args[0]))
    is_symbolic = False
    rows = property(lambda self: AnyHistogram(self.node.args[0]))
    columns = property(lambda self: AnyHistogram(self.node.args[1]))
    cells = property(lambda self: AnyHistogram(meet(*self.node.args)))
    join = property(lambda self: AnyHistogram(join(*self.node.args)))

    def __init__(self, a: Term, b: Term) -> None:
        self.node = Head("over_cells", _of_same_items(a, b))
        row, column = AnyPlace(self.node, 0), AnyPlace(self.node, 1)
        row.__across__, column.__across__ = column, row
        self.row_sums, self.column_sums = AnyMargin(row), AnyMargin(column)

    @property
    def counts(self) -> Any:
        """Every row in full, zeros included."""
        if not reader.get().is_for_proof:
            refuse("it reads `.counts` of a table, which only the proof can follow")
        return AnyCounts(self.row_sums.__along__)

    @property
    def pairs(self) -> Any:
        """The four numbers of which every pair-counting index is a function."""
        counts = self.rows.pairs, self.columns.pairs, self.cells.pairs, binomial(self.n, 2)
        return Pairs._make(Number(count.node, FRACTION) for count in counts)

    @property
    def is_diagonal(self) -> bool:
        """Whether the two partitions are equal."""
        return AnyPartition(self.node.args[0]) == AnyPartition(self.node.args[1])

    def transpose(self) -> "AnyTable":
        """The table of `b` against `a`."""
        return AnyTable(*reversed(self.node.args))

    def entries(self) -> "AnyEntries":
        """(row, column, count) for each non-zero cell."""
        entry = self.row_sums.__along__, self.column_sums.__along__, _SIZE
        return AnyEntries(Sweep(self.node, lambda: entry))

    def sum_of_ratios(self, term: Callable[[Any, Any, Any], Any]) -> Number:
        """Σ numerator/denominator over the non-zero cells."""
        cell = _SIZE, Number(ROW, INT), Number(COLUMN, INT)
        summed: Number = total(Sweep(self.node, lambda: cell), lambda x: quotient(*term(*x)))
        return summed


class AnyEntries(Guarded):
    """A table's entries. Like the iterator that it stands for, it serves one loop."""

    __is_once__ = True

    def __init__(self, sweep: Sweep) -> None:
        self.node = [sweep]

    def __iter__(self) -> Sweep:  # type: ignore[override]
        return self.node.pop() if self.node else self.__refuse__()
