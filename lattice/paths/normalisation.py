"""Distances as shares of the largest distance between partitions of n items."""

from functools import lru_cache
from typing import Any

from exact import MEASURES, Measure, Partition, TooLargeError, UndefinedError
from exact.expression import Opaque, read
from exact.expression.nodes import COLUMNS, ROWS
from exact.expression.standins import AnyTable
from exact.names import look_up
from exact.numbers import Exact
from exact.numbers.fraction import Ratio
from exact.terms import Term
from lattice.orbits.representatives import pair_orbits
from lattice.order.arguments import check_partitions
from lattice.order.weights import WEIGHTS, Weight, WeightLike, gap
from lattice.paths import lightest

__all__ = ["max_distance", "normalized_distance"]

MAX_N = 10**7
MAX_SEARCHED_N = 10
"""How far the maximum of any other measure is searched for. There are 34,207 pairs at n = 10."""

# The first six are path distances, up to a factor. Matching always keeps an item, and for the two
# ends only one.
_LARGEST_BETWEEN_THE_ENDS = {
    "hamming",
    "mirkin",
    "rank_distance",
    "logical_distance",
    "cosize_distance",
    "variation_of_information",
    "matching_distance",
}


def max_distance(n: int, distance: "WeightLike | Measure[Any]" = "size") -> Exact:
    """The largest distance between two partitions of n items, under a weight or by a measure.

    Pairs on which a measure is undefined are left out.

    Args:
        n: The number of items.
        distance: A weight as `lattice.distance` takes it, a measure that is a distance, or the name
            of either.

    >>> import exact
    >>> print(max_distance(5, "entropy"), max_distance(1000, exact.hamming))
    log(5) 499500
    """
    distance = _resolved(distance)
    if n > MAX_N:
        raise TooLargeError(f"the largest distance is given to n = {MAX_N:,} at most")
    bottom, top = Partition.bottom(n), Partition.top(n)
    if isinstance(distance, Measure):
        if distance.kind != "distance":
            raise ValueError(f"{distance.name} is a {distance.kind}, not a distance")
        if distance.is_built_in and distance.name in _LARGEST_BETWEEN_THE_ENDS:
            largest: Exact = distance(bottom, top)
            return largest
        # The expression tells a user's formula from what it was at an earlier call.
        tree = None if distance.is_built_in else read(distance, [AnyTable(ROWS, COLUMNS)])
        if isinstance(tree, Opaque):
            return _searched_maximum(n, distance)
        return _remembered_maximum(n, distance, tree)
    f = Weight.of(distance)
    if f not in WEIGHTS.values():
        f.on_shapes(n)  # Raises unless f is symmetric and strictly monotone.
    # The routes by the top and by the bottom together weigh twice this, so one weighs no more.
    return gap(f(bottom), f(top))


def normalized_distance(
    p: Partition, q: Partition, distance: "WeightLike | Measure[Any]" = "size"
) -> Exact:
    """The distance divided by `max_distance`. A weight is searched by Dijkstra; a measure is not.

    Args:
        p, q: Partitions of the same items.
        distance: A weight as `lattice.distance` takes it, a measure that is a distance, or the name
            of either.

    >>> normalized_distance(Partition.parse("12|34"), Partition.parse("13|24"), "size")
    Fraction(2, 3)
    """
    check_partitions(p, q)
    distance = _resolved(distance)
    value = distance(p, q) if isinstance(distance, Measure) else lightest.distance(p, q, distance)
    largest = max_distance(p.n, distance)
    if largest == 0:
        error = UndefinedError(
            f"the normalised distance is undefined: at n = {p.n} the largest is 0"
        )
        error.inputs = p, q
        raise error
    return value / (Ratio(largest) if isinstance(largest, int) else largest)


def _resolved(distance: "WeightLike | Measure[Any]") -> "WeightLike | Measure[Any]":
    if not isinstance(distance, str):
        return distance
    known: dict[str, Weight | Measure[Any]] = {**MEASURES, **WEIGHTS}
    return look_up("weight or measure", distance, known)


@lru_cache(maxsize=64)
def _remembered_maximum(n: int, distance: "Measure[Any]", _tree: Term | None) -> Exact:
    return _searched_maximum(n, distance)


def _searched_maximum(n: int, distance: "Measure[Any]") -> Exact:
    if n > MAX_SEARCHED_N:
        raise TooLargeError(
            f"the maximum of {distance.name} is found by search, to n = {MAX_SEARCHED_N} at most"
        )
    values: list[Exact | None] = [distance(p, q, undefined=None) for p, q in pair_orbits(n)]
    if not (defined := [value for value in values if value is not None]):
        raise UndefinedError(f"{distance.name} is undefined on every pair at n = {n}")
    return max(defined)
