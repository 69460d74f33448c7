"""`partlab atlas`."""

from typing import Any

import click

from lattice.pictures.canvas import Canvas
from partlab.cli import INTERRUPTED
from partlab.cli.execution import execution_options
from partlab.cli.measure_names import measures_named
from partlab.cli.properties import computable, verdict_json
from partlab.cli.report import wrapped
from partlab.cli.searching import run_proofs, run_search
from partlab.cli.terminal import echo, echo_json, echo_lines, json_option
from proofs_checks.analyses.measure_order import ATLAS_EFFORT, Questions
from proofs_checks.analyses.measure_properties import DEFAULT_N
from proofs_checks.proving import check_effort

_FEW_MEASURES = 3


@click.command("atlas")
@click.argument("names", nargs=-1, metavar="[MEASURE | FILE.py]...")
@click.option(
    "-n",
    type=int,
    default=DEFAULT_N,
    show_default=True,
    help="Check every pair to this many items.",
)
@click.option(
    "--effort",
    type=float,
    default=ATLAS_EFFORT,
    show_default=True,
    help="About how many CPU seconds the longer proofs and the larger cases take in all.",
)
@click.option("--witnesses", is_flag=True, help="Give the evidence, however many the measures.")
@click.option("--proofs", is_flag=True, help="Give each proof.")
@click.option("--out", metavar="FILE", help="Draw the Hasse diagram: an .svg, .png or .pdf file.")
@click.option("--force", is_flag=True, help="Let --out replace a file.")
@json_option
@execution_options
def command(
    names: tuple[str, ...],
    n: int,
    effort: float,
    witnesses: bool,
    proofs: bool,
    out: str | None,
    force: bool,
    as_json: bool,
    **options: Any,
) -> int:
    """For each two measures, prove or refute that A <= B wherever both are defined.

    By default they are the similarities whose best value is 1. A single measure is placed among
    those.
    """
    check_effort(effort)
    if out is not None:
        try:
            Canvas(None, out, force)  # What cannot be drawn is refused before the work.
        except ModuleNotFoundError as error:
            raise click.ClickException(str(error)) from None
    questions = Questions(map(computable, measures_named(names)))
    verdicts, interrupted = run_search(questions.claims, n, options)
    if not interrupted:
        verdicts, interrupted = run_proofs(verdicts, effort, questions.settle_in_place)
    found = questions.atlas(verdicts)
    if as_json:
        echo_json({a: {b: verdict_json(x) for b, x in row.items()} for a, row in found.items()})
    else:
        echo_lines(found.lines())
        in_full = witnesses or len(found) <= _FEW_MEASURES
        for verdict in verdicts:
            steps = verdict.proof.lines if proofs and verdict.proof else ()
            if steps or (in_full and verdict.status in ("refuted", "holds")):
                echo()
                echo(f"{verdict.id}, {verdict.extent}")
                for line in (*verdict.evidence(), *steps):
                    wrapped("  ", line)
        if not in_full:
            echo_lines(["", "For the evidence, name two measures or add --witnesses."])
    if out is not None and not interrupted:
        found.draw(out=out, force=force)
    is_wrong = any(x.status == "undecided" and not x.is_vacuous for x in verdicts)
    return INTERRUPTED if interrupted else int(is_wrong)
