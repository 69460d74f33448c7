"""Users' text made short and inert, and HTML tables of it."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from html import escape
from typing import Any

from exact.numbers import Real
from exact.numbers.brief import brief_text

GAP = "…"
MOST_SHOWN = 12
LONGEST_FRACTION = 12
"""The size of a longer one can no longer be seen at a glance."""


def short_label(label: object, width: int = 30) -> str:
    r"""One line of at most `width` characters, with anything unprintable spelt out.

    >>> print(short_label("a\nb"), short_label("cluster number 17", width=9))
    a\nb clus…r 17
    """
    text = str(label)
    if len(text) > width:
        # Labels often differ only at their ends.
        text = text[: (width - 1) // 2] + GAP + text[-(width // 2) :]
    return printable(text)


def printable(text: str) -> str:
    r"""Text with its control characters spelt out, so that a label cannot steer the terminal.

    >>> printable("a\x1b[2J")
    'a\\x1b[2J'
    """
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def cell_text(value: object) -> str:
    """An exact number briefly, and anything else as a label.

    >>> cell_text(Fraction(25, 198)), cell_text(Fraction(93866456, 110044787))
    ('25/198', '≈ 0.852984')
    """
    if isinstance(value, Fraction) and value.denominator > 1:
        return brief_text(value, LONGEST_FRACTION)
    if isinstance(value, int | Fraction | Real) and not isinstance(value, bool):
        return brief_text(value)
    return short_label(value, 60)


def html_text(text: str) -> str:
    """Text that is neither markup to a browser nor a formula to MathJax.

    >>> html_text("<b>$")
    '&lt;b&gt;<span>$</span>'
    """
    # MathJax finds no delimiter that an element splits off.
    inert = escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")
    return inert.replace("\n", "<br>")


def shown_positions(count: int) -> Sequence[int | None]:
    """The positions to show of so many, with None for a gap.

    >>> shown_positions(100)
    [0, 1, 2, 3, 4, 5, 6, 7, None, 98, 99]
    """
    return range(count) if count <= MOST_SHOWN else [*range(8), None, count - 2, count - 1]


def html_table(
    rows: Iterable[Sequence[str]],
    *,
    headings: Sequence[str] = (),
    caption: str = "",
    align: str = "right",
) -> str:
    """A table of plain texts, all escaped here. The first text of a row is its heading."""

    def cell(tag: str, text: str) -> str:
        return f'<{tag} style="text-align: {align}; vertical-align: top">{html_text(text)}</{tag}>'

    head = f"<tr>{''.join(cell('th', text) for text in headings)}</tr>" if headings else ""
    body = "".join(
        f"<tr>{cell('th', first)}{''.join(cell('td', text) for text in rest)}</tr>"
        for first, *rest in rows
    )
    note = f"<p>{html_text(caption)}</p>" if caption else ""
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<table><thead>{head}</thead><tbody>{body}</tbody></table>{note}</div>"
    )


def show(kind: type, *, summary: Callable[[Any], str] | None = None, **forms: Any) -> None:
    """Tell notebooks how to show a type: as `html`, `markdown` or `latex`, and a `summary`."""
    methods = {f"_repr_{name}_": form for name, form in forms.items()}
    if summary:
        methods["_repr_pretty_"] = lambda value, printer, _: printer.text(summary(value))
    for name, method in methods.items():
        setattr(kind, name, method)
