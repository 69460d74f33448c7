"""The value of a term in one case: True, False, or a quotient of polynomials in atoms."""

from collections.abc import Iterator, Mapping
from copy import copy
from fractions import Fraction
from itertools import count, product
from math import floor, prod
from typing import NamedTuple, Self

from . import terms
from .algebra import ONE, Arithmetic, Polynomial, Product, exponential
from .chance import mean_over, sides_in
from .knowledge import ANY_SIGN, COMPARISONS, SIGNS, Knowledge, NoValue, Undecided
from .language import InvalidCertificate, fill, parse, require
from .order import BOTTOM, TOP, Order
from .sums import maximum_of, sizes_in, sum_over
from .terms import Term
from .work import spend

rule = terms.rule
N, PI = Product.of(terms.N), Product.of(Term("pi"))
P, Q = terms.var("P"), terms.var("Q")

AT_THE_ENDS = {
    "pairs": ("0", "n*(n - 1)/2"),
    "entropy": ("log(n)", "0"),
    "blocks": ("n", "1"),
    "largest": ("1", "n"),
    "smallest": ("1", "n"),
    "block": ("1", "n"),
}
"""The functions of one partition, with their values at the bottom and at the top."""

GAPS = {"refines": "pairs(s) - pairs(s & t)", "same": "pairs(s) + pairs(t) - 2*pairs(s & t)"}
"""For each relation, a number that is positive exactly where it fails."""

KINDS = {
    "rise": {"preserving": 1, "inverting": -1},
    "excess": {"supermodular": 1, "submodular": -1},
}
"""What may be declared of an unknown weight."""

_SIZES = ("largest", "smallest", "block", "row", "column")
_WHOLE = ("n", "member_count", "pairs", "tuples", "blocks", "count", "floor", *_SIZES)


class Scope(NamedTuple):
    """What a statement declares beside its partitions."""

    numbers: Mapping[str, str]
    """For each name, "count" or "real"."""
    weights: Mapping[str, list[str]]
    lemmas: "tuple[Lemma, ...]" = ()


class Lemma(NamedTuple):
    """What has been proved for every n, and for all values of its variables."""

    formula: Term
    partitions: tuple[Term, ...]
    scope: Scope


class Case(Knowledge, Arithmetic):
    """One case of a proof. More knowledge never changes a value that a term has.

    As a fold it raises Undecided or NoValue where a term has no value that is known.
    """

    def __init__(self, order: Order, scope: Scope, cited: set[str] | None = None) -> None:
        Knowledge.__init__(self, order)
        Arithmetic.__init__(self)
        self.scope = scope
        self.cited = set() if cited is None else cited
        """The facts that this case, or any other of the same proof, has used."""
        self.distances: dict[Term, Term] = {}
        """For a weight, its path distance between the partitions P and Q."""
        self.member: Term | None = None
        """The sum of which one item, or one empty cell, is at hand."""
        self.unsigned_sums: tuple[Term, ...] = ()
        """Sums that have been shown to have no negative term."""
        self.witnesses: dict[Term, Term] = {}
        """The partitions that the proof has brought in, each with the maximum that it attains."""
        self.members: tuple[Term, ...] = ()
        """The partitions that are known to be members of the list."""
        self.unsigned_folds: tuple[Term, ...] = ()
        """Sums over the members that have been shown to have no negative term."""
        self._truths: dict[Term, bool] = {}

    def copy(self) -> Self:
        """A case that can learn more without this one's doing so."""
        spend(10 + (len(self.known) + len(self.results)) // 50)
        other = copy(self)
        other.known, other.results = dict(self.known), dict(self.results)
        other._truths = dict(self._truths)
        return other

    def spoken_of(self, *more: Term) -> frozenset[Term]:
        """The declared partitions, which are all that anything is known of, and those of terms."""
        return frozenset(self.order.variables).union(*(term.free for term in more))

    def new_names(self, stem: str, start: int, *said: Term) -> Iterator[Term]:
        """Numbered partitions of which neither this case nor these terms speak."""
        used = self.spoken_of(*said)
        return (x for k in count(start) if (x := terms.var(f"{stem}{k}")) not in used)

    def with_partitions(self, *names: Term) -> Self:
        """This case, with more partitions that may be any."""
        case = self.copy()
        case.order = Order(dict.fromkeys([*self.order.variables, *names]), self.order.relations)
        return case

    def require_declared(self, term: Term) -> None:
        """Refuse a term with a partition that nothing gives a value.

        Parts of a sum, a mean or a fold may go into an atom without being evaluated. What is
        learnt of it would later be taken to be of a new partition, or of the sides of a mean.
        """
        spend(term.length // 4)
        for x in sorted(term.free.difference(self.order.variables)):
            require(x.sort != "partition", f"{x} is no partition of the statement")

    def assuming(self, condition: Term) -> Self:
        """This case, narrowed by a comparison of polynomials or a relation between partitions."""
        holds = condition.op != "not"
        plain = condition if holds else condition.args[0]
        require(plain.op in COMPARISONS or plain.op in GAPS, f"{plain.op} cannot be supposed")
        left, right = plain.args
        if plain.op in COMPARISONS:  # Evaluated here, so that the opposite case need not do it.
            difference = self(Term("add", left, terms.negative(right)))
        case = self.copy()
        if plain.op in COMPARISONS:
            signs = SIGNS[COMPARISONS[plain.op]]
            case.learn(difference, signs if holds else ANY_SIGN - signs)
        elif not holds:
            case.learn(self(fill(GAPS[plain.op], s=left, t=right)), SIGNS[">"])
        elif plain.op == "same":
            case._identify((left, right), (right, left))
        else:
            case._identify((left, right))
        return case

    def _identify(self, *relations: tuple[Term, Term]) -> None:
        self.order = Order(self.order.variables, [*self.order.relations, *relations])
        earlier, self.known, self.results, self._truths = self.known, {}, {}, {}
        for polynomial, signs in earlier.items():
            try:
                value = self(polynomial.term)
            except (Undecided, NoValue):
                continue  # Forgetting is safe.
            if value.is_polynomial:
                self.learn(value, signs)
        if self.order.is_below(TOP, BOTTOM):
            self.learn(N - Product(1), SIGNS["=="])

    def truth(self, condition: Term) -> bool:
        """Whether a condition holds, read from left to right as Python does."""
        return _Truth(self, self._truths)(condition)

    @rule("div")
    def _quotient(self, term: Term) -> Product:
        return self(term.args[0]) * self.power(self(term.args[1]), Fraction(-1))

    @rule("pow")
    def _power(self, term: Term) -> Product:
        base, exponent = term.args
        x, z = self(base), self(exponent)
        if not z.powers:
            return self.power(x, z.scale)
        self.need(x, ">")
        is_plain = not x.powers and x.scale != 1 and is_whole(z)  # As in 4**blocks(p).
        sizes = [(x.expanded, 1)] if is_plain else self._sizes(x)
        rest = self.power(x, Fraction(z.expanded.terms.get((), 0)))
        return prod((exponential(size.term, z) ** k for size, k in sizes), start=rest)

    @rule("root")
    def _root(self, term: Term) -> Product:
        return self.power(self(term.args[0]), 1 / self.constant(term.args[1]))

    @rule("if")
    def _branch(self, term: Term) -> Product:
        test, then, otherwise = term.args
        return self(then if self.truth(test) else otherwise)

    @rule("min", "max")
    def _extreme(self, term: Term) -> Product:
        x, y = term.args
        return self(x if self.truth(Term("ge", x, y)) == (term.op == "max") else y)

    @rule("floor")
    def _floor(self, term: Term) -> Product:
        x = self(*term.args)
        if not x.is_polynomial:
            return _atom("floor", x)
        constant = x.expanded.terms.get((), 0)
        if is_whole(x - Product(constant)):
            return x - Product(constant - floor(constant))
        return _atom("floor", x - Product(floor(constant))) - Product(-floor(constant))

    @rule("log")
    def _log(self, term: Term) -> Product:
        return self.log(self(*term.args))

    @rule("exp")
    def _exp(self, term: Term) -> Product:
        x = self(*term.args)
        return _atom("exp", x) if x.scale else Product(1)

    @rule("acos")
    def _acos(self, term: Term) -> Product:
        x = self(*term.args)
        self.need(Product(1) - x, ">=")
        self.need(x - Product(-1), ">=")
        if not x.powers and x.scale.denominator == 1:
            return PI * Product((1 - x.scale) / 2)
        return _atom("acos", x)

    @rule(*terms.SUMS)
    def _sum_over(self, term: Term) -> Product:
        self.require_declared(term)
        return sum_over(self, term)

    @rule(*terms.MAXIMA)
    def _maximum(self, term: Term) -> Product:
        self.require_declared(term)
        return maximum_of(self, term)

    @rule("marked")
    def _marked(self, term: Term) -> Product:
        is_at_hand = self.member is not None and self.member.op == "over_items"
        return self.mark(term) if is_at_hand else self.otherwise(term)

    def mark(self, term: Term) -> Product:
        """`marked(u)`. It is never simplified, as equal witnesses may mark different blocks."""
        require(term.args[0] in self.witnesses, f"{term.args[0]} is no witness")
        return Product.of(term)

    @rule("overlap")
    def _overlap(self, term: Term) -> Product:
        s, t = sorted(map(self.order.simplest, term.args))
        return N if s is t else Product.of(Term("overlap", s, t))

    @rule("mean")
    def _mean(self, term: Term) -> Product:
        return mean_over(self, term)

    @rule(*terms.MEMBER_FOLDS)
    def _over_members(self, term: Term) -> Product:
        words = term.args[:-1]
        is_bound = len({*words} & {*terms.BOUND_MEMBERS}) == len(words)
        require(is_bound and not sizes_in(term) | sides_in(term), "a fold has a word that is free")
        self.require_declared(term)
        spend(10 * term.length)
        return Product.of(parse(term.text, "number"))  # As a proof can name it.

    @rule("n", "pi", "member_count")
    def _itself(self, term: Term) -> Product:
        return Product.of(term)

    @rule("count", "real")
    def _variable(self, term: Term) -> Product:
        (name,) = term.args
        require(name in self.scope.numbers, f"{name} is no number of the statement")
        return Product.of(Term(self.scope.numbers[name], name))

    @rule("row", "column")
    def _margin(self, term: Term) -> Product:
        is_at_hand = self.member is not None and self.member.op == "over_empty"
        return Product.of(term) if is_at_hand else self.otherwise(term)

    @rule(*AT_THE_ENDS)
    def _of_blocks(self, term: Term) -> Product:
        if term.op == "block" and (self.member is None or self.member.op != "over_items"):
            return self.otherwise(term)
        partition = self.order.simplest(*term.args)
        if partition in (BOTTOM, TOP):
            at_bottom, at_top = AT_THE_ENDS[term.op]
            return self(parse(at_top if partition is TOP else at_bottom))
        return Product.of(Term(term.op, partition))

    @rule("tuples")
    def _tuples(self, term: Term) -> Product:
        k, partition = self.constant(term.args[0]), self.order.simplest(term.args[1])
        require(k.denominator == 1 and 2 <= k <= 64, "tuples have from 2 to 64 items")
        if k == 2 or partition is BOTTOM:
            return self(Term("pairs", partition))
        if partition is TOP:
            steps = ((N - Product(i)) * Product(Fraction(1, i + 1)) for i in range(int(k)))
            return prod(steps, start=Product(1))
        return Product.of(Term("tuples", terms.number(k), partition))

    @rule("mismatch")
    def _mismatch(self, term: Term) -> Product:
        s, t = sorted(map(self.order.simplest, term.args))
        return Product(0) if s is t else Product.of(Term("mismatch", s, t))

    @rule("weight", "rise", "excess")
    def _of_weight(self, term: Term) -> Product:
        f = term.args[0]
        require(f.op == "kind" and f.text in self.scope.weights, f"{f} is no declared weight")
        if term.op == "weight":
            return Product.of(Term("weight", f, self.order.simplest(term.args[1])))
        order, modularity = self.scope.weights[f.text]
        return Product(KINDS[term.op][order if term.op == "rise" else modularity])

    @rule("distance")
    def _distance(self, term: Term) -> Product:
        f, s, t = term.args
        if f not in self.distances:
            raise Undecided(term)
        return self(terms.instantiate(self.distances[f], {P: s, Q: t}))

    def constant(self, term: Term) -> Fraction:
        """The value of a rational constant."""
        if self(term).powers:
            raise InvalidCertificate(f"{term} is no rational constant")
        return self(term).scale

    def power(self, base: Product, exponent: Fraction) -> Product:
        """A rational power. An odd root of a negative number is the real one."""
        if exponent < 0:
            self.need(base, "!=")
        if exponent.denominator == 1:
            return base**exponent.numerator
        if is_even := exponent.denominator % 2 == 0:
            self.need(base, ">=")
        if is_even and list(base.powers.values()) == [1]:
            sizes = [*_primes(abs(base.scale)), (base.expanded.scaled(1 / abs(base.scale)), 1)]
        elif self.has_sign(base, "=="):
            return Product(0)
        else:
            sizes = self._sizes(base)
        result = Product(1 if is_even or self.has_sign(base, ">") else -1) ** exponent.numerator
        for size, k in sizes:
            part = exponent * k
            root = Term("root", size.term, terms.number(part.denominator))
            result *= Product.of(size if part.denominator == 1 else root) ** part.numerator
        return result

    def log(self, x: Product) -> Product:
        """The natural logarithm, as a sum over the factors."""
        self.need(x, ">")
        return Product.sum(self._log_of(size) * Product(k) for size, k in self._sizes(x))

    def _log_of(self, size: Polynomial) -> Product:
        if size.atom is None or size.atom.op != "pow":
            return _atom("log", size)
        return self(size.atom.args[1]) * self.log(self(size.atom.args[0]))

    def _sizes(self, x: Product) -> list[tuple[Polynomial, int]]:
        """The absolute value of a number that is not 0, as powers of positive polynomials."""
        sizes = _primes(abs(x.scale))
        for factor, k in x.powers.items():
            self.need(Product(1, {factor: 1}), "!=")
            is_positive = self.has_sign(Product(1, {factor: 1}), ">")
            sizes.append((factor if is_positive else factor.scaled(-1), k))
        return sizes


class _Truth(terms.Fold[bool]):
    def __init__(self, case: Case, results: dict[Term, bool]) -> None:
        self.case, self.results = case, results

    def otherwise(self, term: Term) -> bool:
        raise InvalidCertificate(f"{term} is no condition that can be decided")

    @rule("true", "false")
    def _constant(self, term: Term) -> bool:
        return term is terms.TRUE

    @rule("not")
    def _negation(self, term: Term) -> bool:
        return not self(*term.args)

    @rule("and", "or")
    def _connective(self, term: Term) -> bool:
        return (all if term.op == "and" else any)(map(self, term.args))

    @rule("if")
    def _branch(self, term: Term) -> bool:
        test, then, otherwise = term.args
        return self(then if self(test) else otherwise)

    @rule(*COMPARISONS)
    def _comparison(self, term: Term) -> bool:
        difference = self.case(Term("add", term.args[0], terms.negative(term.args[1])))
        return self.case.has_sign(difference, COMPARISONS[term.op])

    @rule(*GAPS)
    def _relation(self, term: Term) -> bool:
        (s, t), case = term.args, self.case
        if case.order.is_below(s, t) and (term.op != "same" or case.order.is_below(t, s)):
            return True
        if 0 in case.signs(case(fill(GAPS[term.op], s=s, t=t))):
            raise Undecided(term)
        return False

    @rule("same_shape")
    def _same_shape(self, term: Term) -> bool:
        return self.case.has_sign(self.case(Term("mismatch", *term.args)), "==")

    @rule("whole")
    def _whole(self, term: Term) -> bool:
        return is_whole(self.case(*term.args)) or self.otherwise(term)


def _atom(op: str, x: Product | Polynomial) -> Product:
    return Product.of(Term(op, x.term))


def is_whole(x: Product) -> bool:
    """Whether a number is a polynomial in whole atoms that takes only whole values.

    A polynomial of degree d in an atom is whole everywhere if it is so at 0, 1, ..., d.
    """
    if not x.is_polynomial or not all(map(_is_whole_atom, x.expanded.atoms)):
        return False
    broken = {m: c for m, c in x.expanded.terms.items() if c.denominator != 1}
    atoms = sorted(Polynomial(broken).atoms)
    ranges = [range(1 + max(m.count(atom) for m in broken)) for atom in atoms]
    if (tried := prod(map(len, ranges))) > 10_000:
        return False
    spend(tried * sum(3 + len(m) for m in broken))
    points = (dict(zip(atoms, values, strict=True)) for values in product(*ranges))
    return all(
        sum(c * prod(point[atom] for atom in m) for m, c in broken.items()).denominator == 1
        for point in points
    )


def _is_whole_atom(atom: Term) -> bool:
    return atom.op in _WHOLE or (atom.op in terms.MAXIMA and atom.args[2] is terms.SIZE)


def _primes(size: Fraction) -> list[tuple[Polynomial, int]]:
    """A positive number as powers of whole numbers, which are primes unless they are large."""
    found: dict[int, int] = {}
    for rest, k in (size.numerator, 1), (size.denominator, -1):
        spend(rest.bit_length() * (1 + rest.bit_length() // 1000))
        for divisor in range(2, min(rest, 1000)):
            while rest % divisor == 0:
                rest //= divisor
                found[divisor] = found.get(divisor, 0) + k
        found[rest] = k
    return [(ONE.scaled(base), k) for base, k in found.items() if base > 1]
