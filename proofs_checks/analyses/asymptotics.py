"""Exact arithmetic on quantities that depend on t, as t tends to infinity.

Each is a quotient of two sums of terms c·tᵃ·(log t)ᵇ. What a sum leaves out is kept as a bound on
its order, so a sign or a limit is either right or undecided.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import inf
from typing import Any, TypeAlias

from exact import UndecidedError, acos, exp, log, power
from exact.numbers import Exact

Order: TypeAlias = tuple[Any, Any]
"""(a, b) for tᵃ·(log t)ᵇ, so that the greater tuple grows faster."""

_CONSTANT, _NOTHING = (0, 0), (-inf, 0)
_MOST_TERMS, _TAYLOR_TERMS = 24, 4


def _times(x: Order, y: Order) -> Order:
    return _NOTHING if _NOTHING in (x, y) else (x[0] + y[0], x[1] + y[1])


class Sum:
    """Terms by their order, the greatest first, and O(`rest`)."""

    def __init__(self, terms: Iterable[tuple[Order, Exact]], rest: Order = _NOTHING) -> None:
        total: dict[Order, Exact] = {}
        for order, c in terms:
            if order > rest:
                total[order] = total.get(order, 0) + c
        orders = sorted((order for order, c in total.items() if c), reverse=True)
        self.terms = [(order, total[order]) for order in orders[:_MOST_TERMS]]
        self.rest = max([rest, *orders[_MOST_TERMS:]])
        self.order = max([rest, *orders[:1]])

    def __add__(self, other: "Sum") -> "Sum":
        return Sum(self.terms + other.terms, max(self.rest, other.rest))

    def __mul__(self, other: "Sum") -> "Sum":
        rest = max(_times(self.rest, other.order), _times(self.order, other.rest))
        return Sum(((_times(x, y), c * d) for x, c in self.terms for y, d in other.terms), rest)

    @property
    def leading(self) -> tuple[Order, Exact]:
        """The first term, which is 0 only if the sum is."""
        if not self.terms and self.rest != _NOTHING:
            raise UndecidedError("all the known terms have cancelled")
        return self.terms[0] if self.terms else (_NOTHING, 0)

    def _taylor(self, coefficient: Callable[[int], Exact]) -> "Sum":
        """f(u), from f's coefficients at 0, where the sum is its first term times 1 + u."""
        (a, b), c = self.leading
        small = Sum(self.terms[1:], self.rest) * Sum([((-a, -b), Fraction(1) / c)])
        total, raised = Sum([]), _constant(1)
        for k in range(_TAYLOR_TERMS):
            total, raised = total + raised * _constant(coefficient(k)), raised * small
        return total + Sum([], raised.order)

    def log(self) -> "Sum":
        """The logarithm of a positive sum."""
        (a, b), c = self.leading
        if b:
            raise UndecidedError("log log t has no order here")
        first = Sum([((0, 1), a), (_CONSTANT, log(c))])
        return first + self._taylor(lambda k: k and Fraction(-((-1) ** k), k))

    def power(self, r: Fraction) -> "Sum":
        """A rational power, by the binomial series."""
        (a, b), c = self.leading
        if not c:
            return self

        def binomial(k: int) -> Exact:
            return binomial(k - 1) * (r - k + 1) / k if k else 1

        return Sum([((a * r, b * r), power(c, r))]) * self._taylor(binomial)


def _constant(value: Exact) -> Sum:
    return Sum([(_CONSTANT, value)])


class Growing:
    """A quotient of two sums. It compares as it does for every large enough t.

    >>> t = Growing.side(1, 1)
    >>> ((t * t + t).power(Fraction(1, 2)) - t).limit, ((t * t + 1).log() / t.log()).limit
    (Real(Fraction(1, 2)), Fraction(2, 1))
    """

    def __init__(self, top: Sum, bottom: Sum | None = None) -> None:
        self.top, self.bottom = top, bottom or _constant(1)
        if not self.bottom.leading[1]:
            raise ZeroDivisionError

    @staticmethod
    def of(value: "Growing | Exact") -> "Growing":
        """A constant as a quantity, or the quantity itself."""
        return value if isinstance(value, Growing) else Growing(_constant(value))

    @staticmethod
    def side(c: Exact, k: int) -> "Growing":
        """⌈c·tᵏ⌉ at whole t."""
        return Growing(Sum([((k, 0), c)], _NOTHING if isinstance(c, int) else _CONSTANT))

    def __add__(self, other: Any) -> "Growing":
        y = Growing.of(other)
        if self.bottom.terms == y.bottom.terms and self.bottom.rest == y.bottom.rest == _NOTHING:
            return Growing(self.top + y.top, y.bottom)
        return Growing(self.top * y.bottom + y.top * self.bottom, self.bottom * y.bottom)

    def __mul__(self, other: Any) -> "Growing":
        y = Growing.of(other)
        return Growing(self.top * y.top, self.bottom * y.bottom)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Any) -> "Growing":
        return self + Growing.of(other) * -1

    def __truediv__(self, other: Any) -> "Growing":
        y = Growing.of(other)
        return Growing(self.top * y.bottom, self.bottom * y.top)

    @property
    def sign(self) -> int:
        """1, 0 or −1."""
        product = self.top.leading[1] * self.bottom.leading[1]
        return (product > 0) - (product < 0)

    @property
    def limit(self) -> Exact | float:
        """An exact number, or ±inf."""
        below, d = self.bottom.leading
        if self.top.order < below:
            return 0
        above, c = self.top.leading
        return inf * self.sign if above > below else c * (Fraction(1) / d)

    def log(self) -> "Growing":
        """The logarithm of a positive quantity."""
        sign = _constant(1 if self.bottom.leading[1] > 0 else -1)
        return Growing((self.top * sign).log()) - Growing((self.bottom * sign).log())

    def power(self, r: Fraction) -> "Growing":
        """A rational power."""
        if r < 0:
            return Growing.of(1) / self.power(-r)
        if r.denominator == 1 and r <= _MOST_TERMS:
            return self * self.power(r - 1) if r else Growing.of(1)
        sign = _constant(1 if self.bottom.leading[1] > 0 else -1)
        return Growing((self.top * sign).power(r), (self.bottom * sign).power(r))

    def floor(self) -> "Growing":
        """The quantity, give or take a constant."""
        return self + Growing(Sum([], _CONSTANT))

    def exp(self) -> "Growing":
        """The exponential of a quantity with a finite limit."""
        return self._through(exp, Fraction(1))

    def acos(self) -> "Growing":
        """The arccosine, which near ±1 moves as the square root of its argument."""
        return self._through(acos, Fraction(1, 2))

    def _through(self, function: Callable[[Any], Any], smoothness: Fraction) -> "Growing":
        if isinstance(limit := self.limit, float):
            raise UndecidedError("an exponential has no order here")
        gap = self - limit
        a, b = _times(gap.top.order, (-gap.bottom.order[0], -gap.bottom.order[1]))
        if (a, b) >= _CONSTANT:
            raise UndecidedError("all the known terms have cancelled")
        return Growing(Sum([(_CONSTANT, function(limit))], (a * smoothness, b * smoothness)))
