"""Checking claims on every small case."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Unpack

from proofs_checks.claims.statements import Claim
from proofs_checks.engine.progress import Progress, reporting
from proofs_checks.engine.sampling import Sample
from proofs_checks.engine.search import Execution, Search
from proofs_checks.results.verdict import Verdict


def check_together(
    claims: Sequence[Claim],
    n: int | None = None,
    sample: Sample | None = None,
    *,
    progress: bool = True,
    **execution: Unpack[Execution],
) -> list[Verdict]:
    """The verdicts of several claims, from one search in which they share their cases."""
    verdicts: list[Verdict] = []
    with reporting(progress) as show:
        check_in_place(verdicts, Search(claims, n, **execution), sample, show)
    return verdicts


def check_in_place(
    verdicts: list[Verdict], search: Search, sample: Sample | None, show: Callable[[Progress], None]
) -> None:
    """Run a search, so that the list has what was found even if the work is interrupted."""
    try:
        with closing(search.run()) as steps:
            for step in steps:
                show(step)
    finally:
        verdicts[:] = search.verdicts()
    if sample:
        for place, verdict in enumerate(verdicts):
            show(Progress(0, place, len(verdicts), claims=(verdict.id,), stage="random cases"))
            verdicts[place] = sample.extend(verdict)
