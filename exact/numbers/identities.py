"""Proofs that terms add up to exactly 0.

Every step replaces the terms by others that vanish only if they do, so True is a proof.
False says only that no proof was found: that a value is not 0 is for a ball to show.
"""

from collections import defaultdict
from fractions import Fraction
from functools import partial
from math import floor, lcm

from exact.budget import Budget
from exact.errors import TooLargeError
from exact.numbers.fraction import Rational
from exact.numbers.integers import by_squaring, factor_together
from exact.numbers.precision import FIRST_PRECISION, TIE_PRECISION, doubling, sign_by_balls
from exact.numbers.relations import dependent_angles, dependent_logs
from exact.numbers.terms import (
    Angle,
    Atom,
    Bracket,
    Exponential,
    Monomial,
    Symbol,
    Terms,
    bases,
    collect,
    constant,
    distribute,
    evaluate,
    precision_cap,
    product_of_powers,
    scale,
)

# A few seconds' work.
_MAX_TERM_PRODUCTS = 500_000

# The cosine and sine of an angle.
_Rotation = tuple[Terms, Terms]


def proves_zero(terms: Terms) -> bool:
    """Whether an identity that shows the terms to be 0 was found."""
    try:
        return _Prover().is_zero(terms)
    except TooLargeError:
        return False


def _by_exponent(terms: Terms, atom: Atom) -> dict[Rational, Terms]:
    """The coefficient of each power of the atom."""
    groups: dict[Rational, Terms] = defaultdict(dict)
    for monomial, coefficient in terms.items():
        exponent = dict(monomial).get(atom, 0)
        groups[exponent][monomial - {(atom, exponent)}] = coefficient
    return groups


def _divisors_and_roots(monomial: Monomial) -> Monomial:
    return frozenset(
        (base, exponent)
        for base, exponent in monomial
        if not isinstance(base, int | Exponential) and (exponent < 0 or exponent.denominator > 1)
    )


def _atom_power(atom: Atom, exponent: Rational) -> Terms:
    return dict([product_of_powers([(atom, exponent)])])


def _with_independent_radicals(terms: Terms) -> Terms:
    """The terms over radicals of coprime integers, which have no linear relation (Mordell)."""
    factors = factor_together(base for base in bases(terms) if isinstance(base, int))
    summands = []
    for monomial, coefficient in terms.items():
        rewritten, carried = product_of_powers(
            (factor, multiplicity * exponent)
            for base, exponent in monomial
            for factor, multiplicity in (factors[base] if isinstance(base, int) else [(base, 1)])
        )
        summands.append((rewritten, coefficient * carried))
    return collect(summands)


class _Prover:
    """Removes brackets and roots from the outside in, down to a polynomial in the other atoms."""

    def __init__(self) -> None:
        self._budget = Budget(_MAX_TERM_PRODUCTS, "no identity was found in time")

    def is_zero(self, terms: Terms) -> bool:
        if sign_by_balls(partial(evaluate, terms), [FIRST_PRECISION]):
            return False
        terms = self._open_plain_brackets(terms)
        parts: dict[Monomial, Terms] = defaultdict(dict)
        for monomial, coefficient in terms.items():
            shared = _divisors_and_roots(monomial)
            parts[shared][monomial - shared] = coefficient
        if not any(parts):
            return self._polynomial_is_zero(terms)
        # Sums over many denominators mostly cancel one denominator at a time.
        remaining = {shared: part for shared, part in parts.items() if not self.is_zero(part)}
        if len(remaining) <= 1:
            return not remaining
        terms = {m: c for m, c in terms.items() if _divisors_and_roots(m) in remaining}
        atoms = (base for shared in remaining for base, _ in shared if isinstance(base, Atom))
        outermost = max(atoms, key=lambda atom: atom.depth if isinstance(atom, Bracket) else 0)
        return self._is_zero_without(terms, outermost)

    def _multiply(self, left: Terms, right: Terms) -> Terms:
        self._budget.spend(len(left) * len(right))
        return distribute(left, right)

    def _power(self, terms: Terms, exponent: int) -> Terms:
        return by_squaring(terms, exponent, self._multiply) if exponent else constant(1)

    def _substitute(self, terms: Terms, atom: Atom, value: Terms) -> Terms:
        """Replace the whole part of each power of the atom; none may be negative."""
        groups = _by_exponent(terms, atom)
        result = groups.pop(0, {})
        for exponent, group in groups.items():
            whole = floor(exponent)
            factor = self._multiply(self._power(value, whole), _atom_power(atom, exponent - whole))
            result = collect(self._multiply(group, factor).items(), result)
        return result

    def _open_plain_brackets(self, terms: Terms) -> Terms:
        """Multiply out every bracket that is neither a divisor nor under a root."""
        while True:
            held = {base for monomial in terms for base, _ in _divisors_and_roots(monomial)}
            plain = [base for base in bases(terms) - held if isinstance(base, Bracket)]
            if not plain:
                return terms
            bracket = max(plain, key=lambda atom: atom.depth)
            terms = self._substitute(terms, bracket, bracket.terms)

    def _is_zero_without(self, terms: Terms, atom: Atom) -> bool:
        """Take a step towards whole positive powers of a non-zero atom."""
        terms = self._multiply(terms, _atom_power(atom, -min(_by_exponent(terms, atom))))
        if isinstance(atom, Bracket):
            terms = self._substitute(terms, atom, atom.terms)
        exponents = {monomial: dict(monomial).get(atom, 0) for monomial in terms}
        degree = lcm(*(exponent.denominator for exponent in exponents.values()))
        if degree == 1:
            return self.is_zero(terms)
        if degree % 2:
            # An odd power is one-to-one, so a + b = 0 exactly when a**degree + b**degree = 0.
            sides: dict[Rational, Terms] = defaultdict(dict)
            for monomial, coefficient in terms.items():
                sides[exponents[monomial] % 1][monomial] = coefficient
            if len(sides) > 2:
                return all(map(self.is_zero, sides.values()))
            powers = (self._power(side, degree) for side in sides.values())
            return self.is_zero(collect(term for power in powers for term in power.items()))
        odd = {m: c for m, c in terms.items() if exponents[m] * degree % 2}
        even = {m: c for m, c in terms.items() if m not in odd}
        if self.is_zero(even) and self.is_zero(odd):
            return True
        # If the conjugate is not 0, the product with it, whose root is of half the degree, decides.
        conjugate = even | scale(odd, Fraction(-1))
        if not self.is_zero(self._multiply(terms, conjugate)):
            return False
        precisions = doubling(TIE_PRECISION, precision_cap(conjugate))
        return bool(sign_by_balls(partial(evaluate, conjugate), precisions))

    def _is_multiple_of_pi(self, multiples: dict[Angle, int]) -> bool:
        """Whether the sine of Σ multiple·angle is 0."""
        total: _Rotation = constant(1), {}
        for angle, multiple in multiples.items():
            step = angle.terms, scale(angle.sine, 1 if multiple > 0 else -1)
            total = self._compose(total, by_squaring(step, abs(multiple), self._compose))
        return self.is_zero(total[1])

    def _compose(self, first: _Rotation, second: _Rotation) -> _Rotation:
        """The addition theorems of cosine and sine."""
        (cos_a, sin_a), (cos_b, sin_b), times = first, second, self._multiply
        return (
            collect(scale(times(sin_a, sin_b), -1).items(), times(cos_a, cos_b)),
            collect(times(sin_a, cos_b).items(), times(cos_a, sin_b)),
        )

    def _exponentials_cancel(self, terms: Terms) -> bool:
        """Whether the terms that share a power of e add up to 0, for each power."""
        groups: list[tuple[Terms, list[tuple[Monomial, Fraction]]]] = []
        for monomial, coefficient in terms.items():
            powers = {(base, e) for base, e in monomial if isinstance(base, Exponential)}
            exponent = collect(term for base, e in powers for term in scale(base.terms, e).items())
            summand = monomial - powers, coefficient
            for other, summands in groups:
                if self.is_zero(collect(scale(other, -1).items(), exponent)):
                    summands.append(summand)
                    break
            else:
                groups.append((exponent, [summand]))
        return all(self.is_zero(collect(summands)) for _, summands in groups)

    def _polynomial_is_zero(self, terms: Terms) -> bool:
        atoms = bases(terms)
        if any(isinstance(atom, Exponential) for atom in atoms):
            return self._exponentials_cancel(terms)
        dependent = dependent_logs(atoms, self.is_zero)
        dependent |= dependent_angles(atoms, self._is_multiple_of_pi)
        for atom, value in dependent.items():
            terms = self._substitute(terms, atom, value)
        terms = _with_independent_radicals(terms)
        for base in bases(terms):
            if isinstance(base, Symbol) and base.expansion is not None:
                return self.is_zero(self._substitute(terms, base, base.expansion))
        return not terms
