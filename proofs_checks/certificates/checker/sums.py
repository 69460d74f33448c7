"""Sums over blocks and cells, reduced to a few atoms.

A sum over blocks or non-empty cells is a sum over items, each of which takes its share. There
`block(t)` is the size of the item's block in t. The term is expanded, and each product of such
sizes is summed apart. Within a sum, an operation that has no value counts as 0.
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from math import comb, prod
from typing import Protocol

from . import terms
from .algebra import Arithmetic, NormalForm, Polynomial, Product, exponential
from .knowledge import COMPARISONS, is_product_of_sizes
from .language import InvalidCertificate, fill, require
from .order import BOTTOM, TOP, Order
from .terms import Term, instantiate

rule = terms.rule
SIZE, ROW, COLUMN = terms.SIZE, terms.ROW, terms.COLUMN
_SIZES = ("block", "size", "row", "column")


class Outside(Protocol):
    """The case in which a sum stands."""

    order: Order

    def __call__(self, term: Term) -> Product: ...
    def mark(self, term: Term) -> Product: ...
    def truth(self, condition: Term) -> bool: ...
    def has_sign(self, value: Product, relation: str) -> bool: ...
    def power(self, base: Product, exponent: Fraction) -> Product: ...
    def log(self, x: Product) -> Product: ...


@lru_cache(maxsize=1 << 12)
def sizes_in(term: Term) -> frozenset[Term]:
    """The sizes that a term leaves to the sum around it."""
    return frozenset(x for x in term.free if x.op in terms.SIZES)


def plainest(total: Term) -> Term:
    """A sum as one over items or over empty cells."""
    *partitions, body = total.args
    blocks = [Term("block", partition) for partition in partitions]
    if total.op == "over_empty":
        require(sizes_in(body) <= {ROW, COLUMN}, "a sum has a size that it does not define")
        return total
    if total.op == "over_cells":
        cell = Term("block", Term("meet", *partitions))
        body = instantiate(Term("div", body, SIZE), {SIZE: cell, ROW: blocks[0], COLUMN: blocks[1]})
    elif total.op == "over_blocks":
        body = instantiate(Term("div", body, SIZE), {SIZE: blocks[0]})
    is_closed = all(x.op in ("block", "marked") for x in sizes_in(body))
    require(is_closed, "a sum has a size that it does not define")
    return Term("over_items", body)


def sum_over(outside: Outside, total: Term) -> Product:
    """The value of a sum."""
    *partitions, body = plainest(total).args
    fixed, varying = _separated(_Summand(outside)(body))
    divisors = {factor: k for factor, k in varying.powers.items() if k < 0}
    sums = []
    for monomial, c in (varying * Product(1, divisors) ** -1).expanded.terms.items():
        powers = Counter(atom for atom in monomial if sizes_in(atom))
        powers.update({atom: k for factor, k in divisors.items() for atom in factor.atoms})
        rest = Polynomial({tuple(atom for atom in monomial if not sizes_in(atom)): c})
        unit = {atom: k for atom, k in powers.items() if k}
        if partitions:
            sums.append(Product.of(rest) * _over_empty(outside, partitions, unit))
        else:
            sums.append(Product.of(rest) * _over_items(outside, unit))
    return fixed * Product.sum(sums)


def maximum_of(outside: Outside, maximum: Term) -> Product:
    """A maximum as an atom, unless there is no choice. A matching is the same from either side."""
    *partitions, body = maximum.args
    require(sizes_in(body) <= {SIZE, ROW, COLUMN}, "a maximum has a size that it does not define")
    s, t = map(outside.order.simplest, partitions)
    if maximum.op == "best_cells" and outside.order.is_below(s, t):
        return outside(Term("over_cells", s, t, body))
    if maximum.op == "best_matching" and s is t:
        return outside(fill("over_cells(s, s, x if x > 0 else 0)", s=s, x=body))
    if maximum.op == "best_matching" and t < s:
        s, t, body = t, s, instantiate(body, {ROW: COLUMN, COLUMN: ROW})
    return Product.of(Term(maximum.op, s, t, _Summand(outside)(body).term))


def _product(powers: Mapping[Term, int]) -> Term:
    return prod((Product.of(atom) ** k for atom, k in powers.items()), start=Product(1)).term


class _Factors(NormalForm):
    @rule("div")
    def _quotient(self, term: Term) -> Product:
        """Only a size cancels: where another divisor is 0, so is the quotient."""
        return super()._quotient(term) if is_product_of_sizes(term.args[1]) else Product.of(term)


def factors_of(share: Term) -> dict[Polynomial, int]:
    """The powers of atoms whose product is the term of an atom `over_items`."""
    return dict(_Factors()(share).powers)


def _over_items(outside: Outside, powers: Mapping[Term, int]) -> Product:
    match list(powers.items()):
        case []:
            return outside(terms.N)
        case [(Term("log", (Term("block", (partition,)),)), 1)]:
            return outside(fill("n*(log(n) - entropy(t))", t=partition))
        case [(Term("block", (partition,)), -1)]:
            return outside(Term("blocks", partition))
        case [(Term("block", (partition,)), k)] if 0 < k < 32:
            # size**(k + 1) counts lists of items of a block, by the set of j items that they use.
            sets = (Term("tuples", terms.number(j), partition) for j in range(2, k + 2))
            return Product.sum(
                outside(count)
                * Product(sum((-1) ** (j - i) * comb(j, i) * i ** (k + 1) for i in range(j + 1)))
                for j, count in enumerate([terms.N, *sets], 1)
            )
    return Product.of(Term("over_items", _product(powers)))


def _over_empty(outside: Outside, partitions: list[Term], powers: Mapping[Term, int]) -> Product:
    s, t = map(outside.order.simplest, partitions)
    if any(len(sizes_in(atom)) > 1 for atom in powers):
        return Product.of(Term("over_empty", s, t, _product(powers)))
    every = Product(1)
    for partition, size in (s, ROW), (t, COLUMN):
        own = _product({atom: k for atom, k in powers.items() if size in sizes_in(atom)})
        every *= outside(Term("over_blocks", partition, instantiate(own, {size: SIZE})))
    return every - outside(Term("over_cells", s, t, _product(powers)))


def _separated(value: Product) -> tuple[Product, Product]:
    """The factors that are the same in each term of the sum, and the others."""
    varying = {f: k for f, k in value.powers.items() if any(map(sizes_in, f.atoms))}
    fixed = {factor: k for factor, k in value.powers.items() if factor not in varying}
    return Product(value.scale, fixed), Product(1, varying)


def _is_size(factor: Polynomial) -> bool:
    return factor.atom is not None and factor.atom.op in _SIZES


class _Summand(Arithmetic):
    """The value of a term of a sum. Only sizes, which are positive, get negative powers."""

    def __init__(self, outside: Outside) -> None:
        super().__init__()
        self.outside, self.truth = outside, _CommonTruth(self)

    def __call__(self, term: Term) -> Product:
        return super().__call__(term) if sizes_in(term) else self.outside(term)

    @rule("size", "row", "column")
    def _margin(self, term: Term) -> Product:
        return Product.of(term)

    @rule("marked")
    def _marked(self, term: Term) -> Product:
        return self.outside.mark(term)

    @rule("block")
    def _block(self, term: Term) -> Product:
        if (partition := self.outside.order.simplest(*term.args)) in (TOP, BOTTOM):
            return self.outside(terms.N) if partition is TOP else Product(1)
        return Product.of(Term("block", partition))

    @rule("div")
    def _quotient(self, term: Term) -> Product:
        return self(term.args[0]) * self._inverse(self(term.args[1]))

    @rule("pow")
    def _power(self, term: Term) -> Product:
        base, exponent = map(self, term.args)
        if not exponent.powers and exponent.scale.denominator == 1:
            k = int(exponent.scale)
            return (self._inverse(base) if k < 0 else base) ** abs(k)
        fixed, varying = _separated(base)
        if sizes_in(exponent.term) or not all(map(_is_size, varying.powers)):
            return self._whole(term)
        result = self.outside(Term("pow", fixed.term, exponent.term))
        constant = exponent.expanded.terms.get((), 0)
        for size, k in varying.powers.items():
            if constant.denominator == 1:
                rest = Product.of(size) ** int(constant)
            else:
                rest = Product.of(Term("pow", size.term, terms.number(constant)))
            result *= (exponential(size.term, exponent) * rest) ** k
        return result

    @rule("log")
    def _log(self, term: Term) -> Product:
        fixed, varying = _separated(self(*term.args))
        if not all(map(_is_size, varying.powers)):
            return self._whole(term)
        logs = (Product.of(Term("log", f.term)) * Product(k) for f, k in varying.powers.items())
        return Product.sum([self.outside.log(fixed), *logs])

    @rule("if")
    def _branch(self, term: Term) -> Product:
        test, then, otherwise = term.args
        if (truth := self.truth(test)) is not None:
            return self(then if truth else otherwise)
        simplest = self.outside.order.simplest
        blocks = {x: Term("block", simplest(*x.args)) for x in sizes_in(term) if x.op == "block"}
        return Product.of(instantiate(term, blocks))

    @rule("min", "max", "exp", "acos", "floor")
    def _whole(self, term: Term) -> Product:
        """An operation that is left as an atom, with its arguments in normal form."""
        args = [self(arg).term for arg in term.args]
        if term.op in ("min", "max"):
            if args[0] is args[1]:
                return self(args[0])
            args.sort()
        simple = Term(term.op, *args)
        return Product.of(simple) if sizes_in(simple) else self.outside(simple)

    def _inverse(self, value: Product) -> Product:
        fixed, varying = _separated(value)
        result = self.outside.power(fixed, Fraction(-1))
        for factor, k in varying.powers.items():
            if _is_size(factor):
                result *= Product(1, {factor: -k})
            else:
                result *= Product.of(Term("div", terms.ONE, factor.term)) ** k
        return result


class _CommonTruth(terms.Fold[bool | None]):
    """The truth of a condition if it is plainly the same in every term of a sum, or else None."""

    def __init__(self, summand: _Summand) -> None:
        super().__init__()
        self.summand = summand

    def otherwise(self, term: Term) -> bool | None:
        raise InvalidCertificate(f"{term} is no condition on the terms of a sum")

    def __call__(self, term: Term) -> bool | None:
        return super().__call__(term) if sizes_in(term) else self.summand.outside.truth(term)

    @rule("if")
    def _branch(self, term: Term) -> bool | None:
        test, then, otherwise = term.args
        return None if self(test) is None else self(then if self(test) else otherwise)

    @rule("not")
    def _negation(self, term: Term) -> bool | None:
        return None if self(*term.args) is None else not self(*term.args)

    @rule("and", "or")
    def _connective(self, term: Term) -> bool | None:
        for part in term.args:
            if self(part) is None or self(part) == (term.op == "or"):
                return self(part)
        return term.op == "and"

    @rule(*COMPARISONS)
    def _comparison(self, term: Term) -> bool | None:
        left, right = map(self.summand, term.args)
        fixed, varying = _separated(left - right)
        is_positive = all(
            min(factor.terms.values()) > 0 and all(atom.op in _SIZES for atom in factor.atoms)
            for factor in varying.powers
        )
        return self.summand.outside.has_sign(fixed, COMPARISONS[term.op]) if is_positive else None
