from contextlib import suppress
from fractions import Fraction
from math import comb, inf

import pytest

import exact
import lattice
from exact.budget import Budget, Exhausted, at_most, charge
from exact.measures.options import parse_option
from exact.null import statistics
from exact.null.tails import any_table

TABLE = exact.Table([[3, 1, 2], [1, 3, 2], [2, 2, 1]])


def steps_of(work):
    budget = Budget(inf)
    with budget.enclosing():
        work()
    return budget.spent


def test_work_counts_against_every_enclosing_budget_and_no_other():
    outer = Budget(100)
    with outer.enclosing(), (inner := Budget(50)).enclosing():
        charge(20)
    charge(1000)
    assert (outer.spent, inner.spent) == (20, 20)


def test_an_enumeration_is_charged_alike_each_time():
    exact.null_mean("jaccard", TABLE)  # The formula is read, and charged, only once.
    steps = [steps_of(lambda: exact.null_mean("jaccard", TABLE)) for _ in range(2)]
    assert steps[0] == steps[1] > 1000


@pytest.mark.parametrize("handler", [lambda: 0, lambda: 1 / 0])
def test_exhaustion_becomes_neither_a_value_nor_an_error(handler):
    with pytest.raises(Exhausted), Budget(100).enclosing():
        with suppress(BaseException):
            exact.null_mean("jaccard", TABLE)
        handler()


def test_a_refusal_is_the_same_inside_a_budget():
    search = Budget(10)
    with pytest.raises(exact.TooLargeError, match="too many"), search.enclosing():
        Budget(50, "too many").spend(60)
    assert not search.is_exhausted


def test_an_enclosing_refusal_is_not_taken_for_an_inner_one():
    with pytest.raises(exact.TooLargeError, match="outer"), Budget(10, "outer").enclosing():
        with suppress(exact.TooLargeError):
            Budget(50, "inner").spend(20)
        pytest.fail("the work went on")


@pytest.mark.parametrize(
    "work",
    [
        lambda: exact.fisher_exact(TABLE),
        lambda: exact.renyi_entropy([0, 0, 1], 5000),
        lambda: exact.reduced_mutual_information(exact.Table([[31, 7, 5], [4, 29, 6], [3, 8, 37]])),
    ],
)
def test_costly_calls_end_a_small_search(work):
    with pytest.raises(Exhausted), Budget(100).enclosing():
        work()


def test_a_wide_table_against_its_few_kinds_of_column():
    # The weight of a table is Π C(column, top cell).
    top, bottom = [1, 2, 1, 2] * 300, [1, 1, 2, 2] * 300
    # Each column is at its mode, so no table is more probable. The ties all count.
    assert exact.fisher_exact(exact.Table([top, bottom])) == 1
    # One column of 4 is off its mode: only the tables with every column at its mode are left out.
    top[3], bottom[3], top[2], bottom[2] = 1, 3, 2, 1
    modal = 2**300 * 6**300 * 3**600 * comb(600, 300)
    assert exact.fisher_exact(exact.Table([top, bottom])) == 1 - Fraction(modal, comb(3600, 1800))


def test_ties_are_counted(monkeypatch):
    table = exact.Table([[1, 2, 1, 2] * 20, [1, 1, 2, 2] * 20])
    before = steps_of(lambda: exact.fisher_exact(table))
    monkeypatch.setattr(any_table, "_MULTIPLIED_OUT_BITS", 0)
    assert steps_of(lambda: exact.fisher_exact(table)) > 2 * before


def test_a_sum_that_grows_long_is_refused(monkeypatch):
    monkeypatch.setattr(statistics, "MAX_FINISHING_STEPS", 10_000)
    table = exact.Table([[50, 50], [50, 50]])
    assert 0 < exact.null_mean("jaccard", table) < 1
    with pytest.raises(exact.TooLargeError):
        exact.null_mean(lambda t: Fraction(1, 1 + t.cells.pairs**200), table)


HALVES = exact.Table([[10**6 - 1, 1], [1, 10**6 - 1]])


@pytest.mark.parametrize(
    "value",
    [
        lambda: exact.null_mean("mi", HALVES, model="fixed_blocks"),
        lambda: exact.null_mean("mi", exact.Table([[10**8] * 2] * 2), model="all"),
        lambda: exact.standardized_mutual_information(HALVES),
        lambda: exact.fisher_exact(exact.Table([[10**9, 10**9], [10**9, 10**9 + 10**4]])),
        lambda: exact.fisher_exact(exact.Table([[10**5, 100100, 50000], [10**5, 99000, 50400]])),
    ],
)
def test_digits_that_would_take_minutes_are_refused(value):
    with pytest.raises(exact.TooLargeError, match="ask for fewer"):
        exact.decimal(value(), 2000)


@pytest.mark.parametrize(
    "request_",
    [
        lambda: exact.CellLaw(30, 10**100_000, 10**100_001).distribution(),
        lambda: exact.element_centric(TABLE, alpha=1 - Fraction(1, 10**100), steps=10**5),
        lambda: exact.top_cells(range(10**4), range(10**4), limit=10**8),
        lambda: parse_option("alpha=1e999999999"),
        lambda: lattice.max_distance(10**9),
        lambda: lattice.indicator(exact.Partition.top(10**5)),
    ],
)
def test_short_requests_for_long_work_are_refused(request_):
    with pytest.raises(exact.TooLargeError):
        request_()


def test_a_share_ends_only_its_own_block():
    reached = []
    with at_most(100) as whole:
        for share in 10, 1000, 10:
            with at_most(share):
                while True:
                    charge(4)
            reached.append(whole.spent)
    assert (reached, whole.spent) == ([8], 100)


def test_work_that_is_done_counts_even_if_it_did_not_fit():
    with at_most(100) as whole, at_most(10) as part:
        part.record(50)
        charge(0)
        pytest.fail("a budget that is overdrawn allowed a step")
    assert whole.spent == 50
