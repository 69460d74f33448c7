"""Every route from labels to the table, against a plain Counter."""

import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exact
from exact import Partition, Table

INTEGER_TYPES = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i4"]


def assert_counted(a, b, plain_a=None, plain_b=None):
    x = plain_a or (a.tolist() if hasattr(a, "tolist") else a)
    y = plain_b or (b.tolist() if hasattr(b, "tolist") else b)
    table = Table.from_labels(a, b)
    rows, columns = table.row_labels, table.column_labels
    cells = Counter(zip(x, y, strict=True))
    assert {(rows[i], columns[j]): count for i, j, count in table.entries()} == cells
    assert list(table.entries()) == sorted(table.entries())
    assert dict(zip(rows, table.row_sums, strict=True)) == Counter(x)
    assert dict(zip(columns, table.column_sums, strict=True)) == Counter(y)
    plain = Table.from_cells({(i, j): count for i, j, count in table.entries()})
    for name in "n", "pairs", "rows", "columns", "cells", "join", "cell_kinds":
        assert getattr(table, name) == getattr(plain, name)
    assert table.transpose() == plain.transpose() == Table.from_labels(b, a)
    return table


@st.composite
def integer_arrays(draw, n):
    dtype = np.dtype(draw(st.sampled_from(INTEGER_TYPES)))
    least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
    low = draw(st.sampled_from([least, 0, 1, max(least, -1), most - 5]))
    high = min(most, low + draw(st.sampled_from([0, 3, 70, 3000, 2**70])))
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    pool = rng.integers(low, high, draw(st.sampled_from([2, 900])), dtype.name, endpoint=True)
    return rng.choice(pool, 2 * n).astype(dtype)[::2]


@given(st.sampled_from([1, 9, 2500]).flatmap(lambda n: st.tuples(*[integer_arrays(n)] * 2)))
def test_integers_of_any_type_and_range(arrays):
    table = assert_counted(*arrays)
    assert list(table.row_labels) == sorted(set(arrays[0].tolist()))
    assert assert_counted(*(array.tolist() for array in arrays)) == table
    assert Partition.from_labels(arrays[0]) == Partition.from_keys(arrays[0].tolist())


@pytest.mark.parametrize("stray", [0, -1, 7, 2**40])
def test_a_label_that_the_sample_misses(stray):
    a = np.arange(270_000) % 7
    b = a // 2 + 1
    a[1001] = stray
    assert_counted(a, b)


@pytest.mark.parametrize("low", [-3, 250, 2**63 - 20, -(2**63)])
@pytest.mark.parametrize("blocks", [15, 16])
def test_long_vectors_of_few_labels(low, blocks):
    a, b = np.random.default_rng(1).integers(0, blocks, (2, 270_001))
    expected = np.bincount(a * blocks + b).reshape(blocks, blocks)
    assert Table.from_labels(a + low, (b - 7).astype("i1")) == Table(expected)


@pytest.mark.parametrize(("blocks", "stray"), [(5, 0), (40, 0), (40, -7)])
@pytest.mark.parametrize("dtype", ["i2", "i4", "i8"])
def test_threads_count_each_chunk_once(monkeypatch, blocks, stray, dtype):
    monkeypatch.setattr("exact.table.counting._ITEMS_PER_THREAD", 1000)
    monkeypatch.setattr("exact.table.counting._cores", lambda: 3)
    a, b = np.random.default_rng(2).integers(0, blocks, (2, 700_001))
    b[400_001] = stray
    expected = np.bincount(a * 47 + b + 7, minlength=47 * blocks).reshape(blocks, 47)
    table = Table.from_labels((a - 1).astype(dtype), b.astype(dtype))
    assert table == Table(expected[:, expected.any(0)])


MIXED = [0, 1, True, 1.0, "1", b"1", 2**53, 2**53 + 1, 2.0**53, 0.5, -1, 300, 2**70, (1, 2), ""]


@given(st.lists(st.tuples(*[st.sampled_from(MIXED)] * 2), min_size=1, max_size=8))
def test_labels_are_equal_when_python_says_so(pairs):
    # A tuple that never repeats could be a block.
    assert_counted(*map(list, zip(*pairs * 2, strict=True)))


FORMS = {
    "float": lambda v: v / 4,
    "signed zeros": lambda v: np.where(v % 2, 0.0, -0.0).astype("f4"),
    "bool": lambda v: v % 2 == 0,
    "unicode": lambda v: np.char.add("é", v.astype("U4")),
    "bytes": lambda v: v.astype("S5"),
    "objects": lambda v: v.astype(str).astype(object),
    "strings": lambda v: v.astype(str).tolist(),
    "masked": np.ma.array,
    "series": pd.Series,
    "nullable": lambda v: pd.Series(v + 2**60, dtype="Int64"),
    "string dtype": lambda v: pd.Series(v.astype(str), dtype="string"),
    "categorical": lambda v: pd.Series(pd.Categorical(v, categories=range(5000, -1, -1))),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("blocks", [3, 1500])
def test_every_form_of_vector(form, blocks):
    a, b = np.random.default_rng(0).integers(0, blocks, (2, 2200))
    table = assert_counted(form(a), form(b))
    assert list(table.row_labels) == sorted(table.row_labels)


@pytest.mark.parametrize(
    "labels",
    [
        [1, None],
        ["a", float("nan")],
        ["a", pd.NA],
        np.array([1, np.nan]),
        np.array(["2020", "NaT"], "M8[D]"),
        np.ma.array([1, 2], mask=[0, 1]),
        *(pd.Series([1, None], dtype=dtype) for dtype in ("Int64", "category", "boolean")),
        pd.Series(["a", None], dtype="string"),
    ],
)
def test_a_missing_label_is_refused(labels):
    with pytest.raises(ValueError, match=r"missing label .* position 1"):
        Table.from_labels(labels, [0, 0])


def test_series_must_share_their_index():
    with pytest.raises(ValueError, match="indexes"):
        exact.rand(pd.Series([1, 2]), pd.Series([1, 2], index=[1, 0]))


def test_items_match_by_name():
    table = Table.from_labels({"x": 1, "y": 1, "z": 2}, [{"z", "y"}, set(), {"x"}])
    assert table == Table([[1, 1], [1, 0]])


def test_noise_splits_labels_and_leaves_blocks_alone():
    assert Table.from_labels(Partition.parse("12|3"), [0, 0, 1], noise=0) == Table(
        [[0, 1, 1], [1, 0, 0]]
    )
    assert exact.rank_distance([{1, 2}, {3}], {1: 5, 2: 5, 3: 0}, noise=0) == 0


def test_a_table_outlives_edits_to_its_labels():
    a = np.array([0, 1, 1])
    table = Table.from_labels(a, a)
    a[:] = 7
    assert pickle.loads(pickle.dumps(table)) == table == Table([[1, 0], [0, 2]])
    assert table.row_labels == (0, 1)


@pytest.mark.parametrize(("n", "k"), [(17, 2), (40, 1), (100, 7), (3000, 30), (9000, 3)])
def test_a_table_that_is_counted_whole_has_the_values_of_one_that_is_typed_in(n, k):
    random = np.random.default_rng(n)
    a = random.integers(k, size=n) * 2 - 1
    independent = np.arange(n) % 2, np.arange(n) // 2 % 2
    for x, y in (a, random.integers(k + 1, size=n)), (a, a), (a, a // 4), independent:
        counted = Table.from_labels(x, y)
        typed = Table(Table.from_labels(x, y).counts)
        for name in "adjusted_rand", "normalized_mutual_information", "variation_of_information":
            found, expected = (exact.MEASURES[name](t, undefined=0) for t in (counted, typed))
            assert float(found) == float(expected)
            assert (found, str(found), hash(found)) == (expected, str(expected), hash(expected))
            assert pickle.loads(pickle.dumps(found)) == expected
        assert (counted.rows, counted.cells, counted) == (typed.rows, typed.cells, typed)
        assert counted.row_labels == tuple(sorted(set(x.tolist())))
