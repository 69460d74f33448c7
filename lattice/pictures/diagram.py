"""The Hasse diagram, or a part of it, as a picture."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from operator import index
from typing import TYPE_CHECKING

from exact import Partition, TooLargeError
from exact.markup import short_label
from exact.measures.units import NATS, in_base, unit_name
from exact.names import look_up
from exact.numbers import Exact
from exact.table.enumeration import Shape
from lattice.order.arguments import check_partitions
from lattice.order.covers import check_path
from lattice.order.hasse import Edge
from lattice.order.weights import WEIGHTS, Weight, WeightLike, gap, weight_at
from lattice.paths.lightest import shortest_path
from lattice.pictures import selection
from lattice.pictures.canvas import Canvas, Destination
from lattice.pictures.layout import by_rank, untangled
from lattice.pictures.selection import MAX_ITEMS, Part, edge_between

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PARTS = {
    "all": "The partitions of {items}",
    "interval": "The interval from meet to join",
    "paths": "All lightest paths",
    "path": "A path",
}
"""What `show` can be, with the title of each."""


def draw(
    n: int | None = None,
    *,
    between: Iterable[Partition | str] | None = None,
    path: Iterable[Partition | str] | str | None = None,
    show: str = "all",
    weight: "WeightLike | None" = None,
    base: int | Fraction | None = None,
    ax: "Axes | None" = None,
    out: Destination = None,
    force: bool = False,
) -> "Figure":
    """The Hasse diagram of the partitions of 1..n, by rank, with at most 1,000 partitions.

    What is marked is always drawn. Weights stand on up to 40 edges, or 12 if they are long. Past
    that the edges are coloured, the legend gives each colour's weight, and only the path has
    labels.

    Args:
        n: The number of items. It can be left out when partitions are given.
        between: Two partitions to mark, with their meet and join. By default the ends of `path`.
        path: A list of neighbours to mark, or "lightest".
        show: "all", the "interval" from the meet to the join, all lightest "paths", or the "path"
            alone.
        weight: A weight as `distance` takes it, to put on the edges. Lightest paths go by "size"
            unless it is given.
        base: The base of the logarithms, if not e: 2 gives bits.
        ax: The matplotlib axes to draw on. By default a new figure is made.
        out: An SVG, PNG or PDF file to write.
        force: Whether to replace that file if it exists.

    >>> figure = draw(between=("12|3", "13|2"), path="lightest", weight="rank")
    >>> figure.axes[0].get_title()
    'The partitions of 3 items, weighted by rank'
    """
    title = look_up("part to show", show, PARTS)
    canvas = Canvas(ax, out, force)
    wants_lightest = isinstance(path, str) and path == "lightest"
    route = [] if path is None or wants_lightest else _checked_path(path)
    ends = route[:1] + route[-1:] if between is None else _two_partitions(between)
    n = _checked_size(n, [*ends, *route])
    if not ends and (wants_lightest or show != "all"):
        raise ValueError("say between which two partitions: --between P Q (between= in Python)")
    if weight is None and (wants_lightest or show == "paths"):
        weight = "size"
    f = None if weight is None else weight_at(weight, n)
    unit = NATS if f is WEIGHTS["entropy"] else ""
    one_unit = in_base(1, base, scales=bool(unit))

    part = _selected(show, n, ends, f)
    if wants_lightest and f:
        route = shortest_path(ends[0], ends[1], f)
    if show == "path" and not route:
        raise ValueError("say which path to show: --path (path= in Python)")
    marks = {"ends": ends, "meet": [ends[0] & ends[1]], "join": [ends[0] | ends[1]]} if ends else {}
    steps = [edge_between(*step) for step in pairwise(route)]
    nodes = part.nodes.union(route, *marks.values())
    edges = sorted(part.edges.union(steps), key=lambda edge: (edge[0].labels, edge[1].labels))
    weights = _edge_weights(edges, f, n, one_unit) if f else {}

    from lattice.pictures.painting import Painter, weight_text

    title = title.format(items="1 item" if n == 1 else f"{n} items")
    path_label = "a lightest path" if wants_lightest else "path"
    if weight is not None:
        title += f", weighted by {short_label(Weight.of(weight).name)}"
        title += f" ({unit_name(unit, base)})" if unit else ""
        path_label += f", of weight {weight_text(sum(weights[step] for step in steps))}"
    painter = Painter(canvas, untangled(by_rank(nodes), edges, steps), edges, weights)
    painter.paint(route, path_label, marks, title)
    return canvas.finish()


def _selected(show: str, n: int, ends: Sequence[Partition], f: Weight | None) -> Part:
    if show == "all":
        return selection.whole_lattice(n)
    if show == "interval":
        return selection.meet_to_join(*ends)
    if show == "paths" and f:
        return selection.lightest_paths(ends[0], ends[1], f)
    return Part(set(), set())


def _edge_weights(edges: Iterable[Edge], f: Weight, n: int, one_unit: Exact) -> dict[Edge, Exact]:
    values = f.on_shapes(n)

    @cache
    def of_step(fine: Shape, coarse: Shape) -> Exact:
        return gap(values[fine] * one_unit, values[coarse] * one_unit)

    return {edge: of_step(edge[0].shape, edge[1].shape) for edge in edges}


def _partitions(given: Iterable[Partition | str]) -> list[Partition]:
    listed = given.replace("→", " ").replace("->", " ").split() if isinstance(given, str) else given
    return [Partition.parse(item) if isinstance(item, str) else item for item in listed]


def _two_partitions(between: Iterable[Partition | str]) -> list[Partition]:
    ends = _partitions(between)
    if len(ends) != 2:
        raise ValueError(f"between takes two partitions, not {len(ends)}")
    return ends


def _checked_path(path: Iterable[Partition | str]) -> list[Partition]:
    route = _partitions(path)
    if len(route) > selection.MAX_NODES:
        raise TooLargeError(f"a picture has at most {selection.MAX_NODES:,} partitions")
    check_path(route)
    return route


def _checked_size(n: int | None, given: Sequence[Partition]) -> int:
    check_partitions(*given)
    if n is None and not given:
        raise ValueError("give the number of items, or the partitions to draw")
    size = given[0].n if n is None else index(n)
    if size < 1:
        raise ValueError(f"the number of items is at least 1, not {size}")
    if given and given[0].n != size:
        raise ValueError(f"n is {size}, but the partitions have {given[0].n} items")
    if size > MAX_ITEMS:
        raise TooLargeError(
            f"a picture shows the whole lattice to n = 7, and a part of it to n = {MAX_ITEMS}; "
            "Partition.restrict gives the partition of fewer items"
        )
    return size
