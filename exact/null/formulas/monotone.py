"""Whether a formula orders the tables with given margins just as some score does.

Each part of the expression is found to be a constant, a linear form in scores, or a strictly
monotone function of one score. Bounds on the score settle the conditions on the way.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from exact.errors import TooLargeError, UndecidedError, UndefinedError
from exact.expression.nodes import COLUMNS, ROWS, substitute
from exact.expression.values import ARITHMETIC
from exact.null.formulas.cell_terms import as_score
from exact.null.formulas.linear_form import NotLinear, applied
from exact.null.formulas.measure_terms import CELLS, Detail, SizeValues, detail_of
from exact.null.tails.fisher import PROBABILITY
from exact.null.tails.scores import (
    CountLogCount,
    LogFactorials,
    PlainScore,
    Score,
    Squares,
    Tabulated,
)
from exact.numbers import Exact, exp, log
from exact.table.contingency import Table
from exact.table.counts import ratio
from exact.terms import COLUMN, ONE, ROW, Term, walk


class Ordering(NamedTuple):
    """A formula rises strictly with the score (1), falls strictly (−1), or is constant (0)."""

    score: Score
    direction: int


class _Curve(NamedTuple):
    """A strictly monotone function of a score, with its values at the two ends of the span."""

    score: Score
    first: Any
    last: Any

    @property
    def direction(self) -> int:
        return 1 if self.last > self.first else -1


class _NotMonotone(Exception):
    pass


def ordering_of(tree: Term, table: Table) -> Ordering | None:
    """How an expression orders the tables with this one's margins, if that can be shown.

    >>> ordering_of(Term("div", ONE, Term("entropy", CELLS)), Table([[3, 1], [1, 3]]))
    Ordering(score=CountLogCount(), direction=1)
    """
    try:
        found = _Reduction(table).of(tree)
        if type(found) is dict:
            score, slope = _one_score(found)
            return Ordering(score, 1 if slope > 0 else -1)
        if type(found) is _Curve:
            return Ordering(found.score, found.direction)
        return Ordering(Squares(), 0)
    except (_NotMonotone, UndecidedError, UndefinedError, ZeroDivisionError, TooLargeError):
        return None


@dataclass(frozen=True)
class _Mixture:
    parts: tuple[tuple[PlainScore, Exact], ...]

    def __call__(self, *cell: int) -> Exact:
        return sum(share * score.term(*cell) for score, share in self.parts)


def _one_score(form: dict[Any, Any]) -> tuple[PlainScore, Any]:
    """A score and a slope whose product is the part of a form that varies."""
    slopes = {score: slope for score, slope in form.items() if score is not ONE}
    (score, slope), *others = slopes.items()
    if not others:
        return score, slope
    parts = tuple((each, ratio(share, slope)) for each, share in slopes.items())
    name = repr([(getattr(each, "name", each), share) for each, share in parts])
    return Tabulated(name, _Mixture(parts), any(each.reads_margins for each in slopes)), slope


class _Reduction:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._values = SizeValues(table.n, {ROWS: table.rows, COLUMNS: table.columns}, {})
        self._span = cache(lambda score: score.span(table.rows, table.columns))
        self.of = cache(self._reduced)

    def _reduced(self, node: Term) -> Any:
        if node.op == "const":
            return node.args[0]
        if node.op == "if":
            return self.of(node.args[1 if self.of(node.args[0]) else 2])
        if node.op in ARITHMETIC:
            parts = [self.of(part) for part in node.args]
            if _Curve not in map(type, parts):
                try:
                    return applied(node.op, parts)
                except NotLinear:
                    pass
            return self._bent(node.op, parts)
        if node.op == "exit":
            raise _NotMonotone
        return self._values[node] if detail_of(node) == Detail.MARGINS else self._leaf(node)

    def _leaf(self, node: Term) -> Any:
        n, both = self._table.n, {ROWS, COLUMNS}
        match node:
            case Term("pairs", (term,)) if term == CELLS:
                return {ONE: ratio(-n, 2), Squares(): ratio(1, 2)}
            case Term("entropy", (term,)) if term == CELLS:
                return {ONE: log(n), CountLogCount(): ratio(-1, n)}
            case Term("blocks", (term,)) if term == CELLS:
                return self._sum(ONE)
            case Term("over_blocks", (term, body)) if term == CELLS:
                return self._sum(body)
            case Term("over_cells", (s, t, body)) if {s, t} == both:
                return self._sum(
                    body if s == ROWS else substitute(body, {ROW: COLUMN, COLUMN: ROW})
                )
            case Term("call", (algorithm, s, t)) if algorithm == PROBABILITY and {s, t} == both:
                return _Curve(LogFactorials(), 1, exp(-n * n))  # It is at least 1/N!.
            case Term("same", (s, t)) if {s, t} == both and self._table.rows != self._table.columns:
                return False
        raise _NotMonotone

    def _sum(self, body: Term) -> Any:
        # A sum within the body would bind the count anew.
        is_nested = any(part.op in ("over_blocks", "over_cells") for part in walk(body))
        if is_nested or detail_of(body) > Detail.MARGINS:
            raise _NotMonotone
        constant, slope, score = as_score(body, self._table)
        return {ONE: constant, score: slope} if slope else constant

    def _curve(self, part: Any) -> Any:
        if type(part) is not dict:
            return part
        score, slope = _one_score(part)
        return _through(score, [part[ONE] + slope * end for end in self._span(score)])

    def _bent(self, op: str, parts: list[Any]) -> Any:
        """An operation that does not keep a form linear."""
        curves = [self._curve(part) for part in parts]
        varying = [curve for curve in curves if type(curve) is _Curve]
        if not varying:
            return ARITHMETIC[op](*curves)
        ends = [curve[1:] if type(curve) is _Curve else (curve, curve) for curve in curves]
        if op in ("lt", "le", "eq", "min", "max"):
            return _settled(op, parts, *(sorted(pair) for pair in ends))
        if len({curve.score for curve in varying}) > 1:
            raise _NotMonotone
        is_linear = _Curve not in map(type, parts)
        if not _is_monotone(op, curves, ends, is_linear):
            raise _NotMonotone
        return _through(varying[0].score, [ARITHMETIC[op](*at) for at in zip(*ends, strict=True)])


def _through(score: Score, ends: list[Any]) -> Any:
    """A function that is known to be either strictly monotone or constant."""
    return ends[0] if ends[0] == ends[1] else _Curve(score, *ends)


def _settled(op: str, parts: list[Any], x: list[Any], y: list[Any]) -> Any:
    """A comparison, a min or a max of two parts that lie in these ranges, if it goes one way."""
    if op in ("min", "max"):
        if x[1] <= y[0] or y[1] <= x[0]:
            return parts[(x[1] <= y[0]) == (op == "max")]
    elif op == "eq":
        if x[1] < y[0] or y[1] < x[0]:
            return False
    elif (surely := ARITHMETIC[op](x[1], y[0])) == ARITHMETIC[op](x[0], y[1]):
        return surely
    raise _NotMonotone


def _sign(ends: Any) -> int:
    """The sign of what lies strictly between two ends, or 0 if it changes."""
    return 1 if min(ends) >= 0 else -1 if max(ends) <= 0 else 0


def _is_monotone(op: str, parts: list[Any], ends: list[Any], is_linear: bool) -> bool:
    """Whether an operation on monotone parts is strictly monotone, or constant."""
    x, y = parts[0], parts[-1]
    if op in ("log", "exp", "acos"):
        return True  # Past its domain, an end raises.
    if op == "pow":
        if type(y) is _Curve:
            return type(x) is not _Curve and bool(x > 0)
        return _sign(ends[0]) != 0 or (type(y) is int and y > 0 and y % 2 == 1)
    if op not in ("add", "mul", "div") or (op == "div" and not _sign(ends[1])):
        return False
    if type(x) is not _Curve or type(y) is not _Curve:
        return True
    if op == "add":
        return x.direction == y.direction
    if op == "div" and is_linear:  # A Möbius map, away from its pole.
        return True
    # The sizes of two factors must grow together, and of a quotient's parts apart.
    growth = _sign(ends[0]) * x.direction * _sign(ends[1]) * y.direction
    return growth == (1 if op == "mul" else -1)
