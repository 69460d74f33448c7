"""What a check found."""

from dataclasses import dataclass
from typing import Any, Literal, NoReturn, TypeAlias

from exact.names import plural
from proofs_checks.certificates.theorems import Theorem
from proofs_checks.certificates.wording.theorem import proof_lines
from proofs_checks.claims.pickling import HoldsCode
from proofs_checks.claims.statements import Claim
from proofs_checks.results.proof import Proof
from proofs_checks.results.witness import Witness

__all__ = ["Verdict"]

NO_CASE = "no case met the assumptions and was defined"
MACHINE_INTEGERS = "This rests on machine integers, which are trusted not to overflow or truncate."

Status: TypeAlias = Literal["proved", "holds", "refuted", "undecided"]


@dataclass(frozen=True)
class Verdict(HoldsCode):
    """The outcome of checking a claim. It has no truth value: read `status`.

    Attributes:
        claim: What was checked.
        status: "proved", "holds" (to n, and no further), "refuted" or "undecided".
        n: The size of the witness, or how far every case passed. None for an identity in symbols.
        cases: How many cases ran and met the assumptions. A symmetric claim runs one for each
            orbit.
        skipped: How many failed an assumption, or had a measure undefined.
        witness: The counterexample, if it is refuted.
        reason: Why the claim is undecided, or what else a reader needs to know of the range.
        sampled: How many cases past the exhaustive range led to this verdict.
        certificate: The proof for every n, which `check_certificate(certificate.to_json())` checks
            again.

    >>> from proofs_checks import check
    >>> def is_small(n: int) -> bool:
    ...     return n < 5
    >>> check(is_small, n=4), check(is_small, n=9).extent
    (is_small: holds to n = 4, 'refuted at n = 5')
    """

    claim: Claim
    status: Status
    n: int | None
    cases: int = 0
    skipped: int = 0
    witness: Witness | None = None
    reason: str = ""
    sampled: int = 0
    certificate: Theorem | None = None

    def __post_init__(self) -> None:
        is_called = self.status != "undecided" and self.certificate is None
        if is_called and self.claim.machine_integers and MACHINE_INTEGERS not in self.reason:
            object.__setattr__(self, "reason", f"{self.reason} {MACHINE_INTEGERS}".lstrip())

    @property
    def every_n(self) -> bool:
        """Whether the claim is proved for every n. A fixed example is "proved" without this."""
        return self.certificate is not None

    @property
    def proof(self) -> Proof | None:
        """The certificate in steps that a mathematician can follow."""
        return Proof(tuple(proof_lines(self.certificate.document))) if self.certificate else None

    @property
    def id(self) -> str:
        """The id of the claim."""
        return self.claim.id

    @property
    def is_vacuous(self) -> bool:
        """Whether this is undecided only because no case met the assumptions."""
        return self.status == "undecided" and self.reason.startswith(NO_CASE)

    @property
    def as_expected(self) -> bool:
        """Whether this agrees with what the claim records, given how far the check went."""
        refuted_at = self.claim.refuted_at
        if self.status == "undecided":
            # A sample that finds nothing, or a range below the first case, is no surprise.
            first_case_by = refuted_at or (self.claim.default_n if self.claim.is_built_in else 0)
            is_early = not self.claim.domain.is_fixed and (self.n or 0) < first_case_by
            return self.claim.undecided or bool(self.sampled) or (is_early and self.is_vacuous)
        if self.claim.undecided:
            return False
        if self.status == "refuted":
            if refuted_at is None or self.claim.domain.is_fixed:
                return refuted_at is not None
            return self.n == refuted_at or (bool(self.sampled) and (self.n or 0) > refuted_at)
        return refuted_at is None or (self.status == "holds" and (self.n or 0) < refuted_at)

    @property
    def extent(self) -> str:
        """The verdict and its range in words, such as "holds to n = 7"."""
        if self.every_n:
            return "proved for every n"
        if self.status == "holds":
            return f"holds to n = {self.n}"
        if self.status == "undecided" or self.n is None:
            return self.status
        return f"{self.status} at n = {self.n}"

    @property
    def headline(self) -> str:
        """The id, the extent, the reason and the skips, on one line."""
        remarks = "".join(f" ({remark})" for remark in (self.reason, self.skips) if remark)
        return f"{self.id}: {self.extent}{remarks}"

    @property
    def skips(self) -> str:
        """How many cases ran and how many were skipped, in words. Empty if none was skipped."""
        if not self.skipped:
            return ""
        verb = "was" if self.skipped == 1 else "were"
        return f"{plural(self.cases, 'case')} ran and {self.skipped:,} {verb} skipped"

    def evidence(self) -> list[str]:
        """The reason, the count of skipped cases and the witness, one fact a line."""
        lines = [line for line in (self.reason, self.skips) if line]
        return lines + (self.witness.lines() if self.witness else [])

    def to_json(self) -> dict[str, Any]:
        """The verdict as plain data."""
        return {
            "id": self.id,
            "status": self.status,
            "every_n": self.every_n,
            "n": self.n,
            "cases": self.cases,
            "witness": self.witness.to_json() if self.witness else None,
            "skipped": self.skipped,
            "sampled": self.sampled,
            "statement": self.claim.statement,
            "reason": self.reason,
            "as_expected": self.as_expected,
        }

    def __bool__(self) -> NoReturn:
        raise TypeError(f"a verdict has no truth value; read its .status, here {self.status!r}")

    def __repr__(self) -> str:
        lines = [self.headline]
        if self.witness:
            lines += [f"  {line}" for line in self.witness.lines()]
            lines.append(f"  reproduce: {self.witness.call()}")
        return "\n".join(lines)
