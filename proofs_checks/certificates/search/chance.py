"""The sign of a mean under chance, from the sign of its term on each relabelling."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from exact.terms import FIXED, SHUFFLED, Term, negative, substitute
from proofs_checks.certificates.checker.algebra import Polynomial
from proofs_checks.certificates.checker.facts import instance
from proofs_checks.certificates.checker.knowledge import SIGNS, NoValue, Undecided
from proofs_checks.certificates.checker.language import InvalidCertificate
from proofs_checks.certificates.checker.steps import each_relabelling, with_fact
from proofs_checks.certificates.search.cases import Branch, Stuck
from proofs_checks.certificates.search.constraints import Step, compared
from proofs_checks.certificates.search.instances import all_atoms, families
from proofs_checks.certificates.search.jensen import tangent_of_logarithms, tangents_of_mean
from proofs_checks.certificates.search.termwise import TACTICS_FOR_A_TERM, cleared


def over_relabellings(branch: Branch) -> list[Step] | None:
    """Learn the sign of one more mean, and go on."""
    case, tried = branch.case, []
    if case.member is not None or not any(x.op == "mean" for x in all_atoms(case.known)):
        return None
    tactics = branch.tactics[:TACTICS_FOR_A_TERM]
    outer = frozenset(x.content for x in branch.supposed if _means_in(x.polynomial))
    for candidate, relation in _candidates(branch):
        if (key := (candidate, relation, case.order)) in branch.done or key in tried:
            continue
        tried.append(key)
        try:
            total = cleared(case, candidate)
            if case.signs(case(total)) <= SIGNS[relation]:
                continue
            inner, goal = each_relabelling(case, total, relation)
            steps = replace(
                branch, case=inner, goal=goal, tactics=tactics, done=outer, points=[]
            ).proof()
        except (Stuck, Undecided, NoValue, InvalidCertificate):
            continue
        rest = branch.within(case.assuming(compared(total, relation)), *tried).proof()
        return branch.if_needed({"mean": total.text, "is": relation, "proof": steps}, rest)
    return None


def independence(branch: Branch) -> list[Step] | None:
    """Where two partitions are seen to share no information, their pairs multiply."""
    case, steps = branch.case, []
    found = families(all_atoms(case.known))
    if "independence" in branch.done or not {("entropy",), ("tuples", 2)} <= found.keys():
        return None
    rest = branch.within(case, "independence")
    for s, t in combinations(case.order.variables, 2):
        if case.order.simplest(Term("meet", s, t)) in set(found["tuples", 2]) - {s, t}:
            premise, _ = instance("independent pairs", [s, t])
            differs = rest.supposing(Term("lt", *premise.args))
            if (proof := differs.plain_refutation) is not None:
                steps.append({"suppose": differs.suppositions[-1].text, "proof": proof})
                steps.append({"fact": "information", "of": [s.text, t.text, "top"]})
                steps.append({"fact": "independent pairs", "of": [s.text, t.text]})
                rest = rest.within(
                    with_fact(rest.case.assuming(premise), "independent pairs", [s, t])
                )
    return steps + rest.proof() if steps else None


def _means_in(polynomial: Polynomial) -> list[Term]:
    return sorted(atom for atom in polynomial.atoms if atom.op == "mean")


def _candidates(branch: Branch) -> Iterator[tuple[Term, str]]:
    supposed = [x for x in branch.supposed if x.relation != "!=" and _means_in(x.polynomial)]
    for x in supposed:
        for side in [x.polynomial, x.polynomial.scaled(-1)][: 1 + (x.relation == "==")]:
            if (term := _under_one_mean(side)) is not None:
                s, t, _ = _means_in(side)[0].args
                yield Term("mean", s, t, negative(term.term)), ">=" if x.relation == ">" else ">"
                if tangent := tangent_of_logarithms(term):
                    # The relabelling at hand sets its own blocks beside the cells.
                    blocks = {Term("block", t): Term("block", SHUFFLED)}
                    blocks[Term("block", s)] = Term("block", FIXED)
                    yield Term("mean", s, t, substitute(tangent, blocks)), ">="
    for mean in (x for x in all_atoms(branch.case.known) if x.op == "mean"):
        yield from ((x, ">=") for x in (*tangents_of_mean(mean), mean))


def _under_one_mean(polynomial: Polynomial) -> Polynomial | None:
    """The term of which a polynomial is the mean, if it is linear in means of the same two."""
    means = _means_in(polynomial)
    is_linear = all(sum(atom in means for atom in m) < 2 for m in polynomial.terms)
    if not is_linear or len({mean.args[:2] for mean in means}) > 1:
        return None
    return Polynomial(
        {
            tuple(sorted(atom.args[2] if atom in means else atom for atom in monomial)): c
            for monomial, c in polynomial.terms.items()
        }
    )
