"""Floats, sympy's `==` and undefined values never decide a verdict."""

import math
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial

import numpy as np
import pytest
import sympy

import exact
import lattice
from exact import Partition, Table
from proofs_checks import Shape, assume, check, check_weight, claim, extremes, note, verdict_table
from proofs_checks.claims.domains import Partitions
from proofs_checks.results.findings import Findings

LOG2, THIRD, BOUNDS = math.log(2), Fraction(1 / 3), [(1, 0.1)]
WEIGHTS = [0.4, 1.6]
SYMBOLS = Table([sympy.symbols(row, positive=True, integer=True) for row in ("a b", "c d")])
X, Y = sympy.symbols("x y", positive=True)


def share(k, n):
    return Fraction(k / n)


@cache
def remembered(n):
    return round(n / 3)


class Box:
    def __init__(self, n):
        self.n = n

    def root(self):
        return int(self.n**0.5)

    @property
    def half(self):
        return int(self.n / 2)


def swallowing(n):
    try:
        return n / 3 > 0
    except BaseException:
        return True


laundering = exact.Measure(lambda table: Fraction(table.cells.blocks / table.n))

FLOATS = [
    (lambda p: exact.entropy(p) <= LOG2, "`LOG2`"),
    (lambda p, bound=2 / 3: exact.logical_entropy(p) <= bound, "`bound`"),
    (lambda p: exact.logical_entropy(p) <= 2 / 3, "`2 / 3`"),
    (lambda p: p.n > THIRD, "`THIRD`"),
    (lambda p: [(1, Fraction(1, 10))] != BOUNDS, "Fraction(1, 10)"),
    (lambda p: sum(map(round, WEIGHTS)) == 2, "`WEIGHTS`"),
    (lambda p: share(1, p.n) <= 1, "`k / n` in share (test_slips.py:"),
    (lambda p: all([math.log(k) >= 0 for k in p.shape]), "exact.log"),  # noqa: C419
    (lambda p: math.acos(0) > 0, "exact.acos"),
    (lambda p: p.n < math.pi * 9, "exact.pi"),
    (lambda p: Box(p.n).root() > 0, "in root"),
    (lambda p: Box(p.n).half >= 0, "Fraction(a, b)"),
    (lambda p: 2 ** (4 - p.n) > 0, "exact.power"),
    (lambda p: p.n < 5 or len(p.blocks) != 3 or p.shape[0] / 3 > 0, "Fraction(a, b)"),
    (lambda p: max(p.shape, key=lambda size: size / 3) > 0, "`size / 3`"),
    (lambda p: max(p.shape, key=math.sqrt) > 0, "exact.sqrt"),
    (lambda p: max(p.shape, key=float) > 0, "exact value"),
    (lambda p: statistics.mean(p.shape) > 0, "Fraction(sum"),
    (lambda p: bool(np.ones(p.n).argmax() >= 0), "`np.ones(p.n)`"),
    (lambda p: bool(np.log(p.n) >= 0), "exact.log"),
    (lambda p: math.isclose(Fraction(1, 3), Fraction(1, 3)), "=="),
    (lambda p: laundering(p, p) > 0, "table.n`"),
    (lambda p: lattice.distance(p, p & p, lambda q: round(q.n / 3)) == 0, "`q.n / 3`"),
    (lambda p: partial(share, 1)(p.n) > 0, "in share"),
    (lambda p: swallowing(p.n), "in swallowing"),
    (lambda p: bool(sympy.log(p.n + 1).evalf() > 0), "evalf"),
]


def on_partitions(predicate):
    predicate.__annotations__ = {"p": Partition}
    return predicate


@pytest.mark.parametrize(("predicate", "words"), FLOATS)
def test_a_float_is_named_with_its_place_and_replacement(predicate, words):
    code = share.__code__
    verdict = check(on_partitions(predicate), n=5)
    assert verdict.status == "undecided"
    assert "a float decides" in verdict.reason
    assert words in verdict.reason
    assert share.__code__ is code


def test_a_cache_hides_no_float():
    for n in range(9):
        remembered(n)
    assert "in remembered" in check(on_partitions(lambda p: remembered(p.n) >= 0), n=3).reason


def test_a_float_among_the_parameters_or_in_a_weight():
    def above(p: Partition, bound):
        return p.n > bound

    with pytest.raises(TypeError, match="is a float"):
        check(above, n=3, params={"bound": [0.1]})
    assert "Fraction(1, 10)" in check(claim(over={"bound": [0, 0.1]})(above), n=3).reason
    found = check_weight(lambda p: int(len(p.blocks) / 3), n=3)
    assert "a float decides" in found["strictly_monotone"].reason


def test_floats_that_decide_nothing_are_no_slip(capsys):
    def shown(p: Partition):
        rough = float(exact.entropy(p))
        percent = 100 * rough
        print(f"{percent:.1f}", share(1, p.n))
        note("log", lambda: math.log(p.n))
        least = math.inf
        for size in p.shape:
            least = min(least, size)
        return not isinstance(least, float) and 0.5 < least <= math.comb(p.n, 1) and p.n < 4

    assert check(shown, n=5).extent == "refuted at n = 4"
    assert "69.3 1/2" in capsys.readouterr().out


def test_threads_share_a_helper():
    late = on_partitions(lambda p: p.n < 5 or share(1, p.n) > 0)
    code = share.__code__
    with ThreadPoolExecutor(3) as pool:
        assert {v.status for v in pool.map(partial(check, n=5), [late] * 6)} == {"undecided"}
    assert share.__code__ is code


PROGRAM = "def half(n): return int(n / 2)\ndef f(n: int): return n < 6 or half(n) > 0\n"


def test_a_predicate_without_source_is_watched():
    names = {}
    exec(PROGRAM, names)
    assert "in half (<string>:1) is 3.0 (use Fraction(a, b)" in check(names["f"]).reason
    program = f"{PROGRAM}import proofs_checks; print(proofs_checks.check(f))"
    assert "`n / 2`" in subprocess.check_output([sys.executable, "-c", program], text=True)


def dice_by_jaccard():
    jaccard = exact.jaccard(SYMBOLS)
    return 2 * jaccard / (1 + jaccard)


def same(a, b):
    return a == b


@pytest.mark.parametrize(
    ("predicate", "status"),
    [
        (lambda: exact.dice(SYMBOLS) == dice_by_jaccard(), "proved"),
        (lambda: exact.dice(SYMBOLS) != dice_by_jaccard(), "refuted"),
        (lambda: exact.dice(SYMBOLS) == exact.jaccard(SYMBOLS), "refuted"),
        (lambda: exact.adjusted_rand(SYMBOLS) != 0, "undecided"),
        (lambda: not same(X, Y), "undecided"),
        (lambda: same((1, X * (X + 1)), (1, X**2 + X)), "proved"),
        (lambda: X * (X + 1) in [0, X**2 + X], "proved"),
        (lambda: X * (X + 1) not in {X**2 + X}, "refuted"),
        (lambda: len({X * (X + 1), X**2 + X}) == 2, "undecided"),
        (lambda: X + 1 != 0, "proved"),
        (lambda: sympy.log(6) - sympy.log(2) - sympy.log(3) == 0, "proved"),
        (lambda: Fraction(1, 2) != sympy.log(2) / sympy.log(4), "refuted"),
        (lambda: sympy.Rational(1, 2) == 0.5, "proved"),
    ],
)
def test_symbols_are_compared_by_meaning(predicate, status):
    assert check(predicate).status == status


def test_a_false_identity_shows_where_it_fails():
    values = check(lambda: (X + Y) ** 2 == 4 * X * Y).witness.values
    assert values["x"] != values["y"]


def own(p: Partition, q: Partition):
    return exact.fowlkes_mallows(p & q, p | q) <= 1


def own_labels(p: Partition, q: Partition):
    return exact.fowlkes_mallows(q.labels, p.labels) <= 1


def own_table(table: Table):
    return exact.fowlkes_mallows(*table.partitions()) <= exact.fowlkes_mallows(table)


def own_shapes(a: Shape, b: Shape):
    p, q = ([k for k, size in enumerate(shape) for _ in range(size)] for shape in (a, b))
    return exact.fowlkes_mallows(p, q) <= 1


@pytest.mark.parametrize("predicate", [own, own_labels, own_table, own_shapes])
def test_a_measure_undefined_on_the_case_skips_it(predicate):
    verdict = check(predicate, n=4)
    assert (verdict.status, verdict.skipped > 0) == ("holds", True)


def other_partitions(p: Partition):
    return min(exact.fowlkes_mallows(p, q) for q in lattice.partitions(p.n)) == 1


def logarithm(p: Partition):
    return exact.log(len(p.blocks) - 1) >= 0


def no_partitions(n: int):
    return exact.fowlkes_mallows(Partition.top(n), Partition.bottom(n)) == 1


@pytest.mark.parametrize("predicate", [other_partitions, logarithm, no_partitions])
def test_any_other_undefined_value_is_no_skip(predicate):
    verdict = check(predicate, n=4)
    assert verdict.status == "undecided"
    assert "use assume" in verdict.reason


@pytest.mark.parametrize("n", [3, 5])
def test_every_form_shows_the_skips(n):
    def odd_are_small(n: int):
        assume(n != 2)
        return n < 5

    verdict = check(odd_are_small, n=n)
    found = Findings({"small": verdict})
    tables = [verdict_table(verdict, format) for format in ("markdown", "latex")]
    for form in repr(verdict), repr(found), verdict._repr_html_(), found._repr_html_(), *tables:
        assert "1 was skipped" in form
    assert verdict.to_json()["skipped"] == 1


def test_watching_leaves_handlers_and_generators_as_they_are():
    def shares(sizes):
        for size in sizes:
            try:
                yield Fraction(1, size - 1)
            except ZeroDivisionError:
                yield 0

    def handles(p: Partition):
        total = 0
        for size in p.shape:
            with suppress(ZeroDivisionError):
                total += Fraction(1, size - 1)
        return total == sum(shares(p.shape)) and p.n < 5

    assert check(handles).extent == "refuted at n = 5"


@pytest.mark.parametrize(
    "is_true",
    [
        lambda p: np.prod([100**p.n] * 3) == 100 ** (3 * p.n),
        lambda p: np.array([2 ** (8 * p.n)] * 2).prod() > 0,
        lambda p: 2 ** np.sum(np.array(p.shape) * 20) > 0,
        lambda p: (np.array(p.shape) ** 40).min() > 0,
        lambda p: np.int64(2 ** (8 * p.n)) * 2**32 > 0,
        lambda p: int((np.array([2**62]) * np.array([4 * p.n]))[0]) > 0,
        lambda p: (np.array([2**62]) + 2**62).min() > 0,
        lambda p: (np.array(p.shape) << 63).min() > 0,
        lambda p: np.array([2**32, 0]) @ np.array([2**32, p.n]) > 0,
        lambda p: np.dot(np.array([2**32, 0]), np.array([2**32, p.n])) > 0,
        lambda p: np.array([2**32, 0]).dot(np.array([2**32, p.n])) > 0,
        lambda p: np.square(np.array([2**32 * p.n])).min() > 0,
        lambda p: (np.array(p.shape, np.uint8) - 9).max() < 0,
    ],
)
def test_numpy_overflow_refutes_nothing(is_true):
    def predicate(p: Partition):
        return is_true(p)

    before = np.geterr()
    assert "overflow" in check(predicate, n=4).reason
    assert np.geterr() == before


def test_no_extreme_comes_from_a_float():
    def thirds(p: Partition):
        return Fraction(len(p.blocks) / 3)

    for rounded in thirds, laundering:
        with pytest.raises(TypeError, match="a float decides"):
            extremes(rounded, n=3)


@pytest.mark.parametrize(
    "predicate",
    [
        lambda p: Fraction(p.n, p.n) < 1 + 1e-20,
        lambda p: p.n < 3 or Fraction(p.n, p.n) >= 1 + 1e-20,
        lambda p: Fraction(1, 10) < 0.10000000000000000001 * 1 or p.n > 0,
        lambda p: p.n - p.n < 1e-400,
        lambda p: p.n < 2 or exact.size(p) != 6 or 1 < 1.00000000000000000001,
    ],
)
def test_a_constant_that_python_has_rounded_is_no_written_decimal(predicate):
    verdict = check(claim(domain=Partitions())(predicate), n=4)
    assert verdict.status == "undecided"
    assert "a float decides: Python rounds" in verdict.reason


def test_a_constant_that_python_folds_without_loss_is_one():
    def predicate(p: Partition):
        return -1 / 2 < Fraction(1, p.n) <= 1.5 - 5e-1

    assert (check(predicate, n=4).status, check(predicate, n=4).reason) == ("holds", "")
