"""Formulas drawn from a grammar, slips included: reading must agree with the plain call."""

import math
import random
from fractions import Fraction

import pytest

import exact
import lattice
from exact import Partition, UndefinedError
from exact.expression import Opaque
from exact.expression.nodes import FAIL, SKIP
from proofs_checks import assume, claim
from proofs_checks.claims import predicates
from proofs_checks.claims.evidence import Skipped

CASES = [
    {"p": Partition.from_shape(shape), "q": q}
    for n in range(1, 5)
    for shape in lattice.shapes(n)
    for q in lattice.partitions(n)
]
GRAMMAR = {
    "T": ["p", "q", "p", "q", "(T & T)", "(T | T)", "Partition.top(p.n)", "Partition.bottom(p.n)"],
    "X": [
        *("p.n", "2", "Fraction(-1, 2)", "len(T.blocks)", "exact.size(T)", "exact.entropy(T)"),
        *("exact.adjusted_rand(T, T)", "exact.wallace(T, T)", "exact.split_join(T, T)"),
        *("exact.homogeneity(T, T, undefined=0)", "exact.fowlkes_mallows(T, T)", "max(T.shape)"),
        *("math.comb(p.n, 2)", "sum(k * k for k in T.shape if k != 2)"),
        *("(X + X)", "(X - X)", "(X * X)", "(X / X)", "(X // X)", "(X % 3)", "X ** 2", "X ** -1"),
        *("min(X, X)", "max(X, X)", "abs(X)", "Fraction(X, X)", "exact.sqrt(X)", "exact.log(X)"),
        *("(X if C else X)", "twice(X)", "(lambda x: x - 1)(X)", "math.floor(X)", "int(X)"),
    ],
    "S": ["(1/3)", "float(X)", "math.sqrt(X)", "THIRD", "p.n ** Fraction(1, 2)", "(p.n / 2)"],
    "C": [
        *("X < X", "X <= X", "X == X", "X != X", "0 <= X < X", "X >= 0.5", "T <= T", "T < T"),
        *("T == T", "(C and C)", "(C or C)", "(not C)", "all([C, C])", "(assume(C) or C)"),
        *("X < S", "X in (X, 1)"),
    ],
}
NAMES = {"THIRD": 1 / 3, "twice": lambda x: 2 * x, "assume": assume, "Fraction": Fraction}
NAMES |= {"exact": exact, "math": math, "Partition": Partition}


def drawn(kind, draw, depth, slips):
    choices = GRAMMAR[kind]
    if depth <= 0:
        choices = [text for text in choices if not {kind, "C"} & set(text)]
    if kind == "S":
        slips.append(True)
    text = draw.choice(choices).replace("THIRD", "\0")
    parts = (drawn(c, draw, depth - 1, slips) if c in GRAMMAR else c for c in text)
    return "".join(parts).replace("\0", "THIRD")


def plain_outcome(predicate, case):
    try:
        return predicate(**case)
    except Skipped:
        return {SKIP}
    except UndefinedError:
        return {SKIP, FAIL}
    except ZeroDivisionError:
        return {FAIL}


@pytest.mark.parametrize("seed", range(4))
def test_reading_agrees_with_the_plain_call(seed, monkeypatch):
    # The engine's own comparison on small cases would hide the very faults that this looks for.
    monkeypatch.setattr(predicates, "_COMPARED_SIZES", ())
    draw, readable = random.Random(seed), 0
    for _ in range(100):
        slips, names = [], dict(NAMES)
        text = drawn("C", draw, 2, slips)
        exec(f"def f(p: Partition, q: Partition): return {text}", names)
        each = claim(names["f"]).reading
        if isinstance(each, Opaque):
            continue
        readable += 1
        assert not slips or "if" in text or " or " in text or " and " in text, text
        for case in CASES:
            value = predicates.values_on(case, case["p"].n)[each.args[0]]
            plain = plain_outcome(names["f"], case)
            assert value in plain if isinstance(plain, set) else value is plain, (text, case)
    assert readable > 50
