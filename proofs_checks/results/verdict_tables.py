"""Verdicts as Markdown and LaTeX tables."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from more_itertools import constrained_batches

from exact.names import look_up
from proofs_checks.results.escaping import latex_text, markdown_text
from proofs_checks.results.verdict import Verdict

__all__ = ["verdict_table"]

Row: TypeAlias = Sequence[Sequence[str]]
"""The lines of each cell."""

_HEADINGS: Row = [["Claim"], ["Verdict"], ["Statement and evidence"]]
_LATEX_COLUMNS = r"p{0.3\linewidth}p{0.15\linewidth}p{0.44\linewidth}"
_LATEX_LINE_LENGTH = 36
_LATEX_LINES_IN_A_TABULAR = 24
_LONGEST_UNBROKEN_WORD = 24


def verdict_table(
    verdicts: Verdict | Iterable[Verdict] | Mapping[Any, Verdict], format: str = "markdown"
) -> str:
    r"""A table of `verdicts` in the `format` "markdown", or "latex" that needs no package.

    It takes a verdict, a list, or the result of `params=`, `check_weight` or `check_properties`.
    Ids and statements are set as text. A character that LaTeX has no form for shows as its code
    point.

    >>> from proofs_checks import check
    >>> def is_small(n: int) -> bool:
    ...     "n² ≤ 9."
    ...     return n * n <= 9
    >>> print(verdict_table(check(is_small, n=3)))
    | Claim | Verdict | Statement and evidence |
    |---|---|---|
    | is_small | holds to n = 3 | n² ≤ 9. |
    """
    write = look_up("format", format, {"markdown": _markdown, "latex": _latex})
    if isinstance(verdicts, Verdict):
        verdicts = [verdicts]
    listed = verdicts.values() if isinstance(verdicts, Mapping) else verdicts
    return write([[[v.id], [v.extent], [v.claim.statement, *v.evidence()]] for v in listed])


def _markdown(rows: Sequence[Row]) -> str:
    def line(row: Row) -> str:
        return f"| {' | '.join('<br>'.join(map(markdown_text, cell)) for cell in row)} |"

    return "\n".join([line(_HEADINGS), "|---|---|---|", *map(line, rows)])


def _latex(rows: Sequence[Row]) -> str:
    def height(row: Row) -> int:
        return max(2, sum(1 + len(line) // _LATEX_LINE_LENGTH for line in row[-1]))

    # A tabular cannot break across pages, so a long table is a run of short ones.
    batches = constrained_batches(
        [_HEADINGS, *rows], _LATEX_LINES_IN_A_TABULAR, get_len=height, strict=False
    )
    return "\n".join(
        "\n".join(
            [
                rf"\par\noindent{{\footnotesize\begin{{tabular}}{{{_LATEX_COLUMNS}}}",
                r"\hline",
                *map(_latex_row, batch),
                r"\end{tabular}}\par",
            ]
        )
        for batch in batches
        if batch
    )


def _latex_row(row: Row) -> str:
    cells = (r"\newline ".join(_breakable(line) for line in cell if line.strip()) for cell in row)
    return " & ".join(rf"\raggedright {cell}" for cell in cells) + r" \tabularnewline \hline"


def _breakable(line: str) -> str:
    """A line in which long words, such as ids and formulas, can wrap."""
    words = []
    for word in line.split():
        text = latex_text(word)
        if len(word) > _LONGEST_UNBROKEN_WORD:
            for sign in (r"\_", "*", "/", ",", r"\ldots{}", r"\textbar{}"):
                text = text.replace(sign, sign + r"\allowbreak{}")
            text = re.sub(r"(?<!\\)\.", r".\\allowbreak{}", text)
        words.append(text)
    return " ".join(words)
