"""The probed copy: what it reaches, what it admits, and that it computes what the code does."""

import itertools
import math
import operator
import sys
from array import array
from collections import Counter, defaultdict, namedtuple
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property, cmp_to_key, partial, reduce, singledispatch, wraps

import flint
import networkx as nx
import numpy as np
import pytest
import sympy

import exact
import lattice
from exact import Partition, Table
from proofs_checks import assume, check, check_properties, check_weight, claim, extremes
from proofs_checks.engine.watching.watch import OutOfSteps, Watch

X, Y = sympy.symbols("x y", positive=True)
SQUARE, EXPANDED = (X + 1) ** 2, X**2 + 2 * X + 1
SYMBOLS = Table([sympy.symbols(row, positive=True, integer=True) for row in ("a b", "c d")])
PRIMES = {"first": [list(np.array([2, 3, 5]))]}
OF_NUMPY = Fraction(np.int64(3), 4)
WEIGHTED = nx.Graph([(0, 1, {"weight": 0.1})])
LONG = [*range(500), 0.5]


def verdict_of(is_true, n=4, **traits):
    def predicate(p: Partition):
        return is_true(p)

    return check(claim(**traits)(predicate), n=n, jobs=1)


def third(k):
    return round(k / 3)


def logged(function):
    @wraps(function)
    def wrapper(*leading, **by_name):
        return function(*leading, **by_name)

    return wrapper


def thirds(sizes):
    yield from map(third, sizes)


class Base:
    def __init__(self, k):
        self.k = k

    def part(self):
        return third(self.k)

    @cached_property
    def kept(self):
        return third(self.k)

    @staticmethod
    def of(k):
        return third(k)

    def __call__(self):
        return third(self.k)


class Derived(Base):
    def part(self):
        return super().part()


@dataclass
class Prepared:
    k: int

    def __post_init__(self):
        self.k = third(self.k)


class ByShare(Base):
    def __lt__(self, other):
        return self.part() < other.part()


@dataclass(frozen=True, order=True)
class Block:
    size: int

    def __add__(self, other):
        return Block(self.size + other.size)

    @property
    def pairs(self):
        return Fraction(self.size * (self.size - 1)) / 2


HELPERS = {"third": [third]}
Pair = namedtuple("Pair", "left right")


def in_threads(function, values):
    with ThreadPoolExecutor(1) as pool:
        return list(pool.map(function, values))


@pytest.mark.parametrize(
    "compute",
    [
        lambda p: HELPERS["third"][0](p.n),
        lambda p, helper=third: helper(p.n),
        lambda p: third(*[p.n]),
        lambda p: third(**{"k": p.n}),
        lambda p: logged(third)(p.n),
        lambda p: cache(third)(p.n),
        lambda p: partial(third, k=p.n)(),
        lambda p: singledispatch(third)(p.n),
        lambda p: list(thirds(p.shape)),
        lambda p: sorted(p.shape, key=third),
        lambda p: list(p.shape).sort(key=third),
        lambda p: sorted([1, 2], key=cmp_to_key(lambda a, b: third(a - b))),
        lambda p: reduce(lambda a, b: third(a + b), [1, 2]),
        lambda p: list(itertools.accumulate([1, 2], lambda a, b: third(a))),
        lambda p: list(itertools.groupby(p.shape, third)),
        lambda p: defaultdict(lambda: third(1))[0],
        lambda p: len(list(map(operator.truediv, [1], [3]))),
        lambda p: in_threads(third, p.shape),
        lambda p: nx.shortest_path(nx.path_graph(3), 0, 2, weight=lambda u, v, _: third(u)),
        lambda p: len(nx.degree_centrality(nx.path_graph(3))),
        lambda p: len(list(nx.jaccard_coefficient(nx.path_graph(3)))),
        lambda p: [round(w) for _, _, w in WEIGHTED.edges(data="weight")],
        lambda p: len(dict(WEIGHTED.degree(weight="weight"))),
        lambda p: len(set(LONG)),
        lambda p: Derived(p.n).part(),
        lambda p: Base(p.n).kept,
        lambda p: Base.of(p.n),
        lambda p: Base(p.n)(),
        lambda p: Prepared(p.n),
        lambda p: sorted([ByShare(1), ByShare(2)]),
        lambda p: eval("round(p.n / 3)"),
        lambda p: Decimal(p.n),
        lambda p: flint.arb(p.n),
        lambda p: exact.null_mean(lambda table: third(table.cells.pairs), p, p),
        lambda p: lattice.Weight(lambda q: third(q.n))(p),
    ],
)
def test_a_float_is_found_wherever_the_users_code_is_reached(compute):
    verdict = verdict_of(lambda p: [compute(p)] != [])
    assert verdict.status == "undecided"
    assert "float" in verdict.reason
    assert "(test_watch.py:" in verdict.reason or "(<string>:1)" in verdict.reason


@contextmanager
def counting(seen):
    yield seen
    seen.append(0)


@cache
def bell(n):
    return sum(math.comb(n - 1, k) * bell(k) for k in range(n)) if n else 1


def components(p):
    graph = nx.Graph()
    graph.add_nodes_from(range(1, p.n + 1))
    graph.add_edges_from(pair for block in p.blocks for pair in itertools.pairwise(block))
    return len(list(nx.connected_components(graph)))


def in_many_ways(p):
    total, seen = 0, []
    with counting(seen) as inner:
        inner += [size for size in p.shape if size]
    while seen:
        match divmod(seen.pop(), 2):
            case (0, rest):
                total += rest
            case (half, rest):
                total += 2 * half + rest
    first, *others = [*p.shape, *()]
    assert f"{first:d}" == str(first)
    return total if first + sum(others[:]) == locals()["total"] else None


def defines_a_class(p):
    class Local(Base):
        def __init__(self):
            super().__init__(p.n)

    return Local().k


@pytest.mark.parametrize(
    "count",
    [
        in_many_ways,
        defines_a_class,
        lambda p: sum(Counter(p.labels).values()),
        lambda p: sum(len(list(run)) for _, run in itertools.groupby(sorted(p.labels))),
        lambda p: components(p) + exact.rank(p),
        lambda p: sum(sorted(map(Block, p.shape)), Block(0)).size,
        lambda p: p.n + sum(Block(k).pairs for k in p.shape) - exact.size(p),
        lambda p: p.n + bell(p.n) - len(list(lattice.partitions(p.n))),
        lambda p: p.n + bell(p.n) - int(sympy.bell(p.n)),
        lambda p: sympy.eye(p.n).rank(),
        lambda p: Pair(*[p.n], **{"right": 0}).left,
        lambda p: np.array(p.shape, dtype=object).sum(),
        lambda p: len(np.ones((p.n,), bool)) if np.all([p.n > 0]) else 0,
        lambda p: flint.fmpq(2 * p.n, 2).p,
        lambda p: p.n + [third].index(third) + (HELPERS["third"][0] is not third),
        lambda p: sum(in_threads(lambda size: size, p.shape)),
        lambda p: eval("p.n"),
    ],
)
def test_ordinary_code_gets_its_verdicts(count):
    assert verdict_of(lambda p: count(p) == p.n).extent == "holds to n = 4"
    assert verdict_of(lambda p: count(p) < 3).extent == "refuted at n = 3"


HALVES = [Fraction(k, 2) for k in range(9)]


@pytest.mark.parametrize(
    "meets",
    [
        lambda k, n: flint.fmpq(k, 2) == Fraction(n, 2),
        lambda k, n: not Fraction(n) != flint.fmpz(k),  # noqa: SIM202
        lambda k, n: HALVES[n] <= flint.fmpq(k, 2) <= HALVES[n],
        lambda k, n: flint.fmpq(k, 2) in HALVES[n : n + 1],
        lambda k, n: [(flint.fmpq(k, 2),)] == [(HALVES[n],)],
        lambda k, n: len({flint.fmpq(k, 3), Fraction(n, 3)}) == 1,
        lambda k, n: [Fraction(n) / 3].count(flint.fmpq(k, 3)) == 1,
    ],
)
def test_flints_numbers_meet_fractions_by_value(meets):
    assert verdict_of(lambda p: meets(len(p.labels), p.n)).extent == "holds to n = 4"
    assert verdict_of(lambda p: meets(len(p.blocks), p.n)).extent == "refuted at n = 2"


def column(library, p):
    return pytest.importorskip(library).Series(list(p.shape))


@pytest.mark.parametrize(
    "compute",
    [
        lambda p: np.gcd(p.n, 6),
        lambda p: np.bincount(p.labels).tolist(),
        lambda p: np.unique(p.labels, return_counts=True),
        lambda p: np.array([True]) * 3,
        lambda p: len(PRIMES),
        lambda p: np.array_equal(p.shape, [p.n]),
        lambda p: np.all([True]) + np.any([True]),
        lambda p: OF_NUMPY**p.n,
        lambda p: array("q", p.shape),
        lambda p: column("pandas", p).product(),
        lambda p: column("polars", p).product(),
        lambda p: pytest.importorskip("pandas").DataFrame({"a": ["x"], "b": [p.n]}),
        lambda p: pytest.importorskip("pyarrow").array(p.shape),
        lambda p: pytest.importorskip("pyarrow").scalar(p.n),
        lambda p: nx.adjacency_matrix(nx.path_graph(2), dtype=int),
    ],
)
def test_machine_integers_stop_a_claim_unless_it_declares_them(compute):
    compute(Partition.top(2))
    stopped = verdict_of(lambda p: len([compute(p)]) == 1)
    assert stopped.status == "undecided"
    assert "machine_integers=True" in stopped.reason
    assert "(test_watch.py:" in stopped.reason
    declared = verdict_of(lambda p: len([compute(p)]) == 1, n=2, machine_integers=True)
    assert declared.status == "holds"
    assert declared.reason.count("rests on machine integers") == 1


def test_a_refutation_says_that_it_rests_on_machine_integers_and_floats_still_stop():
    refuted = verdict_of(lambda p: np.prod(p.shape) < 3, machine_integers=True)
    assert refuted.extent == "refuted at n = 3"
    assert "rests on machine integers" in refuted.reason
    assert "a float" in verdict_of(lambda p: np.mean(p.shape) > 0, machine_integers=True).reason


def test_a_claim_declares_the_machine_integers_of_its_measures():
    squares = exact.Measure(lambda t: (np.array(t.counts) ** 2).sum(), machine_integers=True)
    assert squares([0, 0, 1], [0, 0, 1]) == 5
    assert "machine integers" in verdict_of(lambda p: squares(p, p) > 0).reason


def test_the_witness_of_a_claim_with_machine_integers_can_be_reproduced():
    squares = exact.Measure(lambda table: (np.array(table.counts) ** 2).sum())

    @claim(machine_integers=True)
    def small(p: Partition):
        return squares(p, p) < 9

    assert not small(**check(small, n=3).witness.arguments)


def test_an_analysis_takes_declared_machine_integers():
    def squares(p):
        return np.sum(np.square(p.shape))

    measure = exact.Measure(lambda table: (np.array(table.counts) ** 2).sum())
    for analysis in partial(check_weight, squares), partial(check_properties, measure, prove=False):
        assert analysis(n=3)["symmetric"].status == "undecided"
        declared = analysis(n=3, machine_integers=True)["symmetric"]
        assert declared.status == "holds"
        assert "rests on machine integers" in declared.reason


def test_extremes_take_declared_machine_integers():
    def product(p: Partition):
        return int(np.prod(p.shape))

    with pytest.raises(TypeError, match="machine integers"):
        extremes(product, n=4)
    assert extremes(claim(machine_integers=True)(product), n=4)[4].maximum == 4


def assumes_a_difference():
    assume(SQUARE - EXPANDED)
    return True


def counts_by_key():
    seen = defaultdict(int)
    for each in SQUARE, EXPANDED:
        seen[each] += 1
    return max(seen.values()) == 1


@pytest.mark.parametrize(
    "predicate",
    [
        lambda: not (X - Y).is_positive,
        lambda: (X - Y).is_zero is not True,
        lambda: not exact.adjusted_rand(SYMBOLS).is_positive,
        lambda: bool(SQUARE - EXPANDED),
        lambda: not not SQUARE - EXPANDED,  # noqa: SIM208
        lambda: (SQUARE - EXPANDED and 1) == 1,
        lambda: any([SQUARE - EXPANDED]),
        lambda: any(each - EXPANDED for each in [SQUARE]),
        lambda: all(map(lambda k: k * SQUARE - EXPANDED, [1])),  # noqa: C417
        lambda: len(list(filter(None, [SQUARE - EXPANDED]))) == 1,
        lambda: len(list(filter(lambda k: SQUARE - k * EXPANDED, [1]))) == 1,
        lambda: SQUARE - EXPANDED is not sympy.S.Zero,
        lambda: operator.ne(SQUARE, EXPANDED),
        lambda: (SQUARE, EXPANDED).index(EXPANDED) == 1,
        lambda: {SQUARE: 1}.get(EXPANDED) is None,
        lambda: len({each for each in (SQUARE, EXPANDED)}) == 2,  # noqa: C416
        lambda: len(dict.fromkeys([SQUARE, EXPANDED])) == 2,
        lambda: len({X, Y}) == 2,
        lambda: len({sympy.Rational(1, 2), Fraction(1, 2)}) == 2,
        lambda: {Fraction(1, 2): 1}.get(sympy.Rational(1, 2)) is None,
        lambda: Counter([SQUARE])[EXPANDED] == 0,
        lambda: len(list(itertools.groupby([SQUARE, EXPANDED]))) == 2,
        lambda: len(sympy.FiniteSet(SQUARE, EXPANDED)) == 2,
        lambda: str(SQUARE) != str(EXPANDED),
        lambda: not np.array_equal([SQUARE], [EXPANDED]),
        lambda: not sympy.Matrix([SQUARE - EXPANDED]).is_zero_matrix,
        lambda: sympy.Matrix([[X, 1], [1, Y]]).rank() == 2,
        lambda: Block(SQUARE) != Block(EXPANDED),
        lambda: (SQUARE, 2) < (EXPANDED, 3),
        lambda: (X > Y) != True,  # noqa: E712
        lambda: len(Partition([SQUARE, EXPANDED]).blocks) == 2,
        lambda: X > Y,
        assumes_a_difference,
        counts_by_key,
    ],
)
def test_symbols_decide_nothing_but_by_a_comparison(predicate):
    verdict = check(predicate)
    assert verdict.status == "undecided"
    assert "(test_watch.py:" in verdict.reason


@pytest.mark.parametrize(
    "predicate",
    [
        lambda: sympy.expand(SQUARE) - EXPANDED == 0,
        lambda: SQUARE.diff(X).subs({X: 1}) == 4,
        lambda: SQUARE.subs(dict(zip([X], [Y], strict=True))) == (Y + 1) ** 2,
        lambda: all(a == b for a, b in zip([SQUARE, X], [EXPANDED, X], strict=True)),
        lambda: sum(c for row in SYMBOLS.counts for c in row) == SYMBOLS.n,
        lambda: math.prod(map(sympy.sqrt, [SQUARE, X**2])) == X**2 + X,
        lambda: SQUARE >= EXPANDED and SQUARE > X**2 + 1,
        lambda: sympy.log(6) <= sympy.log(2) + sympy.log(3),
        lambda: sympy.Matrix([[X, 1], [1, X]]).det() == (X - 1) * (X + 1),
        lambda: Table([[SQUARE]]) == Table([[EXPANDED]]),
        lambda: EXPANDED in (each for each in [0, SQUARE]),
        lambda: exact.Measure(lambda table: table.n**2)(SYMBOLS) == sympy.expand(SYMBOLS.n**2),
    ],
)
def test_symbols_may_be_computed_with(predicate):
    assert check(predicate).status == "proved"


@pytest.mark.parametrize("is_true", [lambda p: 1 // (p.n - 2) < 1, lambda p: p.n < 2 or None])
def test_an_error_or_a_wrong_result_names_the_users_line(is_true):
    assert "(test_watch.py:" in verdict_of(is_true).reason


def test_an_unknown_instruction_stops_the_watch():
    async def later(p):
        return await p

    assert "cannot be watched" in verdict_of(lambda p: later(p) is None).reason


def test_a_check_leaves_the_tracer_and_the_users_cache_alone():
    tracers, before = set(), bell.cache_info()

    def small(p: Partition):
        tracers.add(sys.gettrace())
        return bell(p.n) < 5

    assert check(small, jobs=1).extent == "refuted at n = 3"
    assert tracers == {sys.gettrace()}
    assert bell.cache_info() == before


def test_a_cached_helper_is_taken_as_it_is_now():
    limit = [2]
    bound = cache(lambda: limit[0])
    assert verdict_of(lambda p: p.n < bound()).n == 2
    limit[0] = 3
    assert verdict_of(lambda p: p.n < bound()).n == 3


def test_steps_are_counted_and_comparisons_heard():
    def squares(n):
        return sum(k * k for k in range(n)) > 10

    heard = []
    watch = Watch(on_comparison=lambda site, *sides: heard.append((site.name, *sides)))
    assert watch.call(squares, 4)
    assert (heard, watch.steps) == ([("GT", 14, 10, True)], 5)
    with pytest.raises(OutOfSteps):
        Watch(most_steps=100).call(squares, 10**9)
