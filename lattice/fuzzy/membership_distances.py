"""d₁ and d₂ between two membership matrices, without the matrix over all pairs.

Bring item i's two rows to one denominator tᵢ, as whole numbers uᵢ and vᵢ. The two values of the
pair ij then differ by Dᵢⱼ/(tᵢ·tⱼ), with Dᵢⱼ = uᵢ·uⱼ − vᵢ·vⱼ. For any scale K let wᵢ = ⌊K/tᵢ⌋, so
that Σ |wᵢ·wⱼ·Dᵢⱼ|^power is a whole number. If every tᵢ divides K, that gives the exact answer.
Rescaled floats have denominators whose common multiple grows with n, and then a K of fixed length
gives an enclosure: no term is negative, so the sum's relative error is at most that of its terms.
"""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cached_property
from math import lcm
from operator import mul

from flint import arb, ctx, fmpz_mat

from exact import Real
from exact.numbers import Deferred
from exact.numbers.fraction import Ratio
from lattice.fuzzy.absolute_gaps import Rows, sum_of_absolute_gaps
from lattice.fuzzy.memberships import Matrix

_BITS_WRITTEN_OUT = 2048
_TOTAL_BITS_ON_DEMAND = 10**7
_FIRST_BITS = 128  # One pass over the rows then settles the sign and the nearest double.


def sum_of_gaps(x: Matrix, y: Matrix, power: int) -> Fraction | Real:
    """Σ |η(x) − η(y)|^power over all pairs, for power 1 or 2. A Real if too long to write out."""
    total = SumOfGaps(x, y, power)
    value = total.exactly(_BITS_WRITTEN_OUT)
    return Real.deferred(total) if value is None else value


class SumOfGaps(Deferred):
    """A rational number whose numerator and denominator may have millions of digits."""

    def __init__(self, x: Matrix, y: Matrix, power: int) -> None:
        self._matrices = sorted((x, y))
        self._power = power
        self._totals: dict[int, int] = {}
        self._denominators = [lcm(sum(u), sum(v)) for u, v in zip(x, y, strict=True)]

    @cached_property
    def key(self) -> Hashable:
        return (*self._matrices, self._power)

    def is_zero(self) -> bool:
        """Whether every Dᵢⱼ is 0."""
        return not _sum_of_squared_gaps(*self._scaled(self._denominators))

    def exactly(self, most_bits: int) -> Fraction | None:
        """The value, unless the rows' common denominator is longer than this."""
        scale = 1
        for denominator in set(self._denominators):
            scale = lcm(scale, denominator)
            if scale.bit_length() > most_bits:
                return None
        return Ratio(self._at_scale(scale), scale ** (2 * self._power))

    def expand(self) -> Real | None:
        if self.ball().is_zero():
            return Real(0)
        value = self.exactly(_TOTAL_BITS_ON_DEMAND // len(self._denominators))
        return None if value is None else Real(value)

    def ball(self) -> arb:
        bits = max(ctx.prec, _FIRST_BITS)
        # Each w is then at least 2^bits, so K/t lies between w and w·(1 + 2^−bits).
        scale = 1 << (bits + max(self._denominators).bit_length())
        if scale not in self._totals:
            self._totals[scale] = self._at_scale(scale)
        low = arb(self._totals[scale]) / arb(scale) ** (2 * self._power)
        return low.union(low * (1 + arb(2) ** -bits) ** (2 * self._power))

    def _at_scale(self, scale: int) -> int:
        """Σ |wᵢ·wⱼ·Dᵢⱼ|^power over i < j."""
        weights = [scale // denominator for denominator in self._denominators]
        if self._power == 1:
            u, v = self._scaled(self._denominators)
            return sum_of_absolute_gaps(u, v, weights)
        return _sum_of_squared_gaps(*self._scaled(list(map(mul, weights, self._denominators))))

    def _scaled(self, sums: Sequence[int]) -> list[Rows]:
        """The two matrices, with rows in proportion that have these sums."""
        return [
            [
                [value * factor for value in row]
                for row, total in zip(matrix, sums, strict=True)
                for factor in [total // sum(row)]
            ]
            for matrix in self._matrices
        ]

    def __str__(self) -> str:
        name = "d1" if self._power == 1 else "d2_squared"
        return f"{name}(memberships of {len(self._denominators)} items)"


def _sum_of_squared_gaps(*matrices: Rows) -> int:
    """‖UUᵀ − VVᵀ‖² expands into products over clusters, of which there are few."""
    u, v = map(fmpz_mat, matrices)

    def squared_norm(left: fmpz_mat, right: fmpz_mat) -> int:
        return sum(int(entry) ** 2 for entry in (left.transpose() * right).entries())

    everything = squared_norm(u, u) + squared_norm(v, v) - 2 * squared_norm(u, v)
    diagonal = sum(
        (sum(map(mul, x, x)) - sum(map(mul, y, y))) ** 2 for x, y in zip(*matrices, strict=True)
    )
    return (everything - diagonal) // 2
