"""Partition functions that weigh the edges of the Hasse diagram."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import combinations
from typing import Any, TypeAlias

import exact
from exact import Partition, TooLargeError
from exact.names import look_up
from exact.numbers import Exact, as_exact, exact_text
from exact.table.enumeration import Shape, shapes
from exact.watching.watch import call_exactly
from lattice.order.covers import upper_covers
from lattice.order.symmetry import asymmetry

__all__ = ["WEIGHTS", "Weight"]

MAX_WEIGHT_N = 30

WeightLike: TypeAlias = "str | Weight | Callable[[Partition], Any] | Mapping[Shape, Any]"
Step: TypeAlias = tuple[Shape, Shape]
"""The shapes at the finer and the coarser end of an edge."""


class Weight:
    """A symmetric, strictly monotone function f. An edge PQ weighs |f(P) − f(Q)|.

    Both properties are checked before each search, since a function's state may have changed.

    Args:
        function: The f, from a Partition to an exact number.

    >>> Weight.of("size").on_shapes(3)
    {(3,): 3, (2, 1): 1, (1, 1, 1): 0}
    """

    def __init__(self, function: Callable[[Partition], Any]) -> None:
        self.function = function
        self.name: str = getattr(function, "__name__", "f")

    @staticmethod
    def of(weight: WeightLike) -> "Weight":
        """The `weight` given as a name, a function of a Partition or a mapping by shape."""
        if isinstance(weight, Weight):
            return weight
        if isinstance(weight, str):
            return look_up("weight", weight, WEIGHTS)
        if isinstance(weight, Mapping):
            return ConstantWeight(Tabulated(weight))
        if not callable(weight):
            raise TypeError(f"a weight is a name or a function of a Partition, not {weight!r}")
        return next((w for w in WEIGHTS.values() if w.function is weight), Weight(weight))

    def __call__(self, partition: Partition) -> Exact:
        what = f"the weight {self.name}"
        return as_exact(call_exactly(what, self.function, partition), what)

    def on_shapes(self, n: int) -> dict[Shape, Exact]:
        """f on each shape of `n` items. Raises ValueError if f is no weight at this n."""
        return weight_at(self, n).on_shapes(n)

    def _shown(self, p: Partition, q: Partition) -> str:
        return " and ".join(f"f({x}) = {exact_text(self(x))}" for x in (p, q))

    def __reduce_ex__(self, protocol: Any) -> Any:
        if WEIGHTS.get(self.name) is self:
            return Weight.of, (self.name,)
        return super().__reduce_ex__(protocol)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Weight.of({self.name if WEIGHTS.get(self.name) is self else self.function!r})"


class ConstantWeight(Weight):
    """A function of the shape that can never change. Only such a weight may be a cache's key."""

    def __init__(self, function: Callable[[Partition], Any]) -> None:
        super().__init__(function)
        self._values: dict[int, dict[Shape, Exact]] = {}

    def on_shapes(self, n: int) -> dict[Shape, Exact]:
        if n not in self._values:
            values = {shape: self(Partition.from_shape(shape)) for shape in shapes(n)}
            if steps := broken_steps(values):
                shown = "; ".join(self._shown(*_edge_of(step)) for step in steps)
                raise ValueError(f"the weight is not strictly monotone: {shown}")
            self._values[n] = values
        return dict(self._values[n])


class Tabulated:
    """A mapping from shape to value, as a function of a Partition."""

    def __init__(self, values: Mapping[Shape, Any]) -> None:
        self.values = dict(values)

    def __call__(self, partition: Partition) -> Any:
        if partition.shape not in self.values:
            raise ValueError(f"the weight has no value for the shape {partition.shape}")
        return self.values[partition.shape]

    def __repr__(self) -> str:
        return repr(self.values)


WEIGHTS: dict[str, Weight] = {
    function.__name__: ConstantWeight(function)
    for function in (exact.size, exact.rank, exact.entropy, exact.logical_entropy, exact.cosize)
}
"""The five weights of the paper, by name."""


def weight_at(weight: WeightLike, n: int) -> Weight:
    """The weight as it is now on n items: one constant object for the same values.

    So searches are reused, and yet none answers for a function whose state has changed.
    """
    if n > MAX_WEIGHT_N:
        raise TooLargeError(f"a weight is checked on every shape, to n = {MAX_WEIGHT_N} at most")
    f = Weight.of(weight)
    if isinstance(f, ConstantWeight) and not isinstance(weight, Mapping):
        return f
    values = tuple(map(f, _one_of_each_shape(n)))
    if not isinstance(f, ConstantWeight) and (pair := asymmetry(f, n)):
        raise ValueError(f"the weight is not symmetric: {f._shown(*pair)}")
    return _with_values(n, *values)


@lru_cache(maxsize=64, typed=True)
def _with_values(n: int, *values: Exact) -> Weight:
    return Weight.of(dict(zip(shapes(n), values, strict=True)))


@lru_cache(maxsize=16)
def _one_of_each_shape(n: int) -> tuple[Partition, ...]:
    return tuple(map(Partition.from_shape, shapes(n)))


def gap(x: Exact, y: Exact) -> Exact:
    """|x − y|: the weight of an edge whose ends have these values."""
    return x - y if x > y else y - x


@lru_cache(maxsize=16)
def steps(n: int) -> tuple[Step, ...]:
    """Every kind of edge: a shape, and the shape after merging two of its blocks.

    >>> steps(3)
    (((2, 1), (3,)), ((1, 1, 1), (2, 1)))
    """
    found = {
        (shape, _merged(shape, i, j)): None
        for shape in shapes(n)
        for i, j in combinations(range(len(shape)), 2)
    }
    return tuple(found)


def broken_steps(f: Mapping[Shape, Exact]) -> list[Step]:
    """A step on which f is flat, or one that rises and one that falls; none if f is monotone."""
    seen: dict[bool, Step] = {}
    for fine, coarse in steps(sum(next(iter(f)))):
        if f[fine] == f[coarse]:
            return [(fine, coarse)]
        seen.setdefault(f[fine] < f[coarse], (fine, coarse))
    return list(seen.values()) if len(seen) == 2 else []


def _merged(shape: Shape, i: int, j: int) -> Shape:
    rest = shape[:i] + shape[i + 1 : j] + shape[j + 1 :]
    return tuple(sorted((*rest, shape[i] + shape[j]), reverse=True))


def _edge_of(step: Step) -> tuple[Partition, Partition]:
    fine = Partition.from_shape(step[0])
    return fine, next(p for p in upper_covers(fine) if p.shape == step[1])
