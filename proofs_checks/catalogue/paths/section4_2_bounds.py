"""Section 4, from Proposition 6: the nearest and the farthest complements."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from itertools import permutations
from math import comb

import lattice
from exact import Partition, entropy, hamming, size
from exact import variation_of_information as vi
from exact.numbers import Exact
from exact.table.enumeration import Shape
from lattice.orbits.representatives import one_of_each_shape
from proofs_checks import assume, claim, exhibit, note
from proofs_checks.catalogue.enumerations import maximisers, minimisers
from proofs_checks.catalogue.paths.section4_1_complements import complement_claim


@lru_cache(maxsize=256)
def _complement_of_each_shape(p: Partition) -> list[Partition]:
    """HD and VI cannot tell two complements of one shape apart: see paths.complement_distances."""
    return list({q.shape: q for q in lattice.complements(p)}.values())


def _extremisers(
    candidates: list[Partition], value: Callable[[Partition], Exact]
) -> tuple[set[Shape], set[Shape]]:
    """The shapes at which the value is least, and those at which it is greatest."""
    least, greatest = minimisers(candidates, value), maximisers(candidates, value)
    return {q.shape for q in least}, {q.shape for q in greatest}


def _conjugate(shape: Shape) -> Shape:
    return tuple(sum(size > level for size in shape) for level in range(shape[0]))


def _balanced(n: int, blocks: int) -> Shape:
    small, larger = divmod(n, blocks)
    return (small + 1,) * larger + (small,) * (blocks - larger)


def _modular(n: int, blocks: int) -> Shape:
    return (n - blocks + 1,) + (1,) * (blocks - 1)


def _has_few_singletons(p: Partition) -> bool:
    """c₁(P) ≤ 2 + Σ (k − 2)·c_k(P) over k > 1, with the singletons taken into the sum."""
    return 2 + sum(k - 2 for k in p.shape) >= 0


def _theta(p: Partition) -> int:
    return 1 + sum(k - 1 for k in p.shape if k > 1)


def _balanced_size(n: int, blocks: int) -> Fraction:
    """The size of so many blocks that are as equal as can be."""
    small = n // blocks
    return Fraction(blocks * small * (small - 1), 2) + (n - blocks * small) * small


def _printed_bounds(p: Partition) -> tuple[int, int]:
    return size(p) + len(p.blocks) - 1, size(p) + comb(len(p.blocks), 2)


def _distances_to_complements(p: Partition) -> list[int]:
    return [hamming(p, q) for q in _complement_of_each_shape(p)]


@complement_claim(id="paths.prop6", place="Proposition 6", refuted_at=4, erratum="false result")
def bounds_between_complements(p: Partition, q: Partition) -> bool:
    """For every complement Q of P, s(P) + |P| − 1 ≤ HD(P, Q) ≤ s(P) + C(|P|, 2)."""
    lower, upper = _printed_bounds(p)
    note("HD", hamming(p, q))
    note("printed bounds", (lower, upper))
    return lower <= hamming(p, q) <= upper


@claim(id="paths.prop6.corrected", place="Proposition 6", symmetric=True, n=9)
def farthest_complement(p: Partition) -> bool:
    """The largest HD from P to a complement is s(P) plus the size of the shape conjugate to P's.
    The lower bound stands."""
    distances, (lower, _) = _distances_to_complements(p), _printed_bounds(p)
    conjugate = Partition.from_shape(_conjugate(p.shape))
    return lower <= min(distances) and max(distances) == size(p) + size(conjugate)


@complement_claim(id="paths.prop6.lower_bound", place="Proposition 6", n=6)
def lower_bound_between_complements(p: Partition, q: Partition) -> bool:
    """For every complement Q of P, HD(P, Q) ≥ s(P) + |P| − 1."""
    return hamming(p, q) >= _printed_bounds(p)[0]


@complement_claim(id="paths.prop6.lower", place="Proposition 6", n=6)
def lower_bound_needs_few_singletons(p: Partition, q: Partition) -> bool:
    """HD from P to a complement is at least s(P) + |P| − 1, and is that only if
    c₁(P) ≤ 2 + Σ (k − 2)·c_k(P)."""
    lower, _ = _printed_bounds(p)
    return hamming(p, q) >= lower if _has_few_singletons(p) else hamming(p, q) > lower


@claim(id="paths.prop6.lower.counted", place="Proposition 6", symmetric=True, n=9)
def nearest_complement(p: Partition) -> bool:
    """HD from P to a complement is at least s(P) + |P| − 1. Some complement attains this exactly
    when c₁(P) ≤ 2 + Σ (k − 2)·c_k(P); the paper states the "only if"."""
    least, (lower, _) = min(_distances_to_complements(p)), _printed_bounds(p)
    return least == lower if _has_few_singletons(p) else least > lower


@claim(id="paths.prop6.attained", place="Proposition 6", symmetric=True, n=9)
def printed_upper_bound_is_attained(p: Partition) -> bool:
    """Every P has a modular complement at HD s(P) + C(|P|, 2)."""
    modular = filter(lattice.is_modular, _complement_of_each_shape(p))
    return _printed_bounds(p)[1] in [hamming(p, q) for q in modular]


def _extremisers_by_level(n: int, f: Callable[[Partition], Exact]) -> list[tuple[set[Shape], ...]]:
    everything = list(one_of_each_shape(n))
    levels = ([p for p in everything if len(p.sizes) == blocks] for blocks in range(1, n + 1))
    return [_extremisers(level, f) for level in levels]


@claim(id="paths.levels.size", place="Section 4", symmetric=True, n=9)
def size_on_a_level(p: Partition) -> bool:
    """A partition with k blocks has at least the size of k blocks that differ by at most one item,
    and at most C(n − k + 1, 2), the size of the modular ones."""
    blocks = len(p.blocks)
    return _balanced_size(p.n, blocks) <= size(p) <= comb(p.n - blocks + 1, 2)


@claim(id="paths.levels.size.counted", place="Section 4", n=12, limit=40)
def extremes_of_size_on_a_level(n: int) -> bool:
    """Among partitions with a given number of blocks, the size is least on those whose blocks
    differ by at most one item, and greatest on the modular ones."""
    printed = [({_balanced(n, k)}, {_modular(n, k)}) for k in range(1, n + 1)]
    return _extremisers_by_level(n, size) == printed


@claim(id="paths.levels.entropy", place="Section 4", n=12, limit=40)
def extremes_of_entropy_on_a_level(n: int) -> bool:
    """Among partitions with a given number of blocks, the entropy is least on the modular ones,
    and greatest on those whose blocks differ by at most one item."""
    printed = [({_modular(n, k)}, {_balanced(n, k)}) for k in range(1, n + 1)]
    return _extremisers_by_level(n, entropy) == printed


@claim(id="paths.prop7", place="Proposition 7", symmetric=True, n=9)
def smallest_size_of_a_complement(p: Partition) -> bool:
    """If c₁(P) > 2 + Σ (k − 2)·c_k(P), the smallest size of a complement of P is that of
    θ = 1 + Σ (k − 1)·c_k(P) blocks that are as equal as can be."""
    assume(not _has_few_singletons(p))
    n, theta = p.n, _theta(p)
    floor, ceiling = n // theta, -(-n // theta)
    printed = (theta * (floor + 1) - n) * comb(floor, 2) + (n - theta * floor) * comb(ceiling, 2)
    found = min(map(size, _complement_of_each_shape(p)))
    note("smallest size", found)
    note("printed formula", printed)
    return found == printed


@complement_claim(id="paths.prop7.blocks", place="Proposition 7")
def a_complement_has_few_blocks(p: Partition, q: Partition) -> bool:
    """A complement of P has at most θ = 1 + Σ (k − 1)·c_k(P) blocks."""
    return len(q.blocks) <= 1 + sum(k - 1 for k in p.sizes)


@claim(id="paths.prop7.blocks.counted", place="Proposition 7", symmetric=True, n=9)
def most_blocks_of_a_complement(p: Partition) -> bool:
    """The most blocks that a complement of P can have is θ = 1 + Σ (k − 1)·c_k(P)."""
    return max(len(q.blocks) for q in _complement_of_each_shape(p)) == _theta(p)


@claim(id="paths.prop8", place="Proposition 8", symmetric=True, n=9)
def common_extremisers(p: Partition) -> bool:
    """Among the complements of P, HD and VI have the same minimisers and the same maximisers."""
    candidates = _complement_of_each_shape(p)
    return _extremisers(candidates, partial(hamming, p)) == _extremisers(candidates, partial(vi, p))


@claim(id="paths.prop8.minimisers", place="Proof of Proposition 8", symmetric=True, n=9)
def nearest_complements_are_balanced(p: Partition) -> bool:
    """The complements of P with the greatest entropy have as many blocks as a complement can,
    as equal as can be."""
    candidates = _complement_of_each_shape(p)
    most = max(len(q.blocks) for q in candidates)
    return _extremisers(candidates, entropy)[1] == {_balanced(p.n, most)}


@claim(
    id="paths.prop8.maximisers",
    place="Proof of Proposition 8",
    symmetric=True,
    refuted_at=4,
    erratum="slip",
)
def farthest_complements_are_modular(p: Partition) -> bool:
    """The entropy of a complement of P is least, and its size greatest, at a modular one."""
    candidates = _complement_of_each_shape(p)
    lowest = minimisers(candidates, entropy)
    modular = list(filter(lattice.is_modular, candidates))
    note("complement of least entropy", lowest[0])
    note("its entropy and size", (entropy(lowest[0]), size(lowest[0])))
    note("those of a modular complement", (entropy(modular[0]), size(modular[0])))
    return any(q in modular and q in maximisers(candidates, size) for q in lowest)


@claim(id="paths.prop8.maximisers.corrected", place="Proof of Proposition 8", symmetric=True, n=9)
def farthest_complements_are_conjugate(p: Partition) -> bool:
    """The entropy of a complement of P is least, and its size greatest, exactly when its shape is
    conjugate to P's."""
    candidates, conjugate = _complement_of_each_shape(p), {_conjugate(p.shape)}
    return _extremisers(candidates, entropy)[0] == conjugate == _extremisers(candidates, size)[1]


@claim(
    id="paths.prop8.order",
    place="Section 4",
    symmetric=True,
    n=9,
    refuted_at=7,
    erratum="slip",
    corrected_by="paths.prop8",
)
def hd_and_vi_order_complements_alike(p: Partition) -> bool:
    """No complement of P is nearer than another under HD and farther under VI. (The paper says
    that they "agree on which are closer", and may mean only the extremes. Its own Proposition 8,
    given here as the correction, says just that.)"""
    for q, r in permutations(_complement_of_each_shape(p), 2):
        if hamming(p, q) < hamming(p, r) and vi(p, q) > vi(p, r):
            exhibit(partitions=(p, q, r))
            note("HD to each", (hamming(p, q), hamming(p, r)))
            note("VI to the first", vi(p, q))
            note("VI to the second", vi(p, r))
            return False
    return True
