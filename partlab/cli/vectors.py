"""`partlab vectors`."""

from typing import Any

import click

from exact.progress import progress_display
from partlab.cli.terminal import echo
from proofs_checks.vectors.output import FORMATS, write_vectors
from proofs_checks.vectors.suites import SUITE_NAMES

suite_option = click.option(
    "--suite", "suites", metavar="NAME", multiple=True, help=f"Of {', '.join(SUITE_NAMES)}."
)
input_option = click.option(
    "--input",
    "inputs",
    metavar="FILE",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False),
    help="Your own cases: JSON Lines, or clusterings in columns.",
)


@click.command("vectors")
@click.option("--out", metavar="DIR", required=True, help="The folder to write to.")
@click.option(
    "--measure", "measures", metavar="NAME", multiple=True, help="A measure, or a .py file of some."
)
@suite_option
@input_option
@click.option("--format", "formats", type=click.Choice(FORMATS), multiple=True, help="Only this.")
def command(out: str, **chosen: Any) -> None:
    """Write reference values as JSON Lines, with their schema, and as CSV.

    By default it writes every measure and variant on every suite. All options but --out may be
    repeated. The only files that it replaces are those that it wrote itself.
    """
    with progress_display() as show:
        manifest = write_vectors(out, progress=show, **chosen)
    echo(
        f"{manifest['values']:,} values on {manifest['cases']:,} cases in {out}: "
        f"{', '.join(manifest['files'])}"
    )
