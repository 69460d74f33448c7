"""A sum over the cells, as a constant plus a multiple of a score, once the margins are fixed."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from math import lcm
from typing import Any, TypeAlias

from exact.expression.linear import Form, Linear, total
from exact.expression.nodes import COLUMNS, ROWS, const
from exact.null.formulas.detail import SizeValues
from exact.null.formulas.linear_form import GivenMargins
from exact.null.limits import table_budget
from exact.null.tails.scores import CountLogCount, Kind, PlainScore, Squares, Tabulated, kinds_of
from exact.numbers import Exact, Real, log
from exact.table.contingency import Table
from exact.table.counts import ratio
from exact.table.histogram import Histogram
from exact.terms import COLUMN, ROW, SIZE, Term, Unsupported, walk

_Polynomial: TypeAlias = dict[tuple[int, int], Exact]
"""The coefficient of count^i·log(count)^j, under (i, j). None is 0."""

_CONSTANT, _LINEAR, _SQUARE, _LOG, _TIMES_LOG = (0, 0), (1, 0), (2, 0), (0, 1), (1, 1)
_MAX_POWER = 4
_STEPS_PER_KIND = 300


@dataclass(frozen=True)
class CellTerm:
    """The body of a sum over the cells, as a function of a count and its margins."""

    body: Term
    rows: Histogram
    columns: Histogram

    def _values(self, known: dict[Term, int]) -> SizeValues:
        return SizeValues(self.rows.n, {ROWS: self.rows, COLUMNS: self.columns}, known)

    def __call__(self, count: int, row: int, column: int) -> Exact:
        value: Exact = self._values({SIZE: count, ROW: row, COLUMN: column})[self.body]
        return value

    def polynomial(self, row: int, column: int) -> _Polynomial:
        """The body as a polynomial in the count and its logarithm."""
        values = self._values({ROW: row, COLUMN: column})
        return _coefficients(_Polynomials(values, {SIZE: Linear.of(_LINEAR)})(self.body))


class _Polynomials(GivenMargins):
    """Linear forms whose leaves are the powers (i, j) of a `_Polynomial`."""

    def bent(self, term: Term, parts: list[Form]) -> Any:
        first, last = parts[0], parts[-1]
        match term.op, list(_coefficients(last).items()):
            case "mul", _:
                return _product(first, last)
            case "pow", [((0, 0), int(power))] if 0 < power <= _MAX_POWER:
                return reduce(_product, [first] * power)
            case "div", [((power, 0), factor)]:
                return _product(first, Linear(0, {(-power, 0): ratio(1, factor)}))
            case "log", [((power, 0), factor)]:
                return Linear(log(factor), {_LOG: power})
        return super().bent(term, parts)


def _coefficients(form: Form) -> _Polynomial:
    constant, slopes = form if isinstance(form, Linear) else (form, {})
    return {_CONSTANT: constant, **slopes} if constant else slopes


def _product(left: Form, right: Form) -> Form:
    return total(
        x * y if (i + k, j + m) == _CONSTANT else Linear(0, {(i + k, j + m): x * y})
        for (i, j), x in _coefficients(left).items()
        for (k, m), y in _coefficients(right).items()
    )


def as_score(body: Term, table: Table) -> tuple[Exact, Exact, PlainScore]:
    """(constant, slope, score) for Σ body over the non-empty cells of tables with these margins.

    However it is written, a sum that comes to squares or to count·log(count) is found to.
    """
    term = CellTerm(body, table.rows, table.columns)
    by_margins = not {ROW, COLUMN}.isdisjoint(walk(body))
    kinds = [kind for kind, _ in kinds_of(table.rows, table.columns)]
    table_budget().spend(len(kinds) * _STEPS_PER_KIND)
    with suppress(Unsupported):
        first = term.polynomial(*kinds[0])
        forms = {kind: term.polynomial(*kind) if by_margins else first for kind in kinds}
        leading = _leading_part(forms)
        if leading and (constant := _linear_part(forms, table)) is not None:
            return constant, *leading
    return 0, 1, Tabulated(body.digest, term, by_margins)


def _leading_part(forms: dict[Kind, _Polynomial]) -> tuple[Exact, PlainScore] | None:
    powers = {power for form in forms.values() for power in form} - {_LINEAR}
    if not powers:
        return 0, Squares()
    if powers not in ({_SQUARE}, {_TIMES_LOG}):
        return None
    (power,) = powers
    coefficients = [form.get(power, 0) for form in forms.values()]
    if all(each == coefficients[0] for each in coefficients):
        return coefficients[0], Squares() if power == _SQUARE else CountLogCount()
    if power != _SQUARE or not all(coefficients):
        return None
    shares = [const(ratio(each, coefficients[0])).args[0] for each in coefficients]
    if any(isinstance(share, Real) or share < 0 for share in shares):
        return None
    scale = lcm(*(share.denominator for share in shares))
    weights = tuple(zip(forms, (int(share * scale) for share in shares), strict=True))
    return coefficients[0] * Fraction(1, scale), Squares(weights)


def _linear_part(forms: dict[Kind, _Polynomial], table: Table) -> Exact | None:
    """Σ slope·count, which the margins fix if each slope is a row's part plus a column's."""
    slopes = {kind: form.get(_LINEAR, 0) for kind, form in forms.items()}
    a, b = next(iter(slopes))
    if any(x + slopes[a, b] != slopes[r, b] + slopes[a, c] for (r, c), x in slopes.items()):
        return None
    kinds = table.cell_kinds.items()
    return sum(copies * count * slopes[r, c] for (count, r, c), copies in kinds)
