"""The report of `partlab verify`, for a terminal or a pipe."""

import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, zip_longest

from exact.terms import Term, walk
from lattice.paths.as_terms import PathDistance
from partlab.cli.glossary import Glossary
from partlab.cli.terminal import echo
from proofs_checks.catalogue import correction_of, title_of
from proofs_checks.catalogue.errata import example_of
from proofs_checks.results.verdict import Verdict

COLOURS = {"proved": "green", "holds": "green", "refuted": "red", "undecided": "yellow"}
_DETAIL = "    "
_WIDEST_ID_COLUMN = 34
_MOST_CLAIMS_IN_FULL = 20
_MOST_CLAIMS_WITH_PROOFS = 3


def print_report(
    verdicts: Sequence[Verdict], *, in_full: bool = False, interrupted: bool = False
) -> None:
    """A line for each claim, the evidence under it, and the totals.

    Unless `in_full`, a long report gives a claim that passed as expected only its line and its
    skips, and only a very short one has proofs. `interrupted` says that Ctrl-C ended the run.
    """
    has_proofs = in_full or len(verdicts) <= _MOST_CLAIMS_WITH_PROOFS
    in_full = in_full or len(verdicts) <= _MOST_CLAIMS_IN_FULL
    id_width = min(max(len(verdict.id) for verdict in verdicts), _WIDEST_ID_COLUMN)
    extent_width = max(len(verdict.extent) for verdict in verdicts)
    glossary = Glossary()
    for title, group in groupby(verdicts, _title):
        if title:
            wrapped("", title)
            echo("=" * min(len(title), shutil.get_terminal_size().columns))
        listed = list(group)
        for verdict, following in zip_longest(listed, listed[1:]):
            head = f"{verdict.id:<{id_width}}  {verdict.extent:<{extent_width}}  "
            statement = _statement(verdict)
            wrapped(head if statement else head.rstrip(), statement, COLOURS[verdict.status])
            if verdict.every_n and (in_full or _is_by_dijkstra(verdict)):
                wrapped(_DETAIL, _enumeration(verdict))
            lines = [verdict.skips] if verdict.skips and not verdict.every_n else []
            if in_full or not verdict.as_expected or verdict.status in ("refuted", "undecided"):
                lines = details(verdict, following)
            for line in *lines, *(glossary.explain(statement, *lines) if title else ()):
                wrapped(_DETAIL, line)
            for line in str(verdict.proof).splitlines() if has_proofs and verdict.proof else ():
                step = line.lstrip()
                wrapped(_DETAIL + line.removesuffix(step), step)
        echo()
    echo(totals(verdicts, interrupted))
    unexpected = [verdict.id for verdict in verdicts if is_unexpected(verdict, interrupted)]
    if unexpected and not in_full:
        wrapped("not as expected: ", ", ".join(unexpected))


def is_unexpected(verdict: Verdict, interrupted: bool) -> bool:
    """Whether it goes against its claim's record. One that Ctrl-C left open does not."""
    return not verdict.as_expected and not (interrupted and verdict.status == "undecided")


def reach(verdict: Verdict) -> str:
    """The verdict with both its grounds: how far the cases went, and whether there is a proof."""
    if verdict.every_n:
        return f"{verdict.extent}; {_enumeration(verdict)}"
    if verdict.status == "holds":
        method = " by Dijkstra" if _is_by_dijkstra(verdict) else ""
        return f"{verdict.extent}{method}; not proved for every n"
    return verdict.extent


def _enumeration(verdict: Verdict) -> str:
    method = "Dijkstra agrees" if _is_by_dijkstra(verdict) else "every case checked"
    return f"{method} to n = {verdict.n}"


def _is_by_dijkstra(verdict: Verdict) -> bool:
    reading = verdict.claim.reading
    parts = walk(reading) if isinstance(reading, Term) else ()
    return any(part.op == "call" and isinstance(part.args[0], PathDistance) for part in parts)


def wrapped(head: str, text: str, colour: str | None = None) -> None:
    """In a terminal, wrap the text beside its head. A pipe gets one line, for grep."""
    room = shutil.get_terminal_size().columns - len(head)
    if not sys.stdout.isatty() or len(text) <= room:
        echo(head + text, colour=colour)
        return
    if room < 50 and head.strip():
        echo(head.rstrip(), colour=colour)
        wrapped("  ", text)
        return
    for number, line in enumerate(textwrap.wrap(text, max(room, 20), break_long_words=False)):
        echo((" " * len(head) if number else head) + line, colour=colour)


def _statement(verdict: Verdict) -> str:
    """Nothing for a predicate without a docstring, whose statement only repeats its id."""
    statement = verdict.claim.statement
    return "" if statement == verdict.id.replace("_", " ") else statement


def _title(verdict: Verdict) -> str | None:
    return title_of(verdict.claim) if verdict.claim.is_built_in else None


def details(verdict: Verdict, following: Verdict | None = None) -> list[str]:
    """The lines under a verdict. A correction is left out if it is the `following` verdict."""
    claim, lines = verdict.claim, verdict.evidence()
    if not verdict.as_expected and verdict.status != "undecided":
        lines.insert(0, f"UNEXPECTED: this claim was expected to {_expectation(verdict)}")
    if not verdict.witness:
        return lines
    if example := example_of(claim):
        lines.append(f"also at {'; '.join(example.lines())}")
    if not claim.is_built_in:
        return [*lines, f"reproduce: {verdict.witness.call()}"]
    if claim.refuted_at:
        lines.append(f"erratum: {claim.erratum or 'none, as the source does not state this'}")
    correction = correction_of(claim)
    if correction and (following is None or following.claim is not correction):
        lines.append(f"corrected ({correction.id}): {correction.statement}")
    return lines


def _expectation(verdict: Verdict) -> str:
    claim = verdict.claim
    if claim.undecided:
        return "stay undecided"
    if claim.refuted_at is None:
        return "hold"
    return "be refuted" if claim.domain.is_fixed else f"be refuted at n = {claim.refuted_at}"


def totals(verdicts: Sequence[Verdict], interrupted: bool) -> str:
    """How many verdicts have each status, and whether all are as expected."""
    counts = Counter[str](verdict.status for verdict in verdicts)
    by_status = ", ".join(f"{counts[status]} {status}" for status in COLOURS if counts[status])
    unexpected = sum(is_unexpected(verdict, interrupted) for verdict in verdicts)
    remarks = [f"{unexpected} not as expected"] if unexpected else []
    remarks += ["interrupted"] if interrupted else []
    return "; ".join([by_status, *(remarks or ["all as expected"])])
