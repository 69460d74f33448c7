"""Climbing to the cases on which a function is greatest. This only proposes them."""

from contextlib import suppress
from math import inf, isfinite
from random import Random
from typing import Any

from exact import TooLargeError, UndefinedError
from exact.budget import Budget, at_most, charge
from exact.expression.reading import as_number
from exact.numbers import Exact, working_precision
from exact.terms import Term, Unsupported, walk
from proofs_checks.analyses.extreme_values import value_at
from proofs_checks.analyses.grid_values import Balls, is_known
from proofs_checks.claims.predicates import read_predicate
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.falsify.grid_moves import within
from proofs_checks.engine.falsify.meter import Meter
from proofs_checks.engine.falsify.spaces import GridSpace, Space

NO_VALUE = ArithmeticError, UndefinedError, TooLargeError, Unsupported

_LARGEST_READ, _LARGEST_CALLED = 10**24, 3000
_SHORT_CLIMB, _LONG_CLIMB, _KEPT = 60, 400, 4


def tree_of(subject: Claim) -> Term | None:
    """A reading that needs no table laid out. The one for a proof calls fewer algorithms."""
    for_proof = read_predicate(subject.predicate, subject.domain, {}, as_number, for_proof=True)
    trees = (x.args[0] for x in (subject.read_as, for_proof) if isinstance(x, Term))
    return next((tree for tree in trees if all(map(is_known, walk(tree)))), None)


class Climbs:
    """The search for the greatest value of `sign` times a function, and the best points so far."""

    def __init__(self, subject: Claim, space: Space, sign: int, meter: Meter) -> None:
        self.subject, self.sign, self._meter = subject, sign, meter
        self.space: Any = space
        self.tree = tree_of(subject) if isinstance(space, GridSpace) else None
        largest = _LARGEST_READ if self.tree else _LARGEST_CALLED
        self.ceiling = min(largest, subject.limit or largest)
        self.peaks: list[tuple[float, Any]] = []
        self._rng = Random(0)

    def height(self, point: Any) -> float:
        """The signed value at a point, roughly; or −inf if it has none."""
        charge(30)
        found = None
        with suppress(*NO_VALUE):
            if (case := self.space.fitted(point)) is not None:
                found = self._called(case) if self.tree is None else self._computed(case)
        return self.sign * found if found is not None and isfinite(found) else -inf

    def _computed(self, case: Any) -> float | None:
        assert self.tree
        values = Balls(case, self.space.places)
        try:
            with working_precision(values.bits):
                value = values(self.tree)
        finally:
            charge(2 * len(values.results) + 6 * len(case.cells) * len(values.labels.results))
        return None if isinstance(value, Term) else float(value)

    def _called(self, case: Any) -> float | None:
        def work(budget: Budget) -> Exact | None:
            budget.spend(400 + 2 * self.space.bulk(case))
            return value_at(self.subject, self.space.case(case))

        value, is_slow = self._meter.run(work)
        if is_slow:
            self.ceiling = min(self.ceiling, case.n // 2)
        return None if value is None else float(value)

    def search(self, steps: float, starts: list[Any]) -> None:
        """Climb a little from these points and from random ones, and far from the best."""
        rng = self._rng
        with at_most(0.7 * steps):
            while self.ceiling > 1:
                ceiling = max(2, int(self.ceiling ** rng.uniform(0.1, 1)))
                is_given = starts and rng.random() < 0.3
                start = rng.choice(starts) if is_given else self.space.start(rng, ceiling)
                self._keep(self.climb(start, ceiling, _SHORT_CLIMB))
        for _, point in (best := self.peaks[:_KEPT]):
            with at_most(0.3 * steps / len(best)):
                while True:
                    self._keep(point := self.climb(point, self.ceiling, _SHORT_CLIMB))

    def _keep(self, point: Any) -> None:
        height = self.height(point)
        if height > -inf and all(height != known for known, _ in self.peaks):
            self.peaks = sorted([*self.peaks, (height, point)], key=lambda peak: -peak[0])[:_KEPT]

    def climb(self, point: Any, ceiling: int, tries: int = _LONG_CLIMB) -> Any:
        """A point that is no lower, of at most so many items."""
        height, ahead = self.height(point), None
        for _ in range(tries):
            new, ahead = ahead or self.space.moved(self._rng, point, ceiling), None
            charge(40)
            if new != point and 0 < new.n <= ceiling and (found := self.height(new)) >= height:
                if found > height:
                    point, height, ahead = new, found, self.space.continued(point, new)
                elif len(new.cells) <= len(point.cells):
                    point = new
        return point

    def best_within(self, ceiling: int, loss: float) -> Any:
        """A high point of at most so many items, made smaller at the loss of a share of it."""
        points = [
            point if point.n <= ceiling else self.climb(within(point, ceiling), ceiling)
            for _, point in self.peaks
        ]
        best = max((x for x in points if x.n <= ceiling), key=self.height, default=None)
        return best and self.shrunk(best, loss)

    def shrunk(self, point: Any, loss: float, moves: Any = None) -> Any:
        """A smaller or simpler point that is lower by at most this share."""
        height = self.height(point)
        least, rank = height - loss * abs(height), self.space.rank
        with at_most(300_000):
            while True:
                others = (moves or self.space.reductions)(point)
                smaller = (x for x in others if x.n and (moves or rank(x) < rank(point)))
                if (found := next((x for x in smaller if self.height(x) >= least), None)) is None:
                    break
                point = found
        return point
