"""The exact value of an expression on one case: the plain meaning of each operation."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import combinations, permutations
from math import floor
from typing import Any

from exact.errors import TooLargeError, UndefinedError
from exact.expression.nodes import COLUMNS, ROWS, meet
from exact.measures.assignment.hungarian import match_rows
from exact.measures.matching import diagonal_parts, overlap_by_rank
from exact.numbers import Real, acos, exp, log, power
from exact.table.contingency import Table
from exact.table.counts import ratio
from exact.table.histogram import Histogram
from exact.table.partition import Partition
from exact.terms import (
    ALL_JOIN,
    ALL_MEET,
    BOTTOM,
    COLUMN,
    FIRST_MEMBER,
    FIXED,
    MAXIMA,
    MEMBER_FOLDS,
    ROW,
    SHUFFLED,
    SIZE,
    TOP,
    Fold,
    Term,
    number,
    rule,
)

_MOST_SHUFFLED = 5


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(base, Real) or Fraction(exponent).denominator != 1:
        return power(base, exponent)
    return Fraction(base) ** int(exponent)


ARITHMETIC: dict[str, Callable[..., Any]] = {
    "add": lambda first, *others: sum(others, first),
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

_OF_BLOCKS: dict[str, Callable[[Histogram], Any]] = {
    "pairs": lambda sizes: sizes.pairs,
    "entropy": lambda sizes: sizes.entropy,
    "blocks": lambda sizes: sizes.blocks,
    "largest": lambda sizes: sizes.bins[0][0],
    "smallest": lambda sizes: sizes.bins[-1][0],
}


@lru_cache(maxsize=1024)
def in_pairs(relation: Term) -> Term:
    """`refines` or `same` as an equation: the meet joins all the pairs of what lies below."""
    lower = relation.args if relation.op == "same" else relation.args[:1]
    shared = Term("mul", number(len(lower)), Term("pairs", meet(*relation.args)))
    return Term("eq", Term("add", *(Term("pairs", side) for side in lower)), shared)


class Values(Fold[Any]):
    """A case, on which `values[term]` is a number, True or False, or the `exit` that is reached.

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
        members: Sequence[Partition] = (),
    ) -> None:
        super().__init__()
        self._members = members
        if members:
            ends = {
                ALL_MEET: reduce(operator.and_, members),
                ALL_JOIN: reduce(operator.or_, members),
            }
            partitions = {**partitions, **ends, FIRST_MEMBER: members[0]}
        self._counts = counts or [1] * next(iter(partitions.values())).n
        self._n = sum(self._counts)
        self._partitions = {**partitions, TOP: Partition.top(len(self._counts))}
        self._sizes = {shape: Histogram.of(sizes) for shape, sizes in (shapes or {}).items()}
        self._sizes[BOTTOM] = Histogram(((1, self._n),))

    @staticmethod
    def of_table(table: Table, shapes: Mapping[Term, Sequence[int]] | None = None) -> "Values":
        """The case in which `ROWS` and `COLUMNS` have this table."""
        rows, columns, counts = zip(*table.entries(), strict=True)
        sides = {ROWS: Partition.from_keys(rows), COLUMNS: Partition.from_keys(columns)}
        return Values(sides, counts, shapes)

    __getitem__ = Fold.__call__

    def at(self, body: Term, bound: dict[Term, Any]) -> Any:
        """The body of a sum on one member, whose `size`, `row` or `column` is `bound`."""
        outer, self.results = self.results, bound
        try:
            return self[body]
        finally:
            self.results = outer

    @rule(*ARITHMETIC)
    def _arithmetic(self, term: Term) -> Any:
        return ARITHMETIC[term.op](*map(self, term.args))

    @rule(*_OF_BLOCKS)
    def _of_blocks(self, term: Term) -> Any:
        return _OF_BLOCKS[term.op](self.sizes(*term.args))

    @rule("const")
    def _constant(self, term: Term) -> Any:
        return term.args[0]

    @rule("n")
    def _items(self, term: Term) -> int:
        return self._n

    @rule("exit")
    def _exit(self, term: Term) -> Term:
        return term

    @rule("if")
    def _branch(self, term: Term) -> Any:
        condition, then, otherwise = term.args
        return self[then if self[condition] else otherwise]

    @rule("refines", "same")
    def _relation(self, term: Term) -> Any:
        return self(in_pairs(term))

    @rule("same_shape")
    def _same_shape(self, term: Term) -> bool:
        s, t = term.args
        return self.sizes(s) == self.sizes(t)

    @rule("over_blocks")
    def _over_blocks(self, term: Term) -> Any:
        partition, body = term.args
        return self.sizes(partition).sum(lambda size: self.at(body, {SIZE: size}))

    @rule("over_cells")
    def _over_cells(self, term: Term) -> Any:
        s, t, body = term.args
        return sum(
            cells * self.at(body, {SIZE: size, ROW: row, COLUMN: column})
            for (size, row, column), cells in self.kinds(s, t)
        )

    @rule("over_empty")
    def _over_empty(self, term: Term) -> Any:
        s, t, body = term.args
        table = self.table(s, t)
        return sum(
            self.at(body, {ROW: row, COLUMN: column})
            for counts, row in zip(table.counts, table.row_sums, strict=True)
            for count, column in zip(counts, table.column_sums, strict=True)
            if not count
        )

    @rule(*MAXIMA)
    def _maximum(self, term: Term) -> Any:
        s, t, body = term.args
        values = {
            (size, row, column): self.at(body, {SIZE: size, ROW: row, COLUMN: column})
            for (size, row, column), _ in self.kinds(s, t)
        }
        total = 0
        for part, copies in diagonal_parts(self.table(s, t)):
            a, b = part.row_sums, part.column_sums
            cells = [(i, j, values[count, a[i], b[j]]) for i, j, count in part.entries()]
            if term.op == "best_cells":
                best = {i: x for i, _, x in sorted(cells, key=operator.itemgetter(2))}
            else:
                mate = match_rows(cells, len(a), len(b))
                best = {i: x for i, j, x in cells if mate[i] == len(a) + j}
            total += copies * sum(best.values())
        return total

    @rule("overlap")
    def _overlap(self, term: Term) -> int:
        return overlap_by_rank(*map(self.sizes, term.args))

    @rule("mean")
    def _mean(self, term: Term) -> Any:
        if self._n > _MOST_SHUFFLED:
            raise TooLargeError(f"a mean is taken by its definition only to n = {_MOST_SHUFFLED}")
        *sides, body = term.args
        s, t = ([size for size, k in self.sizes(x).bins for _ in range(k)] for x in sides)
        items = [cell for cell, count in enumerate(self._counts) for _ in range(count)]
        known = {
            x: Partition.from_keys([each.labels[cell] for cell in items])
            for x, each in self._partitions.items()
            if not x.parts
        }
        values = []
        for shuffled in set(map(Partition.from_keys, permutations(Partition.from_shape(t).labels))):
            case = copy(self)
            case._partitions = known | {FIXED: Partition.from_shape(s), SHUFFLED: shuffled}
            case._sizes = {x: h for x, h in self._sizes.items() if x.op in ("shape", "bottom")}
            case._counts, case.results = [1] * self._n, {}
            values.append(case(body))
        return ratio(sum(values), len(values))

    @rule("member_count")
    def _member_count(self, term: Term) -> int:
        return len(self._members)

    @rule(*MEMBER_FOLDS)
    def _over_members(self, term: Term) -> Any:
        *words, body = term.args
        kept = {x: value for x, value in self._partitions.items() if not x.parts}
        values = []
        for chosen in combinations(self._members, len(words)):
            inner = copy(self)
            inner.results, inner._sizes = {}, {BOTTOM: self._sizes[BOTTOM]}
            inner._partitions = kept | dict(zip(words, chosen, strict=True))
            values.append(inner(body))
        return min(values) if term.op == "least" else sum(values)

    @rule("call")
    def _call(self, term: Term) -> Any:
        algorithm, *sides = term.args
        return algorithm(self.sizes(*sides) if len(sides) == 1 else self.table(*sides))

    @rule("defined")
    def _defined(self, term: Term) -> bool:
        try:
            self(*term.args)
        except (UndefinedError, ZeroDivisionError):
            return False
        return True

    def partition(self, term: Term) -> Partition:
        """A lattice term other than the bottom, as a partition of the cells."""
        if term not in self._partitions:
            combine = {"meet": operator.and_, "join": operator.or_}[term.op]
            self._partitions[term] = reduce(combine, map(self.partition, term.args))
        return self._partitions[term]

    def kinds(self, s: Term, t: Term) -> Iterable[tuple[tuple[int, int, int], int]]:
        """((count, row sum, column sum), how many cells have them) for two lattice terms."""
        return self.table(s, t).cell_kinds.items()

    def sizes(self, term: Term) -> Histogram:
        """The block sizes of a lattice term."""
        if term not in self._sizes:
            sizes = [0] * len(self.partition(term).sizes)
            for block, count in zip(self.partition(term).labels, self._counts, strict=True):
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
        labels = self.partition(s).label_pairs(self.partition(t))
        for cell, count in zip(labels, self._counts, strict=True):
            cells[cell] += count
        return Table.from_cells(cells)
