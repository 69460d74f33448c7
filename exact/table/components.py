"""Connected components. Those of a table's non-zero cells are the blocks of the join."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray


def row_components(cells: Iterable[tuple[int, int]], rows: int) -> list[int]:
    """For each row, a row that stands for all that are linked to it through shared columns.

    >>> row_components([(0, 0), (1, 1), (2, 0)], 3)
    [0, 1, 0]
    """
    parent = list(range(rows))

    def root(row: int) -> int:
        while parent[row] != row:
            parent[row] = parent[parent[row]]
            row = parent[row]
        return row

    first_row: dict[int, int] = {}
    for row, column in cells:
        other = first_row.setdefault(column, row)
        if other != row:
            parent[root(row)] = root(other)
    return [root(row) for row in range(rows)]


def components(nodes: int, first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.intp]:
    """The same on arrays: the number of each node's component, in the graph with these edges.

    >>> components(4, np.array([3]), np.array([1])).tolist()
    [0, 1, 2, 1]
    """
    # Roots hook onto smaller roots, then paths are halved. Loading scipy's routine would take
    # longer than solving most instances.
    root = np.arange(nodes)
    while (crossing := first != second).any():
        first, second = first[crossing], second[crossing]
        np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(root, above := root[root]):
            root = above
        first, second = root[first], root[second]
    numbers: NDArray[np.intp] = np.cumsum(root == np.arange(nodes)) - 1
    return numbers[root]
