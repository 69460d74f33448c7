"""The Hasse diagram of the partition lattice, as a networkx graph."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from exact import Partition, TooLargeError
from exact.table.enumeration import partitions
from lattice.order.covers import upper_covers
from lattice.order.weights import WEIGHTS, gap, steps

if TYPE_CHECKING:
    import networkx

__all__ = ["hasse_diagram"]

Edge: TypeAlias = tuple[Partition, Partition]
"""The finer end, then the coarser."""

MAX_HASSE_N = 10
"""At n = 10 the diagram has 1,146,931 edges. Each further item multiplies that by seven."""


def hasse_diagram(n: int) -> "networkx.Graph[Any]":
    """A new graph on the partitions of 1..`n`, with the five weights as exact edge attributes.

    >>> import networkx
    >>> from exact import Partition
    >>> p, q = Partition.parse("12|3"), Partition.parse("13|2")
    >>> print(networkx.dijkstra_path_length(hasse_diagram(3), p, q, weight="entropy"))
    4/3*log(2)
    """
    check_fits(n)
    # Edges refer to the node objects themselves, which saves a copy for each edge.
    nodes = {partition: partition for partition in partitions(n)}
    return diagram(n, nodes, ((p, nodes[q]) for p in nodes for q in upper_covers(p)))


def check_fits(n: int) -> None:
    """Refuse an n whose diagram would not fit in memory."""
    if n > MAX_HASSE_N:
        raise TooLargeError(
            f"n = {n} is too large for memory: the Hasse diagram is built to n = {MAX_HASSE_N}"
        )


def diagram(n: int, nodes: Iterable[Partition], edges: Iterable[Edge]) -> "networkx.Graph[Any]":
    """A graph on partitions of n items, whose edges have the five weights."""
    import networkx

    values = {name: weight.on_shapes(n) for name, weight in WEIGHTS.items()}
    attributes = {
        (fine, coarse): {name: gap(f[fine], f[coarse]) for name, f in values.items()}
        for fine, coarse in steps(n)
    }
    graph: networkx.Graph[Any] = networkx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from((p, q, attributes[p.shape, q.shape]) for p, q in edges)
    return graph
