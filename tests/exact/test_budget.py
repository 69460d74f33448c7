from contextlib import suppress
from math import inf

import pytest

import exact
from exact.budget import Budget, Exhausted, charge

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
