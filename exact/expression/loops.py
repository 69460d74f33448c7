"""A `for` statement or a list comprehension over any number of blocks, cells or members.

A generator is a function of its member already. The body of a loop is made one by running the
formula afresh as far as the loop, giving it that member, and stopping when it asks for the next.
"""

from collections.abc import Callable, Iterator
from contextvars import copy_context
from dataclasses import replace
from inspect import getgeneratorlocals
from types import FrameType
from typing import Any, NoReturn

from exact.expression.forks import refuse, running
from exact.expression.quantities import number
from exact.expression.sandbox import PLAIN, Guarded, described, is_inert, reader


def require_inert(*reached: Any) -> None:
    """One run speaks for all members only if it can leave nothing for the next."""
    if not is_inert(reached):
        refuse("a loop over blocks, cells or members uses a local list, dict, set or iterator")


class AnyLoop(Guarded):
    """A loop of any length. `__mapped__` gives the stand-in for a generator over it."""

    __slots__ = ()
    __mapped__: Any

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> NoReturn:
        refuse("it goes through blocks, cells or members one by one, and not for a sum or a test")

    def __listed__(
        self, reached: dict[str, Any], changed: set[str], empty: list[Any]
    ) -> tuple[Any, Any]:
        """The list that a comprehension is to fill, and the iterator that it is to run through."""
        require_inert(*reached.values())
        if carried := changed & reached.keys():  # By `:=`, where Python inlines the comprehension.
            _refuse_change(min(carried))
        if (body := _Body()).__is_resumed__:
            return empty, body.__once__(lambda: tuple(empty))
        return AnyList(self, body), iter(())

    def __added__(
        self, reached: dict[str, Any], changed: set[str], frame: FrameType
    ) -> tuple[Any, Any]:
        """The new values of the variables that a `for` statement changes, and its iterator."""
        require_inert(*reached.values())
        starts = {name: value for name, value in reached.items() if name in changed}
        for start in (x for x in starts.values() if type(x) is not _Total):
            number(start)  # To anything else, `+=` may do something else.
        if (body := _Body()).__is_resumed__:
            totals = {name: _Total(object(), 0) for name in starts}
            return totals, body.__once__(lambda: (_gains(frame, totals),))
        gains = AnyList(self, body)

        def gained(place: int) -> Any:
            return gains.__mapped__(lambda rows: (row[place] for row in rows)).__total__(sum)

        return {name: starts[name] + gained(place) for place, name in enumerate(starts)}, iter(())


class AnyList(AnyLoop):
    """A list made from blocks, cells or members."""

    __is_list__ = True

    def __init__(self, loop: AnyLoop, body: "_Body") -> None:
        generator = loop.__mapped__(lambda members: (x for each in members for x in body(each)))
        self.node = type(generator), *generator.node.pop()
        # The loop runs, and may raise, even if nothing uses what it gives.
        self.__mapped__(lambda values: (0 for _ in values if False)).__total__(sum)

    def __mapped__(self, expression: Callable[[Any], Any]) -> Any:
        kind, over, values = self.node
        return kind(over, lambda members: expression(values(members)))


class OnePass:
    """One run of a generator expression, whose first `for` takes one member for all of them."""

    def __init__(self, expression: Callable[[Any], Any], member: Any) -> None:
        self._left = iter([member])
        self.generator = expression(self)

    def __iter__(self) -> "OnePass":
        return self

    def __next__(self) -> Any:
        return next(self._left)

    def share(self) -> None:
        """The passes of a later `for` share what the earlier ones have bound."""
        require_inert(*(x for x in getgeneratorlocals(self.generator).values() if x is not self))


class _Ended(BaseException):
    """The body has been run, and has given these values."""


class _Body(Guarded):
    """A loop's body. It is a function from a member to the values that this gives."""

    def __init__(self) -> None:
        run = running.get()
        self.__run__, self.__place__ = replace(run, path=dict(run.path)), run.loops
        self.__context__, self.__state__ = copy_context(), dict(vars(reader.get()))
        self.__is_resumed__ = run.loops in run.resumed
        run.loops += 1

    def __once__(self, outcome: Callable[[], tuple[Any, ...]]) -> Iterator[Any]:
        resume = self.__run__.resumed[self.__place__]
        yield resume()
        raise _Ended(resume, outcome())

    def __call__(self, member: Any) -> Any:
        run, state = running.get(), reader.get()
        fields = vars(self.__context__[reader])
        present = dict(fields)

        def resume() -> Any:  # The body decides on the path of whoever asks for its values.
            running.set(run)
            reader.set(state)
            fields.update(present)
            return member

        context = self.__context__.copy()
        context.run(running.set, replace(self.__run__, loops=0, resumed={self.__place__: resume}))
        fields.update(self.__state__)
        try:
            context.run(self.__run__.formula)
        except _Ended as end:
            if end.args[0] is not resume:  # This run was only the way to a loop within.
                raise
            return _value(end.args[1])
        finally:
            fields.update(present)
        refuse("it leaves a loop over blocks, cells or members early")


def _value(x: Any) -> Any:
    """What a pass may give. A function would see the variables of the last pass, not its own."""
    if type(x) is tuple:
        return tuple(map(_value, x))
    is_value = type(x) in PLAIN or (isinstance(x, Guarded) and not x.__is_once__)
    return x if is_value else refuse(f"it lists {described(x)} for each block, cell or member")


class _Total(Guarded):
    """A variable that a loop changes. The loop may only add to it.

    `start` stands for its value before this pass of this loop, and not of one around it.
    """

    def __init__(self, start: object, gain: Any) -> None:
        self.node = start, gain

    def __add__(self, more: Any) -> "_Total":
        return _Total(self.node[0], self.node[1] + more)

    def __sub__(self, less: Any) -> Any:
        return self + -1 * less


def _gains(frame: FrameType, starts: dict[str, _Total]) -> tuple[Any, ...]:
    now = frame.f_locals
    for name, start in starts.items():
        if type(now.get(name)) is not _Total or now[name].node[0] is not start.node[0]:
            _refuse_change(name)
    return tuple(now[name].node[1] for name in starts)


def _refuse_change(name: str) -> NoReturn:
    refuse(f"a loop over blocks, cells or members changes `{name}`, and not by adding to it")
