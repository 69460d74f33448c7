"""Every table with given margins and its probability under permutation, like ones merged."""

from collections import defaultdict
from fractions import Fraction
from itertools import chain, repeat
from typing import Any, TypeAlias

from exact.budget import Budget
from exact.null.distributions.shares import Kinds, fewest_shares, shares
from exact.null.distributions.views import CellSizes, Columns, View, WholeTable
from exact.null.hypergeometric import quotient
from exact.null.limits import MAX_FINISHING_STEPS, steps_to_reduce, table_budget
from exact.table.histogram import Histogram

# For each state of the columns and each tally, the number of ways to get there.
Level: TypeAlias = dict[Columns, dict[Any, Any]]

_STEPS_PER_SHARE = 8
_STEPS_PER_TABLE = 60
_BITS_PER_STEP = 400
_SAMPLED_STATES = 5


def weighted_tables(
    rows: Histogram, columns: Histogram, view: View, budget: Budget
) -> list[tuple[Any, Fraction]]:
    """What the view keeps of the tables, each with its probability.

    >>> halves = Histogram.of([2, 2])
    >>> for table, chance in weighted_tables(halves, halves, WholeTable(), Budget(10**6)):
    ...     print(table, chance)
    Table([[2, 0], [0, 2]]) 1/3
    Table([[1, 1], [1, 1]]) 2/3
    """
    transposed = _joined_blocks(columns) < _joined_blocks(rows)
    filled, across = (columns, rows) if transposed else (rows, columns)
    order = _filling_order(filled)
    budget.foresee(_joined_blocks(filled) * _STEPS_PER_SHARE)
    # A way is a choice of items for each row, and a row that takes all the rest has no choice.
    chosen = order[:-1] if sum(size * copies for size, copies in order) == rows.n else order
    bits = sum(size * copies * ((rows.n // size).bit_length() + 1) for size, copies in chosen)
    long_numbers = bits // _BITS_PER_STEP
    budget.foresee(long_numbers**2)

    level: Level = {tuple(((size, ()), copies) for size, copies in across.bins): {view.empty: 1}}
    batches = (zip(repeat(size), range(copies, 0, -1)) for size, copies in order)
    for row, (size, like_rows_left) in enumerate(chain.from_iterable(batches)):
        # The levels of like rows are about as wide as each other, the last few excepted.
        levels = like_rows_left // 4 + 1
        budget.foresee(levels * _forecast(level, size, view, long_numbers, budget))
        level = _next_level(level, row, size, view, long_numbers, budget)

    outcomes = _final_states(level, view)
    listing = rows.blocks + columns.blocks if isinstance(view, WholeTable) else 0
    budget.spend(len(outcomes) * (_STEPS_PER_TABLE + 8 * listing + 8 * long_numbers))
    total = sum(outcomes.values())
    table_budget(MAX_FINISHING_STEPS).spend(len(outcomes) * steps_to_reduce(total.bit_length()))
    return [
        (view.kept(rows.n, state, transposed), quotient(ways, total))
        for state, ways in outcomes.items()
    ]


def cell_histograms(
    rows: Histogram, columns: Histogram, budget: Budget
) -> list[tuple[Histogram, Fraction]]:
    """Each shape of the meet with its probability."""
    return weighted_tables(rows, columns, CellSizes(), budget)


def _joined_blocks(sizes: Histogram) -> int:
    return sum(copies for size, copies in sizes.bins if size > 1)


def _filling_order(rows: Histogram) -> list[tuple[int, int]]:
    """The rows to fill, with their copies. The end comes free, and so gets the most items.

    It is either the singletons, which need no filling, or one largest row.
    """
    (largest, copies), (smallest, last_copies) = rows.bins[0], rows.bins[-1]
    if smallest == 1 and last_copies >= largest:
        return list(rows.bins[:-1])
    return [(largest, copies - 1), *rows.bins[1:], (largest, 1)]


def _kinds(columns: Columns) -> Kinds:
    return [(left, copies) for (left, _), copies in columns]


def _steps_per_share(columns: Columns, tallies: int, view: View, long_numbers: int) -> int:
    fixed = _STEPS_PER_SHARE + view.steps_per_kind * len(columns) + 4 * long_numbers
    return fixed + tallies * (1 + long_numbers // 4)


def _forecast(level: Level, size: int, view: View, long_numbers: int, budget: Budget) -> int:
    """About how many steps the next row takes, judged by a few of the states."""
    sample = list(level)[:: len(level) // _SAMPLED_STATES + 1]
    steps = sum(
        fewest_shares(size, _kinds(columns), budget.left)
        * _steps_per_share(columns, len(level[columns]), view, long_numbers)
        for columns in sample
    )
    return steps * len(level) // len(sample)


def _next_level(
    level: Level, row: int, size: int, view: View, long_numbers: int, budget: Budget
) -> Level:
    following: Level = defaultdict(lambda: defaultdict(int))
    combine = view.combine
    for columns, tallies in level.items():
        steps = _steps_per_share(columns, len(tallies), view, long_numbers)
        for share, choices in shares(size, _kinds(columns)):
            budget.spend(steps)
            reached, added = following[view.after(columns, share, row)], view.tally(share)
            for tally, ways in tallies.items():
                reached[combine(tally, added)] += ways * choices
    return following


def _final_states(level: Level, view: View) -> dict[tuple[Columns, Any], Any]:
    outcomes: dict[tuple[Columns, Any], Any] = defaultdict(int)
    for columns, tallies in level.items():
        for tally, ways in tallies.items():
            outcomes[columns if isinstance(view, WholeTable) else (), tally] += ways
    return outcomes
