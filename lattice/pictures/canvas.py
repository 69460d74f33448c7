"""Where a picture goes: the axes that it is drawn on, and the file that it is written to."""

import os
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from exact.files.writing import check_destination, write_whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Destination: TypeAlias = str | os.PathLike[str] | None

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, RED, GREY = "#0072b2", "#d55e00", "#999999"
AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}
"""Options that keep a dollar sign or a backslash in a label from starting a formula."""

_UNDATED: dict[str, dict[str, None]] = {
    ".svg": {"Date": None, "Creator": None},
    ".png": {"Software": None},
    ".pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
_DOTS_PER_INCH = 150


class Canvas:
    """Made before any work, so that what could not be drawn or written is refused at once."""

    def __init__(self, ax: "Axes | None", out: Destination, force: bool) -> None:
        self._ax = ax
        self._out = None if out is None else Path(out).expanduser()
        self._force = force
        if self._out is not None:
            if self._out.suffix.lower() not in _UNDATED:
                raise ValueError(f"{self._out}: a picture's name ends in .svg, .png or .pdf")
            check_destination(self._out, force=force)
        if find_spec("matplotlib") is None:
            raise ModuleNotFoundError(
                'pictures need matplotlib: run `pip install ".[plot]"` in a clone of partlab, '
                "or `pip install matplotlib`",
                name="matplotlib",
            )

    def axes(self, width: float, height: float, *, margins: bool = True) -> "Axes":
        """The caller's axes, or new ones in a figure of so many inches."""
        if self._ax is None:
            from lattice.pictures.figure import Picture

            figure = Picture(figsize=(width, height), facecolor="white")
            figure.set_layout_engine("constrained" if margins else "none")
            self._ax = figure.add_subplot() if margins else figure.add_axes((0, 0, 1, 1))
        return self._ax

    def finish(self) -> "Figure":
        """Write the file, if one was asked for, and return the whole figure."""
        assert self._ax is not None and self._ax.figure is not None
        figure = self._ax.figure.figure
        if self._out is not None:
            image = _rendered(figure, self._out.suffix.lower())
            write_whole({self._out: image}, force=self._force)
        return figure


def inches(ax: "Axes") -> tuple[float, float]:
    """The width and the height of these axes."""
    return ax.bbox.width / ax.figure.dpi, ax.bbox.height / ax.figure.dpi


def _rendered(figure: "Figure", suffix: str) -> bytes:
    import matplotlib

    image = BytesIO()
    # Without a fixed salt, the ids in an SVG file are random.
    with matplotlib.rc_context({"svg.hashsalt": "partlab"}):
        figure.savefig(
            image,
            format=suffix[1:],
            dpi=_DOTS_PER_INCH,
            bbox_inches="tight",
            metadata=_UNDATED[suffix],
        )
    return image.getvalue()
