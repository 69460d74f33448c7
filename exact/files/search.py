"""List the readings that fit. Answer if they agree, and else show each, since each was tried."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from exact.files.gathering import Clusterings, Files
from exact.files.reading import FITS, LAST_RESORT, Fork, Option, Reading

MAX_SHOWN = 12
MAX_TRIED = 300


class Question(ValueError):
    """Files can be read in several ways, or only if the caller agrees to something.

    Attributes:
        causes: What is unclear, and where.
        choices: For each reading that works, the case in which it is right, and the keyword
            arguments that give it.

    >>> print(Question(["a, line 1: unclear"], [("it is a header", {"header": True})]))
    a, line 1: unclear
    If it is a header, pass header=True
    """

    def __init__(self, causes: Sequence[str], choices: Sequence[tuple[str, dict[str, Any]]]):
        super().__init__(causes, choices)
        self.causes, self.choices = causes, choices

    def __str__(self) -> str:
        lines = list(self.causes)
        for case, keywords in self.choices:
            arguments = ", ".join(f"{name}={value!r}" for name, value in keywords.items())
            lines.append(f"If {case}, pass {arguments}")
        return "\n".join(lines)


@dataclass(frozen=True)
class _Path:
    """A reading, with the cause of each fork on the way to it and the option that was taken."""

    reading: Reading
    steps: tuple[tuple[str, Option], ...] = ()

    @property
    def rank(self) -> int:
        return max((option.rank for _, option in self.steps), default=FITS)

    @property
    def requests(self) -> int:
        return sum(option.rank > FITS for _, option in self.steps)

    @property
    def case(self) -> str:
        return ", and ".join(dict.fromkeys(option.case for cause, option in self.steps if cause))

    def taking(self, cause: str, option: Option) -> "_Path":
        reading = reduce(lambda r, change: r.changed(*change), option.changes.items(), self.reading)
        return _Path(reading, (*self.steps, (cause, option)))


def read(
    reading: Reading, keywords: Callable[[Reading], dict[str, Any]], lacks: Collection[str] = ()
) -> Clusterings:
    """The one answer, or a Question with the `keywords` of each. The caller `lacks` options."""
    files, waiting, tried = Files(), [_Path(reading)], set[str]()
    answers: list[tuple[_Path, Clusterings]] = []
    refusals: list[ValueError] = []
    while waiting and len(answers) < MAX_SHOWN and len(tried) < MAX_TRIED:
        waiting.sort(key=lambda path: (path.rank, path.requests))
        path = waiting.pop(0)
        if path.rank == LAST_RESORT and answers and answers[0][0].rank < LAST_RESORT:
            waiting.clear()
        elif repr(path.reading) not in tried:
            tried.add(repr(path.reading))
            try:
                found = files.clusterings(path.reading)
                if all(found.labels != other.labels for _, other in answers):
                    answers.append((path, found))
            except ValueError as error:
                options = error.options if isinstance(error, Fork) else ()
                usable = [option for option in options if set(option.changes).isdisjoint(lacks)]
                # What fits is followed to its end first. The rest wait their turn.
                waiting[:0] = [path.taking(str(error), o) for o in usable if o.rank == FITS]
                waiting += [path.taking(str(error), o) for o in usable if o.rank > FITS]
                if all(option.rank > FITS for option in usable):
                    refusals.append(ValueError(str(error)) if isinstance(error, Fork) else error)
    if not answers:
        raise refusals[0] if refusals else ValueError("the files can be read in too many ways")
    path, found = answers[0]
    if len(answers) == 1 and path.rank == FITS and not waiting:
        notes = [f"{cause}; it fits only if {option.case}" for cause, option in path.steps if cause]
        return replace(found, notes=(*notes, *found.notes))
    causes = list(dict.fromkeys(cause for cause, _ in path.steps if cause))
    raise Question(causes, [(path.case, keywords(path.reading)) for path, _ in answers])
