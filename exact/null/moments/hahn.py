"""An enclosure of Var(Σ X·log X) over the cells, from each cell's orthogonal polynomials.

Write X·log X in the orthonormal polynomials of the law of X, which are Hahn's. The one of degree r
lies in the irreducible representation (N − r, r) of the permutations, so polynomials of different
degrees are uncorrelated even across cells. Those of degree r in two cells have the correlation
ρ·ρ′, where ρ is 1 if the cells share their row, and else, for rows of a and a′ items,

    ρ = (−1)^r·t(a)·t(a′),   t(a)² = (a)_r/(N − a)_r,

and ρ′ is the same for the columns. The work is a window of the law for each kind of cell, however
large its mean.
"""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import isqrt, log
from operator import mul
from typing import NamedTuple

from flint import arb, arb_mat, arb_poly, ctx

from exact.null.hypergeometric import CellLaw
from exact.null.moments.newton import k_log_k
from exact.numbers import ball, working_precision
from exact.table.histogram import Histogram

_BLOCK = 64


class _Projection(NamedTuple):
    """What is known of g(X), which is X·log X within a window and 0 outside it."""

    variance: arb
    coefficients: list[arb]
    """Of degree 1 and on."""
    distance: arb
    """A bound on √E[(X·log X − g(X))²]."""


def variance_by_windows(rows: Histogram, columns: Histogram) -> arb:
    """The variance, to about the working precision. Floats only choose where the sums are cut."""
    n, bits = rows.n, ctx.prec
    laws = {(a, b): CellLaw(a, b, n) for a, _ in rows.bins for b, _ in columns.bins}
    decay = max(_decay(rows), _decay(columns))
    degree = highest_degree(rows, columns, bits)
    # Powers cancel in an orthogonal polynomial, and so does a block's large t against itself.
    narrowest = min(law.variance for law in laws.values())
    lopsided = max(a // (n - a) for a, _ in (rows.bins[0], columns.bins[0]))
    per_degree = degree.bit_length() + (1 // narrowest).bit_length() + 2 * lopsided.bit_length()
    with working_precision(bits + 4 * n.bit_length() + degree * (per_degree + 2)):
        powers, values = _powers(degree), cache(k_log_k)
        cells = {kind: _projection(law, degree, bits, powers, values) for kind, law in laws.items()}
        down, across = dict(rows.bins), dict(columns.bins)
        variance = beyond = distance = arb(0)
        for (a, b), cell in cells.items():
            copies = down[a] * across[b]
            variance += copies * cell.variance
            distance += copies * cell.distance
            if degree < laws[a, b].width:  # By Parseval, this is all that the higher degrees hold.
                rest = cell.variance - sum(c * c for c in cell.coefficients)
                beyond += copies * abs(rest).upper().sqrt()
        for r in range(1, degree + 1):
            known = {k: c.coefficients[r - 1] for k, c in cells.items() if r <= laws[k].width}
            variance += _covariances(r, known, down, across, n)
        # Two cells differ in row or in column, so from degree r on their correlation is at most
        # decay^(r/2), and Cauchy and Schwarz bound what those degrees add.
        variance += arb(0, ball(decay).sqrt() ** (degree + 1) * beyond * beyond)
        return variance_nearby(variance, distance)


def variance_nearby(variance: arb, distance: arb) -> arb:
    """Var(X) from Var(Y), where √E[(X − Y)²] ≤ `distance`, by Minkowski's inequality."""
    return variance + arb(0, distance * (2 * abs(variance).upper().sqrt() + distance))


def _decay(sizes: Histogram) -> Fraction:
    """The greatest ρ² of degree 1. Each further degree multiplies ρ² by no more than this."""
    a, copies = sizes.bins[0]
    other = a if copies > 1 else sizes.bins[1][0]
    return Fraction(a * other, (sizes.n - a) * (sizes.n - other))


def highest_degree(rows: Histogram, columns: Histogram, bits: int) -> int:
    """About the degree past which the covariances are negligible."""
    n, decay = rows.n, max(_decay(rows), _decay(columns))
    shrinking = (log(decay.numerator) - log(decay.denominator)) / 2
    goal = -bits * log(2) - log(rows.blocks * columns.blocks)

    def needed(law: CellLaw) -> int:
        # For a Poisson count, the squared coefficient of degree r is about μ²·r!/μ^r up to r = μ,
        # and from there on falls as μ^r/r! does.
        log_mean = log(law.a * law.b) - log(n)
        size, r = log_mean, 1
        while r < law.width and size + r * shrinking > goal + 2 * min(log_mean, 0):
            r += 1
            size -= abs(log(r) - log_mean)
        return r

    return max(needed(CellLaw(a, b, n)) for a, _ in rows.bins for b, _ in columns.bins)


def steps_by_windows(rows: Histogram, columns: Histogram, bits: int) -> float:
    """A rough cost in microseconds."""
    laws = [CellLaw(a, b, rows.n) for a, _ in rows.bins for b, _ in columns.bins]
    degree = highest_degree(rows, columns, bits)
    widths = [min(4 * isqrt(int(bits * law.variance)) + bits // 2, law.width) for law in laws]
    slowness = 1 + (degree / 60) ** 1.5
    per_count, per_degree = (2 + degree / 12) * slowness, 25 + degree * slowness / 3
    counts = min(sum(widths) + 2 * max(widths), 10**18)
    return float(counts * per_count + len(laws) * degree * per_degree)


def _powers(degree: int) -> Callable[[int], arb_mat]:
    """For each block of offsets from a mode, the matrix of their powers."""

    @cache
    def block(start: int) -> arb_mat:
        return arb_mat([[t**r for r in range(degree + 1)] for t in range(start, start + _BLOCK)])

    return block


def _projection(
    law: CellLaw,
    degree: int,
    bits: int,
    powers: Callable[[int], arb_mat],
    values: Callable[[int], arb],
) -> _Projection:
    mode, ceiling = law.mode, values(law.support[-1])
    # The mass left out counts by its square root.
    negligible = (arb(2) ** -bits * ball(min(law.variance, Fraction(1))) / ceiling) ** 2
    chances, left_out = law.relative_chances(mode, law.support, negligible)
    counts = range(min(chances), max(chances) + 1)
    heights = list(map(values, counts))
    weighted = list(map(mul, map(chances.__getitem__, counts), heights))
    lead = (counts.start - mode) % _BLOCK
    padded = [arb(0)] * lead + weighted + [arb(0)] * (-(lead + len(counts)) % _BLOCK)
    sums = arb_mat(1, degree + 1)
    for at in range(0, len(padded), _BLOCK):
        block = arb_mat(1, _BLOCK, padded[at : at + _BLOCK])
        sums += block * powers(counts.start - mode - lead + at)
    mass = sum(chances.values(), arb(0, left_out))
    mean = sums[0, 0] / mass
    variance = sum(map(mul, weighted, heights), arb(0)) / mass - mean * mean
    coefficients = _coefficients(law, arb_poly(sums.entries()), min(degree, law.width))
    return _Projection(
        variance, [c / mass for c in coefficients], ceiling * left_out.upper().sqrt()
    )


def _coefficients(law: CellLaw, moments: arb_poly, degree: int) -> list[arb]:
    """From E[g·(X − mode)^k] for each k, E[g·p_r] for each orthonormal p_r from degree 1 on."""
    a, b, n = law.a, law.b, law.n
    # The monic polynomials obey p_(r+1) = (x − up_r − down_r)·p_r − up_(r−1)·down_r·p_(r−1), and
    # the last factors multiply up to their squared norms. Term k of `moments` is
    # E[g·p_r·(X − mode)^k], which is right while r + k is within the degree.
    before, down, link, norm, found = arb_poly(), arb(0), arb(0), arb(1), []
    for r in range(degree):
        up = arb((n + 1 - r) * (a - r) * (b - r)) / ((n + 1 - 2 * r) * (n - 2 * r))
        following = moments.right_shift(1) - moments * (up + down - law.mode) - before * link
        before, moments, s = moments, following.truncate(degree - r), r + 1
        down = arb(s * (n + 1 - b - s) * (n + 1 - a - s)) / ((n + 2 - 2 * s) * (n + 1 - 2 * s))
        link = up * down
        norm *= link
        found.append(moments[0] / norm.sqrt())
    return found


def _covariances(
    r: int,
    coefficients: dict[tuple[int, int], arb],
    down: dict[int, int],
    across: dict[int, int],
    n: int,
) -> arb:
    """Σ c·c′·ρ·ρ′ over the ordered pairs of different cells, at the cost of one pass over them."""
    sign = (-1) ** r
    sizes = {size for kind in coefficients for size in kind}
    t = {a: (arb(a - r + 1).rising(r) / arb(n - a - r + 1).rising(r)).sqrt() for a in sizes}
    # ρ/(t·t′) is the sign, and this much more within one block.
    extra = {a: 1 / (t[a] * t[a]) - sign for a in sizes}
    of_row: dict[int, arb] = defaultdict(arb)
    of_column: dict[int, arb] = defaultdict(arb)
    total = arb(0)
    for (a, b), c in coefficients.items():
        z = c * t[a] * t[b]
        of_row[a] += across[b] * z
        of_column[b] += down[a] * z
        total += down[a] * across[b] * (extra[a] * extra[b] * z * z - c * c)
    for sums, copies in (of_row, down), (of_column, across):
        total += sign * sum(copies[a] * extra[a] * z * z for a, z in sums.items())
    whole = sum((down[a] * z for a, z in of_row.items()), arb(0))
    return total + whole * whole
