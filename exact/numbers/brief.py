"""Exact values in a few characters, as text and as LaTeX, for pictures and notebooks."""

import re
from contextlib import suppress
from fractions import Fraction

from exact.errors import TooLargeError, UndecidedError
from exact.numbers.conversions import decimal
from exact.numbers.fraction import Rational
from exact.numbers.printing import MathText
from exact.numbers.real import Exact, Real, require_real
from exact.numbers.terms import (
    Base,
    Compound,
    Exponential,
    LogSum,
    Monomial,
    Pi,
    Symbol,
    Terms,
    bases,
)

_MOST_PARTS = 24
_LONGEST_FORMULA = 240


class _BriefText(MathText):
    """Calls a deferred quantity by its name alone, since its arguments can fill pages."""

    def _symbol(self, symbol: Symbol) -> str:
        return str(symbol.quantity).partition("(")[0]


class _LatexText(_BriefText):
    _PI = r"\pi"

    def _fraction(self, numerator: str, denominator: str) -> str:
        return rf"\frac{{{numerator}}}{{{denominator}}}"

    def _symbol(self, symbol: Symbol) -> str:
        return rf"\mathrm{{{re.sub(r'[^A-Za-z0-9]+', '~', super()._symbol(symbol))}}}"

    def _log(self, number: int) -> str:
        return rf"\log {self.integer(number)}"

    def _summand(self, monomial: Monomial, coefficient: Fraction) -> tuple[Fraction, str]:
        above = [(base, exponent) for base, exponent in monomial if exponent > 0]
        below = [(base, -exponent) for base, exponent in monomial if exponent < 0]
        if not below:
            return coefficient, self._product(above)
        over = self._product(above, abs(coefficient.numerator), is_alone=True)
        under = self._product(below, coefficient.denominator, is_alone=True)
        return Fraction(1 if coefficient > 0 else -1), self._fraction(over, under)

    def _product(
        self, factors: list[tuple[Base, Rational]], multiple: int = 1, *, is_alone: bool = False
    ) -> str:
        """With `is_alone`, a fraction's bar does the work of brackets around a single sum."""
        if is_alone and multiple == 1 and [exponent for _, exponent in factors] == [1]:
            return self._base(factors[0][0])[0]
        texts = sorted(self._power(*factor) for factor in factors)
        if multiple != 1 or (is_alone and not texts):
            texts.insert(0, self.integer(multiple))
        return r" \cdot ".join(texts)

    def _multiple(self, coefficient: Fraction, factors: str) -> str:
        sign = "-" if coefficient < 0 else ""
        if abs(coefficient) == 1 and factors:
            return sign + factors
        return f"{sign}{self.rational(abs(coefficient))} {factors}".rstrip()

    def _power(self, base: Base, exponent: Rational) -> str:
        if isinstance(base, Exponential):
            return super()._power(base, exponent)
        text, is_sum = self._base(base)
        if exponent.numerator == 1 and exponent.denominator > 1:
            degree = "" if exponent.denominator == 2 else f"[{exponent.denominator}]"
            return rf"\sqrt{degree}{{{text}}}"
        if is_sum or (exponent != 1 and not isinstance(base, Pi)):
            text = rf"\left({text}\right)"
        return text if exponent == 1 else f"{text}^{{{exponent}}}"

    def _call(self, function: str, argument: Terms) -> str:
        name = "arccos" if function == "acos" else function
        return rf"\{name}\left({self.terms(argument)}\right)"


def brief_text(value: Exact, width: int = 40) -> str:
    """The formula if it fits in this many characters, and otherwise six digits after "≈".

    >>> brief_text(Fraction(1, 3)), brief_text(Fraction(10**50, 3))
    ('1/3', '≈ 3.33333E+49')
    """
    terms = _short_terms(require_real(value, "brief_text()"), width)
    return _digits(value, 6) if terms is None else _BriefText().terms(terms)


def brief_latex(value: Real) -> str:
    r"""The formula with twelve digits beside it, or the digits alone if the formula is long.

    >>> from exact import log
    >>> print(brief_latex(log(2) / 3))
    \frac{1}{3} \log 2 \approx 0.231049060187
    """
    terms = _short_terms(value, _LONGEST_FORMULA)
    formula = "" if terms is None else _LatexText().terms(terms)
    if formula.lstrip("-").isdigit():
        return formula
    digits = re.sub(r"E\+?(-?\d+)", r" \\times 10^{\1}", _digits(value, 12))
    note = "" if formula else r" \quad \text{(the exact form is long; print it to see it)}"
    return f"{formula} {digits}{note}".replace("≈", r"\approx").strip()


def real_summary(value: Real) -> str:
    """The plain text that a notebook stores beside the formula: `repr`, unless that is long."""
    is_short = _short_terms(value, _LONGEST_FORMULA) is not None
    if is_short and len(source := repr(value)) <= 2 * _LONGEST_FORMULA:
        return source
    return f"<Real {_digits(value, 12)}>"


def _digits(value: Exact, count: int) -> str:
    with suppress(UndecidedError, TooLargeError):
        return f"≈ {decimal(value, count)}"
    return "≈ ?"


def _short_terms(value: Real, width: int) -> Terms | None:
    terms = value._simplest_terms()
    fits = _count_parts(terms) <= _MOST_PARTS and len(_BriefText().terms(terms)) <= width
    return terms if fits else None


def _count_parts(terms: Terms) -> int:
    """The summands at every depth, counted until they are too many, without writing any."""
    count = len(terms)
    for base in bases(terms):
        if count > _MOST_PARTS:
            break
        if isinstance(base, LogSum):
            count += len(base.form.logs)
        elif isinstance(base, Compound):
            count += _count_parts(base.terms)
    return count
