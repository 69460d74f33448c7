"""One case of a proof as it is told: what is known, and which parts of the claim that settles."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any, Self, cast

from exact.terms import MAXIMA, SUMS, ZERO, Rewriting, Term, negative, walk
from proofs_checks.certificates.checker.algebra import Polynomial, Product
from proofs_checks.certificates.checker.knowledge import COMPARISONS, NoValue, Undecided
from proofs_checks.certificates.checker.language import InvalidCertificate, parse
from proofs_checks.certificates.checker.meaning import GAPS, Case
from proofs_checks.certificates.checker.steps import Task, opposite
from proofs_checks.certificates.wording.formulas import (
    LONGEST_FORMULA,
    Formulas,
    collected,
    is_closed,
)
from proofs_checks.certificates.wording.lines import Line, Part, listed
from proofs_checks.certificates.wording.notation import text_of

UNSETTLED = InvalidCertificate, NoValue, Undecided
LONGEST_REPEATED = 70
_SHARED = parse("pairs(fixed & shuffled)")


class Scene(ABC):
    """One case of a proof, and what has been said in it.

    `claim` is the goal as the reader has it, which `expanded` turns into the checker's terms, and
    `premises` are what it may assume, each with the words that cite it.
    """

    def __init__(
        self,
        task: Task,
        claim: Term,
        premises: Sequence[tuple[str, Term]],
        formulas: Formulas,
        expanded: Callable[[Term], Term],
    ) -> None:
        self.claim, self.premises = claim, premises
        self.formulas, self.expanded = formulas, expanded
        self.case, self.goal = task
        self.given: tuple[Term, ...] = ()
        self.lines: list[Line] = []
        self._shown: frozenset[Term] = frozenset()
        """The comparisons of the claim that have been settled."""
        self._subject = "the {} side less the {}"
        """What a long difference is called, if anything."""
        self._degenerate: list[Term] = []
        """The cases that the last line sets aside."""

    @property
    def case(self) -> Case:
        """What the checker knows here."""
        return cast(Case, self.formulas.case)

    @case.setter
    def case(self, case: Case) -> None:
        self.formulas.case = case

    @abstractmethod
    def told(self, steps: Sequence[Any]) -> list[Line]:
        """The lines for these steps."""

    def _say(self, *parts: Part, **fields: Any) -> None:
        """Add a line, which asserts its conditions in this case, and any notes on its names."""
        formulas, case = self.formulas, self.case
        said = [Line(formulas.abbreviated(parts), in_words=fields.pop("in_words", None))]
        while formulas.notes:
            note = formulas.notes.pop(0)
            is_definition = note.described is None
            parts = note.parts if is_definition else formulas.abbreviated(note.parts)
            said.append(replace(note, parts=parts))
        fields = {"given": self.given, "member": case.member, "witnesses": case.witnesses} | fields
        self.lines += [replace(line, meanings=formulas.meanings, **fields) for line in said]
        self._degenerate = []

    def _assume(self, condition: Term) -> None:
        self.case, self.given = self.case.assuming(condition), (*self.given, condition)

    def _inner(self, condition: Term | None = None) -> Self:
        inner = copy(self)
        inner.formulas, inner.lines, inner._degenerate = self.formulas.copy(), [], []
        if condition is not None:
            inner._assume(condition)
        return inner

    def _truth(self, condition: Term) -> bool | None:
        if condition.op == "or" and any(map(self._truth, condition.args)):
            return True  # The checker must settle the earlier parts, and a reader need not.
        with suppress(*UNSETTLED):
            return self.case.truth(self.expanded(condition))
        return None

    def _difference(self, comparison: Term) -> Product:
        left, right = map(self.expanded, comparison.args)
        return self.case(Term("add", left, negative(right)))

    def _words_for(self, condition: Term) -> Term:
        if condition.op not in COMPARISONS:
            return condition
        self._introduce(self._difference(condition).expanded)
        return self.formulas.condition(condition.op, self._difference(condition))

    def _comparisons(self, claim: Term) -> Iterator[Term]:
        """Those that are met when the claim is read, as far as the first that is still open."""
        if claim.op in (*COMPARISONS, *GAPS):
            yield claim
        elif claim.op == "if":
            yield from self._comparisons(test := claim.args[0])
            if (truth := self._truth(test)) is not None:
                yield from self._comparisons(claim.args[1 if truth else 2])
        elif claim.op in ("and", "or", "not"):
            true = [x for x in claim.args if claim.op == "or" and self._truth(x)]
            for part in true or claim.args:
                yield from self._comparisons(part)
                if self._truth(part) is not (claim.op == "and"):
                    break

    def _settle(self) -> None:
        """Show each comparison of the claim that has now been decided."""
        if self.case.is_absurd or any(self._truth(x) is False for _, x in self.premises):
            return
        for comparison in self._comparisons(self.claim):
            if comparison not in self._shown and (truth := self._truth(comparison)) is not None:
                self._shown |= {comparison, opposite(comparison)}
                self._show(comparison if truth else opposite(comparison))

    def _show(self, truth: Term) -> None:
        if truth.op not in COMPARISONS:
            if truth not in self.given:
                self._say(self._then(), truth, ".")
            return
        gap = as_gap(truth)
        if not (value := self._difference(gap)).scale:
            self._identity(*truth.args)
            return
        if gap.op == "ne" and len(signs := self.case.signs(value)) == 1:
            gap = Term("gt" if 1 in signs else "lt", *gap.args)
        chain = [gap.args[0], self.formulas.value(value, LONGEST_FORMULA)]
        if truth is self.claim and self._subject and len(text_of(chain[0])) > LONGEST_REPEATED:
            sides = ("right", "left") if truth.op[0] == "l" else ("left", "right")
            start = f"{'then ' * bool(self.lines)}{self._subject.format(*sides)} is ".capitalize()
            self._say(start, chained(chain[1:], gap.op), ".", in_words=chained(chain))
        elif value.powers or any(x.op == "apply" for x in walk(gap)):
            self._say(self._then(), chained(chain, gap.op), ".")

    def _then(self) -> str:
        return "Then " if self.lines else "We have "

    def _identity(self, *sides: Term) -> None:
        """Each side, with its measures and sums written out, comes to the same."""
        if sides[0] is not sides[1] and not collected(Term("add", sides[0], negative(sides[1]))):
            self._say(self._then(), Term("eq", *sides), ", term by term.")
            return
        common, chains = self.formulas.value(self.case(self.expanded(sides[0]))), []
        for side in sides:
            values = Rewriting()
            for part in walk(side):
                if part.op in ("apply", "distance", "mean", *SUMS, *MAXIMA):
                    with suppress(*UNSETTLED):
                        values.results[part] = self.formulas.value(self.case(self.expanded(part)))
            is_short = len(text_of(values(side))) <= LONGEST_FORMULA
            chains.append([side, *[values(side)] * is_short])
        if (chain := chained([*chains[0], common, *reversed(chains[1])])).args:
            means = [x for x in walk(self.expanded(Term("add", *sides))) if x.op == "mean"]
            shared = (
                Term("mean", *x.args[:2], _SHARED)
                for x in means
                if _SHARED in walk(x) and is_closed(x)
            )
            known = [Term("eq", x, self.formulas.value(self.case(x))) for x in {*shared} - {*sides}]
            self._say(self._then(), chain, *[", as "] * bool(known), *listed(sorted(known)), ".")

    def _introduce(self, polynomial: Polynomial) -> None:
        """Name a long polynomial by the comparison of which it is a part."""
        if self.formulas.is_long(polynomial) and (comparison := self._asking(polynomial)):
            gap = as_gap(comparison)
            written = self.formulas.value(self._difference(gap))
            self._say("Write ", Term("eq", gap.args[0], written), ".")

    def _asking(self, polynomial: Polynomial) -> Term | None:
        """The open comparison of the claim, if the polynomial is a factor of its difference."""
        for x in self._comparisons(self.claim):
            with suppress(*UNSETTLED):
                is_open = x.op in COMPARISONS and x not in self._shown
                if is_open and _has_factor(self._difference(x), polynomial):
                    return x
        return None


def as_gap(comparison: Term) -> Term:
    """The comparison as one of a difference with 0, with the greater side first."""
    if comparison.op not in COMPARISONS:
        return comparison
    op, (left, right) = comparison.op, comparison.args
    if op in ("lt", "le"):
        op, left, right = op.replace("l", "g"), right, left
    first = left.args if left.op == "add" else [left]
    return Term(op, left if right is ZERO else Term("add", *first, negative(right)), ZERO)


def chained(equal: list[Term], op: str = "") -> Term:
    """x = y = z, without what would read as before; and then that this stands so to 0."""
    terms = [next(alike) for _, alike in groupby(equal, text_of)]
    links = [Term("eq", x, y) for x, y in pairwise(terms)]
    is_said = op in ("ge", "eq") and terms[1:] and text_of(terms[-1]) == "0"
    return Term("and", *links, *([Term(op, terms[-1], ZERO)] if op and not is_said else []))


def _has_factor(value: Product, polynomial: Polynomial) -> bool:
    above = Product(1, {factor: k for factor, k in value.powers.items() if k > 0})
    return polynomial.primitive[1] in (*above.powers, above.expanded.primitive[1])
