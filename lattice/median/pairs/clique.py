"""`clique_partition`, the solver behind the `hamming` consensus, on any signed matrix."""

from collections.abc import Callable, Hashable, Mapping, Sequence, Sized
from math import lcm
from time import monotonic
from typing import Any

import numpy as np

from exact import Partition, TooLargeError
from exact.numbers.fraction import Ratio
from lattice.median.arguments import exact_weight, read_max_blocks
from lattice.median.arrays import Array
from lattice.median.deadline import deadline_for
from lattice.median.pairs.dense import solve_dense
from lattice.median.result import CliquePartition, why_stopped

__all__ = ["clique_partition"]

MAX_NODES = 5_000


def clique_partition(
    weights: Any,
    *,
    max_blocks: int | None = None,
    time_limit: float | None = None,
    seed: int = 0,
    stop: Callable[[], bool] | None = None,
) -> CliquePartition:
    """The partition with the most weight on the pairs within its blocks, and a proven bound.

    `weights` is a symmetric matrix of signed whole numbers, Fractions or Decimals: nested lists,
    an array, a sparse matrix or a DataFrame. Each pair counts once, and the diagonal not at all.
    `max_blocks`, `time_limit`, `seed` and `stop` are as in `consensus`.

    >>> best = clique_partition([[0, 3, -4], [3, 0, 2], [-4, 2, 0]])
    >>> best.labels, best.value, best.upper_bound, best.optimal
    ((0, 0, 1), 3, 3, True)
    """
    started, most = monotonic(), read_max_blocks(max_blocks)
    whole, denominator = _whole_numbers(_square(weights))
    if len(unequal := np.argwhere(whole != whole.T)):
        i, j = unequal[0]
        raise ValueError(
            f"the weights must be symmetric, but [{i}, {j}] and [{j}, {i}] differ; "
            "for one triangle or a directed graph, add the transpose"
        )
    ids, deadline = _ids(weights), deadline_for(len(whole), started, time_limit, stop)
    start = np.arange(len(whole)) % most
    found = solve_dense(-whole, start, most, np.random.default_rng(seed), deadline)
    unit = Ratio(-1, denominator) if denominator > 1 else -1
    return CliquePartition(
        Partition.from_labels(found.labels),
        found.cost * unit,
        found.bound * unit,
        ids,
        *why_stopped(found, deadline),
    )


def _square(weights: Any) -> Array:
    """A copy with zeros on the diagonal, in which no number has been rounded."""
    if hasattr(weights, "adj"):
        raise TypeError("pass a matrix, not a graph: networkx.to_pandas_adjacency(graph) makes one")
    if not issubclass(type(weights), Sized) or issubclass(type(weights), Mapping):
        raise TypeError(f"the weights are a square matrix, not a {type(weights).__name__}")
    rows = weights.shape[0] if hasattr(weights, "toarray") else len(weights)
    if rows > MAX_NODES:
        raise TooLargeError(f"a clique partition takes up to {MAX_NODES:,} rows, not {rows:,}")
    if hasattr(weights, "toarray"):
        weights = weights.toarray()
    if np.ma.is_masked(weights):
        raise ValueError("some weights are masked; a pair that does not matter has the weight 0")
    if hasattr(weights, "iloc") and weights.ndim == 2 and len(set(weights.dtypes)) > 1:
        weights = weights.astype(object)
    matrix = np.array(weights, None if hasattr(weights, "__array__") else object)
    if matrix.shape != (rows, rows) or not rows:
        raise ValueError(f"the weights must form a square matrix, not one of shape {matrix.shape}")
    np.fill_diagonal(matrix, 0)
    return matrix


def _whole_numbers(matrix: Array) -> tuple[Array, int]:
    """The weights times their common denominator, in machine integers if no sum can overflow."""
    kind, denominator = matrix.dtype.kind, 1
    if (
        kind == "f"
        and ((np.frexp(matrix)[1] <= 53) & np.isfinite(matrix) & (matrix == np.rint(matrix))).all()
    ):
        matrix = matrix.astype(np.int64)
    elif kind not in "iub":
        values = [x if type(x) is int else exact_weight(x) for x in matrix.ravel().tolist()]
        denominator = lcm(*{x.denominator for x in values})
        scaled = [x.numerator * (denominator // x.denominator) for x in values]
        matrix = np.array(scaled, object).reshape(matrix.shape)
    largest = max(int(matrix.max()), -int(matrix.min()))
    return matrix.astype(np.int64 if largest * matrix.size < 2**62 else object), denominator


def _ids(weights: Any) -> Sequence[Hashable] | None:
    if not hasattr(weights, "iloc"):
        return None
    rows, columns = tuple(weights.index), tuple(weights.columns)
    if (repeated := weights.index[weights.index.duplicated()]).size:
        raise ValueError(
            f"the index names {repeated.tolist()[0]!r} twice; each row needs its own id"
        )
    if rows != columns and set(rows) == set(columns):
        raise ValueError("the columns are in another order than the rows; use frame[frame.index]")
    return rows
