"""A combination of sparse vectors that is 0. HiGHS says which to use, and rationals say how."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from typing import Any, NamedTuple

from flint import fmpq_mat

from exact.budget import Budget
from exact.numbers.fraction import Rational, from_flint, to_flint
from exact.numbers.highs import Proposal, SparseColumns

_NEGLIGIBLE = 1e-11


class Column(NamedTuple):
    """A vector that may be used."""

    entries: Mapping[Any, Rational]
    is_free: bool = False
    """Whether its multiplier may be negative."""
    is_wanted: bool = False
    """Whether it is one of those of which at least one must be used."""
    cost: float = 1


def cancelling(columns: Sequence[Column], budget: Budget) -> dict[int, Fraction] | None:
    """The non-zero multipliers, by place, of a cheap combination that is 0; or None.

    >>> columns = [Column({"x": -2}, is_wanted=True), Column({"x": 3}), Column({"y": 1})]
    >>> cancelling(columns, Budget(10_000))
    {0: Fraction(1, 1), 1: Fraction(2, 3)}
    """
    usable = _usable(columns, budget)
    support = [usable[j] for j in _support([columns[j] for j in usable], budget)] if usable else []
    if not support:
        return None
    rows = {key: None for j in support for key in columns[j].entries}
    places = {key: place for place, key in enumerate(rows)}
    budget.spend((len(rows) + 1) * len(support))
    matrix = fmpq_mat(len(rows) + 1, len(support) + 1)
    matrix[len(rows), len(support)] = 1
    for place, j in enumerate(support):
        matrix[len(rows), place] = int(columns[j].is_wanted)
        for key, entry in columns[j].entries.items():
            matrix[places[key], place] = to_flint(entry)
    reduced, rank = matrix.rref()
    found = {}
    place = 0
    for row in range(rank):
        while not reduced[row, place]:  # Each row's first entry is right of the one before.
            place += 1
        if place == len(support):
            return None
        if multiplier := reduced[row, len(support)]:
            found[support[place]] = from_flint(multiplier)
    return found if all(x > 0 or columns[j].is_free for j, x in found.items()) else None


def _usable(columns: Sequence[Column], budget: Budget) -> list[int]:
    """The columns that have no entry which nothing could cancel; none, unless one is wanted."""
    budget.spend(50 + sum(len(x.entries) for x in columns) // 2)
    ups: list[list[Hashable]] = [[] for _ in columns]
    downs: list[list[Hashable]] = [[] for _ in columns]
    for x, up_keys, down_keys in zip(columns, ups, downs, strict=True):
        if x.is_free:
            up_keys += x.entries
            down_keys += x.entries
        else:
            for key, c in x.entries.items():
                (up_keys if c.numerator > 0 else down_keys).append(key)
    left = list(range(len(columns)))
    while any(columns[j].is_wanted for j in left):
        up, down = (set().union(*[keys[j] for j in left]) for keys in (ups, downs))
        lone = up ^ down
        if any(columns[j].is_free for j in left):
            counts = Counter(chain.from_iterable([columns[j].entries for j in left]))
            lone.update([key for key, count in counts.items() if count == 1])
        if not lone:
            return left
        left = [j for j in left if lone.isdisjoint(columns[j].entries)]
    return []


def _support(columns: Sequence[Column], budget: Budget) -> list[int]:
    # A free column comes twice, once negated, so that its size can have a cost.
    signed = [(j, 1) for j in range(len(columns))]
    signed += [(j, -1) for j, column in enumerate(columns) if column.is_free]
    rows: dict[Hashable, int] = {}
    places: list[int] = []
    values: list[float] = []
    starts = []
    for j, sign in signed:
        entries, _, is_wanted, _ = columns[j]
        largest = sign * max(max(entries.values(), default=1), -min(entries.values(), default=1))
        starts.append(len(places))
        places += [rows.setdefault(key, len(rows) + 1) for key in entries]
        top, bottom = largest.numerator, largest.denominator
        values += [x.numerator * bottom / (x.denominator * top) for x in entries.values()]
        if is_wanted:  # Row 0 has the wanted multipliers add up to 1.
            places.append(0)
            values.append(1.0)
    budget.spend(600 + 3 * len(values))
    costs, totals = [columns[j].cost for j, _ in signed], [1.0] + [0.0] * len(rows)
    per_iteration = 10 + len(values) // 200 + len(rows) // 8
    most = min(budget.left // per_iteration + 1, 10**6)
    matrix = SparseColumns(starts, places, values)
    found = Proposal(costs, matrix, totals, totals, simplex_iteration_limit=most)
    budget.spend(per_iteration * found.iterations)
    if not found.is_optimal:
        return []
    used = zip(signed, found.x, strict=True)
    return sorted({j for (j, _), x in used if x > _NEGLIGIBLE})
