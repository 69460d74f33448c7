"""The contingency table of two partitions, held sparsely."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from exact.errors import TooLargeError
from exact.labels.containers import Sizes
from exact.labels.encoding import Encoded, align, check_same_positions, integer_labels
from exact.labels.item_weights import ItemWeights
from exact.labels.numbering import number_array
from exact.labels.pairing import pair_clusterings
from exact.table.components import components, row_components
from exact.table.counting import Counted, Dense, Span, count_cells, count_integers, kinds_of_cells
from exact.table.counts import Count, choose, ratio, sum_of_ratios
from exact.table.histogram import Histogram, Unsorted
from exact.table.partition import Partition
from exact.table.sparse import (
    Sparse,
    as_count,
    cells_of_matrix,
    count_source,
    plain,
    sparse_of_cells,
    sparse_of_items,
    totals,
    without_totals,
)

__all__ = ["Table"]

MAX_DENSE_CELLS = 10**7
MAX_CELLS_TO_LAY_OUT = 10**6
MAX_ITEMS_TO_LIST = 10**7
_SHARED_UP_TO_N = 16
_ARRAYS_FROM = 300
# Up to this N, a sum of squares of counts fits in 63 bits.
_SQUARES_FIT_UP_TO_N = 3 * 10**9


class Pairs(NamedTuple):
    """How many pairs of items share a block. They are Fractions, so `/` on them is exact."""

    in_a: Fraction
    in_b: Fraction
    in_both: Fraction
    total: Fraction


class Table:
    """How many items each block of `a` (a row) shares with each block of `b` (a column).

    The `counts` are whole numbers of any size, or sympy expressions, in a list of rows, an array or
    a sparse matrix. A DataFrame, such as pandas' `crosstab`, keeps its labels and loses its totals.

    >>> table = Table([[1, 1, 0], [1, 2, 1], [0, 0, 4]])
    >>> table.n, table.row_sums, table.pairs.in_both
    (10, (2, 4, 4), Fraction(7, 1))
    """

    sparse: Sparse
    is_symbolic: bool = False
    _names: tuple[Any, Any] | None = None
    _counted: bool = False
    """Whether `sparse` holds arrays, as it does once labels have been counted."""

    def __new__(cls, counts: Any) -> "Table":
        if not (hasattr(counts, "iloc") and counts.ndim == 2):
            return cls.from_cells(cells_of_matrix(counts))
        counts = without_totals(counts)
        table = cls.from_cells(cells_of_matrix(counts))
        names = counts.index.tolist(), counts.columns.tolist()
        return _restore(table.sparse, table.is_symbolic, names)

    @staticmethod
    def from_cells(cells: Mapping[tuple[int, int], Count]) -> "Table":
        """The table with `cells`, a mapping from (row, column), from 0, to count; 0 elsewhere.

        >>> Table.from_cells({(0, 0): 2, (1, 1): 10**30}).n
        1000000000000000000000000000002
        """
        sparse = sparse_of_cells(cells)
        return _restore(sparse, any(type(count) is not int for count in sparse.counts), None)

    @staticmethod
    def from_labels(
        a: Any, b: Any, *, noise: Any = None, ignore: Any = None, sample_weight: Any = None
    ) -> "Table":
        """Cross-tabulate two clusterings. Labels go in ascending order where they have one.

        Args:
            a, b: Two clusterings of the same items. `a` gives the rows.
            noise: A label, or several, whose items are each a block of their own.
            ignore: A label, or several, of `a` whose items are left out.
            sample_weight: How many times each item counts, in whole numbers.

        >>> Table.from_labels(["x", "x", "y"], [2, 1, 1])
        Table([[1, 1], [1, 0]])
        >>> Table.from_labels([0, 1, 1, 2], [7, 7, 8, 8], ignore=0, sample_weight=[1, 2, 3, 4])
        Table([[2, 3], [0, 4]])
        """
        if noise is None and ignore is None and sample_weight is None:
            if isinstance(a, Partition) and isinstance(b, Partition):
                if a.n <= _SHARED_UP_TO_N:
                    return _shared_table(*sorted(a.label_pairs(b)))
                if isinstance(table := a._table_without_items(b), Table):
                    return table
            elif (x := integer_labels(a)) is not None and (y := integer_labels(b)) is not None:
                if not (x is a and y is b and len(x) == len(y)):
                    check_same_positions(a, b)
                if (counted := count_integers(x, y)) is not None:
                    return _of_counted(counted, len(x))
        pair = pair_clusterings(a, b, noise, ignore, sample_weight)
        if pair.weights is not None and pair.weights.is_scaled:
            raise ValueError(
                "a Table counts whole items; give other weights to a measure of shares directly"
            )
        return cross_tabulate(*pair)

    @staticmethod
    def direct_sum(parts: Iterable[tuple["Table", Count]]) -> "Table":
        """The block-diagonal table of `parts`, each a (table, copies). `copies` may be a symbol.

        >>> Table.direct_sum([(Table([[2]]), 2), (Table([[1, 1]]), 1)]).counts
        ((2, 0, 0, 0), (0, 2, 0, 0), (0, 0, 1, 1))
        """
        return DirectSum.of(parts)

    @classmethod
    def _holding(cls, **state: Any) -> "Table":
        table = object.__new__(cls)
        table.__dict__.update(state)
        return table

    @cached_property
    def rows(self) -> Histogram:
        """The block sizes of `a`."""
        return Histogram.of(self.sparse.row_sums)

    @cached_property
    def columns(self) -> Histogram:
        """The block sizes of `b`."""
        return Histogram.of(self.sparse.column_sums)

    @cached_property
    def cells(self) -> Histogram:
        """The non-zero counts, which are the block sizes of the meet."""
        return Histogram.of(self.sparse.counts)

    @cached_property
    def join(self) -> Histogram:
        """The block sizes of the join. A symbolic count is taken to be non-zero."""
        if self._counted and len(self.sparse.counts) >= _ARRAYS_FROM:
            # Linking each row to one row of each of its columns leaves a graph on the rows alone.
            (rows, columns, _), (height, width) = self.arrays, self._dimensions
            some_row = np.empty(width, np.intp)
            some_row[columns] = rows
            component_of = components(height, rows, some_row[columns])
            return Histogram.of(totals(component_of, np.asarray(self.sparse.row_sums)))
        component = row_components(((i, j) for i, j, _ in self.entries()), len(self.row_sums))
        sizes = [0] * len(component)
        for root, size in zip(component, self.row_sums, strict=True):
            sizes[root] += size
        return Histogram.of(sizes)

    @cached_property
    def cell_kinds(self) -> Mapping[tuple[Count, Count, Count], Count]:
        """How many non-zero cells there are of each (count, row sum, column sum)."""
        if self._counted and len(self.sparse.counts) >= _ARRAYS_FROM:
            return kinds_of_cells(self.sparse)
        a, b = self.row_sums, self.column_sums
        return Counter((count, a[i], b[j]) for i, j, count in self.entries())

    def sum_of_ratios(self, term: Callable[[Count, Count, Count], tuple[Count, Count]]) -> Fraction:
        """The sum over the non-zero cells of a fraction.

        `term` takes a cell's count, row sum and column sum, and gives (numerator, denominator).

        >>> Table([[2, 1], [0, 1]]).sum_of_ratios(lambda count, row, column: (count, column))
        Fraction(2, 1)
        """
        terms = ((cells, *term(*kind)) for kind, cells in self.cell_kinds.items())
        return sum_of_ratios((cells * top, bottom) for cells, top, bottom in terms)

    @cached_property
    def n(self) -> Count:
        """The number of items."""
        return int(np.add.reduce(self.sparse.row_sums)) if self._counted else self.rows.n

    @cached_property
    def pairs(self) -> Pairs:
        """The four numbers of which every pair-counting index is a function."""
        if self._counted and (n := self.n) <= _SQUARES_FIT_UP_TO_N:
            cells, a, b = map(np.asarray, self.sparse[2:])
            squares = int(a.dot(a)), int(b.dot(b)), int(cells.dot(cells)), n * n
            return Pairs(*[ratio((square - n) // 2) for square in squares])
        counts = self.rows.pairs, self.columns.pairs, self.cells.pairs, choose(self.n, 2)
        return Pairs(*map(ratio, counts))

    @property
    def is_diagonal(self) -> bool:
        """Whether the two partitions are equal, whatever their labels."""
        return bool(self.rows.blocks == self.cells.blocks == self.columns.blocks)

    @cached_property
    def row_sums(self) -> tuple[Count, ...]:
        """The sum of each row."""
        return Sizes(plain(self.sparse.row_sums))

    @cached_property
    def column_sums(self) -> tuple[Count, ...]:
        """The sum of each column."""
        return Sizes(plain(self.sparse.column_sums))

    @cached_property
    def row_labels(self) -> Sequence[Hashable]:
        """The label of each row, or its number if the table was not made from labels."""
        return _frozen(self._names[0]) if self._names else range(len(self.sparse.row_sums))

    @cached_property
    def column_labels(self) -> Sequence[Hashable]:
        """The label of each column, or its number if the table was not made from labels."""
        return _frozen(self._names[1]) if self._names else range(len(self.sparse.column_sums))

    def transpose(self) -> "Table":
        """The table of `b` against `a`.

        >>> Table([[1, 2], [0, 3]]).transpose()
        Table([[1, 0], [2, 3]])
        """
        order = np.argsort(self.arrays[1], kind="stable")
        rows, columns, counts = (
            array[order] if self._counted else tuple(array[order].tolist()) for array in self.arrays
        )
        sparse = Sparse(columns, rows, counts, self.sparse.column_sums, self.sparse.row_sums)
        return _restore(sparse, self.is_symbolic, self._names and self._names[::-1])

    @cached_property
    def arrays(self) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[Any]]:
        """The rows, columns and counts of the non-zero cells, as read-only arrays.

        The counts are int64 if their sum fits in that, and otherwise Python objects.

        >>> [array.tolist() for array in Table([[2, 0], [1, 3]]).arrays]
        [[0, 1, 1], [0, 0, 1], [2, 1, 3]]
        """
        fits = not self.is_symbolic and self.n < 2**63
        rows, columns, counts = self.sparse[:3]
        arrays = (
            np.asarray(rows, np.intp),
            np.asarray(columns, np.intp),
            np.asarray(counts, np.int64 if fits else object),
        )
        for array in arrays:
            array.flags.writeable = False
        return arrays

    def entries(self) -> Iterator[tuple[int, int, Count]]:
        """(row, column, count) for each non-zero cell, in row-major order."""
        return zip(*map(plain, self.sparse[:3]), strict=True)

    @cached_property
    def counts(self) -> tuple[tuple[Count, ...], ...]:
        """Every row in full, zeros included."""
        height, width = self._dimensions
        if height * width > MAX_DENSE_CELLS:
            raise TooLargeError(f"{height:,} × {width:,} cells are too many to list; use entries()")
        rows = [[0] * width for _ in range(height)]
        for i, j, count in self.entries():
            rows[i][j] = count
        return tuple(map(tuple, rows))

    def _require_counts(self, what: str) -> "Table":
        """This table, for a use that has no meaning on symbols."""
        if self.is_symbolic:
            raise TypeError(f"{what} needs a table of counts, and cannot take symbols")
        return self

    def partitions(self) -> tuple[Partition, Partition]:
        """A pair of partitions that has this table, up to the order of rows and columns.

        >>> print(*Table([[2, 1], [0, 1]]).partitions())
        123|4 12|34
        """
        self._require_counts("a pair of partitions")
        if self.n > MAX_ITEMS_TO_LIST:
            raise TooLargeError(f"a table expands to at most {MAX_ITEMS_TO_LIST:,} items")
        items = [(i, j) for i, j, count in self.entries() for _ in range(count)]
        a, b = zip(*items, strict=True)
        return Partition.from_keys(a), Partition.from_keys(b)

    @property
    def _dimensions(self) -> tuple[int, int]:
        return len(self.sparse.row_sums), len(self.sparse.column_sums)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table):
            return NotImplemented
        return self is other or (hash(self) == hash(other) and self._key == other._key)

    @cached_property
    def _key(self) -> Hashable:
        return self._dimensions, tuple(self.entries())

    def __hash__(self) -> int:
        return hash(self._key)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a Table is immutable")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.sparse, self.is_symbolic, self._names)

    def __repr__(self) -> str:
        height, width = self._dimensions
        if height * width <= max(400, 4 * len(self.sparse.counts)):
            rows = (f"[{', '.join(map(count_source, row))}]" for row in self.counts)
            return f"Table([{', '.join(rows)}])"
        cells = {(i, j): count for i, j, count in self.entries()}
        cells.setdefault((height - 1, width - 1), 0)
        listed = ", ".join(f"{cell}: {count_source(count)}" for cell, count in cells.items())
        return f"Table.from_cells({{{listed}}})"


class _DenseTable(Table):
    """A table as it was counted. Most measures read only its histograms, and never list cells."""

    _dense: Dense
    _counted = True

    @cached_property
    def _cells(self) -> Counted:
        return self._dense.cells()

    @cached_property
    def sparse(self) -> Sparse:  # type: ignore[override]
        return self._cells[0]

    @cached_property
    def _names(self) -> tuple[Any, Any]:  # type: ignore[override]
        return self._cells[1]


class DirectSum(Table):
    """Copies of tables along a diagonal. Its histograms never lay the copies out."""

    parts: tuple[tuple[Table, Count], ...]

    @staticmethod
    def of(parts: Iterable[tuple[Table, Count]]) -> Table:
        """The sum of these (table, copies) pairs."""
        checked = [
            (table if isinstance(table, Table) else Table(table), as_count(copies))
            for table, copies in parts
        ]
        kept = tuple((table, copies) for table, copies in checked if copies != 0)
        if not kept:
            raise ValueError("the table has no items")
        symbolic = any(table.is_symbolic or type(copies) is not int for table, copies in kept)
        return DirectSum._holding(parts=kept, is_symbolic=symbolic)

    def _merged(self, name: str) -> Histogram:
        return Histogram.merge(
            (size, blocks * copies)
            for table, copies in self.parts
            for size, blocks in getattr(table, name).bins
        )

    @cached_property
    def rows(self) -> Histogram:
        return self._merged("rows")

    @cached_property
    def columns(self) -> Histogram:
        return self._merged("columns")

    @cached_property
    def cells(self) -> Histogram:
        return self._merged("cells")

    @cached_property
    def join(self) -> Histogram:
        return self._merged("join")

    @cached_property
    def cell_kinds(self) -> Mapping[tuple[Count, Count, Count], Count]:
        kinds: Counter[tuple[Count, Count, Count]] = Counter()
        for table, copies in self.parts:
            for kind, cells in table.cell_kinds.items():
                kinds[kind] += cells * copies
        return kinds

    @cached_property
    def sparse(self) -> Sparse:  # type: ignore[override]
        if type(self.cells.blocks) is not int:
            raise TypeError("a table with a symbolic number of copies has no list of cells")
        if not self._can_be_laid_out:
            raise TooLargeError(f"a direct sum lists at most {MAX_CELLS_TO_LAY_OUT:,} cells")
        entries: list[tuple[int, int, Count]] = []
        row_sums: list[Count] = []
        column_sums: list[Count] = []
        for table, copies in self.parts:
            for _ in range(copies):
                top, left = len(row_sums), len(column_sums)
                entries += [(top + i, left + j, count) for i, j, count in table.entries()]
                row_sums += table.row_sums
                column_sums += table.column_sums
        rows, columns, counts = zip(*entries, strict=True)
        return Sparse(rows, columns, counts, row_sums, column_sums)

    def transpose(self) -> Table:
        return DirectSum.of((table.transpose(), copies) for table, copies in self.parts)

    @property
    def _can_be_laid_out(self) -> bool:
        return type(self.cells.blocks) is int and self.cells.blocks <= MAX_CELLS_TO_LAY_OUT

    @cached_property
    def _key(self) -> Hashable:
        return super()._key if self._can_be_laid_out else self.parts

    def __reduce__(self) -> tuple[Any, ...]:
        return DirectSum.of, (self.parts,)

    def __repr__(self) -> str:
        parts = (f"({table!r}, {count_source(copies)})" for table, copies in self.parts)
        return f"Table.direct_sum([{', '.join(parts)}])"


def sum_of_squares_over(table: Table, divisor: Callable[[Any, Any], Any]) -> Fraction:
    """Σ count²/divisor(row sum, column sum) over the cells.

    The `divisor` takes numbers or arrays, and is at most their product.

    >>> sum_of_squares_over(Table([[2, 1], [0, 1]]), lambda row, column: column)
    Fraction(3, 1)
    """
    if not table._counted or table.n > _SQUARES_FIT_UP_TO_N:
        return table.sum_of_ratios(lambda count, row, column: (count**2, divisor(row, column)))
    rows, columns, counts, a, b = map(np.asarray, table.sparse)
    kind_of_cell, divisors = number_array(divisor(a[rows], b[columns]))
    return sum_of_ratios(zip(totals(kind_of_cell, counts**2).tolist(), divisors, strict=True))


def cross_tabulate(a: Encoded, b: Encoded, weights: ItemWeights | None = None) -> Table:
    """The table of two numbered clusterings, with their weights as they have been scaled."""
    rows, columns = Span(a.codes, 0, len(a.labels)), Span(align(a, b), 0, len(b.labels))
    counted = count_cells(rows, columns, None if weights is None else weights.counts)
    if isinstance(counted, Dense):
        return _of_counted(counted, len(a.codes), (a.labels, b.labels))
    return _restore(counted[0], False, (a.labels, b.labels))


def weighted_table(rows: NDArray[Any], columns: NDArray[Any], weights: NDArray[Any]) -> Table:
    """The table of items whose blocks are numbered from 0, and whose weights are whole.

    Nothing is checked, since an interval makes hundreds of these from one sample.

    >>> weighted_table(np.array([0, 0, 1]), np.array([0, 1, 2]), np.array([2, 3, 0]))
    Table([[2, 3]])
    """
    kept = (weights != 0).nonzero()[0]
    a, b = (Span(side[kept], 0, int(side.max()) + 1) for side in (rows, columns))
    return _of_counted(count_cells(a, b, weights[kept]), int(weights.sum()))


def _of_counted(counted: Counted | Dense, n: int, names: Any = None) -> Table:
    if not isinstance(counted, Dense) or not _SHARED_UP_TO_N < n <= _SQUARES_FIT_UP_TO_N:
        sparse, integers = counted.cells() if isinstance(counted, Dense) else counted
        return _restore(sparse, False, names or integers, n=n)
    table = object.__new__(_DenseTable)
    rows, columns = counted.margins()
    state = table.__dict__
    state["rows"], state["columns"] = Unsorted(rows, n), Unsorted(columns, n)
    state["cells"], state["n"], state["_dense"] = Unsorted(counted.counts, n), n, counted
    if names:
        state["_names"] = names
    return table


@lru_cache(maxsize=1 << 14)
def _shared_table(*cell_of_each_item: tuple[int, int]) -> Table:
    """Searches meet the same small tables again and again, and so reuse all that those cache."""
    return Table._holding(sparse=sparse_of_items(cell_of_each_item), n=len(cell_of_each_item))


def _restore(sparse: Sparse, symbolic: bool, names: Any, **known: Any) -> Table:
    known["_counted"] = isinstance(sparse.counts, np.ndarray)
    return Table._holding(sparse=sparse, is_symbolic=symbolic, _names=names, **known)


def _frozen(labels: Any) -> Sequence[Hashable]:
    return labels if isinstance(labels, range) else tuple(plain(labels))
