"""How many blocks there are of each size, which is all that most measures need to know."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.numbers import Real
from exact.numbers.log_form import Unfactored
from exact.numbers.real import from_form
from exact.table.counts import Count, choose, weighted_logs

# Enumerations meet the same few small shapes millions of times, so these share one histogram
# and with it every sum that it has worked out.
_SHARED_UP_TO = 32
_LISTED_UP_TO = 200


@dataclass(frozen=True, eq=False)
class Histogram:
    """Block sizes with their multiplicities. N items have at most √(2N) distinct sizes.

    >>> sizes = Histogram.of([3, 3, 1])
    >>> sizes.bins, sizes.n, sizes.blocks, sizes.tuples(2)
    (((3, 2), (1, 1)), 7, 3, 6)
    """

    bins: tuple[tuple[Count, Count], ...]

    @staticmethod
    def of(sizes: Sequence[Count] | NDArray[Any]) -> "Histogram":
        """The histogram of these sizes. Zeros are no blocks, and are left out."""
        if isinstance(sizes, np.ndarray):
            if len(sizes) > _SHARED_UP_TO:
                return Histogram(tuple(zip(*_distinct(sizes), strict=True)))
            sizes = sizes.tolist()
        if len(sizes) <= _SHARED_UP_TO:
            return _shared(tuple(sizes))
        return Histogram.merge(Counter(sizes).items())

    @staticmethod
    def merge(bins: Iterable[tuple[Count, Count]]) -> "Histogram":
        """The histogram of these (size, copies) pairs, in which a size may recur."""
        merged: dict[Count, Count] = {}
        for size, copies in bins:
            if size != 0 and copies != 0:
                merged[size] = merged.get(size, 0) + copies
        if all(type(size) is int for size in merged):
            return Histogram(tuple(sorted(merged.items(), reverse=True)))
        return Histogram(tuple(merged.items()))

    def __eq__(self, other: object) -> bool:
        return self.bins == other.bins if isinstance(other, Histogram) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.bins)

    def sum(self, term: Callable[[Count], Any]) -> Any:
        """Σ term(size) over the blocks."""
        return sum(copies * term(size) for size, copies in self.bins)

    @cached_property
    def n(self) -> Count:
        """The number of items."""
        return self.sum(lambda size: size)

    @cached_property
    def blocks(self) -> Count:
        """The number of blocks."""
        return self.sum(lambda size: 1)

    def tuples(self, k: int) -> Count:
        """The number of sets of k items that lie within one block."""
        return self.sum(lambda size: choose(size, k))

    @cached_property
    def pairs(self) -> Count:
        """The number of pairs of items that lie within one block."""
        return self.tuples(2)

    @cached_property
    def entropy(self) -> Real:
        """The Shannon entropy in nats: (N·log N − Σ size·log size) / N."""
        terms = [(-copies * size, size) for size, copies in self.bins]
        return weighted_logs([(self.n, self.n), *terms], self.n)


class Unsorted(Histogram):
    """The sizes as they were counted, zeros and all. Pairs and entropy need no bins.

    `n` is their sum, and its square fits in 63 bits.
    """

    _sizes: NDArray[Any]

    def __init__(self, sizes: NDArray[Any], n: int) -> None:
        state = self.__dict__
        state["_sizes"], state["n"] = sizes, n

    @cached_property
    def bins(self) -> tuple[tuple[Count, Count], ...]:
        return Histogram.of(self._sizes).bins

    @property
    def pairs(self) -> Count:
        return (int(self._sizes.dot(self._sizes)) - self.n) // 2

    @property
    def entropy(self) -> Real:
        # On Python 3.11 a cached_property takes a lock, which costs as much as a few blocks.
        state = self.__dict__
        if "_entropy" not in state:
            if len(self._sizes) <= _LISTED_UP_TO:
                form = Unfactored.entropy(self._sizes.tolist(), self.n)
            else:
                sizes, copies = _distinct(self._sizes)
                form = Unfactored.entropy(sizes, self.n, copies)
            state["_entropy"] = from_form(form)
        entropy: Real = state["_entropy"]
        return entropy

    def __reduce__(self) -> tuple[Any, ...]:
        return Histogram, (self.bins,)

    def __repr__(self) -> str:
        return repr(Histogram(self.bins))


def _distinct(sizes: NDArray[Any]) -> tuple[list[int], list[int]]:
    """The sizes that occur, from the largest to 1, and how often each does."""
    if sizes.dtype == np.int64 and sizes.item(sizes.argmax()) <= 4 * len(sizes):
        tally = np.bincount(sizes)
        values = (tally != 0).nonzero()[0]
        copies = tally[values]
    else:
        values, copies = np.unique(sizes, return_counts=True)
    end = None if values[0] else 0
    return values[:end:-1].tolist(), copies[:end:-1].tolist()


@lru_cache(maxsize=1 << 16)
def _shared(sizes: tuple[Count, ...]) -> Histogram:
    return _interned(Histogram.merge(Counter(sizes).items()))


@lru_cache(maxsize=1 << 14)
def _interned(histogram: Histogram) -> Histogram:
    return histogram
