"""A line of a printed proof: words and terms, and where what it asserts is true."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from exact.terms import Term
from proofs_checks.certificates.checker.algebra import Rational
from proofs_checks.certificates.checker.language import parse
from proofs_checks.certificates.wording.notation import text_of

Part: TypeAlias = str | Term
Summands: TypeAlias = Sequence[tuple[Rational, Sequence[Term]]]
"""A sum of multiples of products."""

_LEAST_SAVED = 100


@dataclass(frozen=True)
class Line:
    """Words and terms. Its conditions are true wherever all that is `given` is."""

    parts: tuple[Part, ...]
    given: tuple[Term, ...] | None = None
    """None if the line only mentions its conditions."""
    depth: int = 0
    member: Term | None = None
    """The sum of which one term is at hand."""
    witnesses: Mapping[Term, Term] = field(default_factory=dict)
    """The partitions that the proof has brought in, each with what it is taken from."""
    meanings: Mapping[Term, Term] = field(default_factory=dict, repr=False)
    """What its letters stand for, but for those that a line has `described`."""
    described: tuple[Term, Summands] | None = field(default=None, repr=False)
    """A name, and its expansion, which is not printed."""
    in_words: Term | None = None
    """A condition that the words assert."""
    given_for_equations: tuple[Term, ...] | None = None
    """Less than is `given`, where that is on its way to a contradiction."""

    @property
    def is_note(self) -> bool:
        """Whether it explains a letter of the line before."""
        return self.parts[0] == "Here "

    @cached_property
    def text(self) -> str:
        """The line as plain text."""
        return "  " * self.depth + "".join(
            x if isinstance(x, str) else text_of(x) for x in self.parts
        )


def indented(lines: Iterable[Line]) -> list[Line]:
    """The lines, one level deeper."""
    return [replace(line, depth=line.depth + 1) for line in lines]


def listed(items: Iterable[Part], last: str = " and ") -> list[Part]:
    """The parts of "x, y and z"."""
    parts = [part for item in items for part in (", ", item)][1:]
    return [*parts[:-2], last, parts[-1]] if parts[1:] else parts


def phrase(words: str, **terms: Term) -> tuple[Part, ...]:
    """Words with formulas between backticks: each a name of these terms, or the checker's text."""
    pieces = enumerate(words.split("`"))
    return tuple(terms.get(x) or parse(x) if place % 2 else x for place, x in pieces if x)


def length(lines: Iterable[Line]) -> int:
    """The number of characters that are printed."""
    return sum(len(line.text) + 1 for line in lines)


def shortened(lines: Sequence[Line], room: int) -> list[Line]:
    """A proof that leaves to its certificate the end of a case, or several, until it fits."""
    kept = list(lines)
    while (excess := length(kept) - room) > 0:
        cuts = [
            _cut(kept, j, excess) for j in range(1, len(kept)) if kept[j].depth > kept[j - 1].depth
        ]
        cuts = [cut for cut in cuts if cut.saved > _LEAST_SAVED] or [_cut(kept, 0, excess)]
        # A small case goes before the end of a large one, which is where the idea is.
        cut = min(cuts, key=lambda cut: cut.whole)
        if cut.saved <= 0:
            break
        kept[cut.start : cut.end] = [cut.note]
    return kept


class _Cut(NamedTuple):
    start: int
    end: int
    note: Line
    saved: int
    whole: int
    """The length of the case."""


def _cut(lines: list[Line], first: int, excess: int) -> _Cut:
    """The shortest end of the case from this line on that saves enough, or else all of it."""
    depth = lines[first].depth
    end = first + len(list(takewhile(lambda line: line.depth >= depth, lines[first:])))
    note = Line(("The certificate has the rest of this part.",), depth=depth)
    starts = [j for j in range(first, end) if lines[j].depth == depth and not lines[j].is_note]
    enough = (j for j in starts if length(lines[j:end]) - length([note]) >= excess)
    start = max(enough, default=first)
    return _Cut(
        start, end, note, length(lines[start:end]) - length([note]), length(lines[first:end])
    )
