"""A certificate for every n, and its proof in words."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from exact.terms import Term
from proofs_checks.certificates.lean.file import lean_file
from proofs_checks.certificates.wording.theorem import proof_lines


@dataclass(frozen=True)
class Theorem:
    """A statement about every n, with a proof that the checker has accepted."""

    document: dict[str, Any] = field(repr=False)
    statement: str
    """What the checker says is proved."""

    @property
    def axioms(self) -> tuple[str, ...]:
        """The names of the facts that the proof takes as given, also by way of lemmas."""
        return tuple(self.document["axioms"])

    def to_json(self) -> dict[str, Any]:
        """The document that `check_certificate` reads. Rational numbers are text."""
        return deepcopy(self.document)

    def to_lean(self) -> str:
        """One file for Lean 4 that states and proves the same, and needs no library.

        Raises:
            NoExport: A ValueError that names the rule which cannot be written in Lean.

        >>> from proofs_checks import prove
        >>> from exact import Partition
        >>> def the_meet_is_below(p: Partition, q: Partition) -> bool:
        ...     return p & q <= p
        >>> prove(the_meet_is_below, n=2).certificate.to_lean().splitlines()[-1]
        '#print axioms Partlab.claim'
        """
        return lean_file(self.document)

    def lines(self) -> list[str]:
        """The proof, a step on each line, with every case however long it is."""
        return [line.text for line in proof_lines(self.document, in_full=True)]


@dataclass(frozen=True)
class NoProof:
    """Why no certificate was found. That says nothing against the statement."""

    reason: str
    hint: Mapping[Term, float] | None = None
    """Values of `pairs(term)`, `entropy(term)` and so on that no fact ruled out, and at which the
    statement fails. Partitions may or may not reach them."""
