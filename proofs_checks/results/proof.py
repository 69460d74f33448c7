"""A proof as people read it."""

from dataclasses import dataclass

from proofs_checks.certificates.wording.lines import Line
from proofs_checks.results.typesetting import latex_line


@dataclass(frozen=True)
class Proof:
    """A theorem and its proof. It prints as text, and shows as mathematics in a notebook."""

    told: tuple[Line, ...]
    """The lines, with their formulas as terms."""

    @property
    def lines(self) -> tuple[str, ...]:
        """A step on each line. The steps of a case are indented by two spaces."""
        return tuple(line.text for line in self.told)

    def to_latex(self) -> str:
        """The proof as LaTeX that needs no package."""
        steps = (
            rf"\leftskip={min(line.depth, 6)}em\hangindent=2em\noindent {latex_line(line)}\par"
            for line in self.told
        )
        start = r"\par{\raggedright\parskip=3pt\lineskiplimit=2pt\lineskip=4pt"
        return "\n".join([start, *steps, "}"])

    def __repr__(self) -> str:
        return "\n".join(self.lines)
