"""How partitions, tables and results look in a notebook. What is large is abbreviated."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from exact.markup import GAP, MOST_SHOWN, cell_text, html_table, short_label, show, shown_positions
from exact.measures.all_pairs import Pairwise
from exact.numbers import Real
from exact.numbers.brief import brief_latex, real_summary
from exact.series.expansion import MutualInformationSeries
from exact.table.contingency import DirectSum, Table
from exact.table.partition import Partition

_MOST_ITEMS = 60
_BLOCKS_SHOWN = 6
_ITEMS_SHOWN = 5
_SERIES_TOTALS = "partial_sum", "remainder_bound", "converges"


def partition_text(partition: Partition) -> str:
    """Bar notation, or its beginning and the size if there are many items.

    >>> partition_text(Partition.top(1000))
    '1,2,3,4,5,… (1,000 items in 1 block)'
    """
    if partition.n <= _MOST_ITEMS:
        return str(partition)
    return f"{'|'.join(_first_blocks(partition))} ({_extent(partition)})"


def partition_latex(partition: Partition) -> str:
    r"""Bar notation as a formula.

    >>> print(partition_latex(Partition.parse("12|3")))
    $12 \mid 3$
    """
    if partition.n <= _MOST_ITEMS:
        return "$" + str(partition).replace("|", r" \mid ") + "$"
    blocks = r" \mid ".join(_first_blocks(partition)).replace(GAP, r"\ldots")
    return rf"${blocks} \quad \text{{({_extent(partition)})}}$"


def partition_summary(partition: Partition) -> str:
    """The plain text that a notebook stores beside the formula: `repr`, unless that is long."""
    is_small = partition.n <= _MOST_ITEMS
    return repr(partition) if is_small else f"<Partition {partition_text(partition)}>"


def _first_blocks(partition: Partition) -> list[str]:
    blocks = []
    for label, size in enumerate(partition.sizes[:_BLOCKS_SHOWN]):
        items = ",".join(map(str, np.flatnonzero(partition.codes == label)[:_ITEMS_SHOWN] + 1))
        blocks.append(f"{items},{GAP}" if size > _ITEMS_SHOWN else items)
    return [*blocks, GAP] if len(partition.sizes) > _BLOCKS_SHOWN else blocks


def _extent(partition: Partition) -> str:
    blocks = len(partition.sizes)
    return f"{partition.n:,} items in {blocks:,} {'block' if blocks == 1 else 'blocks'}"


def matrix_html(
    rows: Sequence[Hashable],
    columns: Sequence[Hashable],
    value: Callable[[int, int], object],
    caption: str = "",
) -> str:
    """A labelled matrix, asking only for the values that it shows."""
    across = shown_positions(len(columns))
    body = (
        [
            GAP if i is None else short_label(rows[i]),
            *(GAP if i is None or j is None else cell_text(value(i, j)) for j in across),
        ]
        for i in shown_positions(len(rows))
    )
    headings = ["", *(GAP if j is None else short_label(columns[j]) for j in across)]
    return html_table(body, headings=headings, caption=caption)


def table_html(table: Table) -> str:
    """The counts under their labels, with the margins. A direct sum lists its parts."""
    if isinstance(table, DirectSum):
        parts = [
            [cell_text(copies), table_summary(part)] for part, copies in table.parts[:MOST_SHOWN]
        ]
        if len(table.parts) > MOST_SHOWN:
            parts.append([GAP, GAP])
        return html_table(parts, headings=["copies", "part"], caption=_table_extent(table))
    rows, columns, counts = table.arrays
    height, width = len(table.row_sums), len(table.column_sums)

    def count(i: int, j: int) -> Any:
        if i == height:
            return table.n if j == width else table.column_sums[j]
        if j == width:
            return table.row_sums[i]
        start, end = np.searchsorted(rows, [i, i + 1])
        place = start + np.searchsorted(columns[start:end], j)
        return counts.item(place) if place < end and columns[place] == j else 0

    labels = [*table.row_labels, "Σ"], [*table.column_labels, "Σ"]
    return matrix_html(*labels, count, _table_extent(table))


def table_summary(table: Table) -> str:
    """The plain text that a notebook stores beside the table: `repr`, unless that is long."""
    parts = [part for part, _ in table.parts] if isinstance(table, DirectSum) else [table]
    cells = sum(MOST_SHOWN**2 if isinstance(p, DirectSum) else len(p.sparse.counts) for p in parts)
    return repr(table) if cells <= MOST_SHOWN**2 else f"<Table: {_table_extent(table)}>"


def _table_extent(table: Table) -> str:
    items = f"N = {cell_text(table.n)}"
    if isinstance(table, DirectSum):
        return f"a direct sum, {items}"
    return f"{len(table.row_sums):,} × {len(table.column_sums):,}, {items}"


def pairwise_html(result: Pairwise) -> str:
    """The square of values, in decimals, under the clusterings' names."""
    return matrix_html(result.names, result.names, result.decimal_text)


def series_summary(series: MutualInformationSeries) -> str:
    """The plain text that a notebook stores beside the terms."""
    facts = (f"{name}: {cell_text(getattr(series, name))}" for name in ("order", *_SERIES_TOTALS))
    return f"<MutualInformationSeries {', '.join(facts)}>"


def series_html(series: MutualInformationSeries) -> str:
    """Each term, then the partial sum, the bound on the remainder and whether it converges."""
    orders = list(series.terms)
    rows = [
        [GAP, GAP] if i is None else [f"term {orders[i]}", cell_text(series.terms[orders[i]])]
        for i in shown_positions(len(orders))
    ]
    return html_table(rows + [[name, cell_text(getattr(series, name))] for name in _SERIES_TOTALS])


show(Real, latex=lambda value: f"${brief_latex(value)}$", summary=real_summary)
show(Partition, latex=partition_latex, summary=partition_summary)
show(Table, html=table_html, summary=table_summary)
show(Pairwise, html=pairwise_html)
show(MutualInformationSeries, html=series_html, summary=series_summary)
