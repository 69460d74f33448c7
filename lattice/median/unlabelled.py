"""Members that leave some items unlabelled, as runs on subsamples do."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import chain, compress
from typing import Any

import numpy as np

from exact.labels.encoding import Encoded
from exact.labels.selection import blocks_named
from lattice.median.arrays import Labels
from lattice.median.members import UNLABELLED


def without_label(member: Encoded, ignore: Any) -> Encoded:
    """The member with UNLABELLED for each item whose label is, or is in, `ignore`."""
    if ignore is None or not member.has_labels:
        return member
    # The items that `noise` has split off share a label, so each label is looked up once.
    labels = list(dict.fromkeys(member.labels))
    named = set(compress(labels, blocks_named(replace(member, labels=labels), ignore, "ignore")))
    kept = np.array([label not in named for label in member.labels])
    if not kept.any():
        raise ValueError("a member labels no item; leave it out")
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
