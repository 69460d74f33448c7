"""Splitting text into records and fields."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat
from typing import Any

import numpy as np
from more_itertools import sliced
from numpy.typing import NDArray

from exact.files.reading import Layout

# Text never holds a NUL, so splitting at it leaves each line whole.
DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " ", "none": "\0"}
QUOTED = re.compile(r'"((?:[^"]|"")*)"')
BRACKETED = re.compile(r"[\[{(](.*)[\]})],?")
_PREAMBLE = re.compile(r"\s*#?\s*$|(#+|%|//) |```")
# As "#made in May". But "#fff" is a label, and "#id,k" a header.
_TIGHT_COMMENT = re.compile(r"#[^\W\d][^\t,;|]*[ =:][^\t,;|]*")


@dataclass(frozen=True)
class Lines:
    """The lines of a text from the first that is not blank to the last, without its comments."""

    source: str
    texts: list[str]
    numbers: NDArray[np.intp]
    comments: Sequence[tuple[int, str]] = ()
    last_comment: str = ""  # The last above the first line, which may name the columns.

    @staticmethod
    def of(text: str, source: str, layout: Layout, tight_comments: bool = False) -> "Lines":
        """The lines of the file `source`, below those that the `layout` skips."""
        start, has_comments = layout.skip or 0, "#" not in layout.keep
        texts = text.split("\n")[start:]
        while texts and texts[-1].strip() in ("", "```"):
            texts.pop()
        for top, line in enumerate(texts):
            is_tight = tight_comments and layout.skip is None and _TIGHT_COMMENT.fullmatch(line)
            is_comment = _PREAMBLE.match(line) or (is_tight and line not in texts[top + 1 :])
            if line.strip() and not (has_comments and is_comment):
                break
        else:
            raise ValueError(f"{source} has no labels")
        comments = [(start + i + 1, line) for i, line in enumerate(texts[:top]) if line.strip("# ")]
        last = comments[-1][1].lstrip("#%/ ") if comments else ""
        del texts[:top]
        numbers = np.arange(len(texts)) + (start + top + 1)
        if has_comments and "\n# " in text:
            comments += [(n, t) for n, t in enumerate(texts, start + top + 1) if t.startswith("# ")]
            kept = [i for i, line in enumerate(texts) if not line.startswith("# ")]
            while not texts[kept[-1]].strip():
                kept.pop()
            texts, numbers = [texts[i] for i in kept], numbers[kept]
        return Lines(source, texts, numbers, comments, last)

    @property
    def passed_over(self) -> str:
        """The end of a description of the file."""
        return f", but for {len(self.comments):,} of its lines as comments" if self.comments else ""

    def filled(self) -> list[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        numbered = zip(self.numbers.tolist(), self.texts, strict=True)
        return [(number, text) for number, text in numbered if text.strip()]


@dataclass(frozen=True)
class Records:
    """Every field of a text in one flat array, without the spaces around it."""

    fields: NDArray[Any]
    widths: NDArray[np.intp]
    lines: NDArray[np.intp]

    def laid_out(self, source: str) -> tuple[NDArray[Any], NDArray[np.intp], NDArray[np.intp]]:
        """The records cut or padded to the usual width, with their true widths and their lines.

        Blank records are dropped, except in a single column, where they are gaps.
        """
        fields, widths, lines = self.fields, self.widths, self.lines
        if (widths == widths[0]).all():
            even = fields.reshape(len(widths), -1)
            if widths[0] == 1 or "" not in even[:, -1].tolist():
                return even, widths, lines
        starts = np.cumsum(widths) - widths
        positions = np.arange(1, len(fields) + 1) - np.repeat(starts, widths)
        last_filled = np.maximum.reduceat(positions * fields.astype(bool), starts)
        if not len(filled := np.flatnonzero(last_filled)):
            raise ValueError(f"{source} has no labels")
        # The lower half has no title in it. Delimiters that end every line add no column.
        tally = np.bincount(widths[filled[len(filled) // 2 :]])
        usual = np.flatnonzero(tally == tally.max())[-1]
        width = max(int(last_filled[widths == usual].max()), 1)
        rows = filled if width > 1 else np.arange(filled[0], filled[-1] + 1)
        widths = np.maximum(np.minimum(widths, width), last_filled)[rows]
        inside = np.arange(width) < widths[:, None]
        grid = np.full(inside.shape, "", object)
        grid[inside] = fields[(starts[rows, None] + np.arange(width))[inside]]
        return grid, widths, lines[rows]


def split_records(lines: Lines, delimiter: str) -> Records:
    r"""The records in these `lines`, split at a `delimiter` as `Layout` has it.

    >>> records = split_records(Lines.of('\na;b\n1; "x;y"\n', "example", Layout()), "semicolon")
    >>> records.fields.tolist(), records.lines.tolist()
    (['a', 'b', '1', 'x;y'], [2, 3])
    """
    separator, texts, numbers = DELIMITERS.get(delimiter, delimiter), lines.texts, lines.numbers
    if len(separator) != 1 or separator in '"\r\n':
        names = ", ".join(DELIMITERS)
        raise ValueError(f"a delimiter is one character or one of {names}, not {delimiter!r}")
    if separator == " ":
        texts = [" ".join(text.split()) for text in texts]
    has_quotes = '"' in "".join(texts)
    if has_quotes and separator not in "\t\0":
        fields, widths, numbers = _split_quoted(lines, texts, separator)
        return Records(np.fromiter(map(str.strip, fields), object, len(fields)), widths, numbers)
    widths = 1 + np.fromiter(map(str.count, texts, repeat(separator)), np.intp, len(texts))
    # Part by part, and with one string for equal fields, all stays within the processor's cache.
    clean = _unquoted if has_quotes else str.strip
    parts = (map(cache(clean), separator.join(p).split(separator)) for p in sliced(texts, 2000))
    return Records(np.fromiter(chain.from_iterable(parts), object, widths.sum()), widths, numbers)


def _unquoted(field: str) -> str:
    """Between tabs, quotation marks mean something only around a whole field."""
    match = QUOTED.fullmatch(field.strip())
    return (match[1].replace('""', '"') if match else field).strip()


def _split_quoted(
    lines: Lines, texts: list[str], separator: str
) -> tuple[list[str], NDArray[np.intp], NDArray[np.intp]]:
    # The extra last line is swallowed if a quotation mark is left open.
    stream = (f"{text}\n" for text in (*texts, ""))
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    fields: list[str] = []
    widths, starts = [], [0]
    try:
        for record in reader:
            start, end = starts[-1], reader.line_num
            # A field may hold a line break, but not lines that are records in their own right.
            if end > start + 1 and (
                end > len(texts)
                or all(text.count(separator) >= len(record) - 1 for text in texts[start:end])
            ):
                break
            fields += record or [""]
            widths.append(len(record) or 1)
            starts.append(end)
        else:
            return fields[:-1], np.array(widths[:-1]), lines.numbers[starts[:-2]]
    except csv.Error:
        pass
    raise ValueError(
        f"{lines.source}, line {lines.numbers[starts[-1]]}: a quotation mark is not closed on "
        'this line; close it, or write a field that is one such mark as """"'
    )
