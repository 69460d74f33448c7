"""The omega index: agreement, beyond chance, on how many clusters each pair of items shares."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, product
from math import comb
from typing import Any, TypeAlias

import numpy as np

from exact.errors import TooLargeError
from exact.measures.registry import RAISE
from exact.numbers.fraction import Ratio
from exact.overlapping.cover import Memberships, as_covers, cell_sizes, undefined_value

MAX_SUBSETS = 3 * 10**7
MAX_LINKS = 3 * 10**9
_MEMBERSHIPS_ALWAYS_BY_SUBSETS = 4
_MOST_MEMBERSHIPS_BY_SUBSETS = 8
_LINKS_IN_THE_TIME_OF_A_SUBSET = 25
_TILE_LINKS = 1 << 21

ItemKind: TypeAlias = tuple[Memberships, Memberships, int]
Tally: TypeAlias = Counter[tuple[int, int]]
"""How many pairs of items share exactly j clusters in a and k in b, for (j, k) other than 0, 0."""


def omega_index(a: Any, b: Any, *, undefined: Any = RAISE) -> Fraction:
    """The share of pairs that are in equally many clusters of both covers, adjusted for chance.

    On partitions this is the adjusted Rand index.

    Args:
        a, b: Two covers or partitions of the same items: lists of sets, mappings from item to
            labels, sequences of labels, or Covers.
        undefined: What to return where there is no value, in place of raising UndefinedError.

    >>> omega_index([{1, 2, 3}, {3, 4}], [{1, 2}, {2, 3, 4}])
    Fraction(1, 4)
    """
    a, b = as_covers(a, b)
    pairs = comb(len(a.items), 2)
    tally = _tally([(*kinds, size) for kinds, size in cell_sizes(a, b).items()])
    tally[0, 0] = pairs - tally.total()
    in_a: Counter[int] = Counter()
    in_b: Counter[int] = Counter()
    for (j, k), count in tally.items():
        in_a[j] += count
        in_b[k] += count
    agreeing = sum(tally[j, j] for j in in_a)
    chance = sum(count * in_b[j] for j, count in in_a.items())
    if chance < pairs**2:
        return Ratio(agreeing * pairs - chance, pairs**2 - chance)
    cause = "omega_index is undefined: all pairs of items share equally many clusters"
    return Ratio(1) if a == b else undefined_value(undefined, cause)


def _tally(cells: Sequence[ItemKind]) -> Tally:
    """Cells with few memberships are counted in linear time, and the rest against each cell."""
    cells_in_a = Counter(cluster for in_a, _, _ in cells for cluster in in_a)
    cells_in_b = Counter(cluster for _, in_b, _ in cells for cluster in in_b)
    light, heavy, links, subsets = [], [], [], 0
    for cell in cells:
        in_a, in_b, _ = cell
        size = len(in_a) + len(in_b)
        if size > _MEMBERSHIPS_ALWAYS_BY_SUBSETS:
            reach = sum(map(cells_in_a.__getitem__, in_a)) + sum(map(cells_in_b.__getitem__, in_b))
            if (
                size > _MOST_MEMBERSHIPS_BY_SUBSETS
                or reach < _LINKS_IN_THE_TIME_OF_A_SUBSET << size
            ):
                heavy.append(cell)
                links.append(reach)
                continue
        light.append(cell)
        subsets += 1 << size
    if subsets > MAX_SUBSETS or sum(links) > MAX_LINKS:
        raise TooLargeError("omega_index: too many items are in many large clusters at once")
    tally = _by_subsets(light)
    if heavy:
        tally.update(_by_products(heavy, light, max(1, _TILE_LINKS // max(links))))
    return tally


def _by_subsets(cells: Sequence[ItemKind]) -> Tally:
    """A pair that shares j and k clusters lies in C(j, p)·C(k, q) choices of p and q of them."""
    most_a = max((len(cell[0]) for cell in cells), default=0)
    most_b = max((len(cell[1]) for cell in cells), default=0)
    tally: Tally = Counter()
    for p, q in product(range(most_a, -1, -1), range(most_b, -1, -1)):
        if not p + q:
            break
        within: dict[tuple[Memberships, Memberships], int] = {}
        for in_a, in_b, count in cells:
            if len(in_a) >= p and len(in_b) >= q:
                for choice in product(combinations(in_a, p), combinations(in_b, q)):
                    within[choice] = within.get(choice, 0) + count
        sharing_more = sum(comb(j, p) * comb(k, q) * count for (j, k), count in tally.items())
        tally[p, q] = sum(comb(count, 2) for count in within.values()) - sharing_more
    return tally


def _by_products(heavy: Sequence[ItemKind], light: Sequence[ItemKind], side: int) -> Tally:
    """The pairs with at least one item in a heavy cell."""
    from scipy.sparse import csr_array

    cells = [*heavy, *light]
    radix = 1 + max(len(in_b) for _, in_b, _ in heavy)
    # The clusters of a take the even columns and weigh `radix`, so a product is j·radix + k.
    columns = np.array(
        [c for in_a, in_b, _ in cells for c in [2 * x for x in in_a] + [2 * y + 1 for y in in_b]]
    )
    starts = np.cumsum([0] + [len(in_a) + len(in_b) for in_a, in_b, _ in cells])
    weighted = csr_array((np.where(columns % 2, 1, radix), columns, starts))
    members = csr_array((np.ones_like(columns), columns, starts)).T.tocsr()
    counts = np.array([count for _, _, count in cells])
    # Two heavy cells meet from both sides, so every other pair is counted twice too.
    doubled = counts * np.where(np.arange(len(cells)) < len(heavy), 1, 2)
    twice = np.zeros(radix * (1 + max(len(in_a) for in_a, _, _ in heavy)), np.int64)
    for top in range(0, len(heavy), side):
        rows = slice(top, min(top + side, len(heavy)))
        shared = weighted[rows] @ members
        pairs = np.repeat(counts[rows], np.diff(shared.indptr)) * doubled[shared.indices]
        np.add.at(twice, shared.data, pairs)
    for in_a, in_b, count in heavy:
        twice[len(in_a) * radix + len(in_b)] -= count
    codes = np.flatnonzero(twice).tolist()
    return Counter({divmod(code, radix): int(twice[code]) // 2 for code in codes})
