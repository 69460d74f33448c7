"""What one case shows: its outcome, and how near each comparison came to going the other way."""

from collections.abc import Hashable
from fractions import Fraction
from math import isfinite
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from exact import Real
from proofs_checks.engine.watching.watch import Site

Kind: TypeAlias = Literal["inequality", "equation", "relation"]

_KEPT_PER_SITE = 200
_NUMBERS: tuple[type[Any], ...] = (int, float, Fraction, Real, np.integer, np.floating)


class Comparison(NamedTuple):
    """A comparison that was made. `a != b` is recorded as the equation a = b."""

    kind: Kind
    """A relation is between partitions, and holds when its sides are equal."""
    holds: bool
    left: Any
    right: Any

    def slack(self, *, is_relative: bool) -> float | None:
        """How far apart the sides are, if they are numbers and that says how to turn the result."""
        left, right = self.left, self.right
        if self.kind != "inequality" and self.holds:
            return None
        if type(left) is type(right) is tuple and self.kind == "equation":
            left, right = next(((x, y) for x, y in zip(left, right) if x != y), (None, None))  # noqa: B905
        if not (isinstance(left, _NUMBERS) and isinstance(right, _NUMBERS)):
            return None
        try:
            x, y = float(left), float(right)
            gap, scale = abs(x - y), abs(x) + abs(y)
            if gap < 1e-9 * scale:
                gap = abs(float(left - right))
        except (ArithmeticError, TypeError, ValueError):
            return None
        # A whole number that has reached its bound has one more step to go.
        gap += 0.5 * (type(left) is type(right) is int)
        if not isfinite(gap):
            return None
        return gap / scale if is_relative and x and y else gap


Path: TypeAlias = dict[Hashable, list[Comparison]]
"""The comparisons by their place in the claim, in the order in which they were first made."""


class Trial(NamedTuple):
    """`outcome` is None for a case that is skipped."""

    outcome: bool | None
    path: Path


def note(path: Path, site: Site, left: Any, right: Any, result: Any) -> None:
    """Add a comparison that a watched call has made."""
    if type(result) is bool:
        made = path.setdefault(site, [])
        del made[_KEPT_PER_SITE:]
        kind: Kind = "equation" if site.name in ("EQ", "NE") else "inequality"
        made.append(Comparison(kind, result != (site.name == "NE"), left, right))
