"""The jackknife of a measure of pairs or of entropies, for all units at once.

Such a measure reads a few sums over blocks and cells, and leaving a unit out changes only that
unit's terms. So the measure's expression is evaluated once, on arrays with an entry for each unit.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from math import hypot, sqrt
from typing import Any, TypeAlias

import numpy as np

from exact.expression.nodes import COLUMNS, ROWS
from exact.measures.registry import Measure
from exact.null.adjusted_measures import adjusted_mutual_information
from exact.null.formulas.detail import CELLS, ENTROPIES, PAIR_COUNTS, Moment
from exact.null.formulas.measure_terms import on_any_table
from exact.null.moments.expected_mi import expected_mi
from exact.null.moments.pair_moments import permutation_pair_variance
from exact.table.contingency import Table
from exact.table.histogram import Histogram
from exact.terms import Fold, N, Term, rule, walk
from exact.uncertainty.chance_without_block import expected_mi_without_each_row
from exact.uncertainty.further_item import Places, extreme_effects
from exact.uncertainty.sample import Floats, Integers, Replicates, Sample, contrast

Leaves: TypeAlias = dict[Term, Any]

_CHANCE = Term("call", Moment(expected_mi), ROWS, COLUMNS)
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": lambda first, *others: sum(others, first),
    "mul": np.multiply,
    "div": np.divide,
    "pow": np.power,
    "min": np.minimum,
    "max": np.maximum,
    "log": np.log,
    "exp": np.exp,
    "acos": lambda x: np.arccos(np.clip(x, -1, 1)),
    "lt": np.less,
    "le": np.less_equal,
    "eq": np.equal,
    "if": np.where,
    "true": lambda: True,
    "false": lambda: False,
}
_OF_ROWS, _OF_COLUMNS, _OF_CELLS = range(3)
"""The order of `PAIR_COUNTS` and `ENTROPIES`."""
_ROUNDING = 2e-15
# Where no pair is shared, a 95% interval should still allow for three.
_LEAST_PAIR_VARIANCE = 2.5


class _Doubles(Fold[Any]):
    """An expression in doubles, with NaN where it has no value."""

    @rule(*_OPERATIONS)
    def _operation(self, term: Term) -> Any:
        return _OPERATIONS[term.op](*map(self, term.args))

    @rule("const", "exit")
    def _end(self, term: Term) -> float:
        return float(term.args[0]) if term.op == "const" else np.nan


def formula_in_sums(measure: Measure[Any], options: Mapping[str, Any]) -> Term | None:
    """The measure's expression, if that reads nothing but N, pairs and entropies.

    >>> from exact import purity, rand
    >>> formula_in_sums(rand, {}) is None, formula_in_sums(purity, {}) is None
    (False, True)
    """
    tree = on_any_table(measure, options, conventions=False)
    if not isinstance(tree, Term):
        return None
    known = {N, ROWS, COLUMNS, CELLS, *PAIR_COUNTS, *ENTROPIES}
    if measure is adjusted_mutual_information:
        known.add(_CHANCE)
    return tree if all(part.op in _Doubles.rules for part in _parts(tree) - known) else None


@lru_cache(maxsize=256)
def _parts(tree: Term) -> frozenset[Term]:
    return frozenset(walk(tree))


def reads_entropies(tree: Term) -> bool:
    """Whether an expression has an entropy in it."""
    return not _parts(tree).isdisjoint(ENTROPIES)


def _evaluated(tree: Term, leaves: Leaves) -> Any:
    with np.errstate(all="ignore"):
        return _Doubles(leaves)(tree)


def _pairs(sizes: Any) -> Any:
    return sizes * (sizes - 1) / 2


def _k_log_k(sizes: Any) -> Any:
    return sizes * np.log(np.maximum(sizes, 1))


_SUMS = {
    leaf: (term, side)
    for leaves, term in ((PAIR_COUNTS, _pairs), (ENTROPIES, _k_log_k))
    for side, leaf in enumerate(leaves)
}
"""For each leaf, the term that it adds up, and over what."""


def _from_total(leaf: Term, total: Any, n: Any) -> Any:
    if leaf in PAIR_COUNTS:
        return total
    entropy = np.log(n) - total / n
    return np.where(entropy < 10 * _ROUNDING, 0.0, entropy)


class _Run:
    """One run's table, with its leaves in full and without each unit."""

    def __init__(self, tree: Term, sample: Sample, run: Integers, table: Table, of_blocks: bool):
        self.tree, self.table, self._of_blocks = tree, table, of_blocks
        self._rows, self._columns, counts = table.arrays
        self._sizes = [np.asarray(each, float) for each in (*table.sparse[3:], counts)]
        n, lost = float(table.n), self._sizes[_OF_ROWS] if of_blocks else 1.0
        self.whole: Leaves = {N: n, _CHANCE: 0.0}
        # In a population there is no chance term, so there AMI is NMI.
        without: Leaves = {N: n - lost, _CHANCE: 0.0}
        used = _parts(tree)
        self._totals: dict[Term, float] = {}
        for leaf in used & _SUMS.keys():
            self._totals[leaf], rest = self._sums(*_SUMS[leaf])
            self.whole[leaf] = _from_total(leaf, self._totals[leaf], n)
            without[leaf] = _from_total(leaf, rest, without[N])
        if of_blocks and _CHANCE in used:
            without[_CHANCE] = expected_mi_without_each_row(table)
        self.value = float(_evaluated(tree, self.whole))
        units = self._sizes[_OF_ROWS if of_blocks else _OF_CELLS]
        values = np.broadcast_to(_evaluated(tree, without), len(units))
        if of_blocks:
            values = values[units > 0]
        elif len(sample.runs) > 1:
            # The sample's cells are finer than this table's, whose blocks are in the same order.
            width = len(self._sizes[_OF_COLUMNS])
            keys = sample.reference * width + np.unique(run, return_inverse=True)[1]
            values = values[np.searchsorted(self._rows * width + self._columns, keys)]
        self.values: Floats = values

    def _sums(self, term: Callable[[Any], Any], side: int) -> tuple[float, Floats]:
        """Σ term(size) over the rows, the columns or the cells: in full, and without each unit."""
        sizes, counts = self._sizes[side], self._sizes[_OF_CELLS]
        terms = term(sizes)
        lines = (self._rows, self._columns, slice(None))[side]
        if not self._of_blocks:
            lost = (terms - term(sizes - 1))[lines]
        elif side == _OF_ROWS:
            lost = terms
        else:
            by_cell = terms[lines] - term(sizes[lines] - counts)
            lost = np.bincount(self._rows, by_cell, len(self._sizes[_OF_ROWS]))
        return terms.sum(), terms.sum() - lost

    def effect(self, leaf: Term, change: float) -> float:
        """How far the measure moves if a leaf changes by this much."""
        if leaf not in self.whole or not change:
            return 0.0
        moved = _evaluated(self.tree, self.whole | {leaf: self.whole[leaf] + change})
        return float(moved) - self.value

    def effects_of_an_item(self, places: Places) -> Any:
        """How far the measure moves with one more item, in each of these places."""
        leaves = self.whole | {N: self.whole[N] + 1}
        for leaf, total in self._totals.items():
            term, side = _SUMS[leaf]
            gained = term(places.sizes[side] + 1) - term(places.sizes[side])
            leaves[leaf] = _from_total(leaf, total + gained, leaves[N])
        return np.broadcast_to(_evaluated(self.tree, leaves) - self.value, len(places.rows))

    def unseen_entropies(self) -> tuple[Floats, float]:
        """The effect of what the jackknife cannot correct in the three entropies.

        First that of each, if rare blocks are equally rare; then that of all, if the tail is long.
        """
        table = self.table
        sides = table.rows, table.columns, table.cells
        singletons, means = np.array([_singletons_and_their_mean(side) for side in sides]).T
        # Under a power law the mean has a gamma law, over which `_unseen` averages to about this.
        long_tailed = 1 / (means * (1 + means))
        if singletons[_OF_CELLS]:
            # Doubles on the diagonal can hide stray items that might have been in any empty cell.
            room = (
                table.rows.blocks * table.columns.blocks
                - table.cells.blocks
                + singletons[_OF_CELLS]
            )
            long_tailed[_OF_CELLS] = max(
                long_tailed[_OF_CELLS], _unseen(singletons[_OF_CELLS] / room)
            )
        even, long = (
            [self.effect(*each) for each in zip(ENTROPIES, singletons * x / table.n, strict=True)]
            for x in (_unseen(means), long_tailed)
        )
        return np.array(even), sum(long)

    def error_under_independence(self) -> float:
        """Near independence a score is quadratic, and its slope says nothing of its error."""
        table, pairs = self.table, 0.0
        if PAIR_COUNTS[_OF_CELLS] in self.whole:
            variance = permutation_pair_variance(table.rows, table.columns)
            pairs = self.effect(
                PAIR_COUNTS[_OF_CELLS], -sqrt(float(variance) + _LEAST_PAIR_VARIANCE)
            )
        freedom = min((table.rows.blocks - 1) * (table.columns.blocks - 1), table.cells.blocks)
        return hypot(pairs, self.effect(ENTROPIES[_OF_CELLS], sqrt(freedom / 2) / table.n))


def _singletons_and_their_mean(sizes: Histogram) -> tuple[int, float]:
    """How many blocks have one item, and Good's estimate of their mean size in other samples."""
    copies = dict(sizes.bins)
    return copies.get(1, 0), (2 * copies.get(2, 0) + 2) / copies.get(1, 1)


def _unseen(mean: Any) -> Any:
    """About N times the bias that the jackknife leaves for a singleton of this Poisson mean."""
    return np.log1p(1 / (2 * mean) ** 2) / 2


def replicates_by_sums(
    tree: Term, sample: Sample, tables: list[Table], *, of_blocks: bool, corrects: bool
) -> Replicates:
    """The jackknife of an expression from `formula_in_sums`, on a sample and its runs' `tables`.

    It leaves out items, or with `of_blocks` reference blocks. `corrects` says that the measure
    has a population value, toward which its entropies' bias is to be corrected.
    """
    runs = [_Run(tree, sample, *each, of_blocks) for each in zip(sample.runs, tables, strict=True)]
    values, value = contrast([run.values for run in runs]), contrast([run.value for run in runs])
    further = extreme_effects(sample, lambda run, places: runs[run].effects_of_an_item(places))
    if of_blocks:
        return Replicates(values, np.ones(len(values), int), further)
    n = tables[0].n
    least_error = hypot(*(run.error_under_independence() for run in runs))
    bias = (n - 1) * float((values - value).dot(sample.counts)) / n
    rounding = n * _ROUNDING * max(1, abs(value))
    if not corrects:
        twice = 0.0 if reads_entropies(tree) else _variance_from_single_pairs(runs, sample)
        doubt = abs(bias) + rounding
        return Replicates(values, sample.counts, further, (), doubt, least_error, twice)
    effects, tails = map(np.array, zip(*(run.unseen_entropies() for run in runs), strict=True))
    # These estimates are rough, so those of two runs are trusted to cancel by half at most.
    unseen = abs(contrast(list(effects))) + abs(effects).min(axis=0) * (len(runs) - 1) / 2
    # No sample shows how long the tail is, so the interval reaches from no tail to a long one.
    shifts = [0, *(contrast(list(tails * trust)) for trust in (1 + np.eye(len(runs))) / 2)]
    centres = tuple(value - bias + shift for shift in shifts)
    return Replicates(values, sample.counts, further, centres, unseen.sum() + rounding, least_error)


def _variance_from_single_pairs(runs: list[_Run], sample: Sample) -> float:
    """What the jackknife counts twice, since a pair goes with either of its items.

    To first order the score is a sum over the pairs, and this is the sum of the squares of its
    terms about their mean. It is negligible if blocks are large, and up to half if they are small.
    """
    slopes: defaultdict[frozenset[int], float] = defaultdict(float)
    for number, (run, sign) in enumerate(zip(runs, (1, -1), strict=False), 1):
        for leaf, sides in zip(PAIR_COUNTS, ({0}, {number}, {0, number}), strict=True):
            step = -1e-6 * (run.whole.get(leaf, 0) or -1)
            slopes[frozenset(sides)] += sign * run.effect(leaf, step) / step

    @cache
    def joined(sides: frozenset[int]) -> float:
        """The number of pairs that all these partitions join."""
        if len(sides) > len(runs):
            return float(_pairs(sample.counts.astype(float)).sum())
        labels = [(sample.reference, *sample.runs)[side] for side in sides]
        if len(labels) == 2:
            labels = [
                np.unique(labels[0] * (labels[1].max() + 1) + labels[1], return_inverse=True)[1]
            ]
        return float(_pairs(np.bincount(labels[0], sample.counts)).sum())

    squares = sum(x * y * joined(s | t) for s, x in slopes.items() for t, y in slopes.items())
    total = sum(slope * joined(sides) for sides, slope in slopes.items())
    return float(squares - total**2 / _pairs(runs[0].whole[N]))
