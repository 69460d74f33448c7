"""Leaving a local optimum: by a change that some member suggests, or by starting afresh."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple, Protocol

import numpy as np

from lattice.median.arrays import Labels, heaviest
from lattice.median.deadline import Deadline
from lattice.median.members import Members
from lattice.median.search.cells import Overlaps

# The search has stalled after so many tries in vain, or fewer if they took so much work.
_MOST_IDLE_TRIES = 150
_IDLE_TRIES_FOR_A_BLOCK = 8
_FEWEST_IDLE_TRIES = 25
_MOST_IDLE_WORK = 150_000_000
_FIRST_STARTS = 4
_TRIES_BETWEEN_STARTS = 6
_MEMBERS_SAMPLED = 50


class Point(NamedTuple):
    """A partition, and its cost in floats, up to a constant and a factor."""

    cost: float
    cells: Overlaps
    partners: Labels | None = None
    """Under the matching distance, the block that each of the members' blocks is matched to."""


class Landscape(Protocol):
    """How to go downhill under one distance."""

    members: Members
    rng: np.random.Generator
    tolerance: float
    """Costs that differ by less count as equal."""
    work: int
    """Roughly how many labels have been looked at so far."""

    def descend(self, labels: Labels, near: Point | None, deadline: Deadline) -> Point:
        """A descent, which can be quicker if the labels are those `near`, with some changed."""

    def polish(self, point: Point, deadline: Deadline) -> Point:
        """A local optimum that costs no more than a point that `descend` gave."""


def begin(
    landscape_of: Callable[[Members], Landscape],
    members: Members,
    rng: np.random.Generator,
    deadline: Deadline,
) -> Labels:
    """A partition to start from: a member, or if they are many, a consensus of a sample of them."""
    if len(members.weights) < 5 * _MEMBERS_SAMPLED or deadline.passed:
        return members.heaviest
    rows = rng.choice(members.labels, _MEMBERS_SAMPLED, p=members.shares)
    sample = Members(rows, (1,) * len(rows), members.sizes, members.max_blocks)
    search = Search(landscape_of(sample), members.heaviest, deadline)
    search.run(deadline.share(0.2), deadline, _FIRST_STARTS - 1)
    return search.labels


class Search:
    """An iterated local search, which can be paused. `labels` is the best partition so far."""

    def __init__(self, landscape: Landscape, start: Labels, deadline: Deadline) -> None:
        self.landscape, self.members, self.rng = landscape, landscape.members, landscape.rng
        self._tries = self._idle = 0
        self._keep(landscape.descend(self.members.allowed(start), None, deadline), deadline)

    @property
    def labels(self) -> Labels:
        return self.best.cells.labels

    @property
    def stalled(self) -> bool:
        spent = self.landscape.work - self._work_at_best > _MOST_IDLE_WORK
        more = 0 if spent else _IDLE_TRIES_FOR_A_BLOCK * len(self.best.cells.block_sizes)
        return self._idle >= min(_FEWEST_IDLE_TRIES + more, _MOST_IDLE_TRIES)

    def run(self, pause: Deadline, deadline: Deadline, most_tries: float = inf) -> None:
        """Search until stalled. No try starts after `pause`, and none outlasts `deadline`."""
        while not self.stalled and self._tries < most_tries and not pause.passed:
            self._tries, self._idle = self._tries + 1, self._idle + 1
            if self._tries <= _FIRST_STARTS or self._tries % _TRIES_BETWEEN_STARTS == 0:
                found = self.landscape.descend(self._fresh_start(), None, deadline)
            else:
                found = self.landscape.descend(self._changed(), self.best, deadline)
            if found.cost < self.best.cost - 10 * self.landscape.tolerance:
                self._keep(found, deadline)
            elif self._tries == _FIRST_STARTS:
                self._keep(self.best, deadline)

    def _keep(self, point: Point, deadline: Deadline) -> None:
        # Polishing waits for the best of the first starts.
        is_early = self._tries < _FIRST_STARTS
        self.best: Point = point if is_early else self.landscape.polish(point, deadline)
        self._idle, self._work_at_best = 0, self.landscape.work

    def _member(self) -> Labels:
        """A random member, in which the unlabelled atoms are one more block."""
        labels: Labels = self.members.labels[self.rng.integers(len(self.members.weights))] + 1
        return labels

    def _fresh_start(self) -> Labels:
        # No chain of improving merges need lead to the single block, which noise favours.
        if self._tries == _FIRST_STARTS:
            return np.zeros(self.members.atoms, np.intp)
        return self.members.allowed(self._member())

    def _changed(self) -> Labels:
        """The best partition, changed as a random member suggests."""
        labels, member = self.labels.copy(), self._member()
        change = self.rng.choice(3, p=(0.5, 0.35, 0.15))
        (self._change_a_block, self._shift_a_border, self._change_all_over)[change](labels, member)
        if len(np.unique(labels)) > self.members.max_blocks:
            return self.members.allowed(labels)
        return labels

    def _change_a_block(self, labels: Labels, member: Labels) -> None:
        """Split, merge, dissolve or redraw the block of a random atom."""
        rng, new = self.rng, labels.max() + 1
        atom = rng.integers(len(labels))
        if rng.integers(2):
            atom = rng.choice(np.flatnonzero(labels == rng.integers(new)))
        block, mates = labels == labels[atom], member == member[atom]
        outside = np.flatnonzero(mates & ~block)
        neighbour = labels[rng.choice(outside)] if len(outside) else rng.integers(new)
        match rng.integers(6):
            case 0:
                labels[mates] = new
            case 1:
                labels[mates] = labels[atom]
            case 2:
                labels[mates & block] = new
            case 3:
                labels[block] = neighbour
            case 4:
                labels[block] = (labels[atom] + rng.integers(1, max(2, new), block.sum())) % new
            case _:
                both = block | (labels == neighbour)
                labels[both] = new + member[both]

    def _shift_a_border(self, labels: Labels, member: Labels) -> None:
        """Move an atom to where most of its mates are, and with it the atoms most like it."""
        rng, rows = self.rng, self.members.labels
        elsewhere = heaviest(member, labels, self.members.sizes)[member]
        if len(misplaced := np.flatnonzero(elsewhere != labels)):
            atom, rows = rng.choice(misplaced), rows[rng.integers(len(rows), size=_MEMBERS_SAMPLED)]
            block = np.flatnonzero(labels == labels[atom])
            unlike = np.count_nonzero(rows[:, block] != rows[:, [atom]], axis=0)
            count = 1 + int(len(block) ** rng.uniform(0.1, 0.8))
            labels[block[np.argsort(unlike)[:count]]] = elsewhere[atom]

    def _change_all_over(self, labels: Labels, member: Labels) -> None:
        """Add the member's blocks that none here resembles, or merge those that resemble one."""
        sizes = self.members.sizes
        theirs = heaviest(labels, member, sizes)
        if self.rng.integers(2):
            missing = theirs[heaviest(member, labels, sizes)[member]] != member
            labels[missing] = labels.max() + 1 + member[missing]
        else:
            labels[:] = heaviest(theirs[labels], labels, sizes)[theirs[labels]]
