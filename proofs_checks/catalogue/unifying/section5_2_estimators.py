"""Section V.2: mutual information extrapolated from the contrasts J₂, J₃, …"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import chain
from math import comb, prod
from typing import Any

from exact import Partition, Table, mutual_information, tuple_information
from exact.numbers import Exact
from exact.table.enumeration import Shape
from proofs_checks import assume, claim, note
from proofs_checks.catalogue.unifying.brute import mean, samples
from proofs_checks.catalogue.unifying.collisions import (
    ORDERS,
    TableSizes,
    collision,
    contrast,
    estimator,
    sizes_between,
    sizes_of,
)
from proofs_checks.catalogue.unifying.curvature import attains, bounds
from proofs_checks.catalogue.unifying.notation import agree
from proofs_checks.catalogue.unifying.symbolic import identical

PLACE = "Section V.2"
LARGEST_SAMPLE = 5
SMOOTHING = Fraction(1, 100)


def lagrange_weights(k: int) -> list[Fraction]:
    """The weights of g(2), …, g(k) in the value at 1 of the polynomial through them."""
    nodes = range(2, k + 1)
    return [
        prod((Fraction(1 - m, j - m) for m in nodes if m != j), start=Fraction(1)) for j in nodes
    ]


def general_weights(k: int) -> list[int]:
    """The weights of J₂, …, J_k in I⁽ᵏ⁾."""
    return [(-1) ** (j - 1) * comb(k - 1, j - 1) for j in range(2, k + 1)]


@cache
def extrapolated_contrast(sizes: TableSizes, k: int) -> Exact:
    """The value at α = 1 of the polynomial through J₂, …, J_k."""
    weights = enumerate(lagrange_weights(k), start=2)
    return sum(weight * contrast(sizes, j) for j, weight in weights)


def smoothed(counts: list[int]) -> Fraction:
    """Ĉ₂ with λ added to every term, and divided by C(N, 2) + λ·(the number of terms)."""
    pairs = sum(comb(count, 2) + SMOOTHING for count in counts)
    return pairs / (comb(sum(counts), 2) + SMOOTHING * len(counts))


def _bias_is_curvature(table: Table, factor: Fraction) -> bool:
    """Whether MI − I⁽³⁾ = factor·J″(ξ) for some ξ in (1, 3)."""
    sizes = sizes_of(table)
    bias = mutual_information(table) - estimator(sizes, 3)
    note("MI − I⁽³⁾", bias)
    note("J″(ξ) would have to be", bias / factor)
    note("J″ on [1, 3] is at least", lambda: Fraction(bounds(sizes)[0] * 1000 // 1, 1000))
    note("J″ on [1, 3] is at most", lambda: -Fraction(-bounds(sizes)[1] * 1000 // 1, 1000))
    return _attains(sizes, bias / factor)


_attains = cache(attains)


def _mean_of_distinct_collisions(shares: list[Any], size: int, k: int) -> Any:
    def estimate(labels: tuple[int, ...]) -> Fraction:
        return collision(tuple(Counter(labels).values()), k, replacement=False)

    return mean(samples(shares, size), estimate)


def _derive_unbiased() -> bool:
    """For k = 2, 3, 4 and samples of up to 5 items; derived in symbols for any three shares."""
    import sympy

    first, second = sympy.symbols("p q")
    shares = [first, second, 1 - first - second]
    return all(
        identical(_mean_of_distinct_collisions(shares, size, k), sum(p**k for p in shares))
        for k in ORDERS
        for size in range(k, LARGEST_SAMPLE + 1)
    )


@claim(
    id="unifying.extrapolation",
    place=PLACE,
    symmetric=True,
    over={"k": (3, 4)},
    refuted_at=2,
    erratum="slip",
    corrected_by="unifying.renyi_limit.estimators",
)
def estimators_extrapolate_the_contrast(table: Table, k: int) -> bool:
    """I⁽³⁾ = J₃ − 2J₂ and I⁽⁴⁾ = −3J₂ + 3J₃ − J₄ are the values at α = 1 of the line and the
    parabola through J_α. (This slip of sign cancels the one in the limit of J_α.)
    """
    sizes = sizes_of(table)
    return agree("the extrapolated J", extrapolated_contrast(sizes, k), estimator(sizes, k))


@claim(id="unifying.renyi_limit.estimators", place=PLACE, symmetric=True, over={"k": ORDERS}, n=6)
def estimators_extrapolate_minus_the_contrast(p: Partition, q: Partition, k: int) -> bool:
    """The printed I⁽³⁾ and I⁽⁴⁾, and I⁽²⁾ = −J₂, are the values at α = 1 of the polynomials through
    −J_α, so they do estimate +MI.
    """
    sizes = sizes_between(p, q)
    return agree("−J extrapolated", -extrapolated_contrast(sizes, k), estimator(sizes, k))


@claim(id="unifying.estimators", place=PLACE, symmetric=True, over={"k": ORDERS}, n=6)
def library_has_the_printed_estimators(p: Partition, q: Partition, k: int) -> bool:
    """`tuple_information` is the printed I⁽³⁾ and I⁽⁴⁾, and −J₂ at order 2."""
    printed = estimator(sizes_between(p, q), k)
    return agree("the library's", tuple_information(p, q, order=k), printed)


@claim(id="unifying.renyi_limit.general", place=PLACE, n=20, limit=200)
def estimator_of_any_order(n: int) -> bool:
    """Extrapolating −J_α from n orders, 2 to k = n + 1, gives
    I⁽ᵏ⁾ = Σ_{j=2..k} (−1)^(j−1)·C(k − 1, j − 1)·J_j.
    """
    return agree("the weights", [-w for w in lagrange_weights(n + 1)], general_weights(n + 1))


@claim(id="unifying.bias", place=PLACE, symmetric=True, refuted_at=3, erratum="slip")
def bias_is_half_the_curvature(table: Table) -> bool:
    """MI − (J₃ − 2J₂) = g″(ξ)/2 for some ξ in (1, 3), where g(α) = J_α. (The factor 1/2 is
    wrong whichever sign J_α is given.)"""
    return _bias_is_curvature(table, Fraction(1, 2))


@claim(id="unifying.bias.corrected", place=PLACE, symmetric=True, n=6)
def bias_is_minus_the_curvature(table: Table) -> bool:
    """MI − (J₃ − 2J₂) = −g″(ξ) for some ξ in (1, 3), where g(α) = J_α."""
    return _bias_is_curvature(table, Fraction(-1))


@claim(id="unifying.bias.quartets", place=PLACE, symmetric=True, refuted_at=5)
def quartets_reduce_the_bias(table: Table) -> bool:
    """I⁽⁴⁾ is at least as close to MI as I⁽³⁾ is. (The paper says that it reduces curvature bias,
    and not that it does so on every table.)
    """
    sizes, mi = sizes_of(table), mutual_information(table)
    note("MI − I⁽³⁾", of_triplets := mi - estimator(sizes, 3))
    note("MI − I⁽⁴⁾", of_quartets := mi - estimator(sizes, 4))
    return abs(of_quartets) <= abs(of_triplets)


@claim(id="unifying.unbiased", place=PLACE, derivation=_derive_unbiased, n=5, limit=12)
def distinct_collisions_are_unbiased(shape: Shape) -> bool:
    """If N items are drawn independently from blocks with shares p, then Σ C(a, k)/C(N, k) has the
    mean Σ p^k, for k = 2, 3 and 4 and N up to 5.
    """
    shares = [Fraction(size, sum(shape)) for size in shape]
    return all(
        agree(f"E[Ĉ_{k}]", _mean_of_distinct_collisions(shares, size, k), collision(shape, k))
        for k in ORDERS
        for size in range(k, LARGEST_SAMPLE + 1)
    )


@claim(id="unifying.smoothing", place=PLACE, symmetric=True, refuted_at=4)
def smoothing_keeps_the_baseline(table: Table) -> bool:
    """Smoothing by λ = 1/100 leaves Ĉ(A,B)/(Ĉ(A)·Ĉ(B)) at exactly 1 if it was 1. (The equality is
    ours, as is the renormalisation. The paper says only that a small λ does not distort it.)
    """
    joint, in_a, in_b = (collision(each, 2, replacement=False) for each in sizes_of(table))
    assume(joint > 0 and joint == in_a * in_b)
    lists = chain(*table.counts), table.row_sums, table.column_sums
    note("the ratio without smoothing", joint / (in_a * in_b))
    joint, in_a, in_b = (smoothed(list(counts)) for counts in lists)
    note("the ratio with smoothing", joint / (in_a * in_b))
    return joint == in_a * in_b
