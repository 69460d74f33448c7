"""How much of a table an expression reads, and its value where no more is known."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any

from exact.expression.nodes import COLUMNS, ROWS, Algorithm, meet
from exact.expression.values import ARITHMETIC, Values
from exact.measures.registry import Measure
from exact.null.adjusted_measures import expected_mutual_information
from exact.table.contingency import Table
from exact.table.histogram import Histogram
from exact.terms import Fold, Term, Unsupported, rule

CELLS = meet(ROWS, COLUMNS)
PAIR_COUNTS = tuple(Term("pairs", term) for term in (ROWS, COLUMNS, CELLS))
ENTROPIES = tuple(Term("entropy", term) for term in (ROWS, COLUMNS, CELLS))


class Detail(IntEnum):
    """What must be known of a table, beside the sizes of its rows and columns."""

    MARGINS = 0
    SHARED_PAIRS = 1
    CELL_SIZES = 2
    WHOLE_TABLE = 3


class Moment(Algorithm):
    """A moment under permutation. It depends on the two margins alone, in either order."""

    def __call__(self, table: Table) -> Any:
        return self.function(table.rows, table.columns)


def detail_across(term: Term) -> Detail:
    """What an operation on two partitions reads of their table.

    If that is only the margins, it is the same for either order of the two.
    """
    if term.op == "same_shape":
        return Detail.MARGINS
    if term.op in ("same", "refines"):
        return Detail.SHARED_PAIRS
    function = getattr(term.args[0], "function", None)
    if isinstance(term.args[0], Moment) or function is expected_mutual_information:
        return Detail.MARGINS
    by_sizes = isinstance(function, Measure) and function.is_built_in and function.by_sizes
    return Detail.CELL_SIZES if by_sizes else Detail.WHOLE_TABLE


class Details(Fold[Detail]):
    """The least that settles the value of an expression.

    >>> Details()(Term("entropy", CELLS)).name
    'CELL_SIZES'
    """

    def __init__(self) -> None:
        sides = dict.fromkeys((ROWS, COLUMNS), Detail.MARGINS)
        super().__init__({**sides, CELLS: Detail.CELL_SIZES, PAIR_COUNTS[2]: Detail.SHARED_PAIRS})

    @rule(
        *ARITHMETIC,
        *("const", "n", "if", "exit", "defined", "size", "row", "column"),
        *("pairs", "entropy", "blocks", "largest", "smallest", "over_blocks"),
    )
    def _of_parts(self, term: Term) -> Detail:
        return max(map(self, term.parts), default=Detail.MARGINS)

    @rule("same", "refines", "same_shape", "call", "over_cells", "over_empty")
    def _of_a_table(self, term: Term) -> Detail:
        sides = {part for part in term.parts if part.sort == "partition"}
        if len(sides) == 1:
            return self._of_parts(term)
        return detail_across(term) if sides == {ROWS, COLUMNS} else Detail.WHOLE_TABLE

    def otherwise(self, term: Term) -> Detail:
        return Detail.WHOLE_TABLE


class SizeValues(Values):
    """A case of which only block sizes are known. It serves any detail below the whole table."""

    def __init__(self, n: int, sizes: dict[Term, Histogram], known: Mapping[Term, Any]) -> None:
        self._n, self._sizes, self.results = n, sizes, dict(known)

    def sizes(self, term: Term) -> Histogram:
        if term not in self._sizes:
            raise Unsupported(type(self).__name__, term)
        return self._sizes[term]

    def table(self, s: Term, t: Term) -> Table:
        rows, columns = self.sizes(s), self.sizes(t)
        if s == t:
            return Table.direct_sum((Table([[size]]), k) for size, k in rows.bins)
        return Table._holding(rows=rows, columns=columns, cells=self._sizes.get(CELLS))
