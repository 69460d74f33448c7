"""An answer beside the reference value, and failures of one cause."""

from collections.abc import Callable, Collection, Generator, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from math import inf, isfinite, isnan, ulp
from typing import Any

import numpy as np

from proofs_checks.vectors.auditing.answers import Answer, Subject
from proofs_checks.vectors.cases import PairCase
from proofs_checks.vectors.references import Reference, reference
from proofs_checks.vectors.settings import Setting

PASS, WRONG, NAN, CONVENTION, REFUSAL = "pass", "wrong value", "NaN", "convention", "refusal"
MIXED_TYPES, LOST_DIGITS = "mixed label types", "lost digits"
CAVEATS = {
    MIXED_TYPES: "The answer is right once the labels have one type, as after numpy.asarray.",
    LOST_DIGITS: "The error is small, but the textbook formula keeps more digits of this value.",
}


def as_one_type(labels: list[Any]) -> list[Any]:
    """The labels as an array holds them.

    >>> as_one_type([1, "1"])
    ['1', '1']
    """
    converted: list[Any] = np.asarray(labels).tolist()
    return converted


@dataclass(frozen=True, eq=False)
class Outcome:
    """How one case went."""

    case: PairCase
    setting: Setting
    expected: Reference
    answer: Answer
    tolerance: float
    excused: Collection[str] = ()
    """The caveats that fail nothing."""

    @cached_property
    def error(self) -> float:
        """The distance from the nearest double; infinite if either number is lacking."""
        if self.expected.double is None or not isfinite(self.answer.value):
            return inf
        return abs(self.answer.value - self.expected.double)

    @property
    def ulps(self) -> float:
        """The error in units in the last place of the true value, or of 1 if that is 0."""
        return self.error / ulp(self.expected.double or 1.0)

    @cached_property
    def symptom(self) -> str:
        """PASS, CONVENTION, REFUSAL or a caveat, which fail nothing, or what went wrong."""
        trouble, status = self.answer.trouble, self.expected.status
        if trouble in ("hang", "out of memory", "crash", "not run"):
            return trouble
        if status == "undefined":
            return CONVENTION if trouble is None and not isnan(self.answer.value) else PASS
        if self.error <= self.tolerance:
            return PASS
        if status == "convention":
            return CONVENTION
        if trouble in ("exception", "exit") and self.case.label_type != "integer":
            return REFUSAL
        if LOST_DIGITS in self.excused and self.error <= (self.expected.usual_tolerance or 0):
            return LOST_DIGITS
        if MIXED_TYPES in self.excused and self._fits_labels_of_one_type():
            return MIXED_TYPES
        return trouble or (NAN if isnan(self.answer.value) else WRONG)

    def _fits_labels_of_one_type(self) -> bool:
        if not self.case.mixes_types:
            return False
        converted = self.case.with_labels(*map(as_one_type, self.case.lists()))
        found = reference(converted, self.setting)
        return found.double is not None and abs(found.double - self.answer.value) <= self.tolerance

    @property
    def has_failed(self) -> bool:
        """Whether it counts against the implementation."""
        return self.symptom not in (PASS, CONVENTION, REFUSAL, *CAVEATS)

    @property
    def order(self) -> tuple[int, bool]:
        """A key that puts the smallest first."""
        return self.case.n, self.symptom == "not run"


@dataclass
class Finding:
    """A cause, and the failures that it explains. The first of them is its witness."""

    kind: str
    explanation: str
    shows: Callable[[Outcome], bool] = field(repr=False)
    """Whether a failure demonstrates this very cause, as a witness must."""
    also_explains: Callable[[Outcome], bool] = field(default=lambda _: False, repr=False)
    """Whether a failure follows from the cause, though nobody could tell from it alone."""
    arguments: str = ""
    """What to pass to the command if the difference is meant."""
    failures: list[Outcome] = field(default_factory=list)
    is_waived: bool = False


@dataclass(frozen=True)
class Examiner:
    """Puts cases to one implementation of one setting."""

    subject: Subject
    setting: Setting
    tolerance: float | None = None
    """The user's own, relative to values above 1 and absolute below."""
    strict: bool = False

    def examine(self, cases: Iterable[PairCase]) -> Generator[Outcome, None, None]:
        """The outcome of each case that it can take and that has a reference in doubles."""
        known: dict[PairCase, Reference] = {}

        def can_judge(case: PairCase) -> bool:
            found = known[case] = reference(case, self.setting)
            return found.double is not None or found.status == "undefined"

        taken = (c for c in cases if self.subject.takes(c, self.setting) and can_judge(c))
        excused = set() if self.strict else set(CAVEATS)
        if self.tolerance is not None:
            excused.discard(LOST_DIGITS)
        for case, answer in self.subject.answers(taken, self.setting):
            expected = known[case]
            allowed = expected.tolerance or 0.0
            if self.tolerance is not None:
                allowed = self.tolerance * max(1.0, abs(expected.double or 0.0))
            yield Outcome(case, self.setting, expected, answer, allowed, excused)
