"""Reading `sample_weight=` exactly, as whole numbers in the same proportions."""

from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from math import isfinite, lcm
from numbers import Rational
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.labels.containers import image_shape, series_index, vector_of
from exact.labels.encoding import Encoded, align, in_order
from exact.labels.numbering import integer_array

_BITS_OF_A_DOUBLE = 53


class ItemWeights(NamedTuple):
    """A whole weight for each item: int64 if their sum fits in that, and otherwise Python's."""

    counts: NDArray[Any]
    is_scaled: bool
    """Whether some weight was not whole, so that only the proportions mean anything."""


def weights_for(clusterings: Sequence[Encoded], weights: Any) -> ItemWeights:
    """The weights in the order of the first clustering's items. They are matched as labels are."""
    if isinstance(weights, str | Set) or not isinstance(weights, Iterable):
        raise TypeError(f"sample_weight has a number for each item, in order, not {weights!r}")
    is_by_item, named = isinstance(weights, Mapping), clusterings[0].items
    if is_by_item != (named is not None) and not isinstance(named, range):
        form = "a sequence, by position" if is_by_item else "a mapping from item to weight"
        raise TypeError(f"for these clusterings sample_weight is {form}")
    shape = image_shape(weights)
    try:
        vector = np.asarray(weights).ravel() if shape else vector_of(weights)
        items = list(weights) if is_by_item else None
        places = in_order(Encoded(np.arange(len(vector)), (), items, series_index(weights), shape))
        order, *_ = [align(each, places) for each in clusterings]
    except ValueError as error:
        raise ValueError(f"sample_weight does not fit the clusterings: {error}") from None
    counts, is_scaled = item_weights(vector)
    return ItemWeights(counts[order], is_scaled)


def item_weights(weights: Sequence[Any] | NDArray[Any]) -> ItemWeights:
    """Check a vector of ints, Fractions, Decimals or floats. A float is the binary number it is.

    >>> counts, is_scaled = item_weights([Fraction(1, 3), 0.5, 2])
    >>> counts.tolist(), is_scaled
    ([2, 3, 12], True)
    """
    if not isinstance(weights, np.ndarray):
        is_float = all(type(weight) is float for weight in weights)
        array = np.array(weights) if is_float else integer_array(weights)
        weights = weights if array is None else array
    if isinstance(weights, np.ndarray) and weights.dtype.kind in "biu":
        counts, is_scaled = weights, False
    elif isinstance(weights, np.ndarray) and weights.dtype in (np.float32, np.float64):
        counts, is_scaled = _of_floats(weights)
    else:
        counts, is_scaled = _of_numbers(weights)
    if (least := counts.min()) < 0:
        raise ValueError(f"sample_weight is negative at position {(counts == least).argmax()}")
    fits = int(counts.max()) * len(counts) < 2**63
    return ItemWeights(counts.astype(np.int64 if fits else object), is_scaled)


def _of_floats(weights: NDArray[Any]) -> ItemWeights:
    if not (finite := np.isfinite(weights)).all():
        raise ValueError(f"sample_weight is {weights[~finite][0]} at position {finite.argmin()}")
    shares, exponents = np.frexp(weights.astype(np.float64))
    mantissas = np.ldexp(shares, _BITS_OF_A_DOUBLE).astype(np.int64)
    # With odd mantissas, the unit is the largest power of 2 that divides every weight.
    zeros = np.bitwise_count((mantissas & -mantissas) - 1) * (mantissas != 0)
    exponents = np.where(mantissas, exponents + zeros - _BITS_OF_A_DOUBLE, 0)
    unit = min(int(exponents.min()), 0)
    is_short = int(np.frexp(np.abs(weights).max())[1]) - unit < 63
    kind = np.int64 if is_short else object
    counts = (mantissas >> zeros).astype(kind) << (exponents - unit).astype(kind)
    return ItemWeights(counts, unit < 0)


def _of_numbers(weights: Sequence[Any] | NDArray[Any]) -> ItemWeights:
    exact = {weight: _exactly(weight) for weight in set(weights)}
    unit = lcm(*(value.denominator for value in exact.values()))
    count_of = {weight: int(value * unit) for weight, value in exact.items()}
    return ItemWeights(np.array([count_of[weight] for weight in weights], object), unit > 1)


def _exactly(weight: Any) -> Fraction:
    if isinstance(weight, Rational):
        return Fraction(int(weight.numerator), int(weight.denominator))
    if isinstance(weight, np.bool_):
        return Fraction(int(weight))
    if not isinstance(weight, float | np.floating | Decimal):
        raise TypeError(f"sample_weight holds numbers, not {weight!r}")
    if not isfinite(weight):
        raise ValueError(f"sample_weight holds {weight}")
    return Fraction(*weight.as_integer_ratio())
