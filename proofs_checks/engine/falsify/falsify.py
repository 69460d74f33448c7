"""The search of larger cases as a whole: how its effort is shared, and what it reports."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count
from random import Random

from exact.budget import Budget, at_most
from exact.names import plural
from exact.terms import Term, walk
from proofs_checks.claims.restrictions import Moves
from proofs_checks.engine.evaluation import NoOutcome
from proofs_checks.engine.falsify.coincidences import in_order
from proofs_checks.engine.falsify.descent import Walk
from proofs_checks.engine.falsify.grid_moves import within
from proofs_checks.engine.falsify.joints import Joint
from proofs_checks.engine.falsify.meter import Meter
from proofs_checks.engine.falsify.slack import OF_BINS
from proofs_checks.engine.falsify.spaces import GridSpace, JointSpace, space_of
from proofs_checks.engine.falsify.trials import Trials
from proofs_checks.engine.progress import Progress
from proofs_checks.engine.symmetry import by_orbit
from proofs_checks.results.verdict import Verdict

Hint = Mapping[Term, float]

# Shares of the effort.
_RAMP = 0.15
_PADDED = 0.5
_FIRST_WALKS = 0.05
_IN_ORDER, _PAIRS_IN_ORDER = 0.4, 0.8
_ONE_WALK = 0.05
_PATIENCE = 0.15
"""After each failure, for finding a smaller one."""
_LAST_SHRINKING = 0.2
"""Beyond the effort, for a failure that is found at its very end."""

_GRIDS = 0.1
"""What the tables leave to the grids."""

_LENGTHS, _ODDS = (0, 30, 100, 300, 1000), (50, 3, 2, 1, 0.5)
"""Of the walks. Most try only their start, which is cheap and often enough."""
_GRID_LENGTHS, _MISSES = (0, 20, 20, 150), 30
_LEAST_PATIENCE, _LEAST_FOR_MOVES = 300_000, 200_000
_SINGLE_STEPS_TO_N = 32
_SINGLETONS = 96
_LONGEST_PROBLEM = 200


def falsify(
    verdict: Verdict,
    effort: float,
    hint: Hint | None = None,
    seed: int = 0,
    show: Callable[[Progress], None] = lambda _: None,
) -> Verdict:
    """A verdict that holds, refuted by a larger case, or else with how far one was sought.

    A unit of `effort` is about a CPU second. The `hint` has pair counts or entropies near
    which the claim may fail. The same `seed` gives the same search. `show` hears of progress.

    >>> from exact import Partition
    >>> from proofs_checks import check
    >>> def few_blocks(p: Partition) -> bool:
    ...     return len(p.blocks) < 1000
    >>> falsify(check(few_blocks), effort=0.2).extent
    'refuted at n = 1000'
    """
    is_open = verdict.status == "holds" or (
        verdict.is_vacuous and not verdict.claim.domain.is_fixed
    )
    if not is_open or verdict.n is None or not effort:
        return verdict
    if (space := space_of(verdict.claim)) is None:
        return remarked(verdict, "Its domain is its own, so no larger case was searched.")
    trials = Trials(verdict.claim, space, verdict.n, Meter(effort))

    def tell(share: float) -> None:
        show(Progress(trials.reached, round(100 * share), 100, (1 - share) * effort, (verdict.id,)))

    has_grids = isinstance(space, JointSpace) and space.is_free
    with trials.meter:
        _Search(trials, hint or {}, seed, tell).run(1 - _GRIDS * has_grids)
    if (found := refuted(verdict, trials, "found by a search of larger cases")) is not None:
        return found
    if has_grids:
        grids = on_grids(verdict, _GRIDS * effort, Random(seed))
        tell(1)
        if (found := refuted(verdict, grids, "found by a search of grids")) is not None:
            return found
        if grids.failure is not None:
            trials.problem = grids.problem
    if trials.tried:
        cases = plural(trials.tried, "larger case")
        remark = f"A search of {cases}, to n = {trials.reached:,}, found no counterexample."
    else:
        remark = "The search could try no larger case."
    if cause := trials.problem or trials.refusal:
        cause = cause if len(cause) <= _LONGEST_PROBLEM else f"{cause[:_LONGEST_PROBLEM]}…"
        remark += f" Some case had no outcome: {cause}."
    return remarked(verdict, remark)


def refuted(verdict: Verdict, trials: Trials, how: str) -> Verdict | None:
    """The verdict, if the trials have a failure and the plain call confirms it."""
    if trials.failure is None:
        return None
    try:
        witness = trials.witness()
    except NoOutcome as problem:
        trials.problem = str(problem)
        return None
    n = int(trials.rank[0])
    caveat = ", so n may not be smallest" if n > trials.passed + 1 else ""
    reason = how + caveat + f"; no counterexample to n = {trials.passed}" * bool(trials.passed)
    return replace(
        verdict, status="refuted", n=n, witness=witness, reason=reason, sampled=trials.tried
    )


def remarked(verdict: Verdict, remark: str) -> Verdict:
    """The verdict with one more sentence in its reason."""
    before = f"{verdict.reason.removesuffix('.')}. " if verdict.reason else ""
    return replace(verdict, reason=before + remark)


def on_grids(verdict: Verdict, effort: float, rng: Random) -> Trials:
    """Walks among ever larger grids, and then among ever smaller ones near a failure."""
    trials = Trials(verdict.claim, GridSpace(verdict.claim), verdict.n or 0, Meter(effort))
    with trials.meter:
        _walk_on_grids(trials, rng)
    return trials


def _walk_on_grids(trials: Trials, rng: Random) -> None:
    steps = trials.meter.steps
    with at_most(steps) as budget:
        while trials.failure is None and trials.ceiling > trials.passed:
            # Growing slowly, the search meets a cost that explodes while that is still small.
            reach = 1 if trials.growth == "none" else min(1, 0.2 + 2 * budget.spent / steps)
            share = reach * rng.uniform(0.3, 1)
            walk = Walk(trials, rng, max(trials.passed + 1, int(trials.ceiling**share)))
            walk.descend(walk.start(), rng.choice(_GRID_LENGTHS))
    if trials.failure is None:
        return
    with at_most(max(steps, _LEAST_PATIENCE)):
        misses = 0
        while misses < _MISSES and trials.ceiling > trials.passed:
            trials.shrink()
            known, ceiling = trials.failure, int(trials.ceiling ** rng.choice((0.7, 0.9, 0.98)))
            Walk(trials, rng, ceiling).descend(within(known, ceiling), max(_GRID_LENGTHS))
            misses = misses + 1 if trials.failure is known else 0


def _usable(hint: Hint, trials: Trials) -> Hint:
    if not isinstance(space := trials.space, JointSpace):
        return {}
    return {
        leaf: value
        for leaf, value in hint.items()
        if leaf.op in OF_BINS
        and all(part in space.places for part in walk(leaf) if part.op in ("var", "shape"))
    }


class _Search:
    """Each method of search gets a share of the steps, and is stopped wherever those run out."""

    _budget: Budget

    def __init__(
        self, trials: Trials, hint: Hint, seed: int, tell: Callable[[float], None]
    ) -> None:
        self._trials, self._tell = trials, tell
        self._hint = _usable(hint, trials)
        self._steps = trials.meter.steps
        self._steps_in_order = _IN_ORDER * self._steps
        if isinstance(getattr(trials.space, "core", None), Moves):
            # A failure just past the enumeration must not hang on how small a share this claim got.
            self._steps += max(0, _LEAST_FOR_MOVES - self._steps_in_order)
            self._steps_in_order = max(_LEAST_FOR_MOVES, self._steps_in_order)
        self._end = self._steps
        # Each walk has its own stream, so one that is cut short changes no other.
        self._streams = (Random(f"{seed} {number}") for number in count())
        self._spent_on = [0.0, 0.0, 0.0]
        self._shrunk = None

    def run(self, share: float) -> None:
        trials, space, steps = self._trials, self._trials.space, self._steps
        # Pairs of shapes are few among the pairs of partitions, so there the walks go first.
        has_pairs = isinstance(space, JointSpace) and space.width == 2 and space.is_free
        with at_most((1 + _LAST_SHRINKING) * steps) as self._budget:
            if not has_pairs and self._fails_in_order(self._steps_in_order):
                return
            if trials.growth != "none":
                self._ramp()
            self._pad()
            if has_pairs:
                self._walk_until(self._budget.spent + _FIRST_WALKS * steps)
                if self._fails_in_order((_PATIENCE if trials.failure else _PAIRS_IN_ORDER) * steps):
                    return
            self._walk_until(share * steps)

    def _report(self) -> None:
        self._tell(min(1, self._budget.spent / self._steps))

    def _fails_in_order(self, steps: float) -> bool:
        known = self._trials.failure
        with at_most(min(steps, self._steps - self._budget.spent)):
            for _ in in_order(self._trials):
                self._report()
                if self._trials.failure != known:
                    break
        if has_failed := self._trials.failure != known:
            self._trials.shrink()
        return bool(has_failed)

    def _ramp(self) -> None:
        """Raise the ceiling by small steps, so that a cost that explodes is met early."""
        trials, rng = self._trials, next(self._streams)
        n = max(trials.passed, trials.reached)
        with at_most(_RAMP * self._steps):
            while n < trials.ceiling:
                careful = n + 1 if n < _SINGLE_STEPS_TO_N else n * 5 // 4 if n < 1000 else 2 * n
                n = min(trials.ceiling, careful if trials.growth == "unknown" else 8 * n)
                # A case that is skipped, or quick by luck, says little of the cost.
                passes = 0
                for _ in range(8):
                    trial = trials.run(trials.space.start(rng, n), min(n, trials.ceiling))
                    if (passes := passes + bool(trial and trial.outcome)) == 1 + (n <= 12):
                        break
        trials.ceiling = min(trials.ceiling, n)

    def _pad(self) -> None:
        """Try each small pair beside many singletons, where measures often turn round."""
        trials, space = self._trials, self._trials.space
        if not isinstance(space, JointSpace) or {*space.kinds} != {"Partition"} or space.width != 2:
            return
        small = by_orbit(space.core)
        with at_most(_PADDED * self._steps):
            for case in (case for task in small.tasks(4) for case in small.cases(4, task)):
                if trials.failure is not None:
                    return
                trials.run(Joint.of([*space.point(case).cells, ((-1, -1), 1)], _SINGLETONS))

    def _walk_until(self, until: float) -> None:
        trials, budget = self._trials, self._budget
        while True:
            self._report()
            if trials.failure != self._shrunk:
                # The walks then get a while to find a smaller failure.
                trials.shrink()
                self._shrunk = trials.failure
                patience = max(_PATIENCE * self._steps, _LEAST_PATIENCE)
                self._end = min(self._steps, budget.spent + patience)
            if budget.spent >= min(until, self._end) or trials.ceiling <= trials.passed:
                return
            rng, tier = next(self._streams), self._spent_on.index(min(self._spent_on))
            walk = Walk(trials, rng, self._ceiling(rng, tier))
            with at_most(max(_ONE_WALK * self._steps, 10_000)) as own:
                walk.descend(self._start(rng, walk), *rng.choices(_LENGTHS, _ODDS))
            self._spent_on[tier] += own.spent + 1

    def _ceiling(self, rng: Random, tier: int) -> int:
        """Small, middling and large cases get equal shares of the effort."""
        trials = self._trials
        if trials.failure is not None and tier:
            return trials.ceiling
        low, high = [(1, 3), (3, 30), (30, trials.space.largest)][tier]
        least = trials.passed + 1
        low, high = (min(trials.ceiling, max(least, 7 if x > 1 else 0) * x) for x in (low, high))
        if low == high:
            low = least
        return min(trials.ceiling, round(low * (high / low) ** rng.random()))

    def _start(self, rng: Random, walk: Walk) -> object:
        trials = self._trials
        if trials.failure is not None and rng.random() < 0.5:
            for _ in range(10):
                point = trials.space.moved(rng, trials.failure, trials.ceiling)
                if (case := trials.fitted(point)) is not None and case.n <= trials.ceiling:
                    return point
        if self._hint and rng.random() < 0.15:
            return walk.toward(self._hint, walk.start())
        return walk.start()
