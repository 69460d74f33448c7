"""The levels against which a measure's properties are stated: its maximum and its baseline."""

from functools import cache
from itertools import product
from typing import Any

from exact import Measure, Partition, Table, TooLargeError, UndefinedError, null_mean
from exact.expression import Opaque, Values, read
from exact.expression.forks import decide, leave_if, reaches, refuse
from exact.expression.nodes import (
    COLUMNS,
    FAIL,
    ROWS,
    Algorithm,
    map_ends,
    without_exits,
)
from exact.expression.quantities import ANY_TYPE, Number
from exact.expression.sandbox import admit, original, reader, reads
from exact.expression.standins import ITEMS, AnyShape, AnyTable
from exact.null.as_terms import on_any_relabelling, somewhere
from exact.null.formulas.measure_terms import mean_of
from exact.numbers import Exact
from exact.table.enumeration import Shape, shapes
from exact.table.histogram import Histogram
from exact.terms import FALSE, TOP, TRUE, Term
from proofs_checks.claims.domains import Partitions

MAX_ENUMERATED_N = 9


class Levels:
    """What takes an enumeration to know of one measure. Each is worked out once."""

    def __init__(self, measure: Measure[Any]) -> None:
        self.measure = measure
        self._maxima = cache(self._enumerated_maximum)
        self._first = cache(self._first_defined)

    def __reduce__(self) -> tuple[Any, ...]:
        return Levels, (self.measure,)

    def __repr__(self) -> str:
        return self.measure.name

    def maximum(self, n: int) -> Exact:
        """The largest value on n items."""
        return self._maxima(n)

    def baseline(self, a: Shape, b: Shape) -> Exact | None:
        """The mean under permutation, or None if the formula is ever 0/0 or undefined."""
        p, q = Partition.from_shape(a), Partition.from_shape(b)
        try:
            if a == b:
                # The measure itself would turn 0/0 into 1 here, and so would those that it calls.
                self.measure.formula(table := Table.from_labels(p, q))
                bare = read(self.measure, [AnyTable(ROWS, COLUMNS)], conventions=False)
                if not isinstance(bare, Opaque) and isinstance(Values.of_table(table)[bare], Term):
                    return None
            return null_mean(self.measure, p, q)
        except (ZeroDivisionError, UndefinedError):
            return None

    def first_baseline(self) -> tuple[str, Exact]:
        """The first block sizes that have a baseline, in words, and that baseline."""
        return self._first()

    def _enumerated_maximum(self, n: int) -> Exact:
        if n > MAX_ENUMERATED_N:
            raise TooLargeError(
                f"{self.measure.name} declares no top of its range, "
                f"and its maximum is enumerated only to n = {MAX_ENUMERATED_N}"
            )
        pairs = Partitions(symmetric=True, arity=2)
        cases = (case for task in pairs.tasks(n) for case in pairs.cases(n, task))
        values = (self.measure(*case, undefined=None) for case in cases)
        largest: Exact = max(value for value in values if value is not None)
        return largest

    def _first_defined(self) -> tuple[str, Exact]:
        for n in range(1, MAX_ENUMERATED_N + 1):
            for a, b in product(shapes(n), repeat=2):
                if (mean := self.baseline(a, b)) is not None:
                    return f"{list(a)} and {list(b)}", mean
        raise TooLargeError(f"{self.measure.name} has no baseline to n = {MAX_ENUMERATED_N}")


def maximum_of(items: Histogram, levels: Levels) -> Exact:
    """The largest value of a measure on this many items."""
    return levels.maximum(items.n)


@reads(Levels.maximum)
def _read_maximum(levels: Any, n: Number) -> Number:
    assert n.node == ITEMS.node
    return Number(Term("call", Algorithm(maximum_of, (original(levels),)), TOP), ANY_TYPE)


@reads(Levels.first_baseline)
def _read_first_baseline(levels: Any) -> Any:
    return admit(original(levels).first_baseline())


@reads(Levels.baseline)
def _read_baseline(levels: Any, a: AnyShape, b: AnyShape) -> Number | None:
    """The mean of the formula, where no rule for 0/0 has a part in it."""
    if not reader.get().is_for_proof:
        refuse("it takes a moment under a null model")
    formula = levels.measure.formula
    bare, usual = (on_any_relabelling(formula, each).node for each in (False, True))
    if bare != usual:
        refuse("it takes the mean of a measure that calls another where that is 0/0")
    leave_if(somewhere(a.node, b.node, reaches(bare, FAIL)), FAIL)
    is_undefined = map_ends(bare, lambda end: TRUE if end.op == "exit" else FALSE)
    if is_undefined is TRUE or decide(somewhere(a.node, b.node, is_undefined)):
        return None
    return Number(mean_of(a.node, b.node, without_exits(bare)), ANY_TYPE)
