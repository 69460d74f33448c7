"""`partlab consensus`."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from threading import Event
from typing import Any

import click

import lattice
from exact import MEASURES
from exact.files import Clusterings, csv_document
from exact.files.writing import check_destination, write_whole
from exact.names import full_name, look_up, plural
from exact.numbers import Exact, exact_text, report_text
from exact.numbers.conversions import nearest_float
from lattice.median.deadline import DEFAULT_SECONDS
from lattice.median.distances import METRICS, as_distance
from partlab.cli import INTERRUPTED
from partlab.cli.file_options import ListingColumns, Reading, reading_options, tell_reading
from partlab.cli.terminal import echo, echo_json, echo_lines, json_option
from partlab.cli.values import with_unit

_ITEMS_SHOWN = 200
_NAMES_SHOWN = 12
_LARGEST_JSON_INTEGER = 10**300


@click.command("consensus", cls=ListingColumns)
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--distance",
    default="hamming",
    show_default=True,
    metavar="NAME",
    help=f"{', '.join(METRICS)}, another distance, or a FILE.py that defines one measure.",
)
@click.option("--weights", metavar="W,W,...", help="One for each member, such as 2,1,0.5,1/3.")
@click.option(
    "--columns",
    multiple=True,
    metavar="X Y ...",
    help="The members, if not every column is one; of several files, the column to read. "
    "Commas may part the names too.",
)
@click.option("--max-blocks", type=click.IntRange(1), metavar="K", help="The most blocks allowed.")
@click.option("--partial", is_flag=True, help="A member has no say on an item without a label.")
@click.option(
    "--ignore", multiple=True, metavar="LABEL", help="Nor on an item with this label, such as -1."
)
@click.option(
    "--noise", multiple=True, metavar="LABEL", help="Make each item with this label its own block."
)
@click.option("--firmness", is_flag=True, help="Also tell how firmly each item belongs, 0 to 1.")
@click.option(
    "--time-limit",
    type=float,
    metavar="S",
    help=f"Seconds to search: {DEFAULT_SECONDS} by default, inf for no limit.",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Seed of the local search.")
@click.option("--out", metavar="FILE", help="Write each item's id and block as CSV.")
@click.option("--force", is_flag=True, help="Let --out replace a file, though never the input.")
@json_option
@reading_options
def command(
    files: tuple[str, ...],
    distance: str,
    weights: str | None,
    columns: tuple[str, ...],
    partial: bool,
    ignore: tuple[str, ...],
    noise: tuple[str, ...],
    firmness: bool,
    out: str | None,
    force: bool,
    as_json: bool,
    reading: Reading,
    **search: Any,
) -> int:
    """Find the partition with the least total distance to the members.

    These are the columns of one FILE, or one clustering from each of several.
    Ctrl-C ends the search and reports the best partition so far.
    """
    if full_name(distance, MEASURES) not in MEASURES:
        distance = _measure_in(distance)
    function = as_distance(distance)
    exact_weights = None if weights is None else [_weight(text) for text in weights.split(",")]
    if out is not None:
        _check_destination(Path(out), files, force)
    if partial and (reading.options["shared"] or reading.options["unclustered"]):
        raise click.UsageError("--partial cannot go with --shared or --unclustered")
    members = reading.read(
        files,
        # Names in a list are taken whole, so that they may hold commas.
        columns[0].split(",") if len(columns) == 1 else columns,
        lacks=["covers"],
        at_most=None if len(files) == 1 else 1,
        exactly=exact_weights and len(exact_weights),
        pooled=True,
        partial=partial,
        has_first=False,
        noise=noise,
        ignore=ignore,
    )
    with _noticing_interrupts() as interrupted:
        result = lattice.consensus(
            members.labels,
            function,
            weights=exact_weights,
            partial=partial,
            ignore=list(ignore) or None,
            noise=list(noise) or None,
            stop=interrupted,
            **search,
        )
    tell_reading(members)
    firm = [float(share) for share in result.firmness] if firmness else None
    try:
        if out is not None:
            _write(Path(out), members, result, firm, force)
    finally:
        # Neither a failed write nor a closed pipe should cost the user the search.
        if as_json:
            echo_json(_document(members, result, distance) | ({"firmness": firm} if firm else {}))
        else:
            _report(members, result, distance, firm, with_blocks=out is None)
    return INTERRUPTED if interrupted() else 0


def _measure_in(file: str) -> str:
    """The name of the one measure that a user's file defines. Any other word stays as it is."""
    # This brings in the claims engine, which built-in distances need not wait for.
    from proofs_checks.claims.user_files import is_file_name, load_file

    if not is_file_name(file):
        return file
    names = [measure.name for measure in load_file(file).measures]
    if len(names) != 1:
        raise ValueError(
            f"{file} must define one distance with @exact.measure, "
            f"but it defines {', '.join(names) or 'none'}"
        )
    return names[0]


def _weight(text: str) -> Fraction:
    try:
        if "e" not in text.lower():
            return Fraction(text)
    except (ValueError, ZeroDivisionError):
        pass
    raise ValueError(f"--weights takes numbers such as 2, 0.5 or 1/3, not {text!r}")


def _check_destination(out: Path, files: Sequence[str], force: bool) -> None:
    """Refuse before the search what could not be written after it."""
    for file in files if out.exists() else ():
        if os.path.samestat(out.stat(), os.fstat(0) if file == "-" else os.stat(file)):
            raise ValueError(f"--out {out} is an input; choose another name")
    check_destination(out, force=force)


@contextmanager
def _noticing_interrupts() -> Iterator[Callable[[], bool]]:
    """A function that tells whether Ctrl-C was pressed. A second one aborts as usual."""
    pressed = Event()

    def notice(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    previous = signal.signal(signal.SIGINT, notice)
    try:
        yield pressed.is_set
    finally:
        signal.signal(signal.SIGINT, previous)


def _ids(members: Clusterings) -> list[str]:
    """The ids, or the number that each row had before any was left out."""
    return members.ids or [str(position + 1) for position in members.positions]


def _write(
    out: Path,
    members: Clusterings,
    result: lattice.Consensus,
    firm: list[float] | None,
    force: bool,
) -> None:
    columns: list[list[object]] = [
        [members.id_name or "item", *_ids(members)],
        ["consensus", *result.labels],
    ]
    if firm:
        columns.append(["firmness", *firm])
    text = csv_document(list(zip(*columns, strict=True)))
    write_whole({out: text.encode()}, force=force)


def _document(members: Clusterings, result: lattice.Consensus, distance: str) -> dict[str, object]:
    return {
        "labels": result.labels,
        "cost": _whole_or_text(result.cost),
        "lower_bound": _whole_or_text(result.lower_bound),
        "optimal": result.optimal,
        "stopped": result.stopped,
        "cost_float": nearest_float(result.cost),
        "lower_bound_float": nearest_float(result.lower_bound),
        "distance": distance,
        "members": members.names,
        "ids": members.ids,
        "read": members.read,
    }


def _whole_or_text(value: Exact) -> int | str:
    is_whole = isinstance(value, int | Fraction) and value.denominator == 1
    return int(value) if is_whole and value < _LARGEST_JSON_INTEGER else exact_text(value)


def _report(
    members: Clusterings,
    result: lattice.Consensus,
    distance: str,
    firm: list[float] | None,
    *,
    with_blocks: bool,
) -> None:
    blocks, names = result.partition.blocks, members.names
    shown = [*names[:_NAMES_SHOWN], "..."] if len(names) > _NAMES_SHOWN else names
    unit = look_up("distance", distance, MEASURES).unit
    echo(f"members: {len(names):,} ({', '.join(shown)})")
    echo(f"items: {members.n:,}, in {plural(len(blocks), 'block')}")
    echo(f"total {distance}: {with_unit(result.cost, unit)}")
    echo(f"lower bound: {report_text(result.lower_bound)}")
    if result.optimal:
        echo("optimal: proven")
    else:
        percent = 100 * float(result.gap * Fraction(1) / result.cost)
        echo(f"optimal: not proven; the gap is {report_text(result.gap)} ({percent:.3g}%)")
        echo(f"stopped: {result.reason}")
    if with_blocks and members.n > _ITEMS_SHOWN:
        echo("pass --out FILE or --json for each item's block")
    elif with_blocks:
        ids = _ids(members)
        if firm:
            ids = [f"{item} ({share:.2f})" for item, share in zip(ids, firm, strict=True)]
        for label, block in enumerate(blocks):
            echo(f"  {label}: {', '.join(ids[item - 1] for item in block)}")
    echo()
    echo_lines(members.read)
