"""What one case may cost, where that is not known beforehand."""

import ctypes
import gc
import sys
from collections.abc import Callable
from math import inf
from threading import Event, Lock, Thread, get_ident
from time import process_time
from traceback import walk_stack
from typing import TypeVar

from exact.budget import STEPS_PER_EFFORT, Budget, at_most
from proofs_checks.engine.watching.watch import OutOfSteps

T = TypeVar("T")

_SHARE_OF_ONE_CASE, _LEAST_OF_ONE_CASE = 0.1, 20_000
_UNCOUNTED_SHARE = 0.02
_GRACE = 200_000
_SLOWEST_MACHINE = 3
_SECONDS_BETWEEN_CHECKS = 0.05


class Meter:
    """A case is charged a price by its size, its own loops, and the budgets of what it calls.

    Those are steps, so a search repeats. They miss the work inside a library, and for that the
    clock is the last guard: time far beyond the steps is charged too. Within `with meter`, a
    second thread interrupts a case that runs away, as Ctrl-C would.
    """

    def __init__(self, effort: float) -> None:
        self.steps = effort * STEPS_PER_EFFORT
        self.most = max(_SHARE_OF_ONE_CASE * self.steps, _LEAST_OF_ONE_CASE)
        """The steps of one case."""
        self._spare: float = _GRACE
        """The time, in steps, that may still pass without a charge."""
        self._deadline, self._lock, self._is_over = inf, Lock(), Event()

    def __enter__(self) -> None:
        self._is_over.clear()
        self._guard = Thread(target=self._interrupt, args=[get_ident()], daemon=True)
        self._guard.start()

    def __exit__(self, *_: object) -> None:
        self._is_over.set()
        self._guard.join()

    def run(self, work: Callable[[Budget], T]) -> tuple[T | None, bool]:
        """The result of work that records its steps, unless it was stopped, and if it was slow."""
        result, modules, collects = None, len(sys.modules), gc.isenabled()
        self._is_stopped = False
        with at_most(self.most) as budget:
            start = process_time()
            try:
                try:
                    gc.disable()  # A collection is no part of this case's time.
                    self._deadline = start + (_GRACE + self.most) / STEPS_PER_EFFORT
                    result = work(budget)
                finally:
                    self._disarm()
            except OutOfSteps:
                self._is_stopped = True
            finally:
                if collects:
                    gc.enable()
                # An import is paid for only once.
                seconds = 0 if len(sys.modules) > modules else process_time() - start
                uncounted = seconds * STEPS_PER_EFFORT - _SLOWEST_MACHINE * budget.spent
                budget.record(max(0, uncounted - self._spare))
                self._spare = max(0, self._spare - uncounted)
        # The claim may have caught what should have stopped it.
        if budget.is_exhausted or self._is_stopped:
            return None, True
        return result, uncounted > max(_GRACE, _UNCOUNTED_SHARE * self.steps)

    def _disarm(self) -> None:
        with self._lock:
            self._deadline = inf
        process_time()  # An interruption that is on its way arrives at the next call.

    def _interrupt(self, thread: int) -> None:
        while not self._is_over.wait(_SECONDS_BETWEEN_CHECKS):
            with self._lock:
                if process_time() > self._deadline and not _is_importing(thread):
                    self._deadline, self._is_stopped = inf, True
                    stop = ctypes.c_ulong(thread), ctypes.py_object(OutOfSteps)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(*stop)


def _is_importing(thread: int) -> bool:
    """A module that was stopped halfway would stay broken."""
    frames = walk_stack(sys._current_frames()[thread])
    return any("<frozen importlib" in frame.f_code.co_filename for frame, _ in frames)
