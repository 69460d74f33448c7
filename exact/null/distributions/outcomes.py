"""Every value that a measure takes under a null model, with its probability."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from typing import Any, TypeAlias

from exact.errors import TooLargeError, UndefinedError
from exact.expression import Opaque
from exact.expression.nodes import COLUMNS, NO_MEASURE, ROWS, UNDEFINED
from exact.measures.registry import Measure, degeneracy
from exact.null.distributions.arrangements import arrangements
from exact.null.distributions.sealed import NeedsCells, SizesOnly
from exact.null.distributions.tables import weighted_tables
from exact.null.distributions.views import CellSizes, SharedPairs, View, WholeTable
from exact.null.formulas.detail import CELLS, Detail, Details, SizeValues
from exact.null.limits import TOO_MANY_TABLES, table_budget
from exact.null.models import FixedSizes, Law, Uniform
from exact.numbers import Exact, Real
from exact.numbers.fraction import Ratio, as_result
from exact.table.contingency import Table
from exact.table.histogram import Histogram
from exact.terms import Term, walk

Outcomes: TypeAlias = list[tuple[Exact, Fraction]]
Classes: TypeAlias = list[tuple[Histogram, Histogram, list[tuple[Any, Fraction]]]]
"""For each pair of margins, what a view keeps of each table, with its probability."""
Shapes: TypeAlias = list[tuple[Histogram, Fraction]]

_STEPS_PER_PAIR_OF_SHAPES = 700
_MAX_UNIFORM_ITEMS = 1000


def outcomes(
    measure: Measure[Any],
    tree: Term | Opaque,
    observed: Table,
    a: Law,
    b: Law,
    options: Mapping[str, Any],
) -> Outcomes:
    """(value, probability) for each class of tables. A value may recur."""
    rows = _shapes(a, 1)
    columns = _shapes(b, len(rows))
    if isinstance(tree, Term) and (detail := Details()(tree)) < Detail.WHOLE_TABLE:
        view = CellSizes() if detail == Detail.CELL_SIZES else SharedPairs()
        if found := _by_expression(measure, tree, _classes(rows, columns, view)):
            return found
    if isinstance(tree, Opaque):
        with suppress(NeedsCells):
            formula = SizesOnly(lambda table: value_under_null(measure, table, options))
            # One table shows most formulas to need more, before any work is done.
            formula(observed.rows, observed.columns, observed.cells)
            classes = _classes(rows, columns, CellSizes())
            return [(formula(r, c, cells), p) for r, c, kept in classes for cells, p in kept]
    tables = [each for *_, kept in _classes(rows, columns, WholeTable()) for each in kept]
    if isinstance(tree, Term) or measure.is_built_in:
        return [(value_under_null(measure, table, options), chance) for table, chance in tables]
    try:
        return _in_every_order(measure, tables, observed, (a, b), options)
    except TooLargeError as error:
        raise TooLargeError(
            f"{measure.name} is tried on every order of the rows and columns, because "
            f"{tree.reason}: {error}"
        ) from None


def typed_like(observed: Exact, value: Exact) -> Exact:
    """A value of an expression in the type of the plain call, of which it keeps no record."""
    if isinstance(value, Real) or type(observed) is int:
        return as_result(value)
    return Real(value) if isinstance(observed, Real) else Ratio(value)


def _by_expression(measure: Measure[Any], tree: Term, classes: Classes) -> Outcomes | None:
    """None if the formula fails on some table, as only the plain call can say how."""
    detail = Details()
    of_margins = [part for part in walk(tree) if detail(part) == Detail.MARGINS]
    found = []
    for rows, columns, kept in classes:
        shared: dict[Term, Any] = {}
        for cells, chance in kept:
            values = SizeValues(rows.n, {ROWS: rows, COLUMNS: columns, CELLS: cells}, shared)
            if isinstance(value := values[tree], Term):
                if value not in (NO_MEASURE, UNDEFINED):
                    return None
                cause = degeneracy(values.table(ROWS, COLUMNS))
                raise _undefined(f"{measure.name} is undefined{cause}")
            shared = shared or {x: values.results[x] for x in of_margins if x in values.results}
            found.append((value, chance))
    return found


def _in_every_order(
    measure: Measure[Any],
    tables: list[tuple[Table, Fraction]],
    observed: Table,
    laws: tuple[Law, Law],
    options: Mapping[str, Any],
) -> Outcomes:
    """An opaque formula may see the order of rows and columns, so no two tables are merged.

    A permutation keeps each label with its block's size. The other laws have no labels.
    """
    rows, columns = (
        sums if isinstance(law, FixedSizes) else None
        for law, sums in zip(laws, (observed.row_sums, observed.column_sums), strict=True)
    )
    keeps_labels = rows is not None and columns is not None
    if not keeps_labels:
        check_ignores_labels(measure, observed, measure(observed, **options), options)
    budget, names = table_budget(), observed._names if keeps_labels else None
    found: Outcomes = []
    for matrices, chance in [(arrangements(t, rows, columns, budget), p) for t, p in tables]:
        values = []
        for matrix in matrices:
            table = Table._holding(sparse=Table(matrix).sparse, _names=names)
            values.append(value_under_null(measure, table, options))
        if all(value == values[0] for value in values):
            found.append((values[0], chance))
        elif keeps_labels:
            found += [(value, chance / len(values)) for value in values]
        else:
            raise _order_matters(measure)
    return found


def _shapes(law: Law, partners: int) -> Shapes:
    budget = table_budget()
    most = int(budget.left) // (_STEPS_PER_PAIR_OF_SHAPES * partners)
    if isinstance(law, Uniform) and law.n > _MAX_UNIFORM_ITEMS:
        raise TooLargeError(TOO_MANY_TABLES)
    shapes = list(islice(law.shapes(), most + 1))
    budget.spend(len(shapes) * partners * _STEPS_PER_PAIR_OF_SHAPES)
    return shapes


def _classes(rows: Shapes, columns: Shapes, view: View) -> Classes:
    budget = table_budget()
    return [
        (a, b, [(kept, p * q * chance) for kept, chance in weighted_tables(a, b, view, budget)])
        for (a, p), (b, q) in product(rows, columns)
    ]


def value_under_null(measure: Measure[Any], table: Table, options: Mapping[str, Any]) -> Any:
    """The measure on a table that the user did not bring, and so would not suspect."""
    try:
        return measure(table, **options)
    except UndefinedError as error:
        raise _undefined(str(error)) from None


def _undefined(cause: str) -> UndefinedError:
    return UndefinedError(
        f"on a table that this null model can give, {cause}; undefined= gives such tables a value"
    )


def check_ignores_labels(
    measure: Measure[Any], table: Table, value: Exact, options: Mapping[str, Any]
) -> None:
    """Refuse a formula whose value changes when the rows, or the columns, are rotated."""
    height, width = len(table.row_sums), len(table.column_sums)
    for down, across in (1, 0), (0, 1):
        cells = {((i + down) % height, (j + across) % width): c for i, j, c in table.entries()}
        if measure(Table.from_cells(cells), **options) != value:
            raise _order_matters(measure)


def _order_matters(measure: Measure[Any]) -> ValueError:
    return ValueError(
        f"{measure.name} depends on the order of the rows or columns, "
        "so it is no function of two partitions, as the null models need"
    )
