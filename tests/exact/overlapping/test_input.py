"""The forms that covers and hierarchies come in, and the ones that are refused."""

import pickle

import numpy as np
import pandas as pd
import pytest

from exact import Cover, Hierarchy, Partition, omega_index
from exact import overlapping_element_centric as similarity

SETS = [{1, 2}, {2, 3}]


def test_forms_of_one_cover_agree():
    forms = [
        [set(), {2, 3}, {1, 2}],
        iter(SETS),
        {3: "y", 2: {"x", "y"}, 1: ["x", "x"]},
        Cover([np.array([1, 2]), (2, 3)]),
        pickle.loads(pickle.dumps(Cover(SETS))),
    ]
    assert {similarity(form, [{1, 2, 3}]) for form in forms} == {similarity(SETS, [{1, 2, 3}])}
    assert similarity(Partition.parse("12|3"), iter("aab")) == 1


def test_repr_rebuilds():
    for cover in Cover(SETS), Cover(SETS, range(5)), Cover.from_memberships([[1], [], [1, 2]]):
        assert eval(repr(cover)) == cover


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: similarity(SETS, SETS, alpha=0.9), "Fraction"),
        (lambda: similarity(SETS, SETS, alpha=1), "below 1"),
        (lambda: similarity(SETS, SETS, steps=-1), "at least 0"),
        (lambda: similarity(SETS, [{1, 2}]), "different items.*such as 3"),
        (lambda: similarity(SETS, [0, 0, 1]), "by position"),
        (lambda: similarity([0, 1], [0, 0, 1]), "unequal lengths"),
        (lambda: similarity([[1, 2], [2, 3]], SETS), "Cover.from_memberships"),
        (lambda: similarity({1: (0, 1)}, {1: 0}), "one label or several"),
        (lambda: similarity({1: [None]}, {1: 0}), "missing label"),
        (lambda: similarity({1: pd.NA}, {1: 0}), "missing label"),
        (lambda: similarity([], []), "no items"),
        (lambda: similarity("ab", "ab"), "string"),
        (lambda: similarity(np.zeros((2, 4)), SETS), "from_linkage"),
        (lambda: similarity(pd.Series([0, 1]), pd.Series([0, 1], [1, 0])), "indexes"),
        (lambda: omega_index(Hierarchy([SETS]), SETS), "flat"),
        (lambda: Cover(SETS, [1, 2]), "3 is in a cluster"),
        (lambda: Cover(SETS, [1, 2, 3, 3]), "repeated"),
        (lambda: Cover({"x": [1]}), "from_memberships"),
        (lambda: Cover(["ab"]), "set or list"),
        (lambda: Hierarchy([]), "one level"),
        (lambda: Hierarchy([[0, 1, 1], [0, 0, 1]]), "nested"),
        (lambda: Hierarchy([pd.Series([0, 0]), pd.Series([0, 1], [1, 0])]), "indexes"),
        (lambda: Hierarchy([SETS], r=0.5), r"Fraction\('0.5'\)"),
        (lambda: Hierarchy([SETS], r=1, weights=[1]), "not both"),
        (lambda: Hierarchy([SETS], weights=[0]), "positive"),
        (lambda: Hierarchy([SETS], weights=[1, 2]), "2 weights for 1"),
        (lambda: Hierarchy.from_linkage([[1, 2, 0.5, 2]]), "not a scipy linkage"),
        (lambda: Hierarchy.from_linkage([[0, 3, 1, 2], [1, 2, 1, 2]]), "not a scipy linkage"),
        (lambda: Hierarchy.from_linkage(np.zeros((2000, 4))), "2,000 leaves"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
