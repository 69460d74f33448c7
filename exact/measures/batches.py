"""A measure of pairs or entropies on all pairs of many small clusterings at once.

The measure's expression is evaluated on arrays of whole numbers, with an entry for each pair.
What has no logarithm or root in it stays exact. The rest is enclosed in fixed point, which
nearly always settles its nearest double. Every pair in doubt is left to the plain call.
"""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from flint import arb
from numpy.typing import NDArray

from exact.expression import read
from exact.expression.nodes import COLUMNS, ROWS, Algorithm, const, meet
from exact.expression.standins import AnyTable
from exact.labels.encoding import Encoded
from exact.measures.registry import Measure
from exact.null.adjusted_measures import expected_mutual_information
from exact.null.moments.expected_mi import expected_mi
from exact.numbers import Real, ball, working_precision
from exact.numbers.fraction import Ratio
from exact.numbers.precision import FIRST_PRECISION
from exact.table.histogram import Histogram
from exact.terms import FALSE, TRUE, Fold, Term, rule, walk

_FEWEST_CLUSTERINGS = 12
_FEW_ITEMS, _MOST_LABELS = 1 << 13, 1 << 23
# So many logarithms cost about as much as a plain call.
_LOGARITHMS_PER_PAIR = 64
_MOST_BLOCKS = 1 << 10
_MOST_BLOCKS_BY_PRODUCTS, _MOST_ITEMS_BY_PRODUCTS = 8, 1 << 10
_ROWS_AT_ONCE = 32
_CELLS_AT_ONCE, _SPARSE_CELLS_AT_ONCE = 1 << 16, 1 << 19
# So many multiplications in a product of matrices cost much less than counting one item.
_PRODUCTS = 32
_PAIRS_AT_ONCE = 1 << 14
_UNIT = 1 << 90
_EXACT_IN_A_DOUBLE = 1 << 53

_TERMS = ROWS, COLUMNS, meet(ROWS, COLUMNS)
_CHANCE = Term("call", Algorithm(expected_mutual_information.formula), ROWS, COLUMNS)
_TRUTHS = TRUE, Term("defined", _CHANCE)
_CONDITIONS = {"eq": operator.eq, "lt": operator.lt, "le": operator.le}
_TWO, _HALF = const(2), const(Fraction(1, 2))


class Enclosed(NamedTuple):
    """Numbers within slack/bottom of top/bottom, where bottom > 0. Each is an int or an array."""

    top: Any
    bottom: Any = 1
    slack: Any = 0


def _largest(numbers: Any) -> int:
    if not isinstance(numbers, np.ndarray):
        return abs(int(numbers))
    return max(int(numbers.max()), -int(numbers.min()))


def _is_wide(numbers: Any) -> bool:
    return isinstance(numbers, np.ndarray) and numbers.dtype == object


def _widened(numbers: Any) -> Any:
    return numbers.astype(object, copy=False) if isinstance(numbers, np.ndarray) else numbers


def _times(x: Any, y: Any) -> Any:
    """x·y, in Python's integers unless doubles hold it exactly."""
    for factor, other in (x, y), (y, x):
        if type(factor) is int and factor in (0, 1):
            return other if factor else 0
    if _is_wide(x) or _is_wide(y) or (_largest(x) + 1) * (_largest(y) + 1) >= _EXACT_IN_A_DOUBLE:
        return _widened(x) * _widened(y)
    return x * y


def _plus(x: Any, y: Any) -> Any:
    if type(y) is int and not y:
        return x
    if _is_wide(x) or _is_wide(y) or _largest(x) + _largest(y) >= _EXACT_IN_A_DOUBLE:
        return _widened(x) + _widened(y)
    return x + y


def _alike(x: Enclosed, y: Enclosed) -> tuple[Enclosed, Enclosed]:
    """The same numbers over one denominator."""
    if type(x.bottom) is type(y.bottom) is int:
        ratio = Fraction(x.bottom, y.bottom)
        factors = ratio.denominator, ratio.numerator
    else:
        factors = y.bottom, x.bottom
    bottom = _times(x.bottom, factors[0])
    x, y = (
        Enclosed(_times(z.top, factor), bottom, _times(z.slack, factor))
        for z, factor in zip((x, y), factors, strict=True)
    )
    return x, y


def _is_exact(x: Enclosed) -> bool:
    return type(x.slack) is int and not x.slack


class _Enclosures(Fold[Enclosed]):
    """An expression on some pairs, with 1 for true. Where `is_doubtful`, it means nothing."""

    def __init__(self, leaf: Callable[[Term], Enclosed], pairs: int) -> None:
        super().__init__({FALSE: Enclosed(0)} | dict.fromkeys(_TRUTHS, Enclosed(1)))
        self._leaf = leaf
        self.is_doubtful = np.zeros(pairs, bool)

    @rule("n", "pairs", "entropy", "call")
    def _counted(self, term: Term) -> Enclosed:
        return self._leaf(term)

    @rule("const")
    def _constant(self, term: Term) -> Enclosed:
        if isinstance(value := term.args[0], Real):
            return Enclosed(round(value * _UNIT), _UNIT, 1)
        return Enclosed(value.numerator, value.denominator)

    @rule("add")
    def _sum(self, term: Term) -> Enclosed:
        total, *others = map(self, term.args)
        for other in others:
            x, y = _alike(total, other)
            total = Enclosed(_plus(x.top, y.top), x.bottom, _plus(x.slack, y.slack))
        return total

    @rule("min", "max", *_CONDITIONS)
    def _compared(self, term: Term) -> Enclosed:
        x, y = _alike(*map(self, term.args))
        gap = _plus(x.top, -y.top)
        if term.op not in _CONDITIONS:
            return _chosen(gap < 0 if term.op == "min" else gap >= 0, x, y)
        if not (_is_exact(x) and _is_exact(y)):
            self.is_doubtful |= abs(gap) <= _plus(x.slack, y.slack)
        return Enclosed(_CONDITIONS[term.op](gap, 0) * 1)

    @rule("exit")
    def _exit(self, term: Term) -> Enclosed:
        self.is_doubtful[:] = True
        return Enclosed(1)

    @rule("if")
    def _branch(self, term: Term) -> Enclosed:
        condition, then, otherwise = term.args
        holds = np.broadcast_to(self(condition).top != 0, self.is_doubtful.shape)
        for end, is_taken, other in (then, holds, otherwise), (otherwise, ~holds, then):
            if end.sort == "any" or not is_taken.any():  # Only exits fit any sort.
                self.is_doubtful |= is_taken
                return self(other)
        return _chosen(holds, *_alike(self(then), self(otherwise)))

    @rule("mul")
    def _product(self, term: Term) -> Enclosed:
        x, y = map(self, term.args)
        slack = 0
        if not _is_exact(y):
            slack = _times(_plus(abs(x.top), x.slack), y.slack)
        if not _is_exact(x):
            slack = _plus(slack, _times(abs(y.top), x.slack))
        return Enclosed(_times(x.top, y.top), _times(x.bottom, y.bottom), slack)

    @rule("div")
    def _quotient(self, term: Term) -> Enclosed:
        x, y = _alike(*map(self, term.args))
        size = abs(y.top)
        is_small = size <= _times(y.slack, 2)
        self.is_doubtful |= is_small
        if np.any(is_small):
            size = _plus(size, _times(is_small * 1, _plus(_times(y.slack, 2), 1)))
        top = _times(x.top, 1 - 2 * (y.top < 0)) if np.any(y.top < 0) else x.top
        if _is_exact(y):
            return Enclosed(top, size, x.slack)
        # Moving the divisor by less than half of itself moves the quotient by at most this.
        bound = _plus(_widened(abs(top)) // _widened(size), 1)
        return Enclosed(top, size, _times(_plus(x.slack, _times(bound, y.slack)), 2))

    @rule("pow")
    def _square_or_root(self, term: Term) -> Enclosed:
        base, exponent = term.args
        if exponent == _TWO:
            return self(Term("mul", base, base))
        x = self(base)
        self.is_doubtful |= x.top <= x.slack
        root = np.frompyfunc(isqrt, 1, 1)
        middle = root(_times(_times(abs(x.top), x.bottom), _UNIT**2))
        # |√u − √v| ≤ |u − v|/√v, and the integer root is less than 1 too small.
        error = _times(_times(x.slack, x.bottom), _UNIT**2)
        slack = 1 if _is_exact(x) else _widened(error) // (middle + (middle == 0)) + 2
        return Enclosed(middle, _times(x.bottom, _UNIT), slack)


def _chosen(is_first: Any, x: Enclosed, y: Enclosed) -> Enclosed:
    top = _plus(y.top, _times(_plus(x.top, -y.top), is_first * 1))
    return Enclosed(top, x.bottom, _plus(x.slack, y.slack))


def _is_understood(term: Term) -> bool:
    """Known beforehand, since a row that is asked for later may take another branch."""
    if term.op == "pow":
        return term.args[1] in (_TWO, _HALF)
    if term.op == "call":
        return term == _CHANCE
    return term in (*_TERMS, *_TRUTHS, FALSE) or term.op in _Enclosures.rules


class Batch:
    """One of partlab's measures on these clusterings, whose items are in one order."""

    def __init__(self, tree: Term, clusterings: Sequence[Encoded]) -> None:
        self._tree = tree
        self._codes = np.array([each.codes for each in clusterings], np.intp)
        self._blocks = max(len(each.labels) for each in clusterings)
        self._n = self._codes.shape[1]
        self._has_logarithms = any(node.op in ("entropy", "call") for node in walk(tree))

    @staticmethod
    def of(
        measure: Any, clusterings: Sequence[Encoded], options: Mapping[str, Any]
    ) -> "Batch | None":
        """The batch, if the measure allows one and the clusterings are many and small."""
        count, n = len(clusterings), len(clusterings[0].codes)
        if not (
            isinstance(measure, Measure)
            and measure.is_built_in
            and count >= _FEWEST_CLUSTERINGS
            and (n <= _FEW_ITEMS or count * n <= _MOST_LABELS)
            and max(len(each.labels) for each in clusterings) <= _MOST_BLOCKS
        ):
            return None
        settings = {name: value for name, value in options.items() if name != "undefined"}
        tree = read(measure, [AnyTable(ROWS, COLUMNS)], settings, conventions=False)
        if not isinstance(tree, Term) or tree.sort == "any":
            return None
        if not all(map(_is_understood, walk(tree))):
            return None
        batch = Batch(tree, clusterings)
        # Entropies take the logarithm of every count that a cell may have.
        is_slow = batch._has_logarithms and batch._largest_block > _LOGARITHMS_PER_PAIR * count**2
        return None if is_slow else batch

    def doubles(self, *, is_symmetric: bool) -> tuple[NDArray[np.float64], list[tuple[int, int]]]:
        """The nearest doubles, NaN where unsettled, and the pairs that may have no value."""
        count = len(self._codes)
        square = np.empty((count, count))
        wanted = np.tri(count, dtype=bool).T if is_symmetric else np.ones((count, count), bool)
        rows, columns = wanted.nonzero()
        doubtful: list[tuple[int, int]] = []
        for start in range(0, len(rows), _PAIRS_AT_ONCE):
            i, j = rows[start : start + _PAIRS_AT_ONCE], columns[start : start + _PAIRS_AT_ONCE]
            value, is_doubtful = self._evaluated(i, j)
            # Division of whole numbers is correctly rounded, Python's and a double's alike.
            low = high = _divided(_plus(value.top, -value.slack), value.bottom)
            if not _is_exact(value):
                high = _divided(_plus(value.top, value.slack), value.bottom)
            square[i, j] = np.where(is_doubtful | (low != high), np.nan, low)
            if is_symmetric:
                square[j, i] = square[i, j]
            doubtful += zip(i[is_doubtful].tolist(), j[is_doubtful].tolist(), strict=True)
        return square, doubtful

    def fractions(self, row: int) -> list[Fraction | None] | None:
        """A row's exact values, with None for those in doubt; None if they are only enclosed."""
        if self._has_logarithms:
            return None
        columns = np.arange(len(self._codes))
        value, is_doubtful = self._evaluated(np.full_like(columns, row), columns)
        if not _is_exact(value):
            return None
        parts = (np.broadcast_to(part, len(columns)).tolist() for part in (*value[:2], is_doubtful))
        return [None if skip else Ratio(*ratio) for *ratio, skip in zip(*parts, strict=True)]

    def _evaluated(self, i: NDArray[Any], j: NDArray[Any]) -> tuple[Enclosed, NDArray[np.bool_]]:
        def leaf(node: Term) -> Enclosed:
            if node.op == "n":
                return Enclosed(self._n)
            if node == _CHANCE:
                return self._expected_information(i, j)
            # A clustering is its own meet with itself.
            places = dict(zip(_TERMS, [(i, i), (j, j), (i, j)], strict=True))[node.args[0]]
            if node.op == "pairs":
                return Enclosed(self._twice_the_pairs[places] >> 1)
            top = sum(limb[places].astype(object) << at for at, limb in self._entropy_limbs.items())
            return Enclosed(top, self._n * _UNIT, 2 * self._n)

        enclosures = _Enclosures(leaf, len(i))
        return enclosures(self._tree), enclosures.is_doubtful

    @cached_property
    def _twice_the_pairs(self) -> NDArray[Any]:
        count, blocks = len(self._codes), self._blocks
        if blocks > _MOST_BLOCKS_BY_PRODUCTS or self._n > _MOST_ITEMS_BY_PRODUCTS:
            return self._sums_over_items(np.arange(self._n + 1) - 1)[0]
        # A product of indicators counts a cell. Every sum is a whole number that its float holds.
        inside = (self._codes[:, None] == np.arange(blocks)[:, None]).reshape(-1, self._n)
        inside = inside.astype(np.float32)
        squares = np.empty((count, count), np.int64)
        for first in range(0, count, _ROWS_AT_ONCE):
            rows, later = slice(first, first + _ROWS_AT_ONCE), inside[first * blocks :]
            cells = np.square(later[: _ROWS_AT_ONCE * blocks] @ later.T, dtype=np.float64)
            by_column = cells.reshape(-1, blocks, len(later)).sum(1).reshape(-1, blocks)
            squares[rows, first:] = (by_column @ np.ones(blocks)).reshape(-1, count - first)
            squares[first:, rows] = squares[rows, first:].T
        squares -= self._n
        return squares

    @cached_property
    def _largest_block(self) -> int:
        return max(int(np.bincount(codes).max()) for codes in self._codes)

    def _expected_information(self, i: NDArray[Any], j: NDArray[Any]) -> Enclosed:
        sizes = [Histogram.of(np.bincount(codes)) for codes in self._codes]
        with working_precision(FIRST_PRECISION):
            balls = [ball(expected_mi(sizes[a], sizes[b])) for a, b in zip(i, j, strict=True)]
            top, slack = np.array(list(map(_in_fixed_point, balls)), object).T
        return Enclosed(top, _UNIT, slack)

    @cached_property
    def _entropy_limbs(self) -> dict[int, NDArray[Any]]:
        """N·H = Σ log(N/count) over the items, by the place of each limb in fixed point."""
        with working_precision(2 * _UNIT.bit_length()):
            # These balls are far narrower than a unit, so each logarithm is out by at most 2.
            balls = [(arb(self._n) / count).log() for count in range(1, self._largest_block + 1)]
            logs = np.array([0, *(_in_fixed_point(each)[0] for each in balls)], object)
        # A limb of this width can be added up over all items in an int64.
        width = 63 - self._n.bit_length()
        places = range(0, max(logs).bit_length() + 1, width)
        limbs = [((logs >> at) % (1 << width)).astype(np.int64) for at in places]
        return dict(zip(places, self._sums_over_items(*limbs), strict=True))

    def _sums_over_items(self, *terms: NDArray[Any]) -> list[NDArray[Any]]:
        """For every two clusterings, Σ term[count of the item's cell] over the items."""
        count, by_cell = len(self._codes), self._blocks**2 <= 2 * self._n
        if by_cell:
            terms = tuple(term * np.arange(len(term)) for term in terms)
        sums = [np.empty((count, count), np.int64) for _ in terms]
        for i, start, counts in self._cells() if by_cell else self._cells_of_items():
            for term, total in zip(terms, sums, strict=True):
                found = np.einsum("ij->i", term.take(counts))
                total[i, start : start + len(found)] = total[start : start + len(found), i] = found
        return sums

    def _cells(self) -> Iterator[tuple[int, int, NDArray[Any]]]:
        """(i, j, the cells of clustering i against j, j + 1, …), until all pairs have come.

        Where blocks are few, one pass over the items counts against the meet of several
        clusterings, and a product with indicators takes that table apart.
        """
        (count, n), blocks = self._codes.shape, self._blocks
        group = max(g for g in range(1, 5) if g == 1 or g * blocks ** (g + 2) <= _PRODUCTS * n)
        width, places = blocks**group, blocks ** np.arange(group)
        meets = np.zeros((-(-count // group), n), np.intp)
        for j, codes in enumerate(self._codes):
            meets[j // group] += codes * places[j % group]
        digits = np.arange(width)[:, None] // places % blocks
        indicators = (digits.T[:, :, None] == np.arange(blocks)).astype(float)
        step = max(1, _CELLS_AT_ONCE // max(blocks * width, n))
        meets += (np.arange(len(meets)) % step * blocks * width)[:, None]
        for i, codes in enumerate(self._codes):
            as_rows, own = codes * width, i // group
            for first in range(own - own % step, len(meets), step):
                start, end = max(own, first), min(first + step, len(meets))
                tables = np.zeros((end - first) * blocks * width, np.intp)
                np.add.at(tables, (meets[start:end] + as_rows).ravel(), 1)
                tables = tables.reshape(-1, 1, blocks, width)[start - first :]
                if group > 1:
                    tables = (tables.astype(float) @ indicators).astype(np.intp)
                yield i, start * group, tables.reshape(-1, blocks**2)[: count - start * group]

    def _cells_of_items(self) -> Iterator[tuple[int, int, NDArray[Any]]]:
        """As `_cells`, with the count of each item's cell, for tables that are mostly empty."""
        count, cells = len(self._codes), self._blocks**2
        step = max(1, _SPARSE_CELLS_AT_ONCE // cells)
        tables = np.zeros(min(step, count) * cells, np.intp)
        as_columns = self._codes + (np.arange(count) % step * cells)[:, None]
        for i, as_rows in enumerate(self._codes * self._blocks):
            for first in range(i - i % step, count, step):
                keys = as_columns[max(i, first) : first + step] + as_rows
                np.add.at(tables, keys.ravel(), 1)
                yield i, max(i, first), tables[keys]
                tables[keys] = 0


def _in_fixed_point(enclosure: arb) -> tuple[int, int]:
    """A whole number of units, and within how many of it the ball lies."""
    scaled = enclosure * _UNIT
    return int(scaled.mid().floor().fmpz()), int(scaled.rad().ceil().fmpz()) + 1


def _divided(top: Any, bottom: Any) -> NDArray[np.float64]:
    is_narrow = not (_is_wide(top) or _is_wide(bottom))
    if is_narrow and max(_largest(top), _largest(bottom)) <= _EXACT_IN_A_DOUBLE:
        return np.asarray(top / bottom, float)
    return np.asarray(_widened(top) / _widened(bottom), float)
