"""Linear programmes in floats. What HiGHS finds is only a proposal, for exact code to check."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class SparseColumns(NamedTuple):
    """A matrix, column by column: where each starts, and each entry's row and value."""

    starts: ArrayLike
    rows: ArrayLike
    values: ArrayLike


class Proposal:
    """Where the simplex method stops on: minimise costs·x with x ≥ 0 and lower ≤ matrix·x ≤ upper.

    The `limits` are options of HiGHS, such as `time_limit`.

    >>> found = Proposal([2, 1], SparseColumns([0, 1], [0, 0], [1, 1]), [3], [3])
    >>> found.is_optimal, found.x, found.basis()
    (True, [0.0, 3.0], ([1], []))
    """

    def __init__(
        self,
        costs: ArrayLike,
        matrix: SparseColumns,
        lower: ArrayLike,
        upper: ArrayLike,
        **limits: float,
    ) -> None:
        import highspy

        solver: Any = highspy.Highs()  # type: ignore[no-untyped-call, unused-ignore]
        # A thread's first run fixes how many workers all its later ones get. So go along with
        # what the user's has fixed, or else take one worker and undo that afterwards.
        workers = solver.getThreadSchedulerNumThreads()
        options = {"output_flag": False, "presolve": "off", "threads": workers or 1, **limits}
        for name, value in options.items():
            solver.setOptionValue(name, value)
        # highspy would convert lists itself, and report a Ctrl-C meanwhile as a TypeError.
        costs, lower, upper, values = (
            np.asarray(part, float) for part in (costs, lower, upper, matrix.values)
        )
        starts, rows = (np.asarray(part, np.int32) for part in (matrix.starts, matrix.rows))
        bounds = np.zeros(len(costs)), np.full(len(costs), np.inf)
        solver.addRows(len(lower), lower, upper, 0, starts[:0], rows[:0], values[:0])
        solver.addCols(len(costs), costs, *bounds, len(values), starts, rows, values)
        try:
            solver.run()
        finally:
            if not workers:
                solver.resetThreadScheduler(True)
        self._solver, self._basic = solver, highspy.HighsBasisStatus.kBasic
        self.is_optimal: bool = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
        self.iterations: int = max(solver.getInfo().simplex_iteration_count, 0)
        self.x: list[float] = solver.getSolution().col_value

    def basis(self) -> tuple[list[int], list[int]]:
        """The basic columns, and the rows whose slack is basic."""
        found = self._solver.getBasis()
        columns, rows = (
            [place for place, status in enumerate(statuses) if status == self._basic]
            for statuses in (found.col_status, found.row_status)
        )
        return columns, rows
