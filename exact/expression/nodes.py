"""The terms that a reading builds, each in one way, and its trees of `if`s.

A reading has no and, or, not: `if` says them all. Every operation that can fail stands under an
`if` that guards it, in the order in which Python would have met it. So the branch that is not
taken may have no value, and the rest always has one. The exception is a `call`, which may still
refuse its options, its weight or its size. The top and the bottom stand in no meet or join.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from exact.numbers import Exact, Real
from exact.terms import BOTTOM, FALSE, MEMBER_COUNT, TOP, TRUE, Rewriting, Term, number, rule, var


@dataclass(frozen=True)
class Algorithm:
    """One of partlab's own functions of a `Histogram` or a `Table`, which is not read further."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    options: tuple[tuple[str, Any], ...] = ()

    def __call__(self, counts: Any) -> Any:
        return self.function(counts, *self.arguments, **dict(self.options))

    def __repr__(self) -> str:
        settings = [*map(repr, self.arguments), *(f"{k}={v!r}" for k, v in self.options)]
        return self.function.__name__ + (f"[{', '.join(settings)}]" if settings else "")


SKIP = Term("exit", "skip")
"""The case does not count, as when an assumption fails."""
NO_MEASURE = Term("exit", "no measure")
"""A measure is undefined on the claim's own partitions, or on their meets and joins."""
UNDEFINED = Term("exit", "undefined")
"""UndefinedError is raised for another reason."""
FAIL = Term("exit", "fail")
"""Anything else goes wrong. Only the plain call can say what."""


ROWS, COLUMNS = var("a"), var("b")
"""The two partitions of a formula that takes a table."""
ONE_MEMBER = Term("lt", MEMBER_COUNT, number(2))


def const(value: Exact) -> Term:
    """A number, written in one way whatever its type."""
    if isinstance(value, Real):
        rational = value.as_fraction()
        return Term("const", value) if rational is None else number(rational)
    return number(value)


def zero_division(dividend: Term) -> Term:
    """The exit at a division by 0. It keeps the dividend, since only 0/0 can be 1 by convention."""
    return Term("exit", "zero division", dividend)


def dividend_at(end: Any) -> Term | None:
    """The dividend, if this is the exit at a division by 0."""
    is_division = isinstance(end, Term) and end.op == "exit" and end.args[0] == "zero division"
    return end.args[1] if is_division else None


def meet(*terms: Term) -> Term:
    """The meet, flattened and in order."""
    return _lattice_operation("meet", terms, neutral=TOP, absorbing=BOTTOM)


def join(*terms: Term) -> Term:
    """The join, flattened and in order."""
    return _lattice_operation("join", terms, neutral=BOTTOM, absorbing=TOP)


def _lattice_operation(op: str, terms: tuple[Term, ...], neutral: Term, absorbing: Term) -> Term:
    parts = {part for term in terms for part in (term.args if term.op == op else [term])}
    if absorbing in parts:
        return absorbing
    ordered = sorted(parts - {neutral}) or [neutral]
    return Term(op, *ordered) if len(ordered) > 1 else ordered[0]


def branch(condition: Term, then: Term, otherwise: Term) -> Term:
    """`if`, unless it decides nothing."""
    if condition in (TRUE, FALSE) or then == otherwise:
        return otherwise if condition == FALSE else then
    if (then, otherwise) == (TRUE, FALSE):
        return condition
    return Term("if", condition, then, otherwise)


class Simplifying(Rewriting):
    """A rewriting that builds meets, joins and `if`s as a reading does."""

    @rule("meet", "join", "if")
    def _simplified(self, term: Term) -> Term:
        builders: dict[str, Callable[..., Term]] = {"meet": meet, "join": join, "if": branch}
        return builders[term.op](*map(self, term.args))


def substitute(node: Term, replacements: Mapping[Term, Term]) -> Term:
    """The expression with these parts replaced, all at once, and simplified.

    >>> substitute(join(var("p"), var("q")), {var("q"): BOTTOM})
    p
    """
    return Simplifying(replacements)(node)


def map_ends(tree: Term, change: Callable[[Term], Term]) -> Term:
    """A tree of `if`s with each of its ends changed."""
    if tree.op != "if":
        return change(tree)
    condition, then, otherwise = tree.args
    return branch(condition, map_ends(then, change), map_ends(otherwise, change))


def without_exits(tree: Term) -> Term:
    """The value of a tree of `if`s wherever it has one."""
    if tree.op != "if":
        return tree
    condition, then, otherwise = tree.args[0], *map(without_exits, tree.args[1:])
    if "exit" in (then.op, otherwise.op):
        return otherwise if then.op == "exit" else then
    return branch(condition, then, otherwise)


def is_positive(node: Term) -> bool:
    """Whether a number is positive by its form alone, so that it needs no guard."""
    match node:
        case Term("const", (value,)):
            return bool(value > 0)
        case Term("add" | "mul" | "div" | "min" | "max", parts):
            return all(map(is_positive, parts))
        case Term("pow", (base, _)):
            return is_positive(base)
        case Term("best_cells" | "best_matching", (_, _, body)):
            return is_positive(body)
    return node.op in ("n", "blocks", "largest", "smallest", "size", "row", "column", "exp")
