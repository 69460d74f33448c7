"""A reading is a value: all that a user can say of some files. What it leaves open is a fork."""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from os import PathLike
from typing import Any, Literal, TypeAlias

Source: TypeAlias = str | PathLike[str]

PER_FILE = ("id_column", "run_column", "header", "delimiter", "skip", "format", "encoding", "sheet")
AUTO = "auto"  # In an option that is given for each file, this leaves one file to the rules.


def stated(settings: Any) -> dict[str, Any]:
    """The fields of a Layout or of Items that differ from their defaults."""
    return {f.name: v for f in fields(settings) if (v := getattr(settings, f.name)) != f.default}


def _brief(settings: Any) -> str:
    arguments = ", ".join(f"{name}={value!r}" for name, value in stated(settings).items())
    return f"{type(settings).__name__}({arguments})"


@dataclass(frozen=True, repr=False)
class Layout:
    """How to read one file. What is left as None follows the rules, or is asked for.

    Args:
        id_column: The name, or the number from 1, of the column that names the items.
        no_id: Whether every column is a clustering, even one that looks like ids or measurements.
        transpose: Whether each row is a clustering, and each column an item.
        header: Whether the first row names the columns.
        delimiter: One character, or tab, semicolon, comma, bar, space or none.
        skip: How many lines lie above the header, or above the first item if there is no header.
        format: One of `exact.files.formats.FORMATS`.
        encoding: The name of the text's encoding, such as "latin-1".
        sheet: The name of a sheet in a workbook, or of an array in a .npz file.
        labels: "text" if each spelling is a label, "folded" to ignore case and a number's spelling,
            or "lists" if a field lists several labels.
        keep: Words such as NA that are labels, and not missing ones.
        missing: Words that stand for a missing label.
        run_column: In a tidy table of item, run and label, the column that names the runs.

    >>> Layout(id_column="barcode", header=None)
    Layout(id_column='barcode')
    """

    id_column: str | None = None
    no_id: bool = False
    transpose: bool | None = None
    header: bool | None = None
    delimiter: str | None = None
    skip: int | None = None
    format: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    labels: Literal["text", "folded", "lists"] | None = None
    keep: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    run_column: str | None = None

    __repr__ = _brief


@dataclass(frozen=True, repr=False)
class Items:
    """Which items are wanted, where the clusterings do not each give every item one label.

    Args:
        shared: Leave out an item that lacks a label somewhere.
        unclustered: Take such an item to be in no cluster there, or a block of its own.
        ignore: Leave out the items with one of these labels in the first clustering.
        covers: Allow an item to be in several clusters.
        by_position: Match files line by line, whatever their row names say.
        reference: The column that comes first, and so has the labels to `ignore`.
        partial: Give None for a label that an item lacks.
        pooled: The columns are to be pooled, as in a consensus, so a stray one is asked about.

    >>> Items(ignore=["background"]).shared
    False
    """

    shared: bool = False
    unclustered: bool = False
    ignore: Collection[str] = ()
    covers: bool = False
    by_position: bool = False
    reference: str | None = None
    partial: bool = False
    pooled: bool = False

    __repr__ = _brief


@dataclass(frozen=True)
class Reading:
    """Some files, how to read them, and what the caller needs of them."""

    paths: tuple[Source, ...]
    layouts: tuple[Layout, ...]
    columns: tuple[str, ...] = ()
    items: Items = Items()
    at_most: int | None = None  # How many clusterings a file may give, unless they are named.
    at_least: int = 1  # How many the caller needs in all,
    exactly: int | None = None  # or their very number.
    noise: tuple[str, ...] = ()  # Labels that the caller looks for, so their spelling matters.
    has_first: bool = True  # If no clustering is the first, `ignore` is left to the caller too.
    starts_with_reference: bool = False  # Then the first file gives just one clustering.

    @property
    def shares_columns(self) -> bool:
        """Whether each of several files gives those of the `columns` that it has."""
        are_placed = any(name == AUTO or name.isdecimal() for name in self.columns)
        return len(self.paths) > 1 and self.at_most != 1 and bool(self.columns) and not are_placed

    def columns_of(self, file: int) -> tuple[str, ...]:
        """The columns that are named for one file."""
        if len(self.paths) == 1 or self.shares_columns or not self.columns:
            return self.columns
        if len(self.columns) not in (1, len(self.paths)):
            raise ValueError("give --columns one name, or one for each file")
        name = self.columns[file % len(self.columns)]
        return () if name == AUTO else (name,)

    def changed(self, name: str, value: Any) -> "Reading":
        """With a new value for a field. A dict has values for some files, by their numbers."""
        files = range(len(self.paths))
        if hasattr(Layout, name):
            values = value if isinstance(value, dict) else dict.fromkeys(files, value)
            new = {file: replace(self.layouts[file], **{name: values[file]}) for file in values}
            return replace(self, layouts=tuple(map(new.get, files, self.layouts)))
        if hasattr(Items, name):
            return replace(self, items=replace(self.items, **{name: value}))
        if isinstance(value, dict):
            chosen = [value.get(file) or self.columns_of(file) or (AUTO,) for file in files]
            value = chosen[0] if len(set(chosen)) == 1 else sum(chosen, ())
            if self.shares_columns or max(map(len, chosen)) > 1:
                value = tuple(dict.fromkeys(name for name in value if name != AUTO))
        return replace(self, **{name: value})


# An option that FITS is taken if no other gives another answer. One to ASK about is never taken
# unasked. A LAST_RESORT is not even shown, unless nothing else works.
FITS, ASK, LAST_RESORT = range(3)


class Option:
    """One way on from a fork, by some `changes` to the reading."""

    def __init__(self, rank: int = ASK, /, **changes: Any) -> None:
        self.rank, self.changes = rank, changes


class Fork(ValueError):
    """A reading does not say enough. Whoever raises this need not know if an option will work."""

    def __init__(self, cause: str, *options: Option) -> None:
        super().__init__(cause)
        self.options = options
