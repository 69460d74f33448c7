"""The ways to refute a case that has no linear contradiction, the cheapest first."""

from itertools import combinations
from typing import Any

import numpy as np

from exact.numbers.fraction import from_flint
from exact.terms import N, Term, number, walk
from proofs_checks.certificates.checker.algebra import Product
from proofs_checks.certificates.checker.expansion import degree
from proofs_checks.certificates.checker.facts import instance
from proofs_checks.certificates.checker.language import fill
from proofs_checks.certificates.checker.meaning import is_whole
from proofs_checks.certificates.checker.order import BOTTOM, TOP
from proofs_checks.certificates.checker.steps import opposite
from proofs_checks.certificates.search.averaging import averaging
from proofs_checks.certificates.search.cases import Branch, Tactics, weakest
from proofs_checks.certificates.search.chance import independence, over_relabellings, trivial_sides
from proofs_checks.certificates.search.constraints import (
    Constraint,
    Step,
    Summand,
    compared,
    contradiction,
    linear_refutation,
)
from proofs_checks.certificates.search.coordinates import Coordinates, Poly, factored
from proofs_checks.certificates.search.copying import copying
from proofs_checks.certificates.search.instances import all_atoms, families, rounded
from proofs_checks.certificates.search.jensen import as_one_logarithm
from proofs_checks.certificates.search.powers import bases, power_sums
from proofs_checks.certificates.search.products import (
    by_coefficients,
    by_outweighing,
    by_programme,
    is_plainly,
    sample,
    square_roots,
)
from proofs_checks.certificates.search.roots import heron, squaring
from proofs_checks.certificates.search.subsets import over_subsets
from proofs_checks.certificates.search.termwise import term_by_term
from proofs_checks.certificates.search.witnessing import witnessing

_FEW_PRODUCTS, _STEPS_PER_PRODUCT = 2500, 150


def either_side(branch: Branch) -> list[Step] | None:
    """If an equation is to be shown, refute < and > in turn."""
    latest = [x for x in branch.supposed[:1] if x.relation == "!="]
    return branch.split(compared(latest[0].polynomial, "<")) if latest else None


def coefficients(branch: Branch) -> list[Step] | None:
    """A constraint none of whose terms is positive."""
    found = min(by_coefficients(branch.space), key=lambda terms: len(weakest(terms)), default=None)
    return None if found is None else _concluded(branch, branch.space, found)


def _concluded(branch: Branch, space: Coordinates, terms: list[Summand]) -> list[Step]:
    """These terms add up to 0. So either a factor of one is 0, or the case is impossible."""
    if not (doubtful := weakest(terms)):
        return space.contradiction(terms)
    return branch.split(compared(doubtful[0].polynomial, "<=" if doubtful[0].relation else "=="))


def angles(branch: Branch) -> list[Step] | None:
    """Ask for the premise of the fact that would compare the arccosines in a constraint."""
    for x in branch.supposed:
        terms = [
            (m[0].args[0], c) for m, c in x.polynomial.terms.items() if m and m[0].op == "acos"
        ]
        large, small = ([y for y, c in sorted(terms) if c * sign > 0] for sign in (1, -1))
        if (len(large), len(small)) == (1, 2):
            branch.case.truth(instance("angles", large + small)[0])
        elif 0 < len(terms) <= 2:
            cosines = large + small + [number(end) for end in (1, 0, -1) if len(terms) == 1]
            for other in cosines[1:]:
                branch.case.truth(
                    Term("or", Term("lt", cosines[0], other), Term("gt", cosines[0], other))
                )
    return None


def exponents(branch: Branch) -> list[Step] | None:
    """Ask on which side of 1, and of 0, each exponent lies. The facts of powers turn on that."""
    atoms = all_atoms(branch.case.known)
    for z in *bases(atoms), *power_sums(branch.case, atoms):
        branch.case.truth(fill("z >= 1 or z >= 0", z=z))
    return None


def exponentiating(branch: Branch) -> list[Step] | None:
    """Where logarithms add up to log z, go by whether z exceeds 1."""
    for x in branch.supposed[:1]:
        are_logs = all(any(atom.op == "log" for atom in m) for m in x.polynomial.terms)
        if are_logs and x.relation == ">" and (z := as_one_logarithm(x.polynomial, ("log",))):
            branch.case.truth(fill("z <= 1", z=z))
    return None


def _targets(space: Coordinates) -> list[Constraint]:
    """The curved suppositions that do not follow from the signs of the variables, latest first."""
    curved = [
        x for x in reversed(space.curved) if not x.is_fact and x.relation != "!=" and space[x]
    ]
    return [x for x in curved if x.relation == "==" or not is_plainly(space, space[x], 1)]


def factoring(branch: Branch) -> list[Step] | None:
    """Go by the signs of the factors of a constraint."""
    space = branch.space
    for x in _targets(space):
        branch.budget.spend(200 + 20 * len(space[x]))
        scale, powers = space[x].factor()
        if sum(k for _, k in powers) < 2:
            continue
        factors: list[Constraint] = []
        for poly, k in powers:
            sign, factor = _with_sign(space, poly)
            if k % 2 and not factor.relation.startswith((">", "==")):
                return branch.split(compared(factor.polynomial, "<"))
            scale *= sign**k
            factors += [factor] * k
        if any(factor.relation == "==" for factor in factors):
            if x.relation == ">":
                return space.contradiction([(1, [x]), (-from_flint(scale), factors)])
        elif scale < 0 or x.relation == "==":
            terms: list[Summand] = [
                (1 if scale < 0 else -1, [x]),
                (abs(from_flint(scale)), factors),
            ]
            return _concluded(branch, space, terms)
    # The coordinates hide a square in which n stands beside counts of pairs.
    for x in (x for x in branch.supposed[:1] if x.relation == ">" and N in x.polynomial.atoms):
        value = factored(Product.of(x.polynomial))
        if value.scale < 0 and not any(k % 2 for k in value.powers.values()):
            square = [Constraint(f, "") for f, k in value.powers.items() for _ in range(k)]
            return contradiction([(1, [x]), (-value.scale, square)])
    return None


def _with_sign(space: Coordinates, poly: Poly) -> tuple[Any, Constraint]:
    """A polynomial as a multiple of a constraint, which holds what is known of it."""
    matching = [
        x
        for x in (*space.linear, *space.curved)
        if len(space[x]) == len(poly)
        and space[x] * poly.leading_coefficient() == poly * space[x].leading_coefficient()
    ]
    if not matching:
        return 1, space.constraint(poly)
    best = min(matching, key=lambda x: ["==", ">", ">=", "!="].index(x.relation))
    return poly.leading_coefficient() / space[best].leading_coefficient(), best


def products(branch: Branch) -> list[Step] | None:
    """Products of constraints, of the least degree that could serve; or else a few squares."""
    space = branch.space
    stages = [(0, False), (1, False)] if bases(space.atoms) else [(0, False)]
    if (steps := _by_products(branch, space, stages, _FEW_PRODUCTS)) or branch.points:
        return steps
    tried = (by_outweighing(space, x, branch.budget) for x in _targets(space)[:1])
    return next((_concluded(branch, space, terms) for terms in tried if terms), None)


def squares(branch: Branch) -> list[Step] | None:
    """The same with squares, and to a higher degree."""
    return _by_products(branch, branch.space, [(0, True), (1, True)], _FEW_PRODUCTS)


def wider_facts(branch: Branch) -> list[Step] | None:
    """The same with more lattice terms, with the facts that tie functions, and with rounding."""
    constraints = branch.instances.constraints(branch.case, is_wide=True)
    constraints = [*rounded(constraints), *constraints]
    if steps := linear_refutation(constraints, branch.budget):
        return steps
    if branch.points and all(x.op in ("pairs", "entropy") for x in branch.space.atoms):
        return None
    near = branch.in_coordinates([*rounded(branch.constraints), *branch.constraints])
    for space in near, branch.in_coordinates(constraints, is_wide=True):
        for least in (1, 2, 4) if space.live else (0,):
            if steps := _by_products(branch, space, [(0, False), (0, True)], _FEW_PRODUCTS, least):
                return steps
    return None


def high_degrees(branch: Branch) -> list[Step] | None:
    """As many products as the effort allows."""
    most = int(branch.budget.left) // _STEPS_PER_PRODUCT // 4
    stages = [(0, False), (1, False), (0, True), (1, True), (2, True)]
    return _by_products(branch, branch.space, stages, most) if most > _FEW_PRODUCTS else None


def _by_products(
    branch: Branch, space: Coordinates, stages: list[tuple[int, bool]], most: int, least: int = 0
) -> list[Step] | None:
    if branch.points and space is branch.space:
        return None
    targets = _targets(space)
    if point := sample(space, branch.budget):
        branch.points.append(point)
        return None
    degrees = sorted({max(space[x].total_degree(), least) for x in targets}) or [least]
    for extra, with_squares in stages if targets or least else []:
        roots = (
            square_roots(space, space[targets[0]], branch.budget)
            if with_squares and targets
            else []
        )
        roots = [root for root in roots if 2 * root.total_degree() <= degrees[-1] + extra]
        branch.budget.spend(400 * len(roots) + 20 * sum(len(space[x]) for x in targets[:1]))
        known = [_with_sign(space, root)[1] for root in roots]
        bases = [x for x in known if x.relation not in (">", ">=", "==")]
        for each in degrees[-1:] if extra or with_squares else degrees:
            if terms := by_programme(space, each + extra, bases, False, most, branch.budget):
                if weakest(terms):
                    terms = (
                        by_programme(space, each + extra, bases, True, most, branch.budget) or terms
                    )
                return _concluded(branch, space, terms)
    return None


def comparing_terms(branch: Branch) -> list[Step] | None:
    """One function may show that two terms are equal, or that they differ, and so tell others."""
    case = branch.case
    found = families(all_atoms(case.known))
    has_sums = any(atom.op.startswith("over_") for atom in all_atoms(case.known))
    is_mixed = len(found) + has_sums > 1 or ("blocks",) in found
    if not is_mixed or ("terms", case.order) in branch.done:
        return None
    terms = list(dict.fromkeys([BOTTOM, *(term for each in found.values() for term in each), TOP]))
    branch, lemmas = branch.within(case, ("terms", case.order)), []
    for s, t in combinations(terms, 2):
        same = Term("same", s, t)
        is_open = 0 in case.signs(case(fill("pairs(s) - pairs(t)", s=s, t=t)))
        if not is_open or not (case.order.is_below(s, t) or case.order.is_below(t, s)):
            continue
        for side in opposite(same), same:
            if (steps := branch.supposing(side).plain_refutation) is not None:
                lemmas.append((branch, {"suppose": side.text, "proof": steps}))
                branch = branch.supposing(opposite(side))
                break
        if branch.case.order is not case.order:
            break
    return branch.proof_after(*lemmas) if lemmas else None


def other_sides(branch: Branch) -> list[Step] | None:
    """Split a polynomial that is only known not to be 0."""
    unsigned = [x for x in branch.supposed if x.relation == "!="]
    return branch.split(compared(unsigned[0].polynomial, "<")) if unsigned else None


def single_values(branch: Branch) -> list[Step] | None:
    """A polynomial in one whole number may be positive only between whole numbers, at its roots."""
    for x in _targets(branch.space) if len(branch.space.atoms) == 1 else []:
        atom, *others = x.polynomial.atoms
        if others or not is_whole(Product.of(atom)):
            continue
        powers = range(degree(x.polynomial), -1, -1)
        roots = np.roots([float(x.polynomial.terms.get((atom,) * k, 0)) for k in powers])
        for value in sorted(round(root.real) for root in roots if root.real > 0):
            branch.case.truth(fill("x > k or x > k - 1", x=atom, k=number(value)))
    return None


def over_means(branch: Branch) -> list[Step] | None:
    """Where there is a mean: first the cases in which a side is trivial, and then its sign."""
    if branch.case.member is not None or all(x.op != "mean" for x in walk(branch.goal)):
        return None
    return (
        trivial_sides(branch) or comparing_terms(branch) or over_relabellings(branch, _FOR_A_MEAN)
    )


TACTICS = Tactics(
    plain=(either_side, coefficients, products),
    on_members=(averaging,),
    on_numbers=(witnessing, angles, exponentiating, heron, squaring, factoring),
    on_sums=(over_means, single_values, over_subsets, term_by_term, squares, other_sides),
    wide=(exponents, independence, comparing_terms, wider_facts, copying),
    dear=(high_degrees,),
)
_FOR_A_MEAN = Tactics(
    TACTICS.plain, on_numbers=(squaring, factoring), on_sums=(term_by_term, other_sides)
)
