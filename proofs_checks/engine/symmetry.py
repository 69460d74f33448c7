"""Symmetry under relabelling: by construction for a formula that is read, or else on trial.

The trial of a declaration takes every labelled case to n = 5 for one or two partitions, 4 for three
or a table, and 3 for more. Then, until two sizes have had cases that meet the assumptions, it takes
the first 40 such cases for each shape, under 6 to 240 relabellings each; and for the next three
sizes, two cases for each shape, and any witness.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Literal, TypeAlias

from proofs_checks.claims.domains import Case, Domain, Partitions, Tables, Task
from proofs_checks.claims.members import WithMembers
from proofs_checks.claims.restrictions import Related, comparable, complements, covers
from proofs_checks.claims.signatures import Mixed
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.evaluation import arguments_of, outcome
from proofs_checks.results.value_text import value_text

Trial: TypeAlias = Literal["symmetry", "orbits", "spots"]
"""On every labelled case of a size; on the first orbits of a task; or on a few of its cases."""
Evaluate: TypeAlias = Callable[[Case], object]
"""What a case comes to, or None if it is skipped."""

_FIRST_SIZES = 2
"""A declaration is tried in earnest on this many sizes that have cases, however late they come."""
_SPOT_CHECKED_SIZES, _OURS_IN_FULL = 3, 4
_ORBITS, _IMAGES_OF_FIRST = 40, 240
_SPOTS, _SPOTS_AMONG = 2, 200
_FEWEST_IMAGES = 3


def by_orbit(domain: Domain) -> Domain:
    """The domain with one case of each orbit, if relabelling is known to map it onto itself."""
    # A subclass may stand for fewer cases than its base, so the types must match exactly.
    if type(domain) is Mixed:
        core = by_orbit(domain.core)
        return replace(domain, symmetric=core.symmetric or domain.symmetric, core=core)
    relations = [each.successors for each in (comparable, complements, covers)]
    is_known = type(domain) is Related and domain.successors in relations
    if is_known or type(domain) in (Partitions, Tables, WithMembers):
        return replace(domain, symmetric=True)
    return domain


def trial_at(domain: Domain, n: int, sizes_with_cases: int, is_ours: bool = False) -> Trial | None:
    """How a declaration is tried at size n, after so many sizes at which some case ran.

    One that `is_ours`, in the catalogue, is tried less.
    """
    if not (in_full := domain.symmetry_trial_n):
        return None
    if n <= (min(in_full, _OURS_IN_FULL) if is_ours else in_full):
        return "symmetry"
    if sizes_with_cases < _FIRST_SIZES:
        return "orbits"
    return "spots" if n <= in_full + _SPOT_CHECKED_SIZES * (not is_ours) else None


def outcomes_of(claim: Claim) -> Evaluate:
    """The outcomes of a case, one for each choice of the values in `over`."""

    def evaluate(case: Case) -> list[bool | None] | None:
        outcomes = [outcome(claim, arguments) for arguments in arguments_of(claim, case)]
        return None if outcomes.count(None) == len(outcomes) else outcomes

    return evaluate


def asymmetry(domain: Domain, evaluate: Evaluate, trial: Trial, n: int, task: Task = None) -> str:
    """Words on a case whose outcome changes with relabelling; empty if the trial finds none."""
    if trial == "symmetry":
        cases, moves = _labelled_cases(replace(domain, symmetric=False), n)
        values = [evaluate(case) for case in cases]
        changes = (_words(cases[a], cases[b]) for a, b in moves if values[a] != values[b])
        return next(changes, "")
    in_earnest = trial == "orbits"
    wanted, ran, skipped = _ORBITS if in_earnest else _SPOTS, 0, 0
    for case in islice(domain.cases(n, task), None if in_earnest else _SPOTS_AMONG):
        if (value := evaluate(case)) is None:
            # An assumption can depend on the labels too.
            skipped += 1
            images = _FEWEST_IMAGES if skipped <= wanted else 0
        else:
            ran += 1
            images = _IMAGES_OF_FIRST // ran if in_earnest else _FEWEST_IMAGES
        if words := change_in_orbit(domain, evaluate, case, value, images):
            return words
        if ran == wanted:
            break
    return ""


def change_in_orbit(
    domain: Domain, evaluate: Evaluate, case: Case, value: object, images: int = _FEWEST_IMAGES
) -> str:
    """Words on one of the case's nearest so many relabellings that has another value, if any."""
    orbit, seen = [case], {case}
    for source in orbit:  # It grows as it is walked.
        if len(orbit) > images:
            break
        for image in domain.relabellings(source):
            if image not in seen:
                if evaluate(image) != value:
                    return _words(case, image)
                seen.add(image)
                orbit.append(image)
    return ""


@lru_cache(maxsize=128)
def _labelled_cases(domain: Domain, n: int) -> tuple[list[Case], list[tuple[int, int]]]:
    """Every case, and each relabelling as two positions among them. Many claims share these."""
    cases = [case for task in domain.tasks(n) for case in domain.cases(n, task)]
    place = {case: number for number, case in enumerate(cases)}
    return cases, [(place[c], place[image]) for c in cases for image in domain.relabellings(c)]


def _words(case: Case, image: Case) -> str:
    return (
        f"not symmetric as declared: {value_text(case)} and its relabelling "
        f"{value_text(image)} give different outcomes"
    )
