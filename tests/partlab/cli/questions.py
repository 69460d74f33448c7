"""Running a command in this process, and following each command that it offers."""

import io
import json
import shlex
from fractions import Fraction
from itertools import combinations

import openpyxl

from tests.support import run_partlab


def omega(a, b):
    """From each item's set of clusters, by the definition. On partitions it is the ARI."""
    a, b = ([x if isinstance(x, set) else {x} for x in side] for side in (a, b))
    x, y = ([len(s & t) for s, t in combinations(side, 2)] for side in (a, b))
    chance = sum(Fraction(x.count(k) * y.count(k), len(x) ** 2) for k in set(x))
    return len(a), (Fraction(sum(map(int.__eq__, x, y)), len(x)) - chance) / (1 - chance)


def saved(write):
    write(stream := io.BytesIO())
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    return saved(book.save)


def offered(result):
    return [line for line in result.err.splitlines() if line.startswith("partlab ")]


def outcomes(capsys, words):
    """The document that a command prints, or those of all that it offers, none of which fails."""
    result = run_partlab(capsys, *shlex.split(words), "--json")
    if result.status == 0:
        return [json.loads(result.out)]
    assert (result.status, result.out) == (2, "") and offered(result), (words, result.err)
    followed = [run_partlab(capsys, *shlex.split(line)[1:]) for line in offered(result)]
    assert not any(again.status for again in followed), (result.err, followed)
    return [json.loads(again.out) for again in followed]


def score(document):
    """The number of items and the ARI or Omega index of a pair, or of the best run."""
    if "rankings" in document:
        return document["n"], Fraction(document["rankings"]["adjusted_rand"][0]["exact"])
    measures = document.get("measures", {})
    found = measures.get("omega_index", measures.get("adjusted_rand", {}))
    return document["n"], Fraction(found["exact"]) if "exact" in found else None
