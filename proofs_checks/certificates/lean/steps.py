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
    Undecided,
    signs_of_product,
)
from proofs_checks.certificates.checker.language import NAMED, fill, parse
from proofs_checks.certificates.checker.meaning import GAPS, KINDS, Case, Scope
from proofs_checks.certificates.checker.order import Order
from proofs_checks.certificates.checker.steps import ROUTES, opposite, with_distance
from proofs_checks.certificates.lean.notation import SUMS, NoExport, Notation, grouped
from proofs_checks.certificates.lean.signs import CHECKED, NAMES, Impossible
from proofs_checks.certificates.lean.values import Values

FACTS = (
    *("whole", "information", "entropy strict", "heron"),
    *("blocks strict", "blocks modular", "blocks monotone"),
    *("weight monotone", "weight strict", "weight modular", "log", "log strict", "log monotone"),
)
"""The fixed text proves each as `Fact.name`, in the words of the checker."""
MOST_TERMS = 3000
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
        """The lines that prove the goal, without those that nothing uses."""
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
            split = f"em ({self.written(plain)})"
            self.lines.append(
                f"obtain {name} | {name} := {split if plain is condition else f'({split}).symm'}"
            )
            first, second = (lambda proof, x=x: proof.relate(x, name) for x in sides)
        else:
            value = self.case(plain.args[0]) - self.case(plain.args[1])
            scale, base = value.expanded.primitive
            self.meet_atoms(base)
            wanted = SIGNS[COMPARISONS[plain.op]]
            wanted = wanted if plain is condition else ANY_SIGN - wanted
            signs = frozenset(x for x in ANY_SIGN if signs_of_product(scale * x, []) <= wanted)
            both = signs, ANY_SIGN - signs
            claim = " ∨ ".join(self.has(base, each) for each in both)
            self.lines.append(
                f"obtain {name} | {name} : {claim} := Has.cases _ {NAMES[signs]} {CHECKED}"
            )

            def narrowing(side: int) -> Any:
                def narrow(proof: Proof) -> None:
                    proof.case = proof.case.assuming(sides[side])
                    proof.record(base, both[side], name)
                    proof.as_one_factor(value)

                return narrow

            first, second = narrowing(0), narrowing(1)
        self.lines.append("·" + indent(self.branch().of(goal, [first, *steps]), "  ")[1:])
        second(self)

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
            self.assume(
                Term("eq", terms.N, ONE), f"one_item {self.holds(Term('refines', TOP, BOTTOM))}"
            )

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
        self.assume(
            conclusion, " ".join(words if premise is TRUE else [*words, self.holds(premise)])
        )

    def _factor(self, text: str) -> Product:
        return self.plainest(self.case(parse(text, "number")))

    def _products(self, summands: Any) -> list[Product]:
        return [
            prod(map(self._factor, x["factors"]), start=self._factor(x["multiplier"]))
            for x in summands
        ]

    def _expansion(self, products: list[Product], texts: Sequence[str]) -> Impossible:
        """The terms that the step leaves out are put back."""
        variables, total = (
            list(map(self._factor, texts)),
            Polynomial.sum(x.expanded for x in products),
        )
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
            lines.append(
                "·"
                + indent(inner.whole_proof(fill(goal, **values), [on_an_edge, *steps]), "  ")[1:]
            )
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
        given = (
            f"Or.inr (a := ¬ True) ({given})" if lemma.hypothesis is TRUE else f"either ({given})"
        )
        inner = self.branch().of(Term("or", Term("not", formula), goal), steps)
        raise _Done(f"by_lemma ({given}) <| by\n{indent(inner, '  ')}")

    def closed_form(self, term: Term) -> tuple[str, Term]:
        """A sum whose term is a + b·size + c·size², or 0 in each empty cell."""
        if term.op not in SUMS:
            return super().closed_form(term)
        (name, sizes), (*partitions, body) = SUMS[term.op], term.args
        free = {Term(x): Term("real", f"the {x}") for x in sizes.split()}
        body, size = terms.substitute(body, free), Term("real", "the size")
        numbers = {
            **self.case.scope.numbers,
            **dict.fromkeys((x.text for x in free.values()), "real"),
        }
        case = Case(Order(self.case.order.variables), Scope(numbers, self.case.scope.weights))
        case = case.assuming(Term("gt", size, ZERO)) if size in free.values() else case
        weights = _by_power(case, body, size, list(free.values()))
        if weights is None or (term.op == "over_empty" and weights["a"] is not ZERO):
            raise NoExport(f"the sum `{term}`")
        inner = self._within(
            Case(case.order, case.scope), {x.text: word.op for word, x in free.items()}
        )
        if term.op == "over_empty":
            total, binders, goal, steps = ZERO, sizes, Term("eq", body, ZERO), []
        else:
            cells = Term("meet", *partitions) if partitions[1:] else partitions[0]
            total = fill("a*blocks(s) + b*n + c*(2*pairs(s) + n)", s=cells, **weights)
            goal = fill("x == a + b*y + c*y**2", x=body, y=size, **weights)
            binders, steps = f"{sizes} above", [lambda x: x.assume(Term("gt", size, ZERO), "above")]
            partitions += weights.values()
        claim = f"∀ {sizes} : Number, {'size > 0 → ' * len(steps)}{inner.written(goal)}"
        each = self.have(
            "by\n" + indent(f"intro {binders}\n{inner.whole_proof(goal, steps)}", "  "), claim
        )
        return f"{name}_eq {self.written.arguments(*partitions)} {each}", total


class _Done(Exception):
    """A step has proved the goal. The argument is the proof."""


def _by_power(case: Case, body: Term, size: Term, sizes: list[Term]) -> dict[str, Term] | None:
    """The a, b and c of a term that is a + b·size + c·size², if it is."""
    try:
        value = case(body)
    except (Undecided, NoValue):
        return None
    below = Product(1, {x: -k for x, k in value.powers.items() if k < 0})
    parts: dict[int, list[Product]] = {0: [], 1: [], 2: []}
    for monomial, c in (value * below).expanded.terms.items():
        rest = Product.of(Polynomial({tuple(x for x in monomial if x is not size): c})) * below**-1
        if monomial.count(size) > 2 or not set(terms.walk(rest.term)).isdisjoint(sizes):
            return None
        parts[monomial.count(size)].append(rest)
    return {x: grouped(Product.sum(parts[k]).term) for k, x in enumerate("abc")}
