"""How items flow from each clustering to the next, as across resolutions."""

from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact import TooLargeError
from exact.labels.selection import blocks_named, check_named
from exact.markup import short_label
from exact.measures.all_pairs import lined_up, named_clusterings
from exact.table.contingency import cross_tabulate
from lattice.pictures.canvas import AS_TEXT, BLUE, Canvas, Destination, inches
from lattice.pictures.grid import LONGEST_NAME

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Floats: TypeAlias = NDArray[np.float64]

MAX_RUNS, MAX_BLOCKS = 40, 100
_LEAST_SHARE = 0.05
_LONGEST_INSIDE = 3
_OF_BLOCKS, _OF_NOISE = "#a6d4ee", "#dddddd"


def draw_tree(
    runs: Any,
    *,
    noise: Any = None,
    ax: "Axes | None" = None,
    out: Destination = None,
    force: bool = False,
) -> "Figure":
    """A row of blocks for each of at most 40 runs of 100 blocks, joined by the items they share.

    A disc grows with its items, and so does a line. A line is darker the more of the lower block it
    brings, and is left out if it has under 5% of both blocks.

    Args:
        runs: A mapping from names to clusterings, a sequence of them, or a DataFrame, in order.
        noise: A label, or several, of outliers. They make one grey disc.
        ax: The matplotlib axes to draw on. By default a new figure is made.
        out: An SVG, PNG or PDF file to write.
        force: Whether to replace that file if it exists.

    >>> figure = draw_tree({"coarse": [0, 0, 0, 1], "fine": [0, 0, 1, 2]})
    >>> len(figure.axes[0].collections[0].get_segments())
    3
    """
    canvas, named = Canvas(ax, out, force), named_clusterings(runs)
    if len(named) > MAX_RUNS:
        raise TooLargeError(f"a tree has at most {MAX_RUNS} runs, not {len(named):,}")
    encoded = lined_up(named, noise)
    check_named(encoded, noise)
    if (widest := max(len(run.labels) for run in encoded)) > MAX_BLOCKS:
        raise TooLargeError(f"a tree has at most {MAX_BLOCKS} blocks in a run, not {widest:,}")
    sizes = [np.bincount(run.codes) for run in encoded]
    flows = [np.array(cross_tabulate(*step).counts, float) for step in pairwise(encoded)]
    places = _places(flows, list(map(len, sizes)))
    labels = [[short_label(label, 24) for label in run.labels] for run in encoded]
    longest = max(len(label) for row in labels for label in row)

    span = max(x.max() for x in places) - (left := min(x.min() for x in places)) + 1
    wide = max(0.6, 0.09 * longest)
    pitch = 0.75 + (0.05 * longest if wide * span > 10 and longest > _LONGEST_INSIDE else 0)
    names = [short_label(name, LONGEST_NAME) for name, _ in named]
    width = 0.7 + 0.08 * max(map(len, names)) + max(3, min(wide * span, 10), 0.24 * span)
    ax = canvas.axes(width, 0.5 + pitch * len(named))
    ax.set(xlim=(left - 0.7, left + span - 0.3), ylim=(len(named) - 0.4, -0.5), xticks=[])
    ax.set_yticks(range(len(named)), names, **AS_TEXT)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.grid(visible=False)
    unit, room = 72 * inches(ax)[0] / (span + 0.4), min(40 * inches(ax)[1] / len(named), 32)
    largest = max(row.max() for row in sizes)
    _draw_flows(ax, flows, places, lambda items: 0.6 + 0.4 * room * items / largest)
    for row, (run, xs) in enumerate(zip(encoded, places, strict=True)):
        apart = unit * np.diff(np.sort(xs)).min(initial=span)
        widths = np.minimum(room * (0.4 + 0.6 * np.sqrt(sizes[row] / largest)), apart)
        colours = np.where(blocks_named(run, noise, "noise"), _OF_NOISE, _OF_BLOCKS)
        ax.scatter(xs, np.full(len(xs), row), widths**2, colours, edgecolors="white", zorder=2)
        for x, label, disc in zip(xs, labels[row], widths, strict=True):
            style: dict[str, Any] = {"size": min(9, 0.5 * disc), "in_layout": False, **AS_TEXT}
            is_upright = 0.55 * style["size"] * len(label) > apart
            ax.text(x, row, label, ha="center", va="center", rotation=90 * is_upright, **style)
    return canvas.finish()


def _draw_flows(ax: "Axes", flows: list[Floats], places: list[Floats], width_of: Any) -> None:
    from matplotlib.collections import LineCollection

    segments, widths, shades = [], [], []
    for row, flow in enumerate(flows):
        of_upper, of_lower = flow / flow.sum(axis=1, keepdims=True), flow / flow.sum(axis=0)
        for i, j in np.argwhere(np.maximum(of_upper, of_lower) >= _LEAST_SHARE):
            segments.append([(places[row][i], row), (places[row + 1][j], row + 1)])
            widths.append(width_of(flow[i, j]))
            shades.append((BLUE, 0.15 + 0.7 * of_lower[i, j]))
    ax.add_collection(LineCollection(segments, linewidths=widths, colors=shades, zorder=1))


def _places(flows: list[Floats], blocks: list[int]) -> list[Floats]:
    """Where each block stands in its row: near those that it shares items with, and apart."""
    # A block follows the one that gives it most, so that the main lines do not cross.
    ranks = [np.arange(blocks[0], dtype=float)]
    for flow in flows:
        order = np.lexsort((_centres(ranks[-1], flow), ranks[-1][flow.argmax(axis=0)]))
        ranks.append(np.argsort(order).astype(float))
    places, widest = list(ranks), int(np.argmax(blocks))
    # A short row has room for larger discs.
    gaps = np.clip(0.6 * max(blocks) / np.array(blocks), 1, 2.5)
    for row in reversed(range(widest)):
        places[row] = _spread(_centres(places[row + 1], flows[row].T), ranks[row] * gaps[row])
    for row in range(widest + 1, len(blocks)):
        places[row] = _spread(_centres(places[row - 1], flows[row - 1]), ranks[row] * gaps[row])
    return places


def _centres(places: Floats, flow: Floats) -> Floats:
    """For each column, the mean of its rows' places, with the large flows counting for most."""
    centres: Floats = places @ flow**2 / (flow**2).sum(axis=0)
    return centres


def _spread(wanted: Floats, packed: Floats) -> Floats:
    """The places nearest to those `wanted` that keep the order and the gaps of the `packed`."""
    from scipy.optimize import isotonic_regression

    order, spread = np.argsort(packed), packed.copy()
    spread[order] += isotonic_regression((wanted - packed)[order]).x
    return spread
