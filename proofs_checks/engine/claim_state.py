"""What is known of one claim while a search goes on."""

from collections import deque
from dataclasses import replace
from operator import index

from exact import TooLargeError
from exact.authorship import comes_with_partlab
from exact.expression import Opaque
from exact.terms import Term
from exact.watching.watch import forget
from proofs_checks.claims.domains import Domain, Unsized
from proofs_checks.claims.members import WithMembers
from proofs_checks.claims.parameters import values_remark, with_trial_values
from proofs_checks.claims.statements import Claim, summary
from proofs_checks.claims.unknown_weights import examples_remark
from proofs_checks.engine.evaluation import NoOutcome, Tally, replay
from proofs_checks.engine.progress import Timing, seconds_left
from proofs_checks.engine.symmetry import Trial, by_orbit, change_in_orbit, outcomes_of, trial_at
from proofs_checks.engine.work import Work, counterexample
from proofs_checks.results.verdict import NO_CASE, Status, Verdict
from proofs_checks.results.witness import Witness


class ClaimState:
    """The counts and the verdict of one claim."""

    def __init__(self, claim: Claim, n: int | None) -> None:
        forget()
        self.claim = claim = with_trial_values(claim)
        self._reading: Term | Opaque = claim.reading
        """Taken once for each check, since the globals that the predicate uses may change."""
        self.subject = claim
        """The claim as it is run. One that was read cannot see the items, so orbits will do."""
        if not isinstance(self._reading, Opaque):
            self.subject = replace(claim, domain=by_orbit(claim.domain), read_as=self._reading)
        self.target, self._remark = _target(self.subject, n, claim.default_n)
        self.passed = 0
        """Every case up to this size has passed."""
        self.cases = self.skipped = 0
        self.seconds = 0.0
        self.verdict: Verdict | None = None
        self._sizes_with_cases = self._cases_before = 0
        self._timings = deque([Timing(), Timing(), Timing()], maxlen=3)
        self._derivation = Tally()

    @property
    def is_open(self) -> bool:
        """Whether the claim has no verdict yet."""
        return self.verdict is None

    @property
    def has_tasks(self) -> bool:
        """Whether the cases of a size come in several tasks."""
        return self.subject.domain.tasks(1) != [None]

    def group(self) -> object:
        """Equal for claims that share their cases. Where a size is one task, each goes alone."""
        return self.subject.domain if self.has_tasks else self

    def trial_at(self, n: int) -> Trial | None:
        """How the claim's symmetry is tried at the next size, n."""
        if not isinstance(self._reading, Opaque):
            return None
        return trial_at(self.claim.domain, n, self._sizes_with_cases, self.claim.is_built_in)

    def add(self, work: Work, result: Tally) -> None:
        """Take in the next result, in the order of the search."""
        self.seconds += result.seconds
        if work.step == "derivation":
            self._derivation = result
            return
        self.cases += result.cases
        self.skipped += result.skipped
        timing = self._timings[-1]
        timing.cases += result.cases + result.skipped
        if work.step == "cases" and result.seconds:
            timing.timed_cases += result.cases + result.skipped
            timing.seconds += result.seconds
        if result.problem:
            self.verdict = self.undecided(result.problem)
        elif result.failed:
            try:
                self.verdict = self._verdict("refuted", work.n, witness=self._witness(work, result))
            except NoOutcome as problem:
                self.verdict = self.undecided(str(problem))

    def finish_size(self) -> None:
        """Record that every case of the next size has passed, if the claim is still open."""
        if self.is_open:
            self.passed += 1
            self._sizes_with_cases += self.cases > self._cases_before
            self._cases_before = self.cases
            self._timings.append(Timing())
            if self.passed == self.target:
                self.verdict = self._conclude()

    def seconds_left(self) -> float | None:
        """The time that one process would need, if the claim holds."""
        return seconds_left(self._timings, self.target - self.passed - 1)

    def undecided(self, reason: str) -> Verdict:
        """The verdict if the search ends here."""
        if self.passed and self.cases and not self.claim.domain.is_fixed:
            reason += f"; no counterexample to n = {self.passed}"
        return self._verdict("undecided", self.passed, reason)

    def _witness(self, work: Work, result: Tally) -> Witness:
        case, arguments = counterexample(self.subject, work, result)
        witness = replay(self.claim, arguments)
        if self.trial_at(work.n) in ("orbits", "spots"):
            evaluate = outcomes_of(self.subject)
            if words := change_in_orbit(self.claim.domain, evaluate, case, evaluate(case)):
                raise NoOutcome(words)
        return witness

    def _conclude(self) -> Verdict:
        if not self.cases:
            return self.undecided(NO_CASE)
        remarks = [self._remark, self._opacity(), examples_remark(self.claim.over)]
        remarks.append(values_remark(self.claim))
        if isinstance(self.claim.domain, WithMembers):
            remarks.append(self.claim.domain.remark(self.passed))
        if (derivation := self.claim.derivation) is not None:
            result = self._derivation
            if result.failed or result.problem or not result.cases:
                return self.undecided(result.problem or "the derivation in symbols does not match")
            remarks.insert(0, summary(derivation))
        status: Status = "proved" if self.claim.domain.is_fixed else "holds"
        return self._verdict(status, self.passed, " ".join(filter(None, remarks)))

    def _opacity(self) -> str:
        """What a user should know of a claim of theirs that was not read."""
        domain = self.claim.domain
        if not isinstance(self._reading, Opaque) or domain.is_fixed:
            return ""
        if comes_with_partlab(self.claim.predicate):
            return ""
        remark = f"The claim is opaque: {self._reading.reason.rstrip('.')}."
        if domain.symmetry_trial_n and self.passed > domain.symmetry_trial_n:
            remark += f" Past n = {domain.symmetry_trial_n} this rests on its declared symmetry."
        elif domain.symmetry_trial_n:
            remark += " This rests on its declared symmetry, which was tried on every case."
        return remark

    def _verdict(
        self, status: Status, n: int, reason: str = "", witness: Witness | None = None
    ) -> Verdict:
        size = self.claim.n if self.claim.domain.is_fixed else n
        return Verdict(self.claim, status, size, self.cases, self.skipped, witness, reason)


def _target(claim: Claim, n: int | None, default: int) -> tuple[int, str]:
    """The size to reach, and a remark if that is less than was asked."""
    if n is not None and index(n) < 1:
        raise ValueError(f"n must be at least 1, not {n}")
    if type(claim.domain) in (Domain, Unsized):
        return 1, ""
    if n is None:
        return default, ""
    if n > claim.domain.limit:
        most = min(claim.domain.limit, claim.limit or claim.domain.limit)
        raise TooLargeError(
            f"n = {n} is too large for memory: {claim.id} goes to n = {most} at most"
        )
    if claim.limit is not None and n > claim.limit:
        return claim.limit, f"This claim is limited to n = {claim.limit}."
    return n, ""
