from functools import reduce

import pytest

from proofs_checks import check
from proofs_checks.catalogue import catalogue
from proofs_checks.catalogue.paths.section8_instances import Instances
from tests.oracles import definitions, medians

TRUE = """prop24.corrected prop24.between prop24.below_join
    prop24.two_members consensus_definition.corrected
    consensus_triangle.corrected consensus_bound consensus_bound.unattained.corrected detour
    detour.at_meet detour.at_join detour.minimum.corrected fuzzy_consensus
    fuzzy_consensus.interior.corrected strong_patterns consensus_bound.counted detour.counted
    detour.at_meet.counted detour.at_join.counted detour.minimum.corrected.counted
    consensus_bound.unattained.corrected.counted"""
FALSE = {
    "prop24.meet_or_join": 3,
    "prop24.induction": 4,
    "consensus_definition": 3,
    "consensus_triangle": 2,
    "consensus_bound.unattained": 3,
    "detour.minimum": 3,
    "fuzzy_consensus.interior": 3,
}


def verdict_of(name, n):
    return check(catalogue()[f"paths.{name}"], n=n)


@pytest.mark.parametrize("name", TRUE.split())
def test_true_statements(name):
    assert verdict_of(name, 3).status == "holds"


@pytest.mark.parametrize(("name", "n"), FALSE.items())
def test_false_statements(name, n):
    verdict = verdict_of(name, 6)
    assert (verdict.status, verdict.n) == ("refuted", n)


@pytest.mark.parametrize(
    ("name", "distance", "end"),
    [
        ("prop24", "hamming", "meet"),
        ("prop24.logical_entropy", "logical_distance", "meet"),
        ("prop24.rank", "rank_distance", "join"),
        ("prop24.cosize", "cosize_distance", "join"),
    ],
)
def test_the_witness_is_a_set_whose_meet_or_join_costs_too_much(name, distance, end):
    verdict = verdict_of(name, 6)
    members, values = [p.labels for p in verdict.witness.partitions], verdict.witness.values
    assert (verdict.n, len(set(members))) == (3, len(members))
    weights = [1] * len(members)
    cost = medians.cost(distance, reduce(getattr(definitions, end), members), members, weights)
    least = medians.least_cost(distance, members, weights)
    assert values[f"cost of the {end}"] == cost > least == values["cost of the consensus"]


def test_the_orbits_of_instances_cover_every_set():
    domain = Instances(symmetric=True)
    images = {image for case in domain.cases(3, None) for image in domain.relabellings(case)}
    assert images == set(Instances().cases(3, None))
    assert len(images) == 2**5 - 5 - 1
