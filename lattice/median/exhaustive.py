"""The rank, co-size and matching distances from each member to all partitions at once.

Under each, some optimum keeps the blocks of the members' meet whole, so these serve as the atoms.

- Rank and co-size: merging two blocks that share an atom leaves the join with every member as it
  was, and lowers the number of blocks. Both distances fall. They depend on numbers of blocks
  alone, so the sizes of the atoms do not matter. This needs every member to label every item.
- Matching: fix an optimum's matchings. Each item then costs the weight of the members whose block
  is not matched to its own, whatever the other items do, so an atom's items can all go wherever is
  cheapest for one. Matching afresh can only lower the cost further.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from lattice.median.arrays import Array, Labels, renumber
from lattice.median.deadline import Deadline
from lattice.median.members import UNLABELLED, Members
from lattice.orbits.numbered import with_one_more_item

MAX_TABULATED_ATOMS = 11


def cheapest_of_all(members: Members, name: str, deadline: Deadline) -> Labels | None:
    """Optimal labels under the named distance, unless the atoms are too many. Raises OutOfTime."""
    if members.atoms > MAX_TABULATED_ATOMS:
        return None
    deadline.check()
    candidates = _all_partitions(members.atoms)
    if name == "matching_distance":
        distances = _matching_distances(candidates, members.sizes, deadline)
    else:
        distances = _join_distances(candidates, name)
    largest = members.total_weight * max(members.items, 2**members.atoms)
    kind: Any = np.int64 if largest < 2**62 else object
    costs = np.zeros(candidates.shape[1], kind)
    for row, weight in members.weighted():
        deadline.check()
        costs += distances(row).astype(kind) * weight
    allowed = np.flatnonzero(candidates.max(axis=0) < min(members.max_blocks, members.atoms))
    return candidates[:, allowed[costs[allowed].argmin()]].astype(np.intp)


@lru_cache(maxsize=1)
def _all_partitions(atoms: int) -> Array:
    """A column of labels for each partition."""
    labels: Array = np.zeros((1, 1), np.int8)
    for _ in range(atoms - 1):
        labels, _ = with_one_more_item(labels)
    return labels


def _join_distances(candidates: Array, name: str) -> Callable[[Labels], Array]:
    """f(P) + f(Q) − 2·f(P ∨ Q), where f depends on the number of blocks."""
    counts = np.arange(len(candidates) + 1)
    f = counts if name == "rank_distance" else 2**counts // 2
    blocks = candidates.max(axis=0) + 1

    def distances(member: Labels) -> Array:
        joined, left = candidates.copy(), blocks.copy()
        first: dict[int, int] = {}
        for atom, label in enumerate(member.tolist()):
            if (other := first.setdefault(label, atom)) != atom:
                shift = joined[other] - joined[atom]
                left -= shift != 0
                joined += (joined == joined[atom]) * shift
        values: Array = f[len(first)] + f[blocks] - 2 * f[left]
        return values

    return distances


def _matching_distances(
    candidates: Array, sizes: Labels, deadline: Deadline
) -> Callable[[Labels], Array]:
    """The fewest items to move. Each atom moves at most once, and they may move in any order.

    An atom that the member leaves unlabelled moves for nothing.
    """
    pairs = list(combinations(range(len(sizes)), 2))

    def joined_pairs(labels: Array) -> Any:
        bits = ((labels[u] == labels[v]).astype(np.int64) << i for i, (u, v) in enumerate(pairs))
        return sum(bits, np.zeros(labels.shape[1:], np.int64))

    keys = joined_pairs(candidates)
    # Two partitions are one move of an atom apart when they agree on all pairs without it.
    without = []
    for atom in range(len(sizes)):
        deadline.check()
        others = sum(1 << i for i, pair in enumerate(pairs) if atom not in pair)
        without.append(renumber(keys & others))

    def distances(member: Labels) -> Array:
        far = sizes.sum() + 1
        moves = np.where(keys == joined_pairs(member), 0, far)
        for classes, size in zip(without, sizes * (member != UNLABELLED), strict=True):
            nearest = np.full(classes.max() + 1, far)
            np.minimum.at(nearest, classes, moves)
            moves = np.minimum(moves, nearest[classes] + size)
        return moves

    return distances
