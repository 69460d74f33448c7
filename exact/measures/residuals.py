"""How far a table lies from independence, summed without visiting its empty cells.

A cell that holds the share p of the items would hold q = p_i·p_j under independence. Its residual
is δ = p − q, and its relative residual is ε = δ/q, which is −1 in every empty cell.
"""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from typing import Any, NamedTuple

from exact.measures.registry import table_of
from exact.table.contingency import Table
from exact.table.counts import Count, ratio, sum_of_ratios


class Residuals:
    """The relative residuals of a table's cells, counts or symbols, each weighted by its q.

    >>> residuals = Residuals(Table([[2, 0], [0, 1]]))
    >>> residuals.moment(3), residuals.moment(3, absolute=True), residuals.are_at_most(1)
    (Fraction(1, 2), Fraction(25, 18), False)
    """

    def __init__(self, table: Table) -> None:
        self._table = table
        self.kinds: Counter[tuple[Count, Count]] = Counter()
        """How many non-zero cells there are of each (N²·q, N²·δ)."""
        for (count, row_sum, column_sum), cells in table.cell_kinds.items():
            expected = row_sum * column_sum
            self.kinds[expected, table.n * count - expected] += cells
        occupied = sum(cells * expected for (expected, _), cells in self.kinds.items())
        self._empty = table.n**2 - occupied
        """N² times the sum of q over the empty cells."""

    def moment(self, r: int, *, absolute: bool = False) -> Fraction:
        """Σ q·ε^r over every cell, or Σ q·|ε|^r, for r ≥ 1."""
        numerators: Counter[Count] = Counter()
        for (expected, excess), cells in self.kinds.items():
            numerators[expected] += cells * (abs(excess) if absolute else excess) ** r
        quotients = [(top, expected ** (r - 1)) for expected, top in numerators.items()]
        quotients.append((self._empty if absolute else self._empty * (-1) ** r, 1))
        return ratio(sum_of_ratios(quotients), self._table.n**2)

    def are_at_most(self, bound: int) -> Any:
        """Whether every ε ≤ bound, for a bound of −1 or more. On symbols, a sympy condition."""
        conditions = (excess <= bound * expected for expected, excess in self.kinds)
        if not self._table.is_symbolic:
            return all(conditions)

        import sympy

        return sympy.And(*conditions)


class RandTerms(NamedTuple):
    """The three terms whose sum R is the limit of the Rand index for large N.

    At any N above 1, the Rand index is exactly R − (1 − R)/(N − 1).

    Attributes:
        baseline: The sum's value under independence, which the margins fix.
        linear: 4·Σ q·δ.
        quadratic: 2·Σ δ².

    >>> sum(rand_terms([0, 0, 1], [0, 0, 1]))
    Fraction(1, 1)
    """

    baseline: Fraction
    linear: Fraction
    quadratic: Fraction


def rand_terms(a: Any, b: Any = None, *, noise: Hashable = None) -> RandTerms:
    """The Rand index expanded around independence.

    Args:
        a, b: Two clusterings of the same items, or one `Table` for both.
        noise: A label, or several, whose items are each a block of their own.

    >>> print(*rand_terms(Table([[2, 0], [0, 1]])))
    41/81 8/81 32/81
    """
    table = table_of(a, b, noise)
    n = table.n
    in_a, in_b, in_both = (
        ratio(sizes.sum(lambda size: size**2), n**2)
        for sizes in (table.rows, table.columns, table.cells)
    )
    # Σ q² is in_a·in_b, and an empty cell adds nothing to Σ p·q or Σ p².
    chance = in_a * in_b
    kinds = table.cell_kinds.items()
    overlap = ratio(sum(cells * count * r * c for (count, r, c), cells in kinds), n**3)
    return RandTerms(
        baseline=1 - in_a - in_b + 2 * chance,
        linear=4 * (overlap - chance),
        quadratic=2 * (in_both - 2 * overlap + chance),
    )
