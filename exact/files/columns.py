"""Which columns of a sheet hold clusterings, and which one names the items."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice

from exact.files.plain import other_formats
from exact.files.reading import ASK, FITS, Fork, Layout, Option, Reading
from exact.files.reshaping import reshaped
from exact.files.sheet import Sheet
from exact.files.strays import MANY, strays
from exact.files.words import are_row_numbers, is_number, listed_in, never_repeats, shapes
from exact.files.writing import original_text

_MAX_KEYS = 4
_MAX_CHOICES = 10
_ALL = Option("every column is a clustering", no_id=True)


@dataclass(frozen=True, eq=False)
class Selection:
    """The columns of one file that are read. Its ids are declared, or only look the part."""

    sheet: Sheet
    columns: list[int]
    id_column: int | None
    ids_are_declared: bool

    @cached_property
    def ids(self) -> list[str] | None:
        """The id of each row, as it was before `csv_text` made it safe."""
        ids = None if self.id_column is None else self.sheet.column(self.id_column)
        return list(map(original_text, ids)) if ids and "'" in "".join(ids) else ids

    @cached_property
    def keys(self) -> list[int]:
        """The unread columns that could show the order of the items, the likeliest first."""
        sheet, keys = self.sheet, []
        for i in set(range(sheet.width)).difference(self.columns):
            head = sheet.cells[:1000, i].tolist()
            # Numbers that repeat are another clustering.
            is_likely = sheet.is_named_as_ids(i) or not is_number(head[0]) or not sheet.header
            if len(set(head)) > (len(head) / 2 if is_likely else len(head) - 1):
                keys += [] if sheet.has_fractions(i) else [i]
        return sorted(keys, key=lambda i: (i != self.id_column, i))[:_MAX_KEYS]

    @property
    def has_plain_ids(self) -> bool:
        """Whether one column, in the usual place, can be the ids and does not just count rows."""
        keys, start = [i for i in self.keys if not self._counts_rows(i)], len(self.sheet.row_names)
        return keys == [self.id_column] and (keys[0] <= start or self.sheet.width == start + 2)

    def _counts_rows(self, i: int) -> bool:
        return i in self.sheet.row_names and are_row_numbers(self.sheet.column(i))

    def description(self) -> str:
        """How the file was read."""
        sheet, parts = self.sheet, [self.sheet.form]
        if sheet.header or (sheet.id_column is None and sheet.width > 1):
            noun = "columns" if self.columns[1:] else "column"
            parts.append(f"labels in {noun} {sheet.listed(self.columns)}")
            if self.id_column is not None and not self._counts_rows(self.id_column):
                parts.append(f"ids in {sheet.title(self.id_column)}")
        items = len(sheet.distinct(self.id_column or 0) if self.ids_are_declared else sheet.cells)
        parts.append(f"{items:,} items" if items > 1 else "1 item")
        return f"read {sheet.source} as {'; '.join(parts)}"


def select(sheet: Sheet, reading: Reading, file: int) -> Selection:
    """The clusterings that a reading takes from the sheet of one of its files."""
    layout, names = reading.layouts[file], reading.columns_of(file)
    reference = reading.items.reference
    at_most = 1 if reading.starts_with_reference and file == 0 else reading.at_most
    if sheet.label_column is None:
        sheet = reshaped(sheet, layout, [*names, *filter(None, [reference])], len(reading.paths))
    if reading.shares_columns:
        names = tuple(filter(sheet.has, names))[:at_most]
    if names and reference is not None and sheet.has(reference):
        names = tuple({sheet.find(name): name for name in (reference, *names)}.values())
    if sheet.label_column is not None:
        chosen = list(map(sheet.find, names)) if names and sheet.header else [sheet.label_column]
        return Selection(sheet, chosen, sheet.id_column, sheet.id_column is not None)
    declared = sheet.id_column
    # An id that is given once is for those of the files that have more than labels.
    if declared is None and layout.id_column and (sheet.width > 1 or len(reading.paths) == 1):
        declared = sheet.find(layout.id_column)
    rest = [i for i in range(len(sheet.row_names), sheet.width) if i != declared]
    if not rest:
        raise ValueError(f"{sheet.source} has ids and no labels")
    if names and (sheet.header or sheet.id_column is None):
        chosen = [_named(sheet, name, declared) for name in names]
        unread = [] if layout.no_id else [i for i in rest if i not in chosen]
        ids = _likeliest_ids(sheet, unread) if declared is None else declared
        return Selection(sheet, chosen, ids, declared is not None)
    ids = _likeliest_ids(sheet, []) if declared is None else declared
    if not layout.no_id:
        sheet, rest = sheet.without_remarks(rest)
        if declared is None and len(rest) > 1:
            ids = _ids_among(sheet, rest, at_most)
        if ids in rest and not sheet.is_named_as_ids(ids or 0):
            sheet = sheet.noting(f"read {sheet.title(ids or 0)} as ids, since it never repeats")
        rest = [i for i in rest if i != ids]
    _check_choice(sheet, rest, ids, layout, at_most, reading.items.pooled)
    if at_most == 1 and ids is not None and layout.format is None and sheet.texts:
        _check_pairs(sheet, ids, rest[0], declared is not None)
    return Selection(sheet, rest, ids, declared is not None)


def _named(sheet: Sheet, name: str, ids: int | None) -> int:
    if (column := sheet.find(name)) == ids:
        raise ValueError(f"{sheet.source}: column {name!r} cannot be both ids and labels")
    # R and pandas do not count their row names as a column, so their users may not either.
    if name.isdecimal() and column in sheet.row_names:
        others = sheet.listed(range(len(sheet.row_names), sheet.width))
        raise ValueError(f"{sheet.source}: column {name} holds the row names; it also has {others}")
    return column


def _likeliest_ids(sheet: Sheet, columns: Sequence[int]) -> int | None:
    """Of the row names and the `columns` that never repeat, the likeliest to name the items."""
    row_names = sheet.row_names[::-1]
    named = [i for i in columns if sheet.is_named_as_ids(i)]
    worded = [i for i in row_names if not is_number(sheet.cells[0, i])]
    first = [i for i in columns if i == len(row_names) or sheet.width == 2]
    fitting = (i for i in (*named, *worded, *first) if i in worded or sheet.is_key(i))
    return next(fitting, next(iter(row_names), None))


def _ids_among(sheet: Sheet, columns: list[int], at_most: int | None) -> int | None:
    """The ids, where a column that never repeats could also be a clustering of singletons."""
    ids = _likeliest_ids(sheet, columns)
    if ids is None or ids not in columns:
        has_names = ids is not None and not is_number(sheet.cells[0, ids])
        worded = (i for i in columns if sheet.is_key(i) and sheet.has_own_words(i))
        return ids if has_names else next(worded, ids)
    column = ids
    # As in node, seed0, seed1.
    stems = shapes(sheet.name(i) for i in columns if i != column)
    stands_out = len(columns) > 2 and len(stems) == 1 and stems != shapes([sheet.name(column)])
    if at_most == 1 or stands_out or sheet.is_named_as_ids(column) or sheet.has_own_words(column):
        return column
    raise Fork(
        f"{sheet.place(0)} onward: {sheet.title(column)} never repeats",
        Option(f"{sheet.title(column)} names the items", id_column=sheet.handle(column)),
        Option(_ALL.case, FITS if len(sheet.cells) < MANY else ASK, no_id=True),
    )


def _check_choice(
    sheet: Sheet,
    columns: list[int],
    ids: int | None,
    layout: Layout,
    at_most: int | None,
    pooled: bool,
) -> None:
    """Fork unless the `columns` are few enough, and all look like clusterings."""
    are_too_many = at_most is not None and len(columns) > at_most
    odd = {} if layout.no_id else strays(sheet, columns, at_most is None or are_too_many, pooled)
    if not odd and not are_too_many:
        return
    cause = f"{sheet.source} has the columns {sheet.listed(columns)}"
    if odd:
        cause += "; " + next(iter(odd.values()))
    options = []
    is_counted = ids is None or (ids in sheet.row_names and is_number(sheet.cells[0, ids]))
    for i in columns if layout.id_column is None and is_counted else ():
        if sheet.is_named_as_ids(i) or (i, sheet.width) == (0, 2):
            options.append(Option(f"{sheet.title(i)} names the items", id_column=sheet.handle(i)))
    usual = [i for i in columns if i not in odd]
    usual = usual if len(usual) >= (at_most or 1) else columns
    for chosen in islice(combinations(usual, at_most or len(usual)), _MAX_CHOICES):
        case = f"the labels are in {sheet.listed(chosen)}"
        options.append(Option(case, columns=tuple(map(sheet.handle, chosen))))
    if not are_too_many:
        # Any ids that were found, and the shape of a tidy table, must stay as they are.
        is_bare = layout.id_column or (sheet.id_column is None and ids in (None, *sheet.row_names))
        named = Option(_ALL.case, columns=tuple(map(sheet.handle, columns)))
        options.append(_ALL if is_bare else named)
    elif at_most != 1:
        options.append(Option("every two are to be compared", at_most=None))
    elif layout.format is None and (not sheet.header or never_repeats(sheet.cells[:MANY].ravel())):
        options = other_formats(sheet.texts, sheet.source) + options
    raise Fork(cause, *options)


def _check_pairs(sheet: Sheet, ids: int, column: int, are_declared: bool) -> None:
    """Where no label comes again, the lines may be clusters and not an item with its label."""
    labels = sheet.cells[:MANY, column]
    if not never_repeats(sheet.cells[:, column]):
        return
    table = Option(f"a line of {sheet.source} has an item and its label", format="labels")
    cause = f"{sheet.place(0)} onward: no label comes again"
    if any(len(listed_in(label)) > 1 for label in labels):
        case = f"a line of {sheet.source} has a cluster's name and its items"
        raise Fork(cause, Option(case, format="groups", header=bool(sheet.header)), table)
    is_named = sheet.header and (sheet.is_named_as_ids(ids) or any(map(is_number, sheet.cells[0])))
    if not (are_declared or is_named):
        raise Fork(cause, *other_formats(sheet.texts, sheet.source), table)
