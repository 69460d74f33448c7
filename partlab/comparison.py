"""Several runs under several measures: against a reference, or against each other."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from inspect import signature
from typing import Any, TypeAlias

import numpy as np

from exact import Measure, RankedRun, UndefinedError, pairwise, rank_runs
from exact.measures.all_pairs import (
    lined_up,
    measure_or_cover_measure,
    named_clusterings,
    none_if_undefined,
)
from exact.names import look_up
from exact.overlapping import COVER_MEASURES
from exact.uncertainty.jackknife import POPULATIONS
from partlab.scores import Score, Scores

MeasureLike: TypeAlias = Callable[..., Any] | str
Named: TypeAlias = list[tuple[Hashable, Any]]


def compare(
    reference: Any = None,
    runs: Any = None,
    measures: MeasureLike | Iterable[MeasureLike] = ("ari", "ami"),
    *,
    level: float = 0.95,
    leave_out: str = "items",
    noise: Any = None,
    ignore: Any = None,
    **options: Any,
) -> Scores:
    """The table of a paper: each run's scores, their intervals, and the runs that may be best.

    With no reference, as in `compare(runs)`, it gives the runs' stability: each run's mean score
    against the others, with the least and the greatest.

    Args:
        reference: The true clustering; or a mapping from the names of data sets to theirs.
        runs: A mapping from names to clusterings, a sequence of them, or a DataFrame; or a mapping
            from the same data sets to such runs.
        measures: Measures of partitions or of covers, their names, or functions of a `Table`.
        level: The share of data sets on which an interval is meant to cover.
        leave_out: What was drawn at random: "items", or whole "blocks" of the reference.
        noise: A label, or several, whose items are each a block of their own.
        ignore: A label, or several, of the reference whose items are left out.
        **options: Such as `base` and `norm`. Each goes to the measures that take it.

    >>> truth = [i % 2 for i in range(200)]
    >>> runs = {k: [x ^ (k <= i < 2 * k) for i, x in enumerate(truth)] for k in (10, 12, 60)}
    >>> print(compare(truth, runs, "ari"))
        ari
    10  0.809 [0.676, 0.900] *
    12  0.773 [0.634, 0.872] *
    60  0.156 [0.049, 0.255]
    <BLANKLINE>
    In brackets, a 95% interval for the score on the whole population from which the items ...
    *: the best run, and those that cannot be told from it.
    """
    if runs is None:
        reference, runs = None, reference
    if runs is None:
        raise TypeError("pass a reference and runs, or runs alone")
    chosen = _with_their_options(measures, options)
    items = {
        key: value for key, value in (("noise", noise), ("ignore", ignore)) if value is not None
    }
    data_sets = _data_sets(reference, runs)
    rows: list[tuple[Hashable, ...]] = []
    columns: dict[str, list[Score]] = {name: [] for name in chosen}
    for prefix, truth, named in data_sets:
        rows += [(*prefix, name) for name, _ in named]
        try:
            given = named if truth is None else [("reference", truth), *named]
            clusterings = _read_once(given, [measure for measure, _ in chosen.values()], items)
            for name, (measure, own) in chosen.items():
                columns[name] += (
                    _stability(measure, clusterings, own | items)
                    if truth is None
                    else _against_the_first(measure, clusterings, own | items, level, leave_out)
                )
        except (TypeError, ValueError) as error:
            if prefix:
                error.add_note(f"in the data set {prefix[0]!r}")
            raise
    if data_sets[0][1] is None:
        return Scores(rows, columns, "The mean against the other runs [the least, the greatest].")
    population = look_up("leave_out", leave_out, POPULATIONS)
    return Scores(rows, columns, f"In brackets, a {100 * level:g}% interval for {population}.")


def _with_their_options(
    measures: MeasureLike | Iterable[MeasureLike], options: dict[str, Any]
) -> dict[str, tuple[Callable[..., Any], dict[str, Any]]]:
    """Each measure under the name that it was asked for by, with the options that it takes."""
    chosen = {}
    for asked in [measures] if isinstance(measures, str) or callable(measures) else measures:
        measure = measure_or_cover_measure(asked)
        if not isinstance(measure, Measure) and measure not in COVER_MEASURES.values():
            measure = Measure(measure)
        name = asked if isinstance(asked, str) else asked.__name__
        if name in chosen:
            raise ValueError(f"two measures are called {name!r}")
        taken = signature(measure).parameters
        chosen[name] = measure, {key: value for key, value in options.items() if key in taken}
    if not chosen:
        raise ValueError("there are no measures to compare by")
    if unused := options.keys() - {"base"}.union(*(own for _, own in chosen.values())):
        raise TypeError(f"none of the chosen measures has the option {min(unused)!r}")
    if "sample_weight" in options:
        raise TypeError("a table takes no sample_weight; exact.confidence_interval does")
    return chosen


def _data_sets(reference: Any, runs: Any) -> list[tuple[tuple[Hashable, ...], Any, Named]]:
    """The name of each data set, if there are several, with its reference and its runs."""

    def is_label(value: Any) -> bool:
        return isinstance(value, str | bytes) or np.isscalar(value)

    is_keyed_alike = (
        isinstance(reference, Mapping)
        and isinstance(runs, Mapping)
        and not reference.keys().isdisjoint(runs)
    )
    if not is_keyed_alike or any(map(is_label, reference.values())):
        return [((), reference, named_clusterings(runs))]
    if unshared := reference.keys() ^ runs.keys():
        raise ValueError(f"the data set {min(map(repr, unshared))} lacks a reference or runs")
    if len({truth is None for truth in reference.values()}) > 1:
        raise ValueError("give every data set a reference, or none")
    return [((name,), truth, named_clusterings(runs[name])) for name, truth in reference.items()]


def _read_once(named: Named, measures: list[Any], items: dict[str, Any]) -> list[Any]:
    if len(named) < 2:
        raise ValueError("a comparison takes a reference and a run, or two runs")
    if all(isinstance(measure, Measure) for measure in measures):
        return lined_up(named, *items.values())
    if items:
        raise TypeError("noise= and ignore= are for measures of partitions, not of covers")
    return [list(each) if isinstance(each, Iterator) else each for _, each in named]


def _against_the_first(
    measure: Any, clusterings: list[Any], options: dict[str, Any], level: float, leave_out: str
) -> list[Score]:
    reference, *runs = clusterings
    if isinstance(measure, Measure):
        ranked = rank_runs(measure, reference, runs, level=level, leave_out=leave_out, **options)
        at = {run.name: run for run in ranked}
        return [Score.of(at[place]) for place in range(len(runs))]
    scores = []
    for place, run in enumerate(runs):
        try:
            value, cause = measure(reference, run, **options), "a measure of covers has no interval"
        except UndefinedError as error:
            value, cause = None, str(error)
        scores.append(Score.of(RankedRun(place, value=value, refusals=(cause,))))
    return scores


def _stability(measure: Any, runs: list[Any], options: dict[str, Any]) -> list[Score]:
    values = pairwise(runs, measure, **none_if_undefined(measure) | options).to_numpy()
    scores = []
    for place, row in enumerate(values):
        others = np.delete(row, place)
        defined = others[others == others]
        notes = ("undefined pairs are left out",) if len(defined) < len(others) else ()
        defined = defined if len(defined) else others
        mean, least, most = (float(summary(defined)) for summary in (np.mean, np.min, np.max))
        scores.append(Score(mean, least, most, notes))
    return scores
