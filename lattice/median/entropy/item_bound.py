"""A bound under the variation of information, from letting each item choose its own block.

Let item i lie in block B, and in block A_k of member k, whose share of the weight is p_k. Then n
times the cost, over the total weight, is the sum over the items of

    Σ p_k·log |A_k|  +  log |B|  −  2·Σ p_k·log |B ∩ A_k|.

Take any y_k > 0 with Σ p_k·log y_k ≥ 0. The logarithm is concave, so the last sum is at most
log Σ p_k·y_k·|B ∩ A_k|. That is log Σ q_j over the items j of B, where q_j is the sum of p_k·y_k
over the members that join i and j. So among blocks of s items none beats the s largest q_j. Each
choice of y thus caps the overlap at every size s; the item is granted the size that is best
under the lowest of the caps.

Each y is 2 to a whole number of steps, so its condition is checked in integers, and so is the
final logarithm rounded. In between, positive numbers are only added, multiplied and divided.
Their relative error is then at most the sum of the roundings, which `_slack` exceeds.
"""

from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from exact import log
from exact.ranges import distinct
from exact.table.sparse import totals
from lattice.median.arrays import Array, Labels, batches
from lattice.median.deadline import Deadline, OutOfTime
from lattice.median.entropy.cost import sum_of_terms
from lattice.median.members import Members

_STEP_BITS = 16
_STEPS = 2**_STEP_BITS
"""Steps to a doubling."""
_ROUNDS = 12
_MOST_WORK = 15 * 10**10
_LARGEST_MATRIX = 2**26


def item_bound(
    members: Members, labels: Labels, known: Any, rng: np.random.Generator, deadline: Deadline
) -> Any:
    """A bound on n times the cost, if one above the `known` can be had. A good partition helps."""
    if not members.complete or deadline.passed:
        return known
    sets, columns = distinct(members.sets)
    work = members.atoms * (members.atoms * len(sets) + 500 * members.items)
    rounds = min(_ROUNDS, _MOST_WORK // work)
    if rounds < 3 or members.atoms * len(sets) > _LARGEST_MATRIX:
        return known
    set_sizes = totals(columns.ravel(), np.repeat(members.sizes, columns.shape[1]))
    choices, order = _Choices(members, columns, len(sets), labels), rng.permutation(members.atoms)
    # No ratio exceeds the number of items.
    steps = np.full(members.atoms, _STEPS * members.items.bit_length())
    to_beat = float(known * Fraction(1, members.total_weight * members.items))
    with suppress(OutOfTime):
        for rows in batches(np.full(members.atoms, max(4 * members.items, 8_000))):
            atoms = order[rows]
            steps[atoms] = choices.best_ratios(atoms, rounds, deadline)
            # The first atoms are a sample, which tells whether the rest are worth the time.
            if rows.start == 0 and members.atoms > 4 * len(atoms):
                terms = np.log(set_sizes[columns[atoms]]) @ members.shares
                terms -= steps[atoms] * (np.log(2) / _STEPS)
                if np.average(terms, weights=members.sizes[atoms]) < 0.97 * to_beat:
                    return known
    ratios = Fraction(members.total_weight * int(steps @ members.sizes), _STEPS) * log(2)
    return max(known, sum_of_terms(members, sets // members.width, set_sizes) - ratios)


@cache
def _powers() -> Array:
    """2^(j/_STEPS) for each j below _STEPS, from square roots and products alone."""
    roots = [np.sqrt(2.0)]
    while len(roots) < _STEP_BITS:
        roots.append(np.sqrt(roots[-1]))
    powers = np.ones(1)
    for root in reversed(roots):
        powers = np.concatenate([powers, powers * root])
    return powers


class _Choices:
    """The items' choices of a block. The y follow the overlaps of the blocks chosen so far."""

    def __init__(self, members: Members, columns: Labels, sets: int, labels: Labels) -> None:
        self.members, self.columns, self.labels = members, columns, labels
        self._within = np.zeros((members.atoms, sets), np.float32)
        np.put_along_axis(self._within, columns, 1, axis=1)
        self._weights = np.array(members.weights, int if members.total_weight < 2**32 else object)
        # Raising a share only loosens the caps, and keeps every product clear of underflow.
        self._shares = np.maximum(members.shares, 2.0**-60)
        # Each q is a sum of one term for each member, in single precision, and it is squared.
        self._slack = (1 + 2.0**-23) ** (2 * len(members.weights) + 8)

    def best_ratios(self, rows: Labels, rounds: int, deadline: Deadline) -> Array:
        """For some atoms, a number of steps that no block's (Π |B ∩ A_k|^p_k)² / |B| exceeds."""
        sizes, columns = self.members.sizes, self.columns[rows]
        counts, each = np.arange(1, self.members.items + 1), np.arange(len(columns))

        def overlaps(blocks: Array) -> Array:
            items = np.multiply(blocks, sizes, dtype=np.float32)
            shared = np.take_along_axis(items @ self._within, columns, axis=1)
            shares: Array = shared / items.sum(axis=1, keepdims=True)
            return shares

        guide = overlaps(self.labels[rows, None] == self.labels)
        guide = 0.9 * guide + 0.1 * guide.mean(axis=1, keepdims=True)
        caps = np.full((len(columns), len(counts)), np.inf)
        for done in range(rounds):
            deadline.check()
            spread = np.zeros((len(columns), self._within.shape[1]), np.float32)
            np.put_along_axis(spread, columns, self._shares * self._multipliers(guide), axis=1)
            q = spread @ self._within.T
            ranked = np.sort(np.repeat(q, sizes, axis=1), axis=1)[:, ::-1]
            np.minimum(caps, np.cumsum(ranked, axis=1, dtype=float), out=caps)
            ratios = caps * caps / counts
            if done + 1 < rounds:
                chosen = q >= ranked[each, ratios.argmax(axis=1), None]
                guide += (overlaps(chosen) - guide) * (1.5 / (done + 4))
        mantissas, exponents = np.frexp(ratios.max(axis=1) * self._slack)
        steps: Array = (exponents - 1) * _STEPS + np.searchsorted(_powers(), 2 * mantissas)
        return steps

    def _multipliers(self, guide: Array) -> Array:
        """A y for each member, in inverse proportion to the overlaps that are expected."""
        steps = (np.log2(guide) * -_STEPS).astype(np.int64)
        steps -= (steps @ self._weights // self.members.total_weight).astype(np.int64)[:, None]
        doublings, rest = np.divmod(steps, _STEPS)
        multipliers: Array = np.ldexp(_powers()[rest], doublings.astype(np.intc))
        return multipliers
