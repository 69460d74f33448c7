"""Overlapping normalised mutual information, in its two forms.

Each cluster x is a yes-or-no variable on the items, and H(x | other cover) is the least H(x | y)
over that cover's clusters y. A y may be used only if it resembles x more than x's complement:
h(both) + h(neither) > h(x alone) + h(y alone), where h(p) = −p·log p. With none, it is H(x).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import Any, TypeAlias

from flint import arb

from exact.errors import TooLargeError
from exact.measures.registry import RAISE
from exact.numbers import Real, sum_of_logs, working_precision
from exact.overlapping.cover import Cover, as_covers, cell_sizes, undefined_value
from exact.table.counts import balanced_sum

MAX_OVERLAPS = 10**7
_FIXED_POINT = 40
_SLACK = 32  # More than the error of any difference of two sums of `_k_log_k` below.

Logs: TypeAlias = list[tuple[int, int]]
"""Σ c·log m over pairs (c, m). Entropies are held multiplied by the number of items."""


def overlapping_nmi(a: Any, b: Any, *, undefined: Any = RAISE) -> Real:
    """McDaid, Greene and Hurley's form: the mean of the two informations over the larger entropy.

    A cover's entropy is the sum of its clusters' entropies.

    It is (H(A) − H(A | B) + H(B) − H(B | A)) / (2·max(H(A), H(B))). H(A | B) sums, over the
    clusters x of A, the least H(x | y) among the clusters y that resemble x more than its
    complement.

    Args:
        a, b: Two covers or partitions of the same items: lists of sets, mappings from item to
            labels, sequences of labels, or Covers.
        undefined: What to return where there is no value, in place of raising UndefinedError.

    >>> float(overlapping_nmi([{1, 2, 3}, {3, 4, 5, 6}], [{1, 2, 3}, {4, 5, 6}]))
    0.7295739585136224
    """
    a, b = as_covers(a, b)
    if a == b:
        return Real(1)
    n = len(a.items)
    entropies = [
        _exactly(term for cluster in cover.clusters for term in _entropy(n, len(cluster)))
        for cover in (a, b)
    ]
    if not any(entropies):
        cause = "overlapping_nmi is undefined: no cluster of either cover leaves an item out"
        return undefined_value(undefined, cause)  # type: ignore[no-any-return]
    left = _exactly(term for side in _conditionals(a, b) for _, logs in side for term in logs)
    return (entropies[0] + entropies[1] - left) / (2 * max(entropies))


def overlapping_nmi_lfk(a: Any, b: Any, *, undefined: Any = RAISE) -> Real:
    """Lancichinetti, Fortunato and Kertész's form, which normalises cluster by cluster.

    It is 1 minus the mean, over the two covers, of their clusters' mean H(x | other cover)/H(x).

    Args:
        a, b: Two covers or partitions of the same items: lists of sets, mappings from item to
            labels, sequences of labels, or Covers.
        undefined: What to return where there is no value, in place of raising UndefinedError.

    >>> float(overlapping_nmi_lfk([{1, 2, 3}, {3, 4, 5, 6}], [{1, 2, 3}, {4, 5, 6}]))
    0.7397869792568111
    """
    a, b = as_covers(a, b)
    if a == b:
        return Real(1)
    n = len(a.items)
    for name, cover in ("first", a), ("second", b):
        if max(map(len, cover.clusters), default=n) == n:
            fault = "a cluster of all the items" if cover.clusters else "no clusters"
            cause = f"overlapping_nmi_lfk is undefined: the {name} cover has {fault}"
            return undefined_value(undefined, cause)  # type: ignore[no-any-return]
    # Clusters of one size share a divisor. Each side's terms are weighed by the other's length.
    by_size: dict[int, Logs] = defaultdict(list)
    for side, other in zip(_conditionals(a, b), (b, a), strict=True):
        for size, logs in side:
            by_size[min(size, n - size)] += [(c * len(other.clusters), m) for c, m in logs]
    ratios = [_exactly(logs) / _exactly(_entropy(n, size)) for size, logs in by_size.items()]
    total: Real = balanced_sum(ratios)
    return 1 - total / (2 * len(a.clusters) * len(b.clusters))


def _conditionals(a: Cover, b: Cover) -> list[list[tuple[int, Logs]]]:
    """For each cluster of each cover, its size and its entropy given the other cover."""
    n = len(a.items)
    sizes_a, sizes_b = ([len(cluster) for cluster in cover.clusters] for cover in (a, b))
    matches_a: list[set[tuple[int, int]]] = [set() for _ in sizes_a]
    matches_b: list[set[tuple[int, int]]] = [set() for _ in sizes_b]
    for (i, j), both in _overlaps(a, b).items():
        if _resemble(n, sizes_a[i], sizes_b[j], both):
            matches_a[i].add((sizes_b[j], both))
            matches_b[j].add((sizes_a[i], both))
    return [
        [(size, _least_conditional(n, size, found)) for size, found in zip(*side, strict=True)]
        for side in ((sizes_a, matches_a), (sizes_b, matches_b))
    ]


def _overlaps(a: Cover, b: Cover) -> dict[tuple[int, int], int]:
    """The common items of each two clusters that could resemble each other.

    Since h is subadditive, two disjoint clusters can do so only if they hold over half the items.
    """
    n, cells = len(a.items), cell_sizes(a, b)
    large_a, large_b = (
        [i for i, cluster in enumerate(cover.clusters) if 4 * len(cluster) > n] for cover in (a, b)
    )
    work = len(large_a) * len(b.clusters) + len(large_b) * len(a.clusters)
    if work + sum(len(in_a) * len(in_b) for in_a, in_b in cells) > MAX_OVERLAPS:
        raise TooLargeError(f"overlapping NMI takes at most {MAX_OVERLAPS:,} overlaps of clusters")
    overlaps = dict.fromkeys(product(large_a, range(len(b.clusters))), 0)
    overlaps |= dict.fromkeys(product(range(len(a.clusters)), large_b), 0)
    for kinds, size in cells.items():
        for pair in product(*kinds):
            overlaps[pair] = overlaps.get(pair, 0) + size
    return overlaps


def _resemble(n: int, x: int, y: int, both: int) -> bool:
    neither, x_alone, y_alone = n - x - y + both, x - both, y - both
    lead = both + neither - x_alone - y_alone
    others = _k_log_k(x_alone) + _k_log_k(y_alone) - _k_log_k(both) - _k_log_k(neither)
    if abs(margin := lead * _k_log_k(n) // n + others) > _SLACK:
        return margin > 0
    logs = [(x_alone, x_alone), (y_alone, y_alone), (-both, both), (-neither, neither)]
    return sum_of_logs([(lead, n), *logs]) > 0


def _least_conditional(n: int, x: int, matches: Iterable[tuple[int, int]]) -> Logs:
    options = [_entropy(y, both) + _entropy(n - y, x - both) for y, both in matches]
    rough = [sum(_k_log_k(m) if c > 0 else -_k_log_k(m) for c, m in logs) for logs in options]
    limit = min(rough, default=0) + _SLACK
    near = [logs for logs, value in zip(options, rough, strict=True) if value <= limit]
    return near[0] if len(near) == 1 else min(near, key=sum_of_logs, default=_entropy(n, x))


def _entropy(n: int, size: int) -> Logs:
    return [(n, n), (-size, size), (size - n, n - size)]


def _exactly(terms: Iterable[tuple[int, int]]) -> Real:
    coefficients: Counter[int] = Counter()
    for coefficient, number in terms:
        coefficients[number] += coefficient
    return sum_of_logs((coefficient, number) for number, coefficient in coefficients.items())


@lru_cache(maxsize=1 << 17)
def _k_log_k(k: int) -> int:
    """An integer within 2 of k·log k·2**_FIXED_POINT."""
    with working_precision(_FIXED_POINT + 100):
        return int((arb(k).log() * (k << _FIXED_POINT)).lower().floor().fmpz()) if k else 0
