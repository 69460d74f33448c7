"""Enclosures of Σ E[X·log X] over the cells of a randomly permuted table.

A cell X with margins a and b is hypergeometric, with mean μ = ab/N. Three routes each enclose
the sum, whatever they cut off included. Floats choose the route and the number of terms, and so
can only change how narrow the ball is.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from math import ceil, log, sqrt
from operator import add, mul, truediv
from typing import Any, NamedTuple, TypeAlias

from flint import arb, arb_poly, ctx

from exact.null.hypergeometric import CellLaw
from exact.null.limits import foresee_digits, steps_of_balls
from exact.null.moments.newton import falling_factorials, k_log_k, newton_coefficients, newton_order
from exact.numbers import working_precision

# Block sizes, each with its number of blocks: an int, or a ball for a mean number.
Bins: TypeAlias = Sequence[tuple[int, Any]]


class Stair(NamedTuple):
    """Rows, which meet the columns of this stair and those of every stair before it."""

    rows: Bins
    columns: Bins


def cell_sum(rows: Bins, columns: Bins, n: int) -> arb:
    """The sum over all cells, within about N·2^−precision."""
    bits = ctx.prec - 8
    # From this mean on, the e^−μ that the inverse series neglects is below 2^−bits.
    threshold = ceil(0.7 * max(bits, 0)) + 4
    small, large = _split(sorted(rows), sorted(columns), threshold * n)
    with working_precision(ctx.prec + 16):
        total = by_inverse_series(large, n, bits) if large else arb(0)
        if small:
            route = by_windows if _windows_are_cheaper(small, n, bits) else by_newton_series
            total += route(small, n, bits)
    return total


def _split(rows: Bins, columns: Bins, product: int) -> tuple[list[Stair], list[Stair]]:
    """The cells with ab below `product` and the others, as staircases. Sizes come ascending."""
    sizes = [size for size, _ in columns]
    groups = [
        (cut, list(group))
        for cut, group in groupby(rows, lambda row: bisect_left(sizes, -(-product // row[0])))
    ]
    cuts = [len(columns), *(cut for cut, _ in groups), 0]
    small = [Stair(g, columns[cuts[i + 2] : cut]) for i, (cut, g) in enumerate(groups) if cut]
    large = [Stair(g, columns[cut : cuts[i]]) for i, (cut, g) in enumerate(groups) if cut < cuts[0]]
    return small[::-1], large


def _separated_sums(
    stairs: Sequence[Stair],
    order: int,
    of_row: Callable[[int, Any], Iterable[Any]],
    of_column: Callable[[int, Any], Iterable[Any]],
) -> list[Any]:
    """For each r to `order`, Σ of_row[r]·of_column[r] over the cells, in rows plus columns."""
    lines = sum(len(rows) + len(columns) for rows, columns in stairs)
    foresee_digits(steps_of_balls(lines * order))
    totals: list[Any] = []
    met: list[Any] = []
    for rows, columns in stairs:
        met = _added([*(of_column(*column) for column in columns), met])
        row_sums = _added(of_row(*row) for row in rows)
        totals = _added([totals, map(mul, row_sums, met)])
    return totals


def _added(sequences: Iterable[Iterable[Any]]) -> list[Any]:
    """The sum term by term, where a sequence that has ended counts as 0."""
    total: list[Any] = []
    for sequence in sequences:
        terms = list(sequence)
        if len(terms) > len(total):
            total, terms = terms, total
        total[: len(terms)] = map(add, total, terms)
    return total


def _largest_mean(stairs: Sequence[Stair], n: int) -> float:
    return max(rows[-1][0] * columns[-1][0] for rows, columns in stairs) / n


def by_newton_series(stairs: Sequence[Stair], n: int, bits: int) -> arb:
    """For small means: k·log k = Σ c_r·(k)_r, and E[(X)_r] = (a)_r·(b)_r/(N)_r.

    The remainder at any k is at most the first term left out; see `newton_coefficients`.
    """
    mean = _largest_mean(stairs, n)
    fullest = max(min(rows[-1][0], columns[-1][0]) for rows, columns in stairs)
    order = min(newton_order(mean, bits), fullest + 1)

    def falling(size: int, copies: Any) -> Iterable[Any]:
        return falling_factorials(size, order, copies)

    # The terms alternate, and grow to about e^μ before they shrink.
    with working_precision(ctx.prec + ceil(1.5 * mean)):
        moments = map(truediv, _separated_sums(stairs, order, falling, falling), falling(n, arb(1)))
        terms = list(map(mul, newton_coefficients(order), moments))
        return sum(terms[:order], arb(0)) + arb(0, abs(sum(terms[order:], arb(0))))


def by_inverse_series(stairs: Sequence[Stair], n: int, bits: int) -> arb:
    """For means from 2 on, and the quicker the larger they are. For any whole R ≤ μ,

        E[X·log X] = μ·(ψ(a) + ψ(b) − ψ(N)) + Σ_{s<R} g_s·t_s ± (R!/μ^R + (3R + 6)·e^−μ),

    where t_s = C(N+s, s) / (C(a+s, s)·C(b+s, s)) ≤ s!/μ^s, and Σ g_s·u^s = 1/u + 1/log(1 − u).
    """
    # Proof. The g_s are Gregory's coefficients without sign: positive, with sum 1.
    # 1. For k ≥ 1, log k − ψ(k) = ∫₀¹ (1 − u)^(k−1)·Σ g_s·u^s du, so k·log k is
    #    k·ψ(k) + Σ g_s/C(k+s, s), and the terms from R on add up to at most 1/C(k+R, R).
    # 2. Let Y be the cell with a + s, b + s and N + s. Then P(X = k)/C(k+s, s) is
    #    t_s·P(Y = k + s), so E[1/C(X+s, s); X ≥ 1] = t_s·(1 − P(Y ≤ s)). At s = R this bounds the
    #    remainder of 1. As E[Y] ≥ μ, Chernoff's bound, which holds without replacement too, gives
    #    P(Y ≤ s) ≤ (eμ/s)^s·e^−μ. Hence t_s·P(Y ≤ s) ≤ s!·(e/s)^s·e^−μ ≤ 3R·e^−μ.
    # 3. E[X·ψ(X)] = μ·E[ψ(Z_{a−1} + 1)], where Z_j counts the hits in j draws from N − 1 items
    #    with b − 1 marked. Draw j raises E[ψ(Z + 1)] by (1 − P(Z_j = 0))/j, and after all N − 1
    #    it is ψ(b). So E[ψ(Z_{a−1} + 1)] = ψ(a) + ψ(b) − ψ(N) + Σ_{j≥a} P(Z_j = 0)/j. With
    #    P(Z_j = 0) ≤ (1 − (b−1)/(N−1))^j, the last sum is at most e^(1−μ)/(μ − 1) ≤ 6·e^−μ/μ.
    product = min(rows[0][0] * columns[0][0] for rows, columns in stairs if columns)
    order = _inverse_order(product // n, bits)

    def inverse_rising(size: int, copies: Any) -> Iterable[arb]:
        return accumulate(range(size + 1, size + order), truediv, initial=arb(copies))

    def of_row(size: int, copies: Any) -> list[Any]:
        items = size * copies
        return [items * (arb(size).digamma() - psi_n), items, *inverse_rising(size, copies)]

    def of_column(size: int, copies: Any) -> list[Any]:
        items = size * copies
        return [items, items * arb(size).digamma(), *inverse_rising(size, copies)]

    psi_n = arb(n).digamma()
    row_part, column_part, *sums = _separated_sums(stairs, order, of_row, of_column)
    scales = accumulate((s * (n + s) for s in range(1, order)), mul, initial=arb(1))
    series = sum(map(mul, _gregory(order, ctx.prec), map(mul, scales, sums)), arb(0))
    mean, cells = arb(product) / n, sums[0]
    error = arb.fac_ui(order) / mean**order + (3 * order + 6) * (-mean.min(ctx.prec * 2)).exp()
    leading: arb = (row_part + column_part) / n
    return leading + series + arb(0, cells * error)


def _inverse_order(mean: int, bits: int) -> int:
    """The least R with R!/μ^R below μ·2^−bits, but no more than μ."""
    size, order = -2 * log(mean), 1
    while order < mean and size > -bits * log(2):
        order += 1
        size += log(order) - log(mean)
    return order


@lru_cache(maxsize=64)
def _gregory(length: int, bits: int) -> list[arb]:
    """g_0 to g_(length−1), from −u/log(1 − u) = 1 − Σ g_s·u^(s+1), by Newton's iteration."""
    with working_precision(bits + 16 * length.bit_length()):
        series = arb_poly([arb(1) / (s + 1) for s in range(length + 1)])
        inverse, known = arb_poly([1]), 1
        while known <= length:
            known *= 2
            inverse = (inverse * (2 - (series * inverse).truncate(known))).truncate(known)
        return [-coefficient for coefficient in inverse.coeffs()[1 : length + 1]]


def _cells(stairs: Iterable[Stair]) -> Iterator[tuple[int, int, Any]]:
    met: list[tuple[int, Any]] = []
    for rows, columns in stairs:
        met += columns
        yield from ((a, b, down * across) for a, down in rows for b, across in met)


def by_windows(stairs: Sequence[Stair], n: int, bits: int) -> arb:
    """For few kinds of cell: each law is summed outward from its mode until it is negligible."""
    cells = _cells(stairs)
    return sum((copies * _window(a, b, n, bits) for a, b, copies in cells if min(a, b) > 1), arb(0))


def _window(a: int, b: int, n: int, bits: int) -> arb:
    law, ceiling = CellLaw(a, b, n), k_log_k(min(a, b))
    chances, rest = law.relative_chances(law.mode, law.support, arb(a * b) / n / ceiling / 2**bits)
    tail = arb(0, rest)
    total = sum((weight * k_log_k(k) for k, weight in chances.items()), tail * ceiling)
    return total / sum(chances.values(), tail)


def likely_counts(mean: float, bits: int) -> float:
    """About how many values of a count with this mean have a chance above 2^−bits."""
    return 2.4 * sqrt(bits * mean) + bits / 5


def _windows_are_cheaper(stairs: Sequence[Stair], n: int, bits: int) -> bool:
    """A comparison of rough costs in microseconds."""
    mean = _largest_mean(stairs, n)
    rows, columns = (sum(map(len, side)) for side in zip(*stairs, strict=True))
    fullest = max(min(stair.rows[-1][0], stair.columns[-1][0]) for stair in stairs)
    order = min(newton_order(mean, bits), fullest)
    width = min(likely_counts(mean, bits), fullest)
    return 3 * rows * columns * width < order * (1 + (rows + columns) / 8) * (1 + order / 400)
