"""Two clusterings item by item, once `ignore=`, `sample_weight=` and `noise=` have applied."""

from math import nan
from typing import Any, NamedTuple

import numpy as np

from exact.errors import TooLargeError
from exact.labels.encoding import Encoded, align
from exact.labels.item_weights import ItemWeights, weights_for
from exact.labels.numbering import Codes, number_array, refuse_missing
from exact.labels.selection import blocks_named, check_named, encode_for, with_noise

MAX_REPEATED_NOISE = 10**7


class Paired(NamedTuple):
    """Two clusterings of the items that count, and the weights of those, all positive."""

    a: Encoded
    b: Encoded
    weights: ItemWeights | None


def pair_clusterings(a: Any, b: Any, noise: Any, ignore: Any, sample_weight: Any) -> Paired:
    """Two clusterings in any accepted form, under the keywords of `Table.from_labels`."""
    both = encode_for(a, noise, ignore), encode_for(b, noise, ignore)
    weights = None if sample_weight is None else weights_for(both, sample_weight)
    pair = paired(*both, noise, ignore, weights)
    check_named(both, noise)
    return pair


def paired(a: Encoded, b: Encoded, noise: Any, ignore: Any, weights: ItemWeights | None) -> Paired:
    """Drop the items that `a` labels as `ignore` or that weigh 0, and then split the `noise`.

    >>> paired(encode_for([0, 1, 1]), encode_for([5, 6, 6]), 6, 0, None).b.codes.tolist()
    [0, 1]
    """
    if ignore is not None and not a.has_labels:
        raise TypeError("ignore= names a label of the first clustering, which has no labels")
    if ignore is not None or weights is not None:
        aligned = align(a, b)
        kept = ~blocks_named(a, ignore, "ignore")[a.codes]
        check_named([a], ignore, "ignore")
        positions = (kept if weights is None else kept & (weights.counts > 0)).nonzero()[0]
        if not len(positions):
            raise ValueError("no item is left: each is ignored or has the weight 0")
        has_gaps = b.labels[-1] is nan and not blocks_named(b, noise, "noise")[-1]
        if has_gaps and (unlabelled := kept & (aligned == len(b.labels) - 1)).any():
            refuse_missing(nan, unlabelled)
        if weights is not None:
            is_noise = blocks_named(a, noise, "noise")[a.codes]
            is_noise |= blocks_named(b, noise, "noise")[aligned]
            positions, weights = _with_noise_repeated(positions, weights, is_noise)
        a, b = _renumbered(a, a.codes[positions]), _renumbered(b, aligned[positions])
    return Paired(with_noise(a, noise), with_noise(b, noise), weights)


def _renumbered(encoded: Encoded, kept: Codes) -> Encoded:
    """The clustering of the items with these codes, without the blocks that are now empty."""
    codes, used = number_array(kept)
    return Encoded(codes, [encoded.labels[code] for code in used], has_labels=encoded.has_labels)


def _with_noise_repeated(positions: Any, weights: ItemWeights, is_noise: Any) -> tuple[Any, Any]:
    """A weight repeats an item, and each copy of a noise item is a block of its own."""
    if is_noise[positions].any():
        if weights.is_scaled:
            raise ValueError("noise= makes a block of each copy of an item, so needs whole weights")
        copies = np.where(is_noise, weights.counts, 1)[positions]
        if copies.sum() - len(copies) > MAX_REPEATED_NOISE:
            raise TooLargeError(f"weights add at most {MAX_REPEATED_NOISE:,} items of noise")
        positions = np.repeat(positions, copies.astype(np.intp))
    return positions, weights._replace(counts=np.where(is_noise, 1, weights.counts)[positions])
