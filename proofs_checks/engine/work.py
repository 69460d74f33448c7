"""The units of work. Every route to an outcome starts here, in this process and on workers."""

from collections.abc import Sequence
from math import prod
from time import perf_counter
from typing import Literal, NamedTuple, TypeAlias

from more_itertools import nth

from proofs_checks.claims.domains import Case, Task
from proofs_checks.claims.statements import Claim, claim
from proofs_checks.engine.arrays.tallying import case_at, tally_at_once
from proofs_checks.engine.evaluation import Arguments, NoOutcome, Tally, arguments_of, run_task
from proofs_checks.engine.symmetry import Trial, asymmetry, outcomes_of

Step: TypeAlias = Literal["cases", "derivation"] | Trial


class Work(NamedTuple):
    """The cases of one task, a trial of a declared symmetry, or a derivation in symbols."""

    step: Step
    n: int
    task: Task = None


def perform(claims: Sequence[Claim], work: Work) -> list[Tally]:
    """Do a piece of work for claims that share a domain."""
    start = perf_counter()
    try:
        tallies = _tallies(claims, work)
    except MemoryError:
        tallies = [Tally(problem=f"memory ran out at n = {work.n}") for _ in claims]
    for tally in tallies:
        tally.seconds = (perf_counter() - start) / len(claims)
    return tallies


def counterexample(claim: Claim, work: Work, result: Tally) -> tuple[Case, Arguments]:
    """The case and the arguments on which the work failed, found by their place among its cases."""
    place, choice = divmod(result.cases + result.skipped - 1, prod(map(len, claim.over.values())))
    case = case_at(claim, work.n, work.task, place)
    if case is None and (case := nth(claim.domain.cases(work.n, work.task), place)) is None:
        raise NoOutcome("the domain did not give the same cases twice")
    return case, list(arguments_of(claim, case))[choice]


def _tallies(claims: Sequence[Claim], work: Work) -> list[Tally]:
    if work.step == "derivation":
        return run_task([claim(each.derivation) for each in claims if each.derivation], 1, None)
    if work.step != "cases":
        return [Tally(problem=_tried(each, work.step, work.n, work.task)) for each in claims]
    # Arrays give the counts of the plain loop, which takes the other claims.
    tallies = tally_at_once(claims, work.n, work.task)
    if others := [each for each in claims if each not in tallies]:
        tallies.update(zip(others, run_task(others, work.n, work.task), strict=True))
    return [tallies[each] for each in claims]


def _tried(claim: Claim, trial: Trial, n: int, task: Task) -> str:
    try:
        return asymmetry(claim.domain, outcomes_of(claim), trial, n, task)
    except NoOutcome as problem:
        return str(problem)
