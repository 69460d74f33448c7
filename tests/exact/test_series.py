from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

import exact
from exact import Table, mutual_information_series
from exact.measures.residuals import rand_terms
from exact.numbers.fraction import Ratio
from tests.oracles import series as oracle

counts = st.integers(0, 6) | st.sampled_from([0, 10**30])
tables = (
    st.integers(1, 4)
    .flatmap(lambda k: st.lists(st.lists(counts, min_size=k, max_size=k), min_size=1, max_size=4))
    .filter(lambda rows: any(map(any, rows)))
)
orders = st.integers(1, 9)


@given(tables, orders)
def test_series_matches_the_sum_over_every_cell(rows, order):
    series = mutual_information_series(Table(rows), order=order)
    assert series.terms == {r: oracle.term(rows, r) for r in range(2, order + 1)}
    assert series.partial_sum == sum(series.terms.values())
    assert series.remainder_bound == oracle.remainder_bound(rows, order)
    assert series.converges is oracle.converges(rows)
    assert type(series.partial_sum) is type(series.remainder_bound) is Ratio


@given(tables, orders)
def test_remainder_bound_holds_against_mpmath(rows, order):
    series = mutual_information_series(Table(rows), order=order)
    with mpmath.workdps(1200):
        error = abs(oracle.mutual_information(rows) - oracle.to_mpf(series.partial_sum))
        assert error <= oracle.to_mpf(series.remainder_bound)


def test_series_converges_on_the_boundary_and_not_just_past_it():
    series = mutual_information_series(Table([[10**30, 0], [0, 10**30]]), order=200)
    assert series.converges
    assert abs(exact.log(2) - series.partial_sum) <= series.remainder_bound == Fraction(1, 200)
    assert not mutual_information_series(Table([[10**30 + 1, 0], [0, 10**30]])).converges


def test_empty_cells_are_never_visited():
    n = 50_000
    series = mutual_information_series(np.arange(n), np.arange(n), order=3)
    assert series.terms == {2: Fraction(n - 1, 2), 3: Fraction(-(n - 1) * (n - 2), 6)}


@pytest.mark.parametrize("base", [2, 10, Fraction(1, 2)])
def test_base_scales_every_value_and_keeps_the_bound_positive(base):
    table = Table([[3, 1], [1, 2]])
    nats, scaled = mutual_information_series(table), mutual_information_series(table, base=base)
    assert scaled.partial_sum == nats.partial_sum / exact.log(base)
    assert scaled.terms[3] == nats.terms[3] / exact.log(base)
    assert scaled.remainder_bound == nats.remainder_bound / abs(exact.log(base))


def test_noise_makes_singletons():
    b = [0, 0, 0, 1]
    with_noise = mutual_information_series([0, 0, -1, -1], b, noise=-1)
    assert with_noise == mutual_information_series([0, 0, 1, 2], b, 4)
    assert with_noise != mutual_information_series([0, 0, -1, -1], b)


@pytest.mark.parametrize("values", [(3, 1, 2), (5, 0, 1), (1, 4, 1)])
@pytest.mark.parametrize("base", [None, 2])
def test_symbols_give_what_their_values_give(values, base):
    def family(x, y, copies):
        return Table.direct_sum([(Table([[x, y], [1, 2]]), copies)])

    symbols = sympy.symbols("x y k", nonnegative=True)
    at = dict(zip(symbols, values, strict=True))
    general = mutual_information_series(family(*symbols), base=base)
    special = mutual_information_series(family(*values), base=base)
    assert general.partial_sum.subs(at) == sympy.sympify(special.partial_sum)
    assert general.remainder_bound.subs(at) == sympy.sympify(special.remainder_bound)
    assert bool(general.converges.subs(at)) is special.converges
    assert [term.subs(at) for term in rand_terms(family(*symbols))] == [
        *rand_terms(family(*values))
    ]
    assert exact.chi_squared(family(*symbols)).subs(at) == exact.chi_squared(family(*values))


@pytest.mark.parametrize(
    ("order", "error"),
    [
        (0, ValueError),
        (-3, ValueError),
        (2.0, TypeError),
        ("4", TypeError),
        (True, TypeError),
        (None, TypeError),
        (10**9, exact.TooLargeError),
    ],
)
def test_bad_order_is_refused(order, error):
    with pytest.raises(error, match="order"):
        mutual_information_series([0, 0, 1], [0, 1, 1], order=order)


def test_high_order_on_huge_counts_is_refused():
    with pytest.raises(exact.TooLargeError, match="lower order"):
        mutual_information_series(Table([[10**4000, 1], [1, 10**4000]]), order=1000)


def test_an_order_in_place_of_the_second_clustering_is_refused():
    with pytest.raises(TypeError, match="by name"):
        mutual_information_series(Table([[2, 1], [0, 1]]), 6)


@given(tables)
def test_rand_terms_match_the_sum_over_every_cell(rows):
    table = Table(rows)
    assert rand_terms(table) == oracle.rand_terms(rows)
    limit = sum(rand_terms(table))
    assert exact.rand(table) * (table.n - 1) == table.n * limit - 1


@pytest.mark.parametrize("rows", [[[1, 1, 0], [1, 2, 1], [0, 0, 4]], [[10, 20], [30, 7]]])
def test_chi_squared_matches_scipy(rows):
    expected = chi2_contingency(rows, correction=False).statistic
    assert float(exact.chi_squared(Table(rows))) == pytest.approx(expected, rel=1e-12)
