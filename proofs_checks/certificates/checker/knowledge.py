"""What is known in one case of a proof: an order on terms, and the signs of polynomials."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

from . import terms
from .algebra import Polynomial, Product, Rational, operand
from .order import Order
from .terms import Term

Signs: TypeAlias = frozenset[int]
"""The signs that a number may have."""

SIGNS: dict[str, Signs] = {
    relation: frozenset(signs)
    for relation, signs in {
        **{"<": [-1], "<=": [-1, 0], "==": [0]},
        **{"!=": [-1, 1], ">=": [0, 1], ">": [1]},
    }.items()
}
ANY_SIGN = frozenset([-1, 0, 1])
COMPARISONS = {op: sign for op, sign in terms.SIGNS.items() if sign in SIGNS}
"""The relation in which each comparison puts the difference of its sides to 0."""

POSITIVE = (
    "n",
    "member_count",
    "pi",
    "exp",
    "pow",
    "blocks",
    "largest",
    "smallest",
    "block",
    "row",
    "column",
)
NEVER_NEGATIVE = (
    "pairs",
    "tuples",
    "entropy",
    "count",
    "acos",
    "marked",
    "best_matching",
    "overlap",
)


class Undecided(Exception):
    """The value of a term depends on something that is not known in this case."""

    def __init__(self, subject: Product | Term, signs: Signs = ANY_SIGN) -> None:
        self.subject, self.signs = subject, signs
        """A number and the signs that are asked about; or else a relation or a distance."""


class NoValue(Exception):
    """An operation is undefined in this case, as a division by 0 is."""


def sign_of(value: Rational) -> int:
    """−1, 0 or 1."""
    return (value.numerator > 0) - (value.numerator < 0)


def signs_of_product(scale: Rational, powers: Iterable[tuple[Signs, int]]) -> Signs:
    """The signs of a multiple of a product of powers, from those of the bases."""
    return _signs_of_product(sign_of(scale), *powers)


@lru_cache(maxsize=1 << 10)
def _signs_of_product(sign: int, *powers: tuple[Signs, int]) -> Signs:
    found = {sign}
    for signs, k in powers:
        found = {x * (y if k % 2 else abs(y)) for x in found for y in signs}
    return frozenset(found)


def is_product_of_sizes(term: Term) -> bool:
    """Whether a term of a sum over items is positive by its form."""
    if term.op in ("mul", "div", "pow"):
        return all(map(is_product_of_sizes, term.args))
    return term.op == "block" or (term.op == "const" and term.args[0] > 0)


class Knowledge:
    """It only grows, and all that it holds is true in the case at hand."""

    def __init__(self, order: Order) -> None:
        self.order = order
        self.known: dict[Polynomial, Signs] = {}
        """The signs of primitive polynomials."""
        self.is_absurd = False
        """Whether the case has turned out to be impossible."""

    def signs_of_polynomial(self, polynomial: Polynomial) -> Signs:
        """Its signs, as far as they were learnt or are those of an atom."""
        scale, base = polynomial.primitive
        signs = self.known.get(base, ANY_SIGN) if base.atoms else SIGNS[">"]
        if atom := base.atom:
            if atom.op == "root":
                signs &= SIGNS[">="] & self.signs_of_polynomial(operand(atom).expanded)
            elif atom.op == "over_items" and is_product_of_sizes(*atom.args):
                signs &= SIGNS[">"]
            elif atom.op in POSITIVE + NEVER_NEGATIVE:
                signs &= SIGNS[">" if atom.op in POSITIVE else ">="]
        return signs_of_product(scale, [(signs, 1)])

    def signs(self, value: Product) -> Signs:
        """Its signs, from those of its factors and those learnt of it as a whole."""
        powers = [(self.signs_of_polynomial(factor), k) for factor, k in value.powers.items()]
        signs = signs_of_product(value.scale, powers)
        if len(signs) > 1 and value.is_polynomial:
            signs &= self.signs_of_polynomial(value.expanded)
        return signs

    def has_sign(self, value: Product, relation: str) -> bool:
        """Whether a number stands in this relation to 0. Raises Undecided if that is not known."""
        signs = self.signs(value)
        if signs & SIGNS[relation] and signs - SIGNS[relation]:
            raise Undecided(value, SIGNS[relation])
        return signs <= SIGNS[relation]

    def need(self, value: Product, relation: str) -> None:
        """Raise NoValue unless a number stands in this relation to 0."""
        if not self.has_sign(value, relation):
            raise NoValue

    def learn(self, value: Product, signs: Signs) -> None:
        """Record that a polynomial has one of these signs."""
        signs &= self.signs(value)
        scale, base = value.expanded.primitive
        if base.atoms:
            self.known[base] = signs_of_product(scale, [(signs, 1)])
        self.is_absurd |= not signs
