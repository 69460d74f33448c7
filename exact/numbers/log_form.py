"""Linear forms in logarithms of integers: every entropy, and the fast lane of `Real`."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import gcd

from flint import arb

from exact.errors import UndefinedError
from exact.numbers.integers import Factors, factor_together, split
from exact.numbers.precision import TIE_PRECISION, doubling, sign_by_balls, working_precision

FIXED_POINT = 112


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
