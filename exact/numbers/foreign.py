"""The numbers of sympy and flint by value. Left alone, both answer `==` by form or by type."""

import numbers
import sys
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from types import FrameType
from typing import Any

from flint import arb, fmpq, fmpz

from exact.errors import UndecidedError, UndefinedError
from exact.numbers import arithmetic
from exact.numbers.decisions import sign
from exact.numbers.precision import endpoints
from exact.numbers.terms import PI, Terms, constant, lone, scale

# The private method through which sympy converts the right side of `==`.
_SYMPY_EQUALITY = "Basic._do_eq_sympify"


def is_symbolic(value: object) -> bool:
    """Whether this is a sympy expression, which it cannot be before sympy is imported."""
    return isinstance(value, getattr(sys.modules.get("sympy"), "Basic", ()))


def foreign_value(value: Any) -> Terms | float | None:
    """The value of another library's number, as a float if it is not finite; None for the rest."""
    if isinstance(value, Decimal):
        return constant(Fraction(value)) if value.is_finite() else float(value)
    if isinstance(value, numbers.Rational | fmpq | fmpz):
        return constant(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, arb) and value.is_exact():
        return constant(endpoints(value)[0]) if value.is_finite() else float(value)
    if type(value).__module__.startswith("flint."):
        raise TypeError(f"this {type(value).__name__} is not one exact real number: {value}")
    if not (is_symbolic(value) and value.is_number):
        return None
    import sympy

    if value in (sympy.oo, -sympy.oo, sympy.nan):
        return float(value)
    try:
        return _from_sympy(sympy.Rational(value) if value.is_Float else value)
    except UndefinedError as error:
        # An UndefinedError would pass for a measure that has no value.
        raise TypeError(f"{value} is not a real number") from error


def _from_sympy(value: Any) -> Terms:
    import sympy

    if value.is_Rational:
        return constant(Fraction(int(value.p), int(value.q)))
    if value.is_Float:
        raise TypeError(f"the Float {value} may already be rounded: write a sympy.Rational")
    if value is sympy.pi:
        return lone(PI)
    if value is sympy.E:
        return arithmetic.exponential(constant(1))
    if value is sympy.GoldenRatio:
        return _from_sympy(value.rewrite(sympy.sqrt))
    if value.is_Add or value.is_Mul:
        combine = arithmetic.add if value.is_Add else arithmetic.multiply
        return reduce(combine, map(_from_sympy, value.args))
    if value.is_Pow:
        base = _from_sympy(value.base)
        if not value.exp.is_Integer and sign(base) < 0:
            raise UndefinedError("sympy's roots of negative numbers are complex")
        if value.exp.is_Rational:
            return arithmetic.raise_to(base, Fraction(int(value.exp.p), int(value.exp.q)))
        return arithmetic.real_power(base, _from_sympy(value.exp))
    match type(value), value.args:
        case sympy.log, [x]:
            return arithmetic.logarithm(_from_sympy(x))
        case sympy.exp, [x]:
            return arithmetic.exponential(_from_sympy(x))
        case sympy.acos, [x]:
            return arithmetic.arccosine(_from_sympy(x))
        case sympy.asin, [x]:
            return _from_sympy(sympy.pi / 2 - sympy.acos(x))
        case sympy.atan, [x]:
            return _from_sympy(sympy.asin(x / sympy.sqrt(1 + x**2)))
        case sympy.Abs, [x]:
            terms = _from_sympy(x)
            return scale(terms, sign(terms))
    raise UndecidedError(f"cannot compare with {value}, which has no form as an exact.Real")


def equals_formula(number: Any, formula: Any) -> bool:
    """Whether a sympy expression in symbols is always this number (True) or never (False)."""
    answer = (formula - number).cancel().is_zero
    if answer is None:
        raise UndecidedError(f"whether {formula} is {number} may depend on its symbols")
    return bool(answer)


class _ByValue:
    """Unknown to sympy, so that Python hands the comparison to the number inside."""

    def __init__(self, number: object) -> None:
        self._number = number

    def __eq__(self, other: object) -> bool:
        return self._number.__eq__(other)


def divert_equality(number: object, caller: FrameType) -> _ByValue | None:
    """Make sympy pass `expression == number` on to the number; None if it wants a conversion.

    sympy converts the right side with `_sympy_` and compares forms, and has no hook to prevent
    that. Only the caller of `_sympy_` tells the two uses apart.
    """
    if caller.f_code.co_qualname == _SYMPY_EQUALITY:
        return _ByValue(number)
    frame: FrameType | None = caller
    while frame and frame.f_globals.get("__name__") == "sympy.core.sympify":
        frame = frame.f_back
    if frame and frame.f_code.co_qualname in ("Rational.__eq__", "NumberSymbol.__eq__"):
        from sympy import SympifyError

        raise SympifyError("a Real is compared by value")
    return None
