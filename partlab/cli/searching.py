"""Running a search for a command: with progress, and with what is known after Ctrl-C."""

import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from typing import Any

from partlab.cli.execution import execution
from proofs_checks.checking import check_in_place
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.progress import Progress, reporting
from proofs_checks.engine.sampling import Sample
from proofs_checks.engine.search import Search
from proofs_checks.proving import settle_in_place
from proofs_checks.results.verdict import Verdict

_SECONDS_QUIET = 0.5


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


def _is_interrupted(work: Callable[[Callable[[Progress], None]], None]) -> bool:
    try:
        # What a predicate prints must not end up inside the JSON or the table.
        with redirect_stdout(sys.stderr), reporting(quiet_seconds=_SECONDS_QUIET) as show:
            work(show)
    except KeyboardInterrupt:
        return True
    return False
