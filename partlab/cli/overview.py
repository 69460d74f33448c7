"""What a bare `partlab verify` prints: the catalogue on one screen, with what matters first."""

import re
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import get_args

from more_itertools import map_reduce

from exact.names import plural
from partlab.cli.report import COLOURS, details, is_unexpected, reach, totals
from partlab.cli.terminal import echo
from proofs_checks.catalogue import title_of
from proofs_checks.catalogue.errata import FALSE_RESULTS, example_of
from proofs_checks.claims.statements import Erratum
from proofs_checks.results.verdict import Verdict

LEADING = {
    "Weighted paths: Propositions 10 to 16": """paths.prop10 paths.prop10.corrected paths.prop11
        paths.prop11.all_weights paths.prop12 paths.prop12.all_weights paths.example13
        paths.example14 paths.prop15 paths.prop16""",
    "The series around independence": """unifying.eq8 unifying.eq9 unifying.eq10 unifying.eq11
        unifying.eq12""",
}
_NARROWEST, _WIDEST = 80, 100
_ID_COLUMN = 26


def print_overview(verdicts: Sequence[Verdict], *, interrupted: bool = False) -> None:
    """The leading claims, the other false results, anything unexpected, and the counts.

    `verdicts` are those of the whole catalogue. `interrupted` says that Ctrl-C ended the run.
    """
    by_id = {verdict.id: verdict for verdict in verdicts}
    sections = {heading: ids.split() for heading, ids in LEADING.items()}
    leading = {id for ids in sections.values() for id in ids}
    others = [result.claims[0] for result in FALSE_RESULTS if result.claims[0] not in leading]
    for heading, ids in (sections | {"The other false results": others}).items():
        _say(heading)
        for id in ids:
            _entry(by_id[id], _witness(by_id[id]))
        echo()
    if unexpected := [verdict for verdict in verdicts if is_unexpected(verdict, interrupted)]:
        _say("Not as expected")
        for verdict in unexpected:
            _entry(verdict, details(verdict))
        echo()
    documents = map_reduce(verdicts, lambda v: v.id.partition(".")[0] if title_of(v.claim) else "")
    for document, group in documents.items():
        _say(f"{document}: {_counts(group)}", then="  ")
    own = sum(v.status == "refuted" and v.as_expected and not v.claim.erratum for v in verdicts)
    _say(f"Our own refuted statements, which are no errata: {own}. See --all or docs/errata.md.")
    _say(totals(verdicts, interrupted))


def _say(text: str, first: str = "", then: str = "", colour: str | None = None) -> None:
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDEST
    width = min(max(columns, _NARROWEST), _WIDEST)
    for line in textwrap.wrap(text, width, initial_indent=first, subsequent_indent=then):
        echo(line, colour=colour)


def _entry(verdict: Verdict, evidence: Sequence[str]) -> None:
    _say(f"{verdict.id:<{_ID_COLUMN}}{reach(verdict)}", "  ", "    ", COLOURS[verdict.status])
    # A remark in brackets at the end is on how we read the source, which the errata page gives.
    for text in re.sub(r"(?<=\.) \(.*\)$", "", verdict.claim.statement), *evidence:
        _say(text, "    ", "      ")


def _witness(verdict: Verdict) -> list[str]:
    if not verdict.witness:
        return []
    example = example_of(verdict.claim)
    facts = (example or verdict.witness).lines()
    # Digits alone stand for a long exact value.
    short = [re.sub(r"= [^=≈]{12,} ≈", "≈", fact) for fact in facts]
    return [f"{'Also at' if example else 'Witness:'} {'; '.join(short)}"]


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
