"""Running a search for a command: with progress, and with what is known after Ctrl-C."""

import sys
from collections.abc import Sequence
from contextlib import closing, redirect_stdout
from typing import Any

from partlab.cli.execution import execution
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
    # What a predicate prints must not end up inside the JSON or the table.
    with execution(**options) as settings, redirect_stdout(sys.stderr):
        search = Search(claims, n, **settings)
        steps = search.run()
        extended: list[Verdict] = []
        interrupted = False
        try:
            with reporting(quiet_seconds=_SECONDS_QUIET) as show, closing(steps):
                for progress in steps:
                    show(progress)
                if sample:
                    for verdict in search.verdicts():
                        show(Progress(0, len(extended), len(claims), stage="random cases"))
                        extended.append(sample.extend(verdict))
        except KeyboardInterrupt:
            interrupted = True
    return extended + search.verdicts()[len(extended) :], interrupted


def run_proofs(verdicts: Sequence[Verdict], effort: float) -> tuple[list[Verdict], bool]:
    """The verdicts taken as far as `prove` takes them, and whether that was interrupted."""
    settled = list(verdicts)
    try:
        with redirect_stdout(sys.stderr), reporting(quiet_seconds=_SECONDS_QUIET) as show:
            settle_in_place(settled, effort, show)
    except KeyboardInterrupt:
        return settled, True
    return settled, False
