"""The null models. Each is a law for either partition, and the two are drawn independently."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import factorial, perm, prod
from typing import Any, TypeAlias

from exact.measures.registry import table_of
from exact.names import look_up
from exact.null.hypergeometric import binomial, quotient
from exact.null.moments.stirling import count_partitions, join_chance
from exact.numbers import Exact
from exact.table.contingency import Table
from exact.table.enumeration import shapes
from exact.table.histogram import Histogram


@dataclass(frozen=True)
class FixedSizes:
    """Uniform on the partitions with these block sizes."""

    sizes: Histogram

    @property
    def n(self) -> int:
        """The number of items."""
        return int(self.sizes.n)

    def shapes(self) -> Iterator[tuple[Histogram, Fraction]]:
        """Each shape with its probability."""
        yield self.sizes, Fraction(1)

    def joins(self, pairs: int, items: int) -> Fraction:
        """The chance that one or two given pairs, on so many items, are all joined."""
        twos, threes = 2 * self.sizes.pairs, 6 * self.sizes.tuples(3)
        ordered = {2: twos, 3: threes, 4: twos**2 - 2 * twos - 4 * threes}[items]
        return Fraction(ordered, perm(self.n, items))

    def mean_blocks(self) -> list[tuple[int, Fraction]]:
        """Each size with the mean number of blocks that have it."""
        return [(size, Fraction(copies)) for size, copies in self.sizes.bins]


@dataclass(frozen=True)
class Uniform:
    """Uniform on the partitions with so many blocks, or on all of them if `blocks` is None."""

    n: int
    blocks: int | None

    def shapes(self) -> Iterator[tuple[Histogram, Fraction]]:
        """Each shape with its probability."""
        total = count_partitions(self.n, self.blocks)
        for shape in shapes(self.n, self.blocks):
            symmetries = prod(map(factorial, (*shape, *Counter(shape).values())))
            yield Histogram.of(shape), quotient(factorial(self.n) // symmetries, total)

    def joins(self, pairs: int, items: int) -> Exact:
        """The chance that so many pairs are joined, whether or not they share an item."""
        return join_chance(self.n, self.blocks, pairs)

    def mean_blocks(self) -> list[tuple[int, Fraction]]:
        """Each size with the mean number of blocks that have it."""
        n, total = self.n, count_partitions(self.n, self.blocks)
        others = None if self.blocks is None else self.blocks - 1
        return [
            (size, quotient(binomial(n, size) * count_partitions(n - size, others), total))
            for size in range(1, n - (others or 0) + 1)
        ]


Law: TypeAlias = FixedSizes | Uniform
"""A random partition of `n` items, whose law no relabelling of the items changes."""


def _fixed_blocks(sizes: Histogram) -> Law:
    # With one block, or at most one pair, the number of blocks leaves only one shape.
    has_one_shape = sizes.blocks == 1 or sizes.blocks >= sizes.n - 1
    return FixedSizes(sizes) if has_one_shape else Uniform(sizes.n, sizes.blocks)


MODELS: dict[str, Callable[[Histogram], Law]] = {
    "permutation": FixedSizes,
    "fixed_blocks": _fixed_blocks,
    "all": lambda sizes: Uniform(sizes.n, None),
}


def laws_of(table: Table, model: str, one_sided: bool) -> tuple[Law, Law]:
    """The laws of the two partitions.

    To hold `b` fixed is the same as to permute it, because the law of `a` ignores labels.
    """
    law = look_up("model", model, MODELS)
    return law(table.rows), (FixedSizes if one_sided else law)(table.columns)


def counted_table(a: Any, b: Any, noise: Any, ignore: Any, sample_weight: Any) -> Table:
    """The table of two clusterings, or `a` if that is one. Its items must be whole."""
    table = table_of(a, b, noise, ignore=ignore, sample_weight=sample_weight)
    return table._require_counts("a null model")
