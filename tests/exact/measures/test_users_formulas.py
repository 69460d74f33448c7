"""A user's formula may not round, and only 0/0 is ever 1."""

import math
import operator
from fractions import Fraction
from functools import cache, reduce
from itertools import starmap

import numpy as np
import pytest
import sympy

import exact
import lattice
from exact import Measure, Table

A, B = [0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 2, 2]
FLOAT, MACHINE = "a float decides", "machine integers may overflow"


@cache
def root(k):
    return int(k**0.5)


def fourth_powers(table):
    return Fraction(int((np.array(table.counts) ** 4).sum()), table.n**4)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        (lambda table: Fraction(table.cells.pairs / 7), FLOAT),
        (lambda table: Fraction(0.1) * table.cells.pairs, FLOAT),
        (lambda table: Fraction(math.log(table.cells.blocks)).limit_denominator(), FLOAT),
        (lambda table: sum(root(count) for row in table.counts for count in row), FLOAT),
        (fourth_powers, MACHINE),
    ],
)
@pytest.mark.parametrize(
    "use",
    [
        lambda m: m(A, B),
        lambda m: exact.null_mean(m, A, B),
        lambda m: exact.null_variance(m, A, B),
        lambda m: exact.null_mean(m.formula, A, B),
        lambda m: exact.pairwise([A, B] * 12, m)[0][1],
        lambda m: exact.pairwise([A, B], m.formula),
        lambda m: exact.confidence_interval(m, A, B),
        lambda m: exact.self_normalized(m)(A, B),
        lambda m: lattice.consensus([A, B], Measure(m.formula, kind="distance")),
        lambda m: lattice.consensus([A, B], lambda p, q: m.formula(Table.from_labels(p, q))),
    ],
)
def test_a_formula_that_rounds_or_wraps_is_refused_wherever_it_is_used(formula, cause, use):
    with pytest.raises(TypeError, match=rf"{cause}: .* \(test_users_formulas.py:"):
        use(Measure(formula))


def test_a_measure_may_declare_machine_integers():
    declared = Measure(fourth_powers, machine_integers=True)
    plain = Measure(lambda t: Fraction(sum(k**4 for row in t.counts for k in row), t.n**4))
    assert declared(A, B) == plain(A, B) == Fraction(20, 6**4)
    assert exact.null_mean(declared, A, B) == exact.null_mean(plain, A, B)
    assert exact.self_normalized(declared)(A, B) == exact.self_normalized(plain)(A, B)


@pytest.mark.parametrize(
    ("weight", "cause"),
    [
        (lambda p: round(sum(size**2 for size in p.sizes) * 10**17 / 3), FLOAT),
        (lambda p: int((np.array(p.sizes) ** 40).sum()), MACHINE),
    ],
)
def test_a_weight_that_rounds_or_wraps_is_refused(weight, cause):
    with pytest.raises(TypeError, match=cause):
        lattice.distance(exact.Partition.from_labels(A), exact.Partition.from_labels(B), weight)


def test_a_formula_follows_its_helpers_cache():
    scale = [2]
    factor = cache(lambda: scale[0])
    scaled = Measure(lambda table: factor() * table.n)
    assert scaled(A, B) == 12
    scale[0] = 3
    factor.cache_clear()
    assert scaled(A, B) == 18


def opaque(table):
    return len([row for row in table.counts if any(row)]) * 0


@pytest.mark.parametrize("hide", [lambda table: 0, opaque])
@pytest.mark.parametrize(
    "divide",
    [
        Fraction,
        lambda a, b: Fraction(a) / b,
        lambda a, b: exact.Real(a) / b,
        lambda a, b: a // b,
        lambda a, b: a % b,
        lambda a, b: divmod(a, b)[0],
        lambda a, b: sum(map(Fraction, [a], [b])),
        lambda a, b: sum(starmap(Fraction, [(a, b)])),
        lambda a, b: reduce(operator.truediv, [Fraction(a), b]),
    ],
)
def test_only_zero_over_zero_is_one(divide, hide):
    def over_mirkin(top):
        return Measure(lambda t: divide(top + hide(t), exact.mirkin(t)), normalised=True)

    assert over_mirkin(0)(A, A) == 1
    with pytest.raises(exact.UndefinedError):
        over_mirkin(5)(A, A)


def test_a_division_in_partlabs_code_is_seen_too():
    borrowed = Measure(lambda table: exact.jaccard.formula(table), normalised=True)
    assert (
        borrowed([0, 1], [0, 1]) == exact.self_normalized(exact.shared_pairs)([0, 1], [0, 1]) == 1
    )


def test_infinities_that_cancel_in_symbols_are_not_one():
    table = Table([[sympy.Symbol("a", positive=True), 0], [0, sympy.Symbol("b", positive=True)]])

    def gap(t, top):
        off = t.counts[0][1] * t.n
        return top / off - 2 * top / off

    assert Measure(gap, normalised=True)(table, top=0) == 1
    with pytest.raises(exact.UndefinedError):
        Measure(gap, normalised=True)(table, top=5)
