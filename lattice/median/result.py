"""What a search for a consensus or a clique partition returns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from exact import Partition
from exact.labels.encoding import Encoded, encode
from exact.numbers import Exact
from lattice.median.agreement import firmness
from lattice.median.deadline import Deadline
from lattice.median.members import Members, Solution

__all__ = ["CliquePartition", "Consensus"]

Stopped: TypeAlias = Literal["optimal", "stalled", "time_limit", "interrupted"]


def why_stopped(found: Solution, deadline: Deadline) -> tuple[Stopped, str]:
    """Why a search ended with this solution, as a word and as a phrase."""
    if found.bound == found.cost:
        return "optimal", "the bound proves that no partition is better"
    if found.obstacle:
        return "stalled", f"the search found nothing better for long, and {found.obstacle}"
    if deadline.stop and deadline.stop():
        return "interrupted", "it was told to stop"
    return "time_limit", "the time limit was reached"


class _Found:
    partition: Partition
    ids: Sequence[Hashable] | None

    @property
    def labels(self) -> tuple[int, ...]:
        """The block of each item, in the order of `ids`, numbered from 0 as they first appear."""
        return self.partition.labels

    @property
    def blocks(self) -> list[set[Hashable]]:
        """The blocks as sets of ids, or of positions from 0 if the items have no ids."""
        ids = range(self.partition.n) if self.ids is None else self.ids
        return [{ids[item - 1] for item in block} for block in self.partition.blocks]

    def _encoded(self) -> Encoded:
        """So a result serves as a clustering, and is matched by item where it has ids."""
        return encode(self.partition if self.ids is None else self.blocks)


@dataclass(frozen=True)
class Consensus(_Found):
    """The best partition found, its exact cost, and a proven bound on the cost of any other.

    Attributes:
        partition: The best one found.
        cost: The weighted sum of the distances to the members.
        lower_bound: No partition costs less.
        ids: The item at each position of `partition`, if the members name their items.
        members: The number of members that were read, those with no weight included.
        items: The number of items that were read.
        stopped, reason: Why the search ended, as a word and as a phrase.

    >>> from lattice import consensus
    >>> result = consensus([[{"a", "b"}, {"c"}], {"a": 1, "b": 1, "c": 1}], weights=[2, 1])
    >>> result.cost, result.gap, result.optimal, sorted(map(sorted, result.blocks))
    (2, 0, True, [['a', 'b'], ['c']])
    >>> result.members, result.items, result.stopped
    (2, 3, 'optimal')
    """

    partition: Partition
    cost: Exact
    lower_bound: Exact
    ids: Sequence[Hashable] | None = field(repr=False)
    members: int
    items: int
    stopped: Stopped
    reason: str = field(repr=False)
    _given: Members = field(repr=False, compare=False)

    @property
    def optimal(self) -> bool:
        """Whether the bound equals the cost, which proves that no partition is better."""
        return bool(self.lower_bound == self.cost)

    @property
    def gap(self) -> Exact:
        """The most by which another partition could be cheaper."""
        return self.cost - self.lower_bound

    @cached_property
    def firmness(self) -> tuple[Fraction, ...]:
        """How firmly each item belongs, from 0 to 1.

        Of the companions that the consensus or a member gives the item, it is the share that both
        give, with both counts summed over the members by weight. It is 1 when all agree on them.

        >>> from lattice import consensus
        >>> print(*consensus([[0, 0, 1, 1], [0, 0, 1, 1], [0, 0, 0, 1]]).firmness)
        3/4 3/4 2/5 2/3
        """
        return firmness(self._given, np.array(self.labels))


@dataclass(frozen=True)
class CliquePartition(_Found):
    """The best partition found, its exact value, and a proven bound on the value of any other.

    Attributes:
        partition: The best one found.
        value: The sum of the weights of the pairs within blocks, each pair once.
        upper_bound: No partition has a greater value.
        ids: The index of the weights, if they are a DataFrame.
        stopped, reason: Why the search ended, as a word and as a phrase.

    >>> from lattice import clique_partition
    >>> best = clique_partition([[0, 1, 1], [1, 0, -3], [1, -3, 0]], max_blocks=1)
    >>> best.blocks, best.value, best.gap, best.stopped
    ([{0, 1, 2}], -1, 0, 'optimal')
    """

    partition: Partition
    value: int | Fraction
    upper_bound: int | Fraction
    ids: Sequence[Hashable] | None = field(repr=False)
    stopped: Stopped
    reason: str = field(repr=False)

    @property
    def optimal(self) -> bool:
        """Whether the bound equals the value, which proves that no partition is better."""
        return self.upper_bound == self.value

    @property
    def gap(self) -> int | Fraction:
        """The most by which another partition could be better."""
        return self.upper_bound - self.value
