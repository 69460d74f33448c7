"""Failures that the user knows of, and has chosen to live with.

They are listed with a witness, and left out of the largest errors. A kind may be written in any
letter case and with hyphens. A name that is no kind and no case is refused, and a waiver that
covers no failure is listed and fails nothing.
"""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from exact.names import unknown_name
from proofs_checks.vectors.auditing.diagnosis import KINDS
from proofs_checks.vectors.auditing.outcomes import Finding, Outcome
from proofs_checks.vectors.auditing.shrinking import SHRUNK
from proofs_checks.vectors.cases import PairCase
from proofs_checks.vectors.suites import SUITES, select_cases


class Waivers:
    """Kinds of finding, ids of cases and patterns of ids. One that names nothing is refused.

    >>> Waivers(["int46-overflow"], [])
    Traceback (most recent call last):
    ValueError: unknown case or kind of finding 'int46-overflow'; did you mean 'int64 overflow'?
    """

    def __init__(self, names: Iterable[str], cases: Sequence[PairCase]) -> None:
        self._names = list(names)
        for name in self._names:
            if not any(_is_kind(name, kind) for kind in KINDS):
                # One list of waivers can serve runs on different suites.
                suites = SUITES.keys() & {name.partition("/")[0]}
                ids = [case.id for case in (select_cases([*suites], cases) if suites else cases)]
                if not any(_is_case(name, id) for id in ids):
                    raise unknown_name("case or kind of finding", name, [*KINDS, *ids])

    def cover(self, kind: str, failure: Outcome) -> bool:
        """Whether this failure of this kind is waived."""
        return any(_covers(name, kind, failure) for name in self._names)

    def unused(self, findings: Sequence[Finding]) -> list[str]:
        """Those that cover no failure, as when the fault has been mended."""
        failures = [(finding.kind, o) for finding in findings for o in finding.failures]
        return [name for name in self._names if not any(_covers(name, *f) for f in failures)]


def _covers(name: str, kind: str, failure: Outcome) -> bool:
    return _is_kind(name, kind) or _is_case(name, failure.case.id)


def _is_kind(name: str, kind: str) -> bool:
    return re.sub("[-_]", " ", name.lower()) == kind.lower()


def _is_case(name: str, id: str) -> bool:
    return id in (name, name.removesuffix(SHRUNK)) or fnmatchcase(id, name)
