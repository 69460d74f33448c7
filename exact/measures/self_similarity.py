"""Putting a similarity on a common scale, by what each partition scores against itself."""

from fractions import Fraction
from typing import Any

from exact.measures.collisions import TUPLE_VARIANTS, tuple_information
from exact.measures.registry import Measure, measure
from exact.measures.sources import UNIFYING
from exact.numbers import Real
from exact.table.contingency import Table
from exact.table.counts import ratio
from exact.table.histogram import Histogram

__all__ = ["normalized_tuple_information", "self_normalized"]


def against_itself(sizes: Histogram) -> Table:
    """The table of a partition with these block sizes against itself."""
    return Table.direct_sum((Table([[size]]), copies) for size, copies in sizes.bins)


def _over_mean_self_similarity(
    similarity: Measure[Any], table: Table, *arguments: Any, **options: Any
) -> Any:
    between, first, second = (
        similarity(each, *arguments, **options)
        for each in (table, against_itself(table.rows), against_itself(table.columns))
    )
    return ratio(2 * between, first + second)


def self_normalized(similarity: Measure[Any]) -> Measure[Any]:
    """The measure S(a, b) over the mean of S(a, a) and S(b, b), for a `similarity` S.

    It takes the options of S.

    >>> from exact import shared_pairs
    >>> self_normalized(shared_pairs)([0, 0, 0, 1], [0, 0, 1, 1])
    Fraction(2, 5)
    """
    if not isinstance(similarity, Measure):
        raise TypeError(f"pass a measure, such as exact.mutual_information, not {similarity!r}")
    if similarity.kind == "distance":
        raise ValueError(f"{similarity.name} is a distance, so it is 0 from a partition to itself")

    def formula(table: Table, *arguments: Any, **options: Any) -> Any:
        return _over_mean_self_similarity(similarity, table, *arguments, **options)

    formula.__name__ = f"self_normalized_{similarity.name}"
    return Measure(
        formula,
        normalised=True,
        symmetric=similarity.symmetric,
        symbolic=similarity.symbolic,
        source=UNIFYING,
        variants=similarity.variants,
        by_shares=similarity.by_shares is True,
        machine_integers=similarity.machine_integers,
    )


@measure(
    symmetric=True,
    normalised=True,
    source=UNIFYING,
    variants=TUPLE_VARIANTS,
    by_sizes=True,
    formula_text="2·I⁽ᵏ⁾(a, b)/(I⁽ᵏ⁾(a, a) + I⁽ᵏ⁾(b, b))",
    by_shares={"replacement": True},
)
def normalized_tuple_information(
    table: Table, order: int = 3, replacement: bool = True, smoothing: int | Fraction = 0
) -> Real:
    """Tuple information over its mean on each partition with itself. It can be negative.

    It is extrapolated from the collisions of 2 to `order` items.

    >>> print(normalized_tuple_information([0, 0, 1, 1], [0, 1, 2, 3], order=2))
    2/3
    """
    score: Real = _over_mean_self_similarity(
        tuple_information, table, order, replacement, smoothing
    )
    return score
