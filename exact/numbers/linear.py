"""Exact answers to linear feasibility problems. HiGHS proposes a basis, and rationals decide."""

from collections.abc import Sequence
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
    problem = _PhaseOne(columns, rhs, width)
    proposed = _proposed_basis(columns, rhs, width) if height * width > _FEW_ENTRIES else []
    is_usable = len(set(proposed)) == height and problem.is_feasible(proposed)
    return problem.solve(proposed if is_usable else list(range(width, width + height)))


class _PhaseOne:
    """The simplex method in rationals, minimising the sum of the artificial variables."""

    def __init__(self, columns: list[list[Rational]], rhs: Sequence[Rational], width: int) -> None:
        self.columns = [list(map(to_flint, column)) for column in columns]
        self.transposed = fmpq_mat(self.columns)
        self.rhs = _vector(list(map(to_flint, rhs)))
        self.width = width

    def is_feasible(self, basis: list[int]) -> bool:
        try:
            values = self._rows(basis).transpose().solve(self.rhs)
        except ZeroDivisionError:
            return False
        return all(value >= 0 for value in values.entries())

    def solve(self, basis: list[int]) -> Feasibility:
        first = self._rows(basis).transpose()
        while True:
            transposed = self._rows(basis)
            square = transposed.transpose()
            values = square.solve(self.rhs).entries()
            if not any(value for value, j in zip(values, basis, strict=True) if j >= self.width):
                point = dict(zip(basis, map(from_flint, values), strict=True))
                return Feasibility(tuple(point.get(j, Fraction(0)) for j in range(self.width)))
            prices = transposed.solve(_vector([int(j >= self.width) for j in basis]))
            gains = (self.transposed * prices).entries()
            entering = max(range(self.width), key=gains.__getitem__, default=None)
            if entering is None or gains[entering] <= 0:
                return Feasibility(farkas=tuple(map(from_flint, prices.entries())))
            rates = square.solve(_vector(self.columns[entering])).entries()
            # The lexicographic rule: breaking ties by the rows of B⁻¹·B₀ rules out cycling.
            ties = square.solve(first).tolist()
            _, leaving = min(
                ([entry / rate for entry in (values[i], *ties[i])], i)
                for i, rate in enumerate(rates)
                if rate > 0
            )
            basis[leaving] = entering

    def _rows(self, basis: list[int]) -> fmpq_mat:
        return fmpq_mat([self.columns[j] for j in basis])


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
