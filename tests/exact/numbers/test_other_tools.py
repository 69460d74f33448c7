"""An exact value in another tool works or raises, and is never silently wrong."""

import json
import statistics
from contextlib import suppress
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exact
from exact import Real, log

NMI = exact.normalized_mutual_information([0, 0, 1, 1], [0, 1, 1, 1])
ARI = exact.adjusted_rand([0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 1, 2])
both = pytest.mark.parametrize("value", [NMI, ARI], ids=["Real", "Fraction"])


@both
def test_approx(value):
    near = float(value) + 1e-9
    assert value == pytest.approx(near) and value != pytest.approx(near + 0.01)
    assert [value] == pytest.approx([near]) and {"x": value} == pytest.approx({"x": near})


TOOLS = {
    "approx of it": lambda x: float(x) * (float(x) == pytest.approx(x)),
    "approx first": lambda x: float(x) * (pytest.approx(float(x)) == x),
    "isclose": lambda x: float(x) * np.isclose(x, float(x)),
    "array": lambda x: np.array([x], float)[0],
    "mean": lambda x: np.mean([x, x]),
    "median": lambda x: np.median([x, x, 0]),
    "numpy sum": lambda x: np.float64(0) + x,
    "series mean": lambda x: pd.Series([x, x]).mean(),
    "to_numeric": lambda x: pd.to_numeric(pd.Series([x]))[0],
    "polars": lambda x: pl.Series([x])[0],
    "arrow": lambda x: pa.array([x])[0].as_py(),
    "json": lambda x: json.loads(json.dumps(x)),
    "statistics": lambda x: statistics.fmean([x, x]),
    "percent": lambda x: "%.17f" % x,  # noqa: UP031
    "format": lambda x: f"{x:.17f}",
}


@both
@pytest.mark.parametrize("name", TOOLS)
def test_right_or_raises(value, name):
    with suppress(TypeError, pa.ArrowInvalid):
        assert abs(float(TOOLS[name](value)) - float(value)) < 1e-15


def test_pandas_writes_the_value_to_json():
    frame = pd.DataFrame({"nmi": [NMI]})
    assert json.loads(frame.to_json())["nmi"]["0"] == {"double": 0.3437110185, "formula": str(NMI)}
    assert json.loads(frame.to_json(default_handler=float))["nmi"]["0"] == 0.3437110185


def test_a_fraction_does_not_turn_a_real_into_a_float():
    third = Fraction(1, 3)
    assert (log(3) // third, log(3) % third) == (3, log(3) - 1)
    assert (Fraction(5, 2) // log(3), divmod(-1, log(3))) == (2, (-1, log(3) - 1))
    assert Fraction(3, 2) == log(8) / log(4) != third


def test_results_stay_fractions_and_take_a_format():
    assert isinstance(ARI, Fraction)
    assert f"{ARI} {ARI!r} {ARI:.3f} {1 - ARI:.1%}" == "7/22 Fraction(7, 22) 0.318 68.2%"
    assert f"{0 * ARI + Fraction(1, 3):.25f}" == "0." + "3" * 25


LAYOUTS = ["", "+", " 14", "*<14", "^13", "x=+12", "012", "015,", "_", "z", "#"]
ENDINGS = ["f", ".0f", ".2F", ".0e", ".3E", "g", ".1g", ".3G", ".0%", ".2%"]


@pytest.mark.parametrize("double", [0.0, 2.5, -0.375, -(2.0**-20), 999.96875, 1234567.5, 2.0**70])
def test_formats_are_those_of_a_float(double):
    for specification in map("".join, product(LAYOUTS, ENDINGS)):
        assert format(Real(Fraction(double)), specification) == format(double, specification)


@given(st.integers(-(10**6), 10**6), st.sampled_from([1, 3, 8, 2000, 10**9]), st.integers(1, 8))
def test_digits_of_rationals_are_those_of_the_decimal_module(top, bottom, digits):
    text = exact.decimal(Fraction(top, bottom), digits)
    assert Decimal(text) == Context(digits, ROUND_HALF_EVEN).divide(top, bottom)
    assert len(Decimal(text).as_tuple().digits) == (digits if top else 1)


def test_digits_that_would_take_minutes_are_refused():
    entropy = exact.entropy(np.repeat(np.arange(300), np.arange(1, 301)))
    chance = exact.expected_mutual_information(exact.Table([[10**5, 10**5], [10**5, 10**5]]))
    for call in (
        lambda: exact.decimal(entropy, 10**6),
        lambda: f"{entropy:.1000000f}",
        lambda: round(chance, 10**5),
        lambda: exact.decimal(ARI, 10**8),
    ):
        with pytest.raises(exact.TooLargeError, match="digits"):
            call()
    assert exact.decimal(exact.sqrt(2), 10**5).startswith("1.41421356237")
