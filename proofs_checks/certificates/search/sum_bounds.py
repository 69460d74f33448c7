"""Which sums over items lie below which, term by term, and what follows where two are equal.

These comparisons need only the order of a case, so they are quick, and many cases share them.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations_with_replacement, permutations, product
from typing import Any

from exact.errors import UndefinedError
from exact.expression import Values
from exact.terms import BOTTOM, ONE, ZERO, Term, Unsupported, substitute, walk
from proofs_checks.certificates.checker.language import fill
from proofs_checks.certificates.checker.meaning import Case
from proofs_checks.certificates.checker.steps import each_term, with_sum
from proofs_checks.certificates.checker.sums import sizes_in
from proofs_checks.certificates.search.cases import NO_PROOF, Branch
from proofs_checks.certificates.search.constraints import Step, compared
from proofs_checks.certificates.search.instances import all_atoms


def comparing_sums(
    branch: Branch, more: Sequence[Term], vanishing: Mapping[Term, list[Step]]
) -> list[Step] | None:
    """Learn each comparison that can be shown, and the signs of `more` sums, and go on.

    `vanishing` has the sums that have no negative term, with a proof that they are not positive.
    """
    taken: list[tuple[Branch, Step]] = []
    given = [x for x in vanishing if x.op == "over_items" and branch.case(x).scale]
    for total in given:
        taken.append((branch, {"suppose": compared(total, ">").text, "proof": vanishing[total]}))
        branch = branch.within(branch.case.assuming(compared(total, "<=")))
    before = len(taken)
    candidates = [*((x, ">=") for x in more), *_comparisons(branch.case, given)]
    items = _small_items(branch.case, [*given, *(total for total, _ in candidates)])
    items = [item for item in items if not any(_term_at(item, total) for total in given)]
    for total, relation in candidates:
        case = branch.case
        if total in case.unsigned_sums or (total, case.order) in branch.done:
            continue
        key = case.order, total, relation, tuple(given)
        if key not in branch.instances.signs_of_sums:
            is_false = any(_term_at(item, total) < 0 for item in items)
            found = None if is_false else _shown(branch, total, relation, given)
            branch.instances.signs_of_sums[key] = found
        if step := branch.instances.signs_of_sums[key]:
            taken.append((branch, step))
            branch = branch.within(with_sum(case, total, relation), (total, case.order))
            if branch.plain_refutation is not None:
                break
    return branch.proof_after(*taken) if taken[before:] else None


def sum_step(branch: Branch, total: Term, relation: str, given: list[Term]) -> Step:
    """The step for the sign of a sum, by a proof for any one of its terms."""
    case, goal = each_term(branch.case, total, relation, given)
    tactics = branch.tactics._replace(wide=(), dear=())
    steps = replace(branch.within(case), goal=goal, tactics=tactics).proof()
    return {"sum": total.text, "is": relation, "given": [x.text for x in given], "proof": steps}


def _small_items(case: Case, sums: list[Term]) -> list[Values]:
    """An item with up to two others, each in one of its blocks and so in all coarser ones."""
    sizes = sorted({x for total in sums for x in sizes_in(total.args[0])})
    blocks, marks = ([x for x in sizes if x.op == op] for op in ("block", "marked"))
    finest = sorted({case.order.simplest(*x.args) for x in blocks} - {BOTTOM})
    items = []
    for count, is_marked in product(range(3), (1, 0) if marks else (1,)):
        for others in combinations_with_replacement(finest, count):
            item = Values({}, [1 + count])
            item.results |= dict.fromkeys(marks, is_marked)
            for x in blocks:
                item.results[x] = 1 + sum(case.order.is_below(t, *x.args) for t in others)
            items.append(item)
    return items


def _term_at(item: Values, total: Term) -> Any:
    """An item's term, or 0 if more than its blocks would have to be known."""
    with suppress(Unsupported, KeyError, ArithmeticError, UndefinedError):
        return item(*total.args)
    return 0


def _shown(branch: Branch, total: Term, relation: str, zeros: list[Term]) -> Step | None:
    """The step for the sign of a sum, from the order and from some sums that are 0."""
    bare = Case(branch.case.order, branch.case.scope)
    bare.witnesses = branch.case.witnesses
    with suppress(*NO_PROOF):
        for zero in zeros:
            bare = with_sum(bare, zero, ">=").assuming(compared(zero, "<="))
        if bare(total).scale and bare(total).is_polynomial:
            return sum_step(replace(branch, case=bare, done=frozenset()), total, relation, zeros)
    return None


def _comparisons(case: Case, zeros: list[Term]) -> Iterator[tuple[Term, str]]:
    def excess(x: Term, y: Term) -> tuple[Term, str]:
        return fill("over_items(x - y)", x=x, y=y), ">="

    order = case.order
    sizes = {x for zero in zeros for x in sizes_in(zero.args[0]) if x.op == "block"}
    for low, high in permutations(sorted({order.simplest(*x.args) for x in sizes}), 2):
        if order.is_below(low, high):
            yield excess(Term("block", low), Term("block", high))
    sums = [atom for atom in all_atoms(case.known) if atom.op == "over_items"]
    shares = [_scaled(case, *atom.args) for atom in sums]
    for u, maximum in case.witnesses.items():
        cell = case.order.simplest(Term("meet", maximum.args[0], u))
        shares += [Term("marked", u), fill("marked(u)/block(s)", s=cell, u=u)]
        if zeros:
            yield excess(shares[-1], fill("1/block(s)", s=cell))
    if not zeros:
        for atom in (atom for atom in sums if 0 in case.signs(case(atom))):
            yield from ((atom, ">"), (atom, ">="), excess(ZERO, *atom.args))
    for pair in permutations(dict.fromkeys([ONE, *shares]), 2):
        # Of a witness, it is enough to know where its sums equal the number of marked items.
        is_marked = any(size.op == "marked" for x in pair for size in sizes_in(x))
        if not (zeros and is_marked) or any(x.op == "marked" for x in pair):
            yield excess(*pair)


def _scaled(case: Case, share: Term) -> Term:
    """The multiple of a term that is 1 for a singleton, as terms are often equal there."""
    singleton = {x: ONE for x in walk(share) if x.op in ("block", "marked")}
    with suppress(*NO_PROOF):
        value = case(substitute(share, singleton))
        if value.scale not in (0, 1) and not value.powers:
            return Term("div", share, value.term)
    return share
