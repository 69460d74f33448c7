"""Each cell's residual, or its share of a measure, as a heat map."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from exact import TooLargeError, cell_contributions, relative_residuals, residual_matrix
from exact.measures.registry import table_of
from exact.measures.units import NATS, unit_name
from exact.names import full_name, look_up
from lattice.pictures.canvas import Canvas, Destination
from lattice.pictures.charts import plotted
from lattice.pictures.grid import named_grid, write_values

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_CELLS = 250_000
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

    ax = named_grid(canvas, table.row_labels, table.column_labels)
    _paint(ax, values, kind)
    ax.set(xlabel="blocks of b", ylabel="blocks of a")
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
    write_values(ax, ".3g")
