"""Section 6: logical entropy, co-size and fields of subsets, apart from the two propositions."""

from fractions import Fraction
from functools import reduce
from itertools import permutations, product
from math import comb
from operator import and_

import lattice
from exact import Partition, cosize, cosize_distance, logical_entropy, size
from lattice import field_of
from lattice.orbits.representatives import pair_orbits
from proofs_checks import claim
from proofs_checks.catalogue.enumerations import subsets

Family = frozenset[frozenset[int]]


@claim(id="paths.eq9", place="Equation 9", symmetric=True)
def logical_entropy_from_size(p: Partition) -> bool:
    """The share of ordered pairs that P distinguishes is 2(C(n, 2) − s(P))/n². It is 0 at the top
    and (n − 1)/n at the bottom."""
    n, h = p.n, logical_entropy
    distinctions = sum(len(block) * (n - len(block)) for block in p.blocks)
    return (
        h(p) == Fraction(distinctions, n**2) == Fraction(2 * (comb(n, 2) - size(p)), n**2)
        and h(Partition.top(n)) == 0
        and h(Partition.bottom(n)) == Fraction(n - 1, n)
    )


@claim(id="paths.eq9.counted", place="Equation 9", symmetric=True)
def logical_entropy_counts_distinctions(p: Partition) -> bool:
    """Counted one by one, the ordered pairs that P distinguishes number n²·h(P)."""
    return sum(a != b for a, b in permutations(p.labels, 2)) == p.n**2 * logical_entropy(p)


@claim(id="paths.cosize", place="Section 6", symmetric=True)
def cosize_counts_coatoms(p: Partition) -> bool:
    """The co-size is the number of two-block partitions above P: 2^(n−1) − 1 for the bottom, and
    0 for the top."""
    return (
        cosize(p) == sum(p <= coatom for coatom in lattice.coatoms(p.n))
        and cosize(Partition.bottom(p.n)) == 2 ** (p.n - 1) - 1
        and cosize(Partition.top(p.n)) == 0
    )


def _is_field(family: Family, items: frozenset[int]) -> bool:
    return all({a & b, a | b, items - a} <= family for a, b in product(family, repeat=2))


@claim(id="paths.fields", place="Section 6", n=5, limit=7)
def partitions_generate_fields(n: int) -> bool:
    """The unions of a partition's blocks form a field of subsets, different for each partition.
    The meet of two fields is that of P∨Q, and their join is that of P∧Q."""
    field = {p: field_of(p) for p in lattice.partitions(n)}
    fields, every_subset = set(field.values()), subsets(n)
    return (
        len(fields) == len(field)
        and all(_is_field(family, every_subset[-1]) for family in fields)
        and field[Partition.bottom(n)] == set(every_subset)
        and field[Partition.top(n)] == {every_subset[0], every_subset[-1]}
        and all(
            field[p] & field[q] == field[p | q]
            and reduce(and_, (f for f in fields if field[p] | field[q] <= f)) == field[p & q]
            for p, q in pair_orbits(n)
        )
    )


@claim(id="paths.fields.minimal", place="Section 6", n=6, limit=7)
def minimal_fields(n: int) -> bool:
    """There are 2^(n−1) − 1 minimal fields above {∅, N}, those of the form {∅, A, N − A, N}, and
    every field is the join of the minimal ones in it."""
    empty, *proper, items = subsets(n)
    fields = {field_of(p) for p in lattice.partitions(n)}
    larger = fields - {frozenset({empty, items})}
    minimal = {family for family in larger if not any(other < family for other in larger)}

    def join(parts: list[Family]) -> Family:
        return reduce(and_, (f for f in fields if all(part <= f for part in parts)))

    return (
        len(minimal) == 2 ** (n - 1) - 1
        and minimal == {frozenset({empty, a, items - a, items}) for a in proper}
        and all(join([part for part in minimal if part <= family]) == family for family in fields)
    )


@claim(id="paths.fields.distance", place="Section 6", n=6, limit=9)
def cosize_distance_counts_minimal_fields(n: int) -> bool:
    """The co-size distance is the number of minimal fields that lie in just one of two fields."""
    minimal = [field_of(coatom) for coatom in lattice.coatoms(n)]

    def inside(p: Partition) -> set[Family]:
        return set(filter(field_of(p).issuperset, minimal))

    return all(len(inside(p) ^ inside(q)) == cosize_distance(p, q) for p, q in pair_orbits(n))
