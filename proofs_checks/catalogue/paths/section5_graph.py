"""Section 5: the Hasse diagram as a weighted graph, and the steps of the proofs about it."""

from itertools import combinations, product
from math import comb

import lattice
from exact import Partition, rank
from exact.table.enumeration import Shape
from lattice import WEIGHTS, Weight
from lattice.orbits.representatives import one_of_each_shape, pair_orbits
from lattice.order.weights import broken_steps
from proofs_checks import assume, claim, exhibit, note
from proofs_checks.catalogue.enumerations import indicator
from proofs_checks.catalogue.paths.table3 import KINDS, weight_claim

TABLE_2 = {
    "1|2|3|4": (0, 0, 0, 0, 0, 0),
    "12|3|4": (1, 0, 0, 0, 0, 0),
    "13|2|4": (0, 1, 0, 0, 0, 0),
    "14|2|3": (0, 0, 1, 0, 0, 0),
    "1|23|4": (0, 0, 0, 1, 0, 0),
    "1|24|3": (0, 0, 0, 0, 1, 0),
    "1|2|34": (0, 0, 0, 0, 0, 1),
    "12|34": (1, 0, 0, 0, 0, 1),
    "13|24": (0, 1, 0, 0, 1, 0),
    "14|23": (0, 0, 1, 1, 0, 0),
    "123|4": (1, 1, 0, 1, 0, 0),
    "124|3": (1, 0, 1, 0, 1, 0),
    "134|2": (0, 1, 1, 0, 0, 1),
    "1|234": (0, 0, 0, 1, 1, 1),
    "1234": (1, 1, 1, 1, 1, 1),
}


@claim(id="paths.closed_graphs", place="Sections 1 and 5", n=5, limit=6)
def partitions_are_the_closed_graphs(n: int) -> bool:
    """The indicator vectors of partitions are those of the graphs whose components are complete."""
    place = {pair: i for i, pair in enumerate(combinations(range(n), 2))}
    triangles = [[place[pair] for pair in combinations(t, 2)] for t in combinations(range(n), 3)]
    closed = [
        graph
        for graph in product((0, 1), repeat=len(place))
        if all(sum(graph[edge] for edge in triangle) != 2 for triangle in triangles)
    ]
    return closed == sorted(map(indicator, lattice.partitions(n)))


@claim(id="paths.table2", place="Table 2", n=4)
def indicator_vectors_of_four_items() -> bool:
    """Table 2 lists the indicator vectors of the 15 partitions of four items."""
    atoms = list(lattice.atoms(4))
    found = {str(p): tuple(int(atom <= p) for atom in atoms) for p in lattice.partitions(4)}
    return found == TABLE_2


@claim(id="paths.vector_space", place="Section 5", limit=20, refuted_at=2, erratum="edge case")
def weights_form_a_vector_space(n: int) -> bool:
    """The symmetric, strictly monotone functions form a vector space. (The size and its negative
    add up to a constant. The functions do lie in one, which is all that the paper uses.)"""
    f = WEIGHTS["size"].on_shapes(n)
    negative = {shape: -value for shape, value in f.items()}
    total = {shape: f[shape] + negative[shape] for shape in f}
    assume(not broken_steps(f) and not broken_steps(negative))
    exhibit(weight=total)
    note("the sum at the bottom and at the top", (total[(1,) * n], total[(n,)]))
    return not broken_steps(total)


@claim(id="paths.degrees", place="Section 5", symmetric=True, n=6, limit=8)
def numbers_of_covers(p: Partition) -> bool:
    """P is covered by C(|P|, 2) partitions, and covers Σ (2^(|A|−1) − 1) over its blocks A."""

    def is_cover(lower: Partition, upper: Partition) -> bool:
        return lower != upper and all(z in (lower, upper) for z in lattice.interval(lower, upper))

    above = {q for q in lattice.interval(p, Partition.top(p.n)) if is_cover(p, q)}
    below = {q for q in lattice.interval(Partition.bottom(p.n), p) if is_cover(q, p)}
    return (
        (above, below) == (set(lattice.upper_covers(p)), set(lattice.lower_covers(p)))
        and len(above) == comb(len(p.blocks), 2)
        and len(below) == sum(2 ** (len(block) - 1) - 1 for block in p.blocks)
    )


@claim(id="paths.prop10.covers", place="Proof of Proposition 10", n=6, limit=9)
def an_edge_is_the_only_lightest_path(n: int) -> bool:
    """Under each of the five weights, an edge is the only lightest path between its ends."""
    return all(
        list(lattice.all_shortest_paths(p, q, weight)) == [[p, q]]
        for p in one_of_each_shape(n)
        for q in lattice.upper_covers(p)
        for weight in WEIGHTS
    )


@claim(
    id="paths.prop10.comparable_vertex",
    place="Proof of Proposition 10",
    limit=6,
    refuted_at=4,
    erratum="slip",
)
def every_path_visits_a_common_bound(n: int) -> bool:
    """Every path between two incomparable partitions visits one that is comparable with both."""
    import networkx

    graph = lattice.hasse_diagram(n)
    for p, q in pair_orbits(n):
        if not (p <= q or q <= p):
            bounds = [z for z in graph if (z <= p or p <= z) and (z <= q or q <= z)]
            rest = networkx.restricted_view(graph, bounds, [])
            if networkx.has_path(rest, p, q):
                exhibit(partitions=(p, q), path=networkx.shortest_path(rest, p, q))
                note("comparable with both", bounds)
                return False
    return True


@claim(id="paths.mixed_routes", place="Section 5", n=4)
def one_weight_may_use_both_routes() -> bool:
    """Under one f, the lightest paths may go by the meet for one pair and by the join for another:
    take f = 0, 2, 3, 5, 6 on the shapes 1111, 211, 22, 31, 4."""
    f: dict[Shape, int] = {(1, 1, 1, 1): 0, (2, 1, 1): 2, (2, 2): 3, (3, 1): 5, (4,): 6}
    p, overlapping, disjoint = map(Partition.parse, ("12|3|4", "13|2|4", "1|2|34"))
    return all(
        list(lattice.all_shortest_paths(p, q, f)) == [[p, stop, q]]
        for q, stop in ((overlapping, p & overlapping), (disjoint, p | disjoint))
    )


@weight_claim(id="paths.route_inequalities", place="Proofs of Propositions 11, 12 and 16", n=6)
def the_span_lies_between_the_routes(p: Partition, q: Partition, weight: Weight) -> bool:
    """|f(P∨Q) − f(P∧Q)| lies between the weights of the routes by the meet and by the join, in
    the order that the proofs give for each kind of f."""
    f, kind = weight, KINDS[weight]
    sign = 1 if kind.order_preserving else -1
    by_meet = sign * (f(p) + f(q) - 2 * f(p & q))
    span = sign * (f(p | q) - f(p & q))
    by_join = sign * (2 * f(p | q) - f(p) - f(q))
    if kind.order_preserving == kind.supermodular:
        return by_meet <= span <= by_join
    return by_meet >= span >= by_join


@claim(id="paths.rank_distance", place="Section 5", symmetric=True, n=6)
def rank_distance_from_blocks(p: Partition, q: Partition) -> bool:
    """Under the rank, a lightest path weighs |P| + |Q| − 2|P∨Q|."""
    return lattice.distance(p, q, "rank") == len(p.blocks) + len(q.blocks) - 2 * len((p | q).blocks)


@claim(id="paths.rank_distance.counted", place="Section 5", n=6, limit=9)
def rank_distance_counts_edges(n: int) -> bool:
    """Every edge has rank weight 1, and a shortest path has |P| + |Q| − 2|P∨Q| edges."""
    import networkx

    graph = lattice.hasse_diagram(n)
    return all(abs(rank(p) - rank(q)) == 1 for p, q in graph.edges) and all(
        length == len(p.blocks) + len(q.blocks) - 2 * len((p | q).blocks)
        for p in one_of_each_shape(n)
        for q, length in networkx.single_source_shortest_path_length(graph, p).items()
    )
