"""Section 7: fuzzy partitions.

d₁, d₂² and the meet go pair by pair, so an identity in one coordinate covers every n.
"""

from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from math import comb
from typing import Any

from exact import Partition, Table, size
from lattice import FuzzyPartition, OutsidePolytopeError, indicator
from lattice.fuzzy.memberships import co_membership
from lattice.fuzzy.partition import pair_gap, pair_meet
from lattice.fuzzy.polytope import item_pairs
from proofs_checks import claim, note

hard = lru_cache(maxsize=256)(FuzzyPartition.from_partition)


def _coordinates(y: FuzzyPartition) -> tuple[Fraction, ...]:
    return tuple(y[pair] for pair in item_pairs(y.n))


def _eta_is_affine_in_each_row() -> bool:
    """Each row mixes hard rows, and η is affine in each: derived in symbols to 8 clusters."""
    import sympy

    for clusters in range(1, 9):
        x, y = (sympy.symbols(f"{name}:{clusters}") for name in "xy")
        rows = sympy.eye(clusters).tolist()
        mixed = sum(
            x[k] * y[m] * co_membership(rows[k], rows[m])
            for k in range(clusters)
            for m in range(clusters)
        )
        if sympy.expand(co_membership(x, y) - mixed) != 0:
            return False
    return True


@claim(
    id="paths.prop18", place="Proposition 18", symmetric=True, derivation=_eta_is_affine_in_each_row
)
def eta_maps_into_the_polytope(p: Partition) -> bool:
    """η maps hard memberships to vertices of the polytope, and all others to mixtures of those.
    (The second half is derived in symbols, to 8 clusters.)"""
    rows = [[int(label == block) for block in range(p.n)] for label in p.labels]
    return _coordinates(FuzzyPartition.from_memberships(rows)) == indicator(p)


def _decimals(text: str) -> tuple[Fraction, ...]:
    return tuple(map(Fraction, text.split()))


def _is_mixture(y: FuzzyPartition, members: str, shares: str) -> bool:
    mean = FuzzyPartition.mean(map(Partition.parse, members.split()), _decimals(shares))
    return sum(_decimals(shares)) == 1 and mean == y


@claim(id="paths.example19", place="Example 19", n=4)
def two_membership_matrices() -> bool:
    """The two membership matrices have the printed pair values and convex decompositions."""
    y, z = (
        FuzzyPartition.from_memberships(map(_decimals, rows.split(",")), tolerance=0)
        for rows in (
            ".7 .3 0, .4 0 .6, .2 0 .8, 0 .5 .5",
            ".4 0 0 .6, .2 .3 0 .5, 0 .3 .4 .3, 0 0 .8 .2",
        )
    )
    return (
        _coordinates(y) == _decimals(".28 .14 .15 .56 .3 .4")
        and _coordinates(z) == _decimals(".38 .18 .12 .24 .1 .38")
        and _is_mixture(
            y, "1234 124|3 12|34 1|234 1|24|3 1|23|4 1|2|3|4", ".14 .01 .13 .13 .02 .29 .28"
        )
        and _is_mixture(
            y, "14|2|3 123|4 12|3|4 1|234 1|2|34 1|23|4 1|2|3|4", ".15 .14 .14 .3 .1 .12 .05"
        )
        and _is_mixture(
            z, "1234 14|2|3 13|2|4 1|23|4 12|3|4 1|2|34 1|2|3|4", ".1 .02 .08 .14 .28 .28 .1"
        )
    )


@claim(id="paths.fuzzy_order", place="Section 7.1", symmetric=True, n=6)
def indicators_give_order_and_meet(p: Partition, q: Partition) -> bool:
    """On hard partitions, comparing and multiplying pair values gives the order and the meet.

    I_P exceeds I_Q on the pairs within a row and across cells. The product is 1 on those within a
    cell, which include all that the meet joins, so it is enough that they are equally many.
    """
    table = Table.from_labels(p, q)
    exceeding = sum(count * (table.row_sums[i] - count) for i, _, count in table.entries())
    ones = sum(comb(count, 2) for _, _, count in table.entries())
    return (exceeding == 0) == (p <= q) and ones == size(p & q)


@claim(id="paths.fuzzy_order.counted", place="Section 7.1", symmetric=True, n=5)
def fuzzy_order_extends_the_lattice(p: Partition, q: Partition) -> bool:
    """Pair by pair, the order and the meet of fuzzy partitions extend those of hard ones."""
    return (hard(p) <= hard(q)) == (p <= q) and hard(p) & hard(q) == hard(p & q)


def _ascending(count: int) -> list[Any]:
    """Symbols for any 0 < x₁ < x₂ < ... < 1. Ties follow, as every side is continuous."""
    import sympy

    gaps = sympy.symbols(f"g:{count + 1}", positive=True)
    return [sum(gaps[: k + 1]) / sum(gaps) for k in range(count)]


def _vanishes(expression: Any) -> bool:
    import sympy

    resolved = expression.replace(sympy.Abs, lambda inner: sympy.Abs(sympy.factor(inner)))
    return bool(sympy.cancel(resolved) == 0)


def _detour(y: Any, via: Any, z: Any, power: int) -> Any:
    return pair_gap(y, via, power) + pair_gap(via, z, power) - pair_gap(y, z, power)


@claim(id="paths.prop20", place="Proposition 20")
def d1_is_collinear_on_chains() -> bool:
    """If y ≥ z ≥ y′, then d₁(y, z) + d₁(z, y′) = d₁(y, y′)."""
    low, middle, high = _ascending(3)
    return _vanishes(_detour(high, middle, low, 1))


@claim(id="paths.d2_collinear", place="After Proposition 20", n=5, limit=7)
def d2_is_collinear_only_on_the_segment(n: int) -> bool:
    """d₂(y, z) + d₂(z, y′) = d₂(y, y′) exactly when z lies on the segment from y to y′."""
    import sympy

    a, b = (sympy.symbols(f"{name}:{comb(n, 2)}", real=True, seq=True) for name in "ab")
    # With a = z − y and b = y′ − z, equality means that `excess` is 2·√(first·second). By these
    # identities it is so exactly when a·b ≥ 0 and every minor is 0: when a and b point one way.
    first, second = (sum(pair_gap(0, x, 2) for x in side) for side in (a, b))
    excess = sum(pair_gap(-x, y, 2) for x, y in zip(a, b, strict=True)) - first - second
    minors = sum((a[i] * b[j] - a[j] * b[i]) ** 2 for i, j in combinations(range(len(a)), 2))
    inner = sum(x * y for x, y in zip(a, b, strict=True))
    identities = excess - 2 * inner, first * second - inner**2 - minors
    return all(sympy.expand(identity) == 0 for identity in identities)


@claim(id="paths.prop21", place="Proposition 21")
def d1_detour_through_the_meet() -> bool:
    """Going through the meet adds 2·Σ(min(y, y′) − y·y′) to d₁."""
    low, high = _ascending(2)
    return all(
        _vanishes(_detour(y, pair_meet(y, z), z, 1) - 2 * (low - y * z))
        for y, z in ((low, high), (high, low))
    )


@claim(id="paths.prop22", place="Proposition 22")
def d2_detour_through_the_meet() -> bool:
    """Going through the meet adds 2·Σ y·y′·(1 − y − y′ + y·y′) to d₂²."""
    import sympy

    y, z = sympy.symbols("y z", real=True)
    return _vanishes(_detour(y, pair_meet(y, z), z, 2) - 2 * y * z * (1 - y - z + y * z))


def _is_the_join(formula: FuzzyPartition, p: Partition, q: Partition) -> bool:
    note("the formula on the pairs 12, 13, ...", lambda: _coordinates(formula))
    note("the join's indicator", lambda: indicator(p | q))
    return formula == hard(p | q)


@claim(id="paths.def23", place="Definition 23", refuted_at=3, erratum="false result")
def printed_join(p: Partition, q: Partition) -> bool:
    """max(I_P(ij), I_Q(ij), maxₖ I_P(ik)·I_Q(jk)) is the indicator of the join. (This reads
    each pair with i < j. Its witness passes if the pair is read in both orders.)"""
    return _is_the_join(hard(p) | hard(q), p, q)


@claim(
    id="paths.def23.symmetric",
    place="Definition 23",
    symmetric=True,
    refuted_at=4,
    erratum="false result",
    corrected_by="paths.def23.corrected",
)
def symmetric_join(p: Partition, q: Partition) -> bool:
    """max(I_P(ij), I_Q(ij), maxₖ I_P(ik)·I_Q(jk)), taken with i and j in both orders, is the
    indicator of the join."""
    return _is_the_join(hard(p).join(hard(q), symmetric=True), p, q)


@claim(id="paths.def23.corrected", place="Definition 23", n=5)
def repeated_join(p: Partition, q: Partition) -> bool:
    """On hard partitions, repeating the formula until nothing changes gives the join."""
    y = hard(p) | hard(q)
    while (again := y | y) != y:
        y = again
    return _is_the_join(y, p, q)


@claim(id="paths.def23.fuzzy", place="Definition 23", symmetric=True, refuted_at=4, erratum="slip")
def printed_join_stays_in_the_polytope(p: Partition, q: Partition) -> bool:
    """The formula, taken in both orders, gives a fuzzy partition. (The paper implies this in
    extending the join to the whole polytope. We try it on hard partitions alone.)"""
    y = hard(p).join(hard(q), symmetric=True)
    note("the formula on the pairs 12, 13, ...", lambda: _coordinates(y))
    try:
        return bool(y.decompose())
    except OutsidePolytopeError as outside:
        note("broken inequality", outside.inequality)
        return False
