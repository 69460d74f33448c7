"""What every format is read into: named columns of text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any, TypeAlias

from more_itertools import map_reduce

from exact.files.reading import AUTO
from exact.files.words import is_gap, is_name_of_ids, is_number, name_key, never_repeats

# The number of a line, an item, and its label. The item may come again, in another cluster.
Memberships: TypeAlias = Iterable[tuple[int, str, str]]

_ROW_NAMES = re.compile(r"|unnamed: 0(\.\d+)?|\.\.\.1|row\.names")
_NAME_OF_REMARKS = re.compile(r"(remark|note|comment|description)s?|firmness")
_FRACTION = re.compile(r"-?\d*\.\d*[1-9]\d*")


@dataclass(frozen=True, eq=False)
class Sheet:
    """The cells of a file. A row is an item, or in a list of clusters one membership."""

    source: str
    form: str  # What kind of file this was taken for, in words.
    header: Sequence[str] | None
    columns: Sequence[list[Any]]
    lines: Sequence[int] = ()  # The number of each row's line, in a text.
    id_column: int | None = None  # Where the format says which it is.
    label_column: int | None = None  # Where a tool wrote the labels, so their spelling is sure.
    texts: Sequence[str] = ()  # The first lines of a plain table.
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.columns or not self.columns[0]:
            raise ValueError(f"{self.source} has no labels")

    @staticmethod
    def of(source: str, form: str, memberships: Memberships) -> "Sheet":
        rows: list[Any] = list(memberships)
        lines, items, labels = ([row[i] for row in rows] for i in range(3))
        return Sheet(source, form, None, [items, labels], lines, id_column=0, label_column=1)

    def __len__(self) -> int:
        return len(self.columns[0])

    @property
    def width(self) -> int:
        return len(self.columns)

    @cached_property
    def row_names(self) -> range:
        """The unnamed columns that R and pandas put first, one more with each round trip."""
        names = map(name_key, (self.header or ())[:-1])
        return range(len(list(takewhile(_ROW_NAMES.fullmatch, names))))

    @cached_property
    def _columns_by_name(self) -> dict[str, list[int]]:
        keys = list(map(name_key, self.header or ()))
        return map_reduce(range(len(keys)), keys.__getitem__)

    @cached_property
    def _spread_of_words(self) -> Counter[str]:
        """How many columns have each word near their top."""
        return Counter(cell for column in self.columns for cell in set(column[:100]))

    def data_columns(self) -> list[int]:
        """All but the row names and remarks."""
        named = list(range(len(self.row_names), self.width))
        return [i for i in named if not _NAME_OF_REMARKS.fullmatch(name_key(self.name(i)))] or named

    def is_key(self, i: int) -> bool:
        """Whether a column never repeats, and holds no measurements."""
        return never_repeats(self.columns[i]) and not self.has_fractions(i)

    def has_fractions(self, i: int) -> bool:
        return any(map(_FRACTION.fullmatch, self.columns[i][:20]))

    def has_own_words(self, i: int) -> bool:
        """Whether a column starts with words, which no other column has."""
        words = {cell for cell in self.columns[i][:100] if cell and not is_gap(cell)}
        are_words = bool(words) and not any(map(is_number, words))
        return are_words and all(self._spread_of_words[word] == 1 for word in words)

    def is_named_as_ids(self, i: int) -> bool:
        return is_name_of_ids(self.name(i))

    def noting(self, note: str) -> "Sheet":
        return replace(self, notes=(*self.notes, f"{self.source}: {note}"))

    def line(self, row: int) -> str:
        return f"line {self.lines[row]}" if self.lines else f"row {row + 1}"

    def place(self, row: int) -> str:
        return f"{self.source}, {self.line(row)}"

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
        name = self.name(i)
        is_typed = name.isprintable() and name != AUTO and name[0] != "-" and "," not in name
        candidates = [name if is_typed else str(i + 1), str(i + 1), "item"]
        return next((word for word in candidates if self.named(word) == [i]), name)

    def named(self, wanted: str) -> list[int]:
        """The columns of this name, in whatever letter case, or else of this number from 1."""
        header, alike = self.header or (), self._columns_by_name.get(name_key(wanted), [])
        matches = [i for i in alike if header[i] == wanted] or list(alike)
        if not matches and wanted.isdecimal() and 1 <= int(wanted) <= self.width:
            return [int(wanted) - 1]
        # `partlab consensus --out` calls row names "item".
        return matches or ([0] if wanted == "item" and self.row_names else [])

    def find(self, wanted: str) -> int:
        if len(matches := self.named(wanted)) != 1:
            cause = "several columns named" if matches else "no column"
            others = self.listed(range(self.width))
            raise ValueError(f"{self.source} has {cause} {wanted!r}; it has {others}")
        return matches[0]

    def first_repeat(self, i: int, start: int = 0) -> str:
        """Where an id in a column first comes again, from the row `start` on."""
        ids, first = self.columns[i], dict[str, int]()
        row = next(r for r, item in enumerate(ids) if first.setdefault(item, r) != r >= start)
        return f"{self.place(row)}: item {ids[row]!r} is repeated from {self.line(first[ids[row]])}"
