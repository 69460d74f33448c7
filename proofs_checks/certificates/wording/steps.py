"""The steps of a proof in words. They are replayed, so that each is told as the checker saw it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

from exact.terms import (
    BOUND_MEMBERS,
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
from proofs_checks.certificates.checker.algebra import Product
from proofs_checks.certificates.checker.copies import inequality_from_copies
from proofs_checks.certificates.checker.facts import arguments_of, instance
from proofs_checks.certificates.checker.knowledge import COMPARISONS, SIGNS
from proofs_checks.certificates.checker.language import InvalidCertificate, fill, parse
from proofs_checks.certificates.checker.meaning import Case, P, Q
from proofs_checks.certificates.checker.members import attaining, for_each, induction, with_shown
from proofs_checks.certificates.checker.steps import (
    Task,
    after,
    each_relabelling,
    each_term,
    opposite,
    with_distance,
    with_lemma,
    with_sum,
)
from proofs_checks.certificates.checker.subsets import weight_of
from proofs_checks.certificates.checker.witnesses import KNOWN_OF_A_WITNESS
from proofs_checks.certificates.wording.cases import Splitting, is_final
from proofs_checks.certificates.wording.formulas import Collected, Formulas, collected, total
from proofs_checks.certificates.wording.lines import Line, indented, listed, phrase
from proofs_checks.certificates.wording.notation import INFORMATION, PATTERN
from proofs_checks.certificates.wording.scene import UNSETTLED, as_gap, chained

_OPS = {SIGNS[sign]: op for op, sign in COMPARISONS.items()}
_ROUTES = {"meet": "the meet", "join": "the join", "lighter": "the meet or the join"}


class Telling(Splitting):
    """Tells each kind of step. One that has no words of its own is told by what it shows."""

    def told(self, steps: Sequence[Any]) -> list[Line]:
        """The lines for these steps."""
        steps = list(steps)
        self._settle()
        # The steps that are left once the claim is true are for its guards.
        while steps and not self.case.is_absurd and not self._truth(self.claim):
            step = steps.pop(0)
            if "suppose" in step:
                steps = self._split(step, steps)
            elif is_final(step):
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
            self._say(
                "There is no more to show." if self.given else "This holds by the definitions."
            )
        return self.lines

    def _learn(self, step: Any) -> None:
        ways = {"fact": self._fact, "sum": self._sum, "distance": self._distance}
        ways |= {"witness": self._witness, "mean": self._mean, "members": self._members}
        ways |= {"induction": self._induction}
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
            self._say(said := _balanced(simplest(conclusion)), f"  [{name}]")
            self._shown |= {
                x for x in self._comparisons(self.claim) if _balanced(as_gap(x)) is said
            }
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

    def _part(self, task: Task, words: str = "By the bound on each term") -> Self:
        """The telling of a goal of the checker's own."""
        inner = self._inner()
        inner.premises, inner._shown, inner._subject = [], frozenset(), "this term"
        inner.claim = inner._go_on(task, words)
        return inner

    def _in_hand(self, width: int) -> tuple[Term, ...]:
        hand = self.case.members[-width:]
        self.case.witnesses = self.case.witnesses | dict(zip(hand, BOUND_MEMBERS, strict=False))
        return hand

    def _members(self, step: Any) -> None:
        shown, *folds = map(parse, (step["shows"], *step["given"]))
        inner = self._part(Task(*for_each(self.case, self.goal, step["members"], shown, folds)))
        hand = inner._in_hand(step["members"])
        members = f"{'pairs of ' * len(hand[1:])}members ", *listed(hand)
        if shown.op == "refines":
            self._say(self._then(), shown, ", as this holds for all ", *members, ":")
        else:
            share = inner.claim.args[0]
            with suppress(*UNSETTLED):
                share = self.formulas.value(inner.case(share))
            self._say(
                self._then(), shown, ", as it is the mean over all ", *members, " of ", share, ":"
            )
        self.lines += indented(inner.told(step["proof"]))
        self.case = with_shown(self.case, step["members"], shown)

    def _induction(self, step: Any) -> None:
        shown = parse(step["induction"])
        self._say("By induction on the members, ", shown, ".")
        for place, start in enumerate(induction(self.case, shown)):
            inner = self._part(Task(*start), "By the induction hypothesis")
            inner.given, inner.formulas.names, inner._subject = (), {}, ""
            new = [x for x in inner.case.order.variables if x.op == "var"][-1]
            words = (
                ("Now append ", new, " to a list.") if place else ("Let ", new, " be the only one.")
            )
            self.lines += indented([Line(words), *indented(inner.told(step["proofs"][place]))])
        self.case = self.case.assuming(shown)

    def _sum(self, step: Any) -> None:
        whole, *given = map(parse, (step["sum"], *step["given"]))
        if (value := self.case(whole)).scale:
            chain = chained([self.formulas.value(value), whole], _OPS[SIGNS[step["is"]]])
            self._say(self._then(), chain, ", as that is so of each term:")
            inner = self._part(each_term(self.case, whole, step["is"], given))
            self.lines += indented(inner.told(step["proof"]))
        self.case = with_sum(self.case, whole, step["is"])

    def _mean(self, step: Any) -> None:
        mean = parse(step["mean"])
        first, at = mean.args[0] if mean.op == "add" else mean, parse(step.get("at", "0"))
        inner = self._part(each_relabelling(self.case, mean, step["is"], at))
        fresh, sign = inner.case.order.variables[-1], _OPS[SIGNS[step["is"]]]
        inner.case.witnesses = {**inner.case.witnesses, fresh: first}
        chain = chained([self.formulas.value(self.case(mean)), mean], sign)
        why = ", as no term is negative" + " and one is positive" * (sign == "gt")
        words = f"{why}. For let ", fresh, " be any relabelling of ", first.args[1], ":"
        self._say(self._then(), chain, *words)
        self.lines += indented(inner.told(step["proof"]))
        self.case = self.case.assuming(Term(sign, mean, ZERO))

    def _distance(self, step: Any) -> None:
        weight, R = parse(step["distance"]), var("R")
        tasks, self.case = with_distance(self.case, weight, step["order"], step["route"])
        form, name = self.case.distances[weight], self.formulas.letter("Δ").text
        here, there = (Term("apply", name, P, x) for x in (Q, R))
        self.formulas.meanings |= {here: form, there: substitute(form, {Q: R})}
        weights = {
            self.expanded(x.args[0]): x.args[0] for x in walk(self.claim) if x.op == "distance"
        }
        shown = Term("eq", Term("distance", weights.get(weight, weight), P, Q), here)
        self._say(
            "First we show that ",
            shown,
            ", where ",
            Term("eq", here, Collected()(form)),
            ".",
            given=(),
        )
        openings = [
            f"The weight is strictly order-{step['order']}. For let `R` cover `Q`.",
            f"So two chains by {_ROUTES[step['route']]} weigh `here`, which is 0 if `same(P, Q)`. "
            "No path is lighter, as the edge from `Q` up to `R` adds at most its weight:",
            "And so does the edge from `R` down to `Q`:",
        ]
        for words, task, proof in zip(openings, tasks, step["proofs"], strict=True):
            inner = self._part(task)
            inner.given = parse("refines(Q, R)"), parse("blocks(Q) == blocks(R) + 1")
            inner.formulas.pair, inner.formulas.names, inner._subject = (), {}, ""
            inner.expanded = Rewriting({x: self.formulas.meanings[x] for x in (here, there)})
            named = substitute(task.goal, {x: y for y, x in inner.expanded.results.items()})
            inner.claim = Collected()(named)
            self.lines += indented([Line(phrase(words, here=here)), *indented(inner.told(proof))])

    def _copies(self, step: Any) -> None:
        names = [*map(parse, step["of"])]
        for original, base in step["copies"]:
            over = listed(names[x] for x in base) or ["nothing"]
            names.append(self.formulas.letter("ζ"))
            law = ": given these, it has the same law and is independent of all before it."
            self._say(
                "By the copy lemma, let ",
                names[-1],
                " be a copy of ",
                names[original],
                " over ",
                *over,
                law,
            )

    def _other(self, step: Any) -> None:
        """Any other step is told by what the checker learns from it."""
        before, self.case = self.case.known, after(Task(self.case, self.goal), step)
        learnt = {x: _OPS.get(y) for x, y in self.case.known.items() if before.get(x) != y}
        words = f"By the rule “{next(iter(step))}”"
        if "copies" in step:
            self._copies(step)
            words = f"By {len(step['terms'])} relations of Shannon's, in which the copies cancel"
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

    @rule("root", "acos", "floor")
    def _atom(self, term: Term) -> Term:
        with suppress(*UNSETTLED):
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


def _balanced(fact: Term) -> Term:
    """An instance of a fact, without what stands twice in it, or with a minus before it."""
    if fact.op not in COMPARISONS:
        return fact
    left, right = fact.args
    summands = collected(Term("add", left, negative(right)))
    if right is not ZERO and len(summands) == len(collected(left)) + len(collected(right)):
        return fact
    return Term(fact.op, *(total([(c * k, m) for c, m in summands if c * k > 0]) for k in (1, -1)))
