"""Trying cases in order, for failures that are isolated, so that no slack leads to them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import count
from typing import Any

from exact.table.enumeration import Shape, shapes
from proofs_checks.claims.domains import WholeNumbers
from proofs_checks.claims.restrictions import Moves
from proofs_checks.engine.falsify.moves import with_shapes
from proofs_checks.engine.falsify.paths import Trial
from proofs_checks.engine.falsify.spaces import JointSpace, Numbers, NumberSpace
from proofs_checks.engine.falsify.trials import Trials

_SIZES_WITHOUT_EQUATIONS = 2
_TESTS_OF_AN_EQUATION = 4
_FEW_MOVES_TO_N = 7


def in_order(trials: Trials) -> Iterator[object]:
    """Go on through the sizes, a case at a time, if the claim has few enough in each.

    Those are all the tuples of whole numbers, all the shapes of one partition, the splits or merges
    of a few items, or the pairs of shapes at which an equation of the claim comes to hold.
    """
    space, idle = trials.space, 0
    for n in count(trials.passed + 1):
        if n > trials.ceiling or idle == _SIZES_WITHOUT_EQUATIONS:
            return
        if isinstance(space, NumberSpace):
            cases = WholeNumbers(arity=space.width).cases(n, None)
            yield from (trials.run(Numbers(case)) for case in cases)
        elif not isinstance(space, JointSpace):
            return
        elif isinstance(moves := space.core, Moves) and n <= _FEW_MOVES_TO_N:
            cases = (case for task in moves.tasks(n) for case in moves.cases(n, task))
            yield from (trials.run(space.point(case)) for case in cases)
        elif not space.is_free or space.width > 2:
            return
        elif space.width == 1:
            yield from (trials.run(with_shapes(shape)) for shape in shapes(n))
        elif n >= 6:
            keyed = 0
            for key in _alike(trials, n):
                keyed += key is not None
                yield key
            idle = 0 if keyed > _TESTS_OF_AN_EQUATION else idle + 1


def _alike(trials: Trials, n: int) -> Iterator[Hashable]:
    """Set each shape beside one other, and group them by the sides of the equation that fails.

    If it reads f(a) = f(b), a group is a class of shapes with one value of f. Within that the
    equation holds and the next one shows, so a few trials of each shape stand for all the pairs.
    """
    waiting = [list(shapes(n))]
    is_first = True
    tested: Counter[Hashable] = Counter()
    fixed: set[Hashable] = set()  # Equations such as f(a) = 2, which fail on equal shapes too.
    while waiting:
        pivot, *others = waiting.pop()
        groups: defaultdict[Hashable, list[Shape]] = defaultdict(list)
        for shape in others:
            trial = trials.run(with_shapes(shape, pivot))
            key = _failed_equation(trial, shape)
            if key and tested[key[0]] < _TESTS_OF_AN_EQUATION:
                tested[key[0]] += 1
                if own := _failed_equation(trials.run(with_shapes(shape, shape)), shape):
                    fixed.add(own[0])
            key = None if key and key[0] in fixed else key
            groups[key].append(shape)
            if key is None and not is_first:
                trials.run(with_shapes(pivot, shape))
            yield key
        if is_first:
            groups.pop(None, None)
        waiting += [group for group in groups.values() if len(group) > 1]
        is_first = False


def _failed_equation(trial: Trial | None, shape: Shape) -> tuple[Hashable, Hashable] | None:
    """The place and the sides of the equation whose failure saved the claim, if one did."""
    if trial is None:
        return None
    for place, (site, made) in enumerate(reversed(trial.path.items())):
        kind, holds, left, right = made[-1]
        if kind == "inequality" and trial.outcome:
            break
        sides = _digits(left), _digits(right)
        # An equation with 0 that others follow is a guard, as against a division.
        is_guard = place > 0 and sides[1] == _digits(0)
        is_shape = any(
            type(s) in (tuple, list) and sorted(shape) == _ints(s) for s in (left, right)
        )
        if kind == "equation" and not (holds or is_guard or is_shape or None in sides):
            return site, sides
    return None


def _ints(values: Any) -> list[int]:
    return sorted(value for value in values if type(value) is int)


def _digits(value: Any) -> Hashable:
    if type(value) in (tuple, list):
        return tuple(map(_digits, value))
    if type(value) is int:
        return value
    try:
        return float(f"{float(value):.11g}")
    except (ArithmeticError, TypeError, ValueError):
        return None
