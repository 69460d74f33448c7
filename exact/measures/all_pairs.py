"""A measure on every pair of several clusterings."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from inspect import signature
from itertools import combinations_with_replacement
from math import nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.errors import UndefinedError
from exact.labels.encoding import Encoded, align, is_clustering_object
from exact.labels.item_weights import weights_for
from exact.labels.pairing import paired
from exact.labels.selection import check_named, encode_for, with_noise
from exact.markup import GAP, cell_text, short_label, shown_positions
from exact.measures.batches import Batch
from exact.measures.registry import MEASURES, Measure
from exact.names import look_up
from exact.numbers import Real
from exact.numbers.fraction import Ratio
from exact.overlapping import COVER_MEASURES
from exact.table.contingency import Table, cross_tabulate
from exact.watching.watch import call_exactly

__all__ = ["Pairwise", "pairwise"]


class Pairwise(Sequence[Any]):
    """A square of exact values: `result[i][j]` and `result[i, j]` are `measure(clustering i, j)`.

    Named clusterings go by name too. A key that is one of the names is read as that name.

    Attributes:
        names: The names of the clusterings, in order.
        values: The values, row by row.

    >>> result = pairwise({"x": [0, 0, 1], "y": [0, 1, 1]}, "rand")
    >>> result["x", "y"] == result["x"]["y"] == result[0][1] == Fraction(1, 3)
    True
    >>> result
              x         y
    x         1  0.333333
    y  0.333333         1
    """

    def __init__(self, names: tuple[Hashable, ...], values: Sequence[Sequence[Any]]) -> None:
        self.names = names
        self._rows = values

    @cached_property
    def values(self) -> tuple[tuple[Any, ...], ...]:
        """Every row of exact values."""
        return tuple(tuple(self._row(i)) for i in range(len(self)))

    def _row(self, i: int) -> Sequence[Any]:
        return self._rows[i]

    def _value(self, i: int, j: int) -> Any:
        return self._rows[i][j]

    def _position(self, key: Any) -> int:
        if key in self.names:
            return self.names.index(key)
        if not isinstance(key, int | np.integer):
            raise KeyError(key)
        return range(len(self))[key]

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return self.values[key]
        if isinstance(key, tuple) and len(key) == 2 and key not in self.names:
            if any(isinstance(part, slice) for part in key):
                return self[key[0]][key[1]]
            return self._value(*map(self._position, key))
        return _Row(self._row(self._position(key)), self.names)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return (_Row(row, self.names) for row in self.values)

    def __len__(self) -> int:
        return len(self.names)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pairwise):
            return NotImplemented
        return (self.names, self.values) == (other.names, other.values)

    def __hash__(self) -> int:
        return hash((self.names, self.values))

    def __reduce__(self) -> tuple[Any, ...]:
        return Pairwise, (self.names, self.values)

    def to_numpy(self) -> NDArray[np.float64]:
        """The correctly rounded doubles, with NaN for None."""
        return np.array([[_double(value) for value in row] for row in self.values])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        """numpy and matplotlib get the doubles, unless they ask for objects."""
        return np.array(self.values if np.dtype(dtype).kind == "O" else self.to_numpy(), dtype)

    def to_pandas(self) -> Any:
        """The doubles as a DataFrame, with the names as its index and its columns.

        >>> float(pairwise({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1]}, "ari").to_pandas().loc["x", "y"])
        -0.5
        """
        import pandas

        return pandas.DataFrame(self.to_numpy(), list(self.names), list(self.names))

    def decimal_text(self, i: int, j: int) -> str:
        """The value in row `i` and column `j` to six digits, or whole if it is an int."""
        value = self._value(i, j)
        return f"{value:.6g}" if isinstance(value, Fraction | Real | float) else cell_text(value)

    def __repr__(self) -> str:
        shown = shown_positions(len(self))
        names = [GAP if i is None else short_label(self.names[i], 16) for i in shown]
        lines = [["", *names]] + [
            [name, *(GAP if i is None or j is None else self.decimal_text(i, j) for j in shown)]
            for name, i in zip(names, shown, strict=True)
        ]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)


class _Batched(Pairwise):
    """The doubles come from a batch, and each exact value is made when it is asked for."""

    def __init__(
        self, names: tuple[Hashable, ...], batch: Batch, plain: Callable[..., Any], mirrored: bool
    ) -> None:
        self.names, self._batch, self._plain, self._mirrored = names, batch, plain, mirrored
        self._doubles, doubtful = batch.doubles(is_symmetric=mirrored)
        # These come first, so that an undefined value raises now.
        self._known = {pair: plain(*pair) for pair in doubtful}
        self._made: dict[int, list[Any]] = {}

    def _value(self, i: int, j: int) -> Any:
        if self._mirrored and j < i:
            i, j = j, i
        if (i, j) not in self._known:
            self._known[i, j] = self._plain(i, j)
        return self._known[i, j]

    def _row(self, i: int) -> Sequence[Any]:
        if i not in self._made:
            row = self._batch.fractions(i) or [None] * len(self)
            sure = next((j for j, value in enumerate(row) if value is not None), 0)
            # Each of partlab's measures has one type.
            kind = type(self._value(i, sure))
            self._made[i] = [
                self._value(i, j) if value is None else value if kind is Ratio else kind(value)
                for j, value in enumerate(row)
            ]
        return self._made[i]

    def to_numpy(self) -> NDArray[np.float64]:
        doubles = self._doubles.copy()
        for i, j in np.argwhere(np.isnan(doubles)).tolist():
            doubles[i, j] = _double(self._value(i, j))
        return doubles


def _double(value: Any) -> float:
    return nan if value is None else float(value)


class _Row(tuple[Any, ...]):
    """A row of values that also goes by the names of the clusterings."""

    _names: tuple[Hashable, ...]

    def __new__(cls, values: Sequence[Any], names: tuple[Hashable, ...] = ()) -> "_Row":
        row = super().__new__(cls, values)
        row._names = names
        return row

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(self._names.index(key) if key in self._names else key)


def pairwise(
    clusterings: Any,
    measure: Callable[..., Any] | str,
    *,
    noise: Any = None,
    **options: Any,
) -> Pairwise:
    """A measure on all ordered pairs, with each clustering encoded once.

    `clusterings` is a sequence of them, a mapping from names to them, or a DataFrame with a column
    for each. `measure` is a measure of partitions or of covers, its name, or any function of a
    `Table`. `noise`, `ignore` and `sample_weight` are as in a single call, and other `options` go
    to the measure.

    With 12 or more clusterings of up to 1,024 blocks, AMI and the built-in measures of pair counts
    and entropies are computed for all pairs at once, and each exact value is made on request. The
    longest inputs, such as 8 million labels in all, go pair by pair.

    >>> result = pairwise([[0, 0, 1, 1], [0, 1, 0, 1], "a a b b".split()], "adjusted_rand")
    >>> print(*result[0])
    1 -1/2 1
    """
    formula = measure_or_cover_measure(measure)
    named = named_clusterings(clusterings)
    names = tuple(name for name, _ in named)
    if formula in COVER_MEASURES.values():
        if noise is not None:
            raise TypeError("noise= is for partitions; in a cover, such items are in no cluster")
        return _of_covers(named, partial(formula, **options))
    traits = formula if isinstance(formula, Measure) else Measure(lambda table: None)
    ignore, given_weights = traits.take_item_keywords(options)
    is_plain = ignore is None and given_weights is None
    encoded = lined_up(named, noise, ignore)
    check_named(encoded, noise)
    if is_plain:
        encoded = [with_noise(each, noise) for each in encoded]
    weights = None if given_weights is None else weights_for(encoded, given_weights)
    if weights is not None and weights.is_scaled:
        traits.check_takes_shares((), options)
    call = formula if formula is traits else partial(call_exactly, "the measure", formula)
    mirrored = traits.symmetric and ignore is None

    def table(i: int, j: int) -> Table:
        a, b = encoded[i], encoded[j]
        if is_plain:
            return cross_tabulate(a, b)
        return cross_tabulate(*paired(a, b, noise, ignore, weights))

    def value(i: int, j: int, counted: Table | None = None) -> Any:
        try:
            return call(counted or table(i, j), **options)
        except UndefinedError as error:
            raise UndefinedError(f"on {names[i]!r} and {names[j]!r}, {error}") from None

    if is_plain and (batch := Batch.of(formula, encoded, options)):
        return _Batched(names, batch, value, mirrored)
    values: list[list[Any]] = [[None] * len(names) for _ in names]
    for i in range(len(names)):
        for j in range(i, len(names)):
            counted = table(i, j)
            values[i][j] = values[j][i] = value(i, j, counted)
            if i != j and not mirrored:
                values[j][i] = value(j, i, counted.transpose() if ignore is None else None)
    return Pairwise(names, tuple(map(tuple, values)))


def measure_or_cover_measure(measure: Callable[..., Any] | str) -> Callable[..., Any]:
    """The measure of partitions or of covers with this name; a function is returned as it is."""
    if isinstance(measure, str):
        return look_up("measure", measure, COVER_MEASURES | MEASURES)
    return measure


def none_if_undefined(measure: Callable[..., Any]) -> dict[str, Any]:
    """The option that gives None in place of an UndefinedError, if the measure has it."""
    return {"undefined": None} if "undefined" in signature(measure).parameters else {}


def _of_covers(named: Sequence[tuple[Hashable, Any]], measure: Callable[..., Any]) -> Pairwise:
    covers = [list(each) if isinstance(each, Iterator) else each for _, each in named]
    values: list[list[Any]] = [[None] * len(named) for _ in named]
    for i, j in combinations_with_replacement(range(len(named)), 2):
        try:
            values[i][j] = values[j][i] = measure(covers[i], covers[j])
        except (TypeError, ValueError, UndefinedError) as error:
            raise type(error)(f"on {named[i][0]!r} and {named[j][0]!r}, {error}") from None
    return Pairwise(tuple(name for name, _ in named), tuple(map(tuple, values)))


class Named(list[tuple[Hashable, Any]]):
    """Pairs of a name and a clustering. Unlike in a mapping, a name may recur."""

    def items(self) -> "Named":
        """The pairs."""
        return self


def named_clusterings(clusterings: Any) -> Named:
    """(name, clustering) for each in a mapping, a DataFrame or a sequence."""
    if hasattr(clusterings, "as_clustering"):
        raise TypeError("choose a dendrogram's levels with {k: x.as_clustering(k) for k in (2, 4)}")
    if is_clustering_object(clusterings):
        raise TypeError("this is one clustering; pass a list of them, or a mapping from names")
    if hasattr(clusterings, "items"):
        return Named(clusterings.items())
    if hasattr(clusterings, "columns"):  # polars or Arrow
        names = getattr(clusterings, "column_names", clusterings.columns)
        return Named((name, clusterings[name]) for name in names)
    return Named(enumerate(clusterings))


def lined_up(named: Sequence[tuple[Hashable, Any]], *keywords: Any) -> list[Encoded]:
    """The clusterings with their items in one order. The `keywords` may allow missing labels."""
    if not named:
        raise ValueError("there are no clusterings to compare")
    in_order: list[Encoded] = []
    reference = None
    for name, clustering in named:
        try:
            encoded = encode_for(clustering, *keywords)
            codes = align(reference or encoded, encoded)
        except (TypeError, ValueError) as error:
            raise type(error)(f"clustering {name!r}: {error}") from None
        if reference is None or (reference.index is None and encoded.index is not None):
            reference = encoded
        # Narrow codes keep all the clusterings in the cache.
        codes = codes.astype(np.min_scalar_type(len(encoded.labels)))
        # One index, and one list of items, spare each pair the comparison of its own.
        shared = reference.items, reference.index, encoded.shape
        in_order.append(Encoded(codes, encoded.labels, *shared, encoded.has_labels))
    return in_order
