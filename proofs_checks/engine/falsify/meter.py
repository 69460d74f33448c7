"""The effort of a search, counted in steps so that it repeats."""

import gc
import sys
from collections.abc import Callable
from math import inf
from time import thread_time
from traceback import walk_stack
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

STEPS_PER_EFFORT = 10**6
"""A step is about a microsecond."""
_STEPS_OF_AN_EVENT = 1.25
_SHARE_OF_ONE_CASE = 0.1
_SECONDS_OF_ONE_CASE = _SECONDS_OF_GRACE = 0.2
_SLOWEST_MACHINE = 4


class TooSlow(BaseException):
    """One case took too much. No `except Exception` in a predicate can swallow this."""


class Meter:
    """Each case is charged a price that follows from its size alone.

    Code of unknown cost, such as a predicate that walks the whole lattice, may take far more. So
    its calls and lines are counted too, and a case that runs away is stopped. Even that count is
    blind to compiled code, as in `list(permutations(range(n)))`. The clock is the last guard, and
    never comes into play otherwise.
    """

    def __init__(self, effort: float) -> None:
        self.budget = effort * STEPS_PER_EFFORT
        self.charged = 0
        self._events = 0
        self._seconds = -_SECONDS_OF_GRACE

    @property
    def spent(self) -> float:
        """The steps taken so far."""
        counted = max(self.charged, self._events * _STEPS_OF_AN_EVENT)
        return counted + max(0, self._seconds * STEPS_PER_EFFORT - _SLOWEST_MACHINE * counted)

    def run(self, work: Callable[[], T], file: str = "") -> T:
        """Do work of unknown cost. Its calls count, and so do its lines in this file."""
        if self.budget == inf:
            return work()
        events, most = 0, max(self.budget * _SHARE_OF_ONE_CASE, 20_000)

        def count(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal events, most
            events += "watching" not in frame.f_code.co_filename
            if events > most:
                # A module that was stopped halfway would stay broken.
                if not any("importlib" in each.f_code.co_filename for each, _ in walk_stack(frame)):
                    raise TooSlow
                most += 20_000
            return count if frame.f_code.co_filename == file else None

        tracer, collects, modules = sys.gettrace(), gc.isenabled(), len(sys.modules)
        gc.disable()  # A collection is no part of this case's time.
        start = thread_time()
        sys.settrace(count)
        try:
            result = work()
        finally:
            sys.settrace(tracer)
            seconds = thread_time() - start
            if collects:
                gc.enable()
            if len(sys.modules) > modules:  # An import is paid for only once.
                events, seconds = 0, 0
            self._events += events
            self._seconds += seconds
        if seconds > _SECONDS_OF_ONE_CASE + _SLOWEST_MACHINE * events / STEPS_PER_EFFORT:
            raise TooSlow
        return result
