"""From the text in a column to each item's label: gaps, spellings, and several clusters."""

import re
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from exact.files.columns import Selection
from exact.files.reading import ASK, LAST_RESORT, Fork, Layout, Option, Reading
from exact.files.sheet import Sheet
from exact.files.words import folded, is_gap, is_number, listed_in

_NOT_A_PLAIN_INTEGER = re.compile(r"^(?!(?:0|-?[1-9][0-9]*)?$)", re.MULTILINE)


@dataclass(frozen=True)
class Column:
    """One clustering in a file. `places` has the item of each row, unless row k is item k."""

    name: str
    file: Selection
    index: int
    places: list[int] | None
    layout: Layout
    lacks_items: bool  # Whether it or another file does.
    is_first: bool = False

    @property
    def sheet(self) -> Sheet:
        return self.file.sheet

    def place(self, label: str) -> str:
        """The file and line where a label first stands."""
        return self.sheet.place(self.sheet.column(self.index).index(label))

    def row(self, item: int) -> int | None:
        places = self.places or range(len(self.sheet.cells))
        return places.index(item) if item in places else None

    def missing(self, lacking: list[int], ids: list[str], others: Sequence["Column"]) -> Fork:
        """The fork at the items that are `lacking` a label here."""
        item, sheet, keep, rank = lacking[0], self.sheet, [], ASK
        if (row := self.row(item)) is not None:
            word = sheet.cells[row, self.index]
            cause = f"{sheet.place(row)}: missing label {word!r} in {sheet.title(self.index)}"
            if word:
                keep.append(Option(f"{word} is a label", keep=(*self.layout.keep, word)))
        else:
            has = next(c.sheet.place(r) for c in others if (r := c.row(item)) is not None)
            cause = f"{has}: item {ids[item]!r} is missing from {sheet.source}"
            cause += f", which lacks {len(lacking):,} in all"
            if not ids[item].isascii():
                cause += "; if it is there in another encoding, name that with --encoding"
            rank = LAST_RESORT
        return Fork(
            cause,
            Option("items without a label are to be left out", rank, shared=True),
            Option("items without a label are in no cluster", rank, unclustered=True),
            Option("a clustering did not see the items that it lacks", rank, partial=True),
            *keep,
        )


def read_labels(column: Column, total: int, reading: Reading, notes: list[str]) -> list[Any]:
    """The label of each of `total` items: text, None if it has none, or a list of several."""
    sheet = column.sheet
    cells: list[Any] = sheet.column(column.index)
    distinct = sheet.distinct(column.index)
    changes: dict[str, Any] = {x: None for x in ("", *column.layout.missing) if x in distinct}
    if sheet.label_column is not None:
        changes |= {cell: list(cell) for cell in distinct if isinstance(cell, tuple)}
    elif _NOT_A_PLAIN_INTEGER.search("\n".join(distinct)):
        labels = [label for label in distinct if label not in changes]
        changes |= dict.fromkeys(_gaps(column, labels, reading, notes))
        changes |= _spellings(column, [label for label in labels if label not in changes])
    cells = list(map(changes.get, cells, cells)) if changes else cells.copy()
    several = next((x for x, y in changes.items() if isinstance(y, list)), None)
    overlap = several and f"{column.place(several)}: the item is in several clusters"
    if column.places is not None:
        labels, cells = cells, [None] * total
        for item, label in zip(column.places, labels, strict=True):
            cells[item] = label
        if len(set(column.places)) < len(labels):
            overlap = _add_repeats(column, labels, cells)
    if overlap and not reading.items.covers:
        cause = f"{overlap}, so this is a cover, where only partitions will do"
        raise Fork(cause, Option("clusters may overlap", covers=True))
    return cells


def _gaps(column: Column, labels: list[str], reading: Reading, notes: list[str]) -> list[str]:
    """NA and the like are missing among numbers, and among words if gaps are provided for."""
    ignored = reading.items.ignore if column.is_first or not reading.has_first else ()
    kept, layout = {*column.layout.keep, *reading.noise, *ignored}, column.layout
    gaps = [label for label in labels if is_gap(label) and label not in kept]
    others = [label for label in labels if not is_gap(label)] if gaps else []
    if 2 * sum(map(is_number, others)) >= len(others):
        return gaps
    if not reading.items.may_lack_labels:
        notes += [f"{column.sheet.source}: read {gap!r} as a label, among words" for gap in gaps]
        return []
    if column.lacks_items:  # Then those items may be all that the user meant.
        raise Fork(
            f"{column.place(gaps[0])}: {gaps[0]!r} may be a label or a missing one",
            Option(f"{gaps[0]} is missing", missing=(*layout.missing, *gaps)),
            Option(f"{gaps[0]} is a label", keep=(*layout.keep, *gaps)),
        )
    notes += [f"{column.sheet.source}: read {gap!r} as a missing label" for gap in gaps]
    return gaps


def _add_repeats(column: Column, labels: list[Any], cells: list[Any]) -> str:
    """An item that comes again with another label is in both clusters. Says where one does."""
    file, clusters = column.file, dict[int, list[str]]()
    for row, (item, label) in enumerate(zip(column.places or (), labels, strict=True)):
        own = clusters.setdefault(item, [])
        if own and (label in own or len(file.columns) > 1 or {type(own[0]), type(label)} != {str}):
            where = file.sheet.first_repeat(file.id_column or 0, row)
            raise ValueError(f"{where}; delete one of the two")
        own.append(label)
        cells[item] = own if len(own) > 1 else label
    return f"{file.sheet.first_repeat(file.id_column or 0)} with another label"


def _spellings(column: Column, labels: list[str]) -> dict[str, Any]:
    """What stands for each label that is not to be taken as it is written."""
    if column.layout.labels == "text":
        return {}
    if column.layout.labels == "lists":
        lists = {label: list(dict.fromkeys(listed_in(label))) for label in labels}
        return {
            x: parts if len(parts) > 1 else "".join(parts) or None for x, parts in lists.items()
        }
    first: dict[Hashable, str] = {}
    changes = {x: usual for x in labels if (usual := first.setdefault(folded(x), x)) != x}
    if column.layout.labels is None:
        for label, usual in changes.items():
            raise Fork(
                f"{column.place(label)}: the label {label!r} is another spelling of {usual!r}",
                Option("such labels are one", labels="folded"),
                Option("each spelling is a label", labels="text"),
            )
        if label := _first_list(labels):
            raise Fork(
                f"{column.place(label)}: {label!r} may be one label or a list of several",
                Option("a field lists labels", labels="lists"),
                Option("a field is one label", labels="text"),
            )
    return changes


def _first_list(labels: list[str]) -> str:
    """A label that is made of other labels, or of whole numbers among whole numbers."""
    lists = {x: listed_in(x) for x in labels} if re.search(r"[\s,;|]", "".join(labels)) else {}
    alone = {parts[0] for parts in lists.values() if len(parts) == 1}
    has_numbers = any(map(str.isdecimal, alone))
    for label, parts in lists.items():
        are_numbers = has_numbers and all(map(str.isdecimal, parts)) and not is_number(label)
        if len(set(parts)) > 1 and (alone.issuperset(parts) or are_numbers or label[0] == "["):
            return label
    return ""


def check_spelling(
    option: str, named: Collection[str], labels: list[Any], notes: list[str]
) -> None:
    """Ask if a clustering spells a label that is `named` in an `option` in another way."""
    unseen = set(named)
    for cells in labels if named else ():
        present = {label for label in cells if isinstance(label, str)}
        unseen -= present
        absent = {folded(label): label for label in named if label not in present}
        for label in sorted(present.difference(named)) if absent else ():
            if (meant := absent.get(folded(label))) is not None:
                cause = f"labels are text, so --{option} {meant} misses {label!r}"
                raise Fork(cause, Option("that is meant too", **{option: (*named, label)}))
    notes += [f"no item has the {option} label {label!r}" for label in sorted(unseen)]
