"""Polynomials with known signs, and the steps that add them up to a contradiction."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm
from typing import Any, TypeAlias

from exact.budget import Budget
from exact.terms import ZERO, Term, lazy
from proofs_checks.certificates.checker.algebra import ONE, Polynomial, Rational, index_of
from proofs_checks.certificates.checker.knowledge import COMPARISONS, SIGNS, Signs
from proofs_checks.certificates.search.programme import Column, cancelling

Step: TypeAlias = dict[str, Any]
RELATIONS = {signs: relation for relation, signs in SIGNS.items()}
_OPS = {relation: op for op, relation in COMPARISONS.items()}


def compared(value: Polynomial | Term, relation: str) -> Term:
    """The condition `value relation 0`."""
    return Term(_OPS[relation], value if isinstance(value, Term) else value.term, ZERO)


@dataclass(frozen=True, eq=False)
class Constraint:
    """`polynomial relation 0`, where the relation is ">", ">=", "==", "!=", or "" for none."""

    polynomial: Polynomial
    relation: str
    steps: tuple[Step, ...] = ()
    """What makes it known to the checker, if it is not known yet."""
    is_fact: bool = False
    """Whether it holds whatever was supposed."""
    spelling: Term | None = None
    """The polynomial as a term that is not multiplied out."""

    @staticmethod
    def of(
        polynomial: Polynomial, signs: Signs, *steps: Step, is_fact: bool = False
    ) -> "Constraint":
        """The constraint of a polynomial that has these signs."""
        if signs <= SIGNS["<="] and -1 in signs:
            polynomial, signs = polynomial.scaled(-1), frozenset(-sign for sign in signs)
        return Constraint(polynomial, RELATIONS.get(signs, ""), steps, is_fact)

    @property
    def content(self) -> tuple[Polynomial, str]:
        """What it says."""
        return self.polynomial, self.relation

    @lazy
    def square_roots(self) -> list[Term]:
        """The square roots among its atoms."""
        return [atom for atom in self.polynomial.atoms if atom.op == "root" and index_of(atom) == 2]

    @lazy
    def text(self) -> str:
        """The polynomial in the checker's language."""
        return (self.spelling or self.polynomial.term).text


Summand: TypeAlias = tuple[Rational, Sequence[Constraint]]
POSITIVE_ONE = Constraint(ONE, ">", is_fact=True)


def is_positive(term: Summand) -> bool:
    """Whether a term that is not negative cannot be 0 either."""
    return {x.relation for x in term[1]} <= {">", "!="}


def contradiction(terms: Iterable[Summand], variables: Sequence[Constraint] = ()) -> list[Step]:
    """The steps by which products of constraints add up to 0, although one is positive.

    Any products of the `variables` are left out.
    """
    listed = [(Fraction(multiplier), factors) for multiplier, factors in terms]
    scale = Fraction(
        lcm(*(multiplier.denominator for multiplier, _ in listed)),
        gcd(*(multiplier.numerator for multiplier, _ in listed)),
    )
    needed = {id(step): step for _, factors in listed for x in factors for step in x.steps}
    needed |= {id(step): step for x in variables for step in x.steps}
    written = [
        {
            "multiplier": str(multiplier * scale),
            "factors": [factor.text for factor in factors if factor.polynomial != ONE],
        }
        for multiplier, factors in listed
    ]
    last = (
        {"expand": written, "in": [x.text for x in variables]} if variables else {"absurd": written}
    )
    return [*needed.values(), last]


def linear_terms(
    constraints: Sequence[Constraint], wanted: Iterable[Constraint], budget: Budget
) -> list[Summand] | None:
    """Multiples of constraints that add up to 0, and use one of those wanted."""
    chosen = set(wanted)
    usable = [x for x in (*constraints, POSITIVE_ONE) if x.relation != "!="]
    columns = [
        Column(x.polynomial.terms, x.relation == "==", x in chosen, 1 + len(x.steps))
        for x in usable
    ]
    found = cancelling(columns, budget)
    return None if found is None else [(x, [usable[j]]) for j, x in found.items()]


def linear_refutation(constraints: Sequence[Constraint], budget: Budget) -> list[Step] | None:
    """A contradiction that multiplies no two constraints, if there is one."""
    strict = [x for x in (*constraints, POSITIVE_ONE) if x.relation == ">"]
    terms = linear_terms(constraints, strict, budget)
    return None if terms is None else contradiction(terms)


def sharpened(constraints: Sequence[Constraint], budget: Budget) -> list[Constraint]:
    """The constraints, with each "!=" that has one side left made ">", and each ">=" that has no
    room made "==". They must have no linear refutation."""
    result = list(constraints)
    for place, x in enumerate(constraints):
        for sign in (1, -1) if x.relation == "!=" else ():
            wrong = Constraint(x.polynomial.scaled(-sign), ">")
            if terms := linear_terms([*constraints, wrong], [wrong], budget):
                lemma = {"suppose": f"{wrong.text} > 0", "proof": contradiction(terms)}
                result[place] = Constraint(x.polynomial.scaled(sign), ">", (lemma,))
                break
    while terms := linear_terms(result, [x for x in result if x.relation == ">="], budget):
        for _, (x,) in terms:
            if x.relation == ">=":
                *before, last = contradiction(terms)
                lemma = {"suppose": f"{x.text} > 0", "proof": [last]}
                shared = {id(step): step for step in (*x.steps, *before, lemma)}
                result[result.index(x)] = Constraint(
                    x.polynomial, "==", tuple(shared.values()), x.is_fact
                )
    return result
