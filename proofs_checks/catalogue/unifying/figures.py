"""The tables and the curves of Figures 1 and 2.

The paper averages random exchanges. Here equal numbers of items move each way, which fixes the
table: 500·ε items in Figure 1, and 100·ε in Figure 2.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import TypeAlias

from exact import (
    Table,
    adjusted_rand,
    normalized_mutual_information,
    normalized_tuple_information,
    rand,
)
from exact.numbers import Exact

__all__ = ["HALF_WAY", "SCORES", "balanced", "big_small", "curve", "small_small"]

Family: TypeAlias = Callable[[int], Table]


def balanced(exchanged: int) -> Table:
    """Figure 1: two blocks of 500, each of which gives so many items to the other.

    >>> balanced(125)
    Table([[375, 125], [125, 375]])
    """
    return Table([[500 - exchanged, exchanged], [exchanged, 500 - exchanged]])


def small_small(exchanged: int) -> Table:
    """Figure 2A: blocks of 800, 100 and 100, of which the two small ones exchange items.

    >>> small_small(10)
    Table([[800, 0, 0], [0, 90, 10], [0, 10, 90]])
    """
    return Table([[800, 0, 0], [0, 100 - exchanged, exchanged], [0, exchanged, 100 - exchanged]])


def big_small(exchanged: int) -> Table:
    """Figure 2B: the same blocks, of which the big one and a small one exchange items.

    >>> big_small(10)
    Table([[790, 10, 0], [10, 90, 0], [0, 0, 100]])
    """
    return Table([[800 - exchanged, exchanged, 0], [exchanged, 100 - exchanged, 0], [0, 0, 100]])


HALF_WAY: dict[Family, int] = {balanced: 250, small_small: 50, big_small: 50}
"""The number of items exchanged each way at ε = 1/2, where the figures end."""

SCORES: dict[str, Callable[[Table], Exact]] = {
    "RI": rand,
    "ARI": adjusted_rand,
    "NMI": normalized_mutual_information,
    "I⁽²⁾": partial(normalized_tuple_information, order=2, replacement=False),
    "I⁽³⁾": partial(normalized_tuple_information, order=3, replacement=False),
    "I⁽⁴⁾": partial(normalized_tuple_information, order=4, replacement=False),
}
"""The six scores, each over its mean self-similarity. Collisions are those of distinct items, as
Section V.2 prescribes for measurement."""


@cache
def curve(family: Family, score: str) -> tuple[Exact, ...]:
    """One of `SCORES` at every number of exchanged items, from ε = 0 to ε = 1/2.

    >>> curve(balanced, "RI")[-1]
    Fraction(499, 999)
    """
    return tuple(map(SCORES[score], _tables(family)))


@cache
def _tables(family: Family) -> list[Table]:
    return [family(exchanged) for exchanged in range(HALF_WAY[family] + 1)]
