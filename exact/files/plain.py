"""A plain table, by the rules in docs/files.md: its delimiter, its title and its header."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.files.headers import has_names, is_header, is_words_above_numbers
from exact.files.reading import ASK, FITS, LAST_RESORT, Fork, Layout, Option
from exact.files.records import BRACKETED, DELIMITERS, QUOTED, Lines, Records, split_records
from exact.files.sheet import Sheet
from exact.files.words import is_number, listed_in, name_key, never_repeats

MAX_TITLE_ROWS = 30
_SAMPLE_LINES = 200
_WHOLE_LINES = Option("each whole line is a label", delimiter="none")
_TOTAL = re.compile(r"(?i:(grand )?(totals?|sum|mean|average):?)|All")


def read_plain(text: str, source: str, layout: Layout, names: Collection[str] = ()) -> Sheet:
    r"""The table in the `text` of the file `source`. A row that has the `names` is its header.

    >>> sheet = read_plain("Results\n\nid;k\nann;1\nbob;1\n", "example", Layout())
    >>> sheet.header, sheet.cells.tolist()
    (('id', 'k'), [['ann', '1'], ['bob', '1']])
    """
    lines = Lines.of(text, source, layout, tight_comments=True)
    sample = [line[:10_000].strip(" ") for line in lines.texts[:_SAMPLE_LINES]]
    try:
        delimiter = layout.delimiter or _delimiter(sample, f"{source}, line", lines.numbers)
        comment = replace(lines, texts=[lines.last_comment.replace('"', "")])
        above = split_records(comment, delimiter).fields.tolist()
        sheet = table_of(split_records(lines, delimiter), source, layout, names, above)
    except Fork as fork:
        others = [] if layout.format or layout.delimiter else other_formats(sample, source)
        raise Fork(str(fork), *fork.options, *others) from None
    for number, line in lines.comments if delimiter in ("space", " ") else ():
        fields = line.split()
        is_like_a_row = len(fields) == sheet.width and fields[-1] in sheet.cells[:1000, -1]
        if is_like_a_row and number > sheet.lines[0]:
            cause = f"{source}, line {number}: this looks like a row; delete it if it is a comment"
            raise Fork(cause, Option("# starts no comment", keep=(*layout.keep, "#")))
    form = "one label a line" if delimiter == "none" else f"a table split at each {delimiter}"
    return replace(sheet, form=f"{form}, {sheet.form}{lines.passed_over}", texts=sample)


def _delimiter(sample: list[str], place: str, numbers: Any) -> str:
    """The delimiter that cuts the most lines into the same number of fields, or "none"."""
    texts, votes = list(filter(str.strip, sample)), {}
    if all(BRACKETED.fullmatch(text) for text in texts) and "," in "".join(texts):
        raise Fork(f"{place} {numbers[0]}: each line is a list", _WHOLE_LINES)
    for word in "tab", "semicolon", "comma", "bar":
        unquoted = texts if word == "tab" else [QUOTED.sub("", text) for text in texts]
        counts = [text.count(DELIMITERS[word]) for text in unquoted]
        if counts[-1] or 2 * counts.count(0) <= len(counts):
            votes[word] = max(Counter(filter(None, counts)).values())
    best = [word for word in votes if votes[word] == max(votes.values())]
    if len(best) > 1 and best[0] != "tab":
        options = [Option(f"each {word} ends a field", FITS, delimiter=word) for word in best]
        raise Fork(f"{place} {numbers[0]} onward: two characters could part the columns", *options)
    if best:
        return best[0]
    # A title or a header may be any phrase.
    start = sample.index("") if "" in sample[:MAX_TITLE_ROWS] and len(texts) > 4 else 0
    body = (list(filter(None, sample[start:]))[1:] or texts) if len(texts) > 2 else texts
    rows = [QUOTED.sub(lambda quoted: "_".join(quoted[0].split()), text).split() for text in body]
    columns = list(zip(*rows, strict=True)) if len(set(map(len, rows))) == 1 else []
    varying = sum(len(set(column)) > 1 for column in columns)
    has_ids = set(map(never_repeats, columns)) == {True, False}
    if len(columns) > 1:
        are_numbers = all(is_number(word) for row in rows for word in row)
        if are_numbers or '" ' in body[0] or (has_ids and (varying > 1 or is_number(rows[0][-1]))):
            return "space"
    # Where only one of the words varies, the line and that word are the same clustering.
    recur = not never_repeats(texts)
    is_under_a_name = len(texts) > 2 and is_number(body[0]) and not is_number(texts[0].split()[0])
    for text in body if start or is_under_a_name else texts:
        bare = QUOTED.sub("_", text)
        words = bare.split()
        is_list = not never_repeats(words) or all(map(is_number, words))
        is_phrase = recur and varying < 2 and not is_list
        has_marks = re.search(r'[\t,;|]|^"', bare) and (text in body or not recur)
        if has_marks or (len(words) > 1 and not is_phrase):
            options = [Option(_WHOLE_LINES.case, ASK if recur else LAST_RESORT, delimiter="none")]
            if len(columns) > 1:
                options.append(Option("spaces part the columns", delimiter="space"))
            cause = f"{text[:60]!r} may be more than one label"
            raise Fork(f"{place} {numbers[sample.index(text)]}: {cause}", *options)
    return "none"


def other_formats(texts: Sequence[str], source: str) -> list[Option]:
    """The formats that the first lines of a file would fit, if it is not a table."""
    rows = list(filter(None, map(listed_in, texts)))
    lengths, cases = list(map(len, rows)), {}
    are_sets = all(map(never_repeats, rows))
    last_words = {row[-1] for row in rows}
    ends_in_labels = len(set(lengths[1:])) == 1 and 3 * len(last_words) <= 2 * len(rows)
    if max(lengths, default=0) < 2:
        return []
    if are_sets and not ends_in_labels:
        cases["clusters"] = "lists one cluster's items"
    later = [word for row in rows for word in row[1:]]
    starts_with_ids = never_repeats([row[0] for row in rows])
    if len(set(lengths)) > 1 and starts_with_ids and not never_repeats(later):
        cases["memberships"] = "has an item and then its clusters"
    if not are_sets and len(set(lengths[:-1])) <= 1:
        cases["vector"] = "has several items' labels"
    return [Option(f"a line of {source} {case}", format=name) for name, case in cases.items()]


def table_of(
    records: Records, source: str, layout: Layout, names: Collection[str], comment: list[str]
) -> Sheet:
    """The table in some records. The fields of the `comment` above them may be its header."""
    grid, widths, lines = records.laid_out(source)
    top = _title_rows(grid, widths, lines, source, layout, names) if layout.skip is None else 0
    notes = [f"{source}: read all above line {lines[top]} as a title"] if top else []
    grid, widths, lines = grid[top:], widths[top:], lines[top:]
    if _lacks_corner(grid, widths, layout):
        grid[0], widths[0] = np.roll(grid[0], 1), grid.shape[1]
    for row in np.flatnonzero(widths != grid.shape[1]):
        cause = f"fields: {widths[row]} here, {grid.shape[1]} on other lines"
        raise Fork(
            f"{source}, line {lines[row]}: {cause}", *[_WHOLE_LINES] if grid.shape[1] == 1 else []
        )
    header, first = _header(grid, lines, source, layout, names, comment)
    is_guessed = first and layout.header is None and not names
    if is_guessed and all(cell and not is_number(cell) for cell in grid[:2].flat):
        notes.append(f"{source}: read line {lines[0]} as a header; --no-header makes it an item")
    grid, lines = grid[first:], lines[first:]
    used = [i for i, column in enumerate(grid.T) if (header and header[i]) or any(column)]
    if 0 < len(used) < grid.shape[1]:
        header, grid = header and tuple(header[i] for i in used), grid[:, used]
    form = "with a header" if header else "without a header"
    sheet = Sheet(source, form, header, grid, lines, notes=tuple(notes))
    _check_rows(sheet, layout)
    return sheet


def _header(
    grid: NDArray[Any],
    lines: Any,
    source: str,
    layout: Layout,
    names: Collection[str],
    comment: list[str],
) -> tuple[tuple[str, ...] | None, int]:
    """The names of the columns, and the row of the first item."""
    verdict = has_names(grid, names) or is_header(grid)
    if len(comment) == grid.shape[1] and not verdict and layout.header is not False:
        is_asked_for = layout.header and verdict is False and all(comment)
        if is_asked_for or any(name_key(name) in names for name in comment):
            return tuple(comment), 0
    is_zero = grid[0].tolist() == ["0"]
    if is_zero and re.search(r"(?i)\.csv(\.gz)?$", source):  # As pandas saves an unnamed Series.
        verdict = None
    if (has_header := verdict if layout.header is None else layout.header) is None:
        shown = ", ".join(map(repr, grid[0, :4]))
        is_word = grid.shape[1] == 1 and not is_zero  # Equal lengths alone make it no label.
        raise Fork(
            f"{source}, line {lines[0]}: {shown} may be a header or the first item",
            Option(f"{source} has a header", ASK if is_zero else FITS, header=True),
            Option(f"{source} has no header", ASK if is_word else FITS, header=False),
        )
    if not has_header:
        return None, 0
    if not (first := next((row for row in range(1, len(grid)) if any(grid[row])), 0)):
        raise ValueError(f"{source} has a header and no labels")
    below, line = grid[first:], int(lines[first])
    is_likely = is_words_above_numbers(below) or has_names(below, names)
    is_possible = grid.shape[1] == 1 and not is_number(below[0, 0]) and is_header(below) is None
    if layout.skip is None and (is_likely or is_possible):
        rank, skip = ASK if is_likely else FITS, int(lines[0]) - 1
        raise Fork(
            f"{source}, line {line}: this may be a second header; delete it if it holds units",
            Option(f"line {line} of {source} is the header", skip=line - 1),
            Option(f"line {line} of {source} is an item", rank, skip=skip, header=True),
        )
    return tuple(grid[0]), first


def _lacks_corner(grid: NDArray[Any], widths: Any, layout: Layout) -> bool:
    """R's write.table puts no field at all above the row names."""
    is_short = widths[0] == grid.shape[1] - 1 > 0 and layout.header is not False
    is_named = layout.header or not all(map(is_number, grid[0, :-1]))
    return bool(is_short and is_named and never_repeats(grid[1:, 0]))


def _title_rows(
    grid: NDArray[Any], widths: Any, lines: Any, source: str, layout: Layout, names: Collection[str]
) -> int:
    """How many rows lie above the table. None splits like it, unless a blank line follows."""
    width, last = grid.shape[1], min(MAX_TITLE_ROWS, len(grid) - 2)

    def is_words(row: int) -> bool:
        return not is_number(grid[row, 0]) and grid[row, 0] not in grid[row + 1 : row + 100, 0]

    def starts_table(row: int) -> bool | None:
        verdict = has_names(grid[row:], names) or is_header(grid[row:])
        return layout.header is not False and (layout.header if verdict is None else verdict)

    top = 0
    if width == 1:
        blank = next((row for row in range(last) if not grid[row, 0]), 0)
        if blank and all(map(is_words, range(blank))):
            top = next((row for row in range(blank, len(grid)) if grid[row, 0]), 0)
        # One word and a blank line may be a header as well.
        top = 0 if blank == 1 and starts_table(top) is False else top
    else:
        while top < last and is_words(top) and (widths[top] != width or not any(grid[top, 1:])):
            top += 1
        is_apart = top < last and lines[top + 1] > lines[top] + 1 and is_words(top)
        if is_apart and starts_table(top + 1) and not any(map(is_number, grid[top + 1])):
            top += 1
    if not top or starts_table(top):
        return top
    # Above two columns, a lone word may be a title as well as R's header.
    may_be_header = starts_table(top) is None
    lacks_corner = _lacks_corner(grid[top - 1 :], widths[top - 1 :], layout)
    if lacks_corner and not (width == 2 and may_be_header):
        return top - 1
    rank = FITS if may_be_header and (widths[:top] != width).all() else ASK
    raise Fork(
        f"{source}, line {lines[0]}: {grid[0, 0]!r} may be a title",
        Option(f"{source} starts at line {lines[top]}", rank, skip=int(lines[top]) - 1),
        Option(f"{source} has no title", FITS, skip=int(lines[0]) - 1),
    )


def _check_rows(sheet: Sheet, layout: Layout) -> None:
    """Refuse a header that is out of place or comes again, and a last row of totals."""
    header, cells = sheet.header or (), sheet.cells
    # A spreadsheet pads R's short header on the right, which puts each name a column early.
    is_short = header and header[0] and not header[-1] and all(cells[:, -1])
    if is_short and sheet.is_key(0) and name_key(header[0]) != name_key(layout.id_column or ""):
        raise Fork(
            f"{sheet.source}: the last column has no name; if the first holds R's row names, "
            "move each name in the header one column to the right",
            Option("the names are in their places", id_column=header[0]),
        )
    if len(header) > 1 and not all(map(is_number, header[1:])):
        for row in np.flatnonzero(cells[:, -1] == header[-1]).tolist():
            if tuple(cells[row]) == header:
                raise ValueError(f"{sheet.place(row)}: the header comes again; delete this line")
    cause, sums = f"{sheet.place(-1)}: the last row seems to be a total; delete it", 0
    for last, column in zip(cells[-1], cells.T, strict=True):
        if _TOTAL.fullmatch(last) and last not in column[:-1]:
            raise ValueError(f"{cause}, or move it up if it is an item")
        if last.isdecimal() and last not in column[-100:-1]:
            above = [int(cell) for cell in column[:-1] if cell.isdecimal() and len(cell) < 20]
            sums += last == str(sum(above)) and sum(above) > max(above, default=0) + 1
    if sums > 1 and cells[-1, -1] not in layout.keep:
        raise Fork(cause, Option("its sums are by chance", keep=(*layout.keep, cells[-1, -1])))
