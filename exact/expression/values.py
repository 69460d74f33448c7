"""The exact value of an expression on one case: the plain meaning of each operation."""

import operator
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from math import floor
from typing import Any

from exact.errors import UndefinedError
from exact.expression.nodes import COLUMNS, ROWS, meet
from exact.numbers import Real, acos, exp, log, power
from exact.table.contingency import Table
from exact.table.counts import ratio
from exact.table.histogram import Histogram
from exact.table.partition import Partition
from exact.terms import BOTTOM, COLUMN, ROW, SIZE, TOP, Term


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(base, Real) or Fraction(exponent).denominator != 1:
        return power(base, exponent)
    return Fraction(base) ** int(exponent)


ARITHMETIC: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "mul": operator.mul,
    "div": ratio,
    "pow": _power,
    "floor": floor,
    "min": min,
    "max": max,
    "log": log,
    "exp": exp,
    "acos": acos,
    "lt": operator.lt,
    "le": operator.le,
    "eq": operator.eq,
    "true": lambda: True,
    "false": lambda: False,
}
"""The operations on numbers alone."""

OF_BLOCKS: dict[str, Callable[[Histogram], Any]] = {
    "pairs": lambda sizes: sizes.pairs,
    "entropy": lambda sizes: sizes.entropy,
    "blocks": lambda sizes: sizes.blocks,
    "largest": lambda sizes: sizes.bins[0][0],
    "smallest": lambda sizes: sizes.bins[-1][0],
}


class Values:
    """A case, on which `values[node]` is a number, True or False, or the `exit` that is reached.

    `partitions` gives each `var` its value. With `counts`, they partition cells that hold so many
    items each, so a case costs what its joint table does, whatever n. `shapes` is for each `shape`.

    >>> from exact.terms import var
    >>> Values({var("p"): Partition.parse("12|3")}, counts=[10, 20, 2])[Term("pairs", var("p"))]
    436
    """

    def __init__(
        self,
        partitions: Mapping[Term, Partition],
        counts: Sequence[int] | None = None,
        shapes: Mapping[Term, Sequence[int]] | None = None,
    ) -> None:
        self._counts = counts or [1] * next(iter(partitions.values())).n
        self._n = sum(self._counts)
        self._known: dict[Term, Any] = {**partitions, TOP: Partition.top(len(self._counts))}
        self._sizes = {shape: Histogram.of(sizes) for shape, sizes in (shapes or {}).items()}
        self._sizes[BOTTOM] = Histogram(((1, self._n),))

    @staticmethod
    def of_table(table: Table, shapes: Mapping[Term, Sequence[int]] | None = None) -> "Values":
        """The case in which `ROWS` and `COLUMNS` have this table."""
        rows, columns, counts = zip(*table.entries(), strict=True)
        sides = {ROWS: Partition.from_keys(rows), COLUMNS: Partition.from_keys(columns)}
        return Values(sides, counts, shapes)

    def __getitem__(self, node: Term) -> Any:
        return self._value(node, self._known)

    def _value(self, node: Term, known: dict[Term, Any]) -> Any:
        if node not in known:
            known[node] = self._computed(node, known)
        return known[node]

    def _computed(self, node: Term, known: dict[Term, Any]) -> Any:
        if node.op in ARITHMETIC:
            return ARITHMETIC[node.op](*[self._value(part, known) for part in node.args])
        if node.op in OF_BLOCKS:
            return OF_BLOCKS[node.op](self.sizes(*node.args))
        parts: tuple[Any, ...] = (node.op, *node.args)
        match parts:
            case "const", value:
                return value
            case ("n",):
                return self._n
            case "exit", *_:
                return node
            case "if", condition, then, otherwise:
                return self._value(then if self._value(condition, known) else otherwise, known)
            case "meet" | "join", *terms:
                combine = operator.and_ if node.op == "meet" else operator.or_
                return reduce(combine, [self[term] for term in terms])
            case "refines", s, t:
                return self.sizes(meet(s, t)).pairs == self.sizes(s).pairs
            case "same", s, t:
                return self.sizes(s).pairs == self.sizes(meet(s, t)).pairs == self.sizes(t).pairs
            case "same_shape", s, t:
                return self.sizes(s) == self.sizes(t)
            case "over_blocks", t, body:
                return self.sizes(t).sum(lambda size: self._value(body, {SIZE: size}))
            case "over_cells", s, t, body:
                return sum(
                    cells * self._value(body, dict(zip((SIZE, ROW, COLUMN), kind, strict=True)))
                    for kind, cells in self.table(s, t).cell_kinds.items()
                )
            case "over_empty", s, t, body:
                table = self.table(s, t)
                return sum(
                    self._value(body, {ROW: a, COLUMN: b})
                    for row, a in zip(table.counts, table.row_sums, strict=True)
                    for count, b in zip(row, table.column_sums, strict=True)
                    if not count
                )
            case "call", algorithm, t:
                return algorithm(self.sizes(t))
            case "call", algorithm, s, t:
                return algorithm(self.table(s, t))
            case "defined", call:
                try:
                    self[call]
                except (UndefinedError, ZeroDivisionError):
                    return False
                return True
        raise ValueError(f"{node} has no value in this case")

    def sizes(self, term: Term) -> Histogram:
        """The block sizes of a lattice term."""
        if term not in self._sizes:
            sizes = [0] * len(self[term].sizes)
            for block, count in zip(self[term].labels, self._counts, strict=True):
                sizes[block] += count
            self._sizes[term] = Histogram.of(sizes)
        return self._sizes[term]

    def table(self, s: Term, t: Term) -> Table:
        """The table of two lattice terms."""
        if t == BOTTOM:
            parts = self.sizes(s).bins
            return Table.direct_sum((Table([[1] * size]), copies) for size, copies in parts)
        if s == BOTTOM:
            return self.table(t, s).transpose()
        cells: Counter[tuple[int, int]] = Counter()
        for cell, count in zip(self[s].label_pairs(self[t]), self._counts, strict=True):
            cells[cell] += count
        return Table.from_cells(cells)
