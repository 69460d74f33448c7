"""Measures made of the chance that several random items all fall in one block."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import Any

from exact.budget import charge
from exact.errors import TooLargeError, UndefinedError
from exact.measures.functions import block_sizes
from exact.measures.information import mutual_information
from exact.measures.options import flag, rational, whole
from exact.measures.registry import measure, table_of
from exact.measures.sources import UNIFYING
from exact.measures.units import NATS, in_base
from exact.numbers import Real, log, power
from exact.table.contingency import Table
from exact.table.counts import Count, balanced_sum, choose, is_symbolic, ratio
from exact.table.histogram import Histogram

__all__ = [
    "collision_probability",
    "renyi_contrast",
    "renyi_entropy",
    "tsallis_entropy",
    "tuple_information",
]

MAX_TUPLE_ORDER = 2_000
MAX_BITS_OF_ONE_POWER = 400_000
_WORK_PER_STEP = 10**9


@dataclass(frozen=True)
class Sampling:
    """How items are drawn: with replacement, or distinct and with λ added to every term."""

    replacement: bool = True
    smoothing: int | Fraction = 0

    @staticmethod
    def checked(order: int | Fraction, replacement: object, smoothing: object = 0) -> "Sampling":
        """The sampling that these options describe, if it can draw `order` items."""
        replacement = flag("replacement", replacement)
        smoothing = rational("smoothing", smoothing, zero_allowed=True)
        if replacement and smoothing:
            raise ValueError("smoothing applies to distinct items; pass replacement=False")
        if not replacement and (order.denominator > 1 or order < 2):
            raise ValueError("without replacement the order is a whole number from 2")
        return Sampling(replacement, smoothing)

    def collision(self, sizes: Histogram, order: int | Fraction, terms: Count = None) -> Any:
        """C of this order. `terms` counts the blocks that are smoothed, if some are empty."""
        check_size(sizes, order)
        if order.denominator > 1:
            return _sum_of_radicals(sizes, order)
        if self.replacement:
            return ratio(sizes.sum(lambda size: size**order), sizes.n**order)
        top, bottom = self.smoothing.numerator, self.smoothing.denominator
        added = top * (sizes.blocks if terms is None else terms)
        draws = bottom * choose(sizes.n, int(order)) + added
        if draws == 0:
            raise UndefinedError(f"{order} distinct items cannot be drawn from {sizes.n}")
        return ratio(bottom * sizes.tuples(int(order)) + added, draws)

    def positive_collision(
        self, sizes: Histogram, order: int | Fraction, terms: Count = None
    ) -> Any:
        """C where it has a logarithm."""
        chance = self.collision(sizes, order, terms)
        if not self.replacement and chance == 0:
            raise UndefinedError(
                f"no {order} distinct items share a block or cell, so the collision probability "
                "has no logarithm; use replacement=True or smoothing="
            )
        return chance

    def contrast(self, table: Table, order: int | Fraction) -> Any:
        """J of an order other than 1."""
        cells = table.rows.blocks * table.columns.blocks
        joint = log(self.positive_collision(table.cells, order, cells))
        in_a = log(self.positive_collision(table.rows, order))
        in_b = log(self.positive_collision(table.columns, order))
        return (joint - in_a - in_b) / (1 - order)


# A search over small partitions meets the same few shapes again and again.
@lru_cache(maxsize=256)
def _sum_of_radicals(sizes: Histogram, order: Fraction) -> Any:
    shares = [(ratio(size, sizes.n), copies) for size, copies in sizes.bins]
    return balanced_sum([power(share, order) * copies for share, copies in shares])


def check_size(sizes: Histogram, order: int | Fraction, *, orders: int = 1) -> None:
    """Refuse powers of the block sizes that are too long, at so many orders of this size."""
    bits = order * (sizes.n.bit_length() if type(sizes.n) is int else 1)
    # The time is quadratic in the length of each sum of powers. The lower orders average a third.
    work = bits**2 * (orders + 2) * (2000 + len(sizes.bins))
    if work > MAX_BITS_OF_ONE_POWER**2 * 3 * 2000:
        raise TooLargeError(
            "the exact powers of this order are too long on this table; choose a lower order"
        )
    charge(work // _WORK_PER_STEP)


def extrapolation_weights(table: Table, order: int) -> dict[int, int]:
    """The weight of each J_j in I⁽ᵏ⁾: minus the polynomial through J₂ … J_k, at 1.

    >>> extrapolation_weights(Table([[1]]), 4)
    {2: -3, 3: 3, 4: -1}
    """
    order = whole("order", order, least=2, most=MAX_TUPLE_ORDER)
    for sizes in table.rows, table.columns, table.cells:
        check_size(sizes, order, orders=order)
    return {j: (-1) ** (j - 1) * comb(order - 1, j - 1) for j in range(2, order + 1)}


def collision_probability(
    a: Any,
    b: Any = None,
    *,
    order: int | Fraction = 2,
    replacement: bool = True,
    smoothing: int | Fraction = 0,
    noise: Hashable = None,
) -> Fraction | Real:
    """The chance that `order` random items share a block of one clustering, or of both of two.

    Args:
        a, b: One clustering, two of the same items, or a `Table`.
        order: How many items are drawn.
        replacement: Whether items are drawn with replacement, or else distinct.
        smoothing: With `replacement=False`, a λ to add to each block's count of distinct tuples,
            empty cells included, before dividing by the new total.
        noise: A label, or several, whose items are each a block of their own.

    >>> collision_probability([0, 0, 0, 1])
    Fraction(5, 8)
    >>> collision_probability([0, 0, 0, 1], [0, 0, 1, 1], replacement=False)
    Fraction(1, 6)
    """
    order = rational("order", order)
    sampling = Sampling.checked(order, replacement, smoothing)
    if b is None and not isinstance(a, Table):
        sizes, terms = block_sizes(a, noise), None
    else:
        table = table_of(a, b, noise)
        sizes, terms = table.cells, table.rows.blocks * table.columns.blocks
    chance: Fraction | Real = sampling.collision(sizes, order, terms)
    return chance


def renyi_entropy(
    clustering: Any,
    alpha: int | Fraction = 2,
    *,
    replacement: bool = True,
    smoothing: int | Fraction = 0,
    base: int | Fraction | None = None,
    noise: Hashable = None,
) -> Real:
    """log(Σ p^α)/(1 − α) at any positive rational order, which at 1 is Shannon's entropy.

    Args:
        clustering: Labels, a Partition, a mapping from item to label, or a list of sets.
        alpha: The order α, a positive int or Fraction; without replacement, whole and from 2.
        replacement: Whether items are drawn with replacement, or else distinct.
        smoothing: With `replacement=False`, a number to add to each block's count of tuples.
        base: The base of the logarithms, if not e: 2 gives bits.
        noise: A label, or several, whose items are each a block of their own.

    >>> print(renyi_entropy([0, 0, 0, 1]))
    3*log(2) - log(5)
    """
    alpha = rational("alpha", alpha)
    sampling = Sampling.checked(alpha, replacement, smoothing)
    sizes = block_sizes(clustering, noise)
    nats = (
        sizes.entropy
        if alpha == 1
        else log(sampling.positive_collision(sizes, alpha)) / (1 - alpha)
    )
    value: Real = in_base(nats, base)
    return value


def tsallis_entropy(clustering: Any, alpha: int | Fraction = 2, *, noise: Hashable = None) -> Real:
    """(1 − Σ p^α)/(α − 1): Shannon's entropy in nats at order 1, and logical entropy at 2.

    Args:
        clustering: Labels, a Partition, a mapping from item to label, or a list of sets.
        alpha: The order α, a positive int or Fraction.
        noise: A label, or several, whose items are each a block of their own.

    >>> tsallis_entropy([0, 0, 1, 1], Fraction(1, 2)) == 2 * power(2, Fraction(1, 2)) - 2
    True
    """
    alpha = rational("alpha", alpha)
    sizes = block_sizes(clustering, noise)
    if alpha == 1:
        return sizes.entropy
    value: Real = (1 - Sampling.checked(alpha, True).collision(sizes, alpha)) / (alpha - 1)
    return value if is_symbolic(value) else Real(value)


@measure(
    symmetric=True,
    kind="statistic",
    unit=NATS,
    source=UNIFYING,
    by_sizes=True,
    formula_text="J_α = (log C_α(a, b) − log C_α(a) − log C_α(b))/(1 − α)",
    variants=[
        {"alpha": Fraction(1, 2)},
        {"alpha": 1},
        {"alpha": 3},
        {"replacement": False},
        {"replacement": False, "smoothing": Fraction(1, 100)},
    ],
    by_shares={"replacement": True},
)
def renyi_contrast(
    table: Table, alpha: int | Fraction = 2, replacement: bool = True, smoothing: int | Fraction = 0
) -> Real:
    """The joint Rényi entropy less the two marginal ones. At `alpha=1` it is minus MI.

    >>> print(renyi_contrast([0, 0, 1, 1], [0, 0, 1, 1]))
    -log(2)
    """
    alpha = rational("alpha", alpha)
    sampling = Sampling.checked(alpha, replacement, smoothing)
    return -mutual_information.formula(table) if alpha == 1 else sampling.contrast(table, alpha)


TUPLE_VARIANTS: list[dict[str, Any]] = [
    {"order": 2},
    {"order": 4},
    {"replacement": False},
    {"replacement": False, "smoothing": Fraction(1, 100)},
]


@measure(
    symmetric=True,
    unit=NATS,
    source=UNIFYING,
    by_sizes=True,
    variants=TUPLE_VARIANTS,
    formula_text="I⁽ᵏ⁾ = Σ_{j=2..k} (−1)^(j−1)·binomial(k − 1, j − 1)·J_j",
    by_shares={"replacement": True},
)
def tuple_information(
    table: Table, order: int = 3, replacement: bool = True, smoothing: int | Fraction = 0
) -> Real:
    """MI as extrapolated from the collisions of 2 to `order` items.

    >>> print(tuple_information([0, 0, 1, 1], [0, 0, 1, 1]))
    log(2)
    """
    weights = extrapolation_weights(table, order)
    sampling = Sampling.checked(order, replacement, smoothing)
    terms = [sampling.contrast(table, j) * weight for j, weight in weights.items()]
    estimate: Real = balanced_sum(terms)
    return estimate
