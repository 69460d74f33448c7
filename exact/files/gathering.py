"""From the columns that a reading selects to clusterings of the same items."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any

from exact.files.columns import Selection
from exact.files.labels import Column, check_spelling
from exact.files.matching import match
from exact.files.reading import ASK, LAST_RESORT, Fork, Option, Reading
from exact.files.words import never_repeats


@dataclass(frozen=True)
class Clusterings:
    """Clusterings of the same items, in the same order.

    Attributes:
        names: The name of each clustering.
        labels: Each item's label as text, or in a cover a list of labels if it has not just one.
        ids, id_name: The names of the items and of their column, if there are any.
        left_out: How many items `shared` and `ignore` dropped.
        notes: What was passed over in reading, for the user to see.
        read: How each file was read, and how their items were matched.
        positions: The place of each item among all that were read, from 0.

    >>> Clusterings(names=("x", "y"), labels=(["a", "a"], ["1", "2"])).n
    2
    """

    names: tuple[str, ...]
    labels: tuple[list[Any], ...]
    ids: list[str] | None = None
    id_name: str | None = None
    left_out: int = 0
    notes: tuple[str, ...] = ()
    read: tuple[str, ...] = ()
    positions: Sequence[int] = ()

    @property
    def n(self) -> int:
        """The number of items."""
        return len(self.labels[0])


def gather(files: list[Selection], reading: Reading) -> Clusterings:
    items, notes = reading.items, [note for file in files for note in file.sheet.notes]
    lists = match(files, items.by_position)
    ids = lists[0] if lists else max((file.ids for file in files), key=bool)
    are_aligned = all(own == ids and never_repeats(own) for own in lists)
    ids = ids if are_aligned else list(dict.fromkeys(chain(*lists)))
    columns = _columns(files, [] if are_aligned else lists, reading, notes)
    ignoring = columns[:1] if reading.has_first else columns
    labels = [c.labels(ids, items.ignore if c in ignoring else ()) for c in columns]
    notes += check_spelling("noise", reading.noise, labels)
    notes += check_spelling("ignore", items.ignore, labels[: len(ignoring)])
    positions: Sequence[int] = range(total := len(labels[0]))
    if items.ignore and reading.has_first:
        positions = [i for i in positions if labels[0][i] not in tuple(items.ignore)]
        notes.append(f"ignored {total - len(positions):,} of {total:,} items")
    wanted = len(positions)
    for column, cells in zip(columns, labels, strict=True):
        lacking = [] if all(cells) else [i for i in positions if not cells[i]]
        if items.shared and lacking:
            positions = [i for i in positions if cells[i]]
        elif items.unclustered:
            for i in lacking:  # No label that is read starts with a space.
                cells[i] = [] if items.covers else f" alone {i + 1}"
            notes.append(f"{column.name}: {len(lacking):,} items are in no cluster")
        elif lacking and not items.partial:
            raise _missing(column, lacking, ids)
    if items.partial and not all(map(any, zip(*labels, strict=True))):
        raise ValueError("some items have no label in any member; leave them out")
    if not positions:
        raise ValueError(f"{files[0].sheet.source}: no item is left with a label in every column")
    if items.shared:
        notes.append(f"left out {wanted - len(positions):,} of {wanted:,} items as not shared")
    if len(positions) < total:
        labels = [[cells[i] for i in positions] for cells in labels]
        ids = ids and [ids[i] for i in positions]
    headers = (f.sheet.header[f.id_column or 0] for f in files if f.sheet.header and f.ids)
    matched = [f"matched the items by {'id' if lists else 'position'}"] if files[1:] else []
    return Clusterings(
        names=tuple(column.name for column in columns),
        labels=tuple(labels),
        ids=ids or None,
        id_name=next(headers, "") if ids else None,
        left_out=total - len(positions),
        notes=tuple(dict.fromkeys(notes)),
        read=(*(file.description() for file in files), *matched),
        positions=positions,
    )


def _columns(files: list[Selection], ids: list[Any], reading: Reading, notes: Any) -> list[Column]:
    """The clusterings in their order, the reference first. They must be as many as are needed."""
    columns, several = [], sum(len(file.columns) > 1 for file in files)
    for file, own in zip_longest(files, ids):
        source, is_only = file.sheet.source, not file.columns[1:]
        for i in file.columns:
            name = f"{source}: {file.sheet.name(i)}" if several > 1 else file.sheet.name(i)
            name = source if is_only and (files[1:] or reading.at_most == 1) else name
            columns.append(Column(name, file, i, own or [], reading, notes))
    for name in reading.columns if reading.shares_columns else ():
        if not any(file.sheet.named(name) for file in files):
            raise ValueError(f"none of the files has a column {name!r}")
    if (wanted := reading.items.reference) is not None:
        first = next((c for c in columns if c.file.sheet.named(wanted) == [c.index]), None)
        if first is None:
            files[0].sheet.find(wanted)  # It says so if there is no such column at all.
            raise ValueError(f"{files[0].sheet.source}: column {wanted!r} holds no clustering")
        columns.sort(key=lambda column: column is not first)
    if len(columns) < reading.at_least:
        cause = f"{files[0].sheet.source} holds one clustering; give a second file or column"
        raise Fork(cause, Option(no_id=True))
    if reading.exactly not in (None, len(columns)):
        raise ValueError(f"there are {len(columns)} members and {reading.exactly} weights")
    return columns


def _missing(column: Column, lacking: list[int], ids: list[str]) -> Fork:
    """The fork at the items that are `lacking` a label in a column."""
    sheet, item, word, rank = column.file.sheet, lacking[0], "", ASK
    if column.ids and ids[item] not in column.ids:
        cause = f"item {ids[item]!r} is missing from {sheet.source}, which lacks {len(lacking):,}"
        cause += "" if ids[item].isascii() else "; if it is in another encoding, use --encoding"
        rank = LAST_RESORT
    else:
        row = column.ids.index(ids[item]) if column.ids else item
        word = sheet.columns[column.index][row]
        cause = f"{sheet.place(row)}: missing label {word!r} in {sheet.title(column.index)}"
    options = [Option(rank, **{way: True}) for way in ("shared", "unclustered", "partial")]
    options += [Option(keep=(*column.file.layout.keep, word))] if word else []
    return Fork(cause, *options)
