"""Writing the vectors to a folder, where only our own earlier output is ever replaced."""

import csv
import io
import json
from collections.abc import Callable, Collection, Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from exact import MEASURES, Measure
from exact.files import csv_text
from exact.files.source import Source
from exact.files.writing import write_whole
from exact.names import look_up
from proofs_checks.claims.user_files import find_measures, forgetting_files
from proofs_checks.vectors.inputs import read_cases
from proofs_checks.vectors.records import FORMAT_VERSION, case_record, compact
from proofs_checks.vectors.schema import SCHEMA
from proofs_checks.vectors.settings import published_settings
from proofs_checks.vectors.suites import select_cases

MANIFEST = "manifest.json"
FORMATS = {"jsonl": ("vectors.jsonl", "schema.json"), "csv": ("cases.csv", "values.csv")}
_GENERATOR = "partlab vectors"
_VALUE_COLUMNS = ("status", "exact", "decimal", "double", "hex", "tolerance", "reason")


@forgetting_files()
def write_vectors(
    out: Source,
    *,
    measures: Sequence[str | Measure[Any]] = (),
    suites: Sequence[str] = (),
    inputs: Sequence[Source] = (),
    formats: Sequence[str] = (),
    progress: Callable[[str, float, float], None] = lambda *_: None,
) -> dict[str, Any]:
    """Write reference values, by default of every measure on every suite. Returns the manifest.

    Args:
        out: The folder. The only files that are replaced are earlier, unchanged output.
        measures: Names such as "adjusted_rand" or "ari", measures, or .py files that define some.
        suites: The suites of cases, such as ["core"].
        inputs: Files of your own cases: clusterings in columns, or JSON Lines.
        formats: "jsonl", "csv", or by default both.
        progress: Called before each case with its id, the cases done and their total.

    >>> manifest = write_vectors(getfixture("tmp_path"), measures=["rand"], suites=["small"])
    >>> manifest["cases"], list(manifest["files"])
    (437, ['vectors.jsonl', 'schema.json', 'cases.csv', 'values.csv'])
    """
    folder = Path(out)
    names = [name for kind in formats or FORMATS for name in look_up("format", kind, FORMATS)]
    chosen = sorted(find_measures(measures) or MEASURES.values(), key=lambda m: m.name)
    settings = [setting for measure in chosen for setting in published_settings(measure)]
    cases = select_cases(suites, read_cases(inputs))
    _check_replaceable(folder, names)
    records = []
    for done, case in enumerate(cases):
        progress(case.id, done, len(cases))
        records.append(case_record(case, settings))
    files = {name: _WRITERS[name](records).encode() for name in names}
    manifest = {
        "generator": _GENERATOR,
        "format_version": FORMAT_VERSION,
        "cases": len(records),
        "values": sum(len(record["values"]) for record in records),
        "suites": list(dict.fromkeys(case.suite for case in cases)),
        "defaults": {m.name: {k: _plain(v) for k, v in m.options.items()} for m in chosen},
        "files": {name: sha256(content).hexdigest() for name, content in files.items()},
    }
    files[MANIFEST] = _indented(manifest).encode()
    folder.mkdir(parents=True, exist_ok=True)
    _check_replaceable(folder, names)  # Again, since the values took a while.
    write_whole({folder / name: content for name, content in files.items()}, force=True)
    return manifest


def _plain(default: object) -> int | str | None:
    return default if default is None or isinstance(default, int) else str(default)


def _check_replaceable(folder: Path, names: Collection[str]) -> None:
    """Only our own files are replaced, if they are unchanged, and only all of them together."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file; --out takes a folder")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        digests = dict(manifest["files"]) if manifest["generator"] == _GENERATOR else {}
    except (OSError, ValueError, LookupError, TypeError):
        digests = {}
    ours = {MANIFEST} if digests else set()
    for name in _WRITERS:
        path = folder / name
        if path.is_file() and sha256(path.read_bytes()).hexdigest() == digests.get(name):
            ours.add(name)
    for name in (*names, MANIFEST):
        if name not in ours and ((folder / name).exists() or (folder / name).is_symlink()):
            raise ValueError(
                f"{folder / name} was not written by partlab vectors, or has been changed since; "
                "move it, or choose another folder"
            )
    if stale := sorted(ours - {*names, MANIFEST}):
        raise ValueError(
            f"{folder} holds {' and '.join(stale)}, which this run would leave out of date; "
            "leave out --format, or choose another folder"
        )


def _indented(document: object) -> str:
    return json.dumps(document, indent=2) + "\n"


def _csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    # Not csv_document, which would put an apostrophe before values such as -1/2. Users' text
    # never starts a cell here: ids start with "user/", and labels are inside JSON arrays.
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def _cases_csv(records: Sequence[dict[str, Any]]) -> str:
    rows = (
        [
            *(record[key] for key in ("format_version", "id", "suite", "n")),
            " ".join(record["flags"]),
            record["input"].get("label_type"),
            *(compact(v) if (v := record["input"].get(k)) else "" for k in ("a", "b", "cells")),
            record["comment"],
        ]
        for record in records
    )
    header = "format_version id suite n flags label_type a b cells comment"
    return _csv(header.split(), rows)


def _values_csv(records: Sequence[dict[str, Any]]) -> str:
    rows = (
        [
            record["id"],
            csv_text(value["measure"]),
            " ".join(f"{k}={compact(v).strip(chr(34))}" for k, v in value["options"].items()),
            *(
                csv_text(value.get(k, "")) if k == "reason" else value.get(k)
                for k in _VALUE_COLUMNS
            ),
        ]
        for record in records
        for value in record["values"]
    )
    return _csv(("id", "measure", "options", *_VALUE_COLUMNS), rows)


_WRITERS: dict[str, Callable[[Sequence[dict[str, Any]]], str]] = {
    "vectors.jsonl": lambda records: "".join(f"{compact(record)}\n" for record in records),
    "schema.json": lambda _: _indented(SCHEMA),
    "cases.csv": _cases_csv,
    "values.csv": _values_csv,
}
