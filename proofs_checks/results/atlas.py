"""The verdicts on A ≤ B for some measures, and the order that they make."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import TYPE_CHECKING, TypeAlias

from more_itertools import first, last, map_reduce

from lattice.pictures.canvas import Canvas, Destination
from proofs_checks.results.findings import Findings
from proofs_checks.results.verdict import Verdict

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Question: TypeAlias = tuple[str, str]

_WORDS = {"proved": "proved", "holds": "open", "refuted": "refuted", "undecided": "undecided"}


class Atlas(Mapping[str, Findings]):
    """`found[A][B]` is the verdict on A ≤ B, by the measures' names; see `atlas` for an example.

    Attributes:
        verdicts: The same, by pairs of names.
    """

    def __init__(self, verdicts: Mapping[Question, Verdict]) -> None:
        self.verdicts = dict(verdicts)
        self._names = list(dict.fromkeys(a for a, _ in verdicts))

    def __getitem__(self, name: str) -> Findings:
        if name not in self._names:
            raise KeyError(name)
        return Findings({b: self.verdicts[name, b] for b in self._names if b != name})

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def having(self, *statuses: str) -> list[Question]:
        """The pairs (A, B) whose verdict has one of these `statuses`."""
        return [pair for pair, verdict in self.verdicts.items() if verdict.status in statuses]

    @property
    def groups(self) -> dict[str, list[str]]:
        """Measures that are proved equal and stand alike to all others, under the first."""

        def relations(a: str) -> tuple[str, ...]:
            pairs = (pair for b in self for pair in [(a, b), (b, a)])
            return tuple(self.verdicts[x].status if x[0] != x[1] else "proved" for x in pairs)

        return {group[0]: group for group in map_reduce(self, relations).values()}

    @property
    def covers(self) -> list[Question]:
        """The edges of the Hasse diagram. One that is proved gives way only to a proved chain."""
        groups, proved = self.groups, set(self.having("proved"))
        true = {(a, b) for a, b in self.having("proved", "holds") if {a, b} <= groups.keys()}

        def is_implied(a: str, c: str) -> bool:
            links = proved if (a, c) in proved else true
            chains = ({(a, b), (b, c)} for b in groups if not {(b, a), (c, b)} & true)
            return any(chain <= links for chain in chains)

        return [pair for pair in self.verdicts if pair in true and not is_implied(*pair)]

    @property
    def exceptions(self) -> list[tuple[str, str, str]]:
        """(A, B, C) where the verdict on A ≤ C is less than those on A ≤ B and B ≤ C suggest.

        That is possible, as they say nothing of the cases in which B is undefined. An A and a C
        that are never both defined contradict nothing.
        """
        proved, true = set(self.having("proved")), set(self.having("proved", "holds"))
        return [
            (a, b, c)
            for a, c in self.having("refuted", "holds", "undecided")
            if not self.verdicts[a, c].is_vacuous
            for b in self
            if {(a, b), (b, c)} <= (proved if (a, c) in true else true)
        ]

    def _exceptions_in_words(self) -> list[str]:
        return [
            f"{a} ≤ {c} is {_WORDS[self.verdicts[a, c].status]}: the chain through {b} "
            "says nothing where that is undefined"
            for a, b, c in self.exceptions
        ]

    def lines(self) -> list[str]:
        """The counts, the equal measures, the covers, and all that is not settled."""
        counts = (f"{k:,} {word}" for x, word in _WORDS.items() if (k := len(self.having(x))))
        lines = [f"Is A ≤ B wherever both are defined? {', '.join(counts)}."]
        above = map_reduce((x for x in self.covers if self.verdicts[x].every_n), first, last)
        vacuous = [x for x in combinations(self, 2) if self.verdicts[x].is_vacuous]
        undecided = [self.verdicts[x] for x in self.having("undecided")]
        related = {name for pair in self.having("proved", "holds", "undecided") for name in pair}
        sections = {
            "Proved for every n, leaving out what a chain implies": [
                *(" = ".join(group) for group in self.groups.values() if group[1:]),
                *(f"{a} ≤ {', '.join(names)}" for a, names in above.items()),
            ],
            "Open, with no counterexample and no proof": [
                f"{self.verdicts[x].id}: {self.verdicts[x].extent}" for x in self.having("holds")
            ],
            "In spite of a chain": self._exceptions_in_words(),
            "Not both defined on any case that was tried": [f"{a} and {b}" for a, b in vacuous],
            "Undecided": [verdict.headline for verdict in undecided if not verdict.is_vacuous],
            "Above or below no other": [name for name in self if name not in related],
        }
        for heading, rows in sections.items():
            lines += ["", f"{heading}:", *(f"  {row}" for row in rows)] if rows else []
        return lines

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def draw(
        self, *, ax: "Axes | None" = None, out: Destination = None, force: bool = False
    ) -> "Figure":
        """The Hasse diagram: the greater measure stands higher, and an unproved edge is dashed.

        `ax`, `out` and `force` are as for `lattice.draw`.
        """
        canvas = Canvas(ax, out, force)
        from lattice.pictures.orders import paint_order

        labels = {name: "\n= ".join(group) for name, group in self.groups.items()}
        edges = {pair: self.verdicts[pair].every_n for pair in self.covers}
        paint_order(canvas, labels, edges, self._exceptions_in_words())
        return canvas.finish()
