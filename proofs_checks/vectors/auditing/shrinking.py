"""Making a witness smaller while it shows the same finding.

Hangs and memory overruns are not shrunk, since a case at the edge of a limit would fail on one
machine only. Nor are waived failures, or results from a file.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile
from time import monotonic

from more_itertools import chunked

from exact import Partition
from proofs_checks.vectors.auditing.outcomes import WRONG, Examiner, Finding, Outcome
from proofs_checks.vectors.cases import MAX_LISTED, PairCase, Run

SHRUNK = "/shrunk"
_SHARES = tuple(map(Fraction, ("1/1000", "1/10", "1/2", "3/4", "9/10")))
# A command starts anew for each batch, so cheap candidates go several at a time.
_BATCH = 8
_LARGE_N = 200_000


def shrink(finding: Finding, examiner: Examiner, deadline: float) -> None:
    """Put smaller witnesses in place of the finding's first failure, until the deadline."""
    failure = finding.failures[0]
    # At the edge of a limit on time or memory, a witness would fail on one machine only.
    if not examiner.subject.takes_new_cases or finding.kind in ("hang", "out of memory", "not run"):
        return

    def smaller_witness(case: PairCase) -> Outcome | None:
        for batch in chunked(_smaller(case), 1 if case.n > _LARGE_N else _BATCH):
            cases = [replace(c, id=f"{failure.case.id}{SHRUNK}-{k}") for k, c in enumerate(batch)]
            for outcome in examiner.examine(takewhile(lambda _: monotonic() < deadline, cases)):
                if _is_alike(outcome, failure) and finding.shows(outcome):
                    return outcome
            if monotonic() >= deadline:
                break
        return None

    while found := smaller_witness(finding.failures[0].case):
        finding.failures[0] = replace(found, case=replace(found.case, id=failure.case.id + SHRUNK))


def _is_alike(outcome: Outcome, failure: Outcome) -> bool:
    if outcome.symptom != failure.symptom or outcome.expected.status != "defined":
        return False
    if failure.symptom == WRONG:
        # A gross error must not slide into a rounding error, nor a clear one to the very edge.
        return outcome.error >= min(
            failure.error, max(4 * outcome.tolerance, failure.error / 1000), 0.01
        )
    return outcome.answer.detail.partition(":")[0] == failure.answer.detail.partition(":")[0]


def _smaller(case: PairCase) -> Iterator[PairCase]:
    """Simpler cases, boldest first. Each is strictly simpler, so that shrinking ends."""
    if case.labels is None:
        for runs in dict.fromkeys(_smaller_runs(case.runs)):
            smaller = replace(case, runs=runs)
            if 0 < smaller.n < case.n:
                yield smaller.with_cells(smaller.cells()) if smaller.n <= MAX_LISTED else smaller
        return
    a, b = case.lists()
    length = len(a) // 2
    while length:
        for start in range(0, len(a), length):
            yield case.with_labels(*(side[:start] + side[start + length :] for side in (a, b)))
        length //= 2
    plain_a, plain_b = (list(Partition.from_labels(side).labels) for side in (a, b))
    if repr(plain_a) != repr(a):
        yield case.with_labels(plain_a, b)
    if repr(plain_b) != repr(b):
        yield case.with_labels(a, plain_b)


def _smaller_runs(runs: tuple[Run, ...]) -> Iterator[tuple[Run, ...]]:
    def part(number: int, share: Fraction) -> int:
        return max(1, int(number * share))

    for share in _SHARES:
        yield tuple(run._replace(items=part(run.items, share)) for run in runs)
        yield tuple(run._replace(copies=part(run.copies, share)) for run in runs)
    length = len(runs) // 2
    while length:
        yield from (runs[:start] + runs[start + length :] for start in range(0, len(runs), length))
        length //= 2
    # Round numbers are easier to read.
    yield tuple(
        run._replace(items=int(str(run.items)[:2].ljust(len(str(run.items)), "0"))) for run in runs
    )
