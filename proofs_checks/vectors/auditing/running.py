"""An audit from start to end."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from math import isfinite
from time import monotonic
from typing import Any

from more_itertools import always_iterable

from exact import Measure
from exact.files.source import Source
from proofs_checks.claims.user_files import find_measures, forgetting_files
from proofs_checks.vectors.auditing.answers import Subject
from proofs_checks.vectors.auditing.commands import Command
from proofs_checks.vectors.auditing.diagnosis import diagnose
from proofs_checks.vectors.auditing.functions import Function
from proofs_checks.vectors.auditing.limits import GIGABYTES, Limits
from proofs_checks.vectors.auditing.outcomes import Examiner, Finding, Outcome
from proofs_checks.vectors.auditing.report import Report
from proofs_checks.vectors.auditing.results import Results
from proofs_checks.vectors.auditing.shrinking import shrink
from proofs_checks.vectors.auditing.waivers import Waivers
from proofs_checks.vectors.cases import PairCase
from proofs_checks.vectors.inputs import read_cases
from proofs_checks.vectors.settings import Setting
from proofs_checks.vectors.suites import select_cases

SECONDS_TO_SHRINK = 3.0

Measures = str | Measure[Any] | Sequence[str | Measure[Any]]


class AuditInterrupted(KeyboardInterrupt):
    """Ctrl-C during an audit. `report` holds what was known by then."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report


@forgetting_files()
def audit(
    function: str | Callable[..., Any] | None = None,
    measure: Measures = (),
    *,
    command: str | None = None,
    results: Source | None = None,
    options: Mapping[str, Any] | None = None,
    base: int | None = None,
    swap: bool = False,
    suites: Sequence[str] = (),
    inputs: Sequence[Source] = (),
    max_items: int | None = None,
    tables: bool = False,
    tolerance: float | None = None,
    strict: bool = False,
    waive: Sequence[str] = (),
    timeout: float | None = None,
    max_memory: float = GIGABYTES,
    shrink_seconds: float = SECONDS_TO_SHRINK,
    progress: Callable[[str, float, float], None] = lambda *_: None,
) -> Report:
    """Test a function `f(a, b)`, a command or a file of results against the exact values.

    Args:
        function: The function, or its name as "MODULE:FUNCTION" or "FILE.py:FUNCTION".
        measure: What it computes: a name such as "adjusted_rand" or "ari", a measure, or a .py
            file that defines one. A command or a file of results may have a list.
        command: In place of a function, a line for the shell that reads and writes JSON Lines.
        results: In place of a function, a CSV or JSON file with an id and a value for each case.
        options: The options of the measure that it is meant to compute, such as {"norm": "max"}.
            They are sent to a command, and are not passed to a function.
        base: The base of its logarithms: 2 for bits. By default they are natural.
        swap: Whether it takes the reference clustering second.
        suites: The suites of cases to run, such as ["core"]. By default all.
        inputs: Files of your own cases: clusterings in columns, or JSON Lines.
        max_items: Skip the cases with more items than this.
        tables: Whether it takes one contingency table in place of two lists of labels.
        tolerance: Allow this error, times the value if that is over 1. By default each case
            allows what a sound computation in doubles needs.
        strict: Whether merged labels of mixed types and lost digits of a tiny MI fail too.
        waive: Failures to list without failing: kinds such as "int64 overflow", ids such as
            "overflow/million", or patterns such as "labels/*".
        timeout: Seconds for one case. By default 4, or 20 above 50 items, and less after a hang.
        max_memory: Gigabytes that the program and its children may hold. More is a finding.
        shrink_seconds: Seconds to spend on making the witnesses of each measure smaller.
        progress: Called now and then with the case in hand, the cases done and their total.

    Ctrl-C after the first answer raises `AuditInterrupted`, which has the `report` so far.

    >>> from math import log
    >>> def joint_entropy(a, b):
    ...     cells = list(zip(a, b))
    ...     return sum(log(len(a) / cells.count(cell), 2) for cell in cells) / len(a)
    >>> audit(joint_entropy, "joint_entropy", suites=["small"]).findings[0].arguments
    '--base 2'
    >>> audit(joint_entropy, "joint_entropy", suites=["small"], base=2).passed
    True
    """
    if tolerance is not None and not (isfinite(tolerance) and tolerance >= 0):
        raise ValueError(f"the tolerance is a number from 0 up, not {tolerance}")
    settings = _settings(measure, options or {}, base, swap)
    if function is not None and len(settings) > 1:
        raise ValueError("a function computes one measure; name only that one")
    if max_items is not None and not max_items >= 1:
        raise ValueError(f"the most items of a case is a number from 1 up, not {max_items}")
    chosen = select_cases([*always_iterable(suites)], read_cases(always_iterable(inputs)))
    cases = sorted((c for c in chosen if c.n <= (max_items or c.n)), key=lambda case: case.n)
    waivers, limits = Waivers(always_iterable(waive), chosen), Limits(timeout, max_memory)
    outcomes: list[Outcome] = []
    findings: list[Finding] = []
    diagnosed, interrupted = 0, False

    def show(case: PairCase) -> None:
        progress(f"{setting}: {case.id}", len(outcomes), len(cases) * len(settings))

    def diagnose_new() -> list[Finding]:
        return diagnose(sorted(outcomes[diagnosed:], key=lambda o: o.order), waivers.cover)

    limits.on_wait = show
    try:
        with closing(subject := _subject(function, command, results, limits, tables)):
            for setting in settings:
                examiner = Examiner(subject, setting, tolerance, strict)
                with closing(examiner.examine(cases)) as answered:
                    for outcome in answered:
                        outcomes.append(outcome)
                        show(outcome.case)
                if len(outcomes) == diagnosed:
                    raise ValueError(f"none of the chosen cases can test {setting}")
                found = diagnose_new()
                findings, diagnosed = findings + found, len(outcomes)
                _shrink_each([f for f in found if not f.is_waived], examiner, shrink_seconds)
    except KeyboardInterrupt:
        if not outcomes:
            raise
        findings, interrupted = findings + diagnose_new(), True
    findings.sort(key=lambda finding: finding.failures[0].order)
    report = Report(
        subject.name,
        settings,
        outcomes,
        findings=[finding for finding in findings if not finding.is_waived],
        skipped=len(chosen) * len(settings) - len(outcomes),
        takes_tables=tables,
        waived=[finding for finding in findings if finding.is_waived],
        unused_waivers=[] if interrupted else waivers.unused(findings),
        interrupted=interrupted,
        overflows_left_out=sum(c.id.startswith("overflow/") for c in chosen if c.n > cases[-1].n),
    )
    if interrupted:
        raise AuditInterrupted(report)
    return report


def assert_passes(function: str | Callable[..., Any] | None, measure: Measures, **how: Any) -> None:
    """Fail a test, with the whole report, unless the audit passes.

    Args:
        function: The function `f(a, b)`, or its name as "MODULE:FUNCTION"; None with `command=`
            or `results=`.
        measure: What it computes, such as "adjusted_rand" or "ari".
        **how: Any keyword of `audit`, such as `suites`, `max_items` and `waive`. A report that
            has waivers is printed even if it passes, so that the test's output lists them.

    >>> assert_passes(lambda a, b: 0.5, "rand", suites=["papers"])
    Traceback (most recent call last):
    AssertionError: <lambda> as rand: FAILED ...
    """
    __tracebackhide__ = True
    if not (report := audit(function, measure, **how)).passed:
        raise AssertionError(str(report))
    if report.waived or report.unused_waivers:
        print(report)


def _settings(
    names: Measures, options: Mapping[str, Any], base: int | None, swap: bool
) -> list[Setting]:
    """Each measure with those of the options that it has. One that none has is an error."""
    measures = find_measures([names] if isinstance(names, str | Measure) else names)
    if not measures:
        raise ValueError("name the measure that it computes, such as adjusted_rand")
    owned = {name for measure in measures for name in measure.options}
    return [
        Setting.of(
            measure,
            {k: v for k, v in options.items() if k in measure.options or k not in owned},
            base=base,
            swap=swap,
        )
        for measure in measures
    ]


def _subject(
    function: str | Callable[..., Any] | None,
    command: str | None,
    results: Source | None,
    limits: Limits,
    tables: bool,
) -> Subject:
    if [function, command, results].count(None) != 2:
        raise ValueError("give exactly one of MODULE:FUNCTION, --command and --results")
    if function is not None:
        return Function(function, limits, tables)
    if command is not None:
        return Command(command, limits, tables)
    assert results is not None
    return Results(results)


def _shrink_each(findings: Sequence[Finding], examiner: Examiner, seconds: float) -> None:
    """Each finding gets an equal share of the time that is left."""
    deadline = monotonic() + seconds
    for done, finding in enumerate(findings):
        shrink(finding, examiner, monotonic() + (deadline - monotonic()) / (len(findings) - done))
