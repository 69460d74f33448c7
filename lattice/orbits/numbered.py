"""All partitions of n items by number, with meets, joins and orbits of whole arrays of them."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np

from exact import Partition
from exact.ranges import end_to_end
from exact.table.enumeration import shapes
from lattice.orbits.columns import Integers
from lattice.orbits.representatives import orbits_of, shape_numbers
from lattice.order.hasse import check_fits

_FIRST_ITEMS = 7
"""So many items have 21 pairs, few enough bits to index one table."""

_Steps: TypeAlias = list[tuple[Integers, Integers]]
"""For each step, a table from partition to partition, and where each partition enters it."""


class NumberedLattice:
    """A partition is its place in `partitions(n)`. Arrays of such numbers broadcast.

    >>> lattice = NumberedLattice(3)
    >>> print(*map(lattice.partition, lattice.join(np.array([1]), np.arange(5))))
    123 12|3 123 123 12|3
    """

    def __init__(self, n: int) -> None:
        check_fits(n)
        self.n = n
        labels: Integers = np.zeros((1, 1), dtype=np.int8)
        self._tables: list[Integers] = []
        # The pairs of the first items tell their partition, and so do those of each further item.
        for items in range(1, n + 1):
            if items > 1:
                labels, parents = with_one_more_item(labels)
            if items >= min(n, _FIRST_ITEMS):
                keys = _words(labels)[-1] + (parents << items - 1 if items > _FIRST_ITEMS else 0)
                self._tables.append(np.zeros(keys.max() + 1, dtype=np.int32))
                self._tables[-1][keys] = np.arange(len(keys)) << (items if items < n else 0)
        self.labels: Integers = labels
        """A row for each item, and a column for each partition."""
        self._words = _words(labels)
        self._sizes = np.array([(labels == block).sum(axis=0) for block in range(n)])
        self.shapes: Integers = shape_numbers(n, self._sizes)
        """For each partition, the place of its shape among `shapes(n)`."""
        self._orbits = np.zeros((len(list(shapes(n))), len(self)), dtype=np.int32)
        self._has_orbits = np.zeros(len(self._orbits), dtype=bool)

    def __len__(self) -> int:
        return int(self.labels.shape[1])

    def partition(self, number: int) -> Partition:
        """The partition that has this number."""
        return Partition.from_canonical(tuple(self.labels[:, number].tolist()))

    def numbers(self, labels: Integers) -> Integers:
        """The number of each column of labels, which need not be canonical."""
        return self._with_words(_words(labels))

    def meet(self, p: Integers, q: Integers) -> Integers:
        """p ∧ q, which has the pairs that both have."""
        return self._with_words([word.take(p) & word.take(q) for word in self._words])

    def join(self, p: Integers, q: Integers) -> Integers:
        """p ∨ q: in q, each item's block is merged with that of the first of its block in p."""
        return _walk(self._merges, p, q)

    def orbit(self, p: Integers, q: Integers) -> Integers:
        """The number of the pair's orbit, among the `Orbits` of p's shape."""
        of_p = self.shapes.take(p)
        for number, shape in enumerate(shapes(self.n)):
            if not self._has_orbits[number] and (of_p == number).any():
                self._orbits[number] = orbits_of(shape).locate_all(self.labels)
                self._has_orbits[number] = True
        return self._orbits.take(of_p * len(self) + _walk(self._swaps, p, q))

    def _with_words(self, words: list[Integers]) -> Integers:
        numbers = self._tables[0].take(words[0])
        for table, word in zip(self._tables[1:], words[1:], strict=True):
            numbers += word
            numbers = table.take(numbers)
        return numbers

    @cached_property
    def _merges(self) -> _Steps:
        def merged(i: int, j: int) -> Integers:
            return np.where(self.labels == self.labels[i], self.labels[j], self.labels)

        firsts = [(self.labels == row).argmax(axis=0) for row in self.labels]
        return [self._step(merged, i, firsts[i]) for i in range(self.n)]

    @cached_property
    def _swaps(self) -> _Steps:
        """Exchanges of two items that sort p by selection, into `Partition.from_shape`."""

        def swapped(i: int, j: int) -> Integers:
            order = list(range(self.n))
            order[i], order[j] = j, i
            return self.labels[order]

        ranks = self.labels - self.n * np.take_along_axis(self._sizes, self.labels, axis=0)
        steps = []
        for i in reversed(range(self.n)):
            last = ranks[: i + 1].argmax(axis=0)
            ranks[last, np.arange(len(self))] = ranks[i]
            steps.append(self._step(swapped, i, last))
        return steps

    def _step(
        self, change: Callable[[int, int], Integers], i: int, chosen: Integers
    ) -> tuple[Integers, Integers]:
        table = np.concatenate([self.numbers(change(i, j)) for j in range(i + 1)])
        return table, chosen * len(self)


@lru_cache(maxsize=8)
def numbered_lattice(n: int) -> NumberedLattice:
    """The lattice for n items, shared by all claims."""
    return NumberedLattice(n)


def with_one_more_item(labels: Integers) -> tuple[Integers, Integers]:
    """Each way to extend each column of canonical labels, and the column that it extends."""
    choices = labels.max(axis=0).astype(np.intp) + 2
    parents, last = end_to_end(np.zeros_like(choices), choices)
    return np.vstack([labels.take(parents, axis=1), last.astype(np.int8)]), parents


def _walk(steps: _Steps, p: Integers, q: Integers) -> Integers:
    for table, entries in steps:
        q = table.take(entries.take(p) + q)
    return q


def _words(labels: Integers) -> list[Integers]:
    """A bit for each pair within a block: one word for the first items, and one for each other."""
    words: list[Integers] = [np.zeros(labels.shape[1:], dtype=np.int32)]
    for i in range(1, len(labels)):
        row = np.zeros(labels.shape[1:], dtype=np.int32)
        for j in range(i):
            row += (labels[j] == labels[i]) * np.int16(1 << j)
        if i < _FIRST_ITEMS:
            words[0] += row << i * (i - 1) // 2
        else:
            words.append(row)
    return words
