import re
from dataclasses import replace
from fractions import Fraction

import pytest

from proofs_checks import prove
from proofs_checks.catalogue import catalogue, correction_of
from proofs_checks.catalogue.errata import FALSE_RESULTS, example_of
from proofs_checks.engine.evaluation import NoOutcome

CLAIMS = catalogue()
OUR_OWN = """paths.dual.converse unifying.cubic_sign unifying.smoothing unifying.centred.distinct
    unifying.independence.distinct unifying.independence.converse unifying.bias.quartets
    unifying.unit_scale unifying.quadratic"""
PROVABLE = """paths.ranges paths.maxima.partitions paths.prop5.corrected paths.prop6.lower
    paths.levels.size paths.prop24.below_join paths.consensus_bound paths.detour
    paths.detour.at_meet paths.detour.at_join paths.detour.minimum.corrected
    paths.consensus_bound.unattained.corrected paths.lemma1.merge paths.prop7.blocks
    paths.eq3 paths.eq9 paths.relations.distance paths.totally_positive paths.span
    paths.rank_distance paths.route_inequalities paths.prop24.two_members serp.pair_bias.corrected
    serp.invariance.corrected serp.variance.small_z unifying.pair_counts unifying.eq8
    unifying.renyi_limit.corrected unifying.renyi_limit.estimators paths.fuzzy_order
    serp.mean serp.cell_pairs serp.tail_merge serp.variance.corrected serp.algorithm.mean
    unifying.expected_pairs unifying.centred.corrected unifying.centred.adjusted
    unifying.positive_baseline.corrected unifying.estimators"""


def test_each_refuted_claim_has_a_weight_or_is_our_own():
    assert {c.id for c in CLAIMS.values() if c.refuted_at and not c.erratum} == set(OUR_OWN.split())
    assert all(c.refuted_at for c in CLAIMS.values() if c.erratum)


def test_each_false_result_belongs_to_one_error():
    grouped = [id for result in FALSE_RESULTS for id in result.claims]
    assert sorted(grouped) == sorted(c.id for c in CLAIMS.values() if c.erratum == "false result")


@pytest.mark.parametrize("result", FALSE_RESULTS, ids=lambda result: result.claims[0])
def test_what_survives_is_expected_to_be_true_and_what_falls_is_a_slip(result):
    standing = [correction_of(CLAIMS[result.claims[0]]), *map(CLAIMS.get, result.standing)]
    assert [claim.refuted_at for claim in standing] == [None] * len(standing)
    named = re.findall("`(.*?)`", result.cause + result.depends)
    assert all(CLAIMS[id].erratum == "slip" for id in named)


def test_the_examples_are_counterexamples():
    examples = {c.id: example_of(c).values for c in CLAIMS.values() if c.example}
    assert list(examples["unifying.walk"].values()) == [1, Fraction(9 + 4 + 1, 36)]
    assert examples["unifying.eq9"]["largest ε"] == 4
    assert examples["unifying.centred"]["the mean of I⁽ᵏ⁾"] > 0
    with pytest.raises(NoOutcome):
        example_of(replace(CLAIMS["unifying.walk"], example={"shape": (6,), "t": 1}))


def test_a_true_claim_on_a_few_numbers_names_the_largest():
    for claim in CLAIMS.values():
        for values in claim.over.values():
            if not claim.refuted_at and isinstance(values[0], int | Fraction):
                assert str(max(values)) in claim.statement.replace("⁴", "4"), claim.id


@pytest.mark.parametrize("id", PROVABLE.split())
def test_a_restated_claim_is_proved_for_every_n(id):
    assert prove(replace(CLAIMS[id], derivation=None), n=4, effort=0).every_n
