"""Whether the first row of a grid names its columns, to judge by the cells below it."""

import re
from collections.abc import Collection
from itertools import pairwise
from typing import Any, Literal

from numpy.typing import NDArray

from exact.files.words import (
    are_numbered,
    is_gap,
    is_name_of_ids,
    is_number,
    name_key,
    never_repeats,
    number_value,
    shapes,
)

# Programs write these among numeric labels, so on top of numbers they prove no header.
_ODD_LABEL = re.compile(r"-?inf|noise|outlier|unassigned|unclustered|unknown|\?|-|", re.IGNORECASE)


def has_names(grid: NDArray[Any], names: Collection[str]) -> bool:
    """Whether the first row has one of the `names`, and not as a value that comes again."""
    return any(name_key(column[0]) in names and column[0] not in column[1:] for column in grid.T)


def is_header(grid: NDArray[Any]) -> bool | None:
    """Whether the first row names the columns, or None if it can be read both ways."""
    row = grid[0].tolist()
    are_distinct = never_repeats(row)
    if are_distinct and len(row) > 1 and not row[0] and never_repeats(grid[:, 0]):
        return True  # R and pandas leave the cell above the row names empty.
    tops = set(map(_top, grid.T))
    if "name" in tops:
        return True if "label" not in tops and never_repeats(list(filter(None, row))) else None
    if "label" in tops:
        # Files that were joined end to end repeat their header, which must not pass for labels.
        body = grid[:1000][(grid[:1000] != grid[0]).any(axis=1), -1]
        is_joined = are_distinct and len(row) > 1 and len(body) > 1 and not any(map(is_number, row))
        return None if is_joined and all(map(is_number, body)) else False
    if are_distinct and len(row) > 1 and not row[0]:
        return None
    if tops == {"number"}:
        return None if are_distinct and _could_name_runs(grid) else False
    if tops == {"lone word"} and are_distinct and row[1:] and set(row).isdisjoint(grid[1:].flat):
        # Among ids that are all spelt differently, it means nothing that the first is too.
        free = [c[0] for c in grid.T if len(shapes(c[:100])) == len(c[:100])]
        return None if free and len(row) == 2 and not any(map(is_name_of_ids, free)) else True
    is_item = "id" in tops and len(row) > 1 and ("number" in tops or "lone word" not in tops)
    return False if is_item else None


def is_words_above_numbers(grid: NDArray[Any]) -> bool:
    """Whether the first row is like a header or a row of units, which has dashes too."""
    row = grid[0].tolist()
    if len(grid) < 3 or any(map(is_number, row)):
        return False
    are_dashes = "-" in row and set(row) <= {"-", ""} and "-" not in grid[1:]
    return are_dashes or "name" in map(_top, grid.T)


def _top(column: NDArray[Any]) -> Literal["number", "label", "name", "lone word", "id", "unclear"]:
    """What the top cell is.

    A word is a label if it comes again, and a name if it stands above numbers. Else it is a lone
    word if it is spelt unlike those below, and an id if it is spelt like them and none repeats.
    """
    top, near = column[0], column[1:100].tolist()
    if top == "0" and near and all("." in cell for cell in near if cell):
        return "unclear"  # pandas' name for a column, above labels that it wrote as floats.
    is_over_numbers = not any(near) or any(map(is_number, near))
    if not top or ((is_number(top) or is_gap(top)) and is_over_numbers):
        return "number"
    if top in near or top in (below := set(column[1:].tolist())):
        return "label"
    if is_number(top):
        return "unclear"
    words = (cell for cell in below if not is_number(cell) and not is_gap(cell))
    if any(map(is_number, near)) and all(map(_ODD_LABEL.fullmatch, words)):
        return "unclear" if _ODD_LABEL.fullmatch(top) else "name"
    if shapes([top]).isdisjoint(shapes(near)):
        return "lone word"
    return "id" if len(below) == len(column) - 1 else "unclear"


def _could_name_runs(grid: NDArray[Any]) -> bool:
    """Whether a first row of distinct numbers could be pandas' names, or each run's parameter."""
    row, first = grid[0].tolist(), grid[:, 0]
    if row == ["0"]:
        return "0" not in first[1:] and not never_repeats(first)
    if len(row) == 1 or not all(map(is_number, row)):
        return False
    if row == list(map(str, range(len(row)))):
        return len(row) > 2 or not are_numbered(first.tolist())
    if never_repeats(first) or (grid[1:] == grid[0]).all(axis=1).any():
        return False
    rises = [left < right for left, right in pairwise(map(number_value, row))]
    is_unseen = any(column[0] not in column[1:] for column in grid.T)
    return all(rises) or (len(rises) > 1 and not any(rises)) or is_unseen
