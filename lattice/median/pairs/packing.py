"""Showing that regret is unavoidable, without a linear program.

If two sides of a triangle attract and the third repels, every partition is discordant on some
side. Give such triangles amounts that load no pair with more than its |c_uv|: then every
partition has at least their sum as its regret.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from lattice.median.arrays import Array, Labels
from lattice.median.deadline import Deadline, OutOfTime

_ROUNDS_IN_A_SPELL = 8
_MOST_SIDES = 20_000_000
_MOST_TRIES = 1_000_000


class Discord(NamedTuple):
    """Distinct pairs of atoms on which a partition is discordant, with |c_uv| for each."""

    first: Labels
    second: Labels
    regret: Array


def unexplained_regret(
    discord: Discord,
    labels: Labels,
    costs: Callable[[Labels, Labels], Array],
    rng: np.random.Generator,
    deadline: Deadline,
) -> Array:
    """What is left of each pair's regret once random triangles have been packed onto it."""
    left, sizes, by_block = discord.regret.copy(), np.bincount(labels), np.argsort(labels)
    starts = np.cumsum(sizes) - sizes
    # Each triangle has one discordant side. These are its other sides in ascending order, with a
    # last one past all so that searches land.
    loaded, loads = np.array([len(labels) ** 2]), np.zeros(1, left.dtype)

    def triangles() -> tuple[Labels, Labels, Array]:
        """A random one on each pair with regret left: the pair, two more sides, and their room."""
        pairs = rng.permutation(np.flatnonzero(left))[:_MOST_TRIES]
        u, v = discord.first[pairs], discord.second[pairs]
        if rng.integers(2):
            u, v = v, u
        home = labels[u]
        third = by_block[starts[home] + rng.integers(sizes[home])]
        # The third corner shares a block with u and has to attract it. It has to attract v if u
        # repels v, and to repel v otherwise. Both new sides are then concordant, so neither is a
        # pair of `discord`.
        towards_v = np.where(home == labels[v], -1, 1) * costs(v, third)
        room = np.stack([-costs(u, third), towards_v], axis=1)
        usable = (room > 0).all(axis=1) & (third != u) & (third != v)
        ends = np.stack([u, v], axis=1)[usable], third[usable, None]
        return pairs[usable], np.minimum(*ends) * len(labels) + np.maximum(*ends), room[usable]

    def load(pairs: Labels, sides: Labels, room: Array) -> None:
        """Give each triangle what its sides can bear. A side serves one triangle in a round."""
        nonlocal loaded, loads
        distinct, first = np.unique(sides, return_index=True)
        places = np.searchsorted(loaded, distinct)
        known = loaded[places] == distinct
        free = np.zeros(sides.size, room.dtype)
        free[first] = room.ravel()[first] - loads[places] * known
        amounts = np.minimum(left[pairs], free.reshape(-1, 2).min(axis=1))
        left[pairs] -= amounts
        added = amounts[first // 2]
        loads[places[known]] += added[known]
        new = ~known & (added > 0)
        loaded = np.insert(loaded, places[new], distinct[new])
        loads = np.insert(loads, places[new], added[new])

    with suppress(OutOfTime):
        while (before := left.sum()) and len(loaded) < _MOST_SIDES:
            for _ in range(_ROUNDS_IN_A_SPELL):
                deadline.check()
                load(*triangles())
            if before - left.sum() <= before // 50:
                break
    return left
