"""`partlab compare` on many runs: ranked against a reference, or scored against each other."""

from math import inf, isnan
from typing import Any

from exact import Interval, RankedRun
from exact.files import Clusterings
from exact.markup import printable
from exact.uncertainty.jackknife import POPULATIONS
from partlab.cli.request import Request
from partlab.cli.terminal import echo, echo_json, echo_lines, echo_table
from partlab.cli.values import echo_csv, json_value
from partlab.scores import Scores

_MARKS = {True: "*", False: "", None: "?"}


def print_ranking(
    found: Clusterings, scores: Scores, request: Request, form: str, level: float, leave_out: str
) -> None:
    """The `scores` of the clusterings that were `found` against the first, from the best on."""
    rankings = {}
    for measure, column in scores.columns.items():
        pairs = zip(found.names[1:], column, strict=True)
        runs = [(name, score.ranked) for name, score in pairs if score.ranked]
        rankings[measure] = sorted(runs, key=lambda each: each[1].rank or inf)
    records = {measure: [_record(*each) for each in runs] for measure, runs in rankings.items()}
    if form == "json":
        about = {"n": found.n, "reference": found.names[0], "level": level}
        scope = {"leave_out": leave_out, "population": POPULATIONS[leave_out]}
        echo_json({**about, **scope, "rankings": records, "read": found.read})
    elif form == "csv":
        _print_csv([{"measure": name, **record} for name in records for record in records[name]])
    else:
        percent = f"{100 * level:g}%"
        echo_lines([f"items: {found.n:,}; reference: {found.names[0]}", ""])
        for measure, runs in rankings.items():
            _print_table(f"{measure} {request.unit(measure)}".rstrip(), runs, percent)
        echo(
            f"* the best, or cannot be told from it at {percent} for all runs together; ? untested"
        )
        echo_lines([f"Intervals are jackknife estimates of {POPULATIONS[leave_out]}.", *found.read])


def print_stability(found: Clusterings, scores: Scores, form: str) -> None:
    """The `scores` of the clusterings that were `found`, against each other."""
    records = []
    for measure, column in scores.columns.items():
        for run, score in zip(found.names, column, strict=True):
            figures = {"mean": score.value, "least": score.low, "greatest": score.high}
            known = {name: None if isnan(x) else x for name, x in figures.items()}
            records.append({"measure": measure, "run": run, **known})
    if form == "json":
        echo_json({"n": found.n, "stability": records, "read": found.read})
    elif form == "csv":
        _print_csv(records)
    else:
        echo_lines([f"items: {found.n:,}", "", *str(scores).splitlines(), *found.read])


def _print_table(title: str, runs: list[tuple[str, RankedRun]], percent: str) -> None:
    rows = [["", "", "run", title, f"{percent} interval", "difference from the best"]]
    places = max((run.interval.decimals for _, run in runs if run.interval), default=4)
    for name, run in runs:
        value = "undefined" if run.value is None else f"{float(run.value):z.{places}f}"
        cells = [str(run.rank or ""), _MARKS[run.may_be_best], printable(name)]
        difference = _bounds(run.difference, places) if len(rows) > 1 else ""
        rows.append([*cells, value, _bounds(run.interval, places), difference])
    echo_table(rows, gap="  ")
    echo_lines([*dict.fromkeys(refusal for _, run in runs for refusal in run.refusals), ""])


def _print_csv(records: list[dict[str, Any]]) -> None:
    fields = [field for field in records[0] if field != "exact"]
    records = [record | {"run": printable(record["run"])} for record in records]
    echo_csv([fields, *([record[field] for field in fields] for record in records)])


def _record(name: str, run: RankedRun) -> dict[str, Any]:
    return {
        "rank": run.rank,
        "run": name,
        **({"exact": None, "float": None} if run.value is None else json_value(run.value)),
        "low": run.interval and run.interval.low,
        "high": run.interval and run.interval.high,
        "difference_low": run.difference and run.difference.low,
        "difference_high": run.difference and run.difference.high,
        "may_be_best": run.may_be_best,
        "refused": "; ".join(run.refusals) or None,
    }


def _bounds(interval: Interval | None, places: int) -> str:
    return f"{interval.low:z.{places}f} to {interval.high:z.{places}f}" if interval else "none"
