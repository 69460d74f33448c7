"""The tables of one partition against all the members, kept up to date as atoms move."""

from typing import NamedTuple

import numpy as np

from exact.table.sparse import totals
from lattice.median.arrays import Labels, sparse_totals


class Overlaps(NamedTuple):
    """How many items each of some sets of atoms shares with each block, where that is not 0."""

    labels: Labels
    """Each atom's block: all of 0..k−1."""
    block_sizes: Labels
    sets: Labels
    """The set of each cell, ascending."""
    blocks: Labels
    counts: Labels


def tabulate(sets: Labels, sizes: Labels, labels: Labels, near: Overlaps | None = None) -> Overlaps:
    """The cells of a partition, given the sets that each atom is in, and its size.

    With the cells of a partition `near` it, only the atoms whose labels differ are counted.
    """
    width = int(labels.max()) + 1
    moved = None if near is None else np.flatnonzero(labels != near.labels)
    if near is None or moved is None or 2 * len(moved) > len(labels):
        keys, amounts = (sets * width + labels[:, None]).ravel(), np.repeat(sizes, sets.shape[1])
    else:
        width = max(width, len(near.block_sizes))
        rows, items = sets[moved] * width, np.repeat(sizes[moved], sets.shape[1])
        left, joined = rows + near.labels[moved, None], rows + labels[moved, None]
        keys = np.concatenate([near.sets * width + near.blocks, left.ravel(), joined.ravel()])
        amounts = np.concatenate([near.counts, -items, items])
    keys, counts = sparse_totals(keys, amounts)
    block_sizes, cell_sets = totals(labels, sizes), keys // width
    number = np.cumsum(block_sizes > 0) - 1
    blocks = number[keys - cell_sets * width]
    return Overlaps(number[labels], block_sizes[block_sizes > 0], cell_sets, blocks, counts)
