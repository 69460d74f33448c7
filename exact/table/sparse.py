"""Checking a user's counts, and holding the non-zero ones with their margins."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from operator import index, itemgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.errors import TooLargeError
from exact.numbers import exact_text
from exact.table.counts import Count, is_symbolic

# Python's own numbers for small, huge or symbolic counts; an array for the counts of real data.
Vector: TypeAlias = Sequence[Count] | NDArray[Any]

MAX_LINES = 10**7
_NAMES_OF_TOTALS = "all", "total", "totals", "sum", "σ"


class Sparse(NamedTuple):
    """The non-zero cells in row-major order, and the margins."""

    rows: Vector
    columns: Vector
    counts: Vector
    row_sums: Vector
    column_sums: Vector


def cells_of_matrix(matrix: Any) -> dict[tuple[int, int], Any]:
    """The cells of a list of rows, an array, a DataFrame, or a sympy or scipy.sparse matrix."""
    if hasattr(matrix, "todok"):
        height, width = matrix.shape
        cells: dict[tuple[int, int], Any] = {(height - 1, width - 1): 0}
        if not hasattr(matrix, "tocoo"):
            return cells | dict(matrix.todok())
        # scipy would add up the duplicates of a cell in their own dtype, which overflows.
        listed = matrix.tocoo()
        places = zip(listed.row.tolist(), listed.col.tolist(), strict=True)
        for place, count in zip(places, listed.data.tolist(), strict=True):
            cells[place] = cells.get(place, 0) + count
        return cells
    if isinstance(matrix, Mapping) or (
        isinstance(matrix, list | tuple) and any(isinstance(row, Mapping | Set) for row in matrix)
    ):
        raise TypeError(
            "a table is a list of rows of counts; write Table.from_cells for a mapping from "
            "(row, column) to count, or Table.from_labels for two clusterings"
        )
    if hasattr(matrix, "to_numpy"):
        matrix = matrix.to_numpy()
    is_array = isinstance(matrix, np.ndarray) and not np.ma.isMaskedArray(matrix)
    if is_array and matrix.ndim == 2 and matrix.dtype.kind in "iu" and matrix.size:
        i, j = matrix.nonzero()
        places = zip(i.tolist(), j.tolist(), strict=True)
        counts = zip(places, np.asarray(matrix)[i, j].tolist(), strict=True)
        return {(len(matrix) - 1, matrix.shape[1] - 1): 0, **dict(counts)}
    try:
        rows = [list(row) for row in (matrix.tolist() if hasattr(matrix, "tolist") else matrix)]
    except TypeError:
        raise TypeError("a table is a list of rows of counts, like [[2, 1], [0, 3]]") from None
    if len({len(row) for row in rows}) > 1:
        raise ValueError("the rows of the table have unequal lengths")
    return {(i, j): count for i, row in enumerate(rows) for j, count in enumerate(row)}


def without_totals(frame: Any) -> Any:
    """A DataFrame of counts without the last row and column, if they are its margins."""
    counts = frame.to_numpy().astype(object)
    if not all(isinstance(count, int) for count in counts.flat) or not counts.size:
        return frame
    names = [
        last[0] if isinstance(last, tuple) else last
        for last in (frame.index[-1], frame.columns[-1])
    ]
    are_sums = [(side[:-1].sum(0) == side[-1]).all() for side in (counts, counts.T)]
    in_row, in_column = (
        bool(is_sum) and str(name).lower() in _NAMES_OF_TOTALS
        for is_sum, name in zip(are_sums, names, strict=True)
    )
    is_named_alike = isinstance(names[0], str) and names[0] == names[1]
    if all(are_sums) and is_named_alike and min(counts.shape) > 2 and not in_row:
        raise ValueError(
            f"the row and column {names[0]!r} may be totals; write Table(frame.iloc[:-1, :-1]) if "
            "they are, or Table(frame.to_numpy()) if they are clusters"
        )
    return frame.iloc[: len(counts) - in_row, : len(counts.T) - in_column]


def totals(labels: NDArray[Any], amounts: NDArray[Any], length: int = 0) -> NDArray[Any]:
    """The sum of the amounts under each label, in their own type. `length` bounds the labels."""
    sums = np.zeros(length or labels.max() + 1, amounts.dtype)
    np.add.at(sums, labels, amounts)
    return sums


def sparse_of_cells(cells: Mapping[tuple[int, int], Any]) -> Sparse:
    """These counts at (row, column), checked."""
    checked = sorted((index(i), index(j), as_count(c)) for (i, j), c in cells.items())
    if not (counts := {(i, j): count for i, j, count in checked if count != 0}):
        raise ValueError("the table has no items")
    if min(min(i, j) for i, j, _ in checked) < 0:
        raise ValueError("rows and columns are numbered from 0")
    height, width = checked[-1][0] + 1, max(j for _, j, _ in checked) + 1
    if max(height, width) > MAX_LINES:
        raise TooLargeError(f"a table has at most {MAX_LINES:,} rows and columns")
    return _with_margins(counts, height, width)


def sparse_of_items(cell_of_each_item: Sequence[tuple[int, int]]) -> Sparse:
    """The counts of a few items, given in row-major order with no row or column left empty."""
    height, width = cell_of_each_item[-1][0] + 1, max(map(itemgetter(1), cell_of_each_item)) + 1
    return _with_margins(Counter(cell_of_each_item), height, width)


def _with_margins(counts: Mapping[tuple[int, int], Count], height: int, width: int) -> Sparse:
    row_sums, column_sums = [0] * height, [0] * width
    for (i, j), count in counts.items():
        row_sums[i] += count
        column_sums[j] += count
    rows, columns = zip(*counts, strict=True)
    return Sparse(rows, columns, tuple(counts.values()), tuple(row_sums), tuple(column_sums))


def as_count(value: Any) -> Count:
    """A non-negative Python int, or a sympy expression that could stand for one."""
    if is_symbolic(value) and value.free_symbols:
        if value.is_negative or any(atom.is_Float for atom in value.atoms()):
            raise ValueError(f"{value} cannot be a count, which is exact and not negative")
        return value
    try:
        count = index(value)
    except TypeError:
        raise TypeError(f"a count is a whole number (an int), not {value!r}") from None
    if count < 0:
        raise ValueError(f"a count cannot be negative, as {count} is")
    return int(count)


def count_source(count: Count) -> str:
    """Python source for a count."""
    if type(count) is not int:
        return repr(count)
    # Python refuses to read a decimal literal of more than 4,300 digits.
    return exact_text(count) if count.bit_length() < 14_000 else hex(count)


def plain(vector: Vector) -> Sequence[Count]:
    """Python's own ints, which cannot overflow as numpy's do."""
    counts: Sequence[Count] = vector.tolist() if isinstance(vector, np.ndarray) else vector
    return counts
