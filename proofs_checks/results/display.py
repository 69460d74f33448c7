"""How verdicts, proofs and witnesses look in a notebook."""

import re
from collections.abc import Mapping, Sequence

from exact.markup import GAP, html_table, short_label, show
from proofs_checks.results.escaping import markdown_text
from proofs_checks.results.findings import Findings
from proofs_checks.results.proof import Proof
from proofs_checks.results.typesetting import markdown_line
from proofs_checks.results.verdict import Verdict
from proofs_checks.results.witness import Witness

_MOST_LINES = 30
_LONGEST_LINE = 600


def verdict_html(verdict: Verdict) -> str | None:
    """The statement, the verdict with its range, and the evidence. A theorem is in Markdown."""
    if verdict.every_n:
        return None
    facts = {
        "claim": [verdict.id],
        "statement": verdict.claim.statement.splitlines(),
        "verdict": [verdict.extent],
        "cases": [f"{verdict.cases:,}"] if verdict.cases else [],
        "evidence": verdict.evidence(),
        "reproduce": [verdict.witness.call()] if verdict.witness else [],
    }
    return _facts_html(facts)


def verdict_markdown(verdict: Verdict) -> str | None:
    """The statement of a theorem, and the first steps of its proof."""
    if not (proof := verdict.proof):
        return None
    statement = _inert(short_label(" ".join(verdict.claim.statement.split()), _LONGEST_LINE))
    heading = f"**{_inert(verdict.id)}: {verdict.extent}.** {statement}"
    paragraphs = [heading, proof_markdown(Proof(proof.told[:_MOST_LINES]))]
    if len(proof.lines) > _MOST_LINES:
        paragraphs.append(f"{GAP} `.proof` has all {len(proof.lines)} lines.")
    return "\n\n".join(paragraphs)


def witness_html(witness: Witness) -> str:
    """The failing case, and the call that repeats it."""
    return _facts_html(
        {"refutes": [witness.claim.id], "witness": witness.lines(), "reproduce": [witness.call()]}
    )


def findings_html(findings: Mapping[str, Verdict]) -> str:
    """A row for each property."""
    rows = ([name, v.extent, _cell(v.evidence())] for name, v in findings.items())
    return html_table(rows, headings=["property", "verdict", "evidence"], align="left")


def proof_markdown(proof: Proof) -> str:
    """Every step, with those of a case indented. Not all notebooks set formulas within HTML."""
    return "\n\n".join("&ensp;" * 2 * line.depth + markdown_line(line) for line in proof.told)


def _inert(text: str) -> str:
    """Text for Markdown in which MathJax finds no delimiter, as an element splits each off."""
    return re.sub(r"\\[\\$]", r"<span>\g<0></span>", markdown_text(text))


def _facts_html(facts: Mapping[str, Sequence[str]]) -> str:
    return html_table(
        ([name, _cell(lines)] for name, lines in facts.items() if lines), align="left"
    )


def _cell(lines: Sequence[str]) -> str:
    shown = [short_label(line, _LONGEST_LINE) for line in lines[:_MOST_LINES]]
    return "\n".join([*shown, GAP] if len(lines) > _MOST_LINES else shown)


show(Verdict, html=verdict_html, markdown=verdict_markdown)
show(Proof, markdown=proof_markdown)
show(Witness, html=witness_html)
show(Findings, html=findings_html)
