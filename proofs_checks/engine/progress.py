"""How far a search has come, and how long it may still take."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from exact.progress import progress_display

_MAX_SIZES_OF_GROWTH = 30
_SECONDS_QUIET = 15


class Progress(NamedTuple):
    """How many of the tasks of size n are done, and the time left for the whole search."""

    n: int
    done: int
    tasks: int
    seconds_left: float | None = None
    claims: tuple[str, ...] = ()
    """The ids of the claims that are being checked."""
    stage: str = ""
    """What is being done, if it is not the cases of size n."""

    def __str__(self) -> str:
        text = self.stage or f"n = {self.n}"
        if self.claims:
            others = f" and {len(self.claims) - 1:,} more" if self.claims[1:] else ""
            text = f"{self.claims[0]}{others}: {text}"
        if self.seconds_left is None:
            return text
        return f"{text}, about {duration_text(self.seconds_left)} left"


@contextmanager
def reporting(
    is_wanted: bool = True, quiet_seconds: float | None = None
) -> Iterator[Callable[[Progress], None]]:
    """A function that shows a search's progress, by default only once it has proved to be long."""
    with progress_display(quiet_seconds or _SECONDS_QUIET) as show:

        def report(progress: Progress) -> None:
            if is_wanted:
                show(progress, progress.done, progress.tasks, progress.seconds_left)

        yield report


@dataclass
class Timing:
    """The cases of one size so far, and the time for those that did not come from a checkpoint."""

    cases: int = 0
    timed_cases: int = 0
    seconds: float = 0


def seconds_left(timings: Sequence[Timing], further_sizes: int) -> float | None:
    """The time for the rest of the last of three sizes, and for so many more, at their growth.

    >>> seconds_left([Timing(16, 16, 8), Timing(64, 64, 32), Timing(56, 56, 28)], further_sizes=1)
    612.0
    """
    before, last, current = timings
    if not (timed := last.timed_cases + current.timed_cases):
        return None
    growth = max(1, last.cases / before.cases) if before.cases else 1
    expected, growing = (
        max(last.cases * growth, current.cases),
        min(further_sizes, _MAX_SIZES_OF_GROWTH),
    )
    sizes = sum(growth**k for k in range(growing + 1)) + (further_sizes - growing) * growth**growing
    return (sizes * expected - current.cases) * (last.seconds + current.seconds) / timed


def duration_text(seconds: float) -> str:
    """A time, as roughly as an estimate deserves.

    >>> duration_text(42.3), duration_text(500), duration_text(10**4)
    ('42 s', '8 min', '3 h')
    """
    for unit, length in ("days", 86400), ("h", 3600), ("min", 60):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"
