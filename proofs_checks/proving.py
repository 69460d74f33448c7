"""Going on from the small cases: a proof for every n, or else a search of larger cases."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import isfinite
from numbers import Real
from typing import Any, overload

from more_itertools import consume

from exact.expression import Opaque
from exact.expression.fixed_tables import (
    MOST_NAMED_CELLS,
    FixedTable,
    in_cells,
    margins_are_positive,
)
from exact.terms import Term
from proofs_checks.analyses.sweeps import Sweep, sweep
from proofs_checks.certificates.proofs import theorem_of
from proofs_checks.certificates.statements import Statement
from proofs_checks.certificates.theorems import NoProof, Theorem
from proofs_checks.checking import check, named
from proofs_checks.claims.domains import TablesOf
from proofs_checks.claims.predicates import read_predicate
from proofs_checks.claims.signatures import Mixed, required_parameters
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.execution.origins import is_partlabs
from proofs_checks.engine.falsify.falsify import falsify
from proofs_checks.engine.progress import Progress, reporting
from proofs_checks.results.verdict import Verdict

__all__ = ["prove"]

DEFAULT_EFFORT = 10
LEAST_PROOF_EFFORT = 1
"""A proof gets this much whatever its share, as most are found, or given up, in a tenth of it."""


@overload
def prove(
    statement: Claim | Callable[..., Any] | str,
    n: int | None = None,
    *,
    params: Mapping[str, Iterable[Any]],
    bisect: int = 0,
    **options: Any,
) -> Sweep: ...
@overload
def prove(
    statement: Claim | Callable[..., Any] | str, n: int | None = None, **options: Any
) -> Verdict: ...
def prove(
    statement: Claim | Callable[..., Any] | str,
    n: int | None = None,
    *,
    effort: float = DEFAULT_EFFORT,
    params: Mapping[str, Iterable[Any]] | None = None,
    bisect: int = 0,
    **execution: Any,
) -> Verdict | Sweep:
    """Check the small cases, then seek a proof for every n, and then a larger counterexample.

    Args:
        statement: A claim, a bare predicate, or an id of the catalogue.
        n: The largest size that is enumerated. The default depends on the claim's domain.
        effort: Bounds what follows the enumeration, in steps, so that a run repeats. A unit is
            about a CPU second.
        params: Values of parameters, as in `check`. Each gets a verdict, and they share the effort.
        bisect: How often to halve each interval between a value that is refuted and one that is
            not. Each halving has the whole effort.
        **execution: `time_limit`, `jobs`, `executor`, `checkpoint` and `progress`, as in `check`.
            All but the last govern the enumeration alone.

    >>> def is_small(n: int) -> bool:
    ...     return n < 5
    >>> prove(is_small).extent
    'refuted at n = 5'
    """
    check_effort(effort)
    progress = execution.get("progress", True)
    if params is None:
        return settle([check(statement, n, bisect=bisect, **execution)], effort, progress)[0]

    def run(claims: Sequence[Claim]) -> list[Verdict]:
        return settle([check(claim, n, **execution) for claim in claims], effort, progress)

    return sweep(named(statement), params, bisect, run)


def check_effort(effort: float) -> None:
    """Refuse an effort that is no number from 0 on."""
    if not isinstance(effort, Real) or not isfinite(effort) or effort < 0:
        raise ValueError(f"effort is a number from 0 on, not {effort!r}")


def settle(
    verdicts: Iterable[Verdict], effort: float = DEFAULT_EFFORT, progress: bool = True
) -> list[Verdict]:
    """The verdicts in order, with each `holds` taken as far as it goes. They share the `effort`."""
    settled = list(verdicts)
    with reporting(progress) as show:
        consume(settling(settled, effort, show))
    return settled


def settling(
    settled: list[Verdict], effort: float, show: Callable[[Progress], None] = lambda _: None
) -> Iterator[tuple[str, int, int]]:
    """Do as `settle` does, in place. Before each step it gives (what, steps done, steps)."""
    check_effort(effort)
    places = [place for place, verdict in enumerate(settled) if verdict.status == "holds"]
    unproved: dict[int, NoProof] = {}
    for done, place in enumerate(places):
        yield "proofs", done, len(places)
        verdict = settled[place]
        found = _attempt(verdict.claim, effort / len(places))
        if isinstance(found, Theorem):
            settled[place] = replace(verdict, status="proved", certificate=found, reason="")
        else:
            unproved[place] = found
    # An assumption that no small case meets may be met by a large one.
    unproved |= {place: NoProof("") for place, v in enumerate(settled) if v.is_vacuous}
    for done, (place, failure) in enumerate(unproved.items()):
        yield "larger cases", done, len(unproved)
        settled[place] = _without_proof(settled[place], failure, effort / len(unproved), show)


def _attempt(claim: Claim, effort: float) -> Theorem | NoProof:
    """A proof from the claim as it stands; or else, for tables of one size, from their cells."""
    domain, effort = claim.domain, max(effort, LEAST_PROOF_EFFORT)
    if not is_partlabs(type(domain.core if isinstance(domain, Mixed) else domain).__module__):
        return NoProof("it has a domain of its own")
    names = [parameter.name for parameter in required_parameters(claim.predicate, claim.over)]
    reading = read_predicate(claim.predicate, domain, claim.over, for_proof=True)
    found = _proof_from(reading, domain.hypothesis(names), effort)
    if isinstance(found, Theorem) or type(domain) is not TablesOf:
        return found
    if domain.rows * domain.columns <= MOST_NAMED_CELLS:
        table = FixedTable(domain.rows, domain.columns)
        reading = read_predicate(claim.predicate, domain, claim.over, for_proof=True, table=table)
        named = reading if isinstance(reading, Opaque) else in_cells(reading, table)
        again = _proof_from(named, margins_are_positive(table), effort)
        return replace(again, hints=found.hints) if isinstance(again, NoProof) else again
    return found


def _proof_from(reading: Term | Opaque, hypothesis: Term, effort: float) -> Theorem | NoProof:
    if isinstance(reading, Opaque):
        return NoProof(f"the claim cannot be read, as {reading.reason.rstrip('.')}")
    return theorem_of(Statement(hypothesis, reading.args), effort)


def _without_proof(
    verdict: Verdict, failure: NoProof, effort: float, show: Callable[[Progress], None]
) -> Verdict:
    """A verdict that holds, with the reason why it is no more, unless a larger case refutes it."""
    is_said = failure.reason.removeprefix("the claim cannot be read, as ") in verdict.reason
    if not is_said:
        reason = f"{verdict.reason} No proof: {failure.reason}.".lstrip()
        verdict = replace(verdict, reason=reason)
    return falsify(verdict, effort, failure.hints, show=show)
