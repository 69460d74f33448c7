"""The options that say how to read files of clusterings, for every subcommand that reads them."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

import click

from exact.files import Clusterings, Items, Layout, read_columns, read_files
from exact.files.formats import FORMATS
from exact.files.layout import AUTO, DELIMITERS, PER_FILE, option_name
from partlab.cli.terminal import echo


def _line_count(_context: Any, _option: Any, values: tuple[str, ...]) -> tuple[int | str, ...]:
    if not all(value == AUTO or value.isdecimal() for value in values):
        raise click.BadParameter("it is a number of lines")
    return tuple(value if value == AUTO else int(value) for value in values)


_OPTIONS = [
    click.option(
        "--id",
        "id_column",
        metavar="COLUMN",
        multiple=True,
        help="The column that names the items, by name or by number from 1.",
    ),
    click.option("--no-id", is_flag=True, help="Read columns that look like ids or amounts too."),
    click.option("--transpose", is_flag=True, help="Each row of the one file is a clustering."),
    click.option("--header/--no-header", multiple=True, help="Whether the columns have names."),
    click.option("--delimiter", multiple=True, help=f"A character, or {', '.join(DELIMITERS)}."),
    click.option(
        "--skip", metavar="N", multiple=True, callback=_line_count, help="Lines of title to skip."
    ),
    click.option(
        "--format",
        type=click.Choice([AUTO, *FORMATS]),
        metavar="NAME",
        multiple=True,
        help=f"For a file without a signature: {', '.join(FORMATS)}.",
    ),
    click.option("--encoding", metavar="NAME", multiple=True, help="Such as utf-8 or shift_jis."),
    click.option("--sheet", metavar="NAME", multiple=True, help="The sheet of a workbook."),
    click.option(
        "--labels",
        type=click.Choice(["text", "folded", "lists"]),
        help="Each spelling is a label; or case and a number's spelling do not count; "
        "or a field lists several labels.",
    ),
    click.option("--keep", metavar="LABEL", multiple=True, help="Read NA or the like as a label."),
    click.option("--shared", is_flag=True, help="Keep only the items that every clustering has."),
    click.option("--unclustered", is_flag=True, help="An item without a label is in no cluster."),
    click.option(
        "--by-position", is_flag=True, help="Match files line by line, whatever their ids."
    ),
]
_FOR_ALL_FILES = ("no_id", "transpose", "labels", "keep")
_OF_ITEMS = ("shared", "unclustered", "by_position")


@dataclass(frozen=True)
class Reading:
    """The reading options, by the names of the fields of Layout and of Items."""

    options: dict[str, Any]

    def read(
        self,
        paths: Sequence[str],
        columns: Sequence[str],
        *,
        at_most: int | None = None,
        keep: Sequence[str] = (),
        **items: Any,
    ) -> Clusterings:
        """The clusterings in the `columns` of one file, or one from each of several `paths`.

        Of one file, `at_most` so many are read unasked. `keep` are labels that other options
        name, and `items` further fields of Items.
        """
        if self.options["shared"] and self.options["unclustered"]:
            raise click.UsageError("--shared cannot go with --unclustered")
        layouts = self._layouts(len(paths), keep)
        wanted = Items(**{name: self.options[name] for name in _OF_ITEMS}, **items)
        if len(paths) == 1:
            return read_columns(paths[0], layouts[0], columns or None, wanted, at_most)
        if len(columns) not in (0, 1, len(paths)):
            raise click.UsageError("give --columns one name, or one for each file")
        return read_files(
            paths, layouts, list(columns) * (len(paths) // (len(columns) or 1)), wanted
        )

    def _layouts(self, files: int, keep: Sequence[str]) -> list[Layout]:
        given = {name: values for name in PER_FILE if (values := self.options[name])}
        for name, values in given.items():
            if len(values) not in (1, files):
                raise click.UsageError(f"give {option_name(name)} once, or once for each file")
        common = {name: self.options[name] for name in _FOR_ALL_FILES}
        common["keep"] += tuple(keep)
        own = [{name: v[file % len(v)] for name, v in given.items()} for file in range(files)]
        return [Layout(**common, **{k: v for k, v in o.items() if v != AUTO}) for o in own]


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options to a command, which receives them as one argument, `reading: Reading`."""

    @wraps(command)
    def with_reading(**others: Any) -> Any:
        options = {name: others.pop(name) for name in (*PER_FILE, *_FOR_ALL_FILES, *_OF_ITEMS)}
        return command(reading=Reading(options), **others)

    decorated: Callable[..., Any] = with_reading
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


class ListingColumns(click.Command):
    """Lets `--columns` take every word up to the next option or file, which click cannot do."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelled_out: list[str] = []
        listed = 0
        for word in args:
            is_open = spelled_out[-2:-1] == ["--columns"] and not word.startswith("-")
            if is_open and self.is_column(word, listed, args):
                spelled_out.append("--columns")
            listed += spelled_out[-1:] == ["--columns"]
            spelled_out.append(word)
        return super().parse_args(ctx, spelled_out)

    def is_column(self, word: str, listed: int, args: list[str]) -> bool:
        """Whether a `word` after so many `listed` columns is one more."""
        has_file = args[0] == "-" or not args[0].startswith("-")
        return has_file or not os.path.isfile(word)


def tell_reading(found: Clusterings, *, in_full: bool = False) -> None:
    """Print the reader's notes on standard error. `in_full`, also how each file was read."""
    for note in (*found.read, *found.notes) if in_full else found.notes:
        echo(f"partlab: {note}", err=True)
