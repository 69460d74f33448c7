"""A certificate in words. The steps are replayed, so that each is told as the checker saw it."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby
from typing import Any, TypeAlias

from exact.terms import Term
from proofs_checks.certificates.checker.algebra import Polynomial
from proofs_checks.certificates.checker.copies import inequality_from_copies
from proofs_checks.certificates.checker.every_n import in_words, tasks_in
from proofs_checks.certificates.checker.facts import arguments_of, instance
from proofs_checks.certificates.checker.knowledge import SIGNS, NoValue, Undecided
from proofs_checks.certificates.checker.language import InvalidCertificate, parse
from proofs_checks.certificates.checker.meaning import Case
from proofs_checks.certificates.checker.steps import (
    Task,
    each_term,
    opposite,
    with_distance,
    with_fact,
    with_lemma,
    with_sum,
)

_Names: TypeAlias = dict[Polynomial, str]
"""The polynomials of the facts in use, each with its short name if it has one."""

_SYMBOLS = {" & ": "∧", " | ": "∨", "<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "*": "·", "-": "−"}
_NAMES = {"entropy": "H", "top": "⊤", "bottom": "⊥", "pi": "π"}
_ROUTES = {"meet": "by the meet", "join": "by the join", "lighter": "by the meet or the join"}
_LEGENDS = {
    "N(": "N(p ¬q) is the number of pairs that p joins and q does not; N₃ counts triples, and N₁ "
    "the items so placed with the one at hand.",
    "I(": "I(p;q|r) and H(p|q) are conditional informations and entropies, which are not negative.",
}


def proof_lines(document: Any) -> list[str]:
    """The statement and its proof, a step on each line."""
    lines = [_typeset(line) for line in in_words(document["statement"]).splitlines()]
    for lemma in document.get("lemmas", []):
        lines += ["Lemma.", *_indented(proof_lines(lemma))]
    tasks = tasks_in(document)
    steps: list[str] = []
    for place, (task, proof) in enumerate(zip(tasks, document["proofs"], strict=True), 1):
        told = list(_told(task, proof, {}))
        steps += [f"Claim {place}:", *_indented(told)] if tasks[1:] else told
    text = "".join(steps).replace("N₁(", "N(").replace("N₃(", "N(")
    text += "I(" if re.search(r"H\([^ ]*\|", text) else ""
    return [*lines, "Proof.", *steps, *(words for sign, words in _LEGENDS.items() if sign in text)]


def _indented(lines: Any) -> list[str]:
    return [f"  {line}" for line in lines]


def _told(task: Task, steps: list[Any], names: _Names) -> Iterator[str]:
    case, names = task.case, dict(names)
    for step in steps:
        if "absurd" in step:
            left, _, right = (said := _identity(case, step["absurd"], names)).partition(" = ")
            yield "That is impossible." if left == right else f"But {said}, a contradiction."
            return
        if "lemma" in step:
            values = ", ".join(f"{name} := {text}" for name, text in step["of"].items())
            yield _typeset(f"Apply lemma {step['lemma'] + 1} with {values}.")
            inner = with_lemma(Task(case, task.goal), step["lemma"], step["of"])
            yield from _told(inner, step["proof"], names)
            return
        if "copies" in step:
            inequality = inequality_from_copies(case, step)
            yield f"By the copy lemma, {_typeset(repr(_difference(case, inequality)))} ≥ 0."
            case = case.assuming(inequality)
        elif "fact" in step:
            case, lines = _fact(case, step, names)
            yield from lines
        elif "suppose" in step:
            condition = parse(step["suppose"])
            yield from _supposition(
                Task(case, task.goal), condition, step, step is steps[-1], names
            )
            case = case.assuming(opposite(condition))
        elif "sum" in step:
            total, given = parse(step["sum"]), list(map(parse, step["given"]))
            yield _typeset(f"{total} {step['is']} 0, since that is so of each term:")
            yield from _indented(
                _told(each_term(case, total, step["is"], given), step["proof"], {})
            )
            case = with_sum(case, total, step["is"])
        else:
            weight = parse(step["distance"])
            tasks, case = with_distance(case, weight, step["order"], step["route"])
            yield from _distance(tasks, step, case.distances[weight])
    if case.is_absurd:
        yield "That is impossible."
    else:
        yield "The claim follows." if steps else "The claim holds by direct calculation."


def _fact(case: Case, step: Any, names: _Names) -> tuple[Case, list[str]]:
    """The case with a fact, which is either stated or given a short name."""
    arguments = arguments_of(step["fact"], step["of"])
    conclusion, short = instance(step["fact"], arguments)[1], _short_name(step["fact"], step["of"])
    difference = _difference(case, conclusion)
    names[difference.scaled(-1) if conclusion.op in ("lt", "le") else difference] = short
    lines = [] if short else [f"{_typeset(conclusion.text)}  [{step['fact']}]"]
    return with_fact(case, step["fact"], arguments), lines


def _supposition(
    task: Task, condition: Term, step: Any, is_last: bool, names: _Names
) -> Iterator[str]:
    case, otherwise = task.case.assuming(condition), _typeset(opposite(condition).text)
    *facts, last = step["proof"] or [{}]
    if "absurd" in last and all(_holds_already(task.case, x) for x in facts):  # A lemma.
        names = dict(names)
        for fact in facts:
            case, lines = _fact(case, fact, names)
            yield from lines
        side = _difference(case, condition) if condition.op in ("lt", "le", "gt", "ge") else None
        side = side.scaled(-1) if side and condition.op in ("gt", "ge") else side
        said = _identity(case, last["absurd"], names, side)
        left, _, right = said.partition(" = ")
        if left == right and not is_last:
            yield f"So {otherwise}."
        elif side and said.startswith(own := f"{_typeset(repr(side))} = "):
            words = f"The difference is {said.removeprefix(own)}" if is_last else said
            sign = "positive" if condition.op in ("le", "ge") else "not negative"
            yield f"{words}, which is {sign}."
        else:
            yield f"So {otherwise}, since otherwise the two sides of {said} differ in sign."
    elif not step["proof"]:
        reason = "is impossible" if case.is_absurd else "is immediate"
        yield f"Let {otherwise}, as the other case {reason}."
    else:
        yield f"If {_typeset(condition.text)}:"
        yield from _indented(_told(Task(case, task.goal), step["proof"], names))
        yield f"Now let {otherwise}."


def _holds_already(case: Case, step: Any) -> bool:
    """Whether a step is a fact that can be stated without the supposition that it follows."""
    if "fact" not in step:
        return False
    try:
        with_fact(case, step["fact"], arguments_of(step["fact"], step["of"]))
    except (InvalidCertificate, NoValue, Undecided):
        return False
    return True


def _distance(tasks: list[Task], step: Any, form: Term) -> Iterator[str]:
    closed = re.sub(r"^1\*", "", form.text).replace("(-1)*", "-")
    yield _typeset(f"Under the weight {step['distance']}, the path distance is D(P, Q) = {closed}.")
    yield f"  D(P, P) = 0, and two chains {_ROUTES[step['route']]} weigh D. Let R cover Q."
    goals = (
        f"The weight is strictly order-{step['order']}:",
        "D(P, R) − D(P, Q) is at most the weight of the edge QR:",
        "So is D(P, Q) − D(P, R), and hence no path is lighter than D:",
    )
    for goal, task, proof in zip(goals, tasks, step["proofs"], strict=True):
        yield from _indented([goal, *_indented(_told(task, proof, {}))])


def _difference(case: Case, comparison: Term) -> Polynomial:
    return (case(comparison.args[0]) - case(comparison.args[1])).expanded


def _short_name(fact: str, arguments: list[str]) -> str:
    if fact == "information":
        s, t, given = map(_typeset, arguments)
        condition = "" if given == "⊤" else "|" + given.replace("∧", ",")
        return f"H({s}{condition})" if s == t else f"I({s};{t}{condition})"
    if fact == "pattern":
        k, joining, *others = map(_typeset, arguments)
        index = "" if k == "2" else k.translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
        marks = [joining] * (joining != "⊤" or not others) + [
            f"¬{x}" if x.isalnum() else f"¬({x})" for x in others
        ]
        return f"N{index}({' '.join(marks)})"
    return ""


def _identity(case: Case, terms: list[Any], names: _Names, side: Polynomial | None = None) -> str:
    """Terms that add up to 0, solved for the latest supposition, or for `side` if it is one."""
    ages = {polynomial: age for age, polynomial in enumerate(case.known)}
    rows = []
    equations: dict[str, None] = {}
    for term in terms:
        values = {text: case(parse(text)) for text in term["factors"]}
        factors = [values[text].expanded for text in term["factors"]]
        if zeros := [x.expanded for x in values.values() if case.signs(x) == SIGNS["=="]]:
            equations[names.get(zeros[0]) or _typeset(repr(zeros[0]))] = None
            continue
        age = max((ages.get(x.primitive[1], -1) for x in factors if x not in names), default=-1)
        rows.append((age, Fraction(term["multiplier"]), factors))
    is_side = [
        bool(side) and [x.primitive[1] for x in row[2]] == [side and side.primitive[1]]
        for row in rows
    ]
    _, unit, factors = rows.pop(max(range(len(rows)), key=lambda j: (is_side[j], rows[j][0])))
    if side and any(is_side):
        left, unit = _typeset(repr(side)), -unit * factors[0].primitive[0] / side.primitive[0]
    else:
        left = _sum([(Fraction(-1), factors)], names)
    right = _sum([(multiplier / unit, factors) for _, multiplier, factors in rows], names)
    return f"{left} = {right}" + (f" (as {' = '.join(equations)} = 0)" if equations else "")


def _sum(terms: list[tuple[Fraction, list[Polynomial]]], names: _Names) -> str:
    written = []
    for c, factors in terms:
        shown = [str(abs(c))] * (abs(c) != 1 or not factors)
        for factor, copies in groupby(factors):
            is_bare = factor.atom or (c == 1 and len(terms) == len(factors) == 1)
            text = names.get(factor) or _typeset(repr(factor) if is_bare else f"({factor})")
            shown.append(text + _typeset(f"**{k}" if (k := len(list(copies))) > 1 else ""))
        written.append("−" * (c < 0) + "·".join(shown))
    return " + ".join(written) or "0"


def _typeset(text: str) -> str:
    """The checker's language with the usual signs.

    >>> _typeset("(n)**2 + (pairs(p))**2 + pairs(q)**2")
    'n² + pairs(p)² + pairs(q)²'
    """
    term = r"((?:[^(),]|\((?:[^()]|\([^()]*\))*\))+)"
    for call, sign in ("not same", "≠"), ("same", "="), ("not refines", "≰"), ("refines", "≤"):
        text = re.sub(rf"\b{call}\({term}, {term}\)", rf"\1 {sign} \2", text)
    # A name or a call needs no brackets under a power, but a call keeps its own.
    text = re.sub(r"(?<!\w)\((\w+(?:\([^()]*\))?)\)\*\*", r"\1**", text)
    text = re.sub(
        r"\*\*(\d+)", lambda k: k[1].translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")), text
    )
    text = re.sub(r"\w+", lambda word: _NAMES.get(word[0], word[0]), text.replace("**", "^"))
    for plain, symbol in _SYMBOLS.items():
        text = text.replace(plain, symbol)
    return text.replace("order−", "order-")
