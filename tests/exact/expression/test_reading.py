import itertools
import math
import random
from fractions import Fraction
from functools import cache, partial
from math import comb

import networkx as nx
import pytest

import exact
import lattice
from exact import Partition, Table, UndefinedError
from exact.expression import Opaque, Values, read
from exact.expression.nodes import COLUMNS, FAIL, ROWS, dividend_at
from exact.expression.standins import AnyPartition, AnyTable
from exact.terms import Term, var, walk

P, Q = AnyPartition(var("p")), AnyPartition(var("q"))
PAIRS = [
    (Partition.from_shape(shape), q)
    for n in range(1, 5)
    for shape in lattice.shapes(n)
    for q in lattice.partitions(n)
]
TABLES = list(dict.fromkeys(Table.from_labels(p, q) for p, q in PAIRS))
SETTINGS = [(m, v) for m in exact.MEASURES.values() if m.is_built_in for v in m.variants]


def plainly(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except (UndefinedError, ZeroDivisionError):
        return "exit"


def as_read(values, tree):
    return "exit" if isinstance(value := values[tree], Term) else value


@pytest.mark.parametrize(("measure", "options"), SETTINGS, ids=str)
def test_every_measure_reads_as_it_computes(measure, options):
    tree = read(measure, [AnyTable(ROWS, COLUMNS)], options)
    for table in [*TABLES, Table([[5, 2, 0], [1, 0, 4], [3, 3, 1]])]:
        assert as_read(Values.of_table(table), tree) == plainly(measure, table, **options)


@pytest.mark.parametrize(("measure", "options"), SETTINGS, ids=str)
def test_no_measure_sees_the_order_of_rows_or_columns(measure, options):
    draw = random.Random(0)
    for _ in range(6):
        rows = [[draw.randint(0, 2) + (i == j) for j in range(3)] for i in range(3)]
        order = draw.sample(range(3), 3)
        shuffled = [[row[j] for j in order] for row in draw.sample(rows, 3)]
        values = (plainly(measure, Table(each), **options) for each in (rows, shuffled))
        assert next(values) == next(values)


@pytest.mark.parametrize("measure", dict.fromkeys(m for m, _ in SETTINGS), ids=str)
def test_an_option_that_the_call_refuses_fails_in_the_reading(measure):
    for option in [*measure.options, "no_such_option"]:
        with pytest.raises((TypeError, ValueError)):
            measure(Table([[3, 1], [1, 2]]), **{option: "typo"})
        assert read(measure, [AnyTable(ROWS, COLUMNS)], {option: "typo", "undefined": 0}) == FAIL


def test_a_built_in_measure_divides_only_zero_by_zero_on_equal_partitions():
    equal = [Partition.from_shape(shape) for n in range(1, 9) for shape in lattice.shapes(n)]
    cases, divisions = [Values.of_table(Table.from_labels(p, p)) for p in equal], 0
    for measure, options in SETTINGS:
        tree = read(measure.formula, [AnyTable(ROWS, COLUMNS)], options)
        for values in cases if measure.is_normalised and isinstance(tree, Term) else []:
            if (dividend := dividend_at(values[tree])) is not None:
                assert values[dividend] == 0, (measure, options)
                divisions += 1
    assert divisions > 100


class Scaled:
    def __init__(self, factor):
        self.factor = factor

    @property
    def twice(self):
        return 2 * self.factor

    def __call__(self, p, q):
        return self.twice * exact.hamming(p, q)


@cache
def cached(p):
    return exact.size(p) + 1


def with_a_list(p, q):
    from math import prod

    sides = []
    for a, b in itertools.combinations([p, q, p & q], 2):
        sides.append(exact.hamming(a, b))
    return prod(sorted(sides)[1:])


SCALED, IN_BITS, OPTIONS = Scaled(3), partial(exact.entropy, base=2), {"norm": "max"}
READABLE = [
    lambda p, q: Fraction(len(p.blocks), comb(p.n, 2)),
    lambda p, q: 1 if p <= q < p | q or not p.n > 2 else abs(exact.rank(p) - exact.rank(q)),
    lambda p, q: sum(len(block) ** 3 for block in p.blocks if len(block) > 1),
    lambda p, q: sum(Fraction(1, k - 1) for k in (p & q).shape),
    lambda p, q: max(map(len, p.blocks)) - min(q.sizes) + p.shape[0] * q.shape.count(1),
    lambda p, q: all(k == 2 for k in p.shape) + any(k > 2 for k in q.shape) + (p.shape == q.shape),
    lambda p, q: p.n // 2 + p.n % 3 + math.ceil(exact.entropy(p)) + int(Fraction(-p.n, 3)),
    lambda p, q: exact.sqrt(exact.adjusted_rand(p, q)) + exact.log(exact.size(p), 2),
    lambda p, q: exact.acos(exact.rand(p, q)) / exact.pi,
    lambda p, q: exact.normalized_mutual_information(p, q, undefined=7, **OPTIONS),
    lambda p, q: int(exact.wallace(p, q, undefined=None) is None) + (exact.rand(p, q) >= 0.5),
    lambda p, q: exact.split_join(p, Partition.bottom(p.n)) + exact.purity(Partition.top(p.n), q),
    lambda p, q: exact.cosize(p | q) + exact.renyi_entropy(p, 3) + 2 ** exact.rank(q),
    lambda p, q: lattice.distance(p, q, "rank") + lattice.distance(p, q, cached),
    lambda p, q: SCALED(p, q) + IN_BITS(p) + cached(q),
    lambda p, q: exact.size(Partition.from_shape(p.shape)),
    lambda p, q: (
        lambda t: sum(Fraction(c, t.row_sums[i] + 2 * t.column_sums[j]) for i, j, c in t.entries())
    )(Table.from_labels(p, q).transpose()),
    lambda p, q: (1 << len(p.blocks)) + (-p.n >> exact.rank(q)) + sum(divmod(p.n, len(q.blocks))),
    lambda p, q: round(Fraction(exact.size(p) - 3, 2)) + 10 * round(Fraction(q.n, 3)),
    lambda p, q: sorted(p.sizes)[0] + 5 * sorted(q.shape)[-1] - sorted(p.shape, reverse=True)[0],
    lambda p, q: (sorted(p.sizes) == sorted(q.sizes)) + 2 * (2 in p.shape),
    lambda p, q: int(exact.rand(p, q) > 0.7),
    with_a_list,
]


@pytest.mark.parametrize("formula", READABLE)
def test_what_people_write_is_read(formula):
    tree = read(formula, [P, Q])
    assert not isinstance(tree, Opaque), tree
    for p, q in PAIRS:
        assert as_read(Values({P.node: p, Q.node: q}), tree) == plainly(formula, p, q)


LOG2, SEEN, CALLS = math.log(2), [], 0


def catches(p, q):
    try:
        return exact.wallace(p, q)
    except UndefinedError:
        return 0


def counts_calls(p, q):
    global CALLS
    CALLS += 1
    return CALLS


def keeps_state_in_a_sum(p, q):
    seen = []
    return sum(seen.append(k) or len(seen) for k in p.shape)


def reuses_a_generator(p, q):
    large = (k > 1 for k in p.shape)
    return all(large) + any(large)


def matches(p, q):
    match p.shape:
        case [_]:
            return 1
    return 0


def halves_for_ever(p, q):
    n = p.n
    while n > 1:
        n //= 2
    return n


OPAQUE = [
    (lambda p, q: len(p.blocks) / p.n, "two ints"),
    (lambda p, q: min(p.n, Fraction(5, 2)) / 2, "two ints"),
    (lambda p, q: p.n**-1, "gives a float"),
    (lambda p, q: exact.rand(p, q) ** Fraction(1, 2), "gives a float"),
    (lambda p, q: int(exact.entropy(p) <= LOG2), "float 0.69"),
    (lambda p, q: int(exact.rand(p, q) <= 2 / 3), "float 0.66"),
    (lambda p, q: int(sorted(p.shape, reverse=True) == p.shape), "not understood"),
    (lambda p, q: int(p.shape == sorted(p.shape)), "not understood"),
    (lambda p, q: sorted(p.shape)[1], "not understood"),
    (lambda p, q: Fraction(p.n) << 1, "shifts"),
    (
        lambda p, q: sum(lattice.distance(p, q, lambda x, k=k: k * x.shape[0]) for k in p.shape),
        "within a sum",
    ),
    (
        lambda p, q: lattice.distance(
            p, q, lambda x: lattice.distance(x, Partition.top(x.n), lambda y: exact.size(x & y))
        ),
        "within a weight",
    ),
    (lambda p, q: exact.rand(p, q) + 0.5, "float 0.5"),
    (lambda p, q: Fraction(math.log(p.n)), "`log`"),
    (lambda p, q: int(isinstance(p.n, int)), "`isinstance`"),
    (lambda p, q: int(type(p.n) == int), "`type`"),  # noqa: E721
    (lambda p, q: int(p is q), "`is`"),
    (lambda p, q: id(p), "`id`"),
    (lambda p, q: len(f"{p.n}"), "not understood"),
    (lambda p, q: min({p, q}).n, "not understood"),
    (lambda p, q: random.random(), "`random`"),
    (lambda p, q: random.randint(0, 1), ""),
    (lambda p, q: SEEN.append(p) or len(SEEN), "outlives"),
    (lambda p, q: p.labels[0], "`.labels`"),
    (lambda p, q: len(p.blocks[0]), ""),
    (lambda p, q: p.sizes[0], ""),
    (lambda p, q: int(p.sizes == q.sizes), "not understood"),
    (lambda p, q: exact.hamming(p, Partition.from_shape(q.shape)), "made from a shape"),
    (lambda p, q: p.__class__, "`.__class__`"),
    (lambda p, q: lattice.distance(p, q, lambda x: exact.size(x & p)), "depends on the case"),
    (catches, "`try`"),
    (counts_calls, "global"),
    (keeps_state_in_a_sum, "local list"),
    (reuses_a_generator, "twice"),
    (matches, ""),
    (halves_for_ever, "decisions"),
]


@pytest.mark.parametrize(("formula", "reason"), OPAQUE)
def test_what_is_not_understood_is_opaque(formula, reason):
    assert reason in read(formula, [P, Q]).reason
    assert not SEEN


def with_labels(p):
    blocks = len(p.blocks)
    return blocks + p.labels[0]


@pytest.mark.parametrize(
    ("formula", "helper", "lines_down", "words"),
    [
        (lambda p: 1 + with_labels(p), with_labels, 2, "`.labels` of a partition, in with_labels"),
        (lambda p: counts_calls(p, p), counts_calls, 2, "`CALLS += 1`"),
        (lambda p: random.randint(0, p.n), None, 0, "its call of `randint` cannot be read"),
        (lambda p: len(p.restrict([0]).blocks), None, 0, "`.restrict`"),
        (lambda p: exact.logical_entropy([0, 1]), None, 0, "`logical_entropy`"),
        (lambda p: p.blocks[0], None, 0, "a partition's blocks"),
        (lambda p: [p.n], None, 0, "a value of type list"),
    ],
)
def test_the_reason_names_the_users_line(formula, helper, lines_down, words):
    reason = read(formula, [P]).reason
    assert f"(test_reading.py:{(helper or formula).__code__.co_firstlineno + lines_down})" in reason
    assert words in reason


def test_code_that_a_library_generates_is_not_the_users():
    nx.path_graph(1)  # Its wrapper is compiled at the first call.
    reason = read(lambda p: len(nx.path_graph(p.n)), [P]).reason
    assert "`path_graph`" in reason
    assert "(test_reading.py:" in reason


def test_without_source_the_reason_still_has_the_line():
    for file in "<stdin>", "<other>":
        formula = eval(compile("\nlambda p: p.labels", file, "eval"))
        assert read(formula, [P]).reason.endswith(f"in <lambda> ({file}:2)")


def spins(p):
    while True:
        pass


def squares(p):
    x = Fraction(3, 2)
    for _ in range(100):
        x *= x


def forks_twice(k):
    return k and forks_twice(k - 1) + forks_twice(k - 1)


HUGE = 10**11


@pytest.mark.parametrize(
    "formula",
    [
        spins,
        squares,
        lambda p: forks_twice(100),
        lambda p: forks_twice(-1),
        lambda p: max(range(HUGE)),
        lambda p: 3**HUGE,
        lambda p: pow(3, HUGE),
        lambda p: 1 << HUGE,
        lambda p: round(Fraction(1, 3), HUGE),
        lambda p: len(HUGE * [0]),
        lambda p: math.factorial(HUGE),
        lambda p: math.lcm(*range(1, 9999)) + math.prod([HUGE] * 9999),
        lambda p: len(set(itertools.permutations(range(30)))),
        lambda p: sum(Fraction(1, k) for k in range(1, 9999)),
    ],
)
def test_a_long_reading_is_given_up(formula):
    assert "too many steps" in read(formula, [P], steps=20_000).reason


@pytest.mark.parametrize(
    ("formula", "is_read"),
    [
        (lambda t: sum(c * c + 1 for row in t.counts for c in row), True),
        (lambda t: sum(k * c for row in t.counts for k in (1, 2) for c in row if c != 2), True),
        (lambda t: sum(sum([c * k for k in (1, 2)]) for row in t.counts for c in row), True),
        (lambda t: sum(len([c for c in row]) for row in t.counts), True),  # noqa: C416
        (lambda t: sum(max(c for _ in [0] for c in row) for row in t.counts), False),
        (lambda t: sum(s.append(c) or len(s) for r in t.counts for s in [[]] for c in r), False),
    ],
)
def test_a_second_for_runs_along_a_row(formula, is_read):
    tree = read(formula, [AnyTable(ROWS, COLUMNS)], for_proof=True)
    assert isinstance(tree, Term) == is_read
    for table in TABLES if is_read else []:
        assert Values.of_table(table)[tree] == formula(table)


def test_a_decimal_decides_nothing_between_itself_and_its_double():
    tree = read(lambda p: int(Fraction(p.n, 10) >= 0.2), [P])
    found = [as_read(Values({P.node: Partition.top(n)}), tree) for n in (1, 2, 3)]
    assert found == [0, "exit", 1]


def test_a_changed_value_changes_the_reading():
    factor = [1]

    def scaled(p):
        return factor[0] * exact.size(p)

    before = read(scaled, [P])
    assert before == read(scaled, [P])
    factor[0] = 2
    assert before != read(scaled, [P])


def test_a_path_distance_stays_a_leaf():
    tree = read(lambda p, q: lattice.distance(p, q, "size"), [P, Q])
    assert tree.op == "call"
    assert "pairs" not in {part.op for part in walk(tree)}


def test_a_case_costs_what_its_table_does():
    table = Table([[10**12, 3], [5, 10**11]])
    tree = read(exact.normalized_mutual_information, [AnyTable(ROWS, COLUMNS)])
    assert Values.of_table(table)[tree] == exact.normalized_mutual_information(table)


def test_only_zero_over_zero_in_a_normalised_measure_is_one():
    def over_pairs(top, **traits):
        return exact.Measure(lambda table: top / table.pairs.in_a, **traits)

    singletons = [0, 1, 2]
    assert over_pairs(0, normalised=True)(singletons, singletons) == 1
    for measure in over_pairs(1, normalised=True), over_pairs(0, range=(0, 1)):
        assert measure(singletons, singletons, undefined=None) is None
        tree = read(measure, [AnyTable(ROWS, COLUMNS)], {"undefined": 5})
        assert Values.of_table(Table.from_labels(singletons, singletons))[tree] == 5
