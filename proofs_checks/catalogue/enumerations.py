"""Slow, literal enumerations that several sections set their formulas against."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import combinations
from typing import TypeAlias, TypeVar

from more_itertools import distinct_permutations, powerset

from exact import Partition
from exact.numbers import Exact
from exact.table.enumeration import Shape

T = TypeVar("T")

Position: TypeAlias = tuple[int, int]
"""The row and the column of a cell, from 0."""


def minimisers(candidates: Iterable[T], value: Callable[[T], Exact]) -> list[T]:
    """All the candidates at which the value is least, in their order."""
    values = {candidate: value(candidate) for candidate in candidates}
    least = min(values.values())
    return [candidate for candidate in values if values[candidate] == least]


def maximisers(candidates: Iterable[T], value: Callable[[T], Exact]) -> list[T]:
    """All the candidates at which the value is greatest, in their order."""
    return minimisers(candidates, lambda candidate: -value(candidate))


def subsets(n: int) -> list[frozenset[int]]:
    """Every subset of 1..n, smallest first."""
    return [frozenset(subset) for subset in powerset(range(1, n + 1))]


def joined(p: Partition) -> set[tuple[int, int]]:
    """The pairs of items that share a block, the smaller item first."""
    return {pair for block in p.blocks for pair in combinations(sorted(block), 2)}


def indicator(p: Partition) -> tuple[int, ...]:
    """I_P: for each pair 12, 13, ..., 23, ..., whether it lies in one block."""
    return tuple(int(a == b) for a, b in combinations(p.labels, 2))


def scalar_product(x: tuple[int, ...], y: tuple[int, ...]) -> int:
    """⟨x, y⟩."""
    return sum(a * b for a, b in zip(x, y, strict=True))


def moved(p: Partition, item: int, label: int) -> Partition:
    """An item, numbered from 0, put into the block with this label, which may be a new one."""
    return Partition.from_keys([*p.labels[:item], label, *p.labels[item + 1 :]])


def shuffles(a: Shape, b: Shape) -> Counter[tuple[Position, ...]]:
    """The permutation model: in how many ways the items come to lie in these cells, when the rows
    have the sizes `a` and labels for columns of the sizes `b` are dealt to the items."""
    rows, columns = (Partition.from_shape(shape).labels for shape in (a, b))
    deals = distinct_permutations(columns)
    return Counter(tuple(sorted(zip(rows, dealt, strict=True))) for dealt in deals)
