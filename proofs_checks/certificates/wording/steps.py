"""The steps of a proof in words. They are replayed, so that each is told as the checker saw it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import groupby, pairwise
from math import prod
from typing import Any, Self, TypeAlias, cast

from exact.terms import (
    BOUND_MEMBERS,
    MAXIMA,
    SUMS,
    TRUE,
    ZERO,
    N,
    Rewriting,
    Term,
    negative,
    number,
    rule,
    substitute,
    var,
    walk,
)
from proofs_checks.certificates.checker.algebra import Polynomial, Product
from proofs_checks.certificates.checker.copies import inequality_from_copies
from proofs_checks.certificates.checker.facts import arguments_of, instance
from proofs_checks.certificates.checker.knowledge import (
    COMPARISONS,
    SIGNS,
    NoValue,
    Signs,
    Undecided,
    signs_of_product,
)
from proofs_checks.certificates.checker.language import InvalidCertificate, fill, parse
from proofs_checks.certificates.checker.meaning import GAPS, Case, P, Q
from proofs_checks.certificates.checker.members import attaining, for_each, with_shown
from proofs_checks.certificates.checker.steps import (
    Task,
    after,
    each_relabelling,
    each_term,
    opposite,
    with_distance,
    with_lemma,
    with_sum,
    written_out,
)
from proofs_checks.certificates.checker.subsets import weight_of
from proofs_checks.certificates.checker.witnesses import KNOWN_OF_A_WITNESS
from proofs_checks.certificates.wording.formulas import LONGEST_FORMULA, Formulas
from proofs_checks.certificates.wording.lines import Line, Part, Summands, indented, listed
from proofs_checks.certificates.wording.notation import INFORMATION, PATTERN, text_of

Row: TypeAlias = tuple[Fraction, list[Polynomial]]
"""A multiple of a product."""

_UNSETTLED = InvalidCertificate, NoValue, Undecided
_PLAIN_FACTS = "pattern", "information", "whole"
_OPS = {SIGNS[sign]: op for op, sign in COMPARISONS.items()}
_LONGEST_REPEATED = 70
_ROUTES = {"meet": "the meet", "join": "the join", "lighter": "the meet or the join"}


class Telling:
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

    def told(self, steps: Sequence[Any]) -> list[Line]:
        """The lines for these steps."""
        steps = list(steps)
        self._settle()
        while steps and not self.case.is_absurd:
            step = steps.pop(0)
            if "suppose" in step:
                steps = self._split(step, steps)
            elif _is_final(step):
                self._contradiction(step)
                return self.lines
            elif "lemma" in step or "attains" in step:
                (self._lemma if "lemma" in step else self._attains)(step)
                steps = list(step["proof"])
            else:
                self._learn(step)
            self._settle()
        if self.case.is_absurd:
            self._say("That is a contradiction.")
        elif not self.lines:
            self._say("The claim holds by the definitions.")
        return self.lines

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
        with suppress(*_UNSETTLED):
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

    # The claim

    def _comparisons(self, claim: Term) -> Iterator[Term]:
        """Those that are met when the claim is read, as far as the first that is still open."""
        if claim.op in (*COMPARISONS, *GAPS):
            yield claim
        elif claim.op == "if":
            yield from self._comparisons(test := claim.args[0])
            if (truth := self._truth(test)) is not None:
                yield from self._comparisons(claim.args[1 if truth else 2])
        elif claim.op in ("and", "or", "not"):
            for part in claim.args:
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
            if truth not in self.given[-1:]:
                self._say(self._then(), truth, ".")
            return
        gap = _as_gap(truth)
        if not (value := self._difference(gap)).scale:
            self._identity(*truth.args)
            return
        chain = [gap.args[0], self.formulas.value(value, LONGEST_FORMULA)]
        if truth is self.claim and self._subject and len(text_of(chain[0])) > _LONGEST_REPEATED:
            sides = ("right", "left") if truth.op[0] == "l" else ("left", "right")
            start = f"{'then ' * bool(self.lines)}{self._subject.format(*sides)} is ".capitalize()
            self._say(start, _chain(chain[1:], gap.op), ".", in_words=_chain(chain))
        elif value.powers or any(x.op == "apply" for x in walk(gap)):
            self._say(self._then(), _chain(chain, gap.op), ".")

    def _then(self) -> str:
        return "Then " if self.lines else "We have "

    def _identity(self, *sides: Term) -> None:
        """Each side, with its measures and sums written out, comes to the same."""
        common, chains = self.formulas.value(self.case(self.expanded(sides[0]))), []
        for side in sides:
            values = Rewriting()
            for part in walk(side):
                if part.op in ("apply", "distance", "mean", *SUMS, *MAXIMA):
                    with suppress(*_UNSETTLED):
                        values.results[part] = self.formulas.value(self.case(self.expanded(part)))
            is_short = len(text_of(values(side))) <= LONGEST_FORMULA
            chains.append([side, *[values(side)] * is_short])
        if (chain := _chain([*chains[0], common, *reversed(chains[1])])).args:
            self._say(self._then(), chain, ".")

    def _introduce(self, polynomial: Polynomial) -> None:
        """Name a long polynomial by the comparison of which it is a part."""
        if self.formulas.is_long(polynomial) and (comparison := self._asking(polynomial)):
            gap = _as_gap(comparison)
            written = self.formulas.value(self._difference(gap))
            self._say("Write ", Term("eq", gap.args[0], written), ".")

    def _asking(self, polynomial: Polynomial) -> Term | None:
        """The open comparison of the claim, if the polynomial is a factor of its difference."""
        for x in self._comparisons(self.claim):
            with suppress(*_UNSETTLED):
                is_open = x.op in COMPARISONS and x not in self._shown
                if is_open and _has_factor(self._difference(x), polynomial):
                    return x
        return None

    # Cases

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
        inner.claim = TRUE if is_false else inner.claim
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
                if words and (said := self._words_for(other)) not in (premise, *premise.parts):
                    self._say(f"{words}, ", said, ".", given=(*self.given, premise))
                return True
        return False

    def _directly(self, condition: Term, proof: list[Any]) -> bool:
        """A side whose refutation can be told without supposing it."""
        *facts, last = proof if proof and _is_final(proof[-1]) else [*proof, None]
        if condition.op not in COMPARISONS or any({"suppose", "lemma", "attains"} & {*x} for x in facts):
            return False
        trial, base = self._inner(), self._difference(condition).expanded.primitive[1]
        trial.lines = list(self.lines)
        try:
            for fact in facts:
                after(Task(trial.case, self.goal), fact)  # It may rest on the supposition.
                trial._learn(fact)
            rows = trial._inner(condition)._rows(last) if last else []
        except _UNSETTLED:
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
        elif self.formulas.signs(side) == SIGNS[">="]:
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
        is_flat = bool(proof) and _is_final(proof[-1]) and not any("proof" in x for x in proof)
        if not is_flat and self._inner(condition)._truth(self.goal) is not False:
            return False
        self._case("Suppose that ", condition, proof, is_false=True)
        if len(text_of(other := self._words_for(opposite(condition)))) > _LONGEST_REPEATED:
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
        chain = _chain([left, right], "ge" if all(0 in self._signs(x) for x in rows) else "gt")
        self._say(start, chain, *reason, end, given_for_equations=(*order, *equations))

    def _contradiction(self, step: Any) -> None:
        """Terms that add up to 0, solved for the one that was supposed last."""
        rows, ages = self._rows(step), {}
        for age, x in enumerate(self.given):
            if x.op in COMPARISONS:
                with suppress(*_UNSETTLED):
                    ages[self._difference(x).expanded.primitive[1]] = age

        def lateness(row: Row) -> tuple[bool, bool, int]:
            age = max((ages.get(x.primitive[1], -1) for x in row[1]), default=-2)
            return self._signs(row) != {0}, len(row[1]) == 1 and age >= 0, age

        rows.remove(last := max(rows, key=lateness))
        side = prod(map(Product.of, last[1]), start=Product(-1 if last[0] > 0 else 1))
        rows = [(c / abs(last[0]), factors) for c, factors in rows]
        self._equation("But ", side.expanded, rows, ", a contradiction.")

    # Steps that add to what is known

    def _learn(self, step: Any) -> None:
        ways = {"fact": self._fact, "sum": self._sum, "distance": self._distance}
        ways |= {"witness": self._witness, "mean": self._mean, "members": self._members}
        next((way for kind, way in ways.items() if kind in step), self._other)(step)

    def _fact(self, step: Any) -> None:
        name, simplest = step["fact"], _Simplest(self.case, self.formulas)
        self.case = after(Task(self.case, self.goal), step)
        arguments = arguments_of(name, step["of"])
        conclusion = instance(name, arguments)[1]
        if name in ("pattern", "information"):
            polynomial = self._difference(conclusion).expanded
            head = INFORMATION if name == "information" else f"{PATTERN}{arguments.pop(0)}"
            if not self.formulas.is_in_letters(polynomial):
                self.formulas.call(polynomial, Term("apply", head, *arguments))
        elif name != "whole":
            self._say(simplest(conclusion), f"  [{name}]")
        elif arguments != [N]:
            whole = self.formulas.value(self.case(arguments[0]))
            self._say("As a positive whole number, ", Term("ge", whole, number(1)), ".")

    def _witness(self, step: Any) -> None:
        self.case = after(Task(self.case, self.goal), step)
        u, maximum = var(step["witness"]), parse(step["of"])
        s, t, x = maximum.args
        known = (fill(y, s=s, t=t, u=u, x=x, m=maximum) for y in KNOWN_OF_A_WITNESS[maximum.op])
        cells = " be ", Term("meet", s, t), " with the cells that attain ", maximum
        self._say("Let ", u, *cells, " merged into one marked block. Then ", *listed(known), ".")

    def _lemma(self, step: Any) -> None:
        name = f"Lemma {step['lemma'] + 1}"
        values = listed(parse(text) for text in step["of"].values())
        self._say(f"Apply {name} to ", *values, ".")
        self._go_on(with_lemma(Task(self.case, self.goal), step["lemma"], step["of"]), f"By {name}")

    def _attains(self, step: Any) -> None:
        least, *folds = map(parse, (step["attains"], *step["given"]))
        self._go_on(Task(*attaining(self.case, self.goal, least, folds)), "For the members in hand")
        self._in_hand(1)
        self._say("Let ", self.case.members[-1], " be a member that attains ", least, ".")

    def _go_on(self, task: Task, words: str) -> Term:
        """Take up a task that asks for a goal only under some premises, and give that goal."""
        claim, goal = task.goal, self.goal
        while claim.op == "or" and claim is not goal:
            *exits, claim = claim.args
            self.premises = [*self.premises, *((words, opposite(x)) for x in exits)]
        self.case, self.goal = task
        return claim

    def _part(self, task: Task) -> Self:
        """The telling of a goal of the checker's own."""
        inner = self._inner()
        inner.premises, inner._shown, inner._subject = [], frozenset(), "this term"
        inner.claim = inner._go_on(task, "By the bound on each term")
        return inner

    def _in_hand(self, width: int) -> tuple[Term, ...]:
        hand = self.case.members[-width:]
        self.case.witnesses = self.case.witnesses | dict(zip(hand, BOUND_MEMBERS, strict=False))
        return hand

    def _members(self, step: Any) -> None:
        shown, *folds = map(parse, (step["shows"], *step["given"]))
        inner = self._part(Task(*for_each(self.case, self.goal, step["members"], shown, folds)))
        hand = inner._in_hand(step["members"])
        how = "this holds for all" if shown.op == "refines" else "it is the mean, over all"
        words = f", as {how} {'pairs of ' * len(hand[1:])}members ", *listed(hand)
        self._say(self._then(), shown, *words, ":" if shown.op == "refines" else ", of this term:")
        inner._subject = ""
        self.lines += indented(inner.told(step["proof"]))
        self.case = with_shown(self.case, step["members"], shown)

    def _sum(self, step: Any) -> None:
        total, *given = map(parse, (step["sum"], *step["given"]))
        if (value := self.case(total)).scale:
            chain = _chain([self.formulas.value(value), total], _OPS[SIGNS[step["is"]]])
            self._say(self._then(), chain, ", as that is so of each term:")
            inner = self._part(each_term(self.case, total, step["is"], given))
            self.lines += indented(inner.told(step["proof"]))
        self.case = with_sum(self.case, total, step["is"])

    def _mean(self, step: Any) -> None:
        mean = parse(step["mean"])
        first, at = mean.args[0] if mean.op == "add" else mean, parse(step.get("at", "0"))
        inner = self._part(each_relabelling(self.case, mean, step["is"], at))
        fresh, sign = inner.case.order.variables[-1], _OPS[SIGNS[step["is"]]]
        inner.case.witnesses = {**inner.case.witnesses, fresh: first}
        chain = _chain([self.formulas.value(self.case(mean)), mean], sign)
        words = ", as we see for any relabelling ", fresh, " of ", first.args[1], ":"
        self._say(self._then(), chain, *words)
        self.lines += indented(inner.told(step["proof"]))
        self.case = self.case.assuming(Term(sign, mean, ZERO))

    def _distance(self, step: Any) -> None:
        weight, R = parse(step["distance"]), var("R")
        tasks, self.case = with_distance(self.case, weight, step["order"], step["route"])
        form, name = self.case.distances[weight], self.formulas.letter("Δ").text
        here, there = (Term("apply", name, P, x) for x in (Q, R))
        self.formulas.meanings |= {here: form, there: substitute(form, {Q: R})}
        shown = Term("eq", Term("distance", weight, P, Q), here), Term("eq", here, form)
        self._say("First we show that ", *listed(shown, ", where "), ".", given=())
        route = f"So two chains by {_ROUTES[step['route']]} weigh "
        openings: list[tuple[Part, ...]] = [
            (f"The weight is strictly order-{step['order']}. For let ", R, " cover ", Q, "."),
            (
                route,
                here,
                ", which is 0 if ",
                Term("same", P, Q),
                ". No path is lighter, as the edge from ",
                Q,
                " up to ",
                R,
                " adds at most its weight:",
            ),
            ("And so does the edge from ", R, " down to ", Q, ":"),
        ]
        for words, task, proof in zip(openings, tasks, step["proofs"], strict=True):
            inner = self._part(task)
            inner.given = parse("refines(Q, R)"), parse("blocks(Q) == blocks(R) + 1")
            inner.formulas.pair, inner.formulas.names, inner._subject = (), {}, ""
            inner.expanded = Rewriting({x: self.formulas.meanings[x] for x in (here, there)})
            inner.claim = substitute(task.goal, {x: y for y, x in inner.expanded.results.items()})
            self.lines += indented([Line(words), *indented(inner.told(proof))])

    def _other(self, step: Any) -> None:
        """Any other step is told by what the checker learns from it."""
        before, self.case = self.case.known, after(Task(self.case, self.goal), step)
        learnt = {x: _OPS.get(y) for x, y in self.case.known.items() if before.get(x) != y}
        words = f"By the rule “{next(iter(step))}”"
        if "copies" in step:
            words = f"By the copy lemma and {len(step['terms'])} relations of Shannon's"
            learnt = {self._difference(inequality_from_copies(self.case, step)).expanded: "ge"}
        elif "subsets" in step:
            learnt = {(x := self.case(parse(step["subsets"])).expanded): "ge"}
            words = f"By Möbius inversion over the sets of at most {weight_of(x)} items"
            words += ", of which none has a negative share"
        said = [self.formulas.condition(op, Product.of(x)) for x, op in learnt.items() if op]
        self._say(words, *([", ", *listed(said)] if said else []), ".")


class _Simplest(Rewriting):
    """Writes each lattice term, and what is declared of a weight, as a case knows it."""

    def __init__(self, case: Case, formulas: Formulas) -> None:
        super().__init__()
        self.case, self.formulas = case, formulas

    @rule("root", "acos")
    def _atom(self, term: Term) -> Term:
        with suppress(*_UNSETTLED):
            return self.formulas.value(self.case(term))
        return self.otherwise(term)

    @rule("meet", "join")
    def _partition(self, term: Term) -> Term:
        with suppress(InvalidCertificate):  # A sum may bind a part.
            return self.case.order.simplest(term)
        return term

    @rule("rise", "excess")
    def _declared(self, term: Term) -> Term:
        return number(self.case.constant(term))


def _as_gap(comparison: Term) -> Term:
    """The comparison as one of a difference with 0, with the greater side first."""
    op, (left, right) = comparison.op, comparison.args
    if op in ("lt", "le"):
        op, left, right = op.replace("l", "g"), right, left
    first = left.args if left.op == "add" else [left]
    return Term(op, left if right is ZERO else Term("add", *first, negative(right)), ZERO)


def _chain(equal: list[Term], op: str = "") -> Term:
    """x = y = z, without what would read as before; and then that this stands so to 0."""
    terms = [next(alike) for _, alike in groupby(equal, text_of)]
    links = [Term("eq", x, y) for x, y in pairwise(terms)]
    is_said = op in ("ge", "eq") and terms[1:] and text_of(terms[-1]) == "0"
    return Term("and", *links, *([Term(op, terms[-1], ZERO)] if op and not is_said else []))


def _has_factor(value: Product, polynomial: Polynomial) -> bool:
    above = Product(1, {factor: k for factor, k in value.powers.items() if k > 0})
    return polynomial.primitive[1] in (*above.powers, above.expanded.primitive[1])


def _signs_in(case: Case, polynomial: Polynomial) -> Signs:
    return case.signs(_as_product(polynomial)) & case.signs_of_polynomial(polynomial)


_as_product = lru_cache(maxsize=256)(Product.of)


def _is_final(step: Any) -> bool:
    return "absurd" in step or "expand" in step


def _is_routine(proof: list[Any]) -> bool:
    return all(
        step.get("fact") in _PLAIN_FACTS
        or ("suppose" in step and _is_routine(step["proof"]))
        or ("absurd" in step and all(len(x["factors"]) <= 2 for x in step["absurd"]))
        for step in proof
    )
