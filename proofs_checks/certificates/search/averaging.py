"""Refuting a case about any number of members, from one member or one pair in hand."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import inf

from exact.terms import (
    ALL_JOIN,
    ALL_MEET,
    MEMBER_COUNT,
    MEMBER_FOLDS,
    ZERO,
    Term,
    negative,
    substitute,
    walk,
)
from proofs_checks.certificates.checker.algebra import Polynomial, Product, normal_form
from proofs_checks.certificates.checker.language import fill
from proofs_checks.certificates.checker.meaning import Case
from proofs_checks.certificates.checker.members import (
    attaining,
    for_each,
    induction,
    is_count,
    with_shown,
)
from proofs_checks.certificates.checker.steps import Task, opposite
from proofs_checks.certificates.search.cases import NO_PROOF, Branch, Tactics
from proofs_checks.certificates.search.constraints import Constraint, Step, compared
from proofs_checks.certificates.search.instances import all_atoms
from proofs_checks.certificates.search.using import proof_using

_MOST_IN_HAND = 4


def averaging(branch: Branch) -> list[Step] | None:
    """Learn one more thing that holds member by member, and go on."""
    case, atoms = branch.case, all_atoms(branch.case.known)
    if MEMBER_COUNT not in atoms or case.member is not None or len(case.members) >= _MOST_IN_HAND:
        return None
    if steps := _by_induction(branch):
        return steps
    folds = [atom for atom in atoms if atom.op in MEMBER_FOLDS]
    given = [fold for fold in folds if _bounds_its_terms(branch, fold)]
    tried = []
    for shown, width in ((x, k) for x in _candidates(branch, folds) for k in _widths(x, given)):
        usable = [fold for fold in given if fold.op != "over_pairs" or width == 2]
        if shown.op == "ge" and shown.args[0] in folds:
            usable = [fold for fold in usable if is_count(fold) and fold is not shown.args[0]]
        if (key := (shown, width, *usable)) in branch.done or key in tried or shown in branch.done:
            continue
        tried.append(key)
        texts = [fold.text for fold in usable]
        try:
            if shown.op == "least":
                inner, goal = attaining(case, branch.goal, shown, usable)
                steps = replace(branch.within(inner, *tried), goal=goal).proof()
                return [{"attains": shown.text, "given": texts, "proof": steps}]
            steps = _of_a_share(branch, *for_each(case, branch.goal, width, shown, usable))
        except NO_PROOF:
            continue
        step = {"members": width, "shows": shown.text, "given": texts, "proof": steps}
        after = with_shown(case, width, shown)
        learnt = [("shown", x) for x in after.known if x not in case.known]
        return branch.within(after, shown, *tried, *learnt).proof_after((branch, step))
    return None


def _by_induction(branch: Branch) -> list[Step] | None:
    """The meet or the join of all is built up one member at a time."""
    for x in _to_refute(branch)[:1]:
        shown = opposite(compared(x.polynomial, x.relation))
        if x.relation not in (">", ">=") or not _ops(shown) & {"all_meet", "all_join"}:
            continue
        tactics = Tactics(branch.tactics.plain)
        with suppress(*NO_PROOF):
            tasks = induction(branch.case, shown)
            proofs = [
                replace(branch.within(case), goal=goal, tactics=tactics).proof()
                for case, goal in tasks
            ]
            return [{"induction": shown.text, "proofs": proofs}]
    return None


def _of_a_share(branch: Branch, case: Case, goal: Term) -> list[Step]:
    tactics = branch.tactics._replace(on_members=(), dear=())
    if case.scope.lemmas:
        return proof_using(Task(case, goal), tactics, branch.instances)
    inner = replace(branch.within(case), goal=goal, tactics=tactics)
    outer = (x.content for x in inner.supposed if _sums_in(x.polynomial))
    return inner.within(case, *outer).proof()


def _to_refute(branch: Branch) -> list[Constraint]:
    """What was supposed and not shown here, the latest first."""
    return [x for x in branch.supposed if ("shown", x.polynomial.primitive[1]) not in branch.done]


def _ops(term: Term) -> set[str]:
    return {part.op for part in walk(term)}


def _sums_in(polynomial: Polynomial) -> bool:
    return any(atom.op in ("over_members", "over_pairs") for atom in polynomial.atoms)


def _bounds_its_terms(branch: Branch, fold: Term) -> bool:
    if is_count(fold):  # Its terms are worth their cases only if it leaves them no room.
        return branch.supposing(compared(fold, ">")).plain_refutation is not None
    return fold.op == "least" or fold in branch.case.unsigned_folds


def _widths(shown: Term, given: list[Term]) -> list[int]:
    """A sum over pairs needs two members, and so may one that holds or multiplies another."""
    if shown.op == "least":
        return [1]
    if "over_pairs" in _ops(shown):
        return [2]
    for part in walk(shown):
        sums = sum("over_members" in _ops(x) for x in part.parts)
        if sums >= {"mul": 2, "pow": 1, "over_members": 1}.get(part.op, inf):
            return [1, 2] if "least" in _ops(shown) else [2, 1]
    return [1, 2] if any(fold.op == "over_pairs" for fold in given) else [1]


def _candidates(branch: Branch, folds: list[Term]) -> Iterator[Term]:
    """Conditions to show, and minima to attain."""
    order = branch.case.order
    for part in walk(branch.goal):
        for low, high in (part.args, part.args[::-1]) if part.op in ("refines", "same") else ():
            is_closed = all(x in order.variables for x in walk(part) if x.op.startswith("member"))
            if is_closed and (high is ALL_MEET or low is ALL_JOIN):
                yield from [] if order.is_below(low, high) else [Term("refines", low, high)]
    for x in _to_refute(branch):
        if x.relation != "!=" and x.polynomial.atoms.intersection(folds):
            for polynomial in (x.polynomial, x.polynomial.scaled(-1))[: 1 + (x.relation == "==")]:
                yield from _against(polynomial, x.relation == ">")
    yield from (compared(fold, ">=") for fold in folds if fold.op != "least")
    yield compared(ZERO, ">")  # There is a member, and that may be enough.


def _against(positive: Polynomial, is_strict: bool) -> Iterator[Term]:
    """What would refute that a polynomial is positive, or not negative."""
    least = {x: c for m, c in sorted(positive.terms.items()) for x in m if x.op == "least"}
    yield from (x for x, c in least.items() if c < 0)
    # A minimum is at most the mean.
    sums = {x: Term("over_members", *x.args) for x, c in least.items() if c > 0}
    if _sums_in(positive) and not any("over_members" in _ops(x) for x in sums):
        yield compared(positive.scaled(-1), ">=" if is_strict else ">")
    for x, total in sums.items():
        yield fill("s - member_count*x >= 0", s=total, x=x)
    if sums:
        means = {x: Term("div", total, MEMBER_COUNT) for x, total in sums.items()}
        value = normal_form(negative(substitute(positive.term, means)))
        value *= Product(1, {f: -k for f, k in value.powers.items() if k < 0})
        yield compared(value.expanded, ">=" if is_strict else ">")
