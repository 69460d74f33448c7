"""The sign of a sum over blocks or cells, from the sign of each of its terms."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import cast

from exact.terms import MAXIMA, SUMS, ZERO, N, Term, negative, walk
from exact.terms import ONE as UNIT
from proofs_checks.certificates.checker.algebra import Polynomial, Product
from proofs_checks.certificates.checker.chance import sides_in
from proofs_checks.certificates.checker.knowledge import SIGNS
from proofs_checks.certificates.checker.language import fill, parse
from proofs_checks.certificates.checker.meaning import Case
from proofs_checks.certificates.checker.steps import with_sum
from proofs_checks.certificates.checker.sums import plainest
from proofs_checks.certificates.search.cases import NO_PROOF, Branch
from proofs_checks.certificates.search.constraints import Step, compared, linear_refutation
from proofs_checks.certificates.search.jensen import tangent_of_logarithms, tangents_of_sum
from proofs_checks.certificates.search.maxima import as_sums
from proofs_checks.certificates.search.sum_bounds import comparing_sums, sum_step


def term_by_term(branch: Branch) -> list[Step] | None:
    """Learn the sign of one more sum, and go on."""
    case = branch.case
    if case.member is not None or not any(x.op in SUMS + MAXIMA for x in walk(branch.goal)):
        return None
    if not any(map(_is_about_sums, case.known)):  # Its sums are counts, on which there are facts.
        wide = branch.instances.constraints(case, is_wide=True)
        if steps := linear_refutation(wide, branch.budget):
            return steps
    vanishing = {
        x: steps
        for x in case.unsigned_sums
        if (steps := branch.supposing(compared(x, ">")).plain_refutation) is not None
    }
    aims, supposed = list(_aims(branch)), (x for x in branch.supposed if x.relation == ">")
    of_logs = [(x, ">=") for y in supposed if (x := tangent_of_logarithms(y.polynomial))]
    of_sums = [(x, ">=") for y in walk(branch.goal) for x in tangents_of_sum(y) if not sides_in(x)]
    # Of several bounds on a sum that are claimed with `or`, any one may be the true one.
    earlier = (
        x for x in branch.supposed[1:3] if x.relation == ">" and _is_about_sums(x.polynomial)
    )
    others = [(_against(branch, x.polynomial), ">=") for x in earlier]
    return (
        _one_more(branch, [*aims[:1], *others, *of_logs], vanishing)
        or comparing_sums(branch, _of_equations(branch), vanishing)
        or comparing_sums(branch, list(_plainly_cleared(case, of_sums)), vanishing)
        or _one_more(branch, [*of_sums, *aims[1:], *_as_written(branch)], vanishing)
    )


def _one_more(
    branch: Branch, candidates: list[tuple[Term, str]], vanishing: Collection[Term]
) -> list[Step] | None:
    case = branch.case
    tried = []
    for total, relation in candidates:
        given = [x for x in vanishing if x.args[:-1] == total.args[:-1]]
        key = total, relation, tuple(given), case.order
        if key in branch.done or key in tried or (relation == ">=" and total in case.unsigned_sums):
            continue
        tried.append(key)
        try:
            total = cleared(case, total)
            if case.signs(case(total)) == SIGNS[">"]:
                continue
            outer = (x.content for x in branch.supposed if _is_about_sums(x.polynomial))
            inner = replace(branch, done=frozenset(() if given else outer))
            step = sum_step(inner, total, relation, given)
        except NO_PROOF:
            continue
        return branch.within(with_sum(case, total, relation), *tried).proof_after((branch, step))
    return None


def cleared(case: Case, total: Term) -> Term:
    """A sum or a mean, times a positive number that leaves nothing to divide its value."""
    divisor = Product(1, {factor: -k for factor, k in case(total).powers.items() if k < 0})
    if not divisor.powers:
        return total
    factor = divisor if case.has_sign(divisor, ">") else -divisor
    return Term(total.op, *total.args[:-1], Term("mul", factor.term, total.args[-1]))


def _plainly_cleared(case: Case, candidates: list[tuple[Term, str]]) -> Iterator[Term]:
    for total, _ in candidates:
        with suppress(*NO_PROOF):
            yield plainest(cleared(case, total))


def _is_about_sums(polynomial: Polynomial) -> bool:
    return any(atom.op in SUMS + MAXIMA for atom in polynomial.atoms)


def _against(branch: Branch, positive: Polynomial) -> Term:
    return Term("over_items", _share(as_sums(branch.case, positive).scaled(-1)))


def _aims(branch: Branch) -> Iterator[tuple[Term, str]]:
    for x in branch.supposed[:1]:
        yield _against(branch, x.polynomial), ">="
        if x.relation != ">":
            yield _against(branch, x.polynomial), ">"


def _of_equations(branch: Branch) -> list[Term]:
    """An equation of pair counts may hold item by item."""
    equations = [x.polynomial for x in branch.supposed if x.relation == "=="]
    return [
        _against(branch, x.scaled(sign))
        for x in equations
        if all(atom.op == "pairs" for atom in x.atoms)
        for sign in (1, -1)
    ]


def _as_written(branch: Branch) -> Iterator[tuple[Term, str]]:
    for total in (plainest(x) for x in walk(branch.goal) if x.op in SUMS and not sides_in(x)):
        with suppress(*NO_PROOF):
            if total.op == "over_items" and branch.case(total).term.op == "over_items":
                continue  # It has been compared with 0.
        negated = Term(total.op, *total.args[:-1], negative(total.args[-1]))
        yield from ((x, relation) for x in (total, negated) for relation in (">", ">="))


def _share(polynomial: Polynomial) -> Term:
    """What each item adds to a polynomial, if one factor of each term is seen as a sum."""
    shares = []
    for monomial, c in sorted(polynomial.terms.items()):
        sums = [atom for atom in monomial if _own_share(atom)]
        summed = min(sums, key=lambda atom: (atom.op != "over_items", atom is N), default=None)
        share, rest = summed and _own_share(summed), list(monomial)
        if summed:
            rest.remove(summed)
        factor = Polynomial({tuple(rest): max(c, -c)}).term
        share = share or parse("1/n")
        product = share if factor is UNIT else Term("mul", factor, share)
        shares.append(negative(product) if c < 0 else product)
    return Term("add", *shares) if shares else ZERO


_SHARES = {"blocks": "1/block(t)", "entropy": "log(n/block(t))/n", "pairs": "(block(t) - 1)/2"}


def _own_share(atom: Term) -> Term | None:
    match atom:
        case Term("over_items", (share,)):
            return cast(Term, share)
        case Term("n", _):
            return UNIT
        case Term(op, (partition,)) if op in _SHARES:
            return fill(_SHARES[op], t=partition)
        case Term("tuples", (Term("const", (k,)), partition)):
            steps = (f"(block(t) - {i})/{i + 1}" for i in range(1, k))
            return fill("*".join(steps), t=partition)
    return None
