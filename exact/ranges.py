"""Many ranges or groups of positions at once, without a loop."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def end_to_end(
    starts: NDArray[np.intp], lengths: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Ranges laid end to end: for each member, the number of its range, and the member.

    >>> end_to_end(np.array([5, 0]), np.array([2, 3]))
    (array([0, 0, 1, 1, 1]), array([5, 6, 0, 1, 2]))
    """
    owner = np.arange(len(lengths)).repeat(lengths)
    return owner, np.arange(len(owner)) + (starts + lengths - lengths.cumsum())[owner]


def blocks_of(labels: NDArray[Any]) -> list[NDArray[np.intp]]:
    """The positions that have each of the labels 0..k−1.

    >>> blocks_of(np.array([1, 0, 1]))
    [array([1]), array([0, 2])]
    """
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def is_compact(keys: NDArray[Any]) -> bool:
    """Whether a table with a place for every key is quicker than sorting them."""
    return len(keys) > 0 and int(keys.max()) < 8 * keys.size + 1000


def distinct(keys: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The keys that occur, ascending, and each key's place among them."""
    if not is_compact(keys) or keys.min() < 0:
        return np.unique(keys, return_inverse=True)
    used = np.zeros(keys.max() + 1, bool)
    used[keys] = True
    present, place = np.flatnonzero(used), np.empty(len(used), np.intp)
    place[present] = np.arange(len(present))
    return present, place[keys]
