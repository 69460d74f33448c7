"""partlab's fractions behave as Python's own, and every public one takes a float's format."""

import copy
import dataclasses
import operator
import pickle
from collections.abc import Mapping
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import exact
import lattice
import proofs_checks
from exact import Partition
from exact.numbers.fraction import Ratio

VALUES = [Fraction(a, b) for a in (-(10**30), -6, -1, 0, 1, 4, 15) for b in (1, 2, 9, 10)]
BINARY = "add sub mul truediv floordiv mod eq ne lt le gt ge"


def outcome(function, *operands):
    try:
        value = function(*operands)
    except ZeroDivisionError:
        return "undefined"
    if Ratio in map(type, operands):
        assert type(value) is not Fraction
    return repr(value), hash(value)


@pytest.mark.parametrize("name", BINARY.split())
def test_operators_agree_with_pythons(name):
    apply = getattr(operator, name)
    for x, y in product(VALUES, [*VALUES, -3, 0, 2, True, 0.5]):
        assert outcome(apply, Ratio(x), y) == outcome(apply, x, y)
        assert outcome(apply, y, Ratio(x)) == outcome(apply, y, x)
    for x, y in product(VALUES, VALUES):
        assert outcome(apply, Ratio(x), Ratio(y)) == outcome(apply, x, y)


def test_other_operations_keep_the_type():
    functions = [
        *(abs, operator.neg, operator.pos, copy.copy, copy.deepcopy),
        lambda x: x**-2,
        lambda x: x**3,
        lambda x: round(x, 1),
        lambda x: divmod(x, 2)[1],
        lambda x: divmod(2, x)[1],
        lambda x: x.limit_denominator(3),
        lambda x: sum([x, Fraction(1, 7)]),
        lambda x: pickle.loads(pickle.dumps(x)),
    ]
    for function, x in product(functions, VALUES):
        assert outcome(function, Ratio(x)) == outcome(function, x)


def test_formats():
    x = Ratio(-1, 6)
    assert f"{x} {x!r} {x:.3f} {x:9.1e} {x:.0%}" == "-1/6 Fraction(-1, 6) -0.167  -1.7e-01 -17%"


def fractions_in(value):
    if isinstance(value, Fraction):
        yield value
    elif isinstance(value, Mapping):
        yield from fractions_in(list(value.items()))
    elif isinstance(value, list | tuple | np.ndarray):
        for member in value:
            yield from fractions_in(member)
    elif dataclasses.is_dataclass(value):
        yield from fractions_in([v for name, v in vars(value).items() if name[0] != "_"])


A, B = [0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 1, 2]
P, Q = map(Partition.from_keys, (A, B))
HALF = Fraction(1, 2)
COVERS = [{1, 2}, {2, 3}], [{1, 2}, {3}]
LAW = exact.CellLaw(2, 3, 5)
MEAN = lattice.FuzzyPartition.mean([A, B])
SOFT = lattice.FuzzyPartition.from_memberships([[HALF, HALF]] * 6)


def half_a_pair(p: Partition, q: Partition):
    return Fraction(exact.hamming(p, q), 2)


def rand_is_large(p: Partition, q: Partition) -> bool:
    return exact.rand(p, q, undefined=1) > 0


RESULTS = [
    lambda: [measure(A, B) for measure in exact.MEASURES.values()],
    lambda: exact.Measure(lambda table: Fraction(table.n, 4))(A, B),
    lambda: [exact.logical_entropy(A), exact.collision_probability(A), exact.Table([[1]]).pairs],
    lambda: [f(A, B) for f in (exact.pair_table, exact.pair_residuals, exact.rand_terms)],
    lambda: [f(A, B) for f in (exact.residual_matrix, exact.relative_residuals, exact.top_cells)],
    lambda: [exact.element_scores(A, B), exact.mutual_information_series(A, B)],
    lambda: [(s.precision, s.recall, s.f1) for s in exact.cluster_scores(A, B).values()],
    lambda: [exact.pairwise([A, B] * copies, "rand").values for copies in (1, 8)],
    lambda: [LAW.mean, LAW.variance, LAW.probability(9), LAW.at_least(0), LAW.distribution()],
    lambda: [exact.fisher_exact(A, B), exact.table_probability(A, B)],
    lambda: [
        f(measure, A, B, model=model)
        for f in (exact.null_mean, exact.null_variance, exact.null_distribution, exact.p_value)
        for measure, model in product(("rand", "jaccard", "hamming"), ("permutation", "all"))
    ],
    lambda: [exact.adjusted("rand", A, B), exact.rank_runs(exact.rand, A, [A, B])],
    lambda: [exact.log(8, 4).as_fraction(), round(exact.pi, 2), round(exact.pi, -1)],
    lambda: [exact.omega_index(*COVERS), exact.overlapping_element_centric(*COVERS)],
    lambda: exact.overlapping_element_scores(*COVERS),
    lambda: [MEAN.pairs(), MEAN.decompose(), MEAN.d1(SOFT), MEAN.d1(MEAN), (MEAN | SOFT).pairs()],
    lambda: lattice.FuzzyPartition.from_pairs(3, {(1, 2): HALF}).decompose(),
    lambda: [lattice.polytope_volume(3), lattice.co_association([A, B])],
    lambda: [result := lattice.consensus([A, B], weights=[HALF, 1]), result.firmness, result.gap],
    lambda: [lattice.consensus([A, B], half_a_pair), lattice.consensus_detour(A, [A, B])],
    lambda: lattice.clique_partition([[0, HALF], [HALF, 0]]),
    lambda: [lattice.distance(P, Q, "logical_entropy"), lattice.normalized_distance(P, Q)],
    lambda: lattice.mobius_inversion(lambda p: Fraction(1, len(p.sizes)), 3),
    lambda: proofs_checks.extremes(half_a_pair, n=3),
    lambda: proofs_checks.extremes(exact.rand, n=3),
    lambda: proofs_checks.check(rand_is_large, n=3).witness.values,
]


@pytest.mark.parametrize("result", RESULTS)
def test_every_public_fraction_takes_a_format(result):
    assert set(map(type, fractions_in(result()))) == {Ratio}
