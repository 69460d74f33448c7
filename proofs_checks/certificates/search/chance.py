"""The sign of a mean under chance, from the sign of its term on each relabelling."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, permutations, product

from exact.budget import Budget, Exhausted
from exact.terms import FIXED, SHUFFLED, Term, negative, substitute, walk
from proofs_checks.certificates.checker.algebra import Monomial, Polynomial, Rational
from proofs_checks.certificates.checker.chance import sides_in, swapped
from proofs_checks.certificates.checker.facts import instance
from proofs_checks.certificates.checker.knowledge import SIGNS
from proofs_checks.certificates.checker.steps import each_relabelling, with_fact
from proofs_checks.certificates.search.cases import NO_PROOF, Branch, Tactics
from proofs_checks.certificates.search.constraints import Step, compared
from proofs_checks.certificates.search.instances import Instances, all_atoms, families
from proofs_checks.certificates.search.jensen import tangent_of_logarithms, tangents_of_mean
from proofs_checks.certificates.search.termwise import cleared

_STEPS_FOR_A_MEAN = 400_000
"""Most means that are tried have no sign, so each gets little work."""
_STRICT = "mean entropy above strict", "mean entropy below strict"


def over_relabellings(branch: Branch, tactics: Tactics) -> list[Step] | None:
    """Learn the sign of one more mean, and go on. The `tactics` are for one relabelling."""
    case, tried = branch.case, []
    outer = frozenset(x.content for x in branch.supposed if _means_in(x.polynomial))
    for candidate, relation in _candidates(branch):
        if (key := (candidate, relation, case.order)) in branch.done or key in tried:
            continue
        tried.append(key)
        try:
            total = cleared(case, candidate) if candidate.op == "mean" else candidate
            if case.signs(case(total)) <= SIGNS[relation]:
                continue
            task = each_relabelling(case, total, relation)
            with branch.budget.enclosing():
                instances = Instances(Budget(_STEPS_FOR_A_MEAN))
            steps = Branch(*task, instances, tactics, outer).proof()
        except (*NO_PROOF, Exhausted):
            if branch.budget.is_exhausted:
                raise
            continue
        rest = branch.within(case.assuming(compared(total, relation)), *tried)
        return rest.proof_after((branch, {"mean": total.text, "is": relation, "proof": steps}))
    return None


def trivial_sides(branch: Branch) -> list[Step] | None:
    """Ask for the premises under which the bounds on a mean entropy are strict."""
    for x in (x for x in branch.supposed if x.relation in ("==", ">=")):
        for mean in (mean for mean in _means_in(x.polynomial) if mean.args[2].op == "entropy"):
            for fact, pair in product(_STRICT, permutations(mean.args[:2])):
                branch.case.truth(instance(fact, pair)[0])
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
    """Means whose sign would refute a supposition, and tangents."""
    supposed = [x for x in branch.supposed if x.relation != "!="]
    for x in sorted(supposed, key=lambda x: len(x.text)):
        for side in [x.polynomial, x.polynomial.scaled(-1)][: 1 + (x.relation == "==")]:
            if not (means := _as_means(side)):
                continue
            against = [Term("mean", s, t, negative(term.term)) for s, t, term in means]
            total = Term("add", *against) if against[1:] else against[0]
            yield total, ">=" if x.relation == ">" else ">"
            (s, t, term), *others = means
            is_mixed = any(atom.op != "entropy" for atom in term.atoms)
            if is_mixed and not others and (tangent := tangent_of_logarithms(term)):
                # The relabelling at hand sets its own blocks beside the cells.
                own = {Term("block", t): Term("block", SHUFFLED)}
                own[Term("block", s)] = Term("block", FIXED)
                yield Term("mean", s, t, substitute(tangent, own)), ">="
    written = (x for x in walk(branch.goal) if x.op == "mean" and not sides_in(x))
    yield from ((x, ">=") for mean in written for x in tangents_of_mean(mean))


def _as_means(polynomial: Polynomial) -> list[tuple[Term, Term, Polynomial]]:
    """A polynomial as a sum of means that relabel one partition, if it is linear in such."""
    means = _means_in(polynomial)
    is_linear = all(sum(atom in means for atom in m) < 2 for m in polynomial.terms)
    shared = [t for x in means[:1] for t in x.args[1::-1] if all(t in y.args for y in means)]
    if not is_linear or not shared:
        return []
    found: dict[Term, dict[Monomial, Rational]] = defaultdict(dict)
    for monomial, c in polynomial.terms.items():
        mean = next((atom for atom in monomial if atom in means), means[0])
        s, t, body = mean.args
        if t is not shared[0]:
            s, body = t, swapped(body)
        found[s][tuple(sorted(body if atom is mean else atom for atom in monomial))] = c
    return [(s, shared[0], Polynomial(listed)) for s, listed in found.items()]
