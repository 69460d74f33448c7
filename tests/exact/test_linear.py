from fractions import Fraction
from operator import mul
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact.numbers.linear import feasible_point

TINY = Fraction(1, 10**40)
entries = st.one_of(st.integers(-2, 2), st.sampled_from([1 + TINY, -TINY, 10**400]))


@given(st.data(), st.integers(1, 5), st.integers(1, 7))
def test_every_answer_carries_its_proof(data, height, width):
    matrix = [[data.draw(entries) for _ in range(width)] for _ in range(height)]
    rhs = [data.draw(entries) for _ in range(height)]
    # Systems this small would never be put to HiGHS.
    with patch("exact.numbers.linear._FEW_ENTRIES", data.draw(st.sampled_from([0, 100]))):
        answer = feasible_point(matrix, rhs)
    if answer.point is not None:
        assert min(answer.point) >= 0
        assert [sum(map(mul, row, answer.point)) for row in matrix] == rhs
    else:
        assert sum(map(mul, answer.farkas, rhs)) > 0
        assert all(sum(map(mul, answer.farkas, col)) <= 0 for col in zip(*matrix, strict=True))


@pytest.mark.parametrize(("shift", "feasible"), [(-TINY, True), (0, True), (TINY, False)])
def test_a_difference_too_small_for_floats_decides(shift, feasible):
    answer = feasible_point([[1] * 200, [1, 0] * 100], [1, 1 + shift])
    assert (answer.point is not None) == feasible
