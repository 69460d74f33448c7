"""Lightest paths between two partitions, found by Dijkstra and never by a closed form.

A weight is one of "size", "rank", "entropy", "logical_entropy" and "cosize", any symmetric and
strictly monotone function of a Partition, or a mapping from shape to value. The search runs
on the quotient of the Hasse diagram, to n = 16.

A function's symmetry is proved, never sampled. If it can be read, that holds by construction. If it
loops over `shape`, it is called once for each shape with the items hidden, and if over `sizes` or
the lengths of `blocks`, once for each order of the sizes. If it reads the items, catches errors,
asks for a type, or calls numpy or sympy, it is called on every partition.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from exact import Partition
from exact.numbers import Exact
from exact.table.enumeration import Shape
from lattice.orbits.representatives import cached_by_shape, check_orbits_fit
from lattice.order.arguments import check_partitions
from lattice.order.covers import check_path
from lattice.order.weights import Weight, WeightLike, gap, weight_at
from lattice.paths.quotient_search import QuotientPaths

__all__ = [
    "all_shortest_paths",
    "count_shortest_paths",
    "distance",
    "path_weight",
    "shortest_path",
]


def distance(p: Partition, q: Partition, weight: WeightLike = "size") -> Exact:
    """The weight of a lightest path from p to q.

    Args:
        p, q: Partitions of the same items.
        weight: "size", "rank", "entropy", "logical_entropy" or "cosize"; or a symmetric, strictly
            monotone function of a Partition; or a mapping from shape to value.

    >>> print(distance(Partition.parse("12|3"), Partition.parse("13|2"), weight="entropy"))
    4/3*log(2)
    """
    return _lightest_paths(p, q, weight).distance(q)


def shortest_path(p: Partition, q: Partition, weight: WeightLike = "size") -> list[Partition]:
    """One lightest path from p to q, both included.

    Args:
        p, q: Partitions of the same items.
        weight: "size", "rank", "entropy", "logical_entropy" or "cosize"; or a symmetric, strictly
            monotone function of a Partition; or a mapping from shape to value.

    >>> print(*shortest_path(Partition.parse("12|3"), Partition.parse("13|2"), weight="size"))
    12|3 1|2|3 13|2
    """
    return next(all_shortest_paths(p, q, weight))


def all_shortest_paths(
    p: Partition, q: Partition, weight: WeightLike = "size", *, avoiding: Collection[Partition] = ()
) -> Iterator[list[Partition]]:
    """Each lightest path from p to q in turn.

    Args:
        p, q: Partitions of the same items.
        weight: "size", "rank", "entropy", "logical_entropy" or "cosize"; or a symmetric, strictly
            monotone function of a Partition; or a mapping from shape to value.
        avoiding: Partitions that the path must not visit.

    >>> p, q = Partition.parse("12|3"), Partition.parse("13|2")
    >>> [str(path[1]) for path in all_shortest_paths(p, q, "rank", avoiding=[p & q])]
    ['123']
    """
    check_partitions(p, *avoiding)
    return _lightest_paths(p, q, weight).paths(q, avoiding)


def count_shortest_paths(p: Partition, q: Partition, weight: WeightLike = "size") -> int:
    """The number of lightest paths from p to q.

    Args:
        p, q: Partitions of the same items.
        weight: "size", "rank", "entropy", "logical_entropy" or "cosize"; or a symmetric, strictly
            monotone function of a Partition; or a mapping from shape to value.

    >>> count_shortest_paths(Partition.bottom(6), Partition.top(6), weight="entropy")
    2700
    """
    return _lightest_paths(p, q, weight).count(q)


def path_weight(path: Sequence[Partition], weight: WeightLike = "size") -> Exact:
    """The total weight of a path, each step of which must be an edge of the Hasse diagram.

    Args:
        path: The partitions, in order.
        weight: "size", "rank", "entropy", "logical_entropy" or "cosize"; or a symmetric, strictly
            monotone function of a Partition; or a mapping from shape to value.

    >>> path_weight([Partition.parse(text) for text in ("12|3", "123", "13|2")], weight="size")
    4
    """
    check_path(path)
    f = weight_at(weight, path[0].n).on_shapes(path[0].n)
    return sum(gap(f[p.shape], f[q.shape]) for p, q in pairwise(path))


def _lightest_paths(p: Partition, q: Partition, weight: WeightLike) -> QuotientPaths:
    check_partitions(p, q)
    check_orbits_fit(p.n)
    return _paths_from(p.shape, p, weight_at(weight, p.n))


@cached_by_shape(small=256, large=1)
def _paths_from(_shape: Shape, source: Partition, weight: Weight) -> QuotientPaths:
    return QuotientPaths(source, weight)
