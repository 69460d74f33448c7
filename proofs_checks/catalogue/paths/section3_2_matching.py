"""Section 3.2: the maximum matching distance MMD, and the variation of information VI."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import count

import exact
from exact import Partition, decimal, entropy, log
from lattice import partitions, upper_covers
from lattice.orbits.representatives import pair_orbits
from proofs_checks import claim, exhibit, note
from proofs_checks.catalogue.enumerations import maximisers, moved, subsets

Block = frozenset[int]
Matching = tuple[tuple[Block, Block], ...]


def _fewest_deletions(p: Partition, q: Partition) -> int:
    kept = reversed(subsets(p.n)[1:])
    return p.n - len(next(items for items in kept if p.restrict(items) == q.restrict(items)))


@lru_cache(maxsize=8192)
def _one_move_from(p: Partition) -> set[Partition]:
    return {moved(p, item, block) for item in range(p.n) for block in range(len(p.sizes) + 1)}


@lru_cache(maxsize=1)
def _fewest_moves(source: Partition) -> dict[Partition, int]:
    """Breadth-first search, where a step moves one item to another block or to a new one."""
    moves: dict[Partition, int] = {}
    frontier = {source}
    for steps in count():
        moves |= dict.fromkeys(frontier, steps)
        frontier = {q for p in frontier for q in _one_move_from(p)} - moves.keys()
        if not frontier:
            break
    return moves


def _matchings(rows: Sequence[Block], columns: frozenset[Block]) -> Iterator[Matching]:
    if not rows:
        yield ()
        return
    yield from _matchings(rows[1:], columns)
    for column in columns:
        if rows[0] & column:
            for rest in _matchings(rows[1:], columns - {column}):
                yield ((rows[0], column), *rest)


def _overlap(matching: Matching) -> int:
    return sum(len(a & b) for a, b in matching)


def heaviest_matchings(p: Partition, q: Partition) -> list[Matching]:
    """The matchings of intersecting blocks that keep the most items."""
    rows, columns = list(map(frozenset, p.blocks)), frozenset(map(frozenset, q.blocks))
    return maximisers(_matchings(rows, columns), _overlap)


@claim(id="paths.mmd", place="Section 3.2", n=7, limit=8)
def three_definitions_of_mmd(n: int) -> bool:
    """The fewest items to delete, the fewest items to move, and the items outside a heaviest
    matching of blocks all give the same MMD."""
    for p, q in pair_orbits(n):
        exhibit(partitions=(p, q))
        unmatched = n - _overlap(heaviest_matchings(p, q)[0])
        found = _fewest_deletions(p, q), _fewest_moves(p)[q], unmatched
        note("by deleting, moving and matching", found)
        if set(found) != {exact.matching_distance(p, q)}:
            return False
    return True


@claim(id="paths.mmd.no_path", place="Section 3.2", n=3)
def mmd_is_no_path_distance() -> bool:
    """MMD is no path distance: two atoms of three items are at MMD 1, but every edge is at MMD 1
    too and none joins them."""
    p, q = Partition.parse("12|3"), Partition.parse("13|2")
    edges = [(fine, coarse) for fine in partitions(3) for coarse in upper_covers(fine)]
    # An edge weighs at least the distance between its ends, and a path from p to q has two edges.
    lightest_edge = min(exact.matching_distance(*edge) for edge in edges)
    return {p, q} not in map(set, edges) and exact.matching_distance(p, q) < 2 * lightest_edge


@claim(id="paths.mmd_sum", place="Section 3.2", symmetric=True, refuted_at=3, erratum="slip")
def mmd_is_a_sum_of_symmetric_differences(p: Partition, q: Partition) -> bool:
    """MMD is the sum of |A Δ B| over the pairs of blocks in a heaviest matching."""
    sums = {sum(len(a ^ b) for a, b in matching) for matching in heaviest_matchings(p, q)}
    note("MMD", exact.matching_distance(p, q))
    note("the sum, for each heaviest matching", sorted(sums))
    return exact.matching_distance(p, q) in sums


@claim(id="paths.mmd_sum.corrected", place="Section 3.2", n=6, limit=9)
def mmd_is_what_the_matching_leaves(n: int) -> bool:
    """MMD is n less the sum of |A ∩ B| over the pairs of blocks in a heaviest matching."""
    return all(
        n - _overlap(heaviest_matchings(p, q)[0]) == _fewest_deletions(p, q)
        for p, q in pair_orbits(n)
    )


@claim(id="paths.ranges", place="Section 3.2", symmetric=True, n=6)
def ends_of_mmd_and_vi(p: Partition, q: Partition) -> bool:
    """MMD lies between 0 and n − 1, and takes each such value, as it is n − |P| from P to the
    bottom. VI lies between 0 and log n, which are the entropies of the top and the bottom."""
    n, top, bottom = p.n, Partition.top(p.n), Partition.bottom(p.n)
    return (
        0 <= exact.matching_distance(p, q) <= n - 1
        and exact.matching_distance(p, bottom) == n - len(p.blocks)
        and entropy(top) == 0 <= exact.variation_of_information(p, q) <= log(n) == entropy(bottom)
    )


@claim(id="paths.ranges.counted", place="Section 3.2", n=6, limit=10)
def ranges_of_mmd_and_vi(n: int) -> bool:
    """MMD takes exactly the values 0 to n − 1. VI lies between 0 and log n, which are the
    entropies of the top and the bottom."""
    pairs = list(pair_orbits(n))
    return (
        {exact.matching_distance(p, q) for p, q in pairs} == set(range(n))
        and all(0 <= exact.variation_of_information(p, q) <= log(n) for p, q in pairs)
        and entropy(Partition.top(n)) == 0
        and entropy(Partition.bottom(n)) == log(n)
    )


@claim(id="paths.entropy_example", place="Section 3.2", n=3)
def entropy_of_two_atoms() -> bool:
    """For 12|3 and 1|23, e(P∨Q) + e(P∧Q) − e(P) − e(Q) is 4/3 − log₂3 bits, and log₂3 ≈ 1.585."""
    p, q = Partition.parse("12|3"), Partition.parse("1|23")
    excess = (entropy(p | q) + entropy(p & q) - entropy(p) - entropy(q)) / log(2)
    log_3 = log(3) / log(2)
    return excess == Fraction(4, 3) - log_3 < 0 and decimal(log_3, 4) == "1.585"
