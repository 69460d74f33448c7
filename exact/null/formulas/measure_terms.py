"""The expression of a measure under two laws, and how much of a table it reads."""

from collections.abc import Callable, Mapping
from enum import IntEnum
from fractions import Fraction
from functools import cache, lru_cache
from math import comb
from typing import Any

from exact.expression import Opaque, Values, read
from exact.expression.forks import refuse
from exact.expression.nodes import COLUMNS, ROWS, Algorithm, meet
from exact.expression.quantities import FRACTION, REAL, Number, Types
from exact.expression.sandbox import PLAIN, reads
from exact.expression.standins import AnyHistogram, AnyTable, KnownSizes
from exact.measures.registry import Measure
from exact.null.models import FixedSizes, Law
from exact.null.moments.expected_mi import expected_mi
from exact.null.moments.mi_variance import mi_variance
from exact.null.moments.pair_moments import permutation_pair_variance
from exact.table.contingency import Pairs, Table
from exact.table.histogram import Histogram
from exact.terms import Term, walk

CELLS = meet(ROWS, COLUMNS)


class Detail(IntEnum):
    """What must be known of a table, beside the sizes of its rows and columns."""

    MARGINS = 0
    SHARED_PAIRS = 1
    CELL_SIZES = 2
    WHOLE_TABLE = 3


def detail_of(tree: Term) -> Detail:
    """The least that settles the value of an expression.

    >>> detail_of(Term("entropy", CELLS)).name
    'CELL_SIZES'
    """
    return max(map(_own_detail, walk(tree)))


def _own_detail(part: Term) -> Detail:
    is_across = ROWS in part.args and COLUMNS in part.args
    if part.op == "meet":
        return Detail.MARGINS  # What is asked of it counts.
    if is_across and isinstance(part.args[0], _OfMargins):
        return Detail.MARGINS
    if part.op in ("same", "refines") or (part.op == "pairs" and CELLS in part.args):
        return Detail.SHARED_PAIRS
    if is_across and part.op == "call":
        function = part.args[0].function
        by_sizes = isinstance(function, Measure) and function.is_built_in and function.by_sizes
        return Detail.CELL_SIZES if by_sizes else Detail.WHOLE_TABLE
    if is_across:
        return Detail.WHOLE_TABLE
    return Detail.CELL_SIZES if CELLS in part.args else Detail.MARGINS


class SizeValues(Values):
    """A case of which only block sizes are known. It serves any detail below the whole table."""

    def __init__(self, n: int, sizes: dict[Term, Any], known: Mapping[Term, Any]) -> None:
        self._n, self._sizes, self.results = n, sizes, dict(known)

    def worked_out(self, parts: list[Term]) -> dict[Term, Any]:
        """The values that these parts have been found to have."""
        return {part: self.results[part] for part in parts if part in self.results}

    def table(self, s: Term, t: Term) -> Table:
        if s == t:
            return Table.direct_sum((Table([[size]]), k) for size, k in self._sizes[s].bins)
        sizes = self._sizes
        return Table._holding(rows=sizes[s], columns=sizes[t], cells=sizes.get(CELLS))


def expression_of(
    measure: Measure[Any], a: Law, b: Law, options: Mapping[str, Any]
) -> Term | Opaque:
    """The measure with its options and its rule for 0/0, on the tables that these laws can give."""
    is_constant = measure.is_built_in and all(type(value) in PLAIN for value in options.values())
    tree = (_remembered if is_constant else _on_any_table)(measure, **options)
    if isinstance(tree, Term):
        return tree
    # A loop over the margins, or up to n, can be read once those are plain numbers.
    return read(measure, [_TableUnder(a, b)], options)


def _on_any_table(measure: Measure[Any], /, **options: Any) -> Term | Opaque:
    return read(measure, [_NullTable(ROWS, COLUMNS)], options)


_remembered = lru_cache(maxsize=256, typed=True)(_on_any_table)


class _Margin(AnyHistogram):
    """A histogram of block sizes. Unlike a claim's, it may be asked for a null moment."""


@cache
def _pairs_of_any_table() -> Any:
    # They are the same in every reading, and most of the cost of a short one.
    return AnyTable(ROWS, COLUMNS).pairs


class _NullTable(AnyTable):
    """A table."""

    rows = property(lambda self: _Margin(ROWS))
    columns = property(lambda self: _Margin(COLUMNS))
    pairs = property(lambda self: _pairs_of_any_table())


class _OfMargins(Algorithm):
    """A moment under permutation, which depends on the margins alone."""

    def __call__(self, table: Table) -> Any:
        return self.function(table.rows, table.columns)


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


def _read_as_moment(moment: Callable[[Histogram, Histogram], Any], types: Types) -> None:
    @reads(moment)
    def rule(rows: Any, columns: Any) -> Number:
        if not all(isinstance(sizes, _Margin | KnownSizes) for sizes in (rows, columns)):
            refuse("it takes a moment under a null model")
        return Number(Term("call", _OfMargins(moment), rows.node, columns.node), types)


_read_as_moment(expected_mi, REAL)
_read_as_moment(mi_variance, REAL)
_read_as_moment(permutation_pair_variance, FRACTION)
