"""The linear relaxation, solved roughly in floats, and the exact bound that its duals give.

The method is the primal-dual hybrid gradient, with Halpern's averaging and restarts. A step is two
sparse products, and a few hundred steps show which cuts to add next. The simplex method takes far
longer over these degenerate programmes, and a bound has no need of an exact solution.
"""

from typing import Any, NamedTuple

import numpy as np

from exact.ranges import distinct
from lattice.median.arrays import Array, Labels
from lattice.median.deadline import Deadline
from lattice.median.pairs.cuts import Cuts

_STEPS = 50


class Rows(NamedTuple):
    """Inequalities Ax ≤ b over all the pairs, with a multiplier for each."""

    matrix: Any
    limits: Labels
    duals: Array

    def only(self, kept: Array) -> "Rows":
        return Rows(self.matrix[kept], self.limits[kept], self.duals[kept])


class Relaxation:
    """Minimise Σ c_uv·x_uv between given limits on x, subject to `rows`.

    Pairs are numbered as in the upper triangle of the matrix. Floats count in `unit`, the largest
    of the costs.
    """

    def __init__(self, costs: Array, max_blocks: int) -> None:
        from scipy.sparse import csr_array

        self.atoms, self.max_blocks = len(costs), max_blocks
        self.first, self.second = np.triu_indices(self.atoms, 1)
        self.costs = costs[self.first, self.second]
        self.unit = max(1, int(abs(self.costs).max()))
        self._floats = np.asarray(self.costs / self.unit, float)
        self.rows = Rows(csr_array((0, len(self.costs))), np.empty(0, np.intp), np.empty(0))
        self.x = (self._floats < 0).astype(float)
        self.work = 0
        """Roughly how many entries the last call of `improve` looked at."""
        self._balance = float(abs(self._floats).mean()) or 1.0

    def point(self) -> Array:
        """x as a symmetric matrix."""
        matrix = np.zeros((self.atoms, self.atoms))
        matrix[self.first, self.second] = matrix[self.second, self.first] = self.x
        return matrix

    def drop_idle(self) -> None:
        """Drop the rows that add nothing to the bound."""
        self.rows = self.rows.only(self.rows.duals > 0)

    def add(self, cuts: Cuts) -> None:
        """Add a row for each cut."""
        from scipy.sparse import csr_array, vstack

        i, j = np.triu_indices(cuts.atoms.shape[1], 1)
        products = -cuts.signs[:, i] * cuts.signs[:, j]
        used = products != 0
        u, v = cuts.atoms[:, i][used], cuts.atoms[:, j][used]
        low, high = np.minimum(u, v), np.maximum(u, v)
        pairs = low * (2 * self.atoms - low - 1) // 2 + high - low - 1
        starts, shape = np.append(0, used.sum(axis=1).cumsum()), (len(used), len(self.costs))
        added = csr_array((products[used].astype(float), pairs, starts), shape)
        self.rows = Rows(
            vstack([self.rows.matrix, added], "csr"),
            np.append(self.rows.limits, cuts.limits(self.max_blocks)),
            np.append(self.rows.duals, np.zeros(len(used))),
        )

    def improve(self, lower: Array, upper: Array, deadline: Deadline) -> float:
        """Take some steps towards the optimum, and return a rough bound."""
        from scipy.sparse import csr_array

        # A pair in no row sits at the limit that its cost prefers.
        x, self.x = self.x, np.where(self._floats < 0, upper, lower).astype(float)
        matrix, limits, y = self.rows
        if not len(y):
            return float(self._floats @ self.x)
        pairs, columns = distinct(matrix.indices.astype(np.intp))
        a = csr_array((matrix.data, columns, matrix.indptr), (len(y), len(pairs)))
        c, low, high = self._floats[pairs], lower[pairs] * 1.0, upper[pairs] * 1.0
        # These step sizes are safe for any matrix of ±1 (Pock and Chambolle).
        in_column, in_row, transpose = np.bincount(columns), np.diff(matrix.indptr), a.T
        down, up = 1 / (self._balance * in_column), self._balance / in_row
        x_start, y_start = x_mean, y_mean = x[pairs], y
        for step in range(_STEPS):
            x = np.minimum(np.maximum(x_mean - down * (c + transpose @ y_mean), low), high)
            beyond = 2 * x - x_mean
            y = np.maximum(y_mean + up * (a @ beyond - limits), 0)
            if step % 10 == 9 and deadline.passed:
                break
            share = (step + 1) / (step + 2)
            x_mean = x_start + share * (beyond - x_start)
            y_mean = y_start + share * (2 * y - y_mean - y_start)
        # The steps are best balanced when x and y travel equally far.
        x_way, y_way = (x - x_start) ** 2 @ in_column, (y - y_start) ** 2 @ in_row
        if x_way > 1e-20 and y_way > 1e-30:
            self._balance = self._balance**0.5 * (y_way / x_way) ** 0.25
        self.work = _STEPS * (20_000 + 2 * a.nnz + 4 * sum(a.shape))
        self.x[pairs], self.rows = 0, Rows(matrix, limits, y)
        outside, reduced = self._floats @ self.x, c + transpose @ y
        self.x[pairs] = x
        return float(outside + reduced @ np.where(reduced < 0, high, low) - y @ limits)

    def proven_bound(self, rows: Rows, lower: Array, upper: Array) -> int:
        """The bound that the rows' multipliers give, whatever they are, in exact arithmetic.

        For y ≥ 0 and Ax ≤ b, c·x ≥ (c + yA)·x − y·b, and each term of that is least at a limit of
        its x. So the duals need not be accurate: they are cut to fractions over a power of two,
        whose numerators sum to less than 2⁶². A partition's cost is whole, so the bound is rounded
        up.
        """
        matrix, limits, duals = rows.only((rows.duals > 0) & (rows.duals < 2**20))
        bits = 61 - int(duals.sum() + 1).bit_length()
        y = np.ldexp(duals, bits).astype(np.int64)
        pulls = matrix.astype(np.int64).T @ y
        pairs = np.flatnonzero(pulls)
        outside = int(self.costs[np.where(self.costs < 0, upper, lower) & (pulls == 0)].sum())
        reduced = (self.costs[pairs].astype(object) << bits) + pulls[pairs].astype(
            object
        ) * self.unit
        inside = int(reduced[np.where(reduced < 0, upper[pairs], lower[pairs])].sum())
        inside -= int((y.astype(object) * limits.astype(object)).sum()) * self.unit
        return outside - (-inside >> bits)
