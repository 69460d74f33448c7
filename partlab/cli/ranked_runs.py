"""`partlab compare --reference`: the other columns of a file, ranked against one."""

from dataclasses import dataclass
from typing import Any

import click

from exact import Interval, RankedRun, TooLargeError, rank_runs
from exact.files import Clusterings
from exact.markup import printable
from exact.uncertainty.jackknife import POPULATIONS
from partlab.cli.request import Request
from partlab.cli.terminal import echo, echo_json, echo_lines, echo_table
from partlab.cli.values import echo_csv, json_value

_MARKS = {True: "*", False: "", None: "?"}


@dataclass(frozen=True)
class Ranking:
    """The runs of a file under each measure, by its name."""

    found: Clusterings
    request: Request
    level: float
    leave_out: str
    runs: dict[str, list[RankedRun]]

    @staticmethod
    def of(found: Clusterings, request: Request, level: float, leave_out: str) -> "Ranking":
        """Rank the clusterings that were `found` against the first, as `exact.rank_runs` does."""
        if request.of_covers:
            raise click.UsageError("--reference ranks by measures of partitions, not of covers")
        reference, *runs = found.labels
        common: dict[str, Any] = {"level": level, "leave_out": leave_out, "base": request.base}
        ranked = {}
        for measure, options in request.of_tables.items():
            try:
                ranked[measure.name] = rank_runs(
                    measure, reference, runs, noise=request.noise, **common, **options
                )
            except (TypeError, TooLargeError) as error:
                raise click.UsageError(f"{measure.name}: {error}") from None
        return Ranking(found, request, level, leave_out, ranked)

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
            for run in runs:
                echo_lines(f"{self._name(run)}: {refusal}" for refusal in run.refusals)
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


def _bounds(interval: Interval | None, places: int) -> str:
    return f"{interval.low:.{places}f} to {interval.high:.{places}f}" if interval else "none"
