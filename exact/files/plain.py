"""A plain table, by the rules in docs/files.md: its delimiter, its title and its header."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from exact.files.headers import is_header, with_header
from exact.files.reading import ASK, FITS, LAST_RESORT, Fork, Layout, Option
from exact.files.records import BRACKETED, DELIMITERS, QUOTED, Lines
from exact.files.sheet import Sheet
from exact.files.words import is_number, listed_in, never_repeats

MAX_TITLE_ROWS = 30
_WHOLE = re.compile(r"-?\d{1,19}")
_TOTAL = re.compile(r"(?i:(grand )?(totals?|sum|mean|average):?)|All")


def read_plain(lines: Lines, layout: Layout, names: Collection[str] = ()) -> Sheet:
    """The table in some `lines`. A row that has one of the `names` is its header."""
    sample = [line[:10_000].strip(" ") for line in lines.texts[:200]]
    try:
        delimiter = layout.delimiter or _delimiter(sample, lines.source)
        sheet = _table(lines.split_at(delimiter), layout, names)
    except Fork as fork:
        others = [] if layout.format or layout.delimiter else other_formats(sample)
        raise Fork(str(fork), *fork.options, *others) from None
    for number, line in lines.comments if delimiter in ("space", " ") else ():
        row = line.split()
        if number > sheet.lines[0] and len(row) == sheet.width and row[-1] in sheet.columns[-1]:
            cause = f"{sheet.source}, line {number}: this may be a row; delete it if it is not"
            raise Fork(cause, Option(keep=(*layout.keep, "#")))
    _check_rows(sheet, layout)
    form = "one label a line" if delimiter == "none" else f"a table split at each {delimiter}"
    return replace(sheet, form=f"{form}, {sheet.form}", texts=sample)


def _delimiter(sample: list[str], source: str) -> str:
    """The delimiter that cuts the most lines into the same number of fields, or "none"."""
    texts = [QUOTED.sub(lambda q: re.sub(r"[ ,;|]", "_", q[0]), text) for text in sample if text]
    if all(map(BRACKETED.fullmatch, texts)) and "," in "".join(texts):
        raise Fork(f"{source}: each line is a list", Option(delimiter="none"))
    votes = {}
    for word in "tab", "semicolon", "comma", "bar":
        counts = [text.count(DELIMITERS[word]) for text in texts]
        if counts[-1] or 2 * counts.count(0) <= len(counts):
            votes[word] = max(Counter(filter(None, counts)).values())
    best = [word for word in votes if votes[word] == max(votes.values())]
    if best[1:] and best[0] != "tab":
        options = [Option(FITS, delimiter=word) for word in best]
        raise Fork(f"{source}: two characters could part the columns", *options)
    if best or not re.search(r"[ \t,;|]", "".join(texts)):
        return best[0] if best else "none"
    # A title or a header may be any phrase, so only the lines below them count.
    title = sample.index("") if "" in sample[:MAX_TITLE_ROWS] and len(texts) > 4 else 0
    body = "\n".join(texts[title + 1 :] if texts[title + 2 :] else texts)
    rows = [text.split() for text in body.split("\n")]
    columns = list(zip(*rows, strict=True)) if len(set(map(len, rows))) == 1 else []
    varying = sum(len(set(column)) > 1 for column in columns)
    are_pairs = varying > 1 and set(map(never_repeats, columns)) == {True, False}
    if columns[1:] and (are_pairs or '" ' in body or all(map(is_number, body.split()))):
        return "space"
    # Where only one of the words varies, the line and that word are the same clustering.
    recur, phrases = not never_repeats(texts), [text.split() for text in texts if " " in text]
    has_lists = any(not never_repeats(row) or all(map(is_number, row)) for row in phrases)
    if recur and varying < 2 and not has_lists and not re.search(r"[\t,;|]", body):
        return "none"
    options = [Option(ASK if recur else LAST_RESORT, delimiter="none")]
    options += [Option(delimiter="space")] if columns[1:] else []
    raise Fork(f"{source}: a line may hold more than one label", *options)


def other_formats(texts: Sequence[str]) -> list[Option]:
    """The formats that the first lines of a file would fit, if it is not a table."""
    rows = list(filter(None, map(listed_in, texts)))
    lengths, are_sets = list(map(len, rows)), all(map(never_repeats, rows))
    ends_in_labels = len(set(lengths[1:])) == 1 and 3 * len({r[-1] for r in rows}) <= 2 * len(rows)
    firsts, later = [row[0] for row in rows], [word for row in rows for word in row[1:]]
    fits = {
        "clusters": later and are_sets and not ends_in_labels,
        "memberships": len(set(lengths)) > 1 and never_repeats(firsts) and not never_repeats(later),
        "vector": not are_sets and len(set(lengths[:-1])) <= 1,
    }
    return [Option(format=name) for name in fits if fits[name]]


def _table(lines: Lines, layout: Layout, names: Collection[str]) -> Sheet:
    width, rows = lines.width(), list(map(lines.fields, lines.texts[:200]))
    top = _title_rows(rows, width) if layout.skip is None else 0
    below = replace(lines, texts=lines.texts[top:], numbers=lines.numbers[top:])
    # R's write.table puts no field at all above the row names.
    first, starts = rows[top], [row[0] for row in rows[top + 1 :] if any(row)]
    is_named = not all(map(is_number, first)) if layout.header is None else layout.header
    if is_named and len(first) == width - 1 and never_repeats(starts):
        below.texts[0] = lines.mark + below.texts[0]
    sheet = Sheet(lines.source, "without a header", None, *below.columns(width))
    verdict = top and is_header(sheet.columns, names)
    if top and (layout.header is False or not verdict):
        untitled = lines.numbers[0] - 1
        if (top, width, len(rows[0]), verdict) == (1, 2, 1, False):  # R's header for one column.
            return _table(lines, replace(layout, skip=untitled), names)
        options = Option(FITS, skip=untitled), Option(skip=sheet.lines[0] - 1)
        raise Fork(f"{sheet.place(0)}: what is above may be a title", *options)
    sheet = sheet.noting(f"read all above {sheet.line(0)} as a title") if top else sheet
    sheet = with_header(sheet, lines.fields(lines.last_comment.replace('"', "")), layout, names)
    header, columns = sheet.header, sheet.columns
    used = [i for i, column in enumerate(columns) if (header and header[i]) or any(column)]
    header = header and [header[i] for i in used]
    return replace(sheet, header=header, columns=[columns[i] for i in used])


def _title_rows(rows: list[list[str]], width: int) -> int:
    """How many rows may be a title: words that are short, or that a blank line follows."""
    top, starts = 0, [row[0] for row in rows]
    for k, row in enumerate(rows[:-2][:MAX_TITLE_ROWS]):
        if any(row) and (any(map(is_number, row)) or starts.count(row[0]) > 1 or not row[0]):
            break
        is_odd = len(row) < width - 1 or any(row[width:]) or not any(row[1:])
        if not any(row) or (width > 1 and is_odd):
            top = k + 1
        elif width > 1 and (top or any(rows[k + 1])):
            break
    return top


def _check_rows(sheet: Sheet, layout: Layout) -> None:
    """Refuse a header that is out of place or comes again, and a last row of totals."""
    header, columns = sheet.header or [""], sheet.columns
    # A spreadsheet pads R's short header on the right, which puts each name a column early.
    if header[0] and not (header[-1] or layout.id_column) and all(columns[-1]) and sheet.is_key(0):
        cause = "if the first holds R's row names, move each name one column to the right"
        option = Option(id_column=header[0])
        raise Fork(f"{sheet.source}: the last column has no name; {cause}", option)
    may_recur = header[-1] in columns[-1] and not all(map(is_number, header[1:]))
    for row, cells in enumerate(zip(*columns, strict=True)) if may_recur else ():
        if list(cells) == header:
            raise ValueError(f"{sheet.place(row)}: the header comes again; delete this line")
    lone = [column for column in columns if column.index(column[-1]) == len(column) - 1]
    # Among thousands of columns, a few end in their sum by chance.
    by_chance = max(1, sum(bool(_WHOLE.fullmatch(column[-1])) for column in columns) // 10)
    are_sums = len(lone) > by_chance and sum(map(_ends_in_sum, lone)) > by_chance
    last = columns[-1][-1]
    if (are_sums or any(_TOTAL.fullmatch(c[-1]) for c in lone)) and last not in layout.keep:
        cause = f"{sheet.place(-1)}: the last row seems to be a total; delete it"
        raise Fork(cause, Option(keep=(*layout.keep, last)))


def _ends_in_sum(column: list[str]) -> bool:
    above = list(map(int, filter(_WHOLE.fullmatch, column[:-1])))
    return column[-1] == str(sum(above)) and abs(sum(above)) > max(map(abs, above), default=0) + 1
