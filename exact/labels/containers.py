"""From whatever holds a clustering's labels to one vector of them.

Blocks, block sizes and memberships would all pass for labels, most often as singletons. Where a
container reads both ways, it is refused with the spelling of each reading.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from exact.labels.numbering import is_missing, refuse_missing

_CHANNELS_OF_COLOUR = 3, 4


class Sizes(tuple[Any, ...]):
    """Block sizes. This is a tuple in every way, but is never taken for one of labels."""

    __slots__ = ()


def vector_of(clustering: Any) -> Sequence[Any] | NDArray[Any]:
    """The labels in a sequence, an array, a column, a mapping or one of igraph's clusterings.

    >>> vector_of({"x": 1, "y": 2}), vector_of(np.array([[5, 5], [6, 5]])).tolist()
    ([1, 2], [5, 5, 6, 5])
    """
    if type(clustering) is np.ndarray and clustering.ndim == 1:
        return clustering
    if isinstance(clustering, Sizes):
        raise TypeError(
            "these are block sizes, not labels; write Partition.from_shape(sizes) for a "
            "partition with such blocks, or list(sizes) if they are meant as labels"
        )
    if isinstance(clustering, list | tuple):
        return clustering
    if isinstance(clustering, Mapping):
        return list(clustering.values())
    if isinstance(clustering, str | bytes):
        raise TypeError("a string is not a clustering; read bar notation with Partition.parse")
    if hasattr(type(clustering), "columns"):
        raise ValueError(
            f"labels must form a vector, not a {type(clustering).__name__}; "
            "pass one column of it, or its counts as Table(frame)"
        )
    if hasattr(type(clustering), "membership"):
        return _only_memberships(list(clustering.membership))
    if hasattr(type(clustering), "as_clustering"):
        raise TypeError("a dendrogram holds many clusterings; choose one with .as_clustering()")
    if not isinstance(clustering, Iterable):
        raise TypeError(f"a clustering cannot be of type {type(clustering).__name__}")
    if hasattr(clustering, "__array__"):
        return _array_of(clustering)
    if getattr(clustering, "ndim", 1) != 1:
        raise ValueError(f"labels must form a vector, not a {type(clustering).__name__}")
    return list(clustering)


def _only_memberships(memberships: list[Any]) -> list[Any]:
    """igraph's labels. A cover has a list for each vertex, and may still be a partition."""
    if not memberships or not isinstance(memberships[0], list):
        return memberships
    for vertex, clusters in enumerate(memberships):
        if len(clusters) != 1:
            raise ValueError(
                f"vertex {vertex} is in {len(clusters)} clusters, so this is no partition; "
                "use a measure of covers, such as omega_index"
            )
    return [cluster for (cluster,) in memberships]


def labels_present(clustering: Any) -> tuple[Sequence[Any] | NDArray[Any], NDArray[np.bool_]]:
    """The labels that are not missing, and which items have them.

    >>> labels, present = labels_present([3, None, 4])
    >>> labels, present.tolist()
    ([3, 4], [True, False, True])
    """
    if isinstance(dtype := getattr(clustering, "dtype", None), np.dtype) and dtype.kind in "iufmM":
        array = np.asarray(clustering).ravel()
        present = (array == array) & ~np.ma.getmaskarray(clustering).ravel()
        return array[present], present
    if hasattr(type(clustering), "is_null"):
        # Arrow and polars keep nulls apart from the values, among which may be NaN too.
        present = ~np.asarray(clustering.is_null())
        labels, numbers = labels_present(vector_of(clustering.filter(present)))
        present[present] = numbers
        return labels, present
    values = clustering.tolist() if hasattr(clustering, "tolist") else vector_of(clustering)
    present = np.array([not is_missing(value) for value in values], bool)
    return list(compress(values, present)), present


def image_shape(clustering: Any) -> tuple[int, ...] | None:
    """The shape of a label image, without its axes of length 1; None for a vector."""
    if getattr(clustering, "ndim", 1) < 2:
        return None
    shape = tuple(length for length in clustering.shape if length != 1)
    return shape if len(shape) > 1 else None


def series_index(clustering: Any) -> Any:
    """The index of a pandas Series, and None for anything else."""
    return clustering.index if hasattr(clustering, "iloc") else None


def category_codes(clustering: Any) -> NDArray[Any] | None:
    """The codes of a pandas categorical, and None for anything else."""
    dtype = getattr(clustering, "dtype", None)
    if isinstance(dtype, np.dtype) or getattr(dtype, "name", None) != "category":
        return None
    holder = getattr(clustering, "array", clustering)
    codes: NDArray[Any] = np.asarray(holder.codes)
    if (missing := codes < 0).any():
        refuse_missing("nan", missing)
    return codes


def _array_of(clustering: Any) -> Sequence[Any] | NDArray[Any]:
    # numpy would give the nulls of a dictionary column one of its labels.
    if hasattr(clustering, "recordmask") and np.ma.is_masked(clustering):
        refuse_missing("masked", clustering.recordmask)
    elif hasattr(type(clustering), "is_null"):
        if (nulls := np.asarray(clustering.is_null())).any():
            refuse_missing("null", nulls)
    elif hasattr(getattr(clustering, "dtype", None), "pyarrow_dtype"):
        return _array_of(getattr(clustering, "array", clustering).__arrow_array__())
    # numpy has no dtype for many of polars': it rounds some, and spreads others over a matrix.
    if type(clustering).__module__.startswith("polars.") and not _has_numpy_dtype(clustering):
        labels = list(clustering.to_list())
        # Python's times end at microseconds. The column's own integers do not.
        if clustering.dtype.is_temporal() and len(set(labels)) < clustering.n_unique():
            return _array_of(clustering.to_physical())
        return labels
    array = np.asarray(clustering)
    if not array.ndim:
        raise ValueError("labels must form a vector, not a single value")
    if image_shape(array) and array.size:
        _check_image(array.squeeze())
    return array.ravel() if array.ndim > 1 else array


def _has_numpy_dtype(column: Any) -> bool:
    return str(column.dtype).endswith(("Int8", "Int16", "Int32", "Int64", "Float32", "Float64"))


def _check_image(image: NDArray[Any]) -> None:
    """Refuse an array whose entries are more likely something else than the labels of pixels."""
    kind, labels = image.dtype.kind, ".ravel() if each entry is an item's label"
    if kind == "f" and (image > np.floor(image)).any():
        meaning = "soft memberships; pass .argmax(axis) for the likeliest clusters"
    elif kind in "biuf" and _is_one_hot(image):
        meaning = "one-hot memberships; pass .argmax(axis) for those"
    elif kind in "biuf" and image.ndim == 2 and _may_be_cover(image):
        meaning = (
            "overlapping memberships; give a measure of covers [set(column.nonzero()[0]) "
            "for column in array.T] for those, without .T if each row is a cluster"
        )
    elif image.ndim == 3 and image.shape[2] in _CHANNELS_OF_COLOUR and image.dtype == np.uint8:
        meaning = "colours; pass [tuple(pixel) for row in image for pixel in row] for those"
    elif image.ndim == 2 and _are_sets(image):
        meaning = "a block in each row; pass [set(row) for row in array] for those"
    elif image.shape[1:] == (2,) and len(set(image[:, 0].tolist())) == len(image) > 3:
        meaning = "an item and its label in each row; pass dict(array.tolist()) for those"
    else:
        return
    raise ValueError(f"this array of shape {image.shape} may hold {meaning}, or {labels}")


def _is_one_hot(image: NDArray[Any]) -> bool:
    ones = np.count_nonzero(image)
    for axis in 0, -1:
        clusters = image.shape[axis]
        if clusters < ones == image.size // clusters:
            by_cluster = np.moveaxis(image, axis, 0).reshape(clusters, -1) == 1
            if by_cluster.any(0).all() and by_cluster.any(1).sum() > 1:
                return True
    return False


def _may_be_cover(image: NDArray[Any]) -> bool:
    """Whether a matrix of 0 and 1 is too narrow for a mask, or its ones too evenly spread."""
    by_item = image if image.shape[0] >= image.shape[1] else image.T
    items, clusters = by_item.shape
    ones = np.count_nonzero(image)
    is_spread = clusters < items and ones <= 2 * items and by_item.any(1).all()
    is_likely = (is_spread or items >= 10 * clusters) and ones < image.size and by_item.any(0).all()
    return bool(is_likely and ones == np.count_nonzero(image == 1))


def _are_sets(image: NDArray[Any]) -> bool:
    """Whether no row has an entry twice, and most entries are in one row alone."""
    are_sets = all(len(set(row.tolist())) == len(row) for row in image)
    return are_sets and 2 * len(set(image.ravel().tolist())) > image.size


def look_like_blocks(labels: Sequence[Any], only_disjoint: bool = False) -> bool:
    """Whether distinct labels are collections that could be blocks, or items with their labels.

    Labels made by zipping columns have one length and share their parts, and soon one of them
    has a part twice, or parts of two types.

    >>> look_like_blocks([(0, 1), (1, 2)]), look_like_blocks([("x", 0), ("x", 1)])
    (True, False)
    """
    if not all(isinstance(label, tuple | frozenset | range) for label in labels):
        return False
    lengths, parts = set(map(len, labels)), list(chain.from_iterable(labels))
    if len(lengths) > 1 or len(set(parts)) == len(parts):
        return True
    if only_disjoint:
        return False
    are_pairs = lengths == {2} and len(set(parts[::2])) == len(labels) > len(set(parts[1::2]))
    are_sets = all(len(set(label)) == len(label) for label in labels)
    return are_pairs or (are_sets and len(set(map(type, parts))) == 1)


def refuse_blocks(*, is_mapping: bool) -> NoReturn:
    """Raise the error for collections that stand where labels do."""
    if is_mapping:
        raise TypeError(
            "this mapping's values may be the members of each cluster, or each item's label; "
            "write [set(members) for members in x.values()] for the first, "
            "or {item: str(label) for item, label in x.items()} for the second"
        )
    raise TypeError(
        "labels must form a vector, and these entries may be blocks; "
        "write [set(block) for block in x] if each is a block, [str(label) for label in x] if "
        "each is an item's label, dict(x) if each is an item and its label, Table(x) for rows of "
        "counts, or numpy.array(x) for a label image"
    )
