"""`consensus`, which checks its input and picks the solver for the distance."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from time import monotonic
from typing import Any

import numpy as np

from exact import Partition, hamming
from lattice.median.arguments import read_max_blocks, read_members, read_weights
from lattice.median.deadline import deadline_for
from lattice.median.distances import (
    METRICS,
    MULTIPLES_OF_HAMMING,
    Distance,
    as_distance,
    metric_name,
    refuse_similarity,
    scale_on,
)
from lattice.median.general import THROUGH_THE_JOIN, solve_by_value, solve_matching, solve_variation
from lattice.median.members import UNLABELLED, weigh
from lattice.median.pairs.solve import solve_hamming
from lattice.median.result import Consensus, why_stopped
from lattice.median.unlabelled import refuse_unlabelled

__all__ = ["consensus"]


def consensus(
    partitions: Any,
    distance: str | Distance = hamming,
    *,
    weights: Iterable[Any] | None = None,
    max_blocks: int | None = None,
    time_limit: float | None = None,
    seed: int = 0,
    noise: Any = None,
    partial: bool = False,
    ignore: Any = None,
    stop: Callable[[], bool] | None = None,
) -> Consensus:
    """The partition Q with the least Σ weight·distance(Q, member), and a proven lower bound.

    The members, `partitions`, are clusterings in any form that a measure takes, or the columns of a
    DataFrame. `distance` is a measure, its name, or a function of two Partitions whose values are
    exact and not negative. `weights` has an exact number for each member. With `max_blocks`, only
    partitions with at most so many blocks count, for the bound too.

    An item with the label `noise` is a block of its own. A member leaves an item unlabelled by
    giving it the label `ignore` or, with `partial`, by a missing value or by lacking it. Each
    member is compared with Q on the items that it labels.

    After `time_limit` seconds, or once `stop()` is true, the best partition so far is returned.
    The default is 30 seconds, and no limit up to 10 items; `math.inf` lifts it. `seed` seeds the
    search.

    >>> from exact import Partition
    >>> members = [Partition.parse(text) for text in ("123|4", "12|34", "124|3")]
    >>> result = consensus(members)
    >>> print(result.partition, result.cost, result.lower_bound, result.optimal)
    12|3|4 5 5 True
    >>> print(consensus(members, "rank_distance").partition)
    1234
    """
    started, most = monotonic(), read_max_blocks(max_blocks)
    function, rng = as_distance(distance), np.random.default_rng(seed)
    labels, ids = read_members(partitions, noise, partial, ignore)
    shares, name = read_weights(weights, partitions, len(labels)), metric_name(function)
    given, unit = weigh(labels, shares, most)
    refuse_unlabelled(given.labels, ids)
    members, deadline = given, deadline_for(given.items, started, time_limit, stop)
    if given.complete:
        unit *= scale_on(name, given.items)
    else:
        counts = (labels != UNLABELLED).sum(axis=1).tolist()
        scaled = [share * scale_on(name, n) for share, n in zip(shares, counts, strict=True)]
        members, unit = weigh(labels, scaled, most)

    if name in METRICS and (members.complete or name not in THROUGH_THE_JOIN):
        # Each solver proves that some optimum keeps the blocks of the members' meet whole.
        members, atom_of = members.merged()
    else:
        refuse_similarity(function, Partition.from_labels(members.labels[0]))
        atom_of = np.arange(members.items)
    if name in MULTIPLES_OF_HAMMING:
        found = solve_hamming(members, rng, deadline)
    elif name == "variation_of_information":
        found = solve_variation(members, rng, deadline)
    elif name == "matching_distance":
        found = solve_matching(members, rng, deadline)
    else:
        found = solve_by_value(members, atom_of, function, rng, deadline)
    scale: int | Fraction = int(unit) if unit.denominator == 1 else unit
    partition = Partition.from_labels(found.labels[atom_of])
    costs = found.cost * scale, found.bound * scale
    return Consensus(
        partition, *costs, ids, len(labels), given.items, *why_stopped(found, deadline), given
    )
