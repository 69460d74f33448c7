"""Section V's collision probabilities, contrasts and estimators, as printed."""

from collections import Counter
from fractions import Fraction
from functools import cache
from math import comb
from typing import NamedTuple

from exact import Partition, Table, log
from exact.numbers import Exact
from exact.table.enumeration import Shape
from proofs_checks import assume

ORDERS = (2, 3, 4)


class TableSizes(NamedTuple):
    """The sizes of the non-empty cells, of the rows and of the columns, largest first."""

    cells: Shape
    rows: Shape
    columns: Shape


def sizes_of(table: Table) -> TableSizes:
    """All that a collision probability reads of a table."""
    counts = [count for _, _, count in table.entries()]
    lists = counts, table.row_sums, table.column_sums
    return TableSizes(*(tuple(sorted(sizes, reverse=True)) for sizes in lists))


def sizes_between(p: Partition, q: Partition) -> TableSizes:
    """The same, of two partitions."""
    return TableSizes((p & q).shape, p.shape, q.shape)


def collision(sizes: Shape, k: int, *, replacement: bool = True) -> Fraction:
    """C_k = Σ p^k, or for distinct items Ĉ_k = Σ C(size, k)/C(N, k)."""
    n = sum(sizes)
    if replacement:
        return Fraction(sum(size**k for size in sizes), n**k)
    assume(n >= k)
    return Fraction(sum(comb(size, k) for size in sizes), comb(n, k))


@cache
def contrast(sizes: TableSizes, k: int, *, replacement: bool = True) -> Exact:
    """J_k. A case in which a collision probability has no logarithm is skipped."""
    joint, in_a, in_b = (collision(each, k, replacement=replacement) for each in sizes)
    assume(joint > 0)
    return (log(joint) - log(in_a) - log(in_b)) / (1 - k)


def estimator(sizes: TableSizes, k: int, *, replacement: bool = True) -> Exact:
    """I⁽³⁾ and I⁽⁴⁾ as printed, and I⁽²⁾ = −J₂, which the paper uses and does not write out."""
    weights = {2: [-1], 3: [-2, 1], 4: [-3, 3, -1]}[k]
    return sum(
        weight * contrast(sizes, order, replacement=replacement)
        for order, weight in enumerate(weights, start=2)
    )


def has_constant_contrast(sizes: TableSizes) -> bool:
    """Whether J_α is the same at every α, so that C_α(A,B) = r^(α − 1)·C_α(A)·C_α(B) for some r.

    Powers x^α of different x are linearly independent, so the two sums must agree term by term.
    """
    n = sum(sizes.cells)
    joint = Counter(Fraction(count, n) for count in sizes.cells)
    products = Counter(Fraction(a * b, n**2) for a in sizes.rows for b in sizes.columns)
    r = max(joint) / max(products)
    return dict(joint) == {r * share: copies / r for share, copies in products.items()}
