"""The statement of a theorem in the user's words, with the definitions after it."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, starmap
from typing import Any

from more_itertools import split_when

from exact.terms import (
    FALSE,
    TRUE,
    VARIABLES,
    ZERO,
    Rewriting,
    Term,
    negative,
    rule,
    substitute,
    var,
    walk,
)
from proofs_checks.certificates.checker.algebra import normal_form
from proofs_checks.certificates.checker.definitions import Expanding, measures_of
from proofs_checks.certificates.checker.every_n import formulas_of, in_words
from proofs_checks.certificates.checker.expansion import degree, with_all_pairs
from proofs_checks.certificates.checker.language import InvalidCertificate, fill
from proofs_checks.certificates.checker.steps import opposite
from proofs_checks.certificates.statements import negation
from proofs_checks.certificates.wording.formulas import LONGEST_FORMULA, Formulas, is_closed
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
        self.plain = _Unguarded(self.uses, self.expanded)
        self.hypothesis = self.plain(hypothesis)
        self.claims = [_without_guards(self.plain(claim)) for claim in claims]
        self.claims = [y if x is TRUE else x for x, y in zip(self.claims, claims, strict=True)]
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
        opening = list(self._range())
        if self.hypothesis is not TRUE:
            opening += [" with ", self.hypothesis]
        where = ", wherever the measures are defined" if self.plain.guards else ""
        yield Line((*opening, f"{where}:"))
        for place, claim in enumerate(self.claims, 1):
            said = list(_in_parts(claim, (self.guards, self.hypothesis)))
            if self.claims[1:]:
                said = [Line((f"Claim {place}.",)), *indented(said)]
            yield from (replace(line, meanings=meanings) for line in indented(said))
        definitions = [*self._definitions()]
        definitions += [((Term("eq", *x),), ()) for x in self._abbreviations.items()]
        for place, (parts, given) in enumerate(definitions):
            yield Line(("and " if place else "where ", *parts), given, meanings=meanings)

    def _range(self) -> Iterator[Part]:
        words = re.split(r":\n| with ", in_words(self.statement))[0]
        words = words.replace(">=", "≥")
        names = {
            "n",
            *(x for key in _DECLARED for x in self.statement.get(key, [])),
        }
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


def _in_parts(claim: Term, given: tuple[Term, ...]) -> Iterator[Line]:
    """A line for each thing that is claimed, under each condition."""
    if claim.op == "if" and negation(claim.args[1]) is not claim.args[2]:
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


class _Sorted(Rewriting):
    @rule("meet", "join")
    def _lattice_term(self, term: Term) -> Term:
        parts = {x for y in map(self, term.args) for x in (y.args if y.op == term.op else [y])}
        return Term(term.op, *sorted(parts)) if len(parts) > 1 else parts.pop()


def _key(number: Term) -> Term:
    """The same for two spellings of one polynomial."""
    with suppress(InvalidCertificate, ZeroDivisionError, TypeError):
        return normal_form(_Sorted()(number)).term
    return number


def _guarded(divisor: Term, call: Term) -> tuple[Term, frozenset[Term]]:
    return _key(divisor), frozenset(map(_Sorted(), call.parts))


class _InLetters(Rewriting):
    """Writes in a, b, c, d each polynomial in pair counts, or else each linear one."""

    def __init__(self, formulas: Formulas, is_whole: bool) -> None:
        super().__init__()
        self.formulas, self.is_whole = formulas, is_whole

    def otherwise(self, term: Term) -> Term:
        if term.sort == "number" and {x.op for x in walk(term)} <= _RATIONAL:
            with suppress(InvalidCertificate, ZeroDivisionError):
                value = normal_form(_Sorted()(term))
                if self.is_whole or (
                    self.formulas.is_in_letters(value.expanded)
                    and degree(with_all_pairs(value.expanded)) == 1
                ):
                    return self.formulas.value(value, sys.maxsize)
        return super().otherwise(term)


class _Unguarded(Rewriting):
    """A formula wherever these measures are defined, with what the reader put in left out."""

    def __init__(self, uses: list[Term], expanded: Rewriting) -> None:
        super().__init__()
        self.guards: dict[Term, Term] = {}
        """For a use of a measure, or an operation in one, the condition that it has a value."""
        self._expanded, self._divisors, self._unsigned = expanded, {}, set()
        for use in uses:
            value = expanded(use)
            if value.op == "if" and value.args[0].op == "eq" and value.args[0].args[1] is ZERO:
                self._divisors[_guarded(value.args[0].args[0], use)] = use
            needs = (need for x in walk(value) for need in _needs(x) if need.op == "ge")
            self._unsigned |= set(map(self._gap, needs))

    def _gap(self, comparison: Term) -> Term:
        return _key(self._expanded(Term("add", comparison.args[0], negative(comparison.args[1]))))

    @rule("ge", "lt")
    def _comparison(self, term: Term) -> Term:
        left, right = map(self, term.args)
        if left is right or (self._unsigned and self._gap(term) in self._unsigned):
            self.guards |= {} if left is right else {term: Term("ge", *term.args)}
            return TRUE if term.op == "ge" else FALSE
        return Term(term.op, left, right)

    @rule("mean", "over_empty")
    def _of_nothing(self, term: Term) -> Term:
        return ZERO if self(term.args[-1]) is ZERO else self.otherwise(term)

    @rule("and", "or")
    def _connective(self, term: Term) -> Term:
        decisive, neutral = (FALSE, TRUE) if term.op == "and" else (TRUE, FALSE)
        for x, y in pairwise(map(negation, term.args) if term.op == "and" else term.args):
            is_guard = x.op == "ne" and x.args[1] is ZERO and y.op == "same"
            if is_guard and (use := self._divisors.get(_guarded(self._expanded(x.args[0]), y))):
                self.guards[use] = Term("or", x, y)
                return decisive
        parts = [x for y in map(self, term.args) for x in (y.args if y.op == term.op else [y])]
        parts = [x for x in dict.fromkeys(parts) if x is not neutral] or [neutral]
        return decisive if decisive in parts else Term(term.op, *parts) if parts[1:] else parts[0]

    @rule("if")
    def _choice(self, term: Term) -> Term:
        """What both branches go on to claim is said once."""
        test, *branches = map(self, term.args)
        if test in (TRUE, FALSE):
            return branches[test is FALSE]
        then, otherwise = (list(x.args) if x.op == "and" else [x] for x in branches)
        common: list[Term] = []
        while then[1:] and otherwise[1:] and then[-1] is otherwise[-1]:
            common.insert(0, then.pop())
            otherwise.pop()
        first = Term("if", test, *(Term("and", *x) if x[1:] else x[0] for x in (then, otherwise)))
        return Term("and", first, *common) if common else first

    @rule("add")
    def _sum(self, term: Term) -> Term:
        parts = [x for y in map(self, term.args) for x in (y.args if y.op == "add" else [y])]
        parts = [x for x in parts if x is not ZERO] or [ZERO]
        return Term("add", *parts) if parts[1:] else parts[0]


def _needs(term: Term) -> list[Term]:
    """The conditions under which an operation has a value, as a reading writes them."""
    if term.op in ("pow", "root") and text_of(term).startswith("√"):
        return [Term("ge", term.args[0], ZERO)]
    texts = {"div": ["x != 0"], "log": ["x > 0"], "acos": ["x >= -1", "1 >= x"]}.get(term.op, [])
    return [fill(text, x=term.args[-1]) for text in texts]


def _without_guards(claim: Term) -> Term:
    """A claim that divides by x need not say that x is not 0, and so on."""
    if claim.op == "if":
        return Term("if", claim.args[0], *map(_without_guards, claim.args[1:]))
    if claim.op != "and":
        return claim
    kept: list[Term] = []
    for part in reversed(claim.args):
        if not any(part in _needs(x) for later in kept for x in walk(later)):
            kept.insert(0, _without_guards(part))
    return Term("and", *kept) if kept[1:] else kept[0]
