"""The `Fraction` that partlab returns, which can do what its results need and Python's cannot."""

import sys
from collections.abc import Callable
from fractions import Fraction
from math import gcd
from operator import ge, gt, le, lt
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

from flint import fmpq, fmpz

from exact.numbers.formatting import MAX_DIGITS, check_digits, like_float

T = TypeVar("T")
Rational: TypeAlias = int | Fraction
_Rule: TypeAlias = Callable[[int, int, int, int], object]
"""An operation on a/b and c/d, as a function of a, b, c and d."""


def _in_lowest_terms(numerator: int, denominator: int) -> "Ratio":
    # The constructor would look for a common divisor again, which takes quadratic time.
    made = object.__new__(Ratio)
    made._numerator, made._denominator = numerator, denominator
    return made


def _sum(a: int, b: int, c: int, d: int) -> "Ratio":
    # Only a factor of both denominators can cancel.
    shared = gcd(b, d)
    top = a * (d // shared) + c * (b // shared)
    common = gcd(top, shared)
    return _in_lowest_terms(top // common, b // shared * (d // common))


def _product(a: int, b: int, c: int, d: int) -> "Ratio":
    first, second = gcd(a, d), gcd(c, b)
    return _in_lowest_terms(a // first * (c // second), b // second * (d // first))


def _quotient(a: int, b: int, c: int, d: int) -> "Ratio":
    if not c:
        raise ZeroDivisionError("division by an exact zero")
    return _product(a, b, d, c) if c > 0 else _product(a, b, -d, -c)


def _closed(inherited: Callable[..., object]) -> Callable[..., object]:
    """One of Fraction's methods, returning a Ratio where that would return a Fraction."""
    return lambda *operands: as_result(inherited(*operands))


def _operator(inherited: Callable[..., object], rule: _Rule) -> Callable[..., object]:
    """The same for the commonest ones, whose `rule` saves more time than a subclass costs."""

    def method(self: "Ratio", other: Any) -> object:
        kind = type(other)
        if kind is Ratio or kind is Fraction:
            return rule(self._numerator, self._denominator, other._numerator, other._denominator)
        if kind is int:
            return rule(self._numerator, self._denominator, other, 1)
        if kind is fmpq or kind is fmpz:
            return method(self, from_flint(fmpq(other)))
        return as_result(inherited(self, other))

    return method


def _order(inherited: Callable[..., object], holds: Callable[[int, int], bool]) -> object:
    return _operator(inherited, lambda a, b, c, d: holds(a * d, c * b))


class Ratio(Fraction):
    """A Fraction that formats like a float on every Python, and meets flint's numbers by value.

    It prints as a Fraction, and arithmetic on it gives another Ratio.

    >>> x = 1 - Ratio(5, 6)
    >>> x, f"{x:.3f}", x == fmpq(1, 6)
    (Fraction(1, 6), '0.167', True)
    """

    __slots__ = ()
    _numerator: int
    _denominator: int

    def _to_digits(self, rounder: Callable[[fmpq], T], digits: int) -> T:
        check_digits(digits, MAX_DIGITS)
        return rounder(to_flint(self))

    if sys.version_info < (3, 12):

        def __format__(self, specification: str) -> str:
            text = like_float(self, specification)
            return text or super().__format__(specification)

    if not TYPE_CHECKING:  # Their types are those of Fraction's.
        __add__ = _operator(Fraction.__add__, _sum)
        __radd__ = _operator(Fraction.__radd__, _sum)
        __sub__ = _operator(Fraction.__sub__, lambda a, b, c, d: _sum(a, b, -c, d))
        __rsub__ = _operator(Fraction.__rsub__, lambda a, b, c, d: _sum(-a, b, c, d))
        __mul__ = _operator(Fraction.__mul__, _product)
        __rmul__ = _operator(Fraction.__rmul__, _product)
        __truediv__ = _operator(Fraction.__truediv__, _quotient)
        __rtruediv__ = _operator(Fraction.__rtruediv__, lambda a, b, c, d: _quotient(c, d, a, b))
        __eq__ = _operator(Fraction.__eq__, lambda a, b, c, d: a == c and b == d)
        __lt__, __le__ = _order(Fraction.__lt__, lt), _order(Fraction.__le__, le)
        __gt__, __ge__ = _order(Fraction.__gt__, gt), _order(Fraction.__ge__, ge)
        __rpow__ = _closed(Fraction.__rpow__)
        __mod__, __rmod__ = _closed(Fraction.__mod__), _closed(Fraction.__rmod__)
        __pos__, __round__ = _closed(Fraction.__pos__), _closed(Fraction.__round__)
        limit_denominator = _closed(Fraction.limit_denominator)
        __hash__ = Fraction.__hash__

        def __neg__(self):
            return _in_lowest_terms(-self._numerator, self._denominator)

        def __abs__(self):
            return _in_lowest_terms(abs(self._numerator), self._denominator)

        def __pow__(self, exponent):
            if type(exponent) is int and exponent >= 0:
                return _in_lowest_terms(self._numerator**exponent, self._denominator**exponent)
            return as_result(super().__pow__(exponent))

        def __divmod__(self, other):
            return self // other, self % other

        def __rdivmod__(self, other):
            return other // self, other % self


# `repr` and error messages go by this name, and pickle by the qualified one.
Ratio.__name__ = "Fraction"

FRACTIONS = Ratio, Fraction
"""For `isinstance`, which is slow to find a subclass of an abstract class."""


def as_result(value: T) -> T:
    """A plain Fraction as a Ratio, and anything else as it is."""
    if type(value) is Fraction:
        return cast(T, _in_lowest_terms(*cast(Fraction, value).as_integer_ratio()))
    return value


def plain_fraction(value: Fraction) -> Fraction:
    """The same fraction in Python's integers; one made from numpy's would overflow later."""
    if type(value) is Ratio and type(value._numerator) is type(value._denominator) is int:
        return value
    return _in_lowest_terms(int(value.numerator), int(value.denominator))


def to_flint(value: Rational) -> Any:
    """A rational as flint takes it."""
    return value if type(value) is int else fmpq(int(value.numerator), int(value.denominator))


def from_flint(value: fmpq) -> Fraction:
    """One of flint's rationals as a Ratio."""
    return _in_lowest_terms(int(value.p), int(value.q))
