"""What every format is read into: named columns of text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.files.reading import AUTO
from exact.files.words import is_gap, is_name_of_ids, is_number, name_key, never_repeats

_ROW_NAMES = re.compile(r"|unnamed: 0(\.\d+)?|\.\.\.1|row\.names")
_NAME_OF_REMARKS = re.compile(r"(remark|note|comment|description)s?|firmness")
_FRACTION = re.compile(r"-?\d*\.\d*[1-9]\d*")


@dataclass(frozen=True, eq=False)
class Sheet:
    """The cells of a file. A row is an item, or in a list of clusters one membership."""

    source: str
    form: str  # What kind of file this was taken for, in words.
    header: tuple[str, ...] | None
    cells: NDArray[Any]
    lines: Any  # The number of each row's line, or other unit.
    unit: str = "line"
    id_column: int | None = None  # Where the format says which it is.
    label_column: int | None = None  # Where a tool wrote the labels, so their spelling is sure.
    texts: Sequence[str] = ()  # The first lines of a plain table.
    encoding: str = ""
    notes: tuple[str, ...] = ()
    _columns: dict[int, list[str]] = field(default_factory=dict, init=False)
    _distinct: dict[int, dict[str, None]] = field(default_factory=dict, init=False)

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @cached_property
    def row_names(self) -> list[int]:
        """The unnamed columns that R and pandas put first, one more with each round trip."""
        names = map(name_key, (self.header or ())[:-1])
        return [i for i, _ in enumerate(takewhile(_ROW_NAMES.fullmatch, names))]

    def column(self, i: int) -> list[str]:
        if i not in self._columns:
            self._columns[i] = self.cells[:, i].tolist()
        return self._columns[i]

    def distinct(self, i: int) -> dict[str, None]:
        """The texts in a column, in the order in which they first come."""
        if i not in self._distinct:
            self._distinct[i] = dict.fromkeys(self.column(i))
        return self._distinct[i]

    def is_key(self, i: int) -> bool:
        """Whether a column never repeats, and holds no measurements."""
        return never_repeats(self.cells[:, i]) and not self.has_fractions(i)

    def has_fractions(self, i: int) -> bool:
        return any(map(_FRACTION.fullmatch, self.cells[:20, i]))

    def has_own_words(self, i: int) -> bool:
        """Whether a column starts with words, which no other column has."""
        words = {cell for cell in self.cells[:100, i] if cell and not is_gap(cell)}
        others = np.delete(self.cells[:100, :100], slice(i, i + 1), axis=1).flat
        return bool(words) and not any(map(is_number, words)) and words.isdisjoint(others)

    def is_named_as_ids(self, i: int) -> bool:
        return is_name_of_ids(self.name(i))

    def without_remarks(self, columns: list[int]) -> tuple["Sheet", list[int]]:
        """The `columns` that are not named as remarks, and the sheet with a note on the others."""
        remarks = [i for i in columns if _NAME_OF_REMARKS.fullmatch(name_key(self.name(i)))]
        if len(remarks) in (0, len(columns)):
            return self, columns
        return self.noting(f"passed over {self.listed(remarks)}"), sorted({*columns} - {*remarks})

    def noting(self, note: str) -> "Sheet":
        return replace(self, notes=(*self.notes, f"{self.source}: {note}"))

    def place(self, row: int) -> str:
        return f"{self.source}, {self.unit} {self.lines[row]}"

    def name(self, i: int) -> str:
        """A column's name, or its number from 1 if it has none."""
        return (self.header[i] if self.header else "") or str(i + 1)

    def title(self, i: int) -> str:
        return "the row names" if i in self.row_names else f"column {self.name(i)!r}"

    def listed(self, columns: Sequence[int]) -> str:
        shown = ", ".join(repr(self.name(i)) for i in columns[:12])
        return shown if len(columns) <= 12 else f"{shown} and {len(columns) - 12} more"

    def handle(self, i: int) -> str:
        """What a user can type to choose a column."""
        for name in self.name(i), str(i + 1), "item":
            is_typed = name.isprintable() and name != AUTO and name[0] != "-" and "," not in name
            if is_typed and self._matches(name) == [i]:
                return name
        return self.name(i)

    def _matches(self, wanted: str) -> list[int]:
        header, key = self.header or (), name_key(wanted)
        matches = [i for i, name in enumerate(header) if name == wanted]
        matches = matches or [i for i, name in enumerate(header) if name_key(name) == key]
        if not matches and wanted.isdecimal() and 1 <= int(wanted) <= self.width:
            return [int(wanted) - 1]
        # `partlab consensus --out` calls row names "item".
        return matches or (self.row_names[:1] if wanted == "item" else [])

    def has(self, wanted: str) -> bool:
        return bool(self._matches(wanted))

    def find(self, wanted: str) -> int:
        """The column of this name, in whatever letter case, or else of this number from 1."""
        if len(matches := self._matches(wanted)) > 1:
            raise ValueError(f"{self.source}: several columns are named {wanted!r}; give a number")
        if not matches:
            others = self.listed(range(self.width))
            raise ValueError(f"{self.source} has no column {wanted!r}; it has {others}")
        return matches[0]

    def first_repeat(self, i: int, start: int = 0) -> str:
        """Where an id in a column first comes again, from the row `start` on."""
        ids, first = self.column(i), dict[str, int]()
        row = next(r for r, item in enumerate(ids) if first.setdefault(item, r) != r >= start)
        where = f"{self.unit} {self.lines[first[ids[row]]]}"
        return f"{self.place(row)}: item {ids[row]!r} is repeated from {where}"


def sheet_of_columns(
    source: str,
    form: str,
    header: Iterable[str] | None,
    columns: Sequence[Any],
    lines: Any = None,
    **more: Any,
) -> Sheet:
    """A sheet from columns of text. Without their `lines`, its rows count from 1."""
    if not len(columns) or not len(columns[0]):
        raise ValueError(f"{source} has no labels")
    cells = np.empty((len(columns[0]), len(columns)), object)
    for number, column in enumerate(columns):
        cells[:, number] = column
    if lines is None:
        lines, more["unit"] = range(1, len(cells) + 1), "row"
    return Sheet(source, form, None if header is None else tuple(header), cells, lines, **more)


def sheet_of_memberships(
    source: str, form: str, memberships: Iterable[tuple[int, str, str]], unit: str = "line"
) -> Sheet:
    """A sheet from (line, item, cluster). An item may come again, in another cluster."""
    rows = list(memberships)
    lines, *columns = ([row[i] for row in rows] for i in range(3))
    sheet = sheet_of_columns(source, form, None, columns, lines, unit=unit)
    return replace(sheet, id_column=0, label_column=1)
