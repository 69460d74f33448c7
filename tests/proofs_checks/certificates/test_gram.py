"""Gram matrices, roots, expansions, and differences over subsets."""

import json
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import prod

import pytest

import exact
from exact import Partition, sqrt
from exact import adjusted_rand as ari
from exact.terms import var
from proofs_checks import assume, claim, measure_claims
from proofs_checks.certificates import InvalidCertificate, check_certificate
from proofs_checks.certificates.checker.every_n import in_words
from proofs_checks.certificates.checker.expansion import in_variables
from proofs_checks.certificates.checker.language import parse
from proofs_checks.certificates.checker.meaning import Case, Scope
from proofs_checks.certificates.checker.order import Order
from proofs_checks.certificates.checker.subsets import differences, weight_of
from proofs_checks.certificates.theorems import NoProof, Theorem
from proofs_checks.proving import DEFAULT_EFFORT, _attempt
from tests.proofs_checks.certificates.printed import faults_in
from tests.proofs_checks.certificates.test_facts import Blocks, partitions, place, value
from tests.proofs_checks.certificates.test_theorems import attempt


def triangle(d, factor=1):
    def inequality(p: Partition, q: Partition, r: Partition):
        return d(p, r) <= factor * (d(p, q) + d(q, r))

    return claim(inequality)


def tschuprow_angle(p, q):
    rows, columns = len(p.blocks) - 1, len(q.blocks) - 1
    assume(rows > 0 and columns > 0)
    return exact.acos(exact.chi_squared(p, q) / p.n / sqrt(rows * columns))


TRUE = {
    "root of ARI": triangle(lambda p, q: sqrt(1 - ari(p, q))),
    "ARI up to 3/2": triangle(lambda p, q: 1 - ari(p, q), Fraction(3, 2)),
    "ARI up to 2": triangle(lambda p, q: 1 - ari(p, q), 2),
    "chords": triangle(lambda p, q: sqrt(1 - exact.fowlkes_mallows(p, q))),
    "Tschuprow": triangle(tschuprow_angle),
    "MARI": measure_claims("modified_adjusted_rand")["range"],
    "Sokal and Sneath": measure_claims("sokal_sneath_3")["merge_monotone"],
}


@pytest.mark.parametrize("name", TRUE)
def test_a_theorem_has_a_proof_of_kilobytes(name):
    found = _attempt(TRUE[name], DEFAULT_EFFORT)
    assert isinstance(found, Theorem), found
    assert len(json.dumps(found.document)) < 100_000


@pytest.mark.parametrize(
    ("name", "axiom"),
    [
        ("true_ari_at_least_minus_half", "subsets"),
        ("true_chi2_distance_metric", "cauchy schwarz"),
        ("true_correlation_distance_metric", "angles"),
        ("true_sqrt_dice_metric", "pattern"),
    ],
)
def test_a_theorem_of_the_field_names_its_axiom(name, axiom):
    assert axiom in attempt(name).axioms


def nearly_true(rng):
    """Each is true of every small case."""
    large = rng.randrange(10**3, 10**6)
    hair = Fraction(1, large)

    def bounded(p: Partition, q: Partition):
        return ari(p, q) >= Fraction(-1, 2) + hair * (p.n - 4)

    def but_for_one_n(p: Partition):
        return (p.n - large) ** 2 + exact.size(p) > 0

    def few_pairs(p: Partition, q: Partition):
        return exact.size(p) * exact.size(q) <= large * (exact.size(p & q) + p.n)

    def chi_squared_distance(p, q):
        squared = len(p.blocks) + len(q.blocks) - 2 * exact.chi_squared(p, q) / p.n - 2
        return sqrt(squared + hair * (len(p.blocks) - len(q.blocks)) ** 4)

    yield from map(claim, (bounded, but_for_one_n, few_pairs))
    yield triangle(lambda p, q: 1 - ari(p, q), Fraction(3, 2) - hair)
    yield triangle(lambda p, q: sqrt(exact.hamming(p, q) + hair * exact.hamming(p, q) ** 3))
    yield triangle(chi_squared_distance)


def test_what_fails_only_at_a_large_n_is_not_proved():
    for statement in nearly_true(random.Random(22)):
        assert isinstance(_attempt(statement, 1), NoProof)


def document(text, *steps):
    statement = {"partitions": ["p", "q"], "counts": [], "weights": {}, "definitions": []}
    statement |= {"hypothesis": "True", "claims": [text]}
    proofs = {"statement": statement, "says": in_words(statement), "proofs": [list(steps)]}
    return {"format": "partlab-proof", "version": 1} | proofs


def by_subsets(text):
    return document(f"{text} >= 0", {"subsets": text})


def test_differences_prove_what_the_patterns_do_not():
    assert check_certificate(by_subsets("n*pairs(p) - 2*pairs(p) - 3*tuples(3, p)"))
    assert not faults_in(by_subsets("over_items(block(p)*block(q)) - n"))[0]


@pytest.mark.parametrize(
    ("text", "weight"),
    [
        ("pairs(p) + pairs(q) - pairs(p | q)", 2),
        ("pairs(p) + pairs(q) - pairs((p | q) & (q | p))", 2),
        ("blocks(p) - n", 1),
        ("-entropy(p)", 1),
        ("1 - largest(p)", 1),
        ("over_items(1/block(p)**2) - n", 1),
        ("2*pairs(p) + 2*pairs(q) + n - over_items(block(p | q))", 2),
    ],
)
def test_differences_are_refused_where_items_outside_a_set_matter(text, weight):
    """Each holds on as many items as its weight would be, and fails on one more."""
    least = [
        min(value(parse(text), place(n) | {"p": p, "q": q}) for p, q in pairs_of(n))
        for n in (weight, weight + 1)
    ]
    assert least[0] >= 0 > least[1]
    with pytest.raises(InvalidCertificate, match="no count of items"):
        check_certificate(by_subsets(text))


@pytest.mark.parametrize(
    "text",
    [
        "-1",
        "n*(n - 1)*(n - 2)*(n - 4)",
        "pairs(p)*pairs(q) - tuples(4, p)",
        "pairs(p) - tuples(3, p)",
        "2*pairs(p) + 2*pairs(q) + n - over_items(block(p)*block(q))",
        "-tuples(11, p)",
    ],
)
def test_a_negative_share_is_found(text):
    with pytest.raises(InvalidCertificate, match=r"negative share|more than 10 items"):
        check_certificate(by_subsets(text))


def pairs_of(n):
    return product(partitions(n), repeat=2)


def polynomial(text):
    return Case(Order(map(var, "pq")), Scope({}, {}))(parse(text, "number")).expanded


@pytest.mark.parametrize(
    "text",
    [
        "3*pairs(p)*pairs(q) - n**2*pairs(p & q) + 7*n*tuples(3, q) + 5",
        "n*over_items(block(p)*block(q)) - 11*over_items(block(p & q)*block(q)**2)",
    ],
)
def test_a_polynomial_is_the_sum_of_the_shares_that_the_checker_lists(text):
    whole = polynomial(text)
    atoms, weight = sorted(whole.atoms), weight_of(whole)

    def at(point):
        named = dict(zip(atoms, point, strict=True))
        return sum(c * prod(map(named.get, m)) for m, c in whole.terms.items())

    def within(items, sides):
        names = {item: new for new, item in enumerate(items)}
        cut = [[frozenset(names[i] for i in b if i in names) for b in side] for side in sides]
        p, q = (Blocks(filter(None, side)) for side in cut)
        return value(parse(text), place(len(items)) | {"p": p, "q": q})

    def share(items, sides):
        subsets = (x for k in range(len(items) + 1) for x in combinations(items, k))
        return sum((-1) ** (len(items) - len(x)) * within(x, sides) for x in subsets)

    listed = {sum(k * at(x) for x, k in each.items()) for each in differences(atoms, weight)}
    plain = {share(range(n), sides) for n in range(weight + 1) for sides in pairs_of(n)}
    assert weight == 4 and listed == plain
    rng = random.Random(5)
    assert not any(share(range(5), rng.choices(partitions(5), k=2)) for _ in range(10))


def test_every_way_to_partition_six_items_twice_is_met():
    """Up to renaming there are 298, as many as the integer matrices that add up to 6."""
    atoms = ["n", *(f"tuples({k}, {t})" for k in (2, 3, 4) for t in ("p", "q", "p & q"))]
    atoms = [polynomial(x).atom for x in (*atoms, "over_items(block(p)*block(q))")]
    met = [max(share) for share in differences(atoms, 6)]
    assert Counter(point[0] for point in met)[6] >= 298
    rng = random.Random(6)
    for p, q in (rng.choices(partitions(6), k=2) for _ in range(100)):
        assert tuple(value(x, place(6) | {"p": p, "q": q}) for x in atoms) in met


PATTERNS = [
    "pairs(p & q)",
    "pairs(p) - pairs(p & q)",
    "pairs(q) - pairs(p & q)",
    "pairs(top) - pairs(p) - pairs(q) + pairs(p & q)",
]


def test_an_expansion_keeps_the_value():
    text = "(3*pairs(top) - pairs(p)/2)**3*(pairs(q) - 5*pairs(p & q) + n) - 7*n**3"
    variables = [*PATTERNS, "2*n - 2"]
    found = in_variables(polynomial(text), list(map(polynomial, variables)))
    for p, q in random.Random(7).sample(list(pairs_of(5)), 10):
        at = place(5) | {"p": p, "q": q}
        values = [value(parse(x), at) for x in variables]
        assert sum(c * prod(map(pow, values, m)) for m, c in found.items()) == value(
            parse(text), at
        )


def by_expansion(text, variables, relation=">="):
    facts = [["p & q"], ["p", "q"], ["q", "p"], ["top", "p", "q"]]
    steps = [{"fact": "pattern", "of": ["2", *x]} for x in facts]
    steps.append({"expand": [{"multiplier": "-1", "factors": [text]}], "in": variables})
    wrong = f"{text} {'<' if relation == '>=' else '<='} 0"
    return document(f"{text} {relation} 0", {"suppose": wrong, "proof": steps})


def test_an_expansion_proves_a_sign():
    assert check_certificate(by_expansion("pairs(top)*pairs(p) - pairs(p)*pairs(q)", PATTERNS))


@pytest.mark.parametrize(
    ("text", "variables", "relation", "fault"),
    [
        ("pairs(top)*pairs(p & q) - pairs(p)*pairs(q)", PATTERNS, ">=", "wrong sign"),
        ("pairs(p) - pairs(q)", ["pairs(p) - pairs(q)"], ">=", "may be negative"),
        ("pairs(p) - pairs(q)", ["pairs(p)"], ">=", "atom is left"),
        ("pairs(p) - pairs(q)", [*PATTERNS, "pairs(p)"], ">=", "not independent"),
        ("pairs(p)*pairs(q) - 1", ["pairs(p)*pairs(q)"], ">=", "not linear"),
        ("pairs(p) - 1", PATTERNS, ">=", "wrong sign"),
        ("pairs(p) + pairs(q)", PATTERNS, ">", "no term of a contradiction is positive"),
    ],
)
def test_a_forged_expansion_is_rejected(text, variables, relation, fault):
    with pytest.raises(InvalidCertificate, match=fault):
        check_certificate(by_expansion(text, variables, relation))
