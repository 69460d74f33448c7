"""From any candidate to a matching that exact prices prove to be heaviest."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.measures.assignment.graph import Graph, Indices, largest_at
from exact.measures.assignment.hungarian import FREE, settle

_MAX_ROUNDS = 2_000
_MAX_PASSES_OVER_EDGES = 100


def least_prices(graph: Graph, column_of: Indices) -> NDArray[Any]:
    """The lowest column prices at which no row would rather change, by Bellman and Ford's method.

    They certify the matching if it is heaviest. If not they grow without end, so the work is cut.
    """
    matched = column_of[graph.rows] == graph.columns
    held = largest_at(graph.rows[matched], graph.weights[matched], graph.height)
    row_of = np.full(graph.width, FREE)
    row_of[graph.columns[matched]] = graph.rows[matched]
    row_price = held.copy()
    price = np.zeros(graph.width, graph.weights.dtype)
    changed = np.arange(graph.height)
    edges_left = _MAX_PASSES_OVER_EDGES * len(graph.rows)
    for _ in range(_MAX_ROUNDS):
        edges = graph.edges_of_rows(changed)
        edges_left -= len(edges)
        if not len(edges) or edges_left < 0:
            break
        columns = graph.columns[edges]
        bids = graph.weights[edges] - row_price[graph.rows[edges]]
        higher = bids > price[columns]
        np.maximum.at(price, columns[higher], bids[higher])
        changed = row_of[np.unique(columns[higher])]
        changed = changed[changed != FREE]
        row_price[changed] = np.maximum(held[changed] - price[column_of[changed]], 0)
    return price


def certified(graph: Graph, column_of: Indices, column_price: NDArray[Any]) -> Indices:
    """The column of each row in a heaviest matching, whatever the candidate and the prices.

    Good ones only save work: each vertex at which they fail costs one exact search.

    >>> graph = Graph(np.array([0, 0, 1]), np.array([0, 1, 0]), np.array([3, 2, 2]), 2, 2)
    >>> certified(graph, np.array([0, FREE]), np.array([0, 7])).tolist()
    [1, 0]
    """
    column_price = np.maximum(column_price, 0)
    row_price = graph.row_prices(column_price)
    kept = np.flatnonzero(column_of[graph.rows] == graph.columns)
    cost = row_price[graph.rows[kept]] + column_price[graph.columns[kept]]
    kept = kept[cost == graph.weights[kept]]
    kept = kept[np.unique(graph.columns[kept], return_index=True)[1]]
    rows, columns = graph.rows[kept], graph.height + graph.columns[kept]
    mates = np.full(graph.height + graph.width, FREE)
    mates[rows], mates[columns] = columns, rows
    prices = np.concatenate([row_price, column_price])
    failures = np.flatnonzero((mates == FREE) & (prices > 0)).tolist()
    if failures:
        mate, price, edges_at = mates.tolist(), prices.tolist(), cache(graph.edges_at)
        for vertex in failures:
            if mate[vertex] == FREE:
                settle(vertex, edges_at, price, mate)
        mates = np.array(mate)
    return np.where(mates == FREE, FREE, mates - graph.height)[: graph.height]
