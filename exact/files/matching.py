"""Lining up the items of several files, by id or by position."""

from collections import Counter
from contextlib import suppress
from itertools import chain, count, product

from exact.files.columns import Selection
from exact.files.reading import ASK, LAST_RESORT, Fork, Option, Reading
from exact.files.words import are_numbered, are_row_numbers, folded, never_repeats

# Only to be offered, where ids fail to match as Windows-1252.
_CODE_PAGES = (
    "iso8859-2 cp1250 cp1251 koi8-r cp1253 cp1254 cp1257 mac-roman cp850 cp932 gbk big5 cp949"
)


def match(
    files: list[Selection], reading: Reading
) -> tuple[list[str] | None, list[list[int] | None], list[str]]:
    """The ids of all the items, the item of each row in each file, and how they were matched."""
    are_declared = any(file.ids_are_declared for file in files)
    if reading.items.by_position and len(files) > 1 and are_declared:
        raise ValueError("--by-position cannot go with --id, or a format that names the items")
    if not are_declared and (reading.items.by_position or not _go_by_id(files, reading)):
        _check_lengths(files, reading)
        ids = next((file.ids for file in files if file.ids), None)
        return ids, [None] * len(files), ["matched the items by position"] if files[1:] else []
    named = next(f.ids for f in files if f.ids_are_declared or not are_declared) or []
    lists = [file.ids or _line_numbers(file, i, named, reading) for i, file in enumerate(files)]
    ids = list(dict.fromkeys(chain(*lists)))
    for file, own in zip(files, lists, strict=True):
        if "" in own:
            raise ValueError(f"{file.sheet.place(own.index(''))}: the item has no id")
    if len(files) > 1 and min(map(len, lists)) < len(ids):
        _check_naming(files, lists, reading)
    index = dict(zip(ids, count())) if any(own != ids for own in lists) else {}
    places = [None if own == ids else list(map(index.__getitem__, own)) for own in lists]
    return ids, places, ["matched the items by id"] if files[1:] else []


def _go_by_id(files: list[Selection], reading: Reading) -> bool:
    """Whether ids that nobody has named must match the files. Forks where that is not clear."""
    if len(files) == 1:
        return False
    keyed = [file for file in files if file.keys]
    first = min(keyed or files, key=lambda file: not file.ids or are_row_numbers(file.ids))
    conflict = next(filter(None, (_conflict(first, file) for file in keyed)), None)
    if all(file.has_plain_ids for file in files):
        are_even = len({len(file.sheet.cells) for file in files}) == 1
        if not are_even or (conflict and len({frozenset(f.ids or ()) for f in files}) == 1):
            return True
    for file in keyed:
        sheet, column = file.sheet, file.keys[0]
        is_for_ids = sheet.is_named_as_ids(column) or (column, sheet.width) == (0, 2)
        if is_for_ids and not never_repeats(sheet.column(column)):
            conflict = conflict or sheet.first_repeat(column)
        is_shuffled = file.ids and are_numbered(file.ids) and not are_row_numbers(file.ids)
        if is_shuffled and len(keyed) < len(files):
            conflict = f"{sheet.source} numbers its items out of order, and a file has no ids"
    if conflict:
        # Row names may be left over from a shuffle, and ids that repeat may be something else.
        are_sure = all(
            f.keys and not f.sheet.row_names and f.sheet.is_key(f.keys[0]) for f in files
        )
        rank = LAST_RESORT if are_sure else ASK
        by_position = Option("the lines agree all the same", rank, by_position=True)
        raise Fork(conflict, *_id_options(files), by_position)
    return False


def _conflict(a: Selection, b: Selection) -> str | None:
    """Where two files name different items on the same row."""
    if a is b or (a.ids and a.ids == b.ids and not are_row_numbers(a.ids)):
        return None
    for i, j in product(a.keys, b.keys):
        x, y = a.sheet.column(i), b.sheet.column(j)
        counted = are_row_numbers(x) + are_row_numbers(y)
        if x == y or counted == 2:
            continue
        are_the_ids = (i, j) == (a.id_column, b.id_column) and not counted
        if are_the_ids or 2 * len(set(x) & set(y)) > min(len(set(x)), len(set(y))):
            for row in (r for r, (p, q) in enumerate(zip(x, y, strict=False)) if p != q):
                return (
                    f"{a.sheet.place(row)} has item {x[row]!r} where {b.sheet.place(row)} has "
                    f"{y[row]!r}: the items differ or are in another order"
                )
    return None


def _id_options(files: list[Selection]) -> list[Option]:
    """For each column that may hold ids, the one in each other file that is most like it."""
    options: list[Option] = []
    keyed = {i: file for i, file in enumerate(files) if file.keys}
    for first in list(keyed.values())[:1]:
        for column in first.keys:
            known, names = first.sheet.distinct(column).keys(), {}
            for i, file in keyed.items():
                shared = {key: len(known & file.sheet.distinct(key)) for key in file.keys}
                names[i] = file.sheet.handle(max(shared, key=shared.__getitem__))
            case = f"{first.sheet.title(column)} names the items"
            makes_a_cover = len(known) < len(first.sheet.cells)
            rank = LAST_RESORT if makes_a_cover and options else ASK
            options.append(Option(case, rank, id_column=names))
    return options


def _check_lengths(files: list[Selection], reading: Reading) -> None:
    lengths = [len(file.sheet.cells) for file in files]
    least, most = min(lengths), max(lengths)
    if least == most:
        return
    short, long = (files[lengths.index(n)].sheet for n in (least, most))
    cause = f"{long.place(least)}: unequal lengths, {most:,} here and {least:,} in {short.source}"
    if "" in long.cells[:, 0] and long.width == 1:
        cause = f"{long.place(long.column(0).index(''))}: missing label; delete a stray line"
    is_named = any(file.ids and not are_row_numbers(file.ids) for file in files)
    options = _id_options(files) if is_named or all(file.keys for file in files) else []
    longer = [i for i, n in enumerate(lengths) if n == most]
    shorter = [i for i, n in enumerate(lengths) if n == least]
    is_open = [layout.header is None and most == least + 1 for layout in reading.layouts]
    if all(is_open[i] and files[i].sheet.cells[0].tolist() == ["0"] for i in longer):
        case = f"{long.source} starts with pandas' header 0"
        options.append(Option(case, header=dict.fromkeys(longer, True)))
    if all(is_open[i] for i in shorter):
        case = f"{short.source} has no header"
        options.append(Option(case, LAST_RESORT, header=dict.fromkeys(shorter, False)))
    raise Fork(cause, *options)


def _line_numbers(file: Selection, i: int, named: list[str], reading: Reading) -> list[str]:
    """The ids of a bare list of labels beside items that are numbered: line k is item k."""
    sheet, n, known = file.sheet, len(file.sheet.cells), set(named)
    may_have_header = reading.layouts[i].header is None and sheet.cells[0].tolist() == ["0"]
    if may_have_header and len(known) == n - 1:
        raise Fork(
            f"{sheet.place(0)}: there is one label too many, and '0' may be pandas' header",
            Option(f"{sheet.source} has a header", header={i: True}),
            Option(f"{sheet.source} has no header", header={i: False}),
        )
    for start, telling in (0, "0"), (1, str(n)):
        numbers = list(map(str, range(start, start + n)))
        if telling in known and known.issubset(numbers):
            return numbers
    cause = (
        f"{sheet.source} does not name its items, and those of the other file are not numbered "
        f"1 to {n} or 0 to {n - 1}; add a column of ids"
    )
    options = [
        Option(f"{sheet.title(k)} names the items", id_column={i: sheet.handle(k)})
        for k in file.keys
    ]
    if sheet.width == 1 and known.issuperset(sheet.column(0)):
        options.append(Option(f"each line of {sheet.source} is a cluster", format={i: "clusters"}))
    raise Fork(cause, *options)


def _check_naming(files: list[Selection], lists: list[list[str]], reading: Reading) -> None:
    """Refuse what leaving out the unshared items would only hide. No file counts as the first."""
    sets = list(map(set, lists))
    holders = Counter(chain(*sets))
    unshared = [item for item, n in holders.items() if n < len(files)]
    sources = " and ".join(file.sheet.source for file in files[:3])
    for i, (file, own) in enumerate(zip(files, sets, strict=True)):
        if file.sheet.encoding == "windows-1252" and reading.layouts[i].encoding is None:
            _check_encoding(file, i, own.intersection(unshared), holders.keys() - own)
    spelt: dict[object, str] = {}
    for item in unshared:
        other = spelt.setdefault(folded(item), item)
        if other != item and not any(item in own and other in own for own in sets):
            raise ValueError(f"{sources} spell an item {other!r} and {item!r}; make them the same")
    if len(holders) == sum(map(len, sets)):
        starts = " and ".join(repr(own[0]) for own in lists[:3])
        raise ValueError(f"{sources} share no item: their ids begin with {starts}; check --id")
    n = len(holders) - 1
    differ_at_ends = set(unshared) == {"0", str(n)} and set(map(len, sets)) == {n}
    if differ_at_ends and are_numbered(list(holders)):
        raise ValueError(f"{sources} number their items from 0 and from 1; renumber one of them")


def _check_encoding(file: Selection, i: int, unshared: set[str], lacking: set[str]) -> None:
    matches = Counter[str]()
    doubtful = sorted(item for item in unshared if not item.isascii())
    for encoding, item in product(_CODE_PAGES.split(), doubtful[:100]):
        with suppress(UnicodeError):
            matches[encoding] += item.encode("cp1252").decode(encoding) in lacking
    if best := [name for name, n in matches.items() if n == max(matches.values()) > 0]:
        source = file.sheet.source
        cause = f"{source}: ids such as {doubtful[0]!r} match only with another --encoding"
        raise Fork(cause, *(Option(f"{source} is in {e}", encoding={i: e}) for e in best))
