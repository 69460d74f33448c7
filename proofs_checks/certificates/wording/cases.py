"""The splits of a proof, and the sums of products that close its cases, in words."""

from abc import abstractmethod
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from math import prod
from typing import Any, TypeAlias

from exact.terms import FALSE, TRUE, Term, number
from proofs_checks.certificates.checker.algebra import Polynomial, Product
from proofs_checks.certificates.checker.knowledge import COMPARISONS, SIGNS, Signs, signs_of_product
from proofs_checks.certificates.checker.language import parse
from proofs_checks.certificates.checker.meaning import GAPS, Case
from proofs_checks.certificates.checker.steps import Task, after, opposite, written_out
from proofs_checks.certificates.wording.lines import Summands, indented, listed
from proofs_checks.certificates.wording.notation import text_of
from proofs_checks.certificates.wording.scene import (
    LONGEST_REPEATED,
    UNSETTLED,
    Scene,
    as_gap,
    chained,
)

Row: TypeAlias = tuple[Fraction, list[Polynomial]]
"""A multiple of a product."""

_PLAIN_FACTS = "pattern", "information", "whole"


class Splitting(Scene):
    """Tells each supposition in the plainest way that it allows."""

    @abstractmethod
    def _learn(self, step: Any) -> None:
        """Tell a step that adds to what is known."""

    def _split(self, step: Any, rest: list[Any]) -> list[Any]:
        """Tell one side of a supposition, assume the other, and give the steps of that."""
        condition = parse(step["suppose"])
        sides = [(condition, list(step["proof"])), (opposite(condition), rest)]
        for way in self._excluded, self._directly, self._set_aside, self._refuted:
            for (this, proof), (other, remaining) in sides, sides[::-1]:
                if way(this, proof):
                    self._assume(other)
                    return remaining
        self._case("Case ", condition, step["proof"])
        self._case("Case ", opposite(condition), rest)
        self.claim = TRUE
        return []

    def _case(self, words: str, condition: Term, proof: list[Any], is_false: bool = False) -> None:
        self._say(words, self._words_for(condition), ".", given=None)
        inner = self._inner(condition)
        inner.claim = FALSE if is_false else inner.claim
        self.lines += indented(inner.told(proof))

    def _excluded(self, condition: Term, proof: list[Any]) -> bool:
        """A side that is plainly impossible, or is against a premise."""
        inner, other = self._inner(condition), opposite(condition)
        if condition.op in COMPARISONS:
            value = inner._difference(condition)
            if not inner.case.signs(value) & self.formulas.signs(value.expanded):
                return True
        if inner.case.is_absurd:
            self._say("Hence ", self._words_for(other), ".")
            return True
        for words, premise in self.premises:
            if inner._truth(premise) is False:
                stated = {as_gap(x) for x in (premise, *premise.parts)}
                if words and as_gap(said := self._words_for(other)) not in stated:
                    self._say(f"{words}, ", said, ".", given=(*self.given, premise))
                return True
        return False

    def _directly(self, condition: Term, proof: list[Any]) -> bool:
        """A side whose refutation can be told without supposing it."""
        facts, last = (proof[:-1], proof[-1]) if proof and is_final(proof[-1]) else (proof, None)
        if condition.op not in COMPARISONS or any(
            {"suppose", "lemma", "attains"} & {*x} for x in facts
        ):
            return False
        trial, base = self._inner(), self._difference(condition).expanded.primitive[1]
        trial.lines = list(self.lines)
        try:
            for fact in facts:
                after(Task(trial.case, self.goal), fact)  # It may rest on the supposition.
                trial._learn(fact)
            rows = trial._inner(condition)._rows(last) if last else []
        except UNSETTLED:
            return False
        own = [x for x in rows if [f.primitive[1] for f in x[1]] == [base]]
        rows = [row for row in rows if row not in own]
        side = Polynomial.sum(f.scaled(-c) for c, (f,) in own)
        if trial.case.witnesses != self.case.witnesses:
            return False
        if not trial.case.assuming(condition).is_absurd:
            if not side.terms or any(-1 in trial._signs(row) for row in rows):
                return False
            size = abs(side.primitive[0])
            rows = [(c / size, factors) for c, factors in rows]
            trial._sign_of(side.scaled(1 / size), rows, opposite(condition))
        self._degenerate = self._degenerate if trial.lines == self.lines else []
        trial.case = self.case  # The checker forgets the facts.
        self.lines, self.formulas, self._shown = trial.lines, trial.formulas, trial._shown
        return True

    def _sign_of(self, side: Polynomial, rows: list[Row], learnt: Term) -> None:
        """Say that a polynomial is a sum, within a comparison of the claim if that settles it."""
        comparison, inner = self._asking(side), self._inner(learnt)
        truth = comparison and inner._truth(comparison)
        if comparison and truth is not None and all(self._signs(row) != {0} for row in rows):
            inner.formulas.call(side, inner.formulas.unsigned_sum(inner._summands(rows)))
            inner.given, inner.lines = self.given, self.lines
            inner._show(comparison if truth else opposite(comparison))
            self._shown |= {comparison}
        elif self.formulas.signs(side) <= SIGNS[">="]:
            self._say(self._then(), self._words_for(learnt), ".")
        else:
            self._introduce(side)
            self._equation(self._then(), side, rows, ".")

    def _set_aside(self, condition: Term, proof: list[Any]) -> bool:
        """A degenerate case: an equation that the claim does not ask about, with a short proof."""
        if condition.op != "eq" or not _is_routine(proof):
            return False
        if (asked := self._asking(self._difference(condition).expanded)) and asked.op in (
            "eq",
            "ne",
        ):
            return False
        said = self._words_for(condition)
        if cases := self._degenerate:
            self.lines.pop()
        cases, count = [*cases, said], len(self.lines)
        start, end = ("s", "are direct checks") if cases[1:] else ("", "is a direct check")
        self._say(f"The case{start} ", *listed(cases), f" {end}, so assume otherwise.", given=None)
        self._degenerate = cases if len(self.lines) == count + 1 else []
        return True

    def _refuted(self, condition: Term, proof: list[Any]) -> bool:
        is_flat = bool(proof) and is_final(proof[-1]) and not any("proof" in x for x in proof)
        if not is_flat and self._inner(condition)._truth(self.goal) is not False:
            return False
        self._case("Suppose that ", condition, proof, is_false=True)
        if len(text_of(other := self._words_for(opposite(condition)))) > LONGEST_REPEATED:
            self._say("So the opposite holds.", in_words=other)
        else:
            self._say("Hence ", other, ".")
        return True

    # Sums of products

    def _rows(self, step: Any) -> list[Row]:
        """The terms that add up to 0. An expansion also rests on its variables that are 0."""
        value = cache(lambda text: self.case(parse(text)).expanded)
        stated = step.get("absurd") or step["expand"]
        rows = [(self.case.constant(parse(x["multiplier"])), x["factors"]) for x in stated]
        if "expand" in step:
            zeros = [x for x in step["in"] if self.case.signs(self.case(parse(x))) == {0}]
            rows += [(Fraction(c), x) for c, x in written_out(self.case, step)]
            rows += [(Fraction(0), [x]) for x in zeros]
        return [(c, [*map(value, factors)]) for c, factors in rows]

    def _signs(self, row: Row) -> Signs:
        powers = [(_signs_in(self.case, x), k) for x, k in Counter(row[1]).items()]
        return signs_of_product(row[0], powers)

    def _summands(self, rows: list[Row]) -> Summands:
        """The products that are not 0, with a square as one factor if its sign is open."""
        value, summands = cache(lambda x: self.formulas.value(Product.of(x))), []
        for c, factors in (row for row in rows if self._signs(row) != {0}):
            product: list[Term] = []
            for x, k in Counter(factors).items():
                is_square = -1 in _signs_in(self.case, x) and k % 2 == 0
                product += [Term("pow", value(x), number(k))] if is_square else [value(x)] * k
            summands.append((c, product))
        return summands

    def _equation(self, start: str, side: Polynomial, rows: list[Row], end: str) -> None:
        left = self.formulas.value(Product.of(side))
        right = self.formulas.unsigned_sum(self._summands(rows))
        factors = dict.fromkeys(x for _, factors in rows for x in factors)
        zeros = [Product.of(x) for x in factors if _signs_in(self.case, x) == {0}]
        equations = [self.formulas.condition("eq", x) for x in zeros]
        reason = [", as ", *listed(equations)] if equations else []
        order = [x for x in self.given if x.op in GAPS]
        chain = chained([left, right], "ge" if all(0 in self._signs(x) for x in rows) else "gt")
        self._say(start, chain, *reason, end, given_for_equations=(*order, *equations))

    def _contradiction(self, step: Any) -> None:
        """Terms that add up to 0, solved for the one that was supposed last."""
        rows, ages = self._rows(step), {}
        for age, x in enumerate(self.given):
            if x.op in COMPARISONS:
                with suppress(*UNSETTLED):
                    ages[self._difference(x).expanded.primitive[1]] = age

        def lateness(row: Row) -> tuple[bool, bool, int]:
            age = max((ages.get(x.primitive[1], -1) for x in row[1]), default=-2)
            return self._signs(row) != {0}, len(row[1]) == 1 and age >= 0, age

        rows.remove(last := max(rows, key=lateness))
        side = prod(map(Product.of, last[1]), start=Product(-1 if last[0] > 0 else 1))
        rows = [(c / abs(last[0]), factors) for c, factors in rows]
        self._equation("But ", side.expanded, rows, ", a contradiction.")


def _signs_in(case: Case, polynomial: Polynomial) -> Signs:
    return case.signs(_as_product(polynomial)) & case.signs_of_polynomial(polynomial)


_as_product = lru_cache(maxsize=256)(Product.of)


def is_final(step: Any) -> bool:
    """Whether a step closes its case by a sum of products."""
    return "absurd" in step or "expand" in step


def _is_routine(proof: list[Any]) -> bool:
    return all(
        step.get("fact") in _PLAIN_FACTS
        or ("suppose" in step and _is_routine(step["proof"]))
        or ("absurd" in step and all(len(x["factors"]) <= 2 for x in step["absurd"]))
        for step in proof
    )
