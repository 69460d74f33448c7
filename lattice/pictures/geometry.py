"""Where a diagram's nodes and edge labels stand, in inches."""

from collections.abc import Mapping
from math import hypot
from typing import NamedTuple, TypeAlias

from exact import Partition
from lattice.order.hasse import Edge
from lattice.pictures.layout import Layers

Point: TypeAlias = tuple[float, float]

FONT_SIZE = 10
_CHARACTER_WIDTH = 0.088
_BAR_WIDTH = 0.047
_LINE_HEIGHT = 0.23
_WIDEST_LEVEL_ROW = 20
_LEAST_WIDTH = 3.0
_TALLEST_GAP = 3.0
_CLEARANCE = 0.04
# The places along an edge to try for its label, from the middle outward.
_SHARES = sorted((step / 40 for step in range(5, 36)), key=lambda share: abs(share - 0.5))


class Box(NamedTuple):
    """A label's centre and size."""

    x: float
    y: float
    width: float
    height: float

    def overlap(self, other: "Box") -> float:
        """The area that the two have in common."""
        across = (self.width + other.width) / 2 - abs(self.x - other.x)
        along = (self.height + other.height) / 2 - abs(self.y - other.y)
        return max(across, 0) * max(along, 0)


class Geometry:
    """The layers from the bottom up. In a row too wide for level labels, they stand upright."""

    def __init__(self, layers: Layers, widest_edge_label: float) -> None:
        longest = [max((text_width(str(node)) for node in row), default=0) for row in layers]
        pitches = [max(length + 0.25, widest_edge_label) for length in longest]
        upright = [
            len(row) * pitch > _WIDEST_LEVEL_ROW for row, pitch in zip(layers, pitches, strict=True)
        ]
        self.width = max(
            _LEAST_WIDTH,
            *(
                len(row) * (_LINE_HEIGHT + 0.03 if is_upright else pitch)
                for row, pitch, is_upright in zip(layers, pitches, upright, strict=True)
            ),
        )
        # A wide diagram needs taller gaps, or its edges would run nearly level.
        gap = min(_TALLEST_GAP, 0.45 + max(0.35, self.width / (2.2 * max(len(layers) - 1, 3))))
        self.boxes: dict[Partition, Box] = {}
        self.upright: set[Partition] = set()
        self.levels: list[float] = []
        bottom = 0.1
        for row, length, pitch in zip(layers, longest, pitches, strict=True):
            is_upright = len(row) * pitch > max(self.width, _WIDEST_LEVEL_ROW)
            height = length if is_upright else _LINE_HEIGHT
            self.levels.append(bottom + height / 2)
            for position, node in enumerate(row):
                x = self.width * (position + 0.5) / len(row)
                width = _LINE_HEIGHT if is_upright else text_width(str(node))
                self.boxes[node] = Box(x, self.levels[-1], width, height)
            self.upright.update(row if is_upright else ())
            bottom += height + gap
        self.height = bottom - gap + 0.1

    def segment(self, edge: Edge) -> tuple[Point, Point]:
        """From the top of the finer end's label to the foot of the coarser end's."""
        low, high = (self.boxes[end] for end in edge)
        return (low.x, low.y + low.height / 2), (high.x, high.y - high.height / 2)

    def label_places(self, labels: Mapping[Edge, str]) -> dict[Edge, Point]:
        """A point on each edge where its label is clear of other labels and, if it can, edges."""
        taken = list(self.boxes.values())
        places = {}
        for edge, text in labels.items():
            others = [self.segment(other) for other in labels if other != edge]
            size = text_width(text) - 0.06, _LINE_HEIGHT - 0.05
            choices = [Box(*_along(self.segment(edge), share), *size) for share in _SHARES]
            costs = [
                (sum(map(box.overlap, taken)), sum(_crowding(line, box) for line in others))
                for box in choices
            ]
            best = choices[costs.index(min(costs))]
            taken.append(best)
            places[edge] = best.x, best.y
        return places


def text_width(text: str) -> float:
    """The width of a label with its padding, or a little more."""
    bars = text.count("|") + text.count(",")
    return _CHARACTER_WIDTH * (len(text) - bars) + _BAR_WIDTH * bars + 0.1


def _along(segment: tuple[Point, Point], share: float) -> Point:
    (x0, y0), (x1, y1) = segment
    return x0 + share * (x1 - x0), y0 + share * (y1 - y0)


def _crowding(segment: tuple[Point, Point], box: Box) -> float:
    """How far an edge reaches into the clear space that a label should have around it."""
    (x0, y0), (x1, y1) = segment
    if not y0 < box.y < y1:
        return 0
    slope = (x1 - x0) / (y1 - y0)
    clear = abs(x0 + slope * (box.y - y0) - box.x) - (box.width + abs(slope) * box.height) / 2
    return max(0, _CLEARANCE - clear / hypot(1, slope))
