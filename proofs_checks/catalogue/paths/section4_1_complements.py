"""Section 4, to Proposition 5 and the modular elements: what complements are like."""

from functools import partial
from itertools import combinations

import exact
import lattice
from exact import Partition, adjusted_rand, decimal, entropy, hamming, log, rank, size
from exact import variation_of_information as vi
from lattice.orbits.representatives import one_of_each_shape, pair_orbits
from proofs_checks import assume, claim, complements, exhibit, note
from proofs_checks.catalogue.paths.section3_2_matching import heaviest_matchings

P, P_LOWER, P_UPPER = map(Partition.parse, ("123|456|7", "1|2|34|5|67", "147|2|3|5|6"))
LOG_3 = log(3) / log(2)

complement_claim = partial(claim, domain=complements, symmetric=True)


def _are_dual(p: Partition, q: Partition) -> bool:
    return p & q == Partition.bottom(p.n)


@claim(id="paths.dual", place="Section 4", symmetric=True, refuted_at=2, erratum="edge case")
def dual_partitions_have_negative_ari(p: Partition, q: Partition) -> bool:
    """Dual partitions, whose meet is the bottom, have a negative adjusted Rand index. (The paper
    reports this from the literature. It fails only where one of the two is the bottom.)"""
    assume(_are_dual(p, q) and p != q)  # For the bottom with itself the formula is 0/0.
    note("ARI", adjusted_rand(p, q))
    return adjusted_rand(p, q) < 0


@claim(id="paths.dual.corrected", place="Section 4", symmetric=True)
def dual_partitions_have_negative_ari_off_the_bottom(p: Partition, q: Partition) -> bool:
    """Two different dual partitions have ARI 0 if one is the bottom, and negative ARI otherwise."""
    assume(_are_dual(p, q) and p != q)
    ari = adjusted_rand(p, q)
    return ari == 0 if Partition.bottom(p.n) in (p, q) else ari < 0


@claim(id="paths.dual.converse", place="Section 4", symmetric=True, refuted_at=4)
def negative_ari_is_dual(p: Partition, q: Partition) -> bool:
    """Only dual partitions have a negative ARI. (The paper's wording suggests this, no more.)"""
    note("ARI", adjusted_rand(p, q))
    note("meet", p & q)
    return adjusted_rand(p, q) >= 0 or _are_dual(p, q)


@claim(id="paths.section4_example", place="Section 4", n=7, refuted_at=7, erratum="slip")
def printed_distances_to_two_complements() -> bool:
    """VI from 123|456|7 to 147|2|3|5|6 is (4·log₂9 + 2·log₂3 − 1)/7 ≈ 1.95. (The example's other
    five distances are right.)"""
    found, printed = vi(P, P_UPPER, base=2), (4 * log(9) / log(2) + 2 * LOG_3 - 1) / 7
    exhibit(partitions=(P, P_UPPER))
    note("VI in bits", found)
    note("the printed formula", printed)
    return found == printed or decimal(found, 3) == "1.95"


@claim(id="paths.section4_example.corrected", place="Section 4", n=7)
def vi_to_the_second_complement() -> bool:
    """VI from 123|456|7 to 147|2|3|5|6 is 9·log₂3/7 ≈ 2.04 bits, still more than to 1|2|34|5|67."""
    found = vi(P, P_UPPER, base=2)
    return found == 9 * LOG_3 / 7 > vi(P, P_LOWER, base=2) and decimal(found, 3) == "2.04"


@claim(id="paths.section4_example.rest", place="Section 4", n=7)
def other_distances_to_two_complements() -> bool:
    """Both are complements of 123|456|7, and the other five printed distances are right."""
    both, nearer = (P_LOWER, P_UPPER), vi(P, P_LOWER, base=2)
    return (
        all(lattice.are_complements(P, q) for q in both)
        and [exact.matching_distance(P, q) for q in both] == [4, 4]
        and [hamming(P, q) for q in both] == [8, 9]
        and nearer == (6 * log(6) / log(2) - 2) / 7
        and decimal(nearer, 3) == "1.93"
    )


def _mmd_less_the_larger_rank(p: Partition, q: Partition) -> int:
    mmd = exact.matching_distance(p, q)
    note("MMD", mmd)
    note("ranks", (rank(p), rank(q)))
    return mmd - max(rank(p), rank(q))


@complement_claim(id="paths.prop5", place="Proposition 5", refuted_at=5, erratum="false result")
def mmd_of_complements(p: Partition, q: Partition) -> bool:
    """The MMD between two complements is the larger of their ranks."""
    return _mmd_less_the_larger_rank(p, q) == 0


@complement_claim(id="paths.prop5.corrected", place="Proposition 5", n=7)
def mmd_of_complements_is_bounded(p: Partition, q: Partition) -> bool:
    """The MMD between two complements is at least the larger of their ranks."""
    return _mmd_less_the_larger_rank(p, q) >= 0


@claim(id="paths.prop5.cardinalities", place="Section 4", limit=10, refuted_at=5, erratum="slip")
def mmd_sees_only_the_numbers_of_blocks(n: int) -> bool:
    """The MMD between two complements depends only on how many blocks each has."""
    first: dict[tuple[int, int], tuple[Partition, Partition]] = {}
    for p, q in pair_orbits(n):
        if lattice.are_complements(p, q):
            other = first.setdefault((len(p.blocks), len(q.blocks)), (p, q))
            found = exact.matching_distance(*other), exact.matching_distance(p, q)
            if found[0] != found[1]:
                exhibit(partitions=(*other, p, q))
                note("MMD of the first pair and of the second", found)
                return False
    return True


@complement_claim(id="paths.prop5.cardinalities.corrected", place="Section 4", n=6)
def mmd_sees_only_the_largest_matching(p: Partition, q: Partition) -> bool:
    """The MMD between two complements is n less the most pairs of intersecting blocks that can be
    matched. That number may be below the smaller number of blocks, and is not fixed by the two."""
    return exact.matching_distance(p, q) == p.n - len(heaviest_matchings(p, q)[0])


@complement_claim(id="paths.complement_distances", place="Propositions 6 and 8", n=6)
def distances_between_complements(p: Partition, q: Partition) -> bool:
    """Between complements, HD is s(P) + s(Q) and VI is 2·log n − e(P) − e(Q)."""
    return hamming(p, q) == size(p) + size(q) and vi(p, q) == 2 * log(p.n) - entropy(p) - entropy(q)


@claim(id="paths.modular", place="Section 4", n=6, limit=8)
def modular_elements(n: int) -> bool:
    """The partitions with at most one block that is not a singleton number 2ⁿ − n, and are all the
    partitions for n ≤ 3. They are exactly those of which no two complements are comparable."""
    everything = list(lattice.partitions(n))
    modular = sum(map(lattice.is_modular, everything))
    return (
        modular == 2**n - n
        and (modular == len(everything)) == (n <= 3)
        and all(
            lattice.is_modular(p) != _has_comparable_complements(p) for p in one_of_each_shape(n)
        )
    )


def _has_comparable_complements(p: Partition) -> bool:
    return any(q <= r or r <= q for q, r in combinations(lattice.complements(p), 2))


@claim(id="paths.modular.rank", place="Proposition 8", symmetric=True)
def complements_of_modular_elements(p: Partition) -> bool:
    """The complements of P all have the same rank exactly when P is modular."""
    return lattice.is_modular(p) == (len(set(map(rank, lattice.complements(p)))) == 1)


@claim(
    id="paths.modular.sublattice", place="Section 4", symmetric=True, refuted_at=4, erratum="slip"
)
def modular_elements_form_a_sublattice(p: Partition, q: Partition) -> bool:
    """The modular elements form a sublattice: the meet and the join of any two are modular.
    (The paper uses the word in passing, and nothing rests on it.)"""
    assume(lattice.is_modular(p) and lattice.is_modular(q))
    note("meet and join", (p & q, p | q))
    return lattice.is_modular(p & q) and lattice.is_modular(p | q)


@claim(id="paths.modular.sublattice.corrected", place="Section 4", n=6, limit=10)
def modular_elements_are_closed_under_meet(n: int) -> bool:
    """The meet of two modular elements is modular. So is their join, unless they have blocks of
    two or more items that are disjoint."""
    for p, q in combinations(lattice.modular_elements(n), 2):
        a, b = ({i for block in x.blocks if len(block) > 1 for i in block} for x in (p, q))
        are_apart = bool(a and b) and a.isdisjoint(b)
        if not lattice.is_modular(p & q) or lattice.is_modular(p | q) == are_apart:
            exhibit(partitions=(p, q))
            return False
    return True
