"""The tail of a score on a table of any shape, by way of its network."""

import operator
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from itertools import accumulate
from math import comb, lgamma, log, log2, prod
from typing import Any

import numpy as np
from flint import arb, ctx, fmpz
from numpy.typing import NDArray

from exact.errors import TooLargeError
from exact.null.hypergeometric import binomial, quotient
from exact.null.limits import TOO_MANY_TABLES, foresee_digits, steps_of_balls, table_budget
from exact.null.tails.network import (
    STEPS_PER_LAYER,
    Builder,
    Layer,
    Terms,
    for_each_row,
    row_floors,
    tilted,
)
from exact.null.tails.paths import Objects, Paths, Weights
from exact.null.tails.scores import Integers, PlacedCount, Score
from exact.numbers import working_precision
from exact.numbers.precision import doubling
from exact.ranges import distinct
from exact.table.contingency import Table
from exact.table.histogram import Histogram

MAX_ITEMS = 2**19

# Draws from fewer items than this, in all, have fewer than 2^63 outcomes.
_WORD_ROWS = 67
# Past this length GMP multiplies so much faster than Python that its wrapper pays.
_LONG_BITS = 1500
_MULTIPLIED_OUT_BITS = 35_000
_BITS_PER_STEP = 30_000


@dataclass(frozen=True, eq=False)
class _Factors:
    """A product over some cells that is too long to multiply out."""

    score: Score
    cells: tuple[PlacedCount, ...]

    def __mul__(self, other: "_Factors | int") -> "_Factors":
        """The only number that it meets is the empty product."""
        return self if isinstance(other, int) else _Factors(self.score, self.cells + other.cells)

    __rmul__ = __mul__

    def __eq__(self, other: Any) -> bool:
        return not self.score.compare(self.cells, other.cells)

    def __le__(self, other: "_Factors") -> bool:
        return self.score.compare(self.cells, other.cells) <= 0


def _lines(sizes: Histogram) -> tuple[list[int], list[int]]:
    """The sums of a side's rows or columns in the network, and the size of the blocks in each.

    The singletons share the first. To pool them leaves the law of the other cells as it is, and
    each of their items adds the term of a count of 1, wherever it falls.
    """
    sums = [size for size, copies in sizes.bins[::-1] if size > 1 for _ in range(copies)]
    smallest, copies = sizes.bins[-1]
    return ([copies, *sums], [1, *sums]) if smallest == 1 else (sums, sums)


def steps_to_begin(table: Table) -> int:
    """What a network costs however few its paths: for its layers, and to list the terms."""
    height, width = sorted(
        sum(copies if size > 1 else 1 for size, copies in side.bins)
        for side in (table.rows, table.columns)
    )
    return int((height - 1) * (width - 1) * (STEPS_PER_LAYER + 10 * height) + table.n // 4)


class NetworkTail:
    """P(score ≥ observed), or P(score ≤ observed) if not `is_upper`.

    The search is done here, or refused. What is left for later is to add up the weights.
    """

    def __init__(self, table: Table, score: Score, is_upper: bool) -> None:
        if table.n > MAX_ITEMS:
            raise TooLargeError(TOO_MANY_TABLES)
        table_budget().foresee(4 * steps_to_begin(table))
        self._score = score
        self._exact: Callable[[int, int, int], Any] = score.exact
        self._steps_for_length = 0.0
        if score.combine is np.multiply:
            # Each item gives a factor, of at most the count of its cell.
            bits = table.n * log2(min(table.rows.bins[0][0], table.columns.bins[0][0]))
            self._steps_for_length = bits / _BITS_PER_STEP
            if bits > _MULTIPLIED_OUT_BITS:
                self._exact = lambda *cell: _Factors(score, (cell,))
                self._steps_for_length = table.cells.blocks
        # The nodes list the rows, so those are the side with the fewer blocks.
        sides = [_lines(table.rows), _lines(table.columns)]
        first, second = ((len(sums), prod(sums)) for sums, _ in sides)
        self._is_turned = second < first
        if self._is_turned:
            sides.reverse()
        (self._rows, self._row_blocks), (self._columns, self._column_blocks) = sides
        self._observed = table.cell_kinds
        # Each layer has a few lists of factorials, none longer than the largest column.
        self._factorials = 3 * (len(self._rows) - 1) * sum(self._columns)
        self.bits = (lgamma(table.n + 1) - sum(lgamma(r + 1) for r in self._rows)) / log(2)
        """About the length of the fraction's denominator."""

        terms, error = self._rounded(table.n)
        *guesses, last = self._signs(terms)
        for sign in guesses:
            with suppress(TooLargeError):
                self._search(terms, error, sign, is_upper)
                return
        self._search(terms, error, last, is_upper)

    def _kind(self, row: int, column: int) -> tuple[int, int]:
        return (column, row) if self._is_turned else (row, column)

    def _rounded(self, n: int) -> tuple[Terms, int]:
        rows, columns = self._row_blocks, self._column_blocks
        like = [row if self._score.reads_margins or row == 1 else rows[-1] for row in rows]
        kinds = list({self._kind(row, column) for row in like for column in columns})
        down, across = self._rows[0], self._columns[0]
        pooled = down * (rows[0] == 1) + across * (columns[0] == 1)
        lists, error = self._score.rounded(kinds, n, len(rows) * len(columns) + pooled)
        of_kind = dict(zip(kinds, lists, strict=True))

        def terms(row: int, column: int) -> Integers:
            listed = of_kind[self._kind(row, column)]
            if row > 1 and column > 1:
                return listed
            most = min(row if row > 1 else down, column if column > 1 else across)
            multiples: Integers = listed[1] * np.arange(most + 1)
            return multiples

        of_row = {row: [terms(row, column) for column in columns] for row in set(like)}
        return [of_row[row] for row in like], error

    def _observed_cost(self, terms: Terms) -> int:
        row_at, column_at = (
            {size: place for place, size in enumerate(side)}
            for side in (self._row_blocks, self._column_blocks)
        )
        total = 0
        for (count, *kind), copies in self._observed.items():
            row, column = self._kind(*kind)
            total += copies * int(terms[row_at[row]][column_at[column]][count])
        return total

    def _signs(self, terms: Terms) -> list[int]:
        """1 to search the tables below the observed score, and −1 those above. The fewer first."""
        if not self._score.is_convex:
            return [1, -1]
        rows, columns, n = self._rows, self._columns, sum(self._rows)
        even = sum(
            int(terms[i][j][row * column // n])
            for i, row in enumerate(rows)
            for j, column in enumerate(columns)
        )
        # Matching the largest rows with the largest columns gives a score near the greatest.
        lumped, down, across = 0, list(rows), list(columns)
        while down:
            count = min(down[-1], across[-1])
            lumped += int(terms[len(down) - 1][len(across) - 1][count])
            for side in down, across:
                side[-1] -= count
                if not side[-1]:
                    side.pop()
        progress = (self._observed_cost(terms) - even) / max(lumped - even, 1)
        return [1] if progress < 0.4 else [1, -1] if progress < 0.55 else [-1, 1]

    def _search(self, terms: Terms, error: int, sign: int, is_upper: bool) -> None:
        budget, score = table_budget(), self._score
        is_convex = score.is_convex and sign == 1
        if is_convex:
            terms = tilted(terms, self._columns)
        elif sign == -1:
            terms = for_each_row(terms, lambda row: [-costs for costs in row])
        # Two tables whose costs are further apart than their errors are in their true order.
        observed = self._observed_cost(terms)
        low, high = observed - 2 * error, observed + 2 * error
        floors = row_floors(terms, max(self._rows), is_convex, budget)
        builder = Builder(terms, floors, high, 4 * error if is_convex else None, budget)
        self._paths = Paths(builder.network(self._rows, self._columns), low, high, budget)
        # Ties belong to the tail, whether it is the tail that is counted or all else.
        self._counts_tail = is_upper == (sign == -1)
        if not error:
            self._paths.admit(self._counts_tail)
            return
        steps = score.steps_to_combine + self._steps_for_length
        values = self._paths.close_values(self._exact_values, score.combine, steps)
        own = [
            self._of_cell(each, row, column)
            for (count, row, column), copies in self._observed.items()
            for each in ([copies] if 1 in (row, column) else [count] * copies)
        ]
        threshold = score.combine.reduce(np.fromiter(own, object), keepdims=True)
        is_in_tail = (operator.ge if is_upper else operator.le)(values, threshold)
        self._paths.admit(is_in_tail == self._counts_tail)

    def _of_cell(self, count: int, row: int, column: int) -> Any:
        """The exact value of a cell, which among pooled singletons stands for so many of 1."""
        if row > 1 and column > 1:
            return self._exact(count, row, column)
        one = self._exact(1, row, column)
        return count * one if self._score.combine is np.add else one  # log(1) is 0.

    def _exact_values(self, layer: Layer, edges: Integers) -> Objects:
        def of_cell(i: int, j: int, counts: NDArray[np.int32]) -> Objects:
            kind = self._kind(self._row_blocks[i], self._column_blocks[j])
            return _mapped(lambda count: self._of_cell(count, *kind), counts[edges])

        return reduce(self._score.combine, [of_cell(*cell) for cell in layer.cells])

    @property
    def steps(self) -> float:
        """About what `fraction` costs."""
        return float(self._paths.links * (0.15 + 0.15 * (self.bits / 1000) ** 1.5))

    def fraction(self) -> Fraction:
        """The chance, exactly."""
        choose = binomial if self.bits > _LONG_BITS else comb

        def ways(items: NDArray[np.int32], taken: NDArray[np.int32]) -> Objects:
            base, least = int(taken.max()) + 1, int(items.min())
            pairs = (items - least).astype(np.int64) * base + taken
            return _mapped(lambda pair: choose(least + pair // base, pair % base), pairs)

        def of_edges(layer: Layer) -> Weights:
            if sum(int(items.max()) for items, _ in layer.draws) < _WORD_ROWS:
                return reduce(operator.mul, [_pascal()[draw] for draw in layer.draws])
            return reduce(operator.mul, [ways(*draw) for draw in layer.draws])

        # What is counted is the ways to deal each column's items to the rows.
        counted = self._paths.weight(of_edges)
        total = prod(map(binomial, accumulate(self._rows), self._rows), start=fmpz(1))
        return quotient(counted if self._counts_tail else total - counted, total)

    def ball(self) -> arb:
        """The chance, at the working precision."""
        wanted = ctx.prec
        for bits in doubling(wanted + 64):  # A small tail is what is left when nearly 1 cancels.
            with working_precision(bits):
                links = self._paths.links
                foresee_digits(steps_of_balls(3 * links, min(links, self._factorials)))
                total = arb.fac_ui(sum(self._rows)) / prod(map(arb.fac_ui, self._rows))
                share: arb = self._paths.weight(_ways_as_balls) / total
                chance = share if self._counts_tail else 1 - share
            if chance.rel_accuracy_bits() >= wanted:
                break
        return chance


def _ways_as_balls(layer: Layer) -> Objects:
    def inverses(counts: NDArray[np.int32]) -> Objects:
        return _mapped(lambda count: 1 / arb.fac_ui(count), counts)

    ways = [_mapped(arb.fac_ui, n) * inverses(k) * inverses(n - k) for n, k in layer.draws]
    product: Objects = reduce(operator.mul, ways)
    return product


def _mapped(function: Callable[[int], Any], numbers: NDArray[Any]) -> Objects:
    """The function of each natural number, worked out once for each distinct one."""
    values, places = distinct(numbers)
    return np.fromiter(map(function, values.tolist()), object, len(values))[places]


@cache
def _pascal() -> Integers:
    return np.array([[comb(n, k) for k in range(_WORD_ROWS)] for n in range(_WORD_ROWS)], np.int64)
