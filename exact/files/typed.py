"""Files whose values have types, and which a library parses: JSON, numpy, Arrow and xlsx."""

import io
import json
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from exact.files.plain import table_of
from exact.files.reading import Fork, Layout, Option
from exact.files.records import Records
from exact.files.sheet import Sheet, sheet_of_columns, sheet_of_memberships
from exact.files.source import check_size, tidy

_KEYS_OF_A_CONSENSUS = {"labels", "ids", "lower_bound"}


def read_npy(content: bytes, source: str, *_: Any) -> Sheet:
    """A vector of labels, or a matrix with a column for each clustering."""
    try:
        array = np.load(io.BytesIO(content), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise ValueError(
            f"{source} is not a .npy array of numbers or strings ({error}); "
            "Python objects are never unpickled, so save labels.astype(str)"
        ) from None
    if array.ndim not in (1, 2) or not array.size:
        raise ValueError(f"{source} holds an array of shape {array.shape}, not labels in columns")
    columns = []
    for column in array.reshape(len(array), -1).T:
        distinct, codes = np.unique(column, return_inverse=True)
        columns.append(np.array(_texts(distinct.tolist()), object)[codes])
    return sheet_of_columns(source, "a numpy array", None, columns)


def read_archive(content: bytes, source: str, layout: Layout, names: Collection[str]) -> Sheet:
    """A .npz file, whose vectors are the columns of a table, or else a workbook."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        if not all(name.endswith(".npy") for name in archive.namelist()):
            return read_workbook(content, source, layout, names)
        check_size(sum(entry.file_size for entry in archive.infolist()), source)
        arrays = {name.removesuffix(".npy"): archive.read(name) for name in archive.namelist()}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(f"{source} is a damaged archive, no workbook or .npz: {error}") from None
    if layout.sheet is None:
        with suppress(ValueError):
            sheets = [read_npy(array, source) for array in arrays.values()]
            if sheets and {sheet.cells.shape for sheet in sheets} == {(len(sheets[0].cells), 1)}:
                columns = [sheet.cells[:, 0] for sheet in sheets]
                return sheet_of_columns(source, "numpy arrays", arrays, columns)
    name = _chosen(list(arrays), "array", source, layout)
    return replace(read_npy(arrays[name], source), form=f"the numpy array {name!r}")


def _chosen(names: list[str], part: str, source: str, layout: Layout) -> str:
    if layout.sheet in names or (layout.sheet is None and len(names) == 1):
        return layout.sheet or names[0]
    options = (Option(f"the labels are in {name!r}", sheet=name) for name in names)
    raise Fork(f"{source} has the {part}s {', '.join(map(repr, names))}", *options)


def read_parquet(content: bytes, source: str, *_: Any) -> Sheet:
    file = _library("pyarrow.parquet", source).ParquetFile
    return _read_arrow(lambda: file(io.BytesIO(content)).read(use_threads=False), source, "Parquet")


def read_feather(content: bytes, source: str, *_: Any) -> Sheet:
    ipc = _library("pyarrow.ipc", source)
    options = ipc.IpcReadOptions(use_threads=False)
    return _read_arrow(
        lambda: ipc.open_file(content, options=options).read_all(), source, "Feather"
    )


def _read_arrow(read: Callable[[], Any], source: str, format: str) -> Sheet:
    """A table. The index that pandas stored comes first, as row names."""
    try:
        table = read()
    except (ValueError, OSError, NotImplementedError) as error:
        raise ValueError(f"{source} is a damaged {format} file: {error}") from None
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    named = sorted(
        zip(table.column_names, table.columns, strict=True), key=lambda c: c[0] not in index
    )
    header = ["" if name.startswith("__index_level_") else name for name, _ in named]
    columns = [_arrow_texts(column) for _, column in named]
    if len(index) == 1 and isinstance(rows := index[0], dict):
        header.insert(0, rows["name"] or "")
        columns.insert(0, _texts(range(rows["start"], rows["stop"], rows["step"])))
        if len(columns[0]) != table.num_rows:  # The table was cut after pandas wrote its index.
            del header[0], columns[0]
    return sheet_of_columns(source, f"a {format} table", header, columns)


def read_workbook(content: bytes, source: str, layout: Layout, names: Collection[str]) -> Sheet:
    """One sheet of a workbook, by the rules for a plain table."""
    calamine = _library("python_calamine", source)
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        }
    except calamine.CalamineError as error:
        raise ValueError(
            f"{source} is an archive, but no workbook such as .xlsx: {error}"
        ) from None
    if not (filled := [name for name, sheet in sheets.items() if sheet.height]):
        raise ValueError(f"{source} has no labels")
    name = _chosen(filled, "sheet", source, layout)
    rows = list(enumerate(map(_texts, sheets[name].to_python(skip_empty_area=False)), 1))
    rows = [(number, row) for number, row in rows[layout.skip :] if not row[0].startswith("# ")]
    # Empty rows at the end stay, since a cell with an error in it is empty too.
    rows = rows[next((i for i, (_, row) in enumerate(rows) if any(row)), len(rows)) :]
    if not rows:
        raise ValueError(f"{source} has no labels")
    grid = np.array([row for _, row in rows], object)
    grid = grid[:, grid.astype(bool).any(axis=0)]
    widths, lines = np.full(len(grid), grid.shape[1]), np.array([number for number, _ in rows])
    sheet = table_of(Records(grid.ravel(), widths, lines), source, layout, names, [])
    return replace(sheet, form=f"the sheet {name!r}, {sheet.form}", unit="row")


def parse_json(text: str, source: str) -> Any:
    """One document, or the list of those that stand one a line. Numbers stay as written."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise ValueError(f"{source}: the key {key!r} is repeated")
        return found

    parse = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=unique).decode
    try:
        return parse(text)
    except RecursionError:
        raise ValueError(f"{source} is nested too deeply") from None
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and text.lstrip().startswith("{"):
            return parse_json(f"[{','.join(filter(str.strip, text.split(chr(10))))}]", source)
        raise


def read_json(document: Any, source: str, layout: Layout) -> Sheet:
    """A list or an object: of labels, of lists, or of objects."""
    is_object = isinstance(document, dict)
    form = "a JSON object" if is_object else "a JSON list"
    if is_object and document.keys() >= _KEYS_OF_A_CONSENSUS:
        table = {"item": document["ids"]} if document["ids"] else {}
        return read_json(table | {"consensus": document["labels"]}, source, Layout(format="labels"))
    values = list(document.values()) if is_object else document
    if not isinstance(values, list) or not values:
        raise ValueError(f"{source} has no labels")
    keys = _texts(document if is_object else range(1, len(values) + 1))
    kinds = {type(value) if isinstance(value, list | dict) else str for value in values}
    if kinds == {str} and is_object:
        columns = [keys, _texts(values)]
        return sheet_of_columns(source, f"{form} of labels", None, columns, id_column=0)
    if kinds == {str}:
        return sheet_of_columns(source, f"{form} of labels", None, [_texts(values)])
    if kinds == {dict}:
        inner = list(dict.fromkeys(key for value in values for key in value))
        if is_object:  # pandas writes each column as an object, whose keys are the row names.
            columns = [_texts(inner), *(_texts(map(value.get, inner)) for value in values)]
            return sheet_of_columns(source, f"{form} of columns", ["", *keys], columns)
        columns = [_texts(value.get(key) for value in values) for key in inner]
        return sheet_of_columns(source, f"{form} of records", inner, columns)
    if kinds == {list} and not any(isinstance(x, list | dict) for value in values for x in value):
        return _read_lists(keys, list(map(_texts, values)), is_object, source, layout)
    raise ValueError(
        f"{source} holds values of several kinds or depths; save just the labels, as a list or as "
        "an object from item to label"
    )


def _read_lists(
    keys: list[str], lists: list[list[str]], is_object: bool, source: str, layout: Layout
) -> Sheet:
    """Lists may be clusters, or each item's clusters, or the rows or columns of a table."""
    are_even = len(set(map(len, lists))) == 1
    are_sets = all(len(set(entries)) == len(entries) for entries in lists)
    are_disjoint = len(set().union(*lists)) == sum(map(len, lists))
    cases = {}
    if are_sets:
        cases["clusters"] = "a cluster's items"
        cases["memberships"] = "an item's clusters"
    if are_even:
        cases["labels"] = f"a {'column' if is_object else 'row'} of a table"
    format = layout.format if layout.format in cases else None
    if layout.format in (None, "json") and are_disjoint and len(lists) > 1:
        format = "clusters"
    elif layout.format in (None, "json") and is_object and list(cases) == ["labels"]:
        format = "labels"
    if format is None:
        options = (Option(f"a list in {source} holds {c}", format=f) for f, c in cases.items())
        raise Fork(f"{source}: it is not clear what its lists hold", *options)
    if format == "labels":
        header, columns = (keys, lists) if is_object else (None, list(zip(*lists, strict=True)))
        return sheet_of_columns(source, "a JSON table", header, columns)
    if format == "memberships" and not is_object:
        column = [tuple(labels) if len(labels) > 1 else "".join(labels) for labels in lists]
        cells = np.fromiter(column, object, len(column))
        return sheet_of_columns(source, "JSON lists of clusters", None, [cells], label_column=0)
    numbered = enumerate(zip(keys, lists, strict=True), 1)
    if format == "clusters":
        rows = [(number, item, key) for number, (key, items) in numbered for item in items]
        return sheet_of_memberships(source, "JSON lists of items", rows, "list")
    rows = [(number, key, label) for number, (key, labels) in numbered for label in labels or [""]]
    return sheet_of_memberships(source, "JSON lists of clusters", rows, "list")


def _arrow_texts(column: Any) -> list[str]:
    """The labels in a column of Arrow's. Where it can number them, each is converted once."""
    try:
        encoded = column.combine_chunks().dictionary_encode()
    except (NotImplementedError, ValueError):  # Lists, or more text than one array holds.
        return _texts(column.to_pylist())
    # Arrow's conversions to numpy would import pandas.
    labels = _texts(encoded.dictionary.to_pylist())
    return ["" if code is None else labels[code] for code in encoded.indices.to_pylist()]


def _texts(values: Iterable[Any]) -> list[str]:
    return list(map(_text, values))


def _text(value: Any) -> str:
    """A value as a label. A null or a NaN is the empty text."""
    if isinstance(value, str):
        return tidy(value).strip()
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None or value != value else str(value)


def _library(name: str, source: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        package = name.partition(".")[0].replace("_", "-")
        raise ValueError(
            f'reading {source} needs {package}: run `pip install ".[tables]"` in a clone of '
            f"partlab, or `pip install {package}`"
        ) from None
