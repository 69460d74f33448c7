"""The Hasse diagram of an order among named things, with edges that are proved or not."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from textwrap import fill
from typing import Any

import networkx as nx
from matplotlib.lines import Line2D

from exact.markup import short_label
from lattice.pictures.canvas import AS_TEXT, BLUE, RED, Canvas
from lattice.pictures.layout import untangled

_PITCH, _PITCH_OF_A_BEND, _RISE = 1.3, 0.4, 1.35
_LINE = 14
_STYLES: dict[bool, dict[str, Any]] = {
    True: {"color": BLUE, "label": "proved for every n"},
    False: {"color": RED, "linestyle": "--", "label": "no counterexample, and no proof"},
}


def paint_order(
    canvas: Canvas,
    labels: Mapping[str, str],
    edges: Mapping[tuple[str, str], bool],
    notes: Sequence[str],
) -> None:
    """Each edge goes up from its first end, and says if it is proved. Two may join a level pair."""
    graph = nx.DiGraph(list(edges))
    level = _levels(graph)
    # An edge that passes a layer gets a place in it, and so runs through no label.
    routes: dict[tuple[str, str], list[Any]] = {
        (a, b): [a, *((a, b, k) for k in range(level[a] + 1, level[b])), b] for a, b in edges
    }
    level |= {bend: bend[2] for route in routes.values() for bend in route[1:-1]}
    parts = sorted(nx.weakly_connected_components(graph), key=lambda part: (-len(part), min(part)))
    places: dict[Any, tuple[float, float]] = {}
    right = 0.0
    for part in parts:
        own = [route for (a, _), route in routes.items() if a in part]
        nodes = list(dict.fromkeys(node for route in own for node in route))
        layers = [[x for x in nodes if level[x] == k] for k in sorted({level[x] for x in nodes})]
        links = [(x, y) for route in own for x, y in pairwise(route) if level[x] < level[y]]
        widths = {x: _PITCH if x in labels else _PITCH_OF_A_BEND for x in nodes}
        width = max(sum(map(widths.__getitem__, layer)) for layer in layers)
        for layer in untangled(layers, links):
            at, stretch = right, width / sum(map(widths.__getitem__, layer))
            for node in layer:
                places[node] = at + widths[node] * stretch / 2, level[node] * _RISE
                at += widths[node] * stretch
        right += width
    if apart := [label.replace("\n", " ") for name, label in labels.items() if name not in graph]:
        notes = [*notes, f"Joined to no other: {', '.join(map(short_label, apart))}."]
    right, top = max(right, 3), max(level.values(), default=0) * _RISE
    ax = canvas.axes(right, top + 1, margins=False)
    ax.set(xlim=(0, right), ylim=(-0.5, top + 0.5))
    ax.set_axis_off()
    for edge, route in routes.items():
        points = [
            (places[node][0], places[node][1] + rise)
            for node in route
            for rise in ((0,) if node in labels else (-_RISE / 5, _RISE / 5))
        ]
        ax.plot(*zip(*points, strict=True), lw=1.2, **_STYLES[edges[edge]])
    box = {"boxstyle": "round", "facecolor": "white", "edgecolor": "0.6"}
    for name in graph:
        text = "\n".join(_broken(short_label(line)) for line in labels[name].splitlines())
        ax.text(*places[name], text, ha="center", va="center", size=9, bbox=box, **AS_TEXT)
    key = [Line2D([], [], **style) for style in _STYLES.values()]
    ax.legend(handles=key, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    caption = "\n".join(fill(note, int(_LINE * right)) for note in notes)
    ax.text(right / 2, -0.6, caption, ha="center", va="top", size=9, **AS_TEXT)


def _levels(graph: "nx.DiGraph[str]") -> dict[Any, int]:
    """Each node stands over all that are below it, and a least one just under its neighbours."""
    groups = nx.condensation(graph)
    of = {x: k for k, layer in enumerate(nx.topological_generations(groups)) for x in layer}
    for x in groups:
        if not groups.in_degree(x):
            of[x] = min((of[y] for y in groups[x]), default=1) - 1
    return {name: of[x] for name, x in groups.graph["mapping"].items()}


def _broken(name: str) -> str:
    """A long name on several lines, each of which ends at an underscore."""
    lines = fill(name.replace(" ", "\0").replace("_", "_ "), _LINE + 2)
    return lines.replace(" ", "").replace("\0", " ")
