"""Limits on work. Steps are counted, not timed, so a run repeats and all machines refuse alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from exact.errors import TooLargeError

STEPS_PER_EFFORT = 1_000_000
"""A step is about a microsecond, so a unit of `effort` is about a second."""

_ENCLOSING: ContextVar["Budget | None"] = ContextVar("enclosing budget", default=None)


class Exhausted(BaseException):
    """A budget has no steps left. That says nothing about the call that it interrupts.

    So it is no `Exception`, which a claim might catch and turn into a value.
    """


class Budget:
    """The steps that some work may take. They also count against the budget that encloses it.

    Past its steps it raises `TooLargeError(refusal)`, or `Exhausted` if it has no refusal.

    >>> search = Budget(100)
    >>> with search.enclosing():
    ...     Budget(50, "too many tables").spend(30)
    >>> search.spent, search.left
    (30, 70)
    """

    def __init__(self, steps: float, refusal: str | None = None) -> None:
        self.steps, self._refusal = steps, refusal
        self.spent: float = 0
        self.is_exhausted = False
        self._outer = _ENCLOSING.get()

    @property
    def left(self) -> float:
        """The steps that remain of its own, whatever encloses it."""
        return self.steps - self.spent

    def foresee(self, steps: float) -> None:
        """Stop now if work that lies ahead will not fit."""
        if self._refusal is not None and steps > self.left:
            raise TooLargeError(self._refusal)
        budget: Budget | None = self
        while budget is not None:
            if steps > budget.left:
                budget.is_exhausted = True
                raise Exhausted
            budget = budget._outer

    def spend(self, steps: float) -> None:
        """Count work that is about to be done, or stop."""
        self.foresee(steps)
        self.record(steps)

    def record(self, steps: float) -> None:
        """Count work that has been done already. If it did not fit, the next step is refused."""
        budget: Budget | None = self
        while budget is not None:
            budget.spent += steps
            budget = budget._outer

    @contextmanager
    def enclosing(self) -> Iterator[None]:
        """Make the budgets that are made in this block, and `charge`, count against this one.

        Code inside meets `Exhausted`, so it cannot take this budget's refusal for its own. Even if
        it catches that, the block ends in the refusal, or in `Exhausted` if there is none.
        """
        token = _ENCLOSING.set(self)
        try:
            yield
        except (Exception, Exhausted):
            if not self.is_exhausted:
                raise
        finally:
            _ENCLOSING.reset(token)
        if self.is_exhausted:
            raise Exhausted if self._refusal is None else TooLargeError(self._refusal)


@contextmanager
def at_most(steps: float) -> Iterator[Budget]:
    """Run a block for so many steps, and then go on after it.

    >>> with at_most(100) as budget:
    ...     while True:
    ...         charge(30)
    >>> budget.spent
    90
    """
    budget = Budget(steps)
    try:
        with budget.enclosing():
            yield budget
    except Exhausted:
        if not budget.is_exhausted:  # One that encloses it has run out.
            raise


def charge(steps: float) -> None:
    """Count work that has no budget of its own against the enclosing one, if there is one."""
    if (budget := _ENCLOSING.get()) is not None:
        budget.spend(steps)
