"""Rows for the package `exact`: the registry's measures, and the other functions."""

from fractions import Fraction
from functools import partial
from itertools import combinations

import igraph
import numpy as np
from clusim import sim
from clusim.clustering import Clustering
from genieclust import compare_partitions as genieclust
from scipy.sparse import csr_matrix
from scipy.stats import fisher_exact
from sklearn import metrics
from sklearn.metrics import cluster

import exact
import partlab.metrics
from timing.inputs import ITEMS, SHAPES, covers, ensemble, labels, runs, size_alone, weak_table
from timing.measuring import Peer, Row

# CluSim 0.4 calls this on a product that current scipy leaves sparse.
csr_matrix.tolist = lambda matrix: matrix.toarray().tolist()

SCIKIT_LEARN = {
    "adjusted_mutual_information": metrics.adjusted_mutual_info_score,
    "adjusted_rand": metrics.adjusted_rand_score,
    "completeness": metrics.completeness_score,
    "fowlkes_mallows": metrics.fowlkes_mallows_score,
    "homogeneity": metrics.homogeneity_score,
    "mutual_information": metrics.mutual_info_score,
    "normalized_mutual_information": metrics.normalized_mutual_info_score,
    "pair_confusion": metrics.pair_confusion_matrix,
    "rand": metrics.rand_score,
    "v_measure": metrics.v_measure_score,
}
GENIECLUST = {
    "adjusted_fowlkes_mallows": genieclust.adjusted_fm_score,
    "adjusted_rand": genieclust.adjusted_rand_score,
    "normalized_clustering_accuracy": genieclust.normalized_clustering_accuracy,
    "normalized_pivoted_accuracy": genieclust.normalized_pivoted_accuracy,
    "pair_sets_index": genieclust.pair_sets_index,
}
IGRAPH = {
    "adjusted_rand": "adjusted_rand",
    "split_join": "split-join",
    "variation_of_information": "vi",
}
CLUSIM = {
    "element_centric": sim.element_sim,
    "jaccard": sim.jaccard_index,
    "purity": sim.purity_index,
}
CLUSIM_ON_COVERS = {
    "omega_index": (sim.omega_index, 100),
    "overlapping_element_centric": (sim.element_sim, 100),
    "overlapping_nmi_lfk": (sim.onmi, ITEMS[-1]),
}
OF_ONE = (
    "cosize entropy logical_entropy rank renyi_entropy size tsallis_entropy collision_probability"
)
OF_TWO = """best_matching cluster_scores element_scores moved_items mutual_information_series
pair_confusion pair_residuals pair_table rand_terms top_cells tuple_information_variance"""
DENSE = "cell_contributions relative_residuals residual_matrix"
OF_COVERS = """omega_index overlapping_element_centric overlapping_element_scores overlapping_nmi
overlapping_nmi_lfk"""
# Tables with many blocks cannot be counted.
OPTIONS = {"reduced_mutual_information": {"tables": "effective_columns"}}
SLOW_SIZES = {"standardized_mutual_information": (20, 100, 1000)}


def _igraph(method, a, b):
    return igraph.compare_communities(
        *(x if type(x) is list else x.tolist() for x in (a, b)), method
    )


def _clusim_on_labels(function, a, b):
    return function(*(Clustering().from_membership_list(list(side)) for side in (a, b)))


def _clusim_on_covers(function, a, b):
    return function(*(Clustering(clu2elm_dict=dict(enumerate(cover))) for cover in (a, b)))


def _peers(name, shape):
    """Peers that fill a whole table get only the small input where blocks are many."""
    integers = shape not in ("strings", "pandas")
    dense_limit = ITEMS[0 if shape in ("singletons", "independent") else -1]
    if name in SCIKIT_LEARN:
        slow = name == "adjusted_mutual_information"
        yield Peer(
            "scikit-learn", SCIKIT_LEARN[name], min(dense_limit, ITEMS[1]) if slow else ITEMS[-1]
        )
    if name in GENIECLUST and integers:
        yield Peer("genieclust", GENIECLUST[name], dense_limit)
    if name in IGRAPH and integers:
        yield Peer("igraph", partial(_igraph, IGRAPH[name]))
    if name in CLUSIM:
        yield Peer("CluSim", partial(_clusim_on_labels, CLUSIM[name]), ITEMS[0])


def _on_shapes(name, call, shapes=SHAPES, sizes=ITEMS):
    for shape in shapes:
        yield Row(name, shape, call, partial(labels, shape), sizes, list(_peers(name, shape)))


def _of_first(function, a, _b):
    return function(a)


def _meet_and_join(a, b):
    p, q = exact.Partition.from_labels(a), exact.Partition.from_labels(b)
    return (p & q).shape, (p | q).shape, p <= q


def _own_measure(a, b):
    @exact.measure
    def recall(table):
        return table.pairs.in_both / table.pairs.in_a

    return recall(a, b)


def _comparisons():
    for name, measure in exact.MEASURES.items():
        call = partial(measure, **OPTIONS.get(name, {}))
        yield from _on_shapes(name, call, sizes=SLOW_SIZES.get(name, ITEMS))
    counted, tables = exact.reduced_mutual_information, partial(weak_table, 3, 3)
    yield Row("reduced_mutual_information", "3 × 3, counted", counted, tables, (30, 120, 240))
    for name in OF_ONE.split():
        yield from _on_shapes(name, partial(_of_first, getattr(exact, name)))
    for name in OF_TWO.split():
        yield from _on_shapes(name, getattr(exact, name))
    for name in DENSE.split():
        yield from _on_shapes(name, getattr(exact, name), ["giant", "strings", "pandas"])
    yield from _on_shapes("Partition", _meet_and_join)
    yield from _on_shapes("self_normalized", exact.self_normalized(exact.shared_pairs))
    yield from _on_shapes("measure Measure", _own_measure, ["giant", "zipf"])
    yield Row(
        "pairwise", "7 members", partial(exact.pairwise, measure="adjusted_rand"), ensemble, ITEMS
    )
    yield Row("Table", "n cells", lambda counts: exact.Table(counts).pairs, _counts, ITEMS)


def _keywords():
    def weighted(function, a, b):
        return function(a, b, sample_weight=np.arange(len(a)) % 5 + 1)

    calls = {
        "ignore=": partial(exact.adjusted_rand, ignore=0),
        "noise=": partial(exact.adjusted_rand, noise=0),
        "sample_weight=": partial(weighted, exact.adjusted_rand),
    }
    for keyword, call in calls.items():
        yield from _on_shapes(f"adjusted_rand {keyword}", call, ["zipf", "lists"])


def _matrix(measure, members):
    return exact.pairwise(members, measure).to_numpy()


def _each_pair(function, members):
    return [function(a, b) for a, b in combinations(members, 2)]


def _batches():
    loops = {
        "ari": [Peer("genieclust", partial(_each_pair, genieclust.adjusted_rand_score))],
        "nmi": [Peer("genieclust", partial(_each_pair, genieclust.normalized_mi_score))],
        "ami": [],
        "matching_distance": [],
    }
    for measure, peers in loops.items():
        call, members = partial(_matrix, measure), partial(runs, 40)
        yield Row("pairwise", f"{measure} of 40", call, members, (100, 2000, 20_000), peers)


def _drop_in_metrics():
    for name in partlab.metrics.__all__:
        calls = [getattr(module, name, None) for module in (partlab.metrics, cluster)]
        if name == "entropy":
            calls = [partial(_of_first, calls[0]), None]
        for shape in "zipf", "strings":
            arguments = partial(_contingency if name.startswith("expected") else labels, shape)
            largest = ITEMS[1] if name.startswith(("adjusted_mutual", "expected")) else ITEMS[-1]
            peers = [Peer("scikit-learn", calls[1], largest)] if calls[1] else []
            yield Row(f"metrics.{name}", shape, calls[0], arguments, ITEMS, peers)


def _contingency(shape, n, seed):
    return cluster.contingency_matrix(*labels(shape, n, seed), sparse=True), n


def _exact_tests():
    calls = {
        "fisher_exact": exact.fisher_exact,
        "p_value ari": partial(exact.p_value, "ari"),
        "p_value mi": partial(exact.p_value, "mi"),
    }
    scipy = Peer("scipy", lambda table: fisher_exact(table.counts))
    for name, call in calls.items():
        for side, sizes, work in (2, ITEMS, 10), (3, (30, 120, 240), 16), (4, (24, 48, 96), 64):
            peers = [scipy] if (name, side) == ("fisher_exact", 2) else []
            tables = partial(weak_table, side, side)
            yield Row(name, f"{side} × {side}", call, tables, sizes, peers, work)
    yield Row("table_probability", "4 × 4", exact.table_probability, tables, ITEMS)


def _intervals():
    for measure in "ari", "nmi", "ami", "bcubed", "purity":
        for unit, shape in ("items", "strings"), ("blocks", "lists"):
            call = partial(exact.confidence_interval, measure, leave_out=unit)
            name = f"confidence_interval {measure} over {unit}"
            yield Row(name, shape, call, partial(labels, shape), ITEMS[1:])
    calls = {
        "difference_interval": lambda measure, m: exact.difference_interval(measure, *m[:3]),
        "rank_runs": lambda measure, m: exact.rank_runs(measure, m[0], m[1:]),
    }
    for name, call in calls.items():
        for measure in "ari", "ami":
            sizes = (1000, *ITEMS[1:])
            yield Row(f"{name} {measure}", "7 members", partial(call, measure), ensemble, sizes)


def _counts(cells, seed):
    return (np.random.default_rng(seed).integers(1, 50, (cells // 10, 10)).tolist(),)


def _chance():
    for name in "adjusted", "null_mean", "null_variance":
        yield from _on_shapes(name, partial(getattr(exact, name), "rand"))
    for name, draws in ("estimate_null", "samples"), ("bootstrap_variance", "resamples"):
        call = partial(getattr(exact, name), exact.rand, **{draws: 20})
        yield from _on_shapes(name, call, ["giant", "zipf", "independent", "strings"])
    for name in "null_distribution", "p_value":
        yield from _on_shapes(name, partial(getattr(exact, name), "rand"), ["giant", "singletons"])


def _covers():
    for name in OF_COVERS.split():
        peers = []
        if name in CLUSIM_ON_COVERS:
            function, largest = CLUSIM_ON_COVERS[name]
            peers = [Peer("CluSim", partial(_clusim_on_covers, function), largest)]
        yield Row(name, "covers", getattr(exact, name), covers, ITEMS, peers)
    yield Row("Cover", "covers", partial(_of_first, exact.Cover), covers, ITEMS)
    yield from _on_shapes(
        "Hierarchy", lambda a, _: exact.Hierarchy([a // 4, a]), ["zipf", "singletons"]
    )


def _numbers():
    calls = {
        "log": lambda n: exact.log(Fraction(n**2 + 1, n + 3)),
        "sqrt": lambda n: exact.sqrt(n**2 + 1),
        "exp": lambda n: exact.exp(Fraction(n + 1, n)),
        "acos": lambda n: exact.acos(Fraction(n - 1, n + 2)),
        "power": lambda n: exact.power(n + 1, Fraction(2, 3)),
        "CellLaw": lambda n: exact.CellLaw(n // 30, n // 20, n).at_least(2),
    }
    for name, call in calls.items():
        yield Row(name, "n", call, size_alone, ITEMS)
    digits = (20, 1000, 10_000)
    yield Row("decimal", "digits", lambda n: exact.decimal(exact.log(3, 2), n), size_alone, digits)
    yield Row(
        "Real", "terms", lambda n: sum(map(exact.log, range(1, n))), size_alone, (10, 100, 1000)
    )


def rows():
    for group in (
        _comparisons,
        _keywords,
        _batches,
        _drop_in_metrics,
        _chance,
        _exact_tests,
        _intervals,
        _covers,
        _numbers,
    ):
        yield from group()
