"""How far the members agree, on each pair of items and on each item."""

from collections.abc import Iterable
from fractions import Fraction
from math import nan
from typing import Any

import numpy as np

from exact import TooLargeError
from exact.numbers.fraction import Ratio
from lattice.median.arguments import read_members, read_weights
from lattice.median.arrays import Array, Labels, renumber
from lattice.median.deadline import NEVER
from lattice.median.members import ANY_NUMBER, UNLABELLED, Members, weigh
from lattice.median.pairs.costs import pair_weights

__all__ = ["co_association"]

MAX_MATRIX_ITEMS = 10_000


def co_association(
    partitions: Any,
    *,
    weights: Iterable[Any] | None = None,
    noise: Any = None,
    partial: bool = False,
    ignore: Any = None,
    floats: bool = False,
) -> Any:
    """For each two items, the share that joins them of the weight of the members that label both.

    `partitions`, `weights`, `noise`, `partial` and `ignore` are as in `consensus`, and so is the
    order of the items. The result is an array of Fractions, with None for a pair that no member
    labels, or with `floats` one of the nearest doubles and NaN. A DataFrame gives a DataFrame.

    >>> print(*co_association([[0, 0, 1], [0, 0, 0], [0, 1, None]], partial=True)[0])
    1 2/3 1/2
    """
    labels, _ = read_members(partitions, noise, partial, ignore)
    if (n := labels.shape[1]) > MAX_MATRIX_ITEMS:
        raise TooLargeError(
            f"a matrix over pairs takes up to {MAX_MATRIX_ITEMS:,} items, not {n:,}"
        )
    given, _ = weigh(labels, read_weights(weights, partitions, len(labels)), ANY_NUMBER)
    members, atom_of = given.merged()
    atoms = np.arange(members.atoms)
    joining, labelling = pair_weights(members, atoms[:, None], atoms, NEVER)
    # Few shares are distinct, and each is worked out once.
    span = members.total_weight + 1
    keys = (joining if span < 2**31 else joining.astype(object)) * span + labelling
    kinds, which = np.unique(keys, return_inverse=True)
    shares = [Ratio(*divmod(key, span)) if key else None for key in kinds.tolist()]
    values = np.array([nan if x is None else float(x) for x in shares] if floats else shares)
    matrix = values[which.reshape(keys.shape)][np.ix_(atom_of, atom_of)]
    if hasattr(partitions, "iloc") and hasattr(partitions, "columns"):
        return type(partitions)(matrix, partitions.index, partitions.index)
    return matrix


def firmness(members: Members, labels: Labels) -> tuple[Fraction, ...]:
    """For each item, its companions in both `labels` and a member, over those in either."""
    kind: Any = np.int64 if members.total_weight * members.items < 2**62 else object
    both, either = np.zeros((2, len(labels)), kind)
    for row, weight in members.weighted():
        seen = row != UNLABELLED
        ours, theirs = labels[seen], row[seen]
        shared = _companions(ours * members.width + theirs)
        both[seen] += shared.astype(kind) * weight
        either[seen] += (_companions(ours) + _companions(theirs) - shared).astype(kind) * weight
    pairs = zip(both.tolist(), either.tolist(), strict=True)
    return tuple(Ratio(above, below) if below else Ratio(1) for above, below in pairs)


def _companions(keys: Labels) -> Array:
    labels = renumber(keys)
    return np.bincount(labels)[labels] - 1
