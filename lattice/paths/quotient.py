"""The quotient of the Hasse diagram by the relabellings that fix a source, and distances on it.

A symmetric weight is the same on all edges between two orbits. So every path of the quotient
lifts to a path of the same weight, and its distances are those of the whole diagram.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from heapq import heappop, heappush
from typing import TYPE_CHECKING, Any

from exact import Partition, TooLargeError
from exact.numbers import Exact
from exact.table.enumeration import Shape
from lattice.orbits.burnside import count_partners
from lattice.orbits.columns import Integers
from lattice.orbits.representatives import Orbits, cached_by_shape, check_orbits_fit, orbits_of
from lattice.order.hasse import diagram
from lattice.order.weights import WEIGHTS, Weight, gap
from lattice.paths.certified import StandIns, certify, propose_tree

if TYPE_CHECKING:
    import networkx

__all__ = ["quotient_diagram"]

MAX_DIAGRAM_NODES = 300_000
"""Enough for every shape to n = 14. networkx keeps a dictionary for each edge."""


def quotient_diagram(shape: Shape) -> "networkx.Graph[Any]":
    """A new graph with one Partition from each orbit, as seen from `Partition.from_shape(shape)`.

    That source is a node, and each edge has the five weights, as in `hasse_diagram`.

    Args:
        shape: The block sizes of the source.

    >>> import networkx
    >>> graph = quotient_diagram((3, 3))
    >>> networkx.dijkstra_path_length(graph, Partition.parse("123|456"), Partition.top(6), "size")
    9
    >>> len(graph)
    21
    """
    ordered = Partition.from_shape(shape).shape
    if ordered != tuple(shape):
        raise ValueError(f"a shape lists the block sizes largest first, as {ordered} does")
    check_orbits_fit(sum(ordered))
    if (count := count_partners(ordered)) > MAX_DIAGRAM_NODES:
        raise TooLargeError(
            f"the quotient has {count:,} nodes, and a networkx graph of it may have "
            f"{MAX_DIAGRAM_NODES:,} at most: lattice.distance needs no such graph"
        )
    orbits = orbits_of(ordered)
    nodes = list(orbits.partitions())
    ends = zip(orbits.fine.tolist(), orbits.coarse.tolist(), strict=True)
    return diagram(orbits.n, nodes, ((nodes[p], nodes[q]) for p, q in ends))


@dataclass(frozen=True)
class Distances:
    """The distance from the source to each orbit."""

    to: Callable[[int], Exact]
    vectors: Integers | None = None
    """A column for each orbit, over the basis of the stand-ins, unless those were of no use."""


@cached_by_shape(small=1024, large=len(WEIGHTS))
def distances_from(shape: Shape, weight: Weight) -> Distances:
    """The exact distances from `Partition.from_shape(shape)`."""
    stand_ins, orbits = stand_ins_for(weight, sum(shape)), orbits_of(shape)
    vectors = certify(orbits, stand_ins, propose_tree(orbits, stand_ins)) if stand_ins.fit else None
    if vectors is None:
        return exact_dijkstra(orbits, weight)
    return Distances(lambda orbit: stand_ins.value(tuple(vectors[:, orbit].tolist())), vectors)


def exact_dijkstra(orbits: Orbits, weight: Weight) -> Distances:
    """The distances in exact arithmetic throughout.

    It walks the arrays of edges, which as a networkx graph would not fit in memory at n = 16.
    """
    up = orbits.matrix(orbits.merges)
    edges = (up + up.T).tocsr()
    f, shape_of = list(weight.on_shapes(orbits.n).values()), orbits.shapes.tolist()
    # Many orbits lie at one distance, so each sum and comparison is made once, and the heap holds
    # each distance once. A distance goes by its place in `lengths`.
    lengths: list[Exact] = [0]
    places: dict[Exact, int] = {0: 0}
    waiting: dict[int, list[int]] = {0: [orbits.source]}
    heap: list[tuple[Exact, int]] = [(0, 0)]
    found: list[int | None] = [None] * len(orbits)

    @cache
    def after_step(place: int, start: int, end: int) -> int:
        length = lengths[place] + gap(f[start], f[end])
        if length not in places:
            places[length], waiting[len(lengths)] = len(lengths), []
            heappush(heap, (length, len(lengths)))
            lengths.append(length)
        return places[length]

    while heap:
        place = heappop(heap)[1]
        for orbit in waiting.pop(place):
            if found[orbit] is None:
                found[orbit] = place
                for other in edges.indices[slice(*edges.indptr[orbit : orbit + 2])].tolist():
                    if found[other] is None:
                        waiting[after_step(place, shape_of[orbit], shape_of[other])].append(other)
    return Distances([lengths[place] for place in found if place is not None].__getitem__)


@lru_cache(maxsize=128)
def stand_ins_for(weight: Weight, n: int) -> StandIns:
    """The weight's values on n items, as vectors."""
    return StandIns(list(weight.on_shapes(n).values()))
