"""The statement of a theorem in the user's words, with the definitions after it."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, starmap, takewhile
from typing import Any

from more_itertools import split_when

from exact.terms import TRUE, VARIABLES, ZERO, Rewriting, Term, substitute, var, walk
from proofs_checks.certificates.checker.algebra import normal_form
from proofs_checks.certificates.checker.definitions import Expanding, measures_of
from proofs_checks.certificates.checker.every_n import formulas_of, in_words
from proofs_checks.certificates.checker.expansion import degree, with_all_pairs
from proofs_checks.certificates.checker.language import InvalidCertificate, fill
from proofs_checks.certificates.checker.steps import opposite
from proofs_checks.certificates.statements import negation
from proofs_checks.certificates.wording.formulas import LONGEST_FORMULA, Formulas, is_closed
from proofs_checks.certificates.wording.guards import Sorted, Unguarded, joined, without_guards
from proofs_checks.certificates.wording.lines import Line, Part, indented
from proofs_checks.certificates.wording.notation import is_chained, text_of

_RATIONAL = {"const", "n", "add", "mul", "div", "pairs", "var", "meet"}
_DECLARED = "partitions", "counts", "reals", "weights"
_OF_A_PAIR = "meet", "fixed", "shuffled"
_LONGEST_REPEATED = 60


class Stated:
    """A statement as its reader has it: without the conditions that only guard an operation."""

    def __init__(self, statement: Any) -> None:
        self.statement, self.measures = statement, measures_of(statement)
        self.expanded = Expanding(self.measures)
        hypothesis, claims = formulas_of(statement, keep_measures=True)
        whole = Term("and", hypothesis, *claims)
        self.uses = [part for part in walk(whole) if part.op == "apply"]
        self.plain = Unguarded(self.uses, self.expanded)
        self.hypothesis = self.plain(hypothesis)
        self.claims = [without_guards(self.plain(claim)) for claim in claims]
        self.claims = claims if self.claims == [TRUE] else self.claims
        self.guards = Term("and", *filter(is_closed, self.plain.guards.values()))
        """That the measures are defined."""
        self.formulas = _formulas_for(statement, self.expanded(whole))
        if self.formulas.pair:
            in_letters = _InLetters(self.formulas, is_whole=False)
            parts = walk(Term("and", self.hypothesis, *self.claims))
            if any(in_letters(x) in self.formulas.letters[1:] for x in parts):  # The user's own.
                self.hypothesis, *self.claims = map(in_letters, (self.hypothesis, *self.claims))
        self._abbreviations = self._abbreviate()
        self.expanded.results |= {name: self.expanded(x) for name, x in self._in_terms().items()}

    def _in_terms(self) -> dict[Term, Term]:
        """Each letter of the statement in the checker's terms."""
        values: dict[Term, Term] = {}
        if self.formulas.pair:
            p, q = self.formulas.pair
            counts = (fill(text, s=p, t=q) for text in _COUNTS)
            values = dict(zip(self.formulas.letters, counts, strict=True))
        for name, part in self._abbreviations.items():
            values[name] = substitute(part, values)
        return values

    def _abbreviate(self) -> dict[Term, Term]:
        """Give a name to each long number that recurs."""
        whole, short, found = Term("and", self.hypothesis, *self.claims), Rewriting(), {}
        uses = Counter(each for part in walk(whole) for each in part.parts)
        for part in walk(whole) if len(text_of(whole)) > LONGEST_FORMULA else ():
            is_free = part.sort == "number" and is_closed(part)
            if is_free and uses[part] > 1 and len(text_of(short(part))) > _LONGEST_REPEATED:
                found[name := self.formulas.letter("ξ")] = short(part)
                short.results[part] = name
        self.hypothesis, *self.claims = (short(part) for part in whole.args)
        self.formulas.meanings |= found
        return found

    def lines(self) -> Iterator[Line]:
        """The range of the variables, the claims, and the definitions."""
        meanings = self.formulas.meanings
        # A weight is brought in by each claim that has it, unless the hypothesis has one.
        is_local = bool(self.claims[1:]) and not _weights_in(self.hypothesis)
        weights = {} if is_local else self.statement["weights"]
        opening = list(self._range(self.statement | {"weights": weights}))
        if self.hypothesis is not TRUE:
            opening += [" with ", self.hypothesis]
        where = ", wherever the measures are defined" if self.plain.guards else ""
        yield Line((*opening, f"{where}:"))
        for place, claim in enumerate(self.claims, 1):
            said = list(_in_parts(claim, (self.guards, self.hypothesis)))
            if self.claims[1:]:
                title: list[Part] = [f"Claim {place}."]
                for f in _weights_in(claim) * is_local:
                    kind = "symmetric, strictly order-{} and {}".format(
                        *self.statement["weights"][f.text]
                    )
                    title += [" Let the weight ", f, f" be {kind}."]
                said = [Line(tuple(title)), *indented(said)]
            yield from (replace(line, meanings=meanings) for line in indented(said))
        definitions = [*self._definitions()]
        definitions += [((Term("eq", *x),), ()) for x in self._abbreviations.items()]
        for place, (parts, given) in enumerate(definitions):
            yield Line(("and " if place else "where ", *parts), given, meanings=meanings)

    def _range(self, statement: Any) -> Iterator[Part]:
        words = re.split(r":\n| with ", in_words(statement))[0].replace(">=", "≥")
        names = {"n", *(x for key in _DECLARED for x in statement.get(key, []))}
        for word in re.split(r"(\w+)", words):
            yield var(word) if word in names else word

    def _definitions(self) -> Iterator[tuple[tuple[Part, ...], tuple[Term, ...]]]:
        """The words of each, and where its equation holds. It may be in the pair counts."""
        for name, (parameters, body) in self.measures.items():
            head, tidy = Term("apply", name, *parameters), Rewriting()
            is_counted = any(x.op == "pairs" for x in walk(body)) and len(parameters) == 2
            if is_counted and (pair := self.formulas.pair):
                head, tidy = Term("apply", name, *pair), _InLetters(self.formulas, is_whole=True)
            value = self.plain(substitute(body, dict(zip(parameters, head.parts, strict=True))))
            if value.op != "if" or value.args[1].op != "const":
                yield (Term("eq", head, tidy(value)),), ()
                continue
            test, special, value = value.args
            is_divisor = value.op == "div" and test is Term("eq", value.args[1], ZERO)
            when = "the denominator is 0" if is_divisor else text_of(tidy(test))
            if any(use.args[0] == name for use in self.plain.guards):
                when += " and the partitions are equal"
            yield (
                (Term("eq", head, tidy(value)), ", or ", special, f" if {when}"),
                (opposite(test),),
            )


def _weights_in(formula: Term) -> list[Term]:
    return [x for x in walk(formula) if x.op == "kind"]


def as_implication(claim: Term) -> tuple[Term, Term]:
    """The condition of a claim, and what it claims under that. A reading has `not A or B`."""
    *exits, last = claim.args if claim.op == "or" else [claim]
    if last.op not in ("and", "if"):
        exits = list(takewhile(lambda x: x.op in ("not", "ge", "gt"), exits))
    rest = joined("or", *claim.args[len(exits) :]) if exits else claim
    return joined("and", *map(negation, exits)), rest


def _in_parts(claim: Term, given: tuple[Term, ...]) -> Iterator[Line]:
    """A line for each thing that is claimed, under each condition."""
    test, then = as_implication(claim)
    if claim is TRUE:
        yield Line(("It is true by its form alone.",), in_words=claim, given=given)
    elif test is not TRUE:
        yield Line(("if ", test, ":"))
        yield from indented(_in_parts(then, (*given, test)))
    elif claim.op == "if" and negation(claim.args[1]) is not claim.args[2]:
        test, then, otherwise = claim.args
        yield Line(("if ", test, ":"))
        yield from indented(_in_parts(then, (*given, test)))
        yield Line(("otherwise:",))
        yield from indented(_in_parts(otherwise, (*given, negation(test))))
    elif claim.op == "and" and not all(starmap(is_chained, pairwise(claim.args))):
        for chain in split_when(claim.args, lambda x, y: not is_chained(x, y)):
            yield from _in_parts(Term("and", *chain) if chain[1:] else chain[0], given)
    else:
        yield Line((claim,), given)


_COUNTS = (
    "pairs(s & t)",
    "pairs(s) - pairs(s & t)",
    "pairs(t) - pairs(s & t)",
    "pairs(top) - pairs(s) - pairs(t) + pairs(s & t)",
)


def _formulas_for(statement: Any, whole: Term) -> Formulas:
    """With a, b, c, d, if the statement counts the pairs of two partitions and of no join."""
    pair = [*map(var, statement["partitions"])]
    counted = {part.args[0] for part in walk(whole) if part.op == "pairs"}
    others = (x for each in counted for x in walk(each) if x.op not in _OF_A_PAIR and x not in pair)
    if len(pair) != 2 or len(counted) < 2 or any(others):
        return Formulas()
    taken = {x.args[0] for x in walk(whole) if x.op in VARIABLES} | {*statement["partitions"]}
    letters = ["ν11", "ν10", "ν01", "ν00"] if taken & {*"abcd"} else "abcd"
    return Formulas(pair, [Term("real", letter) for letter in letters])


class _InLetters(Rewriting):
    """Writes in a, b, c, d each polynomial in pair counts, or else each linear one."""

    def __init__(self, formulas: Formulas, is_whole: bool) -> None:
        super().__init__()
        self.formulas, self.is_whole = formulas, is_whole

    def otherwise(self, term: Term) -> Term:
        if term.sort == "number" and {x.op for x in walk(term)} <= _RATIONAL:
            with suppress(InvalidCertificate, ZeroDivisionError):
                value = normal_form(Sorted()(term))
                if self.is_whole or (
                    self.formulas.is_in_letters(value.expanded)
                    and degree(with_all_pairs(value.expanded)) == 1
                ):
                    return self.formulas.value(value, sys.maxsize)
        return super().otherwise(term)
