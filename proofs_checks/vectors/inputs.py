"""Users' own cases, from JSON or from a file of clusterings."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

from exact import Table
from exact.files import read_clusterings
from exact.files.source import Source, decode, load
from exact.files.typed import is_binary
from proofs_checks.vectors.cases import MAX_LISTED, PairCase

_NOT_SPACE = re.compile(r"\S")


def read_cases(paths: Iterable[Source]) -> list[PairCase]:
    r"""The cases in these files, with ids in the suite "user".

    >>> path = getfixture("tmp_path") / "mine.jsonl"
    >>> _ = path.write_text('{"id": "x", "table": [[2, 1]]}\n{"a": [0, 1], "b": [0, 0]}')
    >>> [(case.id, case.n) for case in read_cases([path])]
    [('user/x', 3), ('user/mine/2', 2)]
    """
    cases = [case for path in paths for case in _read(path)]
    for id, count in Counter(case.id for case in cases).items():
        if count > 1:
            raise ValueError(f"{count} inputs have the id {id!r}; each needs its own")
    return cases


def json_records(text: str, name: str) -> Iterator[tuple[str, Any]]:
    """Each record of JSON Lines or of one JSON array, with its place for a message."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    while found := _NOT_SPACE.search(text, position):
        start = found.start()
        line += text.count("\n", position, start)
        try:
            document, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise ValueError(f"{name}, line {error.lineno}: not JSON ({error.msg})") from None
        if isinstance(document, list):
            yield from ((f"{name}, record {k}", record) for k, record in enumerate(document, 1))
        else:
            yield f"{name}, line {line}", document
        line += text.count("\n", start, position)


def is_json(text: object) -> bool:
    """Whether a file's content starts as JSON records do."""
    return isinstance(text, str) and text.lstrip().lstrip("[").lstrip().startswith("{")


def _read(path: Source) -> Iterator[PairCase]:
    stem = Path(path).name.partition(".")[0]
    content = load(path)
    if not is_binary(content) and is_json(text := decode(content, str(path))[0]):
        for number, (place, record) in enumerate(json_records(text, str(path)), 1):
            try:
                yield _from_record(record, f"{stem}/{number}")
            except (TypeError, ValueError) as error:
                raise ValueError(f"{place}: {error}") from None
        return
    found = read_clusterings(path, transpose=False)
    if len(found.names) < 2:
        raise ValueError(f"{path} holds one clustering; a case needs two columns")
    for (x, a), (y, b) in combinations(zip(found.names, map(_typed, found.labels), strict=True), 2):
        yield _from_labels(f"user/{stem}/{x}/{y}", a, b)


def _typed(column: list[str]) -> list[Any]:
    """Integers, which more programs take, if no two labels become one by it."""
    is_whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", label) for label in set(column))
    return list(map(int, column)) if is_whole else column


def _from_record(record: Any, default_id: str) -> PairCase:
    if not isinstance(record, dict) or not ("table" in record or record.keys() >= {"a", "b"}):
        raise ValueError('a case is {"a": [...], "b": [...]} or {"table": [[...], ...]}')
    id = f"user/{record.get('id', default_id)}"
    if "table" in record:
        rows = [[int(c) if isinstance(c, str) else c for c in row] for row in record["table"]]
        return PairCase(id, ("user",)).with_cells(Table(rows).entries())
    for side in record["a"], record["b"]:
        if not isinstance(side, list) or not set(map(type, side)) <= {int, float, str}:
            raise ValueError("a and b are lists of numbers or strings, with no label missing")
    return _from_labels(id, record["a"], record["b"])


def _from_labels(id: str, a: list[Any], b: list[Any]) -> PairCase:
    case, table = PairCase(id, ("user",), labels=(a, b)), Table.from_labels(a, b)
    # Written as strings, big integers could not be told from the text beside them.
    is_ambiguous = case.label_type == "mixed" and any(
        isinstance(label, int) and abs(label) >= 2**31 for label in (*a, *b)
    )
    return case.with_cells(table.entries()) if case.n > MAX_LISTED or is_ambiguous else case
