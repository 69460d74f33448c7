"""The Möbius function of the partition lattice, and inversion from below and from above."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from math import prod
from typing import Any

from flint import fmpz

from exact import Partition, TooLargeError
from exact.numbers import as_exact, is_symbolic
from exact.table.enumeration import partitions
from exact.watching.watch import call_exactly
from lattice.order.arguments import check_partitions

__all__ = ["mobius", "mobius_inversion"]

MAX_INVERSION_N = 11
"""At n = 11 the result has 678,570 entries. Each further item multiplies that by six."""

Labels = tuple[int, ...]


def mobius(lower: Partition, upper: Partition) -> int:
    """μ(lower, upper), which is 0 unless lower <= upper.

    A block of `upper` that unites k blocks of `lower` gives the factor (−1)^(k−1)·(k−1)!.

    >>> mobius(Partition.bottom(4), Partition.top(4))
    -6
    """
    check_partitions(lower, upper)
    if not lower <= upper:
        return 0
    united = Counter(upper.labels[block[0] - 1] for block in lower.blocks)
    repeats = Counter(united.values()).items()
    return prod(
        ((1 if k % 2 else -1) * int(fmpz.fac_ui(fmpz(k - 1)))) ** copies for k, copies in repeats
    )


def mobius_inversion(
    f: Callable[[Partition], Any] | Mapping[Partition, Any], n: int, *, from_above: bool = False
) -> dict[Partition, Any]:
    """The g on partitions of 1..n with f(P) = Σ g(Q) over all Q <= P.

    Args:
        f: A function of a Partition, whose values are exact numbers or sympy expressions. It need
            not be symmetric.
        n: The number of items.
        from_above: Whether the sum is over all Q >= P instead.

    >>> import exact
    >>> {str(p): g for p, g in mobius_inversion(exact.size, 3).items()}
    {'123': 0, '12|3': 1, '13|2': 1, '1|23': 1, '1|2|3': 0}
    """
    if n > MAX_INVERSION_N:
        raise TooLargeError(f"n = {n} is too large: inversion goes to n = {MAX_INVERSION_N}")
    everything = list(partitions(n))
    g = {partition.labels: _value(f, partition) for partition in everything}
    # Call a merge by the least item of its later block. Between any Q <= P exactly one chain has
    # rising names, so the sum over Q is one pass over the edges by name, and this undoes that pass.
    for item in range(1, n) if from_above else range(n - 1, 0, -1):
        for fine in g:
            for coarse in _merges_named(item, fine):
                if from_above:
                    g[fine] -= g[coarse]
                else:
                    g[coarse] -= g[fine]
    return {partition: g[partition.labels] for partition in everything}


def _merges_named(item: int, labels: Labels) -> Iterator[Labels]:
    """The results of merging the block that starts at `item`, if any, into an earlier one."""
    gone = labels[item]
    if labels.index(gone) == item:
        renamed = [*range(gone + 1), *range(gone, len(labels))]
        for kept in range(gone):
            renamed[gone] = kept
            yield tuple([renamed[label] for label in labels])


def _value(f: Callable[[Partition], Any] | Mapping[Partition, Any], partition: Partition) -> Any:
    if isinstance(f, Mapping) and partition not in f:
        raise ValueError(f"f has no value for {partition}")
    value = f[partition] if isinstance(f, Mapping) else call_exactly("f", f, partition)
    if is_symbolic(value) and not _has_float(value):
        return value
    return as_exact(value, "f")


def _has_float(expression: Any) -> bool:
    import sympy

    return bool(expression.has(sympy.Float))
