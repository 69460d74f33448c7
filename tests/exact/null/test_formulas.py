from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

import exact
from exact import Table, null_mean, null_variance
from exact.null.formulas.detail import Detail, Details
from exact.null.formulas.linear_form import linear_form
from exact.null.formulas.monotone import ordering_of
from exact.null.question import Question
from exact.terms import Term, var

A, B = [0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 1, 0]
LARGE = np.arange(10**4) % 100, np.sqrt(np.arange(10**4)).astype(int)


def over_permutations(formula, a=A, b=B):
    values = [formula(Table.from_labels(a, other)) for other in set(permutations(b))]
    return sum(values) / Fraction(len(values))


def loops_over_margins(table):
    squares = 0
    for size, copies in table.rows.bins:
        squares += copies * size**2
    return table.pairs.in_both / squares


@pytest.mark.parametrize(
    "formula",
    [
        loops_over_margins,
        lambda t: exact.pair_confusion(t).only_a,
        lambda t: exact.pair_table(t).neither,
        lambda t: t.pairs.in_both / max(t.pairs.in_a, t.pairs.in_b) if t.n > 3 else 0,
        lambda t: exact.mutual_information(t, base=2) - exact.expected_mutual_information(t),
        lambda t: exact.renyi_contrast(t, alpha=1),
        exact.self_normalized(exact.shared_pairs),
        exact.self_normalized(exact.mutual_information),
        exact.standardized_mutual_information,
    ],
)
def test_linear_formulas_have_closed_forms(formula):
    assert null_mean(formula, A, B) == over_permutations(formula)
    assert Question.of(formula, *LARGE, "permutation", False).linear_form() is not None


@pytest.mark.parametrize(
    ("formula", "detail"),
    [
        (exact.jaccard, Detail.SHARED_PAIRS),
        (exact.tuple_information, Detail.CELL_SIZES),
        (exact.chi_squared, Detail.WHOLE_TABLE),
        (exact.Measure(lambda t: exact.purity(t), by_sizes=True), Detail.WHOLE_TABLE),
    ],
)
def test_an_enumeration_keeps_only_what_is_read(formula, detail):
    assert Details()(Question.of(formula, A, B, "permutation", False).tree) == detail
    assert null_mean(formula, A, B) == over_permutations(formula)


def test_a_formula_that_catches_errors_gets_its_true_mean():
    def clipped(table):
        try:
            a, b, both, total = table.pairs
            return max(0, (both - a * b / total) / ((a + b) / 2 - a * b / total))
        except Exception:
            return 0

    assert null_mean(clipped, [0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 0]) == Fraction(1, 10)


@pytest.mark.parametrize(
    "formula",
    [
        lambda t: t.counts[0][0] ** 2,
        lambda t: int(t.counts[1] == (0, 2)),
        lambda t: max(t.counts[list(t.row_labels).index("y")]),
    ],
)
def test_a_formula_that_sees_the_order_gets_its_true_mean(formula):
    a = list("zzzyyx")
    assert null_mean(formula, a, B) == over_permutations(formula, a)


def test_an_opaque_formula_of_block_sizes_reaches_as_far_as_a_readable_one():
    a, b = np.arange(9) % 3, np.arange(9) // 2

    def squares(table):
        return sum(copies * size**2 for size, copies in table.cells.bins)

    expected = null_mean(lambda t: 2 * t.cells.pairs + t.n, a, b, model="all")
    assert null_mean(squares, a, b, model="all") == expected


@pytest.mark.parametrize("part", ["counts", "row_labels", "row_sums"])
def test_a_formula_cannot_hide_that_it_looked_at_the_cells(part):
    def sly(table):
        try:
            # It looks only on tables other than the observed one.
            return 0 if table.cells.pairs == 1 else len(getattr(table, part))
        except BaseException:
            return -1

    a, b = [0, 0, 0, 1, 1], [0, 0, 1, 2, 1]
    assert null_mean(sly, a, b) == over_permutations(sly, a, b) > 0


def test_a_changed_formula_is_read_again():
    factor = [1]
    scaled = exact.Measure(lambda table: factor[0] * exact.hamming(table))
    before = null_variance(scaled, A, B)
    factor[0] = 10
    assert null_variance(scaled, A, B) == 100 * before > 0


def test_a_registered_wrapper_of_a_users_formula_is_not_built_in():
    wrapper = exact.measure(exact.self_normalized(exact.Measure(loops_over_margins)))
    try:
        assert not wrapper.is_built_in
    finally:
        del exact.MEASURES[wrapper.name]


def test_an_unknown_operation_takes_the_general_route():
    question = Question.of("rand", A, B, "permutation", False)
    strange = Term("over_items", Term("mul", Term("block", var("a")), Term("block", var("b"))))
    assert Details()(strange) == Detail.WHOLE_TABLE
    assert linear_form(strange, question.a, question.b) is None
    assert ordering_of(strange, question.table) is None


@pytest.mark.parametrize(
    ("formula", "is_ordered"),
    [
        (lambda t: exact.sqrt(t.pairs.in_both) + 2 * t.pairs.in_both**2, True),
        (lambda t: 1 / (1 + t.pairs.in_both) - t.pairs.in_both, True),
        (lambda t: t.pairs.in_both**2 - 4 * t.pairs.in_both, False),
        # The two curves agree at both ends of the span, and nowhere between.
        (lambda t: (t.pairs.in_both / 4) ** 2 - (t.pairs.in_both / 4) ** 3, False),
    ],
)
def test_a_tail_by_a_score_is_the_tail_of_the_distribution(formula, is_ordered):
    question = Question.of(formula, A, B, "permutation", False)
    assert (question.ordering() is not None) == is_ordered
    tail = over_permutations(lambda table: formula(table) >= question.observed)
    assert exact.p_value(formula, A, B) == tail


def test_a_condition_on_the_margins_within_a_sum_over_cells_is_settled():
    table = Table([[3, 1, 1], [1, 3, 0], [0, 1, 1]])
    question = Question.of("lea", table, None, "permutation", False, score="recall")
    assert question.ordering() is not None
    chances = exact.null_distribution("lea", table, score="recall")
    tail = sum(chance for value, chance in chances.items() if value >= question.observed)
    assert exact.p_value("lea", table, score="recall") == tail
