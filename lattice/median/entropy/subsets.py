"""The exact consensus under the variation of information, by dynamic programming over subsets.

With φ(x) = x·log x, n times the cost is a constant plus, for each block B, W·φ(|B|) less twice
Σ w_k·φ(|B ∩ A|) over the blocks A of each member k. Two reductions follow, also where a member
counts in |B| only the items that it labels.

- Some optimum keeps each block of the members' meet whole. Shifting t of its items between two
  blocks changes each block's term by a function with second derivative
  W/|B| − 2·Σ w_k/|B ∩ A_k| < 0, so the cost is concave in t and least at an end.
- Unless the blocks are limited, none need lie across two blocks of the members' join: splitting
  it there lowers W·φ(|B|) and leaves every B ∩ A as it was.
"""

from collections import Counter
from functools import cache
from math import floor

import numpy as np

from exact import log
from exact.numbers import Exact
from exact.ranges import blocks_of
from lattice.median.arrays import Array, Labels
from lattice.median.deadline import Deadline
from lattice.median.members import UNLABELLED, Members

MAX_ENTROPY_ATOMS = 17
_BITS = 56
_IMPOSSIBLE = 2**61


def least_variation(members: Members, deadline: Deadline) -> Labels | None:
    """An optimal label for each atom, unless the atoms are too many. Raises OutOfTime."""
    deadline.check()
    # Atoms that one member joins lie in one block of the join, which is slower to find.
    if np.bincount(members.labels[0] + 1)[1:].max() > MAX_ENTROPY_ATOMS:
        return None
    groups = blocks_of(members.join())
    if max(map(len, groups)) > MAX_ENTROPY_ATOMS:
        return None
    labels = np.arange(members.atoms)
    for group in groups:
        if len(group) > 1:
            labels[group] = group[_Subsets(members.restrict(group), deadline).labels()]
    if len(np.unique(labels)) <= members.max_blocks:
        return labels
    return _Subsets(members, deadline).labels() if members.atoms <= MAX_ENTROPY_ATOMS else None


class _Subsets:
    """Whole-number estimates with a known error rule out most blocks; exact logs do the rest."""

    def __init__(self, members: Members, deadline: Deadline) -> None:
        self.members, self.deadline = members, deadline
        self.bits = 1 << np.arange(members.atoms)
        self.sizes = _subset_sums(members.sizes)
        self.factors: Counter[int] = Counter()
        """A block costs the sum, over these subsets, of the factor times φ of their overlap."""
        for row, weight in members.weighted():
            self.factors[int(self.bits[row != UNLABELLED].sum())] += weight
            for label in range(row.max() + 1):
                self.factors[int(self.bits[row == label].sum())] -= 2 * weight
        self.estimates = self._estimates()
        self.is_limited = members.max_blocks < members.atoms
        self.least = self._least_estimates()
        # An estimate is a sum of rounded terms, each off by less than 1, and an atom is in two
        # subsets for each member. So the estimate of a partition is off by less than `error`, and
        # an optimum's exceeds the least by under twice that.
        self.error = members.atoms * 2 * len(members.weights)
        self.best = cache(self._best)

    def labels(self) -> Labels:
        labels = np.empty(self.members.atoms, np.intp)
        rest, level = len(self.sizes) - 1, len(self.least) - 1
        while rest:
            _, block = self.best(rest, level)
            labels[self.bits & block > 0] = block.bit_length() - 1
            rest, level = rest ^ block, level - self.is_limited
        return labels

    def _estimates(self) -> Array:
        """The term of each subset as a block, scaled so that every sum stays within 64 bits."""
        total, items = self.members.total_weight, self.members.items
        scale = total * items * items.bit_length()
        distinct, which = np.unique(self.sizes, return_inverse=True)
        # φ is rounded once, with bits to spare, so that the weights need no more logarithms.
        spare = total.bit_length() + _BITS + 1
        phi = np.array([self._floor_of_phi(size, spare) for size in distinct.tolist()], object)

        @cache
        def term(weight: int) -> Array:
            """weight·φ·2^_BITS/scale at each size. Its two roundings cost under 1 together."""
            divisor = scale << (spare - _BITS)
            return np.array((2 * weight * phi + divisor) // (2 * divisor), np.int64)

        subsets = np.arange(len(self.sizes))
        estimates = np.zeros(len(subsets), np.int64)
        for other, factor in self.factors.items():
            self.deadline.check()
            estimates += term(factor)[which[subsets & other]]
        return estimates

    def _floor_of_phi(self, size: int, bits: int) -> int:
        self.deadline.check()
        return floor(_phi(size) * (1 << bits))

    def _least_estimates(self) -> Array:
        """For each subset, the least estimate of a partition of it.

        Under a limit, row j is for at most j blocks. Without one there is a single row.
        """
        levels = self.members.max_blocks + 1 if self.is_limited else 1
        least = np.zeros((levels, len(self.sizes)), np.int64)
        least[0, 1:] = _IMPOSSIBLE
        subsets = np.arange(len(self.sizes))
        counts = np.bitwise_count(subsets)
        for count in range(1, self.members.atoms + 1):
            level = subsets[counts == count]
            for some in np.array_split(level, 1 + (len(level) << count >> 21)):
                self.deadline.check()
                blocks = self._first_blocks(some)
                first, rest = self.estimates[blocks], some ^ blocks
                for j in range(self.is_limited, levels):
                    least[j, some] = (first + least[j - self.is_limited][rest]).min(axis=0)
        return least

    def _first_blocks(self, subsets: Labels) -> Labels:
        """For subsets of one size, a column each of their subsets that hold their first atom."""
        blocks = (subsets & -subsets)[None]
        rest = subsets ^ blocks[0]
        while rest[0]:
            atom = rest & -rest
            blocks, rest = np.concatenate([blocks, blocks | atom]), rest ^ atom
        return blocks

    def _best(self, subset: int, level: int) -> tuple[Exact, int]:
        """The exact least cost of a partition of the subset, and the first block of one."""
        if not subset:
            return 0, 0
        self.deadline.check()
        blocks = self._first_blocks(np.array([subset]))[:, 0]
        below = level - self.is_limited
        estimates = self.estimates[blocks] + self.least[below, subset ^ blocks]
        close = blocks[estimates <= self.least[level, subset] + 2 * self.error].tolist()
        return min((self._term(b) + self.best(subset ^ b, below)[0], b) for b in close)

    def _term(self, block: int) -> Exact:
        coefficients = Counter[int]()
        for other, factor in self.factors.items():
            coefficients[int(self.sizes[block & other])] += factor
        return sum(coefficient * _phi(size) for size, coefficient in coefficients.items())


def _phi(size: int) -> Exact:
    return size * log(size) if size > 1 else 0


def _subset_sums(sizes: Labels) -> Labels:
    sums = np.zeros(1, np.intp)
    for size in sizes:
        sums = np.concatenate([sums, sums + size])
    return sums
