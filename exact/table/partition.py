"""A partition of the items 1..n into blocks."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from operator import index
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from exact.errors import TooLargeError
from exact.labels.bar_notation import read_blocks, write_blocks
from exact.labels.containers import Sizes
from exact.labels.encoding import Encoded, encode
from exact.labels.numbering import places_in
from exact.labels.selection import check_named, with_noise
from exact.table.components import row_components
from exact.table.histogram import Histogram

__all__ = ["Partition"]

MAX_ITEMS_TO_MAKE = 10**8
_ARRAYS_FROM_ITEMS = 200


class Partition:
    """A partition of 1..n. `&` is the meet, `|` the join and `<=` reads "is finer than".

    Args:
        blocks: Collections of whole numbers, which hold each of 1..n once. `parse` and
            `from_labels` take other forms.

    >>> p, q = Partition.parse("123|456|7"), Partition([[1, 2, 7], [3, 4], [5, 6]])
    >>> p.n, p.shape, p.labels
    (7, (3, 3, 1), (0, 0, 0, 1, 1, 1, 2))
    >>> print(p & q, p | q, p & q <= p)
    12|3|4|56|7 1234567 True
    """

    labels: tuple[int, ...]
    """Each item's block, numbered from 0 in order of first appearance."""
    _hash: int

    def __new__(cls, blocks: Iterable[Iterable[int]]) -> "Partition":
        block_of: dict[int, int] = {}
        for number, block in enumerate(blocks):
            before = len(block_of)
            for item in map(index, block):
                if item in block_of:
                    raise ValueError(f"element {item} appears twice")
                if item < 1:
                    raise ValueError(f"elements start at 1, so {item} is not one")
                block_of[item] = number
            if len(block_of) == before:
                raise ValueError("a block is empty")
        items = range(1, _checked_size(len(block_of)) + 1)
        for item in items:
            if item not in block_of:
                raise ValueError(f"element {item} is missing, though {max(block_of)} is there")
        return cls.from_keys(block_of[item] for item in items)

    @classmethod
    def from_canonical(cls, labels: tuple[int, ...]) -> "Partition":
        """Wrap `labels` that are already numbered by first appearance. Nothing is checked."""
        partition = object.__new__(cls)
        state = partition.__dict__
        state["labels"] = labels
        state["_hash"] = hash(labels)
        return partition

    @classmethod
    def from_keys(cls, keys: Iterable[Hashable]) -> "Partition":
        """Group positions with equal `keys`: `from_labels` for inner loops. Nothing is checked."""
        number: dict[Hashable, int] = {}
        return cls.from_canonical(tuple([number.setdefault(key, len(number)) for key in keys]))

    @classmethod
    def from_labels(cls, labels: Any, *, noise: Any = None) -> "Partition":
        """Item i + 1 goes to the block that `labels[i]` names, or to its own if that is `noise`.

        >>> print(Partition.from_labels(["a", "a", "b", "b", "c", "c", "a"]))
        127|34|56
        """
        if isinstance(labels, Partition):
            return labels
        encoded = with_noise(encode(labels, said_labels=True), noise)
        check_named([encoded], noise)
        if encoded.items is not None:
            raise TypeError(
                "from_labels takes one label for each position; "
                "for blocks of the elements 1..n use Partition(blocks)"
            )
        codes, blocks = encoded.codes, len(encoded.labels)
        first = np.full(blocks, len(codes))
        np.minimum.at(first, codes, np.arange(len(codes)))
        return cls.from_canonical(tuple(places_in(first.argsort(), codes, blocks).tolist()))

    @classmethod
    def parse(cls, text: str) -> "Partition":
        """Read `text` in bar notation. With a comma or a 0 in it, its elements are whole numbers.

        >>> Partition.parse("1,2,10|3,4,5,6,7,8,9").shape
        (7, 3)
        """
        if not isinstance(text, str):
            raise TypeError(f"bar notation is text such as '12|3', not {type(text).__name__}")
        try:
            return cls(read_blocks(text))
        except ValueError as error:
            shown = text if len(text) <= 40 else text[:37] + "..."
            raise ValueError(f"{shown!r} is not a partition in bar notation: {error}") from None

    @classmethod
    def from_shape(cls, shape: Iterable[int]) -> "Partition":
        """Consecutive items in blocks of the sizes in `shape`.

        >>> print(Partition.from_shape((3, 2, 1)))
        123|45|6
        """
        sizes = list(map(_checked_size, shape))
        _checked_size(sum(sizes))
        labels = [block for block, size in enumerate(sizes) for _ in range(size)]
        return cls.from_canonical(tuple(labels))

    @classmethod
    def top(cls, n: int) -> "Partition":
        """One block of `n` items.

        >>> print(Partition.top(3))
        123
        """
        return cls.from_canonical((0,) * _checked_size(n))

    @classmethod
    def bottom(cls, n: int) -> "Partition":
        """`n` singletons.

        >>> print(Partition.bottom(3))
        1|2|3
        """
        return cls.from_canonical(tuple(range(_checked_size(n))))

    @property
    def n(self) -> int:
        """The number of items."""
        return len(self.labels)

    @cached_property
    def codes(self) -> NDArray[np.intp]:
        """`labels` as a read-only array."""
        codes = np.fromiter(self.labels, np.intp, self.n)
        codes.flags.writeable = False
        return codes

    def _encoded(self) -> Encoded:
        return Encoded(self.codes, range(len(self.sizes)), has_labels=False)

    def _table_without_items(self, other: "Partition") -> object:
        """The table with another partition, if a subclass knows it without counting."""
        return None

    @cached_property
    def blocks(self) -> tuple[tuple[int, ...], ...]:
        """The blocks, each ascending, ordered by least element."""
        blocks: list[list[int]] = [[] for _ in self.sizes]
        for item, label in enumerate(self.labels, start=1):
            blocks[label].append(item)
        return tuple(map(tuple, blocks))

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """The size of each of `blocks`."""
        if self.n >= _ARRAYS_FROM_ITEMS:
            return Sizes(np.bincount(self.codes).tolist())
        sizes = [0] * (max(self.labels) + 1)
        for label in self.labels:
            sizes[label] += 1
        return Sizes(sizes)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The block sizes, largest first."""
        return Sizes(sorted(self.sizes, reverse=True))

    @cached_property
    def histogram(self) -> Histogram:
        """The number of blocks of each size."""
        return Histogram.of(self.shape)

    def restrict(self, items: Iterable[int]) -> "Partition":
        """The partition induced on these `items`, renumbered 1, 2, ... in ascending order.

        >>> print(Partition.parse("123|456|7").restrict([2, 3, 7]))
        12|3
        """
        kept = sorted({index(item) for item in items})
        _checked_size(len(kept))
        for item in (kept[0], kept[-1]):
            if not 1 <= item <= self.n:
                raise ValueError(f"{item} is not one of the elements 1..{self.n}")
        return Partition.from_keys([self.labels[item - 1] for item in kept])

    def relabel(self, order: Iterable[int]) -> "Partition":
        """The same grouping with the items renamed: `order[k]` becomes item k + 1.

        >>> print(Partition.parse("12|3").relabel([3, 1, 2]))
        1|23
        """
        order = list(order)
        if sorted(order) != list(range(1, self.n + 1)):
            raise ValueError(f"the order must hold each of the elements 1..{self.n} once")
        return Partition.from_keys([self.labels[item - 1] for item in order])

    def label_pairs(self, other: "Partition") -> Iterable[tuple[int, int]]:
        """Each item's block here and in `other`, which must have the same items."""
        if len(self.labels) != len(other.labels):
            raise ValueError(f"the partitions have unequal lengths: {self.n} and {other.n} items")
        return zip(self.labels, other.labels, strict=False)

    def __and__(self, other: "Partition") -> "Partition":
        if not isinstance(other, Partition):
            return NotImplemented
        return Partition.from_keys(self.label_pairs(other))

    def __or__(self, other: "Partition") -> "Partition":
        if not isinstance(other, Partition):
            return NotImplemented
        component = row_components(self.label_pairs(other), len(self.sizes))
        return Partition.from_keys([component[label] for label in self.labels])

    def __le__(self, other: "Partition") -> bool:
        if not isinstance(other, Partition):
            return NotImplemented
        return len(set(self.label_pairs(other))) == len(self.sizes)

    def __lt__(self, other: "Partition") -> bool:
        if not isinstance(other, Partition):
            return NotImplemented
        return self <= other and self != other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Partition):
            return NotImplemented
        return self.labels == other.labels

    def __hash__(self) -> int:
        return self._hash

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a Partition is immutable")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[Any, ...]:
        return Partition.from_canonical, (self.labels,)

    def __str__(self) -> str:
        return write_blocks(self.blocks, self.n)

    def __repr__(self) -> str:
        return f"Partition.parse({str(self)!r})"


def _checked_size(n: int) -> int:
    if index(n) < 1:
        raise ValueError("a partition, and each of its blocks, needs at least one item")
    if n > MAX_ITEMS_TO_MAKE:
        raise TooLargeError(
            f"a partition that is made from sizes has at most {MAX_ITEMS_TO_MAKE:,} items"
        )
    return index(n)
