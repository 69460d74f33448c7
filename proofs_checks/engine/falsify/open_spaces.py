"""The spaces of claims on any number of members, and on every value of a parameter."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from proofs_checks.claims.domains import Case
from proofs_checks.claims.members import WithMembers
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.falsify import moves
from proofs_checks.engine.falsify.joints import Joint

MAX_MEMBERS, MAX_HEIGHT, _FEW = 200, 10**6, 12
_MOST_ITEMS, _MOST_ITEMS_OF_NEIGHBOURS = 10**5, 40


class MemberSpace:
    """Joint tables of the partitions beside the list, and then of its members."""

    largest = _MOST_ITEMS
    continued = staticmethod(moves.continued)

    def __init__(self, domain: WithMembers) -> None:
        self._domain, self._most = domain, MAX_MEMBERS

    def is_narrowed_by(self, slow: Joint) -> bool:
        """Whether a case was slow for its many members, so that lists will now be shorter."""
        if is_long := (members := _width(slow) - self._domain.others) > max(_FEW, slow.n):
            self._most = min(self._most, members * 2 // 3)
        return is_long

    def start(self, rng: Random, n: int) -> Joint:
        members = moves.any_size(rng, min(self._most, rng.choice((5, 12, 12, 30, MAX_MEMBERS))))
        if n <= _MOST_ITEMS_OF_NEIGHBOURS and rng.random() < 0.3:
            return _neighbours(rng, n, self._domain.others, members)
        distinct = rng.choice((members, moves.any_size(rng, members)))
        width = self._domain.others + distinct
        repeats = rng.choices(range(self._domain.others, width), k=members - distinct)
        return _with_columns(moves.random_joint(rng, width, n), [*range(width), *repeats])

    def moved(self, rng: Random, point: Joint, ceiling: int) -> Joint:
        if rng.random() < 0.3:  # One partition is repeated, or takes the place of another.
            places = list(range(_width(point)))
            start, chosen = rng.choice(places), rng.choice(places)
            places[start : start + 1] = rng.choice(([], [chosen], [start, chosen]))
            return _with_columns(point, places) if places else point
        joint = moves.moved(rng, point)
        return moves.resized(joint, ceiling) if joint.n > ceiling else joint

    def reductions(self, point: Joint) -> Iterator[Joint]:
        places = range(_width(point))
        for place in places[self._domain.others :] if places[1:] else ():
            yield _with_columns(point, [x for x in places if x != place])
        yield from moves.reductions(point)

    def fitted(self, point: Joint) -> Joint | None:
        if not 0 < len(point.cells) <= moves.MAX_CELLS:
            return None
        return point if 0 < _width(point) - self._domain.others <= self._most else None

    def case(self, point: Joint) -> Case:
        return self._domain.case(point.partitions())

    def bulk(self, point: Joint) -> int:
        return _width(point) * point.n

    def rank(self, point: Joint) -> tuple[int, ...]:
        return point.n, _width(point), point.extent


def _neighbours(rng: Random, n: int, others: int, members: int) -> Joint:
    """One partition, and members that each move an item of it, as the runs of an ensemble do."""
    blocks = rng.choice((n, moves.any_size(rng, n)))
    columns = [[item % blocks for item in range(n)] for _ in range(others + members)]
    for column in columns[others:]:
        column[rng.randrange(n)] = rng.randrange(blocks + 1)
    return Joint.of((labels, 1) for labels in zip(*columns, strict=True))


def _width(joint: Joint) -> int:
    return len(joint.cells[0][0])


def _with_columns(joint: Joint, places: Sequence[int]) -> Joint:
    return joint.having((tuple(labels[x] for x in places), k) for labels, k in joint.cells)


class Valued(NamedTuple):
    """A point of another space, and a value for each parameter."""

    inner: Any
    values: tuple[Any, ...]

    @property
    def n(self) -> Any:
        return self.inner.n

    @property
    def cells(self) -> Any:
        return self.inner.cells


class ParameterSpace:
    """The space of a claim's domain, times the values of its parameters."""

    def __init__(self, claim: Claim, inner: Any) -> None:
        over = {name: values for name, values in claim.over.items() if name not in claim.parameters}
        self.claim = replace(claim, over=over, parameters=())
        """The claim as it is tried: its parameters are part of the case."""
        self._inner, self.largest = inner, inner.largest
        self._tried = [claim.over[name] for name in claim.parameters]
        self._usual = max(_height(x) for values in self._tried for x in values)
        self._most = MAX_HEIGHT * self._usual
        names = [*claim.parameters, *claim.ranging]
        self._places = [names.index(name) for name in self.claim.ranging]

    def is_narrowed_by(self, slow: Valued) -> bool:
        """Whether a case was slow for a long value or list, so that those will now be shorter."""
        if (height := max(map(_height, slow.values))) > _FEW * self._usual:
            self._most = min(self._most, height // 2)
            return True
        return isinstance(self._inner, MemberSpace) and self._inner.is_narrowed_by(slow.inner)

    def start(self, rng: Random, n: int) -> Valued:
        values = map(rng.choice, self._tried)
        chosen = (_nudged(rng, x) if rng.random() < 0.7 else x for x in values)
        return Valued(self._inner.start(rng, n), tuple(chosen))

    def moved(self, rng: Random, point: Valued, ceiling: int) -> Valued:
        if rng.random() < 0.6:
            return point._replace(inner=self._inner.moved(rng, point.inner, ceiling))
        place = rng.randrange(len(point.values))
        return _with_value(point, place, _nudged(rng, point.values[place]))

    def continued(self, before: Valued, after: Valued) -> Valued:
        values = (3 * y - 2 * x for x, y in zip(before.values, after.values, strict=True))
        return Valued(self._inner.continued(before.inner, after.inner), tuple(values))

    def reductions(self, point: Valued) -> Iterator[Valued]:
        yield from (point._replace(inner=x) for x in self._inner.reductions(point.inner))
        for place, x in enumerate(point.values):
            plainer = [type(x)(k if x > 0 else -k) for k in moves.lowered(abs(int(x)))]
            plainer += [x.limit_denominator(k) for k in moves.lowered(x.denominator) if k]
            yield from (_with_value(point, place, y) for y in plainer)

    def fitted(self, point: Valued) -> Valued | None:
        if any((type(x) is int and x < 1) or _height(x) > self._most for x in point.values):
            return None
        inner = self._inner.fitted(point.inner)
        return None if inner is None else point._replace(inner=inner)

    def case(self, point: Valued) -> Case:
        arguments = *point.values, *self._inner.case(point.inner)
        return tuple(arguments[place] for place in self._places)

    def bulk(self, point: Valued) -> int:
        return int(self._inner.bulk(point.inner))

    def rank(self, point: Valued) -> tuple[int, ...]:
        return *self._inner.rank(point.inner), sum(map(_height, point.values))


Open = MemberSpace | ParameterSpace
"""A space of which enumeration has tried no size in full."""


def _height(value: int | Fraction) -> int:
    return abs(value.numerator) + value.denominator


def _with_value(point: Valued, place: int, value: Any) -> Valued:
    return point._replace(values=(*point.values[:place], value, *point.values[place + 1 :]))


def _nudged(rng: Random, value: Any) -> Any:
    """A value that differs by little or by much. Most are plain, as an exponent should be."""
    step = rng.choice((-1, 1)) * moves.any_size(rng, rng.choice((4, 4, 30, 1000)))
    if type(value) is int:
        return value + step
    return value + rng.choice((step, Fraction(1, step), Fraction(step, rng.randint(2, 12))))
