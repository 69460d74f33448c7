"""The exact real number type."""

import math
import numbers
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias, overload

import numpy as np
from flint import fmpq

from exact.errors import UndecidedError
from exact.numbers import arithmetic, decisions
from exact.numbers.deferred import Deferred
from exact.numbers.foreign import divert_equality, equals_formula, foreign_value, is_symbolic
from exact.numbers.formatting import MAX_DIGITS, check_digits, in_units_of_place, like_float
from exact.numbers.fraction import FRACTIONS, Ratio, plain_fraction, to_flint
from exact.numbers.log_form import LogForm, Unfactored, quick_quotient
from exact.numbers.printing import MathText, PythonText, to_sympy
from exact.numbers.rounding import Rounded, round_irrational, round_terms, to_double
from exact.numbers.terms import Compound, LogSum, Symbol, Terms, bases, constant, lone, scale

EXACT_REPLACEMENTS = (
    "use an int, a Fraction, exact.log, exact.sqrt, exact.power, exact.exp, exact.acos or exact.pi"
)

MAX_IRRATIONAL_DIGITS = 2 * 10**6
MAX_DIGITS_OF_PARTS = 2 * 10**7
MAX_DIGITS_OF_DEFERRED = 2000
_ALWAYS_AFFORDABLE = 1000
_ROUNDS_TO_ZERO = Fraction(1, 2**1075)

# Many values in a row often hold one deferred quantity, and then share its balls and expansion.
_shared_symbol = lru_cache(maxsize=16)(Symbol)


class Real:
    """An exact real number built from rationals, π, roots, logarithms, exp and arccosines.

    Arithmetic and comparisons are exact, with `int`, `Fraction` and other `Real`s. Like
    `Decimal`, it compares exactly with a float and refuses arithmetic with one. It compares
    by value with the numbers of sympy and flint. A comparison that cannot be proved either way
    raises `UndecidedError`.

    By value are `fmpz`, `fmpq`, an `arb` of radius 0, a lone sympy `Float`, and sympy's numbers
    made of rationals, π, e, powers, `log`, `exp`, `acos`, `asin`, `atan` and `Abs`. Any other sympy
    number raises `UndecidedError`, and so does `==` on symbols that make it true only sometimes.
    Other flint objects, and formulas that hold a `Float`, raise `TypeError`. With sympy on the
    left, `<` and `<=` are sympy's own, and may raise `TypeError` on a tie.

    An int or a Fraction that partlab returns compares by value with `fmpz`, `fmpq` and sympy's
    `Rational`. In any other case wrap it in `Real` first: sympy's own `==` finds 2 unequal to log 4
    / log 2, and flint finds `fmpq(1, 3)` unequal to a `Fraction(1, 3)` of your own.

    Args:
        value: An int, a Fraction or a Real. `log`, `sqrt` and the like make the other values.

    >>> from exact.numbers import log, sqrt
    >>> log(6) == log(2) + log(3), 1 / (1 + sqrt(2)) == sqrt(2) - 1
    (True, True)
    >>> x = (9 * log(3) - log(4)) / 7
    >>> print(x, float(x), f"{x:.3f}")
    9/7*log(3) - 2/7*log(2) 1.2144594624... 1.214
    >>> log(8) / log(4)
    Real(Fraction(3, 2))
    """

    # A linear form in logarithms has `_form`, and any other value has `_terms`; but a quotient of
    # two positive forms that are not yet factored has `_quotient`, until its terms are asked for.
    __slots__ = ("_form", "_hash", "_quotient", "_rational", "_terms")
    _form: LogForm | None
    _terms: Terms
    _quotient: tuple[LogForm, LogForm]
    _rational: Fraction | None
    _hash: int

    def __new__(cls, value: "Exact" = 0) -> "Real":
        return require_real(value, "Real()")

    def __reduce__(self) -> tuple[object, ...]:
        return (from_form, (self._form,)) if self._form else (from_terms, (self._as_terms(),))

    @staticmethod
    def deferred(quantity: Deferred) -> "Real":
        """The value of a `quantity` that is held unevaluated; see `Deferred` for an example."""
        return from_terms(lone(_shared_symbol(quantity)))

    def as_fraction(self) -> Fraction | None:
        """The value as a Fraction, or None if it is not rational.

        A Fraction is always proved. None is proved for algebraic numbers, linear forms in
        logarithms and quotients of two such forms. For a product such as log(2)*log(3), whose
        irrationality is an open problem, it says that no known identity gives a rational.

        >>> from exact.numbers import log
        >>> log(27, 9).as_fraction(), log(3, 2).as_fraction()
        (Fraction(3, 2), None)
        """
        if form := self._form:
            return Ratio(form.constant, form.denominator) if form.is_rational() else None
        if not hasattr(self, "_rational"):
            self._rational = decisions.rational_value(self._as_terms())
        return self._rational

    def _as_terms(self) -> Terms:
        if not hasattr(self, "_terms"):
            form = self._form
            terms = (
                arithmetic.from_form(form) if form else arithmetic.ratio_of_logs(*self._quotient)
            )
            assert terms is not None
            self._terms = terms
        return self._terms

    def _plus(self, other: "Real", sign: int) -> "Real":
        if self._form and other._form:
            return from_form(self._form.plus(other._form, sign))
        addend = other._as_terms() if sign == 1 else scale(other._as_terms(), -1)
        return from_terms(arithmetic.add(self._as_terms(), addend))

    def __add__(self, other: "Exact") -> "Real":
        if type(other) is Real:
            return self._plus(other, 1)
        if type(other) is int and not other:
            return self
        operand = _operand(other)
        return NotImplemented if operand is None else self._plus(operand, 1)

    __radd__ = __add__

    def __sub__(self, other: "Exact") -> "Real":
        if type(other) is Real:
            return self._plus(other, -1)
        operand = _operand(other)
        return NotImplemented if operand is None else self._plus(operand, -1)

    def __rsub__(self, other: "Exact") -> "Real":
        operand = _operand(other)
        return NotImplemented if operand is None else operand._plus(self, -1)

    def __mul__(self, other: "Exact") -> "Real":
        operand = _operand(other)
        if operand is None:
            return NotImplemented
        if (left := self._form) and (right := operand._form):
            if not right.logs:
                return from_form(left.times(right.constant, right.denominator))
            if not left.logs:
                return from_form(right.times(left.constant, left.denominator))
        return from_terms(arithmetic.multiply(self._as_terms(), operand._as_terms()))

    __rmul__ = __mul__

    def _reciprocal(self) -> "Real":
        if (form := self._form) and form.constant and not form.logs:
            return from_form(LogForm.rational(Fraction(form.denominator, form.constant)))
        return from_terms(arithmetic.raise_to(self._as_terms(), -1))

    def __truediv__(self, other: "Exact") -> "Real":
        if type(other) is int and other > 0 and self._form:
            return from_form(self._form.times(1, other))
        operand = _operand(other)
        if operand is None:
            return NotImplemented
        top, bottom = self._form, operand._form
        if type(top) is type(bottom) is Unfactored and top.is_positive and bottom.is_positive:
            real = object.__new__(Real)
            real._form, real._quotient = None, (top, bottom)
            return real
        if top and bottom and bottom.logs and (ratio := arithmetic.ratio_of_logs(top, bottom)):
            return from_terms(ratio)
        return self * operand._reciprocal()

    def __rtruediv__(self, other: "Exact") -> "Real":
        operand = _operand(other)
        return NotImplemented if operand is None else operand * self._reciprocal()

    def __divmod__(self, other: "Exact") -> tuple[int, "Real"]:
        operand = _operand(other)
        if operand is None:
            return NotImplemented
        whole = math.floor(self / operand)
        return whole, self - operand * whole

    def __rdivmod__(self, other: "Exact") -> tuple[int, "Real"]:
        operand = _operand(other)
        return NotImplemented if operand is None else divmod(operand, self)

    # Without these, a Fraction would answer for a registered number in floats.
    def __floordiv__(self, other: "Exact") -> int:
        return divmod(self, other)[0]

    def __rfloordiv__(self, other: "Exact") -> int:
        return divmod(other, self)[0]

    def __mod__(self, other: "Exact") -> "Real":
        return divmod(self, other)[1]

    def __rmod__(self, other: "Exact") -> "Real":
        return divmod(other, self)[1]

    def __pow__(self, exponent: "Exact") -> "Real":
        operand = _operand(exponent)
        if operand is None:
            return NotImplemented
        if (rational := operand.as_fraction()) is None:
            return from_terms(arithmetic.real_power(self._as_terms(), operand._as_terms()))
        whole_or_fraction = rational.numerator if rational.denominator == 1 else rational
        return from_terms(arithmetic.raise_to(self._as_terms(), whole_or_fraction))

    def __rpow__(self, base: "Exact") -> "Real":
        operand = _operand(base)
        return NotImplemented if operand is None else operand**self

    def __neg__(self) -> "Real":
        return self * -1

    def __pos__(self) -> "Real":
        return self

    def __abs__(self) -> "Real":
        return -self if self._sign() < 0 else self

    def __bool__(self) -> bool:
        return self._sign() != 0

    def _sign(self) -> int:
        return self._form.sign() if self._form else decisions.sign(self._as_terms())

    def _compare(self, other: object) -> float | None:
        """A number with the sign of self - other (NaN against NaN), or None for a foreign type."""
        if type(other) is not Real:
            if isinstance(other, float | np.floating):
                if not np.isfinite(other):
                    return -float(other)
                other = Ratio(*other.as_integer_ratio())
            if (real := to_real(other)) is None:
                value = foreign_value(other)
                if not isinstance(value, dict):
                    return None if value is None else -value
                real = from_terms(value)
            other = real
        if self._form and other._form:
            return self._form.compare(other._form)
        return self._plus(other, -1)._sign()

    def __eq__(self, other: object) -> bool:
        try:
            order = self._compare(other)
        except UndecidedError:
            # A deferred quantity has a sympy form that cannot be read back.
            if is_symbolic(other) and self._sympy_() == other:
                return True
            raise
        if order is None and type(other).__module__.startswith("_pytest."):
            return other == float(self)  # pytest.approx, which asks for no more than that
        if order is None and is_symbolic(other) and getattr(other, "is_scalar", False):
            return equals_formula(self._sympy_(), other)
        return NotImplemented if order is None else order == 0

    def __lt__(self, other: "Exact | float | Decimal") -> bool:
        order = self._compare(other)
        return NotImplemented if order is None else order < 0

    def __le__(self, other: "Exact | float | Decimal") -> bool:
        order = self._compare(other)
        return NotImplemented if order is None else order <= 0

    def __gt__(self, other: "Exact | float | Decimal") -> bool:
        order = self._compare(other)
        return NotImplemented if order is None else order > 0

    def __ge__(self, other: "Exact | float | Decimal") -> bool:
        order = self._compare(other)
        return NotImplemented if order is None else order >= 0

    def __hash__(self) -> int:
        # No written form is canonical, but the rounded value is.
        if not hasattr(self, "_hash"):
            # A value that cannot be told from a fraction is never found equal to it either.
            rational = self._known_fraction()
            self._hash = hash(self._unsigned_zero_double() if rational is None else rational)
        return self._hash

    def _unsigned_zero_double(self) -> float:
        """The nearest double, without the sign of a value that rounds to 0."""
        try:
            return self._double()
        except UndecidedError:
            if -_ROUNDS_TO_ZERO < self < _ROUNDS_TO_ZERO:
                return 0.0
            raise

    def _rounded(self, rounder: Callable[[fmpq], Rounded], bits: int = 0) -> Rounded:
        if not self._form:
            return round_terms(self._as_terms(), rounder, bits)
        if (rational := self.as_fraction()) is not None:
            return rounder(to_flint(rational))
        # Large coefficients can cancel about as many bits as they have.
        return round_irrational(self._as_terms(), rounder, bits + self._form.radius.bit_length())

    def _double(self) -> float:
        quick = self._form.quick_float() if self._form else None
        if not self._form and hasattr(self, "_quotient"):
            quick = quick_quotient(*self._quotient)
        return self._rounded(to_double) if quick is None else quick

    def _to_digits(self, rounder: Callable[[fmpq], Rounded], digits: int) -> Rounded:
        if digits > _ALWAYS_AFFORDABLE:
            check_digits(digits, _most_digits(self._as_terms()))
        return self._rounded(rounder, max(digits, 0) * 10 // 3 + 1)

    @property
    def double(self) -> float:
        """`float(x)`. With `formula`, this is what pandas writes to JSON."""
        return float(self)

    @property
    def formula(self) -> str:
        """`str(x)`."""
        return str(self)

    real = property(lambda self: self)
    imag = 0

    def conjugate(self) -> "Real":
        """The number itself."""
        return self

    def __dir__(self) -> list[str]:
        # pandas writes each listed attribute to JSON, and would never reach the end of `real`.
        return [name for name in super().__dir__() if name not in ("real", "imag")]

    def __float__(self) -> float:
        if math.isinf(double := self._double()):
            raise OverflowError("this Real is too large for a float; use exact.decimal")
        return double

    def __floor__(self) -> int:
        return int(self._rounded(fmpq.floor))

    def __ceil__(self) -> int:
        return int(self._rounded(fmpq.ceil))

    def __trunc__(self) -> int:
        return int(self._rounded(lambda value: value.floor() if value > 0 else value.ceil()))

    __int__ = __trunc__

    @overload
    def __round__(self, places: None = None) -> int: ...
    @overload
    def __round__(self, places: int) -> Fraction: ...
    def __round__(self, places: int | None = None) -> int | Fraction:
        if places is None:
            return in_units_of_place(self, 0)
        return in_units_of_place(self, places) * Ratio(10) ** -places

    def __format__(self, specification: str) -> str:
        # A precision with no type would cut the formula short.
        if re.search(r"\.\d+$", specification):
            specification += "g"
        return like_float(self, specification) or format(str(self), specification)

    def _known_fraction(self) -> Fraction | None:
        """`as_fraction`, or None where that is undecided."""
        with suppress(UndecidedError):
            return self.as_fraction()
        return None

    def _simplest_terms(self) -> Terms:
        rational = self._known_fraction()
        return self._as_terms() if rational is None else constant(rational)

    def __str__(self) -> str:
        if (rational := self._known_fraction()) is None:
            return MathText().terms(self._as_terms())
        return MathText().rational(rational)

    def __repr__(self) -> str:
        if (rational := self._known_fraction()) is None:
            return PythonText().terms(self._as_terms())
        return f"Real({PythonText().rational(rational)})"

    def _sympy_(self) -> Any:
        if (diverted := divert_equality(self, sys._getframe(1))) is not None:
            return diverted
        return to_sympy(self._simplest_terms())


Exact: TypeAlias = int | Fraction | Real

# Other libraries then take a Real for a number, where some would silently pass it over.
numbers.Real.register(Real)


def _most_digits(terms: Terms) -> int:
    """How many digits of a value come within about half a minute."""
    parts, pending = 0, [terms]
    while pending:
        for base in bases(pending.pop()):
            if isinstance(base, Symbol):
                return MAX_DIGITS_OF_DEFERRED
            parts += len(base.form.logs) if isinstance(base, LogSum) else 1
            pending += [base.terms] if isinstance(base, Compound) else []
    if not parts:
        return MAX_DIGITS
    return min(max(MAX_DIGITS_OF_PARTS // parts, _ALWAYS_AFFORDABLE), MAX_IRRATIONAL_DIGITS)


def from_form(form: LogForm) -> Real:
    """The Real with this linear form."""
    real = object.__new__(Real)
    real._form = form
    return real


def from_terms(terms: Terms) -> Real:
    """The Real with these terms, in the fast lane if they are a linear form."""
    real = object.__new__(Real)
    real._form = arithmetic.to_form(terms)
    if real._form is None:
        real._terms = terms
    return real


def to_real(value: object) -> Real | None:
    """An exact number as a Real, or None for any other type."""
    if type(value) is Real:
        return value
    if isinstance(value, int | np.integer):
        return from_form(LogForm.rational(int(value)))
    if isinstance(value, FRACTIONS):
        return from_form(LogForm.rational(plain_fraction(value)))
    return None


def require_real(value: object, where: str) -> Real:
    """An exact number as a Real, or a TypeError that says what to write instead."""
    if (real := to_real(value)) is not None:
        return real
    if isinstance(value, float | np.floating) and np.isfinite(value):
        raise TypeError(
            f"{where} refuses the float {value}, which may already be rounded: "
            f"write Fraction('{value}') if that is the exact value, or else {EXACT_REPLACEMENTS}"
        )
    raise TypeError(f"{where} refuses this {type(value).__name__}: {EXACT_REPLACEMENTS}")


def _operand(value: object) -> Real | None:
    real = to_real(value)
    if real is None and isinstance(value, float | np.floating):
        return require_real(value, "exact arithmetic")
    return real
