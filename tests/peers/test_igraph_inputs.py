import networkx as nx
import pytest

import exact
import lattice
import partlab

igraph = pytest.importorskip("igraph")

GRAPH = igraph.Graph.Famous("Zachary")
TREE = GRAPH.community_fastgreedy()
FOUND = TREE.as_clustering()


def test_igraphs_clusterings_meet_those_of_networkx():
    communities = nx.community.greedy_modularity_communities(nx.Graph(GRAPH.get_edgelist()))
    for found in FOUND, FOUND.as_cover():
        assert exact.adjusted_rand(found, communities) == exact.omega_index(found, communities) == 1
    assert partlab.compare(communities, [FOUND], "ari")[0, "ari"].value == 1


def test_a_consensus_goes_back_into_igraph():
    result = lattice.consensus([FOUND, FOUND])
    assert igraph.VertexClustering(GRAPH, result.labels).modularity == pytest.approx(
        FOUND.modularity
    )
    assert result.blocks == [set(block) for block in FOUND]


def test_a_cover_is_for_the_measures_of_covers():
    clusters = [set(range(20)), set(range(15, 30))]
    cover = igraph.VertexCover(GRAPH, clusters)
    assert exact.omega_index(cover, exact.Cover(clusters, range(34))) == 1
    with pytest.raises(ValueError, match="measure of covers"):
        exact.adjusted_rand(cover, FOUND)


def test_a_dendrogram_is_a_hierarchy():
    linkage = [[left, right, 1, 2] for left, right in TREE.merges]
    assert exact.overlapping_element_centric(TREE, exact.Hierarchy.from_linkage(linkage)) == 1
    forest = igraph.Graph(5, [(0, 1), (2, 3)]).community_fastgreedy()
    assert exact.overlapping_element_centric(forest, [0, 0, 1, 1, 2]) < 1
    with pytest.raises(TypeError, match="as_clustering"):
        exact.adjusted_rand(TREE, FOUND)
