"""Time partlab beside its peers on the same labels, and check that the values agree.

    python benchmarks/peers.py [WORD]...

runs the rows whose text holds any of the words, or all. Times are CPU seconds, the best of a few
runs. partlab starts each run with empty caches, and its time ends at the correctly rounded float.
"""

import functools
import gc
import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

import igraph
import numpy as np
import pandas as pd
from genieclust.compare_partitions import adjusted_rand_score as genieclust_ari
from sklearn import metrics

import exact

SECONDS_PER_SIDE = 0.6
SAMPLED_PAIRS = 5
MEASURES = {
    "ARI": (exact.adjusted_rand, metrics.adjusted_rand_score),
    "NMI": (exact.normalized_mutual_information, metrics.normalized_mutual_info_score),
    "AMI": (exact.adjusted_mutual_information, metrics.adjusted_mutual_info_score),
}
OTHER_PEERS = {
    "genieclust": genieclust_ari,
    "igraph": functools.partial(igraph.compare_communities, method="adjusted_rand"),
}
FORMS = {
    "int64 arrays": np.asarray,
    "lists of ints": np.ndarray.tolist,
    "lists of strings": lambda labels: [f"type {label}" for label in labels.tolist()],
    "string arrays": lambda labels: np.array([f"type {label}" for label in labels.tolist()]),
    "categorical Series": lambda labels: pd.Series(labels, dtype="category"),
}
PANDAS_SCRIPT = """
import sys, pandas
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score
a, b = (pandas.read_csv(path, header=None)[0] for path in sys.argv[1:])
print([adjusted_rand_score(a, b), adjusted_mutual_info_score(a, b)])
"""
CACHES = [item for item in gc.get_objects() if type(item) is type(functools.cache(len))]
OUR_CACHES = [cache for cache in CACHES if str(cache.__module__).startswith("exact")]


class Row(NamedTuple):
    work: str
    peer: str
    run: Callable[[], tuple[float, float]]


def clusterings(n: int, blocks: int | None, count: int = 2) -> list[Any]:
    """One clustering of even or (None) Zipf sizes, and copies with 30% of the labels drawn anew."""
    rng = np.random.default_rng(n)

    def draw() -> Any:
        return rng.integers(0, blocks, n) if blocks else rng.zipf(1.15, n)

    first = draw()
    drawn = [first, *(np.where(rng.random(n) < 0.3, draw(), first) for _ in range(count - 1))]
    # igraph takes only labels below N.
    return drawn if blocks else [np.unique(labels, return_inverse=True)[1] for labels in drawn]


def clock() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    times: list[float] = []
    while sum(times) < SECONDS_PER_SIDE and len(times) < 500:
        for cache in OUR_CACHES:
            cache.cache_clear()
        start = clock()
        value = work()
        times.append(clock() - start)
    return min(times), value


def race(ours: Callable[[], Any], theirs: Callable[[], Any]) -> tuple[float, float]:
    (our_time, our_value), (their_time, their_value) = timed(ours), timed(theirs)
    np.testing.assert_allclose(our_value, their_value, rtol=1e-6, atol=1e-12)
    return our_time, their_time


def one_pair(
    name: str,
    n: int,
    blocks: int | None,
    peer: str = "scikit-learn",
    form: str = "int64 arrays",
) -> Row:
    def run() -> tuple[float, float]:
        measure, reference = MEASURES[name]
        reference = OTHER_PEERS.get(peer, reference)
        a, b = map(FORMS[form], clusterings(n, blocks))
        # igraph is at its fastest on lists, which it gets for free.
        theirs = (a.tolist(), b.tolist()) if peer == "igraph" else (a, b)
        return race(lambda: float(measure(a, b)), lambda: reference(*theirs))

    sizes = f"{blocks:,} clusters" if blocks else "Zipf sizes"
    return Row(f"{name}, N = {n:,}, {sizes}, {form}", peer, run)


def all_pairs(name: str) -> tuple[float, float]:
    measure, reference = MEASURES[name]
    members = clusterings(200_000, 30, count=30)
    pairs = list(combinations(range(len(members)), 2))
    sample = pairs[:: len(pairs) // SAMPLED_PAIRS]
    ours, theirs = race(
        lambda: exact.pairwise(members, measure).to_numpy()[*zip(*sample, strict=True)],
        lambda: [reference(members[i], members[j]) for i, j in sample],
    )
    return ours, theirs * len(pairs) / len(sample)


def many_small(blocks: int) -> tuple[float, float]:
    members = clusterings(100, blocks, count=300)
    upper = np.triu_indices(len(members), 1)
    return race(
        lambda: exact.pairwise(members, "ari").to_numpy()[upper],
        lambda: [genieclust_ari(a, b) for a, b in combinations(members, 2)],
    )


def whole_process(blocks: int) -> tuple[float, float]:
    def output(*arguments: str) -> Any:
        return json.loads(subprocess.check_output([sys.executable, "-c", *arguments]))

    def ours() -> list[float]:
        options = "--measure", "ari", "--measure", "ami", "--json"
        document = output("from partlab.cli import main; main()", "compare", *paths, *options)
        return [value["float"] for value in document["measures"].values()]

    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/{name}.txt" for name in "ab"]
        for path, labels in zip(paths, clusterings(10**6, blocks), strict=True):
            Path(path).write_text("".join(f"{label}\n" for label in labels.tolist()))
        return race(ours, lambda: output(PANDAS_SCRIPT, *paths))


def rows() -> Iterator[Row]:
    for n, blocks in (100, 5), (10**3, 10), (10**4, 30), (10**5, 100), (10**6, 100), (10**7, 100):
        yield one_pair("ARI", n, blocks)
    yield one_pair("ARI", 10**6, 10**4)
    for form in list(FORMS)[1:]:
        yield one_pair("ARI", 10**6, 100, form=form)
    yield one_pair("ARI", 10**6, 1000, form="lists of ints")
    for n, blocks in (30_000, 10), (30_000, 100), (8 * 10**6, 10), (8 * 10**6, 100):
        yield one_pair("ARI", n, blocks, "genieclust")
    yield one_pair("ARI", 10**6, None, "igraph")
    for n, blocks in (100, 5), (10**3, 10), (10**5, 100), (10**6, 100), (10**6, None):
        yield one_pair("NMI", n, blocks)
    for n, blocks in (10**5, 100), (10**5, 300), (10**6, 100), (20_000, None):
        yield one_pair("AMI", n, blocks)
    for name in "ARI", "AMI":
        work = f"All pairs of 30, {name}, N = 200,000, 30 clusters"
        yield Row(work, "scikit-learn loop", functools.partial(all_pairs, name))
    for blocks in 5, 20:
        work = f"All pairs of 300, ARI, N = 100, {blocks} clusters"
        yield Row(work, "genieclust loop", functools.partial(many_small, blocks))
    for blocks in 10, 100:
        work = f"`partlab compare`, ARI and AMI, 1,000,000 lines, {blocks} clusters"
        yield Row(work, "pandas and scikit-learn", functools.partial(whole_process, blocks))


def main(words: list[str]) -> None:
    print("| Work | Peer | partlab (ms) | Peer (ms) | Ratio |")
    print("|---|---|--:|--:|--:|")
    for work, peer, run in rows():
        if not words or any(word.lower() in f"{work} {peer}".lower() for word in words):
            ours, theirs = run()
            times = (f"{t * 1e3:,.0f}" if t > 0.1 else f"{t * 1e3:.3g}" for t in (ours, theirs))
            print(f"| {work} | {peer} | {' | '.join(times)} | {theirs / ours:.1f}× |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
