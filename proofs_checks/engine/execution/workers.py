"""Executors: the user's own, or local processes that never outlive the search."""

import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager, suppress
from multiprocessing import current_process, resource_tracker
from operator import index
from threading import Thread, current_thread, main_thread
from time import sleep
from typing import TypeAlias, TypeVar

from proofs_checks.engine.claim_state import ClaimState
from proofs_checks.engine.evaluation import Tally
from proofs_checks.engine.execution.shipping import SOURCE_DIGEST, Payload, pack, perform_packed
from proofs_checks.engine.jobs import Job
from proofs_checks.engine.work import Work

T = TypeVar("T")
R = TypeVar("R")
Reply: TypeAlias = list[Tally | None] | Exception

MAX_JOBS = 1024
_MAX_LOSSES = 3
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""At Python's own pace, an eighth of a worker's time goes to looking for garbage."""
_MOST_ON_WINDOWS = 60
"""Windows cannot wait for more processes at once."""


class Workers:
    """Takes jobs for an executor. Without one, it starts `count` processes when first needed."""

    def __init__(self, count: int | None, executor: Executor | None) -> None:
        if count is not None and not 1 <= index(count) <= MAX_JOBS:
            raise ValueError(f"jobs must be from 1 to {MAX_JOBS}, not {count}")
        if executor is not None and not isinstance(executor, Executor):
            raise TypeError(
                f"executor takes a concurrent.futures.Executor, not {type(executor).__name__}; "
                "for Dask, pass client.get_executor(pure=False)"
            )
        self._count = count
        self._given = executor
        self._pool: Executor | None = None
        self._waiting: deque[Job] = deque()
        self._running: dict[Future[Reply], tuple[Job, list[ClaimState]]] = {}
        self._payloads: dict[ClaimState, Payload | None] = {}
        """None for a claim that has to run in the calling process."""

    @property
    def count(self) -> int:
        """How many local processes to use."""
        if self._count is None:
            from loky import cpu_count

            self._count = int(cpu_count())
        return min(self._count, _MOST_ON_WINDOWS) if sys.platform == "win32" else self._count

    @property
    def is_busy(self) -> bool:
        """Whether any job is yet to come back."""
        return bool(self._running or self._waiting)

    @property
    def is_disconnected(self) -> bool:
        """Whether a Dask executor has lost its scheduler, after which its futures never finish."""
        return getattr(getattr(self._given, "_client", None), "status", None) == "closed"

    def send(self, jobs: Sequence[Job]) -> None:
        """Take these jobs. One comes back without the results that only the caller can get."""
        if self._given is None and current_process().daemon:
            return  # A worker of a multiprocessing pool may start no process, so it does the work.
        for job in jobs:
            job.is_submitted = bool(self._payloads_for(job))
            if job.is_submitted:
                self._waiting.append(job)

    def poll(self, timeout: float) -> None:
        """Start what there is room for, and take in what is done, waiting so long for the first."""
        while self._waiting and self._has_room_for(self._waiting[0]):
            job = self._waiting.popleft()
            job.is_submitted = bool(sent := self._payloads_for(job))
            if sent:
                self._running[self._submit(list(sent.values()), job.work)] = job, list(sent)
        if not self._running:
            return
        done = finished(self._running, timeout)
        for future in list(self._running):
            if future in self._running and future in done:
                if future.cancelled() or future.exception():
                    self._recover(future)
                else:
                    self._receive(future.result(), *self._running.pop(future))

    def start(self, function: Callable[[T], R], items: Sequence[T]) -> list[Future[R]]:
        """Have the local processes call a function of partlab's own on each item, in order."""
        with _deferring_ctrl_c(), _blocking_sigint():
            return [self._local_pool().submit(function, item) for item in items]

    def close(self) -> None:
        """Give up on the jobs that are under way."""
        if not self._stop() and not self.is_disconnected:
            for future in self._running:
                future.cancel()
        self._running.clear()

    def _payloads_for(self, job: Job) -> dict[ClaimState, Payload]:
        for state in job.missing():
            if state not in self._payloads:
                self._payloads[state] = pack(state.subject)
        return {each: payload for each in job.missing() if (payload := self._payloads[each])}

    def _has_room_for(self, job: Job) -> bool:
        """A job that is suspected of ending workers runs alone, so that no other is blamed."""
        if not self._running:
            return True
        if job.losses > 1 or any(other.losses > 1 for other, _ in self._running.values()):
            return False
        # The size of a cluster is not known, and may change.
        return len(self._running) < (2 * self.count if self._given is None else MAX_JOBS)

    def _receive(self, reply: Reply, job: Job, sent: list[ClaimState]) -> None:
        if isinstance(reply, Exception):
            raise reply
        job.is_submitted = False
        for state, result in zip(sent, reply, strict=True):
            if result and not result.problem:
                job.keep([state], [result])
            else:
                # A worker may lack a file or a module. A problem counts if the caller has it too.
                self._payloads[state] = None

    def _recover(self, future: Future[Reply]) -> None:
        error = "cancelled" if future.cancelled() else type(future.exception()).__name__
        # Local processes stand or fall together.
        lost = list(self._running) if self._stop() else [future]
        for job, sent in map(self._running.pop, lost):
            job.losses += 1
            if job.losses < _MAX_LOSSES:
                self._waiting.appendleft(job)
            else:
                problem = f"a worker was lost {_MAX_LOSSES} times at n = {job.work.n} ({error})"
                job.keep(sent, [Tally(problem=problem)] * len(sent))
                job.is_submitted = False

    def _submit(self, payloads: list[Payload], work: Work) -> Future[Reply]:
        """If the executor is broken, the future has failed already."""
        try:
            if self._given is not None:
                return self._given.submit(perform_packed, payloads, work, SOURCE_DIGEST)
            with _deferring_ctrl_c(), _blocking_sigint():
                return self._local_pool().submit(perform_packed, payloads, work, None)
        except (RuntimeError, OSError) as error:
            failed: Future[Reply] = Future()
            failed.set_exception(error)
            return failed

    def _stop(self) -> bool:
        """End the local processes, and tell whether there were any. A later job starts new ones."""
        if self._pool is None:
            return False
        with _deferring_ctrl_c():
            self._pool.shutdown(wait=True, kill_workers=True)  # type: ignore[call-arg]
            self._pool = None
        return True

    def _local_pool(self) -> Executor:
        if self._pool is None:
            # Unlike multiprocessing, loky neither forks a threaded process nor reruns the script.
            from loky import ProcessPoolExecutor

            self._pool = ProcessPoolExecutor(self.count, initializer=_serve, initargs=[os.getpid()])
        return self._pool


def finished(futures: Collection[Future[R]], timeout: float) -> set[Future[R]]:
    """Those that are done, after waiting so long for the first."""
    with _deferring_ctrl_c():
        wait(futures, timeout, FIRST_COMPLETED)
        return {future for future in futures if future.done()}


@contextmanager
def _deferring_ctrl_c() -> Iterator[None]:
    """Raise KeyboardInterrupt only at the end. Within an executor it could leave a lock held."""
    is_default = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not is_default or current_thread() is not main_thread():
        yield
        return
    received: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if received:
            raise KeyboardInterrupt


@contextmanager
def _blocking_sigint() -> Iterator[None]:
    """A process that is started meanwhile inherits the block, and is safe while it imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Starting this later would lift the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a predicate prints must not end up among the results.
    os.dup2(2, 1)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    if sys.platform == "win32":
        # There getppid never changes, and in a virtual environment it names a launcher.
        import _winapi

        with suppress(OSError):  # The parent has gone already.
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
            _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
    else:
        while os.getppid() == parent:
            sleep(0.2)
    os._exit(1)
