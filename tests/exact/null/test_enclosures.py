"""Each ball against the full sum. At a low precision it is the bound on the cut that is tested."""

from fractions import Fraction

import mpmath
import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st

import exact
from exact import Real
from exact.null.distributions.tables import cell_histograms
from exact.null.limits import table_budget
from exact.null.moments import cell_sums, hahn, mean_entropy, mi_variance
from exact.null.moments.cell_sums import Stair
from exact.null.moments.stirling import count_ball, count_partitions
from exact.numbers import ball, working_precision
from exact.table.histogram import Histogram
from tests.oracles.chance import full_cell_sum

MARGINS = [
    ({200: 2}, {150: 2, 100: 1}),
    ({30: 10}, {20: 5, 50: 4}),
    ({590: 1, 10: 1}, {300: 1, 280: 1, 20: 1}),
    ({9: 2}, {6: 3}),
]
ZIPF = {600: 1, 250: 1, 90: 1, 7: 4, 2: 8, 1: 16}, {500: 1, 300: 1, 140: 1, 3: 10, 1: 30}


def items(margin):
    return sum(size * copies for size, copies in margin.items())


def reference(rows, columns):
    return arb(mpmath.nstr(full_cell_sum(rows, columns), 78), "1e-70")


def one_step(rows, columns):
    return [Stair(sorted(rows.items()), sorted(columns.items()))]


@pytest.mark.parametrize("route", [cell_sums.by_newton_series, cell_sums.by_windows])
@pytest.mark.parametrize("margins", [*MARGINS, ZIPF])
def test_convergent_routes(route, margins):
    n = items(margins[0])
    with working_precision(260):
        full = reference(*margins)
        for bits in 1, 5, 20, 60, 180:
            enclosure = route(one_step(*margins), n, bits)
            assert enclosure.overlaps(full)
            assert enclosure.rad() < arb(2) ** (8 - bits) * n or bits < 20


@given(st.integers(2, 60), st.integers(2, 60), st.integers(0, 60), st.integers(1, 80))
def test_inverse_series_on_one_cell(a, b, spare, bits):
    n = min(max(a, b) + spare, a * b // 2)
    with working_precision(200):
        law = exact.CellLaw(a, b, n).distribution()
        full = ball(sum(p * k * exact.log(k) for k, p in law.items() if k))
        assert cell_sums.by_inverse_series(one_step({a: 1}, {b: 1}), n, bits).overlaps(full)


@pytest.mark.parametrize("margins", [*MARGINS, ZIPF])
def test_the_mixture_of_routes(margins):
    n = items(margins[0])
    with working_precision(260):
        full = reference(*margins)
    for bits in 12, 20, 40, 96, 200:
        with working_precision(bits):
            enclosure = cell_sums.cell_sum(*(list(side.items()) for side in margins), n)
            assert enclosure.overlaps(full)
            assert enclosure.rad() < arb(2) ** (14 - bits) * n


def test_inverse_series_meets_the_window_to_hundreds_of_digits():
    steps = one_step({10**5: 1}, {3 * 10**4: 1})
    with working_precision(1100):
        series = cell_sums.by_inverse_series(steps, 10**6, 1000)
        assert series.overlaps(cell_sums.by_windows(steps, 10**6, 1000))
        assert series.rel_accuracy_bits() > 990


def test_fifty_digits():
    symbol = exact.ExpectedMI(*ZIPF)
    assert symbol.expand() is None
    assert exact.decimal(Real.deferred(symbol), 50) == exact.decimal(symbol.written_out(), 50)


def variance_by_series(symbol):
    return symbol.by_series()


def variance_by_windows(symbol):
    return hahn.variance_by_windows(symbol.rows, symbol.columns) / symbol.n**2


@pytest.mark.parametrize("route", [variance_by_series, variance_by_windows])
@pytest.mark.parametrize(
    "margins",
    [
        ({2: 2, 1: 1}, {3: 1, 2: 1}),
        ({6: 2, 3: 1}, {5: 3}),
        ({30: 1, 100: 1}, {40: 1, 90: 1}),
        ({20: 1, 3: 1, 2: 2, 1: 1}, {17: 1, 5: 2, 1: 1}),
    ],
)
def test_variance_against_enumeration(route, margins):
    meets = cell_histograms(*(Histogram.merge(side.items()) for side in margins), table_budget())
    with working_precision(900):
        mean = sum(ball(p * cells.entropy) for cells, p in meets)
        variance = sum(ball(p) * ball(cells.entropy) ** 2 for cells, p in meets) - mean**2
    for bits in 2, 8, 30, 200:
        with working_precision(bits):
            enclosure = route(exact.MIVariance(*margins))
        assert enclosure.overlaps(variance)
    assert enclosure.rel_accuracy_bits() > 170


def test_variance_of_a_few_items_beside_a_giant_block():
    margins = {10**30: 1, 3: 1, 2: 1}, {10**30 - 1: 1, 4: 1, 2: 1}
    meets = cell_histograms(*(Histogram.merge(side.items()) for side in margins), table_budget())
    with working_precision(900):
        mean = sum(ball(p * cells.entropy) for cells, p in meets)
        variance = sum(ball(p) * (ball(cells.entropy) - mean) ** 2 for cells, p in meets)
    with working_precision(100):
        enclosure = exact.MIVariance(*margins).ball()
    assert enclosure.overlaps(variance) and enclosure.rel_accuracy_bits() > 90


def test_the_two_variances_agree_where_both_are_cut():
    symbol = exact.MIVariance({150: 2, 100: 1, 7: 2}, {130: 1, 90: 3, 14: 1})
    with working_precision(100):
        series, windows = variance_by_series(symbol), variance_by_windows(symbol)
    assert series.overlaps(windows) and windows.rel_accuracy_bits() > 90


@pytest.mark.parametrize("degree", [1, 2, 5])
@pytest.mark.parametrize("margins", [({20: 3}, {15: 4}), ({40: 1, 20: 1}, {35: 1, 25: 1})])
def test_polynomials_cut_far_too_early_still_enclose_the_variance(degree, margins, monkeypatch):
    symbol = exact.MIVariance(*margins)
    with working_precision(100):
        full = symbol.by_series()
        monkeypatch.setattr(hahn, "highest_degree", lambda *_: degree)
        cut = variance_by_windows(symbol)
    assert cut.contains(full) and cut.rad() > 1e-15


def test_variance_with_large_cells_is_near_that_of_chi_squared():
    # 2N·MI tends to χ² with (R − 1)(C − 1) degrees of freedom, whose variance is twice that.
    table = exact.Table([[2000 + 7 * i + 3 * j for j in range(4)] for i in range(3)])
    variance = exact.null_variance(exact.mutual_information, table)
    assert 12 < float(variance * (2 * table.n) ** 2) < 12.02


@pytest.mark.parametrize(
    "sides", [(None, None), (3, 25), (2, {30: 2}), (None, {60: 1}), (58, None), (1, 2)]
)
def test_mean_entropy_against_its_full_sum(sides):
    symbol = exact.MeanEntropy(60, *sides)
    with working_precision(300):
        full = ball(symbol.written_out())
    for bits in 10, 30, 200:
        with working_precision(bits):
            enclosure = symbol.ball()
        assert enclosure.overlaps(full)
    assert enclosure.rel_accuracy_bits() > 170


@pytest.mark.parametrize("blocks", [None, 0, 1, 2, 100, 900, 2000])
def test_counts_of_partitions(blocks):
    n = 5001 if blocks else 500
    with working_precision(100):
        enclosure = count_ball(n, blocks)
    assert enclosure.contains(arb(count_partitions(n, blocks)))
    assert enclosure.rel_accuracy_bits() > 90


def test_cell_law():
    n = 10**30
    law = exact.CellLaw(n - 3, n // 2, n)
    chances = law.distribution()
    assert sum(chances.values()) == 1 == law.at_least(0)
    assert sum(k * p for k, p in chances.items()) == law.mean
    assert sum((k - law.mean) ** 2 * p for k, p in chances.items()) == law.variance
    assert (law.probability(n // 2), law.probability(5)) == (chances[n // 2], 0)
    assert exact.CellLaw(4, 4, 8).at_least(3) == Fraction(17, 70)
    with pytest.raises(exact.TooLargeError):
        exact.CellLaw(n // 2, n // 2, n).probability(n // 4)
    with pytest.raises(ValueError, match="margins"):
        exact.CellLaw(6, 1, 5)


@pytest.mark.parametrize("order", [2, 5, 9])
def test_variance_cut_far_too_early_is_still_enclosed(order, monkeypatch):
    symbol = exact.MIVariance({20: 3}, {15: 4})
    with working_precision(100):
        full = symbol.by_series()
        monkeypatch.setattr(mi_variance, "newton_order", lambda mean, bits: order)
        cut = symbol.by_series()
    assert cut.contains(full) and cut.rad() > 1e-15


def test_block_sizes_cut_far_too_early_are_still_enclosed(monkeypatch):
    symbol, likely_blocks = exact.MeanEntropy(300, 4, None), mean_entropy._blocks
    with working_precision(100):
        full = symbol.ball()
        monkeypatch.setattr(mean_entropy, "_blocks", lambda law, bits: likely_blocks(law, 2))
        cut = symbol.ball()
    assert cut.contains(full) and cut.rad() > 1e-15
