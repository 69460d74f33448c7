"""Sums over any number of blocks or cells, read from one term."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from exact.expression.forks import enter, enter_each, refuse
from exact.expression.loops import AnyLoop, OnePass, require_inert
from exact.expression.quantities import INT, Number, explore_number, number
from exact.expression.restrictions import is_restricted, sum_of_restrictions
from exact.expression.sandbox import Guarded, reader
from exact.terms import COLUMN, ROW, SIZE, Term


class Head(NamedTuple):
    """A sum without its body: the operation, and the partitions that it runs over."""

    op: str
    args: tuple[Term, ...]


class AnyPlace(Guarded):
    """A row's or a column's number."""

    __slots__ = ("__across__", "__margin__", "__table__", "node")
    __across__: "AnyPlace"

    def __init__(self, table: Head, side: int) -> None:
        self.__table__, self.node, self.__margin__ = table, table.args[side], (ROW, COLUMN)[side]


@dataclass
class Loop:
    """The sum that is being read."""

    along: AnyPlace | None = None
    """Set if it runs over the rows, or over the columns, of a table."""
    cell: Number | None = None
    """The count at hand, if it runs over cells."""
    is_crossing: bool = False
    """Whether a later `for`, which runs the other way, is under way."""


class _Crossing(BaseException):
    """A sum over rows has turned out to be one over all cells, and is read again as that."""


class Sweep(AnyLoop):
    """A loop over blocks or cells. `member()` stands for any one of them."""

    __slots__ = ("__along__", "__member__", "node")

    def __init__(
        self, node: Head, member: Callable[[], Any], along: AnyPlace | None = None
    ) -> None:
        self.node, self.__member__, self.__along__ = node, member, along

    def __mapped__(self, expression: Callable[[Any], Any]) -> "Mapped":
        return Mapped(self, expression)


class Mapped(Guarded):
    """A generator over blocks or cells."""

    __is_once__ = True

    def __init__(self, sweep: Sweep, expression: Callable[[Any], Any]) -> None:
        self.node = [(sweep, expression)]

    __iter__ = AnyLoop.__next__

    def __total__(self, term: Callable[[Iterator[Any]], Any], adds: bool = True) -> Any:
        """Σ term(the values that one member gives)."""
        sweep, values_of = self.__taken__(adds)
        return total(sweep, lambda member: term(values_of(member)))

    def __taken__(self, adds: bool) -> tuple[Sweep, Callable[[Any], Any]]:
        """The sweep, and a function from a member to its values.

        Only for a caller that `adds` them up can the sum along a line be given as its terms.
        """
        sweep, expression = self.node.pop() if self.node else refuse("it uses one generator twice")
        return sweep, lambda member: _for_each_cell(_Pass(expression, member).generator, adds)


class _Pass(OnePass):
    def __clause__(self, iterable: Any) -> Iterator[Any]:
        """A later `for` of the same expression, which may run along the row or column at hand."""
        members = iter(iterable)
        if not (isinstance(members, Sweep) and _crosses(members)):
            yield from members
            return
        self.share()
        if (loop := reader.get().loop).cell is None:
            raise _Crossing
        loop.is_crossing = True
        yield members.__member__()
        loop.is_crossing = False


class Along(Guarded):
    """A list with a member for each row, or for each column."""

    def __init__(self, place: AnyPlace, member: Callable[[], Any], is_once: bool = False) -> None:
        self.__along__, self.__member__ = place, member
        self.__is_once__, self.__uses__ = is_once, 1 if is_once else -1

    def __iter__(self) -> Sweep:  # type: ignore[override]
        if not self.__uses__:  # Like the iterator that it stands for, it serves one loop.
            self.__refuse__()
        self.__uses__ -= 1
        return Sweep(Head("over_blocks", (self.__along__.node,)), self.__member__, self.__along__)


class LineSum(Guarded):
    """A sum along one row or column. It can be scaled, and then only summed the other way."""

    def __init__(self, term: Number) -> None:
        self.__term__ = term

    def __mul__(self, other: Any) -> "LineSum":
        return LineSum(self.__term__ * other)

    def __truediv__(self, other: Any) -> "LineSum":
        return LineSum(self.__term__ / other)

    def __radd__(self, start: Any) -> "LineSum":
        return self if type(start) is int and not start else self.__refuse__()

    __rmul__ = __mul__


def margin_at(place: AnyPlace) -> Number:
    """The sum of the row or the column at hand."""
    loop = reader.get().loop
    return Number(SIZE if loop.along is place and loop.cell is None else place.__margin__, INT)


def _crosses(sweep: Sweep) -> bool:
    state, place = reader.get(), sweep.__along__
    if place is None or state.loop is None or not state.is_for_proof:
        return False
    return state.loop.along is place.__across__ and not state.loop.is_crossing


def total(sweep: Sweep, term: Callable[[Any], Any]) -> Any:
    """Σ term(member)."""
    state = reader.get()
    if state.is_in_sum and not _crosses(sweep):
        refuse("it has one sum over blocks or cells within another")
    require_inert(term)
    if state.is_in_sum:
        return _line_sum(sweep, term)
    size, place = Number(SIZE, INT), sweep.__along__
    try:
        return _summed(sweep, term, sweep.node, size if sweep.node.op == "over_cells" else None)
    except _Crossing:
        assert place is not None
        empty = Head("over_empty", place.__table__.args)
        return _summed(sweep, term, place.__table__, size) + _summed(sweep, term, empty, number(0))


def _line_sum(sweep: Sweep, term: Callable[[Any], Any]) -> LineSum:
    state = reader.get()
    if (outer := state.loop).cell is None:
        raise _Crossing
    state.loop = Loop(cell=outer.cell)
    try:
        body = explore_number(lambda: term(sweep.__member__()))
    finally:
        state.loop = outer
    return LineSum(Number(enter(body.node), body.types))


def cells_at_hand(sweep: Sweep, term: Callable[[Any], Any], with_zeros: bool) -> Term | None:
    """If the terms are the counts of the row or block at hand: the restriction of those sizes."""
    state, count = reader.get(), Number(Term("count", "the cell at hand"), INT)
    outer = state.loop
    require_inert(term)
    if is_restricted(partition := sweep.node.args[0]) and sweep.node.op == "over_blocks":
        is_size = isinstance(sweep.__member__(), Number) and sweep.__along__ is None
        is_count = is_size and explore_number(lambda: term(count)).node is count.node
        return partition if is_count else None
    if not (with_zeros and _crosses(sweep) and outer.cell is None):
        return None
    state.loop = Loop(cell=count)
    try:
        is_count = explore_number(lambda: term(sweep.__member__())).node is count.node
    finally:
        state.loop = outer
    return Term("within", partition) if is_count else None


def _summed(sweep: Sweep, term: Callable[[Any], Any], over: Head, cell: Number | None) -> Number:
    state = reader.get()

    def run() -> Any:
        state.loop = Loop(sweep.__along__, cell)
        return term(sweep.__member__())

    state.is_in_sum = True
    try:
        body = explore_number(run)
    finally:
        state.is_in_sum, state.loop = False, None

    def summed(node: Term) -> Term:
        if is_restricted(node):
            (whole,) = over.args
            return sum_of_restrictions(whole, node)
        return Term(over.op, *over.args, node)

    return Number(summed(enter_each(body.node, summed)), body.types)


def _for_each_cell(values: Iterable[Any], adds: bool) -> Iterator[Any]:
    """The values that a member gives. In a sum over all cells, each must come from one cell."""
    loop = reader.get().loop
    for value in values:
        if loop.along is None or loop.cell is None or loop.is_crossing:
            yield value
        elif not isinstance(value, LineSum):
            refuse("it adds terms for whole rows or columns to terms for cells")
        elif not adds:
            refuse("it tests the sum along each row or column")
        else:
            yield value.__term__
