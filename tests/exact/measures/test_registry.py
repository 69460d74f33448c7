import pickle
from fractions import Fraction

import cloudpickle
import numpy as np
import pytest

import exact
from exact import Measure, Partition
from exact.names import SHORT_NAMES


def test_every_form_of_clustering_gives_the_same_value():
    forms = [
        (Partition.parse("12|34|5"), np.array([7, 7, 7, 3, 3])),
        ({"a": 0, "b": 0, "c": 1, "d": 1, "e": 2}, [{"e", "d"}, {"a", "b", "c"}]),
    ]
    assert {exact.adjusted_rand(a, b) for a, b in forms} == {Fraction(1, 11)}


@pytest.mark.parametrize(
    ("a", "b", "cause"),
    [
        ([0, 1], [0], "unequal lengths"),
        ([], [], "no items"),
        ([0, None], [0, 1], "missing"),
        (np.array([0, np.nan]), [0, 1], "missing"),
        ([{1, 2}, {2}], [{1, 2}], "overlapping"),
        (np.eye(2), [0, 1], "vector"),
        ([[0, 1], [1, 0]], [0, 1], "vector"),
        ([0, 1], {1: 0, 2: 1}, "by position"),
        ({0: 0, 2: 1}, {0: 0, 1: 1}, "different items"),
        ("12|3", "1|23", "Partition.parse"),
    ],
)
def test_bad_input_names_the_cause(a, b, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        exact.rand(a, b)


def test_zero_over_zero_is_one_only_for_equal_partitions():
    recall = Measure(
        lambda table: table.pairs.in_both / table.pairs.in_a, range=(0, 1), normalised=True
    )
    assert recall([0, 1], [5, 6]) == 1
    assert recall([0, 1], [0, 0], undefined=None) is None
    with pytest.raises(exact.UndefinedError, match="first partition is all singletons"):
        recall([0, 1], [0, 0])


def test_a_float_result_is_refused():
    with pytest.raises(TypeError, match="float"):
        Measure(lambda table: 1 / table.n)([0, 1], [0, 0])


def test_a_built_in_name_cannot_be_taken():
    def rand(table):
        return 0

    with pytest.raises(ValueError, match="built-in"):
        exact.measure(rand)
    assert pickle.loads(pickle.dumps(exact.rand)) is exact.MEASURES["rand"]


@pytest.mark.parametrize("base", [1, 0, 2.0])
def test_a_bad_base_is_refused(base):
    with pytest.raises((ValueError, TypeError), match="base"):
        exact.mutual_information([0, 1], [0, 1], base=base)


@pytest.mark.parametrize("one", [Fraction(1), exact.log(2), 1])
@pytest.mark.parametrize("zero", [Fraction(0), exact.Real(0)])
def test_only_zero_over_zero_is_settled(one, zero):
    equal = [0, 1], [0, 1]
    assert Measure(lambda table: one * 0 / zero, range=(0, 1), normalised=True)(*equal) == 1
    assert (
        Measure(lambda t: one / (zero + t.pairs.in_a), range=(0, 1), normalised=True)(
            *equal, undefined=None
        )
        is None
    )


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("normalized_mutual_information", {"norm": "sqrt"}, "unknown norm"),
        ("normalized_mutual_information", {"nrom": "min"}, "nrom"),
        ("homogeneity", {"base": 1}, "base"),
        ("v_measure", {"beta": -1}, "positive"),
        ("bcubed", {"beta": 0.5}, "Fraction"),
        ("renyi_contrast", {"alpha": 0}, "positive"),
        ("renyi_contrast", {"alpha": 2.0}, "Fraction"),
        ("renyi_contrast", {"alpha": 10**9}, "lower order"),
        ("renyi_contrast", {"alpha": Fraction(5, 2), "replacement": False}, "whole number"),
        ("renyi_contrast", {"smoothing": 1}, "replacement=False"),
        ("tuple_information", {"order": 1}, "at least 2"),
        ("tuple_information", {"order": 10**6}, "at most"),
        ("normalized_tuple_information", {"replacement": "no"}, "True or False"),
        ("element_centric", {"alpha": 1}, "below 1"),
        ("pair_sets_index", {"clipped": None}, "True or False"),
    ],
)
def test_a_bad_option_is_refused_even_where_the_value_is_zero_over_zero(name, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        exact.MEASURES[name]([0, 0], [0, 0], undefined=None, **options)


def test_a_remembered_value_does_not_excuse_a_float():
    assert exact.renyi_contrast([0, 1], [0, 1], 2) == -exact.log(2)
    with pytest.raises(TypeError, match="alpha"):
        exact.renyi_contrast([0, 1], [0, 1], 2.0)


def test_a_users_measure_survives_cloudpickle():
    own = Measure(lambda table, power=1: table.n**power, variants=[{"power": 2}])
    copy = pickle.loads(cloudpickle.dumps(own))
    assert [copy([0, 1], [0, 0], **options) for options in copy.variants] == [2, 4]
    derived = pickle.loads(cloudpickle.dumps(exact.self_normalized(exact.shared_pairs)))
    assert derived([0, 0, 0, 1], [0, 0, 1, 1]) == exact.dice([0, 0, 0, 1], [0, 0, 1, 1])


@pytest.mark.parametrize("short", SHORT_NAMES)
def test_each_short_name_is_a_measure(short):
    square = exact.pairwise([[0, 0, 1, 2], [0, 1, 1, 1]], short.upper(), undefined=None)
    assert square[0, 1] == getattr(exact, SHORT_NAMES[short])(
        [0, 0, 1, 2], [0, 1, 1, 1], undefined=None
    )


def test_requests_that_would_take_minutes_are_refused():
    table = exact.Table.from_cells({(i, j): 1 + i * j for i in range(70) for j in range(70)})
    for call in (
        lambda: exact.tuple_information(table, order=1500),
        lambda: exact.renyi_contrast(table, alpha=50_000),
        lambda: exact.tuple_information_variance(table, order=100),
        lambda: exact.bootstrap_variance(exact.rand, table, resamples=10**5),
        lambda: exact.estimate_null("ri", [0, 0, 1], [0, 1, 1], samples=10**7),
        lambda: exact.power(3, 2**25),
    ):
        with pytest.raises(exact.TooLargeError):
            call()


def test_an_option_may_have_more_digits_than_python_prints():
    a, b, huge = [0, 0, 1, 1], [0, 0, 1, 2], 10**5000
    assert exact.v_measure(a, b, beta=huge) == Fraction(2 + 2 * huge, 2 + 3 * huge)
    assert exact.bcubed(a, b, huge) == Fraction(3 + 3 * huge**2, 3 + 4 * huge**2)
    for name, option, value, cause in [
        ("v_measure", "beta", -huge, "must be positive"),
        ("mutual_information", "base", -huge, "must be positive"),
        ("tuple_information", "order", -huge, "at least 2"),
        ("element_centric", "alpha", huge, "below 1"),
        ("renyi_contrast", "alpha", huge, "too long"),
    ]:
        with pytest.raises((ValueError, exact.TooLargeError), match=cause):
            exact.MEASURES[name](a, b, **{option: value})
