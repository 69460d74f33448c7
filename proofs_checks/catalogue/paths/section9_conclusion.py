"""Section 9: the span f(P∨Q) − f(P∧Q), and how the largest distances grow with n."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

import exact
import lattice
from exact import Partition, log, rank, size
from exact.numbers import Exact
from lattice import Weight
from lattice.orbits.representatives import pair_orbits
from proofs_checks import claim, note
from proofs_checks.catalogue.enumerations import subsets

SUBSETS = "|A Δ B|"
DISTANCES = (
    ("hamming", exact.hamming),
    ("variation_of_information", exact.variation_of_information),
    ("matching_distance", exact.matching_distance),
    ("rank_distance", exact.rank_distance),
    ("logical_distance", exact.logical_distance),
)
Differences = tuple[Exact, Exact]


def _span(f: Callable[[Partition], Exact], p: Partition, q: Partition) -> Exact:
    return f(p | q) - f(p & q)


@claim(
    id="paths.span",
    place="Section 9",
    symmetric=True,
    over={"weight": lattice.WEIGHTS.values()},
    n=6,
)
def span_is_constant_on_complements(p: Partition, q: Partition, weight: Weight) -> bool:
    """Under the five weights, f(P∨Q) − f(P∧Q) is f(top) − f(bottom) for any two complements, and
    for no other pair. (The paper states the first half.)"""
    top, bottom = Partition.top(p.n), Partition.bottom(p.n)
    are_complements = p & q == bottom and p | q == top
    return (_span(weight, p, q) == weight(top) - weight(bottom)) == are_complements


def _span_obeys_the_triangle_inequality(f: Callable[[Partition], Exact], n: int) -> bool:
    return all(
        _span(f, p, q) <= _span(f, p, r) + _span(f, r, q)
        for (p, q), r in product(pair_orbits(n), lattice.partitions(n))
    )


@claim(id="paths.span.no_metric", place="Section 9", n=4)
def span_is_no_metric() -> bool:
    """f(P∨Q) − f(P∧Q) first breaks the triangle inequality at n = 3 for the size, and at n = 4 for
    the rank. (The paper does not call it a metric.)"""
    return all(
        _span_obeys_the_triangle_inequality(f, n) == (n < first)
        for f, first in ((size, 3), (rank, 4))
        for n in range(1, first + 1)
    )


def _printed_differences(n: int) -> dict[str, Differences]:
    return {
        "hamming": (n, 1),
        "variation_of_information": (log(n + 1) - log(n), log(n + 2) - 2 * log(n + 1) + log(n)),
        "matching_distance": (1, 0),
        "rank_distance": (1, 0),
        "logical_distance": (Fraction(1, (n + 1) * n), Fraction(-2, (n + 2) * (n + 1) * n)),
    }


@cache
def _maximum(distance: str, n: int) -> Exact:
    if distance == SUBSETS:
        return max(len(a ^ b) for a, b in product(subsets(n), repeat=2))
    largest: Exact = max(exact.MEASURES[distance](p, q) for p, q in pair_orbits(n))
    return largest


def _has_differences(distance: str, n: int, stated: Differences) -> bool:
    """Whether the maxima at n, n + 1 and n + 2 have these first and second differences."""
    here, following, last = (_maximum(distance, n + step) for step in range(3))
    found = following - here, last - 2 * following + here
    if found != stated:
        note(f"largest {distance} at n, n + 1 and n + 2", (here, following, last))
        note("their first and second differences", found)
        note("stated", stated)
    return found == stated


@claim(
    id="paths.maxima",
    place="Section 9",
    n=5,
    limit=8,
    refuted_at=1,
    erratum="slip",
    example={"n": 4},
)
def subsets_have_the_differences_of_hd(n: int) -> bool:
    """The largest Hamming distance between subsets has the same first and second differences as
    the largest HD, namely n and 1. (That is so for sets of pairs, which may be what is meant. We
    take subsets of the n items, as A and B are elsewhere in the paper.)"""
    return _has_differences(SUBSETS, n, (n, 1))


@claim(id="paths.maxima.corrected", place="Section 9", n=5, limit=8)
def differences_for_subsets(n: int) -> bool:
    """For the largest Hamming distance between subsets of the items, the differences are 1 and 0.
    Those printed for the distances between partitions are right."""
    return _has_differences(SUBSETS, n, (1, 0)) and bool(differences_for_partitions(n))


def _largest_distances(n: int) -> dict[str, Exact]:
    return {
        "hamming": comb(n, 2),
        "variation_of_information": log(n),
        "matching_distance": n - 1,
        "rank_distance": n - 1,
        "logical_distance": 1 - Fraction(1, n),
    }


@claim(id="paths.maxima.partitions", place="Section 9", symmetric=True, n=5)
def maxima_lie_between_the_ends(p: Partition, q: Partition) -> bool:
    """HD, VI, MMD, the rank distance and the logical one are largest between the bottom and the
    top, where they are C(n, 2), log n, n − 1, n − 1 and 1 − 1/n. These have the printed
    differences, of which for VI the first is positive and the second negative."""
    n, ends = p.n, (Partition.bottom(p.n), Partition.top(p.n))
    here, following, last = (_largest_distances(n + step) for step in range(3))
    printed = _printed_differences(n)
    first, second = printed["variation_of_information"]
    return first > 0 > second and all(
        d(p, q) <= d(*ends) == here[name]
        and (following[name] - here[name], last[name] - 2 * following[name] + here[name])
        == printed[name]
        for name, d in DISTANCES
    )


@claim(id="paths.maxima.partitions.counted", place="Section 9", n=5, limit=8)
def differences_for_partitions(n: int) -> bool:
    """The printed differences are right for HD, VI, MMD, the rank distance and the logical one.
    For VI the first is positive and the second negative."""
    printed = _printed_differences(n)
    first, second = printed["variation_of_information"]
    return first > 0 > second and all(
        _has_differences(d, n, stated) for d, stated in printed.items()
    )
