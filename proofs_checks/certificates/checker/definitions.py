"""The measures that a statement defines, as in `ARI(s, t) = ...`."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from . import terms
from .language import parse, require
from .terms import Term
from .work import spend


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
    """Whether a term depends on nothing but n and these, and needs no distance to be proved."""
    is_open = any(x in terms.OF_THE_LIST or x.op == "distance" for x in terms.walk(body))
    return not is_open and body.free <= set(parameters)


class Expanding(terms.Rewriting):
    """Writes out each measure."""

    def __init__(self, measures: Mapping[str, Definition]) -> None:
        super().__init__()
        self.measures = measures

    @terms.rule("apply")
    def _measure(self, term: Term) -> Term:
        parameters, body = self.measures[term.args[0]]
        spend(5 * body.length)
        return self(terms.instantiate(body, dict(zip(parameters, term.parts, strict=True))))
