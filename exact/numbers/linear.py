"""Exact answers to linear feasibility problems. HiGHS proposes a basis, and rationals decide."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq_mat

from exact.numbers.fraction import Rational, from_flint, to_flint
from exact.numbers.highs import Proposal, SparseColumns

# Up to here the simplex method in rationals ends before HiGHS has started.
_FEW_ENTRIES = 200


@dataclass(frozen=True)
class Feasibility:
    """Evidence for or against a solution of A·x = b with x ≥ 0. Exactly one field is set."""

    point: tuple[Fraction, ...] | None = None
    """A solution x."""
    farkas: tuple[Fraction, ...] | None = None
    """A y with y·A ≤ 0 in every column and y·b > 0, which shows that there is no solution."""


def feasible_point(matrix: Sequence[Sequence[Rational]], rhs: Sequence[Rational]) -> Feasibility:
    """Solve matrix·x = rhs with x ≥ 0, or prove that it cannot be done.

    >>> feasible_point([[1, 1], [1, -2]], [1, 0]).point
    (Fraction(2, 3), Fraction(1, 3))
    >>> feasible_point([[1, 1]], [-1]).farkas
    (Fraction(-1, 1),)
    """
    if not rhs or len(matrix) != len(rhs) or len({len(row) for row in matrix}) != 1:
        raise ValueError("the matrix needs rows of one length, one for each right-hand side")
    height, width = len(rhs), len(matrix[0])
    # Each row gains an artificial column with the sign of its right-hand side. Those columns alone
    # solve the system, and the real ones do exactly when the artificial ones can be driven to 0.
    columns = [list(column) for column in zip(*matrix, strict=True)]
    for i, value in enumerate(rhs):
        columns.append([0] * height)
        columns[-1][i] = 1 if value >= 0 else -1
    proposed = _proposed_basis(columns, rhs, width) if height * width > _FEW_ENTRIES else []
    exact_columns = [list(map(to_flint, column)) for column in columns]
    target = _vector(list(map(to_flint, rhs)))
    if len(set(proposed)) == height:
        with suppress(ZeroDivisionError):  # The proposed columns may be dependent.
            square = fmpq_mat([exact_columns[j] for j in proposed]).transpose()
            if min(square.solve(target).entries()) >= 0:
                return _phase_one(exact_columns, target, proposed)
    return _phase_one(exact_columns, target, list(range(width, width + height)))


def _phase_one(columns: list[list[Any]], rhs: fmpq_mat, basis: list[int]) -> Feasibility:
    """The simplex method in rationals, minimising the sum of the artificial variables."""
    width, every_column = len(columns) - len(basis), fmpq_mat(columns)
    first = fmpq_mat([columns[j] for j in basis]).transpose()
    while True:
        transposed = fmpq_mat([columns[j] for j in basis])
        square = transposed.transpose()
        values = square.solve(rhs).entries()
        if not any(value for value, j in zip(values, basis, strict=True) if j >= width):
            point = dict(zip(basis, map(from_flint, values), strict=True))
            return Feasibility(tuple(point.get(j, Fraction(0)) for j in range(width)))
        prices = transposed.solve(_vector([int(j >= width) for j in basis]))
        gains = (every_column * prices).entries()
        entering = max(range(width), key=gains.__getitem__, default=None)
        if entering is None or gains[entering] <= 0:
            return Feasibility(farkas=tuple(map(from_flint, prices.entries())))
        rates = square.solve(_vector(columns[entering])).entries()
        # The lexicographic rule: breaking ties by the rows of B⁻¹·B₀ rules out cycling.
        ties = square.solve(first).tolist()
        _, leaving = min(
            ([entry / rate for entry in (values[i], *ties[i])], i)
            for i, rate in enumerate(rates)
            if rate > 0
        )
        basis[leaving] = entering


def _vector(entries: list[Any]) -> fmpq_mat:
    return fmpq_mat(len(entries), 1, entries)


def _proposed_basis(
    columns: list[list[Rational]], rhs: Sequence[Rational], width: int
) -> list[int]:
    """The basis at which HiGHS stops. It may be wrong in any way, and only saves time."""
    try:
        dense, target = np.array(columns, float), np.array(rhs, float)
    except OverflowError:
        return []
    owners, rows = np.nonzero(dense)
    each = np.arange(len(columns))
    matrix = SparseColumns(np.searchsorted(owners, each), rows, dense[owners, rows])
    basic, slack = Proposal(each >= width, matrix, target, target).basis()
    return basic + [width + row for row in slack]
