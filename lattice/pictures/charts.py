"""A null distribution with the observed value, and a series against its limit."""

from collections.abc import Hashable, Mapping
from fractions import Fraction
from itertools import accumulate, takewhile
from math import ceil, log10
from typing import TYPE_CHECKING, Any

import numpy as np

from exact import (
    TooLargeError,
    mutual_information,
    mutual_information_series,
    null_distribution,
)
from exact.markup import LONGEST_FRACTION, short_label
from exact.measures.registry import table_of
from exact.measures.units import NATS, unit_name
from exact.names import look_up
from exact.null.question import TAILS, Question
from exact.numbers import Exact
from exact.numbers.brief import brief_text
from exact.table.counts import balanced_sum
from lattice.pictures.canvas import AS_TEXT, BLUE, GREY, RED, Canvas, Destination

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# matplotlib's own arithmetic overflows well before the doubles end.
_LARGEST_PLOTTED = 10**100
_SIZE = 6.4, 4.2
_MOST_STEMS = 150
_BINS = 60
_UNSEEN_TAIL = 1e-6
_MOST_MARKERS = 60
_LINEAR_UP_TO = 20
"""Partial sums more than this many times their limit get a logarithmic axis."""


def plotted(value: Exact) -> float:
    """The double that places a value in a picture."""
    if not _can_be_plotted(value):
        raise TooLargeError("a value past 1e100 cannot be drawn")
    return float(value)


def _can_be_plotted(value: Exact) -> bool:
    return -_LARGEST_PLOTTED <= value <= _LARGEST_PLOTTED


def draw_null_distribution(
    measure: Any,
    a: Any,
    b: Any = None,
    *,
    model: str = "permutation",
    one_sided: bool = False,
    tail: str = "upper",
    ax: "Axes | None" = None,
    out: Destination = None,
    force: bool = False,
    **options: Any,
) -> "Figure":
    """`exact.null_distribution`, with the observed value, its tail and its exact p-value.

    More than 150 distinct values are gathered into 60 bins, which leave out at most a millionth
    of the probability at each end. The p-value leaves out nothing.

    Args:
        measure: A measure, its name, or a function of a `Table`.
        a, b: Two clusterings of the same items, or one `Table` for both.
        model: What a random clustering keeps: its block sizes ("permutation"), its number of blocks
            ("fixed_blocks"), or only its number of items ("all").
        one_sided: Whether `b` is held fixed, and only `a` is random.
        tail: "upper" for P(value ≥ observed), or "lower" for P(value ≤ observed).
        ax: The matplotlib axes to draw on. By default a new figure is made.
        out: An SVG, PNG or PDF file to write.
        force: Whether to replace that file if it exists.
        **options: Keywords of the measure, such as `norm`, `base`, `noise` and `undefined`.

    >>> figure = draw_null_distribution("rand", [0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1])
    >>> figure.axes[0].get_legend_handles_labels()[1]
    ['below the observed value', 'at or above it: p = 1/10', 'observed = 1']
    """
    is_in_tail = look_up("tail", tail, TAILS)
    canvas = Canvas(ax, out, force)
    question = Question.of(measure, a, b, model, one_sided, **options)
    chances = null_distribution(
        question.measure, question.table, model=model, one_sided=one_sided, **question.options
    )
    in_tail = {x: chance for x, chance in chances.items() if is_in_tail(x, question.observed)}
    rest = {x: chance for x, chance in chances.items() if x not in in_tail}
    near, far = ("below", "above") if tail == "upper" else ("above", "below")
    p_value = balanced_sum([Fraction(0), *in_tail.values()])
    labels = [f"{near} the observed value", f"at or {far} it: {_equation('p', p_value)}"]
    places = [[plotted(value) for value in side] for side in (rest, in_tail)]
    heights = [[float(chance) for chance in side.values()] for side in (rest, in_tail)]

    ax = canvas.axes(*_SIZE)
    is_binned = len(chances) > _MOST_STEMS
    if is_binned:
        bins = np.linspace(*_bulk(chances), _BINS + 1).tolist()
        ax.hist(places, bins, weights=heights, stacked=True, color=[BLUE, RED], label=labels)
    else:
        for xs, ys, colour, label in zip(places, heights, (BLUE, RED), labels, strict=True):
            ax.vlines(xs, 0, ys, color=colour, linewidth=1.5)
            ax.plot(xs, ys, "o", color=colour, markersize=4, label=label, clip_on=not xs)
    observed = _equation("observed", question.observed)
    ax.axvline(plotted(question.observed), color="black", ls="--", lw=1, zorder=1, label=observed)
    ax.set_ylim(0, 1.3 * ax.get_ylim()[1])
    unit = unit_name(question.measure.unit, options.get("base"))
    name = short_label(question.measure.name, 50)
    ax.set_xlabel(f"{name} ({unit})" if unit else name, **AS_TEXT)
    ax.set_ylabel("probability of the bin" if is_binned else "probability")
    ax.set_title(f"Null distribution ({model}{', one-sided' if one_sided else ''})")
    ax.legend(fontsize=9, framealpha=1)
    return canvas.finish()


def _bulk(chances: Mapping[Exact, Fraction]) -> tuple[float, float]:
    """The range to bin. On many items, the whole range would put everything in one bin."""
    values = list(chances)
    totals = np.cumsum([float(chance) for chance in chances.values()])
    low, high = np.searchsorted(totals, [_UNSEEN_TAIL, 1 - _UNSEEN_TAIL])
    return float(values[max(low - 1, 0)]), float(values[min(high + 1, len(values) - 1)])


def draw_series(
    a: Any,
    b: Any = None,
    order: int = 12,
    *,
    base: int | Fraction | None = None,
    noise: Hashable = None,
    ax: "Axes | None" = None,
    out: Destination = None,
    force: bool = False,
) -> "Figure":
    """The partial sums of `exact.mutual_information_series`, against the mutual information.

    Sums that run far away get an axis that is logarithmic in both directions, and end at 1e100.

    Args:
        a, b: Two clusterings of the same items, or one `Table` for both.
        order: The last order that is drawn.
        base: The base of the logarithms, if not e: 2 gives bits.
        noise: A label, or several, whose items are each a block of their own.
        ax: The matplotlib axes to draw on. By default a new figure is made.
        out: An SVG, PNG or PDF file to write.
        force: Whether to replace that file if it exists.

    >>> draw_series([0, 0, 1], [0, 0, 1]).axes[0].get_title()
    'The series diverges: some ε > 1'
    """
    canvas = Canvas(ax, out, force)
    table = table_of(a, b, noise)._require_counts("a picture")
    series = mutual_information_series(table, order=order, base=base)
    limit = mutual_information(table, base=base)
    terms: list[Exact] = [0, *series.terms.values()]
    sums = [float(total) for total in takewhile(_can_be_plotted, accumulate(terms))]

    from matplotlib.ticker import MaxNLocator

    ax = canvas.axes(*_SIZE)
    marker = "o" if len(sums) <= _MOST_MARKERS else ""
    label = "partial sum" + ("" if len(sums) == series.order else ", until it passes 1e100")
    ax.plot(range(1, len(sums) + 1), sums, color=BLUE, marker=marker, ms=4, lw=1.2, label=label)
    ax.axhline(float(limit), color=RED, ls="--", lw=1.2, label=_equation("MI", limit))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if max(map(abs, sums)) > _LINEAR_UP_TO * abs(float(limit)) > 0:
        _use_signed_logarithms(ax, max(map(abs, sums)))
    ax.set(xlabel="order", ylabel=unit_name(NATS, base))
    converges = "The series converges: every ε ≤ 1"
    ax.set_title(converges if series.converges else "The series diverges: some ε > 1")
    ax.grid(color=GREY, alpha=0.25)
    ax.legend(fontsize=9, framealpha=1)
    return canvas.finish()


def _use_signed_logarithms(ax: "Axes", reach: float) -> None:
    decades = max(1, ceil(log10(reach)))
    stride = ceil(decades / 4)
    ax.set_yscale("symlog", linthresh=1, linscale=stride)
    powers = [10.0**exponent for exponent in range(0, decades + 1, stride)]
    ax.set_yticks([*(-power for power in reversed(powers)), 0, *powers])
    ax.minorticks_off()
    top = 10.0 ** (decades + stride / 2)
    ax.set_ylim(-top, top)


def _equation(name: str, value: Exact) -> str:
    text = brief_text(value, LONGEST_FRACTION if isinstance(value, Fraction) else 16).replace(
        "*", "·"
    )
    return f"{name} {text}" if text.startswith("≈") else f"{name} = {text}"
