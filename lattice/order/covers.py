"""The neighbours of a partition in the Hasse diagram."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from more_itertools import powerset

from exact import Partition
from lattice.order.arguments import check_partitions

__all__ = ["lower_covers", "upper_covers"]


def upper_covers(partition: Partition) -> Iterator[Partition]:
    """Every partition that merging two blocks of `partition` gives.

    >>> print(*upper_covers(Partition.parse("12|3|4")))
    123|4 124|3 12|34
    """
    blocks = len(partition.sizes)
    for kept, gone in combinations(range(blocks), 2):
        # The later block goes, so the others keep their order of first appearance.
        renamed = [*range(gone), kept, *range(gone, blocks - 1)]
        yield Partition.from_canonical(tuple([renamed[label] for label in partition.labels]))


def lower_covers(partition: Partition) -> Iterator[Partition]:
    """Every partition that splitting one block of `partition` in two gives.

    >>> print(*lower_covers(Partition.parse("123|4")))
    13|2|4 12|3|4 1|23|4
    """
    for block in partition.blocks:
        for leaving in filter(None, powerset(block[1:])):
            labels = list(partition.labels)
            for item in leaving:
                labels[item - 1] = -1
            yield Partition.from_keys(labels)


def check_path(path: Sequence[Partition]) -> None:
    """Raise unless each step of this path is an edge of the Hasse diagram."""
    if not path:
        raise ValueError("a path has at least one partition")
    check_partitions(*path)
    for p, q in pairwise(path):
        if abs(len(p.sizes) - len(q.sizes)) != 1 or not (p <= q or q <= p):
            raise ValueError(f"no edge joins {p} and {q}")
