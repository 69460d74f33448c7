"""d₁ and d₂ between two weighted means of partitions, without the matrix over all pairs."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact import shared_pairs
from exact.numbers.fraction import Ratio
from lattice.fuzzy.decomposition import Mixture

# Sorting one item costs about as much as comparing this many pairs in one member.
_PAIRS_PER_SORTED_ITEM = 128


def gaps_between_means(x: Mixture, y: Mixture, power: int) -> Fraction:
    """Σ |xᵢⱼ − yᵢⱼ|^power over all pairs, for power 1 or 2."""
    scale = lcm(*(share.denominator for share in (*x.values(), *y.values())))
    amounts = Counter({p: int(share * scale) for p, share in x.items()})
    amounts.subtract({p: int(share * scale) for p, share in y.items()})
    if power == 2:
        terms = [(np.array(p.labels), amount) for p, amount in amounts.items() if amount]
        total = sum(
            (1 if k == 0 else 2) * a * b * shared_pairs(p, q)
            for start, (p, a) in enumerate(terms)
            for k, (q, b) in enumerate(terms[start:])
        )
        return Ratio(total, scale**2)
    labels = np.array([p.labels for p in amounts], np.int32)
    n = labels.shape[1]
    if _PAIRS_PER_SORTED_ITEM << len(amounts) < n * len(amounts):
        return Ratio(_gaps_by_pattern(labels, list(amounts.values())), scale)
    signed = np.array(list(amounts.values()), np.int64 if scale * n < 2**62 else object)
    rows = (signed @ (labels[:, i + 1 :] == labels[:, [i]]) for i in range(n - 1))
    return Ratio(sum(int(np.abs(gaps).sum()) for gaps in rows), scale)


def _gaps_by_pattern(labels: NDArray[Any], amounts: list[int]) -> int:
    """A pair's gap depends only on which members join it, so count the pairs of each pattern."""
    pairs = list(_pairs_in_meets(np.zeros(labels.shape[1], np.int64), labels))
    # Inclusion and exclusion turn "joined by at least these members" into "by exactly these".
    for member in range(len(amounts)):
        for pattern in range(len(pairs)):
            if not pattern >> member & 1:
                pairs[pattern] -= pairs[pattern | 1 << member]
    gaps = [0]
    for amount in amounts:
        gaps += [gap + amount for gap in gaps]
    return sum(abs(gap) * count for gap, count in zip(gaps, pairs, strict=True))


def _pairs_in_meets(codes: NDArray[Any], members: NDArray[Any]) -> Iterator[int]:
    """The pairs in the meet of `codes` with each subset of the members, the first as bit 0."""
    if not len(members):
        sizes = np.bincount(codes)
        yield int(sizes @ (sizes - 1)) // 2
        return
    yield from _pairs_in_meets(codes, members[:-1])
    finer = np.unique(codes * (len(codes) + 1) + members[-1], return_inverse=True)[1]
    yield from _pairs_in_meets(finer, members[:-1])
