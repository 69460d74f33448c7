"""The items on which runs are scored, and what a jackknife learns from leaving some out."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.errors import TooLargeError
from exact.labels.encoding import align
from exact.labels.pairing import pair_clusterings
from exact.table.contingency import Table, weighted_table

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[Any]

MAX_ITEMS = 10**12


class Sample(NamedTuple):
    """The cells on which the reference and every run agree, with their counts and their blocks."""

    counts: Integers
    reference: Integers
    runs: tuple[Integers, ...]

    @staticmethod
    def of_table(table: Table) -> "Sample":
        """The sample with one run, whose blocks are the columns of this table.

        >>> Sample.of_table(Table([[2, 0], [1, 3]])).counts.tolist()
        [2, 1, 3]
        """
        if table.n > MAX_ITEMS:
            raise TooLargeError(f"an interval takes at most {MAX_ITEMS:,} items")
        rows, columns, counts = table.arrays
        # A table that was typed in may have empty rows, which are no blocks.
        return Sample(counts, np.cumsum(np.diff(rows, prepend=rows[0]) != 0), (columns,))

    @staticmethod
    def of_two_runs(reference: Any, a: Any, b: Any, noise: Any, ignore: Any) -> "Sample":
        """The sample of three clusterings, under the keywords of `Table.from_labels`.

        >>> Sample.of_two_runs([0, 0, 0], [0, 0, 1], [5, 5, 5], None, None).counts.tolist()
        [2, 1]
        """
        (rows, first, _), (again, second, _) = (
            pair_clusterings(reference, run, noise, ignore, None) for run in (a, b)
        )
        width = len(second.labels)
        both = align(rows, first).astype(np.int64) * width + align(again, second)
        table = Table.from_labels(rows.codes, both)
        blocks, columns, counts = table.arrays
        return Sample(counts, blocks, np.divmod(np.asarray(table.column_labels)[columns], width))

    def tables(self, counts: Integers) -> Iterator[Table]:
        """Each run against the reference, if the cells held so many items."""
        for run in self.runs:
            yield weighted_table(self.reference, run, counts)


class Replicates(NamedTuple):
    """A score, or the first run's less the second's, with each unit left out in turn.

    `values[i]` stands for `copies[i]` units, and a further item moves the score by between the two
    `effects`. The score less its bias is between the `centres`, if there are any, and `doubt` is
    the bias that may be left. The standard error is at least `least_error`, and the jackknife
    overstates its square by `counted_twice`.
    """

    values: Floats
    copies: Integers
    effects: tuple[float, ...]
    centres: tuple[float, ...] = ()
    doubt: float = 0.0
    least_error: float = 0.0
    counted_twice: float = 0.0


def contrast(scores: list[Any]) -> Any:
    """The one score, or the first less the second."""
    return scores[0] - sum(scores[1:])
