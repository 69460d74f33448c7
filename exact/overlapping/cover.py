"""Clusterings whose clusters may overlap, and how two of them are matched item by item."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Set
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, TypeAlias

import numpy as np

from exact.errors import UndefinedError
from exact.labels.encoding import CANNOT_MATCH, check_same_positions, counts_from_0, encode
from exact.labels.numbering import is_missing
from exact.measures.registry import RAISE
from exact.ranges import blocks_of
from exact.table.partition import Partition

Cluster: TypeAlias = frozenset[Hashable]
Memberships: TypeAlias = tuple[int, ...]
"""The numbers of an item's clusters, ascending."""
ItemsByKind: TypeAlias = dict[tuple[Memberships, Memberships], list[Hashable]]
"""The items that have each pair of memberships in two covers."""


class Cover:
    """Clusters that may overlap.

    Args:
        clusters: Sets or lists of items. Empty ones are dropped, and one that is given twice counts
            twice.
        items: All the items, if some are in no cluster.

    >>> cover = Cover([[1, 2], [2, 3]], items=range(1, 5))
    >>> cover
    Cover([{1, 2}, {2, 3}], items=[1, 2, 3, 4])
    >>> cover == Cover.from_memberships({1: "a", 2: ["a", "b"], 3: "b", 4: []})
    True
    """

    def __init__(
        self, clusters: Iterable[Iterable[Hashable]], items: Iterable[Hashable] | None = None
    ) -> None:
        if isinstance(clusters, Mapping):
            raise TypeError(
                "Cover takes a list of clusters; pass the mapping's values if they are clusters, "
                "or use Cover.from_memberships if it maps each item to its labels"
            )
        if getattr(clusters, "ndim", 1) != 1:
            raise TypeError("Cover takes a list of clusters, not a matrix")
        self._clusters = tuple(filter(None, map(_cluster, clusters)))
        covered = dict.fromkeys(chain.from_iterable(self._clusters))
        self._items = tuple(covered if items is None else items)
        self._by_position = False
        if not self._items:
            raise ValueError("the clustering has no items")
        if items is not None:
            if len(known := set(self._items)) < len(self._items):
                raise ValueError(f"item {Counter(self._items).most_common(1)[0][0]!r} is repeated")
            if unknown := covered.keys() - known:
                raise ValueError(
                    f"{min(map(repr, unknown))} is in a cluster but not among the items"
                )

    @staticmethod
    def from_memberships(memberships: Mapping[Any, Any] | Iterable[Any]) -> "Cover":
        """From `memberships`: each item's label, or its list or set of them, by item or position.

        >>> Cover.from_memberships([["a"], ["a", "b"], []])
        Cover.from_memberships([[0], [0, 1], []])
        """
        if isinstance(memberships, str | bytes | Set) or getattr(memberships, "ndim", 1) != 1:
            raise TypeError("memberships are a mapping or a sequence, with each item's labels")
        named = isinstance(memberships, Mapping)
        rows = dict(memberships) if named else dict(enumerate(memberships))
        clusters: dict[Hashable, list[Hashable]] = defaultdict(list)
        for item, labels in rows.items():
            if isinstance(labels, tuple):
                raise TypeError(
                    f"the tuple {labels!r} could be one label or several; put labels in a list"
                )
            for label in labels if isinstance(labels, list | Set | np.ndarray) else [labels]:
                clusters[label].append(item)
        for label, members in clusters.items():
            if is_missing(label):
                raise ValueError(
                    f"missing label ({label}) for item {members[0]!r}; "
                    "an item in no cluster has the labels []"
                )
        return cover_of(clusters.values(), rows, by_position=not named)

    @property
    def clusters(self) -> tuple[Cluster, ...]:
        """The clusters, in the order given."""
        return self._clusters

    @property
    def items(self) -> tuple[Hashable, ...]:
        """The items, which are 0, 1, 2, ... if they go by position."""
        return self._items

    @property
    def by_position(self) -> bool:
        """Whether the items are positions in a sequence, and have no names."""
        return self._by_position

    @cached_property
    def _memberships(self) -> dict[Hashable, Memberships]:
        memberships: dict[Hashable, Memberships] = dict.fromkeys(self._items, ())
        # Most items are in one cluster, and share its tuple. Only the others get a list.
        later: dict[Hashable, list[int]] = defaultdict(list)
        for number, cluster in enumerate(self._clusters):
            alone = (number,)
            for item in cluster:
                if memberships[item]:
                    later[item].append(number)
                else:
                    memberships[item] = alone
        for item, numbers in later.items():
            memberships[item] += tuple(numbers)
        return memberships

    def _key(self) -> Hashable:
        clusters = frozenset(Counter(self._clusters).items())
        return clusters, len(self._items), self._by_position

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Cover):
            return NotImplemented
        return self._key() == other._key() and set(self._items) == set(other._items)

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        if self._by_position:
            return f"Cover.from_memberships({list(map(list, self._memberships.values()))})"
        items = "" if all(self._memberships.values()) else f", items={list(self._items)}"
        return f"Cover({list(map(set, self._clusters))}{items})"


def _cluster(members: Any) -> Cluster:
    if isinstance(members, str | bytes) or not isinstance(members, Iterable):
        raise TypeError(f"a cluster is a set or list of items, not {members!r}")
    return frozenset(members.tolist() if isinstance(members, np.ndarray) else members)


def cover_of(clusters: Iterable[Any], items: Iterable[Hashable], *, by_position: bool) -> Cover:
    """A cover whose items may be the positions 0..n−1, in place of names."""
    cover = Cover(clusters, items)
    cover._by_position = by_position
    return cover


def as_cover(clustering: Any) -> Cover:
    """Read a list of sets, a mapping to labels, a sequence of labels or a Partition."""
    if isinstance(clustering, Cover):
        return clustering
    if isinstance(clustering, Mapping):
        return Cover.from_memberships(clustering)
    if hasattr(type(clustering), "membership"):  # One of igraph's clusterings or covers.
        return Cover.from_memberships(clustering.membership)
    if isinstance(clustering, Partition):
        clustering = clustering.labels
    if getattr(clustering, "ndim", 1) == 2:
        raise TypeError("a matrix is not a cover; read a linkage with Hierarchy.from_linkage")
    if isinstance(clustering, Iterable) and not isinstance(clustering, str | bytes):
        entries = list(clustering)
        if entries and isinstance(entries[0], list | tuple | np.ndarray):
            raise TypeError(
                "nested lists could be clusters or each item's labels; "
                "say which with Cover(...) or Cover.from_memberships(...)"
            )
        if entries and isinstance(entries[0], Set):
            if hasattr(clustering, "iloc"):
                raise TypeError("read a Series of sets with Cover.from_memberships(s.to_dict())")
            return Cover(entries)
        if iter(clustering) is clustering:
            clustering = entries
    encoded = encode(clustering)
    if (items := encoded.items) is not None:
        return Cover([items[i] for i in block] for block in blocks_of(encoded.codes))
    return cover_of(blocks_of(encoded.codes), range(len(encoded.codes)), by_position=True)


def as_covers(a: Any, b: Any) -> tuple[Cover, Cover]:
    """Two covers of the same items."""
    first, second = as_cover(a), as_cover(b)
    check_same_indexes([a, b], [first, second])
    check_same_items(first, second)
    return first, second


def check_same_indexes(clusterings: Iterable[Any], covers: Iterable[Cover]) -> None:
    """Refuse pandas Series that list their items differently, or not as named `covers` would."""
    series = [clustering for clustering in clusterings if hasattr(clustering, "iloc")]
    for a, b in pairwise(series):
        check_same_positions(a, b)
    has_names = not all(cover.by_position for cover in covers)
    if series and has_names and not counts_from_0(series[0].index):
        raise TypeError(CANNOT_MATCH)


def check_same_items(a: Cover, b: Cover) -> None:
    """Refuse two covers that cannot be matched item by item."""
    placed, named = (a, b) if a.by_position else (b, a)
    if a.by_position != b.by_position and not named._memberships.keys() <= set(placed.items):
        raise TypeError(CANNOT_MATCH)
    if a.by_position and b.by_position:
        check_same_positions(a.items, b.items)
    elif a._memberships.keys() != b._memberships.keys():
        unshared = a._memberships.keys() ^ b._memberships.keys()
        raise ValueError(
            f"the clusterings have different items: {len(unshared)} are in only one, such as "
            f"{min(map(repr, unshared))}; if those are in no cluster, use Cover(clusters, items)"
        )


def cells_of(a: Cover, b: Cover) -> ItemsByKind:
    """Group the items that neither cover tells apart."""
    cells: ItemsByKind = defaultdict(list)
    in_b = b._memberships
    for item, in_a in a._memberships.items():
        cells[in_a, in_b[item]].append(item)
    return cells


def cell_sizes(a: Cover, b: Cover) -> Counter[tuple[Memberships, Memberships]]:
    """How many items each of `cells_of` holds, which is quicker than listing them."""
    in_a, in_b = a._memberships, b._memberships
    return Counter(zip(in_a.values(), map(in_b.__getitem__, in_a), strict=True))


def undefined_value(undefined: Any, message: str) -> Any:
    """The caller's `undefined=`, or an UndefinedError if none was given."""
    if undefined is RAISE:
        raise UndefinedError(message)
    return undefined
