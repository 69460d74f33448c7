"""Element-centric similarity of covers and hierarchies against dense PageRank."""

import pickle
from fractions import Fraction
from random import Random

import mpmath
import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage

import exact
from exact import Cover, Hierarchy, overlapping_element_centric, overlapping_element_scores
from exact.overlapping import fixed_point, meeting
from exact.overlapping.elements import _Comparison
from tests.oracles import covers as oracle


def case(seed):
    random = Random(seed)
    n = random.randint(2, 10)
    a, b = (oracle.random_cover(random, n, random.randint(1, 6)) for _ in "ab")
    alpha = random.choice([Fraction(9, 10), Fraction(1, 7), Fraction(999_999, 10**6)])
    return a, b, n, {"alpha": alpha, "steps": random.choice([None, None, 0, 1, 2, 5])}


@pytest.mark.parametrize("seed", range(60))
def test_covers_match_dense_pagerank(seed):
    a, b, n, options = case(seed)
    expected = oracle.element_scores(a, b, n, **options)
    covers = Cover(a, range(n)), Cover(b, range(n))
    assert overlapping_element_scores(*covers, **options) == dict(enumerate(expected))
    mean = overlapping_element_centric(*covers, **options)
    assert isinstance(mean, Fraction)
    assert mean == sum(expected) / n


@pytest.mark.parametrize("seed", range(60))
def test_enclosures_hold_the_fraction_and_are_tight(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(fixed_point, "_ALWAYS_DENSE", 0)
        monkeypatch.setattr(fixed_point, "_DENSE_FROM_ONE_IN", 0)
        monkeypatch.setattr(meeting, "_TILE_ENTRIES", 0)
        monkeypatch.setattr(meeting, "_LEAST_TILE_SIDE", 3)
    a, b, n, options = case(seed)
    for piece in _Comparison(Cover(a, range(n)), Cover(b, range(n)), **options).meetings:
        numerators, denominator = piece.exactly
        if seed % 3 == 0:  # A longer solve is cut, not repeated.
            piece.walks[0].fixed_factors(20)
        for bits in 66, 200:
            shared, error, scale = piece.enclosed(bits)
            assert error << bits - 2 < scale
            for rough, numerator in zip(shared, numerators, strict=True):
                assert abs(rough - Fraction(numerator * scale, denominator)) <= error


@pytest.mark.parametrize("steps", [None, 0, 3])
def test_partitions_agree_with_the_partition_measure(steps):
    a, b = np.random.default_rng(0).integers(7, size=(2, 60))
    assert overlapping_element_centric(a, b, steps=steps) == exact.element_centric(
        a, b, steps=steps
    )
    assert overlapping_element_scores(a, b, steps=steps) == exact.element_scores(a, b, steps=steps)


LEVELS = [[{0, 1, 2, 3}, {4, 5}], [{0, 1}, {1, 2, 3}, {4, 5}], [{0}, {1}, {2, 3}, {4}, {5}]]
FLAT = [{0, 4}, {1, 2, 5}, {3, 5}]


def level_scores(weights, **options):
    clusters = [cluster for level in LEVELS for cluster in level]
    each = [weight for weight, level in zip(weights, LEVELS, strict=True) for _ in level]
    flat = [weights[0] / weights[0]] * len(FLAT)
    return oracle.element_scores(clusters, FLAT, 6, weights=(each, flat), **options)


def test_rational_level_weights_give_fractions():
    weights = [Fraction(2, 3), Fraction(7, 6), Fraction(5, 3)]
    expected = dict(enumerate(level_scores(weights)))
    for given in weights, lambda level: level + Fraction(2, 3):
        assert overlapping_element_scores(Hierarchy(LEVELS, weights=given), FLAT) == expected
    even = overlapping_element_centric(Hierarchy(LEVELS, r=0), FLAT)
    assert even == sum(level_scores([Fraction(1)] * 3)) / 6


@pytest.mark.parametrize(("r", "steps"), [(1, None), (-8, None), (100, None), (3, 4)])
def test_exponential_weights_give_correct_digits(r, steps):
    with mpmath.workdps(200):
        weights = [mpmath.exp(mpmath.mpf(r) * k / 2) for k in range(3)]
        expected = level_scores(weights, alpha=mpmath.mpf(9) / 10, steps=steps)
        mean = overlapping_element_centric(Hierarchy(LEVELS, r=r), FLAT, steps=steps)
        assert exact.decimal(mean, 60) == mpmath.nstr(sum(expected) / 6, 60, strip_zeros=False)
        scores = overlapping_element_scores(Hierarchy(LEVELS, r=r), FLAT, steps=steps)
        assert [float(scores[i]) for i in range(6)] == list(map(float, expected))


def test_linkage_levels_are_depth_over_depth_plus_height():
    merges = [[0, 1, 1, 2], [2, 4, 2, 3], [3, 5, 3, 4]]
    tree = Hierarchy.from_linkage(merges, weights=lambda level: 1 + 3 * level)
    clusters = [{0}, {1}, {2}, {3}, {0, 1}, {0, 1, 2}, {0, 1, 2, 3}]
    weights = list(map(Fraction, [4, 4, 4, 4, 3, 2, 1]))
    expected = oracle.element_scores(clusters, [{0, 3}, {1, 2}], 4, weights=(weights, None))
    assert overlapping_element_scores(tree, [0, 1, 1, 0]) == expected


def test_deferred_values_are_symmetric_picklable_and_one_on_equal_trees():
    points = np.random.default_rng(1).normal(size=(40, 2))
    a, again, b = (Hierarchy.from_linkage(linkage(points, m)) for m in ("ward", "ward", "single"))
    assert overlapping_element_centric(a, again) == Fraction(1)
    value = overlapping_element_centric(a, b)
    assert 0 < value < 1
    assert value == overlapping_element_centric(b, a) == pickle.loads(pickle.dumps(value))
    assert "shared_pagerank(40 items)" in str(value)


def test_a_long_fraction_is_written_out_on_demand():
    a, b = (oracle.random_cover(Random(seed), 400, 8) for seed in (1, 2))
    value = overlapping_element_centric(Cover(a, range(400)), Cover(b, range(400)))
    assert isinstance(value, exact.Real)
    assert float(value) == float(value.as_fraction())


def test_small_blocks_inside_a_large_component(monkeypatch):
    a = [set(range(7)), set(range(5, 12)), {11, 12}]
    b = [{0}, {1}, {2, 5}, {3, 6}, {7, 8}, {9, 10}]
    expected = oracle.element_scores(a, b, 13)
    assert overlapping_element_scores(a, Cover(b, range(13))) == dict(enumerate(expected))
    monkeypatch.setattr(meeting, "_WORK_AT_ONCE", 0)
    scores = overlapping_element_scores(a, Cover(b, range(13)))
    assert exact.decimal(scores[0], 40) == exact.decimal(expected[0], 40)
    assert [float(scores[item]) for item in range(13)] == list(map(float, expected))
    assert overlapping_element_centric(a, Cover(b, range(13))) == sum(expected) / 13


def test_limits_are_refused():
    chain = [{i, i + 1} for i in range(2100)]
    with pytest.raises(exact.TooLargeError, match="2,000"):
        overlapping_element_centric(chain, [set(range(2101))])
    assert overlapping_element_centric(chain, chain[::-1]) == 1
    with pytest.raises(exact.TooLargeError, match="alpha"):
        overlapping_element_centric(Hierarchy(LEVELS), FLAT, alpha=1 - Fraction(1, 10**20))
