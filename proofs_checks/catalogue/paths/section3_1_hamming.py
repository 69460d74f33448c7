"""Section 3 to 3.1: partitions as relations, their size, and the Hamming distance HD."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations_with_replacement, product
from math import comb, prod
from operator import or_

from more_itertools import powerset

from exact import Partition, Table, hamming, rank, size
from lattice import atoms, partitions
from lattice.orbits.representatives import one_of_each_shape, pair_orbits
from proofs_checks import claim, comparable, covers, note
from proofs_checks.catalogue.enumerations import indicator, scalar_product

Relation = frozenset[tuple[int, int]]

TABLE_1 = {
    1: {0},
    2: {0, 1},
    3: {0, 1, 3},
    4: {0, 1, 2, 3, 6},
    5: {0, 1, 2, 3, 4, 6, 10},
    6: {0, 1, 2, 3, 4, 6, 7, 10, 15},
    7: {0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 15, 21},
}


def _relation(p: Partition) -> Relation:
    return frozenset(pair for block in p.blocks for pair in product(block, block))


def _related_by_one(table: Table) -> int:
    """The ordered pairs that just one side relates: each item with the rest of its row or column
    outside its own cell."""
    a, b = table.row_sums, table.column_sums
    return sum(count * (a[i] - count + b[j] - count) for i, j, count in table.entries())


def _symmetric_transitive_relations(n: int) -> Iterator[Relation]:
    for pairs in powerset(combinations_with_replacement(range(1, n + 1), 2)):
        relation = frozenset(pairs) | {(j, i) for i, j in pairs}
        if all((i, k) in relation for i, j in relation for via, k in relation if via == j):
            yield relation


@claim(id="paths.relations", place="Section 3", n=4, limit=5, refuted_at=1, erratum="edge case")
def symmetric_and_transitive_is_a_partition(n: int) -> bool:
    """A symmetric and transitive relation on the items is a partition of them. (Reflexivity is
    left out.)"""
    others = set(_symmetric_transitive_relations(n)) - set(map(_relation, partitions(n)))
    note("the pairs of one that is no partition", str(sorted(min(others, key=len, default=()))))
    return not others


@claim(id="paths.relations.corrected", place="Section 3", n=4, limit=5)
def equivalence_relations_are_partitions(n: int) -> bool:
    """The partitions are the relations that are symmetric, transitive and also reflexive."""
    diagonal = _relation(Partition.bottom(n))
    reflexive = {r for r in _symmetric_transitive_relations(n) if diagonal <= r}
    return reflexive == set(map(_relation, partitions(n)))


@claim(id="paths.relations.distance", place="Section 3", symmetric=True, n=6)
def distance_between_relations(table: Table) -> bool:
    """Two equivalence relations differ in as many ordered pairs as their apartness relations do,
    namely in 2·HD."""
    n, a, b = table.n, table.row_sums, table.column_sums
    apart_in_each = sum(k * (n - k) for k in a) + sum(k * (n - k) for k in b)
    apart_in_both = sum(count * (n - a[i] - b[j] + count) for i, j, count in table.entries())
    return _related_by_one(table) == apart_in_each - 2 * apart_in_both == 2 * hamming(table)


@claim(id="paths.relations.distance.counted", place="Section 3", n=6, limit=10)
def distance_between_listed_relations(n: int) -> bool:
    """Listed pair by pair, two equivalence relations differ in 2·HD places, as do their
    complements."""
    everything = _relation(Partition.top(n))
    return all(
        len(_relation(p) ^ _relation(q))
        == len((everything - _relation(p)) ^ (everything - _relation(q)))
        == 2 * hamming(p, q)
        for p, q in pair_orbits(n)
    )


@claim(id="paths.size", place="Section 3.1", symmetric=True)
def size_counts_atoms(p: Partition) -> bool:
    """The number of atoms finer than P is Σ C(|A|, 2) over its blocks, and is ⟨I_P, I_top⟩."""
    return (
        sum(atom <= p for atom in atoms(p.n))
        == sum(comb(len(block), 2) for block in p.blocks)
        == scalar_product(indicator(p), indicator(Partition.top(p.n)))
        == size(p)
    )


@claim(id="paths.table1", place="Table 1", n=7)
def available_sizes() -> bool:
    """Table 1 lists the sizes that partitions of up to 7 items can have."""
    found = {n: set(map(size, one_of_each_shape(n))) for n in TABLE_1}
    note("sizes", found)
    return found == TABLE_1


@claim(id="paths.decompositions", place="Section 3.1", n=6, limit=9)
def rank_and_size_bound_decompositions(n: int) -> bool:
    """The fewest atoms whose join is P number its rank, and the most number its size."""
    counts = {Partition.bottom(n): {0}}
    for atom in atoms(n):
        for p, without in list(counts.items()):
            counts[p | atom] = counts.get(p | atom, set()) | {count + 1 for count in without}
    return all((min(counts[p]), max(counts[p])) == (rank(p), size(p)) for p in partitions(n))


@claim(id="paths.lemma1", place="Lemma 1", domain=comparable, symmetric=True)
def size_is_strictly_order_preserving(p: Partition, q: Partition) -> bool:
    """If P is strictly finer than Q, then its size is strictly smaller."""
    return p == q or size(p) < size(q)


merge_claim = partial(claim, place="Lemma 1 and Section 1", domain=covers, symmetric=True)


@merge_claim(id="paths.lemma1.merge")
def a_merge_adds_the_product(p: Partition, q: Partition) -> bool:
    """Merging blocks B and B′ adds |B|·|B′| to the size, and changes that many entries of I_P.

    Each block is multiplied by what it gains, which is B′ for B, B for B′, and else nothing.
    """
    table = Table.from_labels(p, q)
    twice = sum(count * (table.column_sums[j] - count) for _, j, count in table.entries())
    return size(q) - size(p) == Fraction(twice, 2) == hamming(p, q)


@merge_claim(id="paths.lemma1.merge.counted")
def a_merge_changes_so_many_entries(p: Partition, q: Partition) -> bool:
    """The same holds with the two blocks picked out, and the entries compared one by one."""
    merged = set(p.blocks) - set(q.blocks)
    changed = sum(a != b for a, b in zip(indicator(p), indicator(q), strict=True))
    return size(q) - size(p) == prod(map(len, merged)) == changed


@claim(id="paths.eq3", place="Equations 3 and 4", symmetric=True, n=6)
def hamming_from_sizes(p: Partition, q: Partition) -> bool:
    """The pairs that just one of P and Q joins number s(P) + s(Q) − 2s(P∧Q)."""
    pairs = Fraction(_related_by_one(Table.from_labels(p, q)), 2)
    return pairs == size(p) + size(q) - 2 * size(p & q)


@claim(id="paths.eq3.counted", place="Equations 3 and 4", n=6, limit=10)
def hamming_counts_atoms(n: int) -> bool:
    """The atoms finer than just one of P and Q number s(P) + s(Q) − 2s(P∧Q), where s(P∧Q) is
    ⟨I_P, I_Q⟩ and P∧Q is the join of the atoms finer than both."""
    pairs = list(atoms(n))

    def is_right(p: Partition, q: Partition) -> bool:
        in_p, in_q = ({atom for atom in pairs if atom <= x} for x in (p, q))
        return (
            len(in_p ^ in_q) == size(p) + size(q) - 2 * size(p & q) == hamming(p, q)
            and size(p & q) == scalar_product(indicator(p), indicator(q))
            and reduce(or_, in_p & in_q, Partition.bottom(n)) == p & q
        )

    return all(is_right(p, q) for p, q in pair_orbits(n))
