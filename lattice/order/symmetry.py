"""Proving that a function of a partition sees only its shape. Nothing here is sampled."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from more_itertools import distinct_permutations

from exact import Partition, TooLargeError
from exact.budget import STEPS_PER_EFFORT
from exact.expression import read
from exact.expression.quantities import explore_number
from exact.expression.reading import as_truth
from exact.expression.rules import Namespace
from exact.expression.sandbox import Guarded
from exact.expression.standins import AnyPartition, KnownSizes
from exact.numbers import Exact
from exact.table.enumeration import Shape, partitions, shapes
from exact.table.histogram import Histogram
from exact.terms import TRUE, Term

MAX_ENUMERATED_N = 12
"""A function that looks at the items is tried on every partition: 4,213,597 at n = 12."""
_READING_STEPS = 100 * STEPS_PER_EFFORT
_MOST_ORDERS_CALLED = 100_000

_WEIGHED = Term("shape", "weighed")


class _Block(Guarded):
    """A block's items. Only their number is known."""

    def __init__(self, size: int) -> None:
        self.__size__ = size

    def __len__(self) -> int:
        return self.__size__


class _WithSizes(AnyPartition):
    """A partition. It stands for each one whose blocks have these sizes, in this order."""

    n: Any = property(lambda self: sum(self.__sizes__))
    shape = property(lambda self: tuple(sorted(self.__sizes__, reverse=True)))
    histogram = property(lambda self: KnownSizes(self.node, Histogram.of(self.shape)))
    blocks = property(lambda self: tuple(map(_Block, self.sizes)))

    def __init__(self, sizes: tuple[int, ...]) -> None:
        self.node, self.__sizes__, self.__has_shown_order__ = _WEIGHED, sizes, False

    @property
    def sizes(self) -> tuple[int, ...]:
        self.__has_shown_order__ = True
        return self.__sizes__


def asymmetry(f: Callable[[Partition], Exact], n: int) -> tuple[Partition, Partition] | None:
    """Two partitions of n items and one shape on which f differs, if there are any.

    A readable function has none. One that is readable once the block sizes are known needs at most
    one call for each order of them. Any other is called on every partition.

    >>> print(*asymmetry(lambda p: len(p.blocks[0]), 3))
    12|3 1|23
    """
    if isinstance(read(f, [AnyPartition(_WEIGHED)]), Term):
        return None
    on_each_shape = Namespace(lambda sandboxed: all(_is_even(sandboxed, s) for s in shapes(n)))
    if read(on_each_shape, [f], result=as_truth, steps=_READING_STEPS) == TRUE:
        return None
    in_each_order = islice(_in_each_order(n), _MOST_ORDERS_CALLED)
    return _first_difference(f, chain(in_each_order, _every_partition(n)))


def _is_even(sandboxed: Callable[[Any], Any], shape: Shape) -> bool:
    """Whether a function that is being read gives one expression for every order of these sizes."""

    def value(partition: _WithSizes) -> Term:
        return explore_number(lambda: sandboxed(partition)).node

    expected = value(first := _WithSizes(shape))
    return not first.__has_shown_order__ or all(
        value(_WithSizes(sizes)) == expected
        for sizes in distinct_permutations(shape)
        if sizes != shape
    )


def _in_each_order(n: int) -> Iterator[Partition]:
    for shape in shapes(n):
        yield from map(Partition.from_shape, reversed(list(distinct_permutations(shape))))


def _every_partition(n: int) -> Iterator[Partition]:
    if n > MAX_ENUMERATED_N:
        raise TooLargeError(
            f"the weight looks at the items or cannot be read, so its symmetry is checked only to "
            f"n = {MAX_ENUMERATED_N}: write it with p.shape, or give a mapping from shape to value"
        )
    yield from partitions(n)


def _first_difference(
    f: Callable[[Partition], Exact], candidates: Iterable[Partition]
) -> tuple[Partition, Partition] | None:
    first: dict[tuple[int, ...], tuple[Partition, Exact]] = {}
    for partition in candidates:
        value = f(partition)
        other, expected = first.setdefault(partition.shape, (partition, value))
        if value != expected:
            return other, partition
    return None
