"""Parameters, random search and extremes."""

from fractions import Fraction
from itertools import product

import pytest

import exact
import lattice
from exact import Partition, Table
from proofs_checks import (
    Shape,
    assume,
    check,
    claim,
    comparable,
    complements,
    covers,
    extremes,
    prove,
)


@claim(symmetric=True)
def ari_is_above(p: Partition, q: Partition, bound: Fraction) -> bool:
    return exact.adjusted_rand(p, q) >= bound


def test_bisection_brackets_the_minimum_of_ari():
    found = check(ari_is_above, n=4, params={"bound": [0, -1, Fraction(-2, 3)]}, bisect=6)
    assert [verdict.status for verdict in found.values()] == ["refuted", "holds", "holds"]
    (bracket,) = found.brackets
    assert bracket.low <= Fraction(-1, 2) < bracket.high == bracket.low + Fraction(2, 3) / 64
    assert bracket.at_high.witness.arguments["bound"] == bracket.high
    assert "say nothing of the values between" in repr(found)


def test_a_bracket_does_not_pass_off_an_end_that_merely_holds():
    def near(p: Partition, q: Partition, c) -> bool:
        return exact.dice(p, q) <= exact.jaccard(p, q) + c

    options = {"n": 3, "params": {"c": [0, 1]}, "bisect": 10}
    checked, proved = check(near, **options), prove(near, effort=0, **options)
    assert checked.brackets[0].high < 3 - 2 * exact.sqrt(2) < proved.brackets[0].high
    assert not checked.brackets[0].is_certain and "changes" not in repr(checked)
    assert proved.brackets[0].is_certain and proved.brackets[0].at_high.every_n


def test_every_change_gets_a_bracket_and_bisection_stops_where_it_cannot_go_on():
    def outside(n: int, k) -> bool:
        return len(range(k)) not in (3, 4, 5)

    found = check(outside, n=1, params={"k": [0, 4, 8]}, bisect=10)
    assert [(b.low, b.high) for b in found.brackets] == [(2, 3), (5, 6)]


def test_several_parameters():
    def fits(n: int, a, b=0) -> bool:
        return n <= a + b

    found = check(fits, n=3, params={"a": [1, 2], "b": [0, 1]})
    assert {key: verdict.n for key, verdict in found.items() if verdict.status == "refuted"} == {
        (1, 0): 2,
        (1, 1): 3,
        (2, 0): 3,
    }


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"params": {"bound": [0.1]}}, r"Fraction\('0.1'\)"),
        ({"params": {"bound": []}}, "no values"),
        ({"params": {"bound": 1}}, "a list"),
        ({"params": {"bond": [1]}}, "no parameter 'bond'"),
        ({"params": {"bound": [1], "p": [1]}}, "ranges over the domain"),
        ({"params": {"bound": ["a"]}, "bisect": 2}, "numbers"),
        ({"bisect": 2}, "needs params"),
        ({"random": -1}, "at least 1"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        check(ari_is_above, n=2, **options)


def few_blocks(p: Partition) -> bool:
    return len(p.blocks) < 6


def test_a_sample_refutes_reproducibly_without_claiming_smallest():
    first, again = (check(few_blocks, n=4, random=200, seed=3) for _ in range(2))
    assert first.status == "refuted"
    assert first.n == first.witness.partitions[0].n >= 6
    assert not few_blocks(*first.witness.partitions)
    assert first.witness == again.witness
    assert "may not be smallest" in first.reason


def full_table(table: Table, n: int, shape: Shape) -> bool:
    return table.n == n == sum(shape) and 0 not in table.row_sums + table.column_sums


@pytest.mark.parametrize(
    "true",
    [
        claim(full_table),
        claim(domain=comparable)(lambda p, q, r: p <= q <= r),
        claim(domain=covers)(lambda p, q: q in lattice.upper_covers(p)),
        claim(domain=complements)(lambda p, q: lattice.are_complements(p, q)),
    ],
)
def test_a_sample_stays_in_the_domain_and_never_holds(true):
    verdict = check(true, n=3, random=25)
    assert (verdict.status, verdict.n) == ("undecided", 3)
    assert verdict.sampled > 5
    assert "only a sample" in verdict.reason


def test_a_predicate_that_raises_on_a_random_case_refutes_nothing():
    def fragile(p: Partition) -> bool:
        return [True, True, True][p.n - 1]

    verdict = check(fragile, n=3, random=5)
    assert (verdict.status, verdict.as_expected) == ("undecided", False)
    assert "IndexError" in verdict.reason


def test_the_minimum_of_ari():
    found = extremes(exact.adjusted_rand, n=6)
    for n in range(1, 6):
        values = [exact.adjusted_rand(p, q) for p, q in product(lattice.partitions(n), repeat=2)]
        assert (found[n].minimum, found[n].maximum) == (min(values), max(values))
    assert min(each.minimum for each in found.values()) == Fraction(-1, 2)
    assert all(exact.adjusted_rand(*case) == found[6].minimum for case in found[6].argmin)


def test_ties_are_exact_and_sizes_without_a_value_are_left_out():
    def entropy_of_two_blocks(p: Partition):
        assume(len(p.blocks) == 2)
        return exact.entropy(p)

    assert extremes(entropy_of_two_blocks, n=6)[6].maximum_count == 1
    found = extremes(entropy_of_two_blocks, n=6, symmetric=False)
    assert list(found) == [2, 3, 4, 5, 6]
    assert (found[6].maximum, found[6].maximum_count) == (exact.log(2), 10)
    assert {p.shape for (p,) in found[6].argmin} == {(5, 1)}


def test_extremes_refuse_floats_and_a_false_symmetry():
    def first_block(p: Partition):
        return len(p.blocks[0])

    def share(p: Partition):
        return len(p.blocks) / p.n

    with pytest.raises(ValueError, match="not symmetric"):
        extremes(first_block, n=4, symmetric=True)
    with pytest.raises(TypeError, match="Fraction"):
        extremes(share, n=4)


def test_extremes_skip_only_what_check_skips():
    def own(p: Partition, q: Partition):
        return exact.wallace(p, q)

    def against_the_bottom(p: Partition):
        return exact.wallace(Partition.bottom(p.n), Partition.top(p.n)) if p.n > 2 else 0

    def logarithm(p: Partition):
        return exact.log(exact.size(p))

    assert extremes(own, n=4)[4].minimum == 0
    for function in against_the_bottom, logarithm:
        with pytest.raises(exact.UndefinedError, match="assume"):
            extremes(function, n=3)
