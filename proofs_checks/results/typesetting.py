"""A line of a proof with its terms set as mathematics, in LaTeX or in Markdown."""

import re
from collections.abc import Callable

from more_itertools import constrained_batches

from exact.terms import Term
from proofs_checks.certificates.wording.lines import Line
from proofs_checks.certificates.wording.notation import (
    ATOM,
    INDEXED,
    POWER,
    PRODUCT,
    Notation,
    Written,
)
from proofs_checks.results.escaping import LATEX_MATH, latex_text, markdown_text

_SIGNS = {**LATEX_MATH, "•": r"\bullet", "∣": r"\,|\,"}
_BEFORE_OPERATOR = re.compile(r" (?=(?:[-+=<>]|\\[lg]e) )")
_LONGEST_UNBROKEN = 100
_WIDEST_BOX = 54
"""TeX breaks no line within a fraction or under a root, so one that is wider is set flat."""


class Latex(Notation):
    """Mathematics mode with no package, except that signs such as ≤ stay as they are."""

    def __call__(self, term: Term) -> Written:
        written = super().__call__(term)
        is_kept_whole = term.op in ("meet", "join") and not _is_wide(written)
        return Written(_group(written.text), written.level) if is_kept_whole else written

    def _name(self, name: str) -> str:
        if indexed := INDEXED.fullmatch(name):
            return f"{indexed[1]}_{{{indexed[2].replace('_', ',')}}}"
        return name if len(name) == 1 else rf"\mathrm{{{latex_text(name)}}}"

    def _word(self, word: str) -> str:
        return rf"\mathrel{{\mbox{{{word}}}}}"

    def _fraction(self, above: Written, below: Written) -> Written:
        if _is_wide(above) or _is_wide(below):
            return super()._fraction(above, below)
        return Written(rf"\frac{_group(above.text)}{_group(below.text)}", PRODUCT)

    def _raised(self, exponent: Written) -> str:
        return f"^{_group(exponent.text)}"

    def _square_root(self, radicand: Written) -> Written:
        if _is_wide(radicand):
            return Written(f"{radicand.within(ATOM)}^{{1/2}}", POWER)
        return Written(rf"\sqrt{_group(radicand.text)}", POWER)

    def _size(self, x: Written) -> Written:
        return Written(rf"\Bigl|{x.text}\Bigr|") if r"\frac" in x.text else super()._size(x)

    def _operator(self, name: str, over: str) -> str:
        return rf"\{name}_{_group(over)}"


def _group(formula: str) -> str:
    """Only a place where a line may be broken keeps its spaces."""
    return "{" + re.sub("(?<!for) ", "", formula) + "}"


def _is_wide(formula: Written) -> bool:
    """The width is in letters. An operator, with the space beside it, takes that of two or more."""
    signs = re.sub(r"\\[a-zA-Z]+|[{}^_ ]", "", formula.text.replace(r"\sqrt", "√"))
    return len(signs) + 1.3 * len(re.findall("[+−·∧∨√∩]", signs)) > _WIDEST_BOX


def _with_tall_brackets(formula: str) -> str:
    r"""Brackets round a fraction are tall. With \left and \right no line could end in them."""
    pieces, opened = re.split(r"([()])", formula), []
    for place, piece in enumerate(pieces):
        if piece == "(":
            opened.append(place)
        elif piece == ")" and r"\frac" in "".join(pieces[(start := opened.pop()) : place]):
            pieces[start], pieces[place] = r"\Bigl(", r"\Bigr)"
    return "".join(pieces)


def latex_line(line: Line) -> str:
    r"""The line for pdflatex, with no package.

    >>> from proofs_checks.certificates.checker.language import parse
    >>> print(latex_line(Line(("So ", parse("entropy(p & q)/2 <= 2**(n - 1)"), "."))))
    So $\displaystyle \frac{H({p\wedge q})}{2} \le 2^{n-1}$.
    """
    return _typeset(
        line, latex_text, lambda x: rf"$\displaystyle {x}$" if r"\frac" in x else f"${x}$"
    )


def markdown_line(line: Line) -> str:
    r"""The line for a notebook.

    >>> from proofs_checks.certificates.checker.language import parse
    >>> print(markdown_line(Line((parse("pairs(p) <= n**2"), "  [most pairs]"))))
    $\mathrm{pairs}(p) \le n^{2}$ \[most pairs\]
    """
    return _typeset(line, markdown_text, _in_pieces)


def _in_pieces(formula: str) -> str:
    """A browser breaks a line between formulas, and never inside one."""
    terms = _BEFORE_OPERATOR.split(formula)
    pieces = map(" ".join, constrained_batches(terms, _LONGEST_UNBROKEN, strict=False))
    # The empty group gives the operator that starts a later piece its usual space.
    return "$" + "$ ${}".join(pieces) + "$"


def _typeset(line: Line, prose: Callable[[str], str], mathematics: Callable[[str], str]) -> str:
    def command(sign: re.Match[str]) -> str:
        name = _SIGNS.get(sign[1]) or rf"\mbox{{{latex_text(sign[1])}}}"
        return name + " " * (name[-1].isalpha() and bool(sign[2]))

    pieces = []
    for part in line.parts:
        if isinstance(part, str):
            words = " " * part.startswith(" ") + prose(part) + " " * part.endswith(" ")
            pieces.append(words if part.strip() else part)
        else:
            formula = re.sub(r"([^ -~])(?=([A-Za-z]?))", command, Latex()(part).text)
            pieces.append(mathematics(_with_tall_brackets(formula)))
    return "".join(pieces)
