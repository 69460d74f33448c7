"""Measures that are set against their mean under random permutation of the items."""

from exact.measures.information import NORM_VARIANTS, mutual_information, normaliser
from exact.measures.registry import measure
from exact.measures.sources import CLUSIM, GENIECLUST, SERP, SKLEARN, UNIFYING
from exact.measures.units import NATS
from exact.null.moments.expected_mi import expected_mi
from exact.null.moments.mi_variance import mi_variance
from exact.null.moments.pair_moments import permutation_pair_variance
from exact.numbers import Real, sqrt
from exact.table.contingency import Table

__all__ = [
    "adjusted_fowlkes_mallows",
    "adjusted_mutual_information",
    "expected_mutual_information",
    "pair_z_score",
    "standardized_mutual_information",
]


@measure(
    symmetric=True,
    range=(0, None),
    kind="statistic",
    unit=NATS,
    symbolic=False,
    source=UNIFYING,
    formula_text="E[I], under permutation",
    by_sizes=True,
    peers={CLUSIM: "expected_mi (in bits)"},
)
def expected_mutual_information(table: Table) -> Real:
    """The mean of MI over all permutations of the items of one partition.

    >>> print(expected_mutual_information([0, 0, 1, 1], [0, 1, 0, 1]))
    1/3*log(2)
    """
    return expected_mi(table.rows, table.columns)


@measure(
    symmetric=True,
    range=(None, 1),
    normalised=True,
    symbolic=False,
    source=UNIFYING,
    formula_text="(I − E[I]) / (norm − E[I])",
    variants=NORM_VARIANTS,
    by_sizes=True,
    peers={
        SKLEARN: "adjusted_mutual_info_score",
        CLUSIM: "adj_mi",
        GENIECLUST: "adjusted_mi_score",
    },
)
def adjusted_mutual_information(table: Table, norm: str = "arithmetic") -> Real:
    """MI, shifted and scaled so that chance gives 0 and equality gives 1.

    `norm="joint"` is the observed joint entropy.

    >>> print(adjusted_mutual_information([0, 0, 1, 2, 3], [0, 1, 0, 0, 0], norm="min"))
    -3/2
    """
    # As a measure, E[MI] is one leaf of a claim's formula, and the rest is read as arithmetic.
    chance = expected_mutual_information(table)
    return (mutual_information.formula(table) - chance) / (normaliser(table, norm) - chance)


@measure(
    symmetric=True,
    kind="statistic",
    symbolic=False,
    source=SERP,
    formula_text="(T − AB/M) / √Var(T)",
    by_sizes=True,
)
def pair_z_score(table: Table) -> Real:
    """By how many standard deviations the number of shared pairs exceeds its mean.

    The variance is the exact one, and not the formula that the source prints.

    >>> print(pair_z_score([0, 0, 0, 1, 2, 3], [0, 0, 0, 1, 1, 1]))
    3
    """
    pairs = table.pairs
    variance = permutation_pair_variance(table.rows, table.columns)
    score: Real = (pairs.in_both - pairs.in_a * pairs.in_b / pairs.total) / sqrt(variance)
    return score


@measure(
    symmetric=True,
    range=(None, 1),
    normalised=True,
    source=GENIECLUST,
    formula_text="(T − AB/M) / (√(AB) − AB/M)",
    by_sizes=True,
    peers={GENIECLUST: "adjusted_fm_score"},
)
def adjusted_fowlkes_mallows(table: Table) -> Real:
    """The Fowlkes–Mallows index, shifted and scaled so that chance gives 0 and equality gives 1.

    >>> print(adjusted_fowlkes_mallows([0, 0, 1, 1], [0, 1, 0, 1]))
    -1/2
    """
    pairs = table.pairs
    chance = pairs.in_a * pairs.in_b / pairs.total
    return (pairs.in_both - chance) / (sqrt(pairs.in_a * pairs.in_b) - chance)


@measure(
    symmetric=True,
    kind="statistic",
    symbolic=False,
    source="Standardized Mutual Information for Clustering Comparisons: "
    "One Step Further in Adjustment for Chance",
    formula_text="(I − E[I]) / √Var(I)",
    by_sizes=True,
)
def standardized_mutual_information(table: Table) -> Real:
    """By how many standard deviations MI exceeds its mean.

    It is refused if a cell has a mean above 100, both sides have a block of over 500 items, and
    the table is past about 10⁶ items in 100 blocks, or 10⁹ in 2.

    >>> print(f"{standardized_mutual_information([0, 0, 1, 1], [0, 0, 1, 1]):.6f}")
    1.414214
    """
    spread = sqrt(mi_variance(table.rows, table.columns))
    return (mutual_information.formula(table) - expected_mi(table.rows, table.columns)) / spread
