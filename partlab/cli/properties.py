"""`partlab properties`."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

import click

from exact import MEASURES, Measure
from partlab.cli import INTERRUPTED
from partlab.cli.execution import execution_options, is_local
from partlab.cli.measure_names import measures_named
from partlab.cli.report import wrapped
from partlab.cli.searching import cut_short, in_parts, run_proofs, run_search
from partlab.cli.terminal import echo, echo_json, echo_table, json_option
from proofs_checks.analyses.measure_properties import (
    DEFAULT_N,
    NO_RANGE,
    PROPERTIES,
    Survey,
    Tie,
    checked_measure,
)
from proofs_checks.checking import check_together
from proofs_checks.claims.statements import Claim
from proofs_checks.proving import DEFAULT_EFFORT, LEAST_PROOF_EFFORT, check_effort, settle
from proofs_checks.results.findings import Findings
from proofs_checks.results.verdict import Verdict

_LEGEND = {
    "sym": "m(P, Q) = m(Q, P)",
    "max": "all equal pairs score alike, and better than any unequal pair",
    "tri": "d(P, R) ≤ d(P, Q) + d(Q, R)",
    "base": "the mean of m under chance is the same for all block sizes",
    "spl": "m improves when Q splits a block and parts no pair that P joins",
    "mer": "m improves when Q merges two blocks that lie in one block of P",
    "hor": "d(P, Q) = d(P, P∧Q) + d(P∧Q, Q), where P∧Q is the meet",
    "vert": "d(P, R) = d(P, Q) + d(Q, R) if P refines Q and Q refines R",
    "rng": "m stays within the range that it declares",
}
_NOTATION = """P, Q and R are partitions of n items, P being the reference. m is the measure, \
and d is m for a distance, and otherwise its maximum minus m."""
_COLUMNS = dict(zip(PROPERTIES, _LEGEND, strict=True))
_MOST_EFFORT = 20
_EFFORT_OF_EACH = 0.18
"""In the whole table, for the search of a cell that has no proof."""
_EFFORT_IF_WEAK = 0.3
_FEW_MEASURES = 3


@click.command("properties")
@click.argument("names", nargs=-1, metavar="[MEASURE | FILE.py]...")
@click.option(
    "-n",
    type=int,
    default=DEFAULT_N,
    show_default=True,
    help="Check every case to this many items.",
)
@click.option(
    "--property", "wanted", multiple=True, metavar="NAME", help="Only this one. May be repeated."
)
@click.option("--no-prove", is_flag=True, help="Only enumerate: no proofs, and no larger cases.")
@click.option(
    "--effort",
    type=float,
    help="About how many CPU seconds the search of larger cases takes in all.  "
    f"[default: {DEFAULT_EFFORT} a measure, and {_MOST_EFFORT} at most; "
    f"in the whole table, {_EFFORT_OF_EACH} a cell]",
)
@click.option("--witnesses", is_flag=True, help="Give the evidence, however many the measures.")
@click.option("--proofs", is_flag=True, help="Give each proof.")
@json_option
@execution_options
def command(
    names: tuple[str, ...],
    n: int,
    wanted: tuple[str, ...],
    no_prove: bool,
    effort: float | None,
    witnesses: bool,
    proofs: bool,
    as_json: bool,
    **options: Any,
) -> int:
    """Tabulate which properties each measure has: proved, checked, or refuted by a witness."""
    if no_prove and (effort is not None or proofs):
        raise click.UsageError("--no-prove does not go with --effort or --proofs")
    measures = [computable(each) for each in measures_named(names) or MEASURES.values()]
    is_usual = not (names or no_prove) and effort is None and n == DEFAULT_N and is_local(options)
    effort = min(DEFAULT_EFFORT * len(measures), _MOST_EFFORT) if effort is None else effort
    check_effort(effort)
    full = dict(zip(_LEGEND, PROPERTIES, strict=True))
    survey = Survey(measures, [full.get(name, name) for name in wanted] or PROPERTIES)
    if is_usual:
        done = dict(in_parts(partial(_row, properties=survey.names), measures, options["jobs"]))
        blanks = survey.findings(list(map(cut_short, survey.claims)))
        rows = [done.get(measure, blank) for measure, blank in zip(measures, blanks, strict=True)]
        interrupted = len(done) < len(measures)
    else:
        verdicts, interrupted = run_search(survey.claims, n, options)
        verdicts = survey.needed(verdicts)
        if not (no_prove or interrupted):
            verdicts, interrupted = run_proofs(verdicts, effort)
        rows = survey.findings(verdicts)
    table = dict(zip((m.name for m in measures), rows, strict=True))
    if as_json:
        echo_json(
            {name: {k: verdict_json(v) for k, v in row.items()} for name, row in table.items()}
        )
    else:
        in_full = witnesses or len(table) <= _FEW_MEASURES
        _print_table(table, survey.names)
        _print_key(table, n, is_searched=bool(effort) and not (no_prove or interrupted))
        if not in_full:
            wrapped("", "For the evidence, name a measure or add --witnesses.")
        if in_full or not interrupted:
            _print_evidence(table, in_full=in_full, with_proofs=proofs)
    cells = [verdict for row in rows for verdict in row.values()]
    cells += [verdict.weak for verdict in cells if isinstance(verdict, Tie)]
    return INTERRUPTED if interrupted else int(any(map(_went_wrong, cells)))


def _row(measure: Measure[Any], properties: list[str]) -> Findings:
    def decide(claims: list[Claim]) -> list[Verdict]:
        verdicts = check_together(claims, DEFAULT_N, progress=False)
        # The table shows a tie alike whether or not its weak form has a proof.
        least = _EFFORT_IF_WEAK if claims and claims[0].id.endswith(".weak") else LEAST_PROOF_EFFORT
        return [settle([v], _EFFORT_OF_EACH, progress=False, least=least)[0] for v in verdicts]

    return Survey([measure], properties).in_two_rounds(decide)[0]


def computable(measure: Measure[Any]) -> Measure[Any]:
    """The measure, or a one-line error if it has no exact value on an ordinary table."""
    try:
        checked_measure(measure)
    except Exception as error:
        raise ValueError(f"cannot compute {measure.name}: {error}") from error
    return measure


def _has_no_range(verdict: Verdict) -> bool:
    return verdict.reason.startswith(NO_RANGE)


def _went_wrong(verdict: Verdict) -> bool:
    return verdict.status == "undecided" and not (verdict.is_vacuous or _has_no_range(verdict))


def verdict_json(verdict: Verdict) -> dict[str, Any]:
    """Nothing is expected of a measure: a "no" is a finding like any other."""
    data = {key: value for key, value in verdict.to_json().items() if key != "as_expected"}
    return data | {"weak": verdict_json(verdict.weak)} if isinstance(verdict, Tie) else data


def _cell(verdict: Verdict) -> str:
    if verdict.status == "refuted":
        only_ties = isinstance(verdict, Tie) and verdict.weak.status in ("holds", "proved")
        return f"{'tie' if only_ties else 'no'}:{verdict.n}"
    if verdict.status == "undecided":
        return "-" if _has_no_range(verdict) else "?"
    return "THM" if verdict.every_n else "yes"


def _print_table(table: Mapping[str, Findings], properties: list[str]) -> None:
    rows = [("", *map(_COLUMNS.__getitem__, properties))]
    rows += [(name, *map(_cell, row.values())) for name, row in table.items()]
    echo_table(rows, gap=" ")
    echo()
    for name in properties:
        wrapped(f"{_COLUMNS[name]:<6}", f"{name}: {_LEGEND[_COLUMNS[name]]}")
    wrapped("", _NOTATION)
    echo()


def _print_key(table: Mapping[str, Findings], n: int, *, is_searched: bool) -> None:
    counts = Counter(_cell(v).partition(":")[0] for row in table.values() for v in row.values())
    searched = ", and a search of larger cases found nothing" if is_searched else ""
    key = {
        "THM": "proved for every n",
        "yes": f"holds to n = {n}{searched}; not proved",
        "tie:k": "fails at n = k by a tie, and no case that was tried is worse",
        "no:k": f"fails at n = k, which is the smallest if it is at most {n + 1}",
        "-": "no range is declared",
        "?": "undecided",
    }
    for mark, meaning in key.items():
        if count := counts[mark.partition(":")[0]]:
            wrapped(f"{mark:<6}", f"{meaning} ({count})")


def _print_evidence(table: Mapping[str, Findings], *, in_full: bool, with_proofs: bool) -> None:
    """What went wrong is always shown."""
    for name, row in table.items():
        shown = {
            key: verdict
            for key, verdict in row.items()
            if _went_wrong(verdict)
            or (with_proofs and verdict.every_n)
            or (in_full and verdict.evidence() and not _has_no_range(verdict))
        }
        if shown:
            echo()
            echo(name)
        for key, verdict in shown.items():
            wrapped("  ", f"{key}, {verdict.extent}")
            steps = verdict.proof.lines if with_proofs and verdict.proof else ()
            for line in (*verdict.evidence(), *steps):
                wrapped("    ", line)
