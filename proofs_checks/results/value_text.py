"""Values as a report shows them, and as Python source."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from types import FunctionType

from more_itertools import ilen, run_length

from exact import GridPartition, Measure, Partition, Real, Table
from exact.numbers import exact_text, report_text
from exact.table.grids import GridTable
from lattice import WEIGHTS, Weight

_MOST_LISTED, _LONGEST_SOURCE = 100, 400
_IMPORTS = {
    "Fraction": "from fractions import Fraction",
    **{name: f"import {name}" for name in ("exact", "proofs_checks")},
    **{n: f"from exact import {n}" for n in ("Partition", "Real", "Table", "log", "power", "sqrt")},
    "GridPartition": "from exact import GridPartition",
    "Weight": "from lattice import Weight",
    "catalogue": "from proofs_checks.catalogue import catalogue",
}


def value_text(value: object) -> str:
    """A value as a report shows it: exact, with digits beside it where they help.

    >>> value_text(Fraction(68, 9))
    '68/9 ≈ 7.55556'
    """
    if is_long(value):
        text = value_source(value)
        return text if len(text) <= _LONGEST_SOURCE else f"{text[:_LONGEST_SOURCE]}…"
    return report_text(value) if isinstance(value, Fraction | Real) else exact_form(value)


def exact_form(value: object) -> str:
    """A value in full, with no digits beside it.

    >>> exact_form([Fraction(1, 2), Table([[1, 2]])])
    '(1/2, [[1, 2]])'
    """
    if isinstance(value, int | Fraction | Real) and not isinstance(value, bool):
        return exact_text(value)
    if isinstance(value, Table) and not value.is_symbolic and not is_long(value):
        return str([list(row) for row in value.counts])
    if isinstance(value, list | tuple):
        members = ", ".join(map(exact_form, value))
        return f"({members},)" if len(value) == 1 else f"({members})"
    if isinstance(value, Measure | FunctionType):
        return str(getattr(value, "__name__", value))
    return str(value)


def value_source(value: object) -> str:
    """Python source for a value. A user's own function goes by its name.

    >>> import exact
    >>> value_source(exact.rand), value_source(Fraction(1, 2))
    ('exact.rand', 'Fraction(1, 2)')
    """
    if isinstance(value, Measure):
        return f"exact.{value.name}" if value.is_built_in else f"exact.MEASURES[{value.name!r}]"
    if isinstance(value, Weight) and WEIGHTS.get(value.name) is not value:
        return f"Weight.of({value_source(value.function)})"
    if isinstance(value, FunctionType):
        name = value.__name__ if value.__name__.isidentifier() else "f"
        return f"exact.{name}" if value.__module__.startswith("exact.") else name
    if isinstance(value, GridPartition) and not is_long(value):
        return Partition.__repr__(value)
    if isinstance(value, Partition) and is_long(value) and not isinstance(value, GridPartition):
        return f"Partition.from_keys({_in_runs(value.labels)})"
    if isinstance(value, list):
        return f"[{', '.join(map(value_source, value))}]"
    if isinstance(value, tuple) and is_long(value):
        return f"tuple({_in_runs(value)})"
    return repr(value)


def is_long(value: object) -> bool:
    """Whether this is a partition, a shape or a table that is too long to be written out."""
    if isinstance(value, GridTable):  # Its grids say it in a line.
        return bool(value.rows.blocks * value.columns.blocks > _MOST_LISTED)
    if isinstance(value, Table):
        return len(value.row_sums) * len(value.column_sums) > _MOST_LISTED**2
    if isinstance(value, list):
        return any(map(is_long, value))
    if isinstance(value, tuple):
        return len(value) > _MOST_LISTED and all(type(size) is int for size in value)
    return isinstance(value, Partition) and value.n > _MOST_LISTED


def _in_runs(numbers: Sequence[int]) -> str:
    """Python for a list, which is short if it has long stretches that repeat or count upward.

    >>> _in_runs([0] * 9 + [1, 2, 3, 4] * 2 + [7])
    '[0] * 9 + [*range(1, 5)] * 2 + [7]'
    """
    climbs: list[list[int]] = []
    for number, run in groupby(numbers):
        if (copies := ilen(run)) == 1 and climbs and climbs[-1][1:] == [number, 1]:
            climbs[-1][1] += 1
        else:
            climbs.append([number, number + 1, copies])
    parts = []
    for (start, stop, copies), repeats in run_length.encode(climbs):
        listed = (
            f"*range({start}, {stop})" if stop - start > 3 else str([*range(start, stop)])[1:-1]
        )
        parts.append(f"[{listed}] * {copies * repeats}".removesuffix(" * 1"))
    # Python cannot compile a sum of thousands of terms.
    return " + ".join(parts) if len(parts) <= _MOST_LISTED else f"[*{', *'.join(parts)}]"


def imports_for(source: str) -> list[str]:
    """The import statements that such source needs.

    >>> imports_for("alpha = Fraction(1, 2)")
    ['from fractions import Fraction']
    """
    used = set(re.findall(r"(?<![\w.])(\w+)[.(]", source))
    return [statement for name, statement in _IMPORTS.items() if name in used]
