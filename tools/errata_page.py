"""Write docs/errata.md from the catalogue's verdicts. With --check, fail if the page is stale."""

import argparse
import difflib
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from more_itertools import map_reduce

from proofs_checks import Claim, Verdict
from proofs_checks.catalogue import catalogue, correction_of, title_of
from proofs_checks.catalogue.errata import FALSE_RESULTS, FalseResult, example_of
from proofs_checks.proving import proved_first
from proofs_checks.results.escaping import markdown_text

Verdicts = Mapping[Claim, Verdict]

PAGE = Path(__file__).resolve().parent.parent / "docs" / "errata.md"
LONGEST_PROOF = 30
"""A proof of more lines is left to the command."""
INTRODUCTION = """\
# Errata

<!-- Written by `python tools/errata_page.py`, from proofs_checks/catalogue/. -->

We checked the statements of three documents in exact arithmetic, and most of them pass. This page
has those that do not: first the [false results](#false-results), each with what depends on it and
what survives, then [slips in proofs and asides](#slips-in-proofs-and-asides), and last
[misprints and edge cases](#misprints-and-edge-cases). The counterexamples are computed. The
weights, and the readings of the texts, are model-labelled. Statements are in our words.
"""
NOTATION = """\
- `partlab verify ID` reproduces an entry, and `partlab verify --all` also lists what passes.
- `12|3` has the blocks {1, 2} and {3}, and n is the number of items. A table lists its rows of
  counts. Logarithms are natural unless an entry says bits.
- "Fails first at n = k" means that every case with fewer items passes, if the statement covers it.
- "Holds to n = k" means that every case up to that size passes, which is no proof for larger n.
  "Proved for every n" has a [certificate](proofs.md). Any other limit is in the statement.
- Values are exact, with very long ones cut at …, and digits after ≈ are correctly rounded.
"""
SLIPS = "Some of these are causes or consequences of the false results. No other result falls."
SMALL = "None of these changes a result. The edge cases include words that are used loosely."
SYMBOLS = {
    "paths": "s is the size, the number of pairs that share a block, and δ a path distance. An "
    "instance is a set of two or more partitions, its members.",
    "unifying": "A cell has the share p, q = p_i·p_j, δ = p − q and ε = δ/q. S_R is series (9) "
    "to order R.",
    "serp": "T is the article's P_UV, A and B its S_A and S_B, M = C(N, 2), and (x)_r a falling "
    "factorial.",
}


def page() -> str:
    """The whole page, from a fresh check of each erratum and of all that it cites."""
    errata = [claim for claim in catalogue().values() if claim.erratum]
    standing = _claims(id for result in FALSE_RESULTS for id in result.standing)
    claims = list(dict.fromkeys([*errata, *filter(None, map(correction_of, errata)), *standing]))
    verdicts = dict(zip(claims, proved_first(claims), strict=True))
    if unexpected := [verdict.headline for verdict in verdicts.values() if not verdict.as_expected]:
        sys.exit("\n".join(["These verdicts are not as the catalogue expects:", *unexpected]))
    parts = [INTRODUCTION, _contents(), NOTATION, "## False results"]
    for title, results in map_reduce(FALSE_RESULTS, lambda r: _title(_lead(r))).items():
        parts += [f"### {title}", markdown_text(SYMBOLS[_document(_lead(results[0]))])]
        parts += [part for result in results for part in _false_result(result, verdicts)]
    parts += ["## Slips in proofs and asides", SLIPS]
    for title, slips in map_reduce((c for c in errata if c.erratum == "slip"), _title).items():
        parts.append(f"### {title}")
        for claim in slips:
            parts += [f"#### {markdown_text(claim.place)} (`{claim.id}`)"]
            parts += [*_refutation(verdicts[claim]), *_corrections([claim], verdicts)]
    small = [claim for claim in errata if claim.erratum in ("misprint", "edge case")]
    parts += ["## Misprints and edge cases", SMALL, _small_table(small, verdicts)]
    return "\n\n".join(part.rstrip("\n") for part in parts) + "\n"


def _claims(ids: Iterable[str]) -> list[Claim]:
    return [catalogue()[id] for id in ids]


def _lead(result: FalseResult) -> Claim:
    return catalogue()[result.claims[0]]


def _document(claim: Claim) -> str:
    return claim.id.partition(".")[0]


def _title(claim: Claim) -> str:
    return markdown_text(str(title_of(claim)))


def _prose(text: str) -> str:
    """Text in which only `code` is markup."""
    pieces = re.split(r"(`.*?`)", " ".join(text.split()))
    return "".join(
        piece if piece.startswith("`") else markdown_text(f"^{piece}^")[1:-1] for piece in pieces
    )


def _table(headings: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


def _block(lines: Iterable[str]) -> str:
    return "\n".join(["```text", *lines, "```"])


def _contents() -> str:
    rows = []
    for result in FALSE_RESULTS:
        anchor = re.sub(r"[^\w -]", "", result.title.lower()).replace(" ", "-")
        rows.append([f"`{_document(_lead(result))}`", f"[{result.title}](#{anchor})"])
    return _table(["Document", "False result"], rows)


def _false_result(result: FalseResult, verdicts: Verdicts) -> list[str]:
    lead, *variants = _claims(result.claims)
    parts = [f"#### {result.title}", f"Place: {markdown_text(lead.place)} (`{lead.id}`)."]
    parts += [*_refutation(verdicts[lead]), f"**Cause.** {_prose(result.cause)}"]
    if variants:
        parts += ["**Variants.**", "\n".join(_variant(verdicts[claim]) for claim in variants)]
    parts += _corrections([lead, *variants], verdicts)
    parts += [f"**What depends on it.** {_prose(result.depends)}"]
    parts += [f"**What survives.** {_prose(result.survives)}"]
    backing = [verdicts[claim] for claim in _claims(result.standing)]
    return [*parts, "\n".join(f"- `{v.id}`: {_true_statement(v)}" for v in backing)]


def _failure(verdict: Verdict) -> str:
    return "It fails" if verdict.claim.domain.is_fixed else f"It fails first at n = {verdict.n}"


def _refutation(verdict: Verdict) -> list[str]:
    assert verdict.witness
    statement = f"**Statement.** {markdown_text(verdict.claim.statement)}"
    parts = [
        statement,
        f"**Counterexample.** {_failure(verdict)}:",
        _block(verdict.witness.lines()),
    ]
    if example := example_of(verdict.claim):
        parts += ["It also fails here:", _block(example.lines())]
    return parts


def _variant(verdict: Verdict) -> str:
    assert verdict.witness
    example = example_of(verdict.claim)
    facts = markdown_text("; ".join((example or verdict.witness).lines()))
    lead_in = f"{_failure(verdict)}{', and also at' if example else ':'}"
    return f"- `{verdict.id}`: {markdown_text(verdict.claim.statement)} {lead_in} {facts}."


def _true_statement(verdict: Verdict) -> str:
    is_example = verdict.claim.domain.is_fixed and verdict.n is not None
    extent = "Computed exactly" if is_example else verdict.extent.capitalize()
    return f"{markdown_text(verdict.claim.statement)} *{extent}.*"


def _corrections(claims: list[Claim], verdicts: Verdicts) -> list[str]:
    parts = []
    for correction in dict.fromkeys(filter(None, map(correction_of, claims))):
        verdict = verdicts[correction]
        parts.append(f"**Correction** (`{verdict.id}`). {_true_statement(verdict)}")
        if verdict.proof:
            lines = str(verdict.proof).splitlines()
            if len(lines) > LONGEST_PROOF:
                rest = f"… `partlab verify {verdict.id}` prints all {len(lines)} lines."
                lines[LONGEST_PROOF:] = [rest]
            parts.append(f"<details><summary>Proof</summary>\n\n{_block(lines)}\n\n</details>")
    return parts


def _small_table(claims: list[Claim], verdicts: Verdicts) -> str:
    rows = []
    for claim in sorted(claims, key=lambda claim: claim.erratum != "misprint"):
        correction = correction_of(claim)
        size = "" if claim.erratum == "misprint" else f", first at n = {verdicts[claim].n}"
        rows.append(
            [
                f"{markdown_text(claim.place)} (`{claim.id}`)",
                f"{claim.erratum}{size}",
                markdown_text(claim.statement),
                _true_statement(verdicts[correction]) if correction else "",
            ]
        )
    return _table(["Place", "Kind", "Statement", "Correction"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    is_check = parser.parse_args().check
    fresh = page()
    if not is_check:
        PAGE.write_text(fresh, encoding="utf-8")
        return
    stored = PAGE.read_text(encoding="utf-8") if PAGE.exists() else ""
    if stored != fresh:
        changes = difflib.unified_diff(stored.splitlines(), fresh.splitlines(), lineterm="")
        sys.exit("\n".join([*changes, "docs/errata.md is stale: run python tools/errata_page.py"]))


if __name__ == "__main__":
    main()
