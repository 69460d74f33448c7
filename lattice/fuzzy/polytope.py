"""The polytope of partitions: the convex hull of their indicator vectors."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import factorial, gcd, lcm
from operator import mul
from typing import TYPE_CHECKING, Any, TypeAlias

from flint import fmpz_mat

from exact import Partition, TooLargeError
from exact.numbers.fraction import Ratio, Rational
from exact.numbers.linear import feasible_point
from exact.table.enumeration import partitions
from lattice.order.arguments import check_partitions

if TYPE_CHECKING:
    import networkx

__all__ = [
    "Inequality",
    "are_adjacent",
    "indicator",
    "polytope_facets",
    "polytope_graph",
    "polytope_volume",
]

Pair: TypeAlias = tuple[int, int]
Vertex: TypeAlias = tuple[int, ...]

MAX_INDICATOR_N = 10_000
MAX_FACETS_N = 4
MAX_GRAPH_N = 5
MAX_MEMBERSHIP_N = 8


@dataclass(frozen=True)
class Inequality:
    """Σ coefficient·y[i, j] ≤ bound, which every point of the polytope satisfies.

    Attributes:
        coefficients: A whole number for each pair (i, j).
        bound: The right side.

    >>> print(Inequality({(1, 2): 1, (1, 3): 1, (2, 3): -1}, 1))
    y[1,2] + y[1,3] - y[2,3] <= 1
    """

    coefficients: Mapping[Pair, int]
    bound: int

    @staticmethod
    def of(n: int, normal: Sequence[Rational], bound: Rational) -> "Inequality":
        """`normal`·y ≤ `bound` on the pairs of `n` items, scaled to coprime integers."""
        scale = lcm(*(value.denominator for value in (*normal, bound)))
        *whole, limit = (int(value * scale) for value in (*normal, bound))
        common = gcd(*whole, limit)
        terms = zip(item_pairs(n), whole, strict=True)
        return Inequality({pair: c // common for pair, c in terms if c}, limit // common)

    def excess(self, point: Any) -> Rational:
        """By how much a `point`, indexed by pairs, breaks the inequality: positive if it does."""
        total: Rational = sum(c * point[pair] for pair, c in self.coefficients.items())
        return total - self.bound

    def __str__(self) -> str:
        terms = (
            f"{'+' if c > 0 else '-'} {f'{abs(c)}*' if abs(c) != 1 else ''}y[{i},{j}]"
            for (i, j), c in self.coefficients.items()
        )
        return f"{' '.join(terms).removeprefix('+ ')} <= {self.bound}"


def item_pairs(n: int) -> Iterator[Pair]:
    """The coordinates of the polytope, in order: (1, 2), (1, 3), ..., (n − 1, n)."""
    return combinations(range(1, n + 1), 2)


def indicator(partition: Partition) -> Vertex:
    """1 for each pair that `partition` joins, else 0, in the order 12, 13, ..., 23, ...

    >>> indicator(Partition.parse("124|3"))
    (1, 0, 1, 0, 1, 0)
    """
    check_partitions(partition)
    if partition.n > MAX_INDICATOR_N:
        raise TooLargeError(f"an indicator lists all pairs, of {MAX_INDICATOR_N:,} items at most")
    return tuple(int(x == y) for x, y in combinations(partition.labels, 2))


def are_adjacent(p: Partition, q: Partition) -> bool:
    """Whether an edge of the polytope joins the partitions `p` and `q`.

    >>> are_adjacent(Partition.parse("12|3"), Partition.parse("13|2"))
    True
    >>> are_adjacent(Partition.bottom(3), Partition.top(3))
    False
    """
    check_partitions(p, q)
    _check_size("adjacency is decided", p.n, MAX_MEMBERSHIP_N)
    if p == q:
        return False
    ends = indicator(p), indicator(q)
    fixed = [k for k, (x, y) in enumerate(zip(*ends, strict=True)) if x == y]
    # Only the vertices of the cube's least face through both ends can reach the segment.
    others = [
        vertex
        for vertex in _vertices(p.n).values()
        if vertex not in ends and all(vertex[k] == ends[0][k] for k in fixed)
    ]
    if not others:
        return True
    # It is an edge unless some mixture of the others equals a mixture of the two ends.
    columns = [(*v, 1, 0) for v in others] + [(*(-x for x in v), 0, 1) for v in ends]
    rhs = [0] * len(ends[0]) + [1, 1]
    return feasible_point(list(zip(*columns, strict=True)), rhs).point is None


def polytope_graph(n: int) -> "networkx.Graph[Any]":
    """The vertices and edges of the polytope for `n` items, at most 5.

    It has more edges than the Hasse diagram.

    >>> polytope_graph(3).number_of_edges()
    9
    """
    import networkx

    _check_size("the polytope's graph is built", n, MAX_GRAPH_N)
    graph: networkx.Graph[Any] = networkx.Graph()
    graph.add_nodes_from(partitions(n))
    graph.add_edges_from(pair for pair in combinations(graph, 2) if are_adjacent(*pair))
    return graph


def polytope_facets(n: int) -> list[Inequality]:
    """The inequality of each facet, for `n` items, at most 4.

    >>> print(*polytope_facets(2), sep=", ")
    y[1,2] <= 1, - y[1,2] <= 0
    """
    return list(_facets(n).values())


def polytope_volume(n: int) -> Fraction:
    """The volume in C(n, 2) dimensions, for `n` items, at most 4.

    >>> polytope_volume(3)
    Fraction(1, 2)
    """
    facets = list(_facets(n))

    def simplices(face: frozenset[Vertex]) -> Iterator[list[Vertex]]:
        """Cones from one vertex over the simplices of each side that does not touch it."""
        apex = min(face)
        if len(face) == 1:
            yield [apex]
        parts = {face & facet for facet in facets} - {face}
        for side in parts:
            if side and apex not in side and not any(side < other for other in parts):
                yield from ([apex, *base] for base in simplices(side))

    return sum(map(simplex_volume, simplices(frozenset(_vertices(n).values()))), Ratio(0))


def simplex_volume(corners: Sequence[Vertex]) -> Fraction:
    """The volume of the simplex with these d + 1 corners in d dimensions."""
    determinant = fmpz_mat([[1, *corner] for corner in corners]).det()
    return Ratio(abs(int(determinant)), factorial(len(corners) - 1))


def locate(n: int, point: Sequence[Rational]) -> dict[Partition, Fraction] | Inequality:
    """The point as a mixture of partitions, or an inequality that separates it from them."""
    _check_size("membership in the polytope is decided", n, MAX_MEMBERSHIP_N)
    vertices = _vertices(n)
    matrix = [*zip(*vertices.values(), strict=True), [1] * len(vertices)]
    answer = feasible_point(matrix, [*point, 1])
    if answer.farkas is not None:
        return Inequality.of(n, answer.farkas[:-1], -answer.farkas[-1])
    return {p: share for p, share in zip(vertices, answer.point or (), strict=True) if share}


@cache
def _vertices(n: int) -> Mapping[Partition, Vertex]:
    return {partition: indicator(partition) for partition in partitions(n)}


@cache
def _facets(n: int) -> Mapping[frozenset[Vertex], Inequality]:
    """Each facet by its vertices: a hyperplane through d of them with the rest on one side."""
    _check_size("facets and volume are found", n, MAX_FACETS_N)
    points = [(*vertex, 1) for vertex in _vertices(n).values()]
    facets = {}
    for chosen in combinations(points, len(points[0]) - 1) if n > 1 else ():
        kernel, nullity = fmpz_mat([list(point) for point in chosen]).nullspace()
        plane = [int(row[0]) for row in kernel.tolist()]
        heights = {point[:-1]: sum(map(mul, plane, point)) for point in points}
        sides = {1 if height > 0 else -1 for height in heights.values() if height}
        if nullity == 1 and len(sides) == 1:
            (side,) = sides
            face = frozenset(vertex for vertex, height in heights.items() if not height)
            facets[face] = Inequality.of(n, [-side * c for c in plane[:-1]], side * plane[-1])
    return facets


def _check_size(what: str, n: int, limit: int) -> None:
    if n > limit:
        raise TooLargeError(f"{what} to n = {limit}, not for {n} items")
