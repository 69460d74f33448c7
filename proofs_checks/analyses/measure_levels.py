"""The levels against which a measure's properties are stated: its maximum and its baseline."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

from exact import Measure, Partition, Table, TooLargeError, UndefinedError, null_mean
from exact.expression import Opaque, Values, read
from exact.expression.forks import decide, enter, reaches, refuse
from exact.expression.linear import Linear, LinearForms, total
from exact.expression.nodes import (
    COLUMNS,
    FAIL,
    ROWS,
    UNDEFINED,
    Algorithm,
    map_ends,
    substitute,
)
from exact.expression.quantities import ANY_TYPE, Number
from exact.expression.sandbox import admit, original, reads
from exact.expression.standins import ITEMS, AnyShape, AnyTable, binomial
from exact.null.formulas.detail import PAIR_COUNTS, Detail, Details
from exact.numbers import Exact
from exact.table.enumeration import Shape, shapes
from exact.table.histogram import Histogram
from exact.terms import TOP, ZERO, Term, Unsupported, rule, walk
from proofs_checks.claims.domains import Partitions

MAX_ENUMERATED_N = 9
_SHARED_PAIRS = PAIR_COUNTS[2]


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
                bare = _tree(self.measure, conventions=False)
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
    """Given the margins, the mean of what is linear in T is its value at E[T] = AB/M."""
    measure = original(levels).measure
    bare = _tree(measure.formula, conventions=False)
    if isinstance(bare, Opaque):
        refuse(f"it takes the mean of {measure.name}, which is opaque")
    if not _is_linear(bare) or bare != _tree(measure.formula, conventions=True):
        refuse(f"it takes the mean of {measure.name}, which is not linear in the shared pairs")
    pairs = binomial(ITEMS, 2).node
    chance = Term("div", Term("mul", Term("pairs", a.node), Term("pairs", b.node)), pairs)
    ends = map_ends(bare, lambda end: UNDEFINED if end.op == "exit" and end != FAIL else end)
    shared = ZERO if decide(Term("eq", pairs, ZERO)) else chance
    mean = substitute(ends, {_SHARED_PAIRS: shared, ROWS: a.node, COLUMNS: b.node})
    return None if decide(reaches(mean, UNDEFINED)) else Number(enter(mean), ANY_TYPE)


def _tree(formula: Callable[..., Any], *, conventions: bool) -> Term | Opaque:
    return read(formula, [AnyTable(ROWS, COLUMNS)], conventions=conventions)


class _InSharedPairs(LinearForms):
    """Forms for all margins at once. Whatever they fix counts as 1, so that nothing cancels."""

    @rule("if")
    def _either_branch(self, term: Term) -> Any:
        return total(map(self, term.args))  # A condition that varies has no form.


def _is_linear(tree: Term) -> bool:
    """Whether an expression is linear in T, with coefficients that the margins fix."""
    detail = Details()
    fixed = {x: 1 for x in walk(tree) if x.op == "exit" or detail(x) == Detail.MARGINS}
    try:
        _InSharedPairs({**fixed, _SHARED_PAIRS: Linear.of(_SHARED_PAIRS)})(tree)
    except Unsupported:
        return False
    return True
