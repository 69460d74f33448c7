"""The function D_I of "Weighted paths between partitions"."""

from itertools import combinations
from typing import Any

from exact import Partition, hamming
from exact.labels.encoding import encode
from exact.numbers import Exact
from exact.numbers.fraction import Ratio
from lattice.median.arguments import aligned, encode_members
from lattice.median.distances import Distance, as_distance, evaluate, refuse_similarity

__all__ = ["consensus_detour"]


def consensus_detour(q: Any, partitions: Any, distance: str | Distance = hamming) -> Exact:
    """D_I(Q): the detours through Q between every two of the m members, summed, over m − 1.

    It is the cost of Q less a constant, so it is least exactly at a consensus.

    Args:
        q: The candidate Q.
        partitions: The members.
        distance: A measure, its name, or a function of two Partitions, as in `consensus`.

    >>> from exact import Partition
    >>> members = [Partition.parse(text) for text in ("123", "12|3", "13|2")]
    >>> consensus_detour(Partition.top(3), members), consensus_detour(Partition.bottom(3), members)
    (Fraction(1, 1), Fraction(2, 1))
    """
    function = as_distance(distance)
    rows, _ = aligned([encode(q), *encode_members(partitions)])
    via, *members = map(Partition.from_labels, rows)
    if len(members) < 2:
        raise ValueError("a detour needs at least two members")
    refuse_similarity(function, via)
    cost = sum(evaluate(function, via, member) for member in members)
    direct = sum(evaluate(function, a, b) for a, b in combinations(members, 2))
    return cost - direct * Ratio(1, len(members) - 1)
