"""Whether a formula orders the tables with given margins just as some score does.

Each part of the expression is found to be a linear form in scores, and in strictly monotone
functions of one score. Bounds on the score settle the conditions on the way.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

from exact.errors import TooLargeError, UndecidedError, UndefinedError
from exact.expression.linear import Form, Linear
from exact.expression.nodes import COLUMNS, ROWS, substitute
from exact.expression.values import ARITHMETIC
from exact.null.formulas.cell_terms import as_score
from exact.null.formulas.detail import CELLS, Detail, SizeValues
from exact.null.formulas.linear_form import GivenMargins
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
from exact.terms import COLUMN, ONE, ROW, SUMS, Term, Unsupported, rule, walk


class Ordering(NamedTuple):
    """A formula rises strictly with the score (1), falls strictly (−1), or is constant (0)."""

    score: Score
    direction: int


@dataclass(eq=False)
class _Curve:
    """A function of a score, strictly monotone or constant, with its values at the span's ends.

    Two curves with the same ends may differ in between, so each is a leaf of its own.
    """

    score: Score
    ends: tuple[Exact, ...]

    @cached_property
    def direction(self) -> int:
        first, last = self.ends
        return 0 if first == last else 1 if last > first else -1


def ordering_of(tree: Term, table: Table) -> Ordering | None:
    """How an expression orders the tables with this one's margins, if that can be shown.

    >>> ordering_of(Term("div", ONE, Term("entropy", CELLS)), Table([[3, 1], [1, 3]]))
    Ordering(score=CountLogCount(), direction=1)
    """
    try:
        forms = _ScoreForms(table)
        form = forms(tree)
        if isinstance(form, Linear) and _is_of_scores(form):
            score, slope = _one_score(form.slopes)
            return Ordering(score, 1 if slope > 0 else -1)
        curve = forms.curve(tree)
        return Ordering(curve.score if curve.direction else Squares(), curve.direction)
    except (Unsupported, UndecidedError, UndefinedError, ZeroDivisionError, TooLargeError):
        return None


@dataclass(frozen=True)
class _Mixture:
    parts: tuple[tuple[PlainScore, Exact], ...]

    def __call__(self, *cell: int) -> Exact:
        return sum(share * score.term(*cell) for score, share in self.parts)


def _is_of_scores(form: Form) -> bool:
    return not isinstance(form, Linear) or _Curve not in map(type, form.slopes)


def _one_score(slopes: dict[PlainScore, Exact]) -> tuple[PlainScore, Exact]:
    """A score and a slope whose product is the sum of these."""
    (score, slope), *others = slopes.items()
    if not others:
        return score, slope
    parts = tuple((each, ratio(share, slope)) for each, share in slopes.items())
    name = repr([(getattr(each, "name", each), share) for each, share in parts])
    return Tabulated(name, _Mixture(parts), any(each.reads_margins for each in slopes)), slope


class _ScoreForms(GivenMargins):
    """Linear forms whose leaves are scores and curves, on the tables with these margins."""

    def __init__(self, table: Table) -> None:
        super().__init__(SizeValues(table.n, {ROWS: table.rows, COLUMNS: table.columns}, {}))
        self._table = table
        self._span = cache(lambda score: score.span(table.rows, table.columns))

    @rule("pairs", "entropy", "blocks", "over_blocks")
    def _of_cell_sizes(self, term: Term) -> Any:
        n = self._table.n
        if term.args[0] is not CELLS:
            return self.otherwise(term)
        if term.op == "pairs":
            return Linear(ratio(-n, 2), {Squares(): ratio(1, 2)})
        if term.op == "entropy":
            return Linear(log(n), {CountLogCount(): ratio(-1, n)})
        return self._sum(term, ONE if term.op == "blocks" else term.args[1])

    @rule("over_cells", "call", "same")
    def _of_the_table(self, term: Term) -> Any:
        n, both = self._table.n, {ROWS, COLUMNS}
        match term:
            case Term("over_cells", (s, t, body)) if {s, t} == both:
                swap = {} if s == ROWS else {ROW: COLUMN, COLUMN: ROW}
                return self._sum(term, substitute(body, swap))
            case Term("call", (algorithm, s, t)) if algorithm == PROBABILITY and {s, t} == both:
                return Linear.of(_Curve(LogFactorials(), (1, exp(-n * n))))  # It is at least 1/N!.
            case Term("same", (s, t)) if {s, t} == both and self._table.rows != self._table.columns:
                return False
        return self.otherwise(term)

    def _sum(self, term: Term, body: Term) -> Any:
        # A sum within the body would bind the count anew.
        if any(part.op in SUMS for part in walk(body)) or self.detail(body) > Detail.MARGINS:
            return self.otherwise(term)
        constant, slope, score = as_score(body, self._table)
        return Linear(constant, {score: slope}) if slope else constant

    def curve(self, term: Term) -> _Curve:
        """A number as one curve, if all that varies in it moves together."""
        form = self(term)
        constant, slopes = form if isinstance(form, Linear) else (form, {})
        pieces = [(x.score, slope, x.ends) for x, slope in slopes.items() if type(x) is _Curve]
        if scores := {x: slope for x, slope in slopes.items() if type(x) is not _Curve}:
            score, slope = _one_score(scores)
            pieces.append((score, slope, self._span(score)))
        curves = [_Curve(score, (slope * x, slope * y)) for score, slope, (x, y) in pieces]
        moves = {(curve.score, curve.direction) for curve in curves if curve.direction}
        if len(moves) > 1:
            raise Unsupported(type(self).__name__, term)
        ends = tuple(sum((curve.ends[end] for curve in curves), constant) for end in (0, 1))
        return _Curve(moves.pop()[0] if moves else Squares(), ends)

    def bent(self, term: Term, parts: list[Form]) -> Any:
        curves = [self.curve(part) for part in term.args]
        x, y = curves[0], curves[-1]
        scores = {curve.score for curve in curves if curve.direction}
        if not scores:
            return ARITHMETIC[term.op](*(curve.ends[0] for curve in curves))
        if term.op in ("lt", "le", "eq", "min", "max"):
            if (settled := _settled(term.op, parts, x, y)) is not None:
                return settled
        elif len(scores) == 1 and _is_monotone(term.op, x, y, all(map(_is_of_scores, parts))):
            ends = zip(*(curve.ends for curve in curves), strict=True)
            curve = _Curve(scores.pop(), tuple(ARITHMETIC[term.op](*at) for at in ends))
            return Linear.of(curve) if curve.direction else curve.ends[0]
        return super().bent(term, parts)


def _settled(op: str, parts: list[Form], x: _Curve, y: _Curve) -> Form | None:
    """A comparison, a min or a max of two parts, if the ranges of their curves settle it."""
    (x_low, x_high), (y_low, y_high) = sorted(x.ends), sorted(y.ends)
    if op == "eq":
        return False if x_high < y_low or y_high < x_low else None
    if op in ("lt", "le"):
        surely: bool = ARITHMETIC[op](x_high, y_low)
        return surely if surely == ARITHMETIC[op](x_low, y_high) else None
    if not (x_high <= y_low or y_high <= x_low):
        return None
    smaller, larger = parts if x_high <= y_low else reversed(parts)
    return smaller if op == "min" else larger


def _sign(curve: _Curve) -> int:
    """The sign of what lies strictly between the two ends, or 0 if it changes."""
    return 1 if min(curve.ends) >= 0 else -1 if max(curve.ends) <= 0 else 0


def _is_monotone(op: str, x: _Curve, y: _Curve, is_linear: bool) -> bool:
    """Whether an operation on monotone parts is strictly monotone, or constant."""
    if op in ("log", "exp", "acos"):
        return True  # Past its domain, an end raises.
    if op == "pow":
        base, power = x.ends[0], y.ends[0]
        if y.direction:
            return not x.direction and bool(base > 0)
        return _sign(x) != 0 or (type(power) is int and power > 0 and power % 2 == 1)
    if op not in ("mul", "div") or (op == "div" and not _sign(y)):
        return False
    if not (x.direction and y.direction):
        return True
    if op == "div" and is_linear:  # A Möbius map, away from its pole.
        return True
    # The sizes of two factors must grow together, and of a quotient's parts apart.
    growth = _sign(x) * x.direction * _sign(y) * y.direction
    return growth == (1 if op == "mul" else -1)
