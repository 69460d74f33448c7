"""Cases at which a formula may take another branch: degenerate ones, and those at its constants."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import cycle
from math import isqrt
from random import Random
from typing import Any

from exact import Partition, Table
from exact.terms import BOUND_MEMBERS, MEMBER_COUNT, Term, walk
from proofs_checks.claims.domains import Domain, TablesOf, WholeNumbers
from proofs_checks.claims.members import Members
from proofs_checks.claims.signatures import Mixed, kinds_of

MOST_ITEMS, _MOST_MEMBERS = 200_000, 12
_MOST_TERMS = 12_000
"""Of a fold over a longer list, with the folds within it."""
_SMALL = (1, 2, 3, 4, 5)


def thresholds(tree: Term) -> list[int]:
    """The whole numbers beside each constant of a formula, and the n with so many pairs."""
    found = set(_SMALL)
    for part in walk(tree):
        if part.op == "const" and isinstance(value := part.args[0], int | Fraction):
            for size in abs(value.numerator), value.denominator:
                if size > 2:
                    found |= {size - 1, size, size + 1, 2 * size, isqrt(2 * size) + 2}
    return sorted(found)


def long_lists(tree: Term) -> list[int]:
    """The numbers of members, beyond the usual, at which a comparison with that number may turn."""
    parts = set(walk(tree))
    tests = [x for x in parts if x.op in ("lt", "le", "eq") and MEMBER_COUNT in walk(x)]
    depth = max(1, len(parts.intersection(BOUND_MEMBERS)))
    lengths = thresholds(Term("each", *tests))
    return [m for m in lengths if m > _MOST_MEMBERS and m**depth <= _MOST_TERMS]


def corners(
    domain: Domain, arity: int, sizes: Sequence[int], lengths: Sequence[int] = ()
) -> Iterator[tuple[int, list[Any]]]:
    """Endless (n, arguments) of the domain's types, made with these sizes. They repeat in each run.

    The arguments need not meet the domain's hypothesis. On a few items, lists also have `lengths`.
    """
    random, kinds = Random(0), kinds_of(domain, arity)
    core = domain.core if isinstance(domain, Mixed) else domain
    if set(kinds) - {"int"}:
        sizes = [size for size in sizes if size <= MOST_ITEMS // (100 if "list" in kinds else 1)]
    for n in cycle(sizes):
        smaller = [size for size in sizes if size <= n]
        if isinstance(domain, WholeNumbers):
            values = random.choices(smaller, k=arity)
            yield max(values), values
        elif isinstance(core, TablesOf) and kinds == ["Table"]:
            table = Table([random.choices(smaller, k=core.columns) for _ in range(core.rows)])
            yield table.n, [table]
        else:
            made: list[Partition] = []
            usual = [m for m in (*_SMALL, *smaller) if m <= _MOST_MEMBERS]
            members = [*usual, *lengths] if n in _SMALL else usual
            yield n, [_argument(kind, n, made, smaller, members, random) for kind in kinds]


def _argument(
    kind: str,
    n: int,
    made: list[Partition],
    sizes: Sequence[int],
    lengths: list[int],
    random: Random,
) -> Any:
    def another() -> Partition:
        made.append(_partition(n, made, random.choice(sizes), random))
        return made[-1]

    if kind == "list":
        return Members(another() for _ in range(random.choice(lengths)))
    if kind == "Table":
        return Table.from_labels(another(), another())
    if kind == "Shape":
        return another().shape
    return another() if kind == "Partition" else n


def _partition(n: int, earlier: Sequence[Partition], k: int, random: Random) -> Partition:
    blocks: list[Callable[[int], object]] = [
        lambda item: 0,
        lambda item: item,
        lambda item: item % k,
        lambda item: item // k,
        lambda item: max(item, k - 1),
        lambda item: random.randrange(k),
    ]
    if earlier:
        labels = random.choice(earlier).labels
        blocks += [
            lambda item: labels[item],
            lambda item: labels[item],
            lambda item: max(labels[item], 1),
            lambda item: (labels[item], item == 0),
        ]
    return Partition.from_keys(map(random.choice(blocks), range(n)))
