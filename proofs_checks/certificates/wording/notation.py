"""A term in the usual notation. What has no notation of its own is written as a function."""

import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple, Self

from exact import terms
from exact.terms import ROW, SIZE, ZERO, Fold, Term, negative, number, rule
from proofs_checks.certificates.checker.knowledge import COMPARISONS
from proofs_checks.certificates.statements import negation

CHOICE, CONNECTIVE, RELATION, SUM, QUOTIENT, PRODUCT, POWER, ATOM = range(8)
INFORMATION, PATTERN = "an information", "a pattern of "
"""Names for `apply` that no measure has. The arguments are those of the two facts."""

_SIGNS = {
    **{"lt": "<", "le": "≤", "eq": "=", "ne": "≠", "ge": "≥", "gt": ">", "same": "="},
    **{"refines": "≤", "meet": "∧", "join": "∨", "top": "⊤", "bottom": "⊥", "pi": "π"},
    **{"weighed": "•", "n": "n", "row": "|α|", "column": "|β|", "size": "|α∩β|"},
    **{"member_count": "μ", "all_meet": "⋀Π", "all_join": "⋁Π"},
}
_MEMBERS = {"first_member": "Π1", **{f"member_{x}": f"Π{x}" for x in "ijk"}}
_FUNCTIONS = {"entropy": "H", "acos": "arccos", "same_shape": "same_sizes"}
_RANGES = {
    "over_items": "ω",
    "over_blocks": "α∈{}",
    "over_cells": "α∈{}, β∈{}, α∩β≠∅",
    "over_empty": "α∈{}, β∈{}, α∩β=∅",
}
_FOLDS = (*_RANGES, *terms.MEMBER_FOLDS)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789ijk", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ")
INDEXED = re.compile(r"([^\W\d_])(\d+(?:_\d+)*|(?<=Π)[ijk])")


class Written(NamedTuple):
    """A formula, and how tightly its outermost operation binds."""

    text: str
    level: int = ATOM

    def within(self, level: int) -> str:
        """The text, in brackets unless it binds so tightly."""
        return self.text if self.level >= level else f"({self.text})"


class Notation(Fold[Written]):
    """Plain text. The methods without a rule are what another way of setting formulas changes.

    >>> from proofs_checks.certificates.checker.language import parse
    >>> Notation()(parse("0 <= n*(n - 1)*(1/2) - pairs(p & q)**2 and refines(p, q)")).text
    '0 ≤ n(n − 1)/2 − pairs(p∧q)² and p ≤ q'
    """

    def _name(self, name: str) -> str:
        indexed = INDEXED.fullmatch(name)
        return indexed[1] + indexed[2].translate(_LOWERED).replace("_", ",") if indexed else name

    def _word(self, word: str) -> str:
        return word

    def _fraction(self, above: Written, below: Written) -> Written:
        return Written(f"{above.within(PRODUCT)}/{below.within(POWER)}", QUOTIENT)

    def _raised(self, exponent: Written) -> str:
        is_digits = exponent.text.isdecimal()
        return exponent.text.translate(_RAISED) if is_digits else f"^{exponent.within(ATOM)}"

    def _square_root(self, radicand: Written) -> Written:
        return Written(f"√{radicand.within(ATOM)}", POWER)

    def _size(self, x: Written) -> Written:
        return Written(f"|{x.text}|")

    def _operator(self, name: str, over: str) -> str:
        return f"{name.replace('sum', 'Σ')}[{over}]"

    def _call(self, name: str, args: Iterable[object]) -> Written:
        texts = (self(x).text if isinstance(x, Term) else self._name(str(x)) for x in args)
        return Written(f"{self._name(name)}({', '.join(texts)})")

    def _binding(self, bound: dict[Term, Written]) -> Self:
        """The notation within a sum or a mean."""
        outer = {x: self.results[x] for x in (terms.FIXED, terms.SHUFFLED) if x in self.results}
        return type(self)(outer | bound)

    def otherwise(self, term: Term) -> Written:
        if not term.args:
            return Written(_SIGNS.get(term.op) or self._name(_MEMBERS.get(term.op, term.op)))
        return self._call(_FUNCTIONS.get(term.op, term.op), term.args)

    @rule(*terms.VARIABLES)
    def _variable(self, term: Term) -> Written:
        """A statement tells variables of one name apart by underscores, which become primes."""
        name = re.sub(r"^relabelled(?=\d+$)", "η", term.args[0])
        stem = name.rstrip("_") or name
        return Written(self._name(stem) + "′" * (len(name) - len(stem)))

    @rule("meet", "join")
    def _lattice_term(self, term: Term) -> Written:
        parts = (self(x).within(SUM if x.op == term.op else ATOM) for x in term.args)
        return Written(_SIGNS[term.op].join(parts), SUM)

    @rule("add")
    def _sum(self, term: Term) -> Written:
        if len(summands := [x for x in term.args if factors_in(x)[0]] or [ZERO]) == 1:
            return self(summands[0])
        first, *rest = summands
        text = self(first).within(QUOTIENT if first.op == "add" else SUM)
        if first.op in _FOLDS and rest[0].op not in _FOLDS:  # Or it would seem to go on.
            text = f"({text})"
        for x in rest:
            is_less = factors_in(x)[0] < 0
            text += f" {'−' if is_less else '+'} "
            text += self(negative(x) if is_less else x).within(QUOTIENT)
        return Written(text, SUM)

    @rule("const", "mul", "div")
    def _quotient(self, term: Term) -> Written:
        scale, above, below = factors_in(term)
        match scale, above, below:
            case -1, [Term("least", (i, x))], [] if factors_in(x)[0] < 0:
                return self._folded("max", i.op[-1], self(negative(x)))
        written = self._product(abs(scale.numerator), above)
        if below or scale.denominator > 1:
            written = self._fraction(written, self._product(scale.denominator, below))
        return Written(f"−{written.within(QUOTIENT)}", SUM) if scale < 0 else written

    def _product(self, scale: int, factors: list[Term]) -> Written:
        runs = ((x, len(list(run))) for x, run in groupby(factors))
        powers = [x if k == 1 else Term("pow", x, number(k)) for x, k in runs]
        written = [Written(str(scale))] * (scale != 1 or not powers) + [*map(self, powers)]
        if len(written) == 1:
            return written[0]
        tight = [True] * (scale != 1) + [*map(_is_tight, powers)]
        text = written[0].within(PRODUCT)
        for x, is_tight in zip(written[1:], map(all, pairwise(tight)), strict=True):
            text += ("" if is_tight else "·") + x.within(PRODUCT)
        return Written(text, PRODUCT)

    @rule("pow", "root")
    def _power(self, term: Term) -> Written:
        base, exponent = term.args
        if term.op == "root":
            exponent = Term("div", terms.ONE, exponent)
        match factors_in(exponent):
            case k, [], [] if abs(k) == 1:
                return self._quotient(Term("pow", base, exponent))
            case k, [], [] if k == Fraction(1, 2):
                return self._square_root(self(base))
        is_short = exponent.op == "const" and self(exponent).level == ATOM
        text = self(base).within(ATOM) + self._raised(self(exponent))
        return Written(text, POWER if is_short else QUOTIENT)

    @rule("max")
    def _greater(self, term: Term) -> Written:
        x, y = term.args
        if x is y:
            return self(x)
        is_size = self(negative(x)) == self(y)
        return self._size(self(x)) if is_size else self.otherwise(term)

    @rule("floor")
    def _floor(self, term: Term) -> Written:
        return Written(f"⌊{self(*term.args).text}⌋")

    @rule("block")
    def _block(self, term: Term) -> Written:
        return Written(f"|{self(*term.args).within(ATOM)}(ω)|")

    @rule(*_FOLDS)
    def _fold(self, term: Term) -> Written:
        inner = self._binding({SIZE: self(ROW)} if term.op == "over_blocks" else {})
        name = "min" if term.op == "least" else "sum"
        return self._folded(name, self._range(term), inner(term.args[-1]))

    def _range(self, fold: Term) -> str:
        if fold.op in _RANGES:
            return _RANGES[fold.op].format(*(self(x).text for x in fold.args[:-1]))
        return "<".join(x.op[-1] for x in fold.args[:-1])

    def _folded(self, name: str, over: str, body: Written) -> Written:
        return Written(f"{self._operator(name, over)} {body.within(QUOTIENT)}", QUOTIENT)

    @rule(*terms.MAXIMA)
    def _maximum(self, term: Term) -> Written:
        parts = term.parts[:2] if term.args[2] is SIZE else term.parts
        return self._binding({})._call(term.op, parts)

    @rule("mean")
    def _mean(self, term: Term) -> Written:
        s, t = map(self, term.args[:2])
        tau = "τ" + "′" * sum(x.text.count("τ") for x in (s, t))
        inner = self._binding({terms.FIXED: s, terms.SHUFFLED: Written(f"{tau}({t.text})")})
        return Written(f"E[{inner(term.args[2]).text}]")

    @rule("weight")
    def _weight(self, term: Term) -> Written:
        f, s = (self(x).text for x in term.args)
        return Written(f"{f}({s})")

    @rule("distance")
    def _distance(self, term: Term) -> Written:
        f, s, t = (self(x).text for x in term.args)
        is_named = terms.WEIGHED in term.args[0].args and f.count("•") == 1
        return Written(f"δ({s}, {t}; {f.removesuffix('(•)') if is_named else f})")

    @rule("apply")
    def _measure(self, term: Term) -> Written:
        name, first, *rest = term.args
        if name == INFORMATION:
            s, t, given = (self(x).text for x in term.parts)
            condition = "" if rest[1] is terms.TOP else f" ∣ {given}"
            return Written(f"H({s}{condition})" if s == t else f"I({s}; {t}{condition})")
        if name.startswith(PATTERN):
            k, marks = name.removeprefix(PATTERN), [f"¬{self(x).within(ATOM)}" for x in rest]
            marks[:0] = [self(first).text] * (first is not terms.TOP or not rest)
            return Written(f"{self._name('N' if k == '2' else f'N{k}')}({', '.join(marks)})")
        return self._call(name, term.parts)

    @rule(*COMPARISONS, "same", "refines")
    def _relation(self, term: Term, sign: str = "") -> Written:
        is_denied = term.op == "lt"
        if each := universal(Term("ge", *term.args) if is_denied else term):
            words = self._word("for some" if is_denied else "for all")
            said = self(negation(each) if is_denied else each).within(RELATION)
            if (fold := term.args[1]).op not in ("mean", "over_blocks"):
                return Written(f"{said} {words} {self._range(fold)}", CONNECTIVE)
        left, right = (self(x).within(SUM) for x in term.args)
        return Written(f"{left} {sign or _SIGNS[term.op]} {right}", RELATION)

    @rule("not")
    def _negation(self, term: Term) -> Written:
        (plain,) = term.args
        if plain.op in ("same", "refines"):
            return self._relation(plain, "≠" if plain.op == "same" else "≰")
        return Written(f"{self._word('not')} {self(plain).within(ATOM)}", RELATION)

    @rule("and", "or")
    def _connective(self, term: Term) -> Written:
        text, level = self(term.args[0]).within(RELATION), RELATION
        for last, x in pairwise(term.args):
            if term.op == "and" and is_chained(last, x):
                text += f" {_SIGNS[x.op]} {self(x.args[1]).within(SUM)}"
            else:
                text, level = f"{text} {self._word(term.op)} {self(x).within(RELATION)}", CONNECTIVE
        return Written(text, level)

    @rule("if")
    def _choice(self, term: Term) -> Written:
        test, then, otherwise = (self(x).within(RELATION) for x in term.args)
        if term.sort == "truth" and negation(term.args[1]) is term.args[2]:
            return Written(f"{test} ⇔ {then}", CHOICE)
        words = then, self._word("if"), f"{test},", self._word("else"), otherwise
        return Written(" ".join(words), CHOICE)


def universal(condition: Term) -> Term | None:
    """What is said of each term of a sum or a mean, by saying that none counts as an exception."""
    if condition.op == "ge" and condition.args[0] is ZERO:
        match condition.args[1]:
            case Term(op, (*_, Term("if", (test, x, y)))) if (
                op in (*_FOLDS, "mean") and op != "least"
            ):
                return {(ZERO, terms.ONE): test, (terms.ONE, ZERO): negation(test)}.get((x, y))
    return None


def is_chained(first: Term, second: Term) -> bool:
    """Whether two comparisons are written as one, like x ≤ y < z."""
    ops = {first.op, second.op}
    is_one_way = ops <= {"lt", "le", "eq"} or ops <= {"gt", "ge", "eq"} or second.op == "ne"
    return is_one_way and ops <= COMPARISONS.keys() and first.args[1] is second.args[0]


def _is_tight(factor: Term) -> bool:
    """Whether a factor needs no dot beside it: a letter or a bracket, or a power of one."""
    if factor.op == "pow" and factor.args[1].text.isdecimal():
        factor = factor.args[0]
    return factor.op == "add" or (factor.op in ("n", "real", "count") and len(factor.text) == 1)


def factors_in(term: Term) -> tuple[Fraction, list[Term], list[Term]]:
    """A number, what multiplies it, and what divides it. An inner quotient is one factor."""
    if term.op == "const":
        return Fraction(*term.args), [], []
    if term.op == "pow" and abs((k := factors_in(term.args[1]))[0]) == 1 and not any(k[1:]):
        return factors_in(term.args[0] if k[0] > 0 else Term("div", terms.ONE, term.args[0]))
    if term.op not in ("mul", "div"):
        return Fraction(1), [term], []
    (c, above, below), (d, more, less) = map(factors_in, term.args)
    if term.op == "div":
        is_flat = d and not less
        return (c / d, above, below + more) if is_flat else (c, above, [*below, term.args[1]])
    if below and (more or less):
        c, above, below = Fraction(1), [term.args[0]], []
    if less and above and more:
        d, more, less = Fraction(1), [term.args[1]], []
    return c * d, above + more, below + less


def text_of(term: Term) -> str:
    """A term as plain text."""
    return Notation()(term).text
