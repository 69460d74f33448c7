import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from scipy.sparse import csr_matrix

import exact
from exact import Partition, Table
from tests.support import label_lists


@given(label_lists(2))
def test_counts_are_the_shared_items(labels):
    a, b = labels
    items = list(zip(a, b, strict=True))
    rows = [[items.count((x, y)) for y in sorted(set(b))] for x in sorted(set(a))]
    table = Table.from_labels(a, b)
    assert {table, eval(repr(table)), pickle.loads(pickle.dumps(table))} == {Table(rows)}
    p, q = Partition.from_labels(a), Partition.from_labels(b)
    assert table.join == Table.from_labels(p, q).join == (p | q).histogram


def test_huge_and_sparse_tables_rebuild_from_their_repr():
    for table in Table([[10**5000, 1]]), Table.from_labels(range(100), range(100)):
        assert eval(repr(table)) == table


def test_numpy_counts_do_not_overflow():
    assert exact.mutual_information(Table(np.diag([5 * 10**9] * 2))) == exact.log(2)
    assert exact.adjusted_rand(Table(np.diag([5 * 10**9] * 2))) == 1


def test_empty_rows_change_no_measure():
    assert exact.rank_distance(Table([[2, 0, 1], [0, 0, 0]])) == exact.rank_distance(
        Table([[2, 1]])
    )


@pytest.mark.parametrize("counts", [[], [[0]], [[1], [1, 2]], [[-1, 2]], [[1.0]], [1, 2], [["1"]]])
def test_bad_counts_are_refused(counts):
    with pytest.raises((ValueError, TypeError)):
        Table(counts)


def test_a_family_gives_a_formula_that_matches_each_member():
    k, m = sympy.symbols("k m")

    def one_item_moved(k, m):
        return Table.direct_sum([(Table([[m - 1, 1], [0, m]]), 1), (Table([[m]]), k - 2)])

    for measure in exact.adjusted_rand, exact.variation_of_information:
        formula = measure(one_item_moved(k, m))
        for values in {k: 2, m: 3}, {k: 4, m: 1}, {k: 5, m: 6}:
            member = Table(one_item_moved(*values.values()).counts)
            assert sympy.simplify(formula.subs(values) - sympy.sympify(measure(member))) == 0
    with pytest.raises(TypeError, match="symbols"):
        exact.rank_distance(one_item_moved(k, m))


def test_copies_are_never_laid_out_for_a_measure():
    table = Table.direct_sum([(Table([[1, 1]]), 10**30)])
    assert exact.rank_distance(table) == 10**30
    assert exact.logical_distance(table) == Fraction(1, 2 * 10**30)
    assert pickle.loads(pickle.dumps(table)) == eval(repr(table)) == table


def test_a_scipy_sparse_matrix_is_a_table():
    rows = [[1, 0, 0], [2, 3, 0], [0, 0, 0]]
    assert Table(csr_matrix(rows)) == Table(rows)


def test_a_family_is_transposed_without_being_laid_out():
    for copies in 10**30, sympy.Symbol("k"):
        family = Table.direct_sum([(Table([[1, 2]]), copies)])
        assert family.transpose() == Table.direct_sum([(Table([[1], [2]]), copies)])


@pytest.mark.parametrize("scale", [1, 10**7, 10**9])
@pytest.mark.parametrize("name", ["bcubed", "element_centric", "chi_squared"])
def test_squares_of_counted_cells_add_up_as_typed_ones_do(name, scale):
    a, b, weights = np.random.default_rng(0).integers(1, 5, (3, 100))
    counted = Table.from_labels(a, b, sample_weight=weights * scale)
    assert exact.MEASURES[name](counted) == exact.MEASURES[name](Table(counted.counts))
