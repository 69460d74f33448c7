"""What the text of a field is: a number, a gap, a name, or one more spelling of a label."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from decimal import Decimal
from typing import Any

_NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,4})?")
# As R, numpy, pandas and databases write a gap. A spreadsheet's errors begin with "#".
_GAP = re.compile(r"n/?a|[-+]?nan|<na>|null|none|#n/a|#[\w/]+[!?]", re.IGNORECASE)
_NAME_OF_IDS = re.compile(r"(.*[ _.])?(id|item|name|index|sample|cell|barcode|node|gene)s?")
_DIGITS = re.compile(r"\d+")
_LIST_MARKS = re.compile(r"""[\s,;|\[\]{}']+""")


def is_number(text: str) -> bool:
    """Whether this is a number as programs and spreadsheets write them.

    >>> is_number("-1.5e3"), is_number("NA")
    (True, False)
    """
    return _NUMBER.fullmatch(text) is not None


def number_value(text: str) -> Decimal:
    """The value of a text that `is_number`."""
    return Decimal(text.replace(",", ".").replace("−", "-"))


def is_gap(text: str) -> bool:
    """Whether this stands for a missing label, if the labels around it are numbers."""
    return _GAP.fullmatch(text) is not None


def folded(text: str) -> Hashable:
    """What stays of a label without its case, width, spacing, last full stop or number's spelling.

    >>> folded("1.0") == folded("01"), folded("T cell") == folded("t  cell")
    (True, True)
    """
    if is_number(text):
        return number_value(text)
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def listed_in(text: str) -> list[str]:
    """The entries of a field that is a list.

    >>> listed_in("[1, 2]"), listed_in("a|b")
    (['1', '2'], ['a', 'b'])
    """
    return [entry for entry in _LIST_MARKS.split(text) if entry]


def name_key(name: str) -> str:
    """What stays of a column's name when letter case, spacing and a comment sign are ignored."""
    return " ".join(name.lstrip("#'").casefold().split())


def is_name_of_ids(name: str) -> bool:
    return _NAME_OF_IDS.fullmatch(name_key(name)) is not None


def never_repeats(cells: Any) -> bool:
    """Whether no two of these cells, in a list or an array, are the same."""
    # Labels nearly always repeat within the first few.
    return all(len(set(part)) == len(part) for part in (cells[:1000], cells))


def shapes(words: Iterable[str]) -> set[str]:
    """How these words are spelt, apart from their numbers.

    >>> shapes(["cell7", "cell12"])
    {'cell0'}
    """
    return set(_DIGITS.sub("0", "\0".join(words)).split("\0"))


def are_row_numbers(ids: list[str]) -> bool:
    """R counts rows from 1 and pandas from 0; neither says anything about the items."""
    start = int(ids[0] == "1")
    return ids[0] == str(start) and ids == list(map(str, range(start, start + len(ids))))


def are_numbered(ids: list[str]) -> bool:
    """Whether these are the row numbers, in any order."""
    return ids[0].isdecimal() and are_row_numbers(sorted(ids, key=lambda item: (len(item), item)))
