"""Whether the first row of a table names its columns, to judge by the cells below it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Literal

from exact.files import words
from exact.files.reading import ASK, FITS, Fork, Layout, Option
from exact.files.sheet import Sheet
from exact.files.words import is_gap, is_name_of_ids, is_number, name_key, never_repeats, shapes

# Programs write these among numeric labels, so on top of numbers they prove no header.
_ODD_LABELS = {"inf", "-inf", "noise", "outlier", "unassigned", "unclustered", "unknown", "?", "-"}


def with_header(sheet: Sheet, comment: list[str], layout: Layout, names: Collection[str]) -> Sheet:
    """The sheet with its header, if it has one in its first row or in the `comment` above it."""
    row, verdict = [column[0] for column in sheet.columns], is_header(sheet.columns, names)
    is_named = (layout.header and verdict is False) or any(name_key(x) in names for x in comment)
    if is_named and len(comment) == len(row) and all(comment) and not verdict:
        return replace(sheet, form="with a header", header=comment)
    if row == ["0"] and ".csv" in sheet.source.lower():
        verdict = None  # pandas saves an unnamed Series so.
    if (has_header := verdict if layout.header is None else layout.header) is None:
        # In a single column, equal lengths alone do not make a word a label, or 0 a header.
        yes, no = (FITS, FITS) if row[1:] else (ASK, FITS) if row == ["0"] else (FITS, ASK)
        cause = f"{sheet.place(0)}: {', '.join(map(repr, row[:4]))} may be a header or an item"
        raise Fork(cause, Option(yes, header=True), Option(no, header=False))
    if not has_header:
        return sheet
    blank = next((k for k, cell in enumerate(sheet.columns[0][1:9]) if cell or row[1:]), 0)
    columns, lines = [column[1 + blank :] for column in sheet.columns], sheet.lines[1 + blank :]
    body = replace(sheet, form="with a header", header=row, columns=columns, lines=lines)
    second = {column[0] for column in columns}
    if layout.skip is None and len(body) > 2 and not any(map(is_number, second)):
        verdict = second == {"-"} or is_header(columns, names)
        if verdict or (verdict is None and not row[1:]):
            item = Option(ASK if verdict else FITS, skip=sheet.lines[0] - 1, header=True)
            cause = f"{body.place(0)}: this may be a second header; delete it if it holds units"
            raise Fork(cause, Option(skip=lines[0] - 1), item)
    return body


def is_header(columns: Sequence[Sequence[str]], names: Collection[str] = ()) -> bool | None:
    """None if it can be read both ways. A row is a header if it has one of the user's `names`."""
    if any(name_key(column[0]) in names and column[0] not in column[1:] for column in columns):
        return True
    row, kinds = [column[0] for column in columns], set(map(_top, columns))
    are_distinct = never_repeats(row)
    if are_distinct and row[1:] and not row[0]:  # The empty corner above R's and pandas' row names.
        return never_repeats(columns[0]) or None
    if "name" in kinds:
        return ("label" not in kinds and never_repeats(list(filter(None, row)))) or None
    if kinds == {"number"}:
        return None if are_distinct and _could_name_runs(row, columns) else False
    if kinds == {"lone word"} and are_distinct and row[1:]:
        # Among ids that are all spelt differently, it means nothing that the first is too.
        free = [c[0] for c in columns if len(shapes(c[:100])) == len(c[:100])]
        is_apart = all(set(row).isdisjoint(column[1:]) for column in columns)
        return (is_apart and (len(row) > 2 or all(map(is_name_of_ids, free)))) or None
    return False if "label" in kinds or kinds == {"id", "number"} else None


def _top(column: Sequence[str]) -> Literal["number", "label", "name", "lone word", "id", ""]:
    """A word is a name above numbers, a label if it comes again, and an id if spelt like ids."""
    top, near = column[0], [cell for cell in column[1:100] if cell and not is_gap(cell)]
    has_numbers = any(map(is_number, near))
    are_numbers = all(is_number(x) or x == top or x.lower() in _ODD_LABELS for x in near)
    if top == "0" and near and all("." in cell for cell in near):
        return ""  # pandas' name for a column, above labels that it wrote as floats.
    if not top or ((has_numbers or not near) and (is_number(top) or is_gap(top))):
        return "number"
    if top in column[1:]:
        # Files that were joined end to end repeat their header, which must not pass for labels.
        return "" if are_numbers and has_numbers and near[0] != top else "label"
    if is_number(top) or top.lower() in _ODD_LABELS:
        return ""
    if are_numbers and has_numbers:
        return "name"
    if shapes([top]).isdisjoint(shapes(near)):
        return "lone word"
    return "id" if never_repeats(column) else ""


def _could_name_runs(row: list[str], columns: Sequence[Sequence[str]]) -> bool:
    """Whether a first row of distinct numbers could be pandas' names, or each run's parameter."""
    if not row[1:] or not all(map(is_number, row)):
        return row == ["0"] and "0" not in columns[0][1:] and not never_repeats(columns[0])
    values, is_over_ids = list(map(words.number_value, row)), never_repeats(columns[0])
    if row[0] == "0" and words.are_row_numbers(row):
        return len(row) > 2 or not words.are_numbered(list(columns[0]))
    are_sorted = values == sorted(values) or (len(row) > 2 and values[::-1] == sorted(values))
    is_unseen = any(column[0] not in column[1:] for column in columns)
    is_lone = tuple(row) not in zip(*(column[1:] for column in columns), strict=True)
    return is_lone and not is_over_ids and (are_sorted or is_unseen)
