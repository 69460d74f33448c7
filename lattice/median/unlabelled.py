"""Members that leave some items unlabelled, as runs on subsamples do."""

from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import replace
from itertools import chain, compress
from typing import Any

import numpy as np

from exact import Partition
from exact.labels.containers import image_shape, series_index, vector_of
from exact.labels.encoding import Encoded, encode
from exact.labels.numbering import is_missing
from exact.labels.selection import blocks_named, with_noise
from lattice.median.arrays import Labels
from lattice.median.members import UNLABELLED

_NO_LABELS = "a member labels no item; leave it out"


def encode_with_gaps(member: Any, noise: Any) -> Encoded:
    """Number a member's blocks, with UNLABELLED for None, NaN, NA, null and masked values."""
    if isinstance(member, Partition | Set):
        return with_noise(encode(member), noise)
    values: Any
    if isinstance(dtype := getattr(member, "dtype", None), np.dtype) and dtype.kind in "iuf":
        values = np.asarray(member).ravel()
        present = (values == values) & ~np.ma.getmaskarray(member).ravel()
        values = values[present]
    else:
        lists = (getattr(member, way, None) for way in ("to_pylist", "to_list", "tolist"))
        values = next(filter(None, lists), lambda: vector_of(member))()
        present = np.array([not is_missing(value) for value in values], bool)
        values = list(compress(values, present))
    if present.all():
        return with_noise(encode(member), noise)
    if not present.any():
        raise ValueError(_NO_LABELS)
    encoded, codes = with_noise(encode(values), noise), np.full(len(present), UNLABELLED)
    codes[present] = encoded.codes
    items = list(member) if isinstance(member, Mapping) else None
    return Encoded(codes, encoded.labels, items, series_index(member), image_shape(member))


def without_label(member: Encoded, ignore: Any) -> Encoded:
    """The member with UNLABELLED for each item whose label is, or is in, `ignore`."""
    if ignore is None or not member.has_labels:
        return member
    # The items that `noise` has split off share a label, so each label is looked up once.
    labels = list(dict.fromkeys(member.labels))
    named = set(compress(labels, blocks_named(replace(member, labels=labels), ignore, "ignore")))
    kept = np.array([label not in named for label in member.labels])
    if not kept.any():
        raise ValueError(_NO_LABELS)
    numbers = np.append(np.where(kept, np.cumsum(kept) - 1, UNLABELLED), UNLABELLED)
    return replace(member, codes=numbers[member.codes], labels=list(compress(member.labels, kept)))


def all_name_items(members: Sequence[Encoded]) -> bool:
    """Whether the members are all mappings or lists of sets."""
    return all(member.items is not None for member in members)


def on_all_items(members: Sequence[Encoded]) -> tuple[list[Labels], Sequence[Hashable]]:
    """The members' labels for every item that any of them names, and those items."""
    ids = tuple(dict.fromkeys(chain.from_iterable(member.items or () for member in members)))
    position = {item: i for i, item in enumerate(ids)}
    rows = [np.full(len(ids), UNLABELLED) for _ in members]
    for row, member in zip(rows, members, strict=True):
        row[[position[item] for item in member.items or ()]] = member.codes
    return rows, ids


def refuse_unlabelled(labels: Labels, ids: Sequence[Hashable] | None) -> None:
    """Raise ValueError for an item that no member labels."""
    if len(unseen := np.flatnonzero(labels.max(axis=0) == UNLABELLED)):
        first = f"the one at position {unseen[0]}" if ids is None else repr(ids[unseen[0]])
        raise ValueError(
            f"some items have no label in any member with weight: {len(unseen):,}, such as "
            f"{first}; nothing says where they belong, so leave them out"
        )
