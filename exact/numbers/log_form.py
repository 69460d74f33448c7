"""Linear forms in logarithms of integers: every entropy, and the fast lane of `Real`."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import repeat
from math import gcd
from operator import mul
from typing import TypeAlias

from flint import arb

from exact.errors import UndefinedError
from exact.numbers.integers import Factors, factor_together, split
from exact.numbers.precision import TIE_PRECISION, doubling, sign_by_balls, working_precision

FIXED_POINT = 112
_MOST_PARTS = 16

Parts: TypeAlias = tuple[tuple[int, list[int], list[int] | None], ...]


@lru_cache(maxsize=1 << 16)
def _fixed_log(base: int) -> int:
    """An integer within 1 of log(base) * 2**FIXED_POINT."""
    with working_precision(FIXED_POINT + 80):
        mantissa, exponent = map(int, arb(base).log().mid().man_exp())
    # The midpoint, rounded to nearest; the ball's radius is far below the remaining half.
    shift = exponent + FIXED_POINT
    return mantissa << shift if shift >= 0 else (mantissa + (1 << (-shift - 1))) >> -shift


@lru_cache(maxsize=1 << 16)
def _split_log(number: int) -> tuple[Factors, int, int]:
    """The factors of a number, its fixed-point logarithm and a bound on the error of that."""
    if number <= 0:
        raise UndefinedError("the logarithm is defined only for positive numbers")
    factors = split(number)
    middle = sum(exponent * _fixed_log(base) for base, exponent in factors)
    return factors, middle, sum(exponent for _, exponent in factors)


class LogForm:
    """(constant + Σ coefficient·log base) / denominator, in integers, never changed once made.

    The bases come from `split`, no coefficient is 0, and the denominator is positive. Times
    2**FIXED_POINT, the numerator is within `radius` of `middle`. Sums are left unreduced, so
    that the weights along a path keep one denominator.
    """

    __slots__ = ("constant", "denominator", "logs", "middle", "radius")

    def __init__(
        self, logs: dict[int, int], constant: int, denominator: int, middle: int, radius: int
    ) -> None:
        self.logs = logs
        self.constant = constant
        self.denominator = denominator
        self.middle = middle
        self.radius = radius

    def __reduce__(self) -> tuple[object, ...]:
        return LogForm, (self.logs, self.constant, self.denominator, self.middle, self.radius)

    @staticmethod
    def rational(value: int | Fraction) -> "LogForm":
        """The form with no logarithms."""
        numerator = value.numerator
        return LogForm({}, numerator, value.denominator, numerator << FIXED_POINT, 0)

    @staticmethod
    def of_logs(terms: Iterable[tuple[int, int]], denominator: int = 1) -> "LogForm":
        """(Σ c·log m) / denominator over pairs (c, m), where 0·log 0 is 0."""
        logs: dict[int, int] = {}
        middle = radius = 0
        for coefficient, number in terms:
            if coefficient:
                factors, fixed, error = _split_log(number)
                middle += coefficient * fixed
                radius += abs(coefficient) * error
                for base, exponent in factors:
                    if total := logs.get(base, 0) + coefficient * exponent:
                        logs[base] = total
                    else:
                        del logs[base]
        return LogForm(logs, 0, denominator, middle, radius)

    def plus(self, other: "LogForm", sign: int = 1) -> "LogForm":
        """self + sign·other."""
        if self.denominator == other.denominator:
            left, right = 1, sign
        else:
            common = gcd(self.denominator, other.denominator)
            left, right = other.denominator // common, sign * (self.denominator // common)
        logs = self.logs.copy() if left == 1 else {b: c * left for b, c in self.logs.items()}
        for base, coefficient in other.logs.items():
            if total := logs.get(base, 0) + coefficient * right:
                logs[base] = total
            else:
                del logs[base]
        return LogForm(
            logs,
            self.constant * left + other.constant * right,
            self.denominator * left,
            self.middle * left + other.middle * right,
            self.radius * left + other.radius * abs(right),
        )

    def times(self, numerator: int, denominator: int = 1) -> "LogForm":
        """self·numerator/denominator in lowest terms, for a positive denominator."""
        if not numerator:
            return LogForm.rational(0)
        denominator *= self.denominator
        common = gcd(denominator, numerator * gcd(self.constant, *self.logs.values()))
        return LogForm(
            {base: coefficient * numerator // common for base, coefficient in self.logs.items()},
            self.constant * numerator // common,
            denominator // common,
            self.middle * numerator // common,
            self.radius * abs(numerator) // common + 2 if self.logs else 0,
        )

    def compare(self, other: "LogForm") -> int:
        """The sign of self - other."""
        if self.denominator == other.denominator:
            gap, slack = self.middle - other.middle, self.radius + other.radius
            if not gap and self.logs == other.logs and self.constant == other.constant:
                return 0
        else:
            gap = self.middle * other.denominator - other.middle * self.denominator
            slack = self.radius * other.denominator + other.radius * self.denominator
        if abs(gap) > slack:
            return 1 if gap > 0 else -1
        return self.plus(other, -1).sign()

    def sign(self) -> int:
        """-1, 0 or 1. This is always decided."""
        if abs(self.middle) > self.radius:
            return 1 if self.middle > 0 else -1
        if self.is_rational():
            return (self.constant > 0) - (self.constant < 0)
        # The value is irrational, so some precision separates it from 0.
        return sign_by_balls(self.ball, doubling(TIE_PRECISION))

    def is_rational(self) -> bool:
        """Whether the logarithms cancel.

        If they do not, they add up to a multiple of the logarithm of a rational other than 1,
        which is transcendental (Hermite–Lindemann).
        """
        if not self.logs:
            return True
        if abs(self.middle - (self.constant << FIXED_POINT)) > self.radius:
            return False
        # Huge coefficients swamp the fixed point, and one ball is far cheaper than the basis.
        bits = self.radius.bit_length()
        if bits > FIXED_POINT // 2 and sign_by_balls(self._ball_of_logs, [bits + TIE_PRECISION]):
            return False
        return not self.coprime_logs(factor_together(self.logs))

    def coprime_logs(self, factors: dict[int, Factors]) -> dict[int, int]:
        """The non-zero coefficients once each base is replaced by its given factors."""
        totals: dict[int, int] = {}
        for base, coefficient in self.logs.items():
            for factor, exponent in factors[base]:
                totals[factor] = totals.get(factor, 0) + coefficient * exponent
        return {factor: total for factor, total in totals.items() if total}

    def ball(self) -> arb:
        """An enclosure at the working precision."""
        return (self._ball_of_logs() + self.constant) / self.denominator

    def _ball_of_logs(self) -> arb:
        logs = (arb(base).log() * coefficient for base, coefficient in self.logs.items())
        return sum(logs, arb(0))

    def quick_float(self) -> float | None:
        """The nearest double, if the fixed-point enclosure is enough to tell."""
        if abs(self.middle) <= self.radius:
            return None
        scale = self.denominator << FIXED_POINT
        try:
            # Python's division of integers is correctly rounded, and rounding is monotone.
            low, high = (self.middle - self.radius) / scale, (self.middle + self.radius) / scale
        except OverflowError:
            return None
        return low if low == high else None


class Unfactored(LogForm):
    """A form Σ weight·Σ k·log k over lists of counts, which factors them only when it must.

    Factoring is most of the cost of an entropy, and a double or a comparison seldom needs it.
    """

    __slots__ = ("_logs", "_parts")

    def __init__(self, parts: Parts, denominator: int, middle: int, radius: int) -> None:
        self._parts, self.constant, self.denominator = parts, 0, denominator
        self.middle, self.radius = middle, radius

    @staticmethod
    def entropy(counts: list[int], n: int, copies: list[int] | None = None) -> "Unfactored":
        """(n·log n − Σ k·log k)/n, for `counts` that add up to `n`, with any `copies` of each."""
        if copies is None:
            total = sum(map(_K_LOG_K.__getitem__, filter(None, counts)))
        else:
            total = sum(map(mul, copies, map(_K_LOG_K.__getitem__, counts)))
        parts = (1, [n], None), (-1, counts, copies)
        # The error of log k is at most its number of factors.
        return Unfactored(parts, n, _K_LOG_K[n] - total, 2 * n * n.bit_length())

    @property
    def logs(self) -> dict[int, int]:  # type: ignore[override]
        if not hasattr(self, "_logs"):
            self._logs = LogForm.of_logs(
                (weight * times * k, k)
                for weight, counts, copies in self._parts
                for k, times in zip(counts, copies or repeat(1), strict=False)
            ).logs
        return self._logs

    @property
    def is_positive(self) -> bool:
        """Whether the enclosure shows so."""
        return self.middle > self.radius

    def plus(self, other: LogForm, sign: int = 1) -> LogForm:
        if (
            type(other) is not Unfactored
            or self.denominator != other.denominator
            or len(self._parts) + len(other._parts) > _MOST_PARTS
        ):
            return super().plus(other, sign)
        added = other._parts if sign == 1 else [(sign * w, k, m) for w, k, m in other._parts]
        middle, radius = self.middle + sign * other.middle, self.radius + abs(sign) * other.radius
        return Unfactored((*self._parts, *added), self.denominator, middle, radius)

    def times(self, numerator: int, denominator: int = 1) -> LogForm:
        if numerator != 1:
            return super().times(numerator, denominator)
        return Unfactored(self._parts, self.denominator * denominator, self.middle, self.radius)


class _KLogK(dict[int, int]):
    """k·log k in fixed point, for each k that has been asked for of late."""

    def __missing__(self, k: int) -> int:
        if len(self) >= 1 << 16:
            self.clear()
        value = self[k] = k * _split_log(k)[1]
        return value


_K_LOG_K = _KLogK()


def quick_quotient(top: LogForm, bottom: LogForm) -> float | None:
    """The double nearest to the quotient of two positive forms, if their enclosures tell."""
    low, high = (
        (top.middle + side * top.radius)
        * bottom.denominator
        / ((bottom.middle - side * bottom.radius) * top.denominator)
        for side in (-1, 1)
    )
    return low if low == high else None
