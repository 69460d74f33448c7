"""Lemmas, the copy lemma, restrictions, and the step that a failed proof names."""

import random
from fractions import Fraction
from itertools import product
from math import log

import pytest

import exact
import lattice
from exact import Partition, dice, jaccard, sqrt
from exact import adjusted_rand as ari
from exact import entropy as H
from exact.expression import Opaque
from proofs_checks import assume, check, claim, every_weight, prove
from proofs_checks.certificates import InvalidCertificate, check_certificate
from proofs_checks.certificates.checker.copies import alike, independence
from proofs_checks.certificates.checker.every_n import in_words
from proofs_checks.certificates.theorems import NoProof, Theorem
from proofs_checks.proving import _attempt
from tests.proofs_checks.certificates.theorems import cmi, true_zhang_yeung


def dice_near_jaccard(p: Partition, q: Partition):
    return dice(p, q) <= jaccard(p, q) + 3 - 2 * sqrt(2)


def ari_below_dice(p: Partition, q: Partition):
    return ari(p, q) <= dice(p, q)


def test_lemmas_serve_other_names_and_terms_and_go_into_the_certificate():
    def on_a_meet(x: Partition, y: Partition, z: Partition):
        return ari(y & z, x) - jaccard(x, y & z) <= Fraction(172, 1000)

    proved = prove(ari_below_dice, n=3)
    verdict = prove(on_a_meet, n=3, using=[proved, dice_near_jaccard])
    document = verdict.certificate.to_json()
    assert len(document["lemmas"]) == 2 and "x, y, z" in check_certificate(document)
    assert set(proved.certificate.axioms) <= set(verdict.certificate.axioms)
    document["lemmas"][1]["proofs"] = [[]]
    with pytest.raises(InvalidCertificate):
        check_certificate(document)


def test_a_lemma_serves_twice_by_way_of_a_term_that_the_claim_lacks():
    d = exact.matching_distance

    def triangle(p: Partition, q: Partition, r: Partition):
        return d(p, r) <= d(p, q) + d(q, r)

    def quadrilateral(p: Partition, q: Partition, r: Partition, s: Partition):
        return d(p, s) <= d(p, q) + d(q, r) + d(r, s)

    assert prove(quadrilateral, n=2, effort=3, using=[triangle]).status == "proved"


def test_a_lemma_that_only_holds_is_never_used():
    def small(p: Partition):
        return exact.size(p) < 10**9

    def smaller(p: Partition):
        return exact.size(p) < 2 * 10**9

    verdict = prove(smaller, n=3, effort=0, using=[small, check(small, n=3)])
    assert verdict.status == "holds" and "The lemma small has no proof" in verdict.reason


def document_of(statement, steps, **more):
    empty = {"partitions": [], "counts": [], "weights": {}, "definitions": [], "hypothesis": "True"}
    statement = empty | statement
    head = {"format": "partlab-proof", "version": 1, "says": in_words(statement)}
    return head | {"statement": statement, "proofs": [steps]} | more


def from_a_lemma_on_counts(value):
    lemma = document_of({"counts": ["k"], "claims": ["k >= 0"]}, [])
    side = {"suppose": f"{value} >= 0", "proof": []}
    steps = [{"lemma": 0, "of": {"k": value}, "proof": [side]}]
    return document_of({"claims": [f"{value} >= 0"]}, steps, lemmas=[lemma])


@pytest.mark.parametrize("value", ["n - 2", "-1", "n/2"])
def test_a_lemma_on_counts_takes_only_counts(value):
    assert check_certificate(from_a_lemma_on_counts("2*n"))
    with pytest.raises(InvalidCertificate):
        check_certificate(from_a_lemma_on_counts(value))


def test_a_lemma_on_a_weight_takes_only_that_kind():
    @claim(over={"f": every_weight("preserving", "supermodular")})
    def rises(p: Partition, q: Partition, f):
        return f(p & q) <= f(p)

    lemma = prove(rises, n=2).certificate.to_json()
    steps = [{"lemma": 0, "of": {"p": "p", "q": "q", "f": "f"}, "proof": []}]
    side = {"suppose": "weight(f, p & q) <= weight(f, p)", "proof": []}
    steps[0]["proof"] = [side]
    assert check_certificate(document_of(lemma["statement"], steps, lemmas=[lemma]))
    falls = lemma["statement"] | {"weights": {"f": ["inverting", "supermodular"]}}
    with pytest.raises(InvalidCertificate, match="kind"):
        check_certificate(document_of(falls, steps, lemmas=[lemma]))


def matus(s):
    def inequality(a: Partition, b: Partition, c: Partition, d: Partition):
        top = Partition.top(a.n)
        ingleton = cmi(a, b, c) + cmi(a, b, d) + cmi(c, d, top) - cmi(a, b, top)
        rest = Fraction(s * (s + 1), 2) * (cmi(a, c, b) + cmi(a, b, c))
        return s * ingleton + cmi(b, c, a) + rest >= 0

    return claim(inequality)


@pytest.mark.parametrize("statement", [claim(true_zhang_yeung), matus(1), matus(2)])
def test_copies_prove_what_shannon_cannot(statement):
    assert _attempt(statement, 10).axioms == ("copy", "information")


def test_no_multiple_of_ingletons_inequality_is_proved():
    rng = random.Random(0)
    for _ in range(2):
        slack = Fraction(1, rng.randrange(10**3, 10**6))

        def nearly(a: Partition, b: Partition, c: Partition, d: Partition, slack=slack):
            top = Partition.top(a.n)
            return cmi(a, b, top) <= cmi(a, b, c) + cmi(a, b, d) + cmi(c, d, top) + slack * H(a)

        assert isinstance(_attempt(claim(nearly), 0), NoProof)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda step: step["terms"].append(["1", "information", [4], [4], []]), "not cancel"),
        (lambda step: step["terms"].append(["-1", "information", [0], [1], []]), "negative"),
        (lambda step: step["terms"].append(["0", "alike", 4, [0, 1, 2, 3]]), "over its base"),
        (lambda step: step["terms"].append(["0", "independent", 3]), "unknown"),
        (lambda step: step["copies"][0][1].append(4), "not yet made"),
    ],
)
def test_a_copy_stays_within_its_step(change, fault):
    document = _attempt(claim(true_zhang_yeung), 10).to_json()
    (step,) = [
        x for outer in document["proofs"][0] for x in outer.get("proof", []) if "copies" in x
    ]
    change(step)
    with pytest.raises(InvalidCertificate, match=fault):
        check_certificate(document)


def test_a_copy_exists_for_all_partitions_of_four_items():
    """The copy is made outright: its value is that of a second item, from the same base cell."""
    for labels in product([p.labels for p in lattice.partitions(4)], repeat=3):
        items = list(zip(*labels, strict=True))
        cells = [[y for y in items if y[1] == x[1]] for x in items]
        law = [
            ((*x, y[0]), 1 / 4 / len(cell))
            for x, cell in zip(items, cells, strict=True)
            for y in cell
        ]

        def entropy(places, law=law):
            shares = {}
            for values, share in law:
                key = tuple(values[place] for place in sorted(places))
                shares[key] = shares.get(key, 0) + share
            return -sum(share * log(share) for share in shares.values())

        base = frozenset([1])
        for form in independence(3, base), alike(3, 0, base), alike(3, 0, frozenset()):
            assert abs(sum(sign * entropy(places) for sign, places in form)) < 1e-9


def pairs_add_up(p: Partition, r: Partition):
    return sum(exact.size(p.restrict(b)) for b in r.blocks) == exact.size(p & r)


def cells_add_up(p: Partition, r: Partition):
    return sum(len(p.restrict(b).blocks) - 1 for b in r.blocks) == len((p & r).blocks) - len(
        r.blocks
    )


def vi_within_blocks(p: Partition, q: Partition, r: Partition):
    vi = exact.variation_of_information
    local = sum(len(b) * vi(p.restrict(b), q.restrict(b)) for b in r.blocks)
    return local == p.n * vi(p & r, q & r)


def hamming_within_blocks(p: Partition, q: Partition, r: Partition):
    local = sum(exact.hamming(p.restrict(b), q.restrict(b)) for b in r.blocks)
    return local <= exact.hamming(p, q)


def a_cover_from_below(p: Partition, q: Partition):
    return (p in lattice.lower_covers(q)) == (p < q and exact.rank(q) == exact.rank(p) + 1)


def a_chain_of_two(p: Partition, q: Partition):
    return ({p & q, p | q} == {p, q}) == (p <= q or q <= p) and (len({p, q}) == 1) == (p == q)


@pytest.mark.parametrize(
    "statement",
    [
        pairs_add_up,
        cells_add_up,
        vi_within_blocks,
        hamming_within_blocks,
        a_cover_from_below,
        a_chain_of_two,
    ],
)
def test_restrictions_covers_and_sets_are_read_and_proved(statement):
    assert isinstance(_attempt(claim(statement), 1), Theorem)
    cases = product(lattice.partitions(4), repeat=claim(statement).domain.arity)
    assert all(statement(*case) for case in cases)


@pytest.mark.parametrize(
    "term",
    [
        lambda p, b: exact.size(p.restrict(b)) ** 2,
        lambda p, b: exact.size(p.restrict(b) | p.restrict(b) & p.restrict(b)) * H(p.restrict(b)),
        lambda p, b: max(p.restrict(b).sizes),
        lambda p, b: exact.size(p.restrict(b) & Partition.top(p.n)) if p.n > 50 else 0,
    ],
)
def test_other_uses_of_a_restriction_are_opaque(term):
    def statement(p: Partition, r: Partition):
        return sum(term(p, b) for b in r.blocks) >= 0

    assert isinstance(claim(statement).reading, Opaque)


def test_the_blocks_of_a_shape_restrict_nothing():
    def statement(p: Partition, r: Partition):
        blocks = Partition.from_shape(r.shape).blocks
        return p.n < 50 or sum(exact.size(p.restrict(b)) for b in blocks) == exact.size(p & r)

    assert isinstance(claim(statement).reading, Opaque)


def test_a_failed_proof_names_its_step():
    def late(p: Partition):
        assume(p.n > 2)
        return exact.size(p) >= 0 and exact.size(p) <= 1000

    assert "missing is pairs(p) - 1000 <= 0" in _attempt(claim(late), 0).reason


@pytest.mark.parametrize(
    ("constant", "is_proved"),
    [(3 - 2 * sqrt(2), True), (Fraction(172, 1000), True), (Fraction(17157, 100000), False)],
)
def test_the_ends_of_a_chain_are_proved_without_its_middle(constant, is_proved):
    def ends(p: Partition, q: Partition, r: Partition):
        return ari(p & r, q) - constant <= jaccard(q, p & r)

    found = _attempt(claim(ends), 10)
    assert isinstance(found, Theorem) is is_proved
    assert not is_proved or "Dice" in str(found.to_json()["lemmas"])


def test_a_claim_without_partitions_seeks_no_chain():
    def dips(n: int):
        return n**4 + 100 >= 20 * n * n + 2

    assert isinstance(_attempt(claim(dips), 3), NoProof)
