"""Section 8: the bound from pairs of members, and the function D_I.

D_I is a sum over pairs of members, so what is true of a summand holds for any number of members.
The counted claims try every set of members, with `lattice.consensus_detour` for D_I.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations

from exact import Partition, cosize, rank, size
from exact.numbers import Exact
from exact.table.enumeration import partitions
from lattice import consensus_detour
from proofs_checks import assume, claim, exhibit, note
from proofs_checks.catalogue.enumerations import joined, minimisers
from proofs_checks.catalogue.paths.section8_instances import (
    Instance,
    all_consensuses,
    between,
    cost,
    detour,
    instance_claim,
    join_of,
    meet_of,
    members_claim,
)


def _over_pairs(instance: Sequence[Partition], total: Exact) -> Exact:
    return total * Fraction(1, len(instance) - 1)


def _pair_bound(instance: Sequence[Partition]) -> Exact:
    pairs = combinations(instance, 2)
    return _over_pairs(instance, sum(between("hamming", a, b) for a, b in pairs))


@cache
def _size_of_meet(p: Partition, q: Partition) -> int:
    return size(p & q)


def _d_i(q: Partition, members: list[Partition], distance: str = "hamming") -> Exact:
    assume(len(members) >= 2)
    return _over_pairs(members, sum(detour(distance, a, b, q) for a, b in combinations(members, 2)))


@members_claim(id="paths.consensus_bound")
def cost_is_at_least_the_pair_bound(members: list[Partition], q: Partition) -> bool:
    """Σ_k HD(Q, P_k) = Σ_{k<k′} [HD(P_k, Q) + HD(Q, P_k′)]/(m − 1)
    ≥ Σ_{k<k′} HD(P_k, P_k′)/(m − 1), with equality if Q is the meet of every two members."""
    assume(len(members) >= 2)
    total, bound = cost("hamming", q, members), _pair_bound(members)
    by_pairs = sum(cost("hamming", q, pair) for pair in combinations(members, 2))
    is_every_meet = all(a & b == q for a, b in combinations(members, 2))
    return total == _over_pairs(members, by_pairs) >= bound and (
        total == bound or not is_every_meet
    )


@instance_claim(id="paths.consensus_bound.counted")
def each_cost_is_at_least_the_pair_bound(instance: Instance) -> bool:
    """The same holds of every set of members, for each Q in turn."""
    bound, meets = _pair_bound(instance), {a & b for a, b in combinations(instance, 2)}
    for q in partitions(instance[0].n):
        distances = [between("hamming", q, member) for member in instance]
        total = _over_pairs(instance, sum(a + b for a, b in combinations(distances, 2)))
        if total != sum(distances) or total < bound or (meets == {q} and total != bound):
            return False
    return True


def _pairs_have_one_meet(instance: Instance) -> bool:
    return all(a & b == instance[0] & instance[1] for a, b in combinations(instance, 2))


@instance_claim(id="paths.consensus_bound.unattained", refuted_at=3, erratum="slip")
def one_meet_needs_two_members(instance: Instance) -> bool:
    """That one Q is the meet of every two members is not possible unless m = 2."""
    assume(len(instance) > 2)
    exhibit(partitions=instance)
    note("meet of every two", meet_of(instance))
    note("its cost", cost("hamming", meet_of(instance), instance))
    note("the bound", lambda: _pair_bound(instance))
    return not _pairs_have_one_meet(instance)


@members_claim(id="paths.consensus_bound.unattained.corrected")
def one_meet_means_a_sunflower(members: list[Partition], q: Partition) -> bool:
    """It happens exactly when each pair of items is joined by all members or by at most one.

    A pair that k < m members join counts C(k, 2) times in Σ_{k<k′} [s(P_k ∧ P_k′) − s(P̂)].
    """
    assume(len(members) >= 2)
    meet = meet_of(members)
    partly_joined = sum(_size_of_meet(a, b) - size(meet) for a, b in combinations(members, 2))
    is_every_meet = all(a & b == q for a, b in combinations(members, 2))
    return is_every_meet == (q == meet and partly_joined == 0)


@instance_claim(id="paths.consensus_bound.unattained.corrected.counted")
def one_meet_by_the_joined_pairs(instance: Instance) -> bool:
    """The same holds of every set of members, with the members that join each pair counted."""
    members = Counter(pair for p in instance for pair in joined(p))
    return _pairs_have_one_meet(instance) == (set(members.values()) <= {1, len(instance)})


@members_claim(id="paths.detour")
def detour_has_both_forms(members: list[Partition], q: Partition) -> bool:
    """D_I(Q) = Σ_{k<k′} [HD(P_k, Q) + HD(Q, P_k′) − HD(P_k, P_k′)]/(m − 1) is not negative, and
    equals 2·Σ_{k<k′} [s(Q) − s(P_k ∧ Q) − s(P_k′ ∧ Q) + s(P_k ∧ P_k′)]/(m − 1)."""
    s = _size_of_meet
    sizes = sum(size(q) - s(a, q) - s(b, q) + s(a, b) for a, b in combinations(members, 2))
    return 0 <= _d_i(q, members) == 2 * _over_pairs(members, sizes)


@instance_claim(id="paths.detour.counted", limit=3)
def consensus_detour_has_both_forms(instance: Instance) -> bool:
    """On every set of members, both forms give what `lattice.consensus_detour` does."""
    s, pairs = _size_of_meet, list(combinations(instance, 2))
    for q in partitions(instance[0].n):
        detours = sum(detour("hamming", a, b, q) for a, b in pairs)
        sizes = 2 * sum(size(q) - s(a, q) - s(b, q) + s(a, b) for a, b in pairs)
        if not 0 <= consensus_detour(q, instance) * (len(instance) - 1) == detours == sizes:
            return False
    return True


@claim(id="paths.detour.summand", place="Section 8", symmetric=True, n=5, limit=6)
def summand_in_sizes(p: Partition, q: Partition, via: Partition) -> bool:
    """HD(P, R) + HD(R, Q) − HD(P, Q) is 2[s(R) − s(P∧R) − s(Q∧R) + s(P∧Q)], and not negative."""
    s = _size_of_meet
    return 0 <= detour("hamming", p, q, via) == 2 * (size(via) - s(p, via) - s(q, via) + s(p, q))


@members_claim(id="paths.detour.at_meet")
def detour_at_the_meet(members: list[Partition]) -> bool:
    """At the meet P̂, HD(P_k, P̂) + HD(P̂, P_k′) = HD(P_k, P_k′) + 2[s(P_k ∧ P_k′) − s(P̂)], so
    D_I(P̂) = 2·Σ_{k<k′} [s(P_k ∧ P_k′) − s(P̂)]/(m − 1)."""
    meet = meet_of(members)

    def excess(a: Partition, b: Partition) -> int:
        return 2 * (_size_of_meet(a, b) - size(meet))

    total = sum(excess(a, b) for a, b in combinations(members, 2))
    return _d_i(meet, members) == _over_pairs(members, total) and all(
        detour("hamming", a, b, meet) == excess(a, b) for a, b in combinations(members, 2)
    )


@instance_claim(id="paths.detour.at_meet.counted")
def cost_at_the_meet(instance: Instance) -> bool:
    """On every set of members, that is the cost of the meet less the bound from pairs."""
    meet = meet_of(instance)
    excess = {pair: 2 * (_size_of_meet(*pair) - size(meet)) for pair in combinations(instance, 2)}
    d_i = cost("hamming", meet, instance) - _pair_bound(instance)
    return d_i == _over_pairs(instance, sum(excess.values())) and all(
        detour("hamming", a, b, meet) == excess[a, b] for a, b in excess
    )


@claim(id="paths.detour.at_meet.summand", place="Section 8", symmetric=True, n=5, limit=6)
def summand_at_the_meet(p: Partition, q: Partition, others: Partition) -> bool:
    """For any P̂ below P and Q, HD(P, P̂) + HD(P̂, Q) = HD(P, Q) + 2[s(P∧Q) − s(P̂)]."""
    meet = p & q & others
    return detour("hamming", p, q, meet) == 2 * (_size_of_meet(p, q) - size(meet))


_WEIGHTS = {"rank_distance": rank, "cosize_distance": cosize}


@members_claim(id="paths.detour.at_join", over={"distance": _WEIGHTS})
def detour_at_the_join(members: list[Partition], distance: str) -> bool:
    """Under rank and co-size f, the analogue holds at the join P̂:
    D_I(P̂) = 2·Σ_{k<k′} |f(P_k ∨ P_k′) − f(P̂)|/(m − 1)."""
    join, f = join_of(members), _WEIGHTS[distance]
    excess = sum(2 * abs(f(a | b) - f(join)) for a, b in combinations(members, 2))
    return _d_i(join, members, distance) == _over_pairs(members, excess)


@instance_claim(id="paths.detour.at_join.counted", limit=3)
def consensus_detour_at_the_join(instance: Instance) -> bool:
    """On every set of members, that is what `lattice.consensus_detour` gives."""
    join = join_of(instance)
    for distance, f in _WEIGHTS.items():
        excess = sum(2 * abs(f(a | b) - f(join)) for a, b in combinations(instance, 2))
        if consensus_detour(join, instance, distance) != _over_pairs(instance, excess):
            return False
    return True


@claim(id="paths.detour.at_join.summand", place="Section 8", symmetric=True, n=5, limit=6)
def summand_at_the_join(p: Partition, q: Partition, others: Partition) -> bool:
    """Under rank and co-size f, for any P̂ above P and Q,
    δ(P, P̂) + δ(P̂, Q) = δ(P, Q) + 2·|f(P∨Q) − f(P̂)|."""
    join = p | q | others
    return all(
        detour(distance, p, q, join) == 2 * abs(f(p | q) - f(join))
        for distance, f in _WEIGHTS.items()
    )


def _least_detours(instance: Instance) -> list[Partition]:
    return minimisers(partitions(instance[0].n), lambda q: consensus_detour(q, instance))


@instance_claim(id="paths.detour.minimum", refuted_at=3, erratum="slip")
def detour_is_least_at_the_meet(instance: Instance) -> bool:
    """D_I attains its minimum at the meet of the instance."""
    meet, best = meet_of(instance), _least_detours(instance)
    exhibit(partitions=instance)
    note("D_I at the meet", consensus_detour(meet, instance))
    note(f"D_I at {best[0]}", consensus_detour(best[0], instance))
    return meet in best


@members_claim(id="paths.detour.minimum.corrected")
def detour_is_least_at_a_consensus(members: list[Partition], p: Partition, q: Partition) -> bool:
    """D_I attains its minimum exactly at the consensus partitions, as D_I(P) − D_I(Q) is the
    difference of their costs."""
    costs = cost("hamming", p, members) - cost("hamming", q, members)
    return _d_i(p, members) - _d_i(q, members) == costs


@instance_claim(id="paths.detour.minimum.corrected.counted", limit=3)
def least_detours_are_the_consensuses(instance: Instance) -> bool:
    """On every set of members, trying each partition gives the same ones for both."""
    return _least_detours(instance) == all_consensuses("hamming", instance)
