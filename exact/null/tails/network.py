"""The tables with given margins as the paths of a layered network, after Mehta and Patel.

A table is filled in cell by cell, down each column in turn. A node is what the rows have left, in
any order that the score cannot tell apart, and an edge is one cell's count. An edge costs its term
of the score, in machine integers. Only the edges of paths that cost at most a limit are built.
"""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.budget import Budget
from exact.errors import TooLargeError
from exact.null.limits import TOO_MANY_TABLES
from exact.null.tails.scores import Integers
from exact.ranges import end_to_end

Terms: TypeAlias = Sequence[Sequence[Integers]]
"""For each row and column, the cost of each count. Rows that are alike share one list."""

FAR = 1 << 61
"""More than any path costs."""

STEPS_PER_LAYER = 400
MAX_WIDTH = 5_000_000
"""The most entries of one layer that are held at once, which bounds the memory."""

_EDGES_PER_STEP = 4
_CANDIDATES_PER_STEP = 16
_PRODUCTS_PER_STEP = 300
_GRID = 10
_WORTH_NARROWING = 4000


class Layer(NamedTuple):
    """The edges that fill in one cell, and with it the cells that are left with no choice."""

    source: Integers
    target: Integers
    cost: Integers
    cells: list[tuple[int, int, NDArray[np.int32]]]
    """The row, the column and the counts of each cell."""
    draws: list[tuple[NDArray[np.int32], NDArray[np.int32]]]
    """An edge stands for every way to take so many of so many items, in each of these draws."""

    def only(self, edges: Integers) -> "Layer":
        """The layer with just these edges."""
        return Layer(
            self.source[edges],
            self.target[edges],
            self.cost[edges],
            [(row, column, counts[edges]) for row, column, counts in self.cells],
            [(items[edges], taken[edges]) for items, taken in self.draws],
        )


class Extremes(NamedTuple):
    """For each node, the least and the greatest cost of a path between it and one end."""

    least: Integers
    most: Integers


class Network(NamedTuple):
    """The layers, and the extremes of the nodes before, between and after them."""

    layers: list[Layer]
    from_start: list[Extremes]
    to_end: list[Extremes]


def run_starts(*columns: NDArray[Any]) -> NDArray[np.bool_]:
    """Where an entry differs from the one before, in any of these arrays."""
    is_start = np.zeros(len(columns[0]), bool)
    is_start[:1] = True
    for column in columns:
        is_start[1:] |= column[1:] != column[:-1]
    return is_start


def check_width(entries: int) -> None:
    """Refuse a layer that is too wide to hold."""
    if entries > MAX_WIDTH:
        raise TooLargeError(TOO_MANY_TABLES)


def tilted(terms: Terms, columns: Sequence[int]) -> Terms:
    """Convex costs, less a price on each item of a column, which moves every path alike.

    The price is Lagrange's multiplier for the column's sum. With it, the least that each row can
    cost on its own adds up to nearly the least that they can cost together.
    """
    prices = []
    for j, size in enumerate(columns):
        steps = np.concatenate([row[j][1:] - row[j][:-1] for row in terms])
        steps.partition(size - 1)
        price = int(steps[size - 1])
        prices.append(price if abs(price) * size * len(columns) < FAR // 4 else 0)
    return for_each_row(
        terms, lambda row: [t - p * np.arange(len(t)) for t, p in zip(row, prices, strict=True)]
    )


def for_each_row(terms: Terms, work: Callable[[Sequence[Integers]], Sequence[Integers]]) -> Terms:
    """Do the same to each row's list, once for rows that are alike."""
    done = {key: work(next(like)) for key, like in groupby(terms, id)}
    return [done[id(row)] for row in terms]


def row_floors(terms: Terms, longest: int, is_convex: bool, budget: Budget) -> Terms:
    """For each row and column, a lower bound on the cost of so many items from that column on."""

    def floors(row: Sequence[Integers]) -> list[Integers]:
        found = [np.zeros(1, np.int64)]
        for costs in reversed(row):
            rest = found[-1]
            if is_convex:  # The smallest steps bound any costs, and convex ones exactly.
                steps = np.concatenate([costs[1:] - costs[:-1], rest[1:] - rest[:-1]])
                steps.sort()
                found.append(np.concatenate([[0], steps[:longest].cumsum()]))
            else:
                budget.spend(len(costs) * (2 + len(rest) // _PRODUCTS_PER_STEP))
                least = np.full(len(costs) + len(rest) - 1, FAR)
                for count, cost in enumerate(costs):
                    window = least[count : count + len(rest)]
                    np.minimum(window, rest + cost, out=window)
                found.append(least[: longest + 1])
        return found[::-1]

    return for_each_row(terms, floors)


class Builder:
    """Builds the network of the paths that cost at most `limit`, of which there must be one.

    `noise` is None, or else each cost is within it of a convex function of the count.
    """

    def __init__(
        self, terms: Terms, floors: Terms, limit: int, noise: int | None, budget: Budget
    ) -> None:
        self._terms, self._floors, self._limit = terms, floors, limit
        self._noise, self._budget = noise, budget

    def network(self, rows: Sequence[int], columns: Sequence[int]) -> Network:
        """The network for these margins, with like rows next to each other and ascending."""
        self._left = [np.array([size]) for size in rows]
        self._least = np.zeros(1, np.int64)
        self._layers_left = (len(rows) - 1) * (len(columns) - 1)
        # What an edge will cost the search. The longer the network, the more paths share each.
        self._later_steps = min(self._layers_left / 12, 1.5)
        layers, least = [], [self._least]
        for column, size in enumerate(columns[:-1]):
            self._wanted = np.full(len(self._least), size)
            for row in range(len(rows) - 1):
                layers.append(self._layer(row, column, column == len(columns) - 2))
                least.append(self._least)
                self._layers_left -= 1
        return _trimmed(layers, least, self._limit)

    def _layer(self, i: int, j: int, ends_rows: bool) -> Layer:
        left, terms, floors = self._left, self._terms, self._floors
        ends_column = i == len(left) - 2
        filled = [i, i + 1] if ends_column else [i]
        room = self._limit - self._least
        for k in range(i if ends_rows else 0, len(left)):
            if k not in filled:
                room = room - floors[k][j + (k < i)][left[k]]
        below = sum(left[i + 2 :], left[i + 1])

        def bound(node: Any, count: Integers) -> Integers:
            total: Integers = terms[i][j][count] + floors[i][j + 1][left[i][node] - count]
            if ends_column:
                rest = self._wanted[node] - count
                total += terms[i + 1][j][rest] + floors[i + 1][j + 1][left[i + 1][node] - rest]
            return total

        low, high = np.maximum(self._wanted - below, 0), np.minimum(self._wanted, left[i])
        source, count = self._counts(low, high, bound, room)
        wanted = self._wanted[source]
        counts = dict(zip(filled, [count, wanted - count], strict=False))
        after = [each[source] for each in (left[i:] if ends_rows else left)]
        cells, draws = [(k, j, x) for k, x in counts.items()], [(wanted, count)]
        if ends_rows:
            cells += [(k, j + 1, after[k - i] - x) for k, x in counts.items()]
            draws.append((after[0] + below[source] - wanted, after[0] - count))
            state = [*after[len(filled) :], wanted - count] if not ends_column else [0 * count]
        else:
            for k, x in counts.items():
                after[k] = after[k] - x
                while k and terms[k - 1] is terms[k]:
                    pair = after[k - 1], after[k]
                    after[k - 1], after[k] = np.minimum(*pair), np.maximum(*pair)
                    k -= 1
            state = after
        cost: Any = sum(terms[k][column][x] for k, column, x in cells)
        target, first = self._merge(state, self._least[source] + cost)
        kept = [each[first] for each in after]
        self._left = [*left[:i], *kept] if ends_rows else kept
        self._wanted = wanted[first] - count[first]
        return Layer(
            source,
            target,
            cost,
            [(k, column, x.astype(np.int32)) for k, column, x in cells],
            [(items.astype(np.int32), taken.astype(np.int32)) for items, taken in draws],
        )

    def _counts(
        self,
        low: Integers,
        high: Integers,
        bound: Callable[[Any, Integers], Integers],
        room: Integers,
    ) -> tuple[Integers, Integers]:
        """Each node with each count from low to high whose bound fits its room."""
        budget, total = self._budget, int((high - low).sum()) + len(low)
        while self._noise is not None and total > max(_WORTH_NARROWING, 3 * _GRID * len(low)):
            check_width(_GRID * len(low) // 4)
            budget.spend(_GRID * len(low) // _CANDIDATES_PER_STEP)
            low, high = _narrowed(low, high, bound, room, 2 * self._noise)
            total, before = int((high - low).sum()) + len(low), total
            if 3 * total > 2 * before:
                break
        check_width(total // 2)
        # The layers ahead are about as wide, or wider, until the last few.
        ahead = 1 + self._layers_left // 2
        budget.foresee(ahead * total // _CANDIDATES_PER_STEP)
        node, count = end_to_end(low, high - low + 1)
        (fitting,) = (bound(node, count) <= room[node]).nonzero()
        check_width(len(fitting))
        steps = total // _CANDIDATES_PER_STEP + len(fitting) // _EDGES_PER_STEP
        budget.foresee(ahead * (steps + len(fitting) * self._later_steps))
        budget.spend(steps + STEPS_PER_LAYER + len(self._left) * (10 + len(fitting) // 100))
        return node[fitting], count[fitting]

    def _merge(self, state: list[Integers], reached: Integers) -> tuple[Integers, Integers]:
        """Number the distinct states: the node of each edge, and one edge of each node."""
        key, keys = state[0], int(state[0].max()) + 1
        for digit in state[1:]:
            base = int(digit.max()) + 1
            if keys * base > FAR:
                key, keys = np.unique(key, return_inverse=True)[1], len(key)
            key, keys = key * base + digit, keys * base
        order = key.argsort()
        is_start = run_starts(key[order])
        (starts,) = is_start.nonzero()
        target = np.empty_like(order)
        target[order] = is_start.cumsum() - 1
        self._least = np.minimum.reduceat(reached[order], starts)
        return target, order[starts]


def _narrowed(
    low: Integers,
    high: Integers,
    bound: Callable[[Any, Integers], Integers],
    room: Integers,
    slack: int,
) -> tuple[Integers, Integers]:
    """A convex bound only rises past a point that neither fits nor is the least of a grid."""
    stride = (high - low) // (_GRID - 1) + 1
    values = bound(slice(None), np.minimum(low + stride * np.arange(_GRID)[:, None], high))
    is_kept = values <= np.maximum(values.min(axis=0), room) + slack
    first, last = is_kept.argmax(axis=0), _GRID - 1 - is_kept[::-1].argmax(axis=0)
    start, stop = low + stride * (first - 1) + 1, low + stride * (last + 1) - 1
    return np.maximum(start, low), np.minimum(stop, high)


def _trimmed(layers: list[Layer], least: list[Integers], limit: int) -> Network:
    """Now that the true least costs are known, drop the edges that the floors let through."""
    end = np.zeros(1, np.int64)
    to_end = [Extremes(end, end)]
    for position in reversed(range(len(layers))):
        layer, after = layers[position], to_end[-1]
        onward = layer.cost + after.least[layer.target]
        (edges,) = (least[position][layer.source] + onward <= limit).nonzero()
        if len(edges) < len(onward):
            layers[position], onward = layer.only(edges), onward[edges]
        layer, nodes = layers[position], len(least[position])
        most = _extreme(np.maximum, nodes, layer.source, layer.cost + after.most[layer.target])
        to_end.append(Extremes(_extreme(np.minimum, nodes, layer.source, onward), most))
    from_start = [Extremes(end, end)]
    for layer, floor in zip(layers, least[1:], strict=True):
        reached = from_start[-1].most[layer.source] + layer.cost
        from_start.append(Extremes(floor, _extreme(np.maximum, len(floor), layer.target, reached)))
    return Network(layers, from_start, to_end[::-1])


def _extreme(choose: np.ufunc, nodes: int, node: Integers, values: Integers) -> Integers:
    found = np.full(nodes, FAR if choose is np.minimum else -FAR)
    choose.at(found, node, values)
    return found
