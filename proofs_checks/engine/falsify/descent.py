"""A walk that turns a claim's comparisons, one after another, by descending on their slack."""

from collections.abc import Hashable, Mapping
from math import exp, inf
from random import Random
from typing import Any

from exact.budget import charge
from exact.terms import Term
from proofs_checks.engine.falsify.paths import Trial
from proofs_checks.engine.falsify.slack import OF_BINS, RoughValues
from proofs_checks.engine.falsify.spaces import JointSpace
from proofs_checks.engine.falsify.trials import Trials

_STARTS, _STEPS_OF_A_START = 30, 8
_STEPS_TOWARD_A_HINT = 400


class Walk:
    """One descent among the cases of at most `ceiling` items.

    No one way to weigh a slack suits every claim: a difference may vanish as n grows, or at a tie
    from which nothing follows. So each walk draws its own way.
    """

    def __init__(self, trials: Trials, rng: Random, ceiling: int) -> None:
        self._trials, self._rng, self._ceiling = trials, rng, ceiling
        self._is_relative = rng.random() < 0.5
        self._power_of_n = rng.choice((0, 0, 0, 0, 1, 2))
        self._avoids_ties = rng.random() < 0.6
        self._heat = rng.choice((0.01, 0.05, 0.3))

    def start(self) -> Any:
        """A random point that has a case, if one is soon found."""
        space = self._trials.space
        for _ in range(_STARTS):
            least = min(self._ceiling, max(self._trials.passed + 1, self._ceiling // 2))
            point = space.start(self._rng, self._rng.choice((least, self._ceiling, self._ceiling)))
            charge(_STEPS_OF_A_START * (4 + len(point.cells)))
            if (case := self._trials.fitted(point)) is not None and case.n <= self._ceiling:
                break
        return point

    def descend(self, point: Any, steps: int) -> None:
        """Walk from the point until a case fails, or the steps are taken."""
        trials, rng = self._trials, self._rng
        if (trial := trials.run(point)) is None or trial.outcome is False:
            return
        target = self._target(trial, {})
        seen: dict[Any, Trial | None] = {point: trial}
        slack, ahead = self._slack(trial, target, point), None
        for step in range(steps):
            ceiling = min(self._ceiling, trials.ceiling)
            new: Any = ahead or trials.space.moved(rng, point, ceiling)
            ahead = None
            if new in seen:
                charge(10 + len(new.cells))
            else:
                seen[new] = trials.run(new, ceiling)
            if (other := seen[new]) is None or (other.outcome is None and trial.outcome):
                continue
            if other.outcome is False:
                return
            if target is not None and target not in other.path:
                continue
            if target is not None and _has_turned(trial, other, target):
                # The claim survived that. If it took a new path, that has new comparisons.
                if other.path.keys() <= trial.path.keys() and other.outcome == trial.outcome:
                    continue
                target = self._target(other, trial.path)
                point, trial, slack = new, other, self._slack(other, target, new)
                continue
            found = self._slack(other, target, new)
            if found == 0 and self._avoids_ties:
                continue
            heat = self._heat * (1 - step / steps)
            if not slack or found <= slack * exp(heat * rng.expovariate(1)):
                if 0 < found < slack and (further := trials.space.continued(point, new)) != new:
                    ahead = further
                point, trial, slack = new, other, found or slack

    def toward(self, hint: Mapping[Term, float], point: Any) -> Any:
        """A point whose pair counts and entropies are about in the proportions of the hint."""
        space = self._trials.space
        assert isinstance(space, JointSpace)
        nearest = inf
        for _ in range(_STEPS_TOWARD_A_HINT):
            new = space.moved(self._rng, point, self._ceiling) if nearest < inf else point
            if (case := self._trials.fitted(new)) is not None and case.n <= self._ceiling:
                charge(len(hint) * (3 + len(case.cells)))
                if (distance := _distance(hint, RoughValues(case, space.places))) <= nearest:
                    point, nearest = new, distance
        return point

    def _target(self, trial: Trial, known: Mapping[Hashable, Any]) -> Hashable | None:
        """The comparison to turn. The last is mostly the conclusion, and an equation a guard."""
        sites = [site for site in trial.path if site not in known] or list(trial.path)
        if not sites:
            return None
        weights = [4 if trial.path[site][-1].kind == "inequality" else 1 for site in sites]
        weights[-1] = 2 * sum(weights)
        return self._rng.choices(sites, weights)[0]

    def _slack(self, trial: Trial, target: Hashable | None, point: Any) -> float:
        """1 if there is nothing to steer by, which makes the walk a random one."""
        made = trial.path.get(target, ())
        slacks = [s for c in made if (s := c.slack(is_relative=self._is_relative)) is not None]
        return (
            float(min(filter(None, slacks), default=0) * point.n**self._power_of_n) if slacks else 1
        )


def _has_turned(trial: Trial, other: Trial, target: Hashable) -> bool:
    return trial.path[target][-1].holds != other.path[target][-1].holds


def _distance(hint: Mapping[Term, float], values: RoughValues) -> float:
    distance = 0.0
    for op in OF_BINS:
        wanted = {leaf: value for leaf, value in hint.items() if leaf.op == op}
        found = [values(leaf) for leaf in wanted]
        scale, aim = sum(found) or 1, sum(wanted.values()) or 1
        distance += sum(
            abs(x / scale - y / aim) for x, y in zip(found, wanted.values(), strict=True)
        )
    return distance
