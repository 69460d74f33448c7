"""Bounds on maxima over choices of cells: from above by a witness, from below by any choice."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import prod

from exact.terms import BOTTOM, MAXIMA, SIZE, TOP, Term, walk
from proofs_checks.certificates.checker.algebra import Polynomial, Product, Rational
from proofs_checks.certificates.checker.facts import instance
from proofs_checks.certificates.checker.language import fill
from proofs_checks.certificates.checker.meaning import Case

Instance = tuple[str, Sequence[Term]]
_MEAN = {"best_cells": "mean cell", "best_matching": "mean matching"}
_BOUND = {"best_cells": "best cells", "best_matching": "best matching"}
_TIES = {
    **dict.fromkeys(("pairs", "blocks", "entropy"), "unkept cells"),
    **{"over_items": "best cell squared", "log": "best guess"},
}


def on_maxima(case: Case, atoms: Sequence[Term]) -> Iterator[Instance]:
    """The facts that bear on the maxima among these atoms, and on their witnesses."""
    yield from (("overlap", x.args) for x in atoms if x.op == "overlap")
    yield from (("marked item", x.args) for x in atoms if x.op == "marked")
    if case.member is not None or not (maxima := [x for x in atoms if x.op in MAXIMA]):
        return
    ops = {atom.op for atom in atoms if all(x.op != "marked" for x in walk(atom))}
    for u, maximum in case.witnesses.items():
        yield "marked block", [u]
        if ops & {"blocks"} or maximum.args[2] is not SIZE:
            yield from (("marked cells", [side, u]) for side in maximum.args[:2])
    for maximum in maxima:
        s, t, x = maximum.args
        yield _MEAN[maximum.op], maximum.args
        if maximum.op == "best_matching" and "blocks" in ops:
            yield from (("even matching", [s, t, x, Term("blocks", side)]) for side in (s, t))
        if x is SIZE:
            yield from _choices(case, maximum)
            yield from _on_counts(maximum, ops)


def _choices(case: Case, maximum: Term) -> Iterator[Instance]:
    """The partitions whose largest block could be what is kept."""
    s, t, _ = maximum.args
    fact = _BOUND[maximum.op]

    def is_allowed(u: Term) -> bool:
        return case.order.is_below(Term("meet", s, u), t) and (
            maximum.op == "best_cells" or case.order.is_below(Term("meet", t, u), s)
        )

    if is_allowed(TOP):
        yield fact, [s, t, TOP]
        return
    known = list(case.witnesses)
    allowed = list(filter(is_allowed, known))
    yield from ((fact, [s, t, u]) for u in (*allowed, BOTTOM))
    if maximum.op == "best_cells":
        yield from (("best cells and the rest", [s, t, u]) for u in allowed)
    for pair in combinations([u for u in known if u not in allowed], 2):
        if is_allowed(both := Term("meet", *pair)):
            yield from ((fact, [s, t, both]), ("largest meet", pair))


def _on_counts(maximum: Term, ops: set[str]) -> Iterator[Instance]:
    """What ties the number of items that are kept to the other functions that occur."""
    s, t, _ = maximum.args
    if "pairs" in ops:
        yield "unkept pairs" if maximum.op == "best_cells" else "unmatched pairs", [s, t]
        yield "consecutive", [fill("n - m", m=maximum)]
    if ops & {"largest", "blocks"}:
        yield _BOUND[maximum.op], [s, t, t if maximum.op == "best_cells" else Term("meet", s, t)]
    if maximum.op == "best_matching":
        for sides in (s, t), (t, s):
            if ops & {"best_cells", *_TIES}:
                yield "matched and kept", sides
                yield from _on_counts(Term("best_cells", *sides, SIZE), ops)
        return
    yield from ((fact, [s, t]) for fact in dict.fromkeys(_TIES[op] for op in _TIES if op in ops))
    if {"entropy", "log"} <= ops:
        yield from (("fano", [s, t, *odds]) for odds in _odds(maximum))


def _odds(kept: Term) -> Iterator[tuple[Term, Term]]:
    """Chances for a guess: of the best cell of the row, and of each other one."""
    for right, others in product(("m/n", "1/2"), ("blocks(t) - 1", "blocks(t)")):
        x, y = (fill(text, m=kept, t=kept.args[1]) for text in (right, f"(1 - {right})/({others})"))
        yield x, y


def witnesses_of(case: Case) -> dict[Term, Term]:
    """The witness of each maximum that has one, by the atom that the maximum is in this case."""
    return {case(maximum).term: u for u, maximum in case.witnesses.items()}


def as_sums(case: Case, positive: Polynomial) -> Polynomial:
    """A polynomial with each maximum as a sum: its witness's where it adds, and else a mean."""
    attained = witnesses_of(case)

    def summed(atom: Term, c: Rational) -> Term:
        if atom.op not in MAXIMA:
            return atom
        if c > 0 and atom in attained:
            s, t, x = atom.args
            return Term("over_cells", s, t, Term("mul", x, Term("marked", attained[atom])))
        mean: Term = instance(_MEAN[atom.op], atom.args)[1].args[0]
        return mean

    return Polynomial.sum(
        prod((case(summed(atom, c)) for atom in monomial), start=Product(c)).expanded
        for monomial, c in positive.terms.items()
    )
