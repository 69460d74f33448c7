"""Numbering the distinct labels of a list or an array, with equality as Python's == has it."""

import struct
from array import array
from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

Codes: TypeAlias = NDArray[np.intp]
Numbered: TypeAlias = tuple[Codes, list[Any]]
"""Each item's block number, and each block's label: ascending where labels can be sorted."""

_HASH_FROM, _SHORT = 2000, 4096
# 2⁶⁴ over the golden ratio: its multiples spread evenly over the top bits.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class MissingLabelError(ValueError):
    """An item has None, NaN, NA, a null or a masked entry for a label."""


def integer_array(labels: Sequence[Any]) -> NDArray[Any] | None:
    """The labels as machine integers, if each is one. `np.asarray` would round or stringify."""
    if not labels or not isinstance(labels[0], int | np.integer) or type(labels[0]) is bool:
        return None
    # The fastest first. Each gives up at the first label that it cannot hold.
    with suppress(TypeError, ValueError):
        return np.frombuffer(bytearray(labels), np.uint8)
    with suppress(TypeError, OverflowError):
        unsigned = array("I")
        unsigned.fromlist(labels if isinstance(labels, list) else list(labels))
        return np.frombuffer(unsigned, np.uintc)
    with suppress(TypeError, struct.error):
        return np.frombuffer(struct.Struct(f"{len(labels)}q").pack(*labels), np.int64)
    return None


def number_list(labels: Sequence[Any]) -> Numbered:
    """Number any hashable labels.

    >>> codes, distinct = number_list([1, "1", 1.0])
    >>> codes.tolist(), distinct
    ([0, 1, 0], [1, '1'])
    """
    if (integers := integer_array(labels)) is not None:
        return number_array(integers)
    number: defaultdict[Hashable, int] = defaultdict(count().__next__)
    try:
        codes = np.frombuffer(bytearray(map(number.__getitem__, labels)), np.uint8)
    except ValueError:  # There are more than 256 blocks.
        codes = np.fromiter(map(number.__getitem__, labels), np.intp, len(labels))
    distinct = list(number)
    if not set(map(type, distinct)) <= {str, int}:
        for code, label in enumerate(distinct):
            if hasattr(label, "__array__") and not isinstance(label, np.generic):
                # A tensor hashes by its identity, so that equal ones would be different labels.
                raise TypeError(f"a label cannot be a {type(label).__name__}; use .tolist()")
            if is_missing(label):
                refuse_missing(label, codes == code)
    return in_ascending_order(codes, distinct)


def in_ascending_order(codes: NDArray[Any], distinct: list[Any]) -> Numbered:
    """The same blocks renumbered by label, or left as they are if labels cannot be sorted."""
    try:
        order = sorted(range(len(distinct)), key=distinct.__getitem__)
    except TypeError:
        return codes.astype(np.intp), distinct
    return places_in(order, codes, len(order)), [distinct[code] for code in order]


def number_array(labels: NDArray[Any]) -> Numbered:
    """Number the labels of a vector of any dtype.

    >>> codes, distinct = number_array(np.array([2.5, -0.0, 0.0]))
    >>> codes.tolist(), distinct
    ([1, 0, 0], [0.0, 2.5])
    """
    kind = labels.dtype.kind
    if kind in "OVT":
        return number_list(labels.tolist())
    if kind in "fcmM" and (missing := labels != labels).any():
        refuse_missing(labels[missing.argmax()], missing)
    if kind in "iub":
        low, high = bounds(labels)
        if high - low < 4 * len(labels) + 1000:
            return _number_by_offset(labels, low, high)
    if kind == "f":
        labels = labels + labels.dtype.type(0)  # This turns -0.0 into 0.0, whose bits differ.
    if len(labels) >= _HASH_FROM and (kind in "US" or (kind in "iuf" and labels.itemsize <= 8)):
        distinct, codes = _number_by_hash(labels)
    else:
        distinct, codes = np.unique(labels, return_inverse=True)
    return codes, list(distinct) if kind in "mM" else distinct.tolist()


def bounds(values: NDArray[Any]) -> tuple[int, int]:
    """The least and the greatest of a vector of integers."""
    if len(values) < _SHORT:  # There, these cost a fraction of the call to min and max.
        return values.item(values.argmin()), values.item(values.argmax())
    return int(values.min()), int(values.max())


def places_in(order: Sequence[int] | NDArray[Any], numbers: NDArray[Any], limit: int) -> Codes:
    """Where each of `numbers` stands in `order`. All are below `limit`."""
    place = np.empty(limit, np.intp)
    place[order] = np.arange(len(order))
    return place.take(numbers)


def offsets(labels: NDArray[Any], low: int) -> Codes:
    """labels − low, which must fit in 63 bits. Unsigned labels wrap around and come back."""
    wide = labels.astype(np.int64, copy=False)
    return wide - wrapped(low) if low else wide


def wrapped(number: int) -> int:
    """The int64 that is congruent to a number modulo 2⁶⁴."""
    return (number + 2**63) % 2**64 - 2**63


def refuse_missing(label: Any, where: NDArray[np.bool_]) -> NoReturn:
    """Raise the error for a missing label, at the first place where it stands."""
    raise MissingLabelError(
        f"missing label ({label}) at position {where.argmax()}; noise=math.nan makes each such "
        "item a block of its own, and ignore=math.nan leaves out those of the first clustering"
    )


def _number_by_offset(labels: NDArray[Any], low: int, high: int) -> Numbered:
    shifted = offsets(labels, low)
    is_used = np.zeros(high - low + 1, bool)
    is_used[shifted] = True
    used = is_used.nonzero()[0]
    codes = shifted.copy() if len(used) == len(is_used) else places_in(used, shifted, len(is_used))
    return codes, (used + wrapped(low)).astype(labels.dtype).tolist()


def _number_by_hash(labels: NDArray[Any]) -> tuple[NDArray[Any], Codes]:
    """`np.unique` with its inverse, sorting only the distinct labels.

    Equal labels share a slot, and one item of each slot leads it. The hash decides nothing: items
    that differ from their slot's leader find their own leaders by sorting.
    """
    labels = np.ascontiguousarray(labels)
    bits = len(labels).bit_length() + 1
    slots = (_hashes(labels) >> np.uint64(64 - bits)).view(np.int64)
    positions = np.arange(len(labels))
    leader_of_slot = np.empty(1 << bits, np.intp)
    leader_of_slot[slots] = positions
    leader = leader_of_slot.take(slots)
    collided = np.flatnonzero(labels.take(leader) != labels)
    _, first, inverse = np.unique(labels[collided], return_index=True, return_inverse=True)
    leader[collided] = collided[first][inverse]
    leaders = np.flatnonzero(leader == positions)
    leaders = leaders[np.argsort(labels[leaders])]
    return labels[leaders], places_in(leaders, leader, len(labels))


def _hashes(labels: NDArray[Any]) -> NDArray[np.uint64]:
    word = next(size for size in (8, 4, 2, 1) if labels.itemsize % size == 0)
    words = labels.view(f"u{word}").reshape(len(labels), -1)
    hashes = np.zeros(len(labels), np.uint64)
    for column in words.T:
        hashes ^= column
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MULTIPLIER
    return hashes


def is_missing(label: Any) -> bool:
    """Whether this stands for no label: None, NaN, NA or a null."""
    try:
        is_arrow_null = getattr(label, "is_valid", True) is False
        return label is None or is_arrow_null or bool(label != label)
    except TypeError:  # pandas.NA refuses to be a truth value
        return True
