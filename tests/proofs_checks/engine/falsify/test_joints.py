"""Joint tables, against the partitions that they stand for."""

from fractions import Fraction
from itertools import islice
from random import Random

import pytest

import exact
import lattice
from exact import Partition, Table
from proofs_checks import Shape, assume, claim, comparable, complements, covers, tables_of
from proofs_checks.claims.restrictions import Moves
from proofs_checks.engine.evaluation import arguments_of, outcome
from proofs_checks.engine.falsify.slack import RoughValues
from proofs_checks.engine.falsify.spaces import space_of


def points(space, count, largest=12):
    """Cases along random walks, and among their reductions."""
    rng, found = Random(1), []
    while len(found) < count:
        point = space.start(rng, rng.randint(3, largest))
        for _ in range(6):
            near = [point, *islice(space.reductions(point), 2, 3)]
            found += [c for c in map(space.fitted, near) if c is not None and c.n <= 2 * largest]
            point = space.moved(rng, point, largest)
            if not point.cells:
                break
    return found


def lattice_terms(p: Partition, q: Partition, r: Partition):
    assume(not p <= q)
    s, t = (p & q) | r, (p | q) & (q | r)
    return s == t or exact.entropy(s) + len(t.blocks) < exact.entropy(t & p) + s.shape[0]


def sums(p: Partition, q: Partition):
    singletons = exact.bcubed(Partition.bottom(p.n), q)
    odd = sum(size % 2 for size in p.sizes)
    return exact.chi_squared(p, q) * singletons <= odd + exact.bcubed_precision(p | q, q)


def algorithms(table: Table, shape: Shape, n: int):
    return exact.split_join(table) + shape[-1] <= n // 3 + exact.purity(table) * len(shape)


def roots_and_ties(p: Partition, q: Partition):
    cube = exact.power(exact.adjusted_rand(p, q), Fraction(1, 3))
    return exact.mutual_information(p, q) == 0 or cube < exact.fowlkes_mallows(p, q)


@pytest.mark.parametrize("predicate", [lattice_terms, sums, algorithms, roots_and_ties])
def test_the_rough_value_is_that_of_the_plain_call(predicate):
    statement = claim(predicate)
    space = space_of(statement)
    seen = set()
    cases = points(space, 150)
    for joint in cases:
        (arguments,) = arguments_of(statement, space.case(joint))
        seen.add(plain := outcome(statement, arguments))
        assert RoughValues(joint, space.places).trial(statement.reading).outcome == plain, joint
    assert seen >= {True, False}
    assert any(joint.extent > len(joint.cells) for joint in cases)


def is_cover(p, q):
    return p < q and len(p.blocks) == len(q.blocks) + 1


def is_merge(reference, before, after):
    (merged,) = set(after.blocks) - set(before.blocks)
    is_ordinary = 1 < len(reference.blocks) < reference.n
    return is_ordinary and is_cover(before, after) and len(reference.restrict(merged).blocks) == 1


def is_split(reference, before, after):
    is_ordinary = 1 < len(reference.blocks) < reference.n
    return is_ordinary and is_cover(after, before) and reference & before <= after


@pytest.mark.parametrize(
    ("domain", "is_case"),
    [
        (comparable, lambda p, q, r: p <= q <= r),
        (covers, lambda p, q, r: is_cover(p, q) and is_cover(q, r)),
        (complements, lambda p, q: lattice.are_complements(p, q)),
        (complements, lambda p, q, r: all(map(lattice.are_complements, (p, q), (q, r)))),
        (Moves(splitting=False), is_merge),
        (Moves(splitting=True), is_split),
        (
            tables_of(2, 3),
            lambda t: (len(t.row_sums), len(t.column_sums), t.columns.blocks) == (2, 3, 3),
        ),
    ],
)
def test_every_point_is_in_the_domain(domain, is_case):
    space = space_of(claim(domain=domain)(is_case))
    cases = [space.case(joint) for joint in points(space, 150)]
    assert all(is_case(*case) for case in cases)
    assert len(set(cases)) > 30


@pytest.mark.parametrize("splitting", [True, False])
def test_a_listed_move_has_a_point(splitting):
    domain = Moves(symmetric=True, splitting=splitting)
    space = space_of(claim(domain=domain)(is_split))

    def tables(case):
        return [(p & q).shape for p in case for q in case]

    for case in (case for task in domain.tasks(5) for case in domain.cases(5, task)):
        assert tables(space.case(space.fitted(space.point(case)))) == tables(case)
