"""Writing to a terminal or a pipe."""

import json
import sys

import click

from exact.errors import naming_file
from exact.markup import printable


def echo(line: str = "", *, colour: str | None = None, err: bool = False) -> None:
    """Print one line as plain text, in colour where the stream is a terminal."""
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    text = printable(line).encode(encoding, "backslashreplace").decode(encoding)
    with naming_file("standard error" if err else "standard output"):
        click.echo(click.style(text, fg=colour) if colour else text, err=err)


def echo_json(document: object) -> None:
    """Print one JSON document."""
    with naming_file("standard output"):
        click.echo(json.dumps(document, indent=2, allow_nan=False))
