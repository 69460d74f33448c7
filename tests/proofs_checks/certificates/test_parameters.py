"""Proofs for every value of a parameter, also in an exponent."""

import random
from fractions import Fraction

import pytest

import exact
from exact import Partition, hamming, power, renyi_entropy, shared_pairs
from exact import tsallis_entropy as T
from proofs_checks import assume, claim
from proofs_checks.certificates import InvalidCertificate, check_certificate
from proofs_checks.certificates.checker.facts import arguments_of, instance
from proofs_checks.certificates.theorems import NoProof, Theorem
from proofs_checks.proving import _attempt
from tests.proofs_checks.certificates.test_lemmas import document_of


def attempt(predicate, effort=1):
    return _attempt(claim(predicate), effort)


def tversky_metric(p: Partition, q: Partition, r: Partition, alpha: Fraction):
    assume(alpha >= 1)

    def d(a, b):
        shared, apart = shared_pairs(a, b), hamming(a, b)
        return 1 - shared / (shared + alpha * apart) if shared + apart else 0

    return d(p, r) <= d(p, q) + d(q, r)


def tsallis_triangle(p, q, r, beta):
    return T(p & r, beta) + T(q, beta) <= T(p & q, beta) + T(q & r, beta)


def order_three_halves(p: Partition, q: Partition, r: Partition):
    return tsallis_triangle(p, q, r, Fraction(3, 2))


def refining_raises_entropy(p: Partition, q: Partition, beta: Fraction):
    assume(beta > 0 and p <= q)
    return T(p, beta) >= T(q, beta)


def collisions_bound_entropy(p: Partition):
    return renyi_entropy(p, 2) <= exact.entropy(p)


def shannon_lies_between(p: Partition, low: Fraction, high: Fraction):
    assume(0 < low < 1 < high)
    return T(p, high) <= exact.entropy(p) <= T(p, low)


def renyi_is_below_shannon(p: Partition, alpha: Fraction):
    assume(alpha > 1)
    return renyi_entropy(p, alpha) <= exact.entropy(p)


def renyi_is_monotone(p: Partition, q: Partition, alpha: Fraction):
    assume(alpha > 0 and p <= q)
    return renyi_entropy(p, alpha) >= renyi_entropy(q, alpha)


def renyi_falls_with_its_order(p: Partition):
    return renyi_entropy(p, 3) <= renyi_entropy(p, 2)


def v_measure_is_a_share(p: Partition, q: Partition, beta: Fraction):
    assume(beta > 0)
    return 0 <= exact.v_measure(p, q, beta=beta) <= 1


def at_most_k_blocks(p: Partition, k: int):
    assume(len(p.blocks) <= k)
    return exact.entropy(p) <= exact.log(k)


def bernoulli(x: Fraction, r: Fraction):
    assume(x > -1 and r >= 1)
    return power(1 + x, r) >= 1 + r * x


@pytest.mark.parametrize(
    "theorem",
    [
        *(tversky_metric, order_three_halves, refining_raises_entropy, collisions_bound_entropy),
        *(shannon_lies_between, renyi_is_below_shannon, renyi_is_monotone),
        renyi_falls_with_its_order,
        *(v_measure_is_a_share, at_most_k_blocks, bernoulli),
    ],
)
def test_theorems_with_parameters(theorem):
    found = attempt(theorem, 10)
    assert isinstance(found, Theorem), found
    assert check_certificate(found.to_json()) and found.lines()


def rare_failures(k):
    def just_below_one(p: Partition, q: Partition, r: Partition, beta: Fraction):
        assume(beta >= 1 - Fraction(1, k))
        return tsallis_triangle(p, q, r, beta)

    def one_value(p: Partition, x: Fraction):
        return (k * x - 7) ** 2 + exact.size(p) > 0

    def one_pole(p: Partition, x: Fraction):
        return (p.n / (k * x - 3)) ** 2 >= 0

    def no_order(p: Partition, beta: Fraction):
        assume(beta > -Fraction(1, k))
        return T(p, beta) == T(p, beta)

    def high_order(p: Partition, beta: Fraction):
        assume(beta >= 1)
        return sum(power(size, beta) for size in p.sizes) * k >= power(p.n, beta)

    def low_order(p: Partition, beta: Fraction):
        assume(beta >= 1 - Fraction(1, k))
        return renyi_entropy(p, beta) <= exact.entropy(p) or T(p, beta) <= exact.entropy(p)

    return just_below_one, one_value, one_pole, no_order, high_order, low_order


@pytest.mark.parametrize("place", range(6))
def test_what_fails_only_for_a_rare_value_is_not_proved(place):
    found = attempt(rare_failures(random.Random(place).randrange(10**3, 10**6))[place])
    assert isinstance(found, NoProof) and "misread" not in found.reason


@pytest.mark.parametrize(
    "step",
    [
        {"fact": "power sums", "of": ["1/2", "p", "p", "top"]},
        {"fact": "convex power", "of": ["n", "1", "1/2"]},
        {"fact": "concave power", "of": ["n", "1", "2"]},
        {"fact": "convex power", "of": ["-n", "1", "3"]},
        {"suppose": "pairs(p)**n > 0", "proof": []},
    ],
)
def test_powers_outside_their_conditions_are_rejected(step):
    with pytest.raises(InvalidCertificate, match=r"premise|does not settle"):
        check_certificate(document_of({"partitions": ["p"], "claims": ["n > 0"]}, [step]))


def test_the_order_of_a_power_sum_is_the_same_for_each_block():
    with pytest.raises(InvalidCertificate, match="capture"):
        instance("power sums", arguments_of("power sums", ["block(p)", "p", "p", "top"]))
