"""Columns that stand beside clusterings. What is found here only ever raises a question."""

import re

from exact.files.sheet import Sheet
from exact.files.words import is_gap, is_number, name_key, number_value

# From this many on, values that all differ are more likely ids or amounts than blocks.
MANY = 20
_NAME_OF_BLOCKS = re.compile(r"block|class|clust|communit|group|label|type|truth|gold|annot")
_NAME_OF_AMOUNTS = re.compile(
    r"(.*[ _.])?(total|sum|n?count|nfeature|score|percent|pct|prob|probability|confidence)s?"
    r"([ _.].*)?"
)
_NAME_OF_FACTS = re.compile(
    r"(batch|sample|donor|patient|subject|plate|lane|site|condition|sex|age|year|date|weight|size"
    r"|orig\.ident)([ _.]?id)?"
)


def strays(sheet: Sheet, columns: list[int], are_many: bool, pooled: bool) -> dict[int, str]:
    """Why some of the `columns` may be no clusterings. More is asked if they `are_many`."""
    values = {i: _numbers(sheet, i) for i in columns}
    are_numbers = 2 * sum(map(bool, values.values())) > len(columns)
    found = {}
    for i, numbers in values.items():
        name, n = name_key(sheet.name(i)), len(sheet.cells)
        fractions = [abs(number) for number in numbers if number % 1]
        is_varied = len(numbers) > min(MANY, max(n / 2, 2))
        # Labels such as 1.2 name a cluster within a cluster.
        is_nested = numbers[-1:] > [1] and all(round(x, 2) == x for x in fractions)
        is_for_blocks = _NAME_OF_BLOCKS.search(name)
        is_measured = fractions and (is_varied or max(fractions) < 1)
        is_for_ids = sheet.is_named_as_ids(i) and not is_for_blocks and len(columns) > 1
        is_for_amounts = numbers and _NAME_OF_AMOUNTS.fullmatch(name)
        if is_measured and (are_many or (is_varied and not is_nested)):
            found[i] = "holds fractions"
        elif is_for_ids and n == len(sheet.distinct(i)):
            found[i] = "is named like ids"
        elif is_for_ids and n <= 2 * len(sheet.distinct(i)):
            found[i] = f"seldom repeats: {sheet.first_repeat(i)}"
        elif not are_many:
            continue
        elif (n >= MANY or not numbers) and sheet.is_key(i):
            found[i] = "never repeats"
        elif is_varied and (numbers[0] > 1 or numbers[-1] - numbers[0] > 2 * len(numbers)):
            found[i] = "holds many scattered numbers"
        elif is_for_amounts or (pooled and _NAME_OF_FACTS.fullmatch(name)):
            found[i] = "is named like a fact about the items"
        elif pooled and are_numbers and not is_for_blocks and sheet.has_own_words(i):
            found[i] = "holds words, and most hold numbers"
    head = sheet.cells[:100, columns]
    if are_many and len(columns) > 2 and all(map(str.isdecimal, head.flat)):
        rows = head.astype(float)
        for end in 0, -1:
            if (rows.sum(axis=1) == 2 * rows[:, end]).all() and rows.any(axis=0).sum() > 2:
                found[columns[end]] = "is the sum of the others"
        if len(rows) > len(columns) and (rows.sum(axis=1) == 1).all():
            found = dict.fromkeys(columns, "may mark one cluster, since each row has a single 1")
    return {i: f"{sheet.title(i)} {why}" for i, why in found.items()}


def _numbers(sheet: Sheet, column: int) -> list[float]:
    """The distinct values, if all are numbers. Floats will do: they decide only whether to ask."""
    texts = [text.strip("%$€£ ") for text in sheet.distinct(column) if text and not is_gap(text)]
    return sorted(map(float, map(number_value, texts))) if all(map(is_number, texts)) else []
