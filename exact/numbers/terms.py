"""The general form of a real: a sum of rational multiples of products of powers of atoms.

The form is not canonical. Terms that look alike merge as they meet, and `identities` finds
the other ties. A `Terms` is never changed once it has been handed on, and has no zero entry.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import cached_property
from math import ceil, floor, lcm
from typing import TypeAlias

from flint import arb, ctx

from exact.numbers.deferred import Deferred
from exact.numbers.fraction import Rational
from exact.numbers.log_form import LogForm
from exact.numbers.precision import TIE_PRECISION, rational_ball

# An integer base comes from `split`, and its exponent lies strictly between 0 and 1.
Base: TypeAlias = "int | Atom"
Monomial: TypeAlias = frozenset[tuple[Base, Rational]]
Terms: TypeAlias = dict[Monomial, Fraction]

UNIT: Monomial = frozenset()


class Atom(ABC):
    """A factor that arithmetic does not look into. Atoms are equal when they are written alike."""

    def __init__(self, key: Hashable, *arguments: object) -> None:
        self._key, self._arguments = key, arguments
        self._hash = hash(key)
        self._best_ball = (0, arb(0))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self._arguments  # A ball cannot be pickled.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._key == other._key

    def __hash__(self) -> int:
        return self._hash

    def ball(self) -> arb:
        """An enclosure computed at the working precision or a higher one."""
        bits, enclosure = self._best_ball
        if bits < ctx.prec:
            bits, enclosure = self._best_ball = ctx.prec, self._evaluate()
        return enclosure

    @abstractmethod
    def _evaluate(self) -> arb: ...

    @cached_property
    @abstractmethod
    def height(self) -> int:
        """The atom's share in `height`."""


class LogSum(Atom):
    """A positive combination of logarithms of integers, with coprime integer coefficients."""

    def __init__(self, form: LogForm) -> None:
        super().__init__(frozenset(form.logs.items()), form)
        self.form = form

    def _evaluate(self) -> arb:
        return self.form.ball()

    @cached_property
    def height(self) -> int:
        logs = self.form.logs
        return sum(map(abs, logs.values())).bit_length() + max(logs).bit_length()


class Compound(Atom):
    """An atom built on other terms."""

    function = ""
    """The name, in `exact` and in sympy, of what is applied to them."""

    def __init__(self, terms: Terms, *further: Terms) -> None:
        super().__init__(frozenset(terms.items()), terms, *further)
        self.terms = terms
        inner = (base.depth for base in bases(terms) if isinstance(base, Compound))
        self.depth: int = 1 + max(inner, default=0)

    @cached_property
    def height(self) -> int:
        return height(self.terms)


class Bracket(Compound):
    """A positive sum kept whole, as a divisor, a radicand or a long factor."""

    def _evaluate(self) -> arb:
        return evaluate(self.terms)


class Logarithm(Compound):
    """The logarithm of any positive number but a product of powers of rationals."""

    function = "log"

    def _evaluate(self) -> arb:
        return evaluate(self.terms).log()


class Exponential(Compound):
    """e to one monomial. Its own exponent holds the coefficient, so that exponents add up."""

    function = "exp"

    def _evaluate(self) -> arb:
        return evaluate(self.terms).exp()


class Angle(Compound):
    """The acute angle whose cosine is `terms`."""

    function = "acos"

    def __init__(self, terms: Terms, sine: Terms) -> None:
        super().__init__(terms, sine)
        self.sine = sine

    def _evaluate(self) -> arb:
        # Unlike the arccosine, this loses no digits on small angles.
        return arb.atan2(evaluate(self.sine), evaluate(self.terms))


class Pi(Atom):
    """π."""

    def __init__(self) -> None:
        super().__init__("pi")

    def _evaluate(self) -> arb:
        return arb.pi()

    @cached_property
    def height(self) -> int:
        return 2


PI = Pi()


class Symbol(Atom):
    """A deferred quantity."""

    def __init__(self, quantity: Deferred) -> None:
        super().__init__(quantity, quantity)
        self.quantity = quantity

    def _evaluate(self) -> arb:
        # A closed form that a tie has already paid for reaches any precision.
        expansion = vars(self).get("expansion") if ctx.prec > TIE_PRECISION else None
        return self.quantity.ball() if expansion is None else evaluate(expansion)

    @cached_property
    def expansion(self) -> Terms | None:
        """The closed form, if it is affordable."""
        value = self.quantity.expand()
        return None if value is None else value._as_terms()

    @cached_property
    def height(self) -> int:
        return 1 if self.expansion is None else height(self.expansion)


def constant(value: Rational) -> Terms:
    """A rational number."""
    return {UNIT: Fraction(value)} if value else {}


def lone(atom: Atom, coefficient: Rational = 1) -> Terms:
    """A non-zero multiple of one atom."""
    return {frozenset({(atom, 1)}): Fraction(coefficient)}


def bases(terms: Terms) -> set[Base]:
    """The integers and atoms that occur at the top level."""
    return {base for monomial in terms for base, _ in monomial}


def product_of_powers(powers: Iterable[tuple[Base, Rational]]) -> tuple[Monomial, Fraction]:
    """A product as a monomial and the rational that whole powers of integers leave over."""
    exponents: dict[Base, Rational] = {}
    for base, exponent in powers:
        exponents[base] = exponents[base] + exponent if base in exponents else exponent
    coefficient = Fraction(1)
    for base, exponent in exponents.items():
        if isinstance(base, int) and (whole := floor(exponent)):
            coefficient *= Fraction(base) ** whole
            exponents[base] = exponent - whole
    return frozenset(power for power in exponents.items() if power[1]), coefficient


def collect(summands: Iterable[tuple[Monomial, Fraction]], start: Terms | None = None) -> Terms:
    """The sum of `start` and some non-zero terms."""
    terms = dict(start or {})
    for monomial, coefficient in summands:
        if monomial not in terms:
            terms[monomial] = coefficient
        elif total := terms[monomial] + coefficient:
            terms[monomial] = total
        else:
            del terms[monomial]
    return terms


def scale(terms: Terms, factor: Rational) -> Terms:
    """A rational multiple."""
    return {monomial: c * factor for monomial, c in terms.items()} if factor else {}


def distribute(left: Terms, right: Terms) -> Terms:
    """The product, multiplied out."""
    return collect(
        (monomial, left_coefficient * right_coefficient * carried)
        for left_monomial, left_coefficient in left.items()
        for right_monomial, right_coefficient in right.items()
        for monomial, carried in [product_of_powers((*left_monomial, *right_monomial))]
    )


def _power_ball(base: Base, exponent: Rational) -> arb:
    if isinstance(base, Exponential):
        return (evaluate(base.terms) * rational_ball(exponent)).exp()
    value = arb(base) if isinstance(base, int) else base.ball()
    if exponent == 1:
        return value
    if exponent.denominator == 2:
        return value.sqrt() ** exponent.numerator
    return value ** rational_ball(exponent)


def evaluate(terms: Terms) -> arb:
    """An enclosure at the working precision; not finite if a divisor's ball reaches 0."""
    total = arb(0)
    for monomial, coefficient in terms.items():
        product = rational_ball(coefficient)
        for base, exponent in monomial:
            product *= _power_ball(base, exponent)
        total += product
    return total


def height(terms: Terms) -> int:
    """A bound in bits on the numerator and denominator of any rational the terms simplify to.

    It is the usual bound on the Weil height of a polynomial's value, with independent
    logarithms as its variables: the size of the coefficients plus degrees times heights.
    """
    highest: dict[Base, Rational] = {}
    lowest: dict[Base, Rational] = {}
    for monomial in terms:
        for base, exponent in monomial:
            if isinstance(base, Exponential):
                # Powers of e leave no rational behind, however high they are.
                exponent = 1
            highest[base] = max(highest.get(base, 0), exponent)
            lowest[base] = min(lowest.get(base, 0), exponent)
    denominator = lcm(*(coefficient.denominator for coefficient in terms.values()))
    length = sum(abs(coefficient.numerator) for coefficient in terms.values())
    return (denominator * length).bit_length() + sum(
        ceil(
            (degree - lowest[base]) * (base.bit_length() if isinstance(base, int) else base.height)
        )
        for base, degree in highest.items()
    )


def precision_cap(terms: Terms) -> int:
    """The precision at which a question about these terms is given up."""
    return 4096 + 16 * height(terms)
