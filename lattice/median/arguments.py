"""Members and their weights, in the forms in which users hold them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from math import nan
from numbers import Integral, Rational
from typing import Any

import numpy as np

from exact import Partition
from exact.labels.encoding import Encoded, align
from exact.labels.numbering import MissingLabelError, in_ascending_order
from exact.labels.selection import check_named, encode_for, with_noise
from exact.numbers.fraction import Ratio
from lattice.median.arrays import Labels, renumber
from lattice.median.members import ANY_NUMBER
from lattice.median.unlabelled import all_name_items, on_all_items, without_label

_TOO_MANY_SINGLETONS = 20


def read_members(
    partitions: Any, noise: Any, partial: bool, ignore: Any
) -> tuple[Labels, Sequence[Hashable] | None]:
    """A row of labels for each member, UNLABELLED where it has none, and the items' ids."""
    if noise is None and ignore is None and (numbered := _small_integers(partitions)) is not None:
        return numbered, None
    try:
        encoded = encode_members(partitions, noise, partial, ignore)
        check_named(encoded, ignore, "ignore")
        encoded = [without_label(member, ignore) for member in encoded]
        rows, ids = (
            on_all_items(encoded) if partial and all_name_items(encoded) else aligned(encoded)
        )
    except ValueError as error:
        if partial or not (isinstance(error, MissingLabelError) or "different items" in str(error)):
            raise
        cause = str(error).partition(";")[0]
        raise ValueError(f"{cause}; if members leave items unlabelled, pass partial=True") from None
    if ids is None or any(member.has_labels for member in encoded):
        return np.array(rows), ids
    # Sets have no order of their own.
    places, ids = in_ascending_order(np.arange(len(ids)), list(ids))
    return np.array(rows)[:, np.argsort(places)], tuple(ids)


def _small_integers(partitions: Any) -> Labels | None:
    """The labels in a matrix of small integers, such as posterior draws, numbered all at once."""
    if type(partitions) is not np.ndarray or partitions.ndim != 2 or not partitions.size:
        return None
    if partitions.dtype.kind not in "iu" or partitions.min() < -1:
        return None
    if (span := int(partitions.max()) + 2) > partitions.shape[1] + 2:
        return None
    keys = partitions.astype(np.intp, order="C") + (np.arange(len(partitions)) * span + 1)[:, None]
    numbers = renumber(keys)
    labels: Labels = numbers - numbers.min(axis=1, keepdims=True)
    return labels


def encode_members(
    partitions: Any, noise: Any = None, partial: bool = False, ignore: Any = None
) -> list[Encoded]:
    """Number the blocks of each member, be they in a list, a mapping by name or a DataFrame."""
    if _is_frame(partitions):
        partitions = [_not_ids(name, column) for name, column in partitions.items()]
    elif isinstance(partitions, Mapping):
        partitions = partitions.values()
    elif isinstance(partitions, str | Partition) or not isinstance(partitions, Iterable):
        raise TypeError(f"pass a list of partitions, not one {type(partitions).__name__}")
    gap = nan if partial else None
    encoded = [
        without_label(with_noise(encode_for(member, gap, noise, ignore), noise), gap)
        for member in partitions
    ]
    if not encoded:
        raise ValueError("a consensus needs at least one member")
    check_named(encoded, noise)
    return encoded


def _is_frame(partitions: Any) -> bool:
    return hasattr(partitions, "columns") and hasattr(partitions, "items")


def _not_ids(name: Hashable, column: Any) -> Any:
    """A DataFrame's column, unless it seems to name the items: it would vote for singletons."""
    is_named_so = str(name).lower().rpartition("_")[2] in ("id", "item", "name", "index")
    repeats = len(column) - len(set(column))
    # A few duplicated rows do not turn ids into labels.
    is_suspect = (
        10 * repeats <= len(column)
        if is_named_so
        else not repeats and len(column) >= _TOO_MANY_SINGLETONS
    )
    if is_suspect:
        raise ValueError(
            f"column {name!r} {'seldom' if repeats else 'never'} repeats, so it may name the "
            f"items; use .set_index({name!r}), or pass a list of the columns that are members"
        )
    return column


def aligned(encoded: Sequence[Encoded]) -> tuple[list[Labels], Sequence[Hashable] | None]:
    """The members' labels in one order of the items, and the items' ids if they have any."""
    reference = next((member for member in encoded if member.index is not None), encoded[0])
    rows = [align(reference, member).astype(np.intp, copy=False) for member in encoded]
    ids = reference.items if reference.index is None else reference.index
    return rows, None if ids is None else tuple(ids)


def read_max_blocks(max_blocks: Any) -> int:
    """The most blocks that an answer may have."""
    if max_blocks is None:
        return ANY_NUMBER
    if isinstance(max_blocks, bool) or not isinstance(max_blocks, Integral):
        raise TypeError(f"max_blocks is a whole number, not {max_blocks!r}")
    if int(max_blocks) < 1:
        raise ValueError(f"max_blocks is at least 1, not {max_blocks}")
    return min(int(max_blocks), ANY_NUMBER)


def read_weights(weights: Any, partitions: Any, count: int) -> list[Fraction]:
    """A weight for each of the `count` members in `partitions`, in their order."""
    if weights is None:
        return [Ratio(1)] * count
    if isinstance(weights, Set) or not isinstance(weights, Iterable):
        raise TypeError(f"give one weight for each member, in order, not {weights!r}")
    if hasattr(weights, "items"):
        weights = _by_name(list(weights.items()), partitions, count)
    elif isinstance(partitions, Set):
        raise TypeError("a set of members has no order for the weights to follow; pass a list")
    given = [exact_weight(weight) for weight in weights]
    if (least := min(given, default=0)) < 0:
        raise ValueError(f"a weight cannot be negative, as {least} is")
    if len(given) != count:
        raise ValueError(f"there are {len(given)} weights for {count} members")
    if not any(given):
        raise ValueError("at least one weight must be positive")
    return given


def _by_name(named: list[tuple[Hashable, Any]], partitions: Any, count: int) -> list[Any]:
    """The values of a mapping or a Series, whose keys are the members' names or positions."""
    has_names = _is_frame(partitions) or isinstance(partitions, Mapping)
    names, weight_of = list(partitions if has_names else range(count)), dict(named)
    if len(named) == len(weight_of) and weight_of.keys() == set(names):
        return [weight_of[name] for name in names]
    if [key for key, _ in named] == list(range(count)):
        return list(weight_of.values())
    raise ValueError(
        f"the weights are for {[key for key, _ in named]}, but the members are {names}; "
        "use those names, or pass a list in the members' order"
    )


def exact_weight(value: Any) -> Fraction:
    """A weight as a Fraction. A float is taken only if it is whole, and so was not rounded."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Rational):
        return Ratio(int(value.numerator), int(value.denominator))
    if (isinstance(value, Decimal) and value.is_finite()) or (
        isinstance(value, float) and value.is_integer()
    ):
        return Ratio(value)
    raise TypeError(
        f"a weight is exact (an int, a Fraction or a Decimal), not {value!r}; "
        "scale floats and round them, as in np.rint(10**6 * weights)"
    )
