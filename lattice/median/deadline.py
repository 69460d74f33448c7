"""When a search has to stop."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from time import monotonic

DEFAULT_SECONDS = 30
ALWAYS_EXACT_ITEMS = 10


class OutOfTime(Exception):
    """A step that has no partial result was cut short."""


@dataclass(frozen=True)
class Deadline:
    """A moment on the monotonic clock, which `stop` can bring forward to now."""

    end: float
    stop: Callable[[], bool] | None = None

    @property
    def seconds_left(self) -> float:
        return 0 if self.stop and self.stop() else max(0, self.end - monotonic())

    @property
    def passed(self) -> bool:
        return self.seconds_left == 0

    def check(self) -> None:
        """Raise OutOfTime if the moment has passed."""
        if self.passed:
            raise OutOfTime

    def share(self, fraction: float) -> "Deadline":
        """An earlier deadline, after this fraction of the time that is left."""
        return replace(self, end=monotonic() + fraction * self.seconds_left)


NEVER = Deadline(inf)


def deadline_for(
    items: int, started: float, seconds: float | None, stop: Callable[[], bool] | None
) -> Deadline:
    """What a user allows, from the moment of the call. Once `stop` has been true, it has passed."""
    if seconds is None:
        seconds = inf if items <= ALWAYS_EXACT_ITEMS else DEFAULT_SECONDS
    if not seconds >= 0:
        raise ValueError(f"the time limit is a number of seconds from 0 up, not {seconds}")
    has_stopped = False

    def stop_for_good() -> bool:
        nonlocal has_stopped
        has_stopped = has_stopped or bool(stop and stop())
        return has_stopped

    return Deadline(started + float(seconds), stop and stop_for_good)
