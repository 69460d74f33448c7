"""Files whose values have types, and which a library parses: JSON, numpy, Arrow and xlsx."""

import io
import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import chain
from statistics import mode
from typing import Any

import numpy as np

from exact.errors import TooLargeError
from exact.files.plain import read_plain
from exact.files.reading import Fork, Layout, Option
from exact.files.records import Lines
from exact.files.sheet import Sheet
from exact.files.source import check_size, tidy
from exact.files.words import never_repeats

_STARTS = (b"\x93NUMPY", b"PAR1", b"ARROW1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_binary(content: bytes) -> bool:
    """Whether this is one of the formats that are not text. Text, too, may start with PAR1."""
    return content.startswith(_STARTS) and b"\0" in content


def read_binary(content: bytes, source: str, layout: Layout, names: Collection[str]) -> Sheet:
    file = io.BytesIO(content)
    if content.startswith((b"PAR1", b"ARROW1")):
        return _arrow(file, source, "Parquet" if content.startswith(b"PAR1") else "Feather")
    # A zip file has the name of its first member near its start.
    if re.match(rb"(?s)\x93NUMPY|PK.{28}[^\0]*?\.npy", content[:1000]):
        return _numpy(file, source, layout)
    reader = _library("python_calamine", source).CalamineWorkbook.from_filelike
    with _parsing(source, "no workbook or .npz file, or a damaged one"):
        book = reader(file)
        sheets = {x: book.get_sheet_by_name(x, load_merged_cells=False) for x in book.sheet_names}
    name = _chosen([name for name in sheets if sheets[name].height], source, layout)
    # Text has no NUL, so it can part the cells of a row.
    texts = ["\0".join(_texts(row)) for row in sheets[name].to_python()]
    top, skip = sheets[name].start[0] + 1, layout.skip or 0
    rows = {n: text for n, text in enumerate(texts, top) if n > skip and text[:2] != "# "}
    lines = Lines(source, list(rows.values()) or [""], list(rows) or [top])
    sheet = read_plain(lines, replace(layout, delimiter="none"), names)
    return replace(sheet, form=f"the sheet {name!r},{sheet.form.partition(',')[2]}", texts=())


@contextmanager
def _parsing(source: str, what: str) -> Iterator[None]:
    try:
        yield
    except TooLargeError:
        raise
    except Exception as error:  # Each library has its own, and passes on those of others.
        raise ValueError(f"{source} is {what}: {error}") from None


def _numpy(file: io.BytesIO, source: str, layout: Layout) -> Sheet:
    """A vector or a matrix. The vectors in a .npz file are the columns of a table."""
    with _parsing(source, "damaged, or has objects, which are never unpickled (save them as str)"):
        loaded = np.load(file, allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            loaded = {layout.sheet or "": loaded}
        else:
            check_size(sum(entry.file_size for entry in loaded.zip.infolist()), source)
        arrays = {x: np.asarray(loaded[x]) for x in loaded if layout.sheet in (None, x)}
    shapes = {array.shape for array in arrays.values()}
    if len(arrays) > 1 and [len(shape) for shape in shapes] == [1]:
        return _table(source, "numpy arrays", list(arrays), (a.tolist() for a in arrays.values()))
    if (array := arrays[_chosen(list(loaded), source, layout)]).ndim not in (1, 2):
        raise ValueError(f"{source} holds an array of shape {array.shape}, not labels in columns")
    return _table(source, "a numpy array", None, np.atleast_2d(array.T).tolist())


def _chosen(names: list[str], source: str, layout: Layout) -> str:
    """The one sheet of a workbook, or array of a .npz file."""
    if layout.sheet in names or (layout.sheet is None and len(names) == 1):
        return layout.sheet or names[0]
    raise Fork(f"{source} has the sheets {names}", *(Option(sheet=name) for name in names))


def _arrow(file: io.BytesIO, source: str, format: str) -> Sheet:
    """A table. The index that pandas stored comes first, as row names."""
    library = _library(f"pyarrow.{format.lower()}", source)
    with _parsing(source, f"a damaged {format} file"):
        if format == "Parquet":
            table = library.ParquetFile(file).read(use_threads=False)
        else:
            table = library.read_table(file, use_threads=False)
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    named = list(zip(table.column_names, (c.to_pylist() for c in table.columns), strict=True))
    named.sort(key=lambda column: column[0] not in index)
    if len(index) == 1 and isinstance(rows := index[0], dict):
        numbers = range(rows["start"], rows["stop"], rows["step"])
        if len(numbers) == table.num_rows:  # Else the table was cut after pandas wrote it.
            named.insert(0, (rows["name"] or "", numbers))
    header = ["" if name.startswith("__index_level_") else name for name, _ in named]
    return _table(source, f"a {format} table", header, (column for _, column in named))


def read_json(text: str, source: str, layout: Layout, is_meant: bool) -> Sheet | None:
    """One document, or objects one a line. None if the text is something else."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise ValueError(f"{source}: the key {mode(key for key, _ in pairs)!r} is repeated")
        return found

    if not is_meant and not re.match(r"\s*[\[{]", text):
        return None
    if re.match(r"\s*\{.*\}\s*\n\s*\{", text):
        text = "[" + re.sub(r"\}(?=\s*\n\s*\{)", "},", text) + "]"
    try:  # Numbers stay as they are written.
        document = json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=unique)
    except RecursionError:
        raise ValueError(f"{source} is nested too deeply") from None
    except json.JSONDecodeError as error:
        if is_meant or re.match(r'\s*(\[ *\n|\[?\{\s*"[^"]*" *:)', text):
            raise ValueError(f"{source}, line {error.lineno}: not JSON ({error.msg})") from None
        return None
    return _document(document, source, layout.format)


def _document(document: Any, source: str, format: str | None) -> Sheet:
    """A list or an object: of labels, of lists, or of objects."""
    is_object = isinstance(document, dict)
    form = "a JSON object" if is_object else "a JSON list"
    if is_object and document.keys() >= {"labels", "ids", "lower_bound"}:
        table = {"item": document["ids"]} if document["ids"] else {}
        return _document(table | {"consensus": document["labels"]}, source, "labels")
    values = list(document.values()) if is_object else document
    if not isinstance(values, list) or not values:
        raise ValueError(f"{source} has no labels")
    keys = _texts(document if is_object else range(1, len(values) + 1))
    kinds = {type(value) if isinstance(value, list | dict) else str for value in values}
    if kinds == {str}:
        sheet = _table(source, form, None, [keys, values] if is_object else [values])
        return replace(sheet, id_column=0) if is_object else sheet
    if kinds == {dict}:
        inner = list(dict.fromkeys(key for value in values for key in value))
        if is_object:  # pandas writes each column as an object, whose keys are the row names.
            return _table(source, form, ["", *keys], [inner, *(map(v.get, inner) for v in values)])
        return _table(source, form, inner, ([value.get(key) for value in values] for key in inner))
    if kinds == {list} and not any(isinstance(x, list | dict) for value in values for x in value):
        return _lists(keys, list(map(_texts, values)), is_object, source, format)
    raise ValueError(f"{source} holds values of several kinds or depths; save just the labels")


def _lists(keys: list[str], lists: list[Any], named: bool, source: str, how: str | None) -> Sheet:
    """Lists may be clusters, or each item's clusters, or the rows or columns of a table."""
    fitting = ["clusters", "memberships"] if all(map(never_repeats, lists)) else []
    fitting += ["labels"] if len(set(map(len, lists))) == 1 else []
    are_disjoint = len(lists) > 1 and never_repeats(list(chain(*lists)))
    if how in (None, "json") and (are_disjoint or (named and fitting == ["labels"])):
        how = fitting[0]
    if how not in fitting:
        options = (Option(format=format) for format in fitting)
        raise Fork(f"{source}: it is not clear what its lists hold", *options)
    if how == "labels":
        table = lists if named else zip(*lists, strict=True)
        return _table(source, "a JSON table", keys if named else None, table)
    if how == "clusters":
        found = ((0, item, key) for key, items in zip(keys, lists, strict=True) for item in items)
        return replace(Sheet.of(source, "JSON lists of items", found), lines=())
    columns: list[list[Any]] = [keys, [tuple(x) if x[1:] else "".join(x) for x in lists]]
    return Sheet(source, "JSON lists of clusters", None, columns, (), 0 if named else None, 1)


def _table(source: str, form: str, header: list[str] | None, columns: Iterable[Any]) -> Sheet:
    return Sheet(source, form, header, list(map(_texts, columns)))


def _texts(values: Iterable[Any]) -> list[str]:
    values = list(values)
    are_flat = {list, dict}.isdisjoint(map(type, values))
    return list(map(cache(_text) if are_flat else _text, values))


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
        cause = f'run `pip install ".[tables]"` in a clone of partlab, or `pip install {package}`'
        raise ValueError(f"reading {source} needs {package}: {cause}") from None
