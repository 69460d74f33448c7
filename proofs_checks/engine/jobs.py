"""The work of one size, in the order in which it counts, with the results that have come in."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from proofs_checks.engine.claim_state import ClaimState
from proofs_checks.engine.evaluation import Tally
from proofs_checks.engine.execution.checkpoint import Checkpoint
from proofs_checks.engine.work import Step, Work


@dataclass(eq=False)
class Job:
    """One piece of work for some claims."""

    work: Work
    states: list[ClaimState]
    checkpoint: Checkpoint | None
    results: dict[ClaimState, Tally] = field(default_factory=dict)
    is_submitted: bool = False
    """Whether the workers have it now."""
    losses: int = 0
    """How often a worker was lost while it was under way."""

    def missing(self) -> list[ClaimState]:
        """The claims that still need this job."""
        return [each for each in self.states if each.is_open and each not in self.results]

    def keep(self, states: Sequence[ClaimState], results: Sequence[Tally]) -> None:
        """Take in the results of these claims, which need not count yet."""
        for state, result in zip(states, results, strict=True):
            self.results[state] = result
            if self.checkpoint:
                self.checkpoint.record(state.subject, self.work, result)

    def count(self) -> None:
        """Add the results to the claims that are still open."""
        for state in self.states:
            if state.is_open:
                state.add(self.work, self.results[state])


def jobs_at(n: int, group: list[ClaimState], checkpoint: Checkpoint | None) -> list[Job]:
    """The jobs of size n for claims that share a domain, with what the checkpoint knows of them."""
    tasks = group[0].subject.domain.tasks(n)
    trials: dict[Step | None, list[ClaimState]] = {}
    for state in group:
        trials.setdefault(state.trial_at(n), []).append(state)
    plan = [(Work("symmetry", n), [state]) for state in trials.get("symmetry", [])]
    plan += [(Work("cases", n, task), group) for task in tasks]
    for step in "orbits", "spots":
        plan += [(Work(step, n, task), trials[step]) for task in tasks if step in trials]
    plan += [(Work("derivation", 1), [s]) for s in group if s.claim.derivation and s.target == n]
    jobs = [Job(work, states, checkpoint) for work, states in plan]
    if checkpoint:
        for job in jobs:
            for state in job.states:
                if known := checkpoint.recall(state.subject, job.work):
                    job.results[state] = known
    return jobs
