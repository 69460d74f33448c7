"""Several runs against one reference: which is best, and which cannot be told from it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any

from exact.errors import UndefinedError
from exact.measures.all_pairs import lined_up, named_clusterings
from exact.measures.registry import Measure
from exact.numbers import Exact
from exact.table.contingency import Table
from exact.uncertainty.jackknife import Interval, Jackknife
from exact.uncertainty.sample import Sample

__all__ = ["RankedRun", "rank_runs"]


@dataclass(frozen=True)
class RankedRun:
    """A run's exact score, with the intervals for that and for its difference from the best's.

    Attributes:
        name: Its key or column, or else its position.
        rank: From 1. Equal scores share a rank.
        value: The exact score.
        interval: The interval for the score.
        difference: The interval for the score less the best run's.
        refusals: Why any of these could not be had, and is None.

    >>> RankedRun("k-means", rank=1, value=1).may_be_best
    True
    """

    name: Hashable
    rank: int | None = None
    value: Exact | None = None
    interval: Interval | None = None
    difference: Interval | None = None
    refusals: tuple[str, ...] = ()

    @property
    def may_be_best(self) -> bool | None:
        """Whether this run is the best or cannot be told from it; None if there is no telling."""
        if self.rank == 1:
            return True
        return self.difference.low <= 0 <= self.difference.high if self.difference else None


def rank_runs(
    measure: Measure[Any] | str,
    reference: Any,
    runs: Any,
    *,
    level: float = 0.95,
    leave_out: str = "items",
    noise: Any = None,
    ignore: Any = None,
    **options: Any,
) -> list[RankedRun]:
    """The runs by their scores against the reference, from the best to the worst.

    The differences from the best share 1 − `level` among them (Bonferroni), so the truly best is
    ruled out no more often among more runs. `confidence_interval` says what is covered.

    Args:
        measure: A measure, or its name.
        reference: The clustering that the runs are scored against.
        runs: A mapping from names to clusterings, a sequence of them, or a DataFrame.
        level: The share of data sets on which an interval is meant to cover.
        leave_out: What was drawn at random: "items", or whole "blocks" of the reference.
        noise: A label, or several, whose items are each a block of their own.
        ignore: A label, or several, of the reference whose items are left out.
        **options: Keywords of the measure, such as `norm` and `base`.

    >>> truth = [i % 2 for i in range(200)]
    >>> runs = {k: [x ^ (k <= i < 2 * k) for i, x in enumerate(truth)] for k in (60, 10, 12)}
    >>> [(run.name, run.may_be_best) for run in rank_runs("ari", truth, runs)]
    [(10, True), (12, True), (60, False)]
    """
    jackknife = Jackknife.of(measure, level, leave_out, options)
    if jackknife.measure.kind == "statistic":
        raise ValueError(f"{jackknife.measure.name} is no similarity or distance, so ranks nothing")
    if not (named := named_clusterings(runs)):
        raise ValueError("there are no runs to rank")
    reference, *encoded = lined_up([("reference", reference), *named], noise, ignore)
    scored, unscored = [], []
    for (name, _), run in zip(named, encoded, strict=True):
        table = Table.from_labels(reference, run, noise=noise, ignore=ignore)
        try:
            value = jackknife.measure(table, **options)
        except UndefinedError as error:
            unscored.append(RankedRun(name, refusals=(str(error),)))
            continue
        row = _with(RankedRun(name, value=value), "interval", jackknife.of_table, table, value)
        scored.append((value, row, run))
    scored.sort(key=lambda each: each[0], reverse=jackknife.measure.kind == "similarity")
    shared = replace(jackknife, level=1 - (1 - jackknife.level) / max(len(scored) - 1, 1))
    ranked: list[RankedRun] = []
    for place, (value, row, run) in enumerate(scored, 1):
        if ranked:
            sample = Sample.of_two_runs(reference, run, scored[0][2], noise, ignore)
            row = _with(row, "difference", shared.of_two_runs, sample, (value, scored[0][0]))
        is_tie = ranked and value == ranked[-1].value
        ranked.append(replace(row, rank=ranked[-1].rank if is_tie else place))
    return ranked + unscored


def _with(row: RankedRun, field: str, find: Callable[..., Interval], *data: Any) -> RankedRun:
    try:
        found: dict[str, Any] = {field: find(*data)}
    except UndefinedError as error:
        cause = f"for the difference from the best, {error}" if row.interval else str(error)
        found = {"refusals": tuple(dict.fromkeys([*row.refusals, cause]))}
    return replace(row, **found)
