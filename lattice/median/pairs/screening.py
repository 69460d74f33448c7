"""Finding a partition's discordant pairs without looking at all pairs.

Give each group of atoms a centre: its commonest label in each member. Let e_v be the weight of the
members in which atom v differs from its centre, and a(u, centre) that of those in which u agrees
with it. Then a_uv lies within e_v of a(u, centre), so only the atoms v with a large e_v can be
discordant with u. Where the members are noisy copies of one partition, there are few.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from exact.ranges import end_to_end
from exact.table.sparse import totals
from lattice.median.arrays import (
    Array,
    Labels,
    batches,
    heaviest,
    incidence,
    product_in_batches,
    renumber,
)
from lattice.median.deadline import Deadline, OutOfTime
from lattice.median.members import Members
from lattice.median.pairs.costs import pair_costs
from lattice.median.pairs.packing import Discord

_MOST_PAIRS_KEPT = 5_000_000


class _Suspects(NamedTuple):
    """For each of some atoms, a run of `order` with the only atoms that may be discordant."""

    atoms: Labels
    starts: Labels
    lengths: Labels
    worst_regrets: Array
    order: Labels
    joined: bool


class _Groups:
    """Groups of atoms with their centres, each sorted by falling distance from its centre."""

    def __init__(self, members: Members, groups: Labels, deadline: Deadline) -> None:
        self.members = members
        self.centres = np.empty((len(members.weights), groups.max() + 1), np.intp)
        self.errors = np.zeros(members.atoms, np.int64)
        for centre, (row, weight) in zip(self.centres, members.weighted(), strict=True):
            deadline.check()
            centre[:] = heaviest(groups, row, np.ones_like(row))
            self.errors += weight * (row != centre[groups])
        self._span = members.total_weight + 2
        keys = groups * self._span - self.errors
        self.order = np.argsort(keys, kind="stable")
        self._keys = keys[self.order]
        self.starts = np.searchsorted(groups[self.order], np.arange(groups.max() + 1))
        sizes = members.sizes[self.order]
        self._size_sums = np.append(0, np.cumsum(sizes))
        self._error_sums = np.append(0, np.cumsum(sizes * self.errors[self.order]))

    def suspects(self, atoms: Labels, groups: Labels, margins: Array, joined: bool) -> _Suspects:
        """The atoms v of each group with 2·e_v > margin. That excess bounds the pair's regret."""
        limits = groups * self._span - np.maximum(margins // 2, -1)
        starts, ends = self.starts[groups], np.searchsorted(self._keys, limits)
        if joined:
            # Each pair within a group is met once, from the later of its atoms.
            ends = np.minimum(ends, np.argsort(self.order)[atoms])
        some = ends > starts
        atoms, starts, ends, margins = atoms[some], starts[some], ends[some], margins[some]
        excess = 2 * (self._error_sums[ends] - self._error_sums[starts])
        excess -= margins * (self._size_sums[ends] - self._size_sums[starts])
        worst = excess * self.members.sizes[atoms]
        return _Suspects(atoms, starts, ends - starts, worst, self.order, joined)


def screen(members: Members, labels: Labels, deadline: Deadline) -> tuple[Discord, int]:
    """List discordant pairs while time and memory last, and bound the regret of the rest.

    The members must be complete, and the costs fit machine integers.
    Raises OutOfTime if not even the bound is ready.
    """
    # The suspects may be too many to hold, so they are found twice.
    unlisted = sum(int(s.worst_regrets.sum()) for s in _suspects(members, labels, deadline))
    nothing = np.empty(0, np.intp)
    found, kept = [Discord(nothing, nothing, nothing)], 0
    with suppress(OutOfTime):
        for suspects in _suspects(members, labels, deadline) if unlisted else ():
            for batch in batches(suspects.lengths):
                discord = _examine(members, suspects, batch, deadline)
                unlisted -= int(suspects.worst_regrets[batch].sum())
                kept += len(discord.regret)
                if kept <= _MOST_PAIRS_KEPT:
                    found.append(discord)
                else:
                    unlisted += int(discord.regret.sum())
    return Discord(*map(np.concatenate, zip(*found, strict=True))), unlisted


def _suspects(members: Members, labels: Labels, deadline: Deadline) -> Iterator[_Suspects]:
    total, atoms = members.total_weight, np.arange(members.atoms)
    # Within a block, a_uv ≥ W − e_u − e_v, so W − 2·a_uv ≤ 2·e_v − (W − 2·e_u).
    blocks = _Groups(members, labels, deadline)
    yield blocks.suspects(atoms, labels, total - 2 * blocks.errors, joined=True)

    # Across blocks, 2·a_uv − W ≤ 2·e_v − (W − 2·a(u, centre)). The sparse product leaves out
    # a(u, centre) = 0, which is safe once 2·e_v ≤ W. So an outlier becomes its own group.
    group_of, groups = labels, blocks
    while (outliers := 2 * groups.errors > total).any():
        group_of = renumber(np.where(outliers, len(atoms) + atoms, group_of))
        groups = _Groups(members, group_of, deadline)
    block_of_group = totals(group_of, labels) // np.bincount(group_of)
    weights, sets = np.array(members.weights), len(members.weights) * members.width
    left = incidence(members.sets, sets, weights)
    centres = groups.centres.T + np.arange(0, sets, members.width)
    right = incidence(centres, sets, np.ones_like(weights)).T.tocsr()
    for atom, group, agreement in product_in_batches(left, right, deadline):
        once = labels[atom] < block_of_group[group]
        yield groups.suspects(atom[once], group[once], total - 2 * agreement[once], joined=False)


def _examine(members: Members, suspects: _Suspects, batch: slice, deadline: Deadline) -> Discord:
    suspect, place = end_to_end(suspects.starts[batch], suspects.lengths[batch])
    first, second = suspects.atoms[batch][suspect], suspects.order[place]
    regrets = pair_costs(members, first, second, deadline) * (1 if suspects.joined else -1)
    discordant = regrets > 0
    return Discord(first[discordant], second[discordant], regrets[discordant])
