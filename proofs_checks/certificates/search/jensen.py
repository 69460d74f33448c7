"""Tangents, whose sum or mean is Jensen's inequality. They are only proposed, and then proved."""

from collections.abc import Iterator
from functools import reduce

from exact.terms import ONE, SIZE, ZERO, Fold, Term, Unsupported, instantiate, number, rule, walk
from proofs_checks.certificates.checker.algebra import Polynomial, Product
from proofs_checks.certificates.checker.chance import CELLS, sides_in
from proofs_checks.certificates.checker.language import fill

_HIGHEST_POWER = 4
_DERIVATIVES = {
    "mul": "dx*y + x*dy",
    "div": "(dx - x*dy/y)/y",
    "log": "dx/x",
    "exp": "dx*exp(x)",
    "max": "dx if x >= y else dy",
    "min": "dx if x <= y else dy",
    "root": "dx*root(x, y)/(y*x)",
}
_AT_THE_MEAN = {"over_blocks": "n/blocks(s)", "over_cells": "row*column/n"}
"""The mean size of a block, and that of a cell under independence."""


class _Slope(Fold[Term]):
    """The derivative by one part of a term."""

    def __init__(self, x: Term) -> None:
        super().__init__({x: ONE})
        self.x = x

    def __call__(self, term: Term) -> Term:
        return super().__call__(term) if self.x in walk(term) else ZERO

    @rule(*_DERIVATIVES)
    def _chain(self, term: Term) -> Term:
        x, y = term.args[0], term.args[-1]
        return fill(_DERIVATIVES[term.op], x=x, y=y, dx=self(x), dy=self(y))

    @rule("add")
    def _sum(self, term: Term) -> Term:
        return Term("add", *map(self, term.args))

    @rule("pow")
    def _power(self, term: Term) -> Term:
        x, k = term.args
        if self(k) is not ZERO:
            return fill("dk*log(x)*x**k", x=x, k=k, dk=self(k))
        return fill("dx*k*x**(k - 1)", x=x, k=k, dx=self(x))

    @rule("if")
    def _branch(self, term: Term) -> Term:
        return Term("if", term.args[0], *map(self, term.args[1:]))


def _above_tangent(body: Term, x: Term, at: Term) -> Iterator[Term]:
    """A term less its tangent, if it is convex; and the opposite, if it is concave."""
    try:
        value, slope = (instantiate(f, {x: at}) for f in (body, _Slope(x)(body)))
    except Unsupported:
        return
    gap = fill("f - value - slope*(x - at)", f=body, value=value, slope=slope, x=x, at=at)
    yield from (gap, fill("-gap", gap=gap))


def tangents_of_sum(total: Term) -> Iterator[Term]:
    """Sums that have no negative term if the term of this one is convex, or concave, in `size`."""
    if total.op in _AT_THE_MEAN:
        *sides, body = total.args
        at = fill(_AT_THE_MEAN[total.op], s=sides[0])
        yield from (Term(total.op, *sides, x) for x in _above_tangent(body, SIZE, at))
    if total.op == "over_blocks" and body.op == "pow" and body.args[0] is SIZE:
        at = fill("(2*pairs(s) + n)/n", s=sides[0])  # The mean size of an item's block.
        gaps = _above_tangent(fill("size**(k - 1)", k=body.args[1]), SIZE, at)
        yield from (Term(total.op, *sides, Term("mul", SIZE, gap)) for gap in gaps)


def tangents_of_mean(mean: Term) -> Iterator[Term]:
    """The same for a mean whose term is a function of one quantity of the cells."""
    s, t, body = mean.args
    varying = [x for x in walk(body) if CELLS in x.parts and x.sort == "number"]
    varying = [x for x in varying if x.op != "block"] or [
        x for x in walk(body) if x.op == "over_items" and len(sides_in(x)) == 2
    ]
    if len(varying) == 1 and body is not varying[0]:
        gaps = _above_tangent(body, varying[0], Term("mean", s, t, varying[0]))
        yield from (Term("mean", s, t, gap) for gap in gaps)


def as_one_logarithm(polynomial: Polynomial, ops: tuple[str, ...]) -> Term | None:
    """A product z of powers, such that these terms of a polynomial add up to a multiple of log z.

    An entropy is the mean of log(n/block), so with entropies they add up to a mean of log z.
    """
    listed = polynomial.terms.items()
    multiples = {
        log: Polynomial({tuple(x for x in m if x != log): c for m, c in listed if log in m})
        for log in sorted(atom for atom in polynomial.atoms if atom.op in ops)
    }
    varying = [log for log in multiples if log.args[0].op != "const"]
    scale = Polynomial({(log,): multiples[log].primitive[0] for log in varying}).primitive[0]
    unit = Product(abs(scale) or 1)
    if len(shared := {x.primitive[1] for x in multiples.values()}) == 1:
        unit *= Product.of(*shared)
    factors = []
    for log, multiple in multiples.items():
        k = Product.of(multiple) * unit**-1
        if abs(k.scale) > _HIGHEST_POWER or any(x.op != "real" for x in k.expanded.atoms):
            return None
        base = fill("n/block(t)", t=log.args[0]) if log.op == "entropy" else log.args[0]
        factors.append(Term("pow", base, k.term if k.powers else number(k.scale)))
    return reduce(lambda x, y: Term("mul", x, y), factors)


def tangent_of_logarithms(positive: Polynomial) -> Term | None:
    """The sum over the items of z − 1 − log z, where log z is an item's share of a polynomial."""
    has_entropy = any(atom.op == "entropy" for atom in positive.atoms)
    if not has_entropy or not (z := as_one_logarithm(positive, ("entropy", "log"))):
        return None
    return fill("over_items(z - 1 - logs)", z=z, logs=_logarithm(z))


def _logarithm(z: Term) -> Term:
    """That of a product of powers, taken apart, as a sum would not do for a varying exponent."""
    x, y = z.args
    return Term("add", *map(_logarithm, z.args)) if z.op == "mul" else fill("y*log(x)", x=x, y=y)
