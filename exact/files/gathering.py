"""Following one reading to its end: the sheets, their columns, their items, and the labels."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress
from typing import Any

from exact.files.columns import Selection, select
from exact.files.formats import read_sheet
from exact.files.labels import Column, check_spelling, read_labels
from exact.files.matching import match
from exact.files.reading import FITS, PER_FILE, Fork, Option, Reading
from exact.files.source import load

# With more files than this, those that offer the same option take it together.
_FEW_FILES = 3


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


class Files:
    """Tries readings of some files, and does no work twice that they have in common."""

    def __init__(self) -> None:
        content = cache(load)
        self._sheet = cache(lambda path, *how: read_sheet(content(path), path, *how))

    def clusterings(self, reading: Reading) -> Clusterings:
        """What this reading gives. It raises Fork where it does not say enough."""
        if reading.paths.count("-") > 1:
            raise ValueError("standard input can stand for only one of the files")
        files, forks = [], {}
        for i, (path, layout) in enumerate(zip(reading.paths, reading.layouts, strict=True)):
            names = (*reading.columns_of(i), *filter(None, [reading.items.reference]))
            # The cells do not depend on these, so the readings that differ in them share a sheet.
            of_cells = replace(layout, transpose=None, no_id=False, labels=None)
            try:
                sheet = self._sheet(os.fspath(path), of_cells, names, len(reading.paths) > 1)
                files.append(select(sheet, reading, i))
            except Fork as fork:
                forks[i] = fork
        if forks:
            raise _first_fork(forks, len(reading.paths))
        found = _gather(files, reading)
        if len({layout.header is None for layout in reading.layouts}) > 1:
            # On the command line, --header cannot be given for just some of the files.
            open_files = [i for i, layout in enumerate(reading.layouts) if layout.header is None]
            headers = {i: bool(files[i].sheet.header) for i in open_files}
            raise Fork("", Option("", FITS, header=headers))
        return found


def _first_fork(forks: dict[int, Fork], files: int) -> Fork:
    """The first of the files' forks, with options that say which files they are for."""
    first, fork = next(iter(forks.items()))
    options = []
    for option in fork.options:
        alike = [i for i in forks if any(o.changes == option.changes for o in forks[i].options)]
        chosen = alike if files > _FEW_FILES or "columns" in option.changes else [first]
        changes = {
            name: dict.fromkeys(chosen, value) if name in (*PER_FILE, "columns") else value
            for name, value in option.changes.items()
        }
        options.append(Option(option.case, option.rank, **changes))
    return Fork(str(fork), *options)


def _gather(files: list[Selection], reading: Reading) -> Clusterings:
    items, notes = reading.items, [note for file in files for note in file.sheet.notes]
    ids, places, matching = match(files, reading)
    total = len(files[0].sheet.cells if ids is None else ids)
    columns = _columns(files, places, total, reading)
    labels = [read_labels(column, total, reading, notes) for column in columns]
    check_spelling("noise", reading.noise, labels, notes)
    check_spelling("ignore", items.ignore, labels[:1] if reading.has_first else labels, notes)
    positions: Sequence[int] = range(total)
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
            raise column.missing(lacking, ids or [], columns)
    if not positions:
        raise ValueError(f"{files[0].sheet.source}: no item is left with a label in every column")
    if items.shared:
        notes.append(f"left out {wanted - len(positions):,} of {wanted:,} items as not shared")
    if len(positions) < total:
        labels = [[cells[i] for i in positions] for cells in labels]
        ids = ids and [ids[i] for i in positions]
    headers = (
        f.sheet.header[f.id_column] for f in files if f.sheet.header and f.id_column is not None
    )
    return Clusterings(
        names=tuple(column.name for column in columns),
        labels=tuple(labels),
        ids=ids,
        id_name=next(headers, "") if ids else None,
        left_out=total - len(positions),
        notes=tuple(dict.fromkeys(notes)),
        read=(*(file.description() for file in files), *matching),
        positions=positions,
    )


def _columns(
    files: list[Selection], places: list[Any], total: int, reading: Reading
) -> list[Column]:
    """The clusterings in their order, the reference first. They must be as many as are needed."""
    columns, source = [], files[0].sheet.source
    lack_items = any(len(file.sheet.cells) < total for file in files)
    several = sum(len(file.columns) > 1 for file in files)
    for file, place, layout in zip(files, places, reading.layouts, strict=True):
        for i in file.columns:
            name = file.sheet.name(i)
            if len(file.columns) == 1 and (len(files) > 1 or reading.at_most == 1):
                name = file.sheet.source
            elif several > 1:
                name = f"{file.sheet.source}: {name}"
            columns.append(Column(name, file, i, place, layout, lack_items))
    for name in reading.columns if reading.shares_columns else ():
        if not any(file.sheet.has(name) for file in files):
            raise ValueError(f"none of the files has a column {name!r}")
    if (wanted := reading.items.reference) is not None:
        is_it = [c.sheet.has(wanted) and c.sheet.find(wanted) == c.index for c in columns]
        if not any(is_it):
            files[0].sheet.find(wanted)  # It says so if there is no such column at all.
            raise ValueError(f"{source}: column {wanted!r} holds no clustering")
        reference = next(compress(columns, is_it))
        columns = [reference, *(column for column in columns if column is not reference)]
    if len(columns) < reading.at_least:
        cause = f"{source} holds one clustering; give a second file or column"
        raise Fork(cause, Option("every column is a clustering", no_id=True))
    if reading.exactly not in (None, len(columns)):
        raise ValueError(f"there are {len(columns)} members and {reading.exactly} weights")
    return [replace(columns[0], is_first=True), *columns[1:]]
