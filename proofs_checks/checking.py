"""Checking claims on every small case."""

from collections.abc import Sequence
from contextlib import closing
from typing import Unpack

from proofs_checks.claims.statements import Claim
from proofs_checks.engine.progress import reporting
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
    search = Search(claims, n, **execution)
    with reporting(progress) as show, closing(search.run()) as steps:
        for step in steps:
            show(step)
    return [sample.extend(verdict) if sample else verdict for verdict in search.verdicts()]
