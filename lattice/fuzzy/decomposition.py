"""Whether pair values are a mixture of partitions, with evidence either way."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate, combinations, pairwise

from more_itertools import map_reduce

from exact import Partition
from exact.numbers.fraction import Ratio
from exact.table.components import row_components
from lattice.fuzzy.polytope import Inequality, Pair, locate

Mixture = dict[Partition, Fraction]


class OutsidePolytopeError(ValueError):
    """The values are no mixture of partitions. `inequality` is true of partitions, but not them."""

    def __init__(self, inequality: Inequality) -> None:
        super().__init__(inequality)
        self.inequality = inequality

    def __str__(self) -> str:
        return f"the values lie outside the polytope of partitions: they break {self.inequality}"


def decompose(n: int, values: Mapping[Pair, Fraction]) -> Mixture:
    """A mixture with these non-zero pair values, or OutsidePolytopeError.

    Items with value 1 are always together, and groups with no value between them always apart,
    so the limit of the linear programme applies to each group after merging.
    """
    linked: dict[int, dict[int, Fraction]] = {item: {} for item in range(1, n + 1)}
    for (i, j), value in values.items():
        linked[i][j] = linked[j][i] = value
    leader = _merge_inseparable(linked)
    links = ((item, other) for item, own in linked.items() for other in (item, *own))
    component = row_components(links, n + 1)
    groups = list(map_reduce(sorted(set(leader.values())), component.__getitem__).values())
    mixtures = [_decompose_group(group, linked) for group in groups]
    # Any coupling of the groups' mixtures will do; laying them side by side gives the fewest terms.
    ends = [list(accumulate(mixture.values())) for mixture in mixtures]
    whole: Mixture = {}
    for start, stop in pairwise(sorted({Ratio(0)}.union(*ends))):
        block_of: dict[int, tuple[int, int]] = {}
        for group, mixture, own_ends in zip(groups, mixtures, ends, strict=True):
            part = next(p for p, end in zip(mixture, own_ends, strict=True) if end > start)
            block_of |= {i: (group[0], label) for i, label in zip(group, part.labels, strict=True)}
        whole[Partition.from_keys(block_of[leader[item]] for item in linked)] = stop - start
    return whole


def _merge_inseparable(linked: dict[int, dict[int, Fraction]]) -> dict[int, int]:
    """The least item that each is always with. The two must then agree on every third item."""
    leader = {}
    for item, own in linked.items():
        first = leader[item] = min([item, *(other for other, y in own.items() if y == 1)])
        for third in (own.keys() | linked[first].keys()) - {item, first}:
            mine, theirs = own.get(third, 0), linked[first].get(third, 0)
            if mine != theirs:
                apex, end = (item, first) if mine > theirs else (first, item)
                raise OutsidePolytopeError(_triangle(apex, end, third))
    return leader


def _decompose_group(group: list[int], linked: dict[int, dict[int, Fraction]]) -> Mixture:
    if len(group) == 1:
        return {Partition.top(1): Ratio(1)}
    found = locate(len(group), [linked[i].get(j, 0) for i, j in combinations(group, 2)])
    if not isinstance(found, Inequality):
        return found
    # A broken triangle is easier to read than whatever the linear programme came upon.
    for apex in group:
        for (i, x), (j, y) in combinations(linked[apex].items(), 2):
            if x + y - linked[i].get(j, 0) > 1:
                raise OutsidePolytopeError(_triangle(apex, i, j))
    renamed = {(group[i - 1], group[j - 1]): c for (i, j), c in found.coefficients.items()}
    raise OutsidePolytopeError(Inequality(renamed, found.bound))


def _triangle(apex: int, i: int, j: int) -> Inequality:
    """If `apex` is with both i and j, then i is with j."""
    terms = ((apex, i), 1), ((apex, j), 1), ((i, j), -1)
    return Inequality({(min(pair), max(pair)): sign for pair, sign in terms}, 1)
