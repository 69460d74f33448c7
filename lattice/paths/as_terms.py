"""What `distance` means while a formula is read: a leaf whose values come from Dijkstra.

Were a closed form put here, the propositions that state those forms would prove themselves.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from exact import Partition, Table
from exact.expression import Values
from exact.expression.forks import Exit, decide, exits_of, leave_if, refuse
from exact.expression.nodes import FAIL, Algorithm
from exact.expression.quantities import Number, explore_number, number
from exact.expression.rules import Namespace
from exact.expression.sandbox import READ_ONLY, admit, is_inert, original, reader, reads
from exact.expression.standins import AnyPartition, term_of
from exact.numbers import Exact
from exact.table.enumeration import Shape
from exact.table.histogram import Histogram
from exact.terms import WEIGHED, ZERO, Term, walk
from lattice.order import as_terms as as_terms
from lattice.order.arguments import check_partitions
from lattice.order.weights import WEIGHTS, ConstantWeight, Tabulated, Weight, weight_at
from lattice.paths.lightest import distance


@dataclass(frozen=True)
class PathDistance:
    """The weight of a lightest path between the partitions of a table."""

    f: Term
    """The weight, as an expression in `WEIGHED`."""
    name: str = ""
    """The weight's name in `WEIGHTS`, if it is one of those."""

    def weight_at(self, n: int) -> Weight:
        """The weight on n items, as the object whose searches the plain call shares."""
        return WEIGHTS[self.name] if self.name else _weight_at(self.f, n)

    def __call__(self, table: Table) -> Exact:
        return distance(*table.partitions(), self.weight_at(table.n))

    def __repr__(self) -> str:
        return f"distance[{self.name or self.f.digest}]"


@lru_cache(maxsize=256)
def _weight_at(f: Term, n: int) -> Weight:
    return weight_at(ConstantWeight(lambda p: Values({WEIGHED: p})[f]).on_shapes(n), n)


def _of_shape(sizes: Histogram, values: tuple[tuple[Shape, Exact], ...]) -> Any:
    shape = [size for size, copies in sizes.bins for _ in range(copies)]
    return Tabulated(dict(values))(Partition.from_shape(shape))


def _looked_up(values: Any, partition: Any) -> Number:
    if not all(type(shape) is tuple and {*map(type, shape)} == {int} for shape in values):
        refuse("a weight has a key that is no shape")
    numbers = [number(value) for value in values.values()]
    call = Term("call", Algorithm(_of_shape, (tuple(values.items()),)), partition.histogram.node)
    # This keeps the call, which may lack a shape, even if nothing uses it.
    if not (reader.get().is_in_weight or decide(Term("defined", call))):
        raise Exit(FAIL)
    return Number(call, frozenset().union(*(each.types for each in numbers)))


reads(Tabulated.__call__)(lambda proxy, partition: _looked_up(proxy.values, partition))


def _weight(weight: Any) -> Any:
    if type(weight) is READ_ONLY[dict]:
        return lambda partition: _looked_up(weight, partition)
    return admit(Weight.of(weight)) if type(weight) is str else weight


@reads(distance)
def _distance(p: Any, q: Any, weight: Any = "size") -> Number:
    function = _weight(weight)
    # In a sum or in another weight, it could depend on the block or the partition at hand.
    state = reader.get()
    if state.is_in_weight or (state.is_in_sum and type(weight) is not str):
        refuse("it has a path distance within a weight, or a weight within a sum over blocks")
    if not is_inert(function):  # Dijkstra calls it many times, and the reading once.
        refuse("a weight uses a local list, dict, set or iterator")
    state.is_in_weight = True
    try:
        f = explore_number(lambda: function(AnyPartition(WEIGHED)))
    finally:
        state.is_in_weight = False
    names = [
        k
        for k, known in WEIGHTS.items()
        if any(original(function) is x for x in (known, known.function))
    ]
    if exits_of(f.node):
        refuse("a weight may fail to have a value")
    if any(part.op in ("var", "shape") for part in walk(f.node)):
        refuse("a weight depends on the case")
    call = Term("call", PathDistance(f.node, *names), term_of(p), term_of(q))
    if not names:  # This keeps the call, which may refuse its weight, even if nothing uses it.
        leave_if(Term("lt", call, ZERO), FAIL)
    return Number(call, f.types | {int})  # An empty path weighs the int 0.


reads(Weight)(Namespace(of=_weight))


@reads(check_partitions)
def _check_partitions(*partitions: Any) -> None:
    for partition in partitions:
        term_of(partition)
