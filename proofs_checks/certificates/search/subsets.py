"""What the cone of pair counts misses: products that add up to a polynomial in which no set of
items has a negative share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import product
from math import prod

import numpy as np

from exact.terms import N, Term
from proofs_checks.certificates.checker.algebra import ONE, Monomial, Polynomial
from proofs_checks.certificates.checker.knowledge import SIGNS, sign_of
from proofs_checks.certificates.checker.language import InvalidCertificate
from proofs_checks.certificates.checker.subsets import Point, differences, variables_in, weight_of
from proofs_checks.certificates.checker.work import metered
from proofs_checks.certificates.search.cases import Branch
from proofs_checks.certificates.search.constraints import (
    POSITIVE_ONE,
    Constraint,
    Step,
    Summand,
    compared,
    contradiction,
    is_positive,
)
from proofs_checks.certificates.search.programme import Column, cancelling

_FEW_ITEMS = 4
_WEIGHTS = {1: (4, 6), 2: (4, 6), 3: (4,)}
"""By the number of partitions. The last allows some hundreds of ways to partition the items."""


def over_subsets(branch: Branch) -> list[Step] | None:
    """Multiply the suppositions and some squares by what is never negative."""
    space = branch.space
    # The cone knows nothing of sums. Otherwise it may still do, unless a point meets it.
    is_missed = branch.points or any(atom.op == "over_items" for atom in space.atoms)
    if not is_missed or not any(map(_weight, branch.supposed[:1])):
        return None
    given = [x for x in (*space.linear, *space.curved) if not x.is_fact and _weight(x)]
    counts = [space.variables[j] for j in space.live if _weight(space.variables[j]) == 2]
    atoms = {atom for x in (*given, *counts) for atom in x.polynomial.atoms}
    weights = _WEIGHTS.get(len(variables_in(atoms)), ())
    weights = tuple(k for k in weights if k >= _weight(branch.supposed[0]))
    if not weights or _is_met(given):
        return None
    cores = [[x] for x in given if x.relation != "!="] + [[x, x] for x in _differences(counts)]
    unsigned = [x for x in given if x.relation == "!="]
    for most in weights:
        if steps := _of_weight(branch, cores, most):
            return steps
        if unsigned:
            return branch.split(compared(unsigned[0].polynomial, "<"))
    return None


def _of_weight(branch: Branch, cores: list[list[Constraint]], most: int) -> list[Step] | None:
    branch.budget.spend(20 * 4**most)
    multipliers = [POSITIVE_ONE, *map(_consecutive, range(most - 1))]
    multipliers += [x for x in branch.space.linear if _weight(x) and x.relation in (">", ">=")]
    made = [[*core, x] for core in cores for x in multipliers]
    made = [factors for factors in made if sum(map(_weight, factors)) <= most]
    products = [prod((x.polynomial for x in factors), start=ONE) for factors in made]
    columns = [
        Column(x.terms, factors[0].relation == "==", is_positive((1, factors)))
        for x, factors in zip(products, made, strict=True)
    ]
    columns += _with_shares(sorted({m for x in products for m in x.terms}), most)
    if (found := cancelling(columns, branch.budget)) is None:
        return None
    terms: list[Summand] = [(c, made[j]) for j, c in found.items() if j < len(made)]
    rest = Polynomial.sum(products[j].scaled(-c) for j, c in found.items() if j < len(made))
    if rest.terms:
        scale, base = rest.primitive
        base = base if scale > 0 else base.scaled(-1)
        terms.append((abs(scale), [Constraint(base, ">=", ({"subsets": repr(base)},))]))
    return contradiction(terms)


def _weight(x: Constraint) -> int:
    """The most items that a term of it depends on; or 0 if any may depend on all."""
    with suppress(InvalidCertificate):
        return weight_of(x.polynomial)
    return 0


def _is_met(constraints: Sequence[Constraint]) -> bool:
    """Whether some partitions of a few items meet the constraints, so that nothing can cancel."""
    atoms = sorted({N, *(atom for x in constraints for atom in x.polynomial.atoms)})

    def meets(at: Mapping[Term, int], x: Constraint) -> bool:
        value = sum(c * prod(map(at.__getitem__, m)) for m, c in x.polynomial.terms.items())
        return sign_of(value) in SIGNS[x.relation]

    points = {point for share in _shares(tuple(atoms), _FEW_ITEMS) for point in share}
    named = (dict(zip(atoms, point, strict=True)) for point in sorted(points, reverse=True))
    return any(at[N] and all(meets(at, x) for x in constraints) for at in named)


@lru_cache(maxsize=1 << 4)
def _shares(atoms: tuple[Term, ...], most: int) -> list[Counter[Point]]:
    with metered(lambda steps: None):  # Or else the effort left would depend on the cache.
        return list(differences(atoms, most))


def _differences(counts: Sequence[Constraint]) -> list[Constraint]:
    """Some counts less some others, or one less another if there are many."""
    longest = 4 if len(counts) <= 4 else 2
    return [
        Constraint(
            Polynomial.sum(x.polynomial.scaled(c) for x, c in zip(counts, signs, strict=True)), ""
        )
        for signs in product((0, 1, -1), repeat=len(counts))
        if {1, -1} <= set(signs) and signs.index(1) < signs.index(-1)
        if len(signs) - signs.count(0) <= longest
    ]


def _consecutive(k: int) -> Constraint:
    """(n − k)(n − k − 1) ≥ 0, as n is not between them."""
    low, high = (Polynomial({(N,): 1, (): -j}) for j in (k, k + 1))
    return Constraint(low * high, ">=", ({"fact": "consecutive", "of": [repr(low)]},))


def _with_shares(monomials: Sequence[Monomial], most: int) -> list[Column]:
    """Columns for any polynomial in these monomials whose shares are not negative."""
    atoms = sorted({atom for monomial in monomials for atom in monomial})
    powers = np.array([[monomial.count(atom) for atom in atoms] for monomial in monomials])
    rows = set()
    for share in _shares(tuple(atoms), most):
        row = np.array(list(share.values())) @ (np.array(list(share))[:, None] ** powers).prod(
            axis=2
        )
        if row.any():
            rows.add(tuple((row // np.gcd.reduce(row)).tolist()))
    listed = sorted(rows)
    return [
        Column({m: 1} | {i: row[j] for i, row in enumerate(listed) if row[j]}, is_free=True, cost=0)
        for j, m in enumerate(monomials)
    ] + [Column({i: -1}, cost=0) for i in range(len(listed))]
