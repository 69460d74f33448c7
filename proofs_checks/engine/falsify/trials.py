"""Trying a claim on the points of its space, and keeping the smallest at which it fails."""

from functools import partial
from itertools import islice
from typing import Any, Literal

from exact import TooLargeError, UndecidedError
from exact.terms import BOTTOM, TOP, Term, walk
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.evaluation import NoOutcome, arguments_of, outcome, replay
from proofs_checks.engine.falsify.joints import TooManyCells
from proofs_checks.engine.falsify.looks import Comparison, Course, Look
from proofs_checks.engine.falsify.meter import Meter, TooSlow
from proofs_checks.engine.falsify.slack import Slack
from proofs_checks.engine.falsify.spaces import MAX_LISTED_ITEMS, JointSpace, Space
from proofs_checks.engine.watching.watch import Site, Watch
from proofs_checks.results.witness import Witness

_STEPS_OF_A_POINT, _STEPS_OF_A_CELL = 20, 2
_BULK_OF_A_SECOND_TRY = 300
_STEPS_OF_A_CALL = {"int": 25, "Shape": 60, "Partition": 150, "Table": 400}


class Trials:
    """Every case that a search tries goes through `look`.

    If `is_plain`, each is given to the predicate itself, and shows no more than its outcome.
    """

    def __init__(
        self, claim: Claim, space: Space, passed: int, meter: Meter, *, is_plain: bool = False
    ) -> None:
        self.claim, self.space, self.meter = claim, space, meter
        self.passed = passed
        """Every case up to this size is known to pass."""
        self.ceiling = min(space.largest, claim.limit or space.largest)
        """No larger case is tried. It falls below each that fails, and each that is too slow."""
        self.tried = self.reached = 0
        """How many larger cases met the assumptions, and the size of the largest."""
        self.failure: Any = None
        self.problem = ""
        """Why the first case that had no outcome had none."""
        self.refusal = ""
        """The same for a case that was past some function's limit of size."""
        self._is_plain = is_plain
        self._slack = None
        if (
            not is_plain
            and isinstance(space, JointSpace)
            and isinstance(tree := claim.reading, Term)
        ):
            self._slack, space.shuffles = Slack(tree, space.places), False
            if {TOP, BOTTOM} & {*walk(tree)}:  # The plain call will list their items.
                self.ceiling = min(self.ceiling, MAX_LISTED_ITEMS)

    @property
    def growth(self) -> Literal["none", "polynomial", "unknown"]:
        """How the cost of a case grows with its size."""
        if self._slack is None:
            return "unknown"
        called = [getattr(algorithm, "function", None) for algorithm in self._slack.algorithms]
        if not all(str(getattr(f, "__module__", "")).startswith("exact.") for f in called):
            return "unknown"
        return "polynomial" if called else "none"

    def fitted(self, point: Any) -> Any:
        """The space's `fitted`, with a charge for making the point and for fitting it."""
        self.meter.charged += _STEPS_OF_A_POINT + _STEPS_OF_A_CELL * len(point.cells)
        return self.space.fitted(point)

    def look(self, point: Any, ceiling: int | None = None) -> Look | None:
        """What the case of a point shows. None if it has no case, no outcome, or is too large."""
        case = self.fitted(point)
        if case is None or case.n > (ceiling or self.ceiling):
            return None
        try:
            look = self._called(case) if self._slack is None else self._computed(self._slack, case)
        except TooSlow:
            self.ceiling = min(self.ceiling, case.n - 1, max(case.n // 2, 32))
            return None
        if look is not None and look.outcome is not None and case.n > self.passed:
            self.tried += 1
            self.reached = max(self.reached, case.n)
            if not look.outcome and (self.failure is None or self.rank(point) < self.rank()):
                self.failure, self.ceiling = point, min(self.ceiling, case.n - 1)
        return look

    def rank(self, point: Any = None) -> tuple[int, ...]:
        """How good a witness the point, or else the failure, would be. Less is better."""
        case = self.fitted(self.failure if point is None else point)
        return (self.space.largest + 1,) if case is None else self.space.rank(case)

    def shrink(self, until: float) -> None:
        """Make the failure smaller for as long as that is easy, or until so much is spent."""
        before = None
        while self.failure != before:
            before, place = self.failure, 0
            # After a success the list is made anew, and taken up where it was left.
            while (found := self._first_reduction(place, until)) is not None:
                place = found

    def _first_reduction(self, start: int, until: float) -> int | None:
        before, rank = self.failure, self.rank()
        for place, point in islice(enumerate(self.space.reductions(before)), start, None):
            if self.meter.spent >= until:
                break
            if self.rank(point) < rank and self.look(point, rank[0]) and self.failure != before:
                return place
        return None

    def witness(self) -> Witness:
        """The failure as the plain call confirms it, or else NoOutcome."""
        case = self.space.case(self.space.fitted(self.failure))
        for arguments in arguments_of(self.claim, case):
            if outcome(self.claim, arguments) is False:
                return replay(self.claim, arguments)
        raise NoOutcome("the predicate failed once, but not when replayed")

    def _computed(self, slack: Slack, case: Any) -> Look | None:
        try:
            work = partial(slack.look, case)
            look, steps = self.meter.run(work) if slack.algorithms else work()
        except (TooLargeError, TooManyCells) as error:
            self.refusal = self.refusal or str(error)
            look, steps = None, 100 + 10 * len(case.cells)
        except (ArithmeticError, ValueError, UndecidedError):
            # A float has overflowed, or the claim raises here.
            look = self._called(case) if self.space.bulk(case) <= _BULK_OF_A_SECOND_TRY else None
            steps = 100 + 10 * len(case.cells)
        self.meter.charged += steps
        return look

    def _called(self, case: Any) -> Look | None:
        kinds = self.space.kinds if isinstance(self.space, JointSpace) else ["int"]
        price = sum(map(_STEPS_OF_A_CALL.__getitem__, kinds)) + 2 * self.space.bulk(case)
        if price > max(self.meter.budget / 20, 5000):
            return None
        course: Course = {}

        def keep(site: Site, left: Any, right: Any, result: Any) -> None:
            if type(result) is bool and len(made := course.setdefault(site, [])) <= 200:
                kind: Any = "equation" if site.name in ("EQ", "NE") else "inequality"
                made.append(Comparison(kind, result != (site.name == "NE"), left, right))

        file = getattr(getattr(self.claim.predicate, "__code__", None), "co_filename", "")
        choices = list(arguments_of(self.claim, self.space.case(case)))
        self.meter.charged += price * len(choices)
        outcomes: list[bool | None] = []
        try:
            for arguments in choices:
                watch = None if self._is_plain else Watch(on_comparison=keep)
                work = partial(outcome, self.claim, arguments, watch)
                outcomes.append(self.meter.run(work, file))
        except NoOutcome as problem:
            if isinstance(cause := problem.__cause__, TooLargeError | MemoryError):
                self.refusal = self.refusal or str(cause)
            else:
                self.problem = self.problem or str(problem)
            if False not in outcomes:
                return None
        result = False not in outcomes if any(o is not None for o in outcomes) else None
        return Look(result, course)
