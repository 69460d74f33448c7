"""Lining up the items of several files, by id or by position."""

from collections import Counter
from itertools import chain

from exact.files.columns import Selection
from exact.files.reading import ASK, LAST_RESORT, Fork, Option
from exact.files.words import are_numbered, are_row_numbers, folded, is_number, never_repeats

# Code pages, only to be offered, where ids fail to match as Windows-1252.
_PAGES = "iso8859-2 cp1250 cp1251 koi8-r cp1253 cp1254 cp1257 mac-roman cp850 cp932 gbk big5"


def match(files: list[Selection], by_position: bool) -> list[list[str]]:
    """The ids by which each file is matched to the others, or none if their lines are."""
    declared = [file.ids for file in files if file.ids_are_declared]
    if by_position and declared and files[1:]:
        raise ValueError("--by-position cannot go with --id, or a format that names the items")
    lengths = [len(file.sheet) for file in files]
    for i, file in enumerate(files):
        starts_with_zero = file.sheet.texts[:1] == ["0"] and file.layout.header is None
        if starts_with_zero and lengths[i] - 1 in (*lengths, *map(len, map(set, declared))):
            cause = f"{file.sheet.place(0)}: unequal lengths, and '0' may be pandas' header"
            raise Fork(cause, Option(header={i: True}), Option(header={i: False}))
    if not declared and (by_position or not files[1:] or not _go_by_id(files)):
        if len(set(lengths)) > 1:
            counts = ", ".join(f"{len(f.sheet):,} in {f.sheet.source}" for f in files[:9])
            short = [i for i, n in enumerate(lengths) if n + 1 == max(lengths)]
            bare = {i: False for i in short if files[i].layout.header is None}
            raise Fork(f"unequal lengths: {counts}", Option(LAST_RESORT, header=bare))
        return []
    lists = [file.ids or _line_numbers(file, i, declared[0]) for i, file in enumerate(files)]
    for file, own in zip(files, lists, strict=True):
        if "" in own:
            raise ValueError(f"{file.sheet.place(own.index(''))}: the item has no id")
    if any(own != lists[0] for own in lists):
        _check_naming(files, lists)
    return lists


def _keys(file: Selection) -> list[int]:
    """The unread columns that could show the order of the items, the likeliest first."""
    sheet, keys = file.sheet, []
    for i in sorted({*sheet.row_names, *sheet.data_columns()} - {*file.columns}):
        head = sheet.columns[i][:1000]
        # Numbers that repeat are another clustering.
        may_repeat = sheet.is_named_as_ids(i) or not is_number(head[0]) or not sheet.header
        if len(set(head)) > (len(head) / 2 if may_repeat else len(head) - 1):
            keys += [] if sheet.has_fractions(i) else [i]
    return sorted(keys, key=lambda i: (are_row_numbers(sheet.columns[i]), i != file.id_column))


def _go_by_id(files: list[Selection]) -> bool:
    """Whether ids that nobody has named must match the files. Forks where that is not clear."""
    keys = {i: found for i, file in enumerate(files) if (found := _keys(file))}
    sheets = {i: files[i].sheet for i in keys}
    lists = {i: sheets[i].columns[keys[i][0]] for i in keys}
    telling = [i for i in keys if not are_row_numbers(lists[i])]
    are_even = len({len(file.sheet) for file in files}) == 1
    if not keys or (not telling and (are_even or len(keys) < len(files))):
        return False
    first = min(telling or keys, key=lambda i: not never_repeats(lists[i]))
    ids = lists[first]
    agree = all(lists[i] == ids for i in telling) and never_repeats(ids)
    if are_even and agree and (len(telling) == len(files) or not are_numbered(ids)):
        return False
    are_plain = all(_has_plain_ids(file, keys.get(i, [])) for i, file in enumerate(files))
    if are_plain and (not are_even or len(set(map(frozenset, lists.values()))) == 1):
        return True
    options: list[Option] = []
    for column in keys[first][:4]:
        # In each file, the column that is most like this one.
        shared = set(own := sheets[first].columns[column]).intersection
        like = {i: max(keys[i], key=lambda k: len(shared(sheets[i].columns[k]))) for i in keys}
        is_idle = telling and all(sheets[i].columns[k] == own for i, k in like.items())
        rank = LAST_RESORT if is_idle and options else ASK
        options.append(Option(rank, id_column={i: sheets[i].handle(k) for i, k in like.items()}))
    # Row names may be left over from a shuffle, and ids that repeat may be something else.
    are_sure = all(f.ids and not f.sheet.row_names and never_repeats(f.ids) for f in files)
    by_position = Option(LAST_RESORT if are_sure else ASK, by_position=True)
    cause = f"{sheets[first].source} may have ids in {sheets[first].title(keys[first][0])}, but "
    cause += "the files' lines disagree" if are_even else "the files have unequal lengths"
    raise Fork(cause, *options, by_position)


def _has_plain_ids(file: Selection, keys: list[int]) -> bool:
    """Whether just one column can be the ids, apart from row names that count the rows."""
    counters = [i for i in file.sheet.row_names if are_row_numbers(file.sheet.columns[i])]
    return [i for i in keys if i not in counters] == [file.id_column]


def _line_numbers(file: Selection, i: int, named: list[str]) -> list[str]:
    """The ids of a bare list of labels beside items that are numbered: line k is item k."""
    sheet, n, known = file.sheet, len(file.sheet), set(named)
    for start, telling in (0, "0"), (1, str(n)):
        numbers = list(map(str, range(start, start + n)))
        if telling in known and known.issubset(numbers):
            return numbers
    options = [Option(id_column={i: sheet.handle(k)}) for k in _keys(file)]
    if sheet.width == 1 and known.issuperset(sheet.columns[0]):
        options.append(Option(format={i: "clusters"}))
    cause = f"and the other file's are not 1 to {n} or 0 to {n - 1}; add a column of ids"
    raise Fork(f"{sheet.source} does not name its items, {cause}", *options)


def _check_naming(files: list[Selection], lists: list[list[str]]) -> None:
    """Refuse what leaving out the unshared items would only hide. No file counts as the first."""
    sets = list(map(set, lists))
    holders = Counter(chain(*sets))
    unshared = [item for item, n in holders.items() if n < len(files)]
    sources, spelt = " and ".join(file.sheet.source for file in files[:3]), dict[object, str]()
    for i, (file, own) in enumerate(zip(files, sets, strict=True)):
        if ", in windows-1252" in file.sheet.form and file.layout.encoding is None:
            odd = [x.encode("cp1252", "replace") for x in unshared if x in own and not x.isascii()]
            lacking = holders.keys() - own
            hits = {e: sum(x.decode(e, "replace") in lacking for x in odd) for e in _PAGES.split()}
            if best := [e for e in hits if hits[e] == max(hits.values()) > 0]:
                options = (Option(encoding={i: e}) for e in best)
                raise Fork(f"{sources}: some ids match only with another --encoding", *options)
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
