"""The steps of a certificate, as the lines of a proof in Lean."""

import re
from collections.abc import Sequence
from math import prod
from textwrap import indent
from typing import Any, NamedTuple

from exact import terms
from exact.terms import BOTTOM, ONE, TOP, TRUE, ZERO, Term
from proofs_checks.certificates.checker.algebra import Polynomial, Product
from proofs_checks.certificates.checker.expansion import in_variables
from proofs_checks.certificates.checker.facts import arguments_of, instance
from proofs_checks.certificates.checker.knowledge import (
    ANY_SIGN,
    COMPARISONS,
    SIGNS,
    NoValue,
    Signs,
    Undecided,
    sign_of,
)
from proofs_checks.certificates.checker.language import NAMED, InvalidCertificate, fill, parse
from proofs_checks.certificates.checker.meaning import GAPS, KINDS, Case
from proofs_checks.certificates.checker.order import Order
from proofs_checks.certificates.checker.steps import ROUTES, opposite, with_distance
from proofs_checks.certificates.checker.sums import plainest, sizes_in
from proofs_checks.certificates.lean.notation import SUMS, NoExport, Notation, grouped
from proofs_checks.certificates.lean.signs import CHECKED, Impossible
from proofs_checks.certificates.lean.values import Values

FACTS = (
    *("whole", "information", "entropy strict", "heron"),
    *("blocks strict", "blocks modular", "blocks monotone"),
    *("weight monotone", "weight strict", "weight modular", "log", "log strict", "log monotone"),
)
"""The fixed text proves each as `Fact.name`, in the words of the checker."""
_SUMMABLE = {
    "one": ("1", "n"),
    "size": ("block(s)", "2*pairs(s) + n"),
    "inverse": ("1/block(s)", "blocks(s)"),
    "log": ("log(block(s))", "n*(log(n) - entropy(s))"),
}
"""What an item may have, and its sum over the items, as `Sums.name` says."""
MOST_TERMS = 2000
"""Lean's kernel would take minutes over a longer expansion."""
_HYPOTHESIS = re.compile(r"\bh\d+\b")


class Lemma(NamedTuple):
    """A claim that the file has proved already."""

    name: str
    statement: Any
    hypothesis: Term
    claim: Term


class Proof(Values):
    """The proof of one goal in one case."""

    lemmas: Sequence[Lemma] = ()

    def whole_proof(self, goal: Term, steps: Any) -> str:
        """The proof, after the line that numbers its atoms."""
        body = self.of(goal, steps)
        atoms = [self.written(atom) for atom in self.atoms]
        names = "".join(f"a{k}, " for k in self.atoms.values())
        equations = "".join(f"ρ {k} = {atom} ∧ " for k, atom in enumerate(atoms))
        witness = f"⟨fun place => [{', '.join(atoms)}].getD place 0, {'rfl, ' * len(atoms)}trivial⟩"
        return f"obtain ⟨ρ, {names}-⟩ : ∃ ρ : Nat → Number, {equations}True :=\n  {witness}\n{body}"

    def of(self, goal: Term, steps: Any) -> str:
        """The lines that prove the goal, without those that nothing uses.

        A step is the certificate's, or a function that brings in what the case starts from.
        """
        try:
            for step in steps:
                if callable(step):
                    step(self)
                else:
                    self._take(step, goal)
            last = f"exact {self.holds(goal)}"
        except Impossible as reason:
            last = f"exact False.elim ({reason})"
        except _Done as done:
            last = f"exact {done}"
        kept, used = [last], set(_HYPOTHESIS.findall(last))
        for line in reversed(self.lines):
            names = _HYPOTHESIS.findall(line)
            if not line.startswith("have") or names[0] in used:
                kept.append(line)
                used.update(names)
        return "\n".join(reversed(kept))

    def _take(self, step: Any, goal: Term) -> None:
        match step:
            case {"suppose": text, "proof": steps}:
                self._suppose(parse(text, "truth"), goal, steps)
            case {"fact": "pattern", "of": texts}:
                self._pattern(*arguments_of("pattern", texts))
            case {"fact": fact, "of": texts} if fact in FACTS:
                self._fact(fact, arguments_of(fact, texts))
            case {"fact": fact}:
                raise NoExport(f"the fact `{fact}`")
            case {"absurd": summands}:
                raise self.contradiction(self._products(summands))
            case {"expand": summands, "in": texts}:
                raise self._expansion(self._products(summands), texts)
            case {"distance": text, "order": order, "route": route, "proofs": proofs}:
                self._distance(parse(text, "number"), order, route, proofs)
            case {"lemma": place, "of": texts, "proof": steps}:
                self._lemma(self.lemmas[place], texts, goal, steps)
            case _:
                raise NoExport(f"the step `{next(iter(step))}`")

    def _suppose(self, condition: Term, goal: Term, steps: Any) -> None:
        name, sides = self.sheet.fresh(), (condition, opposite(condition))
        plain = condition.args[0] if condition.op == "not" else condition
        if plain.op in GAPS:
            split = f":= (em ({self.written(plain)})){'' if plain is condition else '.symm'}"
        else:
            claims = (self.has(*self._meaning(side)[1:]) for side in sides)
            split = f": {' ∨ '.join(claims)} := Has.cases _ _ {CHECKED}"
        self.lines.append(f"obtain {name} | {name} {split}")
        inner = self.branch().of(goal, [lambda proof: proof.narrow(condition, name), *steps])
        self.lines.append(_bullet(inner))
        self.narrow(sides[1], name)

    def _meaning(self, condition: Term) -> tuple[Product, Polynomial, Signs]:
        """The difference of a comparison, its primitive polynomial, and the signs of that."""
        plain = opposite(*condition.args) if condition.op == "not" else condition
        value = self.case(plain.args[0]) - self.case(plain.args[1])
        scale, base = value.expanded.primitive
        self.meet_atoms(base)
        wanted = SIGNS[COMPARISONS[plain.op]]
        return value, base, frozenset(x for x in ANY_SIGN if sign_of(scale * x) in wanted)

    def narrow(self, condition: Term, name: str) -> None:
        """Go on where a supposition has this proof."""
        if (condition.args[0] if condition.op == "not" else condition).op in GAPS:
            return self.relate(condition, name)
        value, base, signs = self._meaning(condition)
        self.case = self.case.assuming(condition)
        self.record(base, signs, name)
        self.as_one_factor(value)

    def relate(self, condition: Term, name: str) -> None:
        """Go on where a relation between partitions, or its negation, has this proof."""
        if condition.op == "not":
            (relation,) = condition.args
            gap = fill(GAPS[relation.op], s=relation.args[0], t=relation.args[1])
            self.assume(Term("gt", gap, ZERO), f"{relation.op}_gap _ _ {name}")
            return
        s, t = condition.args
        new = [(s, t, name)]
        if condition.op == "same":
            new = [(s, t, f"(Order.of_eq {name})"), (t, s, f"(Order.of_eq (Eq.symm {name}))")]
        self.relations, self.case = [*self.relations, *new], self.case.assuming(condition)
        earlier, self.known, self.values, self.squares = self.known, {}, {}, {}
        for base, (signs, why) in earlier.items():
            try:
                value = self.case(base.term)
                if not value.is_polynomial:
                    continue
                for atom in sorted(base.atoms):
                    if self.case(atom).term is not atom:
                        why = f"(Has.replace {why} a{self.place(atom)} {self.value(atom)})"
            except (Undecided, NoValue):
                continue  # The checker forgets it too.
            if value.expanded == base:
                self.meet_atoms(base)
                self.record(base, signs, why)
                self.as_one_factor(value)
            else:
                self.learn(value, signs, why)
        if self.case.order.is_below(TOP, BOTTOM):
            self.assume(parse("n == 1"), f"one_item {self.holds(parse('refines(top, bottom)'))}")

    def assume(self, comparison: Term, proof: str) -> None:
        """Go on where a comparison has this proof."""
        op, (left, right) = comparison.op, comparison.args
        name = self.have(f"Has.of ({op}_iff.1 ({proof})) {self.difference(left, right)}")
        value, self.case = self.case(left) - self.case(right), self.case.assuming(comparison)
        self.learn(value, SIGNS[COMPARISONS[op]], name)

    def _pattern(self, k: Term, joining: Term, *others: Term) -> None:
        def counted(s: Term, rest: Sequence[Term]) -> tuple[Term, str]:
            if not rest:
                return Term("pairs", s), f"(Pattern.nil {self.written.arguments(s)})"
            (x, first), (y, second) = (counted(t, rest[1:]) for t in (s, Term("meet", s, rest[0])))
            return Term("add", x, terms.negative(y)), f"(Pattern.cons {first} {second})"

        if k is not terms.number(2):
            raise NoExport(f"the fact `pattern` for sets of {k} items")
        count, why = counted(joining, others)
        self.assume(Term("ge", count, ZERO), f"Pattern.nonneg {why}")

    def _fact(self, fact: str, arguments: Sequence[Term]) -> None:
        arguments = list(map(grouped, arguments))
        premise, conclusion = instance(fact, arguments)
        words = [f"Fact.{fact.replace(' ', '_')}", *map(self.written.arguments, arguments)]
        if arguments[0].sort == "weight":
            words[1] = f"{words[1]}_{'excess' if fact == 'weight modular' else 'rise'}.sign"
        words += [] if premise is TRUE else [self.holds(premise)]
        self.assume(conclusion, " ".join(words))

    def _factor(self, text: str) -> Product:
        return self.plainest(self.case(parse(text, "number")))

    def _products(self, summands: Any) -> list[Product]:
        return [
            prod(map(self._factor, x["factors"]), start=self._factor(x["multiplier"]))
            for x in summands
        ]

    def _expansion(self, products: list[Product], texts: Sequence[str]) -> Impossible:
        """The terms that the step leaves out are put back."""
        variables = list(map(self._factor, texts))
        total = Polynomial.sum(x.expanded for x in products)
        others = in_variables(total, [x.expanded for x in variables])
        if len(others) > MOST_TERMS:
            raise NoExport(f"the step `expand` with more than {MOST_TERMS:,} terms")
        for powers, c in sorted(others.items()):
            factors = (x**k for x, k in zip(variables, powers, strict=True))
            products.append(prod(factors, start=Product(-c)))
        return self.contradiction(products)

    def _within(self, case: Case, names: dict[str, str]) -> "Proof":
        """A proof about other variables, in which nothing is known yet."""
        return Proof(self.sheet, case, Notation({**self.written.names, **names}))

    def _distance(self, weight: Term, order: str, route: str, proofs: Any) -> None:
        def at(text: str) -> Term:
            return grouped(terms.substitute(weight, {terms.WEIGHED: parse(text, "partition")}))

        tasks, self.case = with_distance(self.case, weight, order, route)
        sign = grouped(terms.number(KINDS["rise"][order]))
        ends = {"FP": at("P"), "FQ": at("Q"), "Fmeet": at("P & Q"), "Fjoin": at("P | Q")}
        form, (P, Q, R) = fill(ROUTES[route], sign=sign, **ends), map(terms.var, "PQR")
        values = {"edge": fill("sign*(y - x)", sign=sign, x=at("Q"), y=at("R")), "here": form}
        values["there"] = terms.substitute(form, {Q: R})
        goals = "edge > 0", "there - here <= edge", "here - there <= edge"

        def on_an_edge(proof: Proof) -> None:
            proof.relations = [(Q, R, "below")]
            proof.relate(parse("not same(Q, R)"), "unequal")
            proof.assume(parse("blocks(Q) == blocks(R) + 1"), "merged")

        lines = ["intro P₀ Q₀ R₀ below unequal merged", "refine ⟨?_, ?_, ?_⟩"]
        edge = Case(Order([P, Q, R], [(Q, R)]), tasks[0].case.scope)
        for goal, steps in zip(goals, proofs, strict=True):
            inner = self._within(edge, {x: f"{x}₀" for x in "PQR"})
            lines.append(_bullet(inner.whole_proof(fill(goal, **values), [on_an_edge, *steps])))
        unit = "(.inl rfl)" if sign is ONE else "(.inr rfl)"
        head = f"Route.{route} {self.written.weight(weight)} {self.written(sign)} {unit} <| by\n"
        self.formulas[weight] = self.have(head + indent("\n".join(lines), "  ")), form

    def _lemma(self, lemma: Lemma, texts: Any, goal: Term, steps: Any) -> None:
        if lemma.statement["counts"] or lemma.statement["weights"]:
            raise NoExport("the step `lemma` for whole numbers or weights")
        sorts = dict.fromkeys(lemma.statement["partitions"], "partition")
        sorts |= dict.fromkeys(lemma.statement.get("reals", []), "number")
        values = {Term(NAMED[sort], x): grouped(parse(texts[x], sort)) for x, sort in sorts.items()}
        formula = terms.substitute(Term("or", Term("not", lemma.hypothesis), lemma.claim), values)
        given = f"{lemma.name} n positive {self.written.arguments(*values.values())}"
        rule = "Or.inr (a := ¬ True)" if lemma.hypothesis is TRUE else "either"
        inner = self.branch().of(Term("or", Term("not", formula), goal), steps)
        raise _Done(f"by_lemma ({rule} ({given})) <| by\n{indent(inner, '  ')}")

    def closed_form(self, term: Term) -> tuple[str, Term]:
        """A sum over blocks or cells is one over items, each of which takes its share."""
        if term.op not in SUMS:
            return super().closed_form(term)
        *partitions, body = term.args
        head = f"{SUMS[term.op][0]}_eq {self.written.arguments(*partitions)}"
        if term.op == "over_empty" and body is ZERO:
            return head, ZERO
        order = Order(self.case.order.variables, self.case.order.relations)
        inner = self._within(Case(order, self.case.scope), {})
        inner.relations, inner.case.member = self.relations, plainest(term)
        if term.op == "over_empty" or not (parts := _shares(inner.case)):
            raise NoExport(f"the sum `{term}`")
        share, total, sums = ZERO, ZERO, "(Sums.zero n)"
        for kind, s, c in parts:
            x, y = (Term("mul", fill(text, s=s), c) for text in _SUMMABLE[kind])
            share, total = Term("add", share, x), Term("add", total, y)
            own = "" if kind == "one" else self.written.arguments(s)
            sums = f"(Sums.add {sums} {self.written.arguments(c)} (Sums.{kind} {own}))"
        body, size = inner.case.member.args[0].args
        goal = Term("eq", body, Term("mul", size, share))
        each = "by\n" + indent(f"intro item\n{inner.whole_proof(goal, [])}", "  ")
        return f"{head} {sums} {self.have(each, f'∀ item, {self.written(goal)}')}", total


class _Done(Exception):
    """A step has proved the goal. The argument is the proof."""


def _bullet(lines: str) -> str:
    return "·" + indent(lines, "  ")[1:]


def _shares(case: Case) -> list[tuple[str, Term, Term]] | None:
    """An item's share of the sum at hand: of each part the kind, the partition and the factor."""
    assert case.member
    try:
        value = case(*case.member.args)
    except (Undecided, NoValue, InvalidCertificate):
        return None
    below = Product(1, {x: k for x, k in value.powers.items() if k < 0})
    parts = []
    for monomial, c in (value * below**-1).expanded.terms.items():
        part = Product.of(Polynomial({monomial: c})) * below
        varying = Product(1, {x: k for x, k in part.powers.items() if sizes_in(x.term)})
        (s,) = next((x.args for x in sizes_in(varying.term)), [TOP])
        kinds = [kind for kind, (x, _) in _SUMMABLE.items() if fill(x, s=s) is varying.term]
        if not kinds:
            return None
        parts.append((kinds[0], s, grouped((part * varying**-1).term)))
    return parts or [("one", TOP, ZERO)]
