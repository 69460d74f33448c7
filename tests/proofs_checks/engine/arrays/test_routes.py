"""The arrays against the plain loop: each outcome, the counts and the first witness."""

import random
from dataclasses import replace
from fractions import Fraction
from types import FunctionType

import pytest

import exact
import lattice
from exact import MEASURES, Partition, Table
from exact.expression import nodes, read
from exact.expression.standins import AnyPartition
from exact.terms import Term
from lattice.orbits.representatives import partners
from proofs_checks import Shape, assume, check, claim, comparable, covers, extremes, measure_claims
from proofs_checks.analyses import extreme_values
from proofs_checks.catalogue import catalogue
from proofs_checks.claims.predicates import values_on
from proofs_checks.engine.arrays import settling, tallying
from proofs_checks.engine.arrays.layouts import lay_out
from proofs_checks.engine.arrays.settling import ASK, FALSE, SKIP, TRUE
from proofs_checks.engine.claim_state import ClaimState
from proofs_checks.engine.evaluation import NoOutcome, arguments_of, outcome, run_task
from tests.proofs_checks.claims import test_generated_formulas as generated


@pytest.fixture(autouse=True)
def arrays_however_few(monkeypatch):
    monkeypatch.setattr(tallying, "FEWEST_CASES", 0)
    monkeypatch.setattr(settling, "_WORTH_NARROWING", 8)


def subject_of(statement):
    subject = ClaimState(statement, None).subject
    assert subject.read_as, statement.reading
    return subject


def plainly(subject, arguments):
    try:
        return {True: TRUE, False: FALSE, None: SKIP}[outcome(subject, arguments)]
    except NoOutcome:
        return ASK


def assert_same_outcomes(subject, n, tasks=None, every=1):
    """On every case, past any failure. Only a `FAIL` end may be left to the plain call."""
    for task in tasks or subject.domain.tasks(n):
        cases, found = [], []
        for laid in lay_out(subject.domain, n, task, most=300):
            cases += map(laid.case, range(laid.batch.size))
            found += tallying.outcomes_in(subject, laid).tolist()
        assert cases == list(subject.domain.cases(n, task))
        for case, outcomes in list(zip(cases, found, strict=True))[::every]:
            choices = zip(arguments_of(subject, case), outcomes, subject.read_as.args, strict=True)
            for arguments, fast, tree in choices:
                if fast != plainly(subject, arguments):
                    assert fast == ASK, (subject.statement, arguments)
                    assert values_on(arguments, n)[tree] == nodes.FAIL, (subject.statement, case)


def assert_same_tallies(subject, n):
    for task in subject.domain.tasks(n):
        (plain,) = run_task([subject], n, task)
        assert tallying.tally_at_once([subject], n, task) == {subject: plain}, (subject, task)


def test_the_readable_claims_of_the_catalogue():
    compared = 0
    for each in catalogue().values():
        subject = ClaimState(each, None).subject
        if subject.read_as and lay_out(subject.domain, 4, subject.domain.tasks(4)[0], 1):
            assert_same_tallies(subject, 4)
            compared += 1
    assert compared >= 20


MORE = [
    *("exact.adjusted_mutual_information(T, T)", "exact.matching_distance(T, T)", "min(T.shape)"),
    *("exact.element_centric(T, T)", "exact.variation_of_information(T, T, base=2)"),
    *(
        "exact.correlation_distance(T, T)",
        "lattice.distance(T, T, 'entropy')",
        "2 ** len(T.blocks)",
    ),
    *("sum(1 for k in T.shape if k > len(T.blocks))", "exact.power(X, Fraction(-3, 2))"),
    *("exact.power(X, Fraction(1, 3))", "(X * 10**200)", "(X + Fraction(1, 10**30))"),
]


@pytest.mark.parametrize(
    ("names", "n", "domain", "count"),
    [("pq", 4, None, 50), ("pqr", 3, None, 20), ("pqrs", 3, None, 4), ("pqr", 4, comparable, 4)],
)
def test_generated_claims(names, n, domain, count, monkeypatch):
    grammar = generated.GRAMMAR
    terms = [*names, *names, *grammar["T"][4:]]
    monkeypatch.setitem(grammar, "T", terms)
    monkeypatch.setitem(grammar, "X", grammar["X"] + MORE)
    monkeypatch.setitem(grammar, "C", [*grammar["C"], "T.shape == T.shape"])
    draw, compared = random.Random(names + str(n)), 0
    while compared < count:
        text, scope = generated.drawn("C", draw, 2, []), generated.NAMES | {"lattice": lattice}
        parameters = ", ".join(f"{name}: Partition" for name in names)
        exec(f"def f({parameters}):\n {text!r}\n return {text}", scope)
        if (subject := ClaimState(claim(domain=domain)(scope["f"]), None).subject).read_as:
            compared += 1
            assert_same_outcomes(subject, n, every=1 if len(names) == 2 else 3)
            assert_same_tallies(subject, n)


@pytest.mark.parametrize("name", MEASURES)
def test_each_measure_on_pairs(name):
    m = MEASURES[name]

    def f(p: Partition, q: Partition):
        assume(m(p, q) != m(p & q, q))
        return m(p, q) < m(q, p) or m(p, q) <= m(p | q, p)

    assert_same_outcomes(subject_of(claim(f)), 6, tasks=[(3, 2, 1)])


@pytest.mark.parametrize("name", ["adjusted_mutual_information", "split_join"])
def test_the_properties_of_a_measure(name):
    readable = [each for each in measure_claims(name).values() if isinstance(each.reading, Term)]
    assert len(readable) >= 8
    for each in readable:
        assert_same_tallies(subject_of(each), 4)


def on_a_table(table: Table):
    return exact.purity(table) <= exact.bcubed_recall(table)


def on_shapes(a: Shape, n: int, b: Shape):
    assume(a != b)
    return a[0] * len(b) != n + sum(1 for size in a if size > b[-1])


def with_a_shape(p: Partition, a: Shape, n: int, q: Partition):
    return len(a) + exact.rank(p & q) != n or p.shape == a


def with_n(n: int, p: Partition, q: Partition):
    return exact.hamming(p, q) != n


@claim(domain=covers, over={"k": [1, 2, 3]})
def with_choices(p, q, k):
    assume(k != len(q.blocks))
    return exact.hamming(p, q) != 2 * k


@pytest.mark.parametrize("predicate", [on_a_table, on_shapes, with_a_shape, with_n, with_choices])
def test_other_domains(predicate):
    subject = subject_of(predicate if predicate is with_choices else claim(predicate))
    assert_same_outcomes(subject, 5)
    assert_same_tallies(subject, 5)


def test_a_late_witness_is_that_of_the_plain_loop(monkeypatch):
    def f(p: Partition, q: Partition, r: Partition):
        assume(not q <= r and len(q.blocks) > 2)
        return exact.split_join(p, q) + exact.hamming(q, r) != 9 or exact.rank(p | r) != 3

    monkeypatch.setattr(tallying, "_CASES_AT_ONCE", 100)
    tallying.batch_size.cache_clear()
    fast = check(f, n=5)
    tallying.batch_size.cache_clear()
    monkeypatch.setattr(tallying, "FEWEST_CASES", 10**9)
    plain = check(f, n=5)
    assert (fast.status, fast.cases, fast.skipped) == ("refuted", plain.cases, plain.skipped)
    assert fast.witness.arguments == plain.witness.arguments
    assert fast.witness.partitions[1].labels > (0, 0, 1), "it should not be in the first batch"


@pytest.mark.parametrize("offset", [0, Fraction(1, 10**40), -Fraction(1, 10**40)])
def test_what_doubles_cannot_tell_apart(offset):
    def f(p: Partition, q: Partition):
        vi = exact.variation_of_information
        return exact.sqrt(vi(p, q)) ** 2 + offset <= vi(p, p & q) + vi(p & q, q)

    assert_same_outcomes(subject_of(claim(f)), 5)
    assert check(f, n=5).status == ("refuted" if offset > 0 else "holds")


def test_an_unknown_operation_goes_to_the_plain_call():
    def f(p: Partition, q: Partition):
        return exact.hamming(p, q) != 7

    subject = subject_of(claim(f))
    p, q = nodes.var("p"), nodes.var("q")
    by_items = Term("over_items", Term("mul", Term("block", p), Term("block", q)))
    for strange in Term("mismatch", p, q), Term("over_blocks", p, by_items):
        unknown = replace(subject, read_as=Term("each", Term("lt", strange, Term("n"))))
        assert tallying.tally_at_once([unknown], 5, (3, 2)) == {}
    assert tallying.tally_at_once([subject], 5, (3, 2))


def test_a_reading_that_a_plain_call_contradicts_is_dropped():
    def f(p: Partition, q: Partition):
        return exact.hamming(p, q) >= 0

    stale = replace(subject_of(claim(f)), read_as=Term("each", nodes.SKIP))
    assert tallying.tally_at_once([stale], 5, (3, 2)) == {}


def test_a_leaf_that_raises_gives_the_plain_problem():
    def f(p: Partition, q: Partition):
        return lattice.distance(p, q, lambda r: max(r.shape)) >= 0

    assert_same_tallies(subject_of(claim(f)), 5)
    assert "not strictly monotone" in check(f, n=5).reason


def slack(p: Partition, q: Partition, r: Partition):
    assume(p != q)
    vi = exact.variation_of_information
    return vi(p, q) + vi(q, r) - vi(p, r)


def ratio(p: Partition, q: Partition):
    return exact.wallace(p, q) / exact.split_join(p, q) if p != q else Fraction(1, 7)


def nearly_flat(table: Table):
    return 1 + exact.purity(table) / 10**30


def constant(p: Partition, q: Partition):
    return p.n


@pytest.mark.parametrize("function", [slack, ratio, nearly_flat, constant, "adjusted_rand"])
def test_extremes_are_those_of_the_plain_loop(function, monkeypatch):
    n = 4 if function is slack else 6
    with monkeypatch.context() as patch:
        patch.setattr(extreme_values, "_one_by_one", None)
        fast = extremes(function, n)
    monkeypatch.setattr(tallying, "FEWEST_CASES", 10**9)
    plain = extremes(function, n)
    assert (fast, repr(fast)) == (plain, repr(plain))


CUBES = {shape: sum(k**3 for k in shape) for n in range(1, 6) for shape in lattice.shapes(n)}


@pytest.mark.parametrize(
    "weight", [CUBES, lattice.Weight.of(CUBES), lambda p: 2**70 * exact.size(p) + exact.rank(p)]
)
def test_a_users_weight(weight):
    @claim(over={"weight": [weight]})
    def by_the_meet(p: Partition, q: Partition, weight):
        f = lattice.Weight.of(weight)
        return lattice.distance(p, q, weight) == f(p) + f(q) - 2 * f(p & q)

    assert_same_outcomes(subject_of(by_the_meet), 5)
    if not isinstance(weight, FunctionType):
        assert "no value for the shape (6,)" in check(by_the_meet, n=6).reason


def test_pairs_of_sixteen_items():
    names = "split_join matching_distance normalized_pivoted_accuracy block_difference chi_squared"

    @claim(over={"m": [MEASURES[name] for name in names.split()]})
    def f(p: Partition, q: Partition, m):
        return m(p, q) + m(q, p | q) < m(p & q, p) + m(q, p) * Fraction(9, 10)

    subject = subject_of(f)
    for shape in (14, 2), (13, 1, 1, 1):
        (laid,) = lay_out(subject.domain, 16, shape, most=10**6)
        outcomes = tallying.outcomes_in(subject, laid)
        assert {*outcomes.ravel()} >= {TRUE, FALSE}
        for place in range(0, len(outcomes), 150):
            every = arguments_of(subject, laid.case(place))
            assert outcomes[place].tolist() == [plainly(subject, each) for each in every]


def test_ami_written_out_has_the_values_of_ami():
    ami, shapes = exact.adjusted_mutual_information, [(4,), (2, 2), (2, 1, 1), (1, 1, 1, 1)]
    for options in ami.variants:

        def f(p: Partition, q: Partition, options=options):
            return ami(p, q, **options, undefined=7)

        tree = read(f, [AnyPartition(nodes.var(name)) for name in "pq"])
        assert "adjusted" not in repr(tree)
        for p in map(Partition.from_shape, shapes):
            for q in partners(p.shape):
                assert values_on({"p": p, "q": q}, 4)[tree] == f(p, q)


def test_a_missing_shape_is_met_even_where_its_value_cancels():
    def f(p: Partition, q: Partition):
        weight = lattice.Weight.of(CUBES)
        return weight(q) == weight(q)

    (tree,) = subject_of(claim(f)).read_as.args
    with pytest.raises(ValueError, match="no value for the shape"):
        values_on(dict.fromkeys("pq", Partition.top(6)), 6)[tree]
