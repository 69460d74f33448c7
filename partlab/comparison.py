"""Several runs under several measures: against a reference, or against each other."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Set
from functools import partial
from inspect import signature
from typing import Any, TypeAlias

import numpy as np
from more_itertools import all_unique

from exact import Measure, RankedRun, UndefinedError, pairwise, rank_runs
from exact.labels.encoding import is_clustering_object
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
Measures: TypeAlias = MeasureLike | Iterable[MeasureLike] | Mapping[str, MeasureLike]


def compare(
    reference: Any = None,
    runs: Any = None,
    measures: Measures = ("ari", "ami"),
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
        runs: A mapping from names to clusterings, a sequence or a DataFrame of them, or just one;
            or a mapping from the data sets to such runs, which without a reference must have names.
        measures: Measures of partitions or of covers, their names, or functions of a `Table`; or a
            mapping from the columns' headings to those. `functools.partial` sets one's options.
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
    if runs is None or isinstance(runs, str):
        raise TypeError("write compare(reference, runs, measures), or compare(runs, measures=...)")
    if reference is None and ignore is not None:
        raise TypeError("only a label of the reference can be ignored, and there is none")
    chosen = _with_their_options(measures, options)
    items = {key: x for key, x in (("noise", noise), ("ignore", ignore)) if x is not None}
    rows: list[tuple[Hashable, ...]] = []
    columns: dict[str, list[Score]] = {name: [] for name in chosen}
    for prefix, truth, its_runs in _data_sets(reference, runs):
        try:
            named = _named(its_runs)
            rows += [(*prefix, name) for name, _ in named]
            given = named if reference is None else [("reference", truth), *named]
            clusterings = _read_once(given, [measure for measure, _ in chosen.values()], items)
            for name, (measure, own) in chosen.items():
                columns[name] += (
                    _stability(measure, clusterings, items | own)
                    if reference is None
                    else _against_the_first(measure, clusterings, items | own, level, leave_out)
                )
        except (TypeError, ValueError) as error:
            if prefix:
                error.add_note(f"in the data set {prefix[0]!r}")
            raise
    if reference is None:
        return Scores(rows, columns, "The mean against the other runs [the least, the greatest].")
    population = look_up("leave_out", leave_out, POPULATIONS)
    return Scores(rows, columns, f"In brackets, a {100 * level:g}% interval for {population}.")


def _with_their_options(
    measures: Measures, options: dict[str, Any]
) -> dict[str, tuple[Callable[..., Any], dict[str, Any]]]:
    """Each measure under the name that it was asked for by, with the options that it takes."""
    if not isinstance(measures, Mapping):
        listed = [measures] if isinstance(measures, str) or callable(measures) else list(measures)
        measures = {getattr(each, "__name__", str(each)): each for each in listed}
        if len(measures) < len(listed):
            raise ValueError("two measures have one name; pass a mapping from headings to them")
    if not measures:
        raise ValueError("there are no measures to compare by")
    chosen = {}
    asked: Any
    for name, asked in measures.items():
        sets_options = isinstance(asked, partial) and not asked.args
        measure, own = (asked.func, asked.keywords) if sets_options else (asked, {})
        measure = measure_or_cover_measure(measure)
        if not isinstance(measure, Measure) and measure not in COVER_MEASURES.values():
            measure = Measure(measure)
        taken = signature(measure).parameters
        chosen[name] = measure, {key: options[key] for key in options if key in taken} | own
        if isinstance(measure, Measure):
            _check_takes_a_table(name, measure, chosen[name][1])
    if unused := options.keys() - {"base"}.union(*(own for _, own in chosen.values())):
        raise TypeError(f"none of the chosen measures has the option {min(unused)!r}")
    if any("sample_weight" in own for _, own in chosen.values()):
        raise TypeError("a table takes no sample_weight; exact.confidence_interval does")
    return chosen


def _check_takes_a_table(name: str, measure: Measure[Any], options: dict[str, Any]) -> None:
    _, *others = signature(measure.formula).parameters.values()
    named = (x for x in others if x.kind not in (x.VAR_POSITIONAL, x.VAR_KEYWORD))
    if missing := [x.name for x in named if x.default is x.empty and x.name not in options]:
        raise TypeError(
            f"{name} needs {missing[0]!r}, but a measure gets only a Table and its options; "
            "scikit-learn's scores are here under names such as 'ari', 'nmi' and 'v_measure'"
        )


def _data_sets(reference: Any, runs: Any) -> list[tuple[tuple[Hashable, ...], Any, Any]]:
    """The name of each data set, if there are several, with its reference and its runs."""
    if not isinstance(runs, Mapping) or not runs:
        return [((), reference, runs)]
    if reference is None and all(map(_can_only_be_runs, runs.values())):
        return [((name,), None, each) for name, each in runs.items()]
    is_keyed_alike = isinstance(reference, Mapping) and not reference.keys().isdisjoint(runs)
    if not is_keyed_alike or _is_one_clustering(reference) or _may_list_members(reference):
        return [((), reference, runs)]
    if unshared := reference.keys() ^ runs.keys():
        raise ValueError(f"the data set {min(map(repr, unshared))} lacks a reference or runs")
    return [((name,), truth, runs[name]) for name, truth in reference.items()]


def _first(values: Any) -> Any:
    return next(iter(values.values() if isinstance(values, Mapping) else values), ())


def _is_one_clustering(values: Any) -> bool:
    """Whether this holds labels or blocks, and not clusterings."""
    if hasattr(type(values), "columns") or not isinstance(values, Iterable):
        return False
    first = _first(values)
    is_block = isinstance(first, Set) and not isinstance(_first(first), Set)
    return is_block or first is None or np.isscalar(first)


def _can_only_be_runs(values: Any) -> bool:
    """They must have names, since nested lists may be blocks. Tuples may be labels."""
    if not isinstance(values, Mapping):
        return hasattr(type(values), "columns")
    is_one = _is_one_clustering(values) or _may_list_members(values)
    return not (is_one or isinstance(_first(values), tuple))


def _may_list_members(values: Mapping[Any, Any]) -> bool:
    """Whether each value may be the members of a cluster. As labels, they would never repeat."""
    return all(
        isinstance(each, Collection) and np.isscalar(_first(each)) and all_unique(each)
        for each in values.values()
    )


def _named(runs: Any) -> list[tuple[Hashable, Any]]:
    runs = list(runs) if isinstance(runs, Iterator) else runs
    is_one = is_clustering_object(runs) or _is_one_clustering(runs)
    return named_clusterings([runs] if is_one else runs)


def _read_once(named: list[Any], measures: list[Any], items: dict[str, Any]) -> list[Any]:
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
