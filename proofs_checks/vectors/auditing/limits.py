"""How much time and memory an implementation is given.

On Linux, waits for a processor do not count, up to nine tenths of the time. Hangs halve the limit
down to a sixteenth, and a process that is starting gets longer. An audit gives up after three
hangs, fatal signals or memory overruns that cost 4 s at one N, up to N = 1,000; with no answer at
all yet, after 30 s of them or 30 exits. Shrinking starts no trial after 3 s for each measure.

Memory is read 20 times a second and new children are found twice a second, so a program can pass
the limit for a moment. Memory that children share counts once for each, and that of a container or
server is not seen. A case is blamed only if it passes the limit in a fresh process, or if the
program itself fails to allocate.
"""

from collections import defaultdict
from collections.abc import Callable

from proofs_checks.vectors.auditing.answers import Answer
from proofs_checks.vectors.cases import MAX_LISTED, PairCase

SECONDS_FOR_SMALL = 4.0
SECONDS_FOR_LARGE = 20.0
GIGABYTES = 2.0
_MOST_HALVINGS = 4
# Up to here many cases share a size, and would each be lost in the same way.
_CROWDED_UP_TO_N = 1000
_LOSSES_AT_ONE_SIZE = 3
_SECONDS_LOST_AT_ONE_SIZE = 4.0
_SECONDS_LOST_WITH_NO_ANSWER = 30.0
_EXITS_WITH_NO_ANSWER = 30

NOT_RUN = Answer(trouble="not run", detail="too much time went on hangs and crashes")


class Limits:
    """Unless the user has set a time limit, it shrinks with each hang, to keep audits short.

    >>> limits, case = Limits(), PairCase("x/y", labels=([0], [0]))
    >>> limits.note(case, Answer(trouble="hang"), 4.0)
    >>> limits.seconds(case)
    2.0
    """

    def __init__(self, timeout: float | None = None, gigabytes: float = GIGABYTES) -> None:
        if timeout is not None and not 0 < timeout <= 10**6:
            raise ValueError(f"the timeout is a positive number of seconds to 10^6, not {timeout}")
        if not gigabytes > 0:
            raise ValueError(f"the memory limit is a positive number of GB, not {gigabytes}")
        self.gigabytes = gigabytes
        self.on_wait: Callable[[PairCase], None] = lambda _: None
        """Called again and again while the answer to a case is awaited."""
        self._timeout = timeout
        self._hangs = self._exits = 0
        self._lost: dict[int, list[float]] = defaultdict(list)
        self._has_answered = False
        self._quickest_start: float | None = None

    def seconds(self, case: PairCase, *, starting: bool = False) -> float:
        """Seconds for one answer. A process that is starting may have to compile first."""
        small = self._timeout or SECONDS_FOR_SMALL
        seconds = self._timeout or (small if case.n <= MAX_LISTED else SECONDS_FOR_LARGE)
        if self._timeout is None:
            seconds /= 2 ** min(self._hangs, _MOST_HALVINGS)
        if starting:
            seconds += 3 * (self._quickest_start or max(small, 1))
        return seconds

    def note_start(self, seconds: float) -> None:
        """Remember how long a new process took to give its first answer."""
        self._quickest_start = min(seconds, self._quickest_start or seconds)

    def note(self, case: PairCase, answer: Answer, seconds: float) -> None:
        """Remember how a case went."""
        self._hangs += answer.trouble == "hang"
        if answer.trouble in ("hang", "crash", "out of memory"):
            self._lost[case.n].append(seconds)
        elif answer.trouble == "exit":
            # Sound programs exit on 0/0, of which there are many at each size.
            self._exits += 1
        else:
            self._has_answered = True

    def has_run_out(self, case: PairCase) -> bool:
        """Whether cases like this one have cost too much to try another."""
        lost = self._lost[case.n] if case.n <= _CROWDED_UP_TO_N else []
        if len(lost) >= _LOSSES_AT_ONE_SIZE and sum(lost) > _SECONDS_LOST_AT_ONE_SIZE:
            return True
        if self._has_answered:
            return False
        losses = [seconds for at_size in self._lost.values() for seconds in at_size]
        return self._exits >= _EXITS_WITH_NO_ANSWER or sum(losses) > _SECONDS_LOST_WITH_NO_ANSWER
