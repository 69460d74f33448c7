"""Many ranges at once, in arrays."""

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
