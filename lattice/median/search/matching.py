"""Descent under the matching distance.

With each member's blocks matched to ours, an atom is best off in the block that most weight votes
for. Matching and voting take turns. A move can also pay only because it changes some matchings,
so at the end every move is priced with the matchings that would follow it.
"""

from contextlib import suppress
from operator import mul
from typing import Any

import numpy as np

from exact.measures.assignment import heaviest_edges
from exact.measures.assignment.graph import Graph
from exact.ranges import distinct
from exact.table.sparse import totals
from lattice.median.arrays import (
    Array,
    Labels,
    heaviest,
    incidence,
    renumber,
    sparse_totals,
)
from lattice.median.deadline import NEVER, Deadline, OutOfTime
from lattice.median.members import Members
from lattice.median.search.cells import Overlaps, tabulate
from lattice.median.search.restarts import Point

_LARGEST_TABLES = 2**24
_MOST_PRICING_STEPS = 2**28


def matching_between(a: Labels, b: Labels, sizes: Labels) -> int:
    """The matching distance between two labellings of atoms of these sizes."""
    height, width = int(a.max()) + 1, int(b.max()) + 1
    if height * width > 64 * len(sizes) + 10_000:
        cells, counts = sparse_totals(a * width + b, sizes)
        return int(sizes.sum() - counts[_sparse_assignment(*np.divmod(cells, width), counts)].sum())
    table = np.bincount(a * width + b, sizes, height * width).reshape(height, width)
    return int(sizes.sum()) - int(table[_assignment(table)].sum())


def _assignments(tables: Array, deadline: Deadline) -> Labels:
    """For each of some tables, the column of each row in a heaviest matching, or −1.

    scipy only adds and compares the counts, which are whole, so nothing is rounded.
    """
    each, partners = np.arange(len(tables))[:, None], np.full(tables.shape[:2], -1)
    # If the columns all like different rows best, or the rows different columns, that is it.
    rows, columns = tables.argmax(axis=1), tables.argmax(axis=2)
    by_column = _all_differ(rows)
    partners[each[by_column], rows[by_column]] = np.arange(tables.shape[2])
    columns = np.where(tables.any(axis=2), columns, -1 - np.arange(tables.shape[1]))
    by_row = _all_differ(columns)
    partners[by_row] = np.maximum(columns[by_row], -1)
    for k in np.flatnonzero(~by_column & ~by_row).tolist():
        if tables[k].size > 10_000:
            deadline.check()
        some_rows, their_columns = _assignment(tables[k])
        partners[k, some_rows] = their_columns
    return partners


def _all_differ(rows: Labels) -> Array:
    return np.asarray(np.diff(np.sort(rows)).all(axis=1))


def _assignment(table: Array) -> tuple[Labels, Labels]:
    import scipy.optimize

    rows, columns = scipy.optimize.linear_sum_assignment(table, True)
    return rows, columns


def _sparse_assignment(rows: Labels, columns: Labels, counts: Labels) -> Any:
    """Which of a table's non-zero cells are in a heaviest matching, where there are many labels."""
    numbered = renumber(rows), renumber(columns)
    return heaviest_edges(Graph(*numbered, counts, *(int(side.max()) + 1 for side in numbered)))


class Matchings:
    """Moves atoms to where the members' matched blocks have them."""

    tolerance = 1e-9

    def __init__(self, members: Members, rng: np.random.Generator) -> None:
        self.members, self.rng, self.work = members, rng, 0
        self._voters = incidence(members.sets, len(members.weights) * members.width, members.shares)

    def exact_cost(self, point: Point) -> int:
        """The weighted sum of the distances to the members."""
        _, cells, partners = point
        assert partners is not None
        member, label = np.divmod(cells.sets, self.members.width)
        astray = (partners[cells.sets] != cells.blocks) & (label < self.members.width - 1)
        return int(
            sum(map(mul, self.members.weights, totals(member, cells.counts * astray).tolist()))
        )

    def descend(self, labels: Labels, near: Point | None, deadline: Deadline) -> Point:
        """Match and vote in turns, for as long as that pays."""
        point = Point(np.inf, self._cells(labels, near))
        with suppress(OutOfTime):
            # The first partition is costed whatever the time, since it may be the answer.
            point = self._matched(point.cells, deadline if self.work else NEVER)
            point = self._by_votes(point, near, deadline)
        return point

    def _by_votes(self, point: Point, near: Point | None, deadline: Deadline) -> Point:
        with suppress(OutOfTime):
            while near is None or abs(point.cost - near.cost) > self.tolerance:
                deadline.check()
                if np.array_equal(labels := self._vote(point), point.cells.labels):
                    break
                voted = self._matched(self._cells(labels, point), deadline)
                if voted.cost > point.cost - self.tolerance:
                    break
                point = voted
        return point

    def polish(self, point: Point, deadline: Deadline) -> Point:
        """A partition that no move of an atom improves, unless time or the tables are too much."""
        with suppress(OutOfTime):
            while (gains := self._gains(point.cells, deadline)) is not None:
                best, targets = gains.max(axis=1), gains.argmax(axis=1)
                for movers in best > self.tolerance, np.arange(len(best)) == best.argmax():
                    if best.max() <= self.tolerance:
                        return point
                    labels = np.where(movers, targets, point.cells.labels)
                    moved = self._matched(self._cells(labels, point), deadline)
                    if moved.cost < point.cost:
                        point = moved
                        break
                else:
                    break
                point = self._by_votes(point, None, deadline)
        return point

    def _cells(self, labels: Labels, near: Point | None) -> Overlaps:
        return tabulate(self.members.sets, self.members.sizes, labels, near and near.cells)

    def _tables(self, cells: Overlaps, height: int, width: int) -> Array:
        """For each member, its blocks against ours, padded with zeros."""
        tables = np.zeros((len(self.members.weights), height, width))
        member, label = np.divmod(cells.sets, self.members.width)
        tables[member, label, cells.blocks] = cells.counts * (label < self.members.width - 1)
        return tables

    def _matched(self, cells: Overlaps, deadline: Deadline) -> Point:
        """The point with these cells. A member's block that is left over has the partner −1."""
        deadline.check()
        members, blocks = self.members, len(cells.block_sizes)
        self.work += members.sets.size + 1000 * len(members.weights)
        partners = np.full((len(members.weights), members.width), -1)
        if partners.size * blocks <= _LARGEST_TABLES:
            partners = _assignments(self._tables(cells, members.width, blocks), deadline)
            partners[:, -1] = -1
        else:
            for k, partner in enumerate(partners):
                deadline.check()
                # The member's last set holds the atoms that it leaves unlabelled.
                first = k * members.width
                own = slice(*np.searchsorted(cells.sets, [first, first + members.width - 1]))
                rows, columns = cells.sets[own] - first, cells.blocks[own]
                chosen = _sparse_assignment(rows, columns, cells.counts[own])
                partner[rows[chosen]] = columns[chosen]
        kept = partners.ravel()[cells.sets] == cells.blocks
        shares = members.shares[cells.sets[kept] // members.width]
        return Point(-float(shares @ cells.counts[kept]), cells, partners.ravel())

    def _vote(self, point: Point) -> Labels:
        from scipy.sparse import csr_array

        labels, partners = point.cells.labels, point.partners
        assert partners is not None
        matched, atoms = partners >= 0, np.arange(len(labels))
        ballots = np.ones(matched.sum()), partners[matched], np.append(0, matched.cumsum())
        votes = (self._voters @ csr_array(ballots, (len(partners), labels.max() + 1))).tocoo()
        # Each atom has a trifle of a vote for its own block, which settles ties.
        amounts = np.append(votes.data, np.full(len(labels), 1e-12))
        return heaviest(np.append(votes.row, atoms), np.append(votes.col, labels), amounts)

    def _gains(self, cells: Overlaps, deadline: Deadline) -> Array | None:
        """What each atom gains by going to each block, or a new one, once all is matched anew."""
        deadline.check()
        members, blocks = self.members, len(cells.block_sizes)
        side, targets = max(blocks + 1, members.width), min(blocks + 1, members.max_blocks)
        steps = len(members.weights) * side**2 * max(side, 16)
        if max(steps, 8 * members.atoms * targets) > _MOST_PRICING_STEPS:
            return None
        self.work += members.sets.size + steps // 4
        losses = _losses(self._tables(cells, side, side), deadline)[:, : members.width]
        losses = losses.reshape(-1, side)
        # A member sees no difference between atoms of one size in one of its cells.
        sizes, rank = distinct(members.sizes)
        kinds, columns = distinct(
            members.sets + (len(losses) * (rank * side + cells.labels))[:, None]
        )
        if 8 * len(kinds) * side > _MOST_PRICING_STEPS:
            return None
        rest, sets = np.divmod(kinds, len(losses))
        size, home = sizes[rest // side], (np.arange(len(kinds)), rest % side)
        # Its block is then matched to the atom's new block, to the old one, or to a third.
        losses = losses[sets]
        arriving = size[:, None] - losses[:, :targets]
        losses[home] += size
        changes = np.maximum(arriving, -losses.min(axis=1, keepdims=True))
        changes[sets % members.width == members.width - 1] = 0
        gains: Array = incidence(columns, len(kinds), members.shares) @ changes
        gains[np.arange(members.atoms), cells.labels] = 0
        return gains


def _losses(tables: Array, deadline: Deadline) -> Array:
    """For square tables, how much lighter the best matching is if it has to use each cell."""
    deadline.check()
    partners = np.array([_assignment(table)[1] for table in tables])[:, None]
    # Row i takes the column of row j, which takes another's, and so on until one takes i's.
    ordered = np.take_along_axis(tables, partners, axis=2)
    taking = np.diagonal(ordered, axis1=1, axis2=2)[:, :, None] - ordered
    paths = taking.copy()
    for via in range(tables.shape[1]):
        deadline.check()
        np.minimum(paths, paths[:, :, via, None] + paths[:, None, via], out=paths)
    losses = np.empty_like(tables)
    np.put_along_axis(losses, partners, taking + paths.transpose(0, 2, 1), axis=2)
    return losses
