"""The stand-in for a list of any number of partitions, and the folds over it.

A sum or a minimum is read from one run, in which a bound word stands for each member in turn.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from exact.expression.forks import decide, enter_each, explore, refuse
from exact.expression.loops import AnyLoop, OnePass, require_inert
from exact.expression.nodes import ONE_MEMBER, join, meet
from exact.expression.quantities import INT, Number, explore_number
from exact.expression.sandbox import Guarded, reader
from exact.expression.standins import AnyPartition, term_of
from exact.terms import ALL_JOIN, ALL_MEET, BOUND_MEMBERS, FIRST_MEMBER, MEMBER_COUNT, Term

Binder = tuple[Any, ...]
"""A fold without its body: the operation, and the words that it binds."""


class AnyMembers(Guarded):
    """A list of any number of members."""

    __is_list__ = True
    __length__ = Number(MEMBER_COUNT, INT)

    def __iter__(self) -> "Each":  # type: ignore[override]
        return Each(1)

    def __getitem__(self, place: Any) -> AnyPartition:
        is_first = type(place) is int and not place
        return AnyPartition(FIRST_MEMBER) if is_first else self.__refuse__()

    def __contains__(self, partition: Any) -> bool:
        return OverMembers(1, lambda x: x).__total__(lambda x: int(next(x) == partition)) > 0


class Each(AnyLoop):
    """A loop over the members, or over their pairs. It serves once."""

    __is_once__ = True

    def __init__(self, width: int) -> None:
        self.node = [width]

    def __mapped__(self, expression: Callable[[Any], Any]) -> "OverMembers":
        return OverMembers(self.node.pop() if self.node else self.__refuse__(), expression)


class OverMembers(Guarded):
    """A generator over the members. It serves once."""

    __is_once__ = True

    def __init__(self, width: int, expression: Callable[[Any], Any]) -> None:
        self.node = [(width, expression)]

    __iter__ = AnyLoop.__next__

    def __total__(self, term: Callable[[Iterator[Any]], Any], adds: bool = True) -> Number:
        """Σ term(the values that one member gives)."""
        binders, body = self.__read__(term)
        # One member makes no pair, and a sum of nothing is an int whatever its terms would be.
        is_int = int not in body.types and binders[0][0] == "over_pairs" and decide(ONE_MEMBER)
        return Number(_folded(binders, body.node), INT if is_int else body.types)

    def __least__(self, sign: int) -> Number:
        """The minimum for the sign 1, and the maximum for −1."""

        def only(values: Iterator[Any]) -> Any:
            if len(listed := list(values)) != 1:
                refuse("it takes a min or a max to which not each member gives one value")
            return sign * listed[0]

        binders, body = self.__read__(only)
        if any(op != "over_members" for op, *_ in binders):
            refuse("it takes a min or a max over pairs of members")
        least = _folded([("least", *words) for _, *words in binders], body.node)
        return Number(least, body.types) * sign

    def __read__(self, term: Callable[[Iterator[Any]], Any]) -> tuple[list[Binder], Number]:
        width, expression = self.node.pop() if self.node else self.__refuse__()
        state, loops = reader.get(), set[tuple[Binder, ...]]()
        if state.is_in_sum:
            refuse("it loops over the members within a sum over blocks or cells")
        require_inert(expression, term)
        depth = state.members_bound

        def run() -> Any:
            state.members_bound = depth
            return term(_Pass(width, expression).values(loops))

        try:
            body = explore_number(run)
            state.members_bound = depth
            if len(loops) > 1:
                refuse("its loops over the members depend on the member")
            binders = list(loops.pop() if loops else [_bind(width)[0]])
        finally:
            state.members_bound = depth
        return binders, Number(enter_each(body.node, partial(_folded, binders)), body.types)


class _Pass(OnePass):
    """One run of a generator expression, in which each `for` takes one member for all of them."""

    def __init__(self, width: int, expression: Callable[[Any], Any]) -> None:
        binder, member = _bind(width)
        self._open = [binder]
        self._loops: set[tuple[Binder, ...]] = set()
        super().__init__(expression, member)

    def __clause__(self, iterable: Any) -> Iterator[Any]:
        if not isinstance(members := iter(iterable), Each):
            yield from members
            return
        if not isinstance(iterable, AnyMembers):
            members.__refuse__()
        self.share()
        binder, member = _bind(1)
        self._open.append(binder)
        self._loops.add(tuple(self._open))
        yield member
        self._open.pop()
        reader.get().members_bound -= 1

    def values(self, loops: set[tuple[Binder, ...]]) -> Iterator[Any]:
        """The values. `loops` hears of those that are open at each, and of each later one."""
        self._loops = loops
        for value in self.generator:
            loops.add(tuple(self._open))
            yield value


def _bind(width: int) -> tuple[Binder, Any]:
    state = reader.get()
    words = BOUND_MEMBERS[state.members_bound :][:width]
    if len(words) < width:
        refuse(f"it loops over more than {len(BOUND_MEMBERS)} members at once")
    state.members_bound += width
    if width == 1:
        return ("over_members", *words), AnyPartition(*words)
    return ("over_pairs", *words), tuple(map(AnyPartition, words))


def _folded(binders: list[Binder], body: Term) -> Term:
    for binder in reversed(binders):
        body = Term(*binder, body)
    return body


def reduced(function: Callable[[Any, Any], Any], *start: Any) -> Any:
    """`reduce` over the members, with a function that gives the meet or the join."""
    require_inert(function)
    state = reader.get()
    depth, ((_, *pair), both) = state.members_bound, _bind(2)
    try:
        step = explore(lambda: term_of(function(*both)))
    finally:
        state.members_bound = depth
    for combine, end in (meet, ALL_MEET), (join, ALL_JOIN):
        if step is combine(*pair):
            return AnyPartition(combine(end, *map(term_of, start)))
    refuse("it reduces the members by something other than the meet or the join")
