"""Exact Taylor coefficients along the line p(t) = q + t·δ, from independence to a given table.

They come from power-series arithmetic on the entropy, which knows none of the printed coefficients.
"""

from fractions import Fraction
from functools import lru_cache

from flint import fmpq_series

from exact import Real, Table
from exact.numbers import sum_of_logs
from exact.numbers.fraction import from_flint
from proofs_checks.catalogue.unifying.notation import CellShares, cells_of

ORDER = 6


def _series_of_one_cell() -> tuple[Fraction, ...]:
    growth = fmpq_series([1, 1], prec=ORDER + 1)
    return tuple(map(from_flint, (growth * growth.log()).coeffs()))


ONE_CELL = _series_of_one_cell()
"""The coefficients of ε⁰ to ε^ORDER in (1 + ε)·log(1 + ε)."""


def mutual_information_coefficients(table: Table) -> list[Fraction | Real]:
    """The coefficients of t⁰ to t^ORDER in H(A) + H(B) − H(A,B). The margins do not move."""
    constant, *rest = _joint_entropy_coefficients(table)
    return [table.rows.entropy + table.columns.entropy - constant, *(-c for c in rest)]


def variation_of_information_coefficients(table: Table) -> list[Fraction | Real]:
    """The coefficients of t⁰ to t^ORDER in 2·H(A,B) − H(A) − H(B)."""
    constant, *rest = _joint_entropy_coefficients(table)
    return [2 * constant - table.rows.entropy - table.columns.entropy, *(2 * c for c in rest)]


@lru_cache(maxsize=512)
def _joint_entropy_coefficients(table: Table) -> tuple[Fraction | Real, ...]:
    """−Σ p·log p, split as −Σ p·log(p/q), a rational series, and −Σ q·log q − t·Σ δ·log q."""
    cells = cells_of(table).items()
    by_cell = [_relative_entropy_coefficients(cell, copies) for cell, copies in cells]
    constant, linear, *rest = (-sum(column, Fraction()) for column in zip(*by_cell, strict=True))
    return (
        constant - _logs([(copies * cell.q, cell.q) for cell, copies in cells]),
        linear - _logs([(copies * cell.delta, cell.q) for cell, copies in cells]),
        *rest,
    )


@lru_cache(maxsize=1 << 14)
def _relative_entropy_coefficients(cell: CellShares, copies: int) -> tuple[Fraction, ...]:
    from sympy import QQ, ring
    from sympy.polys.ring_series import rs_log

    _, t = ring("t", QQ)
    q, delta = (QQ(share.numerator, share.denominator) for share in (cell.q, cell.delta))
    p = q + t * delta
    series = copies * p * rs_log(p / q, t, ORDER + 1)
    coefficients = (series.get((r,), QQ.zero) for r in range(ORDER + 1))
    return tuple(Fraction(int(c.numerator), int(c.denominator)) for c in coefficients)


def _logs(terms: list[tuple[Fraction, Fraction]]) -> Real:
    """Σ weight·log(share)."""
    above = sum_of_logs((weight, share.numerator) for weight, share in terms)
    return above - sum_of_logs((weight, share.denominator) for weight, share in terms)
