"""Claims that fail only at a large n, or on a rare branch, are never proved."""

import math
import random
from collections import Counter
from fractions import Fraction
from functools import cache

import exact
import lattice
from exact import Partition, Table, UndefinedError
from exact.expression import Opaque
from exact.expression.nodes import FAIL, SKIP
from proofs_checks import claim, note, prove
from proofs_checks.claims import predicates

N = 60
LARGE = [
    Partition.top(N),
    Partition.bottom(N),
    Partition.from_shape([30, 30]),
    Partition.from_shape([53, 7]),
    Partition.from_keys([item % 7 for item in range(N)]),
]
CASES = [{"p": p, "q": q} for p in LARGE for q in LARGE]
RARE = [
    *("p.n >= 50", "p.n == 60", "p.n // 30 == 2", "p.n % 61 == 60", "p.n ** 2 > 3000"),
    *("exact.size(p) > 200", "len(q.blocks) > 6", "max(p.shape) == 53", "2 ** p.n > 10 ** 15"),
    *("p == q and p.n > 40", "any(k == 30 for k in q.shape)", "exact.log(p.n) > 4"),
    "sum(k ** 3 for k in p.shape) > 50_000",
]
# Each row: what is false or raises on some large case, and a twin that never is.
NUMBERS = [
    ("nmi(p, q, norm='typo', undefined=0)", "nmi(p, q, norm='max', undefined=0)"),
    ("nmi(p, q, nrom='max', undefined=0)", "nmi(p, q, undefined=0)"),
    ("nmi(p, q, 'max', 2, undefined=0)", "nmi(p, q, 'max', undefined=0)"),
    ("exact.v_measure(p, q, beta=-1, undefined=0)", "exact.v_measure(p, q, beta=2, undefined=0)"),
    ("exact.f_measure(p, q, score='f2', undefined=0)", "exact.hamming(p, q)"),
    ("exact.renyi_entropy(p, -1)", "exact.entropy(p)"),
    ("exact.entropy(p, base=1)", "exact.entropy(p, base=2)"),
    ("(never(p, q, base=0, undefined=0))", "never(p, q, base=2, undefined=0)"),
    ("odds(p, q, power=2, undefined=0)", "odds(p, q, undefined=0)"),
    ("p.n // exact.size(p)", "p.n // len(p.blocks)"),
    ("p.n % (p.n - 60)", "p.n % 60"),
    ("Fraction(exact.size(p), exact.size(p))", "Fraction(exact.size(p), p.n)"),
    ("Fraction(exact.size(q)) ** -1", "Fraction(q.n) ** -1"),
    ("exact.log(exact.size(p))", "exact.log(p.n)"),
    ("exact.sqrt(50 - p.n)", "exact.sqrt(p.n)"),
    ("math.comb(55 - p.n, 2)", "math.comb(p.n, 2)"),
    ("math.comb(p.n, k=2)", "math.comb(p.n, 3)"),
    ("(1 << (55 - p.n))", "(p.n << 1)"),
    ("sum(Fraction(1, k - 30) for k in p.shape)", "sum(Fraction(1, k) for k in p.shape)"),
    ("min(p.n, 3, default=0)", "min(p.n, 3)"),
    ("exact.size(Partition.top(Fraction(p.n)))", "exact.size(Partition.top(p.n))"),
    ("first([p.n])", "first((p.n,))"),
    ("(note(p.n) or 0)", "(note('n', p.n) or 0)"),
    ("lattice.distance(p, q, 'sise')", "exact.rank(p | q)"),
]
USES = ["X >= X", "X == X", "0 * X == 0", "X - X == 0", "(X, True)[1]", "X < X + 1", "[X] != []"]
CONDITIONS = [
    ("odds(p, p, undefined=0) == 1", "odds(p, p, undefined=0) == 0"),
    ("share(p, p, undefined=0) != 1 or exact.size(p) > 0", "share(p, p, undefined=0) == 1"),
    ("exact.wallace(p, p, undefined=0) == 0", "exact.wallace(p, p, undefined=0) == 1"),
    ("exact.wallace(p, q, undefined=2) <= 1", "exact.wallace(p, q, undefined=1) <= 1"),
    ("2 * (p.n // 7) == 2 * p.n // 7", "7 * (p.n // 7) <= p.n"),
    ("exact.size(p & q) < exact.size(p)", "exact.size(p & q) <= exact.size(p)"),
    ("exact.entropy(p, base=2) <= exact.entropy(p)", "exact.entropy(p) <= exact.log(p.n)"),
    ("sum(k * k for k in p.shape) > p.n", "sum(k * k for k in p.shape) >= p.n"),
    ("exact.rand(p, q) ** 2 < 1", "exact.rand(p, q) <= 1"),
]
FRAMES = ["not (R) or C", "C if R else True", "all([not (R) or C, p.n > 0])"]
NAMES = {
    **{"exact": exact, "lattice": lattice, "math": math, "note": note},
    **{"Fraction": Fraction, "Partition": Partition, "nmi": exact.normalized_mutual_information},
    "first": cache(lambda values: values[0]),
    "never": exact.Measure(lambda table: Fraction(table.n, table.n - table.n)),
    "odds": exact.Measure(lambda table: Fraction(table.n, exact.mirkin(table)), normalised=True),
    "share": exact.Measure(lambda table: table.pairs.in_both / table.pairs.in_a, normalised=True),
}


def drawn(draw, pair):
    rare, frame = draw.choice(RARE), draw.choice(FRAMES)
    for condition in pair:
        text = frame.replace("C", "\0").replace("R", rare).replace("\0", f"({condition})")
        names = dict(NAMES)
        exec(f"def f(p: Partition, q: Partition) -> bool: return {text}", names)
        yield text, names["f"]


def plainly(predicate, case):
    try:
        return predicate(**case)
    except UndefinedError as error:
        return SKIP if error.inputs else FAIL
    except Exception:
        return FAIL


def test_a_late_failure_is_never_proved(seed=0):
    draw, seen = random.Random(seed), Counter()
    uses = [[use.replace("X", x) for x in row] for row in NUMBERS for use in [draw.choice(USES)]]
    for pair in uses + CONDITIONS:
        for text, predicate in drawn(draw, pair):
            outcomes = [plainly(predicate, case) for case in CASES]
            # The reading must be right by itself, whatever is compared before a proof is given.
            tree = predicates.read_predicate(predicate, claim(predicate).domain, {}, for_proof=True)
            for case, outcome in zip([] if isinstance(tree, Opaque) else CASES, outcomes):  # noqa: B905
                assert predicates.values_on(case, N)[tree.args[0]] in (outcome, FAIL), (text, case)
            fails = False in outcomes or FAIL in outcomes
            is_proved = prove(predicate, n=2, effort=0, jobs=1).status == "proved"
            assert not (fails and is_proved), text
            seen.update(failing=fails, proved=is_proved)
    assert seen["failing"] >= 25 and seen["proved"] >= 20, seen


def test_an_algorithm_that_may_refuse_a_case_is_not_proved_away():
    def alike(p: Partition, q: Partition) -> bool:
        return (
            0 * exact.reduced_mutual_information(Table.from_labels(p, q), undefined=0) == 0 or True
        )

    assert prove(alike, n=2, effort=0).status == "holds"
