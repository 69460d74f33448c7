from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import exact
from exact import Partition
from lattice import co_association, consensus, consensus_detour

ROWS = [[0, 0, 1, 1], [0, 0, 0, 1], [5, 5, 7, 7]]


@pytest.mark.parametrize(
    "members",
    [
        ROWS,
        np.array(ROWS),
        [Partition.from_labels(ROWS[0]), list("aaab"), np.array(ROWS[2], np.uint8)],
        dict(zip("xyz", ROWS, strict=True)),
    ],
)
def test_members_by_position(members):
    result = consensus(members)
    assert (result.partition, result.cost, result.ids) == (Partition.parse("12|34"), 3, None)
    assert (result.blocks, result.members, result.items) == ([{0, 1}, {2, 3}], 3, 4)


def test_members_by_item_keep_their_ids():
    result = consensus(
        [{"a": 0, "b": 0, "c": 1}, {"c": 0, "b": 0, "a": 1}, [{"c"}, {"b", "a"}]], "mirkin"
    )
    assert (result.ids, result.blocks, result.cost) == (("a", "b", "c"), [{"a", "b"}, {"c"}], 4)


def test_a_data_frame_gives_its_columns_and_its_index():
    frame = pd.DataFrame(dict(zip("xyz", ROWS, strict=True)) | {"cell_id": list("pqrs")})
    with pytest.raises(ValueError, match=r"set_index\('cell_id'\)"):
        consensus(frame)
    assert consensus(frame.set_index("cell_id")).blocks == [{"p", "q"}, {"r", "s"}]


def test_series_with_different_indexes_are_refused_behind_a_list():
    with pytest.raises(ValueError, match="index"):
        consensus([[0, 1], pd.Series([0, 1]), pd.Series([0, 1], index=[1, 0])])


def test_noise_is_no_cluster():
    assert consensus([[0, 0, -1, -1]] * 3, noise=-1).labels == (0, 0, 1, 2)


def test_weights_are_exact():
    result = consensus(ROWS, weights=[Decimal("0.1"), Fraction(1, 3), np.int64(0)])
    assert (result.labels, result.cost) == ((0, 0, 0, 1), Fraction(3, 10))


def test_a_users_measure_is_judged_by_its_values():
    disagreement = exact.Measure(lambda table: 1 - exact.rand(table))
    assert consensus(ROWS, disagreement).cost == Fraction(1, 2)


@pytest.mark.parametrize(
    ("members", "options", "error", "message"),
    [
        ([], {}, ValueError, "at least one member"),
        (Partition.top(3), {}, TypeError, "list of partitions"),
        ([[0, 1], [0, 1, 2]], {}, ValueError, "unequal lengths"),
        ([[0, 1], {1: 0, 2: 1}], {}, TypeError, "by position"),
        ([[0, None]], {}, ValueError, "missing label"),
        (ROWS, {"weights": [1, 2]}, ValueError, "2 weights for 3 members"),
        (ROWS, {"weights": [1, -1, 1]}, ValueError, "negative"),
        (ROWS, {"weights": [0, 0, 0]}, ValueError, "positive"),
        (ROWS, {"weights": [0.1, 1, 1]}, TypeError, "exact"),
        (ROWS, {"distance": "haming"}, ValueError, "did you mean 'hamming'"),
        (ROWS, {"distance": exact.adjusted_rand}, ValueError, "is a similarity"),
        (ROWS, {"distance": lambda p, q: exact.rand(p, q)}, ValueError, "for a similarity"),
        (ROWS, {"distance": lambda p, q: -exact.hamming(p, q)}, ValueError, "negative"),
        (ROWS, {"distance": lambda p, q: 0.0}, TypeError, "float"),
        (ROWS, {"distance": 3}, TypeError, "a distance is"),
        ([[0, None]], {}, ValueError, "pass partial=True"),
        ([{"a": 0}, {"a": 0, "b": 1}], {}, ValueError, "pass partial=True"),
        (
            [[0, None], [1, None]],
            {"partial": True},
            ValueError,
            "no label in any member with weight: 1",
        ),
        ([[0, 1], [None, None]], {"partial": True}, ValueError, "labels no item"),
        ([[0, 1], [-1, -1]], {"ignore": -1}, ValueError, "labels no item"),
        ([[0, 1], [0, 1, None]], {"partial": True}, ValueError, "unequal lengths"),
        ([[0, 1], [0, -1]], {"ignore": -1, "weights": [0, 1]}, ValueError, "no label in any"),
        (ROWS, {"ignore": "none"}, TypeError, "can match no label"),
        (ROWS, {"max_blocks": 0}, ValueError, "at least 1"),
        (ROWS, {"max_blocks": 2.5}, TypeError, "whole number"),
        (ROWS, {"time_limit": -1}, ValueError, "time limit"),
        (ROWS, {"time_limit": float("nan")}, ValueError, "time limit"),
    ],
)
def test_bad_input(members, options, error, message):
    with pytest.raises(error, match=message):
        consensus(members, **options)


def test_the_detour_is_zero_between_two_members_and_needs_two():
    p, q = Partition.parse("123|4"), Partition.parse("12|34")
    assert consensus_detour(p & q, [p, q]) == consensus_detour(p | q, [p, q], "rank_distance") == 0
    assert consensus_detour(p | q, [p, q]) == 4
    with pytest.raises(ValueError, match="two members"):
        consensus_detour(p, [q])


@pytest.mark.parametrize("form", [dict, pd.Series])
def test_named_weights_are_matched_by_name(form):
    frame = pd.DataFrame(dict(zip("xyz", ROWS, strict=True)))
    result = consensus(frame, weights=form({"y": 5, "x": 1, "z": 1}))
    assert (str(result.partition), result.cost) == ("123|4", 6)
    with pytest.raises(ValueError, match="the members are"):
        consensus(frame, weights=form({"y": 5, "x": 1, "w": 1}))


def test_a_set_gives_weights_no_order():
    with pytest.raises(TypeError, match="in order"):
        consensus(ROWS, weights={5, 1, 2})
    with pytest.raises(TypeError, match="no order"):
        consensus(set(map(tuple, ROWS)), weights=[5, 1, 2])


def test_one_duplicated_row_does_not_make_ids_a_member():
    frame = pd.DataFrame({"cell_id": [0, *range(19)], "cluster_id": [0, 1] * 10})
    with pytest.raises(ValueError, match="'cell_id' seldom repeats"):
        consensus(frame)
    assert consensus(frame[["cluster_id"]]).cost == 0


GAPS = [[0, 0, 1, None], [None, 0, 0, 1], [0, 0, None, 1], [1, 1, 0, 0]]
MARKED = np.array([[-1 if label is None else label for label in row] for row in GAPS])
BY_ITEM = [{i: label for i, label in enumerate(row) if label is not None} for row in GAPS]


@pytest.mark.parametrize(
    ("members", "options"),
    [
        (GAPS, {"partial": True}),
        (np.array(GAPS, float), {"partial": True}),
        (np.ma.masked_less(MARKED, 0), {"partial": True}),
        *(
            (pd.DataFrame(GAPS).T.astype(kind), {"partial": True})
            for kind in ("Int64", "category", "string")
        ),
        (BY_ITEM, {"partial": True}),
        ([dict(enumerate(row)) for row in GAPS], {"partial": True}),
        ([[{0, 1}, {2}], [{1, 2}, {3}], [{0, 1}, {3}], [{0, 1}, {2, 3}]], {"partial": True}),
        (MARKED, {"ignore": -1}),
        (MARKED, {"ignore": [-1, -2], "noise": 7}),
    ],
)
def test_unlabelled_items_in_every_form(members, options):
    result = consensus(members, **options)
    assert (result.labels, result.cost, result.optimal) == ((0, 0, 1, 2), 2, True)
    assert np.asarray(co_association(members, **options))[1].tolist() == [1, 1, Fraction(1, 3), 0]


def test_co_association_by_definition():
    members = [[0, 0, 0, None, 1], [None, 0, 0, 1, 1], [0, 1, 1, None, 0]]
    for weights in [1, Fraction(1, 2), 3], [10**30, 1, 7]:
        matrix = co_association(members, weights=weights, partial=True)
        floats = co_association(members, weights=weights, partial=True, floats=True)
        for (i, j), share in np.ndenumerate(matrix):
            votes = [
                (w, m[i] == m[j])
                for m, w in zip(members, weights, strict=True)
                if None not in (m[i], m[j])
            ]
            if not votes:
                assert share is None and np.isnan(floats[i, j])
                continue
            assert share == Fraction(sum(w * joins for w, joins in votes), sum(w for w, _ in votes))
            assert floats[i, j] == float(share)


def test_co_association_keeps_a_frames_ids_and_counts_past_a_byte():
    frame = pd.DataFrame({k: [0, 0, k % 3] for k in range(600)}, index=list("pqr"))
    matrix = co_association(frame)
    assert (matrix.loc["p", "q"], matrix.loc["r", "q"]) == (1, Fraction(1, 3))


def test_firmness_by_definition():
    members, weights = [[0, 0, 0, None, 1, 5], [None, 0, 0, 1, 1, 5], [0, 1, 1, 0, 0, 5]], [2, 3, 4]
    result = consensus(members, weights=weights, partial=True)
    for i, firmness in enumerate(result.firmness):
        both = either = 0
        for member, weight in zip(members, weights, strict=True):
            for j in range(6):
                if j != i and None not in (member[i], member[j]):
                    joined = member[i] == member[j], result.labels[i] == result.labels[j]
                    both, either = both + weight * all(joined), either + weight * any(joined)
        assert firmness == (Fraction(both, either) if either else 1)
    assert result.firmness[5] == 1 > result.firmness[0]
