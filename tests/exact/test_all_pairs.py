import pickle
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given

import exact
from exact import Table
from exact.labels.encoding import encode
from exact.measures.batches import Batch
from tests.support import label_lists


@given(label_lists(3))
def test_each_entry_is_the_measure_of_that_ordered_pair(lists):
    own = exact.Measure(lambda table: table.rows.blocks * table.counts[0][-1])
    for measure in exact.wallace, own, exact.rand, exact.adjusted_mutual_information:
        result = exact.pairwise(lists, measure, undefined=None)
        expected = [tuple(measure(a, b, undefined=None) for b in lists) for a in lists]
        assert list(result) == expected
        assert result[2, 0] == result[2][0] == expected[2][0]


def test_the_columns_of_a_frame_go_by_name():
    frame = pd.DataFrame({"x": [0, 0, 1, 1], "y": ["a", "a", "b", "c"]})
    result = exact.pairwise(frame, "mutual_information", base=2)
    assert result.names == ("x", "y")
    assert result["x", "y"] == result["y"]["x"] == 1
    assert result.to_numpy().tolist() == [[1, 1], [1, 1.5]]


def test_errors_name_the_clustering():
    with pytest.raises(ValueError, match="clustering 1: unequal lengths"):
        exact.pairwise([[0, 1], [0]], exact.rand)
    with pytest.raises(exact.UndefinedError, match="'y' and 'x'"):
        exact.pairwise({"x": [0, 0], "y": [0, 1]}, exact.wallace)


LOPSIDED_TABLES = [
    Table([[3, 1, 0], [0, 2, 2]]),
    Table([[4, 0], [1, 1], [0, 3], [2, 0]]),
    Table([[1, 1, 1]]),
    Table([[2, 0], [0, 1], [0, 1]]),
]


@pytest.mark.parametrize("name", [name for name, m in exact.MEASURES.items() if m.is_built_in])
def test_exactly_the_symmetric_measures_say_so(name):
    measure = exact.MEASURES[name]
    unchanged = all(
        measure(table, undefined=None, **options)
        == measure(table.transpose(), undefined=None, **options)
        for table in LOPSIDED_TABLES
        for options in measure.variants
    )
    assert measure.symmetric == unchanged


def test_a_symmetric_measure_runs_once_for_each_pair():
    seen = []
    own = exact.Measure(lambda table: seen.append(table) or table.n, symmetric=True)
    assert exact.pairwise([[0, 0], [0, 1], [1, 0]], own)[2, 0] == 2
    assert len(seen) == 6


def test_floats_on_request_and_decimals_on_display():
    result = exact.pairwise(pl.DataFrame({"x": [0, 0, 1, 1], "y": [0, 1, 1, 1]}), "NMI")
    frame = result.to_pandas()
    assert frame.dtypes.tolist() == [float, float]
    assert frame.loc["x", "y"] == float(result["x", "y"])
    assert "0.343711" in repr(result) and "0.343711" in result._repr_html_()
    assert np.isnan(exact.pairwise([[0, 1], [0, 0]], "wallace", undefined=None).to_numpy()[0, 1])


def many(n, blocks):
    """Random clusterings, then a repeat and the two extremes, where formulas reach 0/0."""
    drawn = np.random.default_rng(n).integers(0, blocks, (9, n)).tolist()
    return [*drawn, drawn[0], [0] * n, list(range(min(n, 40))) + [0] * (n - 40)]


BATCHED = [
    (measure, options)
    for measure in exact.MEASURES.values()
    for options in [*measure.variants, *[{"base": 2}] * (measure.name == "mutual_information")]
    if Batch.of(measure, [encode(labels) for labels in many(4, 2)], options)
]


def test_the_usual_measures_are_batched():
    names = {measure.name for measure, _ in BATCHED}
    assert names >= {"adjusted_rand", "fowlkes_mallows", "normalized_mutual_information", "mirkin"}
    assert "adjusted_mutual_information" in names


@pytest.mark.parametrize(("measure", "options"), BATCHED, ids=str)
def test_a_batch_gives_what_single_calls_give(measure, options):
    members = many(9, 3)
    result = exact.pairwise(members, measure, undefined=None, **options)
    doubles = result.to_numpy()
    for i in 0, 10, 11:
        expected = [measure(members[i], b, undefined=None, **options) for b in members]
        assert [(type(v), v) for v in result[i]] == [(type(v), v) for v in expected]
        np.testing.assert_array_equal(doubles[i], np.array(expected, float))
        column = [measure(a, members[i], undefined=None, **options) for a in members]
        np.testing.assert_array_equal(doubles[:, i], np.array(column, float))


@pytest.mark.parametrize(("n", "blocks"), [(1, 1), (60, 400), (2000, 3), (900, 500), (9000, 12)])
@pytest.mark.parametrize("name", ["ari", "sokal_sneath", "vi"])
def test_batches_of_other_sizes(n, blocks, name):
    members = many(n, blocks)
    result = exact.pairwise(members, name, undefined=None)
    few = exact.pairwise(members[::4], name, undefined=None)
    np.testing.assert_array_equal(result.to_numpy()[::4, ::4], few.to_numpy())
    assert result[8][::4] == few[2]


@pytest.mark.parametrize(("n", "blocks"), [(8192, 2), (30, 8), (100, 9), (100, 100)])
def test_a_batch_of_several_steps(n, blocks):
    members = np.random.default_rng(0).integers(0, blocks, (70, n))
    doubles = exact.pairwise(members, "wallace").to_numpy()
    for i, j in product([0, 31, 32, 53, 69], repeat=2):
        assert doubles[i, j] == float(exact.wallace(members[i], members[j]))


@pytest.mark.parametrize("n", [300, 2**16 - 1])
def test_a_batch_of_ami_rounds_as_single_calls_do(n):
    random = np.random.default_rng(n)
    labels = random.integers(0, 10, n)
    members = [
        np.where(random.random(n) < k / 11, random.permutation(labels), labels) for k in range(12)
    ]
    assert Batch.of(exact.adjusted_mutual_information, list(map(encode, members)), {})
    doubles = exact.pairwise(members, "ami").to_numpy()
    expected = [float(exact.adjusted_mutual_information(members[0], b)) for b in members]
    assert doubles[0].tolist() == expected


def test_a_batch_raises_at_once_and_pickles():
    with pytest.raises(exact.UndefinedError, match="11 and 0"):
        exact.pairwise(many(9, 3), "wallace")
    result = exact.pairwise(many(9, 3), "ari")
    assert pickle.loads(pickle.dumps(result)) == result
