"""The exact solver, for as many atoms as fit in a matrix."""

import numpy as np

from exact.ranges import blocks_of
from exact.table.components import components
from lattice.median.arrays import Array, Labels, renumber
from lattice.median.deadline import Deadline
from lattice.median.members import ANY_NUMBER, Solution
from lattice.median.pairs.branching import BranchAndCut
from lattice.median.pairs.costs import joined_cost
from lattice.median.pairs.dense_search import around_pivots, descend, scaled
from lattice.median.pairs.packing import Discord, unexplained_regret

_RESTARTS = 4


def solve_dense(
    costs: Array, start: Labels, max_blocks: int, rng: np.random.Generator, deadline: Deadline
) -> Solution:
    """Minimise the sum of the costs of the joined pairs. The result is no worse than `start`.

    Splitting a block along the components of the majority graph, whose edges are the pairs that
    attract, drops only terms c_uv ≥ 0. So unless the blocks are limited, some optimum has no block
    across two components, and each is solved alone. A tie is no edge: it costs nothing either way.
    """
    if max_blocks < len(costs):
        return _prove(
            costs, _guess(costs, start, max_blocks, rng, deadline), max_blocks, rng, deadline
        )
    groups = sorted(blocks_of(components(len(costs), *np.nonzero(np.triu(costs < 0)))), key=len)
    matrices = [costs[np.ix_(group, group)] if len(groups) > 1 else costs for group in groups]
    solutions = [
        _guess(matrix, renumber(start[group]), ANY_NUMBER, rng, deadline)
        for group, matrix in zip(groups, matrices, strict=True)
    ]
    while not deadline.passed and (
        unproven := [i for i, found in enumerate(solutions) if found.bound < found.cost]
    ):
        for done, i in enumerate(unproven):
            share = deadline.share(1 / (len(unproven) - done))
            solutions[i] = _prove(matrices[i], solutions[i], ANY_NUMBER, rng, share)
    labels = np.empty(len(costs), np.intp)
    for group, found in zip(groups, solutions, strict=True):
        labels[group] = group[found.labels]
    return Solution(labels, sum(s.cost for s in solutions), sum(s.bound for s in solutions))


def _guess(
    costs: Array, start: Labels, max_blocks: int, rng: np.random.Generator, deadline: Deadline
) -> Solution:
    """A good partition, with the bound from packing triangles."""
    if max_blocks == 1 or not (costs > 0).any():
        cost = int(costs.sum()) // 2
        return Solution(np.zeros(len(costs), np.intp), cost, cost)
    labels, cost, floats = start, joined_cost(costs, start), scaled(costs)
    for restart in range(_RESTARTS + 1):
        if deadline.passed:
            break
        found = around_pivots(floats < 0, rng) if restart else start
        found = descend(floats, found, max_blocks, deadline)
        if (lower := joined_cost(costs, found)) < cost:
            labels, cost = found, lower
    if deadline.passed:
        return Solution(labels, cost, int(np.minimum(costs, 0).sum()) // 2)
    regrets = np.triu(np.where(labels[:, None] == labels, costs, -costs))
    first, second = np.nonzero(regrets > 0)
    discord = Discord(first, second, regrets[first, second])
    gaps = unexplained_regret(discord, labels, lambda u, v: costs[u, v], rng, deadline.share(0.3))
    return Solution(labels, cost, cost - int(gaps.sum()))


def _prove(
    costs: Array, start: Solution, max_blocks: int, rng: np.random.Generator, deadline: Deadline
) -> Solution:
    if deadline.passed or start.bound == start.cost:
        return start
    # Every cost is a multiple of the common divisor, so bounds round up to one.
    step = int(np.gcd.reduce(costs.ravel()))
    start = Solution(start.labels, start.cost // step, -(-start.bound // step))
    found = BranchAndCut(costs // step, start, max_blocks, rng, deadline).run()
    return Solution(found.labels, found.cost * step, found.bound * step)
