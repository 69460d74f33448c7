"""The options that say how to read files of clusterings, for every subcommand that reads them."""

import os
import shlex
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeAlias

import click

from exact.files import Clusterings, Items, Layout, Question
from exact.files import reading as readings
from exact.files.formats import FORMATS
from exact.files.reading import AUTO, PER_FILE
from exact.files.records import DELIMITERS
from exact.files.search import read
from partlab.cli import BAD_INPUT
from partlab.cli.terminal import echo

Choice: TypeAlias = tuple[str, dict[str, Any]]
"""A command to offer: what sets it apart, in words, and the values of its options."""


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
    click.option(
        "--runs",
        "run_column",
        metavar="COLUMN",
        multiple=True,
        help="The column that names the runs, in a tidy table of item, run and label.",
    ),
    click.option("--no-id", is_flag=True, help="Read columns that look like ids or amounts too."),
    click.option(
        "--transpose/--no-transpose",
        default=None,
        help="Whether each row is a clustering or an item.",
    ),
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
    click.option(
        "--sheet", metavar="NAME", multiple=True, help="A workbook's sheet, or a .npz array."
    ),
    click.option(
        "--labels",
        type=click.Choice(["text", "folded", "lists"]),
        help="Each spelling is a label; or case and a number's spelling do not count; "
        "or a field lists several labels.",
    ),
    click.option("--keep", metavar="LABEL", multiple=True, help="Read NA or the like as a label."),
    click.option("--missing", metavar="LABEL", multiple=True, help="Read this as no label."),
    click.option("--shared", is_flag=True, help="Keep only the items that every clustering has."),
    click.option("--unclustered", is_flag=True, help="An item without a label is in no cluster."),
    click.option(
        "--by-position", is_flag=True, help="Match files line by line, whatever their ids."
    ),
]
_FOR_ALL_FILES = ("no_id", "transpose", "labels", "keep", "missing")
_OF_ITEMS = ("shared", "unclustered", "by_position")
_ARGUMENTS = "partlab.arguments"
# What a measure of covers replaces, or cannot go with.
_OF_PARTITIONS = ("--measure", "--norm", "--option", "--cells", "--noise", "--base")


@dataclass(frozen=True)
class Reading:
    """The reading options, by the names of the fields of Layout and of Items."""

    options: dict[str, Any]

    def read(
        self,
        paths: Sequence[str],
        columns: Sequence[str],
        lacks: Collection[str],
        further: Callable[[Sequence[Choice]], Iterable[Choice]] = lambda _: (),
        **needs: Any,
    ) -> Clusterings:
        """The clusterings in some files, or an exit with a command for each way to read them.

        `needs` are fields of `readings.Reading` or of Items. The command `lacks` some of them,
        and may offer `further` commands, given the reader's own.
        """
        if self.options["shared"] and self.options["unclustered"]:
            raise click.UsageError("--shared cannot go with --unclustered")
        items = Items(**{name: self.options[name] for name in _OF_ITEMS})
        given = readings.Reading(tuple(paths), self._layouts(len(paths)), tuple(columns), items)
        for name, value in needs.items():
            given = given.changed(name, value)
        try:
            return read(given, _settings, lacks)
        except Question as question:
            for cause in question.causes:
                echo(f"partlab: {cause}", err=True)
            for account, settings in (*question.choices, *further(question.choices)):
                if account:
                    echo(f"# {account}", err=True)
                echo(_command(_settings(given), settings), err=True)
            raise click.exceptions.Exit(BAD_INPUT) from None

    def _layouts(self, files: int) -> tuple[Layout, ...]:
        given = {name: values for name in PER_FILE if (values := self.options[name])}
        for name, values in given.items():
            if len(values) not in (1, files):
                raise click.UsageError(f"give {_option(name)} once, or once for each file")
        common = {name: self.options[name] for name in _FOR_ALL_FILES}
        own = [{name: v[file % len(v)] for name, v in given.items()} for file in range(files)]
        return tuple(Layout(**common, **{k: v for k, v in o.items() if v != AUTO}) for o in own)


def _option(name: str) -> str:
    return {"id_column": "--id", "run_column": "--runs"}.get(name, "--" + name.replace("_", "-"))


def _settings(reading: readings.Reading) -> dict[str, list[Any]]:
    """The values that each option has in a reading, one for each time that it is given."""
    first, items = reading.layouts[0], reading.items
    settings: dict[str, list[Any]] = {"--columns": list(reading.columns)}
    for name in PER_FILE:
        values = [getattr(layout, name) for layout in reading.layouts]
        values = values if len(set(values)) > 1 else [v for v in values[:1] if v is not None]
        settings[_option(name)] = [AUTO if value is None else value for value in values]
    flags = {_option(name): getattr(items, name) for name in (*_OF_ITEMS, "partial")}
    flags |= {"--no-id": first.no_id, "--all-pairs": reading.at_most is None}
    return settings | {
        **{option: [True] if is_set else [] for option, is_set in flags.items()},
        "--transpose": [] if first.transpose is None else [first.transpose],
        "--labels": [first.labels] if first.labels else [],
        "--measure": ["omega_index"] if items.covers else [],
        "--keep": list(first.keep),
        "--missing": list(first.missing),
        "--noise": list(reading.noise),
        "--ignore": list(items.ignore),
    }


def _command(given: dict[str, list[Any]], wanted: dict[str, list[Any]]) -> str:
    """The command that the user typed, with the options that differ in `wanted` replaced."""
    context = click.get_current_context()
    changed = {option: values for option, values in wanted.items() if values != given.get(option)}
    dropped = {
        "--columns",
        *changed,
        *(f"--no-{option[2:]}" for option in changed if option != "--id"),
    }
    dropped.update(_OF_PARTITIONS if "--measure" in changed else ())
    files, words = [], []
    for option, *values in _typed(context):
        if not option:
            files += values
        elif option not in dropped:
            words += [option, *values]
    columns = wanted["--columns"]
    for option, values in changed.items():
        for value in values if option != "--columns" else ():
            if isinstance(value, bool):
                words.append(option if value else f"--no-{option[2:]}")
            else:
                words += [option, str(value)]
    words += ["--columns", *columns] if columns else []
    return shlex.join(["partlab", context.info_name or "", *files, *words])


def _typed(context: click.Context) -> Iterator[list[str]]:
    """Each option as it was typed, with its value. A file has the empty option."""
    options = [p for p in context.command.params if isinstance(p, click.Option) and not p.is_flag]
    with_value = {name for option in options for name in option.opts}
    words = list(context.meta[_ARGUMENTS])
    while words:
        word = words.pop(0)
        if word == "--":
            yield ["", *(f"./{file}" if file.startswith("-") else file for file in words)]
            return
        if not word.startswith("--"):
            yield ["", word]
        elif word in with_value and words and not words[0].startswith("--"):
            yield [word, words.pop(0)]
        else:
            yield word.split("=", 1)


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
        ctx.meta[_ARGUMENTS] = tuple(spelled_out)
        return super().parse_args(ctx, spelled_out)

    def is_column(self, word: str, listed: int, args: list[str]) -> bool:
        """Whether a `word` after so many `listed` columns is one more."""
        has_file = args[0] == "-" or not args[0].startswith("-")
        return has_file or not os.path.isfile(word)


def tell_reading(found: Clusterings, *, in_full: bool = False) -> None:
    """Print the reader's notes on standard error. `in_full`, also how each file was read."""
    for note in (*found.read, *found.notes) if in_full else found.notes:
        echo(f"partlab: {note}", err=True)
