"""Which partitions and edges a diagram shows."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple, NoReturn

from exact import Partition, TooLargeError
from exact.table.enumeration import partitions
from lattice.orbits.representatives import check_orbits_fit
from lattice.order.covers import upper_covers
from lattice.order.hasse import Edge
from lattice.order.intervals import interval
from lattice.order.weights import Weight
from lattice.paths.quotient_search import QuotientPaths

MAX_NODES = 1000
"""The whole lattice has 877 partitions at n = 7, and 4,140 at n = 8."""
MAX_ITEMS = 30


class Part(NamedTuple):
    """A subgraph of the Hasse diagram."""

    nodes: set[Partition]
    edges: set[Edge]


def edge_between(p: Partition, q: Partition) -> Edge:
    """Two neighbours, the finer first."""
    return (p, q) if len(p.sizes) > len(q.sizes) else (q, p)


def whole_lattice(n: int) -> Part:
    """Every partition of n items."""
    return _induced(
        partitions(n),
        f"the lattice of {n} items",
        "draw n <= 7, or only the interval or the lightest paths between two partitions "
        "(--between P Q --show interval|paths; between= and show= in Python)",
    )


def meet_to_join(p: Partition, q: Partition) -> Part:
    """The interval from the meet of two partitions to their join."""
    return _induced(
        interval(p & q, p | q),
        "the interval from the meet to the join",
        'choose nearer partitions, or try --show paths (show="paths" in Python)',
    )


def lightest_paths(p: Partition, q: Partition, weight: Weight) -> Part:
    """The union of all lightest paths, found without listing the paths, which can be millions."""
    check_orbits_fit(p.n)
    predecessors = QuotientPaths(p, weight).predecessors
    part, waiting = Part({q}, set()), [q]
    while waiting:
        node = waiting.pop()
        for before in predecessors(node):
            part.edges.add(edge_between(before, node))
            if before not in part.nodes:
                part.nodes.add(before)
                waiting.append(before)
            if len(part.nodes) > MAX_NODES:
                _refuse(
                    "the union of the lightest paths",
                    'draw one of them with --path lightest --show path (path="lightest", '
                    'show="path" in Python)',
                )
    return part


def _induced(members: Iterable[Partition], what: str, way_out: str) -> Part:
    nodes = set(islice(members, MAX_NODES + 1))
    if len(nodes) > MAX_NODES:
        _refuse(what, way_out)
    return Part(nodes, {(p, q) for p in nodes for q in upper_covers(p) if q in nodes})


def _refuse(what: str, way_out: str) -> NoReturn:
    raise TooLargeError(
        f"{what} has more than the {MAX_NODES:,} partitions of a picture; {way_out}"
    )
