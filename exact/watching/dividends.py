"""What a formula divided by 0, which Python's error does not say."""

import operator
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from numbers import Rational
from types import FunctionType
from typing import Any

from exact.authorship import comes_with_partlab
from exact.numbers import Real
from exact.numbers.fraction import Ratio
from exact.watching.kinds import Detail
from exact.watching.sites import Site
from exact.watching.watch import Stop, Watch

_DIVIDING = (Fraction, Ratio, divmod, operator.truediv, operator.floordiv, operator.mod)


class _ByZero(ZeroDivisionError):
    """Holds the dividend."""


class _Dividends(Watch):
    detail, is_wary = Detail.STEPS, True

    def follows(self, function: FunctionType) -> bool:
        # A formula may be made of partlab's, as `self_normalized` is.
        return comes_with_partlab(function)

    def division(self, site: Site, dividend: Any, divisor: Any) -> None:
        if isinstance(divisor, Rational | Real) and not isinstance(dividend, str) and divisor == 0:
            raise _ByZero(dividend)

    def outside(self, site: Site, function: Any, leading: Any, by_name: Any) -> Any:
        if len(leading) == 2 and any(function is each for each in _DIVIDING):
            self.division(site, *leading)
        return super().outside(site, function, leading, by_name)


def dividend_in(formula: Callable[..., Any], /, *leading: Any, **by_name: Any) -> Any:
    """What a call divides by 0, or None if that is not seen. It is made once more, to look.

    >>> dividend_in(lambda k: Fraction(k, 0), 5), dividend_in(lambda k: k // k, 0)
    (5, 0)
    """
    with suppress(ZeroDivisionError, Stop):
        try:
            _Dividends().call(formula, *leading, **by_name)
        except _ByZero as error:
            return error.args[0]
    return None
