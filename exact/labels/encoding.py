"""A user's clustering, in any of its forms, as an array of block numbers; two in one order."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain
from math import nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.labels.containers import (
    category_codes,
    image_shape,
    labels_present,
    look_like_blocks,
    refuse_blocks,
    series_index,
    vector_of,
)
from exact.labels.numbering import (
    Codes,
    MissingLabelError,
    Numbered,
    bounds,
    in_ascending_order,
    integer_array,
    number_array,
    number_list,
)

CANNOT_MATCH = (
    "cannot match labels that go by position with a mapping or list of sets, which goes by item, "
    "unless its items are 0 to n − 1; name the items with dict(zip(items, labels))"
)


@dataclass(slots=True)
class Encoded:
    """A clustering as block numbers 0..k−1, each of them used."""

    codes: Codes
    labels: Sequence[Hashable]
    """The label of each block number: ascending where labels can be sorted."""
    items: Sequence[Hashable] | None = None
    """The item at each position, if the clustering names its items. A range if they are 0..n−1."""
    index: Any = None
    """The index of a pandas Series."""
    shape: tuple[int, ...] | None = None
    """The shape of a label image."""
    has_labels: bool = True
    """False for a Partition or a list of sets, whose `labels` only number its blocks."""

    def _encoded(self) -> "Encoded":
        return self


def encode(clustering: Any, *, said_labels: bool = False) -> Encoded:
    """Number the blocks of a Partition, labels in any container, or a list of sets.

    With `said_labels`, the caller has said that tuples which share parts are labels.

    >>> encode(["b", "a", "b"]).codes.tolist()
    [1, 0, 1]
    """
    if hasattr(type(clustering), "_encoded"):  # A Partition or a consensus, which import this.
        own: Encoded = clustering._encoded()
        return own
    items = list(clustering) if isinstance(clustering, Mapping) else None
    categories = category_codes(clustering)
    labels = vector_of(clustering) if categories is None else categories
    if not len(labels):
        raise ValueError("the clustering has no items")
    if items is None and isinstance(labels[0], Set):
        return in_order(_encode_blocks(labels))
    if isinstance(clustering, Set):
        raise TypeError("a set of labels has no order; pass a list, or a list of sets of items")
    codes, distinct = _numbered(labels, is_mapping=items is not None, said_labels=said_labels)
    if categories is not None:
        codes, distinct = in_ascending_order(codes, clustering.dtype.categories[distinct].tolist())
    index, shape = series_index(clustering), image_shape(clustering)
    return in_order(Encoded(codes, distinct, items, index, shape))


def is_clustering_object(value: Any) -> bool:
    """Whether this is a Partition, a consensus or igraph's, which iterates over its blocks."""
    return hasattr(type(value), "_encoded") or hasattr(type(value), "membership")


def encode_with_gaps(clustering: Any) -> Encoded:
    """`encode`, but the items whose label is missing make a last block, with the label `nan`.

    >>> encode_with_gaps([None, "a", nan]).codes.tolist()
    [1, 0, 1]
    """
    clustering = list(clustering) if isinstance(clustering, Iterator) else clustering
    try:
        return encode(clustering)
    except MissingLabelError:
        labels, present = labels_present(clustering)
    known = encode(labels) if present.any() else Encoded(np.empty(0, np.intp), [])
    codes = np.full(len(present), len(known.labels))
    codes[present] = known.codes
    items = list(clustering) if isinstance(clustering, Mapping) else None
    index, shape = series_index(clustering), image_shape(clustering)
    return in_order(Encoded(codes, [*known.labels, nan], items, index, shape))


def in_order(encoded: Encoded) -> Encoded:
    """Items named 0..n−1, as a graph's nodes often are, are put at those positions."""
    if encoded.items is None or (places := integer_array(encoded.items)) is None:
        return encoded
    if bounds(places) == (0, len(places) - 1):
        codes = np.empty_like(encoded.codes)
        codes[places] = encoded.codes
        encoded.codes, encoded.items = codes, range(len(places))
    return encoded


def _numbered(
    labels: Sequence[Any] | NDArray[Any], *, is_mapping: bool, said_labels: bool
) -> Numbered:
    if isinstance(labels, np.ndarray) and labels.dtype.kind != "O":
        return number_array(labels)
    try:
        codes, distinct = number_list(labels.tolist() if isinstance(labels, np.ndarray) else labels)
    except TypeError:
        if all(isinstance(label, Hashable) for label in labels):
            raise
    else:
        if len(distinct) < len(codes) or not look_like_blocks(distinct, said_labels):
            return codes, distinct
    refuse_blocks(is_mapping=is_mapping)


def integer_labels(clustering: Any) -> NDArray[Any] | None:
    """The labels themselves, if they are machine integers that can be counted unnumbered."""
    if type(clustering) is np.ndarray:
        if not ((dtype := clustering.dtype).kind in "iu" and dtype.isnative and clustering.size):
            return None
        return clustering if clustering.ndim == 1 else np.asarray(vector_of(clustering))
    if type(clustering) is list or type(clustering) is tuple:
        return integer_array(clustering)
    is_series = series_index(clustering) is not None and clustering.ndim == 1
    if is_series and clustering.dtype.kind in "iu":
        return integer_labels(vector_of(clustering))
    return None


def check_same_positions(a: Any, b: Any) -> None:
    """Refuse two vectors or images of labels that cannot be matched by position."""
    _check_positions(_shape(a), _shape(b), series_index(a), series_index(b))


def _shape(labels: Any) -> tuple[int, ...]:
    return image_shape(labels) or (labels.size if isinstance(labels, np.ndarray) else len(labels),)


def align(a: Encoded, b: Encoded) -> Codes:
    """The codes of `b` in the order of the items of `a`."""
    if _goes_by_position(a, b) and _goes_by_position(b, a):
        _check_positions(a.shape or a.codes.shape, b.shape or b.codes.shape, a.index, b.index)
        return b.codes
    if a.items is None or b.items is None:
        raise TypeError(CANNOT_MATCH)
    if a.items is b.items or a.items == b.items:
        return b.codes
    code_of = dict(zip(b.items, b.codes.tolist(), strict=True))
    if len(a.items) == len(b.items):
        try:
            return np.fromiter(map(code_of.__getitem__, a.items), np.intp, len(a.items))
        except KeyError:
            pass
    unshared = code_of.keys() ^ a.items
    raise ValueError(
        f"the clusterings have different items: {len(unshared)} are in only one, "
        f"such as {min(map(repr, unshared))}"
    )


def _goes_by_position(encoded: Encoded, other: Encoded) -> bool:
    if encoded.items is None:
        return True
    return other.items is None and isinstance(encoded.items, range) and counts_from_0(other.index)


def counts_from_0(index: Any) -> bool:
    """Whether a Series, if there is one, has no other names for its items than their positions."""
    return index is None or index.tolist() == list(range(len(index)))


def _check_positions(a: tuple[int, ...], b: tuple[int, ...], index_a: Any, index_b: Any) -> None:
    if a != b:
        if len(a) == len(b) == 1:
            raise ValueError(f"unequal lengths: {a[0]} and {b[0]} labels")
        raise ValueError(f"unequal shapes: {a} and {b}; pass two vectors, or images of one shape")
    if index_a is not None and index_b is not None and not index_a.equals(index_b):
        raise ValueError(
            "the two Series have different indexes; "
            "match by item with .to_dict(), or by position with .to_numpy()"
        )


def _encode_blocks(blocks: Iterable[Any]) -> Encoded:
    for block in blocks:
        if not isinstance(block, Set):
            raise TypeError(f"a list of sets cannot also hold the label {block!r}")
    items = list(chain.from_iterable(blocks))
    if not items:
        raise ValueError("the clustering has no items")
    if len(set(items)) < len(items):
        ((item, _),) = Counter(items).most_common(1)
        raise ValueError(f"overlapping blocks: item {item!r} is in more than one")
    sizes = {number: len(block) for number, block in enumerate(blocks) if block}
    codes = np.repeat(np.arange(len(sizes)), list(sizes.values()))
    return Encoded(codes, list(sizes), items, has_labels=False)
