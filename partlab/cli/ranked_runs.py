"""`partlab compare` on many runs: ranked against a reference, or scored against each other."""

from dataclasses import dataclass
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


@dataclass(frozen=True)
class Ranking:
    """The `scores` of the clusterings that were `found`, against the first of them."""

    found: Clusterings
    request: Request
    level: float
    leave_out: str
    scores: Scores

    @property
    def runs(self) -> dict[str, list[RankedRun]]:
        """The runs under each measure, from the best on."""
        return {
            name: sorted((x.ranked for x in column if x.ranked), key=lambda run: run.rank or inf)
            for name, column in self.scores.columns.items()
        }

    def _name(self, run: RankedRun) -> str:
        # Runs go by position, since two columns may have one name.
        assert isinstance(run.name, int)
        return self.found.names[run.name + 1]

    def print_table(self) -> None:
        """A table for each measure, and what its marks and intervals mean."""
        percent = f"{100 * self.level:g}%"
        echo(f"items: {self.found.n:,}; reference: {self.found.names[0]}")
        for measure, runs in self.runs.items():
            title = f"{measure} {self.request.unit(measure)}".rstrip()
            rows = [["", "", "run", title, f"{percent} interval", "difference from the best"]]
            places = max((run.interval.decimals for run in runs if run.interval), default=4)
            for run in runs:
                value = "undefined" if run.value is None else f"{float(run.value):.{places}f}"
                cells = [str(run.rank or ""), _MARKS[run.may_be_best], printable(self._name(run))]
                difference = _bounds(run.difference, places) if run is not runs[0] else ""
                rows.append([*cells, value, _bounds(run.interval, places), difference])
            echo()
            echo_table(rows, gap="  ")
            echo_lines(dict.fromkeys(refusal for run in runs for refusal in run.refusals))
        echo()
        echo(
            f"* the best, or cannot be told from it at {percent} for all runs together; ? untested"
        )
        echo(f"Intervals are jackknife estimates of {POPULATIONS[self.leave_out]}.")
        echo_lines(self.found.read)

    def print_json(self) -> None:
        """One document, with a list of runs for each measure."""
        rankings = {name: list(map(self._record, runs)) for name, runs in self.runs.items()}
        about = {"n": self.found.n, "reference": self.found.names[0], "level": self.level}
        scope = {"leave_out": self.leave_out, "population": POPULATIONS[self.leave_out]}
        echo_json({**about, **scope, "rankings": rankings, "read": self.found.read})

    def print_csv(self) -> None:
        """A row for each measure and run."""
        records = [
            {"measure": name, **self._record(run), "run": printable(self._name(run))}
            for name, runs in self.runs.items()
            for run in runs
        ]
        fields = [field for field in records[0] if field != "exact"]
        echo_csv([fields, *([record[field] for field in fields] for record in records)])

    def _record(self, run: RankedRun) -> dict[str, Any]:
        return {
            "rank": run.rank,
            "run": self._name(run),
            **({"exact": None, "float": None} if run.value is None else json_value(run.value)),
            "low": run.interval and run.interval.low,
            "high": run.interval and run.interval.high,
            "difference_low": run.difference and run.difference.low,
            "difference_high": run.difference and run.difference.high,
            "may_be_best": run.may_be_best,
            "refused": "; ".join(run.refusals) or None,
        }


@dataclass(frozen=True)
class Stability:
    """The `scores` of the clusterings that were `found`, against each other."""

    found: Clusterings
    scores: Scores

    def print_table(self) -> None:
        """A row for each run."""
        echo(f"items: {self.found.n:,}")
        echo_lines(["", *str(self.scores).splitlines(), *self.found.read])

    def print_json(self) -> None:
        """One document, with a record for each measure and run."""
        echo_json({"n": self.found.n, "stability": self._records(), "read": self.found.read})

    def print_csv(self) -> None:
        """A row for each measure and run."""
        records = [record | {"run": printable(record["run"])} for record in self._records()]
        echo_csv([list(records[0]), *(list(record.values()) for record in records)])

    def _records(self) -> list[dict[str, Any]]:
        records = []
        for measure, column in self.scores.columns.items():
            for run, score in zip(self.found.names, column, strict=True):
                figures = {"mean": score.value, "least": score.low, "greatest": score.high}
                known = {name: None if isnan(x) else x for name, x in figures.items()}
                records.append({"measure": measure, "run": run, **known})
        return records


def _bounds(interval: Interval | None, places: int) -> str:
    return f"{interval.low:.{places}f} to {interval.high:.{places}f}" if interval else "none"
