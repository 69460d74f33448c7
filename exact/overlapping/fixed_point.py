"""Matrices to any precision with a proved error bound, at the speed of BLAS.

An entry is Σ limb[i]·BASE^−(i+1). Limbs are whole numbers held in doubles, short enough that a
product of two matrices of limbs is exact in whatever order it is summed. Every matrix stands for
a true one whose rows have absolute sums of at most 1, and `error` bounds the absolute row sums
of the difference, in units of the last limb.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact.numbers.integers import by_squaring

LIMB_BITS = 19
BASE = 1 << LIMB_BITS
MAX_SIDE = 30_000  # MAX_SIDE·BASE² is below 2**53, with room for a first limb just above BASE.
_ALWAYS_DENSE = 40_000
_DENSE_FROM_ONE_IN = 16


class Entries(NamedTuple):
    """The non-zero entries of a matrix of fractions."""

    shape: tuple[int, int]
    rows: Sequence[int]
    columns: Sequence[int]
    numerators: Sequence[int]
    denominators: Sequence[int]


def laid_out(values: NDArray[Any], rows: Any, columns: Any, shape: tuple[int, int]) -> Any:
    """A matrix of doubles, dense or sparse according to which multiplies faster."""
    if shape[0] * shape[1] <= max(_ALWAYS_DENSE, _DENSE_FROM_ONE_IN * len(values)):
        dense = np.zeros(shape)
        dense[rows, columns] = values
        return dense
    from scipy.sparse import csr_array

    return csr_array((values.astype(float), (rows, columns)), shape)


@dataclass(frozen=True, eq=False)
class FixedMatrix:
    """See the module. As in flint, `*` is the matrix product."""

    limbs: Sequence[Any] | NDArray[np.float64]
    error: int

    @staticmethod
    def of(entries: Entries, length: int) -> "FixedMatrix":
        """Fractions in [0, 1], each of which may itself be off by a unit of the last limb."""
        rest = np.array(entries.numerators, object) << LIMB_BITS * length
        rest //= np.array(entries.denominators, object)
        rows, columns = np.array(entries.rows), np.array(entries.columns)
        limbs = []
        for _ in range(length - 1):
            limbs.append((rest & BASE - 1).astype(float))
            rest >>= LIMB_BITS
        limbs.append(rest.astype(float))
        matrices = [laid_out(limb, rows, columns, entries.shape) for limb in reversed(limbs)]
        return FixedMatrix(matrices, 2 * entries.shape[1])

    def __mul__(self, other: "FixedMatrix") -> "FixedMatrix":
        length = len(self.limbs)
        inner, width = other.limbs[0].shape
        sums = np.zeros((length + 1, self.limbs[0].shape[0], width), np.int64)
        for i, left in enumerate(self.limbs):
            for j, right in enumerate(other.limbs[: length - i]):
                sums[i + j + 1] += _dense(left @ right).astype(np.int64)
        # An entry loses under inner·length units with the products left out, and 1 in the cut.
        rounding = width * (inner * length + 1)
        both = (self.error * other.error >> LIMB_BITS * length) + 1
        return FixedMatrix(_carried(sums)[:-1], self.error + other.error + both + rounding)

    def __sub__(self, other: "FixedMatrix") -> "FixedMatrix":
        return FixedMatrix(_carried(self._integers() - other._integers()), self.error + other.error)

    def __pow__(self, exponent: int) -> "FixedMatrix":
        return by_squaring(self, exponent, FixedMatrix.__mul__)

    def rows(self, chosen: NDArray[np.intp]) -> "FixedMatrix":
        """Some of the rows."""
        return FixedMatrix([limb[chosen] for limb in self.limbs], self.error)

    def cut(self, length: int) -> "FixedMatrix":
        """The first limbs."""
        if not (dropped := len(self.limbs) - length):
            return self
        error = (self.error >> LIMB_BITS * dropped) + 1 + self.limbs[0].shape[1]
        return FixedMatrix(self.limbs[:length], error)

    def _integers(self) -> NDArray[np.int64]:
        return np.array([_dense(limb) for limb in self.limbs], np.int64)


def geometric_sum(step: FixedMatrix, start: FixedMatrix, norm: Fraction) -> FixedMatrix:
    """Σ step^t·start over t ≥ 0, where the rows of the true `step` sum to `norm`, below 1.

    Doubles propose corrections to X = start + step·X. The bound rests on the last residual alone:
    X is off by at most that residual over 1 − norm.
    """
    length = len(step.limbs)
    identity = np.eye(step.limbs[0].shape[0])
    rough = sum(_dense(limb) / float(BASE) ** place for place, limb in enumerate(step.limbs[:4], 1))
    inverse = np.linalg.inv(identity - rough)
    constant = start._integers()
    total, residual, previous = np.zeros_like(constant), constant, None
    while True:
        head, skipped = _leading(residual)
        correction = inverse @ head / BASE**3
        for limb in total[skipped : skipped + 4]:
            whole = np.floor(correction)
            limb += whole.astype(np.int64)
            correction = (correction - whole) * BASE
        # No true entry is outside [0, 1], and the products are exact only near that range.
        np.clip(_carry(total)[0], -1, BASE, out=total[0])
        guess = FixedMatrix(total.astype(float), 0)
        walked = step * guess
        residual = walked._integers()
        residual += constant
        residual -= total
        size = _row_sum_bound(residual)
        # The product's bound is for a factor of norm 1, which the guess may exceed.
        noise = start.error + walked.error * (1 + (_row_sum_bound(total) >> LIMB_BITS * length))
        if size <= noise or (previous is not None and 2 * size > previous):
            return FixedMatrix(guess.limbs, ceil((size + noise) / (1 - norm)))
        previous = size


def _dense(matrix: Any) -> NDArray[Any]:
    dense: NDArray[Any] = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    return dense


def _carry(sums: NDArray[np.int64], lowest: int = 0) -> NDArray[np.int64]:
    """Bring every limb but the first into [lowest, lowest + BASE), in place."""
    for place in range(len(sums) - 1, 0, -1):
        carry = sums[place] - lowest >> LIMB_BITS
        sums[place - 1] += carry
        sums[place] -= carry << LIMB_BITS
    return sums


def _carried(sums: NDArray[np.int64]) -> Any:
    return _carry(sums).astype(float)


def _leading(limbs: NDArray[np.int64]) -> tuple[NDArray[np.float64], int]:
    """Four limbs as doubles in units of the fourth, and how many limbs of zeros precede them."""
    balanced = _carry(limbs.copy(), -BASE // 2)
    last = len(limbs) - 4
    skipped = next((place for place in range(last) if balanced[place].any()), last)
    head = np.zeros(limbs.shape[1:])
    for limb in balanced[skipped : skipped + 4]:
        head = head * BASE + limb
    return head, skipped


def _row_sum_bound(limbs: NDArray[np.int64]) -> int:
    """At least the largest absolute row sum, in units of the last limb."""
    sums = np.array([np.abs(limb).sum(axis=1) for limb in _carry(limbs.copy(), -BASE // 2)])
    return int(joined(sums).max())


def joined(limbs: NDArray[Any]) -> NDArray[Any]:
    """Python's integers from their limbs, in units of the last."""
    total = np.zeros(limbs.shape[1:], object)
    for limb in limbs.astype(np.int64):
        total = (total << LIMB_BITS) + limb.astype(object)
    return total
