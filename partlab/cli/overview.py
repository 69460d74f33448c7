"""What a bare `partlab verify` prints: the catalogue in brief, with what matters first."""

import re
import shutil
import sys
import textwrap
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from more_itertools import flatten, map_reduce

from exact.names import plural
from partlab.cli.glossary import Glossary
from partlab.cli.report import COLOURS, details, is_unexpected, reach, totals
from partlab.cli.terminal import echo, echo_lines
from proofs_checks.catalogue import catalogue, title_of, titles
from proofs_checks.catalogue.errata import FALSE_RESULTS, example_of
from proofs_checks.claims.statements import Erratum
from proofs_checks.results.verdict import Verdict

LEADING = {
    "paths: Propositions 10 to 16": """paths.prop10 paths.prop10.corrected paths.prop11
        paths.prop11.all_weights paths.prop12 paths.prop12.all_weights paths.example13
        paths.example14 paths.prop15 paths.prop16""",
    "unifying: the series around independence": """unifying.eq8 unifying.eq9 unifying.eq10
        unifying.eq11 unifying.eq12""",
}
_KEY = """12|3 is the partition of n = 3 items with the blocks {1, 2} and {3}. A false statement \
has a smallest witness. "Dijkstra agrees" means that a search of all paths gave the same."""
_NARROWEST, _WIDEST = 80, 100
_ID_COLUMN = 26


def _sections() -> dict[str, list[str]]:
    sections = {heading: ids.split() for heading, ids in LEADING.items()}
    leading = {*flatten(sections.values())}
    others = [result.claims[0] for result in FALSE_RESULTS if result.claims[0] not in leading]
    return sections | {"The other false results": others}


def parts() -> list[list[str]]:
    """The catalogue's ids: each that the overview shows, and then the rest by their modules."""
    shown = list(flatten(_sections().values()))
    rest = (claim for claim in catalogue().values() if claim.id not in shown)
    by_module = map_reduce(rest, lambda claim: claim.predicate.__module__, lambda claim: claim.id)
    return [*([id] for id in shown), *by_module.values()]


def overview(verdicts: Iterable[Verdict]) -> Iterator[Verdict]:
    """Pass on the catalogue's verdicts, and print those that lead as soon as they have come."""
    _say(
        f"{len(catalogue())} statements on partitions, from three papers. Ids start with the paper:"
    )
    for prefix, title in titles().items():
        _say(f'"{title}"', f"  {prefix:<10}", " " * 13)
    _say(_KEY)
    sections, glossary = _sections(), Glossary()
    headings = {ids[0]: heading for heading, ids in sections.items()}
    waiting, known = deque(flatten(sections.values())), {}
    for verdict in verdicts:
        known[verdict.id] = verdict
        while waiting and waiting[0] in known:
            if (id := waiting.popleft()) in headings:
                echo_lines(["", headings[id]])
            _entry(known[id], _witness(known[id]), glossary)
        yield verdict


def print_summary(verdicts: Sequence[Verdict], *, interrupted: bool = False) -> None:
    """What ends the overview: what stays undecided, anything unexpected, and the counts.

    `interrupted` says that Ctrl-C ended the run.
    """
    glossary = Glossary()
    undecided = [v for v in verdicts if v.claim.undecided and v.as_expected and not interrupted]
    unexpected = [verdict for verdict in verdicts if is_unexpected(verdict, interrupted)]
    for heading, group in ("Undecided", undecided), ("Not as expected", unexpected):
        echo_lines(["", heading] if group else [])
        for verdict in group:
            _entry(verdict, details(verdict), glossary)
    echo_lines(["", "In all"])
    documents = map_reduce(verdicts, lambda v: v.id.partition(".")[0] if title_of(v.claim) else "")
    counts = [f"{document:<10}{_counts(group)}" for document, group in documents.items()]
    for line in *counts, *glossary.explain(*counts):
        _say(line, "  ", "    ")
    own = sum(v.status == "refuted" and v.as_expected and not v.claim.erratum for v in verdicts)
    _say(f"  Also refuted: {plural(own, 'statement')} of our own, which no paper makes.")
    _say("`partlab verify ID` takes one claim further, with its proof; --all lists every claim.")
    _say(totals(verdicts, interrupted))


def _say(text: str, first: str = "", then: str = "", colour: str | None = None) -> None:
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDEST
    width = min(max(columns, _NARROWEST), _WIDEST)
    for line in textwrap.wrap(text, width, initial_indent=first, subsequent_indent=then):
        echo(line, colour=colour)


def _entry(verdict: Verdict, evidence: Sequence[str], glossary: Glossary) -> None:
    _say(f"{verdict.id:<{_ID_COLUMN}}{reach(verdict)}", "  ", "    ", COLOURS[verdict.status])
    statement = verdict.claim.statement
    # A remark in brackets at the end is on how we read the source, which the errata page gives.
    texts = [re.sub(r"(?<=\.) \(.*\)$", "", statement) if verdict.witness else statement, *evidence]
    for text in *texts, *glossary.explain(*texts):
        _say(text, "    ", "      ")


def _witness(verdict: Verdict) -> list[str]:
    found = {"Witness:": verdict.witness, "Also at": verdict.witness and example_of(verdict.claim)}
    # Digits alone stand for a long exact value.
    return [
        f"{label} {'; '.join(re.sub(r'= [^=≈]{12,} ≈', '≈', fact) for fact in witness.lines())}"
        for label, witness in found.items()
        if witness
    ]


def _counts(verdicts: Sequence[Verdict]) -> str:
    """Variants of one false result count once, and a statement of our own is no error."""
    refuted = [verdict.claim for verdict in verdicts if verdict.status == "refuted"]
    ids = {claim.id for claim in refuted}
    errors = Counter[str](claim.erratum for claim in refuted if claim.erratum)
    errors["false result"] = sum(not ids.isdisjoint(result.claims) for result in FALSE_RESULTS)
    found = [plural(errors[kind], kind) for kind in get_args(Erratum) if errors[kind]]
    true = sum(verdict.status in ("proved", "holds") for verdict in verdicts)
    every_n = sum(verdict.every_n for verdict in verdicts)
    return "; ".join(filter(None, [f"{true} pass, {every_n} for every n", ", ".join(found)]))
