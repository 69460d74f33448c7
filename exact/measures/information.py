"""Measures made of Shannon entropies, and χ², the first term of their expansion."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from exact.measures.options import rational
from exact.measures.registry import measure
from exact.measures.sources import (
    ARICODE,
    CLUSIM,
    GENIECLUST,
    IGRAPH,
    PATHS,
    SKLEARN,
    UNIFYING,
)
from exact.measures.units import NATS
from exact.names import look_up
from exact.numbers import Real, sqrt
from exact.table.contingency import Table, sum_of_squares_over
from exact.table.counts import larger, smaller

__all__ = [
    "chi_squared",
    "completeness",
    "conditional_entropy",
    "homogeneity",
    "information_distance",
    "joint_entropy",
    "mutual_information",
    "normalized_information_distance",
    "normalized_mutual_information",
    "normalized_variation_of_information",
    "v_measure",
    "variation_of_information",
]

NORMS: dict[str, Callable[[Table], Any]] = {
    "arithmetic": lambda table: (table.rows.entropy + table.columns.entropy) / 2,
    "geometric": lambda table: sqrt(table.rows.entropy * table.columns.entropy),
    "min": lambda table: smaller(table.rows.entropy, table.columns.entropy),
    "max": lambda table: larger(table.rows.entropy, table.columns.entropy),
    "joint": lambda table: table.cells.entropy,
}
NORM_VARIANTS = tuple({"norm": norm} for norm in NORMS if norm != "arithmetic")


def normaliser(table: Table, norm: str) -> Real:
    """The upper bound on mutual information that `norm` names.

    >>> print(normaliser(Table([[1, 1], [1, 1]]), "joint"))
    2*log(2)
    """
    bound: Real = look_up("norm", norm, NORMS)(table)
    return bound


@measure(
    symmetric=True,
    range=(0, None),
    unit=NATS,
    source=UNIFYING,
    formula_text="I = H(a) + H(b) − H(a, b)",
    by_sizes=True,
    peers={SKLEARN: "mutual_info_score", CLUSIM: "mi (in bits)", GENIECLUST: "mi_score"},
    by_shares=True,
)
def mutual_information(table: Table) -> Real:
    """What an item's block in one partition tells of its block in the other.

    >>> print(mutual_information([0, 0, 1, 1], [0, 0, 1, 2]))
    log(2)
    """
    return table.rows.entropy + table.columns.entropy - table.cells.entropy


@measure(
    symmetric=True,
    range=(0, None),
    kind="distance",
    unit=NATS,
    source=PATHS,
    formula_text="H(a, b) − I",
    by_sizes=True,
    peers={CLUSIM: "vi (in bits)", IGRAPH: "vi"},
    by_shares=True,
)
def variation_of_information(table: Table) -> Real:
    """The information lost plus the information gained in going from one partition to the other.

    >>> print(variation_of_information([0, 0, 1, 1], [0, 0, 1, 2], base=2))
    1/2
    """
    return 2 * table.cells.entropy - table.rows.entropy - table.columns.entropy


@measure(
    symmetric=True,
    range=(0, None),
    kind="statistic",
    unit=NATS,
    source=UNIFYING,
    formula_text="H(a, b) = −Σ p·log p",
    by_shares=True,
)
def joint_entropy(table: Table) -> Real:
    """The entropy of the meet.

    >>> print(joint_entropy([0, 0, 1, 1], [0, 1, 0, 1], base=2))
    2
    """
    return table.cells.entropy


@measure(
    range=(0, None),
    kind="statistic",
    unit=NATS,
    source=SKLEARN,
    formula_text="H(a, b) − H(b)",
    by_shares=True,
)
def conditional_entropy(table: Table) -> Real:
    """H(a | b): what is left to learn of an item's block in `a` once its block in `b` is known.

    >>> print(conditional_entropy([0, 0, 1, 2], [0, 0, 1, 1], base=2))
    1/2
    """
    return table.cells.entropy - table.columns.entropy


@measure(
    symmetric=True,
    range=(0, 1),
    normalised=True,
    source=SKLEARN,
    formula_text="I/norm(H(a), H(b))",
    variants=NORM_VARIANTS,
    by_sizes=True,
    peers={
        SKLEARN: "normalized_mutual_info_score",
        CLUSIM: "nmi",
        IGRAPH: "nmi",
        GENIECLUST: "normalized_mi_score",
    },
    by_shares=True,
)
def normalized_mutual_information(table: Table, norm: str = "arithmetic") -> Real:
    """MI over a mean of the entropies ("arithmetic", "geometric", "min", "max") or the "joint" one.

    >>> print(normalized_mutual_information([0, 0, 1, 1], [0, 0, 1, 2]))
    4/5
    """
    return mutual_information.formula(table) / normaliser(table, norm)


@measure(
    symmetric=True,
    range=(0, 1),
    kind="distance",
    source=ARICODE,
    formula_text="1 − I/H(a, b)",
    peers={ARICODE: "NVI"},
    by_sizes=True,
    by_shares=True,
)
def normalized_variation_of_information(table: Table) -> Real:
    """The variation of information over the joint entropy.

    >>> print(normalized_variation_of_information([0, 0, 1, 1], [0, 0, 1, 2]))
    1/3
    """
    return variation_of_information.formula(table) / table.cells.entropy


@measure(
    symmetric=True,
    range=(0, None),
    kind="distance",
    unit=NATS,
    source=ARICODE,
    formula_text="max(H(a), H(b)) − I",
    peers={ARICODE: "ID"},
    by_sizes=True,
    by_shares=True,
)
def information_distance(table: Table) -> Real:
    """The larger of the two conditional entropies.

    >>> print(information_distance([0, 0, 1, 1], [0, 0, 1, 2], base=2))
    1/2
    """
    return table.cells.entropy - normaliser(table, "min")


@measure(
    symmetric=True,
    range=(0, 1),
    kind="distance",
    source=ARICODE,
    formula_text="1 − I/max(H(a), H(b))",
    peers={ARICODE: "NID"},
    by_sizes=True,
    by_shares=True,
)
def normalized_information_distance(table: Table) -> Real:
    """The information distance over the larger entropy.

    >>> print(normalized_information_distance([0, 0, 1, 1], [0, 0, 1, 2]))
    1/3
    """
    return information_distance.formula(table) / normaliser(table, "max")


@measure(
    range=(0, 1),
    normalised=True,
    source=SKLEARN,
    formula_text="I/H(a)",
    by_sizes=True,
    peers={SKLEARN: "homogeneity_score"},
    by_shares=True,
)
def homogeneity(table: Table) -> Real:
    """How nearly each block of `b` lies within one block of the reference `a`.

    >>> print(homogeneity([0, 0, 1, 1], [0, 0, 1, 2]))
    1
    """
    return mutual_information.formula(table) / table.rows.entropy


@measure(
    range=(0, 1),
    normalised=True,
    source=SKLEARN,
    formula_text="I/H(b)",
    by_sizes=True,
    peers={SKLEARN: "completeness_score"},
    by_shares=True,
)
def completeness(table: Table) -> Real:
    """How nearly each block of the reference `a` lies within one block of `b`.

    >>> print(completeness([0, 0, 1, 1], [0, 0, 1, 2]))
    2/3
    """
    return mutual_information.formula(table) / table.columns.entropy


@measure(
    range=(0, 1),
    normalised=True,
    source=SKLEARN,
    formula_text="(1 + β)·I/(H(a) + β·H(b))",
    by_sizes=True,
    variants=[{"beta": 2}],
    peers={SKLEARN: "v_measure_score"},
    by_shares=True,
)
def v_measure(table: Table, beta: int | Fraction = 1) -> Real:
    """The harmonic mean of homogeneity and completeness, with the weight `beta` on completeness.

    >>> print(v_measure([0, 0, 1, 1], [0, 0, 1, 2], beta=2))
    3/4
    """
    beta = rational("beta", beta)
    weighted = table.rows.entropy + table.columns.entropy * beta
    return mutual_information.formula(table) * (1 + beta) / weighted


@measure(
    symmetric=True,
    range=(0, None),
    source=UNIFYING,
    formula_text="N·Σ (p − q)²/q",
    peers={"SciPy": "chi2_contingency(correction=False)"},
)
def chi_squared(table: Table) -> Fraction:
    """Pearson's χ² for independence, with no continuity correction.

    >>> chi_squared(Table([[3, 1], [1, 3]]))
    Fraction(2, 1)
    """
    # Σ (p − q)²/q is Σ p²/q − 1, to which empty cells add nothing.
    overlap = sum_of_squares_over(table, lambda row, column: row * column)
    statistic: Fraction = table.n * (overlap - 1)
    return statistic
