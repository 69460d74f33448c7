from fractions import Fraction
from functools import cache

import networkx
import numpy as np
import pytest
from hypothesis import given

import exact
import lattice
from exact import Partition, TooLargeError
from lattice import WEIGHTS, Weight
from lattice.orbits.representatives import orbits_of
from lattice.order.weights import weight_at
from lattice.paths import quotient
from lattice.paths.certified import certify, propose_tree
from lattice.paths.quotient import distances_from, exact_dijkstra, quotient_diagram
from tests.support import partition_tuples


def irregular(p):
    """Strictly monotone, but neither super- nor submodular, so no closed form applies."""
    return 2 * exact.rank(p) + Fraction(sum(size**3 for size in p.shape) % 7, 4)


def roots(p):
    return sum(exact.sqrt(len(block)) for block in p.blocks)


def huge(p):
    return 10**30 * exact.rank(p) + sum(size**3 for size in p.shape) % 7


def nearly_tied(p):
    """Its paths differ by less than the stand-ins can show."""
    tiny = exact.log(1 + Fraction(1, 2**70))
    return exact.rank(p) + tiny * (sum(size**3 for size in p.shape) % 7)


@cache
def labelled_diagram(n, weight):
    """The whole Hasse diagram under one weight, for networkx to search with no quotient."""
    f = {p: Weight.of(weight)(p) for p in lattice.partitions(n)}
    graph = networkx.empty_graph(f)
    graph.add_weighted_edges_from(
        (p, q, abs(f[p] - f[q])) for p in f for q in lattice.upper_covers(p)
    )
    return graph


@pytest.mark.parametrize("weight", [*WEIGHTS, irregular])
def test_quotient_and_labelled_distances_agree_on_all_pairs_to_seven(weight):
    # Every pair is a relabelling of one whose p is in standard form.
    for n in range(1, 8):
        everything, f = list(lattice.partitions(n)), weight_at(weight, n)
        for p in map(Partition.from_shape, lattice.shapes(n)):
            labelled = networkx.single_source_dijkstra_path_length(labelled_diagram(n, weight), p)
            assert all(lattice.distance(p, q, f) == labelled[q] for q in everything)


@pytest.mark.parametrize("weight", [irregular, roots, huge, nearly_tied])
@given(pair=partition_tuples(2, max_n=5))
def test_paths_and_counts_under_users_weights(weight, pair):
    p, q = pair
    expected = list(networkx.all_shortest_paths(labelled_diagram(p.n, weight), p, q, "weight"))
    assert set(map(tuple, lattice.all_shortest_paths(p, q, weight))) == set(map(tuple, expected))
    assert lattice.count_shortest_paths(p, q, weight) == len(expected)
    assert lattice.distance(p, q, weight) == lattice.path_weight(expected[0], weight)


@pytest.mark.parametrize("shape", [(3, 2, 2, 1), (2, 2, 2, 2), (8,)], ids=str)
def test_networkx_on_the_quotient_diagram_finds_the_same(shape):
    p, graph = Partition.from_shape(shape), quotient_diagram(shape)
    for weight in WEIGHTS:
        found = networkx.single_source_dijkstra_path_length(graph, p, weight=weight)
        assert found == {q: lattice.distance(p, q, weight) for q in graph}


@pytest.mark.parametrize("weight", [*WEIGHTS, irregular, roots])
def test_the_right_tree_is_certified_and_no_wrong_one(weight):
    weight, orbits = Weight.of(weight), orbits_of((3, 2, 1))
    stand_ins = quotient.stand_ins_for(weight, 6)
    tree, true = propose_tree(orbits, stand_ins), exact_dijkstra(orbits, weight)
    assert certify(orbits, stand_ins, tree) is not None
    random, refused = np.random.default_rng(0), 0
    for orbit, before in random.integers(len(orbits), size=(300, 2)):
        damaged = tree.copy()
        damaged[orbit] = before
        vectors = certify(orbits, stand_ins, damaged)
        refused += vectors is None
        if vectors is not None:
            found = [stand_ins.value(tuple(vector)) for vector in vectors.T.tolist()]
            assert found == [true.to(k) for k in range(len(orbits))]
    assert refused > 200


def test_exact_dijkstra_takes_over_from_a_misled_search(monkeypatch):
    by_rank = propose_tree(orbits_of((3, 3)), quotient.stand_ins_for(WEIGHTS["rank"], 6))
    monkeypatch.setattr(quotient, "propose_tree", lambda *_: by_rank)
    assert certify(orbits_of((3, 3)), quotient.stand_ins_for(WEIGHTS["size"], 6), by_rank) is None
    found, p = distances_from.__wrapped__((3, 3), WEIGHTS["size"]), Partition.from_shape((3, 3))
    for orbit, q in enumerate(orbits_of((3, 3)).partitions()):
        assert found.to(orbit) == exact.hamming(p, q)


def test_a_query_far_past_the_labelled_diagram():
    p = Partition.parse("1,5,9,13|2,6,10|3,7|4,8|11|12")
    q = Partition.parse("1,2,3|4,5,6,7|8,9,12|10,11,13")
    path = lattice.shortest_path(p, q, "entropy")
    assert (path[0], path[-1]) == (p, q)
    assert lattice.path_weight(path, "entropy") == exact.variation_of_information(p, q)
    assert lattice.distance(p, q, roots) == lattice.distance(q, p, roots)
    chains = lattice.count_shortest_paths(Partition.top(13), Partition.bottom(13), "entropy")
    assert chains == 6227020800 * 479001600 // 2**12  # n! (n − 1)! / 2^(n − 1)


def test_a_weight_whose_globals_change_is_read_again():
    scale = 1

    def weight(p):
        return scale * exact.rank(p)

    ends = Partition.bottom(4), Partition.top(4)
    assert lattice.distance(*ends, weight) == 3
    scale = 2
    assert lattice.distance(*ends, weight) == 6


@pytest.mark.parametrize(
    "weight",
    [
        lambda p: 2 * exact.size(p) + (p == Partition.parse("135|246")),
        lambda p: 2 * exact.size(p) + ((1, 3, 6) in p.blocks),
        lambda p: 2 * exact.size(p) + (str(p) == "15|26|34"),
        lambda p: 2 * exact.size(p) + (p.sizes == (2, 1, 3)),
    ],
)
def test_an_asymmetry_on_few_partitions_is_found(weight):
    with pytest.raises(ValueError, match="not symmetric"):
        lattice.distance(Partition.bottom(6), Partition.top(6), weight)


def test_limits_are_refused_at_once():
    with pytest.raises(TooLargeError, match="n = 16"):
        lattice.distance(Partition.bottom(17), Partition.top(17))
    with pytest.raises(TooLargeError, match="looks at the items"):
        lattice.distance(Partition.bottom(13), Partition.top(13), lambda p: len(set(p.labels)))


@pytest.mark.parametrize(
    ("caught", "is_marked"),
    [
        (BaseException, lambda p: p.labels[0] == p.labels[4] != p.labels[1]),
        (Exception, lambda p: p.blocks[0].count(5) > p.blocks[0].count(2)),
        (Exception, lambda p: p.blocks[0] > (1, 3)),
        (Exception, lambda p: isinstance(p.blocks[0], tuple) and p.blocks[0] == (1, 5)),
    ],
)
def test_a_weight_cannot_hide_its_asymmetry_by_catching_errors(caught, is_marked):
    def weight(p):
        try:
            return 2 * exact.size(p) + int(is_marked(p))
        except caught:
            return 2 * exact.size(p)

    with pytest.raises(ValueError, match="not symmetric"):
        lattice.distance(Partition.parse("15|234"), Partition.top(5), weight)


@pytest.mark.parametrize("weight", [irregular, roots, huge, "entropy"])
def test_exact_dijkstra_agrees_with_networkx_on_the_labelled_diagram(weight):
    graph, orbits = labelled_diagram(6, weight), orbits_of((3, 2, 1))
    labelled = networkx.single_source_dijkstra_path_length(graph, Partition.parse("123|45|6"))
    found = exact_dijkstra(orbits, Weight.of(weight))
    assert list(map(found.to, range(len(orbits)))) == [*map(labelled.get, orbits.partitions())]


def test_a_quotient_too_large_for_networkx_is_refused():
    with pytest.raises(TooLargeError, match="3,434,682 nodes"):
        quotient_diagram((4, 3, 3, 2, 2, 1, 1))
