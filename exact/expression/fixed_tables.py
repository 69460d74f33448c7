"""A table of a fixed size, whose cells are unknown whole numbers. Only a proof reads one."""

from functools import reduce
from itertools import chain, product
from typing import Any

from exact.expression.forks import refuse
from exact.expression.nodes import COLUMNS, ROWS, branch, meet, substitute
from exact.expression.quantities import INT, Number, number
from exact.expression.standins import AnyTable
from exact.expression.values import in_pairs
from exact.terms import COLUMN, FALSE, ROW, SIZE, SUMS, TRUE, ZERO, N, Rewriting, Term, rule, walk

MOST_NAMED_CELLS = 12
_CELLS = meet(ROWS, COLUMNS)


class FixedTable(AnyTable):
    """A table. Each of its cells has a name."""

    counts: Any = None

    def __init__(self, rows: int, columns: int) -> None:
        super().__init__(ROWS, COLUMNS)
        self.counts = tuple(
            tuple(Number(Term("count", f"n{i + 1}_{j + 1}"), INT) for j in range(columns))
            for i in range(rows)
        )
        margins: Any = [
            tuple(map(sum, lines)) for lines in (self.counts, zip(*self.counts, strict=True))
        ]
        self.row_sums, self.column_sums = margins

    def entries(self) -> Any:
        refuse("it uses both `entries()` and particular cells")


def margins_are_positive(table: FixedTable) -> Term:
    """That no row or column is empty."""
    margins: Any = [*table.row_sums, *table.column_sums]
    conditions = (Term("lt", ZERO, margin.node) for margin in reversed(margins))
    return reduce(lambda rest, first: branch(first, rest, FALSE), conditions, TRUE)


def in_cells(tree: Term, table: FixedTable) -> Term:
    """The expression with n, and each function of the rows, columns or cells, written out.

    What is left of `ROWS` and `COLUMNS` is then no longer tied to the cells, which only makes a
    statement stronger.
    """
    return _InCells(table)(tree)


class _InCells(Rewriting):
    def __init__(self, table: FixedTable) -> None:
        rows, columns, cells = table.row_sums, table.column_sums, [*chain(*table.counts)]
        self._sizes: dict[Term, Any] = {ROWS: rows, COLUMNS: columns, _CELLS: cells}
        super().__init__({N: sum(self._sizes[ROWS], number(0)).node})

    @rule("same")
    def _same(self, term: Term) -> Term:
        return self(in_pairs(term)) if {*term.args} == {ROWS, COLUMNS} else term

    @rule("pairs", "blocks", "entropy")
    def _of_blocks(self, term: Term) -> Term:
        (partition,) = term.args
        if (sizes := self._sizes.get(partition)) is None:
            return term
        if term.op == "pairs":
            doubled = sum((size * (size - 1) for size in sizes), number(0))
            return Term("div", doubled.node, number(2).node)
        if term.op == "blocks":  # A cell may be empty, and a margin is not.
            return number(len(sizes)).node if partition in (ROWS, COLUMNS) else term
        body = Term("mul", SIZE, Term("log", Term("div", N, SIZE)))
        return self(Term("div", Term("over_blocks", partition, body), N))

    @rule("over_blocks", "over_cells")
    def _sum(self, term: Term) -> Term:
        *sides, body = map(self, term.args)
        members: list[dict[Term, Any]] = []
        if sides == [ROWS, COLUMNS]:
            margins = product(self._sizes[ROWS], self._sizes[COLUMNS])
            cells = zip(self._sizes[_CELLS], margins, strict=True)
            members = [{SIZE: count, ROW: row, COLUMN: column} for count, (row, column) in cells]
        elif term.op == "over_blocks":
            members = [{SIZE: size} for size in self._sizes.get(sides[0], ())]
        if not members or any(part.op in SUMS for part in walk(body)):
            return self.otherwise(term)
        terms = []
        for member in members:
            values = {name: value.node for name, value in member.items()}
            terms.append(branch(Term("eq", values[SIZE], ZERO), ZERO, substitute(body, values)))
        return reduce(lambda x, y: Term("add", x, y), terms)
