"""The jackknife of any measure, which is called anew on each table with a unit left out."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from math import inf, nan, sqrt

import numpy as np

from exact.errors import UndefinedError
from exact.table.contingency import Table
from exact.uncertainty.further_item import Places, extreme_effects
from exact.uncertainty.sample import Integers, Replicates, Sample, contrast

MOST_REPLICATES = 200
_DEALS_OF_EIGHTHS = 4
_RARE = 2


def replicates_by_recomputing(
    score: Callable[[Table], float], sample: Sample, *, of_blocks: bool
) -> Replicates:
    """The jackknife of `score`, leaving out items, or with `of_blocks` reference blocks.

    Past `MOST_REPLICATES` cells or blocks, the units are left out in that many random groups. The
    seed is fixed, so the same table gives the same result.
    """
    random, counts = np.random.default_rng(0), sample.counts

    def on(kept: Integers) -> float:
        return float(contrast([score(table) for table in sample.tables(kept)]))

    further = extreme_effects(sample, partial(_effects, score, sample))
    if of_blocks:
        groups = random.permutation(sample.reference[-1] + 1) % MOST_REPLICATES
        of_cell = groups[sample.reference]
        values = [on(counts * (of_cell != group)) for group in range(groups.max() + 1)]
        return Replicates(np.array(values), np.ones(len(values), int), further)
    if len(counts) <= MOST_REPLICATES:
        left_out, copies = iter(np.eye(len(counts), dtype=int)), counts
    else:
        left_out, copies = _dealt(counts, MOST_REPLICATES, random), np.ones(MOST_REPLICATES, int)
    values = [on(counts - group) for group in left_out]
    whole = on(counts)
    # Where the best match is nearly tied, a sample that happens to break the tie overrates it and
    # looks smooth. Eighths stray far enough to meet the tie, so the interval allows for their bias.
    parts = (part for _ in range(_DEALS_OF_EIGHTHS) for part in _dealt(counts, 8, random))
    eighths = np.array([on(part) for part in parts if part.any()])
    centres = whole, 2 * whole - float(eighths.mean())
    # A sample misses about as many rare blocks as it finds, which matters if those it found do.
    sides = sample.reference, *sample.runs
    common = counts * np.all([np.bincount(side, counts)[side] > _RARE for side in sides], axis=0)
    doubt = abs(on(common) - whole) if common.any() else inf
    # Eighths vary 63 times as much as the whole where a score is quadratic, and else 7 times.
    return Replicates(np.array(values), copies, further, centres, doubt, sqrt(eighths.var() / 63))


def _effects(score: Callable[[Table], float], sample: Sample, run: int, at: Places) -> list[float]:
    """How far the run's score moves with one more item, in each place."""

    @cache
    def with_items(items: int, row: int = 0, column: int = 0) -> float:
        labels = np.append(sample.reference, row), np.append(sample.runs[run], column)
        try:
            return score(Table.from_labels(*labels, sample_weight=np.append(sample.counts, items)))
        except UndefinedError:
            return nan

    # A mean over blocks jumps with each new one, however rare. Its second item shows the rest.
    is_new = np.minimum(*at.sizes[:2]) == 0
    return [
        with_items(2, *cell) - with_items(1, *cell) if new else with_items(1, *cell) - with_items(0)
        for new, *cell in zip(is_new, at.rows, at.columns, strict=True)
    ]


def _dealt(counts: Integers, groups: int, random: np.random.Generator) -> Iterator[Integers]:
    """The counts of each group, when each item goes to one at random."""
    for left in range(groups, 0, -1):
        group = random.binomial(counts, 1 / left)
        counts = counts - group
        yield group
