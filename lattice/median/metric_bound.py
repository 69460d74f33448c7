"""What the triangle inequality alone says about the cost of a consensus."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import islice
from math import ceil
from typing import Any, TypeAlias

import numpy as np

from exact.numbers.fraction import Ratio
from exact.numbers.highs import Proposal, SparseColumns
from lattice.median.arrays import Labels
from lattice.median.deadline import Deadline
from lattice.median.members import UNLABELLED, Members

Between: TypeAlias = Callable[[int, int], Any]

# Up to 100 members are all compared. Past that, each is compared with some of the others.
_PAIRS, _PAIRS_FOR_A_MEMBER = 5_000, 6


def on_shared_atoms(members: Members, distance: Callable[[Labels, Labels, Labels], Any]) -> Between:
    """The distance between two members, on the atoms that both label, given with their sizes.

    The bound holds with these if leaving items out never raises the distance. That is so of
    `hamming`, of the matching distance and of n·VI.
    """

    def between(a: int, b: int) -> Any:
        first, second = members.labels[a], members.labels[b]
        if members.complete:
            return distance(first, second, members.sizes)
        seen = (first != UNLABELLED) & (second != UNLABELLED)
        return distance(first[seen], second[seen], members.sizes[seen]) if seen.any() else 0

    return between


def metric_bound(
    weights: Sequence[int], between: Between, deadline: Deadline, rough: Between | None = None
) -> Any:
    """A lower bound on Σ w_k·d(Q, P_k), from as many d(P_k, P_l) as there is time for.

    For every Q, d(Q, P_k) + d(Q, P_l) ≥ d(P_k, P_l). So if amounts y_kl ≥ 0 take at most w_k from
    each member k, the cost is at least Σ y_kl·d(P_k, P_l). The amounts are chosen in floats, from
    `rough` distances if those are quicker, and then held to the weights in whole numbers.
    """
    count, between = len(weights), cache(between)
    # Neighbours come first, so that every member is in some pair early on.
    pairs = ((k, k + step) for step in range(1, count) for k in range(count - step))
    comparing, distances = deadline.share(0.6), {}
    for pair in islice(pairs, max(_PAIRS, _PAIRS_FOR_A_MEMBER * count)):
        if comparing.passed:
            break
        distances[pair] = rough(*pair) if rough else between(*pair)
    if not any(distances.values()):
        return 0
    halves_left, total = [2 * weight for weight in weights], 0
    for (a, b), wanted in zip(distances, _halves(weights, distances, deadline), strict=True):
        if (halves := min(wanted, halves_left[a], halves_left[b])) > 0:
            if rough and deadline.passed:
                break
            halves_left[a] -= halves
            halves_left[b] -= halves
            total += halves * between(a, b)
    return total * Ratio(1, 2)


def _halves(
    weights: Sequence[int], distances: dict[tuple[int, int], Any], deadline: Deadline
) -> list[int]:
    """Twice the best amounts, which at a vertex of this linear programme are whole."""
    shift = max(0, max(weights).bit_length() - 24)
    room = np.array([2 * weight >> shift for weight in weights], float)
    # Whole distances may be beyond the range of floats.
    scale = Fraction(1, ceil(max(distances.values())))
    costs = [
        -float(d * scale) if isinstance(d, int) else -float(d) * float(scale)
        for d in distances.values()
    ]
    ends = np.ravel(list(distances))
    matrix = SparseColumns(np.arange(0, len(ends), 2), ends, np.ones(len(ends)))
    found = Proposal(costs, matrix, 0 * room, room, time_limit=deadline.seconds_left + 0.2)
    return [round(amount) << shift for amount in found.x]
