"""Which instances of the checker's facts bear on a case, and which extra lattice terms."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, permutations, product
from math import floor
from typing import Any, TypeAlias

from exact.budget import Budget
from exact.terms import N, Term, number
from proofs_checks.certificates.checker.algebra import (
    ONE,
    Polynomial,
    Product,
    normal_form,
    operand,
)
from proofs_checks.certificates.checker.facts import SHARES, instance
from proofs_checks.certificates.checker.knowledge import COMPARISONS, SIGNS, NoValue, Undecided
from proofs_checks.certificates.checker.language import InvalidCertificate, fill
from proofs_checks.certificates.checker.meaning import Case, is_whole
from proofs_checks.certificates.checker.order import BOTTOM, TOP, Order
from proofs_checks.certificates.checker.steps import opposite
from proofs_checks.certificates.checker.sums import sizes_in
from proofs_checks.certificates.search.constraints import Constraint, Step, contradiction
from proofs_checks.certificates.search.jensen import as_one_logarithm
from proofs_checks.certificates.search.maxima import on_maxima
from proofs_checks.certificates.search.powers import power_sums, tangents

Instance: TypeAlias = tuple[str, Sequence[Term | Polynomial | Product | int]]
"""The name of a fact, and its arguments."""
Family: TypeAlias = tuple[Any, ...]
"""A function of one partition, such as ("entropy",) or ("tuples", 3)."""

MOST_MEETS, MOST_TERMS, _LONGEST_ROUNDED = 70, 14, 10
_OTHER_ITEMS = Product.of(N) - Product(1)
_ALL_PAIRS = Product.of(N) * _OTHER_ITEMS
SOME_ITEM = Constraint(_OTHER_ITEMS.expanded, ">=", ({"fact": "whole", "of": ["n"]},), True)
_OF_ONE_TERM = {
    "smallest and largest": {"smallest", "largest"},
    "largest and the rest": {"smallest", "largest"},
    "smallest and the rest": {"smallest", "largest"},
    "largest and blocks": {"largest"},
    "pairs in the largest": {"largest"},
    "pairs below the largest": {"largest"},
    "pairs above the smallest": {"smallest"},
    "fewest pairs": {"blocks"},
    "most pairs": {"blocks"},
    "most entropy": {"entropy"},
    "collisions": {"entropy"},
    "least entropy": {"largest"},
    "block below the largest": {"largest"},
    "block above the smallest": {"smallest"},
}
"""The facts that tie one function to others, and the functions that call for each."""


def all_atoms(polynomials: Iterable[Polynomial]) -> list[Term]:
    """The atoms of these polynomials, and those within their roots, logarithms and so on."""
    found: set[Term] = set()
    for atom in {atom for polynomial in polynomials for atom in polynomial.atoms}:
        found.add(atom)
        if atom.op in ("root", "log", "exp", "acos", "floor", "pow"):
            for part in atom.args[: 2 if atom.op == "pow" else 1]:
                found.update(all_atoms(normal_form(part).powers))
    return sorted(found)


def families(atoms: Sequence[Term]) -> dict[Family, list[Term]]:
    """The functions of one partition that occur, each with the terms that it is taken of."""
    found: dict[Family, list[Term]] = defaultdict(list)
    for atom in atoms:
        match atom.op, atom.args:
            case "pairs" | "block", (term,):
                found["tuples", 2 if atom.op == "pairs" else 1].append(term)
            case "tuples", (k, term):
                found["tuples", *k.args].append(term)
            case "entropy" | "blocks" | "largest" | "smallest" | "weight", (*kind, term):
                found[atom.op, *kind].append(term)
            case "pow", (base, Term("blocks", (term,))):
                found["colourings", base].append(term)
    if Term("log", N) in atoms and ("entropy",) in found:
        found["entropy",].append(BOTTOM)
    return found


class Instances:
    """Remembers the facts that depend on the order alone, as many cases share an order."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.open_case: tuple[Term, ...] = ()
        """What is supposed in the case that the search is trying to rule out."""
        self.unrefuted = 0
        """How many cases have been found to have no plain refutation."""
        self.signs_of_sums: dict[object, Step | None] = {}
        """The comparisons of sums that have been tried, each with its proof if it has one."""
        self._known: dict[object, list[Constraint]] = {}
        self._apart: dict[tuple[Order, Polynomial], list[tuple[Term, Term]]] = {}

    def constraints(self, case: Case, is_wide: bool = False) -> list[Constraint]:
        """The facts, and then what was supposed, in order. `is_wide` goes further afield."""
        supposed = [Constraint.of(*item) for item in case.known.items()]
        atoms = all_atoms(case.known)
        facts = [SOME_ITEM, *self._made(case, _on_numbers(atoms))]
        facts += self._made(case, _on_logarithms(case))
        facts += self._made(case, _on_powers(case, atoms))
        facts += self._made(case, _on_shares(case, atoms))
        if on_best := self._made(case, on_maxima(case, atoms)):
            facts += on_best
            atoms = all_atoms([*case.known, *(x.polynomial for x in on_best)])
        if is_wide:
            facts += self._made(case, _across(case, atoms))
            atoms = all_atoms([*case.known, *(x.polynomial for x in facts)])
        found = families(atoms)
        positive = [x for x in supposed if x.relation == ">" and found.keys() - {("tuples", 2)}]
        apart = [pair for x in positive for pair in self.apart(case, x)]
        for family, terms in found.items():
            key = case.order, family, tuple(terms), is_wide, tuple(apart)
            if key not in self._known:
                chosen = _on_terms(case.order, family, terms, apart, is_wide)
                self._known[key] = self._made(case, chosen)
            facts += self._known[key]
        every = all_atoms([*case.known, *(x.polynomial for x in facts)])
        values = [Product.of(x).expanded for x in every]
        self.budget.spend(500 + 40 * len(values) + 8 * sum(len(x.terms) for x in case.known))
        plain = [Constraint.of(x, case.signs_of_polynomial(x), is_fact=True) for x in values]
        plain.append(Constraint.of(_ALL_PAIRS.expanded, case.signs(_ALL_PAIRS), is_fact=True))
        return [x for x in (*facts, *plain, *supposed) if x.relation]

    def apart(self, case: Case, positive: Constraint) -> list[tuple[Term, Term]]:
        """The pairs of terms that differ because this constraint holds."""
        key = case.order, positive.polynomial
        if key not in self._apart:
            atoms = positive.polynomial.atoms
            terms = [atom.args[0] for atom in sorted(atoms) if atom.op == "pairs"]
            is_gap = len(atoms) <= 4 and all(atom.op in ("pairs", "n") for atom in atoms)
            pairs = combinations([BOTTOM, *terms, TOP] if is_gap else [], 2)
            self._apart[key] = [
                pair for pair in pairs if _holds(case, opposite(Term("same", *pair)))
            ]
        return self._apart[key]

    def _made(self, case: Case, instances: Iterable[Instance]) -> list[Constraint]:
        found: dict[Polynomial, Constraint] = {}
        for fact, arguments in instances:
            given = list(map(_as_term, arguments))
            premise, conclusion = instance(fact, given)
            self.budget.spend(150)
            if not _holds(case, premise):
                continue
            try:
                value = (case(conclusion.args[0]) - case(conclusion.args[1])).expanded
            except (Undecided, NoValue, InvalidCertificate):
                continue
            step = {"fact": fact, "of": [term.text for term in given]}
            made = Constraint.of(value, SIGNS[COMPARISONS[conclusion.op]], step, is_fact=True)
            if value.terms and (made.polynomial not in found or made.relation != ">="):
                found[made.polynomial] = made
        return list(found.values())


def _as_term(value: Term | Polynomial | Product | int) -> Term:
    if isinstance(value, int):
        return number(value)
    return value if isinstance(value, Term) else value.term


def _holds(case: Case, condition: Term) -> bool:
    try:
        return case.truth(condition)
    except (Undecided, NoValue, InvalidCertificate):
        return False


def rounded(constraints: Iterable[Constraint]) -> list[Constraint]:
    """What more the inequalities between whole numbers say."""
    found = []
    for x in constraints:
        is_plain = x.steps and () not in x.polynomial.terms
        if (
            x.relation in (">", ">=")
            and len(x.polynomial.terms) <= _LONGEST_ROUNDED
            and not is_plain
        ):
            more = _rounded(*x.content)
            found += [replace(more, steps=x.steps + more.steps, is_fact=x.is_fact)] if more else []
    return found


@lru_cache(maxsize=1 << 10)
def _rounded(polynomial: Polynomial, relation: str) -> Constraint | None:
    if not all(is_whole(Product.of(atom)) for atom in polynomial.atoms):
        return None
    constant = polynomial.terms.get((), 0)
    varying = Polynomial.sum([polynomial, ONE.scaled(-constant)])
    if not varying.terms:
        return None
    unit = abs(varying.primitive[0])
    unit *= 2 if is_whole(Product.of(varying.scaled(1 / (2 * unit)))) else 1
    bound, whole = -constant / unit, varying.scaled(1 / unit)
    if not is_whole(Product.of(whole)) or (bound % 1 == 0 and relation != ">"):
        return None
    excess = Polynomial.sum([whole, ONE.scaled(-floor(bound))])
    steps: list[Step] = [{"fact": "whole", "of": [repr(excess)]}]
    if bound % 1:
        wrong, given = Constraint(excess.scaled(-1), ">="), Constraint(polynomial, relation)
        proof = contradiction([(1, [wrong]), (1 / unit, [given]), (bound % 1, [])])
        steps.insert(0, {"suppose": f"{excess} <= 0", "proof": proof})
    return Constraint(Polynomial.sum([excess, ONE.scaled(-1)]), ">=", tuple(steps))


def _on_terms(
    order: Order,
    family: Family,
    terms: list[Term],
    apart: Sequence[tuple[Term, Term]],
    is_wide: bool,
) -> Iterator[Instance]:
    op, *kind = family
    if op not in ("tuples", "largest", "smallest"):
        yield from ((f"{op} strict", [*kind, *pair]) for pair in apart)
        ends = [Term("meet" if op == "entropy" else "join", *pair) for pair in apart]
        terms = _distinct(order, [*terms, *(term for pair in apart for term in pair), *ends])
    if op in ("tuples", "entropy"):
        generators = _distinct(order, [part for term in terms for part in factors_of(term)])
        if op == "entropy" and len(generators) > 1:  # The bottom only bounds the rest.
            generators = [term for term in generators if term is not BOTTOM]
        generators += [BOTTOM] * (kind == [1])
        meets = [TOP]
        for generator in generators:
            if len(meets) <= MOST_MEETS:
                meets = _distinct(order, [*meets, *(Term("meet", x, generator) for x in meets)])
        for low in meets:
            others = [term for term in generators if not order.is_below(low, term)]
            if op == "tuples":
                yield "pattern", [*kind, low, *_greatest(order, low, others)]
            else:
                yield from _elemental(order, low, others, BOTTOM in terms)
        return
    terms = _distinct(order, terms)
    for _ in range(0 if op in ("largest", "smallest") else 1 + is_wide):
        pairs = [pair for pair in combinations(terms, 2) if not _are_comparable(order, *pair)]
        if len(terms) <= MOST_TERMS:
            yield from ((f"{op} modular", [*kind, *pair]) for pair in pairs)
            terms = _distinct(
                order, [*terms, *(Term(x, *pair) for pair in pairs for x in ("meet", "join"))]
            )
    terms = _distinct(order, [*terms, BOTTOM, TOP])
    above = {s: {t for t in terms if t is not s and order.is_below(s, t)} for s in terms}
    for s in terms:
        covers = above[s].difference(*(above[t] for t in above[s]))
        yield from ((f"{op} monotone", [*kind, s, t]) for t in terms if t in covers)


def _elemental(
    order: Order, given: Term, others: list[Term], has_bottom: bool
) -> Iterator[Instance]:
    """Shannon's elemental inequalities with this condition."""
    others = _greatest(order, given, others)
    yield from (("information", [s, t, given]) for s, t in combinations(others, 2))
    if len(others) == 1:
        yield "information", [*others, *others, given]
    if not others and has_bottom:
        yield "information", [BOTTOM, BOTTOM, given]


def _greatest(order: Order, low: Term, others: list[Term]) -> list[Term]:
    """Those of the others whose meets with `low` are the greatest, one for each such meet."""
    meets = {order.simplest(Term("meet", low, term)): term for term in reversed(others)}
    kept = [
        t for m, t in meets.items() if not any(m is not x and order.is_below(m, x) for x in meets)
    ]
    return kept[::-1]


def factors_of(term: Term) -> list[Term]:
    """The partitions of which a term is the meet."""
    return [x for part in term.args for x in factors_of(part)] if term.op == "meet" else [term]


def _distinct(order: Order, terms: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(map(order.simplest, terms)))


def _are_comparable(order: Order, s: Term, t: Term) -> bool:
    return order.is_below(s, t) or order.is_below(t, s)


def _quotient(value: Product) -> list[Product]:
    below = Product(1, {factor: -k for factor, k in value.powers.items() if k < 0})
    return [value * below, below]


def _on_numbers(atoms: list[Term]) -> Iterator[Instance]:
    for atom in atoms:
        match atom.op, atom.args:
            case "floor", _:
                top, bottom = _quotient(operand(atom))
                for pair in [top, bottom], [-top, -bottom]:
                    yield from ((fact, pair) for fact in ("floor below", "floor above"))
            case "pow", pair if pair[1].op not in ("blocks", "mul", "pow"):
                yield "bernoulli", pair
            case "exp", _:
                yield "exp", _quotient(operand(atom))
            case "log", (x,) if x.op != "const":
                yield from (("log", pair) for pair in ([x, 1], [1, x]))
            case "log", (x,):
                yield from (("log strict", pair) for pair in ([x, 1], [1, x]))
            case "acos", (x,):
                yield "half turn", [x]
            case "mismatch", pair:
                functions = "pairs", "entropy", "blocks", "largest", "smallest"
                yield from ((f"shape and {op}", pair) for op in functions)
            case "mean", (s, t, Term("entropy", _)):
                for bound in "above", "below", "above strict", "below strict":
                    yield from ((f"mean entropy {bound}", pair) for pair in ([s, t], [t, s]))
            case "row" | "column", _:
                yield "empty cell", []
    yield from on_angles(atoms)
    yield from _on_traces(atoms)


def _on_traces(atoms: list[Term]) -> Iterator[Instance]:
    """The Gram matrix of any three partitions between which χ² is taken."""
    partitions = set()
    for atom in atoms:
        match atom:
            case Term("over_items", (Term("div", (Term("div", (Term("block"), s)), t)),)):
                partitions |= {x.args[0] for x in (s, t) if x.op == "block"}
    listed = sorted(partitions)[:4]
    yield from (("cauchy schwarz", triple) for triple in combinations([*listed, TOP], 3))
    yield from (("gram", triple) for triple in combinations(listed, 3))


def _on_powers(case: Case, atoms: list[Term]) -> Iterator[Instance]:
    """Sums of powers obey what entropies do, with the sign turned."""
    yield from tangents(atoms)
    for x, terms in power_sums(case, atoms).items():
        shannon = _on_terms(case.order, ("entropy",), [*terms, BOTTOM], [], False)
        yield from (("power sums", [x, *partitions]) for _, partitions in shannon)


def _on_logarithms(case: Case) -> Iterator[Instance]:
    """Tangents where the logarithms of a polynomial add up, and where its other two terms say."""
    for x in (x for x in case.known if sum(atom.op == "log" for atom in x.atoms) > 1):
        rest = [{m: max(c, -c)} for m, c in x.terms.items() if all(atom.op != "log" for atom in m)]
        found: list[Any] = [list(map(Polynomial, rest))] if len(rest) == 2 else []
        with suppress(Undecided, NoValue, InvalidCertificate):
            found += [_quotient(case(z))] if (z := as_one_logarithm(x, ("log",))) else []
        for a, b in found:
            yield from product(("log", "log monotone"), ([a, b], [b, a]))


def _on_shares(case: Case, atoms: list[Term]) -> Iterator[Instance]:
    """The facts that compare the sums of size²/row, or of size²/(row·column), of several tables."""
    sums = [atom for atom in atoms if atom.op == "over_items"]
    if len(sums) < 2 or case.member is not None:
        return
    sized = [{x.args[0] for x in sizes_in(*total.args) if x.op == "block"} for total in sums]
    sides = set(_distinct(case.order, case.order.variables)).union(*sized) - case.witnesses.keys()
    pairs = [
        (s, t)
        for s, t in permutations(sorted(sides), 2)
        if any(s in x and case.order.simplest(Term("meet", s, t)) in x - {s} for x in sized)
    ]
    for fact, term in SHARES.items():
        share = f"over_cells(s, t, {term})"
        tables = [(s, t) for s, t in pairs if case(fill(share, s=s, t=t)).term in sums]
        for (s, t), (u, v) in permutations(tables, 2):
            if t is v:
                yield fact, [s, t, u]
            elif t is u and fact == "finer rows":
                yield "by way of", [s, t, v]


def on_angles(atoms: Sequence[Term]) -> Iterator[Instance]:
    """The facts that compare these arccosines."""
    cosines: list[Term | int] = [atom.args[0] for atom in atoms if atom.op == "acos"]
    for x in cosines:
        yield from (
            ("angles", [x, *pair]) for pair in combinations([y for y in cosines if y is not x], 2)
        )
    for pair in permutations([*cosines, 1, 0, -1] if cosines else [], 2):
        if any(x in cosines for x in pair):
            yield from ((fact, pair) for fact in ("acos strict", "acos monotone"))


def _across(case: Case, atoms: list[Term]) -> Iterator[Instance]:
    """The facts that tie different functions together."""
    found, order = families(atoms), case.order
    for fact, ops in _OF_ONE_TERM.items():
        terms = _distinct(order, (term for op in sorted(ops) for term in found.get((op,), [])))
        yield from ((fact, [term]) for term in terms)
    terms = _distinct(order, [term for each in found.values() for term in each])[:MOST_TERMS]
    if ("blocks",) in found:
        yield from (("merges", pair) for pair in permutations([BOTTOM, *terms, TOP], 2))
        floors: list[Term | int] = [2, *(atom for atom in atoms if atom.op == "floor")]
        yield from (("whole sizes", [s, x]) for s in found.get(("tuples", 2), []) for x in floors)
        yield from (("cells", pair) for pair in combinations(found["blocks",], 2))
    for pair in combinations(terms, 2):
        yield from ((f"nested {op}", pair) for op in ("blocks", "entropy") if (op,) in found)
    if any(atom.op == "over_items" for atom in atoms):
        yield from (
            ("chi squared", pair) for pair in combinations_with_replacement(order.variables, 2)
        )
    sizes = [atom.args[0] for atom in atoms if atom.op == "log"]
    sizes += [Term("blocks", term) for term in found.get(("entropy",), []) if ("blocks",) in found]
    yield from ((fact, pair) for fact in ("log", "log monotone") for pair in permutations(sizes, 2))
    if ("tuples", 2) in found:
        yield from (("logical entropy", [term]) for term in found.get(("entropy",), []))
    for atom in atoms:
        if atom.op == "pow":
            yield from ((fact, atom.args) for fact in ("bernoulli", "binomial"))
