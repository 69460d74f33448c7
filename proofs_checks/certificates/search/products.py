"""Products of constraints, and squares, that add up to 0."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement
from math import comb, lcm, prod
from operator import mul, sub
from typing import Any, TypeAlias

import numpy as np

from exact.budget import Budget
from exact.numbers.fraction import from_flint, to_flint
from exact.terms import Term
from proofs_checks.certificates.search.constraints import Constraint, Summand, is_positive
from proofs_checks.certificates.search.coordinates import Coordinates, Poly
from proofs_checks.certificates.search.programme import Column, cancelling

_BITS = 6
"""A monomial is one integer, with so many bits for each power."""
_MOST_SQUARES, _MOST_OUTWEIGHED, _SAMPLES = 150, 40, 1500
Powers: TypeAlias = tuple[int, ...]


def is_plainly(space: Coordinates, poly: Poly, sign: int) -> bool:
    """Whether each term has this sign or is 0."""
    if poly and (min(poly.coeffs()) < 0 if sign > 0 else max(poly.coeffs()) > 0):
        return False
    free = [j for j, x in enumerate(space.variables) if not x.relation and poly.degrees()[j] > 0]
    return not free or not any(m[j] % 2 for m in poly.monoms() for j in free)


def by_coefficients(space: Coordinates) -> Iterator[list[Summand]]:
    """Each constraint that has no positive term. If it may be 0, those terms come with it."""
    for x in reversed(space.curved):
        for sign in {">": [1], ">=": [1], "==": [1, -1]}.get(x.relation, []):
            if is_plainly(space, space[x], -sign) and (space[x] or x.relation == ">"):
                yield _completed(space, [(sign, [x])])


def _completed(space: Coordinates, terms: list[Summand]) -> list[Summand]:
    """With the products of variables that cancel them, if those are needed for a positive term."""
    if any(map(is_positive, terms)):
        return terms
    rest = space.ring.constant(0)
    for c, factors in terms:
        rest -= prod((space[x] for x in factors), start=to_flint(c))
    return [*terms, *((from_flint(c), space.factors(m)) for m, c in rest.terms())]


def by_outweighing(space: Coordinates, x: Constraint, budget: Budget) -> list[Summand] | None:
    """Squares that outweigh the few positive terms of a constraint.

    Only the terms that a square touches enter the programme, so it is small in any degree.
    """
    is_signed = all(
        y.relation or k <= 0 for y, k in zip(space.variables, space[x].degrees(), strict=True)
    )
    if not is_signed or not 0 < sum(c > 0 for c in space[x].coeffs()) <= _MOST_OUTWEIGHED:
        return None
    terms = (-space[x]).to_dict()
    squares = list(_against(space, terms, budget))
    products = [(common * root * root).to_dict() for common, root in squares]
    touched = list(
        {m: None for each in products for m in each} | {m: None for m in terms if terms[m] < 0}
    )
    columns = [Column({m: -from_flint(terms[m]) for m in touched if m in terms}, is_wanted=True)]
    columns += [Column({m: from_flint(c) for m, c in each.items()}) for each in products]
    found = cancelling([*columns, *(Column({m: 1}, cost=0) for m in touched)], budget)
    if found is None:
        return None
    used: list[Summand] = [(found[0], [x])]
    for j, (common, root) in enumerate(squares, 1):
        if j in found:
            used.append(
                (found[j], [*space.factors(common.monoms()[0]), *[space.constraint(root)] * 2])
            )
    return _completed(space, used)


def _against(
    space: Coordinates, terms: Mapping[Powers, Any], budget: Budget
) -> Iterator[tuple[Poly, Poly]]:
    """Each w and u − λv such that w·u·v is a negative term, and w·u² and w·v² may outweigh it."""

    def monomial(powers: Iterable[int]) -> Poly:
        return space.ring.from_dict({tuple(powers): 1})

    positive = [m for m, c in terms.items() if c > 0]
    for middle, c in terms.items():
        if c > 0:
            continue
        budget.spend(200 + 2 * len(terms))
        twice = [2 * k for k in middle]
        ends = {
            (m, other) for m in positive if terms.get(other := tuple(map(sub, twice, m)), 0) > 0
        }
        for i, j in combinations([j for j, k in enumerate(middle) if k], 2):
            left = tuple(k + (place == i) - (place == j) for place, k in enumerate(middle))
            ends.add((left, tuple(map(sub, twice, left))))
        for left, right in sorted(pair for pair in ends if pair[0] > pair[1]):
            common = monomial(map(min, left, right))
            u, v = (
                monomial(max(j - k, 0) for j, k in zip(end, middle, strict=True))
                for end in (left, right)
            )
            a, b = terms.get(left, 0), terms.get(right, 0)
            ratios = {1, *([-c / (2 * a), -2 * b / c] if a > 0 and b > 0 else [])}
            yield from ((common, u - ratio * v) for ratio in sorted(ratios))


def by_programme(
    space: Coordinates,
    degree: int,
    squares: Sequence[Constraint],
    is_strict: bool,
    most: int,
    budget: Budget,
) -> list[Summand] | None:
    """Products of this degree that cancel, from at most so many.

    If `is_strict`, one of them is positive. Otherwise all may be 0.
    """
    if (attempt := (degree, len(squares), is_strict)) in space.failed:
        return None
    curved = [x for x in space.curved if x.relation != "!=" and space[x].total_degree() >= 0]
    curved = [
        x for x in curved if x.relation == "==" or is_strict or not is_plainly(space, space[x], 1)
    ]
    unsigned = [x for x in curved if x.relation != "=="]
    sides = _sides(space, is_strict)
    cores: list[Sequence[Constraint]] = [[], *([x] for x in curved), *combinations(unsigned, 2)]
    cores += [[x, x] for x in squares]
    cores = [core for core in cores if sum(space[x].total_degree() for x in core) <= degree]
    used = [*sides, *(x for core in cores for x in core)]
    is_homogeneous = all(len({sum(m) for m in space[x].monoms()}) == 1 for x in used)
    signed = [place for place in space.live if space.variables[place].relation]
    plans = []
    for core in cores:
        room = degree - sum(space[x].total_degree() for x in core)
        is_free = any(x.relation == "==" for x in core)
        for count in range(1 if is_free else room + 1):
            sizes = [room - count] if is_homogeneous else range(room - count + 1)
            plans += [(core, count, size, space.live if is_free else signed) for size in sizes]
    if (
        sum(_choices(len(sides), k) * _choices(len(places), size) for _, k, size, places in plans)
        > most
    ):
        return None
    has_equation = len(unsigned) < len(curved)
    positive = {place for place in signed if space.variables[place].relation == ">"}

    @cache
    def product(factors: tuple[Constraint, ...]) -> tuple[int, dict[int, int]]:
        if len(factors) < 2:
            return _packed(space[factors[0]]) if factors else (1, {0: 1})
        (scale, left), (other, right) = product(factors[:-1]), product(factors[-1:])
        total: dict[int, int] = {}
        for shift, factor in right.items():
            for key, c in left.items():
                total[key + shift] = total.get(key + shift, 0) + c * factor
        return scale * other, {key: c for key, c in total.items() if c}

    columns, made = [], []
    for core, count, size, places in plans:
        is_free = any(x.relation == "==" for x in core)
        for more in combinations_with_replacement(sides, count):
            scale, entries = product(factors := (*core, *more))
            are_positive = is_positive((1, factors))
            for shift in combinations_with_replacement(places, size):
                if is_strict:
                    is_wanted = are_positive and positive.issuperset(shift)
                else:
                    is_wanted = not is_free and (has_equation or bool(core and core[0] in unsigned))
                offset = sum([1 << _BITS * place for place in shift])
                shifted = {key + offset: c for key, c in entries.items()}
                columns.append(Column(shifted, is_free, is_wanted))
                made.append((scale, factors, shift))
    budget.spend(10 * len(columns))
    found = cancelling(columns, budget)
    if found is None:
        space.failed.add(attempt)
        return None
    chosen = ((c, *made[j]) for j, c in found.items())
    return [
        (c * scale, [*factors, *(space.variables[place] for place in shift)])
        for c, scale, factors, shift in chosen
    ]


def _choices(kinds: int, count: int) -> int:
    return comb(kinds + count - 1, count) if count else 1


def _sides(space: Coordinates, with_strict: bool) -> list[Constraint]:
    """The linear inequalities that do not follow from the signs of the variables."""
    found: dict[str, Constraint] = {}
    for x in space.linear:
        poly = space[x]
        if x.relation in (">", ">=") and poly.total_degree() == 1 and x not in space.variables:
            is_useful = with_strict and x.relation == ">" and len(poly) > 1
            if is_useful or not is_plainly(space, poly, 1):
                key = str(poly / abs(poly.leading_coefficient()))
                found[key] = x if x.relation == ">" else found.get(key, x)
    return list(found.values())


def _packed(poly: Poly) -> tuple[int, dict[int, int]]:
    """A number that makes the coefficients whole, and those coefficients."""
    coefficients = poly.coeffs()
    scale = lcm(*(int(c.q) for c in coefficients))
    units = [1 << _BITS * place for place in range(poly.context().nvars())]
    keys = (int(sum(map(mul, powers, units))) for powers in poly.monoms())
    return scale, {key: int(c * scale) for key, c in zip(keys, coefficients, strict=True)}


def square_roots(space: Coordinates, negative: Poly, budget: Budget) -> list[Poly]:
    """Polynomials whose squares may help to show that this one is not positive."""
    found = [factor for factor, k in negative.factor()[1] if k > 1]
    if negative.total_degree() == 2:
        rest = -negative
        for place in space.live:  # Completing the square, one variable after another.
            slope = rest.derivative(place)
            if (curve := slope.derivative(place)) and curve.leading_coefficient() > 0:
                found.append(slope)
                rest -= slope * slope / (2 * curve)
    if len(negative) < _MOST_SQUARES:
        found += [root for _, root in _against(space, (-negative).to_dict(), budget)]
    gens = [space.ring.gen(place) for place in space.live]
    found += [u - v for u, v in combinations(gens, 2)]
    found += [space.ring.gen(j) for j in space.live if not space.variables[j].relation]
    monic = (poly / poly.leading_coefficient() for poly in found if poly.total_degree() > 0)
    return list({str(poly): poly for poly in monic}.values())[:_MOST_SQUARES]


@lru_cache(maxsize=1 << 5)
def _points(are_free: tuple[bool, ...]) -> Any:
    """The logarithms of points at all scales, and which of their free coordinates are negative."""
    random, shape = np.random.default_rng(0), (_SAMPLES, len(are_free))
    logs = random.normal(size=shape) * random.uniform(0.2, 4, (_SAMPLES, 1))
    return logs.T.copy(), ((random.choice([-1, 1], shape) < 0) & are_free).T.copy()


def sample(space: Coordinates, budget: Budget) -> dict[Term, float] | None:
    """A point that meets every constraint with room to spare, so that no products can cancel."""
    constraints = [x for x in (*space.linear, *space.curved) if space[x] and x.relation != "!="]
    if any(x.relation == "==" for x in constraints) or sample in space.failed:
        return None
    logs, are_negative = _points(tuple(not x.relation for x in space.variables) or (False,))
    for x in sorted(constraints, key=lambda x: len(space[x])):
        if logs.size and not is_plainly(space, space[x], 1):
            powers = np.array([[*map(int, m)] for m in space[x].monoms()], float)
            budget.spend(100 + logs.shape[1] * len(powers) // 20)
            sizes, coefficients = np.exp(powers @ logs), np.array([*map(float, space[x].coeffs())])
            terms = sizes * (1 - 2 * (powers @ are_negative % 2)) if are_negative.any() else sizes
            is_met = coefficients @ terms > 1e-9 * abs(coefficients) @ sizes
            logs, are_negative = (each.compress(is_met, axis=1) for each in (logs, are_negative))
    if logs.size:
        return space.point((np.exp(logs[:, 0]) * (1 - 2 * are_negative[:, 0])).tolist())
    space.failed.add(sample)
    return None
