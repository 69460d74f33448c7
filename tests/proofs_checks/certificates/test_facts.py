"""What the checker takes as given, against enumeration with plain sets."""

import math
import random
from fractions import Fraction
from functools import reduce
from itertools import combinations, product
from pathlib import Path

import pytest

from exact.terms import MAXIMA, VARIABLES, WORDS, var
from proofs_checks.certificates.checker.facts import AXIOMS, FACTS, LEMMAS, arguments_of, instance
from proofs_checks.certificates.checker.knowledge import NEVER_NEGATIVE, POSITIVE
from proofs_checks.certificates.checker.language import fill, parse
from proofs_checks.certificates.checker.meaning import Case, Scope
from proofs_checks.certificates.checker.order import Order
from proofs_checks.certificates.checker.steps import axioms_behind
from proofs_checks.certificates.checker.witnesses import KNOWN_OF_A_WITNESS

TOLERANCE = 1e-7


class Blocks(frozenset):
    def __and__(self, other):
        return Blocks(a & b for a in self for b in other if a & b)

    def __or__(self, other):
        merged = []
        for block in (*self, *other):
            touched = [x for x in merged if x & block]
            merged = [x for x in merged if not x & block] + [block.union(*touched)]
        return Blocks(merged)


def partitions(n):
    found = [frozenset()]
    for item in range(n):
        found = [p - {b} | {b | {item}} for p in found for b in (frozenset(), *p)]
    return list(map(Blocks, found))


def value(expr, at):
    """The plain meaning of an expression, in Fractions where it is rational."""
    op, args, n = expr.op, expr.args, at["n"]
    if op in VARIABLES or expr in WORDS:
        return at[expr.text]
    if op == "const":
        return Fraction(args[0])
    if op in ("if", "and", "or"):
        if op == "if":
            return value(args[1 if value(args[0], at) else 2], at)
        return (all if op == "and" else any)(value(x, at) for x in args)
    if op == "marked":
        return Fraction(at["item"] in at["marked"])
    if op in MAXIMA:
        choices = choices_of_cells(op, value(args[0], at), value(args[1], at))
        return max(sum(value(args[2], at | sizes_of(*x)) for x in each) for each in choices)
    if op == "mean":
        s, t = (value(x, at) for x in args[:2])
        alike = [x for x in partitions(n) if MEANINGS["same_shape"](at, x, t)]
        return sum(value(args[2], at | {"fixed": s, "shuffled": x}) for x in alike) / len(alike)
    if op.startswith("over_"):
        terms = [value(x, at) for x in args[:-1]]
        if op == "over_items":
            return sum(value(args[-1], at | {"item": item}) for item in range(n))
        cells = [(a & b, a, b) for a in terms[0] for b in terms[-1]]
        taken = [x for x in cells if bool(x[0]) != (op == "over_empty")]
        return sum(value(args[-1], at | sizes_of(*x)) for x in taken)
    return MEANINGS[op](at, *(value(x, at) for x in args))


def sizes_of(cell, row, column):
    sizes = map(Fraction, map(len, (cell, row, column)))
    return dict(zip(("size", "row", "column"), sizes, strict=True), item=min(cell, default=None))


def choices_of_cells(op, s, t):
    """One cell in each row; or at most one in each row and in each column."""
    rows = [[(a & b, a, b) for b in t if a & b] + [None] * (op == "best_matching") for a in s]
    every = [list(filter(None, cells)) for cells in product(*rows)]
    return [x for x in every if op == "best_cells" or len({b for *_, b in x}) == len(x)]


def gap(x, y):
    return 0 if isinstance(x - y, float) and abs(x - y) < TOLERANCE else x - y


MEANINGS = {
    "add": lambda at, *terms: sum(terms),
    "mul": lambda at, x, y: x * y,
    "div": lambda at, x, y: x / y,
    "pow": lambda at, x, y: x**y,
    "meet": lambda at, *terms: reduce(Blocks.__and__, terms),
    "join": lambda at, *terms: reduce(Blocks.__or__, terms),
    "not": lambda at, x: not x,
    "lt": lambda at, x, y: gap(x, y) < 0,
    "le": lambda at, x, y: gap(x, y) <= 0,
    "eq": lambda at, x, y: gap(x, y) == 0,
    "ne": lambda at, x, y: gap(x, y) != 0,
    "ge": lambda at, x, y: gap(x, y) >= 0,
    "gt": lambda at, x, y: gap(x, y) > 0,
    "min": lambda at, x, y: min(x, y),
    "max": lambda at, x, y: max(x, y),
    "root": lambda at, x, k: x ** (1 / k),
    **{f: lambda at, x, f=f: getattr(math, f)(x) for f in ("log", "exp", "acos", "floor")},
    "whole": lambda at, x: x.denominator == 1,
    "refines": lambda at, s, t: s & t == s,
    "same": lambda at, s, t: s == t,
    "same_shape": lambda at, s, t: sorted(map(len, s)) == sorted(map(len, t)),
    "pairs": lambda at, s: Fraction(sum(math.comb(len(b), 2) for b in s)),
    "tuples": lambda at, k, s: Fraction(sum(math.comb(len(b), int(k)) for b in s)),
    "entropy": lambda at, s: sum(len(b) / at["n"] * math.log(at["n"] / len(b)) for b in s),
    "blocks": lambda at, s: Fraction(len(s)),
    "largest": lambda at, s: Fraction(max(map(len, s))),
    "smallest": lambda at, s: Fraction(min(map(len, s))),
    "overlap": lambda at, *sides: sum(map(min, *(sorted(map(len, x))[::-1] for x in sides))),
    "block": lambda at, s: Fraction(next(len(b) for b in s if at["item"] in b)),
    "weight": lambda at, f, s: f[0] * MEANINGS[f[1]](at, s),
    "rise": lambda at, f: f[0] * {"pairs": 1, "blocks": -1}[f[1]],
    "excess": lambda at, f: f[0],
}


def place(n):
    top, bottom = Blocks([frozenset(range(n))]), Blocks(frozenset([i]) for i in range(n))
    return {"n": n, "pi": math.pi, "True": True, "item": 0, "top": top, "bottom": bottom}


ON_MAXIMA = {
    name for name, fact in FACTS.items() if any(x in fact.conclusion for x in (*MAXIMA, "marked"))
}
BODIES = ["size", "size/(row + column)", "2*size - row", "column/size - 2"]


@pytest.mark.parametrize("fact", sorted(ON_MAXIMA))
def test_a_fact_on_maxima_holds_for_each_term_and_each_marked_block(fact):
    names, met = FACTS[fact].parameters.split(), 0
    numbers = {"x": ["1/2", "1/5"], "y": ["1/2", "1/9"]}
    numbers = numbers if fact == "fano" else {"x": BODIES, "y": ["2", "7/2"]}
    sides = [x for x in names if x in "stu"]
    cases = [(n, x) for n in (1, 2, 3) for x in product(partitions(n), repeat=len(sides))]
    cases += [(5, random.Random(k).choices(partitions(5), k=len(sides))) for k in range(40)]
    for texts in product(*(numbers.get(x, [x]) for x in names)):
        premise, conclusion = instance(fact, arguments_of(fact, texts))
        for n, values in cases:
            at = place(n) | dict(zip(sides, values, strict=True))
            for marked in (*at.get("u", ()), ()) if value(premise, at) else ():
                met += 1
                assert value(conclusion, at | {"marked": marked}), at
    assert met


@pytest.mark.parametrize(("op", "body"), list(product(MAXIMA, BODIES)))
def test_each_maximum_has_a_witness(op, body):
    x, maximum = parse(body, "number"), parse(f"{op}(s, t, {body})")
    known = [fill(text, x=x, m=maximum) for text in KNOWN_OF_A_WITNESS[op]]
    for s, t in random.Random(2).sample(list(product(partitions(5), repeat=2)), 30):
        at = place(5) | {"s": s, "t": t}
        cells = max(
            choices_of_cells(op, s, t), key=lambda c: sum(value(x, at | sizes_of(*y)) for y in c)
        )
        marked = frozenset().union(*(cell for cell, *_ in cells))
        u = Blocks(block for block in (marked, *(cell - marked for cell in s & t)) if block)
        assert all(value(condition, at | {"u": u, "marked": marked}) for condition in known)


@pytest.mark.parametrize("fact", sorted(FACTS.keys() - ON_MAXIMA - {"empty cell"}))
def test_a_fact_holds_in_every_small_case(fact):
    parameters, premise, conclusion = FACTS[fact]
    names, met = parameters.split(), 0
    numbers = [Fraction(k, 2) for k in (range(-2, 3) if "acos" in conclusion else range(-5, 12))]
    terms = len(set(names) & set("stu"))
    for n in range(1, [1, 6, 4, 3][terms] + 1):
        choices = dict.fromkeys("stu", partitions(n)) | dict.fromkeys("xyz", numbers)
        choices["b"] = list(map(Fraction, [-3, 2, 3] if terms else [-3, "1/2", 1, "5/2"]))
        choices["c"] = list(map(Fraction, [-1, 0, 2]))
        choices["f"] = list(product([1, -1], ["pairs", "blocks"]))
        for values in product(*map(choices.get, names)):
            at = place(n) | dict(zip(names, values, strict=True))
            if value(parse(premise), at):
                met += 1
                assert value(parse(conclusion), at), at
    assert met


def test_patterns_empty_cells_and_the_signs_of_atoms():
    assert {"blocks", "block"} < set(POSITIVE) and "pairs" in NEVER_NEGATIVE
    for s, t in product(partitions(4), repeat=2):
        at = place(4) | {"s": s, "t": t}
        for k in "123":
            for terms in ["s", "t"], ["top", "s", "t"], ["s | t", "s", "t", "bottom"]:
                assert value(instance("pattern", arguments_of("pattern", [k, *terms]))[1], at)
        assert (
            value(parse(f"over_empty(s, t, 0 if {FACTS['empty cell'].conclusion} else 1)"), at) == 0
        )
        for op in "blocks", "largest", "smallest", "block":
            assert value(parse(f"{op}(s) > 0 and entropy(s) >= 0"), at)


@pytest.mark.parametrize(
    "text",
    [
        "over_blocks(s, size**4 - 3*size + 2 + 1/size)",
        "over_blocks(s | t, size*log(size/n)) + entropy(bottom) + tuples(3, top)",
        "over_cells(s, t, size*log(2*size*n/(row*column)))",
        "over_cells(s, t, (size - row)**2/max(row, column) + (1 if size == row else column))",
        "over_cells(s, top, size*column/(row + 1)) + over_cells(bottom, t, column**2)",
        "over_cells(s, s & t, row*column) + over_cells(s, t, size*over_blocks(t, size**2))",
        "over_empty(s, t, (row*column - 1)**2/row + log(column) + 1/(row + column))",
        "over_empty(s, s, row*column**2)",
        "best_matching(t, s, size*row/(2*column + row)) + best_cells(t, s, (size - row)**2)",
        "best_matching(s, s, size - 2) + best_cells(s & t, t, size - column) + overlap(t, t)",
        "over_cells(s, t, row*best_matching(t, s, size/row)) + overlap(t, s)",
        "floor((n**2 + n + 3)/2) + floor((n + 5)/3) + 2**(2*blocks(s) - 1)",
        "root(12*n**3, 2)/root(n + 1, 2)**3 + log(18*n**2/blocks(s)) + acos(0)",
        "pairs(top) + blocks(bottom) + largest(top) + smallest(bottom) + entropy(top)",
    ],
)
def test_rewriting_keeps_the_value(text):
    case = Case(Order(map(var, "st")), Scope({}, {}))
    case = case.assuming(parse("n + 1 > 0")).assuming(parse("n + 1 != 0"))
    rewritten = parse(repr(case(parse(text))))
    for s, t in random.Random(1).sample(list(product(partitions(5), repeat=2)), 25):
        at = place(5) | {"s": s, "t": t, "n": 5}
        assert math.isclose(value(rewritten, at), value(parse(text), at), abs_tol=TOLERANCE)


def test_the_order_claims_only_what_holds():
    rng, every = random.Random(3), partitions(4)

    def term(depth):
        if not depth or rng.random() < 0.2:
            return rng.choice(["s", "t", "u", "s", "t", "u", "top", "bottom"])
        return f"({term(depth - 1)} {rng.choice('&|')} {term(depth - 1)})"

    follows = 0
    for _ in range(60):
        at = place(4) | dict(zip("stu", rng.choices(every, k=3), strict=True))
        terms = {x: value(x, at) for x in (parse(term(3), "partition") for _ in range(14))}
        below = [(x, y) for x, y in product(terms, repeat=2) if terms[x] & terms[y] == terms[x]]
        order = Order(map(var, "stu"), assumed := rng.sample(below, rng.randrange(4)))
        assert all(order.is_below(*pair) for pair in assumed)
        assert all(value(order.simplest(x), at) == terms[x] for x in terms)
        for pair in combinations(terms, 2):
            follows += order.is_below(*pair)
            assert not order.is_below(*pair) or pair in below
    assert follows > 100


@pytest.mark.parametrize("lemma", LEMMAS)
def test_a_lemma_follows_from_the_axioms(lemma):
    assert axioms_behind([lemma]) <= {*AXIOMS, "witness", "pattern"}


def test_the_manual_lists_each_fact_as_the_checker_has_it():
    manual = (Path(__file__).parents[3] / "docs" / "axioms.md").read_text(encoding="utf-8")
    listed = " ".join(manual.split())
    for fact, (_, premise, conclusion) in FACTS.items():
        assert f"**{fact}**" in listed and f"`{conclusion}`" in listed
        assert premise == "True" or f"`{premise}`" in listed
