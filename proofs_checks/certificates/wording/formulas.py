"""The checker's polynomials as a reader wants them: factored, in pair counts, or by a name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from math import prod
from typing import Any, Self, TypeAlias

from flint import fmpq_mpoly_ctx

from exact.numbers.fraction import from_flint, to_flint
from exact.terms import (
    BOUND_MEMBERS,
    MEMBER_FOLDS,
    ONE,
    TOP,
    WEIGHED,
    ZERO,
    N,
    Rewriting,
    Term,
    number,
    rule,
    walk,
)
from proofs_checks.certificates.checker.algebra import (
    Polynomial,
    Product,
    Rational,
    operand,
)
from proofs_checks.certificates.checker.chance import sides_in
from proofs_checks.certificates.checker.expansion import with_all_pairs
from proofs_checks.certificates.checker.knowledge import (
    ANY_SIGN,
    NEVER_NEGATIVE,
    POSITIVE,
    SIGNS,
    Knowledge,
    Signs,
    signs_of_product,
)
from proofs_checks.certificates.checker.order import Order
from proofs_checks.certificates.checker.sums import sizes_in
from proofs_checks.certificates.wording.lines import Line, Part, Summands, listed
from proofs_checks.certificates.wording.notation import PATTERN, factors_in, text_of

Factored: TypeAlias = tuple[Fraction, list[tuple[Summands, int]]]
"""A number, and factors with their powers."""

LONGEST_FORMULA = 240
_LONGEST_REPEATED, _LONGEST_ATOM = 130, 20
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_LETTERS = {"root": "ρ", "acos": "θ", **dict.fromkeys(["over_items", *MEMBER_FOLDS], "σ")}
_N_LESS_ONE = Polynomial({(N,): 1, (): -1})


class Formulas:
    """How one case of a proof writes its polynomials.

    With a `pair` of partitions it uses their four pair counts, which have these `letters`.
    """

    def __init__(self, pair: Sequence[Term] = (), letters: Sequence[Term] = ()) -> None:
        self.pair, self.letters, self.case = pair, letters, Knowledge(Order(pair))
        self._numbers = Counter[str]()
        self._lettered: dict[Term, Term] = {}
        self.meanings: dict[Term, Term] = {}
        """The value of each letter. All cases share it."""
        self.names: dict[Polynomial, tuple[Fraction, Term]] = {}
        """Primitive polynomials, each as a multiple of a term."""
        self.notes: list[Line] = []
        """What must be said of the names that were made since the last line."""
        if pair:
            p, q = pair
            patterns = (Term("meet", p, q),), (p, q), (q, p), (TOP, p, q)
            counts = (Term("apply", f"{PATTERN}2", *pattern) for pattern in patterns)
            self.meanings.update(zip(letters, counts, strict=True))

    def copy(self) -> Self:
        """The same for a narrower case, whose names stay its own."""
        other = copy(self)
        other.names, other._lettered, other.notes = dict(self.names), dict(self._lettered), []
        return other

    def letter(self, letter: str) -> Term:
        """A name that is new in the whole proof. No variable of a statement is Greek."""
        self._numbers[letter] += 1
        return Term("real", f"{letter}{self._numbers[letter]}")

    def abbreviated(self, parts: Sequence[Part]) -> tuple[Part, ...]:
        """The parts of a line, with a letter for each long root or sum that clutters it."""
        short, new = Rewriting(self._lettered), []
        formulas = [part for part in parts if type(part) is Term]
        text = " ".join(map(text_of, formulas))
        for atom in (x for formula in formulas for x in walk(formula)):
            if atom.op not in _LETTERS or atom in self._lettered or not is_closed(atom):
                continue
            is_fold, written = atom.op in MEMBER_FOLDS, short(atom)
            is_users = is_fold and any(x.op == "apply" for x in walk(atom))
            is_rare = atom.op == "over_items" and text.count(text_of(atom)) < 2
            if len(text_of(written)) > _LONGEST_ATOM and not is_users and not is_rare:
                name = self._lettered[atom] = short.results[atom] = self.letter(_LETTERS[atom.op])
                self.meanings[name] = Collected()(written) if is_fold else written
                new.append(Term("eq", name, self.meanings[name]))
        self.notes += [Line(("Here ", *listed(new), "."))] if new else []
        return tuple(short(x) if type(x) is Term else x for x in parts)

    def call(self, polynomial: Polynomial, name: Term) -> None:
        """Write a polynomial, and its multiples, by this term from now on."""
        scale, base = polynomial.primitive
        if scale and not base.atom:
            self.names[base] = 1 / scale, name

    def _counts(self) -> dict[Term, list[Term]]:
        """The letters whose sum each pair count is."""
        if not self.pair:
            return {}
        (p, q), (a, *others, d) = self.pair, ([x] for x in self.letters)
        b, c = (
            [] if self.case.order.is_below(*x) else y
            for x, y in zip([(p, q), (q, p)], others, strict=True)
        )
        sums = {
            self.case.order.simplest(Term("meet", p, q)): a,
            p: a + b,
            q: a + c,
            TOP: a + b + c + d,
        }
        return {Term("pairs", x): letters for x, letters in sums.items()}

    def is_in_letters(self, polynomial: Polynomial) -> bool:
        """Whether the four pair counts are all that it takes to write this."""
        return bool(self.pair) and with_all_pairs(polynomial).atoms <= self._counts().keys()

    def _factored(self, polynomial: Polynomial) -> Factored:
        """The factors, of which the one whose sign is open takes a sign that is known."""
        signs = self.case.signs_of_polynomial(polynomial) - {0}
        if self.pair and N not in (lowered := with_all_pairs(polynomial)).atoms:
            polynomial = lowered
        images = {x: [self._atom(x)] for x in polynomial.atoms} | self._counts()
        scale, factors = factored([(c, m) for m, c in polynomial.terms.items()], images)
        for place, (factor, k) in enumerate(factors):
            leaning = scale * min(signs) if len(signs) == 1 else sum(c for c, m in factor if m)
            if leaning < 0 and k % 2 and min(c for c, _ in factor) < 0:
                scale, factors[place] = -scale, (_negated(factor), k)
        return scale, factors

    def _atom(self, atom: Term) -> Term:
        if atom.op in ("root", "log", "exp", "acos", "floor"):
            return Term(atom.op, self.value(operand(atom)), *atom.args[1:])
        return atom

    def signs(self, polynomial: Polynomial) -> Signs:
        """The signs that a reader sees at a glance that it may have."""
        scale, base = polynomial.primitive
        if base in self.names and self.names[base][1].op == "apply":
            return frozenset([0, 1 if scale * self.names[base][0] > 0 else -1])
        if base == _N_LESS_ONE:
            return frozenset([0, 1 if scale > 0 else -1])
        scale, factors = self._factored(polynomial)
        return signs_of_product(scale, [(self._signs_of_sum(x), k) for x, k in factors])

    def _signs_of_sum(self, summands: Summands) -> Signs:
        known = dict.fromkeys(self.letters, SIGNS[">="])
        return _sum_signs(
            signs_of_product(c, [(known.get(x) or signs_by_form(x), 1) for x in m])
            for c, m in summands
        )

    def is_long(self, polynomial: Polynomial) -> bool:
        """Whether writing it would bring in a name."""
        factors = [] if polynomial.primitive[1] in self.names else self._factored(polynomial)[1]
        unnamed = (x for x, _ in factors if not {total(x), total(_negated(x))} & {*self._lettered})
        return any(_is_longer(factor, _LONGEST_REPEATED) for factor in unnamed)

    def value(self, value: Product, longest: int = _LONGEST_REPEATED) -> Term:
        """A quotient in lowest terms, and in factors that are positive if that is known."""
        scale, factors = value.scale, list[tuple[Summands, int]]()
        regrouped = sorted(self._regrouped(value), key=lambda x: len(x[0].terms))
        for polynomial, k in regrouped:
            c, own = self._factors(polynomial, longest, scale)
            scale *= c**k
            factors += [(factor, j * k) for factor, j in own]
        signs = (self.case.signs_of_polynomial(x) for x, _ in regrouped if not x.atom)
        if len(factors) == 1 or all(x >= {-1, 1} for x in signs):
            for place, (factor, k) in enumerate(factors):
                if k % 2 and min(c for c, _ in factor) < 0 and scale < 0:
                    scale, factors[place] = -scale, (_negated(factor), k)
        powers = Counter[Term]()
        for factor, k in factors:
            powers[self._in_margins(factor)] += k
        ordered = sorted(powers.items(), key=lambda x: (x[0].op == "add", x[0].length, x[0]))
        above, below = ([x for x, k in ordered for _ in range(k * sign)] for sign in (1, -1))
        top = product(scale, above)
        return Term("div", top, product(1, below)) if below and scale else top

    def _regrouped(self, value: Product) -> Iterable[tuple[Polynomial, int]]:
        """The factors, with those put together that have one name or are all the pairs."""
        powers = dict(value.powers)
        above = Product(1, {factor: k for factor, k in powers.items() if k > 0})
        if above.powers and above.expanded.primitive[1] in self.names:
            return [(above.expanded, 1), *((x, k) for x, k in powers.items() if k < 0)]
        n = Polynomial({(N,): 1})
        if self.pair and (k := powers.get(_N_LESS_ONE, 0)) * powers.get(n, 0) > 0:
            powers |= {n: powers[n] - k, _N_LESS_ONE: 0, n * _N_LESS_ONE: k}
        return [(factor, k) for factor, k in powers.items() if k]

    def _factors(self, polynomial: Polynomial, longest: int, sign: Rational = 1) -> Factored:
        """The factors, with a name for each long one. That takes the `sign` of the rest."""
        scale, base = polynomial.primitive
        if base in self.names:
            return scale * self.names[base][0], [([(1, [self.names[base][1]])], 1)]
        scale, factors = self._factored(polynomial)
        for place, (factor, k) in enumerate(factors):
            if _is_longer(factor, longest) or (factor[1:] and total(factor) in self._lettered):
                is_open = min(c for c, _ in factor) < 0 and total(factor) not in self._lettered
                if total(_negated(factor)) in self._lettered or (
                    is_open and k % 2 and sign * scale < 0
                ):
                    scale, factor = scale * (-1) ** k, _negated(factor)
                if total(factor) not in self._lettered:
                    self._lettered[total(factor)] = self.described(factor)
                factors[place] = [(1, [self._lettered[total(factor)]])], k
        return scale, factors

    def _in_margins(self, summands: Summands) -> Term:
        """A quadratic in the pair counts may be two products of margins, as in the ARI."""
        if len(summands) > 4 and all(len(m) == 2 and {*m} <= {*self.letters} for _, m in summands):
            a, b, c, d = self.letters
            for x, y in combinations_with_replacement([(a, b), (a, c), (b, d), (c, d)], 2):
                scale, rest = factored([*summands, *((-1, (u, v)) for u in x for v in y)])
                if scale > 0 and len(rest) == 2 and all(c > 0 for z, _ in rest for c, _ in z):
                    first = product(1, [Term("add", *x), Term("add", *y)])
                    return Term("add", first, product(scale, sorted(total(z) for z, _ in rest)))
        return total(summands)

    def condition(self, op: str, value: Product) -> Term:
        """`value op 0`, with what is taken away put on the other side."""
        scale, factors = self._factors(value.expanded, _LONGEST_REPEATED)
        op = _MIRRORED.get(op, op) if scale < 0 else op
        if len(factors) != 1 or factors[0][1] > 1 or (op in ("eq", "ne") and factors[0][0][2:]):
            sides = [self._in_margins(x) for x, k in factors for _ in range(k)]
            return Term(op, product(int(scale != 0), sides), ZERO)
        left, right = ([(c * s, m) for c, m in factors[0][0] if c * s > 0] for s in (1, -1))
        return Term(op, self._in_margins(left), total(right))

    def unsigned_sum(self, summands: Summands) -> Term:
        """Products of which none is negative, in factors where that leaves it plain."""
        if _is_longer(summands, LONGEST_FORMULA):
            return self.described(summands)
        scale, factors = factored(summands)
        if len(summands) > 2 and factors[1:] and all(c > 0 for x, _ in factors for c, _ in x):
            return product(scale, [total(x) for x, k in factors for _ in range(k)])
        coefficients = Polynomial({(number(j),): c for j, (c, _) in enumerate(summands)})
        scale = abs(coefficients.primitive[0]) or Fraction(1)
        return product(scale, [total([(c / scale, m) for c, m in summands])])

    def described(self, summands: Summands) -> Term:
        """A name for a long polynomial, and a note that describes it."""
        name = self.letter("Φ")
        variables = sorted({x for _, m in summands for x in m}, key=lambda x: (x.length, x))
        which = listed(variables)
        is_plain = all(c > 0 for c, _ in summands)
        if sum(len(text_of(x)) for x in variables) > LONGEST_FORMULA:
            which = [f"{len(variables)} quantities, which the certificate lists"]
        end = f", with {len(summands):,} terms."
        end = f"; all {len(summands):,} coefficients are non-negative." if is_plain else end
        degree = max(len(m) for _, m in summands)
        start = f" is a polynomial of degree {degree} in " if degree > 1 else " is linear in "
        self.notes.append(Line(("Here ", name, start, *which, end), described=(name, summands)))
        return name


def is_closed(term: Term) -> bool:
    """Whether a part of a formula has a value by itself, so that a letter can stand for it."""
    return not (sizes_in(term) or sides_in(term) or WEIGHED in walk(term) or _members_in(term))


def _members_in(term: Term) -> set[Term]:
    """The words for members that a term leaves to the sums around it."""
    if term.op in MEMBER_FOLDS:
        return _members_in(term.args[-1]) - {*term.args[:-1]}
    return {term} if term in BOUND_MEMBERS else set().union(*map(_members_in, term.parts))


def signs_by_form(term: Term) -> Signs:
    """The signs that a number may have, by nothing but those of its parts."""
    match term.op, term.args:
        case "const", (value,):
            return signs_of_product(value, [])
        case "add", parts:
            return _sum_signs(map(signs_by_form, parts))
        case "mul" | "div", parts:
            return signs_of_product(1, [(signs_by_form(x), 1) for x in parts])
        case "pow" | "over_blocks" | "over_cells", (first, *_, last):
            signs = signs_by_form(first if term.op == "pow" else last)
            return signs if signs == SIGNS[">"] else ANY_SIGN
    if term.op in (*NEVER_NEGATIVE, "distance") or (
        term.op == "root" and term.args[1] is number(2)
    ):
        return SIGNS[">="]
    return SIGNS[">"] if term.op in (*POSITIVE, "size") else ANY_SIGN


def _sum_signs(parts: Iterable[Signs]) -> Signs:
    each = list(parts)
    signs = frozenset[int]().union(*each)
    return ANY_SIGN if signs >= {-1, 1} else signs if all(0 in x for x in each) else signs - {0}


class Collected(Rewriting):
    """Writes each sum with its like terms put together."""

    @rule("add", "mul")
    def _sum(self, term: Term) -> Term:
        return total(collected(self.otherwise(term)))


def collected(value: Term) -> Summands:
    """The number as a sum of multiples, with like terms put together and no product expanded."""
    scale, above, below = factors_in(value)
    if below or len(above) != 1 or above[0].op != "add":
        rest = [Term("div", product(1, above), product(1, below))] if below else above
        return [(scale, rest)] if scale else []
    found = defaultdict[tuple[Term, ...], Rational](int)
    for c, factors in (x for part in above[0].args for x in collected(part)):
        found[*factors] += scale * c
    return [(c, factors) for factors, c in found.items() if c]


def _negated(summands: Summands) -> Summands:
    return [(-c, m) for c, m in summands]


def factored(summands: Summands, images: Mapping[Term, list[Term]] = {}) -> Factored:
    """In irreducible factors, where each atom is the sum of its images."""
    sums = {x: images.get(x, [x]) for _, m in summands for x in m}
    atoms = sorted({y for each in sums.values() for y in each}, key=lambda x: (x is not N, x))
    ring: Any = fmpq_mpoly_ctx.get(("y", max(len(atoms), 1)), "deglex")
    values = {x: sum(ring.gen(atoms.index(y)) for y in each) for x, each in sums.items()}
    products: Any = (prod(map(values.__getitem__, m), start=to_flint(c)) for c, m in summands)
    scale, factors = sum(products, ring.constant(0)).factor()

    def read(poly: Any) -> Summands:
        return [
            (from_flint(c), [x for x, k in zip(atoms, m, strict=False) for _ in range(k)])
            for m, c in poly.terms()
        ]

    return Fraction(from_flint(scale)), [(read(poly), k) for poly, k in factors]


def product(scale: Rational, factors: Sequence[Term]) -> Term:
    """A multiple of a product."""
    every = [number(scale)] * (scale != 1) + [*factors]
    return reduce(lambda x, y: Term("mul", x, y), every or [ONE])


def total(summands: Summands) -> Term:
    """The sum, with what is added before what is taken away."""
    products = [product(c, m) for c, m in sorted(summands, key=lambda x: x[0] < 0)] or [ZERO]
    return Term("add", *products) if products[1:] else products[0]


def _is_longer(summands: Summands, longest: int) -> bool:
    is_long = len(summands) > longest // 4 or len(text_of(total(summands))) > longest
    return is_long and len(summands) > 4
