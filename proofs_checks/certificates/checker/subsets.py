"""The sign of a polynomial for every n, from its finite differences on a few items.

n counts items, and `tuples(j, t)` sets of j items. If t is a meet of variables, whether such a set
counts depends on the variables within that set alone. Likewise the sum over items of
block(s)·block(t) counts lists of three. So a product of weight k counts lists of sets that use at
most k items between them, and a polynomial P of weight k is a sum over the sets S of at most k
items. By Möbius inversion the share of S is Σ (−1)^|S − T| P(T), over the T within S.

That is false of a join, a number of blocks and an entropy, where items outside a set matter.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, product
from math import comb, prod
from operator import itemgetter
from typing import TypeAlias

from . import terms
from .algebra import Polynomial, Rational
from .language import require
from .sums import factors_of
from .terms import Term
from .work import spend

MOST_ITEMS = 10
Items: TypeAlias = tuple[tuple[int, ...], ...]
"""For each item, its label in each variable."""
Point: TypeAlias = tuple[int, ...]
"""The value of each atom."""


def counted_by(atom: Term) -> tuple[int, list[Term]]:
    """How many items an atom counts together, and the meets that must join them."""
    weight, meets = 0, []
    match atom:
        case Term("n", _):
            return 1, []
        case Term("pairs" | "tuples", (*k, partition)):
            weight, meets = k[0].args[0] if k else 2, [partition]
        case Term("over_items", (share,)):
            # An item, and one more from its block for each factor.
            sizes = factors_of(share)
            if all(f.atom and f.atom.op == "block" and k > 0 for f, k in sizes.items()):
                meets = [x.args[0] for f, k in sizes.items() for x in [*f.atoms] * k]
                weight = 1 + len(meets)
    is_local = all(part.op in ("meet", "var") for meet in meets for part in terms.walk(meet))
    require(weight and is_local, f"{atom} is no count of items that meets of variables join")
    return weight, meets


def variables_in(parts: Iterable[Term]) -> list[Term]:
    """The partition variables of some terms."""
    return sorted({x for part in parts for x in terms.walk(part) if x.op == "var"})


def weight_of(polynomial: Polynomial) -> int:
    """The most items that a term depends on."""
    sizes = {atom: counted_by(atom)[0] for atom in polynomial.atoms}
    return max((sum(map(sizes.__getitem__, m)) for m in polynomial.terms), default=0)


def is_never_negative(polynomial: Polynomial) -> bool:
    """Whether no set of items has a negative share.

    >>> n, minus_one = Polynomial({(terms.N,): 1}), Polynomial({(): -1})
    >>> is_never_negative(n * Polynomial.sum([n, minus_one])), is_never_negative(minus_one)
    (True, False)
    """
    atoms = sorted(polynomial.atoms)
    listed = [(c, list(map(atoms.index, m))) for m, c in polynomial.primitive[1].terms.items()]
    scale = polynomial.primitive[0]

    @cache
    def value(point: Point) -> Rational:
        spend(2 * len(listed))
        return sum(c * prod(point[j] for j in places) for c, places in listed)

    shares = differences(atoms, weight_of(polynomial))
    return all(scale * sum(k * value(x) for x, k in share.items()) >= 0 for share in shares)


def differences(atoms: Sequence[Term], weight: int) -> Iterator[Counter[Point]]:
    """For each way to partition at most so many items: its share, as a signed sum of points."""
    require(weight <= MOST_ITEMS, f"a polynomial depends on more than {MOST_ITEMS} items")
    variables = variables_in(atoms)
    counts = [
        (atom.op, k, [list(map(variables.index, variables_in([meet]))) for meet in meets])
        for atom, (k, meets) in zip(atoms, map(counted_by, atoms), strict=True)
    ]

    @cache
    def point(items: Items) -> Point:
        spend(10 * sum(1 + len(meets) for *_, meets in counts))
        return tuple([_count(items, *count) for count in counts])

    level: set[Items] = {()}
    for size in range(weight + 1):
        if size:
            level = {_renamed((*x, new)) for x in level for new in _further(x, len(variables))}
        for items in sorted(level):
            spend(1 << size)
            share: Counter[Point] = Counter()
            for k in range(size + 1):
                for some in combinations(items, k):
                    share[point(some)] += (-1) ** (size - k)
            yield share


def _count(items: Items, op: str, k: int, meets: list[list[int]]) -> int:
    """The value of an atom. A meet is given by the places of its variables."""
    if not meets:
        return len(items)
    blocks = [list(map(itemgetter(*places), items)) for places in meets]
    if op == "over_items":
        return sum(prod(each.count(each[i]) for each in blocks) for i in range(len(items)))
    return sum([comb(blocks[0].count(block), k) for block in set(blocks[0])])


def _further(items: Items, width: int) -> Iterator[tuple[int, ...]]:
    """In each variable, one more item goes into an old block or a new one."""
    labels = [range(1 + len({item[j] for item in items})) for j in range(width)]
    spend(prod(map(len, labels)) * (5 + len(items) * width))
    return product(*labels)


def _renamed(items: Items) -> Items:
    """The same partitions, with the blocks numbered so that most repetitions are seen as such."""
    columns = list(zip(*items, strict=True))
    sizes = [
        tuple([column.count(x) for column, x in zip(columns, item, strict=True)]) for item in items
    ]
    renamed = []
    for column in columns:
        profiles = {
            x: sorted(s for s, y in zip(sizes, column, strict=True) if y == x) for x in set(column)
        }
        order = sorted(profiles, key=profiles.__getitem__)
        renamed.append([order.index(x) for x in column])
    return tuple(sorted(zip(*renamed, strict=True))) if columns else items
