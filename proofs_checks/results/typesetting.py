"""A line of a proof with its formulas set as mathematics, in LaTeX or in Markdown.

Every sign is kept, in order. A word taken for a formula, or the reverse, only gets the wrong font.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import accumulate, groupby

from more_itertools import constrained_batches

from proofs_checks.results.escaping import LATEX_MATH, latex_text, markdown_text

_SIGNS = {**{sign: sign for sign in "+=<>/(),; "}, **LATEX_MATH, "|": r"\,\vert\,"}
_PROSE = re.compile(r"[(\[]?[A-Za-z][A-Za-z-]+\]?[,.:;]?")
_TOKEN = re.compile(r"(?<![\w/^])\d+/\d+(?![\w^])|[A-Za-z0-9_]+|[⁰¹²³⁴-⁹]+|[₀-₉]+|.")
_BEFORE_OPERATOR = re.compile(r" (?=(?:[-+=<>]|\\[lg]e) )")
_LONGEST_UNBROKEN = 100


def latex_line(line: str) -> str:
    r"""The line for pdflatex, with no package.

    >>> print(latex_line("So 1/2·H(p∧q) ≤ 2^(n − 1), a contradiction."))
    So $\frac{1}{2}\cdot H(p\wedge q) \le 2^{n-1}$, a contradiction.
    """
    return _typeset(line, latex_text, "${}$".format)


def markdown_line(line: str) -> str:
    r"""The line for a notebook.

    >>> print(markdown_line("pairs(p) ≤ n²  [most pairs]"))
    $\mathrm{pairs}(p) \le n^{2}$ \[most pairs\]
    """
    return _typeset(line, markdown_text, _in_pieces)


def _in_pieces(formula: str) -> str:
    """A browser breaks a line between formulas, and never inside one."""
    terms = _BEFORE_OPERATOR.split(formula)
    pieces = map(" ".join, constrained_batches(terms, _LONGEST_UNBROKEN, strict=False))
    # The empty group gives the operator that starts a later piece its usual space.
    return "$" + "$ ${}".join(pieces) + "$"


def _typeset(line: str, prose: Callable[[str], str], mathematics: Callable[[str], str]) -> str:
    pieces = []
    # The one word of a single letter is kept with its noun.
    for is_prose, words in groupby(
        re.findall(r"a contradiction\S*|\S+", line),
        lambda word: bool(_PROSE.fullmatch(word.removeprefix("a "))),
    ):
        text = " ".join(words)
        body = text.rstrip(",.:;")
        formula = None if is_prose else _formula(body)
        pieces.append(mathematics(formula) + text[len(body) :] if formula else prose(text))
    return " ".join(pieces)


def _formula(text: str) -> str | None:
    """The text for mathematics mode, or None if it has a sign that is not known there."""
    tokens, written = _TOKEN.findall(text), ""
    while tokens:
        token = tokens.pop(0)
        piece = _exponent(tokens) if token == "^" else _symbol(token)
        if piece is None:
            return None
        if token == " " and tokens[:1] == ["¬"]:
            piece = r"\,"
        if piece[0].isalpha() and re.search(r"\\[a-zA-Z]+$", written):
            written += " "  # Or the letter would lengthen the command's name.
        written += piece
    return written


def _exponent(tokens: list[str]) -> str | None:
    """Take a name, a call or a bracket off the front of the tokens, and raise it."""
    length = 1
    if "(" in tokens[:2]:
        depths = list(accumulate((token == "(") - (token == ")") for token in tokens))
        start = tokens.index("(")
        if 0 not in depths[start:]:
            return None
        length = depths.index(0, start) + 1
    text = "".join(tokens[1 : length - 1] if tokens[:1] == ["("] else tokens[:length])
    del tokens[:length]
    if tokens and (_symbol(tokens[0]) or "^").startswith("^"):  # Two exponents would run together.
        return None
    # An exponent has no place to break a line, and 1/2 is more legible there than a fraction.
    formula = text if re.fullmatch(r"[0-9/]+", text) else _formula(text)
    return formula and "^{" + re.sub(r" (?![A-Za-z])|(?<=[-+]) ", "", formula) + "}"


def _symbol(token: str) -> str | None:
    if token in _SIGNS:
        return _SIGNS[token]
    if fraction := re.fullmatch("([0-9]+)/([0-9]+)", token):
        return rf"\frac{{{fraction[1]}}}{{{fraction[2]}}}"
    if re.fullmatch("[A-Za-z]|[0-9]+", token):
        return token
    if indexed := re.fullmatch("([A-Za-z])([0-9]+(?:_[0-9]+)*)", token):
        return f"{indexed[1]}_{{{indexed[2].replace('_', ',')}}}"
    if re.fullmatch("[A-Za-z0-9_]+", token):
        return r"\mathrm{" + token.replace("_", r"\_") + "}"
    if re.fullmatch("[⁰¹²³⁴-⁹]+|[₀-₉]+", token):
        return f"{'_' if token >= '₀' else '^'}{{{unicodedata.normalize('NFKC', token)}}}"
    return None
