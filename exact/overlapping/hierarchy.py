"""Clusters at several levels, each level with a weight."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from exact.errors import TooLargeError
from exact.numbers.conversions import as_rational
from exact.overlapping.cover import Cover, as_cover, check_same_indexes, check_same_items, cover_of

MAX_R = 100
MAX_LEAVES = 2000

WeightByLevel: TypeAlias = Callable[[Fraction], int | Fraction]


@dataclass(frozen=True, eq=False)
class LevelWeight:
    """factor·exp(exponent). A level's clusters share one, since Fractions are slow to hash."""

    factor: int | Fraction = 1
    exponent: int | Fraction = 0


class Hierarchy:
    """Nested clusterings, whose levels run evenly from 0 to 1.

    Args:
        levels: Partitions or covers, from the coarsest to the finest or the other way round.
        r: A cluster weighs exp(r·level). By default r is 1.
        weights: Rational weights in place of `r`: one for each clustering, or a function of the
            level.

    >>> Hierarchy([[0, 0, 0, 0], [0, 0, 1, 1]], weights=[1, 2])
    <Hierarchy of 4 items in 3 clusters>
    """

    cover: Cover
    """The clusters of all levels together."""
    weights: tuple[LevelWeight, ...]

    def __init__(
        self,
        levels: Iterable[Any],
        *,
        r: int | Fraction | None = None,
        weights: Sequence[int | Fraction] | WeightByLevel | None = None,
    ) -> None:
        if getattr(levels, "ndim", 1) != 1 or not isinstance(levels, Iterable):
            raise TypeError(
                "levels are a list of clusterings; "
                "read a linkage or a dendrogram with Hierarchy.from_linkage"
            )
        given = list(levels)
        if not given:
            raise ValueError("a hierarchy needs at least one level")
        covers = [as_cover(level) for level in given]
        check_same_indexes(given, covers)
        for one, other in pairwise(covers):
            check_same_items(one, other)
        steps = list(pairwise(covers))
        crossed = [number for number, step in enumerate(steps) if not _is_nested(*step)]
        if crossed and not all(_is_nested(coarse, fine) for fine, coarse in steps):
            raise ValueError(
                f"levels[{crossed[0] + 1}] has a cluster that lies in none of "
                f"levels[{crossed[0]}]; levels are nested"
            )
        spaced = [Fraction(number, max(len(covers) - 1, 1)) for number in range(len(covers))]
        if crossed:
            spaced.reverse()
        if weights is not None and not callable(weights):
            if len(weights) != len(covers):
                raise ValueError(f"{len(weights)} weights for {len(covers)} levels")
            weights = dict(zip(spaced, weights, strict=True)).__getitem__
        weighed = zip(covers, _weigh(spaced, r, weights), strict=True)
        self.weights = tuple(weight for cover, weight in weighed for _ in cover.clusters)
        clusters: list[Any] = [cluster for cover in covers for cluster in cover.clusters]
        self.cover = cover_of(clusters, covers[0].items, by_position=covers[0].by_position)

    @staticmethod
    def from_linkage(
        linkage: Any,
        *,
        r: int | Fraction | None = None,
        weights: WeightByLevel | None = None,
        items: Iterable[Hashable] | None = None,
    ) -> "Hierarchy":
        """The tree of a linkage, whose leaves go by position unless `items` names them.

        Every node is a cluster. Its level is depth/(depth + height), counted in edges from the
        root and to its farthest leaf; the merge distances play no part.

        Args:
            linkage: The matrix that `scipy.cluster.hierarchy.linkage` returns, or one of igraph's
                dendrograms.
            r: A cluster weighs exp(r·level). By default r is 1.
            weights: In place of `r`, a function from the level to a rational weight.
            items: The names of the leaves, in order.

        >>> Hierarchy.from_linkage([[0, 1, 0.5, 2], [2, 3, 1.5, 3]], items="xyz")
        <Hierarchy of 3 items in 5 clusters>
        """
        if weights is not None and not callable(weights):
            raise TypeError("a linkage's weights are a function of the level, which is in [0, 1]")
        merges, n = _merges(linkage)
        names: list[Any] = list(range(n) if items is None else items)
        if len(names) != n:
            raise ValueError(f"{len(names)} items for a linkage of {n} leaves")
        clusters = [frozenset([name]) for name in names]
        heights, depths = [0] * n, [0] * (n + len(merges))
        for left, right in merges:
            clusters.append(clusters[left] | clusters[right])
            heights.append(1 + max(heights[left], heights[right]))
        for node, (left, right) in reversed(list(enumerate(merges, n))):
            depths[left] = depths[right] = depths[node] + 1
        places = list(zip(depths, heights, strict=True))
        levels = {place: Fraction(place[0], sum(place) or 1) for place in set(places)}
        weight_at = dict(zip(levels, _weigh(list(levels.values()), r, weights), strict=True))
        hierarchy = object.__new__(Hierarchy)
        hierarchy.cover = cover_of(clusters, names, by_position=items is None)
        hierarchy.weights = tuple(weight_at[place] for place in places)
        return hierarchy

    def __iter__(self) -> Any:
        raise TypeError("this takes one flat clustering; a Hierarchy's .cover has all its clusters")

    def __repr__(self) -> str:
        return f"<Hierarchy of {len(self.cover.items)} items in {len(self.weights)} clusters>"


def _is_nested(coarse: Cover, fine: Cover) -> bool:
    return all(
        any(cluster <= coarse.clusters[n] for n in coarse._memberships[next(iter(cluster))])
        for cluster in fine.clusters
    )


def as_hierarchy_or_cover(clustering: Any) -> Any:
    """The Hierarchy of one of igraph's dendrograms, and anything else as it is."""
    is_dendrogram = hasattr(type(clustering), "as_clustering")
    return Hierarchy.from_linkage(clustering) if is_dendrogram else clustering


def _merges(linkage: Any) -> tuple[list[list[int]], int]:
    """The two nodes of each merge, and the number of leaves."""
    if hasattr(type(linkage), "as_clustering"):
        # On a graph of several components, the merges end before all is one.
        nodes, n = np.reshape(linkage.merges, (-1, 2)), len(linkage.as_clustering().membership)
    else:
        matrix = np.asarray(linkage, dtype=float)
        if matrix.ndim != 2 or matrix.shape[1] != 4 or not len(matrix):
            raise ValueError(f"a linkage has a row of 4 numbers for each merge, not {matrix.shape}")
        nodes, n = matrix[:, :2], len(matrix) + 1
    if n > MAX_LEAVES:
        raise TooLargeError(f"a linkage has at most {MAX_LEAVES:,} leaves; cut it into levels")
    each_once = len(np.intersect1d(nodes, np.arange(2 * n - 2))) == nodes.size
    if not each_once or (nodes.max(axis=1) >= n + np.arange(len(nodes))).any():
        raise ValueError(
            "not a scipy linkage: each node, counted from 0, must be merged once, after it is made"
        )
    return nodes.astype(int).tolist(), n


def _weigh(levels: list[Fraction], r: Any, weights: WeightByLevel | None) -> list[LevelWeight]:
    if weights is None:
        rate = as_rational(1 if r is None else r, "r")
        if abs(rate) > MAX_R:
            raise TooLargeError(f"r lies between -{MAX_R} and {MAX_R}")
        return [LevelWeight(exponent=rate * level) for level in levels]
    if r is not None:
        raise TypeError("give r or weights, not both")
    factors = [as_rational(weights(level), "a level's weight") for level in levels]
    if min(factors) <= 0:
        raise ValueError(f"a level's weight must be positive, not {min(factors)}")
    return [LevelWeight(factor) for factor in factors]
