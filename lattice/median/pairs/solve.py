"""The consensus under `hamming`, from a few atoms to hundreds of thousands."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import ceil

import numpy as np

from exact.ranges import blocks_of
from exact.table.components import components
from exact.table.sparse import totals
from lattice.median.arrays import Labels, renumber
from lattice.median.deadline import Deadline, OutOfTime
from lattice.median.members import ANY_NUMBER, Members, Solution
from lattice.median.metric_bound import metric_bound, on_shared_atoms
from lattice.median.pairs.costs import (
    cost_matrix,
    fits_machine_integers,
    hamming_between,
    joined_cost,
    pair_costs,
    total_hamming,
)
from lattice.median.pairs.dense import solve_dense
from lattice.median.pairs.packing import unexplained_regret
from lattice.median.pairs.screening import screen
from lattice.median.search.by_value import by_vote
from lattice.median.search.restarts import Search
from lattice.median.search.sums import Sums, pair_term

MAX_DENSE_ATOMS = 2_000
FEW_ATOMS = 400
_MEMBERS_TRIED = 5

Gaps = list[tuple[Labels, int]]
"""Sets of atoms that can be solved apart, each with the most that it could still gain."""


def solve_hamming(members: Members, rng: np.random.Generator, deadline: Deadline) -> Solution:
    """Minimise the total `hamming` distance over the partitions of the atoms.

    Those include every optimum. Suppose items i and j are together in every member, but in
    different blocks. They have the same cost with each other item, so the changes from moving i to
    j, and from moving j to i, sum to twice their own pair's cost, −2W. One of the moves gains,
    and neither adds a block.
    """
    labels = _central_member(members, rng, deadline.share(0.1))
    everything = [(np.arange(members.atoms), cost := total_hamming(members, labels))]
    if members.atoms <= FEW_ATOMS:
        return _close(members, labels, cost, everything, rng, deadline)
    with suppress(OutOfTime):
        # One vote clears most of the noise, in a fraction of the time that the search would take.
        voted = by_vote(members, labels, deadline, rounds=1)
        if (lower := total_hamming(members, voted)) < cost:
            labels, cost = voted, lower
    if deadline.passed:
        return Solution(labels, cost, 0)
    search = Search(Sums(members, pair_term, rng), labels, deadline)
    if search.labels.max() + 1 < members.max_blocks < members.atoms:
        # The limit seems idle, and without it the instance falls into parts.
        free = solve_hamming(replace(members, max_blocks=ANY_NUMBER), rng, deadline)
        if free.labels.max() < members.max_blocks:
            return free
    cost = total_hamming(members, search.labels)
    gaps = _gaps(members, search.labels, cost, rng, deadline.share(0.8))
    bound = cost - sum(gap for _, gap in gaps)
    if _largest(gaps) > MAX_DENSE_ATOMS and not deadline.passed:
        # The bound will not close, so only the search can help. A better partition screens better.
        search.run(deadline.share(0.7), deadline)
        if (lower := total_hamming(members, search.labels)) < cost or not search.stalled:
            cost, gaps = lower, _gaps(members, search.labels, lower, rng, deadline)
    found = _close(members, search.labels, cost, gaps, rng, deadline)
    obstacle, atoms = "", _largest(gaps)
    if atoms > MAX_DENSE_ATOMS and search.stalled and not deadline.passed:
        obstacle = f"{atoms:,} atoms hang together, where branch and cut takes {MAX_DENSE_ATOMS:,}"
    return Solution(found.labels, found.cost, max(bound, found.bound), obstacle)


def _largest(gaps: Gaps) -> int:
    return max((len(atoms) for atoms, gap in gaps if gap), default=0)


def _central_member(members: Members, rng: np.random.Generator, deadline: Deadline) -> Labels:
    """The cheapest of a few members, the heaviest first."""
    order = np.lexsort((rng.random(len(members.shares)), -members.shares))
    costs: dict[int, int] = {}
    for k in order[:_MEMBERS_TRIED].tolist():
        costs[k] = total_hamming(members, members.allowed(members.labels[k]))
        if deadline.passed:
            break
    return members.allowed(members.labels[min(costs, key=costs.__getitem__)])


def _gaps(
    members: Members, labels: Labels, cost: int, rng: np.random.Generator, deadline: Deadline
) -> Gaps:
    gap = cost
    if members.complete and fits_machine_integers(members):
        with suppress(OutOfTime):
            discord, unlisted = screen(members, labels, deadline.share(0.7))
            share = deadline.share(0.5)
            costs = partial(pair_costs, members, deadline=share)
            left = unexplained_regret(discord, labels, costs, rng, share)
            if not unlisted:
                # Blocks linked by no attracting pair lie in different components of the majority
                # graph. Each triangle that was packed lies within one set of linked blocks.
                ends = labels[discord.first], labels[discord.second]
                part = components(int(labels.max()) + 1, *ends)[labels]
                if not left.any():
                    return []
                if members.max_blocks < members.atoms:
                    return [(np.arange(members.atoms), int(left.sum()))]
                parts, gaps = blocks_of(part), totals(part[discord.first], left)
                return [(parts[i], int(gaps[i])) for i in np.flatnonzero(gaps)]
            gap = unlisted + int(left.sum())

    between = on_shared_atoms(members, hamming_between)
    bound = ceil(metric_bound(members.weights, between, deadline.share(0.8)))
    return [(np.arange(members.atoms), min(gap, cost - bound))]


def _close(
    members: Members,
    labels: Labels,
    cost: int,
    gaps: Gaps,
    rng: np.random.Generator,
    deadline: Deadline,
) -> Solution:
    """Solve exactly each set that fits in a matrix. The labels have this cost, and these gaps."""
    labels = labels.copy()
    beyond_reach = sum(gap for atoms, gap in gaps if len(atoms) > MAX_DENSE_ATOMS)
    gaps = [(atoms, gap) for atoms, gap in gaps if gap and len(atoms) <= MAX_DENSE_ATOMS]
    gaps.sort(key=lambda entry: len(entry[0]))
    unused = members.atoms
    with suppress(OutOfTime):
        while gaps:
            for i, (atoms, gap) in enumerate(gaps):
                costs = cost_matrix(members.restrict(atoms), deadline)
                before = joined_cost(costs, labels[atoms])
                # Most sets need far less than their share, so none is cut to a sliver.
                share = deadline.share(1 / min(len(gaps) - i, 20))
                found = solve_dense(costs, labels[atoms], members.max_blocks, rng, share)
                labels[atoms] = unused + found.labels
                unused += len(atoms)
                cost += found.cost - before
                gaps[i] = atoms, found.cost - max(before - gap, found.bound)
            gaps = [(atoms, gap) for atoms, gap in gaps if gap]
    return Solution(renumber(labels), cost, cost - beyond_reach - sum(gap for _, gap in gaps))
