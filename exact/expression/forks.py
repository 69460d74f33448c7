"""Following every path that a formula can take, by running it once for each.

A comparison of stand-ins gives a real True or False, so `if`, `and`, `or`, `not`, `all` and
chained comparisons need no help. The runs are put together as one tree of `if`s.
"""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NoReturn

from exact.expression.nodes import FAIL, branch, map_ends, without_exits
from exact.terms import FALSE, ONE, TRUE, ZERO, Term, walk

MAX_PATHS = 1000
MAX_DECISIONS = 60


@dataclass(frozen=True)
class Opaque:
    """A formula that could not be read. It can still be called."""

    reason: str


class Unreadable(BaseException):
    """Reading stops, for the reason given. Nothing that handles errors may swallow this.

    If the reason is in code that has not run, that code and the line follow it.
    """


class Exit(BaseException):
    """This path of the formula ends in the `exit` node given."""


@dataclass
class Run:
    """One run of a formula."""

    formula: Callable[[], Term]
    path: dict[Term, bool]
    loops: int = 0
    """How many loops over stand-ins it has met."""
    resumed: Mapping[int, Callable[[], Any]] = field(default_factory=dict)
    """If it is repeated for the body of one of those: what gives that loop its member."""


running: ContextVar[Run] = ContextVar("running")


def refuse(reason: str) -> NoReturn:
    """Give up reading. The reason completes the words "it is opaque, because"."""
    raise Unreadable(reason)


def decide(condition: Term) -> bool:
    """The truth of a condition on the path being run: True at first, and False on a later run."""
    if condition in (TRUE, FALSE):
        return condition == TRUE
    path = running.get().path
    if len(path) > MAX_DECISIONS:
        refuse(f"one call makes over {MAX_DECISIONS} decisions")
    return path.setdefault(condition, True)


def leave_if(condition: Term, end: Term) -> None:
    """End the paths on which the condition is true."""
    if decide(condition):
        raise Exit(end)


def explore(run: Callable[[], Term]) -> Term:
    """What `run` gives, as a tree over all the decisions that it asks for."""
    paths = count(1)

    def after(given: dict[Term, bool]) -> Term:
        if next(paths) > MAX_PATHS:
            refuse(f"it splits into over {MAX_PATHS:,} cases")
        token = running.set(Run(run, path := dict(given)))
        try:
            tree = run()
        except Exit as end:
            tree = end.args[0]
        finally:
            running.reset(token)
        while len(path) > len(given):
            condition, _ = path.popitem()
            tree = branch(condition, tree, after({**path, condition: False}))
        return tree

    return after({})


def exits_of(tree: Term) -> list[Term]:
    """The ways in which a tree can end without a value."""
    return [part for part in walk(tree) if part.op == "exit"]


def reaches(tree: Term, end: Term) -> Term:
    """The condition under which a tree comes to this end."""
    return map_ends(tree, lambda reached: TRUE if reached == end else FALSE)


def enter(tree: Term) -> Term:
    """The value of a tree that was explored apart. Its exits become those of the present path."""
    for end in exits_of(tree):
        leave_if(reaches(tree, end), end)
    if (value := without_exits(tree)).op == "exit":
        raise Exit(value)
    return value


def enter_each(tree: Term, summed: Callable[[Term], Term]) -> Term:
    """As `enter`, for a tree that is the term of a sum. `summed` makes that sum of any term."""
    # Which member fails first, and so how, depends on their order.
    for end in exits_of(tree):
        leave_if(Term("lt", ZERO, summed(branch(reaches(tree, end), ONE, ZERO))), FAIL)
    return ZERO if (value := without_exits(tree)).op == "exit" else value
