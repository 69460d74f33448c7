"""Which undefined values skip a case."""

from collections.abc import Collection, Iterator
from itertools import combinations, product

from exact import Partition, Table, UndefinedError

NO_SKIP = (
    "only a measure on the case's own partitions skips a case, so use assume(...) or undefined="
)
_ROUNDS = 3
"""How deep meets and joins are nested. Four partitions can generate their whole lattice."""


def is_about_the_case(error: UndefinedError, case: Collection[object]) -> bool:
    """Whether a measure was undefined on the case's own partitions, or their meets and joins.

    A table stands for its two partitions, and a shape for any partition of that shape.
    """
    if not error.inputs:
        return False
    table = error.inputs[0] if len(error.inputs) == 1 else Table.from_labels(*error.inputs)
    if table.is_symbolic:
        return False
    own = {value for value in case if isinstance(value, Partition)}
    for value in case:
        if isinstance(value, list):
            own.update(value)
        if isinstance(value, Table):
            if value == table:
                return True
            own.update(value.partitions())
    shapes = [value for value in case if isinstance(value, tuple)]
    if shapes and all(p.shape in shapes or p in own for p in table.partitions()):
        return True
    if len(error.inputs) == 2 and not any(isinstance(value, Table) for value in case):
        return any(known.issuperset(error.inputs) for known in _generated(own))
    wanted = _pattern(table)
    return any(
        _pattern(Table.from_labels(a, b)) == wanted
        for known in _generated(own)
        for a, b in product(known, repeat=2)
    )


def _generated(known: set[Partition]) -> Iterator[set[Partition]]:
    yield known
    for _ in range(_ROUNDS):
        known = known | {new for a, b in combinations(known, 2) for new in (a & b, a | b)}
        yield known


def _pattern(table: Table) -> tuple[list[list[int]], ...]:
    """What is left of a table when the order of its rows and columns is forgotten."""
    lines = table.counts, zip(*table.counts, strict=True)
    return tuple(sorted(sorted(filter(None, line)) for line in side if any(line)) for side in lines)
