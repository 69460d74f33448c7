"""What an audit found, as text and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any

from exact.numbers import exact_text
from proofs_checks.vectors.auditing.outcomes import (
    CAVEATS,
    CONVENTION,
    MIXED_TYPES,
    REFUSAL,
    Finding,
    Outcome,
)
from proofs_checks.vectors.cases import PairCase
from proofs_checks.vectors.records import input_record
from proofs_checks.vectors.settings import Setting

_LONGEST_EXACT_FORM = 60
_MAX_RUNS_SPELT_OUT = 6
_MAX_IDS_LISTED = 8


@dataclass(frozen=True, repr=False)
class Report:
    """The result of `audit`. `str(report)` is what the command prints, and it is true if passed.

    Attributes:
        subject: The name of what was audited.
        settings: The measures, with their options, that it was held against.
        outcomes: What happened on each case.
        findings: The failures, by kind.
        skipped: Cases past `max_items`, not taken, not reached or with no reference value in
            doubles.
        takes_tables: Whether it was given tables in place of labels.
        waived: Findings that are listed, and fail nothing.
        unused_waivers: The waivers that covered no failure.
        interrupted: Whether the audit was stopped before its end.
        overflows_left_out: How many of the cases past `max_items` test for overflow.

    >>> from proofs_checks.vectors import audit
    >>> report = audit(lambda a, b: 1.0, "rand", suites=["papers"])
    >>> report.passed, report.failures[0].case.n
    (False, 2)
    """

    subject: str
    settings: Sequence[Setting]
    outcomes: Sequence[Outcome]
    findings: Sequence[Finding]
    skipped: int
    takes_tables: bool = False
    waived: Sequence[Finding] = ()
    unused_waivers: Sequence[str] = ()
    interrupted: bool = False
    overflows_left_out: int = 0

    @property
    def passed(self) -> bool:
        """Whether it ran to its end with no finding but waived ones."""
        return not (self.findings or self.interrupted)

    @property
    def cases(self) -> int:
        """How many answers were judged."""
        return len(self.outcomes)

    @property
    def failures(self) -> list[Outcome]:
        """Every failure, smallest first. The first of each finding has been shrunk."""
        return sorted((o for f in self.findings for o in f.failures), key=lambda o: o.order)

    def listed(self, symptom: str) -> list[list[Outcome]]:
        """The outcomes whose `symptom` is "convention" or "refusal", grouped by their answer."""
        groups: dict[tuple[str, ...], list[Outcome]] = {}
        for o in self.outcomes:
            if o.symptom == symptom:
                is_usual = o.answer.value in (0, 1) or not isfinite(o.answer.value)
                said = (o.answer.trouble or str(o.answer)) if is_usual else "others"
                groups.setdefault((str(o.setting), o.expected.status, said), []).append(o)
        return list(groups.values())

    def largest(self, field: str) -> Outcome | None:
        """The outcome whose `field`, "error" or "ulps", is largest, of those that count."""
        waived = {o for finding in self.waived for o in finding.failures}
        judged = (o for o in self.outcomes if o.symptom != MIXED_TYPES and o not in waived)
        measured = (o for o in judged if o.expected.status == "defined" and isfinite(o.ulps))
        return max(measured, key=lambda outcome: getattr(outcome, field), default=None)

    def to_json(self) -> dict[str, Any]:
        """The document that `--json` prints."""
        finding_of = {outcome: finding for finding in self.findings for outcome in finding.failures}
        by_error, by_ulps = self.largest("error"), self.largest("ulps")
        return {
            "passed": self.passed,
            "interrupted": self.interrupted,
            "cases": self.cases,
            "failures": [{"kind": finding_of[o].kind} | self._record(o) for o in self.failures],
            "findings": list(map(self._summary, self.findings)),
            "waived": list(map(self._summary, self.waived)),
            "unused_waivers": list(self.unused_waivers),
            "conventions": [self._record(o) for o in self.outcomes if o.symptom == CONVENTION],
            "refusals": [self._record(o) for o in self.outcomes if o.symptom == REFUSAL],
            "caveats": [
                {"kind": o.symptom} | self._record(o) for o in self.outcomes if o.symptom in CAVEATS
            ],
            "skipped": self.skipped,
            "max_error": None if by_error is None else by_error.error,
            "max_ulps": None if by_ulps is None else by_ulps.ulps,
        }

    def _summary(self, finding: Finding) -> dict[str, Any]:
        return {
            "kind": finding.kind,
            "explanation": finding.explanation,
            "arguments": finding.arguments,
            "count": len(finding.failures),
            "ids": [outcome.case.id for outcome in finding.failures],
            "smallest": self._record(finding.failures[0]),
        }

    def _record(self, outcome: Outcome) -> dict[str, Any]:
        return {
            "id": outcome.case.id,
            "measure": outcome.setting.measure.name,
            "n": outcome.case.n if outcome.case.n < 2**53 else exact_text(outcome.case.n),
            "flags": outcome.case.flags,
            "input": input_record(outcome.case),
            "status": outcome.expected.status,
            "expected": outcome.expected.double,
            "got": _finite(outcome.answer.value),
            "answer": str(outcome.answer),
            "error": _finite(outcome.error),
            "ulps": _finite(outcome.ulps),
            "tolerance": outcome.tolerance,
            "reproduce": "\n".join(self.example(outcome)),
        }

    def example(self, outcome: Outcome) -> list[str]:
        """An `outcome` as lines of Python for a bug report: the input, and both answers."""
        expected, case = outcome.expected, outcome.case
        truth = "undefined" if expected.value is None else repr(expected.double)
        if expected.status == "convention":
            truth = f"{expected.value} by convention"
        elif expected.value is not None:
            text = exact_text(expected.value)
            if len(text) <= _LONGEST_EXACT_FORM and f"{text}.0" != truth:
                truth += f" = {text}"
        source = _table_source(case) if self.takes_tables else _labels_source(case)
        return [*source, f"# expected {truth}", f"# got      {outcome.answer}"]

    def lines(self) -> Iterator[str]:
        """The report for a terminal."""
        failed, waived = len(self.failures), sum(len(f.failures) for f in self.waived)
        verdict = f"PASSED {self.cases - waived} of" if waived else "PASSED all"
        if self.interrupted:
            verdict = f"INTERRUPTED, with {failed} failed of"
        elif failed:
            verdict = f"FAILED {failed} of"
        others_by_kind = {"waived": waived, "more skipped": self.skipped}
        notes = ", ".join(f"{count} {kind}" for kind, count in others_by_kind.items() if count)
        title = f"{self.subject} as {', '.join(map(str, self.settings))}"
        yield f"{title}: {verdict} {self.cases} cases" + (f" ({notes})" if notes else "")
        if self.overflows_left_out:
            yield f"Tests for overflow that --max-items left out: {self.overflows_left_out}"
        if (by_error := self.largest("error")) and (by_ulps := self.largest("ulps")):
            yield f"Largest absolute error: {by_error.error:.2g} ({by_error.case.id})"
            yield f"Largest error in ulps:  {by_ulps.ulps:.2g} ({by_ulps.case.id})"
        for finding in *self.findings, *self.waived:
            witness, *others = finding.failures
            kind = f"{finding.kind}, waived" if finding.is_waived else finding.kind
            yield from ("", f"{kind}: {self._count(finding.failures)}", f"  {finding.explanation}")
            yield f"  Smallest, with N = {witness.case.n:,} ({witness.case.id}):"
            yield from (f"    {line}" for line in self.example(witness))
            if 0 < len(others) <= _MAX_IDS_LISTED:
                yield f"  Also: {', '.join(outcome.case.id for outcome in others)}"
        if self.unused_waivers:
            yield from ("", f"Waived, but not found: {', '.join(self.unused_waivers)}")
        for caveat, explanation in CAVEATS.items():
            for setting in self.settings:
                group = [o for o in self.outcomes if o.symptom == caveat and o.setting is setting]
                if group:
                    yield from ("", f"{caveat}, which only --strict fails: {self._count(group)}")
                    yield f"  {explanation}"
                    yield from (f"    {line}" for line in self.example(group[0]))
        for symptom, title in (CONVENTION, "convention at 0/0"), (REFUSAL, "refused labels"):
            for group in self.listed(symptom):
                yield from ("", f"{title}, which fails nothing: {self._count(group)}, such as")
                yield from (f"    {line}" for line in self.example(group[0]))

    def _count(self, group: Sequence[Outcome]) -> str:
        of = f" of {group[0].setting}" if len(self.settings) > 1 else ""
        return f"1 case{of}" if len(group) == 1 else f"{len(group)} cases{of}"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return "\n".join(self.lines())


def _finite(number: float) -> float | None:
    return number if isfinite(number) else None


def _table_source(case: PairCase) -> list[str]:
    if len(case.table.row_sums) * len(case.table.column_sums) <= 100:
        return [f"table = {[list(row) for row in case.table.counts]}"]
    return [f"cells = {list(map(list, case.runs))}  # [row, column, count, copies]"]


def _labels_source(case: PairCase) -> list[str]:
    if case.labels:
        return [f"{name} = {list(side)!r}" for name, side in zip("ab", case.labels, strict=True)]
    if not case.is_expandable:
        return _table_source(case)
    if len(case.runs) > _MAX_RUNS_SPELT_OUT:
        loops = "for i, j, count, copies in runs for k in range(copies) for _ in range(count)"
        runs = f"runs = {list(map(tuple, case.runs))}"
        return [runs, f"a = [i + k {loops}]", f"b = [j + k {loops}]"]
    return [
        f"{name} = " + " + ".join(_run_source(run[side], *run[2:]) for run in case.runs)
        for side, name in enumerate("ab")
    ]


def _run_source(first: int, items: int, copies: int) -> str:
    if copies == 1:
        return f"[{first}] * {items}" if items > 1 else f"[{first}]"
    if items == 1:
        return f"list(range({first}, {first + copies}))"
    return f"[{first} + i // {items} for i in range({items * copies})]"
