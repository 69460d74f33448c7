"""Families of partitions that grow with a number t, and the exact limit of a function on one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, exp, lcm, log
from operator import index
from typing import Any

from flint import fmpz_mat

from exact import Real, sqrt
from exact.numbers import Exact, exact_text
from exact.table.grids import Grids, axes_of
from exact.terms import Term
from proofs_checks.analyses.asymptotics import Growing
from proofs_checks.analyses.climbing import NO_VALUE, Climbs
from proofs_checks.analyses.grid_values import Eventual
from proofs_checks.claims.domains import Case
from proofs_checks.engine.falsify.grid_moves import sides_of, simplifications, with_sides
from proofs_checks.engine.falsify.spaces import JointSpace

__all__ = ["Family"]

_HIGHEST_POWER, _LARGEST_CONSTANT, _VAST = 8, 50, 2**56
_SAME, _NEAR, _LARGEST_FLOAT = 1e-11, 1e-6, 10**308
_AXES = ("rows", "columns", "layers")


@dataclass(frozen=True, repr=False)
class Family:
    """Partitions of grids whose sides grow with t. `family(t)` gives the function's arguments.

    Attributes:
        sides: (c, k) for each axis of each grid, which has the length ⌈c·tᵏ⌉.
        limit: What the function tends to as t → ∞: an exact number, or ±inf.
        pattern, space: The partitions of the grids, and how they become arguments.

    >>> from proofs_checks import supremum
    >>> family = supremum("mutual_information").family
    >>> family.limit, family(3)[0].n
    (inf, 3)
    """

    sides: tuple[tuple[Exact, int], ...]
    limit: Any
    pattern: Grids = field(compare=False)
    space: JointSpace = field(compare=False)

    def __call__(self, t: int) -> Case:
        if index(t) < 1:
            raise ValueError(f"t is a whole number from 1 on, not {t}")
        lengths = (ceil(c * index(t) ** k) for c, k in self.sides)
        return self.space.case(with_sides(self.pattern, lengths))

    def __repr__(self) -> str:
        names = [place.args[0] for place in self.space.places]
        lines = []
        for labels, sides in with_sides(self.pattern, map(_side_text, self.sides)).cells:
            ways = [self._way(place, label, len(sides)) for place, label in enumerate(labels)]
            users = {
                way: [x for x, own in zip(names, ways, strict=True) if own == way] for way in ways
            }
            told = "; ".join(f"{way} in {', '.join(them)}" for way, them in users.items())
            lines.append(
                f"{' × '.join(sides)} item{'s' * (sides != ('1',))}: {told}".removesuffix(": ")
            )
        return "\n".join(lines)

    def _way(self, place: int, label: int, axes: int) -> str:
        """What a partition does with a grid."""
        column = self.pattern.column(place)
        if label >= 0 and column.count(label) > 1:
            shared = [x for x in dict.fromkeys(column) if x >= 0 and column.count(x) > 1]
            return f"part of block {'ABCDEFGH'[shared.index(label)]}"
        cut = [name for axis, name in enumerate(_AXES) if axes_of(label) >> axis & 1]
        if len(cut) in (0, axes):
            return "singletons" if cut else "one block"
        return f"cut into its {' and '.join(cut)}"


def _side_text(side: tuple[Exact, int]) -> str:
    c, k = side
    raised = "t" if k == 1 else f"t^{k}"
    if isinstance(c, int):
        return str(c) if not k else raised if c == 1 else f"{c}{raised}"
    return f"⌈({exact_text(c)})·{raised}⌉"


def family_of(
    tree: Term, space: JointSpace, pattern: Grids, sides: Sequence[tuple[Exact, int]]
) -> Family | None:
    """The family with its limit, if the function has values on it and that can be computed."""
    grids = with_sides(pattern, (Growing.side(c, k) for c, k in sides))
    with suppress(*NO_VALUE):
        if not isinstance(value := Eventual(grids, space.places)(tree), Term):
            return Family(tuple(sides), plainest(Growing.of(value).limit), pattern, space)
    return None


def simplest(tree: Term, family: Family) -> Family:
    """The family without the grids that its limit does not need."""
    grids = with_sides(family.pattern, family.sides).cells
    for place in range(len(grids) if grids[1:] else 0):
        rest = Grids(grids[:place] + grids[place + 1 :])
        sides = [side for _, own in rest.cells for side in own]
        if (fewer := family_of(tree, family.space, rest, sides)) and fewer.limit == family.limit:
            return simplest(tree, fewer)
    return family


def families_near(climbs: Climbs, point: Grids) -> Iterator[Family]:
    """Families that a large case may belong to. Floats guess them, and their limits are exact."""
    if climbs.tree is None:
        return
    pattern = climbs.shrunk(point, 1e-3, simplifications)
    lengths = sides_of(pattern)
    if max(lengths) <= _LARGEST_CONSTANT:
        return
    guesses = {}
    for degree in range(1, _HIGHEST_POWER + 1):
        t = max(lengths) ** (1 / degree)
        powers = tuple(max(1, round(log(x, t))) if x > _LARGEST_CONSTANT else 0 for x in lengths)
        fit = _Fit(climbs, pattern, powers)
        ones = [1 if k else x for x, k in zip(lengths, powers, strict=True)]
        near = [x / t**k if k else x for x, k in zip(lengths, powers, strict=True)]
        guesses[fit] = ones, max(ones, near, key=fit.height)
        yield from filter(None, [family_of(climbs.tree, climbs.space, pattern, fit.sides(ones))])
    for fit in sorted(guesses, key=lambda fit: -round(fit.height(guesses[fit][1]), 3))[:2]:
        sides = fit.sides(fit.exact(guesses[fit][1]))
        yield from filter(None, [family_of(climbs.tree, climbs.space, pattern, sides)])


@dataclass(frozen=True)
class _Fit:
    """The choice of the coefficients c, once the powers k are chosen."""

    climbs: Climbs
    pattern: Grids
    powers: tuple[int, ...]

    def height(self, coefficients: Sequence[Any]) -> float:
        pairs = zip(coefficients, self.powers, strict=True)
        lengths = (ceil(Fraction(float(c)) * _VAST**k) if k else c for c, k in pairs)
        return self.climbs.height(with_sides(self.pattern, lengths))

    def tuned(self, given: list[Any], free: Sequence[int]) -> list[Any]:
        """The best coefficients, if only those in some places may change."""
        from scipy.optimize import minimize

        def at(logs: Sequence[float]) -> list[Any]:
            changed = dict(zip(free, map(exp, logs), strict=True))
            return [changed.get(place, c) for place, c in enumerate(given)]

        if not free:
            return given
        start = [max(-8, min(8, log(given[place]))) for place in free]
        corners = [[x + (i == j) / 2 for j, x in enumerate(start)] for i in range(-1, len(free))]
        options = {"initial_simplex": corners, "xatol": 1e-8, "maxfev": 120 * len(free)}
        found = minimize(
            lambda logs: min(-self.height(at(logs)), 1e300),
            start,
            method="Nelder-Mead",
            bounds=[(-9, 9)] * len(free),
            options=options,
        )
        return at(found.x)

    def exact(self, given: list[Any]) -> list[Any]:
        """Exact coefficients that are as good as the best, and each 1 where that loses nothing."""
        free = sorted((i for i, k in enumerate(self.powers) if k), key=self.powers.__getitem__)
        unit = given[free[0]] ** (-1 / self.powers[free[0]])
        best = [c * unit**k if k else c for c, k in zip(given, self.powers, strict=True)]
        best[free.pop(0)] = 1
        best = self.tuned(best, free)
        while free:
            place, least = free.pop(0), self.height(best) - _SAME
            for c in 1, recognised(best[place]):
                other = self.tuned([*best[:place], c, *best[place + 1 :]], free)
                if self.height(other) >= least:
                    break
            best = other
        return best

    def sides(self, coefficients: Sequence[Any]) -> list[tuple[Exact, int]]:
        """With t replaced by a multiple that leaves no fractions, so that nothing is rounded."""
        scale = lcm(*(c.denominator for c in coefficients if isinstance(c, Fraction)))
        return [(plainest(c * scale**k), k) for c, k in zip(coefficients, self.powers, strict=True)]


def as_float(x: Exact) -> float:
    """The nearest float, where a number past their range counts as a vast one."""
    return float(max(-_LARGEST_FLOAT, min(_LARGEST_FLOAT, x)))


def recognised(x: float) -> Exact:
    """A short fraction or surd near x, or a whole number plus the root of one; else a fraction."""
    fraction = Fraction(x).limit_denominator(100)
    if abs(fraction - x) <= _NEAR * abs(x):
        return fraction
    guesses: list[tuple[int, Exact]] = list(_surds_near(x))
    for shift in (shift for shift in (0, 1, 2, -1) if x + shift > 0):
        guesses += [(size + 1, sqrt(y) - shift) for size, y in _surds_near((x + shift) ** 2)]
    otherwise = fraction or Fraction(x).limit_denominator(10**6)
    return min(guesses, key=lambda guess: guess[0])[1] if guesses else otherwise


def _surds_near(x: float) -> Iterator[tuple[int, Exact]]:
    """A root of a short polynomial of degree 1 or 2, after the size of its coefficients."""
    if abs(x) > 1000:
        return
    rows = [[int(i == j) for j in range(3)] + [round(x**i * 10**7)] for i in range(3)]
    c, b, a, _ = map(int, fmpz_mat(rows).lll().tolist()[0])
    if (size := max(map(abs, (a, b, c)))) <= 50 and b * b >= 4 * a * c and (a or b):
        width = sqrt(b * b - 4 * a * c)
        roots: list[Any] = [(s * width - b) / (2 * a) for s in (1, -1)] if a else [Fraction(-c, b)]
        yield from ((size, y) for y in roots if abs(float(y) - x) < _NEAR * abs(x))


def plainest(value: Any) -> Any:
    """An exact number in its simplest type, and a surd as a + b·√c."""
    if isinstance(value, Real):
        rational = value.as_fraction()
        if rational is None:
            return guess if (guess := recognised(as_float(value))) == value else value
        value = rational
    return int(value) if isinstance(value, Fraction) and value.denominator == 1 else value
