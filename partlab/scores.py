"""A table of scores, as text, HTML, Markdown, LaTeX and a DataFrame."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from math import floor, isnan, log10, nan
from typing import Any

from exact import RankedRun
from exact.markup import html_table, printable

_LATEX_ROWS_IN_A_TABULAR = 40
_LATEX_CHARACTERS_IN_A_LINE = 72


@dataclass(frozen=True)
class Score:
    """One run under one measure, in doubles, with NaN for what could not be had.

    Attributes:
        value, low, high: The score, and the ends of its interval.
        notes: Why something is missing.
        ranked: Against a reference, the exact score, the rank and the difference from the best.
    """

    value: float
    low: float
    high: float
    notes: tuple[str, ...] = ()
    ranked: RankedRun | None = None

    @staticmethod
    def of(run: RankedRun) -> "Score":
        """The score of a run against a reference."""
        low, high = (run.interval.low, run.interval.high) if run.interval else (nan, nan)
        return Score(nan if run.value is None else float(run.value), low, high, run.refusals, run)

    @property
    def may_be_best(self) -> bool | None:
        """Whether the run is the best or cannot be told from it; None if that test was refused."""
        return self.ranked.may_be_best if self.ranked and self.ranked.rank else False


class Scores:
    """What `partlab.compare` returns. It shows as a table, and `scores[run, measure]` is a Score.

    With several data sets, that is `scores[data_set, run, measure]`.

    >>> from partlab import compare
    >>> scores = compare({"a": [0, 0, 1, 1], "b": [0, 0, 1, 2], "c": [0, 1, 0, 1]}, measures="ri")
    >>> scores["a", "ri"].low, scores["a", "ri"].high
    (0.333..., 0.833...)
    """

    def __init__(
        self, rows: Sequence[tuple[Hashable, ...]], columns: dict[str, list[Score]], meaning: str
    ) -> None:
        self.rows, self.columns, self._meaning = list(rows), columns, meaning

    def __getitem__(self, key: tuple[Any, ...]) -> Score:
        if not isinstance(key, tuple) or key[:-1] not in self.rows:
            raise KeyError(key)
        return self.columns[key[-1]][self.rows.index(key[:-1])]

    def may_be_best(self, measure: str) -> list[Hashable]:
        """The best run under this `measure`, and those that are not shown to be worse."""
        pairs = zip(self.rows, self.columns[measure], strict=True)
        rows = [row for row, score in pairs if score.may_be_best is not False]
        return [row if len(row) > 1 else row[0] for row in rows]

    def to_pandas(self) -> Any:
        """Floats: a row for each run, and NAME, NAME_low and NAME_high for each measure."""
        import pandas

        index = (
            pandas.MultiIndex.from_tuples(self.rows, names=["data set", "run"])
            if len(self.rows[0]) > 1
            else pandas.Index([name for (name,) in self.rows], name="run", tupleize_cols=False)
        )
        columns = {
            name + ending: [getattr(score, field) for score in scores]
            for name, scores in self.columns.items()
            for ending, field in (("", "value"), ("_low", "low"), ("_high", "high"))
        }
        return pandas.DataFrame(columns, index)

    def to_markdown(self, decimals: int | None = None) -> str:
        """The table and its notes. By default there are enough `decimals` for the intervals."""
        from proofs_checks.results.escaping import markdown_text

        cells, notes = self._texts(markdown_text, "**{}**{}", "{}<sup>{}</sup>", "Bold", decimals)
        head, *body = (f"| {' | '.join(row)} |" for row in cells)
        return "\n".join([head, "|---" * len(cells[0]) + "|", *body, "", "  \n".join(notes)])

    def to_latex(self, decimals: int | None = None) -> str:
        """The table and its notes, for no package. `decimals` is as in `to_markdown`."""
        from proofs_checks.results.escaping import latex_text

        def escaped(text: str) -> str:
            # After a line's end, TeX would read a bracket or a star as an option.
            return "{}" + latex_text(text) if text[:1] in ("[", "*") else latex_text(text)

        forms = r"\textbf{{{}}}{}", r"{}\textsuperscript{{{}}}"
        cells, notes = self._texts(escaped, *forms, "Bold", decimals, minus="−")
        head, *body = (" & ".join(row) + r" \\" for row in cells)
        plain, _ = self._texts(str, "{}{}", "{}{}", "", decimals)
        size = "footnote" if sum(_widths(plain)) <= _LATEX_CHARACTERS_IN_A_LINE else "script"
        lines = [rf"{{\{size}size\setlength{{\tabcolsep}}{{4pt}}\raggedright"]
        # A tabular cannot break across pages, so a long table is a run of short ones.
        for start in range(0, len(body), _LATEX_ROWS_IN_A_TABULAR):
            lines += [rf"\begin{{tabular}}{{{'l' * len(cells[0])}}}", r"\hline", head, r"\hline"]
            lines += body[start : start + _LATEX_ROWS_IN_A_TABULAR]
            lines += [r"\hline", r"\end{tabular}\par\smallskip"]
        return "\n".join([*lines, *(note + r"\par" for note in notes), "}"])

    def __repr__(self) -> str:
        cells, notes = self._plain_texts()
        widths = _widths(cells)
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        return "\n".join([*lines, "", *notes])

    def _repr_html_(self) -> str:
        (head, *body), notes = self._plain_texts()
        return html_table(body, headings=head, caption="\n".join(notes), align="left")

    def _plain_texts(self) -> tuple[list[list[str]], list[str]]:
        return self._texts(printable, "{}{} *", "{} ({})", "*", None)

    def _texts(
        self,
        escape: Callable[[str], str],
        best: str,
        noted: str,
        sign: str,
        decimals: int | None,
        minus: str = "-",
    ) -> tuple[list[list[str]], list[str]]:
        """The cells and the notes. The forms mark what may be `best`, and what is `noted`."""
        cells = [[""] * len(self.rows[0])]
        for before, row in zip([(), *self.rows], self.rows, strict=False):
            is_same_set = len(row) > 1 and before[:1] == row[:1]
            cells.append([escape(str(name)) for name in (("", row[1]) if is_same_set else row)])
        numbers: dict[str, int] = {}
        for name, scores in self.columns.items():
            cells[0].append(escape(name))
            places = _decimals(scores) if decimals is None else decimals
            for row_cells, score in zip(cells[1:], scores, strict=True):
                value, ends = (escape(x.replace("-", minus)) for x in _figures(score, places))
                ends = f" {ends.removeprefix('{}')}".rstrip()
                text = best.format(value, ends) if score.may_be_best else value + ends
                text += " ?" if score.may_be_best is None else ""
                marks = [str(numbers.setdefault(note, len(numbers) + 1)) for note in score.notes]
                row_cells.append(noted.format(text, ",".join(marks)) if marks else text)
        scores = [score for column in self.columns.values() for score in column]
        notes = [self._meaning] if any(not isnan(score.low) for score in scores) else []
        if any(score.may_be_best for score in scores):
            notes.append(f"{sign}: the best run, and those that cannot be told from it.")
        if any(score.may_be_best is None for score in scores):
            notes.append("?: not tested against the best.")
        notes += [f"({number}) {note[0].upper()}{note[1:]}." for note, number in numbers.items()]
        return cells, [escape(note) for note in notes]


def _widths(cells: list[list[str]]) -> list[int]:
    return [max(map(len, column)) for column in zip(*cells, strict=True)]


def _decimals(scores: list[Score]) -> int:
    """Three, or more if the narrowest interval would not show."""
    widths = [score.high - score.low for score in scores if score.high > score.low]
    return min(max(3, -floor(log10(min(widths, default=1) / 2))), 6)


def _figures(score: Score, places: int) -> tuple[str, str]:
    value, low, high = (f"{x:z.{places}f}" for x in (score.value, score.low, score.high))
    ends = "" if isnan(score.low) else f"[{low}, {high}]"
    return "undefined" if isnan(score.value) else value, ends
