"""Descent under a distance that is a sum over cells and margins.

With f(x) = x·log x for the variation of information and x²/2 for `hamming`, a partition costs a
constant plus Σ w_k·(Σ f(|B|) − 2·Σ f(|B ∩ A|)), over its blocks B and each member's blocks A. A
member that leaves items out counts in |B| only those that it labels, which is one more cell. So
the price of every move of every atom is one product of matrices, and many atoms move at once.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from exact.ranges import distinct, end_to_end
from lattice.median.arrays import (
    Array,
    Labels,
    batches,
    incidence,
    product_in_batches,
    renumber,
)
from lattice.median.deadline import Deadline, OutOfTime
from lattice.median.members import UNLABELLED, Members
from lattice.median.search.cells import Overlaps, tabulate
from lattice.median.search.restarts import Point

_MOVING_SHARES = (1, 0.5, 0.15)
_ALWAYS_DENSE, _LARGEST_DENSE_TABLE = 10_000, 2**23


def entropy_term(counts: Array) -> Array:
    """f for the variation of information."""
    terms: Array = counts * np.log(np.maximum(counts, 1))
    return terms


def pair_term(counts: Array) -> Array:
    """f for `hamming`."""
    return counts * (counts / 2)


class _Units(NamedTuple):
    """Groups of atoms that move as one. A part is a number of items within one set."""

    of_atom: Labels
    sizes: Labels
    parts: Any
    """A sparse matrix with a 1 for each part that a unit has."""
    part_sets: Labels
    part_counts: Labels


class Sums:
    """Moves atoms, merges blocks, and moves or splits off their overlaps with a member."""

    def __init__(
        self, members: Members, term: Callable[[Array], Array], rng: np.random.Generator
    ) -> None:
        self.members, self.rng, self.work = members, rng, 0
        self._settled: Point | None = None
        self._f = term(np.arange(2 * members.items + 1))
        self.tolerance = 1e-13 * (1 + self._f[members.items])
        factors = np.outer(members.shares, [-2] * (members.width - 1) + [0]).ravel()
        self._sets, self._margin = members.sets, 1
        if not members.complete:
            unlabelled = members.labels.T == UNLABELLED
            domains = len(factors) + 2 * np.arange(len(members.weights)) + unlabelled
            self._sets, self._margin = np.hstack([members.sets, domains]), 0
            factors = np.append(factors, np.outer(members.shares, [1, 0]))
        self._factors = factors

    @cached_property
    def _atoms(self) -> _Units:
        members, factors = self.members, self._factors
        sizes, rank = distinct(members.sizes)
        parts, columns = distinct(self._sets + len(factors) * rank[:, None])
        matrix = incidence(columns, len(parts), np.ones(columns.shape[1]))
        part_ranks, part_sets = np.divmod(parts, len(factors))
        atoms = np.arange(members.atoms)
        return _Units(atoms, members.sizes, matrix, part_sets, sizes[part_ranks])

    def descend(self, labels: Labels, near: Point | None, deadline: Deadline) -> Point:
        """A local optimum, or with `near` only for the atoms in the blocks that differ from it."""
        point = self._at(labels, near)
        if near is None:
            return self._settle(point, deadline)
        moved = labels != near.cells.labels
        touched = np.zeros(max(labels.max() + 1, len(near.cells.block_sizes)), bool)
        touched[labels[moved]] = touched[near.cells.labels[moved]] = True
        active = np.flatnonzero(touched[labels])
        with suppress(OutOfTime):
            while abs(point.cost - near.cost) > self.tolerance and (
                better := self._step(point, self._atoms, active, deadline)
            ):
                point = better
        return point

    def polish(self, point: Point, deadline: Deadline) -> Point:
        """A partition that no move of an atom and no merger improves, unless time runs out."""
        return point if point is self._settled else self._settle(point, deadline)

    def _settle(self, point: Point, deadline: Deadline) -> Point:
        def ways() -> Iterator[_Units]:
            deadline.check()
            yield self._atoms
            yield self._units(labels := point.cells.labels, point.cells)
            member = self.members.labels[self.rng.integers(len(self.members.weights))]
            yield self._units(renumber(labels * self.members.width + member + 1), point.cells)

        with suppress(OutOfTime):
            while True:
                steps = (
                    self._step(point, way, np.arange(len(way.sizes)), deadline) for way in ways()
                )
                if not (better := next(filter(None, steps), None)):
                    break
                point = better
        self._settled = point
        return point

    def _at(self, labels: Labels, near: Point | None) -> Point:
        cells = tabulate(self._sets, self.members.sizes, labels, near and near.cells)
        shared = (self._factors[cells.sets] * self._f[cells.counts]).sum()
        return Point(float(shared + self._margin * self._f[cells.block_sizes].sum()), cells)

    def _units(self, groups: Labels, near: Overlaps) -> _Units:
        from scipy.sparse import csr_array

        cells = tabulate(self._sets, self.members.sizes, groups, near)
        parts, columns = distinct(cells.counts * len(self._factors) + cells.sets)
        matrix = csr_array((np.ones(len(columns)), (cells.blocks, columns)))
        counts, sets = np.divmod(parts, len(self._factors))
        return _Units(groups, cells.block_sizes, matrix, sets, counts)

    def _step(
        self, point: Point, units: _Units, active: Labels, deadline: Deadline
    ) -> Point | None:
        """A cheaper partition, if it pays to move any of the active units."""
        blocks = len(point.cells.block_sizes)
        homes = np.empty(len(units.sizes), np.intp)
        homes[units.of_atom] = point.cells.labels
        if not len(active):
            return None
        targets, gains = self._favourites(point.cells, units, active, homes[active], deadline)
        keen = np.flatnonzero(gains > self.tolerance)
        keen = keen[np.argsort(-gains[keen] * self.rng.uniform(0.9, 1, len(keen)))]
        movers, targets = active[keen], targets[keen]
        founders = targets == blocks
        targets[founders] += np.arange(founders.sum())
        fits = targets < self.members.max_blocks
        if not len(movers := movers[fits]):
            return None
        targets = targets[fits]

        def after(chosen: Array) -> Point:
            deadline.check()
            labels = homes.copy()
            labels[movers[chosen]] = targets[chosen]
            return self._at(labels[units.of_atom], point)

        # Moves that share no block gain what each does alone. Others may not, as when two swap.
        turns, first = np.arange(len(movers)), np.full(blocks + len(movers), len(movers))
        np.minimum.at(first, homes[movers], turns)
        np.minimum.at(first, targets, turns)
        apart = (first[homes[movers]] == turns) & (first[targets] == turns)
        to_beat = point.cost - gains[keen][fits][apart].sum()
        for share in () if apart.all() else _MOVING_SHARES:
            if (moved := after(apart | (self.rng.random(len(movers)) < share))).cost < to_beat:
                return moved
        return after(apart)

    def _favourites(
        self, cells: Overlaps, units: _Units, active: Labels, homes: Labels, deadline: Deadline
    ) -> tuple[Labels, Array]:
        """The best other block for each active unit, which may be a new one, and the gain."""
        deadline.check()
        f, blocks, sizes = self._f, len(cells.block_sizes), units.sizes[active]
        parts = units.parts if len(active) == len(units.sizes) else units.parts[active]
        prices = self._prices(cells, units)
        self.work += parts.nnz + 10 * len(cells.counts)

        def margin(others: Labels, size: Labels) -> Any:
            return self._margin * (f[others + size] - f[others] - f[size])

        # Prices are relative to a block of the unit's own.
        targets = np.full(len(active), blocks)
        least = np.full(len(active), 0.0 if blocks < self.members.max_blocks else np.inf)
        staying = np.zeros(len(active)) + margin(cells.block_sizes[homes] - sizes, sizes)
        if isinstance(prices, np.ndarray):
            for rows in batches((8 + np.diff(parts.indptr) // 32) * blocks):
                deadline.check()
                some = parts if rows.stop - rows.start == len(active) else parts[rows]
                both = (some @ prices.view(float)).view(complex)
                at_home = np.arange(len(both)), homes[rows]
                staying[rows] += both.imag[at_home]
                joining = both.real + margin(cells.block_sizes, sizes[rows, None])
                joining[at_home] = np.inf
                best = joining.argmin(axis=1)
                price = joining[at_home[0], best]
                targets[rows] = np.where(price < least[rows], best, blocks)
                least[rows] = np.minimum(price, least[rows])
        else:
            for unit, block, both in product_in_batches(parts, prices, deadline):
                is_home = block == homes[unit]
                staying[unit[is_home]] += both.imag[is_home]
                joining = both.real + margin(cells.block_sizes[block], sizes[unit])
                joining[is_home] = np.inf
                np.minimum.at(least, unit, joining)
                wins = (joining == least[unit]) & ~is_home
                targets[unit[wins]] = block[wins]
        return targets, staying - least

    def _prices(self, cells: Overlaps, units: _Units) -> Any:
        """What each part pays to join each block and, as the imaginary part, to stay in it."""
        from scipy.sparse import csr_array

        f, shape = self._f, (len(units.part_sets), len(cells.block_sizes))
        in_set = np.bincount(cells.sets, minlength=len(self._factors))
        lengths = in_set[units.part_sets]
        part, entries = end_to_end((np.cumsum(in_set) - in_set)[units.part_sets], lengths)
        there, brought = cells.counts[entries], units.part_counts[part]
        factors = self._factors[units.part_sets][part]
        as_is, alone = f[there], f[brought]
        prices = np.empty(len(entries), complex)
        prices.real = factors * (f[there + brought] - as_is - alone)
        prices.imag = factors * (as_is - f[abs(there - brought)] - alone)
        # A block that shares no set with a unit is worse than a new one, if there can be one.
        size, is_full = shape[0] * shape[1], shape[1] >= self.members.max_blocks
        if size < 12 * len(entries) + _ALWAYS_DENSE or (is_full and size < _LARGEST_DENSE_TABLE):
            table = np.zeros(size, complex)
            table[np.repeat(np.arange(0, size, shape[1]), lengths) + cells.blocks[entries]] = prices
            return table.reshape(shape)
        return csr_array((prices, cells.blocks[entries], np.append(0, np.cumsum(lengths))), shape)
