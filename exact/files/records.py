"""Splitting text into lines, and lines into fields."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, compress, repeat
from statistics import multimode

from exact.files.reading import Fork, Layout, Option

# Text never holds a NUL, so splitting at it leaves each line whole.
DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " ", "none": "\0"}
QUOTED = re.compile(r'"((?:[^"]|"")*)"')
BRACKETED = re.compile(r"[\[{(](.*)[\]})],?")
_PREAMBLE = re.compile(r"\s*#?\s*$|(#+|%|//) |```")
# As "#made in May". But "#fff" is a label, and "#id,k" a header.
_TIGHT_COMMENT = re.compile(r"#[^\W\d][^\t,;|]*[ =:][^\t,;|]*")


@dataclass(frozen=True)
class Lines:
    """Numbered lines of a text, without its comments. The `mark` parts their fields."""

    source: str
    texts: list[str]
    numbers: Sequence[int]
    comments: Sequence[tuple[int, str]] = ()
    mark: str = "\0"

    @staticmethod
    def of(text: str, source: str, layout: Layout) -> "Lines":
        """From the first line that is not blank, nor skipped by the `layout`, to the last."""
        texts, top = text.rstrip("\n ").removesuffix("\n```").split("\n"), layout.skip or 0
        has_comments = "#" not in layout.keep
        may_be_tight = layout.format in (None, "labels") and layout.skip is None
        for line in texts[top:]:
            is_tight = may_be_tight and _TIGHT_COMMENT.fullmatch(line) and texts.count(line) == 1
            if line.strip() and not (has_comments and (is_tight or _PREAMBLE.match(line))):
                break
            top += 1
        else:
            raise ValueError(f"{source} has no labels")
        comments = [(n, line) for n, line in enumerate(texts[:top], 1) if line.strip("# ")]
        lines = Lines(source, texts[top:], range(top + 1, len(texts) + 1), comments)
        if has_comments and "\n# " in text:
            comments += [(number, line) for number, line in lines if line.startswith("# ")]
            lines = lines.where([not line.startswith("# ") for line in lines.texts])
        return lines

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        return compress(zip(self.numbers, self.texts, strict=True), map(str.strip, self.texts))

    def where(self, kept: Sequence[object]) -> "Lines":
        texts, numbers = list(compress(self.texts, kept)), list(compress(self.numbers, kept))
        return replace(self, texts=texts, numbers=numbers)

    @property
    def last_comment(self) -> str:
        """The last above the first line, which may name the columns."""
        above = [text for number, text in self.comments if number < self.numbers[0]]
        return above[-1].lstrip("#%/ ") if above else ""

    def split_at(self, delimiter: str) -> "Lines":
        """With a `delimiter`, as `Layout` has it, for their mark, and with quotations resolved."""
        mark, texts, numbers = DELIMITERS.get(delimiter, delimiter), self.texts, self.numbers
        if len(mark) != 1 or mark in '"\r\n':
            names = ", ".join(DELIMITERS)
            raise ValueError(f"a delimiter is one character or one of {names}, not {delimiter!r}")
        if mark == " ":
            texts = [" ".join(text.split()) for text in texts]
        if '"' not in "".join(texts):
            return replace(self, texts=texts, mark=mark)
        if mark in "\t\0":
            unquoted = cache(_unquoted)
            return replace(self, texts=["\0".join(map(unquoted, t.split(mark))) for t in texts])
        records = dict(self._records(texts, mark))
        return replace(self, texts=list(records.values()), numbers=[numbers[k] for k in records])

    def _records(self, texts: list[str], mark: str) -> Iterator[tuple[int, str]]:
        # The extra last line is swallowed if a quotation mark is left open.
        stream, start = (f"{text}\n" for text in (*texts, "")), 0
        reader = csv.reader(stream, delimiter=mark, skipinitialspace=True)
        with suppress(csv.Error):
            for record in reader:
                # A field may hold a line break, but not lines that are records in their own right.
                own = texts[start : reader.line_num]
                are_records = own[1:] and all(text.count(mark) >= len(record) - 1 for text in own)
                if are_records or reader.line_num > len(texts):
                    break
                yield start, "\0".join(record)
                start = reader.line_num
        if start < len(texts):
            cause = 'a quotation mark is not closed; close it, or write one such mark as """"'
            raise ValueError(f"{self.source}, line {self.numbers[start]}: {cause}")

    def fields(self, text: str) -> list[str]:
        return [field.strip() for field in text.split(self.mark)]

    def width(self) -> int:
        """The usual number of fields below any title. Marks that end every line add none."""
        counts = [text.count(self.mark) for text in self.texts[:200] if text.strip()] or [0]
        width = usual = 1 + max(multimode(counts[len(counts) // 2 :]))
        while width > 1:
            if any(row[width - 1] for row in map(self.fields, self.texts) if len(row) == usual):
                break
            width -= 1
        return width

    def columns(self, width: int) -> tuple[list[list[str]], Sequence[int]]:
        """The fields by columns, and their lines. Only a single column keeps its blank lines."""
        lines, mark = self, self.mark
        filled = list(map(str.strip, self.texts, repeat(f"{mark} \t")))
        if width > 1 and not all(filled):
            lines = self.where(filled)
        rows: Iterable[list[str]] = map(str.split, lines.texts, repeat(mark))
        if set(map(str.count, lines.texts, repeat(mark))) != {width - 1}:
            rows = map(self._cut, lines.numbers, rows, repeat(width))
        # With one string for equal fields, all later work stays within the processor's cache.
        fields = list(map(cache(str.strip), chain.from_iterable(rows)))
        return [fields[i::width] for i in range(width)], lines.numbers

    def _cut(self, number: int, row: list[str], width: int) -> list[str]:
        if len(row) < width or "".join(row[width:]).strip():
            cause = f"{self.source}, line {number}: fields: {len(row)} here, {width} on other lines"
            raise Fork(cause, *([Option(delimiter="none")] if width == 1 else []))
        return row[:width]


def _unquoted(field: str) -> str:
    """Between tabs, quotation marks mean something only around a whole field."""
    match = QUOTED.fullmatch(field.strip())
    return match[1].replace('""', '"') if match else field
