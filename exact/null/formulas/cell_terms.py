"""A sum over the cells, as a constant plus a multiple of a score, once the margins are fixed."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any, TypeAlias

from exact.expression.nodes import COLUMNS, ROWS, const
from exact.null.formulas.measure_terms import SizeValues
from exact.null.limits import table_budget
from exact.null.tails.scores import CountLogCount, Kind, PlainScore, Squares, Tabulated, kinds_of
from exact.numbers import Exact, Real, log
from exact.table.contingency import Table
from exact.table.counts import ratio
from exact.table.histogram import Histogram
from exact.terms import COLUMN, ROW, SIZE, Term, walk

_Polynomial: TypeAlias = dict[tuple[int, int], Any]
"""The coefficient of count^i·log(count)^j, under (i, j)."""

_CONSTANT, _LINEAR, _SQUARE, _TIMES_LOG = (0, 0), (1, 0), (2, 0), (1, 1)
_MAX_POWER = 4
_STEPS_PER_KIND = 300


class _NoPolynomial(Exception):
    pass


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

        def expanded(node: Term) -> _Polynomial:
            if node == SIZE:
                return {_LINEAR: 1}
            if SIZE not in walk(node):
                return {_CONSTANT: values[node]}
            match node:
                case Term("add", (x, y)):
                    return _collected([*expanded(x).items(), *expanded(y).items()])
                case Term("mul", (x, y)):
                    return _product(expanded(x), expanded(y))
                case Term("div", (x, y)):
                    power, factor = _monomial(expanded(y))
                    return _product(expanded(x), {(-power, 0): ratio(1, factor)})
                case Term("pow", (x, Term("const", (int(power),)))) if 0 < power <= _MAX_POWER:
                    result = base = expanded(x)
                    for _ in range(power - 1):
                        result = _product(result, base)
                    return result
                case Term("log", (x,)):
                    power, factor = _monomial(expanded(x))
                    return _collected([((0, 1), power), (_CONSTANT, log(factor))])
            raise _NoPolynomial

        return expanded(self.body)


def _collected(terms: list[tuple[tuple[int, int], Any]]) -> _Polynomial:
    total: _Polynomial = defaultdict(int)
    for powers, coefficient in terms:
        total[powers] += coefficient
    return {powers: coefficient for powers, coefficient in total.items() if coefficient}


def _product(left: _Polynomial, right: _Polynomial) -> _Polynomial:
    return _collected(
        [((i + k, j + m), x * y) for (i, j), x in left.items() for (k, m), y in right.items()]
    )


def _monomial(polynomial: _Polynomial) -> tuple[int, Any]:
    match list(polynomial.items()):
        case [((power, 0), factor)]:
            return power, factor
    raise _NoPolynomial


def as_score(body: Term, table: Table) -> tuple[Exact, Exact, PlainScore]:
    """(constant, slope, score) for Σ body over the non-empty cells of tables with these margins.

    However it is written, a sum that comes to squares or to count·log(count) is found to.
    """
    term = CellTerm(body, table.rows, table.columns)
    by_margins = not {ROW, COLUMN}.isdisjoint(walk(body))
    kinds = [kind for kind, _ in kinds_of(table.rows, table.columns)]
    table_budget().spend(len(kinds) * _STEPS_PER_KIND)
    try:
        first = term.polynomial(*kinds[0])
        forms = {kind: term.polynomial(*kind) if by_margins else first for kind in kinds}
        slope, score = _leading_part(forms)
        return _linear_part(forms, table), slope, score
    except _NoPolynomial:
        return 0, 1, Tabulated(body.digest, term, by_margins)


def _leading_part(forms: dict[Kind, _Polynomial]) -> tuple[Exact, PlainScore]:
    powers = {power for form in forms.values() for power in form} - {_LINEAR}
    if not powers:
        return 0, Squares()
    if powers not in ({_SQUARE}, {_TIMES_LOG}):
        raise _NoPolynomial
    (power,) = powers
    coefficients = [form.get(power, 0) for form in forms.values()]
    if all(each == coefficients[0] for each in coefficients):
        return coefficients[0], Squares() if power == _SQUARE else CountLogCount()
    if power != _SQUARE or not all(coefficients):
        raise _NoPolynomial
    shares = [const(ratio(each, coefficients[0])).args[0] for each in coefficients]
    if any(isinstance(share, Real) or share < 0 for share in shares):
        raise _NoPolynomial
    scale = lcm(*(share.denominator for share in shares))
    weights = tuple(zip(forms, (int(share * scale) for share in shares), strict=True))
    return coefficients[0] * Fraction(1, scale), Squares(weights)


def _linear_part(forms: dict[Kind, _Polynomial], table: Table) -> Exact:
    """Σ slope·count, which the margins fix if each slope is a row's part plus a column's."""
    slopes = {kind: form.get(_LINEAR, 0) for kind, form in forms.items()}
    a, b = next(iter(slopes))
    if any(x + slopes[a, b] != slopes[r, b] + slopes[a, c] for (r, c), x in slopes.items()):
        raise _NoPolynomial
    kinds = table.cell_kinds.items()
    total: Exact = sum(copies * count * slopes[r, c] for (count, r, c), copies in kinds)
    return total
