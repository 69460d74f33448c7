"""Atoms, co-atoms, intervals and modular elements."""

from collections.abc import Iterator
from itertools import chain, combinations

from exact import Partition
from exact.table.enumeration import partitions
from lattice.order.arguments import check_partitions
from lattice.order.covers import lower_covers

__all__ = ["atoms", "coatoms", "interval", "is_modular", "modular_elements"]


def atoms(n: int) -> Iterator[Partition]:
    """The partitions of 1..`n` that join one pair, in the order 12, 13, ..., 23, ....

    >>> print(*atoms(3))
    12|3 13|2 1|23
    """
    return _with_one_block(Partition.bottom(n).n, 2)


def coatoms(n: int) -> Iterator[Partition]:
    """The partitions of 1..`n` into two blocks.

    >>> print(*coatoms(4))
    134|2 124|3 123|4 14|23 13|24 12|34 1|234
    """
    return lower_covers(Partition.top(n))


def interval(lower: Partition, upper: Partition) -> Iterator[Partition]:
    """Every partition z with `lower` <= z <= `upper`, lazily; none unless lower <= upper.

    >>> print(*interval(Partition.parse("12|3|4|5"), Partition.parse("123|45")))
    123|45 123|4|5 12|3|45 12|3|4|5
    """
    check_partitions(lower, upper)
    return _between(lower, upper) if lower <= upper else iter(())


def _between(lower: Partition, upper: Partition) -> Iterator[Partition]:
    # Each block of `upper` groups the blocks of `lower` within it, independently of the others.
    # An odometer runs through the choices, since itertools.product would list them all first.
    counts = [0] * len(upper.sizes)
    places = []
    for block in lower.blocks:
        home = upper.labels[block[0] - 1]
        places.append((home, counts[home]))
        counts[home] += 1
    wheels = [partitions(count) for count in counts]
    chosen = [next(wheel) for wheel in wheels]
    turning = [home for home, count in enumerate(counts) if count > 1]
    while True:
        keys = [(home, chosen[home].labels[position]) for home, position in places]
        yield Partition.from_keys([keys[label] for label in lower.labels])
        for home in reversed(turning):
            if (grouping := next(wheels[home], None)) is not None:
                chosen[home] = grouping
                break
            wheels[home] = partitions(counts[home])
            chosen[home] = next(wheels[home])
        else:
            return


def is_modular(partition: Partition) -> bool:
    """Whether the `partition` is a modular element: at most one block is not a singleton.

    These are the P with rank(P) + rank(Q) = rank(P ∧ Q) + rank(P ∨ Q) for every Q.

    >>> is_modular(Partition.parse("123|4")), is_modular(Partition.parse("12|34"))
    (True, False)
    """
    check_partitions(partition)
    return sum(size > 1 for size in partition.sizes) <= 1


def modular_elements(n: int) -> Iterator[Partition]:
    """The 2ⁿ − n modular partitions of 1..`n`, from the bottom up.

    >>> print(*modular_elements(3))
    1|2|3 12|3 13|2 1|23 123
    """
    above = chain.from_iterable(_with_one_block(n, size) for size in range(2, n + 1))
    return chain([Partition.bottom(n)], above)


def _with_one_block(n: int, size: int) -> Iterator[Partition]:
    for block in map(frozenset, combinations(range(n), size)):
        yield Partition.from_keys(-1 if item in block else item for item in range(n))
