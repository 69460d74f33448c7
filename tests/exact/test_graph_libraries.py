"""Clusterings come from networkx as they are, and results go back. igraph is in tests/peers."""

import inspect
from math import nan

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import exact
import lattice
from exact.measures.keywords import Keywords

GRAPH = nx.karate_club_graph()
CLUBS = [GRAPH.nodes[node]["club"] for node in GRAPH]
FOUND = nx.community.louvain_communities(GRAPH, seed=0)
LABELS = [next(k for k, block in enumerate(FOUND) if node in block) for node in GRAPH]


@pytest.mark.parametrize("measure", [exact.adjusted_rand, exact.purity, exact.omega_index])
def test_nodes_from_0_meet_positions(measure):
    scrambled = {node: k for k, block in enumerate(FOUND) for node in block}
    for found in FOUND, iter(FOUND), scrambled:
        assert measure(pd.Series(CLUBS), found) == measure(CLUBS, LABELS)


@pytest.mark.parametrize("measure", [exact.adjusted_rand, exact.omega_index])
@pytest.mark.parametrize(
    ("labels", "blocks"),
    [([0, 1, 1], [{1}, {2, 3}]), (pd.Series([0, 1, 1], [2, 1, 0]), [{0}, {1, 2}])],
)
def test_other_names_do_not_meet_positions(measure, labels, blocks):
    with pytest.raises(TypeError, match="cannot match"):
        measure(labels, blocks)


def test_a_consensus_goes_back_into_networkx():
    for members in [FOUND] * 2, [LABELS] * 2, [FOUND, LABELS]:
        result = lattice.consensus(members)
        assert exact.adjusted_rand(result.labels, LABELS) == 1
        assert nx.community.modularity(GRAPH, result.blocks) == pytest.approx(
            nx.community.modularity(GRAPH, FOUND)
        )


def test_a_consensus_of_sets_has_its_ids_in_order_and_is_a_clustering():
    result = lattice.consensus([[{"d", "b"}, {"c", "a"}]])
    assert (result.ids, result.labels) == (("a", "b", "c", "d"), (0, 1, 0, 1))
    assert exact.adjusted_rand({"b": 1, "d": 1, "a": 2, "c": 2}, result) == 1


def test_levels_may_come_from_the_finest_on():
    levels = list(nx.community.louvain_partitions(GRAPH, seed=0))
    up, down = (
        exact.Hierarchy(levels, weights=[3, 1]),
        exact.Hierarchy(levels[::-1], weights=[1, 3]),
    )
    assert exact.overlapping_element_centric(up, down) == 1
    assert (
        exact.overlapping_element_centric(exact.Hierarchy(levels), exact.Hierarchy(levels[::-1]))
        == 1
    )


def test_pairwise_takes_covers_and_gives_an_array_of_doubles():
    covers = [exact.Cover(nx.community.k_clique_communities(GRAPH, k), GRAPH) for k in (3, 4)]
    result = exact.pairwise([*covers, CLUBS], "onmi")
    assert result[2, 0] == exact.overlapping_nmi(CLUBS, covers[0])
    assert np.asarray(result).dtype == float and np.asarray(result)[1, 1] == 1


@pytest.mark.parametrize("dtype", [pl.Datetime("ns"), pl.Duration("ns"), pl.Time])
def test_nanoseconds_are_kept_apart(dtype):
    assert exact.adjusted_rand(pl.Series([1, 1, 2, 2]).cast(dtype), [0, 0, 1, 1]) == 1
    member = pl.Series([1, 1, None, 2, 2]).cast(dtype)
    assert lattice.consensus([member, [0, 0, 1, 2, 2]], partial=True, weights=[2, 1]).cost == 0


@pytest.mark.parametrize(
    "hold", [list, pd.Series, pd.Categorical, pl.Series, pa.array, lambda x: pd.array(x, "Int64")]
)
@pytest.mark.parametrize("keyword", ["ignore", "noise"])
def test_the_remedy_for_a_missing_label_works(hold, keyword):
    truth, run = [1, 1, None, 2, 2, None, 3], [0, 0, 1, 1, 2, 1, 2]
    with pytest.raises(ValueError, match=f"{keyword}=math.nan"):
        exact.adjusted_rand(hold(truth), run)
    expected = exact.adjusted_rand([x or -1 for x in truth], run, **{keyword: -1})
    assert exact.adjusted_rand(hold(truth), run, **{keyword: nan}) == expected
    assert exact.rank_runs("ari", hold(truth), [run], **{keyword: pd.NA})[0].value == expected


def test_ignoring_missing_labels_does_not_pool_those_of_the_run():
    assert exact.adjusted_rand([1, 1, None, 2], [1, 1, None, 2], ignore=nan) == 1
    with pytest.raises(ValueError, match=r"missing label .* position 3"):
        exact.adjusted_rand([1, 1, None, 2], [1, 1, None, None], ignore=nan)


def test_a_partial_member_with_noise_keeps_its_gaps():
    result = lattice.consensus([[0, 0, None, -1, -1], [0, 0, 0, 1, 2]], partial=True, noise=-1)
    assert (result.cost, result.labels) == (0, (0, 0, 0, 1, 2))


def test_a_measure_shows_the_call_that_it_takes():
    shown = inspect.signature(exact.normalized_mutual_information)
    assert list(shown.parameters)[:4] == ["a", "b", "norm", "base"]
    assert exact.adjusted_rand(a=[0, 0, 1], b=[1, 1, 0]) == 1
    built_in = [measure for measure in exact.MEASURES.values() if measure.is_built_in]
    taken = {name for measure in built_in for name in inspect.signature(measure).parameters}
    assert taken - {"a", "b"} == Keywords.__annotations__.keys()
