"""The normal form: polynomials with rational coefficients, and quotients of them kept in factors.

An atom is a term that is not taken apart, such as `pairs(p & q)` or the logarithm of a polynomial.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from math import gcd, lcm, prod
from operator import attrgetter
from typing import TypeAlias

from . import terms
from .language import InvalidCertificate, require
from .terms import Term
from .work import remembered, spend

HIGHEST_POWER, MOST_BITS = 64, 100_000

Rational: TypeAlias = int | Fraction
Monomial: TypeAlias = tuple[Term, ...]
"""Atoms in the order of their text."""

_TEXT, _NUMERATOR, _DENOMINATOR = map(attrgetter, ("text", "numerator", "denominator"))


@lru_cache(maxsize=1 << 8)
def _fraction(top: Rational, bottom: int | None = None) -> Fraction:
    return Fraction(top, bottom)


def _bits(value: Rational) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


class Polynomial:
    """A sum of multiples of products of atoms. The kth power of `root(x, k)` is written as x."""

    def __init__(self, terms: Mapping[Monomial, Rational]) -> None:
        self.terms = {m: c.numerator if c.denominator == 1 else c for m, c in terms.items() if c}

    @staticmethod
    def sum(polynomials: Iterable["Polynomial"]) -> "Polynomial":
        """The sum of any number of polynomials."""
        total: dict[Monomial, Rational] = {}
        for polynomial in polynomials:
            spend(len(polynomial.terms))
            for monomial, c in polynomial.terms.items():
                total[monomial] = total.get(monomial, 0) + c
        return Polynomial(total)

    def scaled(self, factor: Rational) -> "Polynomial":
        """A multiple."""
        factor = factor.numerator if factor.denominator == 1 else factor  # Ints are quicker.
        if factor in (1, -1):
            return self if factor == 1 else self._negated
        spend(self._bulk * (1 + _bits(factor) // 512))
        return Polynomial({monomial: c * factor for monomial, c in self.terms.items()})

    @terms.lazy
    def _negated(self) -> "Polynomial":
        spend(self._bulk)
        return Polynomial({monomial: -c for monomial, c in self.terms.items()})

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        spend(self._bulk * other._bulk)
        total: dict[Monomial, Rational] = {}
        for left, c in self.terms.items():
            for right, d in other.terms.items():
                monomial = tuple(sorted(left + right, key=_TEXT))
                total[monomial] = total.get(monomial, 0) + c * d
        product = Polynomial(total)
        for root in sorted(atom for atom in self.atoms & other.atoms if atom.op == "root"):
            product = product._without_powers_of(root)
        return product

    def _without_powers_of(self, root: Term) -> "Polynomial":
        low, high, index = {}, {}, index_of(root)
        for monomial, c in self.terms.items():
            if monomial.count(root) < index:
                low[monomial] = c
            else:
                start = monomial.index(root)
                high[monomial[:start] + monomial[start + index :]] = c
        if not high:
            return self
        return Polynomial.sum([Polynomial(low), Polynomial(high) * operand(root).expanded])

    @terms.lazy
    def _bulk(self) -> int:
        """The number of terms, where a long one counts as several."""
        return sum([1 + len(m) // 8 + _bits(c) // 512 for m, c in self.terms.items()])

    @terms.lazy
    def atoms(self) -> frozenset[Term]:
        """The atoms that occur."""
        return frozenset().union(*self.terms)

    @terms.lazy
    def atom(self) -> Term | None:
        """The atom that this is, if it is one."""
        (monomial, c), *others = self.terms.items() or [((), 0)]
        return monomial[0] if len(monomial) == c == 1 and not others else None

    @terms.lazy
    def primitive(self) -> tuple[Fraction, "Polynomial"]:
        """A number, and the polynomial that all non-zero multiples of this one have in common."""
        if not self.terms:
            return Fraction(0), ONE
        values = self.terms.values()
        top, bottom = gcd(*map(_NUMERATOR, values)), lcm(*map(_DENOMINATOR, values))
        top = top if self.terms[max(self.terms)] > 0 else -top
        return _fraction(top, bottom), self.scaled(_fraction(bottom, top))

    @terms.lazy
    def term(self) -> Term:
        """The polynomial as a term: what is added before what is taken away, by falling degree."""
        spend(10 * self._bulk)
        listed = sorted(self.terms.items(), key=lambda t: (t[1] < 0, -len(t[0]), t[0]))
        summands = [_product(c, Counter(monomial)) for monomial, c in listed] or [terms.ZERO]
        return Term("add", *summands) if summands[1:] else summands[0]

    @terms.lazy
    def _hash(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __repr__(self) -> str:
        return self.term.text


ONE = Polynomial({(): 1})


@lru_cache(maxsize=1 << 12)
def _alone(atom: Term) -> Polynomial:
    return Polynomial({(atom,): 1})


def _product(scale: Rational, powers: Mapping[Term, int]) -> Term:
    """The term of a multiple of a product of powers."""

    def raised(base: Term, k: int) -> Term:
        return base if k == 1 else Term("pow", base, terms.number(k))

    factors = [raised(base, k) for base, k in powers.items() if k > 0]
    if scale not in (1, -1) or not factors:
        factors.insert(0, terms.number(max(scale, -scale)))
    term = reduce(lambda x, y: Term("mul", x, y), factors)
    for base, k in powers.items():
        if k < 0:
            term = Term("div", term, raised(base, -k))
    return terms.negative(term) if scale < 0 else term


class Product:
    """A rational number times whole powers of primitive polynomials.

    Whoever makes a power negative has shown that its polynomial is not 0.
    """

    def __init__(self, scale: Rational, powers: Mapping[Polynomial, int] | None = None) -> None:
        self.scale = scale if type(scale) is Fraction else _fraction(scale)
        self.powers = {factor: k for factor, k in powers.items() if k} if powers and scale else {}

    @staticmethod
    @remembered
    def of(value: Polynomial | Term) -> "Product":
        """An atom, or a polynomial with the atoms that divide it taken out."""
        if isinstance(value, Term):
            return Product(1, {_alone(value): 1})
        powers = {}
        for atom in sorted(value.atoms.intersection(*value.terms)):
            powers[_alone(atom)] = k = min([m.count(atom) for m in value.terms])
            listed = value.terms.items()
            value = Polynomial({m[: m.index(atom)] + m[m.index(atom) + k :]: c for m, c in listed})
        scale, rest = value.primitive
        return Product(scale, powers if rest == ONE else {**powers, rest: 1})

    @staticmethod
    def sum(values: Iterable["Product"]) -> "Product":
        """The sum, over a common denominator and with common factors kept apart."""
        return Product._sum(*values)

    @staticmethod
    @remembered
    def _sum(*values: "Product") -> "Product":
        summands = [value for value in values if value.scale]
        # What the first lacks is common only if it divides.
        factors = {
            f: None for x in summands for f, k in x.powers.items() if k < 0 or x is summands[0]
        }
        spend(len(summands) * len(factors) // 8)
        common = {factor: min([x.powers.get(factor, 0) for x in summands]) for factor in factors}
        if not any(common.values()):
            return Product.of(Polynomial.sum(x.expanded for x in summands))
        divisor = Product(1, {factor: -k for factor, k in common.items()})
        total = Polynomial.sum((x * divisor).expanded for x in summands)
        return Product.of(total) * Product(1, common)

    @remembered
    def __mul__(self, other: "Product") -> "Product":
        bits = _bits(self.scale) + _bits(other.scale)
        require(bits <= 2 * MOST_BITS, "a number is too long")
        spend(3 + len(self.powers) + len(other.powers) + (bits // 1000) ** 2)
        powers = dict(self.powers)
        for factor, k in other.powers.items():
            powers[factor] = powers.get(factor, 0) + k
        is_unit = other.scale.numerator == other.scale.denominator
        return Product(self.scale if is_unit else self.scale * other.scale, powers)

    @remembered
    def __pow__(self, k: int) -> "Product":
        bits = max(abs(self.scale.numerator), self.scale.denominator).bit_length()
        highest = max(map(abs, self.powers.values()), default=0)
        is_small = abs(k) * bits <= MOST_BITS and abs(k) * highest <= HIGHEST_POWER
        require(is_small, "a power is too high")
        spend(abs(k) * bits // 50)
        return Product(self.scale**k, {factor: j * k for factor, j in self.powers.items()})

    @remembered
    def __neg__(self) -> "Product":
        return Product(-self.scale, self.powers)

    def __sub__(self, other: "Product") -> "Product":
        return Product.sum([self, -other])

    @property
    def is_polynomial(self) -> bool:
        """Whether nothing divides."""
        return min(self.powers.values(), default=1) > 0

    @terms.lazy
    def expanded(self) -> Polynomial:
        """The polynomial that this is."""
        require(self.is_polynomial, "a quotient stands where a polynomial must")
        result = ONE
        for factor, k in self.powers.items():
            for _ in range(k):
                result = factor if result is ONE else result * factor
        return result.scaled(self.scale)

    @terms.lazy
    def term(self) -> Term:
        """The product as a term, from which `normal_form` gets it back."""
        return _product(self.scale, dict(sorted((f.term, k) for f, k in self.powers.items())))

    def __repr__(self) -> str:
        return self.term.text


@remembered
def _constant(term: Term) -> Product:
    return Product(*term.args)


class Arithmetic(terms.Fold[Product]):
    """The rules that need no knowledge of any sign."""

    def otherwise(self, term: Term) -> Product:
        raise InvalidCertificate(f"{term} is no number that has a meaning here")

    @terms.rule("const")
    def _constant(self, term: Term) -> Product:
        return _constant(term)

    @terms.rule("add")
    def _sum(self, term: Term) -> Product:
        return Product.sum(map(self, term.args))

    @terms.rule("mul")
    def _times(self, term: Term) -> Product:
        x, y = term.args
        return -self(y) if x is terms.MINUS_ONE else self(x) * self(y)


class NormalForm(Arithmetic):
    """Takes sums, products and whole powers apart. No divisor may be 0."""

    @terms.rule("div")
    def _quotient(self, term: Term) -> Product:
        return self(term.args[0]) * self(term.args[1]) ** -1

    @terms.rule("pow")
    def _power(self, term: Term) -> Product:
        base, exponent = term.args
        is_whole = exponent.op == "const" and type(exponent.args[0]) is int
        return self(base) ** exponent.args[0] if is_whole else Product.of(term)

    def otherwise(self, term: Term) -> Product:
        return Product.of(term)


@lru_cache(maxsize=1 << 12)
def normal_form(term: Term) -> Product:
    """The value of the `term` of a polynomial or a product."""
    return NormalForm()(term)


def exponential(base: Term, exponent: Product) -> Product:
    """A positive base to what varies in an exponent, with an atom for each of its products."""
    summands = {monomial: c for monomial, c in exponent.expanded.terms.items() if monomial}
    require(all(c.denominator == 1 for c in summands.values()), "an exponent has a fraction")
    powers = {Term("pow", base, Polynomial({m: 1}).term): int(c) for m, c in summands.items()}
    return prod((Product.of(atom) ** c for atom, c in powers.items()), start=Product(1))


def operand(atom: Term) -> Product:
    """The number of which an atom is a root, the logarithm, the floor and so on."""
    return normal_form(atom.args[0])


def index_of(root: Term) -> int:
    """2 for a square root, and so on."""
    return int(root.args[1].args[0])
