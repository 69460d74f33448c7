"""Means under permutation, the conditions of their rules, and Jensen's inequality."""

import random
from fractions import Fraction
from itertools import product
from math import comb, isclose

import pytest

import exact
from exact import Partition, Table, adjusted, log, null_mean, null_variance, size, sqrt
from exact import adjusted_mutual_information as ami
from exact import entropy as H
from exact import expected_mutual_information as emi
from exact import mutual_information as mi
from exact.terms import var
from proofs_checks import assume, check, claim, measure_claims
from proofs_checks.certificates import InvalidCertificate, check_certificate
from proofs_checks.certificates.checker.language import parse
from proofs_checks.certificates.checker.meaning import Case, Scope
from proofs_checks.certificates.checker.order import Order
from proofs_checks.certificates.theorems import NoProof, Theorem
from proofs_checks.proving import _attempt
from tests.proofs_checks.certificates.printed import faults_in
from tests.proofs_checks.certificates.test_facts import partitions, place, value
from tests.proofs_checks.certificates.test_lemmas import document_of

P = Partition
CELLS = "fixed & shuffled"


def attempt(statement, effort=1, lemmas=()):
    return _attempt(claim(statement), effort, lemmas)


def K(p):
    return len(p.blocks)


def chance_pairs(p, q):
    return Fraction(size(p) * size(q), comb(p.n, 2))


def coarsening_lowers_emi(p: P, q: P, r: P):
    assume(q <= r)
    return 0 <= emi(p, r) <= emi(q, p) <= min(H(p), H(q))


def ami_below_nmi(p: P, q: P):
    return ami(p, q) <= exact.normalized_mutual_information(p, q)


def adjusted_vi_is_ami(p: P, q: P):
    assume(1 < K(p) < p.n)
    return adjusted(exact.variation_of_information, p, q) == ami(p, q)


def mean_of_chi_squared(table: Table):
    assume(table.n > 1)
    freedom = (table.rows.blocks - 1) * (table.columns.blocks - 1)
    return null_mean("chi_squared", table) == Fraction(table.n * freedom, table.n - 1)


def mean_of_an_adjusted_measure(p: P, q: P):
    assume(size(p) > 0 and p != Partition.top(p.n))
    return null_mean(adjusted_wallace, p, p) == 0 <= null_variance(mi, p, q)


def adjusted_wallace(table):
    return adjusted(exact.wallace, table)


def jaccard_is_convex(p: P, q: P):
    assume(size(p) > 0 and p.n > 1)
    mean = chance_pairs(p, q)
    return null_mean(exact.jaccard, p, q) >= mean / (size(p) + size(q) - mean)


def mi_below_chi_squared(p: P, q: P):
    return mi(p, q) <= log(1 + exact.chi_squared(p, q) / p.n)


def collisions_of_three(p: P):
    return 2 * H(p) >= -log(Fraction(sum(k**3 for k in p.sizes), p.n**3))


def equal_blocks_have_most_roots(p: P):
    return sum(sqrt(k) for k in p.sizes) <= sqrt(p.n * K(p))


def equal_blocks_have_fewest_cubes(p: P):
    return sum(k**3 for k in p.sizes) * K(p) ** 2 >= p.n**3


@pytest.mark.parametrize(
    "statement",
    [
        *(coarsening_lowers_emi, ami_below_nmi, adjusted_vi_is_ami, mean_of_chi_squared),
        *(mean_of_an_adjusted_measure, jaccard_is_convex, mi_below_chi_squared),
        *(collisions_of_three, equal_blocks_have_most_roots, equal_blocks_have_fewest_cubes),
    ],
)
def test_a_theorem_is_proved(statement):
    assert isinstance(found := attempt(statement, 3), Theorem), found


def test_each_printed_line_about_means_is_true():
    faults, evaluated = faults_in(attempt(coarsening_lowers_emi).to_json())
    assert evaluated and not faults


@pytest.mark.parametrize(
    "cell",
    [
        "adjusted_rand.constant_baseline",
        "standardized_mutual_information.constant_baseline",
        "expected_mutual_information.split_monotone",
        "normalized_mutual_information.merge_monotone",
        "conditional_entropy.triangle",
    ],
)
def test_a_property_is_proved(cell):
    measure, name = cell.split(".")
    assert isinstance(found := _attempt(measure_claims(measure)[name], 1), Theorem), found


@pytest.mark.parametrize(
    "body",
    [
        f"pairs({CELLS})**2 + tuples(3, {CELLS})*entropy(shuffled) + pairs(s & t)",
        f"pairs({CELLS})**3 + pairs({CELLS})*tuples(3, {CELLS})",
        "over_cells(fixed, shuffled, size**3*log(row)/column + size**2/(row + column) + 1)",
        "over_empty(shuffled, fixed, row*column**2) + over_blocks(shuffled, 1/size)",
        f"(1 if same(fixed, shuffled) else pairs({CELLS}))/blocks(fixed | shuffled)",
        f"max(pairs({CELLS}), 1)**2 - mean(shuffled, fixed, blocks({CELLS})*pairs(fixed))",
    ],
)
def test_the_rules_of_means_keep_the_value(body):
    has_branches = "if" in body or "max" in body  # Against the top they are the caller's cases.
    for n, sides in (
        (2, "s, t"),
        (3, "t, s"),
        (4, "s, s" if has_branches else "s, top"),
        (6, "s, t"),
    ):
        case = Case(Order(map(var, "st")), Scope({}, {}))
        for k in range(1, 7):
            case = case.assuming(parse(f"n {'==' if n == k else '>' if n > k else '<'} {k}"))
        mean = parse(f"mean({sides}, {body if n < 6 else body.partition(' - ')[0]})")
        rewritten, every = parse(repr(case(mean))), partitions(n)
        for s, t in random.Random(n).choices(list(product(every, repeat=2)), k=3):
            at = place(n) | {"s": s, "t": t}
            assert isclose(value(rewritten, at), value(mean, at), abs_tol=1e-7)


def skew(table):
    b, c = (x - table.pairs.in_both for x in (table.pairs.in_a, table.pairs.in_b))
    return (b - c) / (b + c)


plain_skew, normalised_skew = exact.Measure(skew), exact.Measure(skew, normalised=True)
HALVES = P.parse("12|34")


def under_another_model(p: P, q: P):
    assume(p.n > 1)
    return null_mean(exact.shared_pairs, p, q, model="all") == chance_pairs(p, q)


def adjusted_under_another_model(p: P, q: P):
    assume(1 < K(p) < p.n)
    return adjusted(exact.rand, p, q, model="fixed_blocks") == exact.adjusted_rand(p, q)


def by_a_hypothesis(p: P, q: P):
    assume(p == q)
    return emi(p, q) == mi(p, q)


def by_a_case(p: P, q: P):
    return null_mean(exact.shared_pairs, p, q) == size(p) if p <= q else True


def by_a_known_count(p: P, q: P):
    assume(size(p & q) == 2)
    return null_mean(exact.shared_pairs, p, q) == 2


def past_zero_over_zero(p: P, q: P):
    assume(size(p) == size(q))
    return null_mean(normalised_skew, p, q) == 0


def past_undefined(p: P, q: P):
    assume(size(p) == size(q))
    return null_mean(plain_skew, p, q, undefined=5) == 0


def past_undefined_of_a_measure(p: P, q: P):
    return null_mean(exact.completeness, p, q, undefined=5) <= 1


@pytest.mark.parametrize(
    ("statement", "p", "q"),
    [
        (under_another_model, P.parse("123|4"), HALVES),
        (adjusted_under_another_model, P.parse("123|4"), P.parse("12|3|4")),
        *((x, HALVES, HALVES) for x in (by_a_hypothesis, by_a_case, by_a_known_count)),
        *((x, HALVES, HALVES) for x in (past_zero_over_zero, past_undefined)),
        (past_undefined_of_a_measure, HALVES, P.top(4)),
    ],
)
def test_what_breaks_a_condition_is_not_proved(statement, p, q):
    assert not statement(p, q)
    assert isinstance(found := attempt(statement), NoProof) and "bug" not in found.reason


def test_a_mean_under_any_model_is_enumerated_by_tables():
    def centred(p: P, q: P):
        return null_mean("rand", p, q, model="all") == null_mean("rand", q, q, model="all")

    verdict = check(centred, n=5)
    assert verdict.status == "holds" and verdict.cases < 200 and "opaque" not in verdict.reason
    assert check(under_another_model, n=4).status == "refuted"


def test_a_lemma_on_means_serves_equal_partitions_and_says_no_more_of_them():
    def bound(p: P, q: P):
        return emi(p, q) <= H(p)

    def of_itself(p: P):
        return emi(p, p) <= H(p)

    def attained(p: P):
        return emi(p, p) == H(p)

    lemmas = [attempt(bound)]
    assert isinstance(attempt(of_itself, lemmas=lemmas), Theorem)
    assert isinstance(found := attempt(attained, lemmas=lemmas), NoProof)
    assert "bug" not in found.reason


def by_each_relabelling(mean, steps, hypothesis="True", relation=">=", **more):
    statement = {"partitions": ["p", "q", "r"], "claims": [f"{mean} {relation} 0"]}
    step = {"mean": mean, "is": relation, "proof": steps} | more
    first = [{"suppose": f"not {hypothesis}", "proof": []}] if hypothesis != "True" else []
    return document_of(statement | {"hypothesis": hypothesis}, [*first, step])


SOME = "1 if same(fixed, shuffled) else"
SPLIT = [{"suppose": "same(p, relabelled3)", "proof": []}]
BEYOND = f"mean(p, q, entropy({CELLS}) - entropy(fixed))"
MORE = [{"fact": "information", "of": ["relabelled3", "relabelled3", "p"]}]


def test_the_checker_takes_what_holds_for_each_relabelling():
    assert "mean(p, q" in check_certificate(by_each_relabelling(BEYOND, MORE))
    observed = by_each_relabelling(f"mean(p, p, {SOME} 0)", SPLIT, relation=">")
    assert "> 0" in check_certificate(observed)


@pytest.mark.parametrize(
    ("document", "fault"),
    [
        (by_each_relabelling(f"mean(p, q, {SOME} -1)", [], "same(p, q)"), "does not settle"),
        (by_each_relabelling(f"mean(p, p, {SOME} -1)", SPLIT), "claim is false"),
        (by_each_relabelling(f"mean(p, q, {SOME} 0)", SPLIT, relation=">"), "does not settle"),
        (by_each_relabelling("mean(p, q, 0)", [], relation=">", at="1"), "claim is false"),
        (by_each_relabelling("mean(p, q, 0)", [], relation="<"), "no mean is shown"),
        (by_each_relabelling("mean(p, q, pairs(r & shuffled))", []), "third partition"),
        (by_each_relabelling("mean(p, q, over_items(block(r)*block(shuffled)))", []), "third"),
        (by_each_relabelling("mean(p, q, pairs(relabelled3))", []), "no partition of"),
        (by_each_relabelling("mean(p, q, block(fixed))", []), "no mean can be taken"),
        (by_each_relabelling("mean(p, q, 1) + mean(p, r, 1)", []), "different partitions"),
        (by_each_relabelling("mean(p, q, 1) + pairs(p)", []), "no mean can be taken"),
    ],
)
def test_a_forged_step_is_rejected(document, fault):
    with pytest.raises(InvalidCertificate, match=fault):
        check_certificate(document)


def test_the_relabelling_is_a_partition_of_which_nothing_was_supposed():
    hidden = "over_items(pairs(relabelled3) if block(p) == 1 else 0) >= 0"
    document = by_each_relabelling(BEYOND, MORE)
    (steps,) = document["proofs"]
    document["proofs"] = [[{"suppose": hidden, "proof": steps}, *steps]]
    with pytest.raises(InvalidCertificate, match="no partition of"):
        check_certificate(document)


@pytest.mark.parametrize(
    ("definition", "claim"),
    [
        (["f(s)", "pairs(s & shuffled)"], "mean(p, p, f(fixed)) >= 0"),
        (["f(s)", "mean(top, top, pairs(s))"], "mean(p, p, f(fixed)) == pairs(top)"),
    ],
)
def test_a_definition_cannot_reach_across_a_mean(definition, claim):
    statement = {"partitions": ["p"], "definitions": [definition], "claims": [claim]}
    with pytest.raises(InvalidCertificate, match=r"depends on more|would capture"):
        check_certificate(document_of(statement, []))


def test_a_lemma_cannot_be_given_a_side_of_a_mean():
    lemma = document_of({"partitions": ["s"], "claims": ["pairs(s) >= 0"]}, [])
    step = {"lemma": 0, "of": {"s": "shuffled"}, "proof": []}
    with pytest.raises(InvalidCertificate, match="no partition of the statement"):
        check_certificate(document_of({"claims": ["n > 0"]}, [step], lemmas=[lemma]))


def test_what_fails_only_at_a_large_n_is_not_proved():
    rng = random.Random(22)
    large = rng.randrange(10**6, 10**9)

    def few_triples(p: P, q: P):
        return null_mean(lambda table: table.cells.tuples(3), p, q) < large

    def rare_size(p: P, q: P):
        return null_mean(lambda table: int(table.cells.pairs == large), p, q) == 0

    def little_information(p: P, q: P):
        return emi(p, q) <= log(large)

    def beyond_jensen(p: P):
        return sum(sqrt(k) for k in p.sizes) <= sqrt(p.n * min(K(p), large))

    for statement in few_triples, rare_size, little_information, beyond_jensen:
        assert isinstance(found := attempt(statement), NoProof) and "bug" not in found.reason
