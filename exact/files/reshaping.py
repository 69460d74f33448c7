"""Tables without a column for each clustering: tidy ones, and those that lie on their side."""

import re
from dataclasses import replace
from itertools import permutations

from exact.files.reading import ASK, FITS, Fork, Layout, Option
from exact.files.sheet import Sheet, sheet_of_columns
from exact.files.words import are_row_numbers, name_key, never_repeats

_NAME_OF_RUNS = re.compile(r"(run|member|seed|method|algorithm|partition|clustering|k)[\W_\d]*")


def reshaped(sheet: Sheet, layout: Layout, names: list[str], files: int) -> Sheet:
    """The sheet with a row for each item and a column for each clustering, such as the `names`."""
    if layout.transpose and (files > 1 or sheet.id_column is not None):
        raise ValueError("--transpose is for one table that holds all the clusterings")
    if layout.transpose:
        return _transposed(sheet, layout)
    if layout.run_column and (sheet.has(layout.run_column) or files == 1):
        return _spread(sheet, layout.id_column, sheet.find(layout.run_column))
    if layout.no_id or sheet.id_column is not None or (names and all(map(sheet.has, names))):
        return sheet
    if tidy := _as_tidy(sheet, layout, names):
        return tidy
    if files == 1 and layout.transpose is None and _may_lie_on_its_side(sheet, layout, names):
        options = [Option("each row is a clustering", FITS if names else ASK, transpose=True)]
        if sheet.header and _names_of_rows(sheet, layout) is None and sheet.is_key(0):
            case = "each row is a clustering, after its name"
            options.append(Option(case, transpose=True, id_column=sheet.handle(0)))
        cause = f"{sheet.source}: its {len(sheet.cells):,} rows may be items or clusterings"
        raise Fork(cause, Option("each row is an item", FITS, transpose=False), *options)
    return sheet


def _is_named_as_runs(name: str) -> bool:
    return _NAME_OF_RUNS.fullmatch(name_key(name)) is not None


def _names_of_rows(sheet: Sheet, layout: Layout) -> int | None:
    if layout.id_column:
        return sheet.find(layout.id_column)
    is_apart = sheet.has_own_words(0) or sheet.has_fractions(0) or _is_named_as_runs(sheet.name(0))
    return 0 if sheet.row_names or (is_apart and never_repeats(sheet.cells[:, 0])) else None


def _may_lie_on_its_side(sheet: Sheet, layout: Layout, names: list[str]) -> bool:
    """Whether the rows make sense as clusterings, and neither names nor shape speak against it."""
    ids = _names_of_rows(sheet, layout)
    columns = [i for i in range(sheet.width) if i != ids]
    head, rows = sheet.cells[:200, columns].tolist(), len(sheet.cells)
    if len(columns) < 3 or all(len(set(row)) == len(row) for row in head):
        return False
    row_names = None if ids is None else sheet.column(ids)
    has_header = sheet.header and not are_row_numbers([sheet.header[i] for i in columns])
    if not has_header and (row_names is None or are_row_numbers(row_names)):
        # Very many clusterings of a few items would not need more labels than items.
        return rows <= 100 * len(columns) or len(set().union(*head)) <= len(columns) + 1
    has_named_ids = ids is not None and sheet.is_named_as_ids(ids)
    if has_named_ids or _is_named_as_runs(sheet.name(columns[-1])):
        return False
    if row_names and not layout.id_column:
        are_runs = _is_named_as_runs(sheet.name(ids or 0)) or _is_named_as_runs(row_names[0])
        return are_runs or len(columns) >= rows or any(name in row_names for name in names)
    return len(columns) > max(rows, 5)


def _transposed(sheet: Sheet, layout: Layout) -> Sheet:
    names = _names_of_rows(sheet, layout)
    items = [i for i in range(len(sheet.row_names), sheet.width) if i != names]
    if not never_repeats(ids := list(map(sheet.name, items))):
        raise ValueError(f"{sheet.source}: the header would name the items, and has a name twice")
    runs = map(str, range(1, len(sheet.cells) + 1)) if names is None else sheet.column(names)
    form, columns = f"{sheet.form}, transposed", [ids, *sheet.cells[:, items]]
    turned = sheet_of_columns(sheet.source, form, ["", *runs], columns, id_column=0)
    return replace(turned, unit="item", notes=sheet.notes)


def _tidy_columns(sheet: Sheet) -> list[int]:
    """The columns but for row names, remarks, and measurements beside three others."""
    columns = sheet.without_remarks(list(range(len(sheet.row_names), sheet.width)))[1]
    return [i for i in columns if not sheet.has_fractions(i)] if len(columns) > 3 else columns


def _as_tidy(sheet: Sheet, layout: Layout, names: list[str]) -> Sheet | None:
    """In a tidy table items come again, and no item comes twice with the same run."""
    if sheet.width > 8 or len(columns := _tidy_columns(sheet)) != 3:
        return None
    if any(map(sheet.is_key, columns)):
        return None
    rows, fitting = len(sheet.cells), []
    named_runs = [i for i in columns if _is_named_as_runs(sheet.name(i))]
    for item, run in permutations(columns, 2):
        head = list(zip(sheet.cells[:1000, item], sheet.cells[:1000, run], strict=True))
        if not never_repeats(head) or (layout.id_column and sheet.find(layout.id_column) != item):
            continue
        items, runs = len(sheet.distinct(item)), len(sheet.distinct(run))
        is_run = named_runs == [run] if named_runs else _is_named_as_runs(sheet.cells[0, run])
        signs = is_run + bool(layout.id_column or sheet.is_named_as_ids(item))
        signs += 2 * any(name in sheet.distinct(run) for name in names)
        filled = rows / (items * runs)
        if rows < 1.3 * max(items, runs) or filled > 1:
            continue
        is_full = filled == 1
        if signs or is_full or (rows >= 20 and filled > 0.2):
            has_run_names = sheet.has_own_words(run) and items >= 3 * runs
            is_clear = signs > 1 or (is_full and rows >= 8 and (signs > 0 or has_run_names))
            fitting.append((signs, filled, is_clear, item, run))
    if not fitting:
        return None
    signs, filled, is_clear, item, run = max(fitting)
    if is_clear:
        return _spread(sheet, sheet.handle(item), run)
    options = []
    for *evidence, _, item, run in fitting:
        if evidence == [signs, filled]:
            case = f"{sheet.title(item)} names items and {sheet.title(run)} runs"
            options.append(Option(case, id_column=sheet.handle(item), run_column=sheet.handle(run)))
    cause = f"{sheet.source} may be a tidy table of item, run and label"
    raise Fork(cause, *options, Option("every column is a clustering", FITS, no_id=True))


def _spread(sheet: Sheet, id_column: str | None, run: int) -> Sheet:
    others = [i for i in _tidy_columns(sheet) if i != run]
    item = max(others, key=lambda i: len(sheet.distinct(i)), default=run)
    item = sheet.find(id_column) if id_column else item
    if len(others) != 2 or item not in others:
        raise ValueError(f"{sheet.source}: a tidy table has a column each for item, run and label")
    (label,) = set(others) - {item}
    pairs = list(zip(sheet.column(item), sheet.column(run), strict=True))
    rows = {pair: row for row, pair in enumerate(pairs)}
    for row, pair in enumerate(pairs):
        if rows[pair] != row or "" in pair:
            raise ValueError(
                f"{sheet.place(rows[pair])}: the item or run is blank, or both come again"
            )
    ids, runs = list(sheet.distinct(item)), list(sheet.distinct(run))
    if len(ids) * len(runs) > max(100 * len(pairs), 10**6):
        raise ValueError(f"{sheet.source}: its runs label less than one item in a hundred")
    labels = dict(zip(pairs, sheet.column(label), strict=True))
    columns = [ids, *([labels.get((i, r), "") for i in ids] for r in runs)]
    lines = dict(zip(sheet.column(item)[::-1], sheet.lines[::-1], strict=True))
    form = f"{sheet.form}, tidy, with runs in {sheet.title(run)} and labels in {sheet.title(label)}"
    passed = sorted({*range(len(sheet.row_names), sheet.width)} - {item, run, label})
    sheet = sheet.noting(f"passed over {sheet.listed(passed)}") if passed else sheet
    header, numbers = [sheet.name(item), *runs], [lines[i] for i in ids]
    spread = sheet_of_columns(sheet.source, form, header, columns, numbers, id_column=0)
    return replace(spread, unit=sheet.unit, encoding=sheet.encoding, notes=sheet.notes)
