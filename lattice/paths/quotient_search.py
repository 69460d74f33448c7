"""Lightest paths between labelled partitions, read off the distances on the quotient."""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import Any

from exact import Partition
from exact.numbers import Exact
from lattice.orbits.representatives import orbits_of
from lattice.order.covers import lower_covers, upper_covers
from lattice.order.weights import Weight, gap, weight_at
from lattice.paths.quotient import distances_from
from lattice.paths.routes import LightestPaths, standard_order


class QuotientPaths(LightestPaths):
    """All lightest paths from one partition, under one weight."""

    def __init__(self, source: Partition, weight: Weight) -> None:
        weight = weight_at(weight, source.n)
        self._distances = distances_from(source.shape, weight)
        self._orbits = orbits_of(source.shape)
        self._weight = weight
        self._item_codes = [0] * source.n
        for item, code in zip(standard_order(source), self._orbits.codes.of_items, strict=True):
            self._item_codes[item - 1] = code

    def distance(self, target: Partition) -> Exact:
        return self._distances.to(self._orbit(target))

    def predecessors(self, node: Partition) -> Iterator[Partition]:
        f, whole = self._weight.on_shapes(node.n), self.distance(node)
        for other in chain(lower_covers(node), upper_covers(node)):
            if self.distance(other) + gap(f[other.shape], f[node.shape]) == whole:
                yield other

    def count(self, target: Partition) -> int:
        """The number of lightest labelled paths to `target`."""
        orbits, distances = self._orbits, self._distances
        f = list(self._weight.on_shapes(orbits.n).values())
        sizes = orbits.sizes.tolist()
        up = orbits.matrix(orbits.merges)
        down = up.T.tocsr()

        @cache
        def place(orbit: int) -> tuple[Exact, Exact]:
            return distances.to(orbit), f[orbits.shapes[orbit]]

        @cache
        def is_tight(before: tuple[Exact, Exact], after: tuple[Exact, Exact]) -> bool:
            return before[0] + gap(before[1], after[1]) == after[0]

        @cache
        def count_at(orbit: int) -> int:
            # The edges between two orbits are as many from one side as from the other.
            neighbours = chain(
                _row(up, orbit),
                ((fine, sizes[fine] * ways // sizes[orbit]) for fine, ways in _row(down, orbit)),
            )
            tight = ((o, ways) for o, ways in neighbours if is_tight(place(o), place(orbit)))
            return sum(ways * count_at(other) for other, ways in tight) or 1

        return count_at(self._orbit(target))

    def _orbit(self, partition: Partition) -> int:
        return self._orbits.locate(partition.labels, self._item_codes)


def _row(matrix: Any, row: int) -> Iterator[tuple[int, int]]:
    entries = slice(*matrix.indptr[row : row + 2])
    return zip(matrix.indices[entries].tolist(), matrix.data[entries].tolist(), strict=True)
