"""Each cell's residual, or its share of a measure, as a heat map."""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from exact import TooLargeError, cell_contributions, relative_residuals, residual_matrix
from exact.markup import short_label
from exact.measures.registry import table_of
from exact.measures.units import NATS, unit_name
from exact.names import full_name, look_up
from lattice.pictures.canvas import AS_TEXT, Canvas, Destination, inches
from lattice.pictures.charts import plotted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_CELLS = 250_000
_MOST_ANNOTATED = 12
_MOST_TICKS = 40
_TITLES = {
    "delta": "Residuals δ = p − q",
    "epsilon": "Relative residuals ε = p/q − 1",
    "mutual_information": "Shares of mutual information ({unit})",
    "adjusted_rand": "Shares of the adjusted Rand index",
}


def draw_residuals(
    a: Any,
    b: Any = None,
    *,
    kind: str = "delta",
    base: int | Fraction | None = None,
    noise: Hashable = None,
    ax: "Axes | None" = None,
    out: Destination = None,
    force: bool = False,
) -> "Figure":
    """A heat map of at most 250,000 cells. Red is positive, blue negative and white zero.

    Args:
        a, b: Two clusterings of the same items, or one `Table` for both.
        kind: "delta", "epsilon", or "mutual_information" or "adjusted_rand" for the cells' shares
            of that measure.
        base: The base of the logarithms, if not e: 2 gives bits.
        noise: A label, or several, whose items are each a block of their own.
        ax: The matplotlib axes to draw on. By default a new figure is made.
        out: An SVG, PNG or PDF file to write.
        force: Whether to replace that file if it exists.

    >>> figure = draw_residuals([0, 0, 1, 1], [0, 0, 1, 1], kind="epsilon")
    >>> figure.axes[0].images[0].get_array().tolist()
    [[1.0, -1.0], [-1.0, 1.0]]
    """
    kind = full_name(kind, _TITLES)
    title = look_up("kind", kind, _TITLES).format(unit=unit_name(NATS, base))
    canvas = Canvas(ax, out, force)
    table = table_of(a, b, noise)._require_counts("a picture")
    height, width = len(table.row_sums), len(table.column_sums)
    if height * width > MAX_CELLS:
        raise TooLargeError(
            f"a heat map has at most {MAX_CELLS:,} cells, not {height:,} × {width:,}; "
            "exact.top_cells lists the cells that matter most"
        )
    residuals: dict[str, Callable[..., Any]] = {
        "delta": residual_matrix,
        "epsilon": relative_residuals,
    }
    matrix = residuals.get(kind, partial(cell_contributions, measure=kind, base=base))(table)
    # Cells of one kind share an object, and hashing an exact value costs more than rounding it.
    distinct = {id(value): value for row in matrix for value in row}
    rounded = {key: plotted(value) for key, value in distinct.items()}
    values = np.array([[rounded[id(value)] for value in row] for row in matrix])

    row_labels = [short_label(label, 24) for label in table.row_labels]
    column_labels = [short_label(label, 24) for label in table.column_labels]
    ax = canvas.axes(
        2.2 + np.clip(0.7 * width, 2.4, 8.4) + 0.08 * max(map(len, row_labels)),
        1.0 + np.clip(0.5 * height, 1.8, 7.5) + 0.08 * max(map(len, column_labels)),
    )
    _paint(ax, values, kind)
    _name_cells(ax, row_labels, column_labels)
    ax.set_title(title)
    return canvas.finish()


def _paint(ax: "Axes", values: NDArray[np.float64], kind: str) -> None:
    from matplotlib.colors import Normalize, TwoSlopeNorm

    reach = float(np.abs(values).max()) or 1.0
    colours, norm = "RdBu_r", Normalize(-reach, reach)
    if kind == "epsilon" and reach > 1:
        # ε is never below −1, and a symmetric scale would bleach the empty cells.
        norm = TwoSlopeNorm(0, -1, reach)
    elif kind == "mutual_information" and values.min() >= 0:
        colours, norm = "Reds", Normalize(0, reach)
    image = ax.imshow(values, cmap=colours, norm=norm, aspect="auto", interpolation="nearest")
    bar = ax.figure.colorbar(image, ax=ax)
    if isinstance(norm, TwoSlopeNorm):
        ticks = [-1, -0.5, 0, reach / 2, reach]
        bar.set_ticks(ticks, labels=[f"{tick:.3g}".replace("-", "−") for tick in ticks])
    ax.grid(visible=False)
    if max(values.shape) > _MOST_ANNOTATED:
        return
    texts = {cell: f"{value:.3g}".replace("-", "−") for cell, value in np.ndenumerate(values)}
    cell_points = 72 * inches(ax)[0] / values.shape[1]
    size = min(9, 1.45 * cell_points / max(map(len, texts.values())))
    for (row, column), text in texts.items():
        is_dark = np.mean(image.to_rgba(values[row, column])[:3]) < 0.45
        ink = "white" if is_dark else "black"
        ax.text(column, row, text, ha="center", va="center", size=size, color=ink)


def _name_cells(ax: "Axes", rows: Sequence[str], columns: Sequence[str]) -> None:
    axes = ax.xaxis, ax.yaxis
    for axis, labels, length in zip(axes, (columns, rows), inches(ax), strict=True):
        room = max(1, min(_MOST_TICKS, int(length / 0.17)))
        places = range(0, len(labels), -(-len(labels) // room))
        is_crowded = axis is ax.xaxis and 0.1 * max(map(len, labels)) * len(places) > length
        shown = [labels[place] for place in places]
        axis.set_ticks(places, shown, size=9, rotation=90 if is_crowded else 0, **AS_TEXT)
    ax.set(xlabel="blocks of b", ylabel="blocks of a")
