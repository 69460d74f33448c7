"""Membership matrices, held exactly: each row as whole numbers over its own sum."""

from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from math import gcd, lcm
from operator import index, mul
from typing import Any, TypeAlias

from exact.numbers.fraction import Ratio

Row: TypeAlias = tuple[int, ...]
Matrix: TypeAlias = tuple[Row, ...]

ROUNDING_ERROR = Fraction(1, 10**5)
"""How far a row's sum may miss 1. Single precision misses by about 10⁻⁷."""


def read_memberships(rows: Any, tolerance: Fraction | float) -> Matrix:
    """Each row in proportion, which rescales it exactly. Rows that are really off are refused."""
    if isinstance(rows, Mapping | Set):
        raise TypeError("memberships are a matrix: pass a list of rows, an array or a DataFrame")
    if hasattr(rows, "toarray"):
        rows = rows.toarray()
    if hasattr(rows, "to_numpy"):
        rows = rows.to_numpy()
    rows = rows.tolist() if hasattr(rows, "tolist") else rows
    allowed = Fraction(tolerance)
    matrix = tuple(_read_row(row, item, allowed) for item, row in enumerate(rows, start=1))
    if not matrix:
        raise ValueError("the membership matrix has no rows; it needs one for each item")
    if len(set(map(len, matrix))) > 1:
        raise ValueError("the rows of the membership matrix have unequal lengths")
    return matrix


def co_membership(x: Iterable[Any], y: Iterable[Any]) -> Any:
    """η for two rows that sum to 1: the chance that two items draw the same cluster."""
    return sum(map(mul, x, y))


def pair_value(x: Row, y: Row) -> Fraction:
    """η for two rows that are held in proportion."""
    return Ratio(co_membership(x, y), sum(x) * sum(y))


def _read_row(row: Iterable[Any], item: int, tolerance: Fraction) -> Row:
    if isinstance(row, Mapping | Set):
        raise TypeError(f"row {item} of the memberships must list a number for each cluster")
    try:
        ratios = [
            value.as_integer_ratio() if hasattr(value, "as_integer_ratio") else (index(value), 1)
            for value in row
        ]
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"row {item} of the memberships is not a row of finite numbers") from None
    common = lcm(*(denominator for _, denominator in ratios))
    whole = [int(numerator) * (common // int(denominator)) for numerator, denominator in ratios]
    total = sum(whole)
    if min(whole, default=0) < 0:
        raise ValueError(f"row {item} of the memberships has a negative entry")
    if not total or abs(total - common) * tolerance.denominator > common * tolerance.numerator:
        raise ValueError(
            f"row {item} of the memberships sums to {total / common:.9g}, not 1. Rows are items "
            "and columns clusters; if they were printed to a few decimals, raise tolerance="
        )
    divisor = gcd(*whole)
    return tuple(value // divisor for value in whole)
