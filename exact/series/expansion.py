"""Mutual information as a power series around independence, with a rigorous remainder."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact.errors import TooLargeError
from exact.measures.options import whole
from exact.measures.registry import table_of
from exact.measures.residuals import RandTerms, Residuals, rand_terms
from exact.measures.units import in_base
from exact.numbers import Real
from exact.table.counts import balanced_sum, ratio

__all__ = ["MutualInformationSeries", "RandTerms", "mutual_information_series", "rand_terms"]

MAX_ORDER = 2_000
MAX_WORK = 2 * 10**9


@dataclass(frozen=True)
class MutualInformationSeries:
    """The series Σ_{r≥2} (−1)^r / (r(r − 1)) · Σ q·ε^r, cut after r = `order`.

    Here q = p_i·p_j is a cell's share under independence, and ε = p_ij/q − 1. The values are
    Fractions in nats, Reals in another base, and sympy expressions on a table of symbols.

    Attributes:
        order: The last r.
        terms: The term of each order r, from 2 on.
        partial_sum: Their sum.
        converges: Whether the whole series converges, and then to MI: exactly when every ε ≤ 1.
        remainder_bound: Σ q·|ε|^(order + 1) / order, which bounds |MI − partial_sum| even if the
            series diverges.

    >>> mutual_information_series([0, 0, 1, 1], [0, 0, 1, 1]).terms
    {2: Fraction(1, 2), 3: Fraction(0, 1), 4: Fraction(1, 12)}
    """

    order: int
    terms: Mapping[int, Fraction | Real]
    partial_sum: Fraction | Real
    converges: bool
    remainder_bound: Fraction | Real


def mutual_information_series(
    a: Any,
    b: Any = None,
    order: int = 4,
    *,
    base: int | Fraction | None = None,
    noise: Hashable = None,
) -> MutualInformationSeries:
    """Expand the mutual information of two clusterings, or of one table, around independence.

    The order runs from 1 to 2,000, or less on a table with many kinds of cell: to about 450 with
    100 cells of four-digit counts.

    Args:
        a, b: Two clusterings of the same items, or one `Table` for both.
        order: The highest power of ε that is kept.
        base: The base of the logarithms, if not e: 2 gives bits.
        noise: A label, or several, whose items are each a block of their own.

    >>> series = mutual_information_series([0, 0, 1, 1], [0, 0, 1, 1], order=4)
    >>> series.partial_sum, series.converges, series.remainder_bound
    (Fraction(7, 12), True, Fraction(1, 4))
    >>> mutual_information_series([0, 0, 1], [0, 0, 1]).converges
    False
    """
    table = table_of(a, b, noise)
    order = whole("order", order, least=1, most=MAX_ORDER)
    residuals = Residuals(table)
    if not table.is_symbolic:
        _check_size(residuals, order)
    one_nat = in_base(ratio(table.n, table.n), base)  # On symbols this 1 is sympy's.
    terms = {r: (-1) ** r * residuals.moment(r) / (r * (r - 1)) for r in range(2, order + 1)}
    # For ε in [−1, 0] a cell's tail is at most |ε|^(R+1)·Σ_{r>R} 1/(r(r − 1)) = |ε|^(R+1)/R.
    # For ε > 0, Lagrange's form of the remainder is smaller still: ε^(R+1)/(R(R + 1)).
    bound = residuals.moment(order + 1, absolute=True) / order
    return MutualInformationSeries(
        order=order,
        terms={r: term * one_nat for r, term in terms.items()},
        partial_sum=balanced_sum([0 * bound, *terms.values()]) * one_nat,
        converges=residuals.are_at_most(1),
        remainder_bound=bound * abs(one_nat),
    )


def _check_size(residuals: Residuals, order: int) -> None:
    bits = sum(max(expected, excess).bit_length() for expected, excess in residuals.kinds)
    # The powers' total length, and a factor for the greatest common divisors of long ones.
    if bits * order**2 * (order + 100) // 200 > MAX_WORK:
        raise TooLargeError(
            f"the exact powers of order {order} are too long on this table; choose a lower order"
        )
