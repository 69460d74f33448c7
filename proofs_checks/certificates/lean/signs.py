"""The signs of polynomials that are known in one case of a proof, each with its proof in Lean.

A polynomial is an `Ex` in the numbered atoms `ρ`, and `Has ρ e s` says that it has one of the signs
s. Each claim `shows facts how e s` is an expansion of polynomials, which Lean's kernel works out.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import count
from math import lcm

from exact.terms import Term
from proofs_checks.certificates.checker.algebra import ONE, Monomial, Polynomial, Product, Rational
from proofs_checks.certificates.checker.knowledge import (
    ANY_SIGN,
    COMPARISONS,
    SIGNS,
    Signs,
    signs_of_product,
)

CHECKED = "(by decide +kernel)"
NAMES = {SIGNS[relation]: f".{op}" for op, relation in COMPARISONS.items()}
NAMES |= {ANY_SIGN: ".any", frozenset(): ".none"}
Summand = tuple[Rational, Counter[str]]
"""A multiplier, and the power of each factor."""


class Impossible(Exception):
    """The case has turned out to be impossible. The argument is the proof of False."""


class Sheet:
    """What all the cases of one file share: names for hypotheses and for polynomials."""

    def __init__(self) -> None:
        self._numbers: Iterator[int] = count(1)
        self.formulas: dict[str, str] = {}

    def fresh(self) -> str:
        """A name for a hypothesis."""
        return f"h{next(self._numbers)}"

    def named(self, formula: str) -> str:
        """The name under which a formula is defined."""
        return self.formulas.setdefault(formula, f"e{len(self.formulas) + 1}")


class Known:
    """The lines of a proof so far, and the signs that they show."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.atoms: dict[Term, int] = {}
        self.lines: list[str] = []
        self.known: dict[Polynomial, tuple[Signs, str]] = {}
        self.squares: dict[Term, str] = {}
        """For each root that has been met, the fact that gives its square."""

    def have(self, proof: str, claim: str = "") -> str:
        """Add a line, and give the name of what it shows."""
        name = self.sheet.fresh()
        self.lines.append(f"have {name}{claim and ' : '}{claim} := {proof}")
        return name

    def place(self, atom: Term) -> int:
        """The number of an atom."""
        return self.atoms.setdefault(atom, len(self.atoms))

    def formula(self, polynomial: Polynomial) -> str:
        """A primitive polynomial as an `Ex`."""

        def powers(monomial: Monomial) -> Counter[str]:
            return Counter(f"(.var {self.place(atom)})" for atom in monomial)

        text = horner([(c, powers(m)) for m, c in sorted(polynomial.terms.items())])
        return self.sheet.named(text) if len(polynomial.terms) > 1 else text

    def has(self, base: Polynomial, signs: Signs) -> str:
        """The claim that a primitive polynomial has one of these signs."""
        return f"Has ρ {self.formula(base)} {NAMES[signs]}"

    def look_up(self, base: Polynomial) -> tuple[Signs, str]:
        """What is known of a primitive polynomial, and why."""
        if base == ONE:
            self.known.setdefault(ONE, (SIGNS[">"], "(Has.one ρ)"))
        return self.known.get(base) or (ANY_SIGN, f"(Has.any {self.formula(base)} {CHECKED})")

    def record(self, base: Polynomial, signs: Signs, proof: str) -> None:
        """Add to what is known of a primitive polynomial."""
        earlier, why = self.known.get(base, (ANY_SIGN, ""))
        if not earlier <= signs:
            name = self.have(proof, self.has(base, signs))
            if not signs <= earlier:
                name = self.have(f"Has.both {name} {why}", self.has(base, signs & earlier))
            if not signs & earlier:
                raise Impossible(f"Has.absurd {name}")
            self.known[base] = signs & earlier, name

    def learn(self, value: Product, signs: Signs, proof: str) -> None:
        """Use the proof that some formula, which expands to this polynomial, has these signs."""
        scale, base = value.expanded.primitive
        self.meet_atoms(base)
        facts = self._facts([proof])
        if scale:
            how = _scaled(1 / scale, "(.var 0)")
            derived = f"Has.derive {facts} {how} {CHECKED}"
            self.record(base, signs_of_product(scale, [(signs, 1)]), derived)
            self.as_one_factor(value)
        elif 0 not in signs:
            raise Impossible(f"Facts.absurd {facts} (.var 0) {CHECKED}")

    def meet_atoms(self, base: Polynomial) -> None:
        """Learn what holds of the atoms of a polynomial by their definitions."""
        self.look_up(base)
        for atom in sorted(base.atoms):
            self.look_up(Polynomial({(atom,): 1}))

    def signs(self, value: Product) -> Signs:
        """Those that follow from the signs of the factors."""
        return signs_of_product(
            value.scale, [(self.look_up(x)[0], k) for x, k in value.powers.items()]
        )

    def as_one_factor(self, value: Product) -> Product:
        """A polynomial multiplied out, with the signs that its factors give it on record."""
        scale, base = value.expanded.primitive
        if sum(value.powers.values()) > 1:
            self.meet_atoms(base)
            factors = value * Product(1 / scale)
            self.record(base, self.signs(factors), f"Has.derive {self.shown(factors)} {CHECKED}")
        return Product(scale, {base: 1} if value.powers else {})

    def plainest(self, value: Product) -> Product:
        """The number in its factors, unless more is known of it as a whole."""
        if value.is_polynomial and value.powers:
            scale, base = value.expanded.primitive
            whole = Product(scale, {base: 1})
            if not self.signs(value) <= self.signs(whole):
                return self.as_one_factor(value)
        return value

    def shown(self, value: Product) -> str:
        """The facts, and how the number is made of them."""
        facts, places = self._numbered(value.powers)
        above, below = (
            horner(
                [
                    (
                        1,
                        Counter(
                            {places[x]: side * k for x, k in value.powers.items() if side * k > 0}
                        ),
                    )
                ]
            )
            for side in (1, -1)
        )
        how = above if value.is_polynomial else f"(.div {above} {below})"
        return f"{facts} {_scaled(value.scale, how)}"

    def contradiction(self, products: Sequence[Product]) -> Impossible:
        """From products that add up to 0, of which none is negative and one is positive."""
        facts, places = self._numbered(dict.fromkeys(x for each in products for x in each.powers))
        common = lcm(*(each.scale.denominator for each in products))
        squared = {x for x in places if self.look_up(x)[0] >= SIGNS["!="]}

        def factors(product: Product) -> Counter[str]:
            # Horner's rule would take a square apart, and with it the reason for its sign.
            return Counter(
                dict(
                    (f"(.pow {places[x]} {k})", 1) if x in squared else (places[x], k)
                    for x, k in product.powers.items()
                )
            )

        how = horner([(each.scale * common, factors(each)) for each in products])
        return Impossible(f"Facts.absurd {facts} {self.sheet.named(how)} {CHECKED}")

    def _numbered(self, bases: Iterable[Polynomial]) -> tuple[str, dict[Polynomial, str]]:
        places = {base: f"(.var {place})" for place, base in enumerate(bases)}
        for base in places:
            self.meet_atoms(base)
        return self._facts([self.look_up(base)[1] for base in places]), places

    def _facts(self, proofs: Sequence[str]) -> str:
        """A root comes before those within it, as its square brings them in."""
        proofs = [*proofs, *reversed(self.squares.values())]
        return (
            "".join(f"(Facts.cons {x} " for x in proofs)
            + "(Facts.nil (ρ := ρ))"
            + ")" * len(proofs)
        )


def _scaled(scale: Rational, formula: str) -> str:
    scale = Fraction(scale)
    if abs(scale.numerator) != 1:
        formula = f"(.mul (.num {abs(scale.numerator)}) {formula})"
    if scale.denominator != 1:
        formula = f"(.div {formula} (.num {scale.denominator}))"
    return f"(.neg {formula})" if scale < 0 else formula


def horner(summands: Sequence[Summand]) -> str:
    """A sum of products as an `Ex`, with the commonest factors taken out, to be quick to expand.

    >>> horner([(2, Counter("xy")), (-1, Counter("x"))])
    '(.mul x (.add (.mul y (.num 2)) (.neg (.num 1))))'
    """
    parts = []
    while uses := Counter(factor for _, powers in summands for factor in powers):
        factor = max(uses, key=uses.__getitem__)
        k = min(powers[factor] for _, powers in summands if factor in powers)
        inner = [(c, powers - Counter({factor: k})) for c, powers in summands if factor in powers]
        summands = [(c, powers) for c, powers in summands if factor not in powers]
        power, rest = factor if k == 1 else f"(.pow {factor} {k})", horner(inner)
        parts.append(power if rest == "(.num 1)" else f"(.mul {power} {rest})")
    if (constant := sum(c for c, _ in summands)) or not parts:
        parts.append(_scaled(-1 if constant < 0 else 1, f"(.num {abs(constant)})"))
    return "".join(f"(.add {part} " for part in parts[:-1]) + parts[-1] + ")" * (len(parts) - 1)
