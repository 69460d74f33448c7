"""The Hasse diagram of the partition lattice, as a networkx graph."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

from exact import Partition, TooLargeError
from exact.table.enumeration import partitions
from lattice.order.covers import upper_covers
from lattice.order.weights import WEIGHTS, Step, steps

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
    return diagram(*_covers(n), five_weights(n))


@lru_cache(maxsize=MAX_HASSE_N)
def step_diagram(n: int) -> "networkx.Graph[Any]":
    """The shared diagram for searches. An edge knows its "step", so any weight can be looked up."""
    check_fits(n)
    return diagram(*_covers(n), {step: {"step": step} for step in steps(n)})


def check_fits(n: int) -> None:
    """Refuse an n whose diagram would not fit in memory."""
    if n > MAX_HASSE_N:
        raise TooLargeError(
            f"n = {n} is too large for memory: the Hasse diagram is built to n = {MAX_HASSE_N}"
        )


def five_weights(n: int) -> dict[Step, dict[str, Any]]:
    """The attributes of each kind of edge in a diagram for users."""
    on_steps = {name: weight.on_steps(n) for name, weight in WEIGHTS.items()}
    return {step: {name: on_steps[name][step] for name in WEIGHTS} for step in steps(n)}


def diagram(
    nodes: Iterable[Partition], edges: Iterable[Edge], attributes: Mapping[Step, Mapping[str, Any]]
) -> "networkx.Graph[Any]":
    """A graph whose edges have the attributes of their kind."""
    import networkx

    graph: networkx.Graph[Any] = networkx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from((p, q, attributes[p.shape, q.shape]) for p, q in edges)
    return graph


def _covers(n: int) -> tuple[Iterable[Partition], Iterable[Edge]]:
    # Edges refer to the node objects themselves, which saves a copy for each edge.
    nodes = {partition: partition for partition in partitions(n)}
    return nodes, ((fine, nodes[coarse]) for fine in nodes for coarse in upper_covers(fine))
