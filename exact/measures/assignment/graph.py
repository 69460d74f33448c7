"""A weighted bipartite graph in arrays."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.ranges import end_to_end

Indices: TypeAlias = NDArray[np.intp]


@dataclass(frozen=True)
class Graph:
    """Edges in row-major order. The weights are positive: int64, or exact Python objects.

    >>> graph = Graph(np.array([0, 0, 1]), np.array([0, 1, 0]), np.array([3, 2, 2]), 2, 2)
    >>> graph.edges_at(0), graph.edges_at(2)
    ([(2, 3), (3, 2)], [(0, 3), (1, 2)])
    """

    rows: Indices
    columns: Indices
    weights: NDArray[Any]
    height: int
    width: int

    def restricted(self, edges: Indices) -> "Graph":
        """The graph of these ascending edges, with its rows and columns numbered afresh."""
        used_rows, rows = np.unique(self.rows[edges], return_inverse=True)
        used_columns, columns = np.unique(self.columns[edges], return_inverse=True)
        return Graph(rows, columns, self.weights[edges], len(used_rows), len(used_columns))

    def thinned(self, kept: NDArray[np.bool_]) -> "Graph":
        """The same vertices with only the marked edges."""
        edges = np.flatnonzero(kept)
        return replace(
            self, rows=self.rows[edges], columns=self.columns[edges], weights=self.weights[edges]
        )

    def reweighted(self, weights: NDArray[Any]) -> "Graph":
        """The same edges with other weights."""
        return replace(self, weights=weights)

    @cached_property
    def row_starts(self) -> Indices:
        """Where each row's edges start, and where the last one's end."""
        return np.searchsorted(self.rows, np.arange(self.height + 1))

    @cached_property
    def transposed(self) -> "Graph":
        """The graph with rows for columns, and so with its edges in column-major order."""
        order = np.argsort(self.columns, kind="stable")
        return Graph(
            self.columns[order], self.rows[order], self.weights[order], self.width, self.height
        )

    def row_prices(self, column_price: NDArray[Any]) -> NDArray[Any]:
        """The least prices of the rows at which no edge weighs more than its two ends cost."""
        return largest_at(self.rows, self.weights - column_price[self.columns], self.height)

    def slack(self, row_price: NDArray[Any], column_price: NDArray[Any]) -> NDArray[Any]:
        """By how much the ends of each edge cost more than it weighs."""
        excess: NDArray[Any] = row_price[self.rows] + column_price[self.columns] - self.weights
        return excess

    def edges_of_rows(self, rows: Indices) -> Indices:
        """All the edges of these rows."""
        starts = self.row_starts[rows]
        return end_to_end(starts, self.row_starts[rows + 1] - starts)[1]

    def edges_at(self, vertex: int) -> list[tuple[int, Any]]:
        """(neighbour, weight) for a vertex, with the columns numbered after the rows."""
        is_row = vertex < self.height
        side, line = (self, vertex) if is_row else (self.transposed, vertex - self.height)
        edges = slice(*side.row_starts[line : line + 2])
        neighbours = side.columns[edges] + (self.height if is_row else 0)
        return list(zip(neighbours.tolist(), side.weights[edges].tolist(), strict=True))


def largest_at(lines: Indices, values: NDArray[Any], length: int) -> NDArray[Any]:
    """The largest value on each row or column, or 0 if that is larger.

    >>> largest_at(np.array([0, 0, 2]), np.array([1, 5, 2]), 3).tolist()
    [5, 0, 2]
    """
    largest = np.zeros(length, values.dtype)
    np.maximum.at(largest, lines, values)
    return largest
