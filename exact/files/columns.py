"""Which columns of a sheet hold clusterings, and which one names the items."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations, islice

from exact.files.plain import other_formats
from exact.files.reading import Fork, Layout, Option, Reading
from exact.files.reshaping import reshaped
from exact.files.sheet import Sheet
from exact.files.words import (
    are_row_numbers,
    is_gap,
    is_number,
    listed_in,
    never_repeats,
    number_value,
)
from exact.files.writing import original_text

# Only its name tells such a column from a clustering. It is asked about, and never dropped.
_AMOUNT = r"(.*[ _.])?(total|sum|n?count|nfeature|score|percent|pct|prob|confidence)s?([ _.].*)?"
_FACT = (
    r"batch|sample|donor|patient|subject|plate|lane|site|condition|sex|age|year|date|weight|size"
)


@dataclass(frozen=True, eq=False)
class Selection:
    """The columns of one file that are read. Its ids are declared, or only look the part."""

    sheet: Sheet
    layout: Layout
    columns: list[int]
    id_column: int | None
    ids_are_declared: bool

    @cached_property
    def ids(self) -> list[str]:
        """The id of each row, if it has one, as it was before `csv_text` made it safe."""
        ids = [] if self.id_column is None else self.sheet.columns[self.id_column]
        return list(map(original_text, ids)) if "'" in "".join(ids) else ids

    @cached_property
    def first_rows(self) -> list[tuple[str, ...]]:
        """The top of the chosen columns, by row."""
        return list(zip(*(self.sheet.columns[i][:100] for i in self.columns), strict=True))

    @cached_property
    def sums(self) -> list[int]:
        """The sums of those first rows that hold three or more counts and nothing else."""
        rows = self.first_rows
        return [sum(map(int, row)) for row in rows if row[2:] and all(map(str.isdecimal, row))]

    @cached_property
    def mostly_holds_numbers(self) -> bool:
        """Whether most of the chosen columns start with a number."""
        return 2 * sum(map(is_number, self.first_rows[0])) > len(self.columns)

    def description(self) -> str:
        """How the file was read."""
        sheet, parts = self.sheet, [self.sheet.form]
        if (sheet.header or (sheet.texts and sheet.width > 1)) and not self.layout.transpose:
            parts.append(f"labels in {sheet.listed(self.columns)}")
            parts += [] if self.id_column is None else [f"ids in {sheet.title(self.id_column)}"]
        n = len(set(self.ids) if self.ids_are_declared and not self.columns[1:] else sheet)
        return f"read {sheet.source} as {'; '.join(parts)}; {n:,} item{'s' if n > 1 else ''}"


def select(sheet: Sheet, reading: Reading, file: int) -> Selection:
    """The clusterings that a reading takes from the sheet of one of its files."""
    layout, names, is_alone = reading.layouts[file], reading.columns_of(file), not reading.paths[1:]
    at_most = 1 if reading.starts_with_reference and file == 0 else reading.at_most
    reference = [] if reading.items.reference is None else [reading.items.reference]
    if reading.starts_with_reference and len(reading.paths) == 2:  # The runs may lie in rows.
        layout, is_alone = replace(layout, transpose=layout.transpose if file else None), file == 1
    sheet = reshaped(sheet, layout, [*names, *reference], is_alone)
    names = tuple(filter(sheet.named, names))[:at_most] if reading.shares_columns else names
    chosen = list(map(sheet.find, names)) if sheet.header or sheet.id_column is None else []
    if chosen and reference:
        chosen = list(dict.fromkeys(sheet.named(reference[0]) + chosen))
    ids = sheet.id_column
    if sheet.label_column is not None:
        return Selection(sheet, layout, chosen or [sheet.label_column], ids, ids is not None)
    # An id that is given once is for those of the files that have more than labels.
    if ids is None and layout.id_column and (sheet.width > 1 or not reading.paths[1:]):
        ids = sheet.find(layout.id_column)
    # R and pandas do not count their row names as a column, so their users may not either.
    if taken := [i for i in chosen if i == ids or i in sheet.row_names]:
        raise ValueError(f"{sheet.source}: column {taken[0] + 1} holds the row names or the ids")
    named = range(len(sheet.row_names), sheet.width)
    used = {ids, *chosen}
    rest = [i for i in (named if layout.no_id else sheet.data_columns()) if i not in used]
    are_declared = ids is not None
    if not are_declared:
        ids = _likeliest_ids(sheet, rest if (chosen or rest[1:]) and not layout.no_id else [])
    if chosen:
        return Selection(sheet, layout, chosen, ids, are_declared)
    if ids in rest and not sheet.is_named_as_ids(ids):
        if at_most != 1 and not sheet.has_own_words(ids):  # It may be a clustering of singletons.
            options = Option(id_column=sheet.handle(ids)), Option(no_id=True)
            raise Fork(f"{sheet.source}: {sheet.title(ids)} never repeats", *options)
        sheet = sheet.noting(f"read {sheet.title(ids)} as ids, since it never repeats")
    read = {ids, *rest}
    if remarks := [i for i in named if i not in read]:
        sheet = sheet.noting(f"passed over {sheet.listed(remarks)}")
    selection = Selection(sheet, layout, [i for i in rest if i != ids], ids, are_declared)
    if not selection.columns:
        raise ValueError(f"{sheet.source} has ids and no labels")
    _check_choice(selection, at_most, reading.items.pooled)
    if at_most == 1 and layout.format is None and sheet.texts and selection.ids:
        _check_pairs(selection)
    return selection


def _likeliest_ids(sheet: Sheet, columns: list[int]) -> int | None:
    """Of the row names and the `columns` that never repeat, the likeliest to name the items."""
    keys, row_names = list(filter(sheet.is_key, columns)), sheet.row_names[::-1]
    worded = [i for i in row_names if not is_number(sheet.columns[i][0])]
    first = [i for i in keys if i == len(row_names) or sheet.width == 2]
    named, own = filter(sheet.is_named_as_ids, keys), filter(sheet.has_own_words, keys)
    return next(chain(named, worded, first, own, row_names), None)


def _check_choice(file: Selection, at_most: int | None, pooled: bool) -> None:
    """Fork unless the columns are few enough, and all look like clusterings."""
    sheet, layout, columns = file.sheet, file.layout, file.columns
    are_too_many = at_most is not None and len(columns) > at_most
    are_many = at_most is None or are_too_many
    doubts = {} if layout.no_id else {i: _doubt(file, i, are_many, pooled) for i in columns}
    odd = list(filter(doubts.get, columns))
    if not odd and not are_too_many:
        return
    may_list = not sheet.header or never_repeats(listed_in(" ".join(sheet.texts[:20])))
    options = other_formats(sheet.texts) if may_list and at_most == 1 and not layout.format else []
    if not layout.id_column and (not file.ids or are_row_numbers(file.ids)):
        likely = [i for i in columns if sheet.is_named_as_ids(i) or (i, sheet.width) == (0, 2)]
        options += [Option(id_column=sheet.handle(i)) for i in likely]
    usual = [i for i in columns if not doubts.get(i)]
    usual = usual if len(usual) >= (at_most or 1) else columns
    choices = list(islice(combinations(usual, at_most or len(usual)), 10))
    options += [Option(columns=tuple(map(sheet.handle, chosen))) for chosen in choices]
    if are_too_many:
        options += [Option(at_most=None)] if at_most != 1 else []
    elif odd:  # Any ids that were found must stay as they are.
        every = Option(columns=tuple(map(sheet.handle, columns)))
        options.append(Option(no_id=True) if file.id_column in (None, *sheet.row_names) else every)
    doubt = f"; {sheet.title(odd[0])} {doubts[odd[0]]}" if odd else ""
    raise Fork(f"{sheet.source} has the columns {sheet.listed(columns)}{doubt}", *options)


def _check_pairs(file: Selection) -> None:
    """Where no label comes again, the lines may be clusters and not an item with its label."""
    sheet, labels = file.sheet, file.sheet.columns[file.columns[0]]
    if not never_repeats(labels):
        return
    cause, pairs = f"{sheet.source}: no label comes again", Option(format="labels")
    if any(len(listed_in(label)) > 1 for label in labels):
        raise Fork(cause, Option(format="groups", header=bool(sheet.header)), pairs)
    if not (file.ids_are_declared or sheet.row_names or sheet.is_named_as_ids(file.id_column or 0)):
        raise Fork(cause, *other_formats(sheet.texts), pairs)


def _doubt(file: Selection, i: int, are_many: bool, pooled: bool) -> str:
    """Why a column may be no clustering. Floats will do: they decide only whether to ask."""
    sheet, head, name = file.sheet, file.sheet.columns[i][:1000], file.sheet.name(i).lower()
    texts = [text.strip("%$€£ ") for text in set(head) if text and not is_gap(text)]
    numbers = sorted(map(float, map(number_value, texts))) if all(map(is_number, texts)) else []
    is_varied = len(numbers) > min(20, max(len(head) / 2, 2))
    has_fractions = any(number % 1 for number in numbers)
    if sheet.is_named_as_ids(i) and len(file.columns) > 1 and len(head) <= 2 * len(texts):
        return "is named like ids"
    if not are_many:  # Labels such as 1.2 name a cluster within a cluster.
        is_nested = numbers[-1:] > [1] and all(round(x, 2) == x for x in numbers)
        return "holds fractions" if has_fractions and is_varied and not is_nested else ""
    is_scattered = is_varied and (numbers[0] > 1 or numbers[-1] - numbers[0] > 2 * len(numbers))
    sums, are_numbers, top = file.sums, file.mostly_holds_numbers, head[:100]
    doubts = {
        "holds fractions": has_fractions and (is_varied or numbers[-1] <= 1),
        "never repeats": sheet.is_key(i) and (len(head) >= 20 or not numbers),
        "holds many scattered numbers": is_scattered,
        "is named like an amount": numbers and re.fullmatch(_AMOUNT, name),
        "is named like a fact": pooled and re.fullmatch(rf"({_FACT}|orig.ident)(.?id)?", name),
        "holds words, and most hold numbers": pooled and are_numbers and sheet.has_own_words(i),
        "is the sum of the others": [f"{x / 2:.15g}" for x in sums] == top,
        "may mark one cluster, since each row has a single 1": sums == [1] * len(top),
    }
    return next(filter(doubts.get, doubts), "")
