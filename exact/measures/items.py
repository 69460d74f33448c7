"""Which cell of the table each item is in, for results that are given item by item."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.labels.encoding import align
from exact.labels.pairing import pair_clusterings
from exact.table.contingency import Table


def items_in_cells(
    a: Any, b: Any, noise: Hashable = None
) -> tuple[Table, NDArray[np.intp], Sequence[Hashable] | None]:
    """The table, each item's position in its `entries()`, and the items if they have names.

    >>> items_in_cells([1, 0, 0], [0, 0, 1])[1].tolist()
    [2, 0, 1]
    """
    if isinstance(a, Table):
        raise TypeError("a Table does not say which item is where; pass the two clusterings")
    first, second, _ = pair_clusterings(a, b, noise, None, None)
    rows, columns = first.codes.astype(np.intp), align(first, second).astype(np.intp)
    _, cell_of_item = np.unique(rows * len(second.labels) + columns, return_inverse=True)
    return Table.from_labels(rows, columns), cell_of_item, first.items
