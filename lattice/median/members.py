"""A consensus problem, as one array of labels with whole-number weights."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import Any, NamedTuple

import numpy as np

from exact.numbers.fraction import Ratio
from exact.table.components import components
from exact.table.sparse import totals
from lattice.median.arrays import Array, Labels, at_most, renumber

UNLABELLED = -1
ANY_NUMBER = sys.maxsize


class Solution(NamedTuple):
    """A label for each atom, its exact cost, and a proven bound on every other cost."""

    labels: Labels
    cost: Any
    bound: Any
    obstacle: str = ""
    """What keeps the bound from the cost, unless that is lack of time."""


@dataclass(frozen=True)
class Members:
    """Weighted partitions of atoms, each of which stands for items that stay together."""

    labels: Labels
    """A row for each member and a column for each atom: all of 0..k−1, and maybe UNLABELLED."""
    weights: tuple[int, ...]
    sizes: Labels
    """The number of items in each atom."""
    max_blocks: int = ANY_NUMBER
    """The most blocks that their consensus may have."""

    @property
    def atoms(self) -> int:
        return len(self.sizes)

    @cached_property
    def items(self) -> int:
        return int(self.sizes.sum())

    @cached_property
    def complete(self) -> bool:
        """Whether every member labels every atom."""
        return bool(self.labels.min() > UNLABELLED)

    @cached_property
    def total_weight(self) -> int:
        return sum(self.weights)

    @cached_property
    def shares(self) -> Array:
        """The weights as floats that sum to 1, for heuristics."""
        return np.array([weight / self.total_weight for weight in self.weights])

    @property
    def heaviest(self) -> Labels:
        """The labels of the first member with the most weight."""
        labels: Labels = self.labels[self.weights.index(max(self.weights))]
        return labels

    @cached_property
    def width(self) -> int:
        """More than the number of blocks in any member."""
        return int(self.labels.max()) + 2

    @cached_property
    def sets(self) -> Labels:
        """For each atom, its block in each member. Member k numbers its blocks from k·width,
        and its last number is for the atoms that it leaves unlabelled."""
        labels = self.labels if self.complete else self.labels % self.width
        return np.add(labels.T, np.arange(len(labels)) * self.width, order="C")

    def weighted(self) -> Iterable[tuple[Labels, int]]:
        """Each member's labels with its weight."""
        return zip(self.labels, self.weights, strict=True)

    def total_distance(
        self, distance: Callable[[Labels, Labels, Labels], int], labels: Labels
    ) -> int:
        """Σ weight·distance(member, labels, sizes), each on the atoms that the member labels."""
        total = 0
        for row, weight in self.weighted():
            seen = slice(None) if self.complete else row != UNLABELLED
            total += weight * distance(row[seen], labels[seen], self.sizes[seen])
        return total

    def restrict(self, atoms: Labels) -> "Members":
        """The same members on some of the atoms, with no limit on the blocks."""
        rows = [renumber(row + 1) - (row.min() < 0) for row in self.labels[:, atoms]]
        return Members(np.array(rows), self.weights, self.sizes[atoms])

    def merged(self) -> tuple["Members", Labels]:
        """The members on the blocks of their meet, and the block of each present atom."""
        keys, span = np.zeros(self.atoms, np.intp), 1
        for row in self.labels:
            if span * self.width >= 2**63:
                keys = renumber(keys)
                if (span := int(keys.max()) + 1) == self.atoms:
                    return self, np.arange(self.atoms)
            keys, span = keys * self.width + (row + 1), span * self.width
        _, first, block = np.unique(keys, return_index=True, return_inverse=True)
        labels = self.labels.take(first, axis=1)
        return replace(self, labels=labels, sizes=totals(block, self.sizes)), block

    def join(self) -> Labels:
        """Each atom's block in the join of the members."""
        atoms = np.broadcast_to(np.arange(self.atoms)[:, None], self.sets.shape)
        leaders = np.empty(len(self.weights) * self.width, np.intp)
        leaders[self.sets] = atoms
        labelled = self.labels.T != UNLABELLED
        return components(self.atoms, atoms[labelled], leaders[self.sets[labelled]])

    def allowed(self, labels: Labels) -> Labels:
        """A partition like this one that has no more blocks than the consensus may."""
        return at_most(self.max_blocks, labels, self.sizes)


def weigh(labels: Labels, weights: Sequence[Fraction], max_blocks: int) -> tuple[Members, Fraction]:
    """The members that have weight, and what one unit of their whole-number weights is worth."""
    kept = [weight for weight in weights if weight]
    above, below = gcd(*(w.numerator for w in kept)), lcm(*(w.denominator for w in kept))
    whole = tuple(w.numerator // above * (below // w.denominator) for w in kept)
    if len(kept) < len(weights):
        labels = labels[[bool(weight) for weight in weights]]
    sizes = np.ones(labels.shape[1], np.intp)
    return Members(labels, whole, sizes, max_blocks), Ratio(above, below)
