"""The order of the partitions within each rank, chosen for few crossings.

It comes from barycentres and then sifting, from seeded starts, with the edges of a marked path
counted several times. The lattice is dense, so over four fifths of the crossings remain:
`benchmarks/pictures.py` counts them.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from exact import Partition
from lattice.order.hasse import Edge

Node = TypeVar("Node")
Layers: TypeAlias = list[list[Partition]]
_Arrays: TypeAlias = list[NDArray[Any]]

_MARKED_EXTRA = 3
_MOST_STARTS = 24
_NODES_IN_ALL_STARTS = 1500
_BARYCENTRE_SWEEPS = 4
_MOST_SIFTING_SWEEPS = 12


def by_rank(nodes: Iterable[Partition]) -> Layers:
    """A layer for each rank from the lowest to the highest, each in order of enumeration."""
    ordered = sorted(nodes, key=lambda node: node.labels)
    blocks = [len(node.sizes) for node in ordered]
    return [
        [node for node in ordered if len(node.sizes) == count]
        for count in range(max(blocks), min(blocks) - 1, -1)
    ]


def count_crossings(layers: Layers, edges: Iterable[Edge]) -> int:
    """How many pairs of straight edges cross when the layers are drawn in this order."""
    return _crossings(_links(layers, edges), [np.arange(len(layer)) for layer in layers])


def untangled(
    layers: list[list[Node]],
    edges: Iterable[tuple[Node, Node]],
    marked: Iterable[tuple[Node, Node]] = (),
) -> list[list[Node]]:
    """The best of several seeded starts, each improved by barycentres and then by sifting.

    A `marked` edge counts several times, so that a path is the last thing to be crossed.

    >>> from lattice.pictures.selection import whole_lattice
    >>> nodes, edges = whole_lattice(4)
    >>> layers = by_rank(nodes)
    >>> count_crossings(untangled(layers, edges), edges) < count_crossings(layers, edges)
    True
    """
    links = _links(layers, [*edges, *[*set(marked)] * _MARKED_EXTRA])
    given: _Arrays = [np.arange(len(layer)) for layer in layers]
    # RandomState's stream is frozen across numpy releases, so the picture is too.
    random = np.random.RandomState(0)
    count = min(_MOST_STARTS, _NODES_IN_ALL_STARTS // sum(map(len, layers)))
    starts = [given, *([random.permutation(order) for order in given] for _ in range(count - 1))]
    candidates = [given, *(_sifted(links, _by_barycentres(links, start)) for start in starts)]
    best = min(candidates, key=lambda orders: _crossings(links, orders))
    return [[layer[i] for i in order] for layer, order in zip(layers, best, strict=True)]


def _links(layers: list[list[Node]], edges: Iterable[tuple[Node, Node]]) -> _Arrays:
    """How often each edge is listed, for each two successive layers. Doubles are exact here."""
    place = {node: (r, i) for r, layer in enumerate(layers) for i, node in enumerate(layer)}
    links = [np.zeros((len(lower), len(upper))) for lower, upper in pairwise(layers)]
    for fine, coarse in edges:
        level, row = place[fine]
        links[level][row, place[coarse][1]] += 1
    return links


def _crossings(links: _Arrays, orders: _Arrays) -> int:
    return sum(
        int(np.triu(_pair_costs(link[np.ix_(lower, upper)]), 1).sum())
        for link, (lower, upper) in zip(links, pairwise(orders), strict=True)
    )


def _pair_costs(link: NDArray[Any]) -> NDArray[Any]:
    """At [u, v], the crossings between the edges of u and of v if u stands to the left of v."""
    costs: NDArray[Any] = link @ (link.cumsum(axis=1) - link).T
    return costs


def _sides(links: _Arrays, orders: _Arrays, level: int) -> _Arrays:
    """The layer's links to each neighbouring layer, with that layer in its present order."""
    below = [links[level - 1].T[:, orders[level - 1]]] if level else []
    above = [links[level][:, orders[level + 1]]] if level < len(links) else []
    return below + above


def _by_barycentres(links: _Arrays, start: Sequence[NDArray[Any]]) -> _Arrays:
    orders = list(start)
    upward = [(level, 0) for level in range(1, len(orders))]
    downward = [(level, -1) for level in reversed(range(len(links)))]
    for level, side in (upward + downward) * _BARYCENTRE_SWEEPS:
        link = _sides(links, orders, level)[side][orders[level]]
        centres = link @ np.arange(link.shape[1]) / np.maximum(link.sum(axis=1), 1)
        orders[level] = orders[level][np.argsort(centres, kind="stable")]
    return orders


def _sifted(links: _Arrays, orders: _Arrays) -> _Arrays:
    """Move each node to the best place in its layer, until that gains nothing."""
    for _ in range(_MOST_SIFTING_SWEEPS if links else 0):
        before = _crossings(links, orders)
        for level, order in enumerate(orders):
            costs = np.sum([_pair_costs(side) for side in _sides(links, orders, level)], axis=0)
            passing = costs.T - costs
            for node in order.tolist():
                others = order[order != node]
                place = int(np.concatenate([[0], passing[node, others].cumsum()]).argmin())
                order = np.concatenate([others[:place], [node], others[place:]])
            orders[level] = order
        if _crossings(links, orders) == before:
            break
    return orders
