"""The ways in which one row can take its items from columns, of which many are alike."""

from collections.abc import Iterator, Sequence
from math import comb
from typing import Any, TypeAlias

from exact.null.hypergeometric import binomial

# For each kind of column, the items that one such column has left and how many there are.
Kinds: TypeAlias = Sequence[tuple[int, int]]
# (kind, items taken from each column, number of such columns), for the columns that give any.
Share: TypeAlias = tuple[tuple[int, int, int], ...]

_COUNTED_ITEMS = 1000


def shares(items: int, kinds: Kinds) -> Iterator[tuple[Share, Any]]:
    """Each share, up to the order of like columns, with the number of sets of items that give it.

    >>> list(shares(2, [(2, 3)]))
    [(((0, 2, 1),), 3), (((0, 1, 2),), 12)]
    """
    beyond = [0] * len(kinds)
    for kind in range(len(kinds) - 1, 0, -1):
        beyond[kind - 1] = beyond[kind] + kinds[kind][0] * kinds[kind][1]

    def extend(
        share: Share, ways: Any, wanted: int, first: int, most: int, unused: int
    ) -> Iterator[tuple[Share, Any]]:
        for kind in range(first, len(kinds)):
            left, copies = kinds[kind]
            if kind > first:
                most, unused = left, copies
            needed = max(wanted - beyond[kind], 0)
            if needed > most * unused:
                return
            if not unused:
                continue
            for taken in range(min(most, wanted), max(-(-needed // unused), 1) - 1, -1):
                choices = comb(left, taken) if left < 256 else binomial(left, taken)
                fewest = max(needed - (taken - 1) * unused, 1)
                for times in range(fewest, min(unused, wanted // taken) + 1):
                    longer = (*share, (kind, taken, times))
                    product = ways * comb(unused, times) * choices**times
                    if rest := wanted - taken * times:
                        yield from extend(longer, product, rest, kind, taken - 1, unused - times)
                    else:
                        yield longer, product

    return extend((), 1, items, 0, *kinds[0])


def fewest_shares(items: int, kinds: Kinds, enough: float) -> int:
    """A quick lower bound on the number of shares, which stops growing once it passes `enough`.

    The numbers of shares are the coefficients of a product of Gaussian binomials. They are
    symmetric and rise to the middle, so an earlier one, or one of fewer factors, is no larger.

    >>> fewest_shares(2, [(2, 3)], 100)
    2
    """
    degree = min(items, sum(left * copies for left, copies in kinds) - items, _COUNTED_ITEMS)
    counts = [1] + [0] * degree
    for kind in kinds:
        short, long = sorted(kind)
        for i in range(1, min(short, degree) + 1):
            for k in range(degree, long + i - 1, -1):
                counts[k] -= counts[k - long - i]
            for k in range(i, degree + 1):
                counts[k] += counts[k - i]
            if counts[degree] > enough:
                return counts[degree]
    return counts[degree]
