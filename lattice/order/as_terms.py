"""What the neighbours of a partition mean while a formula is read."""

from typing import Any

from exact.expression.forks import refuse
from exact.expression.sandbox import Guarded, reads
from exact.expression.standins import AnyPartition, count_of, term_of
from lattice.order.covers import lower_covers, upper_covers


class Covers(Guarded):
    """A partition's covers. Like the iterator that it stands for, it answers one `in`."""

    __is_once__ = True

    def __init__(self, partition: Any, are_above: bool) -> None:
        self.node = [(term_of(partition), are_above)]

    def __contains__(self, other: Any) -> bool:
        if not self.node:
            refuse("it uses one iterator of covers twice")
        own, are_above = self.node.pop()
        low, high = (own, term_of(other)) if are_above else (term_of(other), own)
        is_below = AnyPartition(low) <= AnyPartition(high)
        return is_below and count_of("blocks", low) == count_of("blocks", high) + 1


reads(upper_covers)(lambda partition: Covers(partition, True))
reads(lower_covers)(lambda partition: Covers(partition, False))
