"""How far from the true value a sound computation in doubles may land.

A tolerance is 2⁻⁵³ × (roundings) × (size of the terms that the textbook formula adds, over the
denominator that it divides by). It does not shrink with the value, which may be 0 or tiny.
Only correctly rounded operations enter, so that every machine gives the same bytes.

That size is 1 + H(a, b) for Shannon information, T + AB/M for corrected pair counts, 2ᵏ·(1 + log N)
for I⁽ᵏ⁾ and, with k = 1, the Rényi contrast, N for χ² and counts of items, A + B for `hamming` and
`mirkin`, and otherwise max(1, |value|). E[MI] is also allowed the error of probabilities that come
from log-gamma.
"""

from collections.abc import Callable
from fractions import Fraction
from math import comb, pi, sqrt
from sys import float_info

import exact
from exact import Table
from exact.measures.information import normaliser
from exact.measures.pairs import meetings_of_pairs
from exact.measures.units import NATS
from exact.null.moments.mi_variance import mi_variance
from exact.null.moments.pair_moments import permutation_pair_variance
from exact.numbers import Exact, nearest_float
from proofs_checks.vectors.settings import Setting

UNIT_ROUNDOFF = 2.0**-53
# Room for any reasonable order of operations, and 2¹⁷ times less than single precision needs.
ROUNDINGS = 4096
# On the cases built for cancellation, a tiny MI gets what its definition needs and no more.
STRICT_ROUNDINGS = 4
_TINY = 1e-6
_STRICT_MEASURES = ("mutual_information", "normalized_mutual_information")
# Probabilities by log-gamma are accepted as sound up to this many items.
_LOG_GAMMA_UP_TO_N = 10**6


def tolerance(table: Table, setting: Setting, value: Exact, strict: bool = False) -> float:
    """The absolute error allowed in `value`, which is given in nats if it has a base.

    >>> tolerance(Table([[2, 1], [0, 3]]), Setting(exact.rand), Fraction(2, 3))
    4.6e-13
    """
    size = _size(value)
    is_at_risk = setting.measure.name in _STRICT_MEASURES and float_info.min < size < _TINY
    allowed = STRICT_ROUNDINGS if strict and is_at_risk else ROUNDINGS
    # A plain running sum rounds once for each cell.
    roundings = allowed + table.cells.blocks
    error = roundings * max(1.0, size)
    if setting.measure.is_built_in:
        error = max(error, _Analysis(table, setting, size, roundings).error())
    if setting.base is not None:
        error /= _size(exact.log(setting.base))
    return float(f"{min(UNIT_ROUNDOFF * error, float_info.max / 2):.1e}")


def _size(value: Exact) -> float:
    double = nearest_float(value)
    return float_info.max if double is None else max(abs(double), float_info.min)


_DENOMINATORS: dict[str, Callable[[Table, Setting], Exact]] = {
    "normalized_mutual_information": lambda t, setting: normaliser(t, setting.option("norm")),
    "normalized_variation_of_information": lambda t, _: normaliser(t, "joint"),
    "normalized_information_distance": lambda t, _: normaliser(t, "max"),
    "homogeneity": lambda t, _: t.rows.entropy,
    "completeness": lambda t, _: t.columns.entropy,
    "v_measure": lambda t, _: normaliser(t, "arithmetic"),
}


class _Analysis:
    """First-order error bounds of the textbook formulas, in units of the roundoff."""

    def __init__(self, table: Table, setting: Setting, size: float, roundings: int) -> None:
        self.table, self.setting, self.size, self.roundings = table, setting, size, roundings

    def error(self) -> float:
        table, measure = self.table, self.setting.measure
        if measure.name in _DENOMINATORS:
            below = _DENOMINATORS[measure.name](table, self.setting)
            return self._quotient(self._information(), below)
        match measure.name:
            case "expected_mutual_information":
                return self._chance()
            case "adjusted_mutual_information":
                bound = normaliser(table, self.setting.option("norm"))
                mean = exact.expected_mutual_information(table)
                return self._quotient(self._chance(), bound - mean)
            case "standardized_mutual_information":
                variance = mi_variance(table.rows, table.columns)
                return self._score(self._chance(), self._chance(), variance)
            case "renyi_contrast" | "tuple_information":
                return self._collisions()
            case "normalized_tuple_information":
                # The mean self-similarity is the plain value over this one, and about 1/N at least.
                plain = _size(exact.tuple_information(table, **self.setting.options))
                is_zero = self.size == float_info.min
                below = Fraction(1, table.n) if is_zero else Fraction(plain / self.size)
                return self._quotient(self._collisions(), below)
            case "correlation_distance":
                return self._angle()
            case "reduced_mutual_information":
                return self._log_factorials()
            case "modified_adjusted_rand":
                return self._excess_of_disjoint_pairs()
            case "chi_squared":
                return self.roundings * (_size(table.n) + self.size)
            case "hamming" | "mirkin":
                return self.roundings * _size(table.pairs.in_a + table.pairs.in_b)
            case "adjusted_rand" | "adjusted_fowlkes_mallows" | "pair_correlation" | "pair_z_score":
                return self._excess_of_pairs()
        if measure.unit == "items":
            return self.roundings * _size(table.n)
        return self._information() if measure.unit == NATS else 0.0

    def _quotient(self, error_of_each_part: float, denominator: Exact) -> float:
        return error_of_each_part * (1 + self.size) / _size(denominator)

    def _score(self, error_of_excess: float, error_of_variance: float, variance: Exact) -> float:
        spread = _size(variance)
        return error_of_excess / sqrt(spread) + self.size * error_of_variance / spread

    def _information(self) -> float:
        """The logarithm of a rounded number is off by a roundoff, however small it is."""
        return self.roundings * (1 + _size(exact.joint_entropy(self.table)))

    def _chance(self) -> float:
        """Each probability in E[MI] is the exponential of nine terms of up to log N!."""
        n = min(self.table.n, _LOG_GAMMA_UP_TO_N)
        mean = _size(exact.expected_mutual_information(self.table))
        # By Pinsker's inequality, the absolute values of the terms of MI sum to MI + √(2·MI).
        return self._information() + 9 * n * _size(exact.log(n)) * (mean + sqrt(2 * mean))

    def _log_factorials(self) -> float:
        """Terms of up to log N! over N, and for an estimate of Ω, log Γ(Kα) over N as well."""
        n, largest = self.table.n, Fraction(self.table.n)
        squares = self.table.columns.sum(lambda size: size**2)
        if self.setting.option("tables") != "exact" and squares > n:
            largest += Fraction((self.table.rows.blocks + 1) * n**2, squares - n)
        size = 1 + _size(exact.log(largest))
        return size * (self.roundings + 2 * STRICT_ROUNDINGS * _size(largest / n))

    def _excess_of_disjoint_pairs(self) -> float:
        a, b, both, _ = self.table.pairs
        others, meetings = comb(self.table.n - 2, 2), meetings_of_pairs(self.table)
        above = self.roundings * _size(both + (a * b + both + meetings) / others)
        return self._quotient(above, (a + b) / 2 - (a * b + both - meetings) / others)

    def _collisions(self) -> float:
        order = self.setting.option("order") if "order" in self.setting.measure.options else 1
        return self.roundings * _size(2**order) * (1 + _size(exact.log(self.table.n)))

    def _angle(self) -> float:
        """The arccosine divides an error by the sine, and at ±1 takes its square root."""
        cosine = exact.pair_correlation(self.table)
        inner = _Analysis(
            self.table, Setting(exact.pair_correlation), _size(cosine), self.roundings
        )
        error = max(inner.error(), self.roundings)
        return min(error / sqrt(_size(1 - cosine**2)), sqrt(2 * error / UNIT_ROUNDOFF)) / pi

    def _excess_of_pairs(self) -> float:
        a, b, both, total = self.table.pairs
        chance = a * b / total
        above = self.roundings * _size(both + chance)
        match self.setting.measure.name:
            case "adjusted_rand":
                return self._quotient(above, (a + b) / 2 - chance)
            case "adjusted_fowlkes_mallows":
                return self._quotient(above, exact.sqrt(a * b) - chance)
            case "pair_correlation":
                return self._quotient(above, exact.sqrt(a * b * (total - a) * (total - b)) / total)
        variance = permutation_pair_variance(self.table.rows, self.table.columns)
        return self._score(above, self.roundings * _size(chance**2), variance)
