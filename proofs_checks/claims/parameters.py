"""Claims about every value of a parameter, and the few values that enumeration tries."""

from dataclasses import replace
from fractions import Fraction
from inspect import signature
from itertools import pairwise
from typing import Any

from exact import TooLargeError
from exact.expression import Opaque
from exact.expression.quantities import FRACTION, INT, Number
from exact.numbers import exact_text
from exact.terms import ZERO, Term, walk
from proofs_checks.claims.domains import Unsized
from proofs_checks.claims.predicates import read_predicate
from proofs_checks.claims.signatures import kind_of
from proofs_checks.claims.statements import Claim

_USUAL: dict[str, list[Any]] = {
    "Fraction": list(map(Fraction, ["1", "2", "1/2", "0", "-1", "3", "3/2"])),
    "int": [1, 2, 3, 5],
}
_MOST_VALUES = {1: 12, 2: 6, 3: 4, 4: 3}
"""Of each parameter, by how many there are."""


def parameter_kinds(claim: Claim) -> dict[str, str]:
    """For each parameter that has not been given values, "Fraction", "int" or another word."""
    declared = signature(claim.predicate).parameters
    return {name: str(kind_of(declared[name])) for name in claim.parameters}


def has_no_range(claim: Claim) -> str:
    """What is wrong with the first parameter that cannot range over every value, if any."""
    for name, kind in parameter_kinds(claim).items():
        if kind not in _USUAL:
            return (
                f"{claim.id} has no values for {name}: annotate it as Partition, list[Partition], "
                f"Fraction or int, or give it a default, over= or params={{{name!r}: [...]}}"
            )
    return ""


def unknowns(claim: Claim) -> dict[str, tuple[Any, ...]]:
    """The claim's `over`, with a stand-in for the values of each parameter."""
    sorts = {"Fraction": ("real", FRACTION), "int": ("count", INT)}
    kinds = ((name, *sorts[kind]) for name, kind in parameter_kinds(claim).items())
    return {**claim.over, **{name: (Number(Term(op, name), types),) for name, op, types in kinds}}


def conditions(claim: Claim) -> list[Term]:
    """That whole parameters are from 1 on."""
    whole = (name for name, kind in parameter_kinds(claim).items() if kind == "int")
    return [Term("lt", ZERO, Term("count", name)) for name in whole]


def with_trial_values(claim: Claim) -> Claim:
    """The claim with a few values in `over` for each parameter, above all near its thresholds."""
    if claim.over.keys() >= {*claim.parameters} or has_no_range(claim):
        return claim
    if (most := _MOST_VALUES.get(len(claim.parameters))) is None:
        raise TooLargeError(
            f"at most {max(_MOST_VALUES)} parameters can range over every value, and {claim.id} "
            f"has {len(claim.parameters)}: give some of them values"
        )
    domain = Unsized() if claim.domain.is_fixed else claim.domain
    reading = read_predicate(claim.predicate, domain, unknowns(claim), for_proof=True)
    over = dict(claim.over)
    for name, kind in parameter_kinds(claim).items():
        near: list[Any] = [] if isinstance(reading, Opaque) else _near_thresholds(reading, name)
        if kind == "int":
            near = [int(x) for x in near if x >= 1]
        over[name] = tuple(sorted(list(dict.fromkeys([*near, *_USUAL[kind]]))[:most]))
    return replace(claim, domain=domain, over=over)


def _near_thresholds(reading: Term, name: str) -> list[Fraction]:
    """The constants with which a parameter is compared, and a value in each gap that they leave."""
    found = set()
    for part in walk(reading):
        if part.op in ("lt", "le", "eq"):
            for x, y in part.args, part.args[::-1]:
                if x.args == (name,) and y.op == "const" and isinstance(y.args[0], int | Fraction):
                    found.add(Fraction(y.args[0]))
    if not (ends := sorted(found)):
        return []
    return [*((x + y) / 2 for x, y in pairwise(ends)), ends[-1] + 1, *ends, ends[0] - 1]


def values_remark(claim: Claim) -> str:
    """What a finite check of such a claim must say of itself."""
    tried = (f"{x} = {', '.join(map(exact_text, claim.over[x]))}" for x in claim.parameters)
    return f"Of all the values, these were tried: {'; '.join(tried)}." if claim.parameters else ""
