"""Choosing the copies with which Shannon's inequalities refute a linear constraint on entropies."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from typing import Any, TypeAlias

from more_itertools import powerset

from exact.terms import BOTTOM
from proofs_checks.certificates.checker.copies import (
    Form,
    alike,
    independence,
    inequality_from_copies,
    information,
    joint_entropy,
)
from proofs_checks.certificates.search.cases import Branch
from proofs_checks.certificates.search.constraints import Step
from proofs_checks.certificates.search.instances import factors_of
from proofs_checks.certificates.search.programme import Column, cancelling

Copy: TypeAlias = tuple[int, tuple[int, ...]]
"""The place of the original, and those of the base."""

_FEWEST, _MOST_VARIABLES = 4, 6
"""On three variables Shannon's inequalities are all that there is."""


def copying(branch: Branch) -> list[Step] | None:
    """Try each copy of one partition over some others, and then each two."""
    linear = [
        x
        for x in branch.supposed
        if x.relation != "!="
        and all(len(m) == 1 and m[0].op == "entropy" for m in x.polynomial.terms)
    ]
    meets = [atom.args[0] for x in linear for atom in x.polynomial.atoms]
    partitions = sorted({factor for meet in meets for factor in factors_of(meet)} - {BOTTOM})
    if len(partitions) < _FEWEST or "copying" in branch.done:
        return None
    given = [Column(x.polynomial.terms, x.relation == "==", x.relation == ">") for x in linear]
    entropies = {
        frozenset(places): branch.case(joint_entropy(partitions, frozenset(places))).expanded.terms
        for places in powerset(range(len(partitions)))
    }

    def column(form: Form, is_free: bool) -> Column:
        entries: Counter[Hashable] = Counter()
        for sign, places in form:
            for key, c in entropies.get(places, {places: 1}).items():
                entries[key] += sign * int(c)
        return Column({key: c for key, c in entries.items() if c}, is_free)

    for count in range(len(partitions) + 1, _MOST_VARIABLES + 1):
        shannon = [(cited, column(form, False)) for cited, form in _elemental(count)]
        for copies in _choices(len(partitions), count):
            known = _known_of(copies, len(partitions))
            listed = [*shannon, *((cited, column(form, True)) for cited, form in known)]
            if found := cancelling([x for _, x in listed] + given, branch.budget):
                step: Step = {
                    "copies": [[original, list(base)] for original, base in copies],
                    "of": [partition.text for partition in partitions],
                    "terms": [[str(c), *listed[j][0]] for j, c in found.items() if j < len(listed)],
                }
                case = branch.case.assuming(inequality_from_copies(branch.case, step))
                return [step, *branch.within(case, "copying").proof()]
    return None


def _elemental(count: int) -> Iterator[tuple[list[Any], Form]]:
    """The informations of which all of Shannon's inequalities are sums."""
    every = range(count)
    triples = [([x], [x], [y for y in every if y != x]) for x in every]
    for x, y in combinations(every, 2):
        triples += [([x], [y], list(rest)) for rest in powerset(set(every) - {x, y})]
    return ((["information", *each], information(*map(frozenset, each))) for each in triples)


def _known_of(copies: Sequence[Copy], first: int) -> Iterator[tuple[list[Any], Form]]:
    for place, (original, base) in enumerate(copies, first):
        yield ["independent", place], independence(place, frozenset(base))
        for part in powerset(base):
            yield ["alike", place, list(part)], alike(place, original, frozenset(part))


def _choices(first: int, count: int) -> list[tuple[Copy, ...]]:
    """The ways to fill the places from `first` on with copies, the likeliest first."""
    found: list[tuple[Copy, ...]] = [()]
    for place in range(first, count):
        bases = [base for size in range(2, place) for base in combinations(range(place), size)]
        more = [(x, base) for base in bases for x in range(place) if x not in base]
        found = [(*earlier, copy) for earlier in found for copy in more]
    return sorted(found, key=lambda copies: [len(base) for _, base in reversed(copies)])
