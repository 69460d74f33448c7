"""Exact values in from other types, and out as digits, doubles, balls and text."""

from decimal import Decimal
from fractions import Fraction
from math import isinf
from operator import index
from typing import Any

import numpy as np
from flint import arb, fmpz

from exact.numbers.foreign import is_symbolic
from exact.numbers.formatting import significant
from exact.numbers.fraction import FRACTIONS, Ratio, plain_fraction
from exact.numbers.real import EXACT_REPLACEMENTS, Exact, Real, require_real
from exact.numbers.terms import evaluate

_LONGEST_EXACT_FORM = 72


def decimal(x: Exact, digits: int) -> str:
    """`x` to so many significant `digits`, rounded half to even and written as `Decimal` would.

    >>> from exact.numbers import log
    >>> decimal(log(2), 30), decimal(Fraction(1, 8), 2), decimal(10**9, 3)
    ('0.693147180559945309417232121458', '0.12', '1.00E+9')
    """
    digits = index(digits)
    if digits < 1:
        raise ValueError(f"the number of digits must be at least 1, not {digits}")
    coefficient, exponent = significant(require_real(x, "decimal()"), digits)
    return str(Decimal(f"{fmpz(coefficient)}E{exponent}"))


def nearest_float(x: Exact) -> float | None:
    """The correctly rounded double, or None past the range of doubles.

    >>> nearest_float(Fraction(1, 4)), nearest_float(10**400)
    (0.25, None)
    """
    double = require_real(x, "nearest_float()")._double()
    return None if isinf(double) else double


def exact_text(x: Exact) -> str:
    """`str` of an exact value, however many digits it has.

    >>> exact_text(Fraction(-1, 3)), len(exact_text(10**5000))
    ('-1/3', 5001)
    """
    return str(require_real(x, "exact_text()"))


def report_text(x: Exact) -> str:
    """`x` as a report shows it: exact, shortened if long, and with digits unless it is whole.

    >>> report_text(Fraction(68, 9)), report_text(7)
    ('68/9 ≈ 7.55556', '7')
    """
    text = exact_text(x)
    if text.lstrip("-").isdigit():
        return text
    if len(text) > _LONGEST_EXACT_FORM:
        text = f"{text[:24]}…{text[-24:]}"
    return f"{text} ≈ {decimal(x, 6)}"


def ball(x: Exact) -> arb:
    """An Arb enclosure at the working precision; call it inside `working_precision`.

    >>> ball(Fraction(1, 4))
    0.250000000000000
    """
    return evaluate(require_real(x, "ball()")._as_terms())


def as_rational(value: Any, what: str) -> Fraction:
    """An exact argument as a Fraction; a ValueError if it is irrational."""
    exact = as_exact(value, what) if is_symbolic(value) else value
    if (fraction := require_real(exact, what).as_fraction()) is None:
        raise ValueError(f"{what} must be rational, not {value}")
    return fraction


def as_exact(value: Any, what: str) -> Exact:
    """The value that `what` returned as an int, Fraction or Real; a TypeError if it is inexact.

    >>> as_exact(np.int64(3), "the weight")
    3
    >>> as_exact(0.5, "the weight")
    Traceback (most recent call last):
    TypeError: the weight returned a float, not an exact number: use an int, a Fraction, ...
    """
    if isinstance(value, Real):
        return value
    if isinstance(value, int | np.integer):
        return int(value)
    if isinstance(value, FRACTIONS):
        return plain_fraction(value)
    if is_symbolic(value) and getattr(value, "is_Rational", False):
        return int(value.p) if value.q == 1 else Ratio(int(value.p), int(value.q))
    is_float = isinstance(value, float | np.floating)
    kind = "a float" if is_float else f"a value of type {type(value).__name__}"
    raise TypeError(f"{what} returned {kind}, not an exact number: {EXACT_REPLACEMENTS}")
