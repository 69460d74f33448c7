"""Section 8: the consensus partition problem, and Proposition 24."""

from functools import partial
from itertools import combinations

from exact import MEASURES, Partition
from exact.table.enumeration import partitions
from lattice import consensus
from proofs_checks import assume, claim, exhibit, note
from proofs_checks.catalogue.enumerations import moved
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

BY_MEET = ("hamming", "logical_distance")
BY_JOIN = ("rank_distance", "cosize_distance")
_PROPOSITION = "Proposition 24"

# The proposition under the other distances, which fails in the same way.
variant_claim = partial(
    instance_claim, refuted_at=3, erratum="false result", corrected_by="paths.prop24.two_members"
)


def _is_consensus(name: str, q: Partition, distance: str, instance: Instance) -> bool:
    best = all_consensuses(distance, instance)
    exhibit(partitions=instance)
    note(name, q)
    note(f"cost of the {name}", cost(distance, q, instance))
    note("consensus", best[0])
    note("cost of the consensus", cost(distance, best[0], instance))
    return q in best


@instance_claim(id="paths.prop24", place=_PROPOSITION, refuted_at=3, erratum="false result")
def meet_is_a_consensus(instance: Instance) -> bool:
    """Under HD, the meet of an instance is a consensus."""
    return _is_consensus("meet", meet_of(instance), "hamming", instance)


@claim(id="paths.prop24.corrected", place=_PROPOSITION, symmetric=True, n=5, limit=7)
def meet_serves_two_and_bounds_all(p: Partition, q: Partition) -> bool:
    """Under HD, the meet is a consensus of two members. For any number of members, every consensus
    lies between their meet and their join.

    The cost is a sum over the members, so it is enough to improve a candidate q against any one
    member p, in a way that depends only on the instance's meet or join. If q separates two items
    of a block of the meet, moving either to the other gains on average. If q is not below the
    join, its meet with the join is nearer.
    """
    distance = between("hamming", p, q)
    moves_gain = all(
        cost("hamming", p, (moved(q, i, q.labels[j]), moved(q, j, q.labels[i]))) < 2 * distance
        for i, j in combinations(range(p.n), 2)
        if p.labels[i] == p.labels[j] and q.labels[i] != q.labels[j]
    )
    splits_gain = all(
        between("hamming", p, q & join) < distance
        for join in partitions(p.n)
        if p <= join and not q <= join
    )
    return moves_gain and splits_gain and p & q in all_consensuses("hamming", (p, q))


@instance_claim(id="paths.prop24.between", place=_PROPOSITION)
def consensus_lies_between_meet_and_join(instance: Instance) -> bool:
    """Under HD, every consensus of every instance lies between its meet and its join."""
    meet, join, best = meet_of(instance), join_of(instance), all_consensuses("hamming", instance)
    return all(meet <= q <= join for q in best)


@members_claim(id="paths.prop24.below_join", place=_PROPOSITION)
def no_consensus_leaves_the_join(members: list[Partition], q: Partition) -> bool:
    """Under HD every consensus lies below the join of the members: a Q that does not costs more
    than its meet with that join."""
    join = join_of(members)
    assume(not q <= join)
    return cost("hamming", q & join, members) < cost("hamming", q, members)


@claim(id="paths.prop24.below_join.summand", place=_PROPOSITION, symmetric=True, n=5, limit=6)
def cutting_down_to_the_join_gains(member: Partition, q: Partition, join: Partition) -> bool:
    """Such a Q is farther from each member than its meet with the join is."""
    assume(member <= join and not q <= join)
    return between("hamming", member, q & join) < between("hamming", member, q)


@variant_claim(id="paths.prop24.logical_entropy")
def meet_is_a_logical_consensus(instance: Instance) -> bool:
    """Under the distance from logical entropy, the meet of an instance is a consensus."""
    return _is_consensus("meet", meet_of(instance), "logical_distance", instance)


@variant_claim(id="paths.prop24.rank")
def join_is_a_rank_consensus(instance: Instance) -> bool:
    """Under the distance from rank, the join of an instance is a consensus."""
    return _is_consensus("join", join_of(instance), "rank_distance", instance)


@variant_claim(id="paths.prop24.cosize")
def join_is_a_cosize_consensus(instance: Instance) -> bool:
    """Under the distance from co-size, the join of an instance is a consensus."""
    return _is_consensus("join", join_of(instance), "cosize_distance", instance)


@variant_claim(id="paths.prop24.meet_or_join", over={"distance": BY_MEET + BY_JOIN})
def meet_or_join_is_a_consensus(instance: Instance, distance: str) -> bool:
    """Under a supermodular or submodular weight, the meet or else the join is a consensus."""
    ends = {"meet": meet_of(instance), "join": join_of(instance)}
    return any(_is_consensus(name, end, distance, instance) for name, end in ends.items())


@claim(
    id="paths.prop24.two_members",
    place="Section 8",
    symmetric=True,
    over={"distance": BY_MEET + BY_JOIN},
    n=5,
    limit=7,
)
def two_members_agree_at_meet_or_join(
    p: Partition, q: Partition, rival: Partition, distance: str
) -> bool:
    """For two members, the meet is a consensus under HD and logical entropy, and the join under
    rank and co-size."""
    end = p & q if distance in BY_MEET else p | q
    return cost(distance, end, (p, q)) <= cost(distance, rival, (p, q))


@instance_claim(
    id="paths.prop24.induction",
    place="Proof of Proposition 24",
    refuted_at=4,
    erratum="slip",
)
def new_consensus_is_between_old_and_new_member(instance: Instance) -> bool:
    """If the meet of all members but one is their consensus, then a consensus of all minimises the
    sum of its distances from that meet and from the other member."""
    assume(len(instance) > 2)
    best = all_consensuses("hamming", instance)
    for new in instance:
        old = tuple(member for member in instance if member != new)
        if meet_of(old) in all_consensuses("hamming", old):
            ends = meet_of(old), new
            if not set(best) & set(all_consensuses("hamming", ends)):
                exhibit(partitions=(*old, new))
                note("old meet and new member", ends)
                note("consensus", best[0])
                note("its distances from those two", cost("hamming", best[0], ends))
                note("least possible", between("hamming", *ends))
                return False
    return True


def _meeting_the_condition(distance: str, left: Instance, instance: Instance) -> list[Partition]:
    """Every P̂ whose distances from the partitions on the left add up to at most Σ_k δ(Q, P_k),
    for all Q."""
    everything = list(partitions(instance[0].n))
    costs = [cost(distance, q, instance) for q in everything]
    return [p for p in everything if all(cost(distance, p, left) <= right for right in costs)]


@instance_claim(id="paths.consensus_definition", refuted_at=3, erratum="misprint")
def printed_condition_gives_a_consensus(instance: Instance) -> bool:
    """Any P̂ with Σ_k δ(P̂, P_m) ≤ Σ_k δ(Q, P_k) for all Q is a consensus."""
    candidates = _meeting_the_condition("hamming", instance[-1:] * len(instance), instance)
    return all(_is_consensus("candidate", q, "hamming", instance) for q in candidates)


@instance_claim(
    id="paths.consensus_definition.corrected", over={"distance": BY_MEET + BY_JOIN}, limit=3
)
def corrected_condition_gives_the_consensuses(instance: Instance, distance: str) -> bool:
    """With P_k in place of P_m, the condition picks exactly the partitions of least total distance.

    That least total is the one that `lattice.consensus` proves by its own methods.
    """
    least = consensus(instance, distance).cost
    best = [q for q in partitions(instance[0].n) if cost(distance, q, instance) == least]
    return _meeting_the_condition(distance, instance, instance) == best


@claim(
    id="paths.consensus_triangle",
    place="Section 8",
    symmetric=True,
    over={"distance": BY_JOIN},
    refuted_at=2,
    erratum="misprint",
)
def printed_triangle_inequality(p: Partition, q: Partition, via: Partition, distance: str) -> bool:
    """Under rank and co-size, δ(P, P′) + δ(P′, Q) ≤ δ(P, Q)."""
    d = MEASURES[distance]
    note("δ(p, via) + δ(via, q)", d(p, via) + d(via, q))
    note("δ(p, q)", d(p, q))
    return bool(d(p, via) + d(via, q) <= d(p, q))


@claim(
    id="paths.consensus_triangle.corrected",
    place="Section 8",
    symmetric=True,
    over={"distance": BY_JOIN},
    n=5,
    limit=7,
)
def triangle_inequality(p: Partition, q: Partition, via: Partition, distance: str) -> bool:
    """Under rank and co-size, δ(P, P′) + δ(P′, Q) ≥ δ(P, Q), with equality if P′ = P ∨ Q."""
    added = detour(distance, p, q, via)
    return added == 0 if via == p | q else added >= 0
