"""The search for a monotone f under which a path beats every route by the meet or the join."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from exact import Partition
from exact.table.enumeration import Shape
from lattice import hasse_diagram
from lattice.orbits.representatives import pair_orbits
from lattice.order.weights import steps
from proofs_checks.certificates.forms import Form, function_with


class Detour(NamedTuple):
    """A path that visits neither the meet nor the join of its ends, and an f that favours it."""

    path: list[Partition]
    weight: dict[Shape, int]


def lighter_detour(n: int) -> Detour | None:
    """A path and a strictly monotone f under which it is lighter than any by the meet or the join.

    None means that there is no such f at this n: each path was ruled out by an exact linear
    program. Order-preserving f suffice, as −f gives the same edge weights.

    >>> lighter_detour(3) is None, len(lighter_detour(4).path)
    (True, 4)
    """
    monotone = [Form.of([(coarse, 1), (fine, -1)]) for fine, coarse in steps(n)]
    for path in _detours(n):
        p, q = path[0], path[-1]
        savings = [_weight([p, stop, q]) - _weight(path) for stop in (p & q, p | q)]
        if f := function_with(n, positive=monotone + savings):
            return Detour(path, f)
    return None


def _weight(stops: list[Partition]) -> Form:
    """The least weight of a path by these stops, each of which is comparable with the next."""
    legs = ((p, q) if p <= q else (q, p) for p, q in pairwise(stops))
    return Form.of(term for p, q in legs for term in ((q.shape, 1), (p.shape, -1)))


def _detours(n: int) -> Iterator[list[Partition]]:
    """The paths that avoid the meet and the join of their ends, shortest first."""
    import networkx

    graph = hasse_diagram(n)
    for length in range(2, len(graph)):
        for p, q in pair_orbits(n):
            if not (p <= q or q <= p):
                rest = networkx.restricted_view(graph, [p & q, p | q], [])
                paths = networkx.all_simple_paths(rest, p, q, cutoff=length)
                yield from (path for path in paths if len(path) == length + 1)
