"""Which distances a consensus accepts, and what is known about each."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from exact import MEASURES, Measure, Partition
from exact.names import look_up
from exact.numbers import Exact, as_exact
from exact.numbers.fraction import Ratio
from exact.watching.watch import call_exactly

Distance: TypeAlias = Callable[[Partition, Partition], Any]

MULTIPLES_OF_HAMMING = "hamming", "mirkin", "logical_distance"
METRICS = (
    *MULTIPLES_OF_HAMMING,
    "variation_of_information",
    "rank_distance",
    "cosize_distance",
    "matching_distance",
)
"""The metrics with a solver of their own. Each has an optimum that keeps atoms whole."""

_NORMALISED_METRICS = "normalized_variation_of_information", "normalized_information_distance"
OTHER_METRICS = (*_NORMALISED_METRICS, "information_distance", "split_join", "block_difference")
"""The other measures whose triangle inequality is a theorem, so that a bound may rest on it."""


def as_distance(distance: str | Distance) -> Distance:
    """The function that a name stands for. A built-in measure has to be a distance."""
    function = look_up("distance", distance, MEASURES) if isinstance(distance, str) else distance
    if not callable(function):
        raise TypeError(f"a distance is a measure, its name or a function, not {function!r}")
    # A user's measure is a similarity unless declared otherwise, so it is judged by its values.
    if isinstance(function, Measure) and function.is_built_in and function.kind != "distance":
        raise ValueError(
            f"{function.name} is a {function.kind}, and a consensus minimises a distance, "
            f"such as {', '.join(METRICS)}"
        )
    return function


def metric_name(distance: Distance) -> str | None:
    """The name of a distance that is known to be a metric."""
    names = (*METRICS, *OTHER_METRICS)
    return next((name for name in names if MEASURES.get(name) is distance), None)


def scale_on(name: str | None, n: int) -> int | Fraction:
    """A distance on n items, over the one that its solver minimises: `hamming`, n·VI or itself."""
    if name == "logical_distance":
        return Ratio(2, n * n)
    if name == "variation_of_information":
        return Ratio(1, n)
    return 2 if name == "mirkin" else 1


def evaluate(distance: Distance, p: Partition, q: Partition) -> Exact:
    """The value of a user's distance, which must be exact and not negative."""
    # These metrics come out 0/0 between the partition with one block and itself.
    if p == q and metric_name(distance) in _NORMALISED_METRICS:
        return 0
    is_measure = isinstance(distance, Measure)
    found = distance(p, q) if is_measure else call_exactly("the distance", distance, p, q)
    value: Exact = as_exact(found, "the distance")
    if value < 0:
        raise ValueError(f"a distance cannot be negative, but this one gave {value}")
    return value


def refuse_similarity(distance: Distance, member: Partition) -> None:
    """Raise ValueError unless the function puts a partition at 0 from itself."""
    if (value := evaluate(distance, member, member)) != 0:
        raise ValueError(
            f"a consensus minimises a distance, but this function gives {value}, not 0, for two "
            "equal partitions; for a similarity s, pass lambda p, q: 1 - s(p, q)"
        )
