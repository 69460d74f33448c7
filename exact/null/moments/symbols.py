"""What the unevaluated moments have in common: a key, a name and a form in sympy."""

from collections.abc import Hashable, Mapping
from typing import Any, ClassVar, TypeAlias

from exact.numbers import Deferred
from exact.table.histogram import Histogram
from exact.table.sparse import count_source

Margin: TypeAlias = Histogram | Mapping[int, int]


class NullSymbol(Deferred):
    """A moment under a null model. In sympy it is an exact constant that `evalf` can evaluate."""

    def to_sympy(self) -> Any:
        from exact.null.moments.sympy_constant import NullConstant

        expansion = self.expand()
        return NullConstant(self) if expansion is None else expansion._sympy_()


class MarginSymbol(NullSymbol):
    """A symmetric function of the block sizes of two partitions."""

    name: ClassVar[str]

    def __init__(self, rows: Margin, columns: Margin) -> None:
        margins = (
            side if isinstance(side, Histogram) else Histogram.merge(side.items())
            for side in (rows, columns)
        )
        self.rows, self.columns = sorted(margins, key=lambda side: side.bins)
        self.n: int = self.rows.n
        if self.n != self.columns.n:
            raise ValueError("the two margins have different totals")

    @property
    def key(self) -> Hashable:
        return self.rows.bins, self.columns.bins

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (dict(self.rows.bins), dict(self.columns.bins))

    def __str__(self) -> str:
        return f"{self.name}({bins_source(self.rows)}, {bins_source(self.columns)})"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({bins_source(self.rows)}, {bins_source(self.columns)})"


def bins_source(sizes: Histogram) -> str:
    """Python source for the mapping from block size to copies."""
    bins = (f"{count_source(size)}: {count_source(copies)}" for size, copies in sizes.bins)
    return f"{{{', '.join(bins)}}}"
