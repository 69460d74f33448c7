"""The measures that a statement defines, as in `ARI(s, t) = ...`."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from . import terms
from .chance import sides_in
from .language import parse, require
from .sums import sizes_in
from .terms import Term
from .work import spend

_LATTICE = ("var", "top", "bottom", "meet", "join", "fixed", "shuffled")


class Definition(NamedTuple):
    """A number that depends on n and on its parameters, and on nothing else."""

    parameters: tuple[Term, ...]
    body: Term


def measures_of(statement: Any) -> dict[str, Definition]:
    """The definitions that have parameters. Each may use those before it."""
    measures: dict[str, Definition] = {}
    for head, text in (each for each in statement["definitions"] if "(" in each[0]):
        call, body = parse(head, "number"), parse(text, "number")
        is_head = call.op == "apply" and call.text == head
        is_head &= len({x for x in call.parts if x.op == "var"}) == len(call.parts)
        require(is_head and call.args[0] not in measures, f"{head!r} is no name")
        require(is_closed(body, call.parts), f"{head} depends on more than its partitions")
        used = {part.args[0] for part in terms.walk(body) if part.op == "apply"}
        require(used <= measures.keys(), f"{head} uses a measure that is not defined before it")
        measures[call.args[0]] = Definition(call.parts, body)
    return measures


def is_closed(body: Term, parameters: Iterable[Term]) -> bool:
    """Whether a term means the same wherever it stands, and binds nothing that it can be given."""
    parts = set(terms.walk(body)) - set(parameters)
    is_open = any(x.op in (*terms.VARIABLES, "distance") or x is terms.WEIGHED for x in parts)
    # A mean binds its two sides, so neither they nor a parameter may reach into or out of one.
    within = {y for x in parts if x.op == "mean" for y in terms.walk(x.args[2])}
    is_open |= bool(sides_in(body) or within.intersection(parameters))
    is_open |= not parts.isdisjoint(terms.OF_THE_LIST)
    partitions = (x for x in parts if x.sort == "partition")
    return not is_open and not sizes_in(body) and all(map(is_argument, partitions))


def is_argument(partition: Term) -> bool:
    """Whether a measure may be given this. A partition that a sum binds could be captured."""
    return all(
        x.op in _LATTICE or x in (terms.WEIGHED, *terms.OF_THE_LIST) for x in terms.walk(partition)
    )


class Expanding(terms.Rewriting):
    """Writes out each measure."""

    def __init__(self, measures: Mapping[str, Definition]) -> None:
        super().__init__()
        self.measures = measures

    @terms.rule("apply")
    def _measure(self, term: Term) -> Term:
        parameters, body = self.measures[term.args[0]]
        require(all(map(is_argument, term.parts)), f"{term} is of more than a lattice term")
        spend(5 * body.length)
        return self(terms.substitute(body, dict(zip(parameters, term.parts, strict=True))))
