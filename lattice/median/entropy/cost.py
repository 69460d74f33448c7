"""The variation of information times the number of items, exactly, from counts."""

from typing import Any

import numpy as np

from exact.numbers import sum_of_logs
from lattice.median.arrays import Array, Labels, renumber, sparse_totals
from lattice.median.members import Members
from lattice.median.search.cells import Overlaps
from lattice.median.search.sums import entropy_term


def rough_variation(a: Labels, b: Labels, sizes: Labels) -> float:
    """`variation_between` in floats."""
    cells = a * (b.max() + 1) + b
    sides = a, b, renumber(cells) if cells.max() > len(cells) else cells
    in_a, in_b, in_both = (entropy_term(np.bincount(side, sizes)).sum() for side in sides)
    return float(in_a + in_b - 2 * in_both)


def variation_between(a: Labels, b: Labels, sizes: Labels) -> Any:
    """n·VI between two labellings of atoms of these sizes."""
    counts = [sparse_totals(side, sizes)[1] for side in (a, b, a * (b.max() + 1) + b)]
    return _sum(np.concatenate(counts), np.repeat([1, 1, -2], list(map(len, counts))))


def total_variation(members: Members, cells: Overlaps) -> Any:
    """Σ w_k·n_k·VI over the members, of which member k labels n_k items."""
    labels, _, sets, blocks, counts = cells
    # Only the members' blocks count, and no set of unlabelled atoms or of all the labelled ones.
    seen = (sets % members.width < members.width - 1) & (
        sets < len(members.weights) * members.width
    )
    sets, blocks, counts = sets[seen], blocks[seen], counts[seen]
    member, width = sets // members.width, int(labels.max()) + 1
    theirs, their_sizes = sparse_totals(sets, counts)
    ours, our_sizes = sparse_totals(member * width + blocks, counts)
    return (
        sum_of_terms(members, theirs // members.width, their_sizes)
        + sum_of_terms(members, ours // width, our_sizes)
        - 2 * sum_of_terms(members, member, counts)
    )


def sum_of_terms(members: Members, member: Labels, counts: Labels) -> Any:
    """Σ w·x·log x over some counts x, each with the weight of its member."""
    if members.total_weight * members.items < 2**62:
        return _sum(counts, np.array(members.weights)[member])
    keys, repeats = sparse_totals(counts * len(members.weights) + member, np.ones_like(counts))
    counts, member = np.divmod(keys, len(members.weights))
    return _sum(counts, np.array(members.weights, object)[member] * repeats)


def _sum(counts: Labels, factors: Array) -> Any:
    counts, factors = sparse_totals(counts, factors)
    pairs = zip(counts.tolist(), factors.tolist(), strict=True)
    return sum_of_logs((factor * count, count) for count, factor in pairs)
