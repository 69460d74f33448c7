"""The paper's shares and residuals, cell by cell, for counts or for symbols.

Nothing here comes from `exact.series`, so that the printed forms stand apart from the library's.
"""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from exact import Table
from exact.table.counts import ratio
from exact.table.enumeration import Shape
from proofs_checks import note


class CellShares(NamedTuple):
    """A cell's share p of the items, its share q = p_i·p_j under independence, the residual
    δ = p − q, and the normalised residual ε = δ/q."""

    p: Any
    q: Any
    delta: Any
    epsilon: Any


@lru_cache(maxsize=4096)
def _cell(count: Any, a: Any, b: Any, n: Any) -> CellShares:
    p, q = ratio(count, n), ratio(a * b, n**2)
    return CellShares(p, q, p - q, (p - q) / q)


def cells_of(table: Table) -> Counter[CellShares]:
    """How many cells there are of each kind, the empty ones included."""
    return Counter(
        _cell(count, a, b, table.n)
        for row, a in zip(table.counts, table.row_sums, strict=True)
        for count, b in zip(row, table.column_sums, strict=True)
    )


def total(table: Table, term: Callable[[CellShares], Any]) -> Any:
    """Σ_ij term(cell), the empty cells included."""
    return sum(
        term(_cell(count, a, b, table.n))
        for row, a in zip(table.counts, table.row_sums, strict=True)
        for count, b in zip(row, table.column_sums, strict=True)
    )


def total_if_occupied(table: Table, term: Callable[[CellShares], Any]) -> Any:
    """The same sum without the empty cells, for a term that is 0·log 0 there."""
    a, b = table.row_sums, table.column_sums
    return sum(term(_cell(count, a[i], b[j], table.n)) for i, j, count in table.entries())


def squared_shares(sizes: Shape, n: Any) -> Any:
    """Σ p²."""
    return ratio(sum(size**2 for size in sizes), n**2)


def is_independent(table: Table) -> bool:
    """Whether p_ij = p_i·p_j in every cell. If it is so in the non-empty ones, none is empty."""
    a, b = table.row_sums, table.column_sums
    return all(count * table.n == a[i] * b[j] for i, j, count in table.entries())


def pair_totals(table: Table) -> list[Any]:
    """A, B, T and M of Eqs 1 to 4."""
    doubled = [
        sum(a * (a - 1) for a in table.row_sums),
        sum(b * (b - 1) for b in table.column_sums),
        sum(count * (count - 1) for _, _, count in table.entries()),
        table.n * (table.n - 1),
    ]
    return [ratio(pairs, 2) for pairs in doubled]


def pair_table(table: Table) -> list[Any]:
    """How many pairs both partitions join, only the first, only the second, and neither. Each item
    is paired with the others of its cell, of its row, of its column, and with all the rest."""
    n, a, b = table.n, table.row_sums, table.column_sums
    doubled = [
        sum(count * (count - 1) for _, _, count in table.entries()),
        sum(count * (a[i] - count) for i, _, count in table.entries()),
        sum(count * (b[j] - count) for _, j, count in table.entries()),
        sum(count * (n - a[i] - b[j] + count) for i, j, count in table.entries()),
    ]
    return [ratio(pairs, 2) for pairs in doubled]


def eq7(s_a: Fraction, s_b: Fraction) -> list[Fraction]:
    """The pair table under independence, as printed: q⁽⁰⁾ at 11, 10, 01 and 00."""
    return [s_a * s_b, s_a * (1 - s_b), (1 - s_a) * s_b, (1 - s_a) * (1 - s_b)]


def agree(label: str, value: object, printed: object) -> bool:
    """Whether a value equals what a formula gives; a witness shows both."""
    note(label, value)
    note("the formula", printed)
    return value == printed
