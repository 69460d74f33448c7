"""One measure between all pairs of runs, as a heat map."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from exact import TooLargeError, pairwise
from exact.markup import short_label
from exact.measures.all_pairs import measure_or_cover_measure, named_clusterings, none_if_undefined
from lattice.pictures.canvas import AS_TEXT, Canvas, Destination
from lattice.pictures.grid import named_grid, write_values

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_RUNS = 500


def draw_similarity(
    runs: Any,
    measure: Callable[..., Any] | str = "ARI",
    *,
    grouped: bool = False,
    ax: "Axes | None" = None,
    out: Destination = None,
    force: bool = False,
    **options: Any,
) -> "Figure":
    """A measure between all pairs of at most 500 runs. Dark is alike, and blank is undefined.

    Args:
        runs: A mapping from names to clusterings, a sequence of them, or a DataFrame.
        measure: A measure of partitions or of covers, or its name.
        grouped: Whether to put like runs side by side, in place of keeping their order.
        ax: The matplotlib axes to draw on. By default a new figure is made.
        out: An SVG, PNG or PDF file to write.
        force: Whether to replace that file if it exists.
        **options: As in `exact.pairwise`, such as `noise` and `norm`.

    >>> figure = draw_similarity({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1]})
    >>> figure.axes[0].images[0].get_array().tolist()
    [[1.0, -0.5], [-0.5, 1.0]]
    """
    canvas, formula = Canvas(ax, out, force), measure_or_cover_measure(measure)
    named = named_clusterings(runs)
    if len(named) > MAX_RUNS:
        raise TooLargeError(f"at most {MAX_RUNS} runs are drawn, not {len(named):,}")
    values = pairwise(named, formula, **none_if_undefined(formula) | options).to_numpy()
    is_distance = getattr(formula, "kind", None) == "distance"
    order = _like_with_like(values) if grouped and len(named) > 2 else np.arange(len(named))
    values, names = values[np.ix_(order, order)], [named[i][0] for i in order]

    ax = named_grid(canvas, names, names)
    colours = "Blues_r" if is_distance else "Blues"
    image = ax.imshow(values, colours, aspect="auto", interpolation="nearest")
    title = measure if isinstance(measure, str) else getattr(measure, "__name__", "")
    ax.figure.colorbar(image, ax=ax, aspect=30).set_label(short_label(title, 60), **AS_TEXT)
    write_values(ax, ".3g" if (abs(values) >= 10).any() else ".2f")
    return canvas.finish()


def _like_with_like(values: NDArray[np.float64]) -> NDArray[np.intp]:
    """An order of the runs in which those with like rows are neighbours."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import pdist

    tree = linkage(pdist(np.nan_to_num(values)), "average", optimal_ordering=True)
    return np.asarray(leaves_list(tree), np.intp)
