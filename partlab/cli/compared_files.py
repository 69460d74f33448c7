"""The files that `partlab compare` is given, as named clusterings of the same items."""

import os
from collections.abc import Iterator, Sequence
from functools import partial

import click

from exact.files import Clusterings
from exact.files.reading import AUTO
from partlab.cli.file_options import Choice, ListingColumns, Reading


class CompareCommand(ListingColumns):
    """`--columns` takes two names, or any number where more than two clusterings are compared."""

    def is_column(self, word: str, listed: int, args: list[str]) -> bool:
        if any(arg.partition("=")[0] == "--reference" for arg in args):
            return super().is_column(word, listed, args)
        if listed < 2:
            return True
        return (
            super().is_column(word, listed, args)
            if "--all-pairs" in args
            else not os.path.exists(word)
        )


def named_clusterings(
    files: Sequence[str],
    columns: Sequence[str],
    reading: Reading,
    *,
    reference: str | None = None,
    many: bool = False,
    noise: Sequence[str] = (),
    ignore: Sequence[str] = (),
    covers: bool = False,
) -> Clusterings:
    """Two clusterings; or all that there are, with `many`, a `reference` or over two `files`.

    The `reference` is a column or a file, and comes first. The items that the first clustering
    gives a label to `ignore` are left out, except among many without a reference, where no
    clustering is the first.
    """
    is_file = reference is not None and (reference in files or os.path.isfile(reference))
    has_first = reference is not None or not (many or len(files) > 2)
    is_pair = reference is None and has_first
    if reference is not None and is_file:
        files = [reference, *(file for file in files if file != reference)]
    if len(columns) > 2 and is_pair:
        raise click.UsageError("--columns takes two names, or more with --all-pairs")
    lacks = ["partial"]
    if reference is not None or not (is_pair or many):  # These take no measures of covers.
        lacks.append("covers")
    if any(map(click.get_current_context().params.get, ("cells", "draw"))):
        lacks.append("at_most")
    return reading.read(
        files,
        columns,
        lacks,
        partial(_of_many_runs, files[0]) if is_pair and "at_most" not in lacks else lambda _: (),
        at_least=2,
        at_most=2 // len(files) if is_pair else None,
        reference=None if is_file else reference,
        starts_with_reference=is_file,
        has_first=has_first,
        noise=tuple(noise),
        ignore=tuple(ignore),
        covers=covers,
    )


def _of_many_runs(first_file: str, choices: Sequence[Choice]) -> Iterator[Choice]:
    """Where the reader asks for two columns out of many, the commands that take them all."""
    readings = [settings for _, settings in choices if not settings["--measure"]]  # No covers.
    columns = [settings["--columns"] for settings in readings if settings["--columns"]]
    whole = next((settings for settings in readings if settings["--all-pairs"]), None)
    if whole and columns:
        whole = whole | {"--all-pairs": []}
        if not whole["--ignore"]:
            yield "each run against the others", whole | {"--stability": [True]}
        yield "the others ranked against one column", whole | {"--reference": columns[0][:1]}
    elif len({tuple(names) for names in columns if names[0] == AUTO}) > 1:
        ranked = readings[0] | {"--columns": [], "--reference": [first_file]}
        yield "every run, ranked against the first file", ranked
