"""Checks a certificate of a statement about partitions of any number of items."""

import json
import re
from collections import Counter
from contextlib import suppress
from keyword import iskeyword
from typing import Any

from . import terms
from .definitions import Expanding, measures_of
from .language import NAMED, InvalidCertificate, parse, require
from .meaning import KINDS, Case, Lemma, Scope
from .members import with_list
from .order import Order
from .steps import Task, axioms_behind, check_proof
from .terms import Term

RESERVED = frozenset(terms.WORDS.values())
_SINCE_VERSION_2 = {word.text for word in (terms.FIXED, terms.SHUFFLED, *terms.OF_THE_LIST)}


def check_every_n(document: Any) -> str:
    """Say what a document of this format proves."""
    read = _with_names_of_today(document) if document["version"] == 1 else document
    axioms = check_proofs(read)
    words = in_words(read["statement"])
    require(read["says"] == words, "the statement is not the one that the certificate says")
    if document["version"] > 1:
        require(document["axioms"] == axioms, f"the proof rests on other axioms: {axioms}")
    return str(document["says"])


def _with_names_of_today(document: Any) -> Any:
    """The document with another name for each variable that is called by a later word."""
    for name in _SINCE_VERSION_2.intersection(_names_in(document["statement"])):
        text, unused = json.dumps(document, ensure_ascii=False), name
        while unused in text:
            unused += "_"
        document = json.loads(re.sub(rf"\b{name}\b", unused, text))
    return document


def _names_in(statement: Any) -> list[str]:
    numbers = *statement["counts"], *statement.get("reals", [])
    defined = (name.partition("(")[0] for name, _ in statement["definitions"])
    return [*statement["partitions"], *numbers, *statement["weights"], *defined]


def check_proofs(document: Any) -> list[str]:
    """Check the proof of each lemma and claim, and name the axioms that they rest on."""
    axioms = {axiom for lemma in document.get("lemmas", []) for axiom in check_proofs(lemma)}
    tasks = tasks_in(document)
    require(len(document["proofs"]) == len(tasks), "each claim needs one proof")
    for task, steps in zip(tasks, document["proofs"], strict=True):
        check_proof(task, steps)
    return sorted(axioms | axioms_behind(tasks[0].case.cited))


def tasks_in(document: Any) -> list[Task]:
    """The tasks of a document's statement. They may use the claims of its lemmas, by number."""
    proved = [task for lemma in document.get("lemmas", []) for task in tasks_of(lemma["statement"])]
    # The meet of the members, say, is no variable: a lemma is used for the same list.
    lemmas = tuple(
        Lemma(goal, tuple(x for x in case.order.variables if x.op == "var"), case.scope)
        for case, goal in proved
    )
    return tasks_of(document["statement"], lemmas)


def formulas_of(statement: Any, keep_measures: bool = False) -> tuple[Term, list[Term]]:
    """The hypothesis and the claims, with the definitions written out."""
    defined: dict[Term, Term] = {}
    for name, text in (each for each in statement["definitions"] if "(" not in each[0]):
        for sort, variable in NAMED.items():
            with suppress(InvalidCertificate):  # A name can only be used as what it is.
                defined[Term(variable, name)] = terms.substitute(parse(text, sort), defined)
    require(type(statement["claims"]) is list and statement["claims"], "nothing is claimed")
    texts = statement["hypothesis"], *statement["claims"]
    hypothesis, *claims = (terms.substitute(parse(text, "truth"), defined) for text in texts)
    expanded = terms.Rewriting() if keep_measures else Expanding(measures_of(statement))
    return expanded(hypothesis), list(map(expanded, claims))


def tasks_of(statement: Any, lemmas: tuple[Lemma, ...] = ()) -> list[Task]:
    """For each claim: that it follows from the hypothesis, with nothing else known."""
    reals = statement.get("reals", [])
    for name, uses in Counter(_names_in(statement)).items():
        is_name = name.isidentifier() and not iskeyword(name) and parse(name).args == (name,)
        require(is_name and uses == 1, f"{name!r} is no name")
    for order, modularity in statement["weights"].values():
        require(order in KINDS["rise"] and modularity in KINDS["excess"], "a weight is of no kind")
    numbers = dict.fromkeys(statement["counts"], "count") | dict.fromkeys(reals, "real")
    scope = Scope(numbers, statement["weights"], lemmas)
    case = Case(Order(map(terms.var, statement["partitions"])), scope)
    hypothesis, claims = formulas_of(statement)
    goals = [Term("or", Term("not", hypothesis), claim) for claim in claims]
    return [Task(with_list(case, goal), goal) for goal in goals]


def in_words(statement: Any) -> str:
    """The statement, as the checker reads it."""
    ranges = ["every n >= 1"]
    if names := statement["partitions"]:
        ranges.append(f"all partitions {', '.join(names)} of n items")
    if names := statement["counts"]:
        ranges.append(f"all whole numbers {', '.join(names)} >= 0")
    if names := statement.get("reals"):
        ranges.append(f"all real numbers {', '.join(names)}")
    hypothesis, claims = formulas_of(statement, keep_measures=True)
    if not set(terms.walk(Term("and", hypothesis, *claims))).isdisjoint(terms.OF_THE_LIST):
        ranges.append("every list of one or more members, which are partitions of n items")
    for f, (order, modularity) in statement["weights"].items():
        ranges.append(f"every symmetric, strictly order-{order}, {modularity} weight {f}")
    given = parse(statement["hypothesis"]).text
    lines = [f"For {' and '.join(ranges)}{'' if given == 'True' else f' with {given}'}:"]
    lines += [f"  {parse(claim)}" for claim in statement["claims"]]
    lines += [f"where {name} = {parse(text)}" for name, text in statement["definitions"]]
    return "\n".join(lines)
