"""Trading a constraint that has square roots for others that have fewer."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

from exact.terms import ZERO, Term, negative
from proofs_checks.certificates.checker.algebra import Monomial, Polynomial, Product, Rational
from proofs_checks.certificates.checker.facts import instance
from proofs_checks.certificates.checker.knowledge import SIGNS, Undecided, signs_of_product
from proofs_checks.certificates.checker.language import fill
from proofs_checks.certificates.checker.meaning import Case
from proofs_checks.certificates.checker.steps import opposite
from proofs_checks.certificates.search.cases import Branch
from proofs_checks.certificates.search.constraints import (
    Constraint,
    Step,
    Summand,
    compared,
    contradiction,
)
from proofs_checks.certificates.search.coordinates import factored


def heron(branch: Branch) -> list[Step] | None:
    """If one of three roots exceeds the sum of the others, they are the sides of no triangle."""
    case = branch.case
    for given in branch.supposed:
        parts = list(map(Product.of, _by_roots(given.polynomial).values()))
        short = [-x for x in parts if given.square_roots and case.signs(x) <= SIGNS["<="]]
        if given.relation != ">" or (len(parts), len(short)) != (3, 2):
            continue
        sides = [next(x for x in parts if not case.signs(x) <= SIGNS["<="]), *short]
        arguments = [x.term for x in (*sides, _curvature(branch, sides))]
        premise = instance("heron", arguments)[0]
        step: Step = {"fact": "heron", "of": [x.text for x in arguments]}
        if arguments[-1] is not ZERO:
            if case.truth(premise):
                return [step]
            continue
        # The condition is homogeneous in the squares, so what they share is left out of it.
        squares = [factored(x**2) for x in sides]
        least = {f: min(x.powers.get(f, 0) for x in squares) for f in squares[0].powers}
        shared = Product(1, least)
        x, y, z = (square * shared**-1 for square in squares)
        gap = fill("(x - y - z)**2 - 4*y*z", x=x.term, y=y.term, z=z.term)
        flat, inside = premise.args[-1], case.assuming(compared(gap, "<="))
        proof = [] if inside.is_absurd else [step]
        if proof and shared.powers:
            rest = [_factor(inside, x) for x in (shared.term, shared.term, negative(gap))]
            absurd = contradiction([(1, [_factor(inside, flat.args[0])]), (1, rest)])
            proof.insert(0, {"suppose": opposite(flat).text, "proof": absurd})
        outside = branch.within(case.assuming(compared(gap, ">")), given.content)
        outside = replace(outside, spellings=(*outside.spellings, gap))
        return [{"suppose": compared(gap, "<=").text, "proof": proof}, *outside.proof()]
    return None


def _factor(case: Case, term: Term) -> Constraint:
    return Constraint(case(term).expanded, "", spelling=term)


def _by_roots(polynomial: Polynomial) -> dict[Monomial, Polynomial]:
    """The terms of a polynomial, gathered by the roots that they have."""
    found: dict[Monomial, dict[Monomial, Rational]] = defaultdict(dict)
    for monomial, c in polynomial.terms.items():
        found[tuple(atom for atom in monomial if atom.op == "root")][monomial] = c
    return {roots: Polynomial(found[roots]) for roots in sorted(found)}


def _curvature(branch: Branch, sides: list[Product]) -> Product:
    """If the squares are w − w·cosine, the sides are chords of a sphere: 1/radius². Or else 0.

    The cosines have roots of their own, and these cancel in the condition for that sphere.
    """
    squares = [set(_by_roots((x**2).expanded).values()) for x in sides]
    if all(len(each) == 2 for each in squares):
        for w in map(Product.of, set.intersection(*squares)):
            if branch.case.has_sign(w, ">"):
                return Product(2) * w**-1
    return Product(0)


def squaring(branch: Branch) -> list[Step] | None:
    """Trade a constraint u + v·√r ≥ 0 for others without that root."""
    for x in branch.supposed:
        if not x.square_roots or x.relation == "!=":
            continue
        g = x.polynomial
        if (steps := _by_factors(branch, x)) is not None:
            return steps
        if x.relation == "==" and ("one side", g) in branch.done:
            g = g.scaled(-1)
        steps, case, spellings = [], branch.case, branch.spellings
        whole = x if g is x.polynomial else Constraint(g, "")
        for positive, terms in _consequences(branch, whole):
            condition = compared(positive, "<=" if x.relation == ">" else "<")
            if not case.assuming(condition).is_absurd:
                steps.append({"suppose": condition.text, "proof": contradiction(terms)})
                case, spellings = case.assuming(opposite(condition)), (*spellings, positive)
        done = ("one side", g) if x.relation == "==" and g is x.polynomial else x.content
        return steps + replace(branch.within(case, done), spellings=spellings).proof()
    return None


def _by_factors(branch: Branch, x: Constraint) -> list[Step] | None:
    """Go by the signs of the factors, if there are any. They have lower degrees to be squared."""
    case, whole = branch.case, Product.of(x.polynomial)
    branch.budget.spend(200 + 20 * len(x.polynomial.terms))
    value = factored(whole)
    if x.relation == "==" or sum(not f.atom for f in value.powers) < 2:
        return None
    signs = signs_of_product(
        value.scale, [(case.signs_of_polynomial(f), k) for f, k in value.powers.items()]
    )
    if signs <= SIGNS[x.relation]:
        return branch.within(case, x.content).proof()
    if signs & SIGNS[x.relation]:
        raise Undecided(value, SIGNS[x.relation])
    factors = [Constraint(f, "") for f, k in value.powers.items() for _ in range(k)]
    return contradiction([(1, [x]), (-value.scale, factors)])


def _consequences(branch: Branch, whole: Constraint) -> list[tuple[Term, list[Summand]]]:
    """What has the sign of u + v·√r, each with the terms that cancel if it has not."""
    case, listed = branch.case, whole.polynomial.terms.items()
    root = max(whole.square_roots, key=lambda atom: (len(atom.text), atom))
    u = Product.of(Polynomial({m: c for m, c in listed if root not in m}))
    v = Product.of(
        Polynomial({tuple(a for a in m if a != root): c for m, c in listed if root in m})
    )
    difference = fill("u**2 - v**2*r", u=u.term, v=v.term, r=root.args[0])

    factor = partial(_factor, case)

    def squared(positive: Term, less: list[Constraint]) -> tuple[Term, list[Summand]]:
        wrong = factor(negative(positive))
        return positive, [(1, [wrong]), (1, [whole, whole]), (2, [whole, *less])]

    if not u.scale:
        terms: list[Summand] = [(1, [factor((-v).term), factor(root)]), (1, [whole])]
        return [(v.term, terms)] if case.has_sign(Product.of(root), ">") else []
    if case.has_sign(v, "<="):
        less = [factor((-v).term), factor(root)]
        terms = [(1, [factor((-u).term)]), (1, [whole]), (1, less)]
        return [(u.term, terms), squared(difference, less)]
    return [squared(negative(difference), [factor((-u).term)])] if case.has_sign(u, "<=") else []
