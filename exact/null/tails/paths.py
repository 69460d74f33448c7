"""The total weight of the paths of a network that cost less than a threshold.

Partial paths grow from both ends until they meet. Those that reach one node at one cost merge. A
partial path that must end above the threshold is dropped, and all that must end below it merge into
one. That is worked out in machine integers alone, and recorded; weights and exact values then
follow the record.
"""

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.budget import Budget
from exact.errors import UndecidedError
from exact.null.limits import table_budget
from exact.null.tails.network import Extremes, Layer, Network, check_width, run_starts
from exact.null.tails.scores import Integers
from exact.ranges import distinct, end_to_end

Objects: TypeAlias = NDArray[np.object_]
Weights: TypeAlias = NDArray[Any]
"""Machine integers while their sum fits one, and else long integers or balls."""
EdgeValues: TypeAlias = Callable[[Layer, Integers], Objects]

_LINKS_PER_STEP = 3
_PLACE_BITS = 38


class _Crossing(NamedTuple):
    """How the paths that have crossed a layer came from those before it."""

    layer: Layer
    runs: Integers
    """Where each node's paths begin, among those before."""
    parent: NDArray[Any]
    """For each link, the path that it extends. ~k stands for k and all before it at its node."""
    edge: NDArray[Any]
    starts: Integers
    """Where each new path's links begin."""


class _Front:
    """The partial paths from one end, in order of node and then of cost."""

    def __init__(
        self,
        layers: list[Layer],
        behind: list[Extremes],
        ahead: list[Extremes],
        low: int,
        high: int,
    ) -> None:
        self._layers, self._behind, self._ahead = layers, behind, ahead
        self._low, self._high = low, high
        self._shift = max((high - int(ahead[0].least[0])).bit_length() + 1 - _PLACE_BITS, 0)
        self.crossings: list[_Crossing] = []
        self.node = self.cost = np.zeros(1, np.int64)
        self._arrive(self._place(self.node, self.cost))

    def _place(self, node: Integers, cost: Integers) -> Integers:
        """One integer that orders paths by node, and within a node never against their cost."""
        excess = (cost - self._behind[len(self.crossings)].least[node] >> self._shift) + 1
        clipped: Integers = np.minimum(np.maximum(excess, 0), (1 << _PLACE_BITS) - 1)
        return (node << _PLACE_BITS) + clipped

    def _arrive(self, places: Integers) -> None:
        self._places = places
        self._plan: tuple[Integers, Integers, Any, int] | None = None
        (self.runs,) = run_starts(self.node).nonzero()
        self._first = np.full(len(self._behind[len(self.crossings)].least), len(places))
        self._first[self.node[self.runs]] = self.runs

    def between(self, node: Integers, low: Integers, high: Integers) -> tuple[Any, Any, Any]:
        """The range of paths at each node that may cost from low to high, and whether any is below.

        Those before the range cost less than `low`, and those after it more than `high`.
        """
        start = self._places.searchsorted(self._place(node, low), "left")
        stop = self._places.searchsorted(self._place(node, high), "right")
        return start, stop - start, start > self._first[node]

    def links(self) -> int:
        """The number of links that the next layer takes."""
        if self._plan is None:
            layer, ahead = self._layers[len(self.crossings)], self._ahead[len(self.crossings) + 1]
            start, lengths, has_below = self.between(
                layer.source,
                self._low - layer.cost - ahead.most[layer.target],
                self._high - layer.cost - ahead.least[layer.target],
            )
            self._plan = start, lengths, has_below, int(lengths.sum() + has_below.sum())
        return self._plan[-1]

    def advance(self) -> None:
        """Cross the layer that `links` has planned."""
        assert self._plan is not None
        start, lengths, has_below, _ = self._plan
        layer, runs = self._layers[len(self.crossings)], self.runs
        edge, parent = end_to_end(start, lengths)
        (settled,) = has_below.nonzero()
        # Whatever ends below the threshold still does so at the least cost that its node has.
        least = self._behind[len(self.crossings) + 1].least[layer.target[settled]]
        cost = np.concatenate([self.cost[parent] + layer.cost[edge], least])
        parent = np.concatenate([parent, -start[settled]], dtype=np.int32)
        edge = np.concatenate([edge, settled], dtype=np.int32)
        self.crossings.append(_Crossing(layer, runs, parent, edge, runs))
        places = self._place(layer.target[edge], cost)
        order = places.argsort()
        places, cost = places[order], cost[order]
        (starts,) = run_starts(places, cost).nonzero()
        self.crossings[-1] = _Crossing(layer, runs, parent[order], edge[order], starts)
        places = places[starts]
        self.node, self.cost = places >> _PLACE_BITS, cost[starts]
        self._arrive(places)

    def weights(self, of_edges: Callable[[Layer], Weights]) -> Weights:
        """The total weight of each path."""
        weights: Weights = np.ones(1, np.int64)
        for crossing in self.crossings:
            if crossing.parent.min(initial=0) < 0:
                weights = np.concatenate([weights, _running_sums(weights, crossing.runs)[::-1]])
            factors = of_edges(crossing.layer)
            if not _fit_a_word(weights, crossing.parent, factors, crossing.edge):
                weights, factors = weights.astype(object), factors.astype(object)
            weights = np.add.reduceat(
                weights[crossing.parent] * factors[crossing.edge], crossing.starts
            )
        return weights

    def exact_values(
        self, paths: Integers, of_edges: EdgeValues, combine: np.ufunc, steps_per_link: float
    ) -> Objects:
        """The exact value of some paths, with a check that all merged into them have the same."""
        wanted, places = distinct(paths)
        trail = []
        for crossing in reversed(self.crossings):
            ends = np.append(crossing.starts, len(crossing.parent))
            lengths = ends[wanted + 1] - ends[wanted]
            child, link = end_to_end(ends[wanted], lengths)
            wanted, parent = distinct(crossing.parent[link])
            trail.append(
                (crossing.layer, crossing.edge[link], parent, child, lengths.cumsum() - lengths)
            )
        links = len(paths) + sum(len(edge) for _, edge, *_ in trail)
        table_budget().spend(links * steps_per_link)
        values = np.full(1, combine.identity, object)
        for layer, edge, parent, child, starts in reversed(trail):
            edges, edge = distinct(edge)
            reached = combine(values[parent], of_edges(layer, edges)[edge])
            values = reached[starts]
            if len(values) < len(reached) and (reached != values[child]).any():
                raise UndecidedError("two different scores agree in all the digits that were kept")
        return values[places]


def _fit_a_word(left: Weights, these: NDArray[Any], right: Weights, those: NDArray[Any]) -> bool:
    """Whether Σ left[these]·right[those] is below 2^63. The floats are out by far less than 2."""
    if object in (left.dtype, right.dtype):
        return False
    return bool(left.astype(float)[these] @ right.astype(float)[those] < 2.0**62)


def _running_sums(weights: Weights, runs: Integers) -> Weights:
    """Sums that begin anew at each node."""
    if weights.dtype != object:
        totals = weights.cumsum()
        lengths = np.append(runs[1:], len(weights)) - runs
        running: Weights = totals - (totals[runs] - weights[runs]).repeat(lengths)
        return running
    # One long sum would drown a ball's small terms.
    listed = weights.tolist()
    ranges = pairwise([*runs.tolist(), len(listed)])
    sums = [total for start, stop in ranges for total in accumulate(listed[start:stop])]
    return np.fromiter(sums, object, len(sums))


class Paths:
    """The paths that cost less than `low`, and those from `low` to `high` that are `admit`ted."""

    def __init__(self, network: Network, low: int, high: int, budget: Budget) -> None:
        layers, from_start, to_end = network
        turned = [each._replace(source=each.target, target=each.source) for each in layers[::-1]]
        fronts = (
            _Front(layers, from_start, to_end, low, high),
            _Front(turned, to_end[::-1], from_start[::-1], low, high),
        )
        self.links = 0
        for remaining in range(len(layers), 0, -1):
            front = min(fronts, key=_Front.links)
            links = front.links()
            check_width(links)
            # Fronts widen toward the middle.
            budget.foresee(links * remaining // _LINKS_PER_STEP)
            budget.spend(links // _LINKS_PER_STEP)
            self.links += links
            front.advance()
        self._narrow, self._wide = narrow, wide = sorted(fronts, key=lambda each: len(each.node))
        start, lengths, has_below = wide.between(narrow.node, low - narrow.cost, high - narrow.cost)
        self._below = has_below.nonzero()[0], start[has_below] - 1
        check_width(int(lengths.sum()))
        first, second = end_to_end(start, lengths)
        cost = narrow.cost[first] + wide.cost[second]
        self._pairs, self._is_counted = (first, second), cost < low
        (self._close,) = ((low <= cost) & (cost <= high)).nonzero()

    def close_values(
        self, of_edges: EdgeValues, combine: np.ufunc, steps_per_link: float
    ) -> Objects:
        """The exact value of each path that costs from `low` to `high`."""
        halves = [
            front.exact_values(paths[self._close], of_edges, combine, steps_per_link)
            for front, paths in zip((self._narrow, self._wide), self._pairs, strict=True)
        ]
        values: Objects = combine(*halves)
        return values

    def admit(self, is_admitted: Any) -> None:
        """Say which of the paths that cost from `low` to `high` count."""
        self._is_counted[self._close] = is_admitted

    def weight(self, of_edges: Callable[[Layer], Weights]) -> Any:
        """The sum, over the paths that count, of the product of their edges' weights."""
        narrow, wide = self._narrow.weights(of_edges), self._wide.weights(of_edges)
        first, last = self._below
        below = _running_sums(wide, self._wide.runs)[last]
        total = narrow[first].astype(object) @ below.astype(object)
        first, second = (side[self._is_counted] for side in self._pairs)
        return total + narrow[first].astype(object) @ wide[second].astype(object)
