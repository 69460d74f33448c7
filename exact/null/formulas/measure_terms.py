"""The expression of a measure, in which a moment under permutation is a leaf."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from math import comb
from typing import Any

from exact.expression import Opaque, read
from exact.expression.forks import refuse
from exact.expression.nodes import (
    COLUMNS,
    ROWS,
)
from exact.expression.quantities import FRACTION, REAL, Number, Types
from exact.expression.restrictions import is_restricted
from exact.expression.sandbox import PLAIN, reader, reads
from exact.expression.standins import AnyHistogram, AnyTable, KnownSizes
from exact.measures.information import mutual_information
from exact.measures.registry import Measure
from exact.null.formulas.detail import CELLS, Moment
from exact.null.models import FixedSizes, Law
from exact.null.moments.expected_mi import expected_mi
from exact.null.moments.mi_variance import mi_variance
from exact.null.moments.pair_moments import permutation_pair_variance
from exact.table.contingency import Pairs
from exact.table.histogram import Histogram
from exact.terms import FIXED, SHUFFLED, Term, negative


def expression_of(
    measure: Measure[Any], a: Law, b: Law, options: Mapping[str, Any]
) -> Term | Opaque:
    """The measure with its options and its rule for 0/0, on the tables that these laws can give."""
    tree = on_any_table(measure, options)
    if isinstance(tree, Term):
        return tree
    # A loop over the margins, or up to n, can be read once those are plain numbers.
    return read(measure, [_TableUnder(a, b)], options)


def on_any_table(
    measure: Measure[Any], options: Mapping[str, Any], *, conventions: bool = True
) -> Term | Opaque:
    """The measure in `ROWS` and `COLUMNS`. Only partlab's own cannot change, and are remembered."""
    is_constant = measure.is_built_in and all(type(value) in PLAIN for value in options.values())
    return (_remembered if is_constant else _read)(measure, conventions, **options)


def _read(measure: Measure[Any], conventions: bool, /, **options: Any) -> Term | Opaque:
    return read(measure, [_NullTable(ROWS, COLUMNS)], options, conventions=conventions)


_remembered = lru_cache(maxsize=512, typed=True)(_read)


class _Margin(AnyHistogram):
    """A histogram of block sizes. Unlike a claim's, it may be asked for a null moment."""


@cache
def _pairs_of_any_table() -> Any:
    # They are the same in every reading, and most of the cost of a short one.
    return AnyTable(ROWS, COLUMNS).pairs


class _NullTable(AnyTable):
    """A table. Its margins may be asked for a null moment."""

    rows = property(lambda self: _Margin(ROWS))
    columns = property(lambda self: _Margin(COLUMNS))
    pairs = property(lambda self: _pairs_of_any_table())


class _SizesOfItems(_Margin):
    """A histogram of block sizes. The number of items is known."""

    n: Any = None

    def __init__(self, node: Term, n: int) -> None:
        self.node, self.n = node, n


class _TableUnder(AnyTable):
    """A table. What the laws leave no choice in is a plain number."""

    n: Any = None
    rows: Any = None
    columns: Any = None
    cells: Any = None

    def __init__(self, a: Law, b: Law) -> None:
        super().__init__(ROWS, COLUMNS)
        self.n, self.cells = a.n, _SizesOfItems(CELLS, a.n)
        self.rows, self.columns = (
            KnownSizes(side, law.sizes) if isinstance(law, FixedSizes) else _SizesOfItems(side, a.n)
            for side, law in ((ROWS, a), (COLUMNS, b))
        )

    @property
    def pairs(self) -> Any:
        counts = self.rows.pairs, self.columns.pairs, self.cells.pairs, comb(self.n, 2)
        return Pairs._make(
            Fraction(count) if isinstance(count, int) else Number(count.node, FRACTION)
            for count in counts
        )


def mean_of(s: Term, t: Term, body: Term) -> Term:
    """The mean of a term in `FIXED` and `SHUFFLED`, over the relabellings."""
    return body if body.op == "const" else Term("mean", s, t, body)


def variance_of(s: Term, t: Term, body: Term) -> Term:
    """Its variance."""
    square, mean = mean_of(s, t, Term("mul", body, body)), mean_of(s, t, body)
    return Term("add", square, negative(Term("mul", mean, mean)))


def _read_as_moment(
    moment: Callable[[Histogram, Histogram], Any],
    types: Types,
    statistic: Callable[[Term, Term, Term], Term],
    body: Term,
) -> None:
    @reads(moment)
    def rule(rows: Any, columns: Any) -> Number:
        if all(isinstance(sizes, _Margin | KnownSizes) for sizes in (rows, columns)):
            return Number(Term("call", Moment(moment), rows.node, columns.node), types)
        is_plain = all(
            type(x) is AnyHistogram and not is_restricted(x.node) for x in (rows, columns)
        )
        if not (is_plain and reader.get().is_for_proof):
            refuse("it takes a moment under a null model")
        return Number(statistic(rows.node, columns.node, body), types)


_RELABELLED = AnyTable(FIXED, SHUFFLED)
_INFORMATION = mutual_information.formula(_RELABELLED).node  # type: ignore[attr-defined]
_read_as_moment(expected_mi, REAL, mean_of, _INFORMATION)
_read_as_moment(mi_variance, REAL, variance_of, _INFORMATION)
_read_as_moment(permutation_pair_variance, FRACTION, variance_of, _RELABELLED.cells.pairs.node)
