"""Writing to a terminal or a pipe."""

import json
import sys
from collections.abc import Iterable, Sequence

import click

from exact.errors import naming_file
from exact.markup import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")


def echo(line: str = "", *, colour: str | None = None, err: bool = False) -> None:
    """Print one line as plain text, in colour where the stream is a terminal."""
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    text = printable(line).encode(encoding, "backslashreplace").decode(encoding)
    with naming_file("standard error" if err else "standard output"):
        click.echo(click.style(text, fg=colour) if colour else text, err=err)


def echo_lines(lines: Iterable[str]) -> None:
    """Print each line as `echo` does."""
    for line in lines:
        echo(line)


def echo_table(rows: Sequence[Sequence[str]], *, gap: str) -> None:
    """Print rows whose columns are aligned on the left, with a `gap` between them."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    echo_lines(gap.join(map(str.ljust, row, widths)).rstrip() for row in rows)


def echo_json(document: object) -> None:
    """Print one JSON document."""
    with naming_file("standard output"):
        click.echo(json.dumps(document, indent=2, allow_nan=False))
