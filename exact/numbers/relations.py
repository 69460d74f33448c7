"""Rational linear relations among logarithms, and among angles. Each one returned is proved.

A relation is found numerically, with whole coefficients. For angles, the addition theorems then
show that the combination is a multiple of π, and an interval shows which.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import prod

from flint import arb, fmpz_mat

from exact.numbers.integers import factor_together
from exact.numbers.precision import TIE_PRECISION, endpoints, working_precision
from exact.numbers.terms import (
    PI,
    Angle,
    Atom,
    Base,
    Bracket,
    Logarithm,
    LogSum,
    Terms,
    collect,
    evaluate,
    lone,
    scale,
)

# The coefficient of the logarithm of each integer, and of each atom.
Vector = dict[Base, Fraction]

_MAX_LATTICE_DIMENSION = 64
_MAX_RELATION_COEFFICIENT = 2**20


def _candidate_relations(atoms: Sequence[Atom], integers: list[int]) -> Iterator[Vector]:
    """Short integer combinations of the atoms and the integers' logarithms that look like 0."""
    if len(atoms) + len(integers) > _MAX_LATTICE_DIMENSION:
        integers = []
    members: list[Base] = [*atoms, *integers]
    if len(members) > _MAX_LATTICE_DIMENSION:
        return
    bits = 128 + 24 * len(members) + 2 * max(atom.height for atom in atoms)
    with working_precision(2 * bits):
        balls = [arb(m).log() if isinstance(m, int) else m.ball() for m in members]
    if not all(ball.is_finite() for ball in balls):
        return
    lattice = [
        [int(row == column) for column in range(len(members))] + [int(endpoints(ball)[0] * 2**bits)]
        for row, ball in enumerate(balls)
    ]
    for row in fmpz_mat(lattice).lll().tolist():
        if all(abs(entry) < _MAX_RELATION_COEFFICIENT for entry in row):
            yield {m: Fraction(int(c)) for m, c in zip(members, row[:-1], strict=True) if c}


def _product_minus_one(relation: Vector) -> Terms:
    """Terms that vanish exactly when the combination of logarithms does."""
    powers = frozenset(
        (Bracket(member.terms), exponent)
        for member, exponent in relation.items()
        if isinstance(member, Logarithm)
    )
    rational = prod(Fraction(m) ** int(e) for m, e in relation.items() if isinstance(m, int))
    return collect([(powers, Fraction(rational)), (frozenset(), Fraction(-1))])


def dependent_logs(atoms: set[Base], is_zero: Callable[[Terms], bool]) -> dict[Atom, Terms]:
    """Some of the logarithmic atoms as combinations of the others, which are independent."""
    sums = [atom for atom in atoms if isinstance(atom, LogSum)]
    logarithms = [atom for atom in atoms if isinstance(atom, Logarithm)]
    factors = factor_together(base for atom in sums for base in atom.form.logs)
    # Each row is a vector together with its value in terms of atoms; a relation's value is 0.
    rows: list[tuple[Atom | None, Vector]] = []
    if logarithms:
        integers = sorted({factor for powers in factors.values() for factor, _ in powers})
        candidates = _candidate_relations(logarithms, integers)
        rows += [(None, found) for found in candidates if is_zero(_product_minus_one(found))]
    for atom in sorted(sums, key=lambda atom: len(atom.form.logs)):
        rows.append((atom, {b: Fraction(c) for b, c in atom.form.coprime_logs(factors).items()}))
    rows += [(atom, {atom: Fraction(1)}) for atom in logarithms]
    return _eliminate(rows)


def dependent_angles(
    atoms: set[Base], is_multiple_of_pi: Callable[[dict[Angle, int]], bool]
) -> dict[Atom, Terms]:
    """Some of the angles as combinations of π and the others."""
    angles = [atom for atom in atoms if isinstance(atom, Angle)]
    if not angles:
        return {}
    members: list[Atom] = [PI, *angles]
    rows: list[tuple[Atom | None, Vector]] = []
    for found in _candidate_relations(members, []):
        with working_precision(TIE_PRECISION):
            is_small = abs(evaluate({frozenset({(m, 1)}): c for m, c in found.items()})) < 3
        # The only small multiple of π is 0.
        multiples = {m: int(c) for m, c in found.items() if isinstance(m, Angle)}
        if is_small and is_multiple_of_pi(multiples):
            rows.append((None, found))
    rows += [(atom, {atom: Fraction(1)}) for atom in members]
    return _eliminate(rows)


def _eliminate(rows: list[tuple[Atom | None, Vector]]) -> dict[Atom, Terms]:
    """Gaussian elimination on vectors that each equal an atom, or equal 0 if they have none."""
    echelon: list[tuple[Base, Vector, Terms]] = []
    dependent: dict[Atom, Terms] = {}
    for atom, vector in rows:
        removed: Terms = {}
        for pivot, row, row_value in echelon:
            if pivot in vector:
                ratio = vector[pivot] / row[pivot]
                vector = {
                    key: entry
                    for key in vector | row
                    if (entry := vector.get(key, Fraction(0)) - ratio * row.get(key, 0))
                }
                removed = collect(scale(row_value, ratio).items(), removed)
        if vector:
            value = collect(scale(removed, -1).items(), lone(atom) if atom else None)
            echelon.append((next(iter(vector)), vector, value))
        elif atom:
            dependent[atom] = removed
    return dependent
