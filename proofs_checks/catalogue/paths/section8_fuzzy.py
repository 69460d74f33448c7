"""Section 8: the fuzzy consensus and strong patterns."""

from fractions import Fraction
from itertools import combinations

from exact.numbers.linear import feasible_point
from exact.table.enumeration import partitions
from lattice import FuzzyPartition
from proofs_checks import exhibit, note
from proofs_checks.catalogue.enumerations import joined
from proofs_checks.catalogue.paths.section8_instances import Instance, instance_claim, meet_of


def _fuzzy_consensus(instance: Instance) -> dict[tuple[int, int], Fraction]:
    mean = FuzzyPartition.mean(instance)
    return {pair: mean[pair] for pair in combinations(range(1, instance[0].n + 1), 2)}


def _is_interior(point: dict[tuple[int, int], Fraction], n: int) -> bool:
    """Whether Σ λ_P·(I_P − point) = 0 for some λ that is at least 1 on every vertex."""
    offsets = [
        [int(pair in joined(p)) - value for p in partitions(n)] for pair, value in point.items()
    ]
    return feasible_point(offsets, [-sum(row) for row in offsets]).point is not None


@instance_claim(id="paths.fuzzy_consensus")
def fuzzy_consensus_is_the_mean(instance: Instance) -> bool:
    """The fuzzy consensus gives each atom the share of the members above it, which is in [0, 1]."""
    return all(
        0 <= value == Fraction(sum(pair in joined(p) for p in instance), len(instance)) <= 1
        for pair, value in _fuzzy_consensus(instance).items()
    )


@instance_claim(id="paths.fuzzy_consensus.interior", refuted_at=3, erratum="edge case")
def fuzzy_consensus_is_interior(instance: Instance) -> bool:
    """The fuzzy consensus is a point in the interior of the polytope of partitions. (The paper may
    mean only that it lies in the polytope.)"""
    point = _fuzzy_consensus(instance)
    exhibit(partitions=instance)
    for (i, j), value in point.items():
        note(f"t({i},{j})", value)
    return _is_interior(point, instance[0].n)


@instance_claim(id="paths.fuzzy_consensus.interior.corrected", n=3)
def fuzzy_consensus_may_be_on_the_boundary(instance: Instance) -> bool:
    """It lies in the polytope: on the boundary whenever all members agree on some pair, and in the
    interior if every partition is a member."""
    point, n = _fuzzy_consensus(instance), instance[0].n
    if set(instance) == set(partitions(n)):
        return _is_interior(point, n)
    vertices = [[int(pair in joined(p)) for p in partitions(n)] for pair in point]
    mixture = feasible_point([*vertices, [1] * len(vertices[0])], [*point.values(), 1])
    is_unanimous_somewhere = bool({0, 1} & set(point.values()))
    return mixture.point is not None and not (is_unanimous_somewhere and _is_interior(point, n))


@instance_claim(id="paths.strong_patterns")
def strong_patterns_are_the_meet(instance: Instance) -> bool:
    """Joining the atoms on which the fuzzy consensus is 1 gives the meet of the instance."""
    return FuzzyPartition.mean(instance).strong_patterns() == meet_of(instance)
