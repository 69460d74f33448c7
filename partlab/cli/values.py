"""Exact values as the commands write them: for a reader, in JSON and in CSV."""

from collections.abc import Iterable

import click

from exact.files import csv_document
from exact.numbers import Exact, exact_text, nearest_float, report_text


def with_unit(value: Exact, unit: str) -> str:
    """A value for a reader, followed by its unit if it has one."""
    return f"{report_text(value)} {unit}".rstrip()


def json_value(value: Exact) -> dict[str, str | float | None]:
    """A value in full, and as the nearest double."""
    return {"exact": exact_text(value), "float": nearest_float(value)}


def echo_csv(rows: Iterable[Iterable[object]]) -> None:
    """Print one CSV document, in which None is an empty cell."""
    cells = [["" if cell is None else cell for cell in row] for row in rows]
    click.echo(csv_document(cells).encode(), nl=False)
