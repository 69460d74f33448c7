"""Comparisons with the numbers of sympy and flint go by value, from either side."""

import sys
from fractions import Fraction

import pytest
import sympy as sp
from flint import acb, arb, fmpq, fmpz

import exact
from exact import Real, UndecidedError, acos, exp, log, pi, sqrt
from exact.numbers.foreign import _SYMPY_EQUALITY
from exact.numbers.fraction import Ratio

EQUAL = [
    (exact.entropy(list(range(6))), sp.log(6)),
    (Real(2), sp.log(4) / sp.log(2)),
    (log(8, 2), sp.Integer(3)),
    (log(2, 4), sp.Rational(1, 2)),
    (log(2, 4), sp.Float(0.5)),
    (sqrt(2) - 1, 1 / (1 + sp.sqrt(2))),
    ((1 + sqrt(5)) / 2, sp.GoldenRatio),
    (2 * acos(Fraction(3, 5)) + 2 * acos(Fraction(4, 5)), sp.pi),
    (pi / 4, sp.atan(sp.Rational(1, 2)) + sp.atan(sp.Rational(1, 3))),
    (exp(1), sp.E),
    (exp(sqrt(2) * log(2)), 2 ** sp.sqrt(2)),
    (log(8, 2), fmpz(3)),
    (log(2, 4), fmpq(1, 2)),
    (log(2, 4), arb(0.5)),
    (Ratio(1, 3), fmpq(1, 3)),
    (Ratio(3), fmpz(3)),
    (Ratio(1, 3), sp.Rational(1, 3)),
]


@pytest.mark.parametrize(("ours", "theirs"), EQUAL)
def test_by_value(ours, theirs):
    assert [ours == theirs, theirs == ours, ours != theirs, theirs != ours] == [1, 1, 0, 0]
    assert ours <= theirs and not ours < theirs
    more = ours + Fraction(1, 10**60)
    assert [more == theirs, theirs == more, more != theirs, theirs != more] == [0, 0, 1, 1]
    assert more > theirs


@pytest.mark.parametrize(
    "other",
    [arb(2).log(), acb(1), sp.sin(1), sp.log(2) * 1.0, sp.cbrt(-2), sp.Symbol("x"), sp.EulerGamma],
)
def test_what_has_no_exact_value_raises(other):
    for left, right in (log(2), other), (other, log(2)):
        with pytest.raises((TypeError, UndecidedError)):
            bool(left == right)


def test_infinities_formulas_and_other_objects():
    x = sp.Symbol("x", positive=True)
    assert -sp.oo < log(2) < sp.oo and log(2) != sp.nan
    assert Real(1) == (x + 1) ** 2 - x * (x + 2) and Real(0) != x + 1
    assert log(2) != sp.Tuple(1) and sp.Tuple(1) != log(2)


def test_sympy_still_compares_through_the_private_method_that_we_name():
    callers = []

    class Spy:
        def _sympy_(self):
            callers.append(sys._getframe(1).f_code.co_qualname)
            return sp.S.One

    assert sp.log(6) != Spy()
    assert callers == [_SYMPY_EQUALITY]
