"""Going on from the small cases: a proof for every n, or else a search of larger cases."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import isfinite
from numbers import Real

from exact.authorship import comes_with_partlab
from exact.expression import Opaque
from exact.expression.calls import recording_calls
from exact.expression.fixed_tables import (
    MOST_NAMED_CELLS,
    FixedTable,
    in_cells,
    margins_are_positive,
)
from exact.expression.nodes import SKIP, branch
from exact.terms import FALSE, Term
from proofs_checks.certificates.proofs import theorem_of
from proofs_checks.certificates.statements import Statement
from proofs_checks.certificates.theorems import NoProof, Theorem
from proofs_checks.checking import check_together
from proofs_checks.claims.domains import TablesOf
from proofs_checks.claims.parameters import conditions, unknowns, with_trial_values
from proofs_checks.claims.predicates import read_predicate
from proofs_checks.claims.signatures import Mixed
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.chains import proof_by_a_chain
from proofs_checks.engine.confirmation import difference, marking_paths, unmarked
from proofs_checks.engine.falsify.falsify import falsify
from proofs_checks.engine.progress import Progress, reporting
from proofs_checks.results.verdict import Verdict

DEFAULT_EFFORT = 10
EFFORT_FOR_CHAINS = 3
LEAST_PROOF_EFFORT = 1
"""A proof gets this much whatever its share, as most are found, or given up, in a tenth of it."""
_BESIDE_A_PROOF = 4


def check_effort(effort: float) -> None:
    """Refuse an effort that is no number from 0 on."""
    if not isinstance(effort, Real) or not isfinite(effort) or effort < 0:
        raise ValueError(f"effort is a number from 0 on, not {effort!r}")


def settle(
    verdicts: Iterable[Verdict],
    effort: float = DEFAULT_EFFORT,
    progress: bool = True,
    lemmas: Sequence[Theorem] = (),
    least: float = LEAST_PROOF_EFFORT,
) -> list[Verdict]:
    """The verdicts in order, with each `holds` taken as far as it goes. They share the `effort`."""
    settled = list(verdicts)
    with reporting(progress) as show:
        settle_in_place(settled, effort, show, lemmas, least)
    return settled


def settle_in_place(
    settled: list[Verdict],
    effort: float,
    show: Callable[[Progress], None],
    lemmas: Sequence[Theorem] = (),
    least: float = LEAST_PROOF_EFFORT,
) -> None:
    """Do as `settle` does, so that the list has what was found if the work is interrupted."""
    check_effort(effort)
    places = [place for place, verdict in enumerate(settled) if verdict.status == "holds"]
    unproved: dict[int, NoProof] = {}
    for done, place in enumerate(places):
        verdict = settled[place]
        show(Progress(verdict.n or 0, done, len(places), claims=(verdict.id,), stage="proofs"))
        found = _attempt(verdict.claim, effort / len(places), lemmas, least)
        if isinstance(found, Theorem):
            settled[place] = replace(verdict, status="proved", certificate=found, reason="")
        else:
            unproved[place] = found
    # An assumption that no small case meets may be met by a large one.
    unproved |= {place: NoProof("") for place, v in enumerate(settled) if v.is_vacuous}
    for place, failure in unproved.items():
        settled[place] = _without_proof(settled[place], failure, effort / len(unproved), show)


def with_proof(verdict: Verdict, effort: float, lemmas: Sequence[Theorem] = ()) -> Verdict:
    """A verdict that holds, with a proof or the reason for none. No larger case is searched."""
    if verdict.status != "holds":
        return verdict
    return _concluded(verdict, _attempt(verdict.claim, effort, lemmas))


def proved_first(claims: Sequence[Claim]) -> list[Verdict]:
    """The verdicts on claims that are mostly true, with no search past the enumeration.

    A proof spares the larger cases, unless they set it against Dijkstra.
    """
    true = [claim for claim in claims if not (claim.refuted_at or claim.domain.is_fixed)]
    found = {claim: _attempt(claim, 0) for claim in true}
    spared = [c for c in true if c.default_n > _BESIDE_A_PROOF and _spares_cases(found[c])]
    small = zip(spared, check_together(spared, _BESIDE_A_PROOF, progress=False), strict=True)
    verdicts = {claim: verdict for claim, verdict in small if verdict.status == "holds"}
    rest = [claim for claim in claims if claim not in verdicts]
    verdicts.update(zip(rest, check_together(rest, progress=False), strict=True))
    return [_concluded(verdicts[c], found.get(c)) for c in claims]


def _spares_cases(found: Theorem | NoProof) -> bool:
    """A proof gives a path distance its closed form in a step of that name."""
    if isinstance(found, NoProof):
        return False
    return not any("distance" in step for steps in found.document["proofs"] for step in steps)


def _concluded(verdict: Verdict, found: Theorem | NoProof | None) -> Verdict:
    if verdict.status != "holds" or found is None:
        return verdict
    if isinstance(found, Theorem):
        return replace(verdict, status="proved", certificate=found, reason="")
    return _without_proof(verdict, found, 0, lambda _: None)


def _attempt(
    claim: Claim, effort: float, lemmas: Sequence[Theorem] = (), least: float = LEAST_PROOF_EFFORT
) -> Theorem | NoProof:
    """A proof from the claim as it stands; or else, for tables of one size, from their cells."""
    claim = with_trial_values(claim)
    domain, effort = claim.domain, max(effort, least)
    if not comes_with_partlab(domain.core if isinstance(domain, Mixed) else domain):
        return NoProof("it has a domain of its own")
    found = _proof_from(claim, domain.hypothesis(claim.ranging), effort, lemmas)
    if isinstance(found, Theorem) or type(domain) is not TablesOf:
        return found
    if domain.rows * domain.columns <= MOST_NAMED_CELLS:
        table = FixedTable(domain.rows, domain.columns)
        again = _proof_from(claim, margins_are_positive(table), effort, lemmas, table)
        return replace(again, hint=found.hint) if isinstance(again, NoProof) else again
    return found


def _proof_from(
    claim: Claim,
    hypothesis: Term,
    effort: float,
    lemmas: Sequence[Theorem],
    table: FixedTable | None = None,
) -> Theorem | NoProof:
    for condition in conditions(claim):
        hypothesis = branch(condition, hypothesis, FALSE)
    with recording_calls() as calls:
        reading = read_predicate(
            claim.predicate,
            claim.domain,
            unknowns(claim),
            marking_paths(),
            for_proof=True,
            is_compared=False,
            table=table,
        )
        if isinstance(reading, Opaque):
            return NoProof(f"the claim cannot be read, as {reading.reason.rstrip('.')}")
        trees = Term("each", *map(unmarked, reading.args))
        trees = trees if table is None else in_cells(trees, table)
        statement = Statement(hypothesis, trees.args, calls)
    found = theorem_of(statement, effort, lemmas)
    if lemmas and isinstance(found, NoProof):  # Their cases may have been in the way.
        found = theorem_of(statement, effort)
    if isinstance(found, NoProof) and effort >= EFFORT_FOR_CHAINS and len(trees.args) == 1:
        whole = branch(hypothesis, trees.args[0], SKIP)
        found = proof_by_a_chain(statement, whole, calls, effort / 2) or found
    if isinstance(found, Theorem) and (fault := difference(claim, found, reading, statement.names)):
        return NoProof(f"partlab has misread the claim, which is a bug: {fault}")
    return found


def _without_proof(
    verdict: Verdict, failure: NoProof, effort: float, show: Callable[[Progress], None]
) -> Verdict:
    """A verdict that holds, with the reason why it is no more, unless a larger case refutes it."""
    is_said = failure.reason.removeprefix("the claim cannot be read, as ") in verdict.reason
    if not is_said:
        reason = f"{verdict.reason} No proof: {failure.reason}.".lstrip()
        verdict = replace(verdict, reason=reason)
    return falsify(verdict, effort, failure.hint, show=show)
