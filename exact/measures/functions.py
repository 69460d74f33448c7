"""Functions of one partition. Each takes a clustering in any form, or its `Histogram`.

`noise` is a label, or several, whose items are each a block of their own.
"""

from fractions import Fraction
from typing import Any

import numpy as np

from exact.errors import TooLargeError
from exact.labels.encoding import encode
from exact.labels.selection import check_named, with_noise
from exact.measures.units import in_base
from exact.numbers import Real
from exact.table.counts import ratio
from exact.table.histogram import Histogram
from exact.table.partition import Partition

__all__ = ["cosize", "entropy", "logical_entropy", "rank", "size"]

MAX_COSIZE_BLOCKS = 10**8


def block_sizes(clustering: Any, noise: Any = None) -> Histogram:
    """The histogram of a clustering's block sizes."""
    if isinstance(clustering, Histogram):
        return clustering
    if isinstance(clustering, Partition):
        return clustering.histogram
    encoded = with_noise(encode(clustering), noise)
    check_named([encoded], noise)
    return Histogram.of(np.bincount(encoded.codes))


def size(clustering: Any, *, noise: Any = None) -> int:
    """The number of pairs that share a block, which is the number of atoms below the partition.

    Args:
        clustering: Labels, a Partition, a mapping from item to label, or a list of sets.
        noise: A label, or several, whose items are each a block of their own.

    >>> size(Partition.parse("123|45"))
    4
    """
    pairs: int = block_sizes(clustering, noise).pairs
    return pairs


def rank(clustering: Any, *, noise: Any = None) -> int:
    """The number of items less the number of blocks.

    Args:
        clustering: Labels, a Partition, a mapping from item to label, or a list of sets.
        noise: A label, or several, whose items are each a block of their own.

    >>> rank(Partition.parse("123|45"))
    3
    """
    sizes = block_sizes(clustering, noise)
    merges: int = sizes.n - sizes.blocks
    return merges


def entropy(clustering: Any, *, base: int | Fraction | None = None, noise: Any = None) -> Real:
    """The Shannon entropy of the block of a random item.

    Args:
        clustering: Labels, a Partition, a mapping from item to label, or a list of sets.
        base: The base of the logarithms, if not e: 2 gives bits.
        noise: A label, or several, whose items are each a block of their own.

    >>> entropy(Partition.parse("12|3|4"), base=2) == Fraction(3, 2)
    True
    """
    value: Real = in_base(block_sizes(clustering, noise).entropy, base)
    return value


def logical_entropy(clustering: Any, *, noise: Any = None) -> Fraction:
    """The chance that two items, drawn with replacement, lie in different blocks.

    Args:
        clustering: Labels, a Partition, a mapping from item to label, or a list of sets.
        noise: A label, or several, whose items are each a block of their own.

    >>> logical_entropy(Partition.parse("123|45"))
    Fraction(12, 25)
    """
    sizes = block_sizes(clustering, noise)
    return ratio(sizes.n * (sizes.n - 1) - 2 * sizes.pairs, sizes.n**2)


def cosize(clustering: Any, *, noise: Any = None) -> int:
    """The number of two-block partitions at or above the partition: 2^(blocks − 1) − 1.

    Args:
        clustering: Labels, a Partition, a mapping from item to label, or a list of sets.
        noise: A label, or several, whose items are each a block of their own.

    >>> cosize(Partition.parse("12|3|4"))
    3
    """
    blocks = block_sizes(clustering, noise).blocks
    if type(blocks) is int and blocks > MAX_COSIZE_BLOCKS:
        raise TooLargeError(f"co-size has a bit for each block, to {MAX_COSIZE_BLOCKS:,} at most")
    coatoms: int = 2 ** (blocks - 1) - 1
    return coatoms
