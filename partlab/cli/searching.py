"""Running a search for a command: with progress, and with what is known after Ctrl-C."""

import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, redirect_stdout, suppress
from functools import partial
from typing import Any, TypeVar

from partlab.cli.execution import execution
from proofs_checks.checking import check_in_place
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.execution.workers import Workers, finished
from proofs_checks.engine.progress import Progress, reporting
from proofs_checks.engine.sampling import Sample
from proofs_checks.engine.search import Search
from proofs_checks.proving import settle_in_place
from proofs_checks.results.verdict import Verdict

T = TypeVar("T")
R = TypeVar("R")

_SECONDS_QUIET, _SECONDS_WAITED = 0.5, 0.2


def run_search(
    claims: Sequence[Claim], n: int | None, options: dict[str, Any], sample: Sample | None = None
) -> tuple[list[Verdict], bool]:
    """The verdicts, and whether the run was interrupted."""
    verdicts: list[Verdict] = []
    with execution(**options) as settings:
        with redirect_stdout(sys.stderr):  # Reading a predicate runs it.
            search = Search(claims, n, **settings)
        interrupted = _is_interrupted(partial(check_in_place, verdicts, search, sample))
    return verdicts or search.verdicts(), interrupted


def run_proofs(
    verdicts: Sequence[Verdict], effort: float, settle: Callable[..., None] | None = None
) -> tuple[list[Verdict], bool]:
    """The verdicts taken as far as `prove` takes them, and whether that was interrupted."""
    settled = list(verdicts)
    return settled, _is_interrupted(partial(settle or settle_in_place, settled, effort))


def in_parts(
    settle: Callable[[T], R], parts: Sequence[T], jobs: int | None
) -> Generator[tuple[T, R], None, None]:
    """Each part with its result, as the cores finish them. Ctrl-C ends them early.

    Many small claims are best shared out whole, each with its enumeration, proof and search.
    """
    with suppress(KeyboardInterrupt), closing(Workers(jobs, None)) as workers:
        if workers.count == 1:
            yield from zip(parts, map(settle, parts), strict=True)
            return
        waiting = dict(zip(workers.start(settle, parts), parts, strict=True))
        while waiting:
            # The line of progress is erased before the caller prints.
            with reporting(quiet_seconds=_SECONDS_WAITED) as show:
                while not (done := finished(waiting, _SECONDS_WAITED)):
                    show(Progress(0, len(parts) - len(waiting), len(parts), stage="checking"))
            for future in done:
                part = waiting.pop(future)  # One whose worker was lost is done here.
                yield part, settle(part) if future.exception() else future.result()


def cut_short(claim: Claim) -> Verdict:
    """The verdict on a claim whose part was not finished."""
    return Verdict(claim, "undecided", 0, reason="interrupted")


def _is_interrupted(work: Callable[[Callable[[Progress], None]], None]) -> bool:
    try:
        # What a predicate prints must not end up inside the JSON or the table.
        with redirect_stdout(sys.stderr), reporting(quiet_seconds=_SECONDS_QUIET) as show:
            work(show)
    except KeyboardInterrupt:
        return True
    return False
