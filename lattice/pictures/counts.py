"""The table of counts as a heat map, with matched blocks on its diagonal."""

import re
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from exact import Table, TooLargeError
from exact.labels.encoding import Encoded
from exact.labels.pairing import paired
from exact.labels.selection import blocks_named, check_named, encode_for
from exact.markup import short_label
from exact.measures.assignment import matched_cells
from exact.measures.registry import table_of
from exact.table.contingency import cross_tabulate
from lattice.pictures.canvas import AS_TEXT, Canvas, Destination
from lattice.pictures.grid import named_grid, write_in_cells

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_BLOCKS = 200
_MOST_COUNTS = 400
_RULES: dict[str, Any] = {"colors": "0.85", "linewidths": 0.3}


def draw_table(
    a: Any,
    b: Any = None,
    *,
    noise: Any = None,
    ignore: Any = None,
    names: tuple[str, str] | None = None,
    ax: "Axes | None" = None,
    out: Destination = None,
    force: bool = False,
) -> "Figure":
    """The counts of two clusterings of at most 200 blocks each, with a best matching diagonal.

    A cell's colour is its share of its row, so that a small class shows as well as a large one. Of
    over 400 counts, only those with 2% of their row are written.

    Args:
        a, b: Two clusterings of the same items, or one `Table` for both. `a` gives the rows.
        noise: A label, or several, of outliers. It is matched with nothing, and comes last.
        ignore: A label, or several, of `a` whose items are left out.
        names: What to call the two. By default a column's own name is used.
        ax: The matplotlib axes to draw on. By default a new figure is made.
        out: An SVG, PNG or PDF file to write.
        force: Whether to replace that file if it exists.

    >>> figure = draw_table(["cat", "cat", "dog"], [7, 7, 5])
    >>> [name.get_text() for name in figure.axes[0].get_xticklabels()]
    ['7', '5']
    """
    canvas = Canvas(ax, out, force)
    if isinstance(a, Table) or b is None:
        table = table_of(a, b, None, ignore=ignore)._require_counts("a picture")
    else:
        both = encode_for(a, noise, ignore), encode_for(b, noise, ignore)
        check_named(both, noise)
        table = cross_tabulate(*paired(*both, None, ignore, None))
    sides: tuple[Sequence[Hashable], ...] = table.row_labels, table.column_labels
    if max(map(len, sides)) > MAX_BLOCKS:
        raise TooLargeError(
            f"a table is drawn up to {MAX_BLOCKS} blocks a side, not {len(sides[0]):,} × "
            f"{len(sides[1]):,}; exact.cluster_scores gives each block's best match"
        )
    order = _as_counted(sides[0])
    sides, counts = ([sides[0][i] for i in order], sides[1]), np.array(table.counts, object)[order]
    are_noise = [
        blocks_named(Encoded(np.empty(0, np.intp), side), noise, "noise") for side in sides
    ]
    rows, columns = _matched_first(counts, *are_noise)
    counts = counts[np.ix_(rows, columns)]
    shares = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).astype(float)

    ax = named_grid(canvas, [sides[0][i] for i in rows], [sides[1][j] for j in columns])
    image = ax.imshow(shares, "Blues", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, label="share of the row", aspect=30)
    # Lines lead the eye from a stray count to its names.
    ax.hlines(np.arange(1, len(rows)) - 0.5, *ax.get_xlim(), **_RULES)
    ax.vlines(np.arange(1, len(columns)) - 0.5, *ax.get_ylim(), **_RULES)
    cells = {(int(i), int(j)): f"{counts[i, j]}" for i, j in np.argwhere(counts)}
    if len(cells) > _MOST_COUNTS:
        cells = {cell: text for cell, text in cells.items() if shares[cell] >= 0.02}
    write_in_cells(ax, cells)
    own = (getattr(side, "name", None) for side in (a, b))
    of_rows, of_columns = names or ("" if name is None else name for name in own)
    ax.set_ylabel(short_label(of_rows, 60), **AS_TEXT)
    ax.set_xlabel(short_label(of_columns, 60), **AS_TEXT)
    return canvas.finish()


def _as_counted(labels: Sequence[Hashable]) -> list[int]:
    """The labels' order, but with "c2" before "c10": files and scanpy give numbers as text."""
    texts = (label if isinstance(label, str) else "" for label in labels)
    padded = [re.sub(r"\d+", lambda number: number[0].zfill(20), text) for text in texts]
    return sorted(range(len(labels)), key=padded.__getitem__)


def _matched_first(
    counts: NDArray[Any], noise_rows: NDArray[np.bool_], noise_columns: NDArray[np.bool_]
) -> tuple[list[int], list[int]]:
    """The rows and the columns: matched ones, then the others by their fullest cell, then noise."""
    matchable = counts * np.outer(~noise_rows, ~noise_columns)
    matched = sorted(matched_cells(Table(matchable))) if matchable.any() else []
    rows, columns = [i for i, _, _ in matched], [j for _, j, _ in matched]

    def others(lines: NDArray[Any], taken: list[int], is_noise: NDArray[np.bool_]) -> list[int]:
        left = [line for line in range(len(lines)) if line not in taken]
        return sorted(left, key=lambda line: (is_noise[line], np.argmax([*lines[line], 0])))

    return (
        rows + others(counts[:, columns], rows, noise_rows),
        columns + others(counts[rows].T, columns, noise_columns),
    )
