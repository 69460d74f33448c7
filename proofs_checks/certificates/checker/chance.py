"""Means over the relabellings of a partition, reduced to a few atoms.

`mean(s, t, x)` is the mean of x where `fixed` is s, and `shuffled` is t under each permutation of
the items. These two are partitions of their own, so nothing that is known of s and t together
bears on them. Within a mean, an operation that has no value counts as 0.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb, factorial, perm, prod
from typing import Protocol, Self

from . import terms
from .algebra import Arithmetic, Polynomial, Product
from .knowledge import Undecided
from .language import fill, require
from .order import BOTTOM, TOP
from .sums import Outside, factors_of, sizes_in
from .terms import FIXED, SHUFFLED, WEIGHED, Term, instantiate
from .work import spend

rule = terms.rule
CELLS = Term("meet", FIXED, SHUFFLED)
_MOST_ITEMS = 8
"""A product of counts of tuples is left as an atom if it is about more items at once."""


class Around(Outside, Protocol):
    """The case in which a mean stands."""

    member: Term | None

    def with_partitions(self, *names: Term) -> Self: ...
    def require_declared(self, term: Term) -> None: ...


def sides_in(term: Term) -> frozenset[Term]:
    """Which of `fixed` and `shuffled` a term leaves to the mean around it."""
    return term.free.intersection((FIXED, SHUFFLED))


def _on(s: Term, t: Term, body: Term) -> Term:
    return instantiate(body, {FIXED: s, SHUFFLED: t})


def swapped(body: Term) -> Term:
    """The term of the same mean, with its two partitions in the other order."""
    return _on(SHUFFLED, FIXED, body)


class _Margins(terms.Rewriting):
    """Writes in s and t what no relabelling changes: a quantity of one side alone, or a mean."""

    def __init__(self, s: Term, t: Term) -> None:
        super().__init__()
        self.sides = s, t

    def otherwise(self, term: Term) -> Term:
        is_closed = term.sort != "partition" and not sizes_in(term) and WEIGHED not in term.free
        if is_closed and not sides_in(term):
            return term
        is_other = term.sort == "partition" and not term.parts
        is_other &= term not in (FIXED, SHUFFLED, TOP, BOTTOM, WEIGHED)
        is_other |= term.op == "marked"
        require(not is_other, "a mean sets a third partition beside its own two")
        if term.op == "mean":
            require(is_closed, "a mean depends on the sum around it")
            s, t, _ = map(self, term.args)  # Its own term may have no third partition either.
            is_constant = len(sides_in(s)) < 2 and len(sides_in(t)) < 2
            return _on(*self.sides, term) if is_constant else term
        simple = super().otherwise(term)
        return _on(*self.sides, simple) if is_closed and len(sides_in(simple)) < 2 else simple


def taken_apart(case: Around, total: Term) -> tuple[Term, Term, Term]:
    """The two partitions of a mean, and its term with all that does not vary written in them."""
    require(total.op == "mean" and not sizes_in(total), "no mean can be taken here")
    case.require_declared(total)
    s, t = map(case.order.simplest, total.args[:2])
    return s, t, _Margins(s, t)(total.args[2])


def term_at(means: Sequence[tuple[Term, Term, Term]], relabelled: Term) -> Term:
    """The sum of the terms of means that were taken apart, on one relabelling."""
    first, *rest = (_on(s, relabelled, body) for s, _, body in means)
    return Term("add", first, *rest) if rest else first


def mean_over(outside: Around, total: Term) -> Product:
    """The value of a mean."""
    if sides_in(total):
        raise Undecided(total)  # It varies with the mean around it.
    s, t, body = taken_apart(outside, total)
    if {s, t} & {TOP, BOTTOM}:  # Every relabelling gives the same table.
        return outside(_on(s, t, body))
    if t < s:  # To permute one is to permute the other backwards.
        s, t, body = t, s, swapped(body)
    value, margins = _Varying(outside)(body), _Margins(s, t)
    varying = {f: k for f, k in value.powers.items() if sides_in(margins(f.term))}
    divisors = Product(1, {f: k for f, k in varying.items() if k < 0})
    means = []
    for monomial, c in (Product(1, varying) * divisors**-1).expanded.terms.items():
        atoms = tuple(atom for atom in monomial if sides_in(margins(atom)))
        rest = Polynomial({tuple(atom for atom in monomial if atom not in atoms): c})
        unit = Product.of(Polynomial({atoms: 1})) * divisors
        means.append(outside(margins(rest.term)) * _mean_of_product(outside, s, t, unit))
    fixed = value * Product(1, varying) ** -1
    return outside(margins(fixed.term)) * Product.sum(means)


class _Varying(Arithmetic):
    """The value on any one relabelling. What would need a case of its own is left as an atom."""

    def __init__(self, outside: Around) -> None:
        super().__init__()
        self.case = outside.with_partitions(FIXED, SHUFFLED)
        self.case.member = None

    def __call__(self, term: Term) -> Product:
        try:
            return super().__call__(term) if sides_in(term) else self.case(term)
        except Undecided as question:
            subject = question.subject
            if not sides_in(subject if isinstance(subject, Term) else subject.term):
                raise
        return Product.of(Term("max", term, term))  # No sign is read off an atom of this form.

    def otherwise(self, term: Term) -> Product:
        return self.case(term)

    @rule("div")
    def _quotient(self, term: Term) -> Product:
        return self(term.args[0]) * self.case.power(self(term.args[1]), Fraction(-1))

    @rule("pow")
    def _power(self, term: Term) -> Product:
        base, exponent = term.args
        is_plain = exponent.op == "const"
        return self.case.power(self(base), self(exponent).scale) if is_plain else self.case(term)

    @rule("max")
    def _larger(self, term: Term) -> Product:
        return self(term.args[0]) if term.args[0] is term.args[1] else self.case(term)

    @rule("if")
    def _branch(self, term: Term) -> Product:
        test, then, otherwise = term.args
        return self(then if self.case.truth(test) else otherwise)


def _mean_of_product(outside: Around, s: Term, t: Term, unit: Product) -> Product:
    """The mean of a product of varying atoms: in closed form, or else as an atom."""
    atoms = unit.expanded.atoms if unit.is_polynomial else frozenset([unit.term])
    if all(atom.op in ("pairs", "tuples") and atom.args[-1] is CELLS for atom in atoms):
        (monomial,) = unit.expanded.terms
        sizes = [2 if atom.op == "pairs" else atom.args[0].args[0] for atom in monomial]
        if len(sizes) < 2 or sum(sizes) <= _MOST_ITEMS:
            lists: Counter[tuple[int, ...]] = Counter([()])
            for k in sizes:
                lists = sum((_overlaid(groups, k, c) for groups, c in lists.items()), Counter())
            return Product(Fraction(1, prod(map(factorial, sizes)))) * Product.sum(
                _independent(outside, s, t, c, _lists(groups), sum(groups))
                for groups, c in lists.items()
            )
    elif unit.term.op == "over_items" and (chances := _of_an_item(unit.term.args[0])):
        return Product.sum(_independent(outside, s, t, *each) for each in chances)
    return Product.of(Term("mean", s, t, unit.term))


def _independent(
    outside: Around, s: Term, t: Term, c: int, counts: tuple[Term, Term], items: int
) -> Product:
    """c times the mean number of lists of distinct items that suit both sides.

    `counts` says how many suit each. A permutation takes a given list to each list equally often.
    """
    every = outside(_falling(terms.N, items))
    if outside.has_sign(every, "=="):
        return Product(0)
    return Product(c) * outside(_on(s, t, Term("mul", *counts))) * every**-1


def _falling(x: Term, k: int) -> Term:
    return fill("*".join(["1", *(f"(x - {i})" for i in range(k))]), x=x)


def _overlaid(groups: tuple[int, ...], k: int, c: int = 1) -> Counter[tuple[int, ...]]:
    """The ways to add k distinct items of one block to a list of groups, each within one block.

    The new items may repeat some of each group, which then lie in the same block as they do.
    """
    found: Counter[tuple[int, ...]] = Counter()
    for shared in product(*(range(size + 1) for size in groups)):
        spend(10)
        apart = [size for size, j in zip(groups, shared, strict=True) if not j]
        merged = sum(groups) - sum(apart) + k - sum(shared)
        ways = prod(map(comb, groups, shared)) * perm(k, sum(shared))
        found[tuple(sorted([*apart, merged]))] += c * ways
    return +found


@lru_cache(maxsize=1 << 8)
def _lists(groups: tuple[int, ...]) -> tuple[Term, Term]:
    """For each side, the number of lists of distinct items in which each group is in one block."""
    if not groups:
        return terms.ONE, terms.ONE
    earlier, k = groups[:-1], groups[-1]
    count = Term("mul", _lists(earlier)[0], fill(f"{factorial(k)}*tuples({k}, s)", s=FIXED))
    for fewer, c in _overlaid(earlier, k).items():
        if fewer != groups:
            count = Term("add", count, Term("mul", terms.number(-c), _lists(fewer)[0]))
    return count, swapped(count)


def _of_an_item(share: Term) -> list[tuple[int, tuple[Term, Term], int]]:
    """A power of an item's cell, times a function of each of its blocks, as counts of lists.

    cell**k counts the lists of k items of the cell, by the j others that they use.
    """
    powers = factors_of(share)
    k = powers.pop(Polynomial({(Term("block", CELLS),): 1}), 0)
    sides = [{f: j for f, j in powers.items() if sizes_in(f.term) == {x}} for x in _BLOCKS]
    if not 0 <= k < _MOST_ITEMS or any(len(sides_in(f.term)) != 1 for f in powers):
        return []
    return list(_by_others(k, sides)) if sum(map(len, sides)) == len(powers) else []


_BLOCKS = Term("block", FIXED), Term("block", SHUFFLED)


def _by_others(
    k: int, sides: list[dict[Polynomial, int]]
) -> Iterator[tuple[int, tuple[Term, Term], int]]:
    for j in range(k + 1):
        ways = sum((-1) ** (j - i) * comb(j, i) * (i + 1) ** k for i in range(j + 1))
        first, second = (
            fill("over_items(f*x/b)", f=Product(1, own).term, x=_falling(block, j + 1), b=block)
            for own, block in zip(sides, _BLOCKS, strict=True)
        )
        yield ways // factorial(j), (first, second), j + 1
