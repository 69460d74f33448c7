"""Lightest paths between labelled partitions, read off the distances on the quotient."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import chain
from typing import Any

from exact import Partition
from exact.numbers import Exact
from lattice.orbits.representatives import orbits_of
from lattice.order.covers import lower_covers, upper_covers
from lattice.order.weights import Weight, gap, weight_at
from lattice.paths.quotient import distances_from


class QuotientPaths:
    """All lightest paths from one partition, under one weight."""

    def __init__(self, source: Partition, weight: Weight) -> None:
        weight = weight_at(weight, source.n)
        self._distances = distances_from(source.shape, weight)
        self._orbits = orbits_of(source.shape)
        self._weight = weight
        # Paths pass through the same nodes again and again, so their predecessors are kept.
        self._known: dict[Partition, list[Partition]] = {}
        self._item_codes = [0] * source.n
        for item, code in zip(standard_order(source), self._orbits.codes.of_items, strict=True):
            self._item_codes[item - 1] = code

    def distance(self, target: Partition) -> Exact:
        """The weight of a lightest path to `target`."""
        return self._distances.to(self._orbit(target))

    def predecessors(self, node: Partition) -> Iterator[Partition]:
        """The partitions that come just before this one on some lightest path."""
        f, whole = self._weight.on_shapes(node.n), self.distance(node)
        for other in chain(lower_covers(node), upper_covers(node)):
            if self.distance(other) + gap(f[other.shape], f[node.shape]) == whole:
                yield other

    def paths(
        self, target: Partition, avoiding: Collection[Partition] = ()
    ) -> Iterator[list[Partition]]:
        """Each lightest path to `target` that visits none of `avoiding`."""
        # A node from which no path was found is never tried again, so the first takes linear time.
        blocked, known = set(avoiding), self._known

        def reaching(node: Partition) -> Iterator[list[Partition]]:
            if node in blocked:
                return
            found, earlier = False, []
            for before in known[node] if node in known else self.predecessors(node):
                earlier.append(before)
                for start in reaching(before):
                    found = True
                    yield [*start, node]
            known[node] = earlier
            if not earlier:
                yield [node]
            elif not found:
                blocked.add(node)

        return reaching(target)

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


def standard_order(source: Partition) -> list[int]:
    """The items, largest block first. Relabelled so, a source is `Partition.from_shape`."""
    largest_first = sorted(source.blocks, key=len, reverse=True)
    return [item for block in largest_first for item in block]


def _row(matrix: Any, row: int) -> Iterator[tuple[int, int]]:
    entries = slice(*matrix.indptr[row : row + 2])
    return zip(matrix.indices[entries].tolist(), matrix.data[entries].tolist(), strict=True)
