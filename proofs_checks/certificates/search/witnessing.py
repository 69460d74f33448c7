"""Bringing in a witness for each maximum that has to be bounded from above."""

from itertools import count

from exact.terms import MAXIMA, Term, var, walk
from proofs_checks.certificates.checker.meaning import Case
from proofs_checks.certificates.checker.witnesses import with_witness
from proofs_checks.certificates.search.cases import Branch
from proofs_checks.certificates.search.constraints import Step
from proofs_checks.certificates.search.maxima import witnesses_of


def witnessing(branch: Branch) -> list[Step] | None:
    """Go on with a witness for each maximum that is supposed to be large."""
    case = branch.case
    attained = witnesses_of(case)
    large = {
        atom
        for x in branch.supposed
        for monomial, c in x.polynomial.terms.items()
        for atom in monomial
        if atom.op in MAXIMA and (c > 0 or x.relation == "==") and atom not in attained
    }
    if case.member is not None or not large:
        return None
    taken = []
    for maximum in sorted(large):
        step, case = witnessed(branch.case, branch.goal, maximum)
        taken.append((branch, step))
        branch = branch.within(case)
    return branch.proof_after(*taken)


def witnessed(case: Case, goal: Term, maximum: Term) -> tuple[Step, Case]:
    """The step that names a witness, and the case after it."""
    used = {x.text for x in (*case.order.variables, *walk(goal)) if not x.parts}
    name = next(name for k in count(1) if (name := f"u{k}") not in used)
    after = with_witness(case, goal, var(name), maximum)
    # The tactics aim at the latest supposition, which is not what the witness has brought.
    after.known = {
        x: signs for x, signs in after.known.items() if x not in case.known
    } | after.known
    return {"witness": name, "of": maximum.text}, after
