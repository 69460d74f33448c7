"""Why a term has the value, and a condition the truth, that the checker finds in one case.

`Is ρ x e` says that the number x, as the statement writes it, is the formula e in the atoms.
"""

from collections.abc import Sequence
from copy import copy
from typing import Self

from exact import terms
from exact.terms import BOTTOM, ONE, TOP, ZERO, Term, number
from proofs_checks.certificates.checker.algebra import Polynomial, Product
from proofs_checks.certificates.checker.expansion import with_all_pairs
from proofs_checks.certificates.checker.knowledge import COMPARISONS, SIGNS
from proofs_checks.certificates.checker.language import fill, parse
from proofs_checks.certificates.checker.meaning import AT_THE_ENDS, GAPS, Case
from proofs_checks.certificates.lean.notation import FUNCTIONS, NoExport, Notation, grouped, view
from proofs_checks.certificates.lean.order import Relation, proof_below
from proofs_checks.certificates.lean.signs import CHECKED, Known, Sheet

LONGEST_PROOF = 2_000_000
_BY_DEFINITION = {
    "n": ("gt", "cast_pos n"),
    "count": ("ge", "cast_nonneg _"),
    "pairs": ("ge", "pairs_nonneg _"),
    "entropy": ("ge", "entropy_nonneg _"),
    "blocks": ("gt", "blocks_pos _"),
    "block": ("gt", "sizeAt_pos _ _"),
}
"""How each of these atoms compares with 0."""


class Values(Known):
    """It follows the checker's case, and gives its reasons."""

    def __init__(self, sheet: Sheet, case: Case, written: Notation) -> None:
        super().__init__(sheet)
        self.case, self.written = case, written
        self.relations: Sequence[Relation] = ()
        self.formulas: dict[Term, tuple[str, Term]] = {}
        """For a weight or a sum, the proof that it has a closed form, and that form."""
        self.values: dict[Term, str] = {}

    def branch(self) -> Self:
        """A case within this one, with no lines yet."""
        other = copy(self)
        other.lines, other.known, other.squares = [], dict(self.known), dict(self.squares)
        other.formulas, other.values = dict(self.formulas), dict(self.values)
        return other

    def look_up(self, base: Polynomial) -> tuple[frozenset[int], str]:
        if (atom := base.atom) and atom not in self.values:
            self.value(atom)
        if atom and atom.op == "root":
            x = atom.args[0]
            signs = self.signs(self.plainest(self.case(x)))
            op = "ge" if len(signs) > 1 else "eq" if 0 in signs else "gt"
            self._of_atom(
                atom, op, f"sqrt_{op} {self.written.arguments(x)} {self.holds(Term(op, x, ZERO))}"
            )
        return super().look_up(base)

    def _of_atom(self, atom: Term, op: str, proof: str) -> None:
        known = f"Has.atom a{self.place(atom)} ({op}_iff.1 ({proof}))"
        self.record(Polynomial({(atom,): 1}), SIGNS[COMPARISONS[op]], known)

    def value(self, term: Term) -> str:
        """The proof that the term is some formula."""
        if term not in self.values:
            self.values[term] = f"({self._value(term)})"
            if len(self.values[term]) > LONGEST_PROOF:
                raise NoExport("a formula with so many nested cases")
        return self.values[term]

    def _value(self, term: Term) -> str:
        op, args = view(term)
        match op:
            case "const":
                return f"Is.num {args[0]}"
            case "group":
                return self._value(*args)
            case "rise" | "excess":
                return self._value(self.case(term).term)
            case "neg" | "add" | "sub" | "mul":
                return f"Is.{op} {' '.join(map(self.value, args))}"
            case "pow":
                return f"Is.pow {args[1]} {self.value(args[0])}"
            case "div":
                nonzero = self.holds(Term("ne", args[1], ZERO))
                self._factors_are_not_zero(self.case(args[1]))
                return f"Is.div {' '.join(map(self.value, args))} {nonzero}"
            case "if":
                holds, why = self.truth(args[0])
                return self._as(f"{'then' if holds else 'else'}_value {why}", args[2 - holds])
            case "min" | "max":
                branches = args if op == "max" else args[::-1]
                return self._value(Term("if", Term("ge", *args), *branches))
            case "pairs" | "entropy" | "blocks" | "block" | "weight":
                return self._of_partition(term)
            case "n" | "real" | "count":
                return self._atom(self.case(term).term)
            case "log":
                return self._log(term)
            case "sqrt":
                return self._root(term)
            case "distance" if args[0] in self.formulas:
                why, form = self.formulas[args[0]]
                ends = dict(zip(map(terms.var, "PQ"), args[1:], strict=True))
                return self._as(f"{why} _ _", terms.substitute(form, ends))
        return self._as(*self.closed_form(term))

    def closed_form(self, term: Term) -> tuple[str, Term]:
        """What an operation equals, and why, where that takes a proof of its own."""
        raise NoExport(f"the operation `{term.op}`")

    def _as(self, equation: str, other: Term) -> str:
        return f"Is.congr ({equation}) {self.value(other)}"

    def _atom(self, atom: Term) -> str:
        proof = f"Is.atom a{self.place(atom)}"
        self.values[atom] = f"({proof})"
        if atom.op in _BY_DEFINITION:
            self._of_atom(atom, *_BY_DEFINITION[atom.op])
        return proof

    def _of_partition(self, term: Term) -> str:
        *f, partition = term.args
        if (simplest := self.case.order.simplest(partition)) is not partition:
            function = self.written(*f) if f else f"({FUNCTIONS[term.op]})"
            equation = f"congrArg {function} {self.holds(Term('same', partition, simplest))}"
            return self._as(equation, Term(term.op, *f, simplest))
        if partition in (TOP, BOTTOM) and not f:
            value = parse(AT_THE_ENDS[term.op][partition is TOP])
            return self._as(f"{term.op}_{partition.op}", value)
        return self._atom(term)

    def _log(self, term: Term) -> str:
        """One factor is taken out at a time."""
        x, logs = term.args[0], self.case(term).expanded.terms
        if not logs:
            return self._as(f"(congrArg log {self.holds(Term('eq', x, ONE))}).trans log_one", ZERO)
        (atom,), k = min(logs.items())
        if atom is term:
            return self._atom(atom)
        values = {"x": grouped(x), "y": grouped(atom.args[0])}
        positive = self.holds(fill("x > 0 and y > 0", **values))
        why = f"{self.written.arguments(*values.values())} {positive}"
        rest = Term("log", Term("div" if k > 0 else "mul", *values.values()))
        total = Term("add", rest, atom if k > 0 else terms.negative(atom))
        return self._as(f"log_{'factor' if k > 0 else 'divisor'} {why}", total)

    def _root(self, term: Term) -> str:
        x, y = grouped(term.args[0]), self.case(term).term
        if y is not term:
            y = grouped(y)
            why = self.holds(fill("y >= 0 and y*y == x", x=x, y=y))
            return self._as(f"sqrt_of {self.written.arguments(x, y)} {why}", y)
        why = f"sqrt_square {self.written.arguments(x)} {self.holds(Term('ge', x, ZERO))}"
        proof = self._atom(term)
        square = f"Is.sub (Is.pow 2 ({proof})) {self.value(x)}"
        self.squares[term] = self.have(f"Has.of (eq_iff.1 ({why})) ({square})")
        return proof

    def _factors_are_not_zero(self, divisor: Product) -> None:
        """A divisor may be known as a whole, and yet a quotient is kept in factors."""
        for factor in divisor.powers:
            if 0 in self.look_up(factor)[0]:
                whole = self.as_one_factor(divisor)
                rest = (divisor * Product(1 / whole.scale, {factor: -1})).expanded
                known = self.look_up(*whole.powers)[1]
                proof = f"Has.factor {known} {self.formula(rest)} {CHECKED}"
                self.record(factor, SIGNS["!="], proof)

    def holds(self, condition: Term) -> str:
        """The proof of a condition that the checker finds true."""
        holds, why = self.truth(condition)
        if not holds:
            raise NoExport(f"the reason why {condition}")
        return why

    def truth(self, condition: Term) -> tuple[bool, str]:
        """Whether a condition holds, and the proof of it or of its negation."""
        holds, why = self._truth(condition)
        return holds, f"({why})"

    def _truth(self, condition: Term) -> tuple[bool, str]:
        op, args = view(condition)
        if op in COMPARISONS:
            return self._comparison(op, *args)
        if op in GAPS:
            return self._relation(op, *args)
        if op in ("true", "false"):
            return op == "true", "trivial" if op == "true" else "not_false"
        if op == "whole":
            return True, self._whole(*args)
        first, why = self.truth(args[0])
        match op, first:
            case "group", _:
                return first, why
            case "not", _:
                return not first, f"not_not_intro {why}" if first else why
            case "or", True:
                return True, f"Or.inl {why}"
            case "and", False:
                return False, f"mt And.left {why}"
        holds, then = self.truth(args[2 - first] if op == "if" else args[1])
        if op == "if":
            return (
                holds,
                f"{'then' if first else 'else'}_{'holds' if holds else 'fails'} {why} {then}",
            )
        if op == "and":
            return holds, f"And.intro {why} {then}" if holds else f"mt And.right {then}"
        return holds, f"Or.inr {then}" if holds else f"neither {why} {then}"

    def difference(self, left: Term, right: Term) -> str:
        """The proof that left − right is some formula."""
        return f"(Is.sub (ρ := ρ) {self.value(left)} {self.value(right)})"

    def _comparison(self, op: str, left: Term, right: Term) -> tuple[bool, str]:
        difference = self.difference(left, right)
        value = self.plainest(self.case(left) - self.case(right))
        signs, wanted = self.signs(value), SIGNS[COMPARISONS[op]]
        proof = f"Is.sign {difference} {self.shown(value)} {CHECKED}"
        if signs <= wanted:
            return True, f"{op}_iff.2 ({proof})"
        if signs & wanted:
            raise NoExport(f"the reason for the sign of {value}")
        return False, f"mt {op}_iff.1 (Sign.not ({proof}))"

    def _relation(self, op: str, s: Term, t: Term) -> tuple[bool, str]:
        pairs = [(s, t), (t, s)] if op == "same" else [(s, t)]
        if not all(self.case.order.is_below(*pair) for pair in pairs):
            gap = Term("ne", fill(GAPS[op], s=s, t=t), ZERO)
            return False, f"not_{op} {self.written.arguments(s, t)} {self.holds(gap)}"
        proofs = " ".join(proof_below(*pair, self.relations, self.written) for pair in pairs)
        return True, self.have(f"Order.antisymm {proofs}" if op == "same" else proofs)

    def _whole(self, x: Term) -> str:
        """x is a sum of products of whole numbers, where n(n − 1)/2 counts as one."""
        total, proof = ZERO, "(Whole.num 0)"
        for monomial, c in sorted(with_all_pairs(self.case(x).expanded).terms.items()):
            if c.denominator > 1 or any(
                y.op not in ("n", "count", "pairs", "blocks") for y in monomial
            ):
                raise NoExport(f"the reason why {x} is whole")
            product, why = number(abs(c.numerator)), f"(Whole.num {abs(c)})"
            for atom in monomial:
                own = f"{atom.op} {self.written.arguments(*atom.parts)}" if atom.parts else ""
                own = own or f"cast_of {self.written.arguments(atom)} rfl"
                product, why = Term("mul", product, atom), f"(Whole.mul {why} (Whole.{own}))"
            if c < 0:
                product, why = grouped(terms.negative(product)), f"(Whole.neg {why})"
            total, proof = Term("add", total, product), f"(Whole.add {proof} {why})"
        return f"Whole.congr {proof} {self.holds(Term('eq', x, total))}"
