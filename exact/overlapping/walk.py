"""Personalised PageRank on one connected component of the element-affinity graph.

A step goes from an item to one of its clusters, in proportion to their weights (`up`), and on to
one of that cluster's items (`down`). PageRank from item i is (1 − α)·eᵢ + α·Q[i], where
Q = (1 − α)·Σ αᵗ·(up·down)ᵗ⁺¹. Items of one kind, which are those with the same memberships, have
the same row and column in Q. The sum is taken over kinds or over clusters, whichever are fewer;
these are the walk's states.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import Any

from flint import arb, fmpq, fmpq_mat

from exact.numbers import working_precision
from exact.overlapping.cover import Cluster, Memberships
from exact.overlapping.fixed_point import LIMB_BITS, Entries, FixedMatrix, geometric_sum
from exact.overlapping.hierarchy import LevelWeight


@dataclass(eq=False)
class Walk:
    """The clusters of one component, and the memberships and number of the items of each kind."""

    clusters: Sequence[Cluster]
    weights: Sequence[LevelWeight]
    kinds: Sequence[Memberships]
    counts: Sequence[int]
    alpha: Fraction
    steps: int | None

    def __post_init__(self) -> None:
        self.n = sum(self.counts)
        self.by_kind = len(self.kinds) <= len(self.clusters)
        self.states = min(len(self.kinds), len(self.clusters))
        self._fixed: tuple[FixedMatrix | None, FixedMatrix] | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Walk, (self.clusters, self.weights, self.kinds, self.counts, self.alpha, self.steps)

    @cached_property
    def key(self) -> Hashable:
        """What determines the walk, whatever the order of clusters and the scale of weights."""
        weighed = Counter(zip(self.clusters, self._relative_weights, strict=True))
        return frozenset(weighed.items()), self.alpha, self.steps

    @cached_property
    def _relative_weights(self) -> Sequence[tuple[int, int, int]]:
        """Whole factors, each with the numerator and denominator of an exponent from 0 up."""
        distinct = set(self.weights)
        if len(distinct) == 1 or len(self.kinds) == 1:
            return [(1, 0, 1)] * len(self.weights)
        scale = lcm(*(weight.factor.denominator for weight in distinct))
        factors = {weight: int(weight.factor * scale) for weight in distinct}
        common = gcd(*factors.values())
        lowest = min(weight.exponent for weight in distinct)
        relative = {
            weight: (factor // common, *(weight.exponent - lowest).as_integer_ratio())
            for weight, factor in factors.items()
        }
        return [relative[weight] for weight in self.weights]

    @property
    def _is_transcendental(self) -> bool:
        return any(numerator for _, numerator, _ in self._relative_weights)

    @cached_property
    def exact_bits(self) -> int | None:
        """About how long the fractions in Q are, or None if a weight is transcendental."""
        if self._is_transcendental:
            return None
        degrees = set(self._degrees(self._whole_weights(0)))
        step = lcm(*degrees) * lcm(*map(len, self.clusters)) * self.alpha.denominator
        if self.steps is not None:
            return step.bit_length() * self.steps
        row = lcm(*degrees) * self.n * self.alpha.denominator
        return step.bit_length() + row.bit_length() * self.states

    def states_of(self, kind: int) -> Memberships:
        """The states whose columns add up to a kind's column of Q."""
        return (kind,) if self.by_kind else self.kinds[kind]

    @cached_property
    def exact_factors(self) -> tuple[fmpq_mat | None, fmpq_mat]:
        """`up`, or None where the states are kinds, and the matrix that it multiplies."""
        up, step, start = self._system(_rational_matrix, self._whole_weights(0))
        identity = step**0
        total = (identity - step).solve(start)
        return up, total if self.steps is None else total - step**self.steps * total

    def fixed_factors(self, length: int) -> tuple[FixedMatrix | None, FixedMatrix]:
        """The same, with this many limbs."""
        if self._fixed is None or len(self._fixed[1].limbs) < length:
            weights = self._whole_weights(LIMB_BITS * length)
            up, step, start = self._system(lambda entries: FixedMatrix.of(entries, length), weights)
            total = geometric_sum(step, start, self.alpha)
            if self.steps is not None:
                total -= step**self.steps * total
            self._fixed = up, total
        up, total = self._fixed
        return up and up.cut(length), total.cut(length)

    def release(self) -> None:
        """Free the matrices that `fixed_factors` keeps."""
        self._fixed = None

    def _whole_weights(self, bits: int) -> list[int]:
        """Integers in the proportion of the weights, each within a relative 2^−(bits + 4)."""
        if not self._is_transcendental:
            return [factor for factor, _, _ in self._relative_weights]
        whole = {}
        with working_precision(bits + 64):
            for weight in set(self._relative_weights):
                factor, numerator, denominator = weight
                power = (arb(numerator) / denominator).exp() * (1 << bits + 8)
                whole[weight] = factor * int(power.mid().fmpq().floor())
        return [whole[weight] for weight in self._relative_weights]

    def _degrees(self, weights: list[int]) -> list[int]:
        return [sum(map(weights.__getitem__, kind)) for kind in self.kinds]

    def _system(self, matrix: Callable[[Entries], Any], weights: list[int]) -> tuple[Any, Any, Any]:
        """Matrices such that up·Σ stepᵗ·start is Q, with a column for each state."""
        kinds = [kind for kind, clusters in enumerate(self.kinds) for _ in clusters]
        clusters = [cluster for clusters in self.kinds for cluster in clusters]
        height, width = len(self.kinds), len(self.clusters)
        degrees = self._degrees(weights)
        shares = [weights[cluster] for cluster in clusters], [degrees[kind] for kind in kinds]
        up = matrix(Entries((height, width), kinds, clusters, *shares))

        goes_on, stops = self.alpha.numerator, self.alpha.denominator - self.alpha.numerator
        sizes = [len(cluster) * self.alpha.denominator for cluster in self.clusters]
        divisors = [sizes[cluster] for cluster in clusters]
        reached = [goes_on * self.counts[kind] for kind in kinds]
        down = matrix(Entries((width, height), clusters, kinds, reached, divisors))
        if self.by_kind:
            last = Entries((width, height), clusters, kinds, [stops] * len(kinds), divisors)
            return None, up * down, up * matrix(last)
        last = Entries((width, width), range(width), range(width), [stops] * width, sizes)
        return up, down * up, matrix(last)


def _rational_matrix(entries: Entries) -> fmpq_mat:
    matrix = fmpq_mat(*entries.shape)
    for row, column, numerator, denominator in zip(*entries[1:], strict=True):
        matrix[row, column] = fmpq(numerator, denominator)
    return matrix
