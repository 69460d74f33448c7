"""The results that a program has written to a file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from exact.files import Layout
from exact.files.plain import read_plain
from exact.files.records import Lines
from exact.files.source import Source, decode, load, source_name
from exact.files.words import name_key
from exact.measures.options import parse_option
from exact.names import SHORT_NAMES, full_name
from proofs_checks.vectors.auditing.answers import Answer, Subject, answer_in
from proofs_checks.vectors.cases import PairCase
from proofs_checks.vectors.inputs import is_json, json_records
from proofs_checks.vectors.settings import Setting

_VALUE_NAMES = ("value", "result", "double")
_DECIMAL_COMMA = re.compile(r"[-+−]?\d+,\d+([eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+−]?\d{1,3}([,. '’\u00a0\u202f])\d{3}(\1\d{3})*([.,]\d+)?")

Record = tuple[str, dict[str, Any]]


class Results(Subject):
    """JSON or CSV with an id and a value for each case, and perhaps a measure and options."""

    takes_new_cases = False

    def __init__(self, path: Source) -> None:
        self.name = source_name(path)
        text, _ = decode(load(path), self.name)
        if not text.strip():
            raise ValueError(f"{self.name} holds no results; it needs an id and a value for each")
        self._records = list(self._from_json(text) if is_json(text) else self._from_csv(text))
        self.ids = {record["id"] for _, record in self._records}

    def _from_json(self, text: str) -> Iterator[Record]:
        for place, record in json_records(text, self.name):
            if isinstance(record, dict) and record and all("/" in key for key in record):
                yield from ((place, {"id": id, "value": value}) for id, value in record.items())
            elif isinstance(record, dict) and isinstance(record.get("id"), str):
                yield place, record
            else:
                raise ValueError(f'{place}: a result is {{"id": ..., "value": ...}}')

    def _from_csv(self, text: str) -> Iterator[Record]:
        first_line = text.lstrip().partition("\n")[0]
        has_header = not re.match(r'"?\w+/\S*[,;\t ]', first_line) or "id" in first_line.split(",")
        layout = Layout(header=has_header)
        sheet = read_plain(Lines.of(text, self.name, layout), layout, {"id"})
        header = [name.strip().lower() for name in sheet.header or ("id", "value")]
        if "id" not in header or len(header) != sheet.width or len(header) < 2:
            raise ValueError(f"{self.name} needs a header with the columns id and value")
        for name in {name for name in header if name and header.count(name) > 1}:
            raise ValueError(f"{self.name} has two columns named {name!r}")
        for row, cells in enumerate(zip(*sheet.columns, strict=True)):
            yield sheet.place(row), dict(zip(header, cells, strict=True))

    def takes(self, case: PairCase, setting: Setting) -> bool:
        return case.is_expandable or case.id in self.ids

    def answers(
        self, cases: Iterable[PairCase], setting: Setting
    ) -> Iterator[tuple[PairCase, Answer]]:
        records = [(place, record) for place, record in self._records if _is_for(record, setting)]
        key = self._value_key(records, setting)
        texts = {str(record.get(key)) for _, record in records}
        has_commas = any(_DECIMAL_COMMA.fullmatch(t) and not _GROUPED.fullmatch(t) for t in texts)
        found: dict[str, Answer] = {}
        for place, record in records:
            text = str(record.get(key, ""))
            if has_commas and _DECIMAL_COMMA.fullmatch(text):
                record = record | {key: text.replace(",", ".")}
            answer = answer_in(record, key)
            if answer.trouble == "not a number" and re.fullmatch(r"[\W\d]+", text):
                raise ValueError(f"{place}: write {text!r} with a point and no other separator")
            if str(found.setdefault(record["id"], answer)) != str(answer):
                raise ValueError(f"{place}: {record['id']} has two different results")
        chosen = list(cases)
        if chosen and found.keys().isdisjoint(case.id for case in chosen):
            raise ValueError(f"{self.name} has no result of {setting} on any of the chosen cases")
        return ((case, found.get(case.id, Answer(trouble="missing"))) for case in chosen)

    def _value_key(self, records: list[Record], setting: Setting) -> str:
        keys = {name_key(key): key for _, record in records for key in record}
        short = [name for name, full in SHORT_NAMES.items() if full == setting.measure.name]
        for name in setting.measure.name, *short, *_VALUE_NAMES:
            if name_key(name) in keys:
                return keys[name_key(name)]
        others = set(keys.values()) - {"id", "measure", "options", "error", ""}
        if len(others) > 1:
            raise ValueError(
                f"{self.name}: name the column of results value or {setting.measure.name}"
            )
        return others.pop() if others else "value"


def _is_for(record: dict[str, Any], setting: Setting) -> bool:
    """Whether a record is of this setting, as far as it says."""
    name = setting.measure.name
    if full_name(record.get("measure") or name, [name]) != name:
        return False
    if (options := record.get("options")) is None:
        return True
    texts = (
        [f"{k}={v}" for k, v in options.items()]
        if isinstance(options, dict)
        else str(options).split()
    )
    given = dict(map(parse_option, texts))
    base, noise = given.pop("base", None), given.pop("noise", None)
    defaults = setting.measure.options
    recorded = replace(setting, options=defaults | given, base=base, noise=noise)
    return recorded == replace(setting, options=defaults | dict(setting.options))
