"""Whether an answer is right for labels that were damaged on the way in."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from proofs_checks.vectors.auditing.outcomes import NAN, PASS, WRONG, Finding, Outcome, as_one_type
from proofs_checks.vectors.cases import PairCase
from proofs_checks.vectors.references import reference

TRUNCATED, MERGED = "truncated labels", "merged labels"
_CASES_TO_CUT = 5
_CUTS = (100, 255, 256, 1000, 1024, 10_000, 32_767, 32_768, 65_535, 65_536, 100_000)


def _each(change: Callable[[Any], Any]) -> Callable[[list[Any]], list[Any]]:
    return lambda labels: list(map(change, labels))


# The gentlest first, which win a tie: a rougher cast merges the same labels and more.
_DAMAGE: tuple[tuple[str, str, Callable[[list[Any]], list[Any]]], ...] = (
    (TRUNCATED, "cast to integers", _each(int)),
    (TRUNCATED, "cut to 32 bits", _each(lambda label: int(label) % 2**32)),
    (MERGED, "converted to one type, as numpy.asarray does", as_one_type),
    (MERGED, "cast to doubles", _each(float)),
    (MERGED, "cast to single precision", _each(lambda label: float(np.float32(label)))),
    (TRUNCATED, "cut to 16 bits", _each(lambda label: int(label) % 2**16)),
    (TRUNCATED, "cut to 8 bits", _each(lambda label: int(label) % 2**8)),
    (MERGED, "stripped of their signs", _each(abs)),
    (MERGED, "put in one letter case", _each(str.lower)),
    (MERGED, "trimmed", _each(str.strip)),
    (MERGED, "forced into ASCII", _each(lambda label: label.encode("ascii", "replace"))),
    (TRUNCATED, "cut short", _each(lambda label: str(label)[:32])),
)


def damaged_labels(outcomes: Sequence[Outcome]) -> list[Finding]:
    """The kinds of damage that give these very answers, the one that accounts for most first."""
    failures = [outcome for outcome in outcomes if outcome.symptom == WRONG]
    passes = [outcome for outcome in outcomes if outcome.symptom == PASS]
    ranked = []
    for kind, how, damage in _DAMAGE:
        shows = cache(partial(_is_right_after, damage))
        if explained := sum(map(shows, failures)):
            spared = sum(_is_changed(o, _damaged(o.case, damage)) for o in passes)
            explanation = f"The answer is right for labels that were {how}."
            ranked.append((spared - explained, Finding(kind, explanation, shows)))
    return [finding for _, finding in sorted(ranked, key=lambda pair: pair[0])]


def _is_right_after(damage: Callable[[list[Any]], list[Any]], outcome: Outcome) -> bool:
    case = outcome.case
    # A table is sent as the labels 0, 1, 2, ..., of which no damage merges the first 256.
    if case.labels is None and max(case.table.rows.blocks, case.table.columns.blocks) <= 2**8:
        return False
    return (
        outcome.symptom == WRONG and case.is_expandable and _gives(outcome, _damaged(case, damage))
    )


def _damaged(case: PairCase, damage: Callable[[list[Any]], list[Any]]) -> PairCase:
    try:
        return case.with_labels(*map(damage, case.lists()))
    except (TypeError, ValueError, AttributeError, OverflowError):
        return case


def _is_changed(outcome: Outcome, damaged: PairCase) -> bool:
    return reference(damaged, outcome.setting).double != outcome.expected.double


def cut_input(left: Sequence[Outcome], outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    """Whether the answers are those for only so many items from the start."""
    wrong = [o for o in left if o.symptom == WRONG and o.case.is_expandable]
    for length in [cut for cut in reversed(_CUTS) if wrong and cut < wrong[0].case.n]:
        shows = partial(_is_right_for_first, length)
        longer = [o for o in outcomes if o.case.n > length and o.expected.status == "defined"]
        if 4 * sum(o.has_failed for o in longer) >= 3 * len(longer) and all(
            map(shows, wrong[:_CASES_TO_CUT])
        ):
            break
    else:
        return
    yield Finding(
        TRUNCATED,
        f"The answer is right for the first {length:,} items alone.",
        shows,
        # What is left may be a single block, on which the measure is 0/0.
        lambda o: o.case.n > length and o.symptom in (WRONG, NAN, "exception"),
    )


def _is_right_for_first(length: int, outcome: Outcome) -> bool:
    case = outcome.case
    if case.n <= length or not case.is_expandable:
        return False
    return _gives(outcome, case.with_labels(*(side[:length] for side in case.lists())))


def _gives(outcome: Outcome, damaged: PairCase) -> bool:
    found = reference(damaged, outcome.setting)
    if outcome.symptom != WRONG or found.double is None:
        return False
    allowed = found.tolerance or 0.0
    is_changed = abs(found.double - (outcome.expected.double or 0.0)) > allowed
    return is_changed and abs(found.double - outcome.answer.value) <= allowed
