"""The files that `partlab compare` is given, as named clusterings of the same items."""

import os
from collections.abc import Sequence

import click

from exact.files import Clusterings
from exact.files.clusterings import Overlap, check_named_labels
from partlab.cli.file_options import ListingColumns, Reading
from partlab.cli.terminal import echo


class CompareCommand(ListingColumns):
    """`--columns` takes two names, or any number where more than two clusterings are compared."""

    def is_column(self, word: str, listed: int, args: list[str]) -> bool:
        if any(arg.partition("=")[0] == "--reference" for arg in args):
            return super().is_column(word, listed, args)
        return listed < 2 or ("--all-pairs" in args and super().is_column(word, listed, args))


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
    if reference is not None and os.path.isfile(reference):
        files, reference = [reference, *(file for file in files if file != reference)], None
        many, has_first = True, True
    else:
        many = many or reference is not None or len(files) > 2
        has_first = reference is not None or not many
    if len(columns) > 2 and not many:
        raise click.UsageError("--columns takes two names, or more with --all-pairs")
    try:
        found = reading.read(
            files,
            columns,
            at_most=None if many else 2,
            reference=reference,
            keep=noise if has_first else [*noise, *ignore],
            ignore=ignore if has_first else (),
            covers=covers,
        )
    except Overlap as overlap:
        raise ValueError(
            f"{overlap}, so this is a cover and no partition; choose only measures of covers: pass "
            "--measure omega_index, or overlapping_nmi, or overlapping_element_centric"
        ) from None
    if len(found.names) < 2:
        raise click.UsageError(f"{files[0]} holds one clustering; give a second file or column")
    for option, labels in ("--noise", noise), ("--ignore", () if has_first else ignore):
        check_named_labels(option, labels, found.labels)
        for label in labels:
            if not any(label in column for column in found.labels):
                echo(f"partlab: no item has the {option[2:]} label {label!r}", err=True)
    return found
