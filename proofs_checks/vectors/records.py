"""Cases and values as JSON."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from exact import decimal
from exact.numbers import exact_text
from proofs_checks.vectors.cases import RULE, Label, PairCase, Run
from proofs_checks.vectors.references import Reference, reference
from proofs_checks.vectors.settings import Setting

FORMAT_VERSION = 1
DIGITS = 50
MAX_EXACT_LENGTH = 100_000


def compact(document: object) -> str:
    """JSON on one line, in ASCII."""
    return json.dumps(document, separators=(",", ":"), allow_nan=False)


def case_record(case: PairCase, settings: Sequence[Setting]) -> dict[str, Any]:
    """One line of the vectors: a case with the value of each setting."""
    if "noise" in case.flags:
        settings = [*settings, *(replace(s, noise=-1) for s in settings if not s.json_options())]
    return {
        "format_version": FORMAT_VERSION,
        "id": case.id,
        "suite": case.suite,
        "flags": [*case.flags] if case.is_expandable else [*case.flags, "too_large_to_expand"],
        "comment": case.comment,
        "n": exact_text(case.n),
        "input": input_record(case),
        "values": [
            {"measure": s.measure.name, "options": s.json_options()}
            | value_record(reference(case, s))
            for s in settings
        ],
    }


def input_record(case: PairCase) -> dict[str, Any]:
    """The labels, or the sparse table.

    >>> input_record(PairCase("x/y", labels=([2**53, 0.5], [0, 0])))
    {'label_type': 'big_number', 'a': ['9007199254740992', 0.5], 'b': [0, 0]}
    """
    if case.labels is None:
        return {"cells": cell_records(case.runs), "rule": RULE if case.is_expandable else None}
    a, b = ([_label_record(label) for label in side] for side in case.labels)
    return {"label_type": case.label_type, "a": a, "b": b}


def cell_records(runs: Sequence[Run]) -> list[list[int | str]]:
    """Runs with their counts as text, which every language reads whole."""
    return [[run.row, run.column, exact_text(run.items), run.copies] for run in runs]


def _label_record(label: Label) -> Label:
    return str(label) if isinstance(label, int) and abs(label) >= 2**31 else label


def value_record(found: Reference) -> dict[str, Any]:
    """A value in all its forms, or the reason for there being none."""
    if found.value is None:
        return {"status": found.status, "reason": found.reason}
    text = exact_text(found.value)
    return {
        "status": found.status,
        "exact": text if len(text) <= MAX_EXACT_LENGTH else None,
        "decimal": decimal(found.value, DIGITS),
        "double": found.double,
        "hex": None if found.double is None else found.double.hex(),
        "tolerance": found.tolerance,
    }
