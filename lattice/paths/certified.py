"""Dijkstra on integer stand-ins for the weights, and the exact check of what it finds.

Each value of f is an integer vector over a basis, such as the logarithms of the primes, and so is
the weight of each path. Rounding the basis gives the stand-ins. The search only proposes a tree.
The weights of its paths are the distances if no edge offers a shortcut: each edge must be tight
as a vector, or slack by more than all the rounding could explain.
"""

from collections.abc import Sequence
from math import floor

import numpy as np

from exact.numbers import Exact
from exact.numbers.coordinates import coordinates
from exact.numbers.fraction import Ratio
from lattice.orbits.columns import Integers
from lattice.orbits.representatives import Orbits

_STAND_IN_BITS = 42
"""The stand-ins for f stay below 2**42, so their sums along paths are exact in doubles."""
_MAX_SUM_BITS = 50
_MAX_COORDINATES = 32


class StandIns:
    """Vectors and integers for a strictly monotone f, given on each of `shapes(n)`."""

    def __init__(self, values: Sequence[Exact]) -> None:
        rows, basis, self.denominator = coordinates(values)
        used = [j for j in range(len(basis)) if any(row[j] for row in rows)] or [0]
        rows, self.basis = [[row[j] for j in used] for row in rows], [basis[j] for j in used]
        ceilings = [floor(max(unit, -unit)) + 1 for unit in self.basis]
        largest = max(sum(abs(c) * b for c, b in zip(row, ceilings, strict=True)) for row in rows)
        spare_bits = _STAND_IN_BITS - largest.bit_length()
        self.fit = spare_bits >= 0 and len(used) <= _MAX_COORDINATES
        """Whether machine integers can hold this f."""
        self._values: dict[tuple[int, ...], Exact] = {}
        if self.fit:
            self.vectors = np.array(rows, dtype=np.int64).T
            """A row for each element of the basis, and a column for each shape."""
            self.rising = self.vectors if values[0] > values[-1] else -self.vectors
            """The vectors of f or of −f, whichever rises with coarseness."""
            self.units = np.array([floor(unit * 2**spare_bits) for unit in self.basis])
            self.is_rounded = np.array([type(unit) is not int for unit in self.basis])

    def value(self, vector: tuple[int, ...]) -> Exact:
        """The number that a vector stands for."""
        if vector not in self._values:
            total: Exact = sum(c * unit for c, unit in zip(vector, self.basis, strict=True) if c)
            if self.denominator > 1:
                total *= Ratio(1, self.denominator)
            self._values[vector] = total
        return self._values[vector]


def propose_tree(orbits: Orbits, stand_ins: StandIns) -> Integers:
    """Each orbit's predecessor on a path that is lightest under the stand-ins."""
    from scipy.sparse.csgraph import dijkstra

    height = (stand_ins.units @ stand_ins.rising).astype(float)[orbits.shapes]
    weights = height.take(orbits.coarse)
    weights -= np.repeat(height, orbits.degrees)
    graph = orbits.matrix(np.maximum(weights, 1, out=weights))
    tree: Integers = dijkstra(
        graph, directed=False, indices=orbits.source, return_predecessors=True
    )[1]
    return tree


def certify(orbits: Orbits, stand_ins: StandIns, tree: Integers) -> Integers | None:
    """The vectors of all distances, a column for each orbit, or None if the tree is not proved."""
    f = stand_ins.rising.take(orbits.shapes, axis=1)
    distances = _along_tree(orbits, f, tree)
    if distances is None:
        return None
    reach = np.abs(distances).max(axis=1) + np.abs(f).max(axis=1)
    if reach @ (np.abs(stand_ins.units) + 1.0) > 2.0**_MAX_SUM_BITS:  # A guard against overflow.
        return None
    rounding = 2 * int(reach[stand_ins.is_rounded].sum())
    # No edge is a shortcut if f + d and f − d never fall on the way up.
    for vectors in f + distances, f - distances:
        heights = stand_ins.units @ vectors
        if not _heights_tell_vectors(heights, vectors):
            return None
        rise = heights.take(orbits.coarse)
        rise -= np.repeat(heights, orbits.degrees)
        if rise.min(initial=0) < 0 or (rounding and ((rise <= rounding) & (rise != 0)).any()):
            return None
    return distances


def _along_tree(orbits: Orbits, f: Integers, tree: Integers) -> Integers | None:
    """The weight of each orbit's path in the tree, if those are paths from the source."""
    everyone = np.arange(len(orbits), dtype=np.int32)
    before = np.where(everyone == orbits.source, everyone, tree)
    has_edge = everyone == orbits.source
    has_edge[orbits.fine[np.repeat(before, orbits.degrees) == orbits.coarse]] = True
    has_edge[orbits.coarse[before.take(orbits.coarse) == orbits.fine]] = True
    if not has_edge.all():
        return None
    # Orbits are numbered from the bottom up, so the numbers tell which way a step goes.
    total: Integers = (f - f.take(before, axis=1)) * np.sign(everyone - before)
    for _ in range(len(orbits).bit_length() + 1):
        if (before == orbits.source).all():
            return total
        total += total.take(before, axis=1)
        before = before.take(before)
    return None


def _heights_tell_vectors(heights: Integers, vectors: Integers) -> bool:
    """Whether equal integers come from equal vectors only, and so are exact ties."""
    if len(vectors) == 1:
        return bool(heights.any() or not vectors.any())
    order = heights.argsort()
    same_height = np.diff(heights[order]) == 0
    return not (np.diff(vectors.take(order, axis=1)).any(axis=0) & same_height).any()
