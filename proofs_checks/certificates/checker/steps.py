"""The steps of which a proof is made.

A proof of a goal in a case is a list of steps, each of which narrows the case or adds to what is
known in it. After the last, the case must be impossible, or the goal must come out true.
"""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from . import terms
from .algebra import ONE, Polynomial, Rational
from .chance import taken_apart, term_at
from .copies import inequality_from_copies
from .definitions import is_closed
from .expansion import in_variables
from .facts import LEMMAS, arguments_of, instance, parameters_of
from .knowledge import SIGNS, NoValue, Signs, Undecided, signs_of_product
from .language import InvalidCertificate, fill, parse, require
from .lemmas import instance_of
from .meaning import KINDS, Case, P, Q, Scope
from .members import attaining, for_each, induction, with_shown
from .order import Order
from .subsets import is_never_negative
from .sums import plainest
from .terms import Term
from .witnesses import with_witness
from .work import metered, spend

LEMMA_PROOFS = Path(__file__).with_name("lemmas.json")
ROUTES = {
    "meet": "sign*(FP + FQ - 2*Fmeet)",
    "join": "sign*(2*Fjoin - FP - FQ)",
    "lighter": "min(sign*(FP + FQ - 2*Fmeet), sign*(2*Fjoin - FP - FQ))",
}
"""The weight of two chains from P to Q, where `sign` is 1 if the weight F rises, and else −1."""
_OPPOSITES = {"lt": "ge", "le": "gt", "eq": "ne", "ge": "lt", "gt": "le", "ne": "eq"}
_SUM_SIGNS = {">=": "ge", ">": "gt"}


class Task(NamedTuple):
    """Something to prove."""

    case: Case
    goal: Term


def check_proof(task: Task, steps: Any) -> None:
    """Raise InvalidCertificate unless the steps prove the goal."""
    case, goal = task
    require(type(steps) is list, "a proof is a list of steps")
    try:
        for step in steps:
            case = after(Task(case, goal), step)
        require(case.is_absurd or case.truth(goal), "a case is left in which the claim is false")
    except Undecided as question:
        raise InvalidCertificate(f"the proof does not settle {question.subject}") from None
    except NoValue:
        raise InvalidCertificate("a case is left in which an operation has no value") from None


def after(task: Task, step: Any) -> Case:
    """Check one step, and give the case that remains."""
    case = task.case
    spend(50)
    match step:
        case {"suppose": text, "proof": steps}:
            condition = parse(text, "truth")
            check_proof(Task(case.assuming(condition), task.goal), steps)
            return case.assuming(opposite(condition))
        case {"fact": fact, "of": list(texts)}:
            return with_fact(case, fact, arguments_of(fact, texts))
        case {"sum": text, "is": relation, "given": list(given), "proof": steps}:
            total, *others = (parse(each, "number") for each in (text, *given))
            check_proof(each_term(case, total, relation, others), steps)
            return with_sum(case, total, relation)
        case {"mean": text, "is": relation, "proof": steps}:
            total, at = parse(text, "number"), parse(step.get("at", "0"), "number")
            check_proof(each_relabelling(case, total, relation, at), steps)
            return case.assuming(Term(_SUM_SIGNS[relation], total, terms.ZERO))
        case {"distance": text, "order": order, "route": route, "proofs": proofs}:
            tasks, case = with_distance(case, parse(text, "number"), order, route)
            for each, steps in zip(tasks, proofs, strict=True):
                check_proof(each, steps)
            return case
        case {"lemma": int(place), "of": dict(texts), "proof": steps}:
            check_proof(with_lemma(task, place, texts), steps)
            return _closed(case)
        case {"witness": name, "of": text}:
            return with_witness(case, task.goal, parse(name, "partition"), parse(text, "number"))
        case {"members": width, "shows": text, "given": list(given), "proof": steps}:
            shown, folds = parse(text, "truth"), [parse(each, "number") for each in given]
            check_proof(Task(*for_each(case, task.goal, width, shown, folds)), steps)
            return with_shown(case, width, shown)
        case {"induction": text, "proofs": proofs}:
            shown = parse(text, "truth")
            for start, steps in zip(induction(case, shown), proofs, strict=True):
                check_proof(Task(*start), steps)
            return case.assuming(shown)
        case {"attains": text, "given": list(given), "proof": steps}:
            least, *folds = (parse(each, "number") for each in (text, *given))
            check_proof(Task(*attaining(case, task.goal, least, folds)), steps)
            return _closed(case)
        case {"copies": _}:
            return case.assuming(inequality_from_copies(case, step))
        case {"absurd": list(summands)}:
            rest = _positive_sum(case, summands)
            require(not rest.terms, "the terms of a contradiction do not add up to 0")
            return _closed(case)
        case {"expand": list(), "in": list()}:
            is_cancelled = all(multiplier > 0 for multiplier in _left_out(case, step).values())
            require(is_cancelled, "an expansion has a term of the wrong sign")
            return _closed(case)
        case {"subsets": text}:
            return with_subsets(case, parse(text, "number"))
    raise InvalidCertificate("a step is of no known kind")


def opposite(condition: Term) -> Term:
    """The negation."""
    if condition.op in _OPPOSITES:
        return Term(_OPPOSITES[condition.op], *condition.args)
    return condition.args[0] if condition.op == "not" else Term("not", condition)


def with_fact(case: Case, fact: str, arguments: Sequence[Term]) -> Case:
    """The case with the conclusion of a fact, whose premise must be known."""
    premise, conclusion = instance(fact, arguments)
    require(case.truth(premise), f"the premise of the fact {fact!r} is false")
    case.cited.add(fact)
    return case.assuming(conclusion)


def with_lemma(task: Task, place: int, texts: Mapping[str, str]) -> Task:
    """The goal, which now need only hold where an instance of a lemma does."""
    formula = instance_of(task.case.scope.lemmas[place], task.case, texts)
    return Task(task.case, Term("or", Term("not", formula), task.goal))


def lemma_task(name: str) -> Task:
    """That a lemma holds for all values of its parameters."""
    parameters = parameters_of(name)
    scope = Scope({x.text: "real" for x in parameters if x.sort == "number"}, {})
    case = Case(Order(x for x in parameters if x.sort == "partition"), scope)
    premise, conclusion = instance(name, parameters)
    return Task(case, Term("or", Term("not", premise), conclusion))


def axioms_behind(facts: Iterable[str]) -> set[str]:
    """The axioms among these facts, and those that the lemmas among them rest on."""
    return set().union(*(_check_lemma(fact) if fact in LEMMAS else [fact] for fact in facts))


@cache
def _check_lemma(name: str) -> set[str]:
    """A lemma that rested on itself would be checked without end, and so be rejected."""
    task = lemma_task(name)
    with metered(lambda steps: None):  # This work is the same whatever the certificate.
        check_proof(task, json.loads(LEMMA_PROOFS.read_bytes())[name])
    return axioms_behind(task.case.cited)


def each_term(case: Case, total: Term, relation: str, given: Sequence[Term]) -> Task:
    """That any one term of a sum is >= 0, or > 0. No term of a `given` sum exceeds that sum."""
    require(case.member is None and total.op in terms.SUMS, "the terms of no sum can be taken here")
    *place, body = (total := plainest(total)).args
    require(relation == ">=" or (relation == ">" and not place), f"no sum is shown {relation} 0")
    goal = Term(_SUM_SIGNS[relation], body, terms.ZERO)
    require(all(other.op in terms.SUMS for other in given), "what is given is no sum")
    for other in map(plainest, given):
        is_alike = other in case.unsigned_sums and list(other.args[:-1]) == place
        require(is_alike, "a given sum is not known to have no negative term here")
        goal = Term("or", Term("gt", other.args[-1], other), goal)
    inner = case.copy()
    inner.member = total
    return Task(inner, goal)


def with_sum(case: Case, total: Term, relation: str) -> Case:
    """The case once `each_term` is proved."""
    case = case.assuming(Term(_SUM_SIGNS[relation], total, terms.ZERO))
    case.unsigned_sums += (plainest(total),)
    return case


def each_relabelling(case: Case, total: Term, relation: str, at: Term = terms.ZERO) -> Task:
    """That no term of a mean is negative, or of a sum of means that relabel the same partition.

    The relabelling is a new partition of the same shape. For ">", a term must also be positive:
    the observed one, or each one where `at` reaches its own mean, as it does somewhere.
    """
    means = [taken_apart(case, x) for x in (total.args if total.op == "add" else [total])]
    s, t, _ = means[0]
    require(all(mean[1] is t for mean in means), "the means relabel different partitions")
    require(case.member is None, "a mean is taken within a sum")
    fresh = next(case.new_names("relabelled", len(case.order.variables)))
    inner = case.with_partitions(fresh)
    goal = fill("x >= 0", x=(x := term_at(means, fresh)))
    if relation != ">=":
        require(relation == ">", f"no mean is shown {relation} 0")
        y, usual = term_at(means, t), Term("mean", s, t, at)
        z = term_at([taken_apart(case, usual)], fresh)
        goal = fill("x >= 0 and (x > 0 or y > 0 or z < usual)", x=x, y=y, z=z, usual=usual)
    return Task(inner.assuming(fill("mismatch(s, t) == 0", s=fresh, t=t)), goal)


def with_distance(case: Case, weight: Term, order: str, route: str) -> tuple[list[Task], Case]:
    """What makes a route a lightest path under a weight, and the case once that is proved.

    If the weight is strictly monotone, each chain weighs the difference between its ends, so the
    route is a path of weight D. D is 0 from P to P. If no edge changes D by more than the edge's
    weight, no path is lighter. The weight is an expression in `_`.
    """
    is_own = is_closed(weight, [terms.WEIGHED, *(Term("kind", f) for f in case.scope.weights)])
    require(is_own, "a weight depends on more than its partition")

    def f(partition: str) -> Term:
        return terms.instantiate(weight, {terms.WEIGHED: parse(partition, "partition")})

    sign, R = terms.number(KINDS["rise"][order]), terms.var("R")
    form = fill(ROUTES[route], sign=sign, FP=f("P"), FQ=f("Q"), Fmeet=f("P & Q"), Fjoin=f("P | Q"))
    values = {"edge": fill("sign*(y - x)", sign=sign, x=f("Q"), y=f("R")), "here": form}
    values["there"] = terms.substitute(form, {Q: R})
    # An edge is a pair Q < R with one block fewer in R.
    edge = Case(Order([P, Q, R], [(Q, R)]), Scope({}, case.scope.weights), case.cited)
    edge = edge.assuming(parse("not same(Q, R)")).assuming(parse("blocks(Q) == blocks(R) + 1"))
    goals = "edge > 0", "there - here <= edge", "here - there <= edge"
    known = case.copy()
    known.distances = {**case.distances, weight: form}
    return [Task(edge, fill(goal, **values)) for goal in goals], known


def with_subsets(case: Case, value: Term) -> Case:
    """The case in which a polynomial is not negative, as no set of items takes away from it."""
    require(is_never_negative(case(value).expanded), "a set of items has a negative share")
    case.cited.add("subsets")
    return case.assuming(Term("ge", value, terms.ZERO))


def written_out(case: Case, step: Any) -> list[tuple[Rational, list[str]]]:
    """The terms that an `expand` step leaves out, each with its multiplier and its factors."""
    return [
        (multiplier, [text for text, k in zip(step["in"], powers, strict=True) for _ in range(k)])
        for powers, multiplier in sorted(_left_out(case, step).items(), reverse=True)
    ]


def _left_out(case: Case, step: Any) -> dict[tuple[int, ...], Rational]:
    """The products of variables that cancel a positive sum, but for those that are 0."""
    variables = [parse(text, "number") for text in step["in"]]
    signs = [_signs(case, x) for x in variables]
    require(all(x <= SIGNS[">="] for x in signs), "a variable of an expansion may be negative")
    zeros = [place for place, x in enumerate(signs) if x == SIGNS["=="]]
    total = _positive_sum(case, step["expand"]).scaled(-1)
    found = in_variables(total, [case(x).expanded for x in variables])
    return {m: c for m, c in found.items() if not any(m[j] for j in zeros)} if zeros else found


def _signs(case: Case, value: Term) -> Signs:
    return case.signs(case(value)) & case.signs_of_polynomial(case(value).expanded)


def _positive_sum(case: Case, summands: list[Any]) -> Polynomial:
    """The sum of terms of which none is negative and one is positive."""
    products, is_positive = [], False
    for summand in summands:
        multiplier = case.constant(parse(summand["multiplier"], "number"))
        require(type(summand["factors"]) is list, "the factors of a term are a list")
        factors = Counter(parse(text, "number") for text in summand["factors"])
        signs = signs_of_product(multiplier, [(_signs(case, x), k) for x, k in factors.items()])
        if not signs <= SIGNS[">="]:
            raise InvalidCertificate(f"{multiplier} times {list(factors)} may be negative")
        is_positive |= 0 not in signs
        products.append((multiplier, [case(x).expanded for x in factors.elements()]))
    require(is_positive, "no term of a contradiction is positive")
    return _expanded(products)


def _closed(case: Case) -> Case:
    """A case that needs no more proof."""
    case = case.copy()
    case.is_absurd = True
    return case


def _expanded(products: Sequence[tuple[Rational, list[Polynomial]]]) -> Polynomial:
    """A sum of products, by Horner's rule."""
    groups: dict[Polynomial, list[tuple[Rational, list[Polynomial]]]] = {}
    for multiplier, factors in products:
        if factors:
            groups.setdefault(factors[0], []).append((multiplier, factors[1:]))
    constant = ONE.scaled(sum(multiplier for multiplier, factors in products if not factors))
    return Polynomial.sum([constant, *(first * _expanded(rest) for first, rest in groups.items())])
