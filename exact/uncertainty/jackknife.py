"""Confidence intervals for a score, and for the difference of two, by the jackknife.

The jackknife gives the score's variance and skewness. It cannot see an empty cell, so for each end
a third of an item is added where it moves the score furthest that way: in any cell of the extreme
rows and columns, or in a new class if some class has under ten items or is the only one. The end is
then the quantile of a gamma law with those moments. For a count of errors that is nearly Garwood's
interval, and where none was seen it allows for three.

The interval is stretched by what bias there may be. For entropies that is the jackknife's estimate,
and what a power law of rare blocks would hide. Measures of pairs shed the variance that the
jackknife counts for both items of a pair. Any other measure is computed again without each cell's
item or each block, in at most 200 seeded groups; its bias is that on random eighths of the items,
which meet a tie for the best match that the sample happens to break.

Unequal blocks count as (Σw)²/Σw², where w is the size, or its square for a measure of pairs.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf, sqrt
from numbers import Real as RealNumber
from typing import Any

import numpy as np

from exact.errors import UndefinedError
from exact.measures.registry import MEASURES, Measure, table_of
from exact.measures.units import NATS, in_base
from exact.names import look_up
from exact.null.adjusted_measures import adjusted_mutual_information
from exact.table.contingency import Table
from exact.uncertainty.by_recomputing import replicates_by_recomputing
from exact.uncertainty.by_sums import formula_in_sums, reads_entropies, replicates_by_sums
from exact.uncertainty.sample import Replicates, Sample, contrast

__all__ = ["Interval", "confidence_interval", "difference_interval"]

FEWEST_ITEMS = 30
FEWEST_BLOCKS = 15
# A bias of this many standard errors takes a 95% interval down to 93%.
_HARMLESS_BIAS = 0.4
# The weight of the further item. Where no error was seen, a 95% interval then allows for three.
_FURTHER = 1 / 3
POPULATIONS = {
    "items": "the score on the whole population from which the items were drawn independently",
    "blocks": "the mean score on data sets of as many reference blocks, drawn independently",
}


@dataclass(frozen=True)
class Interval:
    """An estimate in floating point: the score on the data at hand, and bounds on `population`.

    Attributes:
        value: The score on the data at hand.
        low, high: The ends of the interval.
        standard_error: The jackknife's estimate of it.
        level: The share of data sets on which an interval is meant to cover.
        leave_out: What was drawn at random: "items", or whole "blocks" of the reference.

    >>> print(Interval(0.5, 0.41, 0.58, standard_error=0.04, level=0.95, leave_out="items"))
    0.500, 95% interval 0.410 to 0.580 (jackknife estimate over items)
    """

    value: float
    low: float
    high: float
    standard_error: float
    level: float
    leave_out: str

    @property
    def population(self) -> str:
        """What the interval is for."""
        return POPULATIONS[self.leave_out]

    @property
    def decimals(self) -> int:
        """Enough decimal places for two or three digits of the width."""
        return max(0, int(2.9 - np.log10(self.high - self.low))) if self.low < self.high else 3

    def __str__(self) -> str:
        value, low, high = (f"{x:z.{self.decimals}f}" for x in (self.value, self.low, self.high))
        origin = f"jackknife estimate over {self.leave_out}"
        return f"{value}, {100 * self.level:g}% interval {low} to {high} ({origin})"


def confidence_interval(
    measure: Measure[Any] | str,
    a: Any,
    b: Any = None,
    *,
    level: float = 0.95,
    leave_out: str = "items",
    noise: Any = None,
    ignore: Any = None,
    sample_weight: Any = None,
    **options: Any,
) -> Interval:
    """An interval for a `measure`, or its name, on the reference `a` and `b`, or on one Table.

    `level` is the share of data sets on which it is meant to cover. `leave_out` says what was
    drawn at random, and so what is covered:

    - "items": the score on the whole population from which the items came, one by one.
    - "blocks": the mean score on data sets of as many whole blocks of the reference.

    The labels are taken as given, so the randomness of a clustering algorithm is no part of it.
    Where an interval would not cover, UndefinedError says why. `noise`, `ignore` and
    `sample_weight` are as in `Table.from_labels`, and other `options` go to the measure.

    >>> print(confidence_interval("ari", Table([[80, 20], [15, 85]])))
    0.420, 95% interval 0.26... to 0.54... (jackknife estimate over items)
    """
    jackknife = Jackknife.of(measure, level, leave_out, options)
    table = table_of(a, b, noise, ignore=ignore, sample_weight=sample_weight)
    return jackknife.of_table(
        table._require_counts("an interval"), jackknife.measure(table, **options)
    )


def difference_interval(
    measure: Measure[Any] | str,
    reference: Any,
    a: Any,
    b: Any,
    *,
    level: float = 0.95,
    leave_out: str = "items",
    noise: Any = None,
    ignore: Any = None,
    **options: Any,
) -> Interval:
    """An interval for measure(reference, a) − measure(reference, b), on the same items.

    Each item or block is left out of both runs at once, so what they share cancels. One run given
    twice has the difference 0, but two that agree here may differ on other items.
    `confidence_interval` says what is covered.

    Args:
        measure: A measure, or its name.
        reference: The clustering that both runs are scored against.
        a, b: The two runs.
        level: The share of data sets on which an interval is meant to cover.
        leave_out: What was drawn at random: "items", or whole "blocks" of the reference.
        noise: A label, or several, whose items are each a block of their own.
        ignore: A label, or several, of the reference whose items are left out.
        **options: Keywords of the measure, such as `norm` and `base`.

    >>> truth = [i % 2 for i in range(200)]
    >>> a, b = ([label ^ (i < wrong) for i, label in enumerate(truth)] for wrong in (20, 30))
    >>> difference_interval("ari", truth, a, b).low > 0
    True
    """
    jackknife = Jackknife.of(measure, level, leave_out, options)
    sample = Sample.of_two_runs(reference, a, b, noise, ignore)
    if a is b:
        return Interval(0.0, 0.0, 0.0, 0.0, jackknife.level, leave_out)
    return jackknife.of_two_runs(sample)


@dataclass(frozen=True)
class Jackknife:
    """A measure with its options, and the kind of interval that is wanted."""

    measure: Measure[Any]
    level: float
    leave_out: str
    options: Mapping[str, Any]

    @staticmethod
    def of(measure: Any, level: float, leave_out: str, options: Mapping[str, Any]) -> "Jackknife":
        """The jackknife, once its settings have been checked."""
        if isinstance(measure, str):
            measure = look_up("measure", measure, MEASURES)
        if not isinstance(measure, Measure):
            raise TypeError(f"pass a measure first, such as exact.adjusted_rand, not {measure!r}")
        if not isinstance(level, RealNumber) or not 0 < float(level) < 1:
            raise ValueError(f"level is a share between 0 and 1, such as 0.95, not {level!r}")
        if "undefined" in options:
            raise TypeError("an interval takes no undefined=; catch UndefinedError instead")
        look_up("leave_out", leave_out, POPULATIONS)
        return Jackknife(measure, float(level), leave_out, options)

    def of_table(self, table: Table, value: Any) -> Interval:
        """The interval for the score on this table, which has this `value`."""
        return self._interval(Sample.of_table(table), [table], float(value), *self._range)

    def of_two_runs(self, sample: Sample, values: Sequence[Any] = ()) -> Interval:
        """The interval for the first run's score less the second's. The `values` may be known."""
        tables = list(sample.tables(sample.counts))
        value = contrast([float(score) for score in values or map(self._score, tables)])
        low, high = self._range
        return self._interval(sample, tables, value, low - high, high - low)

    def _score(self, table: Table) -> float:
        return float(self.measure(table, **self.options))

    @property
    def _range(self) -> tuple[float, float]:
        low, high = self.measure.range
        scale = float(in_base(1, self.options.get("base"), scales=self.measure.unit == NATS))
        ends = -inf if low is None else float(low), inf if high is None else float(high)
        return min(end * scale for end in ends), max(end * scale for end in ends)

    def _interval(
        self, sample: Sample, tables: list[Table], value: float, least: float, most: float
    ) -> Interval:
        from scipy.special import stdtrit

        replicates, units = self._replicates(sample, tables)
        values, copies, effects, centres, doubt, least_error, counted_twice = replicates
        if not np.isfinite(values).all():
            if most - least == inf:
                raise _refusal(f"it is undefined once one of the {self.leave_out} is left out")
            # The score hangs on one unit. No standard error exceeds half the range.
            return Interval(value, least, most, (most - least) / 2, self.level, self.leave_out)
        count = int(copies.sum())
        influence = values.dot(copies) / count - values
        variance = float(copies.dot(influence**2)) * (count - 1) / count
        error = max(sqrt(variance - min(counted_twice, variance / 2)), least_error)
        if all(table.is_diagonal for table in tables):
            # Nothing shows what an error is like, so it may take a whole unit.
            effects = tuple(effect * tables[0].n / units for effect in effects)
        if max(error, *map(abs, effects)) <= 1e-15 * sqrt(count) * max(1, abs(value)):
            raise _refusal(f"leaving out any one of the {self.leave_out} gives the same score")
        quantile = float(stdtrit(min(units, count) - 1, (1 + self.level) / 2))
        third_moment = float(copies.dot(influence**3)) * min(1, error / sqrt(variance or 1)) ** 3
        down = _reach(-quantile, error**2, third_moment, min(effects))
        up = _reach(quantile, error**2, third_moment, max(effects))
        if not doubt <= (up - down) / 2:
            raise _refusal(
                "small blocks, such as noise makes, may bias it by more than its error; "
                f"{self._remedy(tables[0])}"
            )
        stretch = max(0, doubt - _HARMLESS_BIAS * error)
        low = max(min(min(centres, default=value) + down - stretch, value), least)
        high = min(max(max(centres, default=value) + up + stretch, value), most)
        return Interval(value, float(low), float(high), error, self.level, self.leave_out)

    def _remedy(self, table: Table) -> str:
        if _like_blocks(table, power=2) >= FEWEST_BLOCKS:
            return "if whole blocks were drawn, pass leave_out='blocks' (--leave-out blocks)"
        return "ARI has no such bias"

    def _replicates(self, sample: Sample, tables: list[Table]) -> tuple[Replicates, float]:
        """The replicates, and how many equal units they are worth."""
        measure, of_blocks = self.measure, self.leave_out == "blocks"
        tree = formula_in_sums(measure, self.options)
        of_entropies = tree is not None and reads_entropies(tree)
        units = self._units(tables[0], by_pairs=tree is not None and not of_entropies)
        has_limit = measure.by_shares is True or measure is adjusted_mutual_information
        if not (of_blocks or has_limit) and self._scales_with_items():
            raise _refusal(
                "it grows or shrinks with the number of items, so a population has no such score"
            )
        if tree is None:
            try:
                return replicates_by_recomputing(self._score, sample, of_blocks=of_blocks), units
            except UndefinedError as error:
                raise _refusal(f"with some {self.leave_out} left out, {error}") from None
        corrects = of_entropies and has_limit
        found = replicates_by_sums(tree, sample, tables, of_blocks=of_blocks, corrects=corrects)
        return found, units

    def _scales_with_items(self) -> bool:
        """Whether 16 times the items, in the same shares, double or halve the score."""
        shares = np.array([[80, 20], [30, 70]])
        try:
            low, high = sorted(abs(self._score(Table(shares * times))) for times in (1, 16))
        except UndefinedError:
            return False
        return high > 2 * low

    def _units(self, table: Table, by_pairs: bool) -> float:
        if self.leave_out == "items":
            if table.n < FEWEST_ITEMS:
                raise _refusal(f"it takes {FEWEST_ITEMS} items, and there are {table.n}")
            return float(table.n)
        units = _like_blocks(table, power=2 if by_pairs else 1)
        if units < FEWEST_BLOCKS:
            raise _refusal(
                f"it takes {FEWEST_BLOCKS} reference blocks of like size, and these "
                f"{table.rows.blocks:,} weigh as {int(units)}"
            )
        return units


def _refusal(cause: str) -> UndefinedError:
    # Without the measure's name, one footnote serves all the columns of a table.
    return UndefinedError(f"no interval would cover: {cause}")


def _like_blocks(table: Table, power: int) -> float:
    """Kish's effective number: a few large blocks can outweigh any number of small ones."""
    first = table.rows.sum(lambda size: size**power)
    return float(first**2 / table.rows.sum(lambda size: size ** (2 * power)))


def _reach(quantile: float, variance: float, third_moment: float, effect: float) -> float:
    """From a score to one end of its interval, once a further item with this effect has joined.

    The score is taken to have a gamma law with these moments, so its cube root is nearly normal
    (Wilson and Hilferty). For a count of errors that is the law of Garwood's exact interval.
    """
    variance += _FURTHER * effect**2
    if not variance:
        return 0.0
    lean = (third_moment + _FURTHER * effect**3) / sqrt(variance) ** 3 * quantile / 3
    return _FURTHER * effect + sqrt(variance) * quantile * (1 + lean + lean**2 / 3)
