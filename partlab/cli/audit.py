"""`partlab audit`."""

from typing import Any

import click

from exact.measures.options import parse_option
from exact.progress import progress_display
from partlab.cli import INTERRUPTED
from partlab.cli.execution import sigterm_as_ctrl_c
from partlab.cli.terminal import echo_json, echo_lines, json_option
from partlab.cli.vectors import input_option, suite_option
from proofs_checks.vectors import AuditInterrupted, audit
from proofs_checks.vectors.auditing.limits import GIGABYTES


@click.command("audit")
@click.argument("function", required=False, metavar="[MODULE:FUNCTION]")
@click.option("--command", metavar="CMD", help="A command that reads and writes JSON Lines.")
@click.option("--results", metavar="FILE", help="CSV or JSON with an id and a value for each case.")
@click.option(
    "--measure",
    metavar="NAME",
    multiple=True,
    required=True,
    help="What it computes: a measure such as ari, or a .py file that defines one.",
)
@click.option("--option", "options", metavar="NAME=VALUE", multiple=True, help="Such as norm=max.")
@click.option("--base", type=int, help="Base of its logarithms: 2 for bits.")
@click.option("--swap", is_flag=True, help="It takes the reference clustering second.")
@suite_option
@input_option
@click.option("--max-items", metavar="N", type=int, help="Skip the cases with more items.")
@click.option("--tables", is_flag=True, help="It takes a contingency table, and not labels.")
@click.option(
    "--tolerance", type=float, help="Allow this error, times the value if that is over 1."
)
@click.option("--strict", is_flag=True, help="Fail on mixed label types and lost digits too.")
@click.option(
    "--waive",
    metavar="CASE_OR_KIND",
    multiple=True,
    help="List without failing: a kind of finding, a case, or a pattern such as 'labels/*'.",
)
@click.option(
    "--max-memory",
    metavar="GB",
    type=float,
    default=GIGABYTES,
    help=f"Memory that it may hold ({GIGABYTES:g}).",
)
@click.option("--timeout", metavar="S", type=float, help="Seconds for one case (4; 20 if large).")
@json_option
def command(options: tuple[str, ...], as_json: bool, **how: Any) -> int:
    """Test another implementation of a measure against the exact values.

    It is a Python function f(a, b), as MODULE:FUNCTION or FILE.py:FUNCTION, or a command, or a
    file of results. A command reads a line such as {"id": "x", "a": [0, 0], "b": [0, 1]} for each
    case, and writes {"id": "x", "value": 0.0} or {"id": "x", "error": "why"}.
    """
    # CI cancels a job with SIGTERM, which would leave the program running in its own session.
    try:
        with sigterm_as_ctrl_c(), progress_display() as show:
            report = audit(options=dict(map(parse_option, options)), progress=show, **how)
    except AuditInterrupted as interruption:
        report = interruption.report
    if as_json:
        echo_json(report.to_json())
    else:
        echo_lines(report.lines())
    return INTERRUPTED if report.interrupted else 0 if report.passed else 1
