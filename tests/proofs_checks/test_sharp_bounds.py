"""Suprema and infima, and the limits that make them sharp."""

import pickle
from fractions import Fraction
from math import inf
from random import Random

import pytest

import exact
from exact import Partition, Table, UndecidedError, adjusted_rand, dice, jaccard, sqrt
from exact.numbers import working_precision
from exact.terms import Term
from proofs_checks import assume, claim, comparable, extremes, infimum, supremum
from proofs_checks.analyses.asymptotics import Growing
from proofs_checks.analyses.climbing import tree_of
from proofs_checks.analyses.extreme_values import subject_of
from proofs_checks.analyses.families import family_of
from proofs_checks.analyses.grid_values import Balls
from proofs_checks.certificates import check_certificate
from proofs_checks.engine.falsify.grid_moves import random_grids, sides_of, with_sides
from proofs_checks.engine.falsify.spaces import GridSpace


def listed(case):
    return [Partition.from_keys(p.labels) for p in case]


def test_a_bound_that_a_case_attains():
    def ratio(p: Partition, q: Partition, r: Partition):
        return (1 - dice(p, r)) / (2 - dice(p, q) - dice(q, r))

    found = supremum(ratio, effort=2)
    assert found.low == found.high == found.value == ratio(*found.witness) == Fraction(3, 2)
    assert found.family is None and check_certificate(found.verdict.certificate.to_json())


def test_an_irrational_bound_that_a_family_tends_to():
    def gap(p: Partition, q: Partition):
        return jaccard(p, q) - adjusted_rand(p, q)

    found = pickle.loads(pickle.dumps(infimum(gap)))
    assert found.low == found.value == found.family.limit == 2 * sqrt(2) - 3
    assert found.low < found.high == gap(*listed(found.witness))
    assert gap(*found.family(10**6)) - found.value < Fraction(1, 10**5)
    assert "t → ∞" in repr(found) and "sharp" in repr(found)


def test_a_limit_that_is_neared_as_slowly_as_a_logarithm():
    def gap(p: Partition, q: Partition):
        return adjusted_rand(p, q) - exact.v_measure(p, q)

    found = supremum(gap)
    assert found.value == 1 and Fraction(9, 10) < found.low == gap(*found.witness)


def test_an_unbounded_function():
    def blocks_for_each_pair(t: Table):
        return Fraction(t.rows.blocks, t.rows.pairs)

    found = supremum(blocks_for_each_pair, effort=1)
    assert (found.high, found.value, found.verdict, found.family.limit) == (None, None, None, inf)
    assert "unbounded" in repr(found)


def test_a_function_that_cannot_be_read_has_one_side():
    def share_of_the_first(p: Partition):
        return Fraction(len(p.blocks[0]), p.n + 1)

    found = supremum(share_of_the_first, effort=0.5)
    assert (found.high, found.value, found.verdict) == (None, None, None)
    assert Fraction(6, 7) < found.low < 1 and "cannot be read" in found.reason


def test_a_bound_is_not_sharp_for_being_proved():
    def hidden(n: int):
        return Fraction(3, 7) if n == 123_456_789_123 else 0

    found = supremum(hidden, effort=0.5)
    assert (found.low, found.value) == (0, None) and Fraction(3, 7) <= found.high <= 1


def test_a_claim_keeps_its_domain():
    @claim(domain=comparable)
    def excess(p: Partition, q: Partition):
        return exact.size(p) - exact.size(q)

    assert supremum(excess, effort=0).value == extremes(excess, 3)[3].maximum == 0
    with pytest.raises(TypeError, match="@claim"):
        supremum(excess, symmetric=True)


def test_an_odd_root_of_a_negative_number_has_a_limit():
    def root(n: int):
        return exact.power(Fraction(1 - n, n), Fraction(1, 3))

    assert infimum(root, effort=0.5).value == -1


def test_a_power_that_grows_is_computed_only_where_that_is_quick():
    def compound(n: int):
        return (1 + Fraction(1, n)) ** n

    found = supremum(compound, effort=1)
    assert Fraction(27, 10) < found.low == compound(*found.witness) and found.value is None


def test_a_witness_is_as_large_as_the_assumption_asks():
    def share(n: int):
        assume(n >= 10**8)
        return Fraction(1, n)

    found = supremum(share, effort=0.5)
    assert 0 < found.low == share(*found.witness) <= found.high


def test_values_past_the_range_of_floats():
    def vast(n: int):
        return sqrt(2) * 10**400 / n**100

    assert supremum(vast, effort=0.5).low == vast(1)


def test_bad_functions():
    def inexact(p: Partition):
        return len(p.blocks) / p.n

    def empty(p: Partition):
        assume(p.n < 1)
        return 0

    with pytest.raises(TypeError, match="float"):
        supremum(inexact)
    with pytest.raises(ValueError, match="no value"):
        supremum(empty, effort=0.1)


@pytest.mark.parametrize(
    "name", ["adjusted_rand", "pair_correlation", "v_measure", "bcubed", "f_measure", "ceaf_entity"]
)
def test_values_and_limits_on_grids(name):
    measure, rng, limits = exact.MEASURES[name], Random(name), 0
    subject = subject_of(measure, None, None)[0]
    space, tree = GridSpace(subject), tree_of(subject)

    def rough(grids):
        values = Balls(grids, space.places)
        with working_precision(values.bits):
            return None if isinstance(value := values(tree), Term) else float(value)

    for _ in range(12):
        pattern = random_grids(rng, 2, 2)
        sides = [(rng.randint(1, 3), rng.randrange(3)) for _ in sides_of(pattern)]
        small = with_sides(pattern, (c for c, _ in sides))
        if (plain := measure(*listed(small.partitions()), undefined=None)) is not None:
            assert rough(small) == pytest.approx(float(plain))
        if family := family_of(tree, space, pattern, sides):
            far = rough(with_sides(pattern, (c * 10 ** (150 * k) for c, k in sides)))
            assert far == pytest.approx(float(family.limit), abs=0.02)
            limits += 1
    assert limits >= 6


def test_what_rounding_hides_is_undecided():
    t, rounded = Growing.side(1, 1), Growing.side(sqrt(2), 1)
    assert (rounded / t).limit == sqrt(2)
    assert (t * ((t + 1).log() - t.log())).limit == 1
    assert ((t / (t + 1)).acos().limit, (Growing.of(1) / t).exp().limit) == (0, 1)
    for hidden in rounded - t * sqrt(2), (t / 2).floor() * 2 - t:
        with pytest.raises(UndecidedError):
            _ = hidden.limit
