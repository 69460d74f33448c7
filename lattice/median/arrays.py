"""Counting and grouping on arrays of labels."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.ranges import distinct, is_compact
from exact.table.sparse import totals
from lattice.median.deadline import Deadline

Labels: TypeAlias = NDArray[np.intp]
Array: TypeAlias = NDArray[Any]

_BATCH = 1_000_000


def renumber(keys: Labels) -> Labels:
    """Numbers 0..k−1 that are equal where the keys are."""
    return distinct(keys)[1]


def sparse_totals(keys: Labels, amounts: Array) -> tuple[Labels, Array]:
    """The keys, none negative, whose amounts do not sum to 0, ascending; and those sums."""
    if is_compact(keys):
        sums = totals(keys, amounts)
        present = np.flatnonzero(sums != 0)
        return present, sums[present]
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits < 63:
        # Sorting keys with their places attached is several times quicker than `argsort`.
        packed = np.sort(keys << bits | np.arange(len(keys)))
        keys, order = packed >> bits, packed & ((1 << bits) - 1)
    else:
        keys = keys[order := np.argsort(keys)]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    sums = np.add.reduceat(amounts[order], starts)
    return keys[starts[sums != 0]], sums[sums != 0]


def heaviest(groups: Labels, choices: Labels, amounts: Array) -> Labels:
    """For each of the groups 0..k−1, the choice with the largest total amount, or else 0."""
    width = choices.max() + 1
    cells, sums = sparse_totals((groups * width + choices).ravel(), amounts.ravel())
    group, choice = np.divmod(cells, width)
    largest, winners = np.zeros(groups.max() + 1, sums.dtype), np.zeros(groups.max() + 1, np.intp)
    np.maximum.at(largest, group, sums)
    wins = sums == largest[group]
    winners[group[wins]] = choice[wins]
    return winners


def at_most(blocks: int, labels: Labels, sizes: Labels) -> Labels:
    """The labels renumbered, with the atoms of any blocks too many dealt out to the largest."""
    labels = renumber(labels)
    if labels.max() < blocks:
        return labels
    rank = np.argsort(-totals(labels, sizes)).argsort()[labels]
    return np.where(rank < blocks, rank, np.arange(len(labels)) % blocks)


def incidence(columns: Labels, width: int, values: Array) -> Any:
    """A sparse matrix that has, in each row, the values in that row's columns."""
    from scipy.sparse import csr_array

    rows, each = columns.shape
    starts = np.arange(rows + 1) * each
    return csr_array((np.tile(values, rows), columns.ravel(), starts), shape=(rows, width))


def batches(work: Labels) -> Iterator[slice]:
    """Runs of consecutive positions that each have a modest total of work."""
    ends = np.flatnonzero(np.diff(np.cumsum(work) // _BATCH)) + 1
    return (slice(a, b) for a, b in pairwise([0, *ends.tolist(), len(work)]) if a < b)


def product_in_batches(
    left: Any, right: Any, deadline: Deadline
) -> Iterator[tuple[Labels, Labels, Array]]:
    """The rows, columns and values of a sparse product too large to hold. No row is empty."""
    terms = np.add.reduceat(np.diff(right.indptr)[left.indices], left.indptr[:-1], dtype=np.intp)
    for rows in batches(np.minimum(terms, right.shape[1]) + terms // 16):
        deadline.check()
        entries = (left[rows] @ right).tocoo()
        yield entries.row.astype(np.intp) + rows.start, entries.col.astype(np.intp), entries.data
