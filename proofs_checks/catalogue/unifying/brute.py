"""The paper's sampling experiments, carried out in full, to set the printed formulas against."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement, product
from math import factorial, prod
from typing import Any, TypeAlias

from exact import Table
from exact.table.enumeration import Shape
from proofs_checks.catalogue.enumerations import shuffles

Law: TypeAlias = list[tuple[Any, Any]]
"""Outcomes with their chances."""

MOST_SHUFFLED = 8
"""The largest n at which going through every shuffle takes seconds."""


def cell_of_each_item(table: Table) -> list[tuple[int, int]]:
    """The two labels of every item."""
    return [(i, j) for i, j, count in table.entries() for _ in range(count)]


@lru_cache(maxsize=512)
def sorted_pairs(table: Table) -> tuple[int, int, int, int]:
    """How many pairs both partitions join, only the first, only the second, and neither."""
    pairs = combinations(cell_of_each_item(table), 2)
    kinds = Counter((i == k, j == m) for (i, j), (k, m) in pairs)
    return kinds[True, True], kinds[True, False], kinds[False, True], kinds[False, False]


def share_of_collisions(labels: Sequence[Hashable], k: int, *, replacement: bool) -> Fraction:
    """Of all the ways to draw k items, the share in which they have one label."""
    draws = product(labels, repeat=k) if replacement else combinations(labels, k)
    collisions = [draw.count(draw[0]) == k for draw in draws]
    return Fraction(sum(collisions), len(collisions))


@cache
def permuted(a: Shape, b: Shape) -> Law:
    """The table of two partitions of these shapes, when the items of one are shuffled.

    One table stands for all that have the same counts in any places, which is enough for
    functions of the three lists of sizes.
    """
    ways: Counter[Shape] = Counter()
    examples = {}
    for items, copies in shuffles(a, b).items():
        counts = tuple(sorted(Counter(items).values()))
        ways[counts] += copies
        examples[counts] = zip(*items, strict=True)
    return [
        (Table.from_labels(*examples[counts]), Fraction(copies, ways.total()))
        for counts, copies in ways.items()
    ]


def samples(shares: Sequence[Any], size: int) -> Law:
    """The labels of so many items that are drawn independently. The shares may be symbols."""
    law: Law = []
    for labels in combinations_with_replacement(range(len(shares)), size):
        orders = factorial(size) // prod(map(factorial, Counter(labels).values()))
        law.append((labels, orders * prod(shares[label] for label in labels)))
    return law


def mean(law: Law, statistic: Callable[[Any], Any]) -> Any:
    """The expected value of a statistic."""
    return sum(chance * statistic(outcome) for outcome, chance in law)
