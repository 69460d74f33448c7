from fractions import Fraction

import pytest

from exact import Partition, pair_z_score, sqrt
from proofs_checks import check
from proofs_checks.catalogue import select
from proofs_checks.catalogue.serp.brute import arrangements
from proofs_checks.catalogue.serp.section3_variance import printed_variance
from proofs_checks.catalogue.serp.section4_algorithm import engine

REFUTED = {
    "serp.covariance": 2,
    "serp.variance": 4,
    "serp.algorithm.variance": 4,
    "serp.pair_bias": 6,
    "serp.invariance": 6,
    "serp.invariance.printed_variance": 6,
}


@pytest.mark.parametrize("claim", select(["serp."]), ids=lambda claim: claim.id)
def test_verdict(claim):
    verdict = check(claim, n=6)
    if claim.id in REFUTED:
        assert (verdict.status, verdict.n) == ("refuted", REFUTED[claim.id])
    else:
        assert verdict.status in ("holds", "proved")


def test_the_printed_variance_of_two_pairs():
    halves = Partition.parse("12|34")
    assert printed_variance((2, 2), (2, 2)) == engine(halves, halves).variance == Fraction(68, 9)
    assert arrangements((2, 2), (2, 2)).variance_of_t == Fraction(8, 9)


def test_three_false_pairs_in_head_and_tail():
    reference, head, tail = map(Partition.parse, ["123|4|5|6", "1234|5|6", "123|456"])
    assert (pair_z_score(reference, head), pair_z_score(reference, tail)) == (
        sqrt(Fraction(27, 8)),
        3,
    )
