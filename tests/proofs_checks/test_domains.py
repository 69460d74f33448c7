from fractions import Fraction
from itertools import product

import pytest

import lattice
from exact import Partition, Table
from proofs_checks import Shape, check, claim, comparable, complements, covers

RELATIONS = [
    (comparable, lambda p, q: p <= q),
    (covers, lambda p, q: p < q and len(p.blocks) == len(q.blocks) + 1),
    (complements, lambda p, q: len((p & q).blocks) == p.n and len((p | q).blocks) == 1),
]


def cases_of(made, n):
    return [case for task in made.domain.tasks(n) for case in made.domain.cases(n, task)]


@pytest.mark.parametrize(("domain", "relation"), RELATIONS)
def test_a_restricted_domain_is_the_filtered_one(domain, relation):
    every = list(lattice.partitions(4))
    pairs = cases_of(claim(domain=domain)(lambda p, q: True), 4)
    assert sorted(map(str, pairs)) == sorted(
        str(pair) for pair in product(every, repeat=2) if relation(*pair)
    )
    chains = cases_of(claim(domain=domain)(lambda p, q, r: True), 4)
    assert set(chains) == {
        (p, q, r) for p, q, r in product(every, repeat=3) if relation(p, q) and relation(q, r)
    }


@pytest.mark.parametrize(("domain", "relation"), RELATIONS)
def test_a_symmetric_restricted_domain_misses_no_table(domain, relation):
    def kinds(symmetric):
        pairs = cases_of(claim(domain=domain, symmetric=symmetric)(lambda p, q: True), 5)
        return {frozenset(Table.from_labels(*pair).cell_kinds.items()) for pair in pairs}

    assert kinds(True) == kinds(False)


def test_shapes_and_mixed_annotations():
    def two_shapes(a: Shape, n: int, b: Shape) -> bool:
        return sum(a) == sum(b) == n

    def mixed(n: int, p: Partition, shape: Shape) -> bool:
        return p.n == sum(shape) == n

    assert check(two_shapes, n=4).cases == 1 + 4 + 9 + 25

    def opaque(n: int, p: Partition, shape: Shape) -> bool:
        return len(p.labels) == sum(shape) == n and p.labels[0] == 0

    assert check(opaque, n=3).cases == 1 + 2 * 2 + 5 * 3
    assert check(mixed, n=3).cases == 1 + 4 + 9
    assert check(claim(symmetric=True)(mixed), n=3).cases == 1 + 4 + 9


def test_symmetry_is_tried_in_mixed_and_restricted_domains():
    def mixed(n: int, p: Partition) -> bool:
        return len(p.blocks[0]) == p.shape[0]

    restricted = claim(domain=covers, symmetric=True)(lambda p, q: mixed(p.n, p))
    assert "not symmetric" in check(claim(symmetric=True)(mixed), n=4).reason
    assert "not symmetric" in check(restricted, n=4).reason


def test_an_asymmetry_that_starts_past_the_full_trial_is_noticed():
    @claim(symmetric=True)
    def late(p: Partition) -> bool:
        return p.n < 6 or len(p.blocks[0]) == p.shape[0]

    assert "not symmetric" in check(late, n=7).reason


def test_postponed_annotations_need_not_be_resolvable():
    def absorbs(p: "elsewhere.Partition", n: "int", s: "Shape") -> "Unknown":  # noqa: F821
        return p.n == n == sum(s)

    assert check(absorbs, n=2).cases == 5


def test_an_int_that_is_not_n_is_never_taken_for_n():
    def bounded(p: Partition, k: int) -> bool:
        return len(p.blocks) <= k

    assert check(bounded).witness.arguments == {"p": Partition.bottom(2), "k": 1}


def two_tables(a: Table, b: Table) -> bool:
    return True


@pytest.mark.parametrize(
    ("traits", "predicate", "cause"),
    [
        ({}, lambda p, q: True, "cannot tell the domain"),
        ({}, two_tables, "cannot tell the domain"),
        ({}, Fraction(1), "made of a function"),
        ({"domain": "covers"}, lambda p, q: True, "domain= takes"),
        ({"domain": covers}, lambda p: True, "two or more"),
        ({"over": {"alhpa": [1]}}, lambda alpha: True, "no parameter 'alhpa'"),
    ],
)
def test_a_domain_that_cannot_be_told_is_refused(traits, predicate, cause):
    with pytest.raises(TypeError, match=cause):
        claim(**traits)(predicate)
