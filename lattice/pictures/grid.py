"""What all heat maps share: their size, the names along their sides, and the text in a cell."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from exact.markup import short_label
from lattice.pictures.canvas import AS_TEXT, Canvas, inches

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LONGEST_NAME = 40
_INCHES_FOR_A_NAME = 0.125
_SMALLEST_POINTS = 4.5
_MOST_TEXTS = 1000
_MOST_VALUES = 400
_ENDING_AT_THE_TICK: dict[str, Any] = {"rotation_mode": "anchor", "ha": "right", "va": "center"}


def named_grid(canvas: Canvas, rows: Sequence[Hashable], columns: Sequence[Hashable]) -> "Axes":
    """Axes with these names on their sides. Where they would touch, only some are shown."""
    down, across = (
        [short_label(name, LONGEST_NAME) for name in names] for names in (rows, columns)
    )
    ax = canvas.axes(
        2.2 + _side(len(across), 0.7, 2.4) + 0.08 * max(map(len, down)),
        1.0 + _side(len(down), 0.5, 1.8) + 0.08 * max(map(len, across)),
    )
    for axis, names, length in zip((ax.xaxis, ax.yaxis), (across, down), inches(ax), strict=True):
        places = range(0, len(names), -(-len(names) // max(1, int(length / _INCHES_FOR_A_NAME))))
        size = min(9, 48 * length / len(places))
        is_crowded = axis is ax.xaxis and size / 90 * max(map(len, names)) * len(places) > length
        shown = [names[place] for place in places]
        turn = 45 if length / len(places) > 2.5 * _INCHES_FOR_A_NAME else 90
        turned = {"rotation": turn, **_ENDING_AT_THE_TICK}
        axis.set_ticks(places, shown, size=size, **(turned if is_crowded else {}), **AS_TEXT)
    ax.grid(visible=False)
    return ax


def _side(cells: int, each: float, least: float) -> float:
    """Few cells are large. Many shrink until a name just fits, and then the figure grows."""
    return float(np.clip(max(min(each * cells, 7.5), 0.2 * cells), least, 13))


def write_values(ax: "Axes", form: str) -> None:
    """Write each value of a small heat map in its cell, in this format."""
    values = np.asarray(ax.images[-1].get_array())
    if values.size <= _MOST_VALUES:
        cells = (cell for cell in np.ndenumerate(values) if np.isfinite(cell[1]))
        write_in_cells(ax, {(i, j): f"{x:z{form}}".replace("-", "−") for (i, j), x in cells})


def write_in_cells(ax: "Axes", texts: Mapping[tuple[int, int], str]) -> None:
    """Write on the heat map, in ink that shows, unless the texts would be too small or many."""
    image = ax.images[-1]
    values: np.ndarray = np.ma.asarray(image.get_array())
    across, down = 72 * np.divide(inches(ax), values.shape[::-1])
    size = min(9, 1.45 * across / max(map(len, texts.values()), default=1), 0.8 * down)
    if size < _SMALLEST_POINTS or len(texts) > _MOST_TEXTS:
        return
    are_dark = np.asarray(image.to_rgba(values))[..., :3].mean(axis=2) < 0.5
    for (row, column), text in texts.items():
        ink = "white" if are_dark[row, column] else "black"
        ax.text(column, row, text, ha="center", va="center", size=size, color=ink, in_layout=False)
