"""A seeded random sample past the exhaustive range. It can refute, and can never confirm."""

from dataclasses import dataclass, replace
from math import inf
from operator import index
from random import Random

from exact import TooLargeError
from exact.budget import at_most
from proofs_checks.claims.domains import ItemCount
from proofs_checks.engine.falsify.falsify import refuted, remarked
from proofs_checks.engine.falsify.meter import Meter
from proofs_checks.engine.falsify.spaces import space_of
from proofs_checks.engine.falsify.trials import Trials
from proofs_checks.results.verdict import Verdict

MAX_RANDOM_N = 500
_DRAWS_PER_CASE = 10
_STEPS_OF_SHRINKING = 3 * 10**6


@dataclass(frozen=True)
class Sample:
    """About `cases` random cases, of sizes to `n`: by default, three times the exhaustive range."""

    cases: int
    n: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if index(self.cases) < 1:
            raise ValueError(f"the number of random cases must be at least 1, not {self.cases}")
        if self.n is not None and index(self.n) > MAX_RANDOM_N:
            raise TooLargeError(f"random cases have at most {MAX_RANDOM_N} items")

    def extend(self, verdict: Verdict) -> Verdict:
        """The verdict after trying random cases larger than those on which the claim holds."""
        if verdict.status != "holds" or verdict.n is None:
            return verdict
        claim, passed = verdict.claim, verdict.n
        # Many of the catalogue's predicates walk the whole lattice for each case.
        wanted = self.n or (passed + 2 if claim.is_built_in else 3 * passed)
        largest = min(wanted, claim.limit or MAX_RANDOM_N, MAX_RANDOM_N)
        if largest <= passed or type(claim.domain) is ItemCount or not (space := space_of(claim)):
            return remarked(verdict, "No random case was drawn.")
        trials, rng = Trials(claim, space, passed, Meter(inf), is_plain=True), Random(self.seed)
        for _ in range(_DRAWS_PER_CASE * self.cases):
            trials.run(space.start(rng, rng.randint(passed + 1, largest)), largest)
            if trials.failure is not None or trials.problem or trials.tried >= self.cases:
                break
        so_far = f"no counterexample to n = {passed}"
        with at_most(_STEPS_OF_SHRINKING):
            trials.shrink()
        if (found := refuted(verdict, trials, f"found at random (seed {self.seed})")) is not None:
            return found
        if trials.problem:
            return replace(verdict, status="undecided", reason=f"{trials.problem}; {so_far}")
        if not trials.tried:
            return remarked(verdict, "No random case met the assumptions.")
        reason = (
            f"{trials.tried:,} random cases of n = {passed + 1} to {largest} passed "
            f"(seed {self.seed}), but those are only a sample; {so_far}"
        )
        return replace(verdict, status="undecided", reason=reason, sampled=trials.tried)
