"""The tail of a score as a number: a fraction, or a symbol if that is too long to write out."""

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias

from flint import arb

from exact.budget import Budget
from exact.errors import TooLargeError, UndecidedError, UndefinedError
from exact.null.distributions.tables import cell_histograms
from exact.null.limits import table_budget
from exact.null.moments.symbols import NullSymbol
from exact.null.tails.any_table import NetworkTail, steps_to_begin
from exact.null.tails.scores import Score
from exact.null.tails.two_by_two import TwoByTwoTail
from exact.numbers import Real
from exact.numbers.fraction import Ratio
from exact.table.contingency import Table

Tail: TypeAlias = NetworkTail | TwoByTwoTail

# Python prints no whole number of more than 4,300 digits.
MAX_FRACTION_BITS = 14_000

_MAX_FRACTION_STEPS = 5_000_000
_MAX_EXPANDED_BITS = 2**15
_WORTH_AVOIDING_STEPS = 20_000
# A network this short, with no giant block, reaches all that an enumeration does.
_SHORT_NETWORK_STEPS = 60_000
_BESIDE_A_GIANT = 100


def tail_chance(table: Table, score: Score, is_upper: bool) -> Fraction | Real | None:
    """P(score ≥ observed) under permutation, or P(score ≤ observed).

    None leaves the question to an enumeration, which can reach further with many like blocks.
    """
    n, sides = table.n, (table.rows, table.columns)
    if any(side.blocks in (1, n) for side in sides):
        return Ratio(1)
    cells = table.rows.blocks * table.columns.blocks
    if cells > 4 and not score.reads_margins and steps_to_begin(table) > _WORTH_AVOIDING_STEPS:
        with suppress(TooLargeError):  # Singletons or a giant block can leave only a few tables.
            return by_enumeration(table, score, is_upper, table_budget(_WORTH_AVOIDING_STEPS))
    try:
        tail = _tail(table, score, is_upper)
    except TooLargeError:
        has_giant = any(n - side.bins[0][0] <= _BESIDE_A_GIANT for side in sides)
        is_short = cells == 4 or steps_to_begin(table) <= _SHORT_NETWORK_STEPS
        if score.is_convex and is_short and not (has_giant and n > 1000):
            raise
        return None
    except (UndecidedError, UndefinedError, ZeroDivisionError):
        # The bounds try counts that no table has, on which a term may have no value.
        return None
    if tail.bits <= MAX_FRACTION_BITS and tail.steps <= _MAX_FRACTION_STEPS:
        return tail.fraction()
    return Real.deferred(TailChance(table, score, is_upper, tail))


def by_enumeration(table: Table, score: Score, is_upper: bool, budget: Budget) -> Fraction:
    """The same chance from every histogram of the cells, for a score that reads no margins."""
    own = Counter({(size, 0, 0): copies for size, copies in table.cells.bins})
    total: Fraction = Ratio(0)
    for cells, chance in cell_histograms(table.rows, table.columns, budget):
        other = Counter({(size, 0, 0): copies for size, copies in cells.bins})
        order = score.compare([*(other - own).elements()], [*(own - other).elements()])
        if order >= 0 if is_upper else order <= 0:
            total += chance
    return total


def _tail(table: Table, score: Score, is_upper: bool) -> Tail:
    is_two_by_two = table.rows.blocks == table.columns.blocks == 2
    kind = TwoByTwoTail if is_two_by_two and score.is_convex else NetworkTail
    return kind(table, score, is_upper)


class TailChance(NullSymbol):
    """A p-value held unevaluated."""

    def __init__(
        self, table: Table, score: Score, is_upper: bool, tail: Tail | None = None
    ) -> None:
        self._question = table, score, is_upper
        self._tail = tail or _tail(table, score, is_upper)

    @property
    def key(self) -> Hashable:
        table, score, is_upper = self._question
        if score.is_convex and not score.reads_margins:  # These are symmetric in the two sides.
            return frozenset([table.rows, table.columns]), table.cells, score, is_upper
        return table.rows, table.columns, frozenset(table.cell_kinds.items()), score, is_upper

    def ball(self) -> arb:
        return self._tail.ball()

    def expand(self) -> Real | None:
        if self._tail.bits <= _MAX_EXPANDED_BITS and self._tail.steps <= _MAX_FRACTION_STEPS:
            with suppress(TooLargeError):
                return Real(self._tail.fraction())
        return None

    def __reduce__(self) -> tuple[object, ...]:
        return TailChance, self._question

    def __str__(self) -> str:
        table, score, is_upper = self._question
        counts = [list(row) for row in table.counts]
        return f"P({score} {'≥' if is_upper else '≤'} that of {counts})"
