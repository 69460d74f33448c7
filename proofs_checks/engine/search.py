"""The search loop. It walks each domain from n = 1 upward, so a first witness is a smallest."""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from itertools import count
from math import inf
from os import PathLike
from time import monotonic
from typing import TypedDict

from more_itertools import map_reduce

from proofs_checks.claims.statements import Claim
from proofs_checks.engine.claim_state import ClaimState
from proofs_checks.engine.execution.checkpoint import Checkpoint
from proofs_checks.engine.execution.workers import Workers
from proofs_checks.engine.jobs import jobs_at
from proofs_checks.engine.progress import Progress
from proofs_checks.engine.work import perform
from proofs_checks.results.verdict import Verdict

_SECONDS_BETWEEN_ESTIMATES = 1
_SECONDS_ALONE = 2
"""Earlier estimates are mostly the cost of imports."""
_SECONDS_WORTH_WORKERS = 3
"""Starting a process, and importing the libraries in it, takes about a second."""


class Execution(TypedDict, total=False):
    """The options of a `Search` that say where it runs, and for how long."""

    jobs: int | None
    executor: Executor | None
    checkpoint: str | PathLike[str] | None
    time_limit: float | None


class Search:
    """A check of several claims together, so that those with one domain share its work.

    - `n`: the size to reach, or else each claim's default.
    - `jobs`: how many processes to use. None takes all cores once the work proves large.
    - `executor`: a `concurrent.futures.Executor` to use in their place. It is left running.
    - `checkpoint`: a file that keeps finished work, from which a later search resumes.
    - `time_limit`: the seconds after which claims still open are undecided.

    Where the work runs changes no verdict, count or witness.

    >>> from proofs_checks.catalogue import select
    >>> search = Search(select(["paths.prop15"]), n=8)
    >>> max(progress.n for progress in search.run()), search.verdicts()
    (8, [paths.prop15: holds to n = 8...])
    """

    def __init__(
        self,
        claims: Sequence[Claim],
        n: int | None = None,
        *,
        jobs: int | None = 1,
        executor: Executor | None = None,
        checkpoint: str | PathLike[str] | None = None,
        time_limit: float | None = None,
    ) -> None:
        if time_limit is not None and not time_limit > 0:
            raise ValueError(f"the time limit must be more than 0 seconds, not {time_limit}")
        self._states = [ClaimState(claim, n) for claim in claims]
        self._time_limit = time_limit or inf
        self._workers = Workers(jobs, executor)
        subjects = [state.subject for state in self._states]
        self._checkpoint = None if checkpoint is None else Checkpoint(checkpoint, subjects)
        self._may_use_workers = jobs is None
        # Only another process can be stopped in the middle of a task.
        self._uses_workers = executor is not None or jobs not in (None, 1) or time_limit is not None

    def _walk(self, group: list[ClaimState]) -> Iterator[Progress | None]:
        """Check claims that share their cases. None gives other groups their turn.

        Results count in this order, however they arrive. No size starts before the one below it
        has passed, since a predicate may be far too slow past the size that refutes it.
        """
        for n in count(1):
            if not (group := [state for state in group if state.is_open]):
                return
            jobs, is_sent = jobs_at(n, group, self._checkpoint), False
            for done, job in enumerate(jobs):
                if self._uses_workers and not is_sent:
                    self._workers.send(jobs[done:])
                    is_sent = True
                names = tuple(each.claim.id for each in job.states if each.is_open)
                yield Progress(n, done, len(jobs), claims=names)
                while job.is_submitted and job.missing():
                    yield None
                if here := job.missing():
                    job.keep(here, perform([state.subject for state in here], job.work))
                job.count()
            for state in group:
                state.finish_size()
            yield None

    def run(self) -> Generator[Progress, None, None]:
        """Do the search, reporting before each task and while it waits."""
        start = estimated = monotonic()
        seconds_left = None
        with closing(self._workers):
            for progress in self._in_turn():
                if (now := monotonic()) - start >= self._time_limit:
                    return self._give_up("time ran out")
                if self._workers.is_disconnected:
                    return self._give_up("the connection to the Dask scheduler was lost")
                if now - estimated > _SECONDS_BETWEEN_ESTIMATES:
                    estimated, seconds_left = now, self._estimate(now - start)
                yield progress._replace(seconds_left=seconds_left)

    def verdicts(self) -> list[Verdict]:
        """What is known so far. A claim whose check was cut short is undecided."""
        return [
            state.undecided("interrupted") if state.verdict is None else state.verdict
            for state in self._states
        ]

    def _in_turn(self) -> Iterator[Progress]:
        """Run the walks by turns, so that one that waits for a worker holds up no other."""
        groups = map_reduce(self._states, ClaimState.group).values()
        walks = [(group, self._walk(group)) for group in groups]
        latest: dict[Iterator[Progress | None], Progress] = {}
        while walks := [pair for pair in walks if any(state.is_open for state in pair[0])]:
            has_moved = False
            for _, walk in walks:
                while progress := next(walk, None):
                    latest[walk], has_moved = progress, True
                    self._workers.poll(timeout=0)
                    yield progress
            if not has_moved and self._workers.is_busy:
                self._workers.poll(timeout=0.25)
                yield min((latest[walk] for _, walk in walks), key=lambda progress: progress.n)

    def _give_up(self, reason: str) -> None:
        for state in self._states:
            if state.is_open:
                state.verdict = state.undecided(reason)

    def _estimate(self, elapsed: float) -> float | None:
        """The seconds left. If they are many, this is also where the workers are called in."""
        left = [state for state in self._states if state.is_open]
        seconds = sum(state.seconds_left() or 0 for state in left)
        # With nothing timed yet, the time so far is the best guess.
        is_large = elapsed > _SECONDS_ALONE and (seconds or elapsed) > _SECONDS_WORTH_WORKERS
        can_divide = len(left) > 1 or any(state.has_tasks for state in left)
        if self._may_use_workers and is_large and can_divide:
            self._uses_workers |= self._workers.count > 1
        at_once = sum(state.seconds for state in self._states) / elapsed
        return seconds / max(1, at_once) or None
