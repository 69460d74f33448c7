"""List the readings that fit. Answer if they agree, and else show each, since each was tried."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, reduce
from typing import Any, NamedTuple

from exact.files.columns import select
from exact.files.formats import read_sheet
from exact.files.gathering import Clusterings, gather
from exact.files.reading import FITS, LAST_RESORT, PER_FILE, Fork, Option, Reading
from exact.files.source import first_parts, load, source_name
from exact.files.words import name_key

MAX_SHOWN = 12
MAX_TRIED = 300


class Question(ValueError):
    """Files can be read in several ways, or only if the caller agrees to something.

    `causes` say what is unclear, and where. For each reading that works, `choices` has what sets
    it apart from the others, in words, and the keyword arguments that give it.

    >>> print(Question(["a, line 1: unclear"], [("", {"header": True})]))
    a, line 1: unclear
    pass header=True
    """

    def __init__(self, causes: Sequence[str], choices: Sequence[tuple[str, dict[str, Any]]]):
        super().__init__(causes, choices)
        self.causes, self.choices = causes, choices

    def __str__(self) -> str:
        lines = list(self.causes)
        for account, keywords in self.choices:
            arguments = ", ".join(f"{name}={value!r}" for name, value in keywords.items())
            lines.append(f"pass {arguments}" + (account and f"  # {account}"))
        return "\n".join(lines)


class _Path(NamedTuple):
    """A reading, with the cause of each fork on the way to it."""

    reading: Reading
    rank: int = FITS
    requests: int = 0
    causes: tuple[str, ...] = ()

    def taking(self, cause: str, option: Option) -> "_Path":
        reading = reduce(lambda r, change: r.changed(*change), option.changes.items(), self.reading)
        rank, requests = max(self.rank, option.rank), self.requests + (option.rank > FITS)
        return _Path(reading, rank, requests, (*self.causes, cause) if cause else self.causes)


class _Untypical(Exception):
    """The first parts of some files cannot stand for the whole."""


_Answer = tuple[_Path, Clusterings]


def read(
    reading: Reading, keywords: Callable[[Reading], dict[str, Any]], lacks: Collection[str] = ()
) -> Clusterings:
    """The one answer, or a Question with the `keywords` of each. The caller `lacks` options."""
    if reading.paths.count("-") > 1:
        raise ValueError("standard input can stand for only one of the files")
    contents, answers = list(map(load, reading.paths)), []
    if parts := first_parts(contents):
        with suppress(ValueError, _Untypical):
            answers = _answers(reading, parts, lacks, are_parts=True)
    # First parts can show that there is a question. An answer rests on the whole files.
    if len(answers) < 2:
        answers = _answers(reading, contents, lacks, are_parts=False)
    path, found = answers[0]
    if len(answers) == 1 and path.rank == FITS:
        notes = [f"{cause}; only one reading fits" for cause in path.causes]
        return replace(found, notes=(*notes, *found.notes))
    accounts = _differences([found.read for _, found in answers])
    settings = (keywords(path.reading) for path, _ in answers)
    raise Question(path.causes, list(zip(accounts, settings, strict=True)))


def _differences(accounts: list[tuple[str, ...]]) -> Iterator[str]:
    """For each account of the files, the phrases that the others do not all share."""
    split = re.compile("; |, (?!')").split
    phrases = [[(k, x) for k, line in enumerate(lines) for x in split(line)] for lines in accounts]
    common = set(phrases[0]).intersection(*phrases)
    for own in phrases:
        yield "; ".join([*dict.fromkeys(x for k, x in own if (k, x) not in common)][:6])


def _answers(
    start: Reading, contents: list[bytes], lacks: Collection[str], are_parts: bool
) -> list[_Answer]:
    """The readings that work and differ, the simplest first. If none works, the first refusal."""
    waiting, tried, sheets = [_Path(start)], set[str](), cache(read_sheet)
    answers, refusals = list[_Answer](), list[ValueError]()
    while waiting and len(answers) < MAX_SHOWN and len(tried) < MAX_TRIED:
        waiting.sort(key=lambda path: (path.rank, path.requests))
        path = waiting.pop(0)
        is_needless = answers and answers[0][0].rank < path.rank == LAST_RESORT
        if is_needless or repr(path.reading) in tried:
            continue
        tried.add(repr(path.reading))
        try:
            found = _follow(path.reading, contents, sheets, are_parts)
            if all(found.labels != other.labels for _, other in answers):
                answers.append((path, found))
        except ValueError as error:
            options = error.options if isinstance(error, Fork) else ()
            if are_parts and any("shared" in option.changes for option in options):
                raise _Untypical from None  # The missing labels may come further down.
            usable = [option for option in options if set(option.changes).isdisjoint(lacks)]
            # What fits is followed to its end first. The rest wait their turn.
            waiting[:0] = [path.taking(str(error), o) for o in usable if o.rank == FITS]
            waiting += [path.taking(str(error), o) for o in usable if o.rank > FITS]
            if all(option.rank > FITS for option in usable):
                refusals.append(ValueError(str(error)) if isinstance(error, Fork) else error)
    if not answers or (waiting and not answers[1:]):
        raise refusals[0] if refusals else ValueError("the files can be read in too many ways")
    return answers


def _follow(reading: Reading, contents: list[bytes], sheets: Any, are_parts: bool) -> Clusterings:
    """What one reading gives. It raises Fork where it does not say enough."""
    files, forks = [], {}
    for i, (path, layout) in enumerate(zip(reading.paths, reading.layouts, strict=True)):
        given = (*reading.columns_of(i), reading.items.reference, layout.id_column)
        names = frozenset(name_key(name) for name in given if name and not name.isdecimal())
        try:
            sheet = sheets(contents[i], source_name(path), layout, names, len(contents) > 1)
            if are_parts and any(len(set(column[:1000])) == 1 for column in sheet.columns):
                raise _Untypical  # The lines may be sorted by run, or by label.
            files.append(select(sheet, reading, i))
        except Fork as fork:
            forks[i] = fork
    if forks:
        raise _first_fork(forks, len(contents))
    if are_parts and any(file.ids != files[0].ids for file in files):
        raise _Untypical
    found = gather(files, reading)
    if are_parts:  # Their number of items would mislead.
        found = replace(found, read=tuple(line.rpartition(";")[0] for line in found.read))
    # On the command line, --header cannot be given for just some of the files.
    headers = {i: bool(f.sheet.header) for i, f in enumerate(files) if f.layout.header is None}
    if 0 < len(headers) < len(files):
        raise Fork("", Option(FITS, header=headers))
    return found


def _first_fork(forks: dict[int, Fork], files: int) -> Fork:
    """The first file's fork. Among many files, all that offer an option take it together."""
    first, options = min(forks), []
    for option in forks[first].options:
        alike = [i for i in forks if any(o.changes == option.changes for o in forks[i].options)]
        chosen = alike if files > 3 or "columns" in option.changes else [first]
        own = option.changes.keys() & {*PER_FILE, "columns"}
        per_file = {name: dict.fromkeys(chosen, option.changes[name]) for name in own}
        options.append(Option(option.rank, **option.changes | per_file))
    return Fork(str(forks[first]), *options)
