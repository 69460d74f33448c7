"""Putting a laid-out diagram on axes. Importing this imports matplotlib."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch

from exact import Partition
from exact.numbers import Exact
from exact.numbers.brief import brief_text
from lattice.order.hasse import Edge
from lattice.pictures.canvas import AS_TEXT, GREY, RED, Canvas, inches
from lattice.pictures.geometry import FONT_SIZE, Geometry, text_width
from lattice.pictures.layout import Layers
from lattice.pictures.selection import edge_between

_FILLS = {"ends": "#ffd9b8", "meet": "#b5dcf5", "join": "#b3e8d3"}
_FEW_EDGES = 12
_MOST_LABELLED_EDGES = 40
_LONGEST_SHORT_LABEL = 5
_KEY_ROWS = 24


def weight_text(weight: Exact) -> str:
    """An exact weight as a diagram prints it."""
    return brief_text(weight, 60).replace("**", "^").replace("*", "·")


class Painter:
    """Draws one diagram, and gathers its legend on the way."""

    def __init__(
        self, canvas: Canvas, layers: Layers, edges: Sequence[Edge], weights: Mapping[Edge, Exact]
    ) -> None:
        self._layers, self._edges, self._weights = layers, edges, weights
        self._texts = {weight: weight_text(weight) for weight in sorted(set(weights.values()))}
        longest = max(self._texts.values(), key=len, default="")
        is_short = len(longest) <= _LONGEST_SHORT_LABEL
        self._labels_fit = len(edges) <= (_MOST_LABELLED_EDGES if is_short else _FEW_EDGES)
        room = 1.5 * text_width(longest) + 0.6 if weights and self._labels_fit else 0
        self._geometry = geometry = Geometry(layers, room)
        self._ax: Axes = canvas.axes(geometry.width, geometry.height, margins=False)
        width, height = inches(self._ax)
        # Axes smaller than the diagram's own size shrink its lettering with it.
        self._scale = min(1, width / geometry.width, height / geometry.height)
        self._key_size = FONT_SIZE * self._scale * max(1, geometry.width / 14)
        self._legend: list[Artist] = []

    def paint(
        self,
        path: Sequence[Partition],
        path_label: str,
        marks: Mapping[str, Sequence[Partition]],
        title: str,
    ) -> None:
        """Draw everything. `marks` has the partitions that are "ends", "meet" and "join"."""
        self._paint_frame(title)
        self._paint_nodes(marks, path)
        self._paint_path(path, path_label)
        self._paint_edges()
        if self._weights:
            self._paint_weights([edge_between(*step) for step in pairwise(path)])
        if self._legend:
            legend = self._ax.legend(
                handles=self._legend,
                loc="upper left",
                bbox_to_anchor=(1, 1),
                frameon=False,
                fontsize=self._key_size,
                ncols=-(-len(self._legend) // _KEY_ROWS),
            )
            for text in legend.get_texts():
                text.set(**AS_TEXT)

    def _paint_frame(self, title: str) -> None:
        ax, geometry = self._ax, self._geometry
        lowest = self._layers[0][0].n - len(self._layers[0][0].sizes)
        ranks = [f"rank {lowest + level}" for level in range(len(self._layers))]
        ax.set(xlim=(0, geometry.width), ylim=(0, geometry.height), xticks=[], frame_on=False)
        ax.set_yticks(geometry.levels, ranks, color="#666666", size=0.9 * self._key_size)
        ax.tick_params(length=0)
        ax.grid(visible=False)
        ax.set_title(title, size=1.1 * self._key_size, **AS_TEXT)

    def _paint_nodes(
        self, marks: Mapping[str, Sequence[Partition]], path: Sequence[Partition]
    ) -> None:
        # An end that is also the meet or the join takes that colour, and keeps its bold border.
        fills = {node: _FILLS[role] for role, nodes in marks.items() for node in nodes}
        outlined = {*path, *marks.get("ends", ())}
        for node, box in self._geometry.boxes.items():
            frame = {
                "boxstyle": "round,pad=0.25",
                "facecolor": fills.get(node, "white"),
                "edgecolor": RED if node in outlined else "#666666",
                "linewidth": self._scale * (1.6 if node in outlined else 0.6),
            }
            rotation = 90 if node in self._geometry.upright else 0
            self._write(box.x, box.y, str(node), FONT_SIZE, bbox=frame, rotation=rotation)
        for role, nodes in marks.items():
            label = f"{role}: {' and '.join(map(str, nodes))}"
            border = RED if role == "ends" else "#666666"
            fill = _FILLS[role] if _FILLS[role] in fills.values() else "white"
            self._legend.append(Patch(facecolor=fill, edgecolor=border, label=label))

    def _paint_path(self, path: Sequence[Partition], label: str) -> None:
        for start, end in pairwise(path):
            edge = edge_between(start, end)
            low, high = self._geometry.segment(edge)
            arrow = FancyArrowPatch(
                *((low, high) if edge[0] == start else (high, low)),
                arrowstyle="-|>",
                mutation_scale=16 * self._scale,
                linewidth=2.4 * self._scale,
                color=RED,
                shrinkA=0,
                shrinkB=1,
                zorder=2,
            )
            self._ax.add_patch(arrow)
        if len(path) > 1:
            self._legend.append(Line2D([], [], color=RED, linewidth=2.4, label=label))

    def _paint_edges(self) -> None:
        colours: Any = GREY
        if self._weights and not self._labels_fit:
            shades = colormaps["viridis"](np.linspace(0.82, 0, len(self._texts)))
            shade_of = dict(zip(self._texts, map(tuple, shades), strict=True))
            colours = [shade_of[self._weights[edge]] for edge in self._edges]
            self._legend += [
                Line2D([], [], color=shade_of[weight], linewidth=2.4, label=text)
                for weight, text in self._texts.items()
            ]
        thickness = self._scale * (1.0 if len(self._edges) < 200 else 0.5)
        segments = [self._geometry.segment(edge) for edge in self._edges]
        self._ax.add_collection(
            LineCollection(segments, colors=colours, linewidths=thickness, zorder=1), autolim=False
        )

    def _paint_weights(self, on_path: Sequence[Edge]) -> None:
        labelled = [*on_path, *(self._edges if self._labels_fit else ())]
        labels = {edge: self._texts[self._weights[edge]] for edge in labelled}
        backing = {"boxstyle": "round,pad=0.12", "facecolor": "white", "edgecolor": "none"}
        for edge, place in self._geometry.label_places(labels).items():
            colour = RED if edge in on_path else "#444444"
            self._write(*place, labels[edge], FONT_SIZE - 1, color=colour, bbox=backing)

    def _write(self, x: float, y: float, text: str, size: float, **style: Any) -> None:
        self._ax.text(
            x, y, text, size=size * self._scale, ha="center", va="center", **AS_TEXT, **style
        )
