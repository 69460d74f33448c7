"""What an implementation says on one case."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import inf, nan
from typing import Any, Literal, TypeAlias

from proofs_checks.vectors.cases import PairCase
from proofs_checks.vectors.settings import Setting

Trouble: TypeAlias = Literal[
    "exception", "exit", "crash", "hang", "out of memory", "missing", "not a number", "not run"
]
_NO_NUMBER = {
    "na",
    "nan",
    "null",
    "none",
    "nothing",
    "undefined",
    "n/a",
    "#n/a",
    "#div/0!",
    "#num!",
}


@dataclass(frozen=True)
class Answer:
    """A number, or what happened instead."""

    value: float = nan
    trouble: Trouble | None = None
    detail: str = ""

    def __str__(self) -> str:
        if self.trouble is None:
            return repr(self.value)
        return f"{self.trouble} ({self.detail})" if self.detail else self.trouble


class Subject:
    """An implementation under audit."""

    name: str
    takes_new_cases = True
    takes_tables = False

    def takes(self, case: PairCase, setting: Setting) -> bool:
        """Whether this case can be put to it."""
        return case.label_type == "integer" if self.takes_tables else case.is_expandable

    def answers(
        self, cases: Iterable[PairCase], setting: Setting
    ) -> Iterator[tuple[PairCase, Answer]]:
        """Each case with its answer, as soon as that is known."""
        raise NotImplementedError

    def close(self) -> None:
        """End any process that it has started."""


def answer_of(value: object) -> Answer:
    """A value as programs write it: a number, or text in decimal, in hex or as a fraction.

    >>> [str(answer_of(value)) for value in (0.5, "-1/2", "0x1.8p+0", "NA", "", [1])]
    ['0.5', '-0.5', '1.5', 'nan', 'missing', 'not a number ([1])']
    """
    text = str(value).strip().lower().replace("−", "-")
    if not text:
        return Answer(trouble="missing")
    if text in _NO_NUMBER:
        return Answer()
    try:
        if "/" in text:
            return Answer(float(Fraction(text)))
        return Answer(float.fromhex(text) if "0x" in text else float(text))
    except OverflowError:
        return Answer(-inf if text.startswith("-") else inf)
    except (ValueError, ZeroDivisionError):
        return Answer(trouble="not a number", detail=str(value)[:80])


def answer_in(record: dict[str, Any], key: str = "value") -> Answer:
    """The answer in a record that has a value or an error."""
    if record.get("error"):
        return Answer(trouble="exception", detail=str(record["error"])[:300])
    return answer_of(record.get(key, ""))
