"""Search that knows a distance only by its values."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from exact import Partition
from lattice.median.arrays import Labels, heaviest, renumber
from lattice.median.deadline import Deadline
from lattice.median.distances import Distance, evaluate
from lattice.median.members import UNLABELLED, Members

_KICKS = 8
_VOTES = 3


class Incumbent:
    """The cheapest allowed partition offered so far. The first is costed whatever the time."""

    def __init__(self, members: Members, atom_of: Labels, distance: Distance, first: Labels):
        self.members, self.atom_of, self.distance = members, atom_of, distance
        self.member = cache(self._member)
        self.labels, self.cost = first, self.cost_of(self.on_items(first))

    def _member(self, k: int) -> Partition:
        """Member k, as a partition of the items that it labels."""
        row = self.members.labels[k][self.atom_of]
        return Partition.from_labels(row[row != UNLABELLED])

    def on_items(self, labels: Labels) -> Partition:
        """The partition of the items that labels of the atoms stand for."""
        return Partition.from_labels(labels[self.atom_of])

    def cost_of(self, q: Partition, below: Any = None, deadline: Deadline | None = None) -> Any:
        """The cost of q, or None as soon as it is clear that it is not below a given one."""
        cost: Any = 0
        seen = q
        for k, weight in enumerate(self.members.weights):
            if deadline:
                deadline.check()
            if not self.members.complete:
                seen = Partition.from_labels(
                    q.codes[self.members.labels[k][self.atom_of] != UNLABELLED]
                )
            cost += weight * evaluate(self.distance, seen, self.member(k))
            if below is not None and cost >= below:
                return None
        return cost

    def offer(self, labels: Labels, deadline: Deadline) -> None:
        """Keep these labels of the atoms if they are cheaper. Raises OutOfTime."""
        labels = self.members.allowed(labels)
        if (cost := self.cost_of(self.on_items(labels), self.cost, deadline)) is not None:
            self.labels, self.cost = labels, cost

    def offer_all(self, candidates: Iterable[Partition], deadline: Deadline) -> None:
        """Keep the cheapest of these partitions. Atoms must be items. Raises OutOfTime."""
        for q in candidates:
            deadline.check()
            is_allowed = max(q.labels) < self.members.max_blocks
            if is_allowed and (cost := self.cost_of(q, self.cost, deadline)) is not None:
                self.labels, self.cost = np.array(q.labels), cost


def by_vote(members: Members, labels: Labels, deadline: Deadline, rounds: int = _VOTES) -> Labels:
    """Let each block of each member vote for the block of `labels` that it overlaps most."""
    voices = (members.labels != UNLABELLED) * members.shares[:, None]
    for _ in range(rounds):
        votes = []
        for row in members.labels + 1:
            deadline.check()
            votes.append(heaviest(row, labels, members.sizes)[row])
        labels = heaviest(np.arange(members.atoms), np.array(votes), voices)
    return renumber(labels)


def local_search(best: Incumbent, bound: Any, rng: np.random.Generator, deadline: Deadline) -> None:
    """Descend from the incumbent, and from random changes to it. Raises OutOfTime."""
    labels, cost = best.labels, best.cost
    for _ in range(_KICKS):
        improved = True
        while improved and best.cost > bound:
            improved = False
            labels = renumber(labels)
            for atoms, target in _moves(best.members, labels, rng):
                moved = labels.copy()
                moved[atoms] = target
                if np.count_nonzero(np.bincount(moved)) > best.members.max_blocks:
                    continue
                if (lower := best.cost_of(best.on_items(moved), cost, deadline)) is not None:
                    labels, cost, improved = moved, lower, True
                    if cost < best.cost:
                        best.labels, best.cost = labels, cost
        if best.cost <= bound:
            return
        labels = renumber(best.labels)
        kicked = rng.integers(len(labels), size=3)
        labels[kicked] = rng.integers(labels.max() + 2, size=3)
        labels = best.members.allowed(labels)
        cost = best.cost_of(best.on_items(labels), None, deadline)


def _moves(members: Members, labels: Labels, rng: np.random.Generator) -> Iterator[tuple[Any, int]]:
    """Atoms with a block to send them to: merges if blocks are few, and each atom's own moves."""
    blocks = int(labels.max()) + 1
    if blocks**2 <= 4 * len(labels):
        yield from ((labels == a, b) for a, b in combinations(range(blocks), 2))
    for atom in rng.permutation(len(labels)).tolist():
        companions = (members.labels == members.labels[:, [atom]]).any(axis=0)
        targets = np.setdiff1d(labels[companions], labels[atom])
        yield from ((atom, target) for target in [*targets.tolist(), blocks + atom])
