"""Trying a claim on the points of its space, and keeping the smallest at which it fails."""

from functools import partial
from itertools import islice
from math import inf
from typing import Any, Literal

from exact import TooLargeError, UndecidedError
from exact.budget import Budget, charge
from exact.terms import BOTTOM, TOP, Term, Unsupported, walk
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.evaluation import NoOutcome, arguments_of, outcome, replay
from proofs_checks.engine.falsify.meter import Meter
from proofs_checks.engine.falsify.open_spaces import Open, ParameterSpace
from proofs_checks.engine.falsify.paths import Path, Trial, note
from proofs_checks.engine.falsify.slack import RoughValues
from proofs_checks.engine.falsify.spaces import MAX_LISTED_ITEMS, JointSpace, Space
from proofs_checks.engine.watching.watch import OutOfSteps, Watch
from proofs_checks.results.witness import Witness

_STEPS_OF_A_POINT, _STEPS_OF_A_CELL, _STEPS_OF_A_PASS = 20, 2, 3
_BULK_OF_A_SECOND_TRY = 300
_STEPS_OF_A_CALL = {"int": 25, "Shape": 60, "Partition": 150, "Table": 400}


class Trials:
    """Every case that a search tries goes through `run`.

    If `is_plain`, each is given to the predicate itself, even if the claim was read.
    """

    def __init__(
        self, claim: Claim, space: Space, passed: int, meter: Meter, *, is_plain: bool = False
    ) -> None:
        self.claim = space.claim if isinstance(space, ParameterSpace) else claim
        self.space, self.meter = space, meter
        # Enumeration has tried only some of the values and of the lists.
        self.passed = 0 if isinstance(space, Open) else passed
        """Every case up to this size is known to pass."""
        self.ceiling = min(space.largest, claim.limit or space.largest)
        """No larger case is tried. It falls below each that fails, and each that is too slow."""
        self.tried = self.reached = 0
        """How many larger cases met the assumptions, and the size of the largest."""
        self.failure: Any = None
        self.rank: tuple[float, ...] = (inf,)
        """How good a witness the failure is. Less is better."""
        self.problem = ""
        """Why the first case that had no outcome had none."""
        self.refusal = ""
        """The same for a case that was past some function's limit of size."""
        self.growth: Literal["none", "polynomial", "unknown"] = "unknown"
        """How the cost of a case grows with its size."""
        self._reading = None
        if not is_plain and isinstance(space, JointSpace) and isinstance(claim.reading, Term):
            self._reading, space.shuffles = claim.reading, False
            parts = {*walk(claim.reading)}
            if {TOP, BOTTOM} & parts:  # The plain call will list their items.
                self.ceiling = min(self.ceiling, MAX_LISTED_ITEMS)
            called = [getattr(part.args[0], "function", 0) for part in parts if part.op == "call"]
            if all(getattr(each, "__module__", "").startswith("exact.") for each in called):
                self.growth = "polynomial" if called else "none"

    def fitted(self, point: Any) -> Any:
        """The space's `fitted`, with a charge for making the point and for fitting it."""
        charge(_STEPS_OF_A_POINT + _STEPS_OF_A_CELL * len(point.cells))
        return self.space.fitted(point)

    def run(self, point: Any, ceiling: float | None = None) -> Trial | None:
        """What the case of a point shows. None if it has no case, no outcome, or is too large."""
        case = self.fitted(point)
        if case is None or case.n > (ceiling or self.ceiling):
            return None
        work = self._called if self._reading is None else self._computed
        if self.growth == "none":  # Its cost is known, and less than that of guarding it.
            trial, is_slow = work(case, Budget(inf)), False
        else:
            trial, is_slow = self.meter.run(partial(work, case))
        if is_slow and not (isinstance(self.space, Open) and self.space.is_narrowed_by(case)):
            self.ceiling = min(self.ceiling, case.n - 1, max(case.n // 2, 32))
        if trial is not None and trial.outcome is not None and case.n > self.passed:
            self.tried += 1
            self.reached = max(self.reached, case.n)
            if not trial.outcome and (rank := self.space.rank(case)) < self.rank:
                self.failure, self.rank, self.ceiling = point, rank, min(self.ceiling, case.n - 1)
        return trial

    def shrink(self) -> None:
        """Make the failure smaller for as long as that is easy."""
        before = None
        while self.failure != before:
            before, place = self.failure, 0
            # After a success the list is made anew, and taken up where it was left.
            while (found := self._first_reduction(place)) is not None:
                place = found

    def _first_reduction(self, start: int) -> int | None:
        rank = self.rank
        for place, point in islice(enumerate(self.space.reductions(self.failure)), start, None):
            if (case := self.fitted(point)) is not None and self.space.rank(case) < rank:
                self.run(point, rank[0])
                if self.rank < rank:
                    return place
        return None

    def witness(self) -> Witness:
        """The failure as the plain call confirms it, or else NoOutcome."""
        point: Any = self.space.fitted(self.failure)
        case = self.space.case(point)
        for arguments in arguments_of(self.claim, case):
            if outcome(self.claim, arguments) is False:
                return replay(self.claim, arguments)
        raise NoOutcome("the predicate failed once, but not when replayed")

    def _computed(self, case: Any, budget: Budget) -> Trial | None:
        assert isinstance(self.space, JointSpace) and self._reading is not None
        values = RoughValues(case, self.space.places)
        try:
            return values.trial(self._reading)
        except TooLargeError as error:
            self.refusal = self.refusal or str(error)
            return None
        except (ArithmeticError, ValueError, UndecidedError, Unsupported):
            # A float has overflowed, or the claim raises here.
            is_small = self.space.bulk(case) <= _BULK_OF_A_SECOND_TRY
            return self._called(case, budget) if is_small else None
        finally:
            budget.record(values.steps)

    def _called(self, case: Any, budget: Budget) -> Trial | None:
        kinds = self.space.kinds if isinstance(self.space, JointSpace) else ["int"]
        price = sum(map(_STEPS_OF_A_CALL.__getitem__, kinds)) + 2 * self.space.bulk(case)
        if price > max(self.meter.steps / 20, 5000):
            return None
        path: Path = {}
        outcomes: set[bool | None] = set()
        for arguments in arguments_of(self.claim, self.space.case(case)):
            watch = Watch(self.meter.most / _STEPS_OF_A_PASS, on_comparison=partial(note, path))
            try:
                outcomes.add(outcome(self.claim, arguments, watch))
                if watch.steps > watch.most_steps:  # The claim has caught its interruption.
                    raise OutOfSteps
            except NoOutcome as problem:
                if isinstance(cause := problem.__cause__, TooLargeError | MemoryError):
                    self.refusal = self.refusal or str(cause)
                else:
                    self.problem = self.problem or str(problem)
                return Trial(False, path) if False in outcomes else None
            finally:
                budget.record(price + _STEPS_OF_A_PASS * watch.steps)
        return Trial(None if outcomes <= {None} else False not in outcomes, path)
