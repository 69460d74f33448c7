"""The reader in Python. Where files can be read in several ways, each function raises Question."""

from collections.abc import Sequence
from typing import Any

from exact.files.gathering import Clusterings
from exact.files.reading import Items, Layout, Reading, Source, stated
from exact.files.search import read

# Fields of Items for which the two shorter functions have no keyword.
_LACKING = ("unclustered", "partial", "covers")


def read_clusterings(
    path: Source, *, columns: Sequence[str] | None = None, shared: bool = False, **layout: Any
) -> Clusterings:
    r"""The clusterings in the file at `path`: in the `columns` named or numbered, or all but ids.

    The `**layout` keywords (`id_column`, `header`, ...) are the fields of `Layout`. With `shared`,
    an item with a missing label is left out and not refused.

    >>> path = getfixture("tmp_path") / "runs.csv"
    >>> _ = path.write_text(",truth,run\nann,T,1\nbob,B,NA\ncy,T,2\n")
    >>> found = read_clusterings(path, shared=True)
    >>> found.names, found.labels, found.ids
    (('truth', 'run'), (['T', 'T'], ['1', '2']), ['ann', 'cy'])
    """
    reading = Reading((path,), (Layout(**layout),), tuple(columns or ()), Items(shared=shared))
    return read(
        reading, lambda r: _keywords(r, **stated(r.layouts[0]), **stated(r.items)), _LACKING
    )


def read_pair(
    paths: tuple[Source, Source],
    layouts: tuple[Layout, Layout] = (Layout(), Layout()),
    *,
    columns: Sequence[str] | None = None,
    shared: bool = False,
    by_position: bool = False,
) -> Clusterings:
    r"""One clustering from each of two `paths`, matched by id or else by position.

    `layouts` and `columns` have one entry for each file. `shared` keeps just the items that have
    a label in both, and `by_position` disregards row names that disagree.

    >>> a, b = (getfixture("tmp_path") / name for name in "ab")
    >>> _ = a.write_text("id,k\nann,1\nbob,2\n"), b.write_text("ID;k\nbob;7\ncy;7\nann;8\n")
    >>> read_pair((a, b), shared=True).labels
    (['1', '2'], ['8', '7'])
    """
    items = Items(shared=shared, by_position=by_position)
    reading = Reading(tuple(paths), tuple(layouts), tuple(columns or ()), items, at_most=1)
    return read(reading, lambda r: _keywords(r, layouts=r.layouts, **stated(r.items)), _LACKING)


def read_columns(
    path: Source,
    layout: Layout,
    columns: Sequence[str] | None = None,
    items: Items = Items(),
    at_most: int | None = None,
) -> Clusterings:
    r"""As `read_clusterings`, with a `layout` and a choice of `items`.

    Without `columns`, a file at `path` that has more than `at_most` clusterings is asked about.

    >>> path = getfixture("tmp_path") / "runs.csv"
    >>> _ = path.write_text("truth,run\n0,1\n5,1\n5,2\n")
    >>> read_columns(path, Layout(), items=Items(ignore=["0"])).labels
    (['5', '5'], ['1', '2'])
    """
    reading = Reading((path,), (layout,), tuple(columns or ()), items, at_most)
    return read(reading, lambda r: _keywords(r, layout=r.layouts[0], items=r.items), ["at_most"])


def read_files(
    paths: Sequence[Source],
    layouts: Sequence[Layout],
    columns: Sequence[str] | None = None,
    items: Items = Items(),
) -> Clusterings:
    r"""As `read_pair`, for any number of `paths`, `layouts` and `columns`, and any `items`.

    >>> a, b = (getfixture("tmp_path") / name for name in "ab")
    >>> _ = a.write_text("x: p q\ny: q r\n"), b.write_text("p q r\n")
    >>> read_files([a, b], [Layout(format="clusters")] * 2, items=Items(covers=True)).labels
    (['x', ['x', 'y'], 'y'], ['1', '1', '1'])
    """
    reading = Reading(tuple(paths), tuple(layouts), tuple(columns or ()), items, at_most=1)
    return read(reading, lambda r: _keywords(r, layouts=r.layouts, items=r.items))


def _keywords(reading: Reading, **others: Any) -> dict[str, Any]:
    return {"columns": list(reading.columns), **others} if reading.columns else others
