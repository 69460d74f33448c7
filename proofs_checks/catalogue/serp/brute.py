"""The permutation model by brute force, against which the printed formulas are set."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations, product
from math import comb
from typing import TypeAlias

from exact.table.enumeration import Shape
from proofs_checks import note
from proofs_checks.catalogue.enumerations import Position, shuffles

Counts: TypeAlias = Counter[Position]


class Arrangements:
    """The tables of every way to deal the labels of V to the items, while U stays as it is."""

    def __init__(self, a: Shape, b: Shape) -> None:
        self.n = sum(a)
        self.cells: list[Position] = list(product(range(len(a)), range(len(b))))
        dealt = shuffles(a, b)
        self._tables = [(Counter(items), ways) for items, ways in dealt.items()]
        self._total = dealt.total()

    def mean(self, statistic: Callable[[Counts], int]) -> Fraction:
        """The mean over the arrangements."""
        return Fraction(sum(ways * statistic(table) for table, ways in self._tables), self._total)

    def law(self, cell: Position) -> dict[int, Fraction]:
        """The chance of each count that occurs in a cell."""
        ways: Counter[int] = Counter()
        for table, copies in self._tables:
            ways[table[cell]] += copies
        return {count: Fraction(copies, self._total) for count, copies in ways.items()}

    @cached_property
    def mean_of_t(self) -> Fraction:
        """E[T]."""
        return self.mean(pairs_in_cells)

    @cached_property
    def variance_of_t(self) -> Fraction:
        """Var(T)."""
        return self.mean(lambda table: pairs_in_cells(table) ** 2) - self.mean_of_t**2

    @cached_property
    def covariances(self) -> dict[tuple[Position, Position], Fraction]:
        """The covariance of the numbers of pairs in every two different cells."""
        singly: Counter[Position] = Counter()
        jointly: Counter[tuple[Position, Position]] = Counter()
        for table, ways in self._tables:
            pairs = {cell: comb(count, 2) for cell, count in table.items() if count > 1}
            singly.update({cell: ways * count for cell, count in pairs.items()})
            jointly.update({(x, y): ways * pairs[x] * pairs[y] for x, y in combinations(pairs, 2)})
        return {
            (x, y): Fraction(jointly[x, y] * self._total - singly[x] * singly[y], self._total**2)
            for x, y in combinations(self.cells, 2)
        }


arrangements = cache(Arrangements)
"""The model of two shapes, whose rows and columns are in descending size."""


def pairs_in_cells(table: Counts) -> int:
    """T."""
    return sum(comb(count, 2) for count in table.values())


def agree(label: str, found: object, printed: object) -> bool:
    """Whether enumeration and a formula give the same; a witness shows both."""
    note(f"{label}, by enumeration", found)
    note(f"{label}, by the formula", printed)
    return found == printed
