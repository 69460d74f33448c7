"""Enumeration and the search, for every value of a parameter and any number of members."""

import pickle
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from operator import and_

import pytest

import exact
from exact import Partition, Table, TooLargeError, hamming
from proofs_checks import assume, check, claim, covers, extremes, prove


def meet_is_a_median(members: list[Partition], c: Partition) -> bool:
    meet = reduce(and_, members)
    return sum(hamming(meet, m) for m in members) <= sum(hamming(c, m) for m in members)


def test_a_witness_is_a_shortest_list_that_can_be_run_again():
    verdict = pickle.loads(pickle.dumps(check(meet_is_a_median)))
    assert (verdict.n, len(verdict.witness.arguments["members"])) == (2, 3)
    assert len(verdict.witness.partitions) == 4
    names = {"meet_is_a_median": meet_is_a_median, "Partition": Partition}
    assert eval(verdict.witness.call(), names) is False


def test_every_list_is_tried_in_a_copy_of_its_own():
    def emptied(members: "Sequence[exact.Partition]") -> bool:
        return type(members) is list and members.pop().n > 0

    verdict = check(emptied, n=3)
    assert verdict.cases == 8 + (2 + 4 + 8 + 16 + 32) + (5 + 25 + 125 + 625)
    assert "8 to n = 1, 5 to n = 2, 4 to n = 3" in verdict.reason


def test_values_are_tried_beside_the_thresholds_and_named():
    def narrow(p: Partition, x: Fraction, k: int) -> bool:
        assume(100 < x < 101)
        return k * x > p.n

    verdict = check(narrow, n=2)
    assert verdict.status == "holds" and "201/2" in verdict.reason
    assert "k = 1, 2, 3, 5" in verdict.reason
    assert (
        "x =" not in check(narrow, n=2, params={"x": [Fraction(301, 3)]})[Fraction(301, 3)].reason
    )


def test_a_few_values_prove_nothing():
    def rare(x: Fraction) -> bool:
        return x.denominator != 10**9

    assert check(rare).status == prove(rare, effort=0.01).status == "holds"


def test_the_search_varies_a_parameter():
    def gap(p: Partition, x: Fraction) -> bool:
        return (10 * x - 173) ** 2 >= exact.size(p)

    verdict = prove(gap, n=3, effort=0.5)
    assert verdict.status == "refuted" and gap(**verdict.witness.arguments) is False


def test_the_search_adds_members():
    def few_differ(members: list[Partition]) -> bool:
        return len(set(members)) < 8

    verdict = prove(few_differ, n=2, effort=0.5)
    assert (verdict.status, len(verdict.witness.arguments["members"])) == ("refuted", 8)


def two_lists(a: list[Partition], b: list[Partition]): ...
def with_table(members: list[Partition], table: Table): ...
def of_tables(p: Partition, tables: list[Table]): ...
def of_floats(p: Partition, x: float): ...
def five(p: Partition, a: Fraction, b: Fraction, c: Fraction, d: Fraction, e: int): ...
def related(p: Partition, q: Partition, members: Sequence[Partition]): ...


@pytest.mark.parametrize(
    ("predicate", "traits", "cause"),
    [
        (two_lists, {}, "one list"),
        (with_table, {}, "one list"),
        (related, {"domain": covers}, "one list"),
        (of_tables, {}, "no values for tables"),
        (of_floats, {}, "no values for x"),
        (five, {}, "at most 4 parameters"),
    ],
)
def test_what_is_past_the_limits_is_refused(predicate, traits, cause):
    with pytest.raises((TypeError, TooLargeError), match=cause):
        check(claim(**traits)(predicate))


def test_a_few_lists_have_no_extremes():
    with pytest.raises(TypeError, match="annotate each parameter"):
        extremes(meet_is_a_median)
