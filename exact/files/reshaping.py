"""Tables without a column for each clustering: tidy ones, and those that lie on their side."""

import re
from collections import defaultdict
from itertools import permutations

from exact.files.reading import ASK, FITS, Fork, Layout, Option
from exact.files.sheet import Sheet
from exact.files.words import are_row_numbers, never_repeats

_RUN = re.compile(r"(?i)(run|member|seed|method|algorithm|partition|clustering|k)[\W_\d]*$")


def reshaped(sheet: Sheet, layout: Layout, names: list[str], is_alone: bool) -> Sheet:
    """The sheet with a row for each item and a column for each clustering, such as the `names`."""
    if sheet.label_column is not None:
        return sheet
    if layout.transpose and (not is_alone or sheet.id_column is not None):
        raise ValueError("--transpose is for one table that holds all the clusterings")
    if layout.transpose:
        return _transposed(sheet, _names_of_rows(sheet, layout))
    if layout.run_column and (is_alone or sheet.named(layout.run_column)):
        return _spread(sheet, layout.id_column, sheet.find(layout.run_column))
    if layout.no_id or sheet.id_column is not None or (names and all(map(sheet.named, names))):
        return sheet
    if tidy := _as_tidy(sheet, layout.id_column, names):
        return tidy
    if is_alone and layout.transpose is None:
        _check_sides(sheet, _names_of_rows(sheet, layout), names)
    return sheet


def _names_of_rows(sheet: Sheet, layout: Layout) -> int | None:
    if layout.id_column:
        return sheet.find(layout.id_column)
    is_apart = sheet.has_own_words(0) or sheet.has_fractions(0) or _RUN.match(sheet.name(0))
    return 0 if sheet.row_names or (is_apart and never_repeats(sheet.columns[0])) else None


def _check_sides(sheet: Sheet, ids: int | None, names: list[str]) -> None:
    """Fork if the rows make sense as clusterings, and neither names nor shape speak against it."""
    head = [column[:200] for i, column in enumerate(sheet.columns) if i != ids]
    header = [sheet.name(i) for i in range(sheet.width) if i != ids]
    rows = ["1"] if ids is None else sheet.columns[ids]
    if are_row_numbers(rows) and (not sheet.header or are_row_numbers(header)):
        # Very many clusterings of a few items would not need more labels than items.
        fits = len(sheet) <= 100 * len(head) or len(set().union(*head)) <= len(head) + 1
    else:
        are_runs = ids == 0 and (_RUN.match(sheet.name(0)) or _RUN.match(rows[0]))
        are_items = sheet.is_named_as_ids(ids or 0) or _RUN.match(sheet.name(sheet.width - 1))
        fits = not are_items and bool(
            are_runs or len(head) >= max(len(sheet), 6 if ids is None else 0) or {*names} & {*rows}
        )
    if fits and len(head) > 2 and not all(map(never_repeats, zip(*head, strict=True))):
        options = [Option(FITS, transpose=False), Option(FITS if names else ASK, transpose=True)]
        if sheet.header and ids is None and sheet.is_key(0):
            options.append(Option(transpose=True, id_column=sheet.handle(0)))
        raise Fork(f"{sheet.source}: its rows may be items or clusterings", *options)


def _transposed(sheet: Sheet, names: int | None) -> Sheet:
    items = [i for i in range(len(sheet.row_names), sheet.width) if i != names]
    rows = map(list, zip(*(sheet.columns[i] for i in items), strict=True))
    runs = [str(k + 1) for k in range(len(sheet))] if names is None else sheet.columns[names]
    form, columns = f"{sheet.form}, a clustering a row", [list(map(sheet.name, items)), *rows]
    return Sheet(sheet.source, form, ["", *runs], columns, id_column=0, notes=sheet.notes)


def _tidy_columns(sheet: Sheet) -> list[int]:
    """The columns but for row names, remarks, and measurements beside three others."""
    columns = sheet.data_columns()
    return [i for i in columns if not sheet.has_fractions(i)] if len(columns) > 3 else columns


def _as_tidy(sheet: Sheet, id_column: str | None, names: list[str]) -> Sheet | None:
    """In a tidy table items come again, and no item comes twice with the same run."""
    columns, fitting, n = _tidy_columns(sheet), [], len(sheet)
    named_runs = [i for i in columns if _RUN.match(sheet.name(i))]
    for item, run in permutations(columns, 2) if len(columns) == 3 else ():
        items, runs = sheet.columns[item], sheet.columns[run]
        pairs = list(zip(items[:1000], runs, strict=False))
        if (id_column and sheet.find(id_column) != item) or not never_repeats(pairs):
            continue
        signs = bool(id_column or sheet.is_named_as_ids(item)) + 2 * bool({*names} & {*runs})
        signs += named_runs == [run] if named_runs else bool(_RUN.match(runs[0]))
        filled = n / (len(set(items)) * len(set(runs)))
        recur = filled <= 1 and all(n >= 1.3 * len(set(column)) for column in (items, runs))
        if recur and (signs or filled == 1 or (n >= 20 and filled > 0.2)):
            fitting.append(((signs, filled), sheet.handle(item), run))
    if not fitting or any(map(sheet.is_key, columns)):
        return None
    top, item_name, run = max(fitting)
    signs, filled = top
    if signs + (filled == 1 and n >= 8) > 1:
        return _spread(sheet, item_name, run)
    options = [Option(id_column=i, run_column=sheet.handle(r)) for s, i, r in fitting if s == top]
    cause = f"{sheet.source} may be a tidy table of item, run and label"
    raise Fork(cause, *options, Option(FITS, no_id=True))


def _spread(sheet: Sheet, id_column: str | None, run: int) -> Sheet:
    named = sheet.named(id_column) if id_column else []
    others = [i for i in _tidy_columns(sheet) if i != run]
    others.sort(key=lambda i: (i in named, len(set(sheet.columns[i]))))
    if len(others) != 2:
        raise ValueError(f"{sheet.source}: a tidy table has a column each for item, run and label")
    label, item = others
    items, runs = sheet.columns[item], defaultdict[str, dict[str, str]](dict)
    for row, name in enumerate(sheet.columns[run]):
        if not name or items[row] in runs[name]:
            raise ValueError(f"{sheet.place(row)}: the run is blank, or has this item twice")
        runs[name][items[row]] = sheet.columns[label][row]
    ids = list(dict.fromkeys(items))
    if len(ids) * len(runs) > max(100 * len(sheet), 10**6):
        raise ValueError(f"{sheet.source}: its runs label less than one item in a hundred")
    columns = [ids, *([labels.get(i, "") for i in ids] for labels in runs.values())]
    form = f"{sheet.form}, tidy, with runs in {sheet.title(run)} and labels in {sheet.title(label)}"
    if passed := sorted({*range(len(sheet.row_names), sheet.width)} - {item, run, label}):
        sheet = sheet.noting(f"passed over {sheet.listed(passed)}")
    return Sheet(sheet.source, form, [sheet.name(item), *runs], columns, (), 0, notes=sheet.notes)
