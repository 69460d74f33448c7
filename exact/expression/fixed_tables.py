"""A table of a fixed size, whose cells are unknown whole numbers. Only a proof reads one."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain
from typing import Any

from exact.expression.forks import refuse
from exact.expression.nodes import COLUMNS, ROWS, branch, meet, substitute
from exact.expression.quantities import INT, Number, number
from exact.expression.standins import AnyTable
from exact.terms import COLUMN, FALSE, ROW, SIZE, TRUE, ZERO, N, Term, walk

MOST_NAMED_CELLS = 12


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
    margins: Any = table.row_sums, table.column_sums
    sizes = {ROWS: margins[0], COLUMNS: margins[1], meet(ROWS, COLUMNS): [*chain(*table.counts)]}
    n: Number = sum(margins[0], number(0))

    def summed(body: Term, members: Iterator[Sequence[Number]]) -> Term:
        terms = []
        for member in members:
            values = dict(zip((SIZE, ROW, COLUMN), (x.node for x in member), strict=False))
            terms.append(branch(Term("eq", values[SIZE], ZERO), ZERO, substitute(body, values)))
        return reduce(lambda x, y: Term("add", x, y), terms)

    def pairs(term: Term) -> Number:
        doubled: Number = sum((size * (size - 1) for size in sizes[term]), number(0))
        return Number(Term("div", doubled.node, number(2).node), INT)

    def written(part: Term) -> Term:
        is_plain = not any(x.op.startswith("over_") for x in walk(part) if x != part)
        match part:
            case Term("pairs", (term,)) if term in sizes:
                return pairs(term).node
            case Term("blocks", (term,)) if term in (ROWS, COLUMNS):
                return number(len(sizes[term])).node
            case Term("same", (s, t)) if {s, t} == {ROWS, COLUMNS}:
                return Term("eq", (pairs(s) + pairs(t)).node, (2 * pairs(meet(s, t))).node)
            case Term("entropy", (term,)) if term in sizes:
                body = Term("mul", SIZE, Term("log", Term("div", n.node, SIZE)))
                return Term("div", summed(body, ([x] for x in sizes[term])), n.node)
            case Term("over_blocks", (term, body)) if term in sizes and is_plain:
                return summed(body, ([x] for x in sizes[term]))
            case Term("over_cells", (s, t, body)) if (s, t) == (ROWS, COLUMNS) and is_plain:
                rows = zip(table.counts, margins[0], strict=True)
                cells = ((x, a, b) for row, a in rows for x, b in zip(row, margins[1], strict=True))
                return summed(body, cells)
        return part

    new: dict[Term, Term] = {N: n.node}
    for part in walk(tree):
        if part not in new:
            new[part] = written(
                Term(part.op, *(new[x] if isinstance(x, Term) else x for x in part.args))
            )
    return new[tree]
