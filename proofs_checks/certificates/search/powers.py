"""Which facts bear on powers whose exponent is no whole number, and on their sums over blocks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from exact.terms import ONE, Term, walk
from proofs_checks.certificates.checker.language import fill
from proofs_checks.certificates.checker.meaning import Case


def power_sums(case: Case, atoms: Sequence[Term]) -> dict[Term, list[Term]]:
    """For each exponent x, the partitions whose Σ sizeˣ is among the atoms."""
    found = defaultdict(list)
    for atom in (atom for atom in atoms if atom.op == "over_items"):
        for part in walk(atom):
            if part.op == "pow" and part.args[0].op == "block" and not _has_blocks(part.args[1]):
                (t,), written = part.args[0].args, part.args[1]
                if written.op == "const" and written.args[0].denominator == 1:
                    continue
                for x in written, Term("add", written, ONE):
                    if case(fill("over_blocks(t, size**x)", t=t, x=x)).term is atom:
                        found[x].append(t)
    return found


def _has_blocks(term: Term) -> bool:
    return any(part.op in ("block", "marked") for part in walk(term))


def bases(atoms: Sequence[Term]) -> dict[Term, list[Term]]:
    """For each exponent that is a parameter, the numbers that are raised to it."""
    found = defaultdict(list)
    for atom in atoms:
        match atom:
            case Term("pow", (x, z)) if z.op == "real" or (z.op == "count" and x.op != "const"):
                found[z].append(x)
    return found


def tangents(atoms: Sequence[Term]) -> Iterator[tuple[str, list[Term]]]:
    """Each power against the tangent at each other base, and at 1."""
    for z, listed in bases(atoms).items():
        for pair in permutations([*listed, ONE], 2):
            yield from ((fact, [*pair, z]) for fact in ("convex power", "concave power"))
