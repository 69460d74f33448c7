"""How many tables of whole numbers have given margins.

The problem is #P-hard. One method serves two rows, one a few rows and one small blocks; each says
beforehand what it would cost, in steps of roughly 20 ns, and the cheapest is taken.
"""

from collections import Counter
from functools import lru_cache, partial
from math import comb, factorial, inf, log2, prod
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mpoly_ctx, fmpz

from exact.budget import charge
from exact.errors import TooLargeError
from exact.table.histogram import Histogram

MAX_STEPS = 10**8
_MAX_BLOCKS = 10**4
_STEPS_PER_MICROSECOND = 50


@lru_cache(maxsize=1 << 12)
def count_tables(rows: Histogram, columns: Histogram) -> int:
    """The number of tables with these row sums and column sums, each in a fixed order.

    >>> count_tables(Histogram.of([3, 3, 3]), Histogram.of([3, 3, 3]))
    55
    """
    if 1 in (rows.blocks, columns.blocks):
        return 1
    plans = []
    if max(rows.blocks, columns.blocks) <= _MAX_BLOCKS:
        plans.append((_cost_by_cycles(rows, columns), partial(by_cycles, rows, columns)))
        for one, other in (rows, columns), (columns, rows):
            plans.append((_cost_by_walks(one, other), partial(by_walks, one, other)))
            plans.append((_cost_of_two_rows(one, other), partial(of_two_rows, one, other)))
    cost, count = min(plans, key=lambda plan: plan[0], default=(inf, int))
    if cost > MAX_STEPS:
        raise TooLargeError(
            f"the {rows.blocks:,} × {columns.blocks:,} tables with these margins are too many to "
            "count; tables='effective_columns' estimates their number"
        )
    charge(cost // _STEPS_PER_MICROSECOND)
    return count()


def _ascending(sizes: Histogram) -> list[int]:
    return [size for size, copies in reversed(sizes.bins) for _ in range(copies)]


def of_two_rows(rows: Histogram, columns: Histogram) -> int:
    """The ways to spread the smaller row over the columns, less those that overfill some.

    >>> of_two_rows(Histogram.of([2, 2]), Histogram.of([1, 1, 2]))
    4
    """
    free = columns.blocks - 1
    signs = Counter({rows.bins[-1][0]: 1})
    for size in _ascending(columns):
        for left, sign in list(signs.items()):
            if left > size:
                signs[left - size - 1] -= sign
    return int(sum(sign * fmpz(comb(left + free, free)) for left, sign in signs.items()))


def _cost_of_two_rows(rows: Histogram, columns: Histogram) -> float:
    if rows.blocks != 2:
        return inf
    terms = min(rows.bins[-1][0], prod(copies + 1 for _, copies in columns.bins))
    cost: int = terms * columns.blocks * (10 + columns.blocks * rows.n.bit_length() // 2000)
    return cost


def by_walks(rows: Histogram, columns: Histogram) -> int:
    """Fill the columns item by item, each from the top down, counting by how full the rows are.

    The largest row takes what the others leave, and so does the largest column.

    >>> by_walks(Histogram.of([2, 2, 2]), Histogram.of([2, 2, 2]))
    21
    """
    *limits, _ = _ascending(rows)
    *sizes, last = _ascending(columns)
    ways = np.zeros(
        [limit + 1 for limit in limits], np.int64 if _bits(rows, columns) < 62 else object
    )
    ways.flat[0] = 1
    for size in sizes:
        # The ways in which the column so far has used no row below the first, the second, …
        down_to = [ways] * rows.blocks
        for _ in range(size):
            ways = down_to[0]
            for axis in range(len(limits)):
                before, ways = (slice(None),) * axis, ways.copy()
                ways[(*before, slice(1, None))] += down_to[axis + 1][(*before, slice(-1))]
                down_to[axis + 1] = ways
    filled = sum(np.ix_(*(np.arange(limit + 1) for limit in limits)))
    return int(ways[filled >= sum(limits) - last].sum())


def _bits(rows: Histogram, columns: Histogram) -> float:
    """log₂ of the ways to fill all columns but the largest, whatever the row sums."""
    free = rows.blocks - 1
    bits = [log2(comb(size + free, free)) for size, _ in columns.bins]
    total: float = sum(each * copies for each, (_, copies) in zip(bits, columns.bins, strict=True))
    return total - bits[0]


def _cost_by_walks(rows: Histogram, columns: Histogram) -> float:
    if rows.blocks > 24:
        return inf
    states = prod(limit + 1 for limit in _ascending(rows)[:-1])
    passes = (rows.blocks - 1) * (rows.n - columns.bins[0][0])
    if passes * states > 10 * MAX_STEPS or states > 10**6:
        return inf
    bits = _bits(rows, columns)
    cost: float = passes * (150 + states * (0.2 if bits < 62 else 2 + bits / 1000))
    return cost


def by_cycles(rows: Histogram, columns: Histogram) -> int:
    """The inner product of two products of complete symmetric functions, in power sums.

    A table is a double coset of two Young subgroups, so Burnside's lemma counts them by the cycle
    types that both subgroups have. No such cycle is longer than the largest block of either side.

    >>> by_cycles(Histogram.of([2, 2, 2]), Histogram.of([2, 2, 2]))
    21
    """
    longest = min(rows.bins[0][0], columns.bins[0][0])
    ring = fmpq_mpoly_ctx.get(("p", longest))
    power_sums = ring.gens()
    complete: list[Any] = [ring.constant(1)]
    for size in range(1, max(rows.bins[0][0], columns.bins[0][0]) + 1):
        terms = (p * h for p, h in zip(power_sums, reversed(complete), strict=False))
        complete.append(sum(terms, ring.constant(0)) / size)
    first, second = (
        dict(prod((complete[size] for size in _ascending(side)), start=complete[0]).terms())
        for side in (rows, columns)
    )
    centraliser = lru_cache(None)(lambda length, k: fmpz(length**k * factorial(k)))
    total = fmpq(0)
    for cycles in first.keys() & second.keys():
        order = prod(centraliser(length, int(k)) for length, k in enumerate(cycles, 1) if k)
        total += first[cycles] * order * second[cycles]
    return int(total.p)


def _cost_by_cycles(rows: Histogram, columns: Histogram) -> float:
    n, (longest, largest) = rows.n, sorted((rows.bins[0][0], columns.bins[0][0]))
    if n > _MAX_BLOCKS or longest > 60:
        return inf
    # The cycle types of each number of items. A product has at most those of all N.
    types = [1] * (n + 1)
    for length in range(2, longest + 1):
        for items in range(length, n + 1):
            types[items] += types[items - length]
        if types[n] > MAX_STEPS:
            return inf
    products = sum(side.sum(lambda size: types[size]) for side in (rows, columns))
    words = 1 + n * n.bit_length() // 640
    cost: int = types[n] * (100 * longest + (products + largest) * words // 4 + 20 * words**2)
    return 3000 + cost
