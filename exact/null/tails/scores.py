"""Scores: sums over the cells of a table, each term a function of the count and its two margins.

A score is given twice. Machine integers with a bound on their error order nearly all tables, and
exact values decide the rest.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import zip_longest
from math import comb, factorial, floor, lcm, prod
from typing import Any, ClassVar, TypeAlias

import numpy as np
from flint import arb, fmpz
from numpy.typing import NDArray

from exact.null.hypergeometric import long_factorial
from exact.null.limits import table_budget
from exact.numbers import Exact, Real, log, sum_of_logs, working_precision
from exact.numbers.precision import ball_sign
from exact.table.histogram import Histogram

Integers: TypeAlias = NDArray[np.int64]
Kind: TypeAlias = tuple[int, int]
"""The sums of a cell's row and of its column."""
PlacedCount: TypeAlias = tuple[int, int, int]
"""A count, and the sums of its row and of its column."""

SCORE_BITS = 57
"""The terms of any table add up to less than 2 to this power in size, once they are rounded."""

_STEPS_PER_TERM = 100
_STEPS_TO_ADD = {int: 0.2, Real: 10}
_SHORT_PRODUCT = 200
_FINE_BITS = 56


def kinds_of(rows: Histogram, columns: Histogram) -> Iterator[tuple[Kind, int]]:
    """Each kind of cell, with the number of cells of that kind."""
    return (((a, b), down * across) for a, down in rows.bins for b, across in columns.bins)


class Score(ABC):
    """Σ term(count, row, column) over the cells. An empty cell adds nothing."""

    is_convex: ClassVar[bool] = True
    """Whether each term is known to be strictly convex in the count."""
    combine: ClassVar[np.ufunc] = np.add
    """From the `exact` values of two sets of cells, that of both."""

    @property
    def steps_to_combine(self) -> float:
        """What it costs to `combine` two short values, once `rounded` has been called."""
        return _STEPS_TO_ADD[int]

    @property
    def reads_margins(self) -> bool:
        """Whether a term depends on more than the count."""
        return False

    @abstractmethod
    def exact(self, count: int, row: int, column: int) -> Any:
        """A term, or an increasing function of it that is quicker to `combine`."""

    @abstractmethod
    def rounded(self, kinds: Sequence[Kind], n: int, cells: int) -> tuple[list[Integers], int]:
        """For each kind, one positive multiple of the terms of the counts 0 to min(kind).

        With them comes a bound on the error of their sum over a table of this size.
        """

    def compare(self, these: Sequence[PlacedCount], those: Sequence[PlacedCount]) -> int:
        """The sign of the score of these cells less that of those."""
        left, right = (sum(self.exact(*cell) for cell in cells) for cells in (these, those))
        return int(left > right) - int(left < right)


class PlainScore(Score):
    """A score whose own value a formula can use."""

    def term(self, count: int, row: int, column: int) -> Exact:
        """What one cell adds."""
        value: Exact = self.exact(count, row, column)
        return value

    @abstractmethod
    def span(self, rows: Histogram, columns: Histogram) -> tuple[Exact, Exact]:
        """Two numbers between which the score of every table with these margins lies."""


@dataclass(frozen=True)
class Squares(PlainScore):
    """Σ weight·count², with a positive whole weight for each kind of cell, or else 1 for all."""

    weights: tuple[tuple[Kind, int], ...] = ()

    @property
    def reads_margins(self) -> bool:
        return bool(self.weights)

    @cached_property
    def _weight(self) -> dict[Kind, int]:
        return dict(self.weights)

    def exact(self, count: int, row: int, column: int) -> int:
        return self._weight.get((row, column), 1) * count * count

    def rounded(self, kinds: Sequence[Kind], n: int, cells: int) -> tuple[list[Integers], int]:
        largest = cells * max(self.exact(min(kind), *kind) for kind in kinds)
        shift = max(largest.bit_length() - SCORE_BITS, 0)
        counts = [np.arange(min(kind) + 1, dtype=object if shift else np.int64) for kind in kinds]
        terms = [x * x * self.exact(1, *k) >> shift for x, k in zip(counts, kinds, strict=True)]
        return [each.astype(np.int64) for each in terms], cells if shift else 0

    def span(self, rows: Histogram, columns: Histogram) -> tuple[Exact, Exact]:
        n = rows.n
        if not self.weights:  # The score is N + 2T.
            a, b = rows.pairs, columns.pairs
            return n + 2 * max(a + b - comb(n, 2), 0), n + 2 * min(a, b)
        kinds = list(kinds_of(rows, columns))
        # The lower end is Cauchy and Schwarz's, and for χ² it is 0.
        inverse = sum(Fraction(copies, self.exact(1, *kind)) for kind, copies in kinds)
        most = sum(copies * self.exact(min(kind), *kind) for kind, copies in kinds)
        return Fraction(n * n) / inverse, most

    def __str__(self) -> str:
        return "weighted squares" if self.weights else "squares"


class _Logarithms(Score):
    """The logarithm of a product of whole numbers, one for each item. `exact` is the product."""

    combine = np.multiply

    @abstractmethod
    def _from_logs(self, logs: Integers) -> Integers:
        """The terms of the counts from 0 on, given their logarithms."""

    def rounded(self, kinds: Sequence[Kind], n: int, cells: int) -> tuple[list[Integers], int]:
        top = max(map(min, kinds))
        # A logarithm, and its error, are each at most one unit for each prime factor.
        error = n * top.bit_length()
        bits = SCORE_BITS - (error.bit_length() | 3)
        if top < _SHORT_PRODUCT:
            terms = self._from_logs(_additive_logs(top.bit_length(), bits)[: top + 1])
        else:  # Large counts seldom have equal products, and gain more from a second word.
            logs, extra = _additive_logs(top.bit_length(), _FINE_BITS)[: top + 1], _FINE_BITS - bits
            fine = self._from_logs(logs & (1 << extra) - 1)
            terms = self._from_logs(logs >> extra) + (fine >> extra)
            error = (error >> extra) + 1 + cells
        return [terms[: min(kind) + 1] for kind in kinds], error


@lru_cache(maxsize=32)
def _additive_logs(length_bits: int, bits: int) -> Integers:
    """log(k)·2^bits, as the sum over its prime factors, so that equal products come out equal."""
    logs = np.zeros(1 << length_bits, np.int64)
    with working_precision(128):
        for prime in range(2, len(logs)):
            if not logs[prime]:
                scaled = int((arb(prime).log() * 2**bits + 0.5).mid().floor().unique_fmpz())
                power = prime
                while power < len(logs):
                    logs[power::power] += scaled
                    power *= prime
    return logs


@dataclass(frozen=True)
class CountLogCount(_Logarithms, PlainScore):
    """Σ count·log(count), which is N·(log N − the joint entropy)."""

    def exact(self, count: int, row: int, column: int) -> Any:
        return (count if count < _SHORT_PRODUCT else fmpz(count)) ** count

    def term(self, count: int, row: int, column: int) -> Exact:
        return sum_of_logs([(count, count)])

    def _from_logs(self, logs: Integers) -> Integers:
        return logs * np.arange(len(logs))

    def compare(self, these: Sequence[PlacedCount], those: Sequence[PlacedCount]) -> int:
        gap = sum_of_logs([(x, x) for x, _, _ in these] + [(-x, x) for x, _, _ in those])
        return 1 if gap > 0 else -1 if gap else 0

    def span(self, rows: Histogram, columns: Histogram) -> tuple[Exact, Exact]:
        n, a, b = rows.n, rows.entropy, columns.entropy
        return n * (log(n) - a - b), n * (log(n) - max(a, b))

    def __str__(self) -> str:
        return "information"


@dataclass(frozen=True)
class LogFactorials(_Logarithms):
    """Σ log(count!), which falls as the table's probability rises."""

    def exact(self, count: int, row: int, column: int) -> Any:
        return factorial(count) if count < _SHORT_PRODUCT else long_factorial(count)

    def _from_logs(self, logs: Integers) -> Integers:
        return logs.cumsum()

    def compare(self, these: Sequence[PlacedCount], those: Sequence[PlacedCount]) -> int:
        # Paired in order of size, the factorials cancel the most.
        counts = (sorted((cell[0] for cell in cells), reverse=True) for cells in (these, those))
        pairs = list(zip_longest(*counts, fillvalue=0))
        if any(abs(x - y) > _SHORT_PRODUCT for x, y in pairs):
            with working_precision(96 + max(pairs[0]).bit_length()):
                gaps = (arb(x + 1).lgamma() - arb(y + 1).lgamma() for x, y in pairs)
                if sign := ball_sign(sum(gaps, arb(0))):
                    return sign
        left = prod(fmpz(y + 1).rising(x - y) for x, y in pairs if x > y)
        right = prod(fmpz(x + 1).rising(y - x) for x, y in pairs if y > x)
        return int(left > right) - int(left < right)

    def __str__(self) -> str:
        return "improbability"


@dataclass(frozen=True)
class Tabulated(PlainScore):
    """Any other score. Each term is worked out when it is first needed."""

    is_convex = False

    name: str
    """With the margins, it determines the terms."""
    formula: Callable[[int, int, int], Exact] = field(compare=False)
    by_margins: bool
    _known: dict[PlacedCount, Exact] = field(default_factory=dict, compare=False)

    @property
    def reads_margins(self) -> bool:
        return self.by_margins

    @property
    def steps_to_combine(self) -> float:
        return max(_STEPS_TO_ADD.get(type(term), 2) for term in self._known.values())

    def exact(self, count: int, row: int, column: int) -> Exact:
        cell = (count, row, column) if self.by_margins else (count, count, count)
        if cell not in self._known:
            self._known[cell] = self.formula(*cell) if count else 0
        return self._known[cell]

    def _terms(self, kinds: Sequence[Kind]) -> list[list[Exact]]:
        counts = [min(kind) for kind in kinds]
        table_budget().spend(
            _STEPS_PER_TERM * (sum if self.by_margins else max)(counts) + sum(counts)
        )
        return [[self.exact(x, *kind) for x in range(min(kind) + 1)] for kind in kinds]

    def rounded(self, kinds: Sequence[Kind], n: int, cells: int) -> tuple[list[Integers], int]:
        lists = self._terms(kinds)
        values: list[Any] = list(self._known.values())
        largest = cells * max(abs(value) for value in values)
        scale: int | Fraction = 0
        if not any(isinstance(value, Real) for value in values):
            scale = lcm(*(Fraction(value).denominator for value in values))
        error = 0 if scale and scale * largest < 2**SCORE_BITS else cells
        if error:
            scale = Fraction(2) ** (SCORE_BITS - floor(largest).bit_length())
        whole = {id(value): floor(value * scale) for value in values}
        return [np.array([whole[id(x)] for x in terms], np.int64) for terms in lists], error

    def span(self, rows: Histogram, columns: Histogram) -> tuple[Exact, Exact]:
        kinds = dict(kinds_of(rows, columns))
        low: Exact = 0
        high: Exact = 0
        for (kind, copies), terms in zip(kinds.items(), self._terms(list(kinds)), strict=True):
            possible = terms[max(sum(kind) - rows.n, 0) :]
            low, high = low + copies * min(possible), high + copies * max(possible)
        return low, high

    def __str__(self) -> str:
        return f"score {self.name[:8]}"
