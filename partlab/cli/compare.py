"""`partlab compare`."""

from collections.abc import Sequence
from itertools import combinations, compress, permutations
from typing import Any

import click

import exact
import partlab
from exact import Table, TooLargeError, UndefinedError
from exact.files import Clusterings
from exact.files.words import is_number
from exact.markup import printable
from exact.measures.all_pairs import lined_up
from exact.measures.contributions import Cell
from exact.measures.options import parse_option
from exact.names import full_name
from exact.progress import progress_display
from partlab.cli.compared_files import CompareCommand, named_clusterings
from partlab.cli.file_options import Reading, reading_options, tell_reading
from partlab.cli.ranked_runs import print_ranking, print_stability
from partlab.cli.request import Request, Values
from partlab.cli.terminal import echo, echo_json, echo_lines, json_option
from partlab.cli.values import echo_csv, json_value, with_unit

_DRIVEN = ("mutual_information", "adjusted_rand")


@click.command("compare", cls=CompareCommand)
@click.argument("files", nargs=-1, required=True, metavar="A [B ...]")
@click.option(
    "--columns",
    multiple=True,
    metavar="X Y",
    help="Two columns, or one in each of two files; with many runs, any number.",
)
@click.option("--all-pairs", is_flag=True, help="Compare every two columns, and print CSV.")
@click.option(
    "--reference", metavar="COLUMN|FILE", help="Rank the other runs against this, with intervals."
)
@click.option("--stability", is_flag=True, help="Score each run against all the others.")
@click.option(
    "--leave-out",
    type=click.Choice(["items", "blocks"]),
    help="With --reference: whether single items (the default) or whole blocks were sampled.",
)
@click.option(
    "--level",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    help="With --reference: the confidence level, 0.95 by default.",
)
@reading_options
@click.option(
    "--measure",
    "names",
    metavar="NAME",
    multiple=True,
    help="A measure of partitions or of covers, or a FILE.py of your own; repeatable.",
)
@click.option("--base", type=int, help="Base of the logarithms: 2 for bits.")
@click.option(
    "--noise", metavar="LABEL", multiple=True, help="Make each item with this label its own block."
)
@click.option(
    "--ignore", metavar="LABEL", multiple=True, help="Leave out the items with this label in A."
)
@click.option("--norm", help="For NMI and AMI: arithmetic, geometric, min, max or joint.")
@click.option(
    "--option", "settings", metavar="NAME=VALUE", multiple=True, help="Such as alpha=1/2, order=4."
)
@click.option(
    "--cells",
    type=click.IntRange(1),
    is_flag=False,
    flag_value=5,
    metavar="[K]",
    help="Also show the K cells (5) that contribute most to MI and to ARI.",
)
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, a row for each measure.")
@json_option
@click.option("--latex", "markup", flag_value="latex", help="Print many runs' table as LaTeX.")
@click.option("--markdown", "markup", flag_value="markdown", help="Or as Markdown.")
@click.option(
    "--draw",
    type=click.Choice(["table", "tree", "similarity"]),
    help="Draw the counts of two clusterings, the tree of many, or their similarity.",
)
@click.option("--out", metavar="FILE", help="With --draw: an .svg, .png or .pdf file.")
@click.option("--force", is_flag=True, help="Let --out replace a file.")
def command(
    *,
    files: tuple[str, ...],
    columns: tuple[str, ...],
    all_pairs: bool,
    reference: str | None,
    stability: bool,
    leave_out: str | None,
    level: float | None,
    reading: Reading,
    names: tuple[str, ...],
    base: int | None,
    noise: tuple[str, ...],
    ignore: tuple[str, ...],
    norm: str | None,
    settings: tuple[str, ...],
    cells: int | None,
    as_csv: bool,
    as_json: bool,
    markup: str | None,
    draw: str | None,
    out: str | None,
    force: bool,
) -> None:
    """Compare the clusterings in several files, or in the columns of one. '-' is standard input.

    The first is the reference in an asymmetric measure. Without --measure, the measures are Rand,
    ARI, MI, NMI, AMI and VI; many runs are scored by ARI. --id, --header, --delimiter, --skip,
    --format, --encoding and --sheet may each be given once for each file; "auto" leaves one to the
    rules.
    """
    is_ranking = reference is not None
    stability = stability or (len(files) > 2 and not (is_ranking or all_pairs or draw))
    _one_of(reference=is_ranking, stability=stability, all_pairs=all_pairs, cells=cells)
    _one_of(draw=draw, stability=stability, all_pairs=all_pairs, cells=cells)
    _one_of(csv=as_csv, json=as_json, draw=draw, **{markup or "latex": markup})
    _one_of(csv=as_csv, cells=cells)
    if (leave_out or level) and not is_ranking:
        raise click.UsageError("--leave-out and --level go with --reference")
    if markup and not (is_ranking or stability):
        raise click.UsageError(f"--{markup} goes with --reference or --stability")
    if bool(draw) != bool(out):
        raise click.UsageError("--draw and --out go together")
    options = dict(map(parse_option, settings)) | ({"norm": norm} if norm else {})
    if is_ranking or stability or draw:
        names = names or ("ARI",)
        request = Request.of(names, options, base, noise)
        if request.of_covers:
            raise click.UsageError("measures of covers are for two clusterings, or --all-pairs")
        many = not is_ranking and draw != "table"
        if many and ignore:
            raise click.UsageError("--ignore names a label of the reference, and there is none")
        found = named_clusterings(
            files, columns, reading, reference=reference, many=many, noise=noise, ignore=ignore
        )
        # What goes into a paper calls a measure as it was typed.
        typed = {full_name(name, exact.MEASURES): name for name in names if markup or draw}
        measures = {typed.get(each.name, each.name): each for each in request.of_tables}
        form = "json" if as_json else "csv" if as_csv else "text"
        level, leave_out = level or 0.95, leave_out or "items"
        truth, runs = (found.labels[0], _runs(found, 1)) if is_ranking else (None, _runs(found))
        try:
            if draw:
                _draw(draw, found, measures, request, out=out, force=force)
                tell_reading(found, in_full=True)
                return
            scores = partlab.compare(
                truth, runs, measures, level=level, leave_out=leave_out, **request.options
            )
        except (TypeError, TooLargeError, ModuleNotFoundError) as error:
            raise click.UsageError(str(error)) from None
        tell_reading(found, in_full=as_csv or bool(markup))
        if markup:
            echo_lines(getattr(scores, f"to_{markup}")().splitlines())
        elif is_ranking:
            print_ranking(found, scores, request, form, level, leave_out)
        else:
            print_stability(found, scores, form)
        return
    request = Request.of(names, options, base, noise)
    if request.of_covers and (noise or (cells and not request.of_tables)):
        raise click.UsageError("--noise and --cells are for partitions, not for measures of covers")
    covers = not request.of_tables
    found = named_clusterings(
        files, columns, reading, many=all_pairs, noise=noise, ignore=ignore, covers=covers
    )
    if all_pairs:
        _print_all_pairs(found, request, ignore, as_json)
        return
    table, values = request.on_labels(*found.labels)
    drivers = {n: _top_cells(table, n, cells, base) for n in _DRIVEN} if cells and table else {}
    tell_reading(found, in_full=as_csv)
    if as_json:
        document = {"n": found.n, "measures": _json_values(values), "read": found.read}
        if drivers:
            document["cells"] = {name: list(map(_json_cell, top)) for name, top in drivers.items()}
        echo_json(document)
    elif as_csv:
        _print_csv([(found.names[0], found.names[1], values)], request)
    else:
        _print_report(found, table, values, drivers, request)


def _one_of(**options: object) -> None:
    given = [f"--{name.replace('_', '-')}" for name, value in options.items() if value]
    if len(given) > 1:
        raise click.UsageError(f"{given[0]} cannot go with {given[1]}")


def _runs(found: Clusterings, first: int = 0) -> dict[str, list[Any]]:
    """The clusterings by name. One whose name is taken gets its number too."""
    runs: dict[str, list[Any]] = {}
    for place in range(first, len(found.names)):
        name = found.names[place]
        runs[f"{name} ({place + 1})" if name in runs else name] = found.labels[place]
    return runs


def _draw(
    kind: str, found: Clusterings, measures: dict[str, Any], request: Request, **file: Any
) -> None:
    if kind == "table":
        if len(found.names) > 2:
            raise click.UsageError("--draw table shows one run; choose it with --columns")
        names = found.names[0], found.names[1]
        partlab.draw_table(*found.labels, names=names, noise=request.noise, **file)
    elif kind == "tree":
        partlab.draw_tree(_runs(found), noise=request.noise, **file)
    else:
        name, *others = measures
        if others:
            raise click.UsageError("--draw similarity shows one measure")
        partlab.draw_similarity(_runs(found), name, **request.options, **file)


def _top_cells(table: Table, measure: str, limit: int, base: int | None) -> list[Cell]:
    try:
        return exact.top_cells(table, measure=measure, limit=limit, base=base)
    except UndefinedError as error:
        echo(f"partlab: no cells drive {measure}: {error}", err=True)
        return []


def _print_all_pairs(
    found: Clusterings, request: Request, ignore: Sequence[str], as_json: bool
) -> None:
    """Each unordered pair once, and in both orders if they can be told apart."""
    both_orders = bool(ignore) or not all(measure.symmetric for measure in request.of_tables)
    names, labels, pairs = found.names, list[Any](found.labels), []
    if not ignore and not request.of_covers:  # Each clustering is encoded once.
        labels = lined_up(list(zip(names, labels, strict=True)), request.noise)
    places = list((permutations if both_orders else combinations)(range(len(names)), 2))
    with progress_display() as show:
        for i, j in places:
            a, b = labels[i], labels[j]
            if ignore:
                kept = [label not in ignore for label in a]
                if not any(kept):
                    raise ValueError(f"--ignore leaves no item of column {names[i]!r}")
                a, b = list(compress(a, kept)), list(compress(b, kept))
            pairs.append((names[i], names[j], request.on_labels(a, b)[1]))
            show("pairs", len(pairs), len(places))
    tell_reading(found, in_full=not as_json)
    if as_json:
        listed = [{"a": a, "b": b, "measures": _json_values(values)} for a, b, values in pairs]
        echo_json({"n": found.n, "names": names, "pairs": listed, "read": found.read})
    else:
        _print_csv(pairs, request)


def _print_csv(pairs: Sequence[tuple[str, str, Values]], request: Request) -> None:
    rows: list[list[object]] = [["a", "b", "measure", "float", "exact", "unit", "undefined"]]
    for a, b, values in pairs:
        for name, value in _json_values(values).items():
            text = str(value.get("exact", ""))
            # A spreadsheet would take a leading minus sign for the start of a formula.
            text = f"({text})" if text.startswith("-") and not is_number(text) else text
            numbers = [value.get("float"), text, request.unit(name)]
            rows.append([printable(a), printable(b), name, *numbers, value.get("undefined")])
    echo_csv(rows)


def _print_report(
    found: Clusterings,
    table: Table | None,
    values: Values,
    drivers: dict[str, list[Cell]],
    request: Request,
) -> None:
    (a, b), width = found.names, max(map(len, values))
    if table:
        counts, noun = [table.rows.blocks, table.columns.blocks], "blocks"
    else:
        counts, noun = list(map(_count_clusters, found.labels)), "clusters"
    echo(f"items: {found.n:,}; {noun}: {counts[0]:,} in {a}, {counts[1]:,} in {b}")
    for name, value in values.items():
        if isinstance(value, str):
            echo(f"{name:<{width}}  {value.removeprefix(f'{name} is ')}")
        else:
            echo(f"{name:<{width}}  {with_unit(value, request.unit(name))}")
    for name, cells in drivers.items():
        echo()
        echo(f"cells that drive {name}:")
        for cell in cells:
            sizes = f"items {cell.items:,}, expected {exact.decimal(cell.expected, 4)}"
            share = with_unit(cell.contribution, request.unit(name))
            echo(f"  {cell.row!r} × {cell.column!r}: {sizes}; adds {share}")
    echo()
    echo_lines(found.read)


def _count_clusters(labels: list[Any]) -> int:
    return len({one for label in labels for one in (label if isinstance(label, list) else [label])})


def _json_values(values: Values) -> dict[str, dict[str, str | float | None]]:
    return {
        name: {"undefined": value} if isinstance(value, str) else json_value(value)
        for name, value in values.items()
    }


def _json_cell(cell: Cell) -> dict[str, object]:
    numbers = {"expected": json_value(cell.expected), "contribution": json_value(cell.contribution)}
    return {"row": cell.row, "column": cell.column, "items": cell.items, **numbers}
