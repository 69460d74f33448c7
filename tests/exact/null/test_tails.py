"""Exact tests against every table with the same margins, and against R's values."""

import pickle
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb, prod

import mpmath
import pytest

import exact
from exact import Real, Table, fisher_exact, p_value
from exact.null.question import Question
from exact.null.tails import any_table, network, paths, scores
from exact.null.tails import chance as tail_numbers
from exact.null.tails.any_table import NetworkTail
from exact.null.tails.two_by_two import TwoByTwoTail
from exact.numbers import ball, working_precision
from exact.numbers.fraction import Ratio
from exact.table.enumeration import shapes
from tests.oracles import chance

SCORES = [scores.LogFactorials(), scores.CountLogCount(), scores.Squares()]


def cells(matrix):
    columns = [sum(column) for column in zip(*matrix, strict=True)]
    return [(x, sum(row), c) for row in matrix for x, c in zip(row, columns, strict=True)]


def parsed(text):
    return Table([[int(count) for count in row.split()] for row in text.split("/")])


# Each measure, with something that orders the matrices of given margins as it does.
STATISTICS = {
    exact.table_probability: chance.probability,
    exact.shared_pairs: lambda m: sum(comb(x, 2) for x, _, _ in cells(m)),
    exact.mutual_information: lambda m: prod(x**x for x, _, _ in cells(m)),
    exact.chi_squared: lambda m: sum(Fraction(x * x, r * c) for x, r, c in cells(m)),
}


def assert_tails(measure, statistic, rows, columns, most=None):
    found = list(chance.tails(statistic, rows, columns))
    for matrix, lower, upper in found[:: len(found) // most + 1 if most else 1]:
        table = Table(matrix)
        assert p_value(measure, table) == upper, matrix
        assert p_value(measure, table, tail="lower") == lower, matrix
        if measure is exact.table_probability:
            assert fisher_exact(table) == lower


@pytest.mark.parametrize("measure", STATISTICS)
def test_every_small_table(measure):
    for n in range(1, 6):
        for rows, columns in combinations_with_replacement(shapes(n), 2):
            assert_tails(measure, STATISTICS[measure], rows, columns)


@pytest.mark.parametrize("measure", STATISTICS)
@pytest.mark.parametrize(
    "margins",
    [
        ((20, 20), (20, 20)),
        ((37, 14), (22, 29)),
        ((9, 9, 9), (9, 9, 9)),
        ((4, 7, 2, 7), (11, 3, 6)),
        ((12, 9), (4, 4, 4, 3, 5, 1)),
        ((3, 3, 4, 2), (3, 5, 2, 2)),
        ((1, 4, 1, 2, 1), (3, 1, 3, 1, 1)),
    ],
)
def test_larger_tables(measure, margins):
    assert_tails(measure, STATISTICS[measure], *margins, most=5)


@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize("sign", [1, -1])
def test_either_side_may_be_searched_and_coarsely(score, sign, monkeypatch):
    """With few bits of place, and grids on every layer, the rare branches are the usual ones."""
    monkeypatch.setattr(NetworkTail, "_signs", lambda self, terms: [sign])
    monkeypatch.setattr(paths, "_PLACE_BITS", 4)
    monkeypatch.setattr(network, "_WORTH_NARROWING", 0)
    monkeypatch.setattr(network, "_GRID", 4)
    monkeypatch.setattr(scores, "SCORE_BITS", 26)

    def statistic(matrix):
        return score.combine.reduce([score.exact(*cell) for cell in cells(matrix)], dtype=object)

    for margins in ((45, 40), (30, 26, 29)), ((7, 8, 6), (7, 9, 5)):
        found = list(chance.tails(statistic, *margins))
        for matrix, lower, upper in found[:: len(found) // 6]:
            assert NetworkTail(Table(matrix), score, True).fraction() == upper
            assert NetworkTail(Table(matrix), score, False).fraction() == lower


def likelihood_ratio(t):
    terms = (
        x * exact.log(Fraction(x * t.n, t.row_sums[i] * t.column_sums[j]))
        for i, j, x in t.entries()
    )
    return exact.sqrt(2 * sum(terms))


FORMULAS = [
    likelihood_ratio,
    lambda t: exact.sqrt(exact.chi_squared(t) / (exact.chi_squared(t) + t.n)),
    lambda t: -exact.log(exact.table_probability(t)),
    lambda t: t.cells.blocks,
    lambda t: t.cells.tuples(3) - 2 * t.cells.pairs,
    lambda t: t.cells.entropy + Fraction(t.cells.pairs, 30),
    lambda t: t.cells.sum(exact.sqrt),
    lambda t: t.cells.sum(lambda x: Fraction(1, x + 1) if x > 1 else 0) ** 3,
    lambda t: t.transpose().sum_of_ratios(lambda x, row, column: (x**3, row + 2 * column)),
    lambda t: t.sum_of_ratios(lambda x, row, column: (x * row * column, 1)),
    lambda t: t.sum_of_ratios(lambda x, row, column: (x * x, 10**20 + row * column)),
    lambda t: t.sum_of_ratios(lambda x, row, column: (x * (row - column), 1)),
]
NOT_MONOTONE = [
    lambda t: (t.cells.pairs - 7) ** 2,
    lambda t: abs(t.cells.pairs - 7),
    lambda t: max(t.cells.pairs, 7),
    lambda t: t.cells.pairs // 3,
    lambda t: Fraction(1, 2 * t.cells.pairs - 15),
    lambda t: t.cells.pairs * (14 - t.cells.pairs),
    lambda t: t.cells.pairs * t.cells.entropy,
    lambda t: t.cells.pairs if t.cells.pairs < 8 else 0,
    lambda t: t.cells.sum(lambda x: (x * t.cells.pairs) % 5),
    lambda t: t.cells.pairs - 9 * exact.log(t.cells.pairs + 1),
]


@pytest.mark.parametrize("formula", FORMULAS + NOT_MONOTONE)
def test_users_formulas(formula):
    table = parsed("3 1 0 / 1 2 2 / 0 0 2")
    ordering = Question.of(formula, table, None, "permutation", False).ordering()
    assert (ordering is not None) == (formula in FORMULAS)
    assert_tails(formula, lambda matrix: formula(Table(matrix)), (4, 5, 2), (4, 3, 4), most=3)


@pytest.mark.parametrize("name", [name for name, m in exact.MEASURES.items() if m.is_built_in])
def test_every_measure_has_the_tail_of_its_distribution(name):
    table = parsed("3 1 0 / 1 2 2")
    observed = exact.MEASURES[name](table, undefined=0)
    law = exact.null_distribution(name, table, undefined=0)
    assert p_value(name, table, undefined=0) == sum(p for x, p in law.items() if x >= observed)


def test_measures_of_one_score_share_a_p_value_past_enumeration():
    table = parsed("16 19 18 / 22 11 18 / 20 8 38")
    for names in (
        "shared_pairs rand adjusted_rand jaccard sokal_sneath_3 -correlation_distance -hamming",
        "mutual_information normalized_mutual_information adjusted_mutual_information "
        "-variation_of_information -normalized_variation_of_information",
    ):
        values = {
            p_value(name.lstrip("-"), table, tail="lower" if name[0] == "-" else "upper")
            for name in names.split()
        }
        assert len(values) == 1


def test_scores_that_differ_past_the_kept_digits_are_told_apart():
    def nudged(table):
        return table.cells.sum(lambda x: x * x + Fraction(x**3, 10**30))

    assert_tails(nudged, lambda matrix: nudged(Table(matrix)), (6, 6, 6), (5, 6, 7), most=6)


# From fisher.test in R 4, which works in floats.
@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("249796 249710 / 250254 250240", 0.942601987906),
        ("23 16 25 20 17 / 19 13 18 26 23", 0.486242941654),
        ("95 119 108 97 81 / 101 99 103 110 87", 0.531008043361),
        ("6 2 7 7 3 8 2 4 3 5 7 3 2 5 3 / 3 6 4 7 4 10 5 3 6 9 5 9 4 4 4", 0.757895484155),
        ("16 19 18 / 22 11 18 / 20 8 18", 0.259898667498),
        ("56 60 56 / 81 69 68 / 63 79 68", 0.584503101827),
        ("8 2 9 7 10 / 3 9 3 6 7 / 12 6 5 5 8", 0.117949093732),
        ("6 2 2 3 / 4 4 5 4 / 3 3 6 4 / 6 2 3 3", 0.888730033542),
        ("7 9 4 5 / 10 2 8 5 / 8 1 6 4 / 9 6 9 7", 0.374197950821),
        ("4 0 3 0 1 / 1 1 5 2 1 / 1 3 3 1 1 / 5 0 0 2 2 / 1 2 1 0 0", 0.0958071670119),
        ("3 4 1 1 3 / 3 1 2 5 2 / 2 1 2 2 1 / 6 2 0 4 6 / 2 1 1 2 3", 0.773391706577),
    ],
)
def test_values_from_r(text, value):
    assert float(fisher_exact(parsed(text))) == pytest.approx(value, rel=1e-8)


@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize("is_upper", [True, False])
@pytest.mark.parametrize("text", ["700 520 / 610 580", "900 3 / 12 800", "90 4 9 / 3 60 70"])
def test_balls_enclose_the_fraction(score, is_upper, text):
    table = parsed(text)
    tails = [NetworkTail(table, score, is_upper)]
    if len(table.column_sums) == 2:
        tails.append(TwoByTwoTail(table, score, is_upper))
    (value,) = {tail.fraction() for tail in tails}
    with working_precision(400):
        full = ball(value)
    for tail in tails:
        for bits in 2, 150:
            with working_precision(bits):
                enclosure = tail.ball()
            assert enclosure.overlaps(full) and enclosure.rel_accuracy_bits() > bits - 8


def test_a_long_fraction_is_a_real(monkeypatch):
    table = parsed("16 19 18 / 22 11 18")
    fraction = fisher_exact(table)
    monkeypatch.setattr(tail_numbers, "MAX_FRACTION_BITS", 10)
    real = fisher_exact(table)
    assert (type(fraction), type(real)) == (Ratio, Real)
    assert real == fraction == pickle.loads(pickle.dumps(real))
    assert exact.decimal(real, 60) == exact.decimal(fraction, 60)


def test_very_large_tables():
    n = 10**6
    table = Table([[n, 0], [0, n]])
    with mpmath.workdps(30):
        expected = mpmath.nstr(2 / mpmath.binomial(2 * n, n), 12)
    assert exact.decimal(fisher_exact(table), 12).lower() == expected
    assert fisher_exact(Table([[n, n], [n, n]])) == 1 == p_value("rand", table, tail="lower")
    assert fisher_exact(Table([[10**30, 0, 0], [0, 1, 1]])) == Fraction(1, comb(10**30 + 2, 2))
    assert str(fisher_exact(Table([[15000, 1], [1, 15000]]))).startswith("P(")
    with pytest.raises(exact.TooLargeError, match="below 10"):
        fisher_exact(Table([[10**8, 0], [0, 10**8]]))


@pytest.mark.parametrize("measure", STATISTICS)
def test_empty_rows_and_columns_change_nothing(measure):
    for padded, plain in [
        ("0 0 0 / 0 3 1 / 0 1 5", "3 1 / 1 5"),
        ("3 0 1 2 / 0 0 0 0 / 1 0 5 0", "3 1 2 / 1 5 0"),
    ]:
        assert p_value(measure, parsed(padded)) == p_value(measure, parsed(plain))


def test_items_may_be_weighted_or_left_out():
    a, b, items = [0, 0, 1, 1, 2], [0, 1, 0, 1, 1], {"ignore": 2, "sample_weight": [3, 1, 1, 3, 9]}
    assert fisher_exact(a, b, **items) == p_value("rand", a, b, **items) == Fraction(17, 35)
    with pytest.raises(ValueError, match="whole"):
        fisher_exact(a, b, sample_weight=[0.5] * 5)


@pytest.mark.parametrize("measure", STATISTICS)
def test_a_rare_row_beside_a_giant_one(measure, monkeypatch):
    monkeypatch.setattr(any_table, "_MULTIPLIED_OUT_BITS", 100)
    assert_tails(measure, STATISTICS[measure], (6, 1094), (250, 250, 250, 350), most=4)


def test_singletons_are_pooled():
    a = [0] * 20 + [1] * 20 + list(range(2, 502))
    assert fisher_exact(a, a) == Fraction(2, comb(540, 20) * comb(520, 20))


def test_many_small_blocks():
    a = [0, 0, 1, 1, *range(2, 1000)]
    assert fisher_exact(a, a) == p_value("rand", a, a) == Fraction(2, comb(1002, 2) * comb(1000, 2))


@pytest.mark.parametrize("size", [4, 12, 100])
def test_refusal(size):
    table = Table([[2000 + 900 * (i == j) for j in range(size)] for i in range(size)])
    with pytest.raises(exact.TooLargeError, match="estimate_null"):
        fisher_exact(table)
